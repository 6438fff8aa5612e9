// A unit's turn: picking a foe, choosing an action and using it.
#ifndef TB_GAMES_BATTLE_EMIT_TURN_H
#define TB_GAMES_BATTLE_EMIT_TURN_H

#include "games/battle/emit/fight.h"

enum { TB_NO_ACTION = -1, TB_NOBODY = -1, TB_MOST_TARGETS = 2 * TB_MOST_UNITS };

typedef struct tb_turn {
    tb_fight *fight;
    tb_unit actor;
    int foe, has_foe; // variables
    tb_ref foe_seen_standing;
    tb_ref is_mistake;
    int *is_spent;     // for each free action, a variable; NULL until one may have been used
    bool is_planning;  // under `choose_first`, as the round starts
    bool has_planned;  // and it may have planned earlier moves of this turn
    bool is_foreseen;  // its plan is being played for a learned player to see
    tb_ref move_count; // in a turn of several moves

    // Only for a script's use().
    bool is_out_of_turn;
    const struct tb_unit_value *asked; // the target that it gave, if any

    // Only where the actor may have an aim.
    int aim, explored; // variables: the target that it chose for a selector, and whether it chose at random
    bool is_aim_sure;  // nothing has happened since the aim was found to qualify
    bool is_imagined;
} tb_turn;

static inline bool tb_may_be_learned(tb_unit unit)
{
    return (unit.candidates & unit.side->roster->learned) != 0;
}

static inline bool tb_may_have_aim(const tb_turn *turn)
{
    return tb_may_be_learned(turn->actor) || (turn->fight->plans && turn->fight->rules->has_fixed_targets);
}

// select.c
typedef struct tb_selection {
    tb_ref index, found;
    uint32_t candidates; // of a selector over one side: never none
} tb_selection;

tb_selection tb_pick_by_weight(tb_builder *builder, const tb_ref *weights, int count, tb_random_key random_key);
tb_ref tb_evaluate_weight(tb_scope *scope, const tb_formula *weight, tb_ref counts); // 0 unless it `counts`
tb_side *tb_side_selected(const tb_fight *fight, const tb_selector *selector, tb_unit actor);
bool tb_always_finds(const tb_selector *selector);
tb_ref tb_finds_anyone(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key);
tb_selection tb_pick_unit(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key);

// Fills in whether each candidate may be picked, and gives those for which that can be so.
uint64_t tb_find_eligible(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_ref *eligible);
tb_ref tb_is_within_reach(const tb_selector *selector, tb_unit unit); // standing or fallen, as the selector wants
tb_ref tb_is_fixed(tb_fight *fight, const tb_selector *selector, tb_unit actor);

// Of a selector that holds its targets.
typedef struct tb_targets {
    tb_ref numbers[TB_MOST_TARGETS]; // of candidates, or TB_NOBODY
    int count;
    uint64_t possible;
} tb_targets;

tb_targets tb_pick_targets(const tb_turn *turn, const tb_action *action, tb_random_key random_key);

// targets.c
typedef struct tb_volley {
    const tb_turn *turn;
    const tb_action *action;
    tb_ref repeats;
    void (*strike)(void *context, tb_unit target, tb_ref pass, tb_random_key random_key);
    void *context;
} tb_volley;

void tb_strike_held_targets(const tb_volley *volley, tb_random_key random_key);

// turn.c: the foe.
tb_range tb_range_of_aims(const tb_rules *rules);
void tb_pick_foe(tb_turn *turn, tb_random_key random_key);
void tb_keep_foe(tb_turn *turn, tb_selection foe);
void tb_replace_fallen_foe(tb_turn *turn, tb_random_key random_key);
tb_unit tb_foe_of(const tb_turn *turn);
tb_frame tb_frame_of(const tb_turn *turn, const tb_action *action);

// choose.c: `choosers` gains, for each action, the units that may choose it.
void tb_draw_mistake(tb_turn *turn, tb_random_key random_key);
uint32_t tb_best_players(const tb_roster *roster); // the optimal and learned units
void tb_note_choosers(tb_unit actor, uint32_t *choosers);
tb_ref tb_choose(tb_turn *turn, uint32_t *choosers, tb_random_key random_key);
tb_ref tb_choose_afresh(tb_turn *turn, uint32_t *choosers, tb_random_key random_key); // the foe too
tb_ref tb_forced_action(const tb_turn *turn, uint32_t *choosers);                     // or TB_NO_ACTION
tb_ref tb_if_still_usable(const tb_turn *turn, tb_ref chosen, const uint32_t *choosers, tb_random_key random_key);

// plan.c
typedef struct tb_haste {
    tb_ref priority, speed; // the least of the chosen actions'
    tb_ref total_speed;
} tb_haste;

void tb_declare_plans(tb_fight *fight, tb_side *side, int move_count);
tb_haste tb_plan_turn(tb_fight *fight, tb_unit actor, tb_ref moves, tb_random_key random_key);
tb_ref tb_has_planned(const tb_turn *turn, tb_ref move);
tb_ref tb_take_up_plan(tb_turn *turn, tb_ref move, tb_random_key random_key); // gives the action

// use.c
bool tb_needs_foe(const tb_fight *fight, const tb_action *action);
bool tb_may_be_aimed(const tb_action *action); // its selector picks one unit, and not by weight
tb_ref tb_is_usable(const tb_turn *turn, const tb_action *action, tb_random_key random_key);
void tb_use(tb_turn *turn, const tb_action *action, tb_random_key random_key);

// out_of_turn.c: the index of the target that a use() gave, or TB_NOBODY if it is not on that side.
tb_ref tb_asked_of_side(const tb_turn *turn, const tb_side *side);

// watch.c
void tb_tell_of_choice(const tb_turn *turn, tb_ref chosen);
void tb_tell_of_aim(const tb_turn *turn, const tb_action *action, tb_unit target);

// turn.c: the turn itself.
void tb_take_turn(tb_fight *fight, tb_unit actor, tb_ref clock);
void tb_follow_plan(tb_fight *fight, tb_unit actor, tb_random_key random_key); // its moves, and no more of a turn
tb_ref tb_count_moves(tb_fight *fight, tb_unit unit, tb_random_key random_key);
tb_ref tb_is_chosen(const tb_turn *turn, tb_ref chosen, int action);

#endif
