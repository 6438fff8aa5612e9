// `for_each`: a whole analysis once for each point of an axis, answered as rows.
#ifndef TB_ANALYSIS_EACH_H
#define TB_ANALYSIS_EACH_H

#include "study/study.h"

// These take the place of the analysis's own `read`, `run` and `cut`, for a request that has `for_each`.
void *tb_read_each(tb_study *study, tb_field request, const tb_analysis *analysis);
bool tb_run_each(tb_study *study, void *data, tb_value *answer);
void tb_cut_each(tb_study *study, void *data, tb_cutting *cutting);

#endif
