// Small random scenarios, all of them valid. The same seed always gives the same one.
#ifndef TB_REFERENCE_GENERATE_H
#define TB_REFERENCE_GENERATE_H

#include <stdbool.h>
#include <stdint.h>

#include "tenbin/arena.h"

typedef struct tb_generated {
    const char *json;
    bool curved;        // some formula is not affine in one uniform draw, so no exact answer is promised
    bool is_plain_duel; // and so never too large to solve
} tb_generated;

// Simple rules and wild formulas.
tb_generated tb_generate_duel(tb_arena *arena, uint64_t seed);

// Simple formulas and a mix of rules.
tb_generated tb_generate_battle(tb_arena *arena, uint64_t seed);

#endif
