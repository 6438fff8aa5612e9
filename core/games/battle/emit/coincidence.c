// Finding the results in imagined code that are rare only as a coincidence of separate draws, such as `d6 + d8 == 2` or
// `chance(0.2) && chance(0.1)`. No one draw can be tilted toward those (rare.c), so they call for more tries.
//
// Each condition gets a rough chance. One that depends on nothing but rolls is sampled. `and` and `or` multiply the
// chances of conditions that share no draw, and take one that depends on play to go whichever way lets the other count.
// A single draw's rare result counts at the odds that it is tilted to.
#include <stdlib.h>

#include "base/memory.h"
#include "games/battle/emit/learned.h"
#include "ir/arithmetic.h"

enum { SAMPLES = 2048, SAMPLES_OF_SINGLE_ROLLS = 64, MOST_DICE = 64 };

static const double tilted = 1.0 / TB_FEWEST_WEIGHED;
static const double tail = 1.0 / 32; // stands for the chance of a test whose threshold is known only in play

typedef struct fact {
    uint64_t draws; // that the node depends on, a bit for each, in rotation
    bool is_closed; // it depends on nothing but rolls and constants
    bool is_total;  // of draws, or their best, their worst or one of them. Anything more is an amount, such as damage
    double value;   // in the current sample
    double chance;  // that it is true; NAN if that depends on play
} fact;

typedef struct survey {
    tb_builder *builder;
    tb_ref start, end;
    fact *facts;    // for each node from `start`
    tb_ref *closed; // the nodes that are so, and have a roll in them
    int closed_count;
    double rarest;
} survey;

static const tb_node *node_at(const survey *it, tb_ref at)
{
    return &it->builder->program.nodes[at];
}

static fact fact_of(const survey *it, tb_ref at)
{
    if (tb_is_constant(it->builder, at))
        return (fact){.is_closed = true, .is_total = true, .value = tb_constant_at(it->builder, at), .chance = NAN};
    return at < it->start ? (fact){.chance = NAN} : it->facts[at - it->start];
}

static bool is_several(uint64_t draws)
{
    return (draws & (draws - 1)) != 0;
}

static bool is_roll(tb_op op)
{
    return op == TB_OP_FRACTION || op == TB_OP_BELOW || op == TB_OP_DICE;
}

static fact find_fact(const survey *it, const tb_node *node, int *draw_count)
{
    fact found = {.chance = NAN};
    if (is_roll(node->op) || node->op == TB_OP_CHANCE) {
        found.draws = UINT64_C(1) << (*draw_count)++ % 64;
        found.is_total = true;
        found.is_closed = is_roll(node->op) && tb_is_constant(it->builder, node->in[1]) &&
                          tb_is_constant(it->builder, node->in[2]) &&
                          (node->op != TB_OP_DICE || tb_constant_at(it->builder, node->in[1]) <= MOST_DICE);
    } else if (tb_is_pure(node->op)) {
        found.is_closed = true;
        found.is_total =
            node->op == TB_OP_ADD || node->op == TB_OP_MIN || node->op == TB_OP_MAX || node->op == TB_OP_SELECT;
        for (int i = 0; i < TB_OPERANDS; i++) {
            fact operand = fact_of(it, node->in[i]);
            found.draws |= operand.draws;
            found.is_closed &= operand.is_closed;
            found.is_total &=
                operand.is_total || (node->op == TB_OP_ADD && !operand.draws) || (node->op == TB_OP_SELECT && i == 0);
        }
    }
    return found;
}

static double fraction_of(uint64_t key)
{
    return (double)(key >> 11) * 0x1p-53;
}

static double sample_dice(int count, double sides, int keep, uint64_t key)
{
    double faces[MOST_DICE] = {0}, total = 0; // those to keep come first
    for (int i = 0; i < count; i++) {
        double face = 1 + floor(fraction_of(tb_derive(key, (uint64_t)i)) * sides);
        int place = i;
        for (; place > 0 && (face - faces[place - 1]) * keep > 0; place--)
            faces[place] = faces[place - 1];
        faces[place] = face;
    }
    for (int i = 0; i < count && (!keep || i < abs(keep)); i++)
        total += faces[i];
    return total;
}

static double sample(const survey *it, const tb_node *node, uint64_t key)
{
    double second = fact_of(it, node->in[1]).value, third = fact_of(it, node->in[2]).value;
    if (node->op == TB_OP_DICE)
        return sample_dice((int)second, third, node->count, key);
    if (is_roll(node->op))
        return node->op == TB_OP_BELOW ? floor(fraction_of(key) * second) : fraction_of(key);
    return tb_operate(node, fact_of(it, node->in[0]).value, second, third);
}

