// balance: one value for each varied number, so that every encounter meets its target at once. This file plays the
// encounters for the search in search/balance/, and writes the answer.
//
// The search overfits its own trials, so its values are then measured on trials that it never saw. Where that
// disagrees, the encounter gets more trials and the search goes on from where it stood, to be checked on new trials
// again. Only such a check can make a balance `tuned`.
//
// Learned players are held still while it searches. A check has each of them learn its changed fight, and where that
// disagrees, the search goes on with the new player in place of more trials.
#include "analysis/balance/balance.h"

#include <math.h>

#include "analysis/balance/plan.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/cost.h"

enum { MOST_CHECKS = 3, TRIALS_GROWTH = 4, USUAL_SURVEYS = 16, SURE_SURVEYS = 2, TRIALS_TO_SEE_AN_END = 2048 };

enum { SMALL_SEARCH_SURVEYS = 6 }; // for the meter, until the search can say what is left

enum { MOST_CHECKS_OF_LEARNERS = 4, USUAL_SURVEYS_OF_LEARNERS = 4 };

static const double trials_to_compile = 2000; // for the meter: compiling a fight takes about as long as so many trials
static const double errors_in_interval = 1.96;

typedef struct check {
    const tb_value *result, *warnings;
    tb_judgement judged;
    double trials; // 0 if exact
} check;

typedef struct own_player {
    tb_arena *arena;
    const tb_learnt *learnt; // NULL if there is none
} own_player;

typedef struct row {
    check before, after;
    int constraint;      // -1 if the search has none for it
    double trials;       // of its check, if that is sampled
    uint64_t checked_at; // a hash of the values and trials of `after`
    bool is_given_up;
    own_player held;    // that the search plays with
    own_player adapted; // that of `after`, if it is another
} row;

typedef struct balancing {
    tb_study *study;
    const tb_balance_plan *plan;
    tb_arena *arena; // of the search
    row *rows;
    int *row_of_constraint;
    tb_balance_problem problem;
    tb_balance_found found;
    double evaluations;
    const tb_balancer *balancer;
    double spent; // by the search, in the meter's results

    tb_design_point *const *samples; // being measured
    int64_t taken;
    int *checked;       // the rows being checked
    const char *stream; // of random numbers, for the check
} balancing;

// Makes room for the values that bear on it.
static tb_changes start_changes(const tb_balanced *own, tb_arena *arena)
{
    tb_changes changes = {TB_ARRAY(arena, tb_change, own->variable_count + 1), 1};
    changes.items[0] = own->encounter->change;
    return changes;
}

static void add_change(const tb_balance_plan *plan, int variable, int64_t position, tb_changes *changes)
{
    double value = tb_position_value(&plan->variables[variable], position);
    if (value != plan->variables[variable].present)
        changes->items[changes->count++] = (tb_change){.place = plan->varied[variable].place, .number = value};
}

// Its work, as a share of that of a check.
static double weight_of(const balancing *state, const tb_design_point *sample)
{
    const row *own = &state->rows[state->row_of_constraint[sample->constraint]];
    double trials = sample->trials > 0 ? sample->trials : own->trials;
    return (trials + trials_to_compile) / (own->trials + trials_to_compile) *
           (own->held.learnt ? 1 - TB_LEARNING_SHARE : 1);
}

// Left are the rest of the search and a check. A search that has run long is likely to run longer than it expects.
static void expect_rest(balancing *state, tb_design_point *const *samples, int count)
{
    double batch = 0;
    for (int i = 0; i < count; i++)
        batch += weight_of(state, samples[i]);
    double full = weight_of(state, &(tb_design_point){.constraint = samples[0]->constraint});
    double searching = fmax(full * tb_balancer_measurements_left(state->balancer), batch + state->spent / 3);
    tb_meter_expect(state->study->meter, searching + state->plan->encounter_count);
    state->spent += batch;
}

