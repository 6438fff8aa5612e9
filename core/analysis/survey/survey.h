// The survey, for the table of analyses.
#ifndef TB_ANALYSIS_SURVEY_SURVEY_H
#define TB_ANALYSIS_SURVEY_SURVEY_H

#include "study/study.h"

extern const tb_analysis tb_survey;

#endif
