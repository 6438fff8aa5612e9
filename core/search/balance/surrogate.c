// Each encounter's heights are modelled as linear in the offsets of its own few knobs. Slopes are forward differences
// on common random numbers with few trials, and every later measurement corrects them along its own direction. Whatever
// has been measured is remembered and overrules the model, so a search never proposes a known failure twice.
//
// A rate of 0 or 1 is a censored height: the truth lies somewhere beyond it. Where a missed band has no slope to
// follow, the model is anchored instead at the nearest point off the plateau, found by rays and bisection, and what it
// says of the plateau stands in for the censored height. Steps across the plateau then count as progress.
#include "search/balance/surrogate.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/number.h"

enum { ROUGH_SHARE = 8, FEWEST_ROUGH_TRIALS = 1024, MOST_ESCAPES = 2, MOST_MIXED_RAYS = 16, MOST_BISECTIONS = 12 };

static const double difference = 0.12, stale_distance = 0.25; // offsets
static const double ray_lengths[] = {0.3, 0.7, 1.5, 3, 4.6};
static const double mean_gain = 4;             // makes a mean's heights about as steep as a rate's
static const double exact_floor = 1e-6;        // the rarest rate that an exact height tells from none
static const double least_miss = 0.05;         // so that no miss is small enough to be worth a smaller change
static const double least_margin_miss = 0.01;  // the same, for the margin
static const double unknown_miss = 60;         // worse than a rate at the wrong end
static const double disorder_price = 1e9;      // above all other penalties together
static const double most_margin = 0.4;         // of a band's width, from each end
static const double fewest_rare_outcomes = 40; // that rough trials must show, for their slopes to be of use

uint64_t tb_scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

double tb_rough_trials(const tb_demand *demand)
{
    return fmin(demand->trials, fmax(FEWEST_ROUGH_TRIALS, floor(demand->margin_trials / ROUGH_SHARE)));
}

double tb_current_trials(const tb_balancer *balancer, int demand)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    return balancer->is_rough ? tb_rough_trials(own) : own->trials;
}

static double rate_floor(const tb_demand *demand)
{
    return demand->trials > 0 ? 0.5 / fmax(FEWEST_ROUGH_TRIALS, demand->margin_trials / ROUGH_SHARE) : exact_floor;
}

static double height_of(const tb_demand *demand, int aim, double level)
{
    const tb_aim *own = &demand->aims[aim];
    if (isnan(level))
        return NAN;
    if (own->is_rate)
        return tb_logarithm((level + rate_floor(demand)) / (1 - level + rate_floor(demand)));
    double low = fabs(own->low), high = fabs(own->high), size = low > 0 && high > 0 ? fmin(low, high) : low + high;
    return mean_gain * tb_signed_logarithm(level / (size > 0 ? size / 4 : 1));
}

// A rate cannot pass 0 or 1, so an edge there needs no margin.
static void set_bands(tb_balancer *balancer, const tb_playtest *sample)
{
    const tb_demand *demand = &balancer->problem->demands[sample->demand];
    for (int i = 0; i < demand->aim_count; i++) {
        const tb_aim *aim = &demand->aims[i];
        double edges[] = {aim->is_rate ? fmax(0, aim->low) : aim->low, aim->is_rate ? fmin(1, aim->high) : aim->high};
        double outer[2], inner[2];
        for (int side = 0; side < 2; side++) {
            double edge = edges[side], spread = aim->is_rate ? sqrt(edge * (1 - edge)) : sample->spreads[i];
            double margin = demand->trials > 0 && spread > 0 ? 2 * spread / sqrt(demand->margin_trials) : 0;
            margin = fmin(margin, most_margin * (edges[1] - edges[0]));
            bool is_open = aim->is_rate && edge == side;
            outer[side] = is_open ? (side ? INFINITY : -INFINITY) : height_of(demand, i, edge);
            inner[side] = is_open ? outer[side] : height_of(demand, i, side ? edge - margin : edge + margin);
        }
        balancer->surrogates[sample->demand].bands[i] = (tb_height_band){outer[0], outer[1], inner[0], inner[1]};
    }
}

uint64_t tb_key_of_demand(const tb_balancer *balancer, int demand, double trials)
{
    uint64_t own = tb_scramble(~(uint64_t)demand) + balancer->surrogates[demand].era;
    return tb_scramble(tb_scramble(own) + (uint64_t)trials);
}

