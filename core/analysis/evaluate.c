// evaluate: one result for the scenario as it stands.
#include <string.h>

#include "base/fail.h"
#include "study/study.h"

static void *read_evaluate(tb_study *study, tb_field request)
{
    study->probe.options.lists_checks = true;
    study->probe.options.detail = tb_read_boolean(tb_member(request, "detail"), false);
    tb_field strategy = tb_member(request, "strategy");
    tb_telling tells = tb_read_boolean(strategy, false) ? TB_TELL_OF_ALL : TB_TELL_OF_NOBODY;
    study->probe.options.tells = strategy.value ? tells : TB_TELL_OF_LEARNERS;
    if (!tb_study_open(study, (tb_changes){0}))
        return NULL;
    if (tells == TB_TELL_OF_ALL && (study->settings.method == TB_METHOD_CLASSIC || !study->probe.model->has_strategy))
        tb_fail(study->error, "invalid_value", "strategy",
                "'strategy' describes the units of a battle, and not under `classic`; leave it out");
    tb_study_expect_runs(study, 1);
    return NULL;
}

static bool measure(tb_study *study, tb_probe *probe, tb_method method, tb_outcome *outcome)
{
    tb_settings settings = study->settings;
    settings.method = method;
    settings.weight = probe == &study->probe; // the one with detail is the long one
    return tb_measure_variant(probe, &settings, tb_study_workplace(study, study->arena), outcome);
}

static bool write_measured(tb_study *study, tb_method method, tb_value *answer)
{
    tb_outcome outcome;
    if (!measure(study, &study->probe, method, &outcome))
        return false;
    tb_study_write_result(study, study->probe.model, &outcome, answer);
    tb_check_precision(study, &outcome, study->settings.precision);
    return true;
}

// Adds what only the sampled result has, except its intervals, which are those of metrics that are known exactly.
static void borrow_detail(tb_arena *arena, const tb_value *sampled, tb_value *answer)
{
    tb_put(arena, answer, "detail_trials", tb_get(sampled, "trials"));
    for (int i = 0; i < sampled->count; i++) {
        const char *key = sampled->keys[i];
        if (!tb_get(answer, key) && strcmp(key, "trials") != 0 && strcmp(key, "intervals") != 0)
            tb_put(arena, answer, key, sampled->items[i]);
    }
}

// Counting detail takes more states than the metrics do, and asking for it should not cost them their exactness.
static bool write_detail_by_best_method(tb_study *study, tb_probe *plain, tb_value *answer)
{
    tb_outcome exact, detailed;
    if (!tb_probe_move(plain, (tb_changes){0}, study->error) || !measure(study, plain, TB_METHOD_EXACT, &exact)) {
        if (!tb_failed_with(study->error, TB_ERROR_NOT_EXACT))
            return false;
        *study->error = (tb_error){0};
        return write_measured(study, TB_METHOD_SAMPLED, answer);
    }
    if (!measure(study, &study->probe, TB_METHOD_AUTO, &detailed))
        return false;
    if (detailed.method == TB_METHOD_EXACT) {
        tb_study_write_result(study, study->probe.model, &detailed, answer);
        return true;
    }
    tb_value *sampled = tb_object(study->arena);
    tb_study_write_result(study, plain->model, &exact, answer);
    tb_study_write_result(study, study->probe.model, &detailed, sampled);
    borrow_detail(study->arena, sampled, answer);
    return true;
}

static bool write_figures(tb_study *study, tb_value *answer)
{
    study->meter->total = study->settings.trials;
    if (!study->probe.options.detail || study->settings.method != TB_METHOD_AUTO)
        return write_measured(study, study->settings.method, answer);
    tb_probe plain = {.scenario = study->scenario};
    bool written = write_detail_by_best_method(study, &plain, answer);
    tb_probe_close(&plain);
    return written;
}

static bool write_strategy(tb_study *study, tb_value *answer)
{
    tb_report report = {.arena = study->arena, .fields = answer};
    return tb_probe_prepare(&study->probe, study->runtime, study->error) &&
           tb_model_strategy(study->probe.model, study->settings.seed, study->runtime, &report, study->error);
}

static bool run_evaluate(tb_study *study, void *plan, tb_value *answer)
{
    (void)plan;
    return write_figures(study, answer) && (!study->probe.model->has_strategy || write_strategy(study, answer));
}

static const char *const fields[] = {TB_COMMON_FIELDS, "detail", "strategy", NULL};
const tb_analysis tb_evaluate = {"evaluate", fields, read_evaluate, run_evaluate, NULL};
