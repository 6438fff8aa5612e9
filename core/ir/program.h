// The program that a scenario compiles to, in static single assignment (SSA) form: a list of nodes, each computed once
// from earlier ones, which are its operands. operations.h lists what a node can be.
//
// Every value is a double, with truth as 0 or 1. Execution is predicated: a node that draws or changes something has a
// mask as its first operand and does nothing where that is 0, so the sampler can run one program over many trials side
// by side. There are no phi nodes. Values made inside an IF or a LOOP stay there, and only variables carry anything
// out.
#ifndef TB_IR_PROGRAM_H
#define TB_IR_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#include "ir/operations.h"
#include "tenbin/arena.h"
#include "tenbin/error.h"

// A node's position. The first two nodes are the constants 0 and 1, and an operand that is not used is 0.
typedef int32_t tb_ref;
enum { TB_FALSE, TB_TRUE };

enum { TB_OPERANDS = 5, TB_CLOCK_OPERAND = 3, TB_STREAM_OPERAND = 4, TB_NOTE_FIGURES = 4 };

// What a value can be wherever it matters. An infinite end means that it may not be a number at all.
typedef struct tb_range {
    double low, high;
    bool whole;
} tb_range;

typedef struct tb_face {
    double chance;
    int32_t value;
    int32_t proc_flags; // a bit for each `chance` term that came up, so that a replay can still say "crit"
} tb_face;

// In order of value, so that a small change to the odds changes few draws, and those by little.
typedef struct tb_table {
    const tb_face *outcomes;
    int count;
} tb_table;

// An error that play may reach. If there is text `after`, the value at fault is shown between the two.
typedef struct tb_failure {
    const char *path, *before, *after;
    const char *code; // NULL for "formula_failed"
} tb_failure;

typedef struct tb_node {
    tb_op op;
    tb_ref in[TB_OPERANDS];
    int32_t count;
    int32_t variable;
    union {
        uint64_t site;     // a draw
        uint64_t elements; // a load or store: a bit for each element that the index may pick
        tb_ref partner;    // the other end of an IF or a LOOP, once pruned
    };
    union {
        const double *list;
        const tb_table *tables;
        const tb_failure *failure;
        int64_t version; // a load: tells it from the same load before a store
    };
    tb_range range; // a constant's value is both ends
} tb_node;

// A row of cells, such as the HP of each unit of a side.
typedef struct tb_variable {
    int first_cell, count;
    tb_range range;
    tb_ref declared_at; // the length of the builder's program at the time
} tb_variable;

enum { TB_MOST_ELEMENTS = 64, TB_MOST_DICE = 1000 };

// A number that a trial gives at its end, if `given`.
typedef struct tb_output {
    tb_ref value, given;
    bool has_parts;
    int tie_break; // 1 or -1 if best play makes it high or low where the outputs before it are equal
} tb_output;

// Who a note is for. A part is a share of the output numbered `count`, with the value and `given` as its figures. The
// solver adds parts up as they come, so that what happened in one wave need not tell apart the states of the next.
// Where a part's third figure is 1, the passes that limited loops have repeated so far are added to its value.
enum {
    TB_FOR_DETAIL = 1,
    TB_FOR_REPLAY = 2,
    TB_FOR_PARTS = 4,
    TB_FOR_SAMPLED_DETAIL = 8,
    TB_FOR_STRATEGY = 16,
    TB_FOR_USES = 16
};

typedef struct tb_program {
    tb_node *nodes;
    tb_variable *variables;
    tb_output *outputs;
    int node_count, variable_count, cell_count, output_count;
    const char **feature_names; // none unless it has a player (lookahead.h)
    int feature_count;
} tb_program;

// Hears each NOTE that happens, with its probability (1 in a sampled trial).
typedef struct tb_listener {
    void (*hear)(void *context, int what, const double *figures, double weight);
    void *context;
} tb_listener;

static inline bool tb_is_single(uint64_t bits)
{
    return (bits & (bits - 1)) == 0;
}

// Runs the statement after it with `index` set to the position of each 1 in `bits`, lowest first.
#define TB_EACH_BIT(index, bits)                                                           \
    for (uint64_t index##_left = (bits), index##_once = 1; index##_once; index##_once = 0) \
        for (int(index) = 0; index##_left && ((index) = __builtin_ctzll(index##_left), 1); \
             index##_left &= index##_left - 1)

typedef struct tb_pruning {
    int audience; // whose notes to keep
    bool
        keep_naming; // the keys of draws: the solver needs no clock, and is spared the states that one would tell apart

    // For an engine that sets a constant only as it comes to it. They are the only values that are shared out of an IF
    // or a LOOP, where they would go unset whenever it is skipped.
    bool constants_first;
} tb_pruning;

// A copy with only what the outputs and failures need, and with partners filled in.
tb_program tb_prune(const tb_program *program, tb_pruning pruning, tb_arena *arena);

// The same, written over the program's own nodes and outputs. Not with `constants_first`.
void tb_prune_in_place(tb_program *program, tb_pruning pruning);

// For each node of a pruned program, the last position at which its value is needed; `node_count` for an output.
tb_ref *tb_last_uses(const tb_program *program, tb_arena *arena);

bool tb_contains(const tb_program *program, tb_op op);

// One line a node, with regions indented, and then the outputs: `%7 = add %5, 2  ; 3..8`. A constant stands in the
// place of each use, a mask that is not always true follows `when`, and a value's range follows the semicolon.
const char *tb_dump_program(const tb_program *program, tb_arena *arena);

bool tb_raise(const tb_failure *failure, double value, tb_error *error);

#endif
