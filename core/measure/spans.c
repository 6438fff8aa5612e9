// A span is written as {"tallies": [count, sum, squared deviations, ...], "counters": [...]}.
#include "measure/spans.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "study/study.h"

enum { TALLY_NUMBERS = 3 };

// A sum can overflow, and a tree of values has no number for that.
static void append_total(tb_arena *arena, tb_value *list, double total)
{
    const char *word = isnan(total) ? "nan" : total > 0 ? "inf" : "-inf";
    tb_append(arena, list, isfinite(total) ? tb_number(arena, total) : tb_text(arena, word));
}

static double total_at(const tb_value *list, int index)
{
    const tb_value *total = list->items[index];
    return total->type == TB_TEXT ? strtod(total->text, NULL) : total->number;
}

static const tb_value *write_span(tb_arena *arena, const tb_model *model, const tb_totals *totals)
{
    tb_value *span = tb_object(arena), *tallies = tb_list(arena), *counters = tb_list(arena);
    for (int i = 0; i < model->measure_count; i++) {
        append_total(arena, tallies, totals->tallies[i].count);
        append_total(arena, tallies, totals->tallies[i].sum);
        append_total(arena, tallies, totals->tallies[i].squared_deviations);
    }
    for (int i = 0; i < model->counter_count; i++)
        append_total(arena, counters, totals->counters[i]);
    tb_put(arena, span, "tallies", tallies);
    tb_put(arena, span, "counters", counters);
    return span;
}

static bool sample_piece(tb_spans *spans, tb_sampling sampling, const tb_runtime *runtime, tb_error *error)
{
    tb_runtime quiet = tb_runtime_for_part(runtime);
    tb_value *sampled = tb_list(spans->arena);
    for (uint64_t first = spans->first_trial; first < spans->end_trial; first += TB_SPAN_TRIALS) {
        sampling.first_trial = first;
        sampling.trials = (uint64_t)fmin((double)(first + TB_SPAN_TRIALS), (double)spans->end_trial);
        tb_totals totals = tb_totals_new(spans->arena, sampling.models[0]);
        if (!tb_sample(&sampling, &quiet, &totals, error))
            return false;
        tb_append(spans->arena, sampled, write_span(spans->arena, sampling.models[0], &totals));
        tb_tell_progress(runtime, (double)(sampling.trials - spans->first_trial),
                         (double)(spans->end_trial - spans->first_trial));
    }
    spans->sampled = sampled;
    return tb_fail(error, TB_ERROR_STOPPED, "", "the other trials belong to other pieces");
}

static bool fail_to_fit(tb_error *error)
{
    return tb_fail(error, "conflict", "", "the parts of this job do not fit together; run it again");
}

bool tb_sample_spans(tb_spans *spans, const tb_sampling *sampling, const tb_runtime *runtime, tb_totals *totals,
                     tb_error *error)
{
    if (spans->end_trial > 0)
        return sample_piece(spans, *sampling, runtime, error);
    const tb_model *model = sampling->models[0];
    if (spans->measure_count != model->measure_count || spans->counter_count != model->counter_count)
        return fail_to_fit(error);
    *totals = spans->sum;
    return true;
}

static bool add_span(tb_spans *spans, const tb_value *tallies, const tb_value *counters)
{
    if (!tallies || !counters)
        return false;
    if (!spans->sum.tallies) {
        spans->measure_count = tallies->count / TALLY_NUMBERS;
        spans->counter_count = counters->count;
        spans->sum.tallies = TB_ARRAY(spans->arena, tb_tally, spans->measure_count);
        spans->sum.counters = TB_ARRAY(spans->arena, double, spans->counter_count);
    }
    if (tallies->count != spans->measure_count * TALLY_NUMBERS || counters->count != spans->counter_count)
        return false;
    for (int i = 0, at = 0; i < spans->measure_count; i++, at += TALLY_NUMBERS)
        tb_tally_merge(&spans->sum.tallies[i],
                       (tb_tally){total_at(tallies, at), total_at(tallies, at + 1), total_at(tallies, at + 2)});
    for (int i = 0; i < spans->counter_count; i++)
        spans->sum.counters[i] += total_at(counters, i);
    return true;
}

bool tb_add_spans(tb_spans *spans, const tb_value *sampled, tb_error *error)
{
    for (int i = 0; sampled && i < sampled->count; i++)
        if (!add_span(spans, tb_get(sampled->items[i], "tallies"), tb_get(sampled->items[i], "counters")))
            return fail_to_fit(error);
    return sampled || fail_to_fit(error);
}