static void describe_sample(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    const balancing *state = context;
    const tb_design_point *sample = state->samples[index];
    int position = state->row_of_constraint[sample->constraint];
    const tb_balanced *own = &state->plan->encounters[position];
    group->changes[0] = start_changes(own, arena);
    for (int i = 0; i < own->variable_count; i++)
        add_change(state->plan, own->variables[i], sample->positions[i], group->changes);
    double all = state->rows[position].trials;
    group->settings.precision = 0;
    group->settings.trials = sample->trials > 0 ? sample->trials : all;
    group->settings.weight = weight_of(state, sample);
    if (sample->trials > 0)
        group->settings.method = TB_METHOD_SAMPLED;
    group->settings.coaching.start = state->rows[position].held.learnt;
    group->settings.coaching.held = TB_ALL_HELD;
}

static bool take_sample(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)scratch;
    balancing *state = context;
    tb_design_point *sample = state->samples[index];
    const tb_balanced *own = &state->plan->encounters[state->row_of_constraint[sample->constraint]];
    const tb_outcome *outcome = &measured->outcome;
    sample->is_unusable = tb_judge_target(&own->goals, &own->outline, outcome).stalemate;
    for (int i = 0; i < own->goals.count; i++) {
        int metric = tb_find_metric(&own->outline, own->goals.items[i].metric, "target", state->study->error);
        tb_figure figure = outcome->figures[metric];
        sample->levels[i] = tb_round_digits(figure.mean);
        sample->spreads[i] =
            outcome->trials > 0 ? (figure.high - figure.low) / (2 * errors_in_interval) * sqrt(outcome->trials) : 0;
    }
    state->taken = index + 1;
    return true;
}

// Values that the game refuses are no failure: they show the search where it cannot go.
static bool measure_samples(void *context, tb_design_point *const *samples, int count)
{
    balancing *state = context;
    tb_study *study = state->study;
    expect_rest(state, samples, count);
    state->samples = samples;
    state->evaluations += count;
    for (state->taken = 0; state->taken < count; state->taken++) {
        tb_variants variants = {
            state, state->taken, count, describe_sample, take_sample, &study->probe, .settings = &study->settings};
        tb_arena *scratch = tb_arena_new();
        bool measured = tb_measure_variants(&variants, tb_study_workplace(study, scratch));
        tb_arena_free(scratch);
        if (measured || !tb_is_refusal(study->error))
            return measured;
        *study->error = (tb_error){0};
        samples[state->taken]->is_unusable = true;
    }
    return true;
}

static void describe_check(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    const balancing *state = context;
    const tb_balanced *own = &state->plan->encounters[state->checked[index]];
    group->changes[0] = start_changes(own, arena);
    for (int i = 0; state->found.positions && i < own->variable_count; i++)
        add_change(state->plan, own->variables[i], state->found.positions[own->variables[i]], group->changes);
    group->is_written[0] = true;
    group->settings.seed = tb_derive_seed(group->settings.seed, state->stream);
    group->gives_player = true;
    if (!state->found.positions)
        return;
    const row *seen = &state->rows[state->checked[index]];
    group->settings.coaching.start = NULL; // the player that an `evaluate` of these values learns
    group->settings.precision = 0;
    group->settings.trials = seen->trials;
}

// The new one may be the very player that it replaces.
static void replace_player(own_player *player, const tb_learnt *learnt)
{
    tb_arena *arena = learnt ? tb_arena_new() : NULL;
    own_player copy = {arena, learnt ? tb_copy_learnt(arena, learnt) : NULL};
    tb_arena_free(player->arena);
    *player = copy;
}

static bool take_check(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)scratch;
    balancing *state = context;
    const tb_balanced *own = &state->plan->encounters[state->checked[index]];
    row *to = &state->rows[state->checked[index]];
    *(state->found.positions ? &to->after : &to->before) =
        (check){tb_copy_deep(state->arena, measured->result), tb_copy_deep(state->arena, measured->warnings),
                tb_judge_target(&own->goals, &own->outline, &measured->outcome), measured->outcome.trials};
    if (measured->player && !(to->held.learnt && tb_same_player(to->held.learnt, measured->player)))
        replace_player(to->held.learnt ? &to->adapted : &to->held, measured->player);
    return true;
}

