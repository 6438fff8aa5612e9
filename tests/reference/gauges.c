// The order of gauges, played tick by tick. `next` is the unit that is choosing, or that has just had its turn.
#include <math.h>

#include "fight.h"

enum { MOST_TICKS = 5000 };

static const double forgiven = 1e-9; // of a tick

static tb_slow_gauge *gauge_of(const tb_slow_fight *fight, int unit)
{
    return &fight->state->units[unit].gauge;
}

static double measure(tb_slow_fight *fight, int unit, const tb_slow_node *formula)
{
    return tb_slow_noted(fight, tb_slow_number(tb_slow_cast_of(fight, unit, TB_SLOW_NONE), formula, 0));
}

static bool is_paused(tb_slow_fight *fight, int unit)
{
    return measure(fight, unit, fight->battle->paused) != 0;
}

void tb_slow_start_gauges(tb_slow_fight *fight)
{
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        tb_slow_presence presence = fight->state->units[unit].presence;
        *gauge_of(fight, unit) = (tb_slow_gauge){0};
        if (presence == TB_SLOW_STANDING || presence == TB_SLOW_IN_RESERVE)
            gauge_of(fight, unit)->level = measure(fight, unit, fight->battle->start);
        if (gauge_of(fight, unit)->level > 1)
            tb_slow_halt(fight, "a gauge that starts over full");
    }
}

static void empty(tb_slow_gauge *gauge)
{
    *gauge = (tb_slow_gauge){.idle_level = gauge->idle_level, .due = gauge->due, .rounds = gauge->rounds};
}

void tb_slow_break_gauge(tb_slow_fight *fight, int unit)
{
    tb_slow_gauge *gauge = gauge_of(fight, unit);
    gauge->moves = gauge->ticks_held = 0;
    if (gauge->stage != TB_SLOW_QUEUED)
        empty(gauge);
}

void tb_slow_lose_gauge(tb_slow_fight *fight, int unit)
{
    empty(gauge_of(fight, unit));
    gauge_of(fight, unit)->due = TB_SLOW_NOTHING_DUE;
}

void tb_slow_advance_gauge(tb_slow_fight *fight, int unit, double amount)
{
    tb_slow_gauge *gauge = gauge_of(fight, unit);
    if (tb_slow_stands(fight, unit) && gauge->stage == TB_SLOW_FILLING && !fight->between_waves)
        gauge->level = fmin(1, gauge->level + amount);
}

static double windup_of(tb_slow_fight *fight, int unit)
{
    tb_slow_variables variables = {0};
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    cast.variables = &variables;
    tb_slow_bind(&variables, "speed", gauge_of(fight, unit)->speed);
    return tb_slow_noted(fight, tb_slow_number(cast, fight->battle->windup, 0));
}

static bool reaches(double *level, double rate, double full)
{
    *level += rate;
    return *level >= full - forgiven * rate;
}

// Gives whether the gauge has filled, which it may not do while it `waits`.
static bool gain(tb_slow_fight *fight, int unit, bool waits)
{
    tb_slow_gauge *gauge = gauge_of(fight, unit);
    double rate = measure(fight, unit, fight->battle->pace);
    if (rate < forgiven)
        tb_slow_halt(fight, "a gauge that gains nothing");
    bool fills = false, has_lapsed = gauge->due == TB_SLOW_HAS_LAPSED;
    if (gauge->stage == TB_SLOW_QUEUED)
        return false;
    if (is_paused(fight, unit)) {
        if (reaches(&gauge->idle_level, rate, 1)) {
            gauge->idle_level = 0;
            gauge->due = TB_SLOW_LAPSE_DUE;
        }
    } else if (gauge->stage == TB_SLOW_WINDING_UP) {
        if (reaches(&gauge->level, rate, windup_of(fight, unit))) {
            gauge->stage = TB_SLOW_QUEUED;
            gauge->queued_at = (int)fight->state->now;
        }
    } else if (reaches(&gauge->level, rate, 1)) {
        gauge->level = 1;
        fills = !waits;
    }
    if (fills || has_lapsed) {
        gauge->idle_level = 0;
        gauge->due = TB_SLOW_ROUND_DUE;
    }
    return fills;
}

void tb_slow_tick(tb_slow_fight *fight)
{
    if (++fight->state->now > MOST_TICKS)
        tb_slow_halt(fight, "too many ticks");
    bool waits = false;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_stands(fight, unit) && gain(fight, unit, waits) && tb_slow_side(fight, unit) == TB_SLOW_PLAYER)
            waits = measure(fight, unit, fight->battle->wait) != 0;
    fight->state->next = 0;
    fight->state->phase = TB_SLOW_NEXT_IN_TICK;
}

