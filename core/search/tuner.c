// One dimension goes to the line search (search.c) and several to the joint search (joint.c), exactly if that fits and
// else all over again by sampling. Where the goals are missed and the step was the tune's own choice, the grid is
// refined tenfold and the search closes in again from the points it has. A finer grid is kept only if it did better, so
// a true jump is reported in round numbers. One dimension is refined up to six times, and several up to three.
//
// Sampled points play the same trials (common random numbers), as many of them as race.c finds each to be worth. A
// search keeps no state to resume from: run again, it asks for the same spots and the journal has them.
#include "search/tuner.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "search/race.h"

enum { MOST_REFINEMENTS = 6, MOST_JOINT_REFINEMENTS = 3, FEWEST_STEPS_TO_A_PEAK = 10 };

// Well inside what a direct request is allowed. The seconds are guessed from counts, never read from a clock, and since
// the guess knows the length of a duel only, turns are counted too.
static const double cheap_work = 3e8, cheap_turns = 1e8, cheap_seconds = 2;

const tb_point *tb_tuner_beside(const tb_tuner *tuner, int dimension, int offset)
{
    return tb_search_find(&tuner->lines[dimension], tuner->chosen.at[dimension] + offset);
}

static bool stands_at(const tb_probe *probe, tb_changes changes)
{
    bool is_same = probe->changes.count == changes.count;
    for (int i = 0; is_same && i < changes.count; i++) {
        const tb_change *own = &probe->changes.items[i], *wanted = &changes.items[i];
        is_same = own->place == wanted->place && own->value == wanted->value && own->number == wanted->number;
    }
    return is_same;
}

bool tb_tuner_move(tb_tuner *tuner, tb_spot spot)
{
    tb_changes changes = {tuner->room, 0};
    for (int i = 0; i < tuner->dimensions.count; i++)
        tb_axis_add_changes(&tuner->dimensions.items[i].axis, spot.at[i], &changes);
    tb_probe *probe = &tuner->study->probe;
    return (probe->prepared && stands_at(probe, changes)) || tb_probe_move(probe, changes, tuner->study->error);
}

bool tb_tuner_measure(tb_tuner *tuner, tb_spot spot, const tb_settings *settings, tb_point *point)
{
    tb_study *study = tuner->study;
    tb_workplace at = tb_study_workplace(study, study->arena);
    if (tuner->races && settings->trials >= tb_block_trials(study->probe.model))
        at.runtime = tuner->runtime;
    tb_outcome *outcome = TB_NEW(study->arena, tb_outcome);
    if (!tb_tuner_move(tuner, spot) || !tb_measure_variant(&study->probe, settings, at, outcome) ||
        !tb_score(&tuner->goals, study->probe.model, outcome, study->settings.trials, at, point))
        return false;
    point->found = outcome;
    for (int i = 0; i < tuner->dimensions.count; i++)
        point->distance += tb_dimension_distance(&tuner->dimensions.items[i], spot.at[i]);
    return true;
}

static double expected_evaluations(const tb_dimensions *dimensions)
{
    double size = tb_dimensions_size(dimensions);
    bool whole = size <= TB_WHOLE_POINTS && (dimensions->count > 1 || dimensions->items[0].axis.count > 0);
    return whole ? size : TB_USUAL_EVALUATIONS_A_DIMENSION * dimensions->count * dimensions->count;
}

// False position gains about two bisections a step. Until a goal is bracketed there is no telling how far off it is.
static double steps_to_close_in(const tb_search *line)
{
    const tb_point *points = line->points;
    for (int i = 1; i < line->count; i++)
        if (tb_points_straddle(&points[i - 1], &points[i], 0))
            return 1 + log2((double)(points[i].position - points[i - 1].position)) / 2;
    return TB_USUAL_EVALUATIONS_A_DIMENSION / 2.0;
}

// A guess, for the meter. A search that has outrun it is taken to have a quarter as far again to go.
static double evaluations_left(const tb_tuner *tuner)
{
    double size = tb_dimensions_size(&tuner->dimensions), done = tuner->measured;
    double expected = expected_evaluations(&tuner->dimensions);
    if (tuner->study->settings.script)
        return fmax(1, log2(size) + 1 - done);
    if (expected == size && done < size)
        return size - done;
    if (tuner->dimensions.count > 1)
        return fmax(expected - done, 1 + done / 4);
    bool is_scanned = tuner->dimensions.items->axis.count > 0;
    return fmax((is_scanned ? fmax(0, TB_RANGE_SCAN_POINTS - done) : 0) + steps_to_close_in(tuner->lines), done / 4);
}

