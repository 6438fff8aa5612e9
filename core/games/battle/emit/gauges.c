// How gauges move. Time passes in whole ticks, and those in which gauges only fill are passed in one step: each unit's
// distance to its next event is worked out, and all move on by the least. What then happens is in gauge_order.c.
#include "games/battle/emit/gauges.h"

#include "base/memory.h"

static const double slowest_rate = 1e-9, longest = 1e6;
static const double forgiven = 1e-9; // of a tick, so that ten steps of 0.1 fill a gauge
static const tb_range levels = {-longest, 2 * longest, false}, times = {0, 1e100, false};

tb_ref tb_read_dial(const tb_fight *fight, tb_unit unit, tb_dial dial)
{
    return tb_load_at(fight->builder, fight->gauges->dials[unit.side->number][dial], unit.index, unit.candidates);
}

void tb_set_dial(const tb_fight *fight, tb_unit unit, tb_dial dial, tb_ref value)
{
    tb_store_at(fight->builder, fight->gauges->dials[unit.side->number][dial], unit.index, unit.candidates, value);
}

static void set_if(const tb_fight *fight, tb_ref condition, tb_unit unit, tb_dial dial, tb_ref value)
{
    tb_ref outer = tb_narrow(fight->builder, condition);
    tb_set_dial(fight, unit, dial, value);
    fight->builder->mask = outer;
}

tb_ref tb_is_queued(const tb_fight *fight, tb_unit unit)
{
    return tb_less(fight->builder, tb_read_dial(fight, unit, TB_DIAL_TICKET), tb_constant(fight->builder, TB_NEVER));
}

static tb_ref bounded(tb_builder *builder, tb_ref value, double low, double high)
{
    return tb_max(builder, tb_min(builder, value, tb_constant(builder, high)), tb_constant(builder, low));
}

void tb_start_phase(tb_fight *fight, tb_unit unit, tb_ref is_winding)
{
    tb_set_dial(fight, unit, TB_DIAL_LEVEL, TB_FALSE);
    tb_set_dial(fight, unit, TB_DIAL_IS_WINDING, is_winding);
    tb_set_dial(fight, unit, TB_DIAL_TICKET, tb_constant(fight->builder, TB_NEVER));
}

// A unit in the queue keeps its turn, which empties the gauge.
void tb_break_gauge(tb_fight *fight, tb_unit unit)
{
    if (!fight->gauges)
        return;
    tb_set_dial(fight, unit, TB_DIAL_MOVES, TB_FALSE);
    tb_ref outer = tb_narrow(fight->builder, tb_not(fight->builder, tb_is_queued(fight, unit)));
    tb_start_phase(fight, unit, TB_FALSE);
    fight->builder->mask = outer;
}

void tb_leave_gauges(tb_fight *fight, tb_unit unit)
{
    if (!fight->gauges)
        return;
    tb_start_phase(fight, unit, TB_FALSE);
    tb_set_dial(fight, unit, TB_DIAL_MARK, tb_constant(fight->builder, TB_UNMARKED));
    tb_interrupt(fight, unit);
}

void tb_advance_gauge(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount)
{
    tb_builder *builder = fight->builder;
    if (!fight->gauges)
        return;
    tb_ref is_winding = tb_read_dial(fight, unit, TB_DIAL_IS_WINDING);
    tb_ref outer = tb_narrow(builder, tb_and_not(builder, tb_is_standing(unit), is_winding));
    amount = bounded(builder, amount, -longest, longest);
    tb_ref level = tb_add(builder, tb_read_dial(fight, unit, TB_DIAL_LEVEL), amount);
    tb_set_dial(fight, unit, TB_DIAL_LEVEL, bounded(builder, level, -longest, 1));
    tb_tell(fight, (tb_event){TB_EVENT_ADVANCE, cause, unit, .x = amount});
    builder->mask = outer;
}

