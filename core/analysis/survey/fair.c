// A fight is fair where it ends and its win rate is at least the one asked for. This finds the last fair value before
// the fight turns unfair: the least level, or the most enemy HP. A tune would not do, since of equally good values it
// takes the nearest to the present one.
//
// It is an exponential search from the present value, in both directions by turns because nothing says which way is
// easier, and then a bisection. A direction is given up once the win rate has surely moved the wrong way. All values
// play the same trials (common random numbers), so a sampled curve is about as smooth as the true one.
#include "analysis/survey/fair.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "search/adapting.h"
#include "search/dimension.h"

// Without `from` and `to`, the search goes so many steps, or so many times the present value if that is further.
enum { REACH_STEPS = 100, REACH_TIMES = 20 };

static const double exactness = 1e-9;

typedef struct fair_point {
    int64_t position;
    tb_figure rate; // its ends are its mean if it is exact
    bool is_fair;
} fair_point;

typedef struct fair_search {
    tb_study *study;
    tb_dimension *line;
    double win_rate;
    fair_point start;
    fair_point edges[2]; // the furthest that are like the start: downward, then upward
    int64_t limits[2];
} fair_search;

bool tb_read_fair(tb_study *study, tb_field field, tb_fair *fair)
{
    *fair = (tb_fair){.range = field};
    if (!field.value)
        return true;
    if (!tb_field_is(field, TB_TEXT)) {
        if (!tb_read_object(field, (const char *const[]){"path", "target", "from", "to", "step", NULL}))
            return false;
        tb_value *range = tb_object(study->arena);
        for (int i = 0; i < field.value->count; i++)
            if (strcmp(field.value->keys[i], "target") != 0)
                tb_put(study->arena, range, field.value->keys[i], field.value->items[i]);
        fair->range.value = range;
        fair->target = tb_member(field, "target");
    }
    tb_axes axes = tb_read_axes(study, fair->range, 1);
    if (axes.count)
        fair->axis = axes.items[0];
    return axes.count > 0;
}

double tb_fair_win_rate(tb_field target, const tb_model *model, const tb_goals *own)
{
    const char *metric = model->measures[0].name;
    tb_goals asked;
    if (target.value && !tb_read_target(target, (tb_field){0}, metric, model, &asked))
        return NAN;
    const tb_goals *goals = target.value ? &asked : own;
    bool has_win_rate = goals->count > 0 && strcmp(goals->items->metric, metric) == 0;
    if (target.value && (!has_win_rate || goals->count > 1))
        tb_fail(target.error, "invalid_value", target.path,
                "a fight is fair by its win rate, so give one such as 0.7; for other metrics, use a tune with "
                "'for_each'");
    return has_win_rate ? goals->items->low : NAN;
}

static bool measure(const fair_search *search, int64_t position, fair_point *point)
{
    tb_study *study = search->study;
    tb_change change;
    tb_changes changes = {&change, 0};
    tb_axis_add_changes(&search->line->axis, position, &changes);
    tb_outcome outcome;
    if (!tb_probe_move(&study->probe, changes, study->error) ||
        !tb_measure_variant(&study->probe, &study->settings, tb_study_workplace(study, study->arena), &outcome))
        return false;
    const tb_model *model = study->probe.model;
    tb_goals goals = {{{model->measures[0].name, .is_rate = true, .low = search->win_rate, .high = 1}}, .count = 1};
    double rate = tb_round_digits(outcome.figures[0].mean);
    *point = (fair_point){position, outcome.figures[0], tb_judge_target(&goals, model, &outcome).met};
    point->rate.mean = rate;
    if (outcome.trials == 0)
        point->rate.low = point->rate.high = rate;
    return true;
}

static void set_limits(fair_search *search)
{
    const tb_axis *axis = &search->line->axis;
    double reach = fmax(REACH_STEPS, ceil(REACH_TIMES * fabs(axis->from / axis->step)));
    for (int side = 0; side < 2; side++) {
        const tb_end *end = &search->line->ends[side];
        search->limits[side] = end->given ? end->limit : (int64_t)fmax(-reach, fmin(reach, (double)end->limit));
        search->edges[side] = search->start;
    }
}

static bool leads_away(const fair_point *start, const fair_point *point)
{
    return start->is_fair ? point->rate.low > start->rate.high + exactness
                          : point->rate.high < start->rate.low - exactness;
}

// Takes one stride, which may come to a point unlike the start. A value that nobody asked for and that the scenario
// cannot take only shows where the line ends.
static bool stride_out(fair_search *search, int side, int64_t *stride, fair_point *point)
{
    int64_t direction = side ? 1 : -1, edge = search->edges[side].position, room = llabs(search->limits[side] - edge);
    int64_t length = *stride < room ? *stride : room;
    *point = search->edges[side];
    if (length == 0)
        return true;
    if (!measure(search, edge + direction * length, point)) {
        if (search->line->ends[side].given || !tb_is_refusal(search->study->error))
            return false;
        *search->study->error = (tb_error){0};
        search->limits[side] = edge + direction * (length - 1);
        *stride = (length + 1) / 2;
        return true;
    }
    *stride = 2 * length;
    if (point->is_fair == search->start.is_fair)
        search->edges[side] = *point;
    if (point->is_fair == search->start.is_fair && leads_away(&search->start, point))
        search->limits[side] = point->position;
    return true;
}

