// Finding the rare results of the rolls in imagined code, such as a natural 1, so that a lookahead can try each of
// them.
//
// A roll matters through the tests that are made of it: comparisons and lookups. Those that depend on nothing else are
// evaluated all along the roll's range, which is cut wherever one changes. A comparison with a value that is known only
// in play may change anywhere, so both tails are cut off. The shortest pieces are the rare results.
#include <string.h>

#include "backend/solver/dice.h"
#include "base/fail.h"
#include "base/memory.h"
#include "games/battle/emit/learned.h"
#include "ir/arithmetic.h"

enum { OF_NOTHING = 0, OF_MORE = -1 }; // what a node depends on, if not on a single roll
enum { MOST_FACES = 10000, MOST_TOTALS = 512, STEPS_OF_A_FRACTION = 256, HALVINGS = 24, MOST_CUTS = 256 };

static const double tails[] = {0.01, 0.05, 0.95, 0.99}, hair = 1e-9;

typedef struct scan {
    tb_builder *builder;
    tb_ref start, end;
    tb_ref *sources; // for each node from `start`
    double *values;  // the same

    tb_ref roll;
    tb_ref *cone; // the nodes that depend on that roll alone
    int cone_count;
    double cuts[MOST_CUTS]; // quantiles, in order
    int cut_count;
} scan;

static const tb_node *node_at(const scan *it, tb_ref at)
{
    return &it->builder->program.nodes[at];
}

static tb_ref source_of(const scan *it, tb_ref at)
{
    if (tb_is_constant(it->builder, at))
        return OF_NOTHING;
    return at < it->start ? OF_MORE : it->sources[at - it->start];
}

static tb_ref find_source(const scan *it, tb_ref at)
{
    const tb_node *node = node_at(it, at);
    if (node->op == TB_OP_FRACTION || node->op == TB_OP_BELOW || node->op == TB_OP_DICE)
        return tb_is_constant(it->builder, node->in[1]) && tb_is_constant(it->builder, node->in[2]) ? at : OF_MORE;
    tb_ref source = tb_is_pure(node->op) ? OF_NOTHING : OF_MORE;
    for (int i = 0; i < TB_OPERANDS && source != OF_MORE; i++) {
        tb_ref own = source_of(it, node->in[i]);
        if (own != OF_NOTHING)
            source = source == OF_NOTHING || source == own ? own : OF_MORE;
    }
    return source;
}

static bool is_test(const tb_node *node)
{
    return tb_is_comparison(node->op) || node->op == TB_OP_LOOKUP;
}

// The roll itself, or that plus or times a constant. Anything more is an amount, such as damage.
static bool is_bare_roll(const scan *it, tb_ref at)
{
    const tb_node *node = node_at(it, at);
    bool is_moved = node->op == TB_OP_ADD || (node->op == TB_OP_MULTIPLY && !node->range.whole);
    return at == it->roll ||
           (source_of(it, at) == it->roll && is_moved && (node->in[0] == it->roll || node->in[1] == it->roll));
}

// Gives whether anything tests the roll.
static bool find_cone(scan *it, bool *has_open_test)
{
    bool is_tested = false;
    it->cone_count = 0;
    tb_spend(it->builder, (it->end - it->roll) / 16.0);
    for (tb_ref at = it->roll + 1; at < it->end; at++) {
        const tb_node *node = node_at(it, at);
        if (source_of(it, at) == it->roll) {
            it->cone[it->cone_count++] = at;
            is_tested |= is_test(node);
        } else if (tb_is_comparison(node->op)) {
            *has_open_test |= is_bare_roll(it, node->in[0]) || is_bare_roll(it, node->in[1]);
        }
    }
    return is_tested || *has_open_test;
}

static double value_at(const scan *it, tb_ref at)
{
    return source_of(it, at) == it->roll ? it->values[at - it->start] : tb_constant_at(it->builder, at);
}

// A hash of how every test comes out.
static uint64_t results_for(scan *it, double rolled)
{
    uint64_t hash = 0;
    it->values[it->roll - it->start] = rolled;
    for (int i = 0; i < it->cone_count; i++) {
        const tb_node *node = node_at(it, it->cone[i]);
        double value =
            tb_operate(node, value_at(it, node->in[0]), value_at(it, node->in[1]), value_at(it, node->in[2]));
        it->values[it->cone[i] - it->start] = value;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = is_test(node) ? tb_derive(hash, bits) : hash;
    }
    tb_spend(it->builder, it->cone_count / 16.0);
    return hash;
}

static void cut(scan *it, double quantile)
{
    if (it->cut_count < MOST_CUTS && quantile > hair + it->cuts[it->cut_count - 1] && quantile < 1 - hair)
        it->cuts[it->cut_count++] = quantile;
}

static void cut_fraction(scan *it, bool cuts_tails)
{
    for (int step = 0; step < STEPS_OF_A_FRACTION; step++) {
        double low = fmax(hair, (double)step / STEPS_OF_A_FRACTION);
        double high = fmin(1 - hair, (step + 1.0) / STEPS_OF_A_FRACTION);
        uint64_t first = results_for(it, low);
        if (first != results_for(it, high)) {
            for (int i = 0; i < HALVINGS; i++) {
                double middle = (low + high) / 2;
                *(results_for(it, middle) == first ? &low : &high) = middle;
            }
            cut(it, high);
        }
        for (int i = 0; cuts_tails && i < TB_COUNT(tails); i++)
            if ((int)(tails[i] * STEPS_OF_A_FRACTION) == step)
                cut(it, tails[i]);
    }
}

