// The program that a scenario compiles to: a list of nodes, each computed once from earlier ones.
//
// Every value is a double, with truth as 0 or 1. A node that draws or changes something has a mask as its first input
// and does nothing where that is 0, so the sampler can run one program over many trials side by side. Values made
// inside an IF or a LOOP stay there; only variables carry anything out.
#ifndef TB_IR_PROGRAM_H
#define TB_IR_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#include "tenbin/arena.h"
#include "tenbin/error.h"

// A node's position. The first two nodes are the constants 0 and 1, and an input that is not used is 0.
typedef int32_t tb_ref;
enum { TB_FALSE, TB_TRUE };

typedef enum tb_op {
    // Pure: the value follows from the inputs. operation.h says how.
    TB_OP_CONSTANT,
    TB_OP_ASSUME, // the same value, with a narrower range that a check has made safe
    TB_OP_ADD,
    TB_OP_SUBTRACT,
    TB_OP_MULTIPLY,
    TB_OP_DIVIDE,
    TB_OP_REMAINDER,
    TB_OP_POWER,
    TB_OP_MIN,
    TB_OP_MAX,
    TB_OP_ABS,
    TB_OP_SQRT,
    TB_OP_EXP,
    TB_OP_LOG,
    TB_OP_FLOOR,
    TB_OP_ROUND,
    TB_OP_LESS,
    TB_OP_AT_MOST,
    TB_OP_EQUAL,
    TB_OP_UNEQUAL,
    TB_OP_AND,
    TB_OP_OR,
    TB_OP_AND_NOT,
    TB_OP_SELECT,
    TB_OP_MIX,    // names a stream of luck after another and a number
    TB_OP_LOOKUP, // list[in[0]], of `count` doubles

    // Draws: mask, two arguments, then the clock and the stream that with `site` name the luck.
    TB_OP_CHANCE,
    TB_OP_FRACTION,  // even between 0 and 1
    TB_OP_BELOW,     // a whole number from 0, below the argument
    TB_OP_DICE,      // how many, their sides; keeps the `count` highest, or -`count` lowest, or all if 0
    TB_OP_CHOICE,    // not luck but the best play: the position of one of the bits of the argument
    TB_OP_TABLE,     // the value of an outcome of tables[argument], of `count` tables
    TB_OP_TABLE_KEY, // the luck of that same outcome; its second argument is that TABLE

    // The rest: mask first, except LOAD, which has its index there.
    TB_OP_LOAD,
    TB_OP_STORE, // mask, index, value
    TB_OP_FAIL,  // mask, the value to show
    TB_OP_NOTE,  // mask, four figures for whoever listens; `count` says what happened, `variable` who may care
    TB_OP_IF,    // up to its END may be skipped where the mask is 0
    TB_OP_END,
    TB_OP_LOOP, // up to its AGAIN runs while `variable` is true, and at most `count` times unless that is 0
    TB_OP_AGAIN,
} tb_op;

enum { TB_INPUTS = 5, TB_CLOCK_INPUT = 3, TB_STREAM_INPUT = 4, TB_NOTE_FIGURES = 4 };

// What a value can be wherever it matters. An infinite end means that it may not be a number at all.
typedef struct tb_range {
    double low, high;
    bool whole;
} tb_range;

typedef struct tb_face {
    double chance;
    int32_t value;
    int32_t random_key; // a bit for each `chance` term that came up, so that a replay can still say "crit"
} tb_face;

// In order of value, so that a small change to the odds changes few draws, and those by little.
typedef struct tb_table {
    const tb_face *outcomes;
    int count;
} tb_table;

// An error that play may reach. If there is text `after`, the value at fault is shown between the two.
typedef struct tb_failure {
    const char *path, *before, *after;
} tb_failure;

typedef struct tb_node {
    tb_op op;
    tb_ref in[TB_INPUTS];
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
enum { TB_FOR_DETAIL = 1, TB_FOR_REPLAY = 2, TB_FOR_PARTS = 4, TB_FOR_SAMPLED_DETAIL = 8 };

typedef struct tb_program {
    tb_node *nodes;
    tb_variable *variables;
    tb_output *outputs;
    int node_count, variable_count, cell_count, output_count;
} tb_program;

// Hears each NOTE that happens, with its probability (1 in a sampled trial).
typedef struct tb_listener {
    void (*hear)(void *context, int what, const double *figures, double weight);
    void *context;
} tb_listener;

static inline bool tb_is_pure(tb_op op)
{
    return op <= TB_OP_LOOKUP;
}

static inline bool tb_is_draw(tb_op op)
{
    return op >= TB_OP_CHANCE && op <= TB_OP_TABLE_KEY;
}

static inline bool tb_has_value(tb_op op)
{
    return op <= TB_OP_LOAD;
}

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
    int audience;     // whose notes to keep
    bool keep_naming; // of luck: the solver needs no clock, and is spared the states that one would tell apart

    // For an engine that sets a constant only as it comes to it. They are the only values that are shared out of an IF
    // or a LOOP, where they would go unset whenever it is skipped.
    bool constants_first;
} tb_pruning;

// A copy with only what the outputs and failures need, and with partners filled in.
tb_program tb_prune(const tb_program *program, tb_pruning pruning, tb_arena *arena);

// For each node of a pruned program, the last position at which its value is needed; `node_count` for an output.
tb_ref *tb_last_uses(const tb_program *program, tb_arena *arena);

bool tb_contains(const tb_program *program, tb_op op);

bool tb_raise(const tb_failure *failure, double value, tb_error *error);

#endif