uint64_t tb_key_of_position(int knob, int64_t position)
{
    return tb_scramble(tb_scramble((uint64_t)knob + 1) + (uint64_t)position);
}

static uint64_t key_at(const tb_balancer *balancer, int demand, const int64_t *positions, double trials)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    uint64_t key = tb_key_of_demand(balancer, demand, trials);
    for (int i = 0; i < own->knob_count; i++)
        key += tb_key_of_position(own->knobs[i], positions[own->knobs[i]]);
    return key;
}

static tb_observation **slot_of(const tb_balancer *balancer, uint64_t key)
{
    size_t mask = balancer->table_size - 1, slot = key & mask;
    while (balancer->table[slot] && balancer->table[slot]->key != key)
        slot = (slot + 1) & mask;
    return &balancer->table[slot];
}

const tb_observation *tb_recall(const tb_balancer *balancer, uint64_t key)
{
    return *slot_of(balancer, key);
}

static void make_room(tb_balancer *balancer)
{
    if (balancer->waiting_count == balancer->waiting_room) {
        balancer->waiting_room = 2 * balancer->waiting_room + 64;
        tb_playtest **waiting = TB_ARRAY(balancer->arena, tb_playtest *, balancer->waiting_room);
        for (int i = 0; i < balancer->waiting_count; i++)
            waiting[i] = balancer->waiting[i];
        balancer->waiting = waiting;
    }
    if (2 * balancer->observed < balancer->table_size)
        return;
    tb_observation **old = balancer->table;
    balancer->table_size *= 2;
    balancer->table = TB_ARRAY(balancer->arena, tb_observation *, balancer->table_size);
    for (size_t i = 0; i < balancer->table_size / 2; i++)
        if (old[i])
            *slot_of(balancer, old[i]->key) = old[i];
}

const tb_observation *tb_ask(tb_balancer *balancer, int demand, const int64_t *positions, double trials)
{
    uint64_t key = key_at(balancer, demand, positions, trials);
    if (tb_recall(balancer, key))
        return tb_recall(balancer, key);
    make_room(balancer);
    const tb_demand *own = &balancer->problem->demands[demand];
    int64_t *at = TB_ARRAY(balancer->arena, int64_t, own->knob_count);
    double *numbers = TB_ARRAY(balancer->arena, double, 3 * own->aim_count + own->knob_count);
    double *spreads = numbers + own->aim_count, *heights = spreads + own->aim_count;
    tb_observation *seen = TB_NEW(balancer->arena, tb_observation);
    *seen = (tb_observation){{demand, at, trials, numbers, .spreads = spreads}, key, heights + own->aim_count, heights};
    for (int i = 0; i < own->knob_count; i++) {
        at[i] = positions[own->knobs[i]];
        seen->offsets[i] = tb_knob_offset(&balancer->problem->knobs[own->knobs[i]], at[i]);
    }
    *slot_of(balancer, key) = seen;
    balancer->observed++;
    balancer->waiting[balancer->waiting_count++] = &seen->sample;
    return seen;
}

bool tb_measure_waiting(tb_balancer *balancer)
{
    const tb_balance_problem *problem = balancer->problem;
    int count = balancer->waiting_count;
    balancer->waiting_count = 0;
    if (tb_failed(problem->error) || (count && !problem->measure(problem->context, balancer->waiting, count)))
        return false;
    for (int i = 0; i < count; i++) {
        tb_observation *seen = (tb_observation *)balancer->waiting[i];
        const tb_playtest *sample = &seen->sample;
        const tb_demand *demand = &problem->demands[sample->demand];
        for (int aim = 0; aim < demand->aim_count; aim++)
            seen->heights[aim] = sample->is_unusable ? NAN : height_of(demand, aim, sample->levels[aim]);
        tb_surrogate *model = &balancer->surrogates[sample->demand];
        if (!model->bands) {
            model->bands = TB_ARRAY(balancer->arena, tb_height_band, demand->aim_count);
            set_bands(balancer, sample);
        }
    }
    return tb_may_continue(problem->runtime, problem->error);
}

const tb_observation *tb_observe(tb_balancer *balancer, int demand, const int64_t *positions)
{
    const tb_observation *seen = tb_ask(balancer, demand, positions, tb_current_trials(balancer, demand));
    return tb_measure_waiting(balancer) ? seen : NULL;
}

