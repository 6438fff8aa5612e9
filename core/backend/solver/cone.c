#include "backend/solver/cone.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MOST_CONE_NODES = 1 << 15, MOST_VISITS = 4096, DEEPEST_SEARCH = 48 };

typedef struct input_set {
    tb_ref refs[TB_MOST_CONE_INPUTS];
    int count;
    double cases; // infinite if the set will not do
} input_set;

typedef struct cutter {
    const tb_builder *builder;
    tb_arena *arena;
    tb_ref start;
    bool *random; // for each node from `start`: whether it depends on a draw there
    int visits;
    input_set inputs;
    tb_ref *members; // the nodes of the cone, in no order until they are sorted
    int member_count;
} cutter;

static const tb_node *node_at(const cutter *cut, tb_ref ref)
{
    return &cut->builder->program.nodes[ref];
}

static int argument_count(const tb_node *node)
{
    return tb_is_draw(node->op) || tb_is_pure(node->op) ? TB_CLOCK_INPUT : 1;
}

static bool is_random(const cutter *cut, tb_ref ref)
{
    return ref >= cut->start && cut->random[ref - cut->start];
}

// Checks count as random, since they too must be run for every case.
static bool mark_random(cutter *cut)
{
    bool draws = false;
    for (tb_ref at = cut->start; at < cut->builder->program.node_count; at++) {
        const tb_node *node = node_at(cut, at);
        bool random = tb_is_draw(node->op) || node->op == TB_OP_FAIL;
        for (int i = 0; i < argument_count(node); i++)
            random |= is_random(cut, node->in[i]);
        if (node->op == TB_OP_LOAD ? random : !tb_has_value(node->op) && node->op != TB_OP_FAIL)
            return false;
        cut->random[at - cut->start] = random;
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

static void unite(const cutter *cut, input_set *set, input_set more)
{
    if (more.cases > TB_MOST_CASES)
        set->cases = INFINITY;
    for (int i = 0; i < more.count && set->cases <= TB_MOST_CASES; i++) {
        if (holds(set->refs, set->count, more.refs[i]))
            continue;
        set->cases *= fmax(2, values_in(node_at(cut, more.refs[i])->range));
        if (set->cases <= TB_MOST_CASES)
            set->refs[set->count++] = more.refs[i];
    }
}

static bool is_known(const cutter *cut, tb_ref ref)
{
    return ref == cut->builder->mask || node_at(cut, ref)->op == TB_OP_CONSTANT;
}

// The inputs that give a value in the fewest cases: the value itself, or whatever it is computed from.
static input_set inputs_for(cutter *cut, tb_ref ref, int depth)
{
    const tb_node *node = node_at(cut, ref);
    input_set itself = {{ref}, 1, values_in(node->range)}, sources = {.cases = 1};
    if (is_known(cut, ref))
        return sources;
    if (!tb_is_pure(node->op) || depth == DEEPEST_SEARCH || ++cut->visits > MOST_VISITS)
        return itself;
    for (int i = 0; i < argument_count(node) && sources.cases <= TB_MOST_CASES; i++)
        unite(cut, &sources, inputs_for(cut, node->in[i], depth + 1));
    // A look-up is by a unit, whose other stats are likely to be wanted too, so it gives way to that unit.
    return sources.cases <= itself.cases || (node->op == TB_OP_LOOKUP && sources.cases <= TB_MOST_ELEMENTS) ? sources
                                                                                                            : itself;
}

static void choose_inputs(cutter *cut, const tb_ref *outputs)
{
    for (tb_ref at = cut->start; at < cut->builder->program.node_count; at++) {
        const tb_node *node = node_at(cut, at);
        for (int i = 0; is_random(cut, at) && i < argument_count(node); i++)
            if (!is_random(cut, node->in[i]) && !is_known(cut, node->in[i]))
                unite(cut, &cut->inputs, inputs_for(cut, node->in[i], 0));
    }
    for (int i = 0; i < TB_CONE_OUTPUTS; i++)
        if (!is_random(cut, outputs[i]))
            unite(cut, &cut->inputs, inputs_for(cut, outputs[i], 0));
}

static bool is_leaf(const cutter *cut, tb_ref ref)
{
    return is_known(cut, ref) || holds(cut->inputs.refs, cut->inputs.count, ref);
}

// Adds a value that no draw affects, and all that lies between it and the inputs.
static void add_fixed(cutter *cut, tb_ref ref)
{
    if (ref <= TB_TRUE || is_random(cut, ref) || cut->member_count > MOST_CONE_NODES)
        return;
    *TB_PUSH(cut->arena, cut->members, cut->member_count) = ref;
    for (int i = 0; !is_leaf(cut, ref) && i < argument_count(node_at(cut, ref)); i++)
        add_fixed(cut, node_at(cut, ref)->in[i]);
}

static int by_position(const void *left, const void *right)
{
    return *(const tb_ref *)left - *(const tb_ref *)right;
}

static bool gather_members(cutter *cut, const tb_ref *outputs)
{
    *TB_PUSH(cut->arena, cut->members, cut->member_count) = TB_FALSE;
    *TB_PUSH(cut->arena, cut->members, cut->member_count) = TB_TRUE;
    for (tb_ref at = cut->start; at < cut->builder->program.node_count; at++) {
        if (!is_random(cut, at))
            continue;
        *TB_PUSH(cut->arena, cut->members, cut->member_count) = at;
        for (int i = 0; i < argument_count(node_at(cut, at)); i++)
            add_fixed(cut, node_at(cut, at)->in[i]);
    }
    for (int i = 0; i < TB_CONE_OUTPUTS; i++)
        add_fixed(cut, outputs[i]);
    for (int i = 0; i < cut->inputs.count; i++)
        add_fixed(cut, cut->inputs.refs[i]);
    if (cut->member_count > MOST_CONE_NODES)
        return false;
    qsort(cut->members, (size_t)cut->member_count, sizeof(tb_ref), by_position);
    int kept = 1;
    for (int i = 1; i < cut->member_count; i++)
        if (cut->members[i] != cut->members[kept - 1])
            cut->members[kept++] = cut->members[i];
    cut->member_count = kept;
    return true;
}

static tb_ref inside(const cutter *cut, tb_ref ref)
{
    if (ref == cut->builder->mask || ref <= TB_TRUE)
        return ref != TB_FALSE;
    return (tb_ref)((const tb_ref *)bsearch(&ref, cut->members, (size_t)cut->member_count, sizeof ref, by_position) -
                    cut->members);
}

static tb_program copy_members(const cutter *cut, const tb_ref *outputs)
{
    tb_program program = {.node_count = cut->member_count, .output_count = TB_CONE_OUTPUTS};
    program.nodes = TB_ARRAY(cut->arena, tb_node, program.node_count);
    for (int at = 0; at < program.node_count; at++) {
        tb_node node = *node_at(cut, cut->members[at]);
        if (is_leaf(cut, cut->members[at]))
            node = (tb_node){.op = TB_OP_CONSTANT, .range = node.range};
        for (int i = 0; i < TB_INPUTS; i++)
            node.in[i] = i < argument_count(&node) ? inside(cut, node.in[i]) : TB_FALSE;
        program.nodes[at] = node;
    }
    program.outputs = TB_ARRAY(cut->arena, tb_output, TB_CONE_OUTPUTS);
    for (int i = 0; i < TB_CONE_OUTPUTS; i++)
        program.outputs[i] = (tb_output){.value = inside(cut, outputs[i]), TB_TRUE};
    return program;
}

bool tb_find_cone(tb_cone *cone, tb_builder *builder, tb_ref start, const tb_ref outputs[TB_CONE_OUTPUTS],
                  tb_arena *arena)
{
    cutter cut = {.builder = builder, .arena = arena, .start = start, .inputs.cases = 1};
    cut.random = TB_ARRAY(arena, bool, builder->program.node_count - start);
    if (!mark_random(&cut))
        return false;
    choose_inputs(&cut, outputs);
    bool found = cut.inputs.cases <= TB_MOST_CASES && gather_members(&cut, outputs);
    builder->folding -= 8.0 * (cut.visits + cut.member_count);
    if (!found)
        return false;
    *cone = (tb_cone){.program = copy_members(&cut, outputs), .input_count = cut.inputs.count, .case_count = 1};
    for (int i = 0; i < cone->input_count; i++) {
        cone->inputs[i].outside = cut.inputs.refs[i];
        cone->inputs[i].inside = inside(&cut, cut.inputs.refs[i]);
        cone->inputs[i].range = node_at(&cut, cut.inputs.refs[i])->range;
        cone->case_count *= (int)values_in(cone->inputs[i].range);
    }
    return true;
}

void tb_cone_take_case(tb_cone *cone, int which)
{
    for (int i = cone->input_count - 1; i >= 0; i--) {
        int values = (int)values_in(cone->inputs[i].range);
        cone->program.nodes[cone->inputs[i].inside].range = tb_point(cone->inputs[i].range.low + which % values);
        which /= values;
    }
}

// An input that belongs to a branch not taken may be anything at all. Any case will do for it, but it must not spill
// into the other inputs' digits, and a look-up gives one of its list whatever the index.
static tb_ref safe_multiple(tb_builder *builder, tb_ref digit, int values, int worth)
{
    double multiples[TB_MOST_CASES] = {0};
    for (int i = 0; i < values; i++)
        multiples[i] = i * worth;
    return tb_lookup(builder, multiples, values, digit);
}

tb_ref tb_cone_case(tb_builder *builder, const tb_cone *cone)
{
    tb_ref which = TB_FALSE;
    for (int i = cone->input_count - 1, worth = 1; i >= 0; i--) {
        tb_range range = cone->inputs[i].range;
        tb_ref digit = tb_subtract(builder, cone->inputs[i].outside, tb_constant(builder, range.low));
        if (cone->input_count == 1) // a draw makes its own index safe
            return digit;
        which = tb_add(builder, which, safe_multiple(builder, digit, (int)values_in(range), worth));
        worth *= (int)values_in(range);
    }
    return which;
}
