// What the files behind actions.h share. Texts are formulas in which `a` is the user and `b` the target.
#ifndef TB_RPG_MAKER_ACTIONS_REPERTOIRE_H
#define TB_RPG_MAKER_ACTIONS_REPERTOIRE_H

#include "rpg_maker/actions.h"
#include "rpg_maker/database.h"
#include "rpg_maker/events.h"

enum { TB_RPG_ATTACK_SKILL = 1, TB_RPG_GUARD_SKILL = 2 };

// These are numbered as in the data files.
typedef enum tb_rpg_scope {
    TB_RPG_NO_SCOPE,
    TB_RPG_ONE_FOE,
    TB_RPG_ALL_FOES,
    TB_RPG_ONE_RANDOM_FOE,
    TB_RPG_FOUR_RANDOM_FOES = 6,
    TB_RPG_ONE_ALLY,
    TB_RPG_ALL_ALLIES,
    TB_RPG_ONE_DEAD_ALLY,
    TB_RPG_ALL_DEAD_ALLIES,
    TB_RPG_THE_USER,
    TB_RPG_ANY_ONE_ALLY, // this and those below are MZ's
    TB_RPG_THE_WHOLE_SIDE,
    TB_RPG_EVERYONE
} tb_rpg_scope;

typedef enum tb_rpg_hit_type { TB_RPG_CERTAIN, TB_RPG_PHYSICAL, TB_RPG_MAGICAL } tb_rpg_hit_type;

typedef enum tb_rpg_damage_type {
    TB_RPG_NO_DAMAGE,
    TB_RPG_HP_DAMAGE,
    TB_RPG_MP_DAMAGE,
    TB_RPG_HP_RECOVERY,
    TB_RPG_MP_RECOVERY,
    TB_RPG_HP_DRAIN,
    TB_RPG_MP_DRAIN
} tb_rpg_damage_type;

typedef enum tb_rpg_effect_code {
    TB_RPG_RECOVER_HP = 11,
    TB_RPG_RECOVER_MP = 12,
    TB_RPG_GAIN_TP = 13,
    TB_RPG_ADD_STATE = 21,
    TB_RPG_REMOVE_STATE = 22,
    TB_RPG_ADD_BUFF = 31,
    TB_RPG_ADD_DEBUFF = 32,
    TB_RPG_REMOVE_BUFF = 33,
    TB_RPG_REMOVE_DEBUFF = 34,
    TB_RPG_ESCAPE = 41,
    TB_RPG_GROW = 42,
    TB_RPG_LEARN_SKILL = 43,
    TB_RPG_COMMON_EVENT = 44
} tb_rpg_effect_code;

// A skill or an item.
typedef struct tb_rpg_usable {
    const tb_value *row;
    const char *name;
    int id;
    bool is_item;
    tb_rpg_scope scope;
    tb_rpg_hit_type hit_type;
    tb_rpg_damage_type damage_type;
    tb_rpg_formula formula;
    tb_value *action;
} tb_rpg_usable;

typedef struct tb_rpg_repertoire {
    tb_rpg_usable **skills, **items; // by id; NULL until used
    bool *party_skills;              // by id: some actor may know it
    tb_rpg_ids attack_skills;        // what Attack may be
    tb_value **blocks;               // of all battlers
    int block_count, part_count;
    const char *confused_action;
    bool has_negative_rates, has_untargetable, keeps_last_target, keeps_reflector;
    bool has_hit_type[TB_RPG_MAGICAL + 1];
} tb_rpg_repertoire;

// The scripts of one strike that come before and after its `damage` or `heal`.
typedef struct tb_rpg_strike {
    const char *on_hit, *damage, *heal, *effect;
} tb_rpg_strike;

// phrases.c. A factor of "1", a test of "1" and a statement of "0" are left out.

const char *tb_rpg_times(const tb_rpg_translation *t, const char *left, const char *right);
const char *tb_rpg_plus(const tb_rpg_translation *t, const char *left, const char *right);
const char *tb_rpg_both(const tb_rpg_translation *t, const char *left, const char *right);
const char *tb_rpg_negation(const tb_rpg_translation *t, const char *test);
const char *tb_rpg_either_of(const tb_rpg_translation *t, const char *test, const char *yes, const char *no);
const char *tb_rpg_then(const tb_rpg_translation *t, const char *first, const char *second);
const char *tb_rpg_only_if(const tb_rpg_translation *t, const char *test, const char *script);
const char *tb_rpg_roll_for(const tb_rpg_translation *t, const char *probability);

// Defines the reusable formula unless it is there, and gives the signature.
const char *tb_rpg_shared(tb_rpg_translation *t, const char *signature, const char *body);

// The text, or if it is long the name of a new formula that holds it. It may read no variable.
const char *tb_rpg_kept_short(tb_rpg_translation *t, const char *text);

// usables.c

const tb_rpg_usable *tb_rpg_usable_of(tb_rpg_translation *t, tb_rpg_table table, int id); // NULL without such a row
const char *tb_rpg_is_attack(tb_rpg_translation *t, int skill);
const char *tb_rpg_is_actor(tb_rpg_translation *t, const char *u);
const char *tb_rpg_strike_count(tb_rpg_translation *t, const tb_rpg_usable *usable);
const char *tb_rpg_can_use(tb_rpg_translation *t, const tb_rpg_usable *usable); // with its cost

// A copy of the action under another name, with another selector.
void tb_rpg_put_retargeted(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *name,
                           const tb_value *selector);

// targets.c

const tb_value *tb_rpg_selector(tb_rpg_translation *t, tb_rpg_scope scope);
const tb_value *tb_rpg_confused_selector(tb_rpg_translation *t);
bool tb_rpg_is_for_the_dead(tb_rpg_scope scope);
bool tb_rpg_needs_choice_of_target(tb_rpg_scope scope);

// damage.c

const char *tb_rpg_hit_test(tb_rpg_translation *t, const tb_rpg_usable *usable, bool is_relentless);
tb_rpg_strike tb_rpg_damage(tb_rpg_translation *t, const tb_rpg_usable *usable);

// The engine's makeDamageValue for a base value, which is negative for a recovery.
const char *tb_rpg_damage_value(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *base,
                                const char *critical);

// effects.c

void tb_rpg_add_effects(tb_rpg_translation *t, const tb_rpg_usable *usable, tb_rpg_strike *strike);
const char *tb_rpg_common_event_effects(tb_rpg_translation *t, const tb_rpg_usable *usable);
bool tb_rpg_has_effect(const tb_value *row, tb_rpg_effect_code code);

// reactions.c

bool tb_rpg_may_be_turned_back(tb_rpg_translation *t, const tb_rpg_usable *usable);
const char *tb_rpg_drainer(tb_rpg_translation *t, const tb_rpg_usable *usable); // the unit that gains by a drain
bool tb_rpg_is_reflected_drain(tb_rpg_translation *t, const tb_rpg_usable *usable);
void tb_rpg_put_reactions(tb_rpg_translation *t);

// policies.c

void tb_rpg_add_rule(const tb_rpg_translation *t, tb_value *policy, const char *when, const char *action);
void tb_rpg_put_modes(tb_rpg_translation *t);

// auto_battle.c

const char *tb_rpg_is_automatic(tb_rpg_translation *t);
void tb_rpg_add_automatic_rules(tb_rpg_translation *t, tb_value *policy, const char *when);

#endif
