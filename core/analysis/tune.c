// tune: the values at which metrics come nearest to their targets, and an honest word on how near that is.
#include <math.h>
#include <string.h>

#include "analysis/tuner.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { FEWEST_EVALUATIONS = 3, SURE_EVALUATIONS = 33 };

// A battle's default is left to the dials. A path must follow the scenario's own spelling.
static tb_field what_to_vary(tb_study *study, tb_field request)
{
    tb_field vary = tb_member(request, "vary");
    if (vary.value)
        return vary;
    tb_field scenario = {study->scenario, "scenario", study->arena, study->error};
    const char *kind = tb_read_text(tb_member(scenario, "kind"), "battle");
    if (strcmp(kind, "adventure") == 0)
        vary.value = tb_text(study->arena,
                             tb_member(scenario, "difficultyShift").value ? "difficultyShift" : "difficulty_shift");
    if (strcmp(kind, "contest") == 0)
        tb_fail(study->error, "missing_field", vary.path,
                "say what to tune in a contest: give 'vary' a path such as player.mistakes, "
                "characters.NAME.mistakes or characters.NAME.deck.CARD; sensitivity lists the numbers that matter");
    return vary;
}

static void *read_tune(tb_study *study, tb_field request)
{
    tb_tuner *tuner = TB_NEW(study->arena, tb_tuner);
    tuner->study = study;
    if (!tb_read_goals(study, request, &tuner->goals))
        return NULL;
    tb_field vary = what_to_vary(study, request);
    if (tb_failed(study->error) || !tb_read_dials(study, vary, &tuner->dials))
        return NULL;
    double points = (double)tuner->dials.items[0].axis.count;
    tb_study_expect_runs(study, fmax(FEWEST_EVALUATIONS * tuner->dials.count, fmin(SURE_EVALUATIONS, points)));
    return tuner;
}

// The point so many positions along one dial from the chosen one; NULL if there is none.
static const tb_point *beside(const tb_tuner *tuner, int dial, int offset)
{
    return tb_search_find(&tuner->lines[dial], tuner->chosen.at[dial] + offset);
}

static bool write_point(tb_tuner *tuner, int dial, int offset, tb_value *result)
{
    tb_study *study = tuner->study;
    tb_spot spot = tuner->chosen;
    spot.at[dial] += offset;
    if (!tb_tuner_move(tuner, spot))
        return false;
    tb_value *values = tb_object(study->arena);
    for (int i = 0; i < tuner->dials.count; i++) {
        const tb_axis *axis = &tuner->dials.items[i].axis;
        tb_put(study->arena, values, axis->place ? axis->place->path : axis->name,
               tb_axis_label(study->arena, axis, spot.at[i]));
    }
    tb_put(study->arena, result, "values", values);
    const tb_outcome *outcome = beside(tuner, dial, offset)->found;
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
    for (int i = 0; i < tuner->dials.count; i++) {
        const tb_dial *dial = &tuner->dials.items[i];
        if (dial->axis.place && !isnan(tb_axis_number(&dial->axis, tuner->chosen.at[i])))
            tb_put(arena, types, dial->axis.place->path, tb_text(arena, dial->is_float ? "float" : "integer"));
    }
    tb_put(arena, answer, "types", types);
}

static bool write_neighbours(tb_tuner *tuner, tb_value *answer)
{
    tb_arena *arena = tuner->study->arena;
    tb_value *neighbours = tb_list(arena);
    tb_put(arena, answer, "neighbours", neighbours);
    for (int dial = 0; dial < tuner->dials.count; dial++) {
        for (int offset = -1; offset <= 1; offset += 2) {
            if (!beside(tuner, dial, offset))
                continue;
            tb_value *result = tb_object(arena);
            tb_append(arena, neighbours, result);
            if (!write_point(tuner, dial, offset, result))
                return false;
        }
    }
    return true;
}

// The search favours a point whose luck happened to suit the target, so its own figure is slightly too good.
static bool verify(tb_tuner *tuner, tb_value *answer)
{
    tb_study *study = tuner->study;
    tb_settings settings = study->settings;
    settings.seed = tb_derive_seed(settings.seed, "verification");
    tb_point again = {0};
    if (!tb_tuner_measure(tuner, tuner->chosen, &settings, &again))
        return false;
    tb_value *result = tb_object(study->arena);
    tb_study_write_result(study, study->probe.model, again.found, result);
    tb_put(study->arena, answer, "verification", result);
    if (!tuner->goals.extreme && beside(tuner, 0, 0)->met && !again.met)
        tb_study_warn(study, "not_verified", "trials",
                      "on fresh luck the chosen value misses the target; use more trials, or quote the verification");
    return true;
}

