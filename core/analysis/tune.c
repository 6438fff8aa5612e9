// tune: the values at which metrics come nearest to their targets. This file reads the request and writes the answer;
// tuner.c chooses the values, and verdict.c says how near they came.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "search/adapting.h"
#include "search/resolution.h"
#include "search/verdict.h"
#include "variant/game.h"

enum { FEWEST_EVALUATIONS = 3, SURE_EVALUATIONS = 33, MOST_JOURNAL_BYTES = 8 << 20 };

// A path must follow the scenario's own spelling.
static tb_field what_to_vary(tb_study *study, tb_field request)
{
    tb_field vary = tb_member(request, "vary");
    if (vary.value)
        return vary;
    const tb_schema *schema = tb_schema_of(study->scenario);
    for (const char *const *path = schema->tuned; *path; path++) {
        const tb_value *written = tb_get(study->scenario, *path);
        if (!vary.value || (written && written->type != TB_NULL))
            vary.value = tb_text(study->arena, *path);
    }
    if (!vary.value)
        tb_fail(study->error, "missing_field", vary.path, "%s", schema->how_to_tune);
    return vary;
}

static bool read_dimensions(tb_study *study, tb_field request, tb_dimensions *dimensions)
{
    tb_field vary = what_to_vary(study, request);
    if (!tb_failed(study->error) && tb_read_dimensions(study, vary, dimensions))
        return true;
    const char *advice = tb_schema_of(study->scenario)->how_to_tune;
    if (!advice || tb_member(request, "vary").value || !tb_failed_with(study->error, "unknown_path") ||
        strcmp(study->error->path, vary.path) != 0)
        return false;
    *study->error = (tb_error){0};
    return tb_fail(study->error, "unknown_path", vary.path, "%s", advice);
}

// Without one of its own, a request takes the target of the encounter that it plays.
static tb_field what_to_aim_at(tb_study *study, tb_field request)
{
    tb_field target = tb_member(request, "target");
    const tb_encounter *encounter = tb_chosen_encounter(study->scenario);
    if (!encounter || !encounter->target || (target.value && target.value != encounter->target))
        return target;
    if (encounter->target->type != TB_OBJECT && strcmp(study->settings.metric, "win_rate") != 0)
        tb_fail(study->error, "invalid_value", "metric", "the target is for '%.100s'; leave 'metric' out", "win_rate");
    return (tb_field){encounter->target, tb_path_key(study->arena, encounter->path, "target"), study->arena,
                      study->error};
}

static void *read_tune(tb_study *study, tb_field request)
{
    tb_tuner *tuner = TB_NEW(study->arena, tb_tuner);
    tuner->study = study;
    if (!tb_read_goals(study, request, what_to_aim_at(study, request), &tuner->goals))
        return NULL;
    if (!read_dimensions(study, request, &tuner->dimensions))
        return NULL;
    double points = (double)tuner->dimensions.items[0].axis.count;
    double sure = fmax(FEWEST_EVALUATIONS * tuner->dimensions.count, fmin(SURE_EVALUATIONS, points));
    double usual =
        fmin(tb_dimensions_size(&tuner->dimensions), TB_USUAL_EVALUATIONS_A_DIMENSION * tuner->dimensions.count);
    tb_study_expect_runs(study, study->settings.script ? sure : FEWEST_EVALUATIONS * tuner->dimensions.count);
    tb_study_guess_runs(study, fmax(sure, usual));
    return tuner;
}

static bool write_point(tb_tuner *tuner, int dimension, int offset, tb_value *result)
{
    tb_study *study = tuner->study;
    tb_spot spot = tuner->chosen;
    spot.at[dimension] += offset;
    if (!tb_tuner_move(tuner, spot))
        return false;
    tb_value *values = tb_object(study->arena);
    for (int i = 0; i < tuner->dimensions.count; i++) {
        const tb_axis *axis = &tuner->dimensions.items[i].axis;
        tb_put(study->arena, values, axis->place ? axis->place->path : axis->name,
               tb_axis_label(study->arena, axis, spot.at[i]));
    }
    tb_put(study->arena, result, "values", values);
    const tb_outcome *outcome = tb_tuner_beside(tuner, dimension, offset)->found;
    if (offset == 0)
        tb_study_write_result(study, study->probe.model, outcome, result);
    else // the answer's warnings are about the values chosen
        tb_write_result(study->arena, study->probe.model, outcome, result, tb_list(study->arena));
    return true;
}

