// Fights end at different turns. Moving the finished ones to the end lets the rest run on in fewer chunks.
#ifndef TB_BACKEND_SAMPLER_COMPACT_H
#define TB_BACKEND_SAMPLER_COMPACT_H

#include "backend/sampler/kernel/kernel.h"

// Reduces the chunks under way to as few as hold the lanes where `going` is true. False if there are none.
bool tb_compact(const tb_kernel_table *kernel, tb_lanes *lanes, tb_column going, const tb_carried *carried);

#endif
