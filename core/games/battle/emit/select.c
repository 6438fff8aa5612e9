// Selectors. A selector's candidates are numbered as the units of its side are. Over both sides, the actor's foes come
// first, and its allies follow.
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
    return selector->whom == TB_FOES || selector->whom == TB_BOTH_SIDES ? tb_foes_of(fight, actor) : actor.side;
}

static int count_candidates(const tb_fight *fight, const tb_selector *selector, tb_unit actor)
{
    int count = tb_side_selected(fight, selector, actor)->roster->unit_count;
    return selector->whom == TB_BOTH_SIDES ? count + actor.side->roster->unit_count : count;
}

static tb_unit candidate_at(const tb_fight *fight, const tb_selector *selector, tb_unit actor, int number)
{
    tb_side *side = tb_side_selected(fight, selector, actor);
    int count = side->roster->unit_count;
    return number < count ? tb_unit_at(side, number) : tb_unit_at(actor.side, number - count);
}

tb_ref tb_is_within_reach(const tb_selector *selector, tb_unit unit)
{
    if (selector->either)
        return tb_or(unit.side->builder, tb_is_standing(unit), tb_is_fallen(unit));
    bool must_stand = tb_is_single(unit.side->everyone) && !unit.side->may_be_empty;
    return selector->down ? tb_is_fallen(unit) : must_stand ? TB_TRUE : tb_is_standing(unit);
}

// Between actions, while the fight goes on, both sides have someone standing.
bool tb_always_finds(const tb_selector *selector)
{
    return !selector->where && !selector->down && !(selector->picking == TB_PICK_BY_WEIGHT && selector->key);
}

uint64_t tb_find_eligible(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_ref *eligible)
{
    tb_builder *builder = fight->builder;
    uint64_t possible = 0;
    for (int i = 0; i < count_candidates(fight, selector, actor); i++) {
        tb_frame frame = {fight, actor, .b = candidate_at(fight, selector, actor, i), .action = selector->action};
        tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
        scope.may_draw = false;
        tb_ref present = tb_is_within_reach(selector, frame.b);
        tb_ref outer = tb_narrow(builder, present);
        eligible[i] = tb_and(builder, present, tb_evaluate_truth(&scope, selector->where, TB_TRUE));
        builder->mask = outer;
        possible |= (uint64_t)(eligible[i] != TB_FALSE) << i;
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
    int count;
    uint64_t possible;
    tb_ref eligible[TB_MOST_TARGETS], keys[TB_MOST_TARGETS]; // the lowest key is best, unless they are weights
} mentions;

static mentions look_over(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key,
                          bool with_keys)
{
    mentions seen = {.count = count_candidates(fight, selector, actor)};
    seen.possible = tb_find_eligible(fight, selector, actor, seen.eligible);
    for (int i = 0; with_keys && i < seen.count; i++) {
        tb_frame frame = {fight, actor, .b = candidate_at(fight, selector, actor, i), .action = selector->action};
        bool is_second_side = selector->whom == TB_BOTH_SIDES && frame.b.side == actor.side;
        seen.keys[i] = evaluate_key(frame, selector, seen.eligible[i],
                                    is_second_side ? tb_random_key_for(random_key, "allies") : random_key);
    }
    return seen;
}

static tb_ref any_positive(tb_builder *builder, const tb_ref *values, uint64_t units)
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
    int last = 63 - __builtin_clzll(seen->possible);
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
    tb_ref best = beyond, index = tb_constant(builder, __builtin_ctzll(seen->possible));
    TB_EACH_BIT (i, seen->possible) {
        tb_ref key = tb_select(builder, seen->eligible[i], seen->keys[i], beyond);
        index = tb_select(builder, tb_less(builder, key, best), tb_constant(builder, i), index);
        best = tb_min(builder, best, key);
    }
    return index;
}

static tb_selection pick_among(tb_builder *builder, const mentions *seen, tb_picking picking, tb_random_key random_key)
{
    if (picking == TB_PICK_BY_WEIGHT)
        return tb_pick_by_weight(builder, seen->keys, seen->count, random_key);
    tb_ref index = (picking == TB_PICK_FIRST ? first_eligible : lowest_eligible)(builder, seen);
    return (tb_selection){index, .found = any_positive(builder, seen->eligible, seen->possible)};
}

tb_selection tb_pick_unit(tb_fight *fight, const tb_selector *selector, tb_unit actor, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    if (selector->whom == TB_SELF)
        return (tb_selection){actor.index, TB_TRUE, actor.candidates};
    mentions seen = look_over(fight, selector, actor, random_key, true);
    if (!seen.possible)
        return (tb_selection){.candidates = 1};
    tb_selection pick = pick_among(builder, &seen, selector->picking, random_key);
    pick.found = tb_always_finds(selector) && !tb_may_outlast_a_side(fight) ? TB_TRUE : pick.found;
    if (selector->whom != TB_BOTH_SIDES)
        pick.candidates = tb_is_constant(builder, pick.index) ? 1U << (int)tb_constant_at(builder, pick.index)
                                                              : (uint32_t)seen.possible;
    return pick;
}

