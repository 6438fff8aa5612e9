// Actors, enemies and states: their traits, and the engine's rules that are not part of one action. As in battler.h,
// `u` and amounts are expressions.
#ifndef TB_RPG_MAKER_DATABASE_H
#define TB_RPG_MAKER_DATABASE_H

#include "rpg_maker/battler.h"

// As the data files number them.
typedef enum tb_rpg_trait_code {
    TB_RPG_TRAIT_ELEMENT_RATE = 11,
    TB_RPG_TRAIT_DEBUFF_RATE = 12,
    TB_RPG_TRAIT_STATE_RATE = 13,
    TB_RPG_TRAIT_STATE_RESIST = 14,
    TB_RPG_TRAIT_PARAMETER = 21,
    TB_RPG_TRAIT_ADDED_RATE = 22,
    TB_RPG_TRAIT_SPECIAL_RATE = 23,
    TB_RPG_TRAIT_ATTACK_ELEMENT = 31,
    TB_RPG_TRAIT_ATTACK_STATE = 32,
    TB_RPG_TRAIT_ATTACK_SPEED = 33,
    TB_RPG_TRAIT_ATTACK_TIMES = 34,
    TB_RPG_TRAIT_ATTACK_SKILL = 35,
    TB_RPG_TRAIT_ADD_SKILL_TYPE = 41,
    TB_RPG_TRAIT_SEAL_SKILL_TYPE = 42,
    TB_RPG_TRAIT_ADD_SKILL = 43,
    TB_RPG_TRAIT_SEAL_SKILL = 44,
    TB_RPG_TRAIT_WEAPON_TYPE = 51,
    TB_RPG_TRAIT_ARMOR_TYPE = 52,
    TB_RPG_TRAIT_SEAL_EQUIPMENT = 54,
    TB_RPG_TRAIT_SLOT_TYPE = 55,
    TB_RPG_TRAIT_ACTION_TIMES = 61,
    TB_RPG_TRAIT_FLAG = 62,
    TB_RPG_TRAIT_NAMED_ATTACK_SKILL = 135, // not in the files: by id, each skill that a trait makes Attack
    TB_RPG_TRAIT_ATTACK_STATE_ROLLS = 132  // not in the files: how many traits name that state, each of which is rolled
} tb_rpg_trait_code;

enum { TB_RPG_FLAG_AUTO_BATTLE, TB_RPG_FLAG_GUARD, TB_RPG_FLAG_SUBSTITUTE, TB_RPG_FLAG_PRESERVE_TP };

typedef struct tb_rpg_ids {
    int *items, count; // rising, each once
} tb_rpg_ids;

// All of a unit's traits of that code and id, with those of its states, put together as the engine does: a product, a
// sum, or 1 if it has any. Attack speed, times and skill take id 0; the skill is 0 where no trait names one. Bare hands
// count as attack element 1. It is exactly "1" or "0" if nothing in the project has such a trait.
const char *tb_rpg_trait(tb_rpg_translation *t, const char *u, tb_rpg_trait_code code, int id);

// The ids that such traits name, in the party, any enemy or any state.
tb_rpg_ids tb_rpg_trait_ids(tb_rpg_translation *t, tb_rpg_trait_code code);

// The same without states, for an actor of the party (TB_RPG_ACTORS) or an enemy; or for one state alone.
double tb_rpg_own_trait(tb_rpg_translation *t, tb_rpg_table table, int row, tb_rpg_trait_code code, int id);

// What an actor of the party may know at some level, by its class, a trait or teaching. tb_rpg_knows_skill says when.
tb_rpg_ids tb_rpg_actor_skills(tb_rpg_translation *t, int actor);

// 1 for an enemy, which needs no weapon.
const char *tb_rpg_wields_type(tb_rpg_translation *t, const char *u, int weapon_type);

// Math.floor and Math.round, which overlook no error.
const char *tb_rpg_floor(tb_rpg_translation *t, const char *x);
const char *tb_rpg_round(tb_rpg_translation *t, const char *x);

// The engine's onDamage, onAllActionsEnd and onTurnEnd. The first follows a loss of HP by an action.
const char *tb_rpg_on_damage(tb_rpg_translation *t, const char *u, const char *amount);
const char *tb_rpg_end_actions(tb_rpg_translation *t, const char *u);
const char *tb_rpg_end_turn(tb_rpg_translation *t, const char *u);

// The id of each member of a troop that exists, in order. The first is the unit "member1".
int *tb_rpg_troop_members(const tb_rpg_translation *t, int troop, int *count);

#endif