static void cut_faces(scan *it, const tb_tilt *tilt, bool cuts_tails)
{
    int faces = (int)(tilt->range.high - tilt->range.low) + 1;
    uint64_t last = results_for(it, tilt->range.low);
    for (int face = 1; face < faces; face++) {
        double below = tilt->below ? tilt->below[face] : (double)face / faces;
        double next = tilt->below ? tilt->below[face + 1] : (face + 1.0) / faces;
        double previous = tilt->below ? tilt->below[face - 1] : (face - 1.0) / faces;
        uint64_t results = results_for(it, tilt->range.low + face);
        bool is_cut = results != last;
        for (int i = 0; cuts_tails && i < TB_COUNT(tails); i++)
            is_cut |= tails[i] < 0.5 ? previous < tails[i] - hair && below >= tails[i] - hair
                                     : below <= tails[i] + hair && next > tails[i] + hair;
        if (is_cut)
            cut(it, below);
        last = results;
    }
}

// For each total, the chance of a lower one. NULL if there are too many.
static const double *chances_below(const scan *it, const tb_node *dice)
{
    tb_builder *builder = it->builder;
    tb_dice_memory memory = {0};
    double allowed = 1e4, steps = allowed;
    if (dice->range.high - dice->range.low >= MOST_TOTALS)
        return NULL;
    const tb_dice_odds *odds =
        tb_dice_odds_of(&memory, (int)tb_constant_at(builder, dice->in[1]), (int)tb_constant_at(builder, dice->in[2]),
                        dice->count, &steps, builder->arena);
    if (!odds || !tb_spend(builder, allowed - steps))
        return NULL;
    double *below = TB_ARRAY(builder->arena, double, odds->count + 1);
    for (int i = 0; i < odds->count; i++)
        below[i + 1] = below[i] + odds->chances[i];
    return below;
}

// The shortest pieces each get the share of one try, and the others divide the rest. Gives whether any is rare.
static bool share_out(const scan *it, tb_tilt *tilt)
{
    bool is_rare[MOST_CUTS] = {0};
    double lengths[MOST_CUTS] = {0}, share = 1.0 / TB_FEWEST_WEIGHED, common = 1;
    for (int i = 0; i < it->cut_count; i++)
        lengths[i] = (i + 1 < it->cut_count ? it->cuts[i + 1] : 1) - it->cuts[i];
    int rare_count = 0;
    for (; rare_count < TB_MOST_RARE_RESULTS; rare_count++) {
        int shortest = -1;
        for (int i = 0; i < it->cut_count; i++)
            if (!is_rare[i] && lengths[i] < (shortest < 0 ? share : lengths[shortest]) - hair)
                shortest = i;
        if (shortest < 0)
            break;
        is_rare[shortest] = true;
        common -= lengths[shortest];
    }
    double given = 0;
    for (int i = 0; i < it->cut_count; i++) {
        double ratio = is_rare[i] ? lengths[i] / share : common / (1 - rare_count * share);
        if (i == 0 || is_rare[i] || is_rare[i - 1]) {
            tilt->starts[tilt->piece_count] = given;
            tilt->offsets[tilt->piece_count] = it->cuts[i] - given * ratio;
            tilt->ratios[tilt->piece_count++] = ratio;
        }
        given += lengths[i] / ratio;
    }
    return rare_count > 0;
}

static bool plan_tilt(scan *it, tb_tilt *tilt)
{
    const tb_node *roll = node_at(it, it->roll);
    bool cuts_tails = false;
    if (roll->range.high > MOST_FACES || !find_cone(it, &cuts_tails))
        return false;
    *tilt = (tb_tilt){.site = roll->site, .op = roll->op, .range = roll->range};
    if (roll->op == TB_OP_DICE && (tilt->below = chances_below(it, roll)) == NULL)
        return false;
    it->cut_count = 1;
    if (roll->op == TB_OP_FRACTION)
        cut_fraction(it, cuts_tails);
    else
        cut_faces(it, tilt, cuts_tails);
    return share_out(it, tilt);
}

tb_tilts tb_find_rare_results(tb_builder *builder, tb_ref start)
{
    tb_arena *scratch = tb_arena_new();
    int count = builder->program.node_count - start;
    scan it = {builder,
               start,
               start + count,
               TB_ARRAY(scratch, tb_ref, count),
               TB_ARRAY(scratch, double, count),
               .cone = TB_ARRAY(scratch, tb_ref, count)};
    for (tb_ref at = start; at < it.end; at++)
        it.sources[at - start] = find_source(&it, at);
    tb_tilts tilts = {0};
    for (it.roll = start; it.roll < it.end && !tb_failed(builder->error); it.roll++) {
        tb_tilt tilt;
        if (source_of(&it, it.roll) == it.roll && plan_tilt(&it, &tilt))
            *TB_PUSH(builder->arena, tilts.items, tilts.count) = tilt;
    }
    tb_arena_free(scratch);
    return tilts;
}