tb_ref tb_is_fixed(tb_fight *fight, const tb_selector *selector, tb_unit actor)
{
    tb_frame frame = {fight, .a = actor, .action = selector->action};
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    scope.may_draw = false;
    return tb_evaluate_truth(&scope, selector->fixed, TB_FALSE);
}

// What a script's use() asked for, or else what the unit settled on as it chose.
static tb_ref aim_of(const tb_turn *turn, const tb_selector *selector)
{
    tb_builder *builder = turn->fight->builder;
    if (!turn->asked)
        return tb_may_have_aim(turn) ? tb_load(builder, turn->aim) : tb_constant(builder, TB_NOBODY);
    tb_side *side = tb_side_selected(turn->fight, selector, turn->actor);
    tb_ref aim = tb_asked_of_side(turn, side);
    if (selector->whom != TB_BOTH_SIDES)
        return aim;
    tb_ref ally = tb_asked_of_side(turn, turn->actor.side);
    return tb_select(builder, tb_is(builder, ally, TB_NOBODY), aim,
                     tb_add(builder, ally, tb_constant(builder, side->roster->unit_count)));
}

// The aim, while that unit qualifies. After that, a fixed selector takes the first who does, and any other picks anew.
static tb_selection pick_first_target(const tb_turn *turn, const tb_selector *selector, const mentions *seen,
                                      tb_ref takes_first, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_selection pick = pick_among(builder, seen, TB_PICK_FIRST, random_key);
    if (takes_first != TB_TRUE) {
        tb_selection own = pick_among(builder, seen, selector->picking, random_key);
        pick.index = tb_select(builder, takes_first, pick.index, own.index);
        pick.found = tb_select(builder, takes_first, pick.found, own.found);
    }
    tb_ref aim = aim_of(turn, selector);
    TB_EACH_BIT (i, seen->possible)
        pick.index = tb_select(builder, tb_and(builder, tb_is(builder, aim, i), seen->eligible[i]),
                               tb_constant(builder, i), pick.index);
    pick.found = tb_always_finds(selector) && !tb_may_outlast_a_side(turn->fight) ? TB_TRUE : pick.found;
    return pick;
}

static void take_out(tb_builder *builder, mentions *seen, tb_picking picking, tb_ref picked)
{
    TB_EACH_BIT (i, seen->possible) {
        tb_ref is_picked = tb_is(builder, picked, i);
        seen->eligible[i] = tb_and_not(builder, seen->eligible[i], is_picked);
        if (picking == TB_PICK_BY_WEIGHT)
            seen->keys[i] = tb_select(builder, is_picked, TB_FALSE, seen->keys[i]);
    }
}

static void add_target(tb_builder *builder, tb_targets *targets, tb_ref number, tb_ref found)
{
    targets->numbers[targets->count++] = tb_select(builder, found, number, tb_constant(builder, TB_NOBODY));
}

tb_targets tb_pick_targets(const tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    const tb_selector *selector = &action->target;
    tb_ref aim = aim_of(turn, selector), is_aimed = tb_at_most(builder, TB_FALSE, aim);
    bool is_one = selector->count <= 1;
    if (turn->is_aim_sure && !action->before && is_one && tb_is_constant(builder, aim) && is_aimed == TB_TRUE)
        return (tb_targets){{aim}, 1, 1ULL << (int)tb_constant_at(builder, aim)};
    tb_ref takes_first = tb_and(builder, is_aimed, tb_is_fixed(fight, selector, turn->actor));
    mentions seen = look_over(fight, selector, turn->actor, random_key, !is_one || takes_first != TB_TRUE);
    tb_targets targets = {.possible = seen.possible};
    if (!seen.possible || selector->picking == TB_PICK_ALL) {
        TB_EACH_BIT (i, seen.possible)
            add_target(builder, &targets, tb_constant(builder, i), seen.eligible[i]);
        return targets;
    }
    tb_selection pick = pick_first_target(turn, selector, &seen, takes_first, random_key);
    add_target(builder, &targets, pick.index, pick.found);
    while (targets.count < selector->count &&
           (selector->replaces || targets.count < __builtin_popcountll(seen.possible))) {
        if (!selector->replaces)
            take_out(builder, &seen, selector->picking, pick.index);
        random_key = tb_random_key_for(random_key, "next");
        pick = pick_among(builder, &seen, selector->picking, random_key);
        add_target(builder, &targets, pick.index, pick.found);
    }
    return targets;
}
