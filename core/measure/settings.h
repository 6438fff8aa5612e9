// How to measure one variant.
#ifndef TB_MEASURE_SETTINGS_H
#define TB_MEASURE_SETTINGS_H

#include "model/model.h"

#define TB_MOST_TRIALS 1e10
#define TB_MOST_CLASSIC_TRIALS 1e7
#define TB_LARGEST_SEED ((UINT64_C(1) << 53) - 1)

typedef enum tb_method { TB_METHOD_AUTO, TB_METHOD_EXACT, TB_METHOD_SAMPLED, TB_METHOD_CLASSIC } tb_method;

extern const char *const tb_method_names[]; // ends with NULL

enum { TB_ALL_HELD = 0xffff };

// How the variants with learned units come by their players. See learning.h.
typedef struct tb_coaching {
    struct tb_coach *coach; // the request's players
    struct tb_roll *roll;   // those that the answer rests on
    double effort;
    uint64_t seed;
    const struct tb_learnt *start; // unless NULL, a neighbour's player to start from
    unsigned held;                 // a bit for each variant of a group in which `start` plays as it is
} tb_coaching;

typedef struct tb_settings {
    tb_method method;
    const tb_script *script; // that the method repeats, if any
    tb_effort effort;
    tb_work_allowance allowance; // for a quick exact answer
    uint64_t seed;
    double trials;
    double precision; // 0 if `trials` decides
    const char *metric;
    double most_trials_in_time; // past this, one run is plainly more than the caller will wait for
    double weight;              // how many results the meter counts it as: 1 as a rule, and 0 for a pilot
    tb_coaching coaching;
} tb_settings;

const char *tb_method_name(tb_method method);
double tb_most_trials(tb_method method);

bool tb_require_time(const tb_settings *settings, double trials, tb_error *error);

// The metric's position, or -1 and a failure at `path`.
int tb_find_metric(const tb_model *model, const char *name, const char *path, tb_error *error);

#endif
