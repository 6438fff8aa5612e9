#include "games/adventure/expression.h"

#include "backend/solver/solver.h"
#include "base/fail.h"
#include "base/memory.h"

static const tb_budget budget_for_an_expression = {.steps = 1e7, .states = 5e4, .bytes = 16e6};
static const double steps_to_start_a_solver = 1000;

bool tb_add_slots(tb_slot_set *set, const tb_slot_set *more)
{
    uint64_t added = 0;
    for (int i = 0; i < TB_COUNT(set->words); i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added != 0;
}

bool tb_share_a_slot(const tb_slot_set *left, const tb_slot_set *right)
{
    uint64_t shared = 0;
    for (int i = 0; i < TB_COUNT(left->words); i++)
        shared |= left->words[i] & right->words[i];
    return shared != 0;
}

// Each call has a solver of its own, so whether an expression fits never depends on what its thread was asked before.
bool tb_list_results(tb_evaluation_context *context, const tb_story_expression *expression, const double *inputs,
                     tb_listener endings)
{
    if (!expression->draws) {
        double outputs[TB_MOST_SLOTS];
        if (!tb_evaluate_program(context, &expression->program, inputs, 0, outputs))
            return false;
        endings.hear(endings.context, 0, outputs, 1);
        return !tb_failed(context->error);
    }
    tb_arena *arena = tb_arena_new();
    tb_solving solving = {budget_for_an_expression, context->runtime, .inputs = inputs, .endings = endings};
    tb_solve(tb_solver_new(&expression->program, arena), &solving, context->error);
    tb_arena_free(arena);
    return tb_count_steps(context, steps_to_start_a_solver + budget_for_an_expression.steps - solving.budget.steps);
}