static const tb_demand *demand_of(const tb_balancer *balancer, const tb_observation *seen)
{
    return &balancer->problem->demands[seen->sample.demand];
}

int tb_side_of(const tb_balancer *balancer, const tb_observation *seen, int aim)
{
    const tb_height_band *band = &balancer->surrogates[seen->sample.demand].bands[aim];
    double height = seen->heights[aim];
    return isnan(height) ? 2 : (height > band->high) - (height < band->low);
}

bool tb_is_met(const tb_balancer *balancer, const tb_observation *seen)
{
    for (int aim = 0; aim < demand_of(balancer, seen)->aim_count; aim++)
        if (tb_side_of(balancer, seen, aim))
            return false;
    return true;
}

// -1 for a rate too near 0 to tell from it, 1 for one as near 1, and else 0.
static int censored_side(const tb_balancer *balancer, const tb_observation *seen, int aim)
{
    const tb_demand *demand = demand_of(balancer, seen);
    double level = seen->sample.levels[aim];
    return demand->aims[aim].is_rate ? (level > 1 - rate_floor(demand)) - (level < rate_floor(demand)) : 0;
}

static bool is_lost_on(const tb_balancer *balancer, const tb_observation *seen, int aim)
{
    int side = tb_side_of(balancer, seen, aim);
    return side == 2 || (side && side == censored_side(balancer, seen, aim));
}

static bool is_lost(const tb_balancer *balancer, const tb_observation *seen)
{
    for (int aim = 0; aim < demand_of(balancer, seen)->aim_count; aim++)
        if (is_lost_on(balancer, seen, aim))
            return true;
    return false;
}

double tb_cost_of_offset(double offset)
{
    return offset * offset;
}

double tb_penalty_of_heights(const tb_balancer *balancer, int demand, const double *heights)
{
    const tb_surrogate *model = &balancer->surrogates[demand];
    double penalty = 0;
    for (int aim = 0; aim < balancer->problem->demands[demand].aim_count; aim++) {
        const tb_height_band *band = &model->bands[aim];
        double height = heights[aim];
        if (height >= band->inner_low && height <= band->inner_high)
            continue;
        double miss = isnan(height) ? unknown_miss : fmax(band->low - height, height - band->high);
        penalty += miss > 0 ? TB_MISS_PRICE * (least_miss + miss) : 0;
        double short_by = isnan(height) ? 0 : fmax(band->inner_low - height, height - band->inner_high);
        penalty += TB_MARGIN_PRICE * (least_margin_miss + short_by);
    }
    return model->weight * penalty;
}

double tb_penalty_seen(const tb_balancer *balancer, const tb_observation *seen, const double *predicted)
{
    double heights[TB_MOST_GOALS] = {0};
    for (int aim = 0; aim < demand_of(balancer, seen)->aim_count; aim++) {
        int side = tb_side_of(balancer, seen, aim);
        double beyond = side * (predicted[aim] - seen->heights[aim]);
        heights[aim] = seen->heights[aim];
        if (beyond > 0 && is_lost_on(balancer, seen, aim))
            heights[aim] += side * beyond / (1 + beyond / 10); // bounded, however steep a cliff has made the model
    }
    return tb_penalty_of_heights(balancer, seen->sample.demand, heights);
}

double tb_penalty_of_order(const tb_balancer *balancer, int demand, const int64_t *positions)
{
    const int *pair = balancer->problem->demands[demand].knobs;
    const tb_knob *knobs = balancer->problem->knobs;
    double first = tb_knob_value(&knobs[pair[0]], positions[pair[0]]);
    double second = tb_knob_value(&knobs[pair[1]], positions[pair[1]]);
    return first > second ? disorder_price * (1 + (first - second) / (fabs(first) + fabs(second))) : 0;
}

void tb_predict(const tb_balancer *balancer, int demand, const int64_t *positions, double *heights)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    const tb_surrogate *model = &balancer->surrogates[demand];
    for (int aim = 0; aim < own->aim_count; aim++)
        heights[aim] = model->anchor ? model->anchor->heights[aim] : NAN;
    for (int i = 0; model->anchor && i < own->knob_count; i++) {
        int knob = own->knobs[i];
        if (positions[knob] == model->anchor->sample.positions[i])
            continue;
        double shift = tb_knob_offset(&balancer->problem->knobs[knob], positions[knob]) - model->anchor->offsets[i];
        for (int aim = 0; aim < own->aim_count; aim++)
            heights[aim] += model->slopes[aim * own->knob_count + i] * shift;
    }
}

