// What a tune aims at, and how a result is scored against that.
#ifndef TB_SEARCH_GOAL_H
#define TB_SEARCH_GOAL_H

#include "search/search.h"
#include "study/study.h"

enum { TB_MOST_GOALS = 8 };

typedef enum tb_goal_side { TB_PICK_NEAREST, TB_PICK_AT_LEAST, TB_PICK_AT_MOST } tb_goal_side;

typedef struct tb_goal {
    const char *metric;
    bool is_rate;
    double low, high; // equal for a number; for "max" and "min", all that the metric can be
    double tolerance; // how far outside them still counts as met
    double scale;     // the gap that counts as a miss of 1; never 0
} tb_goal;

typedef struct tb_goals {
    tb_goal items[TB_MOST_GOALS]; // the first is that of the study's metric
    int count;
    int extreme; // 1 for "max" and -1 for "min", which are the only goal where they appear; else 0
    tb_goal_side pick;
} tb_goals;

// Reads the target and the request's `tolerance` and `pick`, and opens the study, whose metric the target may name.
bool tb_read_goals(tb_study *study, tb_field request, tb_field target, tb_goals *goals);

// Reads a target by itself, against a model of the fight that it is for: a number or a band for `metric`, or goals by
// metric. An encounter's own is always read with "win_rate". The tolerance may be absent, and may serve many targets,
// so it can name metrics that this one lacks. "max" and "min" are refused, since no fight is on or off them.
bool tb_read_target(tb_field target, tb_field tolerance, const char *metric, const tb_model *model, tb_goals *goals);

// The levels that meet a goal, ends included.
tb_interval tb_goal_band(const tb_goal *goal);

typedef struct tb_judgement {
    bool met;       // every goal is, in fights that end
    bool stalemate; // its fights do not end
    bool uncertain; // sampled, and the intervals leave the other verdict open
    bool missed[TB_MOST_GOALS];
} tb_judgement;

// The figures decide, as they do in a tune. The goals were read against this model.
tb_judgement tb_judge_target(const tb_goals *goals, const tb_model *model, const tb_outcome *outcome);

// Fills in all of a point that follows from its outcome, which is rough if it was sampled with fewer than `all_trials`.
// Fails if the model lacks one of the metrics.
bool tb_score(const tb_goals *goals, const tb_model *model, const tb_outcome *outcome, double all_trials,
              tb_workplace at, tb_point *point);

// About how many turns were sampled for an outcome; 0 if it is exact.
double tb_turns_played(const tb_model *model, const tb_outcome *outcome);

#endif
