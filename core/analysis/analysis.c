// The table of analyses. Routes and commands read it, so a new analysis is a file and a row.
#include "tenbin/analysis.h"

#include <math.h>
#include <string.h>

#include "analysis/each.h"
#include "base/fail.h"
#include "base/memory.h"

static const tb_analysis *const analyses[] = {&tb_evaluate, &tb_table,    &tb_tune,   &tb_sensitivity, &tb_convergence,
                                              &tb_compare,  &tb_matchups, &tb_replay, &tb_records};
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
    tb_fail_unknown(error, "", "analysis", name, names, ANALYSIS_COUNT);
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
        return tb_fail(study->error, "invalid_value", "", "a request is an object with %s",
                       analysis == &tb_records ? "'records'" : "a 'scenario'");
    if (analysis == &tb_records)
        return tb_read_object(request, analysis->fields) && tb_check_labels(tb_member(request, "labels"));
    if (is_a_bare_scenario(request.value))
        return tb_fail(study->error, "missing_field", "scenario",
                       "this looks like a scenario by itself; a request wraps it: {\"scenario\": {\"player\": ...}}");
    return tb_read_object(request, analysis->fields) && tb_study_read(study, request);
}

static bool read_and_run(const tb_analysis *analysis, tb_study *study, tb_field request, tb_value *answer)
{
    if (!read_common_fields(analysis, study, request))
        return false;
    bool repeated = tb_member(request, "for_each").value != NULL;
    void *plan = repeated ? tb_read_each(study, request, analysis) : analysis->read(study, request);
    return !tb_failed(study->error) && (repeated ? tb_run_each : analysis->run)(study, plan, answer);
}

static void suggest_sampling(tb_error *error)
{
    tb_error cause = *error;
    *error = (tb_error){0};
    tb_fail(error, cause.code, *cause.path ? cause.path : "method", "%.680s; use the method \"sampled\" or \"auto\"",
            cause.detail);
}

const tb_value *tb_analyse(const char *name, const tb_value *request, const tb_analysis_options *options,
                           const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    const tb_analysis *analysis = find_analysis(name, error);
    if (!analysis)
        return NULL;
    tb_study study = {.arena = arena, .error = error, .runtime = runtime, .options = options};
    study.warnings = tb_list(arena);
    tb_value *answer = tb_object(arena);
    bool answered = read_and_run(analysis, &study, (tb_field){request, "", arena, error}, answer);
    tb_probe_close(&study.probe);
    if (tb_failed_with(error, TB_ERROR_NOT_EXACT))
        suggest_sampling(error);
    tb_put(arena, answer, "warnings", study.warnings);
    return answered ? answer : NULL;
}
