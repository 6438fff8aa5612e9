// The table named KERNEL, on vectors of WIDTH lanes.
#include "backend/sampler/kernel/vector.inc"

#include "backend/sampler/kernel/arithmetic.inc"
#include "backend/sampler/kernel/indexing.inc"

#include "backend/sampler/kernel/draws.inc"
#include "backend/sampler/kernel/sums.inc"

#define REALS_ONLY(op, step) [(op) + TB_ON_REALS] = (step)
#define BOTH(op, name) [op] = name##_ints, REALS_ONLY(op, name##_reals)

const tb_kernel_table KERNEL = {
    .steps =
        {
            BOTH(TB_OP_ASSUME, copy),
            BOTH(TB_OP_ADD, add),
            BOTH(TB_OP_SUBTRACT, subtract),
            BOTH(TB_OP_MULTIPLY, multiply),
            REALS_ONLY(TB_OP_DIVIDE, divide_reals),
            REALS_ONLY(TB_OP_REMAINDER, remainder_reals),
            REALS_ONLY(TB_OP_POWER, power_reals),
            BOTH(TB_OP_MIN, min),
            BOTH(TB_OP_MAX, max),
            BOTH(TB_OP_ABS, abs),
            REALS_ONLY(TB_OP_SQRT, sqrt_reals),
            REALS_ONLY(TB_OP_EXP, exp_reals),
            REALS_ONLY(TB_OP_LOG, log_reals),
            REALS_ONLY(TB_OP_FLOOR, floor_reals),
            REALS_ONLY(TB_OP_ROUND, round_reals),
            BOTH(TB_OP_LESS, less),
            BOTH(TB_OP_AT_MOST, at_most),
            BOTH(TB_OP_EQUAL, equal),
            BOTH(TB_OP_UNEQUAL, unequal),
            [TB_OP_AND] = and_ints,
            [TB_OP_OR] = or_ints,
            [TB_OP_AND_NOT] = and_not_ints,
            BOTH(TB_OP_SELECT, select),
            [TB_OP_MIX] = mix_ints,
            BOTH(TB_OP_LOOKUP, look_up),
            [TB_OP_CHANCE] = draw_fixed_chance,
            REALS_ONLY(TB_OP_CHANCE, draw_chance),
            REALS_ONLY(TB_OP_FRACTION, draw_fraction),
            [TB_OP_BELOW] = draw_below_few,
            REALS_ONLY(TB_OP_BELOW, draw_below),
            [TB_OP_DICE] = draw_dice,
            [TB_OP_TABLE] = draw_from_table,
            [TB_OP_TABLE_KEY] = draw_random_key_from_table,
            BOTH(TB_OP_LOAD, load),
            BOTH(TB_OP_STORE, store),
            [TB_CODE_TO_REAL] = to_real,
            [TB_CODE_TO_INTEGER] = to_integer,
        },
    .any = any,
    .to_bits = to_bits,
    .tally = tally,
    .convolve = convolve,
};
