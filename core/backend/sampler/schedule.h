// A program as the sampler runs it: instructions over columns, one lane a trial.
#ifndef TB_BACKEND_SAMPLER_SCHEDULE_H
#define TB_BACKEND_SAMPLER_SCHEDULE_H

#include "ir/program.h"

// Lanes are worked on a chunk at a time whatever the width of the processor's vectors, so that every kernel groups
// trials alike and gives the same sums.
enum { TB_CHUNK = 32, TB_MOST_LANES = 512, TB_COLUMN_ALIGNMENT = 64 };

// A column holds 32-bit integers if the value's range allows, and doubles otherwise. A constant is a column of one
// chunk that does not advance, so each operation needs only one loop.
typedef struct tb_column {
    uint32_t offset; // in a sampler's memory
    uint16_t step;   // bytes from one chunk to the next
    bool real;
} tb_column;

// An instruction's code is its operation, plus TB_ON_REALS if it works on doubles, or one of the rest.
enum {
    TB_ON_REALS = TB_OP_AGAIN + 1,
    TB_CODE_TO_REAL = 2 * TB_ON_REALS,
    TB_CODE_TO_INTEGER,
    TB_CODE_COUNT,
};

// Inputs are as in the node, with these differences. A comparison is anded with its third input. ASSUME is a copy.
// LOAD and STORE are by index, and `row` is the variable's first column. CHANCE on integers takes the highest 31-bit
// number that counts as coming up.
typedef struct tb_instruction {
    int code;
    int count; // as in the node; for a region, the position of its other end
    tb_column out, in[TB_INPUTS];
    uint32_t row, row_step;
    uint64_t bits; // the node's site or elements, or a loop's limit
    const void *data;
} tb_instruction;

// The columns that hold anything across the passes of an outermost loop: its finished lanes are moved to the end.
typedef struct tb_carried {
    tb_column *columns;
    int count;
} tb_carried;

typedef struct tb_preset {
    tb_column column;
    double value;
} tb_preset;

typedef struct tb_schedule {
    tb_instruction *instructions;
    tb_preset *presets;
    struct {
        tb_column value, given;
        bool is_truth;
    } * outputs;
    int instruction_count, preset_count, output_count;
    tb_column trial; // the low half of each lane's trial number
    int lanes;
    size_t bytes;
} tb_schedule;

// From a pruned program. NULL, with the error, if it holds too many values at once.
const tb_schedule *tb_make_schedule(const tb_program *pruned, tb_arena *arena, tb_error *error);

#endif
