// The nodes that are not pure: inputs, variables, regions, draws, failures and notes.
#include "ir/builder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "ir/arithmetic.h"

tb_ref tb_input(tb_builder *builder, int index, tb_range range)
{
    if (range.low == range.high)
        return tb_constant(builder, range.low);
    return tb_share(builder, (tb_node){.op = TB_OP_INPUT, .count = index, .range = range});
}

int tb_declare(tb_builder *builder, int count, tb_range range)
{
    tb_program *program = &builder->program;
    tb_spend(builder, program->cell_count + count > TB_MOST_CELLS ? INFINITY : (double)count);
    *TB_PUSH(builder->arena, program->variables, program->variable_count) =
        (tb_variable){program->cell_count, count, range, program->node_count};
    for (int i = 0; i < count; i++)
        *TB_PUSH(builder->arena, builder->stored, program->cell_count) = 0;
    return program->variable_count - 1;
}

static tb_node cell_access(tb_builder *builder, tb_op op, int variable, tb_ref *index, uint64_t elements)
{
    if (tb_is_constant(builder, *index))
        elements = 1ULL << tb_safe_index(tb_constant_at(builder, *index), builder->program.variables[variable].count);
    if (tb_is_single(elements)) {
        elements += !elements;
        *index = TB_FALSE; // `elements` says it all
    }
    return (tb_node){.op = op, .variable = variable, .elements = elements};
}

tb_ref tb_last_change(const tb_builder *builder, int variable, uint64_t elements)
{
    const tb_ref *stored = &builder->stored[builder->program.variables[variable].first_cell];
    tb_ref last = builder->last_loop_edge;
    TB_EACH_BIT (element, elements)
        last = stored[element] > last ? stored[element] : last;
    return last;
}

static bool gives_back(const tb_builder *builder, const tb_node *store, const tb_node *load)
{
    return store->op == TB_OP_STORE && store->elements == load->elements && store->in[1] == load->in[0] &&
           !builder->closed[store->in[2]] &&
           (store->in[0] == TB_TRUE || tb_is_part_of(builder, store->in[0], builder->mask));
}

tb_ref tb_load_at(tb_builder *builder, int variable, tb_ref index, uint64_t elements)
{
    tb_variable declared = builder->program.variables[variable];
    if (declared.range.low == declared.range.high)
        return tb_constant(builder, declared.range.low);
    tb_node node = cell_access(builder, TB_OP_LOAD, variable, &index, elements);
    node.in[0] = index;
    node.range = declared.range;
    node.version = tb_last_change(builder, variable, node.elements);
    const tb_node *store = &builder->program.nodes[node.version];
    return gives_back(builder, store, &node) ? tb_assume(builder, store->in[2], node.range) : tb_share(builder, node);
}

static void store(tb_builder *builder, tb_ref mask, int variable, tb_ref index, uint64_t elements, tb_ref value)
{
    if (!tb_is_live(builder))
        return;
    tb_node node = cell_access(builder, TB_OP_STORE, variable, &index, elements);
    node.in[0] = mask;
    node.in[1] = index;
    node.in[2] = value;
    tb_ref at = tb_emit(builder, node);
    TB_EACH_BIT (element, node.elements)
        builder->stored[builder->program.variables[variable].first_cell + element] = at;
}

void tb_store_at(tb_builder *builder, int variable, tb_ref index, uint64_t elements, tb_ref value)
{
    store(builder, builder->mask, variable, index, elements, value);
}

void tb_initialise(tb_builder *builder, int variable, int element, tb_ref value)
{
    store(builder, TB_TRUE, variable, tb_constant(builder, element), 0, value);
}

int tb_declare_one(tb_builder *builder, tb_range range, tb_ref value)
{
    int variable = tb_declare(builder, 1, range);
    tb_initialise(builder, variable, 0, value);
    return variable;
}

tb_ref tb_load(tb_builder *builder, int variable)
{
    return tb_load_at(builder, variable, TB_FALSE, 1);
}

