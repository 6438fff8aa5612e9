// The memory of a joint search: every spot is measured once, whichever method asks for it, and the best is kept.
#include "search/lattice.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

static bool is_same(tb_spot left, tb_spot right)
{
    return memcmp(&left, &right, sizeof left) == 0;
}

// As along one dimension, values that nobody asked for and that the scenario cannot take only show where the grid ends.
static bool take_refusal(tb_lattice *lattice, tb_point *point)
{
    bool asked_for = true;
    for (int i = 0; i < lattice->dimensions->count; i++)
        asked_for =
            asked_for && lattice->dimensions->items[i].ends[0].given && lattice->dimensions->items[i].ends[1].given;
    if (asked_for || lattice->count == 0 || !tb_is_refusal(lattice->error))
        return false;
    *lattice->error = (tb_error){0};
    tb_reading *readings = TB_ARRAY(lattice->arena, tb_reading, lattice->goals->count);
    for (int i = 0; i < lattice->goals->count; i++)
        readings[i] = (tb_reading){NAN, NAN, NAN, .least = NAN, .most = NAN, .first_level = NAN};
    *point = (tb_point){.readings = readings, .miss = INFINITY, .distance = INFINITY, .wrong_side = true};
    return true;
}

const tb_visit *tb_lattice_visit(tb_lattice *lattice, tb_spot spot)
{
    if (tb_failed(lattice->error))
        return NULL;
    for (int i = lattice->count - 1; i >= 0; i--)
        if (is_same(lattice->visits[i]->spot, spot))
            return lattice->visits[i];
    tb_visit *visit = TB_NEW(lattice->arena, tb_visit);
    visit->spot = spot;
    if (!lattice->measure(lattice->context, spot, &visit->point) && !take_refusal(lattice, &visit->point))
        return NULL;
    *TB_PUSH(lattice->arena, lattice->visits, lattice->count) = visit; // NOLINT(bugprone-sizeof-expression)
    if (!lattice->best || tb_point_is_better(&visit->point, &lattice->best->point))
        lattice->best = visit;
    return visit;
}

tb_spot tb_lattice_shift(const tb_lattice *lattice, tb_spot spot, int dimension, double positions)
{
    const tb_end *ends = lattice->dimensions->items[dimension].ends;
    double position = (double)spot.at[dimension] + round(positions);
    spot.at[dimension] = (int64_t)fmax((double)ends[0].limit, fmin((double)ends[1].limit, position));
    return spot;
}

bool tb_lattice_line(tb_lattice *lattice, tb_spot spot, int dimension, tb_search *line)
{
    if (!tb_lattice_visit(lattice, tb_lattice_shift(lattice, spot, dimension, -1)) ||
        !tb_lattice_visit(lattice, tb_lattice_shift(lattice, spot, dimension, 1)))
        return false;
    *line = (tb_search){.arena = lattice->arena, .goal_count = lattice->goals->count};
    for (int i = 0; i < lattice->count; i++) {
        tb_point point = lattice->visits[i]->point;
        point.position = spot.at[dimension] = lattice->visits[i]->spot.at[dimension];
        if (point.found && is_same(lattice->visits[i]->spot, spot))
            tb_search_add(line, point);
    }
    return true;
}

void tb_lattice_refine(tb_lattice *lattice)
{
    tb_visit **coarse = lattice->visits;
    const tb_visit *best = lattice->best;
    int count = lattice->count;
    lattice->visits = NULL;
    lattice->count = 0;
    for (int i = 0; i < count; i++) {
        tb_visit *visit = tb_arena_copy(lattice->arena, coarse[i], 1, sizeof *visit);
        for (int dimension = 0; dimension < lattice->dimensions->count; dimension++)
            if (tb_dimension_can_refine(&lattice->dimensions->items[dimension]))
                visit->spot.at[dimension] =
                    tb_dimension_refined_position(&lattice->dimensions->items[dimension], visit->spot.at[dimension]);
        *TB_PUSH(lattice->arena, lattice->visits, lattice->count) = visit; // NOLINT(bugprone-sizeof-expression)
        lattice->best = coarse[i] == best ? visit : lattice->best;
    }
}

bool tb_lattice_is_tuned(const tb_lattice *lattice)
{
    return tb_point_is_tuned(&lattice->best->point);
}
