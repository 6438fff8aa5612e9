// Where the reference interpreter gets its luck. The same rules are sampled or enumerated by changing this alone.
#ifndef TB_REFERENCE_RNG_H
#define TB_REFERENCE_RNG_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tb_slow_rng tb_slow_rng;

struct tb_slow_rng {
    bool (*chance)(tb_slow_rng *rng, double probability); // strictly between 0 and 1
    double (*pick)(tb_slow_rng *rng, double count);       // evenly from 0 to count - 1
    double (*fraction)(tb_slow_rng *rng);                 // evenly between 0 and 1

    // Told the result of every comparison and rounding, so that it can see where a fraction starts to matter.
    void (*note)(tb_slow_rng *rng, double decision);

    // Rounding forgives values that are meant to be whole. A fraction has no such values, and exact figures count no
    // sliver of it as forgiven, so once one is being enumerated only the noise of arithmetic is.
    bool is_sweeping;

    uint64_t draws; // so far
};

typedef struct tb_slow_dice {
    tb_slow_rng rng;
    uint64_t state;
} tb_slow_dice;

// Luck from a generator that shares nothing with the sampler's.
tb_slow_dice tb_slow_dice_seeded(uint64_t seed);

// Something that takes luck. `play` must start afresh each time and depend on the luck alone.
typedef struct tb_slow_play {
    void *context;
    void (*play)(void *context, tb_slow_rng *rng);
    void (*keep)(void *context, double probability); // what was last played happens this often
} tb_slow_play;

// Points at which a fraction was seen to matter. They are tried first, which saves time and changes no result.
typedef struct tb_slow_hints {
    int64_t ticks[128];
    unsigned count;
} tb_slow_hints;

// Plays every path of luck. Exact to about 1e-12 where each decision is monotone in one fraction; false if there are
// too many paths, or a decision is seen to depend on two fractions at once.
bool tb_slow_enumerate(const tb_slow_play *play, tb_slow_hints *hints);

#endif
