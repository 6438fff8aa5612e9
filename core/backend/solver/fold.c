#include "backend/solver/fold.h"

#include <stdlib.h>

#include "backend/solver/cone.h"
#include "backend/solver/solver.h"
#include "base/memory.h"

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
    if (x->random_key != y->random_key)
        return x->random_key < y->random_key ? -1 : 1;
    return (x->chance > y->chance) - (x->chance < y->chance);
}

static int merge_repeats(tb_face *outcomes, int count)
{
    qsort(outcomes, (size_t)count, sizeof *outcomes, by_outcome);
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (outcomes[i].value == outcomes[kept - 1].value && outcomes[i].random_key == outcomes[kept - 1].random_key)
            outcomes[kept - 1].chance += outcomes[i].chance;
        else
            outcomes[kept++] = outcomes[i];
    }
    return kept;
}

// A failure is not reported from here: it may be in a case that play never reaches, so it is left to play.
static bool make_table(tb_builder *builder, tb_solver *solver, tb_arena *scratch, tb_table *table)
{
    collector found = {.arena = scratch};
    tb_solving solving = {.budget = budget_for_a_table, .endings = {collect, &found}};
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

static const tb_table *make_tables(tb_builder *builder, tb_cone *cone, tb_arena *scratch)
{
    tb_table *tables = TB_ARRAY(builder->arena, tb_table, cone->case_count);
    tb_solver *solver = tb_solver_new(&cone->program, scratch);
    for (int i = 0; i < cone->case_count; i++) {
        tb_cone_take_case(cone, i);
        if (!make_table(builder, solver, scratch, &tables[i]))
            return NULL;
    }
    return tables;
}

static tb_roll draw_from(tb_builder *builder, const tb_cone *cone, const tb_table *tables, tb_random_key random_key)
{
    tb_node value = {.op = TB_OP_TABLE, .count = cone->case_count, .tables = tables};
    value.in[1] = tb_cone_case(builder, cone);
    value.range = tb_point(tables[0].outcomes[0].value);
    tb_node lucky = value;
    lucky.op = TB_OP_TABLE_KEY;
    lucky.range = tb_point(tables[0].outcomes[0].random_key);
    for (const tb_table *table = tables; table < tables + cone->case_count; table++) {
        for (int i = 0; i < table->count; i++) {
            value.range = tb_union(value.range, tb_wholes(table->outcomes[i].value, table->outcomes[i].value));
            lucky.range =
                tb_union(lucky.range, tb_wholes(table->outcomes[i].random_key, table->outcomes[i].random_key));
        }
    }
    // The solver finds the luck as it draws the value, so that draw is kept even where it has only one result.
    bool is_fixed = value.range.low == value.range.high;
    value.range.high += is_fixed && lucky.range.low != lucky.range.high;
    lucky.in[2] = tb_draw(builder, random_key, value);
    return (tb_roll){is_fixed ? tb_constant(builder, value.range.low) : lucky.in[2],
                     tb_draw(builder, random_key, lucky)};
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
    tb_cone cone;
    const tb_table *tables = tb_find_cone(&cone, builder, start, (tb_ref[]){roll.value, roll.random_key}, scratch)
                                 ? make_tables(builder, &cone, scratch)
                                 : NULL;
    if (tables) {
        drop_checks(builder, start);
        roll = draw_from(builder, &cone, tables, random_key);
    }
    tb_arena_free(scratch);
    return roll;
}
