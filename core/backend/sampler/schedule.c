// Compiles a program for the sampler. After fusion (fusion.c), instruction selection picks one instruction for each
// node, in order: on 32-bit integers where the ranges allow and on doubles otherwise, with conversions between. Columns
// are allocated as it goes (columns.c).
#include "backend/sampler/schedule.h"

#include <string.h>

#include "backend/kernel/guide.h"
#include "backend/sampler/columns.h"
#include "backend/sampler/fusion.h"
#include "base/fail.h"
#include "base/memory.h"
#include "ir/range.h"

// Past the first size the program is scheduled again on fewer lanes, and then on one chunk. One with a player starts
// on fewer, since the player keeps much for each lane.
enum { FEWER_LANES = TB_MOST_LANES / 4, ROOMY_BYTES = 2 << 20, MOST_BYTES = 24 << 20 };

// Training keeps four batches at once, and plays too few of a large fight at a time to fill many lanes.
enum { MOST_BYTES_WITH_PLAYER = 6 << 20, MANY_FEATURES = 256 };

// A program this short gains more from keeping its columns in the nearest cache than from more lanes.
enum { FEW_NODES = 128 };

// With up to this many faces, 31 bits give each its share to within a part in ten million.
enum { FEW_FACES = 200 };

// Listing the lanes that take a branch costs about as much as this many instructions.
enum { FEWEST_TO_LIST = 4 };

typedef struct scheduler {
    const tb_program *program;
    const int *fused_codes;
    tb_schedule *schedule;
    tb_arena *arena;
    tb_columns columns;
    const tb_ref *last_uses, *next_stores;
    tb_column *locations; // where each node's value is
    int *starts;          // the instruction with which each region begins
    int room;             // for instructions. One for each node is nearly always enough
    int loop_depth, table_count;
    tb_ref at;
} scheduler;

static bool is_real(const scheduler *plan, tb_ref ref)
{
    return !tb_fits_integer(plan->program->nodes[ref].range);
}

static tb_instruction *add(scheduler *plan, tb_instruction instruction)
{
    tb_schedule *schedule = plan->schedule;
    if (schedule->instruction_count == plan->room) {
        plan->room *= 2;
        schedule->instructions =
            memcpy(tb_arena_take(plan->arena, (size_t)plan->room, sizeof instruction), schedule->instructions,
                   (size_t)schedule->instruction_count * sizeof instruction);
    }
    tb_instruction *added = &schedule->instructions[schedule->instruction_count++];
    *added = instruction;
    return added;
}

static tb_column converted(scheduler *plan, tb_column from, tb_ref until)
{
    tb_column to = tb_take_column(&plan->columns, !from.real, until);
    add(plan, (tb_instruction){.code = from.real ? TB_CODE_TO_INTEGER : TB_CODE_TO_REAL, .out = to, .in = {from}});
    return to;
}

static tb_column operand(scheduler *plan, tb_ref ref, bool real)
{
    if (plan->program->nodes[ref].op == TB_OP_CONSTANT)
        return tb_constant_column(&plan->columns, ref, real);
    return plan->locations[ref].real == real ? plan->locations[ref] : converted(plan, plan->locations[ref], plan->at);
}

// `reals` has a bit for each operand that is wanted as doubles.
static tb_instruction with_operands(scheduler *plan, const tb_node *node, bool on_reals, unsigned reals)
{
    tb_instruction made = {
        .code = (int)node->op + (on_reals ? TB_ON_REALS : 0), .count = node->count, .bits = node->site};
    for (int i = 0; i < TB_OPERANDS; i++)
        made.in[i] = operand(plan, node->in[i], reals >> i & 1);
    return made;
}

// Every instruction reads a lane before it writes it, so the result may take the place of an operand.
static void add_with_result(scheduler *plan, tb_instruction instruction, bool real)
{
    tb_ref at = plan->at, until = plan->last_uses[at] > at ? plan->last_uses[at] : at;
    tb_free_columns(&plan->columns, at);
    instruction.out = tb_take_column(&plan->columns, real, real == is_real(plan, at) ? until : at);
    add(plan, instruction);
    plan->locations[at] = real == is_real(plan, at) ? instruction.out : converted(plan, instruction.out, until);
}

static bool needs_reals(const scheduler *plan, const tb_node *node)
{
    return !tb_has_integer_form(node->op) || is_real(plan, plan->at) || is_real(plan, node->in[0]) ||
           is_real(plan, node->in[1]) || is_real(plan, node->in[2]);
}

