// Racing (Maron and Moore). A point starts with a few hundred trials and climbs a ladder of more, always the first
// trials of the same seed, so that all points share their luck. Whole blocks already played come from the journal. A
// point short of the top is rough, and has a hope: what it would be if luck had gone three standard errors against it.
//
// - A new point climbs until the search can steer by it. On a line that is when its side of the goal is sure, and in a
//   joint search when its miss is known to within a part of itself. In a list that is tried whole, it need not climb.
// - Then the best point climbs for as long as it stays the best, and every other for as long as its hope beats that.
// - The points of a step against the trend climb until the step is sure, or too small for all the trials to show.
//
// So whatever an answer reports has all the trials, and is to the bit what `evaluate` gives there.
//
// A few trials can be wrong beyond their interval, if a rare outcome is large or cannot be played. A climb that shows
// this ends the race, and the tune starts again with all the trials at every point.
#include "search/race.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

enum { FEWEST_TRIALS = 256, FEWEST_FOR_SLOPES = 1024, FIRST_SHARE = 256, MOST_CLOSE_HEATS = 200 };

// For the meter: compiling a point takes about as long as so many trials.
static const double trials_to_compile = 2000;

// A rival must hope to gain this much: of the best point's interval, or of a tolerance if neither can meet the goals.
static const double least_gain_in_noise = 0.25, least_gain_when_unmet = 0.25;

// Less than a block is played again by the next rung, so those rungs are further apart.
static double next_trials(double trials, double all)
{
    double next = trials * (trials < TB_BLOCK_TRIALS ? 4 : 2);
    return 1.5 * next > all ? all : next;
}

double tb_first_trials(double all)
{
    double trials = FEWEST_TRIALS;
    while (next_trials(trials, all) * FIRST_SHARE <= all)
        trials = next_trials(trials, all);
    return 4 * trials <= all ? trials : all;
}

double tb_race_results(const tb_tuner *tuner)
{
    double count = tuner->dimensions.count, all = tuner->study->settings.trials;
    double usual = fmin(1.25 + 3.5 * count * count, 1 + tb_dimensions_size(&tuner->dimensions));
    double points = fmax((double)tb_tuner_foreseen(tuner),
                         fmin(tb_dimensions_size(&tuner->dimensions), TB_USUAL_EVALUATIONS_A_DIMENSION * count));
    return usual + points * (tb_first_trials(all) + trials_to_compile) / all;
}

// By about six standard errors.
static bool contradicts(const tb_tuner *tuner, const tb_point *before, const tb_point *after)
{
    for (int i = 0; i < tuner->goals.count; i++) {
        const tb_reading *was = &before->readings[i], *is = &after->readings[i];
        if (is->least > was->most + (was->most - was->level) || is->most < was->least - (was->level - was->least))
            return true;
    }
    return false;
}

static bool give_up(tb_tuner *tuner)
{
    tuner->was_misled = true;
    *tuner->study->error = (tb_error){0};
    return tb_fail(tuner->study->error, TB_ERROR_STOPPED, "", "the computation was stopped");
}

// A race that has outrun the guess is taken to have a quarter as far again to go, and then its verification.
static bool play(tb_tuner *tuner, tb_spot spot, double trials, tb_point *point)
{
    tb_study *study = tuner->study;
    tb_point before = *point;
    tb_settings settings = study->settings;
    settings.weight = (trials - before.trials + (before.found ? 0 : trials_to_compile)) / settings.trials;
    settings.trials = trials;
    tb_meter_expect(study->meter, fmax(tb_race_results(tuner) - tuner->spent, 1 + settings.weight + tuner->spent / 4));
    tuner->spent += settings.weight;
    if (!tb_tuner_measure(tuner, spot, &settings, point))
        return before.found && tb_is_refusal(study->error) ? give_up(tuner) : false;
    point->is_accepted = before.is_accepted;
    for (int i = 0; before.found && i < tuner->goals.count; i++)
        point->readings[i].first_level = before.readings[i].first_level;
    return !before.found || !contradicts(tuner, &before, point) || give_up(tuner);
}

bool tb_race_advance(tb_tuner *tuner, tb_spot spot, tb_point *point)
{
    double all = tuner->study->settings.trials;
    double first = tuner->races ? tb_first_trials(all) : all;
    return play(tuner, spot, point->found ? next_trials(point->trials, all) : first, point);
}

