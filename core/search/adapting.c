// Learning a player at every point would cost a tune some thirty trainings. So this is a fixed-point iteration: hold
// the player still and search on few trials, learn the chosen fight starting from that player, and search again. It
// ends once the fight that the player learnt is as good as the one chosen, and a last search has all the trials.
//
// A held player does worse than one who adapts, and by more the further off the fight is. So the values come in from
// the easy side, and a target that seems to fall between two steps is tried with a player who learnt the other one.
//
// For the same reason a target that seems out of reach is tried with a player who learnt the end of the line that comes
// nearest, or each end if the held player cannot tell them apart.
//
// A player who came from far off may be better or worse than the one that an `evaluate` of the chosen values learns
// from nothing. That one has the last word: if it misses a target that was met, or reaches one that was not, it is held
// still in its turn, and the search runs again.
#include "search/adapting.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// For the meter, in searches: what a first training takes, a later one, and the whole tune as a rule.
static const double first_training = 4, later_training = 2, usual_whole = 16;

typedef struct adapting {
    tb_tuner *tuner;
    tb_changes taught; // the fight that the held player learnt
    double spent;      // in searches
    bool has_crossed;
    bool has_learnt_end[2]; // downward, then upward
} adapting;

static void expect(adapting *state, double next)
{
    tb_meter_expect(state->tuner->study->meter, fmax(usual_whole - state->spent, next + 2));
    state->spent += next;
}

// Gives in `is_new` whether that took another player, which it does not where only `mistakes` differ.
static bool learn_at(adapting *state, tb_tuner *seen, tb_spot spot, bool *is_new)
{
    tb_study *study = state->tuner->study;
    tb_settings settings = study->settings;
    if (!tb_tuner_move(seen, spot))
        return false;
    tb_changes changes = study->probe.changes;
    state->taught.items = tb_arena_copy(study->arena, changes.items, (size_t)changes.count, sizeof(tb_change));
    state->taught.count = changes.count;
    *is_new = false;
    if (!tb_model_learns(study->probe.model))
        return true;
    expect(state, settings.weight = settings.coaching.start ? later_training : first_training);
    const tb_learnt *learnt = tb_learn_fight(&study->probe, &settings, tb_study_workplace(study, study->arena));
    *is_new = learnt != settings.coaching.start;
    study->settings.coaching.start = learnt;
    study->settings.coaching.held = TB_ALL_HELD;
    return learnt || tb_blame(state->taught, study->error);
}

// A search takes the meter for its own, so it is given one that is a single result of the tune's.
static bool search(adapting *state, tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_meter part, *whole = study->meter;
    expect(state, 1);
    tb_meter_start(study->meter = &part, study->runtime, whole);
    double seconds = study->thread_seconds;
    study->thread_seconds *= usual_whole;
    bool found = tb_tuner_search(tuner);
    study->thread_seconds = seconds;
    study->meter = whole;
    return found;
}

// Whether the held player does about the same in the fight that it learnt as in the chosen one.
static bool compare_with_taught(const adapting *state, const tb_tuner *seen, bool *is_near)
{
    tb_study *study = seen->study;
    tb_workplace at = tb_study_workplace(study, study->arena);
    const tb_point *chosen = tb_tuner_beside(seen, 0, 0);
    tb_settings settings = study->settings;
    settings.weight = 0;
    tb_outcome outcome;
    tb_point taught = {0};
    if (!tb_probe_move(&study->probe, state->taught, at.error) ||
        !tb_measure_variant(&study->probe, &settings, at, &outcome) ||
        !tb_score(&seen->goals, study->probe.model, &outcome, settings.trials, at, &taught))
        return false;
    *is_near = fabs(outcome.figures->mean - ((const tb_outcome *)chosen->found)->figures->mean) <= TB_NEAR_ENOUGH;
    for (int i = 0; i < seen->goals.count; i++) {
        double level = chosen->readings[i].level, scale = seen->goals.items[i].is_rate ? 1 : fabs(level);
        *is_near &= !(fabs(taught.readings[i].level - level) > TB_NEAR_ENOUGH * scale);
    }
    return true;
}

// Then a player who had learnt the chosen fight would only be further from the target.
static bool wins_too_often(const tb_tuner *seen)
{
    return seen->goals.count == 1 && tb_same_text(seen->goals.items->metric, "win_rate") &&
           tb_tuner_beside(seen, 0, 0)->readings->gap > 0;
}

// The end of a line that falls short which is yet to be learnt, or -1.
static int end_to_learn(const adapting *state, const tb_search *line)
{
    const tb_point *ends[2] = {tb_search_hopeful_end(line, 0), tb_search_hopeful_end(line, 1)};
    for (int side = 1; side >= 0; side--) {
        const tb_point *own = ends[side], *other = ends[!side];
        if (own && !state->has_learnt_end[side] && (!other || own->miss <= other->miss))
            return side;
    }
    return -1;
}

