// Luck as a pure function of a key and a counter: Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011),
// the count from which its authors know of no statistical flaw. It needs only 32-bit additions, shifts and exclusive
// ors, so the one definition serves plain words and vectors of any width.
#ifndef TB_MATH_RANDOM_H
#define TB_MATH_RANDOM_H

#include <stdint.h>

#define TB_ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#define TB_THREEFRY_ROUND(rotate, x, y, bits) ((x) += (y), (y) = rotate(y, bits) ^ (x))
#define TB_THREEFRY_FOUR(rotate, x, y, a, b, c, d)                                                               \
    (TB_THREEFRY_ROUND(rotate, x, y, a), TB_THREEFRY_ROUND(rotate, x, y, b), TB_THREEFRY_ROUND(rotate, x, y, c), \
     TB_THREEFRY_ROUND(rotate, x, y, d))

// Turns the counter (x, y) into two random words, in place. `third` is TB_THREEFRY_THIRD(first, second).
#define TB_THREEFRY_THIRD(first, second) ((first) ^ (second) ^ 0x1bd11bdaU)
#define TB_THREEFRY(rotate, x, y, first, second, third)                                                      \
    ((x) += (first), (y) += (second), TB_THREEFRY_FOUR(rotate, x, y, 13, 15, 26, 6), (x) += (second),        \
     (y) += (third) + 1, TB_THREEFRY_FOUR(rotate, x, y, 17, 29, 16, 24), (x) += (third), (y) += (first) + 2, \
     TB_THREEFRY_FOUR(rotate, x, y, 13, 15, 26, 6), (x) += (first), (y) += (second) + 3,                     \
     TB_THREEFRY_ROUND(rotate, x, y, 17))

// 2^32 divided by the golden ratio: its multiples stay far apart.
#define TB_SPREAD 0x9e3779b9U

// The generator's first word is the high half of the result, and the key's and counter's low halves come first.
static inline uint64_t tb_random_bits(uint64_t key, uint32_t x, uint32_t y)
{
    uint32_t first = (uint32_t)key, second = (uint32_t)(key >> 32), third = TB_THREEFRY_THIRD(first, second);
    TB_THREEFRY(TB_ROTATE, x, y, first, second, third);
    return (uint64_t)x << 32 | y;
}

// Derives one name from another, with the finishing steps of SplitMix64.
static inline uint64_t tb_derive(uint64_t name, uint64_t part)
{
    name += (part + 1) * 0x9e3779b97f4a7c15;
    name = (name ^ name >> 30) * 0xbf58476d1ce4e5b9;
    name = (name ^ name >> 27) * 0x94d049bb133111eb;
    return name ^ name >> 31;
}

// What the keys of a trial's draws are derived from. The counter has room for only the low half of a trial's number.
static inline uint64_t tb_seed_key(uint64_t seed, uint64_t trial)
{
    return tb_derive(tb_derive(0, seed), trial >> 32);
}

#endif
