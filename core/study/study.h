// What every analysis shares: the common fields of a request, the scenario's model, and the answer's warnings.
#ifndef TB_STUDY_STUDY_H
#define TB_STUDY_STUDY_H

#include "math/statistics.h"
#include "measure/piece.h"
#include "tenbin/analysis.h"
#include "variant/probe.h"

#define TB_COMMON_FIELDS "scenario", "set", "labels", "method", "trials", "seed", "precision", "metric"
#define TB_MOST_TRIALS 1e10
#define TB_MOST_CLASSIC_TRIALS 1e7
#define TB_LARGEST_SEED ((UINT64_C(1) << 53) - 1)

typedef enum tb_method { TB_METHOD_AUTO, TB_METHOD_EXACT, TB_METHOD_SAMPLED, TB_METHOD_CLASSIC } tb_method;

// How to measure one variant.
typedef struct tb_settings {
    tb_method method;
    const tb_script *script; // that the method repeats, if any
    tb_effort effort;
    uint64_t seed;
    double trials;
    double precision; // 0 if `trials` decides
    const char *metric;
    double most_trials_in_time; // past this, one run is plainly more than the caller will wait for
    double thread_seconds;      // allowed for the whole request
    double share;               // of the whole request's work that one result is; 0 if there is no time limit
    struct tb_spans *spans;     // NULL unless the trials are cut into pieces
} tb_settings;

typedef struct tb_study {
    tb_arena *arena; // the answer's
    tb_error *error;
    const tb_runtime *runtime;
    const tb_analysis_options *options;
    const tb_value *scenario; // with `set` applied
    tb_changes set;
    tb_changes row; // the last of those, if they make a row of `for_each`
    tb_settings settings;
    tb_probe probe;
    tb_measure_kind metric_kind; // known once it is open
    tb_value *warnings;
    const tb_piece *rows;   // the only ones wanted, unless NULL
    struct tb_spans *spans; // for the settings
} tb_study;

// Reading checks the whole request and plays no fight, so that a plan can be accepted long before it is run.
typedef struct tb_analysis {
    const char *name;
    const char *const *fields;
    void *(*read)(tb_study *study, tb_field request); // the plan; a failure is left in the error
    bool (*run)(tb_study *study, void *plan, tb_value *answer);
    void (*cut)(tb_study *study, void *plan, tb_cutting *cutting); // NULL if it is one piece with no rows
} tb_analysis;

extern const tb_analysis tb_evaluate, tb_table, tb_tune, tb_sensitivity, tb_convergence, tb_compare, tb_matchups,
    tb_replay, tb_records;

// Read the request and then run it, or say how to cut it. The study starts with only its first four members set.
const tb_value *tb_study_answer(tb_study *study, const char *name, const tb_value *request);
bool tb_study_cut(tb_study *study, const char *name, const tb_value *request, tb_cutting *cutting);

const char *tb_method_name(tb_method method);
uint64_t tb_read_seed(tb_field field);
double tb_most_trials(tb_method method);

bool tb_check_labels(tb_field labels);

// Reads the common fields.
bool tb_study_read(tb_study *study, tb_field request);

// Compiles the first variant, and checks against it what only a model can tell.
bool tb_study_open(tb_study *study, tb_changes changes);

// Shares the time allowed between `runs` results. Fails if they are sure to be sampled and plainly would not fit.
bool tb_study_expect_runs(tb_study *study, double runs);

// After that, for a search that will probably take more results than it is sure to. It only informs the forecast.
void tb_study_guess_runs(tb_study *study, double runs);

bool tb_require_time(const tb_settings *settings, double trials, tb_error *error);
bool tb_require_rows(const tb_study *study, double rows, const char *path);

// For results that stay in memory to the end. Each holds a figure for every measure of the model.
bool tb_require_kept(const tb_model *model, double results, double most_figures, tb_field field);

// For an analysis that one method must serve: runs `attempt` exactly if the method allows, and again by sampling if
// the method is auto and that fails with TB_ERROR_NOT_EXACT. The study's method is never auto during an attempt.
bool tb_study_attempt(tb_study *study, bool (*attempt)(tb_study *study, void *plan), void *plan);

// Under `auto`, fails with TB_ERROR_NOT_EXACT if an analysis's exact answers would together take this much work (see
// tb_model) and that is more than a few seconds' worth: each may be quick and the whole still keep a designer waiting.
bool tb_study_can_afford(const tb_study *study, double work);

// The metric's position, or -1 and a failure at `path`.
int tb_find_metric(const tb_model *model, const char *name, const char *path, tb_error *error);

// Copies in those warnings of a list whose code and path are new, up to a limit.
void tb_study_add_warnings(tb_study *study, const tb_value *warnings);
void tb_study_warn(tb_study *study, const char *code, const char *path, const char *message);

// Which of so many rows are wanted.
tb_piece tb_study_rows(const tb_study *study, int64_t count);

// Hands a row to the caller's on_row, or else appends it to `rows`.
bool tb_study_add_row(const tb_study *study, tb_value *rows, const tb_value *row);

void tb_tell_progress(const tb_runtime *runtime, double done, double total);

// The runtime for one part of the work, whose own progress is not the whole's.
tb_runtime tb_runtime_for_part(const tb_runtime *runtime);

#endif