static bool run_checks(balancing *state, int count, int round)
{
    state->stream = tb_format(state->arena, "verification-%d", round);
    state->evaluations += count;
    return tb_study_measure(state->study, (tb_variants){state, 0, count, describe_check, .take = take_check});
}

// An encounter with no target must only stay playable, with fights that end.
static tb_constraint constraint_of(const tb_balanced *own, const row *seen)
{
    tb_constraint constraint = {
        own->variables, own->variable_count, {{true, 0, 1}}, .response_count = own->goals.count ? own->goals.count : 1};
    for (int i = 0; i < own->goals.count; i++) {
        tb_interval band = tb_goal_band(&own->goals.items[i]);
        constraint.responses[i] = (tb_response){own->goals.items[i].is_rate, band.low, band.high};
    }
    constraint.margin_trials = own->goals.count ? seen->trials : fmin(seen->trials, TRIALS_TO_SEE_AN_END);
    constraint.trials = seen->before.trials > 0 ? constraint.margin_trials : 0;
    return constraint;
}

static void pose_problem(balancing *state)
{
    const tb_balance_plan *plan = state->plan;
    tb_balance_problem *problem = &state->problem;
    const tb_settings *settings = &state->study->settings;
    *problem = (tb_balance_problem){plan->variables, plan->variable_count,  .measure = measure_samples,
                                    state,           state->study->runtime, state->study->error};
    problem->constraints = TB_ARRAY(state->arena, tb_constraint, plan->encounter_count + plan->order_count);
    state->row_of_constraint = TB_ARRAY(state->arena, int, plan->encounter_count);
    for (int i = 0; i < plan->encounter_count; i++) {
        row *own = &state->rows[i];
        own->trials =
            settings->precision > 0 ? fmax(own->before.trials, ceil(tb_guess_trials(settings))) : settings->trials;
        own->constraint = -1;
        if (plan->encounters[i].goals.count == 0 && own->before.judged.stalemate)
            continue;
        own->constraint = problem->constraint_count++;
        state->row_of_constraint[own->constraint] = i;
        problem->constraints[own->constraint] = constraint_of(&plan->encounters[i], own);
    }
    for (int i = 0; i < plan->order_count; i++)
        problem->constraints[problem->constraint_count++] = plan->orders[i];
}

// Checks the rows whose values or trials are not those of their last check.
static bool check_values(balancing *state, int round)
{
    int count = 0;
    for (int i = 0; i < state->plan->encounter_count; i++) {
        const tb_balanced *own = &state->plan->encounters[i];
        row *seen = &state->rows[i];
        uint64_t key = (uint64_t)seen->trials;
        bool has_changed = false;
        for (int j = 0; j < own->variable_count; j++) {
            const tb_decision_variable *variable = &state->plan->variables[own->variables[j]];
            int64_t position = state->found.positions[own->variables[j]];
            key = tb_hash_text(key + (uint64_t)position, "position");
            has_changed = has_changed || tb_position_value(variable, position) != variable->present;
        }
        if (round == 0 && !has_changed)
            seen->after = seen->before;
        else if (round == 0 || key != seen->checked_at)
            state->checked[count++] = i;
        seen->checked_at = key;
        seen->is_given_up = false;
    }
    for (int i = 0; i < state->found.conflict_count; i++)
        state->rows[state->row_of_constraint[state->found.conflicts[i].yielding]].is_given_up = true;
    tb_meter_expect(state->study->meter, count + state->plan->encounter_count / 4.0); // the search may have to go on
    return run_checks(state, count, round);
}

