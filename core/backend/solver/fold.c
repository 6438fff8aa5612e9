// Folding a roll is partial evaluation. The nodes that depend on its draws are cut out of the program being built, with
// the backward slice that feeds them: the roll's cone. Whatever the cone needs from the state of play must come through
// a few small whole numbers, which become its inputs; each combination of their values is a case. The solver lists the
// cone's distribution for every case, and one draw from those tables replaces the roll.
//
// The distribution must stay exactly that of the roll. So if any case fails a check, overflows or passes the budget,
// the roll is left as it was.
#include "backend/solver/fold.h"

#include <stdlib.h>

#include "backend/solver/solver.h"
#include "base/memory.h"

enum { MOST_CASES = 128, MOST_CONE_INPUTS = 7, CONE_OUTPUTS = 2 };

typedef struct roll_cone {
    tb_program program; // with an INPUT for each of these
    struct {
        tb_ref outside;
        tb_range range;
    } inputs[MOST_CONE_INPUTS];
    int input_count, case_count;
} roll_cone;

enum { MOST_CONE_NODES = 1 << 15, MOST_VISITS = 4096, DEEPEST_SEARCH = 48 };

typedef struct input_set {
    tb_ref refs[MOST_CONE_INPUTS];
    int count;
    double cases; // infinite if the set will not do
} input_set;

typedef struct slicer {
    const tb_builder *builder;
    tb_arena *arena;
    tb_ref start;
    bool *random; // for each node from `start`: whether it depends on a draw there
    int visits;
    input_set inputs;
    tb_ref *members; // the nodes of the cone, in no order until they are sorted
    int member_count;
} slicer;

static const tb_node *node_at(const slicer *slice, tb_ref ref)
{
    return &slice->builder->program.nodes[ref];
}

static int argument_count(const tb_node *node)
{
    return tb_is_draw(node->op) || tb_is_pure(node->op) ? TB_CLOCK_OPERAND : 1;
}

static bool is_random(const slicer *slice, tb_ref ref)
{
    return ref >= slice->start && slice->random[ref - slice->start];
}

// Checks count as random, since they too must be run for every case.
static bool mark_random(slicer *slice)
{
    bool draws = false;
    for (tb_ref at = slice->start; at < slice->builder->program.node_count; at++) {
        const tb_node *node = node_at(slice, at);
        bool random = tb_is_draw(node->op) || node->op == TB_OP_FAIL;
        for (int i = 0; i < argument_count(node); i++)
            random |= is_random(slice, node->in[i]);
        if (node->op == TB_OP_LOAD ? random : !tb_has_value(node->op) && node->op != TB_OP_FAIL)
            return false;
        slice->random[at - slice->start] = random;
        draws |= tb_is_draw(node->op);
    }
    return draws;
}

static double values_in(tb_range range)
{
    return range.whole ? range.high - range.low + 1 : INFINITY;
}

static bool holds(const tb_ref *refs, int count, tb_ref ref)
{
    for (int i = 0; i < count; i++)
        if (refs[i] == ref)
            return true;
    return false;
}

static void unite(const slicer *slice, input_set *set, input_set more)
{
    if (more.cases > MOST_CASES)
        set->cases = INFINITY;
    for (int i = 0; i < more.count && set->cases <= MOST_CASES; i++) {
        if (holds(set->refs, set->count, more.refs[i]))
            continue;
        set->cases *= fmax(2, values_in(node_at(slice, more.refs[i])->range));
        if (set->cases <= MOST_CASES)
            set->refs[set->count++] = more.refs[i];
    }
}

static bool is_known(const slicer *slice, tb_ref ref)
{
    return ref == slice->builder->mask || node_at(slice, ref)->op == TB_OP_CONSTANT;
}

// The inputs that give a value in the fewest cases: the value itself, or whatever it is computed from.
static input_set inputs_for(slicer *slice, tb_ref ref, int depth)
{
    const tb_node *node = node_at(slice, ref);
    input_set itself = {{ref}, 1, values_in(node->range)}, sources = {.cases = 1};
    if (is_known(slice, ref))
        return sources;
    if (!tb_is_pure(node->op) || depth == DEEPEST_SEARCH || ++slice->visits > MOST_VISITS)
        return itself;
    for (int i = 0; i < argument_count(node) && sources.cases <= MOST_CASES; i++)
        unite(slice, &sources, inputs_for(slice, node->in[i], depth + 1));
    // A look-up is by a unit, whose other stats are likely to be wanted too, so it gives way to that unit.
    return sources.cases <= itself.cases || (node->op == TB_OP_LOOKUP && sources.cases <= TB_MOST_ELEMENTS) ? sources
                                                                                                            : itself;
}

