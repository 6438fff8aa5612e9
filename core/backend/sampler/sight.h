// Runs the instructions that show a batch's lanes to a player, as columns of floats.
#ifndef TB_BACKEND_SAMPLER_SIGHT_H
#define TB_BACKEND_SAMPLER_SIGHT_H

#include "backend/kernel/kernel.h"
#include "backend/sampler/player.h"
#include "backend/sampler/schedule.h"

typedef struct tb_viewer tb_viewer;

tb_viewer *tb_viewer_new(const tb_schedule *schedule, tb_arena *arena);

// The lanes that the next instruction runs on. Trials from `first` + `count` on only fill up the last chunk.
typedef struct tb_view {
    const tb_kernel_table *kernel;
    const tb_lanes *lanes;
    uint32_t first, count;
} tb_view;

// FEATURE, LOOK, VALUE or OBSERVE.
void tb_show(tb_viewer *viewer, const tb_player *player, const tb_instruction *instruction, tb_view view);

#endif