void tb_store(tb_builder *builder, int variable, tb_ref value)
{
    tb_store_at(builder, variable, TB_FALSE, 1, value);
}

tb_ref tb_narrow(tb_builder *builder, tb_ref condition)
{
    tb_ref outer = builder->mask;
    builder->mask = tb_and(builder, outer, condition);
    return outer;
}

static void open_region(tb_builder *builder, tb_ref start, tb_ref outer_mask)
{
    if (builder->region_count == builder->most_regions)
        (void)TB_PUSH(builder->arena, builder->regions, builder->most_regions);
    builder->regions[builder->region_count++] = (tb_region){start, outer_mask};
}

static tb_ref close_region(tb_builder *builder, tb_op op)
{
    tb_region region = builder->regions[--builder->region_count];
    builder->mask = region.outer_mask;
    if (region.start == TB_FALSE)
        return TB_FALSE;
    const tb_node *start = &builder->program.nodes[region.start];
    tb_ref end = tb_emit(builder, (tb_node){.op = op, .count = start->count, .variable = start->variable});
    for (tb_ref at = region.start; at < builder->program.node_count; at++)
        builder->closed[at] = !tb_is_constant(builder, at);
    return end;
}

void tb_if(tb_builder *builder, tb_ref condition)
{
    tb_ref outer = tb_narrow(builder, condition);
    bool can_skip = tb_is_live(builder) && builder->mask != outer;
    open_region(builder, can_skip ? tb_emit(builder, (tb_node){.op = TB_OP_IF, .in = {builder->mask}}) : TB_FALSE,
                outer);
}

void tb_end(tb_builder *builder)
{
    close_region(builder, TB_OP_END);
}

// A load on one side of a loop's edge says nothing of the other side.
void tb_limited_loop(tb_builder *builder, int variable, int limit)
{
    tb_ref start = tb_is_live(builder)
                       ? tb_emit(builder, (tb_node){.op = TB_OP_LOOP, .count = limit, .variable = variable})
                       : TB_FALSE;
    open_region(builder, start, builder->mask);
    if (start == TB_FALSE)
        return;
    builder->last_loop_edge = start;
    builder->mask = tb_load(builder, variable);
}

void tb_loop(tb_builder *builder, int variable)
{
    tb_limited_loop(builder, variable, 0);
}

void tb_again(tb_builder *builder)
{
    tb_ref end = close_region(builder, TB_OP_AGAIN);
    if (end != TB_FALSE)
        builder->last_loop_edge = end;
}

tb_counted_loop tb_count_from(tb_builder *builder, int first, tb_ref count)
{
    tb_ref start = tb_constant(builder, first), starts = tb_less(builder, start, count);
    double last = fmax(first, tb_range_at(builder, count).high - 1);
    tb_counted_loop loop = {.count = count};
    loop.counter = tb_declare_one(builder, tb_wholes(first, last + 1), start);
    loop.going = tb_declare_one(builder, TB_TRUTH, tb_and(builder, builder->mask, starts));
    tb_loop(builder, loop.going);
    loop.pass = tb_assume(builder, tb_load(builder, loop.counter), tb_wholes(first, last));
    return loop;
}

void tb_count_on(tb_builder *builder, tb_counted_loop loop, tb_ref goes_on)
{
    tb_ref next = tb_add(builder, loop.pass, TB_TRUE);
    tb_store(builder, loop.counter, next);
    tb_store(builder, loop.going, tb_and(builder, goes_on, tb_less(builder, next, loop.count)));
    tb_again(builder);
}

tb_random_key tb_random_key_for(tb_random_key random_key, const char *purpose)
{
    random_key.site = tb_derive(tb_hash_text(random_key.site, purpose), 0);
    return random_key;
}

tb_random_key tb_random_key_of(tb_builder *builder, tb_random_key random_key, tb_ref occurrence)
{
    random_key.stream = tb_compute(builder, TB_OP_MIX, random_key.stream, occurrence);
    return random_key;
}

