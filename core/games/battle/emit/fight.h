// Writing a battle's program. The code in this folder reads like an interpreter of the rules, but each call writes
// what every trial will do.
#ifndef TB_GAMES_BATTLE_EMIT_FIGHT_H
#define TB_GAMES_BATTLE_EMIT_FIGHT_H

#include "games/battle/emit/event.h"

// The units that may have come to 0 HP and are yet to go down. The one most likely to is kept apart, since it can be
// checked by its index where the rest must each be looked at.
typedef struct tb_wounds {
    uint32_t units[2];
    tb_unit focus;
    bool focus_is_hurt;
    bool may_be_beaten; // a side, since a unit has left
} tb_wounds;

// One move of each of a side's units.
typedef struct tb_plan {
    int action, foe, has_foe, is_mistake; // variables
    int aim;                              // a variable, if the side has learned units or any target is fixed
} tb_plan;

// What the units of a side chose as the round started, under `choose_first`.
typedef struct tb_plans {
    tb_plan moves[TB_MOST_MOVES];
    int move_count;
    int latest;         // a variable, for a learned player: the action that each unit chose last
    uint32_t *choosers; // for each action
} tb_plans;

typedef struct tb_timeline {
    int due[2], clock[2]; // variables, for each side
    tb_ref now;
    bool hides_delays; // from a learned player, since they are drawn. It sees `began` in the place of `due`
    int began[2];      // variables: when each unit's present delay started
} tb_timeline;

// How far a round has come, for a learned player.
typedef struct tb_round_state {
    tb_ref is_player_first;
    bool is_under_way; // of a ranked order: `place` is that of the unit whose turn it is
    tb_ref place;
    const tb_ref *places[2], *lasting_places[2]; // for each side and unit: in this round, and as rolled once
} tb_round_state;

typedef struct tb_action_state {
    bool is_written;
    uint32_t may_choose[2]; // for each side, the units whose rules so far have been able to offer it
    bool is_striking;       // by strike(), which may not lead back to it
    bool is_used_by_script; // by use(), likewise
} tb_action_state;

// A trigger's script that is being written.
typedef struct tb_firing {
    const tb_status *status;
    const tb_formula *script;
    bool is_reaction, is_settling; // see reaction.c, and the fight's `is_settling` as it began
    bool may_be_lost;              // the status, before the script ends
    struct tb_firing *outer;
} tb_firing;

typedef struct tb_fight {
    tb_builder *builder;
    tb_rules *rules;
    tb_range_analysis *range_analysis; // for each roster
    tb_action_state *actions;
    tb_event *events;
    int event_count;

    int wave; // from 0
    tb_side *sides[2];
    int going, turn, ending; // variables; `ending` is TB_TIMEOUT until a script calls end()
    int endings_written;
    tb_unit actor;         // whose turn it is, if anyone's
    bool has_counted_down; // the actor, and only the encounter's scripts are left of its turn
    tb_wounds wounds;
    bool is_settling; // the triggers of a unit's going down are being written
    bool is_landing;  // the statuses of a simultaneous round are taking hold
    tb_firing *firing;
    const struct tb_at_hand *at_hand; // NULL outside any use or strike
    const struct tb_labels *labels;   // NULL until they are needed
    tb_plans *plans;                  // for each side; NULL unless units choose ahead
    tb_timeline *timeline;            // NULL but while one runs
    struct tb_gauges *gauges;         // likewise
    tb_round_state round;
    const int *next_move;  // in a turn of several moves: a variable, the number of the first that has not begun
    tb_ref moves_to_come;  // after the one that is being chosen
    const int *has_felled; // while a choice is being tried: a variable, set if anyone goes down
    const tb_random_key *imagined_luck;  // likewise: for the triggers of reaction.c
    struct tb_feature *changed_features; // room for tb_describe_changes
    tb_ref earlier_turns;                // of the waves before this

    tb_ref blows[2];  // each side's last strike, as one number: its damage, or -1 for a miss
    bool is_draft;    // written only for what range analysis learns
    bool is_lean;     // written for the race or as a draft, with no notes or proc flags
    bool gauges_wear; // it has a last output for tb_horizon's `wear`
    uint32_t watched; // the player's units whose choices are told
    bool reads_hp, reads_turn;
    int wide_readings;          // how often a formula has named a unit, a side or a value that is not found from `a`
    const char *rolled_reserve; // the path of a reserve whose stats are drawn, if there is one
} tb_fight;