static void add_pure(scheduler *plan, const tb_node *node)
{
    bool reals = needs_reals(plan, node);
    if (tb_is_comparison(node->op)) {
        reals = is_real(plan, node->in[0]) || is_real(plan, node->in[1]);
        add_with_result(plan, with_operands(plan, node, reals, reals ? 3 : 0), false);
    } else {
        add_with_result(plan, with_operands(plan, node, reals, !reals ? 0 : node->op == TB_OP_SELECT ? 6 : 3), reals);
    }
}

// An integer list is padded, so that a kernel may load a short one as a single vector.
static void add_lookup(scheduler *plan, const tb_node *node)
{
    bool real = is_real(plan, plan->at);
    tb_instruction made = with_operands(plan, node, real, 0);
    int32_t *integers = real ? NULL : TB_ARRAY(plan->arena, int32_t, node->count + TB_CHUNK);
    for (int i = 0; integers && i < node->count; i++)
        integers[i] = (int32_t)node->list[i];
    made.data = real ? (const void *)node->list : integers;
    add_with_result(plan, made, real);
}

static void add_chance(scheduler *plan, const tb_node *node)
{
    const tb_node *odds = &plan->program->nodes[node->in[1]];
    if (odds->op != TB_OP_CONSTANT) {
        add_with_result(plan, with_operands(plan, node, true, 2), false);
        return;
    }
    tb_instruction made = with_operands(plan, node, false, 2);
    made.in[1] = tb_preset_column(&plan->columns, ceil(odds->range.low * 0x1p31 - 0.5) - 1, false);
    add_with_result(plan, made, false);
}

static void add_draw(scheduler *plan, const tb_node *node)
{
    bool real = node->op == TB_OP_FRACTION || (node->op == TB_OP_BELOW && node->range.high >= FEW_FACES);
    tb_instruction made = with_operands(plan, node, real, real ? 2 : 0);
    if (node->op == TB_OP_TABLE || node->op == TB_OP_TABLE_FLAGS)
        made.data = tb_make_guide(node->tables, node->count, plan->table_count, plan->arena);
    add_with_result(plan, made, real);
}

static tb_instruction by_index(scheduler *plan, const tb_node *node, tb_column row)
{
    tb_instruction made = with_operands(plan, node, row.real, row.real ? 4 : 0);
    made.row = row.offset;
    made.row_step = tb_column_bytes(plan->schedule, row.real);
    made.count = plan->program->variables[node->variable].count;
    return made;
}

// A cell's own column serves as the loaded value, unless it is stored to while that is still needed.
static void add_load(scheduler *plan, const tb_node *node)
{
    tb_column cell = tb_cell_column(&plan->columns, node->variable, __builtin_ctzll(node->elements));
    if (!tb_is_single(node->elements))
        add_with_result(plan, by_index(plan, node, tb_cell_column(&plan->columns, node->variable, 0)), cell.real);
    else if (plan->next_stores[plan->at] >= plan->last_uses[plan->at])
        plan->locations[plan->at] = cell;
    else
        add_with_result(plan, (tb_instruction){.code = TB_OP_ASSUME + cell.real * TB_ON_REALS, .in = {cell}},
                        cell.real);
}

static void add_store(scheduler *plan, const tb_node *node)
{
    tb_column cell = tb_cell_column(&plan->columns, node->variable, __builtin_ctzll(node->elements));
    if (!tb_is_single(node->elements)) {
        tb_instruction made = by_index(plan, node, tb_cell_column(&plan->columns, node->variable, 0));
        made.out = tb_take_column(&plan->columns, cell.real, plan->at);
        add(plan, made);
        return;
    }
    tb_column mask = operand(plan, node->in[0], false), value = operand(plan, node->in[2], cell.real);
    int variant = cell.real ? TB_ON_REALS : 0;
    if (node->in[0] == TB_TRUE)
        add(plan, (tb_instruction){.code = TB_OP_ASSUME + variant, .out = cell, .in = {value}});
    else
        add(plan, (tb_instruction){.code = TB_OP_SELECT + variant, .out = cell, .in = {mask, value, cell}});
}

// An outermost loop moves its lanes, so no list would last.
static bool is_worth_listing(const tb_schedule *schedule, int start)
{
    for (int at = start + 1; at < schedule->instruction_count; at++)
        if (schedule->instructions[at].code == TB_OP_LOOP && schedule->instructions[at].data)
            return false;
    return schedule->instruction_count - start > FEWEST_TO_LIST;
}