double tb_penalty_at(const tb_balancer *balancer, int demand, const int64_t *positions)
{
    if (balancer->problem->demands[demand].aim_count == 0)
        return tb_penalty_of_order(balancer, demand, positions);
    if (balancer->surrogates[demand].weight == 0)
        return 0;
    double heights[TB_MOST_GOALS] = {0};
    tb_predict(balancer, demand, positions, heights);
    const tb_observation *seen =
        tb_recall(balancer, key_at(balancer, demand, positions, tb_current_trials(balancer, demand)));
    return seen ? tb_penalty_seen(balancer, seen, heights) : tb_penalty_of_heights(balancer, demand, heights);
}

// A step that is short beside `damping` shows more of luck and of rounding than of the slope.
static void update_slopes(tb_balancer *balancer, const tb_observation *seen, double damping)
{
    const tb_demand *demand = demand_of(balancer, seen);
    tb_surrogate *model = &balancer->surrogates[seen->sample.demand];
    for (int aim = 0; model->anchor && aim < demand->aim_count; aim++) {
        double *slopes = &model->slopes[(ptrdiff_t)aim * demand->knob_count];
        double surprise = seen->heights[aim] - model->anchor->heights[aim], length = damping * damping;
        for (int i = 0; i < demand->knob_count; i++) {
            double shift = seen->offsets[i] - model->anchor->offsets[i];
            surprise -= slopes[i] * shift;
            length += shift * shift;
        }
        if (isnan(surprise) || length == 0 || surprise * censored_side(balancer, seen, aim) < 0)
            continue;
        for (int i = 0; i < demand->knob_count; i++)
            slopes[i] += surprise * (seen->offsets[i] - model->anchor->offsets[i]) / length;
    }
}

void tb_learn(tb_balancer *balancer, const tb_observation *seen)
{
    update_slopes(balancer, seen, seen->sample.trials > 0 ? 0.06 : 0.02);
}

static void copy_positions(const tb_balancer *balancer, const tb_observation *seen, int64_t *positions)
{
    const tb_demand *demand = demand_of(balancer, seen);
    for (int i = 0; i < demand->knob_count; i++)
        positions[demand->knobs[i]] = seen->sample.positions[i];
}

static double trials_for_slopes(const tb_balancer *balancer, const tb_observation *centre)
{
    const tb_demand *demand = demand_of(balancer, centre);
    double rough = tb_rough_trials(demand);
    for (int aim = 0; aim < demand->aim_count; aim++) {
        double rarer = fmin(centre->sample.levels[aim], 1 - centre->sample.levels[aim]);
        if (demand->aims[aim].is_rate && rarer > 0 && rarer * rough < fewest_rare_outcomes)
            return fmin(centre->sample.trials, demand->margin_trials);
    }
    return rough;
}

static bool shows_slope(const tb_balancer *balancer, const tb_observation *base, const tb_observation *beside)
{
    bool has_moved = false;
    for (int aim = 0; aim < demand_of(balancer, base)->aim_count; aim++) {
        if (isnan(beside->heights[aim]) || censored_side(balancer, beside, aim))
            return false;
        has_moved = has_moved || beside->heights[aim] != base->heights[aim];
    }
    return has_moved;
}

