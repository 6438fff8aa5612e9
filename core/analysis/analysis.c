// The table of analyses. Routes and commands read it, so a new analysis is a file and a row.
#include "tenbin/analysis.h"

#include <math.h>
#include <string.h>

#include "analysis/balance/balance.h"
#include "analysis/each.h"
#include "analysis/survey/survey.h"
#include "base/fail.h"
#include "base/memory.h"
#include "model/witness.h"

static const tb_analysis *const analyses[] = {&tb_evaluate, &tb_table,    &tb_tune,   &tb_sensitivity, &tb_convergence,
                                              &tb_compare,  &tb_matchups, &tb_replay, &tb_records,     &tb_impact,
                                              &tb_worth,    &tb_survey,   &tb_balance};
enum { ANALYSIS_COUNT = sizeof analyses / sizeof(const tb_analysis *) };

const char *tb_analysis_name(int index)
{
    return index >= 0 && index < ANALYSIS_COUNT ? analyses[index]->name : NULL;
}

tb_analysis_options tb_analysis_defaults(void)
{
    return (tb_analysis_options){.most_cells = 100000, .most_seconds = INFINITY};
}

static const tb_analysis *find_analysis(const char *name, tb_error *error)
{
    const char *names[ANALYSIS_COUNT];
    for (int i = 0; i < ANALYSIS_COUNT; i++) {
        names[i] = analyses[i]->name;
        if (strcmp(names[i], name) == 0)
            return analyses[i];
    }
    tb_fail_unknown(error, "", TB_PHRASE("analysis"), name, names, ANALYSIS_COUNT);
    return NULL;
}

static bool is_a_bare_scenario(const tb_value *request)
{
    static const char *const signs[] = {"player", "enemy", "waves", "kind"};
    for (int i = 0; i < TB_COUNT(signs); i++)
        if (tb_get(request, signs[i]))
            return !tb_get(request, "scenario");
    return false;
}

static bool read_common_fields(const tb_analysis *analysis, tb_study *study, tb_field request)
{
    if (!tb_field_is(request, TB_OBJECT))
        return tb_fail(study->error, "invalid_value", "",
                       analysis == &tb_records ? "a request is an object with 'records'"
                                               : "a request is an object with a 'scenario'");
    if (analysis == &tb_records)
        return tb_read_object(request, analysis->fields) && tb_check_labels(tb_member(request, "labels"));
    if (is_a_bare_scenario(request.value))
        return tb_fail(study->error, "missing_field", "scenario",
                       "this looks like a scenario by itself; a request wraps it: {\"scenario\": {\"player\": ...}}");
    return tb_read_object(request, analysis->fields) && tb_study_read(study, request);
}

// Fills the plan and returns what runs it, which is all NULL on failure.
static tb_analysis read_plan(tb_study *study, const char *name, const tb_value *value, void **plan)
{
    const tb_analysis *analysis = find_analysis(name, study->error);
    tb_field request = {value, "", study->arena, study->error};
    study->warnings = tb_list(study->arena);
    if (!analysis || !read_common_fields(analysis, study, request))
        return (tb_analysis){0};
    bool repeated = tb_member(request, "for_each").value != NULL;
    *plan = repeated ? tb_read_each(study, request, analysis) : analysis->read(study, request);
    if (tb_failed(study->error))
        return (tb_analysis){0};
    return repeated ? (tb_analysis){.run = tb_run_each, .cut = tb_cut_each} : *analysis;
}

static void suggest_sampling(tb_error *error)
{
    tb_error cause = *error;
    *error = (tb_error){0};
    tb_fail(error, cause.code, *cause.path ? cause.path : "method", "%.680s; use the method \"sampled\" or \"auto\"",
            cause.message);
}

static void close_study(tb_study *study)
{
    tb_probe_close(&study->probe);
    tb_coaching_close(&study->settings.coaching);
    study->meter = NULL;
    if (tb_failed_with(study->error, TB_ERROR_NOT_EXACT))
        suggest_sampling(study->error);
}

bool tb_study_cut(tb_study *study, const char *name, const tb_value *request, tb_cutting *cutting)
{
    tb_meter meter;
    tb_meter_start(study->meter = &meter, study->runtime, NULL);
    void *plan = NULL;
    tb_analysis analysis = read_plan(study, name, request, &plan);
    if (analysis.run && study->runs > 0)
        cutting->workers = tb_useful_workers(study, study->runs);
    if (analysis.cut)
        analysis.cut(study, plan, cutting);
    close_study(study);
    return !tb_failed(study->error);
}

const tb_value *tb_study_answer(tb_study *study, const char *name, const tb_value *request)
{
    const tb_runtime *lent = study->runtime;
    tb_runtime runtime = *lent;
    runtime.witness = tb_witness_new(runtime.simulators, study->arena);
    tb_meter meter;
    tb_meter_start(study->meter = &meter, study->runtime = &runtime, NULL);
    void *plan = NULL;
    tb_analysis analysis = read_plan(study, name, request, &plan);
    tb_value *answer = tb_object(study->arena);
    bool answered = analysis.run && analysis.run(study, plan, answer);
    if (answered)
        tb_meter_finish(&meter);
    if (answered && analysis.run != tb_table.run) // whose pieces must each give the same answer but for their rows
        tb_write_all_learning(study->arena, &study->settings.coaching, answer);
    close_study(study);
    tb_witness_close(runtime.witness, study->arena, answer, study->error);
    study->runtime = lent;
    tb_put(study->arena, answer, "warnings", study->warnings);
    return answered && !tb_failed(study->error) ? answer : NULL;
}

const tb_value *tb_analyse(const char *name, const tb_value *request, const tb_analysis_options *options,
                           const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_analysis_options default_options = tb_analysis_defaults();
    tb_runtime default_runtime = tb_runtime_defaults();
    tb_study study = {.arena = arena, .error = error};
    study.options = options ? options : &default_options;
    study.runtime = runtime ? runtime : &default_runtime;
    return tb_study_answer(&study, name, request);
}