// Searches, and learns the fight that this points to unless the player is settled.
static bool steer(adapting *state, int round, bool *is_settled)
{
    tb_tuner rough = *state->tuner;
    bool is_near = false, is_new = false;
    if (!search(state, &rough))
        return false;
    tb_spot next = rough.chosen;
    const tb_search *line = rough.lines;
    if (!compare_with_taught(state, &rough, &is_near))
        return false;
    if (line->concedes && tb_search_falls_short(line) &&
        (tb_search_hopeful_end(line, 0) || tb_search_hopeful_end(line, 1))) {
        int side = is_near && wins_too_often(&rough) ? -1 : end_to_learn(state, line);
        *is_settled = side < 0;
        if (*is_settled)
            return true;
        state->has_learnt_end[side] = true;
        next.at[0] = tb_search_hopeful_end(line, side)->position;
        return learn_at(state, &rough, next, &is_new);
    }
    bool is_met = tb_tuner_beside(&rough, 0, 0)->met;
    const tb_point *cliff = is_met || rough.dimensions.count > 1 ? NULL : tb_search_crossing(rough.lines);
    *is_settled = is_near && (is_met || round > 0);
    if (is_near && cliff && !state->has_crossed && round + 1 < TB_MOST_RELEARNINGS) {
        state->has_crossed = true;
        next.at[0] = cliff->position + (cliff->position == next.at[0]);
    } else if (*is_settled) {
        return true;
    }
    if (!learn_at(state, &rough, next, &is_new))
        return false;
    *is_settled = !is_new && next.at[0] == rough.chosen.at[0];
    return true;
}

// Whether what a new player shows of the chosen values overturns what the held one showed.
static bool overturns(const tb_tuner *tuner, const tb_point *again)
{
    const tb_point *chosen = tb_tuner_beside(tuner, 0, 0);
    if (tb_point_is_tuned(chosen))
        return again->refuted;
    bool has_reached = true;
    for (int i = 0; i < tuner->goals.count; i++)
        has_reached &= again->readings[i].met || tb_points_straddle(chosen, again, i);
    return has_reached && !chosen->met && !again->stalemate;
}

static bool confirm(adapting *state)
{
    tb_tuner *tuner = state->tuner;
    tb_study *study = tuner->study;
    for (int round = 0; round < TB_MOST_CORRECTIONS; round++) {
        if (tuner->goals.extreme)
            return true;
        tb_settings settings = tb_settings_to_verify(study);
        tb_point again = {0};
        expect(state, settings.weight = first_training);
        if (!tb_tuner_measure(tuner, tuner->chosen, &settings, &again))
            return false;
        if (!overturns(tuner, &again))
            return true;
        bool is_new = false;
        study->settings.coaching.start = NULL;
        if (!learn_at(state, tuner, tuner->chosen, &is_new) || !search(state, tuner))
            return false;
    }
    return true;
}

tb_settings tb_settings_to_verify(const tb_study *study)
{
    tb_settings settings = study->settings;
    settings.seed = tb_derive_seed(settings.seed, "verification");
    settings.coaching.start = NULL;
    settings.coaching.held = 0;
    return settings;
}

// Points that are no numbers need not be alike, so each of them has a player of its own.
static bool can_hold(const tb_tuner *tuner)
{
    const tb_study *study = tuner->study;
    for (int i = 0; i < tuner->dimensions.count; i++)
        if (tuner->dimensions.items[i].unordered)
            return false;
    return study->probe.model && tb_model_learns(study->probe.model) && study->settings.method != TB_METHOD_EXACT;
}

bool tb_tuner_adapt(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_tuner_open(tuner);
    if (!can_hold(tuner))
        return tb_tuner_search(tuner);
    study->settings.method = TB_METHOD_SAMPLED;
    tuner->is_dear = true;
    tb_study_guess_runs(study, usual_whole);
    adapting state = {.tuner = tuner};
    tb_spot start = {{0}};
    for (int i = 0; i < tuner->dimensions.count; i++)
        start.at[i] = tb_dimension_start(&tuner->dimensions.items[i]);
    tb_settings asked = study->settings;
    study->settings.precision = 0;
    study->settings.trials = fmin(asked.trials, TB_TRIALS_TO_STEER);
    bool is_settled = false, is_new = false;
    if (!learn_at(&state, tuner, start, &is_new))
        return false;
    for (int round = 0; round < TB_MOST_RELEARNINGS && !is_settled; round++)
        if (!steer(&state, round, &is_settled))
            return false;
    study->settings.precision = asked.precision;
    study->settings.trials = asked.trials;
    return search(&state, tuner) && confirm(&state);
}