static void end_own_round(tb_slow_fight *fight, int unit)
{
    tb_slow_state *state = fight->state;
    gauge_of(fight, unit)->due = TB_SLOW_NOTHING_DUE;
    gauge_of(fight, unit)->rounds++;
    tb_slow_fire(fight, TB_SLOW_ON_ROUND_END, unit, TB_SLOW_NONE);
    tb_slow_run_down(fight, unit, true);
    tb_slow_judge(fight);
    tb_slow_drop_moves(fight, unit);
    if (!fight->halt && tb_slow_stands(fight, unit) && !is_paused(fight, unit))
        state->units[unit].moves_left = tb_slow_count_moves(fight, unit);
    state->next = unit;
    state->phase = TB_SLOW_PLAN_MOVE;
}

void tb_slow_wind_up(tb_slow_fight *fight)
{
    int unit = fight->state->next;
    tb_slow_gauge *gauge = gauge_of(fight, unit);
    if (tb_slow_stands(fight, unit)) {
        empty(gauge);
        gauge->stage = TB_SLOW_WINDING_UP;
        gauge->moves = fight->state->units[unit].moves_left;
        gauge->speed = tb_slow_planned_speed(fight, unit);
    }
    fight->state->phase = TB_SLOW_NEXT_IN_TICK;
    tb_slow_run_scripts(fight, TB_SLOW_AFTER_ACTION);
}

static int first_with(const tb_slow_fight *fight, unsigned due)
{
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (gauge_of(fight, unit)->due == due)
            return unit;
    return TB_SLOW_NONE;
}

static int head_of_queue(const tb_slow_fight *fight)
{
    int head = TB_SLOW_NONE;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (gauge_of(fight, unit)->stage == TB_SLOW_QUEUED &&
            (head == TB_SLOW_NONE || gauge_of(fight, unit)->queued_at < gauge_of(fight, head)->queued_at))
            head = unit;
    return head;
}

static void begin_turn(tb_slow_fight *fight, int unit, bool has_lapsed)
{
    tb_slow_state *state = fight->state;
    state->next = has_lapsed ? TB_SLOW_NONE : unit;
    state->phase = TB_SLOW_LEAVE_QUEUE;
    if (gauge_of(fight, unit)->ticks_held > 0)
        return;
    if (has_lapsed)
        gauge_of(fight, unit)->due = TB_SLOW_HAS_LAPSED;
    if (has_lapsed || is_paused(fight, unit))
        tb_slow_interrupt(fight, unit);
    state->turn = (tb_slow_turn){.under_way = true, .actor = unit};
    state->phase = TB_SLOW_TURN_START;
}

void tb_slow_leave_queue(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    state->phase = state->next == TB_SLOW_NONE ? TB_SLOW_NEXT_IN_TICK : TB_SLOW_TICK;
    if (state->next == TB_SLOW_NONE)
        return;
    tb_slow_gauge *gauge = gauge_of(fight, state->next);
    if (gauge->stage == TB_SLOW_QUEUED && ++gauge->ticks_held >= gauge->moves)
        empty(gauge);
}

static void end_round_if_due(tb_slow_fight *fight)
{
    const tb_slow_battle *battle = fight->battle;
    tb_slow_state *state = fight->state;
    bool is_due = false;
    for (int unit = 0; unit < battle->unit_count; unit++)
        is_due |= battle->sets_pace[tb_slow_side(fight, unit)] && gauge_of(fight, unit)->rounds > state->round;
    state->phase = TB_SLOW_TICK;
    if (!is_due)
        return;
    tb_slow_run_scripts(fight, TB_SLOW_AFTER_TURNS);
    tb_slow_run_scripts(fight, TB_SLOW_AT_ROUND_END);
    if (state->round == battle->max_turns)
        tb_slow_end(fight, TB_SLOW_TIMEOUT);
    state->round += !fight->halt;
    tb_slow_run_scripts(fight, TB_SLOW_AT_ROUND_START);
    tb_slow_run_scripts(fight, TB_SLOW_BEFORE_TURNS);
}

void tb_slow_next_in_tick(tb_slow_fight *fight)
{
    int due = first_with(fight, TB_SLOW_ROUND_DUE), lapsed = first_with(fight, TB_SLOW_LAPSE_DUE);
    if (due != TB_SLOW_NONE)
        end_own_round(fight, due);
    else if (lapsed != TB_SLOW_NONE)
        begin_turn(fight, lapsed, true);
    else if (head_of_queue(fight) != TB_SLOW_NONE)
        begin_turn(fight, head_of_queue(fight), false);
    else
        end_round_if_due(fight);
}
