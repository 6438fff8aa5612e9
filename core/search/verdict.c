// Only `tuned` values are published unasked, so that status needs all of these: the chosen point meets every goal, on
// the side that `pick` asks for, in fights that end, and fresh luck does not refute it. An extreme must be a peak or a
// real limit, not the place where the search gave up.
#include "search/verdict.h"

#include <math.h>

#include "base/text.h"
#include "model/learner.h"

typedef enum status { TUNED, CLIFF, UNREACHABLE } status;

static const tb_point *chosen_point(const tb_tuner *tuner)
{
    return tb_tuner_beside(tuner, 0, 0);
}

static bool jumps_over_all_missed(const tb_goals *goals, const tb_point *chosen, const tb_point *neighbour)
{
    if (!neighbour || neighbour->stalemate || chosen->stalemate || chosen->met)
        return false;
    for (int i = 0; i < goals->count; i++)
        if (!chosen->readings[i].met && !tb_points_straddle(chosen, neighbour, i))
            return false;
    return true;
}

// Goals that pull against each other are each crossed somewhere, so only one step across them all is their cliff.
static bool has_cliff(const tb_tuner *tuner, int dimension)
{
    if (tuner->goals.count == 1 && tuner->dimensions.count == 1)
        return tb_search_crossing(tuner->lines) != NULL;
    return jumps_over_all_missed(&tuner->goals, chosen_point(tuner), tb_tuner_beside(tuner, dimension, -1)) ||
           jumps_over_all_missed(&tuner->goals, chosen_point(tuner), tb_tuner_beside(tuner, dimension, 1));
}

// The dimension along which an extreme was still improving as far as the search reaches, or NULL.
static const tb_dimension *runaway_dimension(const tb_tuner *tuner)
{
    for (int i = 0; tuner->goals.extreme && !chosen_point(tuner)->met && i < tuner->dimensions.count; i++)
        if (tb_dimension_is_at_reach(&tuner->dimensions.items[i], tuner->chosen.at[i]))
            return &tuner->dimensions.items[i];
    return NULL;
}

static bool is_found(const tb_tuner *tuner)
{
    const tb_point *chosen = chosen_point(tuner);
    if (tuner->goals.extreme)
        return isfinite(chosen->miss) && !chosen->stalemate && !runaway_dimension(tuner);
    return tb_point_is_tuned(chosen);
}

static status status_of(const tb_tuner *tuner, const tb_point *again)
{
    if (is_found(tuner))
        return again && (again->refuted || again->stalemate) ? UNREACHABLE : TUNED;
    for (int dimension = 0; dimension < tuner->dimensions.count; dimension++)
        if (has_cliff(tuner, dimension))
            return CLIFF;
    return UNREACHABLE;
}

// A peak is what "max" looks for, so it is worth a warning only if a higher one may have been missed.
static bool check_monotone(const tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    for (int dimension = 0; dimension < tuner->dimensions.count; dimension++) {
        int goal = tuner->dimensions.items[dimension].unordered ? -1 : tb_search_turning_goal(&tuner->lines[dimension]);
        if (goal < 0)
            continue;
        const char *metric = tuner->goals.items[goal].metric, *name = tuner->dimensions.items[dimension].axis.name;
        if (!tuner->goals.extreme)
            tb_study_warn(study, "not_monotone", "vary",
                          tb_message(study->arena,
                                     "%s both rises and falls along %s, so other values may meet the target too; a "
                                     "table shows the curve",
                                     metric, name));
        else if (!tuner->exhaustive)
            tb_study_warn(
                study, "not_monotone", "vary",
                tb_message(
                    study->arena,
                    "%s both rises and falls along %s, so a value not tried may do better; a table shows the curve",
                    metric, name));
        return false;
    }
    return true;
}

