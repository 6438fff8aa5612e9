#include "analysis/band.h"

#include <float.h>
#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_BOUNDS = 64 };

static double read_end(tb_field end)
{
    tb_require(end, TB_PHRASE("a number"));
    return tb_read_number(end, -DBL_MAX, DBL_MAX, 0);
}

static tb_bound read_bound(tb_field field, const char *name, const tb_model *model)
{
    tb_bound bound = {name, field.path, .metric = tb_find_metric(model, name, field.path, field.error)};
    if (bound.metric < 0)
        return bound;
    if (!tb_field_is(field, TB_LIST) || field.value->count != 2) {
        tb_field_fail(field, TB_PHRASE("[low, high], such as [0.6, 0.8]"));
        return bound;
    }
    bound.low = read_end(tb_item(field, 0));
    bound.high = read_end(tb_item(field, 1));
    if (bound.low > bound.high)
        tb_fail(field.error, "invalid_value", field.path, "a band is [low, high]; put the lower end first");
    if (model->measures[bound.metric].kind != TB_MEASURE_MEAN && (bound.low < 0 || bound.high > 1))
        tb_fail(field.error, "invalid_value", field.path,
                "rates are fractions from 0 to 1; write 60%% as 0.6 or \"60%%\"");
    return bound;
}

tb_band tb_read_band(tb_field field, const tb_model *model)
{
    int count = tb_field_is(field, TB_OBJECT) ? tb_read_count(field, TB_OBJECT, MOST_BOUNDS) : 0;
    if (count == 0) {
        if (field.value)
            tb_field_fail(field, TB_PHRASE("a range for one or more metrics, such as {\"win_rate\": [0.6, 0.8]}"));
        return (tb_band){0};
    }
    tb_band band = {TB_ARRAY(field.arena, tb_bound, count), count};
    const int *order = tb_sorted_members(field);
    for (int i = 0; i < count; i++)
        band.bounds[i] = read_bound(tb_item(field, order[i]), field.value->keys[order[i]], model);
    return band;
}

// An exact figure that is on an end but for its own error is inside. A chance that the band rules out is never
// forgiven.
static bool holds(const tb_bound *bound, double value, bool exact)
{
    double slack = exact && bound->high != 0 && bound->low != 1 ? 1e-9 * fmax(1, fabs(value)) : 0;
    return value >= bound->low - slack && value <= bound->high + slack;
}

static bool meets(tb_study *study, const tb_bound *bound, const tb_outcome *outcome)
{
    tb_figure figure = outcome->figures[bound->metric];
    bool exact = outcome->trials == 0;
    if (isnan(figure.mean))
        tb_study_warn(study, "metric_missing", bound->field,
                      TB_PHRASE("no trial gives this metric, so its band is not met"));
    else if (!exact && ((figure.low < bound->low && bound->low < figure.high) ||
                        (figure.low < bound->high && bound->high < figure.high)))
        tb_study_warn(
            study, "band_uncertain", bound->field,
            TB_PHRASE("the interval reaches across an end of the band, so another seed may judge it otherwise; "
                      "give more 'trials'"));
    return holds(bound, tb_round_digits(figure.mean), exact);
}

bool tb_judge_band(tb_study *study, tb_band band, const tb_outcome *outcome, tb_value *result)
{
    if (band.count == 0)
        return true;
    tb_arena *arena = study->arena;
    tb_value *written = tb_object(arena), *missed = tb_list(arena);
    for (const tb_bound *bound = band.bounds; bound < TB_END(band.bounds, band.count); bound++) {
        tb_put(arena, written, bound->name, tb_write_interval(arena, (tb_interval){bound->low, bound->high}));
        if (!meets(study, bound, outcome))
            tb_append(arena, missed, tb_text(arena, bound->name));
    }
    tb_put(arena, result, "band", written);
    tb_put(arena, result, "in_band", tb_boolean(missed->count == 0));
    tb_put(arena, result, "out_of_band", missed);
    return missed->count == 0;
}
