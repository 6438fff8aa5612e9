// Prepares a program for the scheduler, by merging operations that one instruction can do.
#ifndef TB_BACKEND_SAMPLER_FUSION_H
#define TB_BACKEND_SAMPLER_FUSION_H

#include "backend/kernel/instruction.h"

// Gives for each node the superinstruction that it has become, or 0. Only the scheduler may read the program
// afterwards, since its nodes have the operands of instructions.
const int *tb_fuse(tb_program *pruned, tb_arena *arena);

#endif