tb_ref tb_draw(tb_builder *builder, tb_random_key random_key, tb_node node)
{
    if (!tb_is_live(builder) || node.range.low == node.range.high)
        return tb_constant(builder, node.range.low);
    node.in[0] = builder->mask;
    node.in[TB_CLOCK_OPERAND] = random_key.clock;
    node.in[TB_STREAM_OPERAND] = random_key.stream;
    node.site = random_key.site;
    return tb_emit(builder, node);
}

static tb_ref draw_chance(tb_builder *builder, tb_random_key random_key, tb_ref probability, tb_range odds)
{
    tb_node node = {.op = TB_OP_CHANCE, .in[1] = probability, .range = tb_wholes(odds.low >= 1, odds.high > 0)};
    return tb_draw(builder, random_key, node);
}

// Draws are left alone once a rare outcome has come up or many have not, so that the likelihood stays from 0 to 4.
static tb_ref may_tilt(tb_builder *builder, tb_ref likelihood)
{
    return tb_and(builder, tb_at_most(builder, TB_TRUE, likelihood),
                  tb_less(builder, likelihood, tb_constant(builder, 2)));
}

static tb_ref draw_tilted_chance(tb_builder *builder, tb_random_key random_key, tb_ref probability)
{
    tb_ref likelihood = tb_load(builder, builder->likelihood), against = tb_subtract(builder, TB_TRUE, probability);
    tb_ref rarer = tb_min(builder, probability, against);
    tb_ref is_rare = tb_and(builder, tb_positive(builder, rarer), tb_less(builder, rarer, builder->rare_chance));
    tb_ref least =
        tb_select(builder, tb_and(builder, is_rare, may_tilt(builder, likelihood)), builder->least_chance, TB_FALSE);
    tb_ref tilted = tb_min(builder, tb_max(builder, probability, least), tb_subtract(builder, TB_TRUE, least));
    tb_ref came_up = draw_chance(builder, random_key, tilted, tb_range_at(builder, probability));
    tb_ref ratio = tb_compute(builder, TB_OP_DIVIDE, tb_select(builder, came_up, probability, against),
                              tb_select(builder, came_up, tilted, tb_subtract(builder, TB_TRUE, tilted)));
    tb_store(builder, builder->likelihood,
             tb_multiply(builder, likelihood, tb_select(builder, tb_positive(builder, least), ratio, TB_TRUE)));
    return came_up;
}

tb_ref tb_chance(tb_builder *builder, tb_random_key random_key, tb_ref probability)
{
    tb_range odds = tb_range_at(builder, probability);
    if (odds.whole)
        return tb_positive(builder, probability);
    double least = tb_range_at(builder, builder->least_chance).high;
    if (least > 0 && (odds.low < least || odds.high > 1 - least))
        return draw_tilted_chance(builder, random_key, probability);
    return draw_chance(builder, random_key, probability, odds);
}

static tb_ref result_at(tb_builder *builder, const tb_tilt *tilt, tb_ref quantile)
{
    int faces = (int)(tilt->range.high - tilt->range.low) + 1;
    tb_ref result = quantile;
    if (tilt->op == TB_OP_BELOW) {
        result =
            tb_compute(builder, TB_OP_FLOOR, tb_multiply(builder, quantile, tb_constant(builder, faces)), TB_FALSE);
    } else if (tilt->op == TB_OP_DICE) {
        result = tb_constant(builder, tilt->range.low);
        for (int face = 1; face < faces; face++)
            result = tb_add(builder, result, tb_at_most(builder, tb_constant(builder, tilt->below[face]), quantile));
    }
    return tb_min(builder, tb_max(builder, result, tb_constant(builder, tilt->range.low)),
                  tb_constant(builder, tilt->range.high));
}

