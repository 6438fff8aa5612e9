// Sampled luck, from the top bits of a 64-bit linear congruential generator with Knuth's constants.
#include <math.h>

#include "rng.h"

static double fraction(tb_slow_rng *rng)
{
    tb_slow_dice *dice = (tb_slow_dice *)rng;
    rng->draws++;
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(dice->state >> 12) + 0.5) * 0x1p-52;
}

static bool chance(tb_slow_rng *rng, double probability)
{
    return fraction(rng) < probability;
}

static double pick(tb_slow_rng *rng, double count)
{
    return floor(fraction(rng) * count);
}

static void ignore(tb_slow_rng *rng, double decision)
{
    (void)rng;
    (void)decision;
}

tb_slow_dice tb_slow_dice_seeded(uint64_t seed)
{
    // Neighbouring seeds would otherwise give streams a constant apart.
    uint64_t state = (seed + 1) * 0x9e3779b97f4a7c15U;
    state = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9U;
    return (tb_slow_dice){{chance, pick, fraction, ignore, false, 0}, state ^ (state >> 32)};
}