static bool finish(tb_tuner *tuner, tb_spot spot, tb_point *point)
{
    return !point->hope || play(tuner, spot, tuner->study->settings.trials, point);
}

static bool may_beat(const tb_tuner *tuner, const tb_point *point, const tb_point *best)
{
    if (!point->hope)
        return false;
    tb_point hope = *point->hope;
    hope.distance = point->distance;
    bool is_unmet = !hope.met && !tuner->goals.extreme;
    if (is_unmet && tuner->is_dear)
        return tb_point_is_better(point, best);
    if (hope.miss != best->miss)
        hope.miss += fmax(least_gain_in_noise * best->noise, is_unmet ? least_gain_when_unmet : 0);
    return tb_point_is_better(&hope, best) || tb_point_is_better(point, best);
}

static bool can_steer_by(const tb_tuner *tuner, const tb_point *point)
{
    if (!point->hope || tuner->measured < tuner->listed)
        return true;
    if (tuner->is_homing) // a search ends at a level right on its goal, which few trials hit by chance
        return point->readings->gap != 0;
    if (tuner->dimensions.count == 1)
        return point->is_placed;
    if (point->trials < FEWEST_FOR_SLOPES)
        return false;
    bool is_beaten = tuner->leader.found && !may_beat(tuner, point, &tuner->leader);
    if (tuner->goals.extreme)
        return is_beaten;
    return is_beaten ? point->hope->miss >= point->miss / 2
                     : !point->hope->met && point->hope->miss >= 0.75 * point->miss;
}

bool tb_race_enter(tb_tuner *tuner, tb_spot spot, tb_point *point)
{
    do {
        if (!tb_race_advance(tuner, spot, point))
            return false;
    } while (!can_steer_by(tuner, point));
    if (!point->hope && (!tuner->leader.found || tb_point_is_better(point, &tuner->leader)))
        tuner->leader = *point;
    return true;
}

// The points of a line, or else of a lattice.
typedef struct field {
    tb_search *line;
    tb_lattice *lattice;
    int count;
} field;

static tb_point *point_in(field runners, int index)
{
    return runners.line ? &runners.line->points[index] : &runners.lattice->visits[index]->point;
}

static tb_spot spot_in(field runners, int index)
{
    return runners.line ? (tb_spot){{runners.line->points[index].position}} : runners.lattice->visits[index]->spot;
}

static int best_in(field runners)
{
    int best = 0;
    for (int i = 1; i < runners.count; i++)
        if (tb_point_is_better(point_in(runners, i), point_in(runners, best)))
            best = i;
    return best;
}

// Gives the winner, or -1 on failure. Each heat reads every point, so a long run of them is cut short.
static int race(tb_tuner *tuner, field runners)
{
    for (int heat = 0;; heat++) {
        int best = best_in(runners);
        if (point_in(runners, best)->hope) {
            if (!(heat < MOST_CLOSE_HEATS ? tb_race_advance : finish)(tuner, spot_in(runners, best),
                                                                      point_in(runners, best)))
                return -1;
            if (heat < MOST_CLOSE_HEATS)
                continue;
        }
        double spent = tuner->spent;
        for (int i = 0; i < runners.count; i++) {
            tb_point *rival = point_in(runners, i);
            while (may_beat(tuner, rival, point_in(runners, best)))
                if (!tb_race_advance(tuner, spot_in(runners, i), rival))
                    return -1;
            best = tb_point_is_better(rival, point_in(runners, best)) ? i : best;
        }
        if (tuner->spent == spent)
            return best;
    }
}

// The largest step in one direction (1 up, -1 down) from any point to a later one.
typedef struct step {
    tb_point *from, *to;
    double size;
} step;

// Kadane's algorithm, over rises that are each taken on the same trials.
static step largest_step(tb_search *line, int goal, int direction)
{
    step largest = {0}, latest = {line->points, NULL, 0};
    for (tb_point *point = line->points + 1; point < line->points + line->count; point++) {
        latest.to = point;
        latest.size += direction * tb_points_rise(point - 1, point, goal);
        if (latest.size > largest.size)
            largest = latest;
        if (!(latest.size > 0))
            latest = (step){point, NULL, 0};
    }
    return largest;
}

// How far from its level a point's bounds would lie if it had all the trials.
static double final_margin(const tb_tuner *tuner, const tb_point *point, int goal)
{
    const tb_reading *reading = &point->readings[goal];
    return (reading->most - reading->least) / 2 * sqrt(point->trials / tuner->study->settings.trials);
}