static bool jumps_over_all_missed(const tb_goals *goals, const tb_point *chosen, const tb_point *neighbour)
{
    for (int i = 0; neighbour && i < goals->count; i++)
        if (!tb_goal_is_met(&goals->items[i], &chosen->readings[i]) && !tb_points_straddle(chosen, neighbour, i))
            return false;
    return neighbour != NULL;
}

static bool has_cliff(const tb_tuner *tuner, int dial)
{
    if (tuner->goals.count == 1 && tuner->dials.count == 1)
        return tb_search_crossing(tuner->lines) != NULL;
    return jumps_over_all_missed(&tuner->goals, beside(tuner, 0, 0), beside(tuner, dial, -1)) ||
           jumps_over_all_missed(&tuner->goals, beside(tuner, 0, 0), beside(tuner, dial, 1));
}

// Goals that pull against each other are each crossed somewhere, so only one step across them all is their cliff.
static const char *status_of(const tb_tuner *tuner)
{
    const tb_point *chosen = beside(tuner, 0, 0);
    if (tuner->goals.extreme ? isfinite(chosen->miss) : chosen->met)
        return "tuned";
    for (int dial = 0; dial < tuner->dials.count; dial++)
        if (has_cliff(tuner, dial))
            return "cliff";
    return "unreachable";
}

// A peak is what "max" looks for, so it is worth a warning only if a higher one may have been missed.
static bool check_monotone(const tb_tuner *tuner)
{
    for (int dial = 0; dial < tuner->dials.count; dial++) {
        int goal = tuner->dials.items[dial].unordered ? -1 : tb_search_turning_goal(&tuner->lines[dial]);
        if (goal < 0)
            continue;
        const char *risk =
            tuner->goals.extreme ? "a value not tried may do better" : "other values may meet the target too";
        if (!tuner->goals.extreme || !tuner->exhaustive)
            tb_study_warn(tuner->study, "not_monotone", "vary",
                          tb_format(tuner->study->arena,
                                    "%s both rises and falls along %s, so %s; a table shows the curve",
                                    tuner->goals.items[goal].metric, tuner->dials.items[dial].axis.name, risk));
        return false;
    }
    return true;
}

// On a plateau the nearest value is chosen, and its neighbours then show nothing of the jump.
static void point_out_the_cliff(const tb_tuner *tuner)
{
    tb_arena *arena = tuner->study->arena;
    const tb_axis *axis = &tuner->dials.items->axis;
    const tb_point *before = tb_search_crossing(tuner->lines);
    int64_t chosen = tuner->chosen.at[0];
    if (!before || axis->labels || before->position == chosen || before->position + 1 == chosen)
        return;
    tb_study_warn(tuner->study, "cliff_elsewhere", "vary",
                  tb_format(arena, "%s jumps across the target, from %.4g to %.4g, between %s %.12g and %.12g",
                            tuner->goals.items->metric, before[0].readings->level, before[1].readings->level,
                            axis->name, tb_axis_label(arena, axis, before[0].position)->number,
                            tb_axis_label(arena, axis, before[1].position)->number));
}

// A step that nobody chose can make a cliff of a smooth slope. One of 1 can pass over every value that a share may
// have, and nothing marks a param as a share while it is 0 or 1. NULL if there is no doubt.
static const char *doubt_of_step(const tb_tuner *tuner, int dial, bool is_cliff)
{
    const tb_axis *axis = &tuner->dials.items[dial].axis;
    if (axis->labels || axis->step_given || axis->whole)
        return NULL;
    if (is_cliff)
        return has_cliff(tuner, dial) ? "may be all that makes this a cliff" : NULL;
    bool is_coarse = fabs(axis->step) == 1 && fabs(tb_axis_number(axis, tuner->chosen.at[dial])) <= 1;
    return is_coarse && !beside(tuner, 0, 0)->met ? "may have passed over a better value" : NULL;
}