static tb_ref draw_tilted(tb_builder *builder, tb_random_key random_key, const tb_tilt *tilt)
{
    tb_ref likelihood = tb_load(builder, builder->likelihood), piece = TB_FALSE;
    tb_ref is_tilted = may_tilt(builder, likelihood);
    tb_ref fraction = tb_draw(builder, random_key, (tb_node){.op = TB_OP_FRACTION, .range = {0, 1, false}});
    for (int i = 1; i < tilt->piece_count; i++)
        piece = tb_add(builder, piece, tb_at_most(builder, tb_constant(builder, tilt->starts[i]), fraction));
    tb_ref ratio = tb_select(builder, is_tilted, tb_lookup(builder, tilt->ratios, tilt->piece_count, piece), TB_TRUE);
    tb_ref offset =
        tb_select(builder, is_tilted, tb_lookup(builder, tilt->offsets, tilt->piece_count, piece), TB_FALSE);
    tb_store(builder, builder->likelihood, tb_multiply(builder, likelihood, ratio));
    return result_at(builder, tilt, tb_add(builder, offset, tb_multiply(builder, fraction, ratio)));
}

static tb_ref draw_roll(tb_builder *builder, tb_random_key random_key, tb_node node)
{
    for (int i = 0; i < builder->tilts.count && tb_is_live(builder); i++) {
        const tb_tilt *tilt = &builder->tilts.items[i];
        if (tilt->site == random_key.site && tilt->op == node.op && tilt->range.low == node.range.low &&
            tilt->range.high == node.range.high && tb_is_constant(builder, node.in[1]) &&
            tb_is_constant(builder, node.in[2]))
            return draw_tilted(builder, random_key, tilt);
    }
    return tb_draw(builder, random_key, node);
}

tb_ref tb_fraction(tb_builder *builder, tb_random_key random_key)
{
    return draw_roll(builder, random_key, (tb_node){.op = TB_OP_FRACTION, .range = {0, 1, false}});
}

tb_ref tb_below(tb_builder *builder, tb_random_key random_key, tb_ref count)
{
    tb_range range = tb_wholes(0, fmax(0, tb_range_at(builder, count).high - 1));
    return draw_roll(builder, random_key, (tb_node){.op = TB_OP_BELOW, .in[1] = count, .range = range});
}

tb_ref tb_dice(tb_builder *builder, tb_random_key random_key, tb_ref count, tb_ref sides, int keep)
{
    if (count == TB_TRUE)
        return tb_add(builder, tb_below(builder, random_key, sides), TB_TRUE);
    tb_range kept = keep ? tb_point(abs(keep)) : tb_range_at(builder, count);
    tb_range range = tb_wholes(kept.low, kept.high * tb_range_at(builder, sides).high);
    return draw_roll(builder, random_key,
                     (tb_node){.op = TB_OP_DICE, .in = {0, count, sides}, .count = keep, .range = range});
}

void tb_fail_if(tb_builder *builder, tb_ref condition, tb_failure failure, tb_ref shown)
{
    tb_node node = {.op = TB_OP_FAIL, .in = {tb_and(builder, builder->mask, condition), shown}};
    if (node.in[0] == TB_FALSE)
        return;
    tb_spend(builder, 16); // the message takes memory too
    node.failure = tb_arena_copy(builder->arena, &failure, 1, sizeof failure);
    tb_emit(builder, node);
}

void tb_note(tb_builder *builder, int audience, int what, const tb_ref figures[TB_NOTE_FIGURES])
{
    if (tb_is_live(builder))
        tb_emit(builder, (tb_node){.op = TB_OP_NOTE,
                                   .in = {builder->mask, figures[0], figures[1], figures[2], figures[3]},
                                   .count = what,
                                   .variable = audience});
}

void tb_give(tb_builder *builder, tb_output output)
{
    *TB_PUSH(builder->arena, builder->program.outputs, builder->program.output_count) = output;
}

void tb_give_part(tb_builder *builder, int output, tb_ref value, tb_ref given)
{
    tb_note(builder, TB_FOR_PARTS, output, (tb_ref[TB_NOTE_FIGURES]){value, given});
}