// Whether more trials may yet show a step to be real.
static bool is_open(const tb_tuner *tuner, step seen, int goal)
{
    const tb_reading *from = &seen.from->readings[goal], *to = &seen.to->readings[goal];
    return (seen.from->hope || seen.to->hope) && from->least <= to->most && to->least <= from->most &&
           seen.size > final_margin(tuner, seen.from, goal) + final_margin(tuner, seen.to, goal);
}

// The roughest points of a step go up a rung together, so that they stay on the same trials.
static bool advance_step(tb_tuner *tuner, step seen, tb_spot through, int dimension)
{
    double fewest = INFINITY;
    for (const tb_point *point = seen.from; point <= seen.to; point++)
        fewest = fmin(fewest, point->trials);
    for (tb_point *point = seen.from; point <= seen.to; point++) {
        through.at[dimension] = point->position;
        if (point->trials == fewest && !tb_race_advance(tuner, through, point))
            return false;
    }
    return true;
}

bool tb_race_turns(tb_tuner *tuner, tb_search *line, tb_spot through, int dimension)
{
    bool is_ordered = !tuner->dimensions.items[dimension].unordered;
    for (int goal = 0, heat = 0; is_ordered && goal < tuner->goals.count && tb_search_turning_goal(line) < 0;) {
        step rise = largest_step(line, goal, 1), fall = largest_step(line, goal, -1);
        step lesser = rise.size < fall.size ? rise : fall, greater = rise.size < fall.size ? fall : rise;
        step doubted = !lesser.from || is_open(tuner, lesser, goal) ? lesser : greater;
        if (!doubted.from || !is_open(tuner, doubted, goal) || heat++ >= MOST_CLOSE_HEATS)
            goal++;
        else if (!advance_step(tuner, doubted, through, dimension))
            return false;
    }
    return true;
}

static bool finish_between(tb_tuner *tuner, tb_search *line, int64_t low, int64_t high)
{
    for (int64_t position = low; position <= high; position++) {
        const tb_point *seen = tb_search_find(line, position);
        if (seen && !finish(tuner, (tb_spot){{position}}, &line->points[seen - line->points]))
            return false;
    }
    return true;
}

// On stairs, the end nearest to the present value is wanted, and not wherever a guess happened to land.
static bool is_on_a_stair(const tb_search *line, const tb_point *point)
{
    for (int offset = -1; offset <= 1; offset += 2) {
        const tb_point *other = tb_search_find(line, point->position + offset);
        if (other && other->distance < point->distance && other->miss == point->miss && other->turns == point->turns)
            return true;
    }
    return false;
}

// A cliff is reported with the levels on both its sides.
bool tb_race_line(tb_tuner *tuner, tb_search *line)
{
    for (double spent = -1; spent != tuner->spent;) {
        spent = tuner->spent;
        int best = race(tuner, (field){line, .count = line->count});
        if (best < 0 || !finish_between(tuner, line, line->points[best].position - 1, line->points[best].position + 1))
            return false;
        line->points[best].is_accepted &= !line->points[best].met || !is_on_a_stair(line, &line->points[best]);
        const tb_point *cliff = line->points[best].met ? NULL : tb_search_crossing(line);
        if ((cliff && !finish_between(tuner, line, cliff->position, cliff->position + 1)) ||
            (!tb_search_has_conceded(line) && !tb_race_turns(tuner, line, (tb_spot){0}, 0)))
            return false;
    }
    return true;
}

static bool finish_beside(tb_tuner *tuner, tb_lattice *lattice, tb_spot spot, int dimension, int offset)
{
    const tb_visit *seen = tb_lattice_visit(lattice, tb_lattice_shift(lattice, spot, dimension, offset));
    for (int i = 0; seen && i < lattice->count; i++)
        if (lattice->visits[i] == seen)
            return finish(tuner, seen->spot, &lattice->visits[i]->point);
    return false;
}

bool tb_race_lattice(tb_tuner *tuner, tb_lattice *lattice)
{
    for (double spent = -1; tuner->races && spent != tuner->spent;) {
        spent = tuner->spent;
        int best = race(tuner, (field){.lattice = lattice, lattice->count});
        if (best < 0)
            return false;
        lattice->best = lattice->visits[best];
        for (int i = 0; i < 2 * tuner->dimensions.count; i++)
            if (!finish_beside(tuner, lattice, lattice->visits[best]->spot, i / 2, i % 2 ? 1 : -1))
                return false;
    }
    return true;
}