static bool measure_spot(void *context, tb_spot spot, tb_point *point)
{
    tb_tuner *tuner = context;
    tb_study *study = tuner->study;
    bool is_verified = study->settings.method != TB_METHOD_EXACT;
    if (!tuner->races)
        tb_meter_expect(study->meter, evaluations_left(tuner) + is_verified);
    if (tuner->races ? !tb_race_enter(tuner, spot, point) : !tb_tuner_measure(tuner, spot, &study->settings, point))
        return false;
    double done = ++tuner->measured, expected = expected_evaluations(&tuner->dimensions),
           work = ((const tb_outcome *)point->found)->work;
    tuner->met_stalemate |= point->stalemate;
    tuner->work += work;
    tuner->turns += tb_turns_played(study->probe.model, point->found);
    return tb_study_can_afford(study, tuner->work + work * fmax(0, expected - done));
}

static bool is_cheap(void *context)
{
    const tb_tuner *tuner = context;
    const tb_study *study = tuner->study;
    if (study->settings.method == TB_METHOD_EXACT)
        return tuner->work < cheap_work;
    return tuner->turns < cheap_turns &&
           tuner->measured * tb_guess_seconds(&study->probe, &study->settings) < cheap_seconds;
}

static bool measure_position(void *context, tb_point *point)
{
    const tb_tuner *tuner = context;
    if (!measure_spot(context, (tb_spot){{point->position}}, point))
        return false;
    point->is_accepted = tuner->is_dear && tb_can_home(tuner) && tb_is_near_enough(point) && tuner->lines->count &&
                         !tb_search_best(tuner->lines)->is_accepted;
    return true;
}

static bool approach_on_line(void *context, tb_search *search)
{
    return tb_race_home(context, search);
}

static bool settle_line(void *context, tb_search *search)
{
    return tb_race_line(context, search);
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

// The new points are a list of their own, so a copy of the search made before stays as it was.
static void refine_line(tb_dimension *dimension, tb_search *search)
{
    tb_search coarse = *search;
    tb_dimension_refine(dimension);
    search->points = NULL;
    search->count = 0;
    for (int i = 0; i < coarse.count; i++) {
        tb_point point = coarse.points[i];
        point.position = tb_dimension_refined_position(dimension, point.position);
        tb_search_add(search, point);
    }
    for (int side = 0; side < 2; side++)
        search->ends[side].limit = tb_dimension_refined_position(dimension, search->ends[side].limit);
}

// Being nearer to the present value is no reason for more digits.
static bool is_an_advance(const tb_point *fine, const tb_point *coarse)
{
    tb_point rival = *fine;
    rival.distance = coarse->distance;
    rival.miss += fine->noise;
    return tb_point_is_tuned(fine) || tb_point_is_better(&rival, coarse);
}

// A peak is known well enough once the step is small beside the value.
static bool may_lie_between_steps(const tb_tuner *tuner, const tb_search *search)
{
    const tb_point *best = tb_search_best(search);
    const tb_axis *axis = &tuner->dimensions.items->axis;
    if (tuner->goals.extreme)
        return !best->met && fabs(tb_axis_number(axis, best->position)) < FEWEST_STEPS_TO_A_PEAK * fabs(axis->step);
    bool is_inside = best > search->points && best < search->points + search->count - 1;
    return !tb_point_is_tuned(best) &&
           (tb_search_crossing(search) || (is_inside && tb_search_turning_goal(search) >= 0));
}

static bool try_finer_steps(tb_tuner *tuner, tb_search *search)
{
    tb_dimension *dimension = tuner->dimensions.items, kept_dimension = *dimension;
    tb_search kept = *search;
    for (int i = 0; tb_dimension_can_refine(dimension) && i < MOST_REFINEMENTS && may_lie_between_steps(tuner, search);
         i++) {
        refine_line(dimension, search);
        tuner->has_homed = false;
        if (!tb_search_close_in(search)) {
            if (!tb_is_refusal(search->error))
                return false;
            *search->error = (tb_error){0}; // nobody asked for the value that the scenario cannot take
            break;
        }
        if (is_an_advance(tb_search_best(search), tb_search_best(&kept))) {
            kept = *search;
            kept_dimension = *dimension;
        }
    }
    tuner->evaluations = search->count;
    *search = kept;
    *dimension = kept_dimension;
    return true;
}

static bool choose_on_line(tb_tuner *tuner, tb_search *search)
{
    if (!tb_search_run(search) || !try_finer_steps(tuner, search))
        return false;
    const tb_point *best = tb_search_best(search);
    tuner->chosen.at[0] = best->position;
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
                   tuner->dimensions.items[0].axis.name);
}

