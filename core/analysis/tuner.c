#include "analysis/tuner.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

enum { USUAL_EVALUATIONS_A_DIAL = 12 };

bool tb_tuner_move(tb_tuner *tuner, tb_spot spot)
{
    tb_changes changes = {tuner->room, 0};
    for (int i = 0; i < tuner->dials.count; i++)
        tb_axis_add_changes(&tuner->dials.items[i].axis, spot.at[i], &changes);
    return tb_probe_move(&tuner->study->probe, changes, tuner->study->error);
}

bool tb_tuner_measure(tb_tuner *tuner, tb_spot spot, const tb_settings *settings, tb_point *point)
{
    tb_study *study = tuner->study;
    tb_workplace at = {&tuner->runtime, study->arena, study->error};
    tb_outcome *outcome = TB_NEW(study->arena, tb_outcome);
    if (!tb_tuner_move(tuner, spot) || !tb_measure_variant(&study->probe, settings, at, outcome) ||
        !tb_score(&tuner->goals, study->probe.model, outcome, at, point))
        return false;
    point->found = outcome;
    for (int i = 0; i < tuner->dials.count; i++)
        point->distance += tb_dial_distance(&tuner->dials.items[i], spot.at[i]);
    return true;
}

static double expected_evaluations(const tb_dials *dials)
{
    double size = tb_dials_size(dials);
    bool whole = size <= TB_WHOLE_POINTS && (dials->count > 1 || dials->items[0].axis.count > 0);
    return whole ? size : USUAL_EVALUATIONS_A_DIAL * dials->count * dials->count;
}

static bool measure_spot(void *context, tb_spot spot, tb_point *point)
{
    tb_tuner *tuner = context;
    tb_study *study = tuner->study;
    if (!tb_tuner_measure(tuner, spot, &study->settings, point))
        return false;
    double done = ++tuner->measured, expected = expected_evaluations(&tuner->dials), work = study->probe.model->work;
    tb_tell_progress(study->runtime, done, fmax(expected, done) + 1);
    tuner->work += work;
    return tb_study_can_afford(study, tuner->work + work * fmax(0, expected - done));
}

static bool measure_position(void *context, tb_point *point)
{
    return measure_spot(context, (tb_spot){{point->position}}, point);
}

static bool bisect_as_the_script_does(tb_tuner *tuner, tb_search *search)
{
    int64_t low = 0, high = search->ends[1].limit;
    while (high - low > 1) {
        const tb_point *middle = tb_search_visit(search, (low + high) / 2);
        if (!middle)
            return false;
        *(middle->readings->level > tuner->goals.items->low ? &low : &high) = middle->position;
    }
    tuner->chosen.at[0] = low;
    tuner->evaluations = search->count;
    return tb_search_visit(search, low) && tb_search_visit(search, high) &&
           (low == 0 || tb_search_visit(search, low - 1));
}

static bool choose_on_line(tb_tuner *tuner, tb_search *search)
{
    if (!tb_search_run(search))
        return false;
    const tb_point *best = tb_search_best(search);
    tuner->chosen.at[0] = best->position;
    tuner->evaluations = search->count;
    bool settled = best->met || (search->goal_count == 1 && tb_search_crossing(search));
    const tb_error *reason = settled ? NULL : tb_search_was_cut_short(search);
    if (!reason)
        return true;
    if (!tb_failed_with(reason, TB_ERROR_NOT_EXACT)) {
        *search->error = *reason;
        return false;
    }
    return tb_fail(search->error, TB_ERROR_NOT_EXACT, "method",
                   "exact answers stop fitting before '%.200s' brings the target within reach",
                   tuner->dials.items[0].axis.name);
}

static bool search_one_dial(tb_tuner *tuner)
{
    const tb_dial *dial = tuner->dials.items;
    tb_search *search = tuner->lines;
    *search = (tb_search){.measure = measure_position,
                          .context = tuner,
                          .arena = tuner->study->arena,
                          .error = tuner->study->error,
                          .goal_count = tuner->goals.count,
                          .ends = {dial->ends[0], dial->ends[1]},
                          .whole = dial->axis.labels != NULL};
    bool classic = tuner->study->settings.method == TB_METHOD_CLASSIC;
    bool found = (classic ? bisect_as_the_script_does : choose_on_line)(tuner, search);
    tuner->exhaustive = tb_search_is_exhaustive(search);
    return found;
}

static void tell_of_spots_untried(tb_study *study, const tb_lattice *lattice)
{
    if (lattice->count >= TB_MOST_JOINT_EVALUATIONS)
        tb_study_warn(study, "search_cut_short", "vary",
                      "the search used up its evaluations, so better values may exist; vary fewer values, or give "
                      "narrower ranges or larger steps");
    else if (!lattice->goals->extreme)
        tb_study_warn(study, "not_exhaustive", "vary",
                      "only some combinations were tried, so another may yet meet the target; give narrower ranges, "
                      "or try them all in a table");
}

static bool search_jointly(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_lattice lattice = {measure_spot, tuner, study->arena, study->error, &tuner->dials, .goals = &tuner->goals};
    if (!tb_lattice_search(&lattice))
        return false;
    tuner->chosen = lattice.best->spot;
    for (int i = 0; i < tuner->dials.count; i++)
        if (!tb_lattice_line(&lattice, tuner->chosen, i, &tuner->lines[i]))
            return false;
    tuner->evaluations = lattice.count;
    tuner->exhaustive = lattice.count == tb_dials_size(&tuner->dials);
    if (!tuner->exhaustive && !tb_lattice_is_tuned(&lattice))
        tell_of_spots_untried(study, &lattice);
    return true;
}

// All points get the same trials, so that they share their luck. A rate ends up near its target, whatever it is now.
static bool settle_trials(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_settings *settings = &study->settings;
    const tb_goal *goal = tuner->goals.items;
    if (settings->method == TB_METHOD_EXACT || settings->precision == 0)
        return true;
    if (!goal->is_rate)
        return tb_probe_move(&study->probe, (tb_changes){0}, study->error) &&
               tb_settle_trials(&study->probe, settings, (tb_workplace){&tuner->runtime, study->arena, study->error});
    double hardest = fmax(goal->low - goal->tolerance, fmin(0.5, goal->high + goal->tolerance));
    return tb_accept_trials(settings, tb_trials_for_rate(hardest, settings->precision), study->error);
}

static bool search_once(tb_study *study, void *data)
{
    (void)study;
    tb_tuner *tuner = data;
    tuner->measured = 0;
    return settle_trials(tuner) && (tuner->dials.count == 1 ? search_one_dial : search_jointly)(tuner);
}

bool tb_tuner_search(tb_tuner *tuner)
{
    int most_changes = 0;
    for (int i = 0; i < tuner->dials.count; i++)
        most_changes += tuner->dials.items[i].axis.most_changes;
    tuner->room = TB_ARRAY(tuner->study->arena, tb_change, most_changes);
    tuner->runtime = tb_runtime_for_part(tuner->study->runtime);
    return tb_study_attempt(tuner->study, search_once, tuner);
}