// Pass 0 asks for a neighbour along each knob, pass 1 for the opposite one where that showed too little, and pass 2
// takes the slopes. `positions` is room for those of all the knobs.
static void difference_pass(tb_balancer *balancer, int demand, int pass, int64_t *positions)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    tb_surrogate *model = &balancer->surrogates[demand];
    double trials = trials_for_slopes(balancer, model->anchor);
    copy_positions(balancer, model->anchor, positions);
    const tb_observation *base = tb_ask(balancer, demand, positions, trials);
    for (int i = 0; i < own->knob_count; i++) {
        const tb_knob *knob = &balancer->problem->knobs[own->knobs[i]];
        int64_t *position = &positions[own->knobs[i]], centre = *position;
        double shift = centre > knob->home ? -difference : difference;
        *position = tb_knob_moved(knob, centre, shift);
        const tb_observation *one = tb_ask(balancer, demand, positions, trials), *other = base;
        *position = tb_knob_moved(knob, centre, -shift);
        if (pass > 0 && !shows_slope(balancer, base, one))
            other = tb_ask(balancer, demand, positions, trials);
        *position = centre;
        for (int aim = 0; pass == 2 && aim < own->aim_count; aim++) {
            const tb_observation *from = isnan(other->heights[aim]) ? base : other;
            const tb_observation *to = isnan(one->heights[aim]) ? base : one;
            if (censored_side(balancer, to, aim) && !censored_side(balancer, from, aim) && from != base)
                to = base;
            double slope = (to->heights[aim] - from->heights[aim]) / (to->offsets[i] - from->offsets[i]);
            model->slopes[aim * own->knob_count + i] = isfinite(slope) ? slope : 0;
        }
    }
}

static bool measure_slopes(tb_balancer *balancer, const int *demands, int count, int64_t *positions)
{
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < count; i++)
            difference_pass(balancer, demands[i], pass, positions);
        if (!tb_measure_waiting(balancer))
            return false;
    }
    for (int i = 0; i < count; i++) {
        tb_surrogate *model = &balancer->surrogates[demands[i]];
        model->sloped_at = model->anchor;
        model->has_misled = false;
        set_bands(balancer, &model->anchor->sample);
    }
    return true;
}

// Rays 0 and 1 move all the knobs together, the next move one each, and the rest mix the directions.
static const tb_observation *ask_along(tb_balancer *balancer, const tb_observation *start, int ray, double length,
                                       int64_t *positions)
{
    const tb_demand *demand = demand_of(balancer, start);
    int alone = ray / 2 - 1;
    for (int i = 0; i < demand->knob_count; i++) {
        double sign = alone < 0 ? 1 : i == alone;
        if (alone >= demand->knob_count)
            sign = tb_key_of_position(i, alone) & 1 ? 1 : -1;
        positions[demand->knobs[i]] = tb_knob_moved(&balancer->problem->knobs[demand->knobs[i]],
                                                    start->sample.positions[i], (ray % 2 ? -length : length) * sign);
    }
    return tb_ask(balancer, start->sample.demand, positions, start->sample.trials);
}

// How far a height has come from the start towards the band, or past it.
static double progress(const tb_balancer *balancer, const tb_observation *start, const tb_observation *seen, int aim)
{
    int side = tb_side_of(balancer, start, aim);
    if (isnan(seen->heights[aim]))
        return 0;
    if (side == 2)
        return tb_is_met(balancer, seen) ? 3 : is_lost(balancer, seen) ? 1 : 2;
    bool is_still_lost = is_lost_on(balancer, seen, aim) && tb_side_of(balancer, seen, aim) == side;
    double gain = side * (start->heights[aim] - seen->heights[aim]);
    return is_still_lost || gain < 1e-6 ? 0 : gain;
}

// The ray that gains most at the shortest length at which any does; -1 if none does.
static int find_ray(tb_balancer *balancer, const tb_observation *start, int aim, int64_t *positions, double *length)
{
    int knobs = demand_of(balancer, start)->knob_count, best = -1;
    int rays = 2 + 2 * knobs + (knobs > 1 ? (int)fmin(4 * knobs, MOST_MIXED_RAYS) : 0);
    for (int i = 0; i < TB_COUNT(ray_lengths) && best < 0; i++) {
        *length = ray_lengths[i];
        double most = 0;
        for (int first = 0, end = 2; first < rays && best < 0; first = end, end = rays) {
            for (int ray = first; ray < end; ray++)
                ask_along(balancer, start, ray, *length, positions);
            if (!tb_measure_waiting(balancer))
                return -1;
            for (int ray = first; ray < end; ray++) {
                double gain = progress(balancer, start, ask_along(balancer, start, ray, *length, positions), aim);
                best = gain > most ? ray : best;
                most = fmax(most, gain);
            }
        }
    }
    return best;
}

