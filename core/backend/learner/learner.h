// A learned player: a value network, and where its training stands. It is all plain numbers, to be kept and gone on
// with.
#ifndef TB_BACKEND_LEARNER_LEARNER_H
#define TB_BACKEND_LEARNER_LEARNER_H

#include "backend/learner/network.h"
#include "backend/learner/progress.h"

// The numbers are a tb_course, a hash of each input's name, and then these sets of weights.
typedef enum tb_weight_set {
    TB_WEIGHTS_BEST,
    TB_WEIGHTS_LATEST,
    TB_WEIGHTS_AVERAGED, // over the latest descents
    TB_WEIGHTS_FIRST_MOMENTS,
    TB_WEIGHTS_SECOND_MOMENTS,
    TB_WEIGHT_SETS,
} tb_weight_set;

// How a player did in some fights without exploring.
typedef struct tb_check {
    double means[TB_HEADS], variances[TB_HEADS]; // of the rewards; the variances are those of the means
} tb_check;

enum { TB_CHECKS_KEPT = 6 };

typedef struct tb_course {
    double features, inputs, seed_halves[2], effort, is_warm;
    double steps, fights, descents;
    double cooling_from, cooling_steps; // 0 until the last phase is planned
    double wins_before_cooling;
    double is_done, is_improving, share_done;
    double decisions;                            // in a usual fight
    tb_motives aims;                             // of the best player
    tb_check best, peak, checks[TB_CHECKS_KEPT]; // the latest first
} tb_course;

size_t tb_learner_numbers(const char *const *features, int count);
tb_learner tb_learner_new(const char *const *features, int count, tb_training training, tb_arena *arena);

// Gives a network the player's best weights. It ignores a feature that the player never knew.
void tb_learner_load(const tb_learner *player, const char *const *features, tb_network *network);

// For training.
tb_course tb_learner_course(const tb_learner *player);
void tb_learner_set_course(tb_learner *player, const tb_course *course);
float *tb_learner_weights(const tb_learner *player, tb_weight_set set, tb_arena *arena); // a copy
void tb_learner_set_weights(tb_learner *player, tb_weight_set set, const float *weights);

#endif
