// The table of analyses. Routes and commands read it, so a new analysis is a file and a row.
#include "tenbin/analysis.h"

#include <math.h>
#include <string.h>

#include "analysis/study.h"
#include "base/fail.h"
#include "base/memory.h"

static const tb_analysis *const analyses[] = {&tb_evaluate, &tb_table, &tb_tune, &tb_sensitivity, &tb_convergence};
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

static void *read_plan(const tb_analysis *analysis, tb_study *study, const tb_value *request)
{
    tb_field root = {request, "", study->arena, study->error};
    if (!tb_field_is(root, TB_OBJECT))
        tb_fail(study->error, "invalid_value", "", "a request is an object with a 'scenario'");
    else if (tb_read_object(root, analysis->fields) && tb_study_read(study, root))
        return analysis->read(study, root);
    return NULL;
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
    void *plan = read_plan(analysis, &study, request);
    bool answered = !tb_failed(error) && analysis->run(&study, plan, answer);
    tb_probe_close(&study.probe);
    if (tb_failed_with(error, TB_ERROR_NOT_EXACT))
        suggest_sampling(error);
    tb_put(arena, answer, "warnings", study.warnings);
    return answered ? answer : NULL;
}