// Tells the search what a check has shown it to be wrong about. Gives whether there was anything.
static bool correct(balancing *state, tb_balancer *balancer)
{
    bool is_wrong = false;
    for (row *own = state->rows; own < TB_END(state->rows, state->plan->encounter_count); own++) {
        if (own->constraint < 0)
            continue;
        tb_constraint *constraint = &state->problem.constraints[own->constraint];
        bool is_missed = !own->after.judged.met && (!own->is_given_up || own->after.judged.uncertain);
        bool was_taken_for_exact = constraint->trials == 0 && own->after.trials > 0;
        if (own->adapted.learnt && (!own->after.judged.met || own->is_given_up)) {
            replace_player(&own->held, own->adapted.learnt);
            replace_player(&own->adapted, NULL);
            tb_balancer_forget(balancer, own->constraint);
            is_wrong = true;
            continue;
        }
        if (!is_missed && !was_taken_for_exact && !(own->is_given_up && own->after.judged.met))
            continue;
        is_wrong = true;
        if ((constraint->trials > 0) != (own->after.trials > 0))
            tb_balancer_forget(balancer, own->constraint);
        else
            own->trials = fmin(TB_MOST_TRIALS, TRIALS_GROWTH * own->trials);
        constraint->trials = own->after.trials > 0 ? own->trials : 0;
    }
    return is_wrong;
}

static bool search(balancing *state)
{
    const tb_balance_plan *plan = state->plan;
    for (int i = 0; i < plan->encounter_count; i++)
        state->checked[i] = i;
    tb_meter_expect(state->study->meter, fmin(state->study->runs, SMALL_SEARCH_SURVEYS * plan->encounter_count));
    if (!run_checks(state, plan->encounter_count, 0))
        return false;
    pose_problem(state);
    tb_balancer *balancer = tb_balancer_new(&state->problem, state->arena);
    state->balancer = balancer;
    int most_checks = MOST_CHECKS;
    for (int i = 0; i < plan->encounter_count; i++)
        most_checks = state->rows[i].held.learnt ? MOST_CHECKS_OF_LEARNERS : most_checks;
    for (int round = 0;; round++) {
        if (!tb_balancer_search(balancer, &state->found) || !check_values(state, round))
            return false;
        if (round + 1 == most_checks || !correct(state, balancer))
            return true;
    }
}

static void write_values(const balancing *state, tb_value *answer)
{
    tb_arena *arena = state->study->arena;
    tb_value *values = tb_object(arena), *types = tb_object(arena), *changes = tb_list(arena);
    for (int i = 0; i < state->plan->variable_count; i++) {
        const tb_varied *varied = &state->plan->varied[i];
        double before = state->plan->variables[i].present;
        double after = tb_position_value(&state->plan->variables[i], state->found.positions[i]);
        if (varied->is_pinned)
            continue;
        tb_put(arena, values, varied->place->path, tb_number(arena, after));
        tb_put(arena, types, varied->place->path, tb_text(arena, varied->is_float ? "float" : "integer"));
        if (after == before)
            continue;
        tb_value *change = tb_object(arena);
        tb_put(arena, change, "path", tb_text(arena, varied->place->path));
        tb_put(arena, change, "before", tb_number(arena, before));
        tb_put(arena, change, "after", tb_number(arena, after));
        tb_put(arena, change, "change",
               before != 0 ? tb_number(arena, tb_round_digits((after - before) / fabs(before))) : tb_null());
        tb_append(arena, changes, change);
    }
    tb_put(arena, answer, "values", values);
    tb_put(arena, answer, "types", types);
    tb_put(arena, answer, "changes", changes);
}

static const tb_value *ids_of(const balancing *state, const int *constraints, int count)
{
    tb_value *ids = tb_list(state->study->arena);
    for (int i = 0; i < count; i++)
        tb_append(state->study->arena, ids,
                  tb_text(state->study->arena,
                          state->plan->encounters[state->row_of_constraint[constraints[i]]].encounter->id));
    return ids;
}

