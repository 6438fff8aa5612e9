// Merges neighbouring nodes into one pass over the lanes, where a kernel has an instruction that does both.
#ifndef TB_BACKEND_SAMPLER_FUSE_H
#define TB_BACKEND_SAMPLER_FUSE_H

#include "ir/program.h"

// From a pruned program to one that only the scheduler may read, since its nodes have the inputs of instructions.
tb_program tb_fuse(const tb_program *program, tb_arena *arena);

#endif