// On a plateau the nearest value is chosen, and its neighbours then show nothing of the jump.
static void point_out_the_cliff(const tb_tuner *tuner)
{
    tb_arena *arena = tuner->study->arena;
    const tb_axis *axis = &tuner->dimensions.items->axis;
    const tb_point *before = tb_search_crossing(tuner->lines);
    int64_t chosen = tuner->chosen.at[0];
    if (!before || axis->labels || before->position == chosen || before->position + 1 == chosen)
        return;
    tb_study_warn(tuner->study, "cliff_elsewhere", "vary",
                  tb_message(arena, "%s jumps across the target, from %.4g to %.4g, between %s %.12g and %.12g",
                             tuner->goals.items->metric, before[0].readings->level, before[1].readings->level,
                             axis->name, tb_axis_number(axis, before[0].position),
                             tb_axis_number(axis, before[1].position)));
}

// Only the designer knows whether the game can take a fraction of a number that is written whole.
static void offer_fractions(const tb_tuner *tuner, status verdict)
{
    for (int i = 0; i < tuner->dimensions.count; i++) {
        const tb_dimension *dimension = &tuner->dimensions.items[i];
        if (dimension->axis.labels || dimension->axis.step_given || dimension->is_count || dimension->is_float)
            continue;
        bool may_be_a_share = fabs(tb_axis_number(&dimension->axis, tuner->chosen.at[i])) <= 1 &&
                              (tb_tuner_beside(tuner, i, -1) || !dimension->stops_at_zero[0] || tuner->goals.extreme);
        if (verdict == CLIFF ? has_cliff(tuner, i) : may_be_a_share && !chosen_point(tuner)->met)
            tb_study_warn(
                tuner->study, "default_step", dimension->axis.field,
                tb_message(tuner->study->arena,
                           "%s is written as a whole number, so it moved in steps of 1; if it can take values "
                           "in between, give a 'step' such as 0.01",
                           dimension->axis.name));
    }
}

static const tb_point *point_at_end(const tb_search *line, int side)
{
    return &line->points[side ? line->count - 1 : 0];
}

// NULL unless something other than the request ended the search on a side where the target may lie.
static const char *why_it_ended(const tb_tuner *tuner, int side)
{
    const tb_dimension *dimension = tuner->dimensions.items;
    const tb_end *end = &tuner->lines->ends[side];
    tb_arena *arena = tuner->study->arena;
    const char *name = dimension->axis.name, *field = side ? "to" : "from";
    double low = tb_axis_number(&dimension->axis, point_at_end(tuner->lines, 0)->position);
    double high = tb_axis_number(&dimension->axis, point_at_end(tuner->lines, 1)->position);
    if (end->levelled_off)
        return tb_message(
            arena, "the search took %s from %.12g to %.12g, until nothing changed any more; '%s' would take it further",
            name, low, high, field);
    if (end->dragged_on)
        return tb_message(
            arena, "the search took %s from %.12g to %.12g, until the fights hardly ended; '%s' would take it further",
            name, low, high, field);
    if (end->given || tuner->goals.extreme || tb_search_rules_out(tuner->lines, side))
        return NULL;
    if (dimension->stops_at_zero[side] && (side ? high : low) == 0)
        return tb_message(arena, "the search took %s from %.12g to %.12g; it does not cross zero without '%s'", name,
                          low, high, field);
    if (fabs(side ? high : low) >= TB_FARTHEST_VALUE)
        return tb_message(arena, "the search took %s from %.12g to %.12g; it goes no further without '%s'", name, low,
                          high, field);
    if (side)
        return tb_message(arena,
                          "the search took %s from %.12g to %.12g; the scenario allows nothing higher, so move that "
                          "limit or vary something else",
                          name, low, high);
    return tb_message(
        arena,
        "the search took %s from %.12g to %.12g; the scenario allows nothing lower, so move that limit or "
        "vary something else",
        name, low, high);
}

// What lies past the points tried is unknown, so an answer that falls short tells of the more promising end.
static void tell_of_the_ends(const tb_tuner *tuner)
{
    int side = point_at_end(tuner->lines, 1)->miss <= point_at_end(tuner->lines, 0)->miss;
    const char *message = why_it_ended(tuner, side);
    message = message ? message : why_it_ended(tuner, !side);
    if (message)
        tb_study_warn(tuner->study, "search_ended", "vary", message);
}