static bool search_one_dimension(tb_tuner *tuner)
{
    const tb_dimension *dimension = tuner->dimensions.items;
    tb_search *search = tuner->lines;
    *search = (tb_search){.measure = measure_position,
                          .approach = tuner->races ? approach_on_line : NULL,
                          .settle = tuner->races ? settle_line : NULL,
                          .context = tuner,
                          .arena = tuner->study->arena,
                          .error = tuner->study->error,
                          .goal_count = tuner->goals.count,
                          .ends = {dimension->ends[0], dimension->ends[1]},
                          .whole = dimension->axis.labels != NULL,
                          .is_dear = tuner->is_dear,
                          .concedes = tuner->is_dear && !tuner->goals.extreme};
    bool found = (tuner->study->settings.script ? bisect_as_the_script_does : choose_on_line)(tuner, search);
    tuner->exhaustive = tb_search_is_exhaustive(search);
    return found;
}

// An end that was left out is drawn in to where answers usually lie, and let out if the best spot presses on it.
static bool reach_further(tb_tuner *tuner, const tb_lattice *lattice)
{
    bool moved = false;
    if (tuner->goals.extreme || tb_lattice_is_tuned(lattice) || lattice->count >= TB_MOST_JOINT_EVALUATIONS)
        return false;
    for (int i = 0; i < tuner->dimensions.count; i++)
        moved |= tb_dimension_reach_further(&tuner->dimensions.items[i], lattice->best->spot.at[i]);
    return moved;
}

static bool refine_dimensions(tb_dimensions *dimensions)
{
    bool refined = false;
    for (tb_dimension *dimension = dimensions->items; dimension < TB_END(dimensions->items, dimensions->count);
         dimension++) {
        if (tb_dimension_can_refine(dimension)) {
            tb_dimension_refine(dimension);
            refined = true;
        }
    }
    return refined;
}

static tb_dimensions copy_dimensions(tb_arena *arena, tb_dimensions dimensions)
{
    return (tb_dimensions){tb_arena_copy(arena, dimensions.items, (size_t)dimensions.count, sizeof(tb_dimension)),
                           dimensions.count};
}

// Goals that pull apart gain a little from every digit, so only meeting them is worth a finer grid.
static bool try_finer_grids(tb_tuner *tuner, tb_lattice *lattice)
{
    tb_lattice coarse = *lattice;
    tb_dimensions coarse_dimensions = copy_dimensions(lattice->arena, tuner->dimensions);
    double miss = INFINITY;
    for (int i = 0; i < MOST_JOINT_REFINEMENTS && !tb_lattice_is_tuned(lattice); i++) {
        bool is_closing = lattice->best->point.miss < miss / 2;
        if (!is_closing || lattice->count >= TB_MOST_JOINT_EVALUATIONS || !refine_dimensions(&tuner->dimensions))
            break;
        miss = lattice->best->point.miss;
        tb_lattice_refine(lattice);
        if (!tb_lattice_close_in(lattice))
            return false;
    }
    if (!tb_lattice_is_tuned(lattice)) {
        tuner->evaluations = lattice->count - coarse.count;
        *lattice = coarse;
        tuner->dimensions = coarse_dimensions;
    }
    return true;
}

static bool search_jointly(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_lattice lattice = {measure_spot,       tuner,         study->arena,        study->error,
                          &tuner->dimensions, &tuner->goals, .is_cheap = is_cheap};
    do {
        if (!tb_lattice_search(&lattice) || !tb_race_lattice(tuner, &lattice))
            return false;
    } while (reach_further(tuner, &lattice));
    if (!tb_lattice_is_tuned(&lattice) && !tuner->goals.extreme && !try_finer_grids(tuner, &lattice))
        return false;
    if (!tb_race_lattice(tuner, &lattice))
        return false;
    tuner->chosen = lattice.best->spot;
    for (int i = 0; i < tuner->dimensions.count; i++)
        if (!tb_lattice_line(&lattice, tuner->chosen, i, &tuner->lines[i]) ||
            (tuner->races && !tb_race_turns(tuner, &tuner->lines[i], tuner->chosen, i)))
            return false;
    tuner->evaluations += lattice.count;
    tuner->exhaustive = lattice.count == tb_dimensions_size(&tuner->dimensions);
    return true;
}

// One number of trials serves all points, so that they share their luck. A rate ends up near its target, whatever it is
// now.
static bool settle_trials(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    tb_settings *settings = &study->settings;
    const tb_goal *goal = tuner->goals.items;
    if (settings->method == TB_METHOD_EXACT || settings->precision == 0)
        return true;
    if (!goal->is_rate)
        return tb_probe_move(&study->probe, (tb_changes){0}, study->error) &&
               tb_settle_trials(&study->probe, settings, tb_study_workplace(study, study->arena));
    double hardest = fmax(goal->low - goal->tolerance, fmin(0.5, goal->high + goal->tolerance));
    return tb_accept_trials(settings, tb_trials_for_rate(hardest, settings->precision), study->error);
}