// Dead code teaches range analysis nothing, so a draft may leave it out.
static inline bool tb_is_idle_draft(const tb_fight *fight)
{
    return fight->is_draft && !tb_is_live(fight->builder);
}

// tb_check_the_unused checks each status's formulas once, and not again wherever an unused action would set them off.
static inline bool tb_leaves_out_statuses(const tb_fight *fight)
{
    return fight->rules->library.only_checking || tb_is_idle_draft(fight);
}

// Who a formula is about.
typedef struct tb_frame {
    tb_fight *fight;
    tb_unit a, b;
    const tb_action *action;
    const tb_status *status;
    const tb_modifier *modifier; // whose formula it is
    tb_term unmodified;          // that stat, as earlier statuses left it
    bool is_built_in;            // the formula is the built-in attack's
    bool is_entering;            // it is a stat's, and sees only `a` as it enters play
    struct tb_aiming *aiming;    // the strike that it may turn aside, if any
} tb_frame;

static inline tb_side *tb_foes_of(const tb_fight *fight, tb_unit unit)
{
    return fight->sides[!unit.side->number];
}

// Whether a script may find that nobody stands on some side.
static inline bool tb_may_outlast_a_side(const tb_fight *fight)
{
    return fight->sides[0]->may_be_empty || (fight->sides[1] && fight->sides[1]->may_be_empty);
}

static inline tb_cause tb_cause_of(const tb_frame *frame)
{
    return (tb_cause){frame->a, frame->action, frame->status};
}

static inline tb_ref tb_is_going(tb_fight *fight)
{
    return tb_load(fight->builder, fight->going);
}

// event.c
void tb_tell(tb_fight *fight, tb_event event);
void tb_tell_if(tb_fight *fight, tb_ref condition, tb_event event);

// host.c: the frame must outlive the scope.
enum { TB_THING_UNIT, TB_THING_TEAM, TB_THING_STATUS, TB_THING_GROUP, TB_THING_FIGHT, TB_THING_ACTION };
tb_scope tb_scope_of(tb_frame *frame, tb_random_key random_key);
void tb_offer_name(tb_scope *scope, const char *name, tb_ref value); // unless a reusable formula has that name
void tb_perform(tb_scope *scope, const tb_formula *script); // runs it, and then ends the fight if it called end()
void tb_set_team_value(tb_frame *frame, int which, tb_ref value);

// calls.c
bool tb_write_battle_call(tb_scope *scope, const char *name, const tb_term *arguments, int count, tb_term *term);

// entering.c
tb_side *tb_enter_side(tb_fight *fight, int roster);
const tb_start *tb_start_of(tb_fight *fight, tb_side *side, int unit, int stat);

// stats.c
int tb_find_stat_to_read(tb_scope *scope, tb_unit unit, const char *name); // -1, after complaining
tb_term tb_plain_stat(tb_unit unit, int stat);
tb_term tb_read_stat(tb_scope *scope, tb_unit unit, const char *name);
tb_term tb_write_modifier(tb_frame *frame);
void tb_check_percentage(tb_scope *scope, tb_unit unit, int stat, tb_term value); // that is to change the stat
void tb_assign_stat(tb_scope *scope, tb_unit unit, const char *name, tb_term value);
void tb_set_stat(tb_frame *frame, tb_unit unit, int stat, tb_term value);

// health.c
tb_ref tb_hp(tb_unit unit);
tb_ref tb_is_standing(tb_unit unit);
tb_ref tb_is_fallen(tb_unit unit);
tb_unit tb_seen_standing(tb_unit unit);
tb_ref tb_is_able(tb_fight *fight, tb_unit unit); // the mask, where the unit stands and the fight goes on
tb_ref tb_headcount(const tb_side *side);
bool tb_is_hp_deferred(const tb_fight *fight); // in a simultaneous round, but not between waves
tb_ref tb_hurt(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount); // gives the HP really lost
void tb_heal(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount);
void tb_set_hp(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref hp);
void tb_set_max_hp(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref max_hp);
void tb_land_changes(tb_fight *fight); // at the end of a simultaneous round

