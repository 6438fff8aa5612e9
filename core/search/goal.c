// A goal is an interval of one metric, with a tolerance round it. A result's gap is its signed distance from the
// interval, and its miss is the largest gap of any goal, each counted in its tolerance (the Chebyshev norm), so that a
// miss of at most 1 meets them all. A result whose fights do not end meets nothing, whatever its gaps.
//
// A band's edge, or a target with a `pick`, has no tolerance to absorb luck: a sampled level right on it is truly on
// the wrong side half the time. There the gap is taken from the ends of the level's interval, which draws the search
// inward.
//
// Points are ranked so: one that meets every goal beats one that does not; then the smaller miss wins; then the point
// nearer to the present values, in proportion to them. "max" and "min" compare levels only to the precision of an exact
// answer, and a rate within 1e-9 of 0 or 1 can go no further, so on a plateau the nearest end wins.
#include "search/goal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static const double usual_rate_tolerance = 0.02, usual_share_of_target = 0.05;
static const double share_of_rarer_side = 0.25, certainty_tolerance = 0.0005;
static const double noticeable_timeouts = 0.0005, dragging_turns = 10000;
static const double finest_scale = 1e-100; // any finer, and misses would overflow and all look alike
static const double exactness = 1e-9;
static const double sure_intervals = 1.6; // a little over three standard errors
static const char target_forms[] = TB_PHRASE("a number such as 0.7, a band such as [0.6, 0.8], \"max\" or \"min\"");

static double read_amount(const tb_goal *goal, tb_field field, double low, double fallback)
{
    double amount = tb_read_number(field, low, DBL_MAX, fallback);
    if (goal->is_rate && (amount < 0 || amount > 1))
        tb_field_fail(field, TB_PHRASE("a fraction from 0 to 1 (0.7 or \"70%\" for 70 percent)"));
    return amount;
}

static void read_band(tb_field band, tb_goal *goal)
{
    if (band.value->count != 2 || !tb_item(band, 0).value || !tb_item(band, 1).value) {
        tb_fail(band.error, "invalid_value", band.path, "a band is two numbers, [low, high]");
        return;
    }
    goal->low = read_amount(goal, tb_item(band, 0), -DBL_MAX, 0);
    goal->high = read_amount(goal, tb_item(band, 1), -DBL_MAX, 0);
    if (goal->low > goal->high)
        tb_fail(band.error, "invalid_value", band.path, "a band gives its low end first: [%.12g, %.12g]", goal->high,
                goal->low);
}

static int extreme_named(tb_field target)
{
    if (!tb_field_is(target, TB_TEXT))
        return 0;
    return (strcmp(target.value->text, "max") == 0) - (strcmp(target.value->text, "min") == 0);
}

static void read_target(tb_field target, tb_goals *goals, tb_goal *goal)
{
    int extreme = extreme_named(target);
    double number = 0;
    if (extreme && goals->count > 1) {
        tb_field_fail(target,
                      TB_PHRASE("a number or a band, since \"max\" and \"min\" cannot be weighed against other goals"));
    } else if (extreme) {
        goals->extreme = extreme;
        goal->low = goal->is_rate ? 0 : -INFINITY;
        goal->high = goal->is_rate ? 1 : INFINITY;
    } else if (tb_field_is(target, TB_LIST)) {
        read_band(target, goal);
    } else if (tb_field_is(target, TB_NUMBER) ||
               (tb_field_is(target, TB_TEXT) && tb_spells_number(target.value->text, &number))) {
        goal->low = goal->high = read_amount(goal, target, -DBL_MAX, 0);
    } else {
        tb_field_fail(target, target_forms);
    }
}

// Two points off 50% is the same fight, but two points off 1% is three times as often, or never.
static double usual_tolerance_of_rate(double rate)
{
    double rarer = fmin(rate, tb_round_sum(1, -rate));
    return rarer > 0 ? fmin(usual_rate_tolerance, tb_round_digits(share_of_rarer_side * rarer)) : certainty_tolerance;
}

// A band already says how near is near enough, so only a tolerance that was asked for widens it.
static void read_tolerance(tb_field tolerance, tb_goal *goal)
{
    double size = fabs(goal->low) / 2 + fabs(goal->high) / 2;
    double usual = goal->is_rate ? usual_tolerance_of_rate(size) : tb_round_digits(usual_share_of_target * size);
    goal->tolerance = read_amount(goal, tolerance, 0, goal->low < goal->high ? 0 : usual);
    goal->scale = goal->tolerance > 0 ? fmax(goal->tolerance, finest_scale) : usual > 0 ? usual : usual_share_of_target;
}