void tb_note_plans(tb_fight *fight, tb_unit unit, tb_ref moves, tb_haste haste)
{
    tb_builder *builder = fight->builder;
    if (!fight->gauges)
        return;
    tb_ref speed = tb_select(builder, tb_positive(builder, moves), haste.total_speed, TB_FALSE);
    tb_set_dial(fight, unit, TB_DIAL_SPEED, bounded(builder, speed, -1e100, 1e100));
    tb_set_dial(fight, unit, TB_DIAL_MOVES, moves);
}

// Between waves there are none, and they read 0.
static bool has_gauges(const tb_call *made)
{
    if (made->fight->rules->order.kind != TB_GAUGES && tb_is_live(made->fight->builder))
        tb_complain(made->scope, "invalid_formula",
                    "gauge() and rounds_of() need gauges; set rules.order to one such as {\"gauge\": "
                    "\"a.spd / 1000\"}");
    return made->fight->gauges != NULL;
}

tb_term tb_call_gauge(const tb_call *made)
{
    const tb_fight *fight = made->fight;
    if (!has_gauges(made))
        return tb_number_term(TB_FALSE);
    if (fight->gauges->is_ticking)
        return tb_complain(made->scope, "invalid_formula",
                           "the formulas of an order, and the stats that they use, may not read gauge(); keep it in "
                           "a stat from a script");
    return tb_number_term(tb_select(fight->builder, tb_read_dial(fight, made->units[0], TB_DIAL_IS_WINDING), TB_TRUE,
                                    tb_read_dial(fight, made->units[0], TB_DIAL_LEVEL)));
}

tb_term tb_call_rounds_of(const tb_call *made)
{
    return tb_number_term(has_gauges(made) ? tb_read_dial(made->fight, made->units[0], TB_DIAL_ROUNDS) : TB_FALSE);
}

static void declare_dials(tb_side *side, int *dials)
{
    const tb_range ranges[TB_DIALS] = {
        [TB_DIAL_LEVEL] = levels,
        [TB_DIAL_IDLE] = levels,
        [TB_DIAL_IS_WINDING] = TB_TRUTH,
        [TB_DIAL_MARK] = tb_wholes(TB_UNMARKED, TB_LAPSE_IS_DUE),
        [TB_DIAL_TICKET] = {0, TB_NEVER, false},
        [TB_DIAL_SPEED] = {-1e100, 1e100, false},
        [TB_DIAL_MOVES] = tb_wholes(-TB_MOST_MOVES, TB_MOST_MOVES),
        [TB_DIAL_ROUNDS] = tb_wholes(0, INT32_MAX - 1),
        [TB_DIAL_CLOCK] = tb_wholes(INT32_MIN, INT32_MAX),
    };
    for (int dial = 0; dial < TB_DIALS; dial++) {
        dials[dial] = tb_declare(side->builder, side->roster->unit_count, ranges[dial]);
        TB_EACH_BIT (i, side->everyone)
            tb_initialise(side->builder, dials[dial], i,
                          tb_constant(side->builder, dial == TB_DIAL_TICKET ? TB_NEVER : 0));
    }
}

static void give_head_starts(tb_fight *fight, tb_side *side)
{
    TB_EACH_BIT (i, fight->rules->order.start ? side->everyone : 0) {
        tb_frame frame = {fight, .a = tb_unit_at(side, i)};
        tb_scope scope = tb_scope_of(&frame, tb_random_key_of_unit(fight, frame.a, "start", TB_FALSE));
        tb_ref outer = tb_narrow(fight->builder, tb_not(fight->builder, tb_is_fallen(frame.a)));
        tb_ref level = tb_evaluate_number(&scope, fight->rules->order.start);
        level = tb_check_within(&scope, level, -longest, 1, TB_PHRASE("a gauge's start"));
        tb_set_dial(fight, frame.a, TB_DIAL_LEVEL, level);
        fight->builder->mask = outer;
    }
}

