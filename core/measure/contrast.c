#include "measure/contrast.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "base/value.h"
#include "measure/paired.h"

enum { WINDOW_FIGHTS = 64 };

static bool have_same_metrics(const tb_model *model, const tb_outcome *before, const tb_outcome *after)
{
    for (int i = 0; i < model->metric_count; i++) {
        double first = before->figures[i].mean, second = after->figures[i].mean;
        if (isnan(first) != isnan(second) || tb_exactly_apart(first, second))
            return false;
    }
    return true;
}

static tb_contrast contrast_of(const tb_contrasting *run, int index, const tb_outcome *before, const char *metric)
{
    const tb_model *model = run->probes[index].model;
    const tb_outcome *after = &run->outcomes[index];
    double change = tb_round_sum(after->metric.mean, -before->metric.mean);
    tb_contrast contrast = {before->metric.mean,
                            after->metric.mean,
                            change,
                            {change, change},
                            after->method,
                            after->trials,
                            model->metric_count == run->probes->model->metric_count &&
                                have_same_metrics(model, before, after)};
    if (after->trials > 0)
        contrast.interval =
            tb_change_interval(model->measures[tb_find_metric(model, metric, "", &(tb_error){0})].kind, after);
    return contrast;
}

// False is no failure if the method allows sampling and the variant only did not fit.
static bool try_solving(tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome)
{
    tb_settings exact = *settings;
    exact.method = TB_METHOD_EXACT;
    if (settings->method > TB_METHOD_EXACT)
        return false;
    if (tb_measure_variant(probe, &exact, at, outcome))
        return true;
    if (settings->method == TB_METHOD_AUTO && tb_failed_with(at.error, TB_ERROR_NOT_EXACT))
        *at.error = (tb_error){0};
    return false;
}

static bool sample_together(tb_probe *probes, int count, tb_settings settings, tb_workplace at, tb_outcome *outcomes)
{
    double most = 0;
    for (int i = 0; settings.precision > 0 && i < count; i++)
        if (!tb_raise_trials(&probes[i], settings, at, &most))
            return false;
    return (settings.precision == 0 || tb_accept_trials(&settings, most, at.error)) &&
           tb_measure_paired(probes, count, &settings, at, outcomes);
}

bool tb_measure_contrasts(tb_contrasting *run, int count, const tb_settings *settings, tb_workplace at,
                          tb_contrast *contrasts)
{
    if (!run->is_tried)
        run->is_solved = try_solving(run->probes, settings, at, &run->solution);
    run->is_tried = true;
    int unsolved[TB_MOST_SAMPLED_TOGETHER] = {0}, sampled = 1;
    for (int i = 1; i <= count && !tb_failed(at.error); i++) {
        if (run->is_solved && try_solving(&run->probes[i], settings, at, &run->outcomes[i]))
            contrasts[i - 1] = contrast_of(run, i, &run->solution, settings->metric);
        else
            unsolved[sampled++] = i;
    }
    run->outcomes[0] = run->solution;
    if (tb_failed(at.error) || sampled == 1)
        return !tb_failed(at.error);

    tb_probe probes[TB_MOST_SAMPLED_TOGETHER];
    tb_outcome outcomes[TB_MOST_SAMPLED_TOGETHER] = {0};
    for (int i = 0; i < sampled; i++)
        probes[i] = run->probes[unsolved[i]];
    bool measured = sample_together(probes, sampled, *settings, at, outcomes);
    for (int i = 0; i < sampled; i++) {
        run->probes[unsolved[i]] = probes[i];
        run->outcomes[unsolved[i]] = outcomes[i];
    }
    for (int i = 1; measured && i < sampled; i++)
        contrasts[unsolved[i] - 1] = contrast_of(run, unsolved[i], outcomes, settings->metric);
    return measured;
}

void tb_contrasting_close(tb_contrasting *run)
{
    for (int i = 0; i < TB_MOST_SAMPLED_TOGETHER; i++)
        tb_probe_close(&run->probes[i]);
}

static bool has_same(const tb_value *object, int index, const tb_value *other)
{
    const tb_value *twin = tb_get(other, object->keys[index]);
    return twin && tb_same_value(object->items[index], twin);
}

// Whether all that the model reads is the same in the other scenario.
static bool reads_the_same(const tb_model *model, const tb_value *other, tb_arena *arena)
{
    const tb_value *own = model->scenario, *params = tb_get(own, "params");
    for (int i = 0; i < own->count; i++)
        if (!tb_is_listed((const char *const[]){"name", "description", "params", NULL}, own->keys[i]) &&
            !has_same(own, i, other))
            return false;
    for (int i = 0; params && i < params->count; i++)
        if (!has_same(params, i, tb_get(other, "params")) &&
            tb_model_reads(model, tb_path_key(arena, "params", params->keys[i])))
            return false;
    return true;
}

bool tb_play_alike(const tb_model *first, const tb_model *second, tb_arena *arena)
{
    return reads_the_same(first, second->scenario, arena) && reads_the_same(second, first->scenario, arena);
}

// A long run of trials keeps all the threads busy by itself.
bool tb_execute_contrasts(tb_workload fights, const tb_settings *settings, tb_workplace at)
{
    fights.window = WINDOW_FIGHTS;
    fights.in_turn = fights.end - fights.first < at.runtime->threads ||
                     (settings->method == TB_METHOD_SAMPLED && tb_is_long_run(NULL, settings->trials));
    return tb_execute(&fights, at);
}