static void read_tolerances(tb_field request, tb_goals *goals)
{
    tb_field tolerance = tb_member(request, "tolerance");
    const char *names[TB_MOST_GOALS + 1] = {0};
    for (int i = 0; i < goals->count; i++)
        names[i] = goals->items[i].metric;
    bool one_each = tb_field_is(tolerance, TB_OBJECT) && tb_read_object(tolerance, names);
    for (int i = 0; i < goals->count; i++)
        read_tolerance(one_each ? tb_member(tolerance, names[i]) : tolerance, &goals->items[i]);
}

static void check_extreme(tb_field request, tb_goals *goals)
{
    tb_field tolerance = tb_member(request, "tolerance");
    if (tolerance.value || goals->pick != TB_PICK_NEAREST)
        tb_fail(request.error, "invalid_value", tolerance.value ? "tolerance" : "pick",
                "this has no meaning for a target of \"max\" or \"min\"; leave it out");
    goals->items[0].scale = 1;
}

// In order of name, but with `metric` first if it is among them.
static void name_goals(tb_field target, const char *metric, tb_goals *goals)
{
    *goals = (tb_goals){.items = {{.metric = metric}}, .count = 1};
    if (!tb_field_is(target, TB_OBJECT))
        return;
    goals->count = tb_read_count(target, TB_OBJECT, TB_MOST_GOALS);
    if (goals->count == 0) {
        tb_field_fail(target, TB_PHRASE("a goal for each metric, such as {\"win_rate\": 0.7, \"avg_turns\": [6, 8]}"));
        return;
    }
    const int *order = tb_sorted_members(target);
    if (!tb_get(target.value, metric))
        goals->items[0].metric = target.value->keys[order[0]];
    for (int i = 0, next = 1; i < goals->count; i++)
        if (strcmp(target.value->keys[order[i]], goals->items[0].metric) != 0)
            goals->items[next++].metric = target.value->keys[order[i]];
}

static void read_each_goal(tb_field target, const tb_model *model, tb_goals *goals)
{
    bool named = tb_field_is(target, TB_OBJECT);
    for (tb_goal *goal = goals->items; goal < TB_END(goals->items, goals->count); goal++) {
        tb_field own = named ? tb_member(target, goal->metric) : target;
        int metric = tb_find_metric(model, goal->metric, named ? own.path : "metric", target.error);
        goal->is_rate = metric >= 0 && model->measures[metric].kind != TB_MEASURE_MEAN;
        read_target(own, goals, goal);
    }
}

static bool suits_script(const tb_goals *goals, const tb_script *script)
{
    const tb_goal *goal = goals->items;
    return goals->count == 1 && goal->low == goal->high && goals->pick != TB_PICK_AT_MOST &&
           strcmp(goal->metric, script->metric) == 0;
}

bool tb_read_goals(tb_study *study, tb_field request, tb_field target, tb_goals *goals)
{
    static const char *const picks[] = {"nearest", "at_least", "at_most", NULL};
    name_goals(target, study->settings.metric, goals);
    if (strcmp(goals->items->metric, study->settings.metric) != 0 && tb_member(request, "metric").value)
        tb_fail(study->error, "invalid_value", "metric", "the target is for '%.100s'; leave 'metric' out",
                goals->items->metric);
    study->settings.metric = goals->items->metric;
    if (tb_failed(study->error) || !tb_probe_move(&study->probe, (tb_changes){0}, study->error))
        return false;
    read_each_goal(target, study->probe.model, goals);
    goals->pick = (tb_goal_side)tb_read_choice(tb_member(request, "pick"), picks, TB_PICK_NEAREST);
    (goals->extreme ? check_extreme : read_tolerances)(request, goals);
    if (study->settings.script && !suits_script(goals, study->settings.script))
        tb_fail(
            study->error, "invalid_value", "method",
            "the classic method finds the last HP with a win_rate above one number; use \"auto\" for anything else");
    return tb_study_open(study, (tb_changes){0});
}

bool tb_read_target(tb_field target, tb_field tolerance, const char *metric, const tb_model *model, tb_goals *goals)
{
    name_goals(target, metric, goals);
    read_each_goal(target, model, goals);
    if (goals->extreme)
        return tb_fail(target.error, "invalid_value", target.path,
                       "only a tune can aim at \"max\" or \"min\"; give a number or a band, such as [0.9, 1]");
    tolerance = (tb_field){tolerance.value, tolerance.value ? tolerance.path : "", target.arena, target.error};
    bool one_each = tb_field_is(tolerance, TB_OBJECT);
    for (tb_goal *goal = goals->items; goal < TB_END(goals->items, goals->count); goal++)
        read_tolerance(one_each ? tb_member(tolerance, goal->metric) : tolerance, goal);
    return !tb_failed(target.error);
}

