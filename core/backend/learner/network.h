// A value network in play: its weights in the kernels' form, and what it plays for.
#ifndef TB_BACKEND_LEARNER_NETWORK_H
#define TB_BACKEND_LEARNER_NETWORK_H

#include "backend/kernel/network.h"
#include "tenbin/arena.h"

typedef struct tb_last_state {
    float won, progress, health, time; // as the features of those names
} tb_last_state;

// What counts besides the win, which is worth 1.
typedef struct tb_motives {
    double progress; // taking all the enemy's HP
    double style;    // a short fight with HP left
    double haste;    // a win now, over the prospect of one
} tb_motives;

typedef struct tb_network {
    tb_scoring scoring;
    int samples; // of each choice's luck, when it is measured
    float *weights;
    tb_motives aims;
} tb_network;

static inline size_t tb_weight_count(int inputs)
{
    return (size_t)(inputs + TB_OTHER_ROWS) * TB_HIDDEN;
}

float *tb_rows_new(int count, tb_arena *arena); // of TB_HIDDEN zeros each, aligned for the kernels

bool tb_name_ends(const char *feature, const char *end);

// In a fight of few units, what wins turns on exactly how many blows each can take, so their HP is seen finely.
tb_encoding tb_encoding_of(const char *const *features, int count);

tb_network *tb_network_new(const char *const *features, int count, tb_arena *arena);
void tb_network_load(tb_network *network, const float *weights, tb_motives aims);

// What each head should have foretold of a fight that ended so, and the score that those come to.
void tb_rewards(tb_last_state ending, float rewards[TB_HEADS]);
float tb_final_score(const tb_network *network, tb_last_state ending);

#endif
