// Runs a schedule over trials, a batch of lanes at a time. One thread owns a batch; many may share the schedule.
#ifndef TB_BACKEND_SAMPLER_BATCH_H
#define TB_BACKEND_SAMPLER_BATCH_H

#include "backend/kernel/kernel.h"
#include "backend/sampler/player.h"
#include "backend/sampler/schedule.h"

typedef struct tb_batch tb_batch;

tb_batch *tb_batch_new(const tb_schedule *schedule, const tb_runtime *runtime, tb_arena *arena);

typedef struct tb_trials {
    uint64_t seed, first; // the trials must not straddle a multiple of 2^32
    int count;
    tb_tally *tallies;       // out: one for each output
    int watched;             // an output
    double *values;          // out, unless NULL: the watched output of each trial, NaN where it was not given
    tb_listener notes;       // in the order that they happen within each trial
    const tb_player *player; // needed if the schedule has features
} tb_trials;

bool tb_batch_run(tb_batch *batch, const tb_trials *trials, tb_error *error);

#endif