tb_interval tb_goal_band(const tb_goal *goal)
{
    tb_interval band = {tb_round_sum(goal->low, -goal->tolerance), tb_round_sum(goal->high, goal->tolerance)};
    return goal->is_rate ? (tb_interval){fmax(0, band.low), fmin(1, band.high)} : band;
}

// Levels that differ by less than exact answers can tell apart must tie, or the last digit would choose the value.
static double level_to_rank(const tb_goal *goal, double level)
{
    if (goal->is_rate && fmin(level, 1 - level) <= exactness)
        return round(level);
    double grain = exactness;
    while (10 * grain <= exactness * fabs(level) && isfinite(level))
        grain *= 10;
    return round(level / grain) * grain;
}

// An extreme is reached only where the metric can go no further, as with a rate of 1.
static double gap_of(const tb_goals *goals, const tb_goal *goal, double level)
{
    if (isnan(level))
        return NAN;
    if (goals->extreme)
        return level_to_rank(goal, level) == (goals->extreme > 0 ? goal->high : goal->low) ? 0 : -goals->extreme;
    return level < goal->low    ? tb_round_sum(level, -goal->low)
           : level > goal->high ? tb_round_sum(level, -goal->high)
                                : 0;
}

static bool is_on_wrong_side(const tb_goals *goals, double gap)
{
    return (goals->pick == TB_PICK_AT_LEAST && gap < 0) || (goals->pick == TB_PICK_AT_MOST && gap > 0);
}

// An interval that is wider than a band has no gap when it overhangs both ends alike.
static double cautious_gap(const tb_goals *goals, const tb_goal *goal, double level, tb_figure figure)
{
    if (goals->extreme || isnan(level + figure.low + figure.high))
        return gap_of(goals, goal, level);
    if (goal->low < goal->high && goal->tolerance == 0)
        return fmin(0, figure.low - goal->low) + fmax(0, figure.high - goal->high);
    if (goals->pick == TB_PICK_AT_LEAST)
        level = fmax(figure.low, level - goal->tolerance / 2);
    if (goals->pick == TB_PICK_AT_MOST)
        level = fmin(figure.high, level + goal->tolerance / 2);
    return gap_of(goals, goal, level);
}

static void weigh(const tb_goals *goals, const tb_goal *goal, const tb_reading *reading, tb_point *point)
{
    double miss =
        goals->extreme ? -goals->extreme * level_to_rank(goal, reading->level) : fabs(reading->gap) / goal->scale;
    point->miss = fmax(point->miss, isnan(miss) ? INFINITY : fmin(miss, DBL_MAX));
    point->noise = fmax(point->noise, reading->noise / goal->scale);
    point->met = point->met && reading->met;
    point->wrong_side = point->wrong_side || is_on_wrong_side(goals, gap_of(goals, goal, reading->level));
    point->doubtful = point->doubtful || is_on_wrong_side(goals, reading->gap);
}

// Of the interval of a sampled figure, the level nearest to the goal is the one to give the benefit of the doubt.
static bool is_clearly_missed(const tb_goals *goals, const tb_goal *goal, tb_figure figure)
{
    double gap = gap_of(goals, goal, fmax(figure.low, fmin(figure.high, goal->low)));
    return !goals->extreme && (fabs(gap) > goal->tolerance || is_on_wrong_side(goals, gap));
}

// NaN if this kind of game has no such metric.
static tb_figure figure_named(const tb_model *model, const tb_outcome *outcome, const char *metric)
{
    for (int i = 0; i < model->metric_count; i++)
        if (strcmp(model->measures[i].name, metric) == 0)
            return outcome->figures[i];
    return (tb_figure){NAN, NAN, NAN, 0};
}

double tb_turns_played(const tb_model *model, const tb_outcome *outcome)
{
    return outcome->trials * fmax(1, figure_named(model, outcome, "avg_turns").mean);
}

// A limit that the designer wrote is a rule of the game, as a boss's timer is, so long as some fights end within it.
static bool is_stalemate(const tb_goals *goals, const tb_model *model, double timeouts)
{
    for (int i = 0; i < goals->count; i++)
        if (strcmp(goals->items[i].metric, "timeout_rate") == 0)
            return false;
    return timeouts >= noticeable_timeouts &&
           (timeouts > 1 - noticeable_timeouts || model->horizon.limit != TB_LIMIT_GIVEN);
}

