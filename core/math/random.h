// Luck as a pure function of a key and a counter: Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011),
// the count from which its authors know of no statistical flaw. It needs only 32-bit additions, shifts and exclusive
// ors, so the one definition serves plain words and vectors of any width.
#ifndef TB_MATH_RANDOM_H
#define TB_MATH_RANDOM_H

#include <stdint.h>

#define TB_ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#define TB_THREEFRY_THIRD(first, second) ((first) ^ (second) ^ 0x1bd11bdaU)

// The steps that turn a counter (x, y) into two random words. ADD(a, b) adds a to x and b to y. ROUND(bits) adds y to
// x, then rotates y and exclusive-ors it with x. The key's words are `first` and `second`, and `third` is made as
// above. A line is one addition of the key and the rounds that follow it, which the formatter would run together.
// clang-format off
#define TB_THREEFRY(ADD, ROUND, first, second, third)                \
    ADD(first, second)       ROUND(13) ROUND(15) ROUND(26) ROUND(6)  \
    ADD(second, (third) + 1) ROUND(17) ROUND(29) ROUND(16) ROUND(24) \
    ADD(third, (first) + 2)  ROUND(13) ROUND(15) ROUND(26) ROUND(6)  \
    ADD(first, (second) + 3) ROUND(17)
// clang-format on

#define TB_ADD_TO_WORDS(to_x, to_y) x += (to_x), y += (to_y);
#define TB_ROUND_OF_WORDS(bits) x += y, y = TB_ROTATE(y, bits) ^ x;

// 2^32 divided by the golden ratio: its multiples stay far apart.
#define TB_SPREAD 0x9e3779b9U

// The generator's first word is the high half of the result, and the key's and counter's low halves come first.
static inline uint64_t tb_random_bits(uint64_t key, uint32_t x, uint32_t y)
{
    uint32_t first = (uint32_t)key, second = (uint32_t)(key >> 32), third = TB_THREEFRY_THIRD(first, second);
    TB_THREEFRY(TB_ADD_TO_WORDS, TB_ROUND_OF_WORDS, first, second, third)
    return (uint64_t)x << 32 | y;
}

// A battle makes hundreds of draws in a trial, so it runs Threefry once for the trial's two words, and each draw is a
// hash of those. The hash is Wellons's triple32 (three multiplications between shifts), with one word entering before
// the first multiplication and the other after it. It is a bijection of either word, so every draw is exactly uniform,
// and trials are as independent as Threefry makes them; the hash only has to keep one trial's draws apart.
// `first` is the first word plus the low half of the site's key, the stream and the clock. `second` is the second word
// plus the key's high half and the stream. `bits` is set to the result.
// Each step waits for the one before, so EACH, which leads every step, can be a loop over several draws.
// clang-format off
#define TB_HASH_DRAW(EACH, bits, first, second)                        \
    EACH (bits) = (first);                                             \
    EACH (bits) = ((bits) ^ (bits) >> 17) * 0xed5ad4bbU ^ (second);    \
    EACH (bits) = ((bits) ^ (bits) >> 11) * 0xac4c1b51U;               \
    EACH (bits) = ((bits) ^ (bits) >> 15) * 0x31848babU;               \
    EACH (bits) ^= (bits) >> 14
// clang-format on

// More bits for a draw that needs them, best at the top. A draw is independent of the trial's first word, so the two
// results together are exactly uniform too.
#define TB_FURTHER_BITS(bits, first_word) (((bits) ^ (first_word)) * TB_SPREAD)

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
