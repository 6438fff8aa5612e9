// Differential evolution (Storn and Price's rand/1/bin) on a lattice. With fixed damage a metric is a staircase in one
// stat and a saw in another, so slopes mislead and every local search ends in the nearest hollow. Here each member of a
// population is challenged by a third member moved by the difference of two others, so the moves take on the size and
// direction of whatever valleys the population lies in. A population that has collapsed is replaced by a fresh one.
// If a dimension takes fractions, each new spot is first corrected along it by a secant step (a memetic algorithm).
// The draws come from a fixed sequence, so the answer depends on the request alone.
#include <math.h>

#include "base/fail.h"
#include "search/lattice.h"

enum { MEMBERS = 10, MOST_POPULATIONS = 40, MOST_IDLE_GENERATIONS = 8 };

static const double crossover = 0.9, widest_factor = 3;

typedef struct population {
    tb_lattice *lattice;
    int most_visits;
    uint64_t draws;
    const tb_visit *members[MEMBERS];
    tb_corrector corrector; // its dimension is -1 if none takes fractions
} population;

// Knuth's linear congruential generator, from 0 up to 1.
static double draw(population *herd)
{
    herd->draws = herd->draws * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ldexp((double)(herd->draws >> 11), -53);
}

static bool must_go_on(const population *herd)
{
    const tb_lattice *lattice = herd->lattice;
    return !tb_failed(lattice->error) && !tb_lattice_is_tuned(lattice) && lattice->is_cheap(lattice->context) &&
           lattice->count < herd->most_visits;
}

// Unlike the largest miss, the sum of squares rewards progress on any goal.
static double cost_of(const tb_lattice *lattice, const tb_visit *visit)
{
    double sum = 0;
    for (int i = 0; i < lattice->goals->count; i++) {
        double gap = visit->point.readings[i].gap / lattice->goals->items[i].scale;
        sum += gap * gap;
    }
    return isnan(sum) || visit->point.stalemate ? INFINITY : sum;
}

// A spot on the right stairs looks poor until the fine dimension suits it, and would be bred out before then.
static const tb_visit *try_spot(population *herd, tb_spot spot)
{
    const tb_visit *visit = tb_lattice_visit(herd->lattice, spot);
    if (!visit || herd->corrector.dimension < 0 || !must_go_on(herd))
        return visit;
    return tb_lattice_correct(herd->lattice, visit, &herd->corrector);
}

// Anywhere between ends that were given. Without them, within a few times the value at the centre.
static tb_spot random_spot(population *herd, tb_spot centre)
{
    const tb_lattice *lattice = herd->lattice;
    for (int i = 0; i < lattice->dimensions->count; i++) {
        const tb_dimension *dimension = &lattice->dimensions->items[i];
        double low = (double)(dimension->ends[0].limit - centre.at[i]),
               high = (double)(dimension->ends[1].limit - centre.at[i]);
        double share = draw(herd), positions = low - 0.5 + share * (high - low + 1);
        if (!dimension->ends[0].given || !dimension->ends[1].given) {
            double size = 8 * tb_dimension_stride(dimension, centre.at[i]);
            positions =
                draw(herd) < 0.5 ? share * fmax(low, -size) : share * share * fmin(high, (widest_factor - 1) * size);
        }
        centre = tb_lattice_shift(lattice, centre, i, positions);
    }
    return centre;
}

static tb_spot challenger_of(population *herd, int member)
{
    const tb_lattice *lattice = herd->lattice;
    const tb_spot *parents[3];
    for (int i = 0; i < 3; i++)
        parents[i] = &herd->members[(int)(draw(herd) * MEMBERS)]->spot;
    tb_spot spot = herd->members[member]->spot;
    double weight = 0.4 + 0.6 * draw(herd);
    for (int i = 0; i < lattice->dimensions->count; i++) {
        if (draw(herd) >= crossover)
            continue;
        spot.at[i] = parents[0]->at[i];
        // Rounding at random lets a dimension move on which the parents agree to within a position.
        double move = weight * (double)(parents[1]->at[i] - parents[2]->at[i]) + 1.2 * (draw(herd) - 0.5);
        spot = tb_lattice_shift(lattice, spot, i, move);
    }
    return spot;
}

// Whether the least cost in the population fell by a tenth or more.
static bool breed(population *herd)
{
    double before = INFINITY, after = INFINITY;
    for (int i = 0; i < MEMBERS && must_go_on(herd); i++) {
        const tb_visit *challenger = try_spot(herd, challenger_of(herd, i));
        if (!challenger)
            return false;
        double held = cost_of(herd->lattice, herd->members[i]), offered = cost_of(herd->lattice, challenger);
        if (offered <= held)
            herd->members[i] = challenger;
        before = fmin(before, held);
        after = fmin(after, fmin(held, offered));
    }
    return after < 0.9 * before;
}

void tb_lattice_evolve(tb_lattice *lattice, tb_spot start, int most_visits)
{
    population herd = {lattice, most_visits, .draws = (uint64_t)lattice->count, .corrector = {.dimension = -1}};
    for (int i = 0; i < lattice->dimensions->count; i++)
        if (lattice->dimensions->items[i].is_float && !lattice->dimensions->items[i].unordered)
            herd.corrector.dimension = i;
    for (int round = 0; round < MOST_POPULATIONS && must_go_on(&herd); round++) {
        tb_spot centre = round % 2 ? start : lattice->best->spot;
        for (int i = 0; i < MEMBERS; i++) {
            herd.members[i] = try_spot(&herd, random_spot(&herd, centre));
            if (!herd.members[i] || !must_go_on(&herd))
                return;
        }
        for (int idle = 0; idle < MOST_IDLE_GENERATIONS && must_go_on(&herd);)
            idle = breed(&herd) ? 0 : idle + 1;
    }
}
