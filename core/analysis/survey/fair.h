// A survey's `fair`: the value of one path at which a fight becomes winnable enough, such as the level needed.
#ifndef TB_ANALYSIS_SURVEY_FAIR_H
#define TB_ANALYSIS_SURVEY_FAIR_H

#include "search/goal.h"
#include "study/axis.h"

typedef struct tb_fair {
    tb_field range; // `fair` without its target, which leaves an axis; absent if it was not asked for
    tb_axis axis;
    tb_field target;
} tb_fair;

bool tb_read_fair(tb_study *study, tb_field field, tb_fair *fair);

// The win rate that makes a row fair: the least that `fair.target` asks for, or else that the row's goals do. NaN if
// neither names one, or on failure.
double tb_fair_win_rate(tb_field target, const tb_model *model, const tb_goals *own);

// Searches in the study of one row, whose probe stands at its scenario, and adds `fair` and the fields that go with it.
bool tb_find_fair(tb_study *study, const tb_fair *fair, double win_rate, tb_value *row);

#endif
