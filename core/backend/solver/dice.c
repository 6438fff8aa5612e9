// The distribution of a roll. A sum of dice is a repeated convolution with one die, done with prefix and suffix sums.
// Keeping the highest is a dynamic program over the faces, from the top down, with a binomial count of the dice that
// show each. Keeping the lowest is the same distribution reversed.
#include "backend/solver/dice.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MOST_REMEMBERED = 1024 };

// A multiply and add is far cheaper than a step of the solver, and a kept double is charged as memory.
static const double steps_a_product = 0.25, steps_a_double = 256;

// The odds of one roll are worked out without a look at whether to stop, so they must not take long.
static const double most_products = 1e8;

// Each new total sums a window of `sides` old ones, which is the end of one block of that size and the start of the
// next. A running sum would subtract, and lose the rare totals.
static void add_die(double *chances, int count, int sides, double *ends)
{
    for (int first = 0; first < count; first += sides) {
        int size = count - first < sides ? count - first : sides;
        double start = 0, *block = chances + first;
        double *own = ends + (ptrdiff_t)(first / sides % 2) * (sides + 1);
        const double *before = ends + (ptrdiff_t)(1 - first / sides % 2) * (sides + 1);
        own[size] = 0;
        for (int i = size - 1; i >= 0; i--)
            own[i] = own[i + 1] + block[i];
        for (int i = 0; i < size; i++) {
            start += block[i];
            block[i] = (start + (first ? before[i + 1] : 0)) / sides;
        }
    }
}

static double *odds_of_all(int dice, int sides, int count, tb_arena *arena)
{
    double *chances = TB_ARRAY(arena, double, count), *ends = TB_ARRAY(arena, double, 2 * ((size_t)sides + 1));
    chances[0] = 1;
    for (int die = 1; die <= dice; die++)
        add_die(chances, die * (sides - 1) + 1, sides, ends);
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
    double rows = keep ? kept : 1;
    double products = keep ? (double)dice * sides * (kept == 1 ? 2 : count) * rows / 2 : 4.0 * dice * count;
    *steps_left -= products * steps_a_product + rows * count * steps_a_double;
    if (*steps_left < 0 || products > most_products || memory->count == MOST_REMEMBERED)
        return NULL;
    double *chances = keep ? odds_of_highest(dice, sides, kept, count, arena) : odds_of_all(dice, sides, count, arena);
    tb_dice_odds *odds = TB_PUSH(arena, memory->known, memory->count);
    *odds = (tb_dice_odds){dice, sides, keep, kept, count, keep < 0 ? reversed(chances, count) : chances};
    return odds;
}