static void tell_of_spots_untried(const tb_tuner *tuner)
{
    if (tuner->evaluations >= TB_MOST_JOINT_EVALUATIONS)
        tb_study_warn(
            tuner->study, "search_cut_short", "vary",
            TB_PHRASE("the search used up its evaluations, so better values may exist; vary fewer values, or give "
                      "narrower ranges or larger steps"));
    else if (!tuner->goals.extreme)
        tb_study_warn(
            tuner->study, "not_exhaustive", "vary",
            TB_PHRASE("only some combinations were tried, so another may yet meet the target; give narrower ranges, "
                      "or try them all in a table"));
}

static void tell_of_the_search(const tb_tuner *tuner, status verdict)
{
    tb_study *study = tuner->study;
    const tb_point *chosen = chosen_point(tuner);
    const tb_dimension *runaway = runaway_dimension(tuner);
    if (runaway)
        tb_study_warn(
            study, "search_ended", "vary",
            tb_message(
                study->arena,
                "%s was still improving as far as the search took %s, so it has no best value; give 'from' and 'to'",
                tuner->goals.items->metric, runaway->axis.name));
    if (tuner->goals.count == 1 && tuner->dimensions.count == 1 && verdict == CLIFF)
        point_out_the_cliff(tuner);
    if (tuner->dimensions.count > 1 && !tuner->exhaustive && !tb_point_is_tuned(chosen))
        tell_of_spots_untried(tuner);
    if (!study->settings.script)
        offer_fractions(tuner, verdict);
    if (tuner->dimensions.count == 1 && !tb_point_is_tuned(chosen) && verdict != CLIFF)
        tell_of_the_ends(tuner);
}

static void tell_of_the_goals(const tb_tuner *tuner, const tb_point *again)
{
    tb_study *study = tuner->study;
    const tb_point *chosen = chosen_point(tuner);
    if (isnan(chosen->readings->level))
        tb_study_warn(
            study, "metric_missing", "target",
            TB_PHRASE("no value tried gives this metric at all; a contest, for one, has it only with a `player`"));
    if (chosen->wrong_side)
        tb_study_warn(study, "pick_not_met", "pick",
                      TB_PHRASE("no value tried is on that side of the target; this is the nearest on the other"));
    if ((tuner->met_stalemate && !is_found(tuner)) || (again && again->stalemate))
        tb_study_warn(
            study, "stalemate", "target",
            TB_PHRASE(
                "at some values the fights do not end, and those cannot meet a target; if running out of turns is "
                "part of the game, give max_turns, and a goal for timeout_rate if every fight may do so"));
    if (!again || tuner->goals.extreme || !tb_point_is_tuned(chosen))
        return;
    if (again->refuted && tb_model_learns(study->probe.model))
        tb_study_warn(study, "not_verified", "learning",
                      TB_PHRASE("a player who learns the chosen values from nothing clearly misses the target; raise "
                                "'learning' so that trainings differ less, or widen the target"));
    else if (again->refuted)
        tb_study_warn(
            study, "not_verified", "trials",
            TB_PHRASE(
                "the chosen values met the target only by luck, and on fresh luck clearly miss it; use more trials"));
    else if (!again->met)
        tb_study_warn(study, "not_verified", "trials",
                      TB_PHRASE("on fresh luck the chosen values miss the target, though by no more than luck "
                                "explains; use more trials"));
}

void tb_write_verdict(const tb_tuner *tuner, const tb_point *again, tb_value *answer)
{
    static const char *const names[] = {[TUNED] = "tuned", [CLIFF] = "cliff", [UNREACHABLE] = "unreachable"};
    tb_arena *arena = tuner->study->arena;
    status verdict = status_of(tuner, again);
    tb_put(arena, answer, "metric", tb_text(arena, tuner->study->settings.metric));
    tb_put(arena, answer, "status", tb_text(arena, names[verdict]));
    tb_put(arena, answer, "evaluations", tb_number(arena, tuner->evaluations));
    tb_put(arena, answer, "exhaustive", tb_boolean(tuner->exhaustive));
    tb_put(arena, answer, "monotone", tb_boolean(check_monotone(tuner)));
    tell_of_the_search(tuner, verdict);
    tell_of_the_goals(tuner, again);
}