static void write_types(const tb_tuner *tuner, tb_value *answer)
{
    tb_arena *arena = tuner->study->arena;
    tb_value *types = tb_object(arena);
    for (int i = 0; i < tuner->dimensions.count; i++) {
        const tb_dimension *dimension = &tuner->dimensions.items[i];
        if (dimension->axis.place && !isnan(tb_axis_number(&dimension->axis, tuner->chosen.at[i])))
            tb_put(arena, types, dimension->axis.place->path,
                   tb_text(arena, dimension->is_float ? "float" : "integer"));
    }
    tb_put(arena, answer, "types", types);
}

static bool write_neighbours(tb_tuner *tuner, tb_value *answer)
{
    tb_arena *arena = tuner->study->arena;
    tb_value *neighbours = tb_list(arena);
    tb_put(arena, answer, "neighbours", neighbours);
    for (int dimension = 0; dimension < tuner->dimensions.count; dimension++) {
        for (int offset = -1; offset <= 1; offset += 2) {
            if (!tb_tuner_beside(tuner, dimension, offset))
                continue;
            tb_value *result = tb_object(arena);
            tb_append(arena, neighbours, result);
            if (!write_point(tuner, dimension, offset, result))
                return false;
        }
    }
    return true;
}

// The search favours a point whose luck happened to suit the target, so its own figure is slightly too good.
static bool verify(tb_tuner *tuner, tb_point *again, tb_value *result)
{
    tb_study *study = tuner->study;
    tb_settings settings = tb_settings_to_verify(study);
    tb_meter_expect(study->meter, 1);
    if (!tb_tuner_measure(tuner, tuner->chosen, &settings, again))
        return false;
    tb_study_write_result(study, study->probe.model, again->found, result);
    return true;
}

static bool answer_tune(tb_study *study, tb_tuner *tuner, tb_value *answer)
{
    double precision = study->settings.precision; // the search turns it into trials
    if (!tb_tuner_adapt(tuner) || !write_point(tuner, 0, 0, answer))
        return false;
    bool is_sampled = study->settings.method != TB_METHOD_EXACT;
    if (study->settings.method == TB_METHOD_SAMPLED && !tb_write_resolution(tuner, answer))
        return false;
    tb_value *verification = tb_object(study->arena);
    tb_point again = {0};
    if (is_sampled && !verify(tuner, &again, verification))
        return false;
    write_types(tuner, answer);
    tb_write_verdict(tuner, is_sampled ? &again : NULL, answer);
    tb_check_precision(study, tb_tuner_beside(tuner, 0, 0)->found, precision);
    if (!write_neighbours(tuner, answer))
        return false;
    if (is_sampled)
        tb_put(study->arena, answer, "verification", verification);
    return true;
}

// A race adds trials to a point through a journal.
static bool run_tune(tb_study *study, void *data, tb_value *answer)
{
    tb_tuner *tuner = data;
    tb_runtime runtime = *study->runtime;
    tb_journal *own = runtime.journal ? NULL : tb_memory_journal_new(MOST_JOURNAL_BYTES);
    runtime.journal = own ? own : runtime.journal;
    tuner->runtime = tb_arena_copy(study->arena, &runtime, 1, sizeof runtime);
    bool answered = answer_tune(study, tuner, answer);
    tb_memory_journal_free(own);
    return answered;
}

// Once the foreseen points are measured, each depends on the last, and workers can share only its trials.
static void cut_tune(tb_study *study, void *plan, tb_cutting *cutting)
{
    cutting->workers = tb_useful_workers(study, fmax(1, (double)tb_tuner_foreseen(plan)));
}

static const char *const fields[] = {TB_COMMON_FIELDS, "target", "vary", "pick", "tolerance", "for_each", NULL};
const tb_analysis tb_tune = {"tune", fields, read_tune, run_tune, cut_tune};
