// The pure operations. ir/arithmetic.h says what each means.

#define ON_INTS(name, expression)               \
    STEP(name)                                  \
    {                                           \
        EACH_CHUNK                              \
            EACH_VECTOR (INT_VECTORS)           \
                OUT(ints) = (ints)(expression); \
    }

#define ON_REALS(name, type, expression)  \
    STEP(name)                            \
    {                                     \
        EACH_CHUNK                        \
            EACH_VECTOR (REAL_VECTORS)    \
                OUT(type) = (expression); \
    }

// For the few that have no vector form.
#define ON_EACH_LANE(name, expression)      \
    STEP(name)                              \
    {                                       \
        EACH_CHUNK                          \
            for (int i = 0; i < CHUNK; i++) \
                OUT(double) = (expression); \
    }

// What plain instructions and superinstructions have in common.
#define OF_ADD(x, y) ((ints)((words)(x) + (words)(y)))
#define OF_SUBTRACT(x, y) ((ints)((words)(x) - (words)(y)))
#define OF_MULTIPLY(x, y) ((ints)((words)(x) * (words)(y)))
#define OF_MIN(x, y) least(x, y)
#define OF_MAX(x, y) most(x, y)
#define OF_LESS(x, y, mask) (((x) < (y)) & (mask))
#define OF_AT_MOST(x, y, mask) (~((x) > (y)) & (mask))
#define OF_EQUAL(x, y, mask) (((x) == (y)) & (mask))
#define OF_UNEQUAL(x, y, mask) (~((x) == (y)) & (mask))
#define OF_AND(x, y) ((x) & (y))
#define OF_OR(x, y) (((x) | (y)) & 1) // where the first is true, the second may be anything
#define OF_SELECT(condition, yes, no) choose(condition, yes, no)
#define OF_STORE(mask, value) choose(mask, value, OUT(ints))
#define OF(op, ...) OF_##op(__VA_ARGS__)
#define OPERAND(n) IN(ints, n)

TB_FUSIONS(ON_INTS, OF, OPERAND, 1)

ON_INTS(assume_ints, OPERAND(0))
ON_INTS(add_ints, OF_ADD(OPERAND(0), OPERAND(1)))
ON_INTS(subtract_ints, OF_SUBTRACT(OPERAND(0), OPERAND(1)))
ON_INTS(multiply_ints, OF_MULTIPLY(OPERAND(0), OPERAND(1)))
ON_INTS(min_ints, OF_MIN(OPERAND(0), OPERAND(1)))
ON_INTS(max_ints, OF_MAX(OPERAND(0), OPERAND(1)))
ON_INTS(abs_ints, most(OPERAND(0), (ints)-IN(words, 0)))
ON_INTS(less_ints, OF_LESS(OPERAND(0), OPERAND(1), OPERAND(2)))
ON_INTS(at_most_ints, OF_AT_MOST(OPERAND(0), OPERAND(1), OPERAND(2)))
ON_INTS(equal_ints, OF_EQUAL(OPERAND(0), OPERAND(1), OPERAND(2)))
ON_INTS(unequal_ints, OF_UNEQUAL(OPERAND(0), OPERAND(1), OPERAND(2)))
ON_INTS(and_ints, OF_AND(OPERAND(0), OPERAND(1)))
ON_INTS(or_ints, OF_OR(OPERAND(0), OPERAND(1)))
ON_INTS(and_not_ints, OPERAND(0) & ~OPERAND(1))
ON_INTS(select_ints, OF_SELECT(OPERAND(0), OPERAND(1), OPERAND(2)))
ON_INTS(mix_ints, (IN(words, 0) + IN(words, 1) + 1) * TB_SPREAD)

// See tb_round_from.
INLINE reals round_from(reals x, double threshold)
{
    reals below = round_down(x), fraction = x - below;
    reals forgiven = most_reals(magnitude(x) * TB_FORGIVEN_SHARE, all_reals(TB_FORGIVEN_ERROR));
    return below + keep((longs)(fraction > 0) & (longs)(fraction >= threshold - forgiven), all_reals(1));
}

ON_REALS(to_real, reals, widen(IN(halves, 0)))
ON_REALS(to_integer, halves, narrow(IN(reals, 0)))
ON_REALS(assume_reals, reals, IN(reals, 0))
ON_REALS(add_reals, reals, IN(reals, 0) + IN(reals, 1))
ON_REALS(subtract_reals, reals, IN(reals, 0) - IN(reals, 1))
ON_REALS(multiply_reals, reals, IN(reals, 0) * IN(reals, 1))
ON_REALS(divide_reals, reals, IN(reals, 0) / IN(reals, 1))
ON_REALS(min_reals, reals, least_reals(IN(reals, 0), IN(reals, 1)))
ON_REALS(max_reals, reals, most_reals(IN(reals, 0), IN(reals, 1)))
ON_REALS(abs_reals, reals, magnitude(IN(reals, 0)))
ON_REALS(floor_reals, reals, round_from(IN(reals, 0), 1))
ON_REALS(round_reals, reals, round_from(IN(reals, 0), 0.5))
ON_REALS(less_reals, halves, truth_of((longs)(IN(reals, 0) < IN(reals, 1))) & IN(halves, 2))
ON_REALS(at_most_reals, halves, truth_of((longs)(IN(reals, 0) <= IN(reals, 1))) & IN(halves, 2))
ON_REALS(equal_reals, halves, truth_of((longs)(IN(reals, 0) == IN(reals, 1))) & IN(halves, 2))
ON_REALS(unequal_reals, halves, truth_of((longs)(IN(reals, 0) != IN(reals, 1))) & IN(halves, 2))
ON_REALS(select_reals, reals, blend_reals(wide_mask(IN(halves, 0) & 1), IN(reals, 1), IN(reals, 2)))

// `turn % 3` is common, and fmod is slow.
INLINE double remainder_of(double x, double y)
{
    bool small = fabs(x) < 0x1p31 && fabs(y) < 0x1p31 && fabs(y) >= 1;
    return small && x == (int32_t)x && y == (int32_t)y ? (int32_t)x % (int32_t)y : fmod(x, y);
}

ON_EACH_LANE(remainder_reals, remainder_of(IN(double, 0), IN(double, 1)))
ON_EACH_LANE(power_reals, tb_power(IN(double, 0), IN(double, 1)))
ON_EACH_LANE(sqrt_reals, sqrt(IN(double, 0)))
ON_EACH_LANE(exp_reals, tb_exponential(IN(double, 0)))
ON_EACH_LANE(log_reals, tb_logarithm(IN(double, 0)))
