// What a kernel is given to run: an instruction over columns of values, one lane a trial.
#ifndef TB_BACKEND_KERNEL_INSTRUCTION_H
#define TB_BACKEND_KERNEL_INSTRUCTION_H

#include "backend/kernel/fusions.h"
#include "ir/program.h"

// Lanes are worked on a chunk at a time whatever the width of the processor's vectors, so that every kernel groups
// trials alike and gives the same sums.
enum { TB_CHUNK = 32, TB_MOST_LANES = 2048, TB_COLUMN_ALIGNMENT = 64 };

// A column holds 32-bit integers if the value's range allows, and doubles otherwise. A constant is a column of one
// chunk that does not advance, so each operation needs only one loop.
typedef struct tb_column {
    uint32_t offset; // in a sampler's memory
    uint16_t step;   // bytes from one chunk to the next
    bool real;
} tb_column;

// An instruction's code is its operation, plus TB_ON_REALS if it works on doubles, or one of the rest.
enum {
    TB_ON_REALS = TB_OP_COUNT,
    TB_CODE_TO_REAL = 2 * TB_ON_REALS,
    TB_CODE_TO_INTEGER,
    TB_CODE_FUSED, // and on, for each row of TB_FUSIONS
    TB_CODE_COUNT = TB_CODE_FUSED + TB_FUSION_COUNT,
};

// Operands are as in the node, with these differences. A comparison is anded with its third operand. ASSUME is a copy.
// LOAD and STORE are by index, and `row` is the variable's first column. CHANCE on integers takes the highest 31-bit
// number that counts as coming up.
typedef struct tb_instruction {
    int code;
    int count; // as in the node; for a region, the position of its other end
    tb_column out, in[TB_OPERANDS];
    uint32_t row, row_step;
    uint64_t bits; // the node's site or elements, a loop's limit, or 1 for an IF that may run on a list of lanes
    const void *data;
} tb_instruction;

#endif