static void choose_inputs(slicer *slice, const tb_ref *outputs)
{
    for (tb_ref at = slice->start; at < slice->builder->program.node_count; at++) {
        const tb_node *node = node_at(slice, at);
        for (int i = 0; is_random(slice, at) && i < argument_count(node); i++)
            if (!is_random(slice, node->in[i]) && !is_known(slice, node->in[i]))
                unite(slice, &slice->inputs, inputs_for(slice, node->in[i], 0));
    }
    for (int i = 0; i < CONE_OUTPUTS; i++)
        if (!is_random(slice, outputs[i]))
            unite(slice, &slice->inputs, inputs_for(slice, outputs[i], 0));
}

static bool is_leaf(const slicer *slice, tb_ref ref)
{
    return is_known(slice, ref) || holds(slice->inputs.refs, slice->inputs.count, ref);
}

// Adds a value that no draw affects, and all that lies between it and the inputs.
static void add_fixed(slicer *slice, tb_ref ref)
{
    if (ref <= TB_TRUE || is_random(slice, ref) || slice->member_count > MOST_CONE_NODES)
        return;
    *TB_PUSH(slice->arena, slice->members, slice->member_count) = ref;
    for (int i = 0; !is_leaf(slice, ref) && i < argument_count(node_at(slice, ref)); i++)
        add_fixed(slice, node_at(slice, ref)->in[i]);
}

static int by_position(const void *left, const void *right)
{
    return *(const tb_ref *)left - *(const tb_ref *)right;
}

static bool gather_members(slicer *slice, const tb_ref *outputs)
{
    *TB_PUSH(slice->arena, slice->members, slice->member_count) = TB_FALSE;
    *TB_PUSH(slice->arena, slice->members, slice->member_count) = TB_TRUE;
    for (tb_ref at = slice->start; at < slice->builder->program.node_count; at++) {
        if (!is_random(slice, at))
            continue;
        *TB_PUSH(slice->arena, slice->members, slice->member_count) = at;
        for (int i = 0; i < argument_count(node_at(slice, at)); i++)
            add_fixed(slice, node_at(slice, at)->in[i]);
    }
    for (int i = 0; i < CONE_OUTPUTS; i++)
        add_fixed(slice, outputs[i]);
    for (int i = 0; i < slice->inputs.count; i++)
        add_fixed(slice, slice->inputs.refs[i]);
    if (slice->member_count > MOST_CONE_NODES)
        return false;
    qsort(slice->members, (size_t)slice->member_count, sizeof(tb_ref), by_position);
    int kept = 1;
    for (int i = 1; i < slice->member_count; i++)
        if (slice->members[i] != slice->members[kept - 1])
            slice->members[kept++] = slice->members[i];
    slice->member_count = kept;
    return true;
}

static tb_ref inside(const slicer *slice, tb_ref ref)
{
    if (ref == slice->builder->mask || ref <= TB_TRUE)
        return ref != TB_FALSE;
    return (
        tb_ref)((const tb_ref *)bsearch(&ref, slice->members, (size_t)slice->member_count, sizeof ref, by_position) -
                slice->members);
}

static tb_program copy_members(const slicer *slice, const tb_ref *outputs)
{
    tb_program program = {.node_count = slice->member_count, .output_count = CONE_OUTPUTS};
    program.nodes = TB_ARRAY(slice->arena, tb_node, program.node_count);
    for (int at = 0; at < program.node_count; at++) {
        tb_node node = *node_at(slice, slice->members[at]);
        if (is_leaf(slice, slice->members[at]))
            node = (tb_node){.op = TB_OP_CONSTANT, .range = node.range};
        for (int i = 0; i < TB_OPERANDS; i++)
            node.in[i] = i < argument_count(&node) ? inside(slice, node.in[i]) : TB_FALSE;
        program.nodes[at] = node;
    }
    program.outputs = TB_ARRAY(slice->arena, tb_output, CONE_OUTPUTS);
    for (int i = 0; i < CONE_OUTPUTS; i++)
        program.outputs[i] = (tb_output){.value = inside(slice, outputs[i]), TB_TRUE};
    return program;
}