tb_judgement tb_judge_target(const tb_goals *goals, const tb_model *model, const tb_outcome *outcome)
{
    tb_judgement judged = {.stalemate = is_stalemate(goals, model, figure_named(model, outcome, "timeout_rate").mean)};
    judged.met = !judged.stalemate;
    bool is_refuted = judged.stalemate;
    for (int i = 0; i < goals->count; i++) {
        const tb_goal *goal = &goals->items[i];
        tb_figure figure = figure_named(model, outcome, goal->metric);
        tb_interval band = tb_goal_band(goal);
        judged.missed[i] = !(fabs(gap_of(goals, goal, tb_round_digits(figure.mean))) <= goal->tolerance);
        judged.met = judged.met && !judged.missed[i];
        bool is_inside = tb_round_digits(figure.low) >= band.low && tb_round_digits(figure.high) <= band.high;
        is_refuted = is_refuted || isnan(figure.mean) || figure.high < band.low || figure.low > band.high;
        judged.uncertain = judged.uncertain || (outcome->trials > 0 && !is_inside);
    }
    judged.uncertain = judged.uncertain && !is_refuted;
    return judged;
}

static double least_of(tb_figure figure)
{
    return figure.mean - sure_intervals * (figure.mean - figure.low);
}

static double most_of(tb_figure figure)
{
    return figure.mean + sure_intervals * (figure.high - figure.mean);
}

// The gap at some level, with the interval that all the trials would give. The figure has had this share of them.
static double final_gap(const tb_goals *goals, const tb_goal *goal, double level, tb_figure figure, double share)
{
    if (share < 1)
        figure = (tb_figure){level, level - sqrt(share) * (figure.mean - figure.low),
                             level + sqrt(share) * (figure.high - figure.mean), figure.count};
    return cautious_gap(goals, goal, level, figure);
}

// Takes the level within a rough reading's bounds that suits the goal best. Without bounds, any level may be true.
static void weigh_hope(const tb_goals *goals, const tb_goal *goal, tb_figure figure, double share, tb_point *hope)
{
    double aim = !goals->extreme ? goal->low : goals->extreme > 0 ? goal->high : goal->low;
    double level = fmax(least_of(figure), fmin(most_of(figure), aim));
    double below = final_gap(goals, goal, least_of(figure), figure, share);
    double above = final_gap(goals, goal, most_of(figure), figure, share);
    tb_reading reading = {level, .gap = below > 0 ? below : above < 0 ? above : 0};
    reading.met = fabs(gap_of(goals, goal, level)) <= goal->tolerance;
    if (isfinite(level))
        weigh(goals, goal, &reading, hope);
    hope->is_placed = hope->is_placed && below == 0 && above == 0;
}

bool tb_score(const tb_goals *goals, const tb_model *model, const tb_outcome *outcome, double all_trials,
              tb_workplace at, tb_point *point)
{
    tb_reading *readings = TB_ARRAY(at.arena, tb_reading, goals->count);
    *point = (tb_point){point->position, readings, .miss = -INFINITY, .met = true, .trials = outcome->trials};
    tb_point hope = {.miss = -INFINITY, .met = true, .is_placed = true};
    double share = outcome->trials > 0 ? outcome->trials / all_trials : 1;
    for (int i = 0; i < goals->count; i++) {
        int metric = tb_find_metric(model, goals->items[i].metric, "target", at.error);
        if (metric < 0)
            return false;
        tb_figure figure = outcome->figures[metric];
        double level = i == 0 ? outcome->metric.mean : tb_round_digits(figure.mean);
        double noise = outcome->trials > 0 ? (figure.high - figure.low) / 2 : exactness * fmax(1, fabs(level));
        const tb_goal *goal = &goals->items[i];
        double gap = gap_of(goals, goal, level);
        readings[i] =
            (tb_reading){level, noise, gap, fabs(gap) <= goal->tolerance, level - noise, level + noise, level};
        if (outcome->trials > 0) {
            readings[i].gap = final_gap(goals, goal, level, figure, share);
            readings[i].least = least_of(figure);
            readings[i].most = most_of(figure);
            point->refuted = point->refuted || is_clearly_missed(goals, goal, figure);
        }
        weigh(goals, goal, &readings[i], point);
        if (share < 1)
            weigh_hope(goals, goal, figure, share, &hope);
    }
    tb_figure timeouts = figure_named(model, outcome, "timeout_rate");
    point->stalemate = is_stalemate(goals, model, timeouts.mean);
    point->turns = fmax(0, figure_named(model, outcome, "avg_turns").mean);
    point->drags = point->turns >= dragging_turns;
    point->met = point->met && !point->stalemate;
    if (share < 1) {
        hope.stalemate = is_stalemate(goals, model, least_of(timeouts));
        hope.met = hope.met && !hope.stalemate;
        point->is_placed = goals->extreme ? !hope.met : hope.is_placed || hope.miss > 0;
        point->hope = tb_arena_copy(at.arena, &hope, 1, sizeof hope);
    }
    return true;
}
