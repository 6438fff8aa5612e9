// Selectors.
#include "battle/turn.h"

#include "solver/fold.h"

// Even picks are whole numbers, which the solver follows one by one. Weights would make too many, so it gets a span.
static tb_ref draw_below_total(tb_builder *builder, tb_ref total, bool even, tb_luck luck)
{
    return even ? tb_below(builder, luck, tb_max(builder, total, TB_TRUE))
                : tb_multiply(builder, tb_fraction(builder, luck), total);
}

tb_pick tb_pick_by_weight(tb_builder *builder, const tb_ref *weights, int count, tb_luck luck)
{
    tb_ref sums[TB_MOST_NAMED + 1], total = TB_FALSE;
    int first = count, last = 0;
    bool even = true;
    for (int i = 0; i < count; i++) {
        sums[i] = total = tb_add(builder, total, weights[i]);
        even &= tb_within(tb_range_at(builder, weights[i]), TB_TRUTH);
        first = weights[i] != TB_FALSE && i < first ? i : first;
        last = weights[i] != TB_FALSE ? i : last;
    }
    tb_pick pick = {tb_constant(builder, first < last ? first : last), .found = tb_positive(builder, total)};
    if (first >= last)
        return pick;
    tb_ref start = builder->program.node_count, drawn = draw_below_total(builder, total, even, luck);
    for (int i = first; i < last; i++)
        pick.index = tb_add(builder, pick.index, tb_at_most(builder, sums[i], drawn));
    if (!even)
        pick.index = tb_fold(builder, start, (tb_roll){pick.index, TB_FALSE}, luck).value;
    return pick;
}

// The bound keeps a sum of weights finite.
tb_ref tb_evaluate_weight(tb_scope *scope, const tb_formula *weight, tb_ref counts)
{
    if (!weight)
        return counts;
    tb_ref outer = tb_narrow(scope->builder, counts);
    tb_ref value = tb_check_within(scope, tb_evaluate_number(scope, weight), 0, 1e300, "a weight");
    scope->builder->mask = outer;
    return tb_select(scope->builder, counts, value, TB_FALSE);
}

tb_side *tb_side_selected(const tb_fight *fight, const tb_selector *selector, tb_unit actor)
{
    return selector->whom == TB_FOES ? tb_foes_of(fight, actor) : actor.side;
}

// While the fight goes on, both sides have someone standing.
bool tb_always_finds(const tb_selector *selector)
{
    return !selector->where && !selector->down && !(selector->picking == TB_PICK_BY_WEIGHT && selector->key);
}

uint32_t tb_find_eligible(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_ref *eligible)
{
    tb_builder *builder = fight->builder;
    tb_side *side = tb_side_selected(fight, selector, actor);
    uint32_t possible = 0;
    TB_EACH_BIT (i, side->everyone) {
        tb_frame frame = {fight, actor, .b = tb_unit_at(side, i)};
        tb_scope scope = tb_scope_of(&frame, (tb_luck){0});
        scope.may_draw = false;
        tb_ref present = selector->down                  ? tb_is_fallen(frame.b)
                         : side->roster->unit_count == 1 ? TB_TRUE
                                                         : tb_is_standing(frame.b);
        tb_ref outer = tb_narrow(builder, present);
        eligible[i] = tb_and(builder, present, tb_evaluate_truth(&scope, selector->where, TB_TRUE));
        builder->mask = outer;
        possible |= (uint32_t)(eligible[i] != TB_FALSE) << i;
    }
    return possible;
}

static tb_ref evaluate_key(tb_frame frame, const tb_selector *selector, tb_ref eligible, tb_luck luck)
{
    tb_builder *builder = frame.fight->builder;
    tb_scope scope = tb_scope_of(&frame, tb_luck_of(builder, tb_luck_for(luck, "key"), frame.b.index));
    if (selector->picking == TB_PICK_BY_WEIGHT)
        return tb_evaluate_weight(&scope, selector->key, eligible);
    if (!selector->key)
        return selector->picking == TB_PICK_LOWEST ? tb_hp(frame.b) : TB_FALSE;
    tb_ref outer = tb_narrow(builder, eligible), key = tb_evaluate_number(&scope, selector->key);
    builder->mask = outer;
    return selector->picking == TB_PICK_LOWEST ? key : tb_subtract(builder, TB_FALSE, key);
}