static void add_region_edge(scheduler *plan, const tb_node *node)
{
    tb_schedule *schedule = plan->schedule;
    tb_instruction made = with_operands(plan, node, false, 0);
    if (node->op == TB_OP_LOOP || node->op == TB_OP_AGAIN)
        made.in[0] = tb_cell_column(&plan->columns, node->variable, 0);
    if (node->op == TB_OP_LOOP && plan->loop_depth++ == 0)
        made.data = tb_carried_columns(&plan->columns, plan->at, plan->last_uses);
    made.bits = (uint64_t)node->count;
    plan->loop_depth -= node->op == TB_OP_AGAIN;
    plan->starts[plan->at] = schedule->instruction_count;
    if (node->partner < plan->at) {
        made.count = plan->starts[node->partner];
        made.data = schedule->instructions[made.count].data;
        schedule->instructions[made.count].count = schedule->instruction_count - (node->op == TB_OP_END);
    }
    if (node->op == TB_OP_END)
        schedule->instructions[made.count].bits = is_worth_listing(schedule, made.count);
    else
        add(plan, made);
}

static void add_report(scheduler *plan, const tb_node *node)
{
    unsigned reals = 0;
    for (int i = 1; i < TB_OPERANDS; i++)
        reals |= (unsigned)is_real(plan, node->in[i]) << i;
    add(plan, with_operands(plan, node, false, reals))->data = node->op == TB_OP_FAIL ? node->failure : NULL;
}

static void add_input(scheduler *plan, const tb_node *node)
{
    plan->locations[plan->at] = tb_preset_column(&plan->columns, node->count, is_real(plan, plan->at));
    plan->schedule->presets[plan->schedule->preset_count - 1].is_input = true;
}

static void add_feature(scheduler *plan, const tb_node *node)
{
    tb_instruction made = with_operands(plan, node, false, is_real(plan, node->in[1]) ? 6 : 4);
    made.bits = (uint64_t)node->variable;
    add(plan, made);
}

static void add_fused(scheduler *plan, const tb_node *node)
{
    tb_instruction made = with_operands(plan, node, false, 0);
    made.code = plan->fused_codes[plan->at];
    if (node->op != TB_OP_STORE) {
        add_with_result(plan, made, false);
        return;
    }
    made.out = tb_cell_column(&plan->columns, node->variable, __builtin_ctzll(node->elements));
    add(plan, made);
}

static void add_node(scheduler *plan, const tb_node *node)
{
    if (plan->fused_codes[plan->at])
        add_fused(plan, node);
    else if (node->op == TB_OP_LOOKUP)
        add_lookup(plan, node);
    else if (tb_is_pure(node->op))
        add_pure(plan, node);
    else if (node->op == TB_OP_CHANCE)
        add_chance(plan, node);
    else if (tb_is_draw(node->op))
        add_draw(plan, node);
    else if (node->op == TB_OP_LOAD)
        add_load(plan, node);
    else if (node->op == TB_OP_STORE)
        add_store(plan, node);
    else if (node->op == TB_OP_INPUT)
        add_input(plan, node);
    else if (node->op == TB_OP_STRATUM)
        add(plan, (tb_instruction){.code = TB_OP_STRATUM, .count = node->count});
    else if (node->op == TB_OP_FEATURE)
        add_feature(plan, node);
    else if (node->op == TB_OP_VALUE)
        add_with_result(plan, with_operands(plan, node, false, 0), true);
    else if (node->op == TB_OP_FAIL || node->op == TB_OP_NOTE || node->op == TB_OP_LOOK || node->op == TB_OP_OBSERVE)
        add_report(plan, node);
    else
        add_region_edge(plan, node);
}

// For each load of one cell, the next node that may store to it.
static const tb_ref *find_next_stores(const tb_program *program, tb_arena *arena)
{
    tb_ref *next = TB_ARRAY(arena, tb_ref, program->node_count),
           *by_cell = TB_ARRAY(arena, tb_ref, program->cell_count);
    for (tb_ref at = program->node_count - 1; at >= 0; at--) {
        const tb_node *node = &program->nodes[at];
        if (node->op != TB_OP_LOAD && node->op != TB_OP_STORE)
            continue;
        tb_ref *cells = &by_cell[program->variables[node->variable].first_cell];
        TB_EACH_BIT (element, node->elements) {
            next[at] = cells[element] ? cells[element] : program->node_count;
            cells[element] = node->op == TB_OP_STORE ? at : cells[element];
        }
    }
    return next;
}

