// A routine is a small program with inputs: a few formulas, compiled once and then asked about one state after another.
// An input is a constant whose `count` is its slot plus one, which is how the solver can be given a new value for it.
#ifndef TB_GAMES_ADVENTURE_ROUTINE_H
#define TB_GAMES_ADVENTURE_ROUTINE_H

#include "ir/program.h"
#include "tenbin/runtime.h"

// Abilities and flags come first. The last two inputs are the check's alone.
enum { TB_MOST_SLOTS = 254, TB_VALUE_SLOT = TB_MOST_SLOTS, TB_DIFFICULTY_SLOT, TB_ROUTINE_INPUTS };

typedef struct tb_slot_set {
    uint64_t words[TB_ROUTINE_INPUTS / 64];
} tb_slot_set;

static inline bool tb_has_slot(const tb_slot_set *set, int slot)
{
    return set->words[slot / 64] >> slot % 64 & 1;
}

static inline void tb_add_slot(tb_slot_set *set, int slot)
{
    set->words[slot / 64] |= (uint64_t)1 << slot % 64;
}

// Whether that added any.
bool tb_add_slots(tb_slot_set *set, const tb_slot_set *more);
bool tb_share_a_slot(const tb_slot_set *left, const tb_slot_set *right);

typedef struct tb_routine {
    tb_program program;
    tb_slot_set reads;
    bool draws;
} tb_routine;

// One thread's means of running routines.
typedef struct tb_evaluation_context {
    double *registers; // enough for the nodes and cells of the largest
    const tb_runtime *runtime;
    tb_error *error;
    double steps, next_poll;
} tb_evaluation_context;

// Counts work. False after a failure, or once the runtime wants it to stop.
bool tb_count_steps(tb_evaluation_context *runner, double steps);

// One evaluation, whose draws follow from `random_key` alone.
bool tb_run_routine(tb_evaluation_context *runner, const tb_routine *routine, const double *inputs, uint64_t random_key,
                    double *outputs);

// Tells of every way that the routine can come out, with its probability. Fails with TB_ERROR_NOT_EXACT if they
// cannot be listed.
bool tb_list_endings(tb_evaluation_context *runner, const tb_routine *routine, const double *inputs,
                     tb_listener endings);

#endif
