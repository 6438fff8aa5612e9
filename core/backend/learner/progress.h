// A learned player as those who only keep it and watch its training see it. See learner.h for what is inside.
#ifndef TB_BACKEND_LEARNER_PROGRESS_H
#define TB_BACKEND_LEARNER_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tb_learner {
    double *numbers;
    size_t count;
} tb_learner;

typedef struct tb_training {
    uint64_t seed;           // training's luck is derived from it, and has nothing to do with that of its trials
    double effort;           // multiplies the fights played; 1 is the usual
    const tb_learner *start; // NULL, or one who has learnt a like fight, which takes far fewer
} tb_training;

typedef struct tb_learning {
    bool is_done;
    bool is_improving; // as its effort ran out
    double share_done; // a guess, which never falls
    double fights;
    double win_rate; // in the best player's last check, which is rough and flatters it
    int features;
} tb_learning;

tb_learning tb_learner_progress(const tb_learner *player);

#endif
