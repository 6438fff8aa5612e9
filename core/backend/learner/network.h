// A value network in play: its weights in the kernels' form, and what it plays for.
#ifndef TB_BACKEND_LEARNER_NETWORK_H
#define TB_BACKEND_LEARNER_NETWORK_H

#include "backend/kernel/network.h"
#include "tenbin/arena.h"

typedef struct tb_finish {
    float won, progress, health, time; // as the features of those names
} tb_finish;

typedef struct tb_network {
    tb_scoring scoring;
    float *weights;
    double worth_of_progress; // of taking all the enemy's HP, where a win is worth 1
} tb_network;

static inline size_t tb_weight_count(int inputs)
{
    return (size_t)(inputs + TB_OTHER_ROWS) * TB_HIDDEN;
}

float *tb_rows_new(int count, tb_arena *arena); // of TB_HIDDEN zeros each, aligned for the kernels

tb_network *tb_network_new(int inputs, tb_arena *arena);
void tb_network_load(tb_network *network, const float *weights, double worth_of_progress);

// What each head should have foretold of a fight that ended so, and the score that those come to.
void tb_rewards(tb_finish ending, float rewards[TB_HEADS]);
float tb_final_score(const tb_network *network, tb_finish ending);

#endif