static void sample_closed_nodes(survey *it, int samples)
{
    if (!tb_spend(it->builder, samples * (it->closed_count / 16.0)))
        return;
    for (int i = 0; i < it->closed_count; i++)
        it->facts[it->closed[i] - it->start].chance = 0;
    for (int n = 0; n < samples; n++) {
        for (int i = 0; i < it->closed_count; i++) {
            fact *own = &it->facts[it->closed[i] - it->start];
            own->value = sample(it, node_at(it, it->closed[i]), tb_derive(tb_derive(0, (uint64_t)n), (uint64_t)i));
            own->chance += (own->value != 0) / (double)samples;
        }
    }
}

static void note(survey *it, double chance)
{
    if (chance > 0 && chance < tilted)
        it->rarest = fmin(it->rarest, chance);
}

static fact negated(fact condition)
{
    condition.chance = 1 - condition.chance;
    return condition;
}

// A rare result behind a likely one, such as a critical hit, is met often enough as it is.
static double chance_of_both(survey *it, fact first, fact second)
{
    if (isnan(first.chance) || isnan(second.chance) || first.draws & second.draws)
        return fmin(first.chance, second.chance);
    double both = first.chance * second.chance;
    if (fmax(first.chance, second.chance) < 0.5 || both < tilted / 2)
        note(it, both);
    return both;
}

static double chance_of_selection(survey *it, fact condition, fact yes, fact no)
{
    chance_of_both(it, condition, negated(yes));
    chance_of_both(it, negated(condition), negated(no));
    double sum = chance_of_both(it, condition, yes) + chance_of_both(it, negated(condition), no);
    return isnan(condition.chance + yes.chance + no.chance) ? NAN : sum;
}

static bool is_joint_total(const survey *it, tb_ref at)
{
    fact operand = fact_of(it, at);
    return operand.is_total && is_several(operand.draws);
}

static double find_chance(survey *it, const tb_node *node, fact own)
{
    fact first = fact_of(it, node->in[0]), second = fact_of(it, node->in[1]);
    if (node->op == TB_OP_CHANCE) {
        tb_range odds = tb_range_at(it->builder, node->in[1]);
        return fmin(1 - tilted, fmax(tilted, fmin(odds.high, fmax(odds.low, 0.5))));
    }
    if (own.is_closed && !is_several(own.draws))
        return isnan(own.chance) ? NAN : fmin(1 - tilted, fmax(tilted, own.chance));
    if (node->op == TB_OP_AND || node->op == TB_OP_AND_NOT)
        return node->in[0] == TB_TRUE ? negated(second).chance
                                      : chance_of_both(it, first, node->op == TB_OP_AND ? second : negated(second));
    if (node->op == TB_OP_OR)
        return 1 - chance_of_both(it, negated(first), negated(second));
    if (node->op == TB_OP_SELECT && tb_within(node->range, TB_TRUTH))
        return chance_of_selection(it, first, second, fact_of(it, node->in[2]));
    if (tb_is_comparison(node->op) && own.is_closed) {
        note(it, fmin(own.chance, 1 - own.chance));
        return own.chance;
    }
    bool is_test = tb_is_comparison(node->op) || node->op == TB_OP_LOOKUP;
    bool asks_if_any =
        tb_is_comparison(node->op) && (node->in[0] == TB_FALSE || node->in[1] == TB_FALSE); // damage, as a rule
    if (is_test && !asks_if_any && (is_joint_total(it, node->in[0]) || is_joint_total(it, node->in[1])))
        note(it, tail);
    return is_test && own.draws ? 0.5 : NAN;
}

double tb_rarest_coincidence(tb_builder *builder, tb_ref start)
{
    tb_arena *scratch = tb_arena_new();
    int count = builder->program.node_count - start, draw_count = 0, samples = 0;
    survey it = {builder,    start, start + count, TB_ARRAY(scratch, fact, count), TB_ARRAY(scratch, tb_ref, count),
                 .rarest = 1};
    for (tb_ref at = start; at < it.end; at++) {
        fact found = it.facts[at - start] = find_fact(&it, node_at(&it, at), &draw_count);
        if (!found.is_closed || !found.draws)
            continue;
        it.closed[it.closed_count++] = at;
        if (tb_is_comparison(node_at(&it, at)->op))
            samples = is_several(found.draws) || samples == SAMPLES ? SAMPLES : SAMPLES_OF_SINGLE_ROLLS;
    }
    sample_closed_nodes(&it, samples);
    for (tb_ref at = start; at < it.end && draw_count > 1; at++)
        it.facts[at - start].chance = find_chance(&it, node_at(&it, at), it.facts[at - start]);
    tb_arena_free(scratch);
    return it.rarest;
}