static void doubt_default_steps(const tb_tuner *tuner, bool is_cliff)
{
    for (int dial = 0; dial < tuner->dials.count; dial++) {
        const tb_axis *axis = &tuner->dials.items[dial].axis;
        const char *doubt = doubt_of_step(tuner, dial, is_cliff);
        if (doubt)
            tb_study_warn(tuner->study, "default_step", axis->field,
                          tb_format(tuner->study->arena,
                                    "%s moved in steps of %g, which %s; if it can take values in between, give a "
                                    "'step' such as %g",
                                    axis->name, fabs(axis->step), doubt, fabs(axis->step) / 100));
    }
}

static double value_at_end(const tb_tuner *tuner, int side)
{
    const tb_search *line = tuner->lines;
    return tb_axis_number(&tuner->dials.items->axis, line->points[side ? line->count - 1 : 0].position);
}

// Empty unless something other than the request ended the search on a side where the target may lie.
static const char *why_it_ended(const tb_tuner *tuner, int side)
{
    const tb_end *end = &tuner->lines->ends[side];
    tb_arena *arena = tuner->study->arena;
    const char *way = side ? "higher" : "lower", *field = side ? "to" : "from";
    if (end->levelled_off)
        return tb_format(arena, "; going %s had stopped changing anything, but '%s' would take it further", way, field);
    if (end->given || tuner->goals.extreme || tb_search_rules_out(tuner->lines, side))
        return "";
    if (fabs(value_at_end(tuner, side)) >= TB_FARTHEST_VALUE)
        return tb_format(arena, "; it goes no %s without '%s'", way, field);
    return tb_format(arena, "; the scenario allows nothing %s, so move that limit or vary something else", way);
}

// What lies past the points tried is unknown, so an answer that falls short says how far they went.
static void tell_of_the_ends(const tb_tuner *tuner)
{
    const char *below = why_it_ended(tuner, 0), *above = why_it_ended(tuner, 1);
    if (*below || *above)
        tb_study_warn(tuner->study, "search_ended", "vary",
                      tb_format(tuner->study->arena, "the search took %s from %.12g to %.12g%s%s",
                                tuner->dials.items->axis.name, value_at_end(tuner, 0), value_at_end(tuner, 1), below,
                                above));
}

static void write_verdict(const tb_tuner *tuner, tb_value *answer)
{
    tb_study *study = tuner->study;
    tb_arena *arena = study->arena;
    const char *status = status_of(tuner);
    bool is_cliff = strcmp(status, "cliff") == 0;
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "status", tb_text(arena, status));
    tb_put(arena, answer, "evaluations", tb_number(arena, tuner->evaluations));
    tb_put(arena, answer, "exhaustive", tb_boolean(tuner->exhaustive));
    tb_put(arena, answer, "monotone", tb_boolean(check_monotone(tuner)));
    if (tuner->goals.count == 1 && tuner->dials.count == 1 && is_cliff)
        point_out_the_cliff(tuner);
    if (study->settings.method != TB_METHOD_CLASSIC)
        doubt_default_steps(tuner, is_cliff);
    if (tuner->dials.count == 1 && !beside(tuner, 0, 0)->met && !is_cliff)
        tell_of_the_ends(tuner);
    if (isnan(beside(tuner, 0, 0)->readings->level))
        tb_study_warn(study, "metric_missing", "target",
                      "no value tried gives this metric at all; a contest, for one, has it only with a `player`");
    if (beside(tuner, 0, 0)->wrong_side)
        tb_study_warn(study, "pick_not_met", "pick",
                      "no value tried is on that side of the target; this is the nearest on the other");
}

static bool run_tune(tb_study *study, void *data, tb_value *answer)
{
    tb_tuner *tuner = data;
    double precision = study->settings.precision; // the search turns it into trials
    if (!tb_tuner_search(tuner) || !write_point(tuner, 0, 0, answer))
        return false;
    write_types(tuner, answer);
    write_verdict(tuner, answer);
    tb_check_precision(study, beside(tuner, 0, 0)->found, precision);
    if (!write_neighbours(tuner, answer) || (study->settings.method != TB_METHOD_EXACT && !verify(tuner, answer)))
        return false;
    tb_tell_progress(study->runtime, tuner->measured + 1, tuner->measured + 1);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "target", "vary", "pick", "tolerance", "for_each", NULL};
const tb_analysis tb_tune = {"tune", fields, read_tune, run_tune, NULL};