void tb_set_up_gauges(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    if (fight->rules->order.kind != TB_GAUGES)
        return;
    tb_gauges *gauges = TB_NEW(builder->arena, tb_gauges);
    gauges->now = tb_declare_one(builder, times, TB_FALSE);
    gauges->most_rounds = tb_declare_one(builder, tb_wholes(0, INT32_MAX - 1), TB_FALSE);
    for (int side = 0; side < 2; side++)
        declare_dials(fight->sides[side], gauges->dials[side]);
    fight->gauges = gauges;
    for (int side = 0; side < 2; side++)
        give_head_starts(fight, fight->sides[side]);
}

// These formulas are read at every step, however many ticks it has, so they may not draw.
static tb_scope steady_scope(tb_frame *frame)
{
    tb_scope scope = tb_scope_of(frame, (tb_random_key){0});
    scope.may_draw = false;
    return scope;
}

static tb_ref holds_for(tb_fight *fight, tb_unit unit, const tb_formula *formula)
{
    tb_frame frame = {fight, .a = unit};
    tb_scope scope = steady_scope(&frame);
    return tb_evaluate_truth(&scope, formula, TB_FALSE);
}

tb_ref tb_is_paused(tb_fight *fight, tb_unit unit)
{
    return holds_for(fight, unit, fight->rules->order.paused);
}

static tb_ref evaluate_rate(tb_fight *fight, tb_unit unit)
{
    tb_frame frame = {fight, .a = unit};
    tb_scope scope = steady_scope(&frame);
    return tb_check_within(&scope, tb_evaluate_number(&scope, fight->rules->order.formula), slowest_rate, longest,
                           TB_PHRASE("what a gauge gains in a tick"));
}

static tb_ref evaluate_windup(tb_fight *fight, tb_unit unit, tb_ref is_winding)
{
    tb_builder *builder = fight->builder;
    if (!fight->rules->order.windup)
        return TB_FALSE;
    tb_frame frame = {fight, .a = unit};
    tb_scope scope = steady_scope(&frame);
    tb_ref outer = tb_narrow(builder, is_winding);
    tb_offer_name(&scope, "speed", tb_read_dial(fight, unit, TB_DIAL_SPEED));
    tb_ref windup = bounded(builder, tb_evaluate_number(&scope, fight->rules->order.windup), 0, longest);
    builder->mask = outer;
    return windup;
}

// How one unit's gauge moves, until the next event.
typedef struct motion {
    tb_unit unit;
    tb_ref rate, runs, idles, holds_others;
    tb_ref ticks; // until it is full, or TB_NEVER
} motion;

static motion motion_of(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref stands = tb_is_standing(unit), outer = tb_narrow(builder, stands);
    motion made = {unit, .rate = evaluate_rate(fight, unit)};
    tb_ref is_winding = tb_read_dial(fight, unit, TB_DIAL_IS_WINDING), is_paused = tb_is_paused(fight, unit);
    tb_ref full = tb_select(builder, is_winding, evaluate_windup(fight, unit, is_winding), TB_TRUE);
    tb_ref lack = tb_subtract(builder, full, tb_read_dial(fight, unit, TB_DIAL_LEVEL));
    lack = tb_select(builder, is_paused, tb_subtract(builder, TB_TRUE, tb_read_dial(fight, unit, TB_DIAL_IDLE)), lack);
    tb_ref ticks =
        tb_subtract(builder, tb_compute(builder, TB_OP_DIVIDE, lack, made.rate), tb_constant(builder, forgiven));
    made.holds_others = unit.side->number ? TB_FALSE : holds_for(fight, unit, fight->rules->order.wait);
    builder->mask = outer;
    tb_ref moves = tb_and_not(builder, stands, tb_is_queued(fight, unit));
    made.runs = tb_and_not(builder, moves, is_paused);
    made.idles = tb_and(builder, moves, is_paused);
    made.ticks = tb_select(builder, moves, ticks, tb_constant(builder, TB_NEVER));
    return made;
}

tb_ref tb_is_round_due(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    return tb_less(builder, tb_load(builder, fight->turn), tb_load(builder, fight->gauges->most_rounds));
}

