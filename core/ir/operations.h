// The one list of a program's operations. The enum, the tests of an operation's class, the dump's names and every
// kernel's table of loops are made from it, so a row that a kernel does not implement fails to compile.
#ifndef TB_IR_OPERATIONS_H
#define TB_IR_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

// A row is: the constant, the name, the class, how many operands it has, and the lanes on which kernels run it.
//
// PURE and COMPARISON: the value follows from the operands, as arithmetic.h says.
// DRAW: the operands are a mask and two arguments, and then the clock and the stream, which with `site` make its key.
// READ: a value from outside the list of nodes.
// EFFECT: no value; the first operand, if any, is a mask.
// clang-format off
#define TB_OPERATIONS(X) \
    X(CONSTANT,    constant,    PURE,       0, NONE)  \
    X(ASSUME,      assume,      PURE,       1, BOTH)  /* the same value, in a narrower range that a check made safe */ \
    X(ADD,         add,         PURE,       2, BOTH)  \
    X(SUBTRACT,    subtract,    PURE,       2, BOTH)  \
    X(MULTIPLY,    multiply,    PURE,       2, BOTH)  \
    X(DIVIDE,      divide,      PURE,       2, REALS) \
    X(REMAINDER,   remainder,   PURE,       2, REALS) \
    X(POWER,       power,       PURE,       2, REALS) \
    X(MIN,         min,         PURE,       2, BOTH)  \
    X(MAX,         max,         PURE,       2, BOTH)  \
    X(ABS,         abs,         PURE,       1, BOTH)  \
    X(SQRT,        sqrt,        PURE,       1, REALS) \
    X(EXP,         exp,         PURE,       1, REALS) \
    X(LOG,         log,         PURE,       1, REALS) \
    X(FLOOR,       floor,       PURE,       1, REALS) \
    X(ROUND,       round,       PURE,       1, REALS) \
    X(LESS,        less,        COMPARISON, 2, BOTH)  \
    X(AT_MOST,     at_most,     COMPARISON, 2, BOTH)  \
    X(EQUAL,       equal,       COMPARISON, 2, BOTH)  \
    X(UNEQUAL,     unequal,     COMPARISON, 2, BOTH)  \
    X(AND,         and,         PURE,       2, INTS)  \
    X(OR,          or,          PURE,       2, INTS)  \
    X(AND_NOT,     and_not,     PURE,       2, INTS)  \
    X(SELECT,      select,      PURE,       3, BOTH)  /* condition, yes, no */ \
    X(MIX,         mix,         PURE,       2, INTS)  /* a random stream, from another and a number */ \
    X(LOOKUP,      lookup,      PURE,       1, BOTH)  /* list[operand], of `count` doubles */ \
    X(CHANCE,      chance,      DRAW,       2, BOTH)  /* 1 with the probability given, else 0 */ \
    X(FRACTION,    fraction,    DRAW,       1, REALS) /* uniform between 0 and 1 */ \
    X(BELOW,       below,       DRAW,       2, BOTH)  /* a whole number from 0, below the argument */ \
    X(DICE,        dice,        DRAW,       3, INTS)  /* dice, sides; keeps `count` highest, -`count` lowest, or all */ \
    X(CHOICE,      choice,      DRAW,       2, NONE)  /* best play picks one of the bits of the argument */ \
    X(TABLE,       table,       DRAW,       2, INTS)  /* an outcome of tables[argument], of `count` tables */ \
    X(TABLE_FLAGS, table_flags, DRAW,       3, INTS)  /* the proc flags of the TABLE that is its second argument */ \
    X(INPUT,       input,       READ,       0, NONE)  /* inputs[`count`], given anew for each run */ \
    X(LOAD,        load,        READ,       1, BOTH)  /* index */ \
    X(VALUE,       value,       READ,       1, NONE)  /* mask; what the player thinks of the FEATUREs' state */ \
    X(FEATURE,     feature,     EFFECT,     3, NONE)  /* mask, value, scale; `count` is which, `variable` 1 for a VALUE */ \
    X(LOOK,        look,        EFFECT,     1, NONE)  /* shows the FEATUREs since the last, before a choice */ \
    X(OBSERVE,     observe,     EFFECT,     2, NONE)  /* the same after it: mask, whether it was made at random */ \
    X(STRATUM,     stratum,     EFFECT,     0, NONE)  /* draws take the next stratum if `count` is 1, else the first */ \
    X(STORE,       store,       EFFECT,     3, BOTH)  /* mask, index, value */ \
    X(FAIL,        fail,        EFFECT,     2, NONE)  /* mask, the value to show */ \
    X(NOTE,        note,        EFFECT,     5, NONE)  /* mask, four figures; `count` is what, `variable` for whom */ \
    X(IF,          if,          EFFECT,     1, NONE)  /* up to its END may be skipped where the mask is 0 */ \
    X(END,         end,         EFFECT,     0, NONE)  \
    X(LOOP,        loop,        EFFECT,     0, NONE)  /* while `variable` is true; at most `count` passes, if not 0 */ \
    X(AGAIN,       again,       EFFECT,     0, NONE)  /* the end of a LOOP */
// clang-format on

#define TB_OP_ENUMERATOR(constant, name, class, operands, lanes) TB_OP_##constant,
typedef enum tb_op { TB_OPERATIONS(TB_OP_ENUMERATOR) TB_OP_COUNT } tb_op;
_Static_assert(TB_OP_COUNT <= 64, "a set of operations is one word");

enum { TB_CLASS_PURE = 1, TB_CLASS_COMPARISON = 2, TB_CLASS_DRAW = 4, TB_CLASS_READ = 8, TB_CLASS_EFFECT = 16 };
enum { TB_LANES_NONE, TB_LANES_INTS, TB_LANES_REALS, TB_LANES_BOTH };

// This folds to a test of one bit in a constant. For the pure operations, which come first because the evaluator asks
// about them at every node, it folds to a comparison.
#define TB_BIT_IF_IN_CLASSES(constant, name, class, operands, lanes) \
    | (uint64_t)((TB_CLASS_##class & classes) != 0) << TB_OP_##constant
static inline __attribute__((always_inline)) bool tb_is_in_class(tb_op op, int classes)
{
    uint64_t members = 0 TB_OPERATIONS(TB_BIT_IF_IN_CLASSES);
    bool lead_the_list = (members & (members + 1)) == 0;
    return lead_the_list ? op < (tb_op)__builtin_popcountll(members) : members >> op & 1;
}

#define TB_BIT_IF_ON_INTS(constant, name, class, operands, lanes) \
    | (uint64_t)(TB_LANES_##lanes & TB_LANES_INTS) << TB_OP_##constant
static inline bool tb_has_integer_form(tb_op op)
{
    return (0 TB_OPERATIONS(TB_BIT_IF_ON_INTS)) >> op & 1;
}

static inline bool tb_is_pure(tb_op op)
{
    return tb_is_in_class(op, TB_CLASS_PURE | TB_CLASS_COMPARISON);
}

static inline bool tb_is_comparison(tb_op op)
{
    return tb_is_in_class(op, TB_CLASS_COMPARISON);
}

static inline bool tb_is_draw(tb_op op)
{
    return tb_is_in_class(op, TB_CLASS_DRAW);
}

static inline bool tb_has_value(tb_op op)
{
    return !tb_is_in_class(op, TB_CLASS_EFFECT);
}

// The same all through a run, so no part of a trial's state.
static inline bool tb_is_invariant(tb_op op)
{
    return op == TB_OP_CONSTANT || op == TB_OP_INPUT;
}

#endif
