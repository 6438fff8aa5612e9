// STEPS gives the step for each code.
#define ON_LANES_NONE(op, ints, reals)
#define ON_LANES_INTS(op, ints, reals) [op] = (ints),
#define ON_LANES_REALS(op, ints, reals) [(op) + TB_ON_REALS] = (reals),
#define ON_LANES_BOTH(op, ints, reals) ON_LANES_INTS(op, ints, reals) ON_LANES_REALS(op, ints, reals)
#define STEPS_OF(constant, name, class, operands, lanes) ON_LANES_##lanes(TB_OP_##constant, name##_ints, name##_reals)
#define FUSED_STEP(name, tree) [TB_CODE_FUSED + TB_FUSION_##name] = (name),

#define STEPS                                                           \
    {                                                                   \
        [TB_CODE_TO_REAL] = to_real, [TB_CODE_TO_INTEGER] = to_integer, \
        TB_OPERATIONS(STEPS_OF) TB_FUSIONS(FUSED_STEP, , , )            \
    }
