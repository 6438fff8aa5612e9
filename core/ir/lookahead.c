#include "ir/lookahead.h"

#include <string.h>

#include "base/memory.h"

// The new node is a barrier, as the edge of a loop is: every load after it reads its cell, and names it as its version.
tb_snapshot tb_take_snapshot(tb_builder *builder)
{
    const tb_program *program = &builder->program;
    tb_snapshot snapshot = {tb_emit(builder, program->nodes[TB_FALSE]),
                            TB_ARRAY(builder->arena, tb_ref, program->cell_count),
                            .variable_count = program->variable_count};
    for (int i = 0; i < TB_COUNT(snapshot.changes); i++)
        snapshot.changes[i] = TB_ARRAY(builder->arena, uint64_t, snapshot.variable_count);
    builder->last_loop_edge = snapshot.taken_at;
    tb_spend(builder, program->cell_count / 4.0);
    for (int i = 0; i < snapshot.variable_count; i++) {
        tb_variable variable = program->variables[i];
        if (variable.declared_at >= snapshot.taken_at || builder->closed[variable.declared_at])
            continue;
        for (int element = 0; element < variable.count; element++)
            snapshot.cells[variable.first_cell + element] = tb_load_at(builder, i, tb_constant(builder, element), 0);
    }
    return snapshot;
}

const uint64_t *tb_find_usual_changes(tb_builder *builder, const tb_snapshot *snapshot, tb_ref start, int flag)
{
    int skipping = 0; // the depth of IFs within a flagged one
    uint64_t *changes = memset(snapshot->changes[flag >= 0], 0, (size_t)snapshot->variable_count * sizeof *changes);
    tb_spend(builder, snapshot->variable_count / 16.0);
    for (tb_ref at = start; at < builder->program.node_count; at++) {
        const tb_node *node = &builder->program.nodes[at];
        if (skipping)
            skipping += (node->op == TB_OP_IF) - (node->op == TB_OP_END);
        else if (node->op == TB_OP_STORE && node->variable == flag && node[-1].op == TB_OP_IF &&
                 node[-1].in[0] == node->in[0])
            skipping = 1;
        else if (node->op == TB_OP_STORE && node->variable < snapshot->variable_count)
            changes[node->variable] |= node->elements;
    }
    return changes;
}

const uint64_t *tb_find_changes(tb_builder *builder, const tb_snapshot *snapshot, tb_ref start)
{
    return tb_find_usual_changes(builder, snapshot, start, -1);
}

void tb_put_back(tb_builder *builder, const tb_snapshot *snapshot, const uint64_t *changes)
{
    for (int i = 0; i < snapshot->variable_count; i++)
        TB_EACH_BIT (element, changes[i])
            tb_store_at(builder, i, tb_constant(builder, element), 0,
                        snapshot->cells[builder->program.variables[i].first_cell + element]);
}

bool tb_is_unchanged(const tb_builder *builder, const tb_snapshot *snapshot, const uint64_t *changes, tb_ref before,
                     tb_ref after)
{
    const tb_node *x = &builder->program.nodes[before], *y = &builder->program.nodes[after];
    if (before == after)
        return true;
    if (x->op != y->op || before < snapshot->taken_at || after < snapshot->taken_at)
        return false;
    if (x->op == TB_OP_LOAD) {
        if (x->variable != y->variable || x->elements != y->elements || x->variable >= snapshot->variable_count ||
            changes[x->variable] & x->elements)
            return false;
    } else if (!tb_is_pure(x->op) || x->op == TB_OP_CONSTANT || x->op == TB_OP_LOOKUP) {
        return false;
    }
    for (int i = 0; i < TB_OPERANDS; i++)
        if (!tb_is_unchanged(builder, snapshot, changes, x->in[i], y->in[i]))
            return false;
    return true;
}

bool tb_has_drawn_since(const tb_builder *builder, tb_ref start)
{
    for (tb_ref at = start; at < builder->program.node_count; at++)
        if (tb_is_draw(builder->program.nodes[at].op))
            return true;
    return false;
}

void tb_next_stratum(tb_builder *builder)
{
    if (tb_is_live(builder))
        tb_emit(builder, (tb_node){.op = TB_OP_STRATUM, .count = 1});
}

void tb_first_stratum(tb_builder *builder)
{
    if (tb_is_live(builder))
        tb_emit(builder, (tb_node){.op = TB_OP_STRATUM});
}

static tb_ref show(tb_builder *builder, const tb_feature *features, int count, tb_node shown)
{
    if (!tb_is_live(builder))
        return TB_FALSE;
    for (int i = 0; i < count; i++)
        tb_emit(builder, (tb_node){.op = TB_OP_FEATURE,
                                   .in = {builder->mask, features[i].value, tb_constant(builder, features[i].scale)},
                                   .count = features[i].index,
                                   .variable = shown.op == TB_OP_VALUE});
    shown.in[0] = builder->mask;
    return tb_emit(builder, shown);
}

void tb_look(tb_builder *builder, const tb_feature *features, int count)
{
    show(builder, features, count, (tb_node){.op = TB_OP_LOOK});
}

tb_ref tb_value_of(tb_builder *builder, const tb_feature *features, int count)
{
    return show(builder, features, count, (tb_node){.op = TB_OP_VALUE, .range = {-FLT_MAX, FLT_MAX, false}});
}

void tb_show_outcome(tb_builder *builder, const tb_feature *features, int count, tb_ref explored)
{
    show(builder, features, count, (tb_node){.op = TB_OP_OBSERVE, .in[1] = explored});
}