// Says what stands in the way of an encounter that is in conflict with no other.
static void explain_alone(const balancing *state, int position)
{
    tb_study *study = state->study;
    const tb_balanced *own = &state->plan->encounters[position];
    const char *id = own->encounter->id, *path = own->encounter->path;
    if (state->rows[position].after.judged.stalemate)
        tb_study_warn(study, "stalemate", path,
                      tb_message(study->arena, "the fights of '%.200s' do not end, so it cannot meet a target", id));
    else if (own->variable_count == 0)
        tb_study_warn(study, "unreachable", path,
                      tb_message(study->arena, "nothing in 'vary' bears on '%.200s'; vary one of its stats", id));
    else
        tb_study_warn(study, "unreachable", path,
                      tb_message(study->arena,
                                 "no values tried put '%.200s' on target even by itself; widen its target, or allow "
                                 "smaller steps, wider ends or more values",
                                 id));
}

// A target that the search met and fresh trials clearly do not is a conflict by itself.
static const tb_value *list_conflicts(const balancing *state)
{
    tb_study *study = state->study;
    tb_value *conflicts = tb_list(study->arena);
    for (int i = state->found.conflict_count - 1; i >= 0; i--) {
        const tb_conflict *conflict = &state->found.conflicts[i];
        tb_append(study->arena, conflicts, ids_of(state, conflict->constraints, conflict->count));
        if (conflict->count == 1)
            explain_alone(state, state->row_of_constraint[conflict->yielding]);
    }
    for (int i = 0; i < state->plan->encounter_count; i++) {
        const row *own = &state->rows[i];
        const tb_encounter *encounter = state->plan->encounters[i].encounter;
        if (own->constraint < 0 || own->is_given_up || own->after.judged.met)
            continue;
        if (!own->after.judged.uncertain)
            tb_append(study->arena, conflicts, ids_of(state, &own->constraint, 1));
        tb_study_warn(
            study, "not_verified", encounter->path,
            tb_message(
                study->arena,
                own->after.judged.uncertain
                    ? "on fresh luck '%.200s' misses its target, though by no more than luck explains; use more trials"
                    : "'%.200s' met its target only by luck, and on fresh luck clearly misses it; use more trials",
                encounter->id));
    }
    if (state->found.is_cut_short)
        tb_study_warn(study, "search_cut_short", "vary",
                      TB_PHRASE("the search used up its evaluations, so a conflict may name too many encounters or too "
                                "few; narrow 'encounters' to look at one more closely"));
    return conflicts;
}

static tb_value *result_of(tb_arena *arena, const check *seen)
{
    return tb_copy_shallow(arena, tb_copy_deep(arena, seen->result));
}

static const tb_value *list_rows(const balancing *state)
{
    tb_arena *arena = state->study->arena;
    tb_value *rows = tb_list(arena);
    for (int i = 0; i < state->plan->encounter_count; i++) {
        const tb_encounter *encounter = state->plan->encounters[i].encounter;
        const row *own = &state->rows[i];
        tb_value *written = tb_object(arena), *before = result_of(arena, &own->before), *at = tb_object(arena);
        tb_put(arena, written, "encounter", tb_text(arena, encounter->id));
        if (state->plan->encounters[i].target) {
            tb_put(arena, written, "target", state->plan->encounters[i].target);
            tb_put(arena, written, "on_target", tb_boolean(own->after.judged.met));
            tb_put(arena, before, "on_target", tb_boolean(own->before.judged.met));
        }
        tb_put(arena, written, "before", before);
        tb_put(arena, written, "after", result_of(arena, &own->after));
        tb_put(arena, at, "encounter", tb_text(arena, encounter->id));
        state->study->place = at;
        tb_study_add_warnings(state->study, own->after.warnings);
        state->study->place = NULL;
        tb_append(arena, rows, written);
    }
    return rows;
}