// Those hurt between the first two calls, which nest, go down at the second if they have no HP.
tb_wounds tb_watch_wounds(tb_fight *fight, tb_unit focus);
void tb_settle_wounds(tb_fight *fight, tb_wounds outer);
void tb_mark_wounded(tb_fight *fight, tb_unit unit);
void tb_revive(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref hp, tb_random_key random_key);
void tb_summon(tb_fight *fight, tb_cause cause, tb_side *side, uint32_t reserves, tb_random_key random_key);

// status.c
typedef struct tb_dose {
    tb_ref turns; // 1 or more, or TB_UNTIL_CURED
    tb_ref power;
} tb_dose;

uint32_t tb_holders(const tb_side *side, int status);
tb_ref tb_has(tb_unit unit, int status);
tb_ref tb_narrow_to_duration(tb_builder *builder, tb_ref turns); // gives them rounded; the caller puts the mask back
void tb_apply(tb_fight *fight, tb_cause cause, tb_unit unit, int status, tb_dose dose);
void tb_cure(tb_fight *fight, tb_cause cause, tb_unit unit, int status);
void tb_drop_status(tb_fight *fight, tb_unit unit, int status);
void tb_forget_lost_status(tb_unit unit, int status);
void tb_land_statuses(tb_fight *fight, tb_unit unit);
void tb_run_down_statuses(tb_fight *fight, tb_unit unit, bool round_clock, tb_random_key random_key);

void tb_fire(tb_fight *fight, tb_trigger trigger, tb_unit holder, tb_unit other, tb_random_key random_key);
void tb_fire_one(tb_frame frame, tb_trigger trigger, tb_ref condition, tb_random_key random_key);
void tb_fire_even_if_down(tb_frame frame, tb_trigger trigger, tb_ref condition, tb_random_key random_key);
tb_ref tb_pass_through_statuses(tb_fight *fight, tb_unit holder, tb_unit attacker, tb_ref amount,
                                tb_random_key random_key);
tb_ref tb_must_skip(tb_fight *fight, tb_unit unit, tb_random_key random_key);
uint32_t tb_round_watchers(const tb_fight *fight, const tb_side *side);
void tb_end_round(tb_fight *fight);

// order.c and timeline.c
tb_random_key tb_random_key_of_unit(tb_fight *fight, tb_unit unit, const char *purpose, tb_ref clock);
void tb_write_rounds(tb_fight *fight);
void tb_tell_of_round(tb_fight *fight);
void tb_begin_rounds(tb_fight *fight);
void tb_next_round(tb_fight *fight);
void tb_write_ranked_rounds(tb_fight *fight);
void tb_write_timeline(tb_fight *fight);
void tb_join_timeline(tb_fight *fight, tb_unit unit, tb_random_key random_key);
void tb_leave_timeline(tb_fight *fight, tb_unit unit);
void tb_advance(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref time);

// plan.c
void tb_interrupt(tb_fight *fight, tb_unit unit);

// unused.c
void tb_check_the_unused(tb_fight *fight);

// fight.c: the whole program. Its outputs are these, then the scenario's own metrics, then those of each wave.
void tb_write_fight(tb_fight *fight);
tb_ref tb_ending_of_wave(tb_fight *fight); // if it ended now
bool tb_has_learnt(const tb_fight *fight); // something for which the program must be written again

enum { TB_AVG_TURNS = TB_ENDINGS, TB_AVG_HP_LEFT, TB_AVG_DEATHS, TB_AVG_TURNS_TO_WIN, TB_BATTLE_METRICS };
enum { TB_WAVE_CLEARED, TB_WAVE_HP_LEFT, TB_WAVE_METRICS }; // and then the scenario's own

static inline int tb_first_wave_measure(const tb_rules *rules, int wave)
{
    return TB_BATTLE_METRICS + rules->metric_count + wave * (TB_WAVE_METRICS + rules->metric_count);
}

// If so, the solver can tell how long fights last without keeping the turn in their states.
static inline bool tb_has_one_loop_of_rounds(const tb_rules *rules)
{
    return rules->roster_count == 2 && !tb_keeps_time(&rules->order);
}

static inline int tb_measure_count(const tb_rules *rules)
{
    return tb_first_wave_measure(rules, rules->has_waves ? rules->roster_count - 1 : 0);
}

#endif