static void add_outputs(scheduler *plan)
{
    tb_schedule *schedule = plan->schedule;
    schedule->output_count = plan->program->output_count;
    schedule->outputs = tb_arena_allocate(plan->arena, (size_t)schedule->output_count, sizeof *schedule->outputs);
    for (int i = 0; i < schedule->output_count; i++) {
        tb_output output = plan->program->outputs[i];
        schedule->outputs[i].is_truth = tb_within(plan->program->nodes[output.value].range, TB_TRUTH);
        schedule->outputs[i].value = operand(plan, output.value, !schedule->outputs[i].is_truth);
        schedule->outputs[i].given = operand(plan, output.given, false);
    }
}

// Each try writes its instructions over those of the last.
static bool schedule_on(scheduler *plan, int lanes, size_t most_bytes)
{
    const tb_program *program = plan->program;
    tb_schedule *schedule = plan->schedule;
    tb_arena *scratch = tb_arena_new();
    *schedule = (tb_schedule){schedule->instructions, .lanes = lanes, .feature_names = program->feature_names,
                              .feature_count = program->feature_count};
    plan->loop_depth = 0;
    tb_columns_begin(&plan->columns, program, schedule, plan->arena, scratch);
    for (plan->at = 0; plan->at < program->node_count && schedule->bytes <= most_bytes; plan->at++) {
        if (program->nodes[plan->at].op != TB_OP_CONSTANT)
            add_node(plan, &program->nodes[plan->at]);
        tb_free_columns(&plan->columns, plan->at);
    }
    bool fits = schedule->bytes <= most_bytes;
    if (fits)
        add_outputs(plan);
    tb_arena_free(scratch);
    return fits;
}

static bool schedule_on_most_lanes(scheduler *plan, bool is_for_training)
{
    if (is_for_training)
        return (plan->program->feature_count <= MANY_FEATURES && schedule_on(plan, FEWER_LANES, ROOMY_BYTES)) ||
               schedule_on(plan, FEWER_LANES / 4, ROOMY_BYTES) || schedule_on(plan, TB_CHUNK, MOST_BYTES_WITH_PLAYER);
    if (plan->program->feature_count)
        return schedule_on(plan, FEWER_LANES, MOST_BYTES_WITH_PLAYER) ||
               schedule_on(plan, TB_CHUNK, MOST_BYTES_WITH_PLAYER);
    int lanes = plan->program->node_count < FEW_NODES ? TB_MOST_LANES / 2 : TB_MOST_LANES;
    return schedule_on(plan, lanes, ROOMY_BYTES) || schedule_on(plan, FEWER_LANES, ROOMY_BYTES) ||
           schedule_on(plan, TB_CHUNK, MOST_BYTES);
}

static const tb_schedule *make_schedule(tb_program *pruned, bool is_for_training, tb_arena *arena, tb_error *error)
{
    tb_arena *scratch = tb_arena_new();
    const int *fused_codes = tb_fuse(pruned, scratch);
    scheduler plan = {
        .program = pruned,
        .fused_codes = fused_codes,
        .schedule = TB_NEW(arena, tb_schedule),
        .arena = arena,
        .last_uses = tb_last_uses(pruned, scratch),
        .next_stores = find_next_stores(pruned, scratch),
        .locations = TB_ARRAY(scratch, tb_column, pruned->node_count),
        .starts = TB_ARRAY(scratch, int, pruned->node_count),
        .room = pruned->node_count,
    };
    plan.schedule->instructions = tb_arena_take(arena, (size_t)plan.room, sizeof(tb_instruction));
    for (tb_ref at = 0; at < pruned->node_count; at++)
        plan.table_count += pruned->nodes[at].op == TB_OP_TABLE ? pruned->nodes[at].count : 0;
    bool fits = schedule_on_most_lanes(&plan, is_for_training);
    tb_arena_free(scratch);
    if (!fits)
        tb_fail(error, "limit_exceeded", "scenario",
                "the rules hold too many different values at once to be sampled; use fewer units or shorter formulas");
    return fits ? plan.schedule : NULL;
}

const tb_schedule *tb_make_schedule(tb_program *pruned, tb_arena *arena, tb_error *error)
{
    return make_schedule(pruned, false, arena, error);
}

const tb_schedule *tb_make_training_schedule(tb_program *pruned, tb_arena *arena, tb_error *error)
{
    return make_schedule(pruned, true, arena, error);
}