static bool escape(tb_balancer *balancer, int demand, int aim, int64_t *positions)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    tb_surrogate *model = &balancer->surrogates[demand];
    const tb_observation *start = tb_ask(balancer, demand, balancer->positions, tb_rough_trials(own)), *near = start;
    if (!tb_measure_waiting(balancer))
        return false;
    if (tb_side_of(balancer, start, aim) == 0)
        near = start = tb_observe(balancer, demand, balancer->positions);
    double low = 0, high = 0;
    int ray = start ? find_ray(balancer, start, aim, positions, &high) : -1;
    model->escapes = ray < 0 ? MOST_ESCAPES : model->escapes + 1;
    if (ray < 0)
        return !tb_failed(balancer->problem->error);
    const tb_observation *far = ask_along(balancer, start, ray, high, positions);
    for (int i = 0; i < MOST_BISECTIONS && (censored_side(balancer, far, aim) || i < 2); i++) {
        double middle = (low + high) / 2;
        const tb_observation *seen = ask_along(balancer, start, ray, middle, positions);
        if (!tb_measure_waiting(balancer))
            return false;
        bool has_left = progress(balancer, start, seen, aim) > 0;
        if (has_left && isnan(start->heights[aim]) && tb_is_met(balancer, far) && !tb_is_met(balancer, seen))
            break;
        *(has_left ? &high : &low) = middle;
        *(has_left ? &far : &near) = seen;
    }
    model->anchor = far;
    if (!measure_slopes(balancer, &demand, 1, positions))
        return false;
    update_slopes(balancer, is_lost(balancer, start) ? near : start, is_lost(balancer, start) ? 0.05 : 0);
    for (int i = 0; i < own->knob_count; i++) {
        double *radius = &balancer->knobs[own->knobs[i]].radius;
        *radius = fmax(*radius, fmin(high, 1));
    }
    tb_try_positions(balancer, own->knobs, far->sample.positions, own->knob_count);
    return !tb_failed(balancer->problem->error);
}

// An aim that is missed and that the model knows no way to meet, or -1.
static int stranded_aim(const tb_balancer *balancer, const tb_observation *here)
{
    const tb_demand *demand = demand_of(balancer, here);
    const tb_surrogate *model = &balancer->surrogates[here->sample.demand];
    int missing = -1;
    for (int aim = 0; aim < demand->aim_count; aim++) {
        int side = tb_side_of(balancer, here, aim);
        double steepest = 0;
        for (int i = 0; i < demand->knob_count; i++)
            steepest = fmax(steepest, fabs(model->slopes[aim * demand->knob_count + i]));
        if (side == 2)
            missing = aim;
        else if (side && steepest < 1e-6)
            return aim;
    }
    return missing;
}

static bool is_stale(const tb_balancer *balancer, const tb_observation *here)
{
    const tb_surrogate *model = &balancer->surrogates[here->sample.demand];
    for (int i = 0; model->sloped_at && i < demand_of(balancer, here)->knob_count; i++)
        if (fabs(here->offsets[i] - model->sloped_at->offsets[i]) > (model->has_misled ? difference : stale_distance))
            return true;
    return !model->sloped_at;
}

// Slopes are dear, so an encounter has none until one of its knobs has moved or is wanted by a demand that is not met.
static bool *knobs_in_play(const tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    bool *in_play = TB_ARRAY(scratch, bool, problem->knob_count);
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_demand *own = &problem->demands[demand];
        bool is_wanting = own->aim_count == 0 || tb_penalty_at(balancer, demand, balancer->positions) > 0;
        for (const int *knob = own->knobs; knob < own->knobs + own->knob_count; knob++)
            in_play[*knob] = in_play[*knob] || is_wanting || balancer->positions[*knob] != problem->knobs[*knob].home;
    }
    return in_play;
}

static bool is_played(const tb_balancer *balancer, int demand)
{
    return balancer->problem->demands[demand].aim_count > 0 && balancer->surrogates[demand].weight > 0;
}

static const tb_observation *ask_here(tb_balancer *balancer, int demand)
{
    return tb_ask(balancer, demand, balancer->positions, tb_current_trials(balancer, demand));
}