// False if nothing since `start` draws, something there changes the game, or there would be too many cases.
static bool find_cone(roll_cone *cone, tb_builder *builder, tb_ref start, const tb_ref outputs[CONE_OUTPUTS],
                      tb_arena *arena)
{
    slicer slice = {.builder = builder, .arena = arena, .start = start, .inputs.cases = 1};
    slice.random = TB_ARRAY(arena, bool, builder->program.node_count - start);
    if (!mark_random(&slice))
        return false;
    choose_inputs(&slice, outputs);
    bool found = slice.inputs.cases <= MOST_CASES && gather_members(&slice, outputs);
    builder->folding -= 8.0 * (slice.visits + slice.member_count);
    if (!found)
        return false;
    *cone = (roll_cone){.program = copy_members(&slice, outputs), .input_count = slice.inputs.count, .case_count = 1};
    for (int i = 0; i < cone->input_count; i++) {
        cone->inputs[i].outside = slice.inputs.refs[i];
        tb_node *input = &cone->program.nodes[inside(&slice, slice.inputs.refs[i])];
        input->op = TB_OP_INPUT;
        input->count = i;
        cone->inputs[i].range = node_at(&slice, slice.inputs.refs[i])->range;
        cone->case_count *= (int)values_in(cone->inputs[i].range);
    }
    return true;
}

static void inputs_of_case(const roll_cone *cone, int which, double *inputs)
{
    for (int i = cone->input_count - 1; i >= 0; i--) {
        int values = (int)values_in(cone->inputs[i].range);
        inputs[i] = cone->inputs[i].range.low + which % values;
        which /= values;
    }
}

// An input that belongs to a branch not taken may be anything at all. Any case will do for it, but it must not spill
// into the other inputs' digits, and a look-up gives one of its list whatever the index.
static tb_ref safe_multiple(tb_builder *builder, tb_ref digit, int values, int place_value)
{
    double multiples[MOST_CASES] = {0};
    for (int i = 0; i < values; i++)
        multiples[i] = i * place_value;
    return tb_lookup(builder, multiples, values, digit);
}

// Builds the number of the case that holds in play.
static tb_ref case_in_play(tb_builder *builder, const roll_cone *cone)
{
    tb_ref which = TB_FALSE;
    for (int i = cone->input_count - 1, place_value = 1; i >= 0; i--) {
        tb_range range = cone->inputs[i].range;
        tb_ref digit = tb_subtract(builder, cone->inputs[i].outside, tb_constant(builder, range.low));
        if (cone->input_count == 1) // a draw makes its own index safe
            return digit;
        which = tb_add(builder, which, safe_multiple(builder, digit, (int)values_in(range), place_value));
        place_value *= (int)values_in(range);
    }
    return which;
}

enum { MOST_OUTCOMES = 8192 };

static const tb_budget budget_for_a_table = {.steps = 2e6, .states = 2e4, .bytes = 8e6};

// The outcomes of one table as they are found. The same one may be found many times.
typedef struct collector {
    tb_arena *arena;
    tb_face *outcomes;
    int count;
    bool overflowed;
} collector;

static void collect(void *context, int what, const double *figures, double weight)
{
    (void)what;
    collector *found = context;
    if (fabs(figures[0]) < INT32_MAX && figures[0] == floor(figures[0]))
        *TB_PUSH(found->arena, found->outcomes, found->count) =
            (tb_face){weight, (int32_t)figures[0], (int32_t)figures[1]};
    else
        found->overflowed = true;
}

// The chance is part of the order so that the sums below do not depend on how the C library sorts ties.
static int by_outcome(const void *left, const void *right)
{
    const tb_face *x = left, *y = right;
    if (x->value != y->value)
        return x->value < y->value ? -1 : 1;
    if (x->proc_flags != y->proc_flags)
        return x->proc_flags < y->proc_flags ? -1 : 1;
    return (x->chance > y->chance) - (x->chance < y->chance);
}

