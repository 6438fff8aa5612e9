// The plan of a player's training: how each step is to be taken, which player is the best, and when to stop.
#ifndef TB_BACKEND_LEARNER_COURSE_H
#define TB_BACKEND_LEARNER_COURSE_H

#include "backend/learner/learner.h"

typedef struct tb_lesson {
    double exploring; // the chance of an even choice
    double whims;     // the share of play that has one
    double rate;      // of learning
    tb_motives aims;
} tb_lesson;

// For a round that is `share` of the way through the next step.
tb_lesson tb_plan_lesson(const tb_course *course, double share);

// Whether the last check was all but always won.
bool tb_is_easy(const tb_course *course);

// Ends a step with the check of its player. True if that is now the best one.
bool tb_review(tb_course *course, tb_check check);

#endif