typedef struct survey {
    tb_side *side;
    uint32_t possible;
    tb_ref eligible[TB_MOST_UNITS], keys[TB_MOST_UNITS]; // the lowest key is best, unless they are weights
} survey;

static survey look_over(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_luck luck, bool with_keys)
{
    survey seen = {.side = tb_side_selected(fight, selector, actor)};
    seen.possible = tb_find_eligible(fight, selector, actor, seen.eligible);
    TB_EACH_BIT (i, with_keys ? seen.side->everyone : 0)
        seen.keys[i] =
            evaluate_key((tb_frame){fight, actor, .b = tb_unit_at(seen.side, i)}, selector, seen.eligible[i], luck);
    return seen;
}

static tb_ref any_positive(tb_builder *builder, const tb_ref *values, uint32_t units)
{
    tb_ref found = TB_FALSE;
    TB_EACH_BIT (i, units)
        found = tb_or(builder, found, tb_positive(builder, values[i]));
    return found;
}

tb_ref tb_finds_anyone(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_luck luck)
{
    if (tb_always_finds(selector))
        return TB_TRUE;
    bool weighted = selector->picking == TB_PICK_BY_WEIGHT;
    survey seen = look_over(fight, selector, actor, luck, weighted);
    return any_positive(fight->builder, weighted ? seen.keys : seen.eligible, seen.possible);
}

static tb_ref first_eligible(tb_builder *builder, const survey *seen)
{
    int last = 31 - __builtin_clz(seen->possible);
    tb_ref index = tb_constant(builder, last);
    for (int i = last - 1; i >= 0; i--)
        index = tb_select(builder, seen->eligible[i], tb_constant(builder, i), index);
    return index;
}

// Those that may not be picked are given a key beyond any real one.
static tb_ref lowest_eligible(tb_builder *builder, const survey *seen)
{
    double highest = -DBL_MAX;
    TB_EACH_BIT (i, seen->possible)
        highest = fmax(highest, tb_range_at(builder, seen->keys[i]).high);
    tb_ref beyond = tb_constant(builder, fmin(DBL_MAX, highest + floor(fabs(highest) * 1e-9) + 1));
    tb_ref best = beyond, index = tb_constant(builder, __builtin_ctz(seen->possible));
    TB_EACH_BIT (i, seen->possible) {
        tb_ref key = tb_select(builder, seen->eligible[i], seen->keys[i], beyond);
        index = tb_select(builder, tb_less(builder, key, best), tb_constant(builder, i), index);
        best = tb_min(builder, best, key);
    }
    return index;
}

tb_pick tb_pick_unit(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_luck luck)
{
    tb_builder *builder = fight->builder;
    if (selector->whom == TB_SELF)
        return (tb_pick){actor.index, TB_TRUE, actor.candidates};
    survey seen = look_over(fight, selector, actor, luck, true);
    tb_pick pick = {.candidates = 1};
    if (!seen.possible)
        return pick;
    if (selector->picking == TB_PICK_BY_WEIGHT) {
        pick = tb_pick_by_weight(builder, seen.keys, seen.side->roster->unit_count, luck);
    } else {
        pick.index = (selector->picking == TB_PICK_FIRST ? first_eligible : lowest_eligible)(builder, &seen);
        pick.found = any_positive(builder, seen.eligible, seen.possible);
    }
    pick.found = tb_always_finds(selector) ? TB_TRUE : pick.found;
    pick.candidates =
        tb_is_constant(builder, pick.index) ? 1U << (int)tb_constant_at(builder, pick.index) : seen.possible;
    return pick;
}
