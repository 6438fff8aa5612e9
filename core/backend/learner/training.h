// Trains a player on any game that can look one choice ahead.
#ifndef TB_BACKEND_LEARNER_TRAINING_H
#define TB_BACKEND_LEARNER_TRAINING_H

#include "backend/learner/agent.h"
#include "backend/learner/learner.h"

typedef struct tb_practice {
    const tb_player *player;
    uint64_t seed;
    uint32_t first; // trial
    int count;
} tb_practice;

typedef struct tb_environment {
    const char *const *features; // their names
    int feature_count, lanes;
    const void *context;
    void *(*new_engine)(const void *context, const tb_runtime *runtime, tb_arena *arena); // for one thread at a time
    bool (*play)(void *engine, const tb_practice *practice, tb_error *error);
} tb_environment;

// One step, for a player who was begun on the same features. A failure leaves it as it was.
bool tb_train(tb_learner *player, const tb_environment *environment, const tb_runtime *runtime, tb_error *error);

#endif
