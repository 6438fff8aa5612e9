#include "settings/request.h"

#include <string.h>

const tb_request_flag tb_request_flags[] = {
    {"--scenario", "scenario", TB_FLAG_SCENARIO},
    {"--encounter", "encounter", TB_FLAG_TEXT},
    {"--encounters", "encounters", TB_FLAG_LIST},
    {"--mode", "mode", TB_FLAG_TEXT},
    {"--modes", "vary", TB_FLAG_MODES},
    {"--set", "set", TB_FLAG_CHANGES},
    {"--label", "labels", TB_FLAG_LABEL},
    {"--metric", "metric", TB_FLAG_TEXT},
    {"--method", "method", TB_FLAG_TEXT},
    {"--trials", "trials", TB_FLAG_NUMBER},
    {"--precision", "precision", TB_FLAG_NUMBER},
    {"--seed", "seed", TB_FLAG_TEXT},
    {"--detail", "detail", TB_FLAG_SWITCH},
    {"--strategy", "strategy", TB_FLAG_SWITCH},
    {"--vary", "vary", TB_FLAG_AXIS},
    {"--for-each", "for_each", TB_FLAG_AXIS},
    {"--step", "step", TB_FLAG_STEP},
    {"--by", "by", TB_FLAG_NUMBER},
    {"--target", "target", TB_FLAG_TARGET},
    {"--tolerance", "tolerance", TB_FLAG_TARGET},
    {"--pick", "pick", TB_FLAG_TEXT},
    {"--fair", "fair", TB_FLAG_FAIR},
    {"--spike", "spike", TB_FLAG_NUMBER},
    {"--rising", "rising", TB_FLAG_LIST},
    {"--patch", "patch", TB_FLAG_CHANGES},
    {"--before", "before", TB_FLAG_SCENARIO},
    {"--max-change", "max_change", TB_FLAG_NUMBER},
    {"--without", "without", TB_FLAG_CASE},
    {"--better", "better", TB_FLAG_TEXT},
    {"--case", "cases", TB_FLAG_CASE},
    {"--expect", "expect", TB_FLAG_TEXT},
    {"--roster", "roster", TB_FLAG_ROSTER},
    {"--against", "against", TB_FLAG_ROSTER},
    {"--sizes", "sizes", TB_FLAG_NUMBERS},
    {"--seeds", "seeds", TB_FLAG_NUMBERS},
    {"--trial", "trial", TB_FLAG_NUMBER},
    {"--find", "find", TB_FLAG_TEXT},
    {"--ties", "ties", TB_FLAG_TEXT},
};

const tb_request_flag *tb_request_flag_named(const char *flag)
{
    for (int i = 0; i < TB_REQUEST_FLAG_COUNT; i++)
        if (strcmp(flag, tb_request_flags[i].flag) == 0)
            return &tb_request_flags[i];
    return NULL;
}