static int merge_repeats(tb_face *outcomes, int count)
{
    qsort(outcomes, (size_t)count, sizeof *outcomes, by_outcome);
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (outcomes[i].value == outcomes[kept - 1].value && outcomes[i].proc_flags == outcomes[kept - 1].proc_flags)
            outcomes[kept - 1].chance += outcomes[i].chance;
        else
            outcomes[kept++] = outcomes[i];
    }
    return kept;
}

// A failure is not reported from here: it may be in a case that play never reaches, so it is left to play.
static bool make_table(tb_builder *builder, tb_solver *solver, const double *inputs, tb_arena *scratch, tb_table *table)
{
    collector found = {.arena = scratch};
    tb_solving solving = {.budget = budget_for_a_table, .inputs = inputs, .endings = {collect, &found}};
    tb_error error;
    error.code[0] = '\0';
    bool solved = builder->folding > 0 && tb_solve(solver, &solving, &error);
    builder->folding -= budget_for_a_table.steps - fmax(0, solving.budget.steps);
    if (!solved || found.overflowed || !found.count)
        return false;
    table->count = merge_repeats(found.outcomes, found.count);
    table->outcomes = tb_arena_copy(builder->arena, found.outcomes, (size_t)table->count, sizeof(tb_face));
    return table->count <= MOST_OUTCOMES;
}

static const tb_table *make_tables(tb_builder *builder, roll_cone *cone, tb_arena *scratch)
{
    tb_table *tables = TB_ARRAY(builder->arena, tb_table, cone->case_count);
    tb_solver *solver = tb_solver_new(&cone->program, scratch);
    for (int i = 0; i < cone->case_count; i++) {
        double inputs[MOST_CONE_INPUTS];
        inputs_of_case(cone, i, inputs);
        if (!make_table(builder, solver, inputs, scratch, &tables[i]))
            return NULL;
    }
    return tables;
}

static tb_roll draw_from(tb_builder *builder, const roll_cone *cone, const tb_table *tables, tb_random_key random_key)
{
    tb_node value = {.op = TB_OP_TABLE, .count = cone->case_count, .tables = tables};
    value.in[1] = case_in_play(builder, cone);
    value.range = tb_point(tables[0].outcomes[0].value);
    tb_node flags = value;
    flags.op = TB_OP_TABLE_FLAGS;
    flags.range = tb_point(tables[0].outcomes[0].proc_flags);
    for (const tb_table *table = tables; table < TB_END(tables, cone->case_count); table++) {
        for (int i = 0; i < table->count; i++) {
            value.range = tb_union(value.range, tb_wholes(table->outcomes[i].value, table->outcomes[i].value));
            flags.range =
                tb_union(flags.range, tb_wholes(table->outcomes[i].proc_flags, table->outcomes[i].proc_flags));
        }
    }
    // The solver finds the proc flags as it draws the value, so that draw is kept even where it has only one result.
    bool is_fixed = value.range.low == value.range.high;
    value.range.high += is_fixed && flags.range.low != flags.range.high;
    flags.in[2] = tb_draw(builder, random_key, value);
    return (tb_roll){is_fixed ? tb_constant(builder, value.range.low) : flags.in[2],
                     tb_draw(builder, random_key, flags)};
}

// The tables have shown that these checks cannot fail, and they would keep the draws that the tables replace.
static void drop_checks(tb_builder *builder, tb_ref start)
{
    for (tb_ref at = start; at < builder->program.node_count; at++) {
        if (builder->program.nodes[at].op == TB_OP_FAIL) {
            builder->program.nodes[at] = (tb_node){.op = TB_OP_ASSUME};
            builder->closed[at] = true;
        }
    }
}

tb_roll tb_fold(tb_builder *builder, tb_ref start, tb_roll roll, tb_random_key random_key)
{
    if (!tb_is_live(builder) || builder->folding <= 0 || !tb_range_at(builder, roll.value).whole)
        return roll;
    tb_arena *scratch = tb_arena_new();
    roll_cone cone;
    const tb_table *tables = find_cone(&cone, builder, start, (tb_ref[]){roll.value, roll.proc_flags}, scratch)
                                 ? make_tables(builder, &cone, scratch)
                                 : NULL;
    if (tables) {
        drop_checks(builder, start);
        roll = draw_from(builder, &cone, tables, random_key);
    }
    tb_arena_free(scratch);
    return roll;
}