// An encounter that `encounters` left out is not held to its target, and may have been moved off it.
static void warn_of_others(const balancing *state)
{
    tb_study *study = state->study;
    const tb_balance_plan *plan = state->plan;
    tb_encounters all = tb_read_encounters(study->scenario, (tb_field){NULL, "encounters", state->arena, study->error});
    if (all.count == plan->encounter_count)
        return;
    bool *is_balanced = TB_ARRAY(state->arena, bool, all.count);
    for (int i = 0; i < plan->encounter_count; i++)
        is_balanced[plan->encounters[i].encounter->position] = true;
    tb_places changed = {.items = TB_ARRAY(state->arena, const tb_place *, plan->variable_count)};
    for (int i = 0; i < plan->variable_count; i++)
        if (tb_position_value(&plan->variables[i], state->found.positions[i]) != plan->variables[i].present)
            changed.items[changed.count++] = plan->varied[i].place;
    const tb_reach *reach = tb_find_reach(state->arena, study->scenario, changed, all);
    for (int i = 0; i < changed.count; i++)
        for (int j = 0; j < reach[i].count; j++)
            if (!is_balanced[reach[i].items[j]])
                tb_study_warn(study, "shared_outside", "encounters",
                              tb_message(state->arena,
                                         "the changes also reach encounters that were left out, such as '%.200s' "
                                         "through '%.200s'; survey the whole game with them",
                                         all.items[reach[i].items[j]].id, changed.items[i]->path));
}

static bool run_balance(tb_study *study, void *data, tb_value *answer)
{
    const tb_balance_plan *plan = data;
    tb_arena *arena = tb_arena_new();
    balancing state = {study, plan, arena, TB_ARRAY(arena, row, plan->encounter_count),
                       .checked = TB_ARRAY(arena, int, plan->encounter_count)};
    bool searched = search(&state);
    if (searched) {
        const tb_value *conflicts = list_conflicts(&state);
        tb_put(study->arena, answer, "status", tb_text(study->arena, conflicts->count ? "conflict" : "tuned"));
        tb_put(study->arena, answer, "metric", tb_text(study->arena, study->settings.metric));
        write_values(&state, answer);
        tb_put(study->arena, answer, "conflicts", conflicts);
        tb_put(study->arena, answer, "evaluations", tb_number(study->arena, state.evaluations));
        warn_of_others(&state);
        tb_put(study->arena, answer, "rows", list_rows(&state));
    }
    for (row *own = state.rows; own < TB_END(state.rows, plan->encounter_count); own++) {
        replace_player(&own->held, NULL);
        replace_player(&own->adapted, NULL);
    }
    tb_arena_free(arena);
    return searched;
}

static void *read_balance(tb_study *study, tb_field request)
{
    if (study->settings.script) {
        tb_fail(study->error, "invalid_value", "method",
                "the classic method plays one duel only; use \"auto\" for a balance");
        return NULL;
    }
    tb_balance_plan *plan = tb_read_balance(study, request);
    if (!plan)
        return NULL;
    tb_arena *scratch = tb_arena_new();
    if (!tb_balancer_new(&(tb_balance_problem){plan->variables, plan->variable_count, plan->orders,
                                               .constraint_count = plan->order_count},
                         scratch))
        tb_fail(study->error, "invalid_value", "rising",
                "these values cannot be put in this order within their ends; vary them all, or widen the ends");
    tb_arena_free(scratch);
    tb_study_expect_runs(study, SURE_SURVEYS * plan->encounter_count);
    bool learns = study->probe.model && tb_model_learns(study->probe.model);
    tb_study_guess_runs(study, (learns ? USUAL_SURVEYS_OF_LEARNERS : USUAL_SURVEYS) * plan->encounter_count);
    return plan;
}

// Each round depends on the last, so workers can share only the encounters of one round.
static void cut_balance(tb_study *study, void *plan, tb_cutting *cutting)
{
    cutting->workers = tb_useful_workers(study, ((const tb_balance_plan *)plan)->encounter_count);
}

static const char *const fields[] = {TB_COMMON_FIELDS, "vary", "target", "rising", "tolerance", "encounters", NULL};
const tb_analysis tb_balance = {"balance", fields, read_balance, run_balance, cut_balance};
