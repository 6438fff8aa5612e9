// What the files behind database.h and battler.h share.
//
// A formula or a status is offered as soon as some text is written that needs it, and link.c takes into the scenario
// the offers that the finished text mentions. What depends on that outcome, such as which stats a unit must have, is
// written afterwards by the `finish` functions.
#ifndef TB_RPG_MAKER_PARTS_H
#define TB_RPG_MAKER_PARTS_H

#include "formula/texts.h"
#include "rpg_maker/database.h"

enum { TB_RPG_MAX_HP, TB_RPG_MAX_MP };
enum { TB_RPG_CANNOT_MOVE = 4 }; // a restriction

// Facts about a battler that are kept as if they were traits.
enum {
    TB_RPG_RESTRICTION = 201,
    TB_RPG_WEARS_WEAPON,
    TB_RPG_WEARS_ARMOR,
    TB_RPG_WIELDS_TYPE,
    TB_RPG_ACTOR_ID,
    TB_RPG_CLASS_ID,
    TB_RPG_ENEMY_ID,
    TB_RPG_SURE_MOVES,
    TB_RPG_LUCKY_MOVE // each chance of another action has an id of its own
};

typedef struct tb_rpg_effect {
    int code, id;
    double value;
} tb_rpg_effect;

// The traits of an actor with its class and equipment, of an enemy or of a state: sorted, with like ones put together.
typedef struct tb_rpg_traits {
    tb_rpg_effect *items;
    int count;
} tb_rpg_traits;

typedef struct tb_rpg_sheet {
    tb_rpg_traits traits;
    tb_value *entry; // in `units` or `statuses`; NULL until it is needed
} tb_rpg_sheet;

typedef struct tb_rpg_offer {
    const char *key;
    const tb_value *value;
    tb_value *home; // NULL once taken
} tb_rpg_offer;

typedef struct tb_rpg_member {
    tb_value *block;
    int index; // in its troop
} tb_rpg_member;

typedef struct tb_rpg_database {
    tb_rpg_sheet *sheets[TB_RPG_TABLE_COUNT]; // by id, of actors, enemies and states
    tb_rpg_traits all_traits;                 // only codes and ids
    int lucky_moves;                          // how many ids have been given out
    tb_value *params, *player, *defaults;

    tb_texts offered, mentioned, heard; // the last are the signals that some status answers
    tb_rpg_offer *offers;
    int offer_count;

    tb_value *buffs[TB_RPG_PARAMETER_COUNT];
    tb_rpg_member *members; // of all troops
    int member_count;

    size_t text_written; // in bytes, whether or not it was kept
} tb_rpg_database;

// link.c. A stat is mentioned as ".atk", and a formula or a status by its name.
bool tb_rpg_is_offered(const tb_rpg_translation *t, const char *name);
void tb_rpg_offer_formula(tb_rpg_translation *t, const char *signature, const char *body);
void tb_rpg_offer_status(tb_rpg_translation *t, const char *name, const tb_value *status);
void tb_rpg_link(tb_rpg_translation *t);
bool tb_rpg_is_mentioned(const tb_rpg_translation *t, const char *name);
bool tb_rpg_is_stat_mentioned(const tb_rpg_translation *t, const char *stat);

// Offers the formula, and gives the call of it on those arguments.
const char *tb_rpg_call(tb_rpg_translation *t, const char *signature, const char *body, const char *arguments);

// traits.c
const char *tb_rpg_parameter_name(int parameter);              // as a stat: "hp", "mp", "atk"
int tb_rpg_rate_id(const char *name, tb_rpg_trait_code *code); // -1 unless it is one such as "hit"
void tb_rpg_add_trait(tb_rpg_translation *t, tb_rpg_traits *traits, int code, int id, double value);
void tb_rpg_add_traits_of(tb_rpg_translation *t, tb_rpg_traits *traits, const tb_value *row);
bool tb_rpg_row_has_trait(const tb_value *row, int code, int id);
void tb_rpg_index_traits(tb_rpg_translation *t); // once the party's have been added
bool tb_rpg_has_trait(const tb_rpg_translation *t, int code, int id);
const char *tb_rpg_trait_stat(const tb_rpg_translation *t, int code, int id);
void tb_rpg_finish_traits(tb_rpg_translation *t);

// party.c
bool tb_rpg_choose_party(tb_rpg_translation *t);
void tb_rpg_write_party(tb_rpg_translation *t);
void tb_rpg_finish_party(tb_rpg_translation *t);
bool tb_rpg_undresses(const tb_rpg_translation *t, const tb_value *state); // whether it would take equipment off

// troops.c
void tb_rpg_write_troops(tb_rpg_translation *t);
void tb_rpg_finish_troops(tb_rpg_translation *t);

// states.c
const char *tb_rpg_use_state(tb_rpg_translation *t, int state); // NULL for death, and if there is no such row
const char *tb_rpg_shed_resisted(tb_rpg_translation *t, const char *u, tb_rpg_table table, int id); // may be ""
bool tb_rpg_is_buffed(const tb_rpg_translation *t, int parameter);
void tb_rpg_finish_states(tb_rpg_translation *t);
const char *tb_rpg_signal(tb_rpg_translation *t, const char *name); // to `u`; "" if no status would hear it

// battler.c
double tb_rpg_most_of(const tb_rpg_translation *t, int parameter, bool is_actor);
const char *tb_rpg_bounded(tb_rpg_translation *t, const char *x, int parameter, bool is_actor);
const char *tb_rpg_refresh(tb_rpg_translation *t, const char *u); // brings HP and MP within their maximums
void tb_rpg_finish_parameters(tb_rpg_translation *t);

// turns.c
void tb_rpg_write_turns(tb_rpg_translation *t);
void tb_rpg_finish_turns(tb_rpg_translation *t);

// Adds to a stat block's `statuses`.
void tb_rpg_give_status(tb_rpg_translation *t, tb_value *block, const char *status);
void tb_rpg_put_name(tb_rpg_translation *t, tb_value *block, const tb_value *row);

#endif