// Leaves `near` like the start, and `far` unlike it if any value tried is.
static bool bracket(fair_search *search, fair_point *near, fair_point *far)
{
    int64_t first =
        1 + (int64_t)fabs(tb_axis_number(&search->line->axis, search->start.position) / search->line->axis.step / 8);
    int64_t strides[2] = {first, first};
    *near = *far = search->start;
    for (int side = !search->start.is_fair; far->is_fair == search->start.is_fair; side = !side) {
        if (search->edges[0].position == search->limits[0] && search->edges[1].position == search->limits[1])
            break;
        if (!stride_out(search, side, &strides[side], far))
            return false;
        *near = search->edges[side];
    }
    return true;
}

static bool bisect(const fair_search *search, fair_point *fair, fair_point *unfair)
{
    while (llabs(fair->position - unfair->position) > 1) {
        fair_point middle;
        if (!measure(search, fair->position + (unfair->position - fair->position) / 2, &middle))
            return false;
        *(middle.is_fair ? fair : unfair) = middle;
    }
    return true;
}

static void write_fair(const fair_search *search, const char *status, const fair_point *point, tb_value *row)
{
    tb_arena *arena = search->study->arena;
    tb_put(arena, row, "fair", point ? tb_axis_label(arena, &search->line->axis, point->position) : tb_null());
    tb_put(arena, row, "fair_status", tb_text(arena, status));
    if (point)
        tb_put(arena, row, "fair_win_rate", tb_number(arena, point->rate.mean));
}

// Where every value is fair, the hardest of them is still worth knowing. If they are all alike, that is the lowest.
static const fair_point *harder_edge(const fair_search *search)
{
    const fair_point *edges = search->edges;
    if (fabs(edges[0].rate.mean - edges[1].rate.mean) > exactness)
        return &edges[edges[1].rate.mean < edges[0].rate.mean];
    return &edges[search->line->axis.step < 0];
}

// Leaves the last fair point and the first unfair one. If all are alike, both are like the start.
static bool find_boundary(fair_search *search, fair_point *inside, fair_point *outside)
{
    fair_point near, far;
    if (!measure(search, tb_dimension_start(search->line), &search->start))
        return false;
    set_limits(search);
    if (!bracket(search, &near, &far))
        return false;
    *inside = near.is_fair ? near : far;
    *outside = near.is_fair ? far : near;
    return near.is_fair == far.is_fair || bisect(search, inside, outside);
}

// Learns the fight where the probe stands, and holds that player still.
static bool hold_new_player(tb_study *study)
{
    tb_coaching *coaching = &study->settings.coaching;
    coaching->start = tb_learn_fight(&study->probe, &study->settings, tb_study_workplace(study, study->arena));
    coaching->held = TB_ALL_HELD;
    return coaching->start != NULL;
}

// As in a tune (search/adapting.c). Adapting can only make a fight fairer, so the one to learn is the first unfair one.
static bool adapt_player(fair_search *search)
{
    tb_study *study = search->study;
    tb_settings asked = study->settings;
    if (!hold_new_player(study))
        return false;
    study->settings.precision = 0;
    study->settings.trials = fmin(asked.trials, TB_TRIALS_TO_STEER);
    fair_point taught = {.position = tb_dimension_start(search->line)}, inside, outside;
    for (int round = 0; round < TB_MOST_RELEARNINGS; round++) {
        if (!find_boundary(search, &inside, &outside) || !measure(search, taught.position, &taught))
            return false;
        if (!inside.is_fair) // anywhere, so the easiest has the best hope
            outside = search->edges[search->edges[1].rate.mean > search->edges[0].rate.mean];
        if (outside.is_fair ||
            (fabs(taught.rate.mean - outside.rate.mean) <= TB_NEAR_ENOUGH && (round > 0 || inside.is_fair)))
            break;
        if (!measure(search, outside.position, &taught) || !hold_new_player(study))
            return false;
    }
    study->settings.precision = asked.precision;
    study->settings.trials = asked.trials;
    return true;
}

bool tb_find_fair(tb_study *study, const tb_fair *fair, double win_rate, tb_value *row)
{
    bool learns = tb_model_learns(study->probe.model);
    tb_dimensions dimensions;
    if (!tb_read_dimensions(study, (tb_field){fair->range.value, fair->range.path, study->arena, study->error},
                            &dimensions))
        return false;
    fair_search search = {study, dimensions.items, .win_rate = win_rate};
    fair_point inside, outside;
    if ((learns && !adapt_player(&search)) || !find_boundary(&search, &inside, &outside))
        return false;
    if (inside.is_fair == outside.is_fair) {
        write_fair(&search, inside.is_fair ? "always" : "never", inside.is_fair ? harder_edge(&search) : NULL, row);
        return true;
    }
    write_fair(&search, "found", &inside, row);
    if (inside.rate.low < win_rate || (outside.rate.mean < win_rate && outside.rate.high >= win_rate))
        tb_put(study->arena, row, "fair_uncertain", tb_boolean(true));
    return true;
}
