#include "solver/dice.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MOST_REMEMBERED = 1024 };

// A multiply and add is far cheaper than a step of the solver, and a kept double is charged as memory.
static const double steps_a_product = 0.25, steps_a_double = 256;

// Adds one die at a time. Going down from the top lets the totals be updated in place.
static double *odds_of_all(int dice, int sides, int count, tb_arena *arena)
{
    double *chances = TB_ARRAY(arena, double, count);
    chances[0] = 1;
    for (int die = 1; die <= dice; die++) {
        for (int total = die * (sides - 1); total >= 0; total--) {
            double sum = 0;
            for (int face = 0; face < sides && face <= total; face++)
                sum += chances[total - face];
            chances[total] = sum / sides;
        }
    }
    return chances;
}

// Moves on the chance of having kept `held` dice with this total, given that all the others show `face` or less.
// Faces and totals count from 0.
static void show_face(double *rows, int count, int dice, int keep, int held, int total, int face)
{
    double chance = rows[held * count + total];
    if (face == 0) {
        rows[keep * count + total] += chance;
        return;
    }
    int others = dice - held;
    for (int i = 0; i < others; i++)
        chance *= face / (face + 1.0);
    rows[held * count + total] = chance;
    for (int showing = 1; showing <= others; showing++) {
        chance *= (others - showing + 1.0) / showing / face;
        int added = showing < keep - held ? showing : keep - held;
        rows[(held + added) * count + total + added * face] += chance;
    }
}

// Goes down through the faces, deciding how many dice show each.
static double *odds_of_highest(int dice, int sides, int keep, int count, tb_arena *arena)
{
    double *rows = TB_ARRAY(arena, double, (keep + 1) * count);
    rows[0] = 1;
    for (int face = sides - 1; face >= 0; face--)
        for (int held = keep - 1; held >= 0; held--)
            for (int total = 0; total <= held * (sides - 1); total++)
                if (rows[held * count + total] > 0)
                    show_face(rows, count, dice, keep, held, total, face);
    return rows + (ptrdiff_t)keep * count;
}

static double *reversed(double *chances, int count)
{
    for (int low = 0, high = count - 1; low < high; low++, high--) {
        double swapped = chances[low];
        chances[low] = chances[high];
        chances[high] = swapped;
    }
    return chances;
}

const tb_dice_odds *tb_dice_odds_of(tb_dice_memory *memory, int dice, int sides, int keep, double *steps_left,
                                    tb_arena *arena)
{
    for (int i = 0; i < memory->count; i++)
        if (memory->known[i].dice == dice && memory->known[i].sides == sides && memory->known[i].keep == keep)
            return *steps_left -= i * steps_a_product, &memory->known[i];
    int kept = keep ? abs(keep) : dice, count = kept * (sides - 1) + 1;
    double rows = keep ? kept : 1, products = (double)dice * sides * (keep == 1 || keep == -1 ? 2 : count) * rows / 2;
    *steps_left -= products * steps_a_product + rows * count * steps_a_double;
    if (*steps_left < 0 || memory->count == MOST_REMEMBERED)
        return NULL;
    double *chances = keep ? odds_of_highest(dice, sides, kept, count, arena) : odds_of_all(dice, sides, count, arena);
    tb_dice_odds *odds = TB_PUSH(arena, memory->known, memory->count);
    *odds = (tb_dice_odds){dice, sides, keep, kept, count, keep < 0 ? reversed(chances, count) : chances};
    return odds;
}
