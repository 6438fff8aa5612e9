// Small random scenarios that use every part of the formula language.
#ifndef TB_REFERENCE_GENERATE_H
#define TB_REFERENCE_GENERATE_H

#include <stdbool.h>
#include <stdint.h>

#include "tenbin/arena.h"

typedef struct tb_generated {
    const char *json;
    bool curved; // some formula is not affine in one uniform draw, so no exact answer is promised
} tb_generated;

tb_generated tb_generate_scenario(tb_arena *arena, uint64_t seed);

#endif
