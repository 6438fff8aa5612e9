// What every analysis shares: the common fields of a request, the scenario's model, and the answer's warnings.
#ifndef TB_STUDY_STUDY_H
#define TB_STUDY_STUDY_H

#include "measure/variants.h"
#include "study/piece.h"
#include "tenbin/analysis.h"
#include "variant/game.h"
#include "variant/probe.h"

#define TB_COMMON_FIELDS \
    "scenario", "encounter", "mode", "set", "labels", "method", "trials", "seed", "precision", "metric", "learning"

// The work (see tb_model) that `auto` spends on a whole request's exact answers even where sampling would be quicker.
#define TB_SPARE_WORK 1.5e8

typedef struct tb_study {
    tb_arena *arena; // the answer's
    tb_error *error;
    const tb_runtime *runtime;
    const tb_analysis_options *options;
    const tb_value *scenario; // with `set` applied; a whole game is open (see variant/game.h)
    tb_changes set;
    tb_changes row; // the last of those, if they make a row of `for_each`
    tb_settings settings;
    tb_probe probe;
    tb_measure_kind metric_kind; // known once it is open
    tb_value *warnings;
    const tb_value *place;         // the `at` of the row or cell that warnings are now about, or NULL; they copy it
    const tb_value *game_warnings; // of those, the ones about a whole game's database; may be NULL
    const tb_piece *rows;          // the only ones wanted, unless NULL
    tb_meter *meter;
    double thread_seconds; // allowed for the whole request
    double other_rows;     // of `for_each`, in the whole request and however it is cut
    double runs;           // the results that it expects to measure
} tb_study;

// Reading checks the whole request and plays no fight, so that a plan can be accepted long before it is run.
typedef struct tb_analysis {
    const char *name;
    const char *const *fields;
    void *(*read)(tb_study *study, tb_field request); // the plan; a failure is left in the error
    bool (*run)(tb_study *study, void *plan, tb_value *answer);
    void (*cut)(tb_study *study, void *plan,
                tb_cutting *cutting); // NULL if it is one piece with no rows, whose results several workers can share
} tb_analysis;

extern const tb_analysis tb_evaluate, tb_table, tb_tune, tb_sensitivity, tb_convergence, tb_compare, tb_matchups,
    tb_replay, tb_records, tb_impact, tb_worth;

// Read the request and then run it, or say how to cut it. The study starts with only its first four members set.
const tb_value *tb_study_answer(tb_study *study, const char *name, const tb_value *request);
bool tb_study_cut(tb_study *study, const char *name, const tb_value *request, tb_cutting *cutting);

uint64_t tb_read_seed(tb_field field);

bool tb_check_labels(tb_field labels);

// Fails if a change adds a unit to a whole game that nothing in the request names, which is as a rule a slip.
bool tb_require_new_units_named(tb_field request, const tb_value *scenario, tb_changes set);

// Reads the common fields.
bool tb_study_read(tb_study *study, tb_field request);

// Another scenario, with the request's `encounter`, `mode` and `set`.
bool tb_study_open_game(tb_study *study, tb_field request, tb_field scenario, const tb_value **opened);

// Those that the request's `encounters` picks, or else its one `encounter`, or else all. None on failure.
tb_encounters tb_study_encounters(tb_study *study, tb_field request);

// Compiles the first variant, and checks against it what only a model can tell.
bool tb_study_open(tb_study *study, tb_changes changes);

// Shares the time allowed between `runs` results. Fails if they are sure to be sampled and plainly would not fit.
bool tb_study_expect_runs(tb_study *study, double runs);

// After that, for a search that will probably take more results than it is sure to. It informs the meter, and sets
// how much `auto` lets the solver spend on each result.
void tb_study_guess_runs(tb_study *study, double runs);

// As tb_study_expect_runs, for results that each take whichever method suits them, such as the cells of a table.
bool tb_study_expect_cells(tb_study *study, double cells);

// Under `auto`, before many like fights are measured: if the one that the probe stands at does not fit the solver, the
// rest are solved only where that is quicker than sampling. Every piece of a job must ask this of the same fight.
bool tb_study_learn_from_probe(tb_study *study);

bool tb_require_rows(const tb_study *study, double rows, const char *path);

// For results that stay in memory to the end. Each holds a figure for every measure of the model.
bool tb_require_kept(const tb_model *model, double results, double most_figures, tb_field field);

// For an analysis that one method must serve: runs `attempt` exactly if the method allows, and again by sampling if
// the method is auto and that fails with TB_ERROR_NOT_EXACT. The study's method is never auto during an attempt.
bool tb_study_attempt(tb_study *study, bool (*attempt)(tb_study *study, void *plan), void *plan);

// Under `auto`, fails with TB_ERROR_NOT_EXACT if an analysis's exact answers would together take this much work (see
// tb_model) and that is more than a few seconds' worth: each may be quick and the whole still keep a designer waiting.
bool tb_study_can_afford(const tb_study *study, double work);

// Copies in those warnings of a list whose code and path are new, up to a limit. The others only add their places.
void tb_study_add_warnings(tb_study *study, const tb_value *warnings);
void tb_study_warn(tb_study *study, const char *code, const char *path, const char *message);

// Which of so many rows are wanted.
tb_piece tb_study_rows(const tb_study *study, int64_t count);

// Hands a row to the caller's on_row, or else appends it to `rows`.
bool tb_study_add_row(const tb_study *study, tb_value *rows, const tb_value *row);

// As tb_write_result, in the study's arena and with its warnings going to the study.
void tb_study_write_result(tb_study *study, const tb_model *model, const tb_outcome *outcome, tb_value *result);

// The same, for a result that tb_study_measure has written.
void tb_study_add_result(tb_study *study, const tb_measured *measured, tb_value *result);

// Warns if `precision` was asked for and the interval of a sampled metric is wider.
void tb_check_precision(tb_study *study, const tb_outcome *outcome, double precision);

tb_workplace tb_study_workplace(const tb_study *study, tb_arena *arena);

// tb_measure_variants with the study's probe, and with its settings unless others are given.
bool tb_study_measure(tb_study *study, tb_variants variants);

#endif