static tb_ref ticks_to_next_event(tb_fight *fight, const motion *motions, int count)
{
    tb_builder *builder = fight->builder;
    tb_ref least = tb_constant(builder, 1e18), is_pressing = tb_is_round_due(fight);
    for (const motion *it = motions; it < TB_END(motions, count); it++) {
        least = tb_min(builder, least, it->ticks);
        is_pressing = tb_or(builder, is_pressing, tb_is_queued(fight, it->unit));
        if (fight->rules->order.paused)
            is_pressing =
                tb_or(builder, is_pressing, tb_positive(builder, tb_read_dial(fight, it->unit, TB_DIAL_MARK)));
    }
    tb_ref negated = tb_subtract(builder, TB_FALSE, tb_max(builder, least, TB_TRUE));
    tb_ref rounded_up = tb_subtract(builder, TB_FALSE, tb_compute(builder, TB_OP_FLOOR, negated, TB_FALSE));
    return tb_select(builder, is_pressing, TB_TRUE, rounded_up);
}

static void gain(tb_fight *fight, const motion *it, tb_dial dial, tb_ref condition, tb_ref step)
{
    tb_builder *builder = fight->builder;
    tb_ref outer = tb_narrow(builder, condition);
    tb_ref level = tb_add(builder, tb_read_dial(fight, it->unit, dial), tb_multiply(builder, step, it->rate));
    tb_set_dial(fight, it->unit, dial, tb_assume(builder, level, levels));
    builder->mask = outer;
}

// Gives whether its gauge has filled, which it may not do while it `waits`.
static tb_ref move_on(tb_fight *fight, const motion *it, tb_ref step, tb_ref now, tb_ref waits)
{
    tb_builder *builder = fight->builder;
    tb_unit unit = it->unit;
    tb_ref arrives = tb_at_most(builder, it->ticks, step), is_winding = tb_read_dial(fight, unit, TB_DIAL_IS_WINDING);
    tb_ref is_through = tb_and(builder, it->runs, arrives), is_full = tb_and_not(builder, is_through, is_winding);
    tb_ref fills = tb_and_not(builder, is_full, waits), is_due = fills;
    gain(fight, it, TB_DIAL_LEVEL, it->runs, step);
    set_if(fight, is_full, unit, TB_DIAL_LEVEL, TB_TRUE);
    set_if(fight, tb_and(builder, is_through, is_winding), unit, TB_DIAL_TICKET, now);
    if (fight->rules->order.paused) {
        is_due = tb_or(builder, fills, tb_is(builder, tb_read_dial(fight, unit, TB_DIAL_MARK), TB_HAS_LAPSED));
        tb_ref lapses = tb_and(builder, it->idles, arrives);
        gain(fight, it, TB_DIAL_IDLE, it->idles, step);
        set_if(fight, tb_or(builder, is_due, lapses), unit, TB_DIAL_IDLE, TB_FALSE);
        set_if(fight, lapses, unit, TB_DIAL_MARK, tb_constant(builder, TB_LAPSE_IS_DUE));
    }
    set_if(fight, is_due, unit, TB_DIAL_MARK, tb_constant(builder, TB_ROUND_IS_DUE));
    return fills;
}

void tb_tick(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    motion motions[2 * TB_MOST_UNITS];
    int count = 0;
    fight->gauges->is_ticking = true;
    for (int side = 0; side < 2; side++)
        TB_EACH_BIT (i, fight->sides[side]->everyone)
            motions[count++] = motion_of(fight, tb_unit_at(fight->sides[side], i));
    fight->gauges->is_ticking = false;
    tb_ref step = ticks_to_next_event(fight, motions, count), waits = TB_FALSE;
    tb_ref now = tb_assume(builder, tb_add(builder, tb_load(builder, fight->gauges->now), step), times);
    tb_store(builder, fight->gauges->now, now);
    for (const motion *it = motions; it < TB_END(motions, count); it++)
        waits = tb_or(builder, waits, tb_and(builder, move_on(fight, it, step, now, waits), it->holds_others));
}
