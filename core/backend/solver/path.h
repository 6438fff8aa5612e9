// One trial's path from a junction to the next. A junction is a draw or the end of a pass through a loop.
//
// Each path is run from its start: `forks` records the branch taken at every fork, and is counted up like an odometer
// until all have been tried. Paths are short, so this is cheaper than saving and restoring at each fork.
#ifndef TB_BACKEND_SOLVER_PATH_H
#define TB_BACKEND_SOLVER_PATH_H

#include "backend/solver/dice.h"

enum { TB_MOST_FORKS = 256, TB_MOST_FRACTIONS = 64 };

// An even fraction is not drawn but kept as the span in which it must lie. A value that follows from it is
// `registers[i] + slope * fraction`, and comparing or rounding that value forks and narrows the span.
typedef struct tb_slope {
    double slope;
    int fraction;
} tb_slope;

typedef struct tb_pending_note {
    int what;
    bool is_part;
    double figures[TB_NOTE_FIGURES];
} tb_pending_note;

typedef struct tb_path {
    const tb_program *program;
    tb_arena *arena;
    tb_error *error;
    const double *inputs;
    double *registers; // one for each node, then one for each cell
    double weight;
    double steps_left;

    struct {
        int64_t taken, count;
    } forks[TB_MOST_FORKS];
    int depth, fork_count;

    tb_slope *slopes; // beside the registers; all 0 unless `fraction_count` is not
    struct {
        double low, high;
    } spans[TB_MOST_FRACTIONS];
    int fraction_count;
    int *sloped, sloped_count; // the registers that were given a slope on this path

    tb_pending_note *pending; // the notes on this path, which wait for its final weight
    int pending_count;

    tb_dice_memory dice;
    bool is_last_pass;  // of the loop whose AGAIN is being left
    int32_t proc_flags; // of the last outcome drawn from a table
    int plan, option;   // at a CHOICE: what to take, and what this path took
} tb_path;

enum { TB_EVERY_OPTION = -2, TB_FIRST_OPTION = -1 };

enum { TB_PATH_LOST = -1 }; // it failed, or has no probability

// Runs from `at`, which is passed even if it is a junction, to the next junction or to `node_count`.
tb_ref tb_path_run(tb_path *path, tb_ref at);

// Readies the next path from the same start; false when all have been run.
bool tb_path_next(tb_path *path);

// Stops the solving with the reason that there is no exact answer. Always false.
bool tb_path_give_up(tb_path *path, const char *reason);
bool tb_path_too_long(tb_path *path);
bool tb_path_not_linear(tb_path *path);

#endif
