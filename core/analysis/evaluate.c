// evaluate: one result for the scenario as it stands.
#include "analysis/outcome.h"
#include "base/fail.h"

static void *read_evaluate(tb_study *study, tb_field request)
{
    study->probe.options.detail = tb_read_boolean(tb_member(request, "detail"), false);
    if (study->probe.options.detail && study->settings.method == TB_METHOD_CLASSIC)
        tb_fail(study->error, "invalid_value", "detail", "the classic method gives no detail; use \"auto\"");
    if (tb_study_open(study, (tb_changes){0}))
        tb_study_expect_runs(study, 1);
    return NULL;
}

static bool run_evaluate(tb_study *study, void *plan, tb_value *answer)
{
    (void)plan;
    tb_outcome outcome;
    tb_workplace at = {study->runtime, study->arena, study->error};
    if (!tb_measure_variant(&study->probe, &study->settings, at, &outcome))
        return false;
    tb_study_write_result(study, study->probe.model, &outcome, answer);
    tb_check_precision(study, &outcome, study->settings.precision);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "detail", NULL};
const tb_analysis tb_evaluate = {"evaluate", fields, read_evaluate, run_evaluate};
