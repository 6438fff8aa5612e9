#include "measure/settings.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

const char *const tb_method_names[] = {"auto", "exact", "sampled", "classic", NULL};

const char *tb_method_name(tb_method method)
{
    return tb_method_names[method];
}

double tb_most_trials(tb_method method)
{
    return method == TB_METHOD_CLASSIC ? TB_MOST_CLASSIC_TRIALS : TB_MOST_TRIALS;
}

bool tb_require_time(const tb_settings *settings, double trials, tb_error *error)
{
    if (trials <= settings->most_trials_in_time)
        return true;
    return tb_fail(error, TB_ERROR_USE_A_JOB, settings->precision > 0 ? "precision" : "trials",
                   "sampling %.0f trials for each result would take longer than a direct request may; ask for less, "
                   "or run it as a job or with the tenbin command",
                   trials);
}

int tb_find_metric(const tb_model *model, const char *name, const char *path, tb_error *error)
{
    for (int i = 0; i < model->metric_count; i++)
        if (strcmp(model->measures[i].name, name) == 0)
            return i;
    tb_arena *arena = tb_arena_new();
    const char **names = TB_ARRAY(arena, const char *, model->metric_count);
    for (int i = 0; i < model->metric_count; i++)
        names[i] = model->measures[i].name;
    tb_fail_unknown(error, path, TB_PHRASE("metric"), name, names, model->metric_count);
    tb_arena_free(arena);
    return -1;
}
