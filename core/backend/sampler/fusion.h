// Prepares a program for the scheduler, by merging operations that one instruction can do.
#ifndef TB_BACKEND_SAMPLER_FUSION_H
#define TB_BACKEND_SAMPLER_FUSION_H

#include "backend/kernel/instruction.h"

// Only the scheduler may read the program, since its nodes have the operands of instructions.
typedef struct tb_fused {
    tb_program program;
    int *codes; // for each node, the superinstruction that it has become, or 0
} tb_fused;

tb_fused tb_fuse(const tb_program *pruned, tb_arena *arena);

#endif
