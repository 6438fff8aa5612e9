// Whose turn it is.
#include <math.h>
#include <string.h>

#include "fight.h"

enum { MOST_TURNS_IN_A_ROUND = 100000 };

static const double same_time = 1e-9;

// Highest key first. Units with equal keys stay in the order they were in.
static void sort_units(int *units, int count, const double *keys)
{
    for (int i = 1; i < count; i++)
        for (int at = i; at > 0 && keys[units[at]] > keys[units[at - 1]]; at--) {
            int later = units[at];
            units[at] = units[at - 1];
            units[at - 1] = later;
        }
}

static double priority_of(tb_slow_cast cast)
{
    return cast.action->priority;
}

static double speed_of(tb_slow_cast cast)
{
    return tb_slow_noted(cast.fight, tb_slow_number(cast, cast.action->speed, 0));
}

// Over the unit's planned actions, or 0 if it has none.
static double least_planned(tb_slow_fight *fight, int unit, double (*measure)(tb_slow_cast))
{
    const tb_slow_unit *self = &fight->state->units[unit];
    double least = INFINITY;
    for (const tb_slow_move *move = self->plans; move < self->plans + self->moves_left; move++)
        if (move->action != TB_SLOW_NONE) {
            tb_slow_cast cast = tb_slow_cast_of(fight, unit, move->foe);
            cast.action = &fight->battle->actions[move->action];
            least = fmin(least, measure(cast));
        }
    return isinf(least) ? 0 : least;
}

void tb_slow_roll_speed(tb_slow_fight *fight, int unit)
{
    if (fight->battle->reroll)
        fight->state->units[unit].speed = least_planned(fight, unit, speed_of);
}

static double pace_of(tb_slow_fight *fight, int unit)
{
    tb_slow_variables variables = {0};
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    cast.variables = &variables;
    if (fight->battle->choose_first && fight->battle->reroll) {
        tb_slow_bind(&variables, "speed", fight->state->units[unit].speed);
        tb_slow_bind(&variables, "moves", fight->state->units[unit].moves_left);
    }
    return tb_slow_noted(fight, tb_slow_number(cast, fight->battle->pace, 0));
}

static double initiative(tb_slow_fight *fight, int unit)
{
    const tb_slow_battle *battle = fight->battle;
    bool is_passed_over = battle->reroll && !battle->has_latecomers && !tb_slow_stands(fight, unit);
    return is_passed_over || fight->state->units[unit].presence == TB_SLOW_ABSENT ? -INFINITY : pace_of(fight, unit);
}

static void rank_units(tb_slow_fight *fight)
{
    const tb_slow_battle *battle = fight->battle;
    bool enemy_first =
        battle->order == TB_SLOW_COIN ? tb_slow_chance(fight, 0.5) : battle->order == TB_SLOW_ENEMY_FIRST;
    double keys[TB_SLOW_UNITS];
    for (int unit = 0; unit < battle->unit_count; unit++) {
        fight->state->order[unit] = unit;
        keys[unit] = battle->order == TB_SLOW_BY ? initiative(fight, unit) : tb_slow_side(fight, unit) == enemy_first;
    }
    sort_units(fight->state->order, battle->unit_count, keys);
}

void tb_slow_schedule(tb_slow_fight *fight, int unit, double head_start)
{
    if (fight->battle->order != TB_SLOW_TIMELINE || fight->between_waves)
        return;
    double delay = pace_of(fight, unit);
    if (delay <= same_time)
        tb_slow_halt(fight, "a delay of 0 or less");
    fight->state->units[unit].time = fight->state->now + fmax(0, delay - head_start);
}

void tb_slow_advance(tb_slow_fight *fight, int unit, double time)
{
    tb_slow_state *state = fight->state;
    if (fight->battle->order == TB_SLOW_GAUGES)
        tb_slow_advance_gauge(fight, unit, time);
    else if (fight->battle->order != TB_SLOW_TIMELINE)
        tb_slow_unsupported("this without a timeline", "advance");
    else if (tb_slow_is_acting(fight, unit))
        state->turn.head_start += time;
    else if (tb_slow_stands(fight, unit))
        state->units[unit].time = fmax(state->now, state->units[unit].time - time);
}

void tb_slow_draw_order(tb_slow_fight *fight)
{
    if (fight->battle->order != TB_SLOW_TIMELINE && !fight->battle->reroll)
        rank_units(fight);
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_stands(fight, unit))
            tb_slow_schedule(fight, unit, 0);
}

// Comes after the plans of choose_first, which so know nothing of this round's roll.
void tb_slow_start_round(tb_slow_fight *fight)
{
    const tb_slow_battle *battle = fight->battle;
    tb_slow_state *state = fight->state;
    if (battle->reroll)
        rank_units(fight);
    double priorities[TB_SLOW_UNITS] = {0};
    for (int unit = 0; unit < battle->unit_count; unit++) {
        priorities[unit] = least_planned(fight, unit, priority_of);
        state->units[unit].speed = 0;
    }
    memcpy(state->queue, state->order, sizeof state->queue);
    sort_units(state->queue, battle->unit_count, priorities);
    if (battle->reroll)
        memset(state->order, 0, sizeof state->order);
    state->next = 0;
    state->phase = TB_SLOW_NEXT_UNIT;
    tb_slow_run_scripts(fight, TB_SLOW_BEFORE_TURNS);
}

static int next_in_queue(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    while (state->next < fight->battle->unit_count) {
        int unit = state->queue[state->next++];
        if (tb_slow_stands(fight, unit))
            return unit;
    }
    return TB_SLOW_NONE;
}

static int next_on_timeline(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    int first = TB_SLOW_NONE;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_stands(fight, unit) &&
            (first == TB_SLOW_NONE || state->units[unit].time < state->units[first].time - same_time))
            first = unit;
    double round_end = state->round * fight->battle->turn_length;
    if (first == TB_SLOW_NONE || state->units[first].time > round_end + same_time) {
        state->now = round_end;
        return TB_SLOW_NONE;
    }
    if (++state->next > MOST_TURNS_IN_A_ROUND)
        tb_slow_halt(fight, "too many turns in a round");
    state->now = state->units[first].time;
    return first;
}

void tb_slow_next_unit(tb_slow_fight *fight)
{
    int unit = fight->battle->order == TB_SLOW_TIMELINE ? next_on_timeline(fight) : next_in_queue(fight);
    if (unit != TB_SLOW_NONE)
        fight->state->turn = (tb_slow_turn){.under_way = true, .actor = unit};
    fight->state->phase = unit == TB_SLOW_NONE ? TB_SLOW_ROUND_END : TB_SLOW_TURN_START;
}