static bool is_tried_whole(const tb_dimensions *dimensions)
{
    return expected_evaluations(dimensions) == tb_dimensions_size(dimensions) ||
           (dimensions->count == 1 && dimensions->items->axis.labels);
}

int64_t tb_tuner_foreseen(const tb_tuner *tuner)
{
    const tb_dimensions *dimensions = &tuner->dimensions;
    if (tuner->study->settings.script || (tuner->is_dear && dimensions->count == 1 && !dimensions->items->axis.labels))
        return 0;
    if (is_tried_whole(dimensions))
        return (int64_t)tb_dimensions_size(dimensions);
    return dimensions->count == 1 && dimensions->items->axis.count > 0 ? TB_RANGE_SCAN_POINTS : 0;
}

static void describe_foreseen(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    const tb_tuner *tuner = context;
    bool is_whole = is_tried_whole(&tuner->dimensions);
    group->changes[0].items = TB_ARRAY(arena, tb_change, tuner->most_changes);
    for (int i = 0; i < tuner->dimensions.count; i++) {
        const tb_dimension *dimension = &tuner->dimensions.items[i];
        int64_t low = dimension->ends[0].limit, high = dimension->ends[1].limit;
        int64_t position = is_whole ? low + index % (high - low + 1) : tb_scan_position(low, high, (int)index);
        tb_axis_add_changes(&dimension->axis, position, group->changes);
        index /= high - low + 1;
    }
}

// A search asks for one spot at a time, which leaves other workers nothing to do. So those that are foreseen are first
// measured as a batch, only to fill the shared journal. The search meets any failure again. Quick exact answers are
// left out, since the search may soon find them too dear.
static void share_foreseen(tb_tuner *tuner)
{
    tb_study *study = tuner->study;
    const tb_journal *journal = study->runtime->journal;
    if (!journal || !journal->claim ||
        (study->settings.method == TB_METHOD_EXACT && study->settings.effort == TB_EFFORT_QUICK))
        return;
    int64_t count = tb_tuner_foreseen(tuner);
    tb_settings settings = study->settings;
    if (tuner->races) {
        settings.trials = tb_first_trials(settings.trials);
        settings.weight = 0;
    } else {
        tb_meter_expect(study->meter, (double)count + TB_USUAL_EVALUATIONS_A_DIMENSION);
    }
    tb_study_measure(study, (tb_variants){tuner, 0, count, .describe = describe_foreseen, .settings = &settings});
    *study->error = (tb_error){0};
}

static bool search_afresh(tb_tuner *tuner, bool may_race)
{
    tb_study *study = tuner->study;
    tuner->dimensions = copy_dimensions(study->arena, tuner->first_dimensions);
    tuner->measured = tuner->evaluations = 0;
    tuner->met_stalemate = tuner->has_homed = false;
    tuner->leader = (tb_point){0};
    if (!settle_trials(tuner))
        return false;
    tuner->races = may_race && study->settings.method == TB_METHOD_SAMPLED &&
                   tb_first_trials(study->settings.trials) < study->settings.trials;
    tuner->listed = is_tried_whole(&tuner->dimensions) ? tb_tuner_foreseen(tuner) : 0;
    tuner->is_homing = tb_can_home(tuner); // a first look needs only the fewest trials
    if (tuner->races)
        tb_study_guess_runs(study, tb_race_results(tuner));
    share_foreseen(tuner);
    return (tuner->dimensions.count == 1 ? search_one_dimension : search_jointly)(tuner);
}

static bool search_once(tb_study *study, void *data)
{
    tb_tuner *tuner = data;
    if (search_afresh(tuner, true))
        return true;
    if (!tuner->was_misled)
        return false;
    tuner->was_misled = false;
    *study->error = (tb_error){0};
    return search_afresh(tuner, false);
}

void tb_tuner_open(tb_tuner *tuner)
{
    for (int i = 0; i < tuner->dimensions.count; i++)
        tuner->most_changes += tuner->dimensions.items[i].axis.most_changes;
    tuner->first_dimensions = tuner->dimensions;
    tuner->room = TB_ARRAY(tuner->study->arena, tb_change, tuner->most_changes);
}

bool tb_tuner_search(tb_tuner *tuner)
{
    return tb_study_attempt(tuner->study, search_once, tuner);
}