// Lists the demands whose slopes must be measured.
static int move_anchors(tb_balancer *balancer, int *stale, tb_arena *scratch)
{
    const bool *in_play = knobs_in_play(balancer, scratch);
    int count = 0;
    for (int demand = 0; demand < balancer->problem->demand_count; demand++) {
        if (!is_played(balancer, demand))
            continue;
        const tb_demand *own = &balancer->problem->demands[demand];
        tb_surrogate *model = &balancer->surrogates[demand];
        const tb_observation *here = ask_here(balancer, demand);
        if (model->anchor && is_lost(balancer, here)) {
            tb_learn(balancer, here);
            continue;
        }
        model->anchor = here;
        bool matters = false;
        for (int i = 0; i < own->knob_count; i++)
            matters = matters || in_play[own->knobs[i]];
        bool is_open = own->aim_count == 1 && isinf(model->bands->low) && isinf(model->bands->high);
        if (matters && !is_open && is_stale(balancer, here))
            stale[count++] = demand;
    }
    return count;
}

static bool fit_surrogates(tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    int64_t *positions = TB_ARRAY(scratch, int64_t, problem->knob_count);
    int *stale = TB_ARRAY(scratch, int, problem->demand_count);
    for (int demand = 0; demand < problem->demand_count; demand++)
        if (is_played(balancer, demand))
            ask_here(balancer, demand);
    if (!tb_measure_waiting(balancer) ||
        !measure_slopes(balancer, stale, move_anchors(balancer, stale, scratch), positions))
        return false;
    for (int demand = 0; demand < problem->demand_count; demand++) {
        if (!is_played(balancer, demand) || balancer->surrogates[demand].escapes >= MOST_ESCAPES)
            continue;
        const tb_observation *here = tb_observe(balancer, demand, balancer->positions);
        int aim = here ? stranded_aim(balancer, here) : -1;
        if (!here || (aim >= 0 && !escape(balancer, demand, aim, positions)))
            return false;
    }
    return true;
}

bool tb_fit_surrogates(tb_balancer *balancer)
{
    tb_arena *scratch = tb_arena_new();
    bool fitted = fit_surrogates(balancer, scratch);
    tb_arena_free(scratch);
    return fitted;
}

static bool is_among(const int *items, int count, int item)
{
    for (int i = 0; i < count; i++)
        if (items[i] == item)
            return true;
    return false;
}

// The demand that is expected to suffer most is measured first, since it alone often settles the matter.
static bool is_better(tb_balancer *balancer, const int *demands, int count, double gain, tb_arena *scratch)
{
    double *expected = TB_ARRAY(scratch, double, count);
    for (int i = 0; i < count; i++)
        expected[i] = tb_penalty_at(balancer, demands[i], balancer->positions);
    for (int done = 0; done < count && gain > 0; done++) {
        int worst = 0;
        for (int i = 1; i < count; i++)
            worst = expected[i] > expected[worst] ? i : worst;
        expected[worst] = -1;
        if (is_played(balancer, demands[worst]) && !tb_observe(balancer, demands[worst], balancer->positions))
            return false;
        gain -= tb_penalty_at(balancer, demands[worst], balancer->positions);
    }
    return gain > 1e-12;
}

bool tb_try_positions(tb_balancer *balancer, const int *knobs, const int64_t *wanted, int count)
{
    tb_arena *scratch = tb_arena_new();
    int64_t *before = TB_ARRAY(scratch, int64_t, count);
    int *demands = NULL, demand_count = 0;
    double gain = 0;
    for (int i = 0; i < count; i++) {
        const tb_knob *knob = &balancer->problem->knobs[knobs[i]];
        const tb_knob_state *state = &balancer->knobs[knobs[i]];
        before[i] = balancer->positions[knobs[i]];
        gain += tb_cost_of_offset(tb_knob_offset(knob, before[i])) - tb_cost_of_offset(tb_knob_offset(knob, wanted[i]));
        for (int j = 0, earlier = demand_count; before[i] != wanted[i] && j < state->link_count; j++) {
            int demand = state->links[j].demand;
            if (is_among(demands, earlier, demand))
                continue;
            *TB_PUSH(scratch, demands, demand_count) = demand;
            gain += tb_penalty_at(balancer, demand, balancer->positions);
        }
    }
    for (int i = 0; i < count; i++)
        balancer->positions[knobs[i]] = wanted[i];
    bool is_taken = is_better(balancer, demands, demand_count, gain, scratch);
    for (int i = 0; i < count && !is_taken; i++)
        balancer->positions[knobs[i]] = before[i];
    tb_arena_free(scratch);
    return is_taken;
}
