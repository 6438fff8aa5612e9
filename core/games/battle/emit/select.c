// Selectors.
#include "games/battle/emit/turn.h"

#include "backend/solver/fold.h"

// Even picks are whole numbers, which the solver follows one by one. Weights would make too many, so it gets a span.
static tb_ref draw_below_total(tb_builder *builder, tb_ref total, bool even, tb_random_key random_key)
{
    return even ? tb_below(builder, random_key, tb_max(builder, total, TB_TRUE))
                : tb_multiply(builder, tb_fraction(builder, random_key), total);
}

tb_selection tb_pick_by_weight(tb_builder *builder, const tb_ref *weights, int count, tb_random_key random_key)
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
    tb_selection pick = {tb_constant(builder, first < last ? first : last), .found = tb_positive(builder, total)};
    if (first >= last)
        return pick;
    tb_ref start = builder->program.node_count, drawn = draw_below_total(builder, total, even, random_key);
    for (int i = first; i < last; i++)
        pick.index = tb_add(builder, pick.index, tb_at_most(builder, sums[i], drawn));
    if (!even)
        pick.index = tb_fold(builder, start, (tb_roll){pick.index, TB_FALSE}, random_key).value;
    return pick;
}

// The bound keeps a sum of weights finite.
tb_ref tb_evaluate_weight(tb_scope *scope, const tb_formula *weight, tb_ref counts)
{
    if (!weight)
        return counts;
    tb_ref outer = tb_narrow(scope->builder, counts);
    tb_ref value = tb_check_within(scope, tb_evaluate_number(scope, weight), 0, 1e300, TB_PHRASE("a weight"));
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
        tb_frame frame = {fight, actor, tb_unit_at(side, i), .action = selector->action};
        tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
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

static tb_ref evaluate_key(tb_frame frame, const tb_selector *selector, tb_ref eligible, tb_random_key random_key)
{
    tb_builder *builder = frame.fight->builder;
    tb_scope scope =
        tb_scope_of(&frame, tb_random_key_of(builder, tb_random_key_for(random_key, "key"), frame.b.index));
    if (selector->picking == TB_PICK_BY_WEIGHT)
        return tb_evaluate_weight(&scope, selector->key, eligible);
    if (!selector->key)
        return selector->picking == TB_PICK_LOWEST ? tb_hp(frame.b) : TB_FALSE;
    tb_ref outer = tb_narrow(builder, eligible), key = tb_evaluate_number(&scope, selector->key);
    builder->mask = outer;
    return selector->picking == TB_PICK_LOWEST ? key : tb_subtract(builder, TB_FALSE, key);
}

typedef struct mentions {
    tb_side *side;
    uint32_t possible;
    tb_ref eligible[TB_MOST_UNITS], keys[TB_MOST_UNITS]; // the lowest key is best, unless they are weights
} mentions;

static mentions look_over(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key,
                          bool with_keys)
{
    mentions seen = {.side = tb_side_selected(fight, selector, actor)};
    seen.possible = tb_find_eligible(fight, selector, actor, seen.eligible);
    TB_EACH_BIT (i, with_keys ? seen.side->everyone : 0)
        seen.keys[i] = evaluate_key((tb_frame){fight, actor, tb_unit_at(seen.side, i), .action = selector->action},
                                    selector, seen.eligible[i], random_key);
    return seen;
}

static tb_ref any_positive(tb_builder *builder, const tb_ref *values, uint32_t units)
{
    tb_ref found = TB_FALSE;
    TB_EACH_BIT (i, units)
        found = tb_or(builder, found, tb_positive(builder, values[i]));
    return found;
}

tb_ref tb_finds_anyone(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key)
{
    if (tb_always_finds(selector))
        return TB_TRUE;
    bool weighted = selector->picking == TB_PICK_BY_WEIGHT;
    mentions seen = look_over(fight, selector, actor, random_key, weighted);
    return any_positive(fight->builder, weighted ? seen.keys : seen.eligible, seen.possible);
}

static tb_ref first_eligible(tb_builder *builder, const mentions *seen)
{
    int last = 31 - __builtin_clz(seen->possible);
    tb_ref index = tb_constant(builder, last);
    for (int i = last - 1; i >= 0; i--)
        index = tb_select(builder, seen->eligible[i], tb_constant(builder, i), index);
    return index;
}

// Those that may not be picked are given a key beyond any real one.
static tb_ref lowest_eligible(tb_builder *builder, const mentions *seen)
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

tb_selection tb_pick_unit(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    if (selector->whom == TB_SELF)
        return (tb_selection){actor.index, TB_TRUE, actor.candidates};
    mentions seen = look_over(fight, selector, actor, random_key, true);
    tb_selection pick = {.candidates = 1};
    if (!seen.possible)
        return pick;
    if (selector->picking == TB_PICK_BY_WEIGHT) {
        pick = tb_pick_by_weight(builder, seen.keys, seen.side->roster->unit_count, random_key);
    } else {
        pick.index = (selector->picking == TB_PICK_FIRST ? first_eligible : lowest_eligible)(builder, &seen);
        pick.found = any_positive(builder, seen.eligible, seen.possible);
    }
    pick.found = tb_always_finds(selector) ? TB_TRUE : pick.found;
    pick.candidates =
        tb_is_constant(builder, pick.index) ? 1U << (int)tb_constant_at(builder, pick.index) : seen.possible;
    return pick;
}
