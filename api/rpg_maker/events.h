// What a project programs rather than lists: damage formulas, troop pages, common events and plugins. Also the record
// of all that could not be translated.
#ifndef TB_RPG_MAKER_EVENTS_H
#define TB_RPG_MAKER_EVENTS_H

#include "rpg_maker/database.h"

typedef struct tb_rpg_formula {
    const char *value; // an expression of `a` and `b`: at least 0, unrounded, and 0 where the engine's throws or is NaN
    bool is_script;    // it changes the game
} tb_rpg_formula;

// A place in the project.
typedef struct tb_rpg_site {
    const char *id, *where;
} tb_rpg_site;

// Comes before all the others, once the party is known.
void tb_rpg_start_events(tb_rpg_translation *t);

// `id` is as in "skill7", and `where` the row's place in the editor. Call it once for each id.
tb_rpg_formula tb_rpg_damage_formula(tb_rpg_translation *t, const char *source, const char *id, const char *where);

// The statement for an effect that calls a common event, to run as the use begins. It may be "".
const char *tb_rpg_reserve_common_event(tb_rpg_translation *t, int id);

// Whether a skill, an item in the bag or an event may teach the skill in a battle.
bool tb_rpg_may_be_taught(const tb_rpg_translation *t, int skill);

const char *tb_rpg_switch(tb_rpg_translation *t, int id);

// Gives the encounter its `scripts`, if its fights have events. Returns the enemies that those may transform a member
// into.
tb_rpg_ids tb_rpg_troop_events(tb_rpg_translation *t, int id, tb_value *encounter);

// Lists the omission, once for each id, and gives the call that stands in its place.
const char *tb_rpg_not_translated(tb_rpg_translation *t, const char *id, const char *what, const char *where,
                                  const char *group);

// The same, but only a fight that really gets there is refused.
const char *tb_rpg_refuse_if_reached(tb_rpg_translation *t, tb_rpg_site site, const char *what, const char *group);

// Tests, or NULL where they never hold: that a forced action has stopped this turn's countdowns, and that one has cut
// the unit's turn short, so that its actions never end.
const char *tb_rpg_forced_turn(tb_rpg_translation *t);
const char *tb_rpg_cut_short(tb_rpg_translation *t, const char *u);

// Comes last. Adds `not_translated` to the scenario and to the coverage, with the plugins.
void tb_rpg_finish_events(tb_rpg_translation *t);

#endif
