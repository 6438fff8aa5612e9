// Superinstructions: small trees of operations on integers that run as one loop. A plain operation waits for its store,
// so each result that stays in a register saves about a whole instruction. The scheduler's patterns and the kernels'
// loops are both made from this list, and a row cannot change a figure.
#ifndef TB_BACKEND_KERNEL_FUSIONS_H
#define TB_BACKEND_KERNEL_FUSIONS_H

// A row is a name and a tree. F(OP, ...) is an operation, A(n) the instruction's nth operand, and ONE the constant 1.
// A comparison's third operand is its mask. STORE has a mask and a value, and is to one cell. The first row that fits
// is taken, so the larger trees lead.
// clang-format off
#define TB_FUSIONS(X, F, A, ONE) \
    X(take_clamped,      F(SUBTRACT, A(0), F(MIN, F(MAX, A(1), A(2)), A(3)))) \
    X(clamp_difference,  F(MIN, F(MAX, F(SUBTRACT, A(0), A(1)), A(2)), A(3))) \
    X(count_two,         F(ADD, F(AT_MOST, A(0), A(1), ONE), F(AT_MOST, A(2), A(3), ONE))) \
    X(and_four,          F(AND, F(AND, F(AND, A(0), A(1)), A(2)), A(3))) \
    X(less_if_three,     F(LESS, A(0), A(1), F(AND, F(AND, A(2), A(3)), A(4)))) \
    X(store_capped_sum,  F(STORE, A(0), F(MIN, F(ADD, A(1), A(2)), A(3)))) \
    X(or_four,           F(OR, F(OR, F(OR, A(0), A(1)), A(2)), A(3))) \
    X(take_capped,       F(SUBTRACT, A(0), F(MIN, A(1), A(2)))) \
    X(clamp,             F(MIN, F(MAX, A(0), A(1)), A(2))) \
    X(cap_sum,           F(MIN, F(ADD, A(0), A(1)), A(2))) \
    X(floor_sum,         F(MAX, F(ADD, A(0), A(1)), A(2))) \
    X(floor_difference,  F(MAX, F(SUBTRACT, A(0), A(1)), A(2))) \
    X(floor_selected,    F(MAX, F(SELECT, A(0), A(1), A(2)), A(3))) \
    X(count_at_most,     F(ADD, F(AT_MOST, A(0), A(1), ONE), A(2))) \
    X(add_three,         F(ADD, F(ADD, A(0), A(1)), A(2))) \
    X(add_subtract,      F(SUBTRACT, F(ADD, A(0), A(1)), A(2))) \
    X(subtract_two,      F(SUBTRACT, F(SUBTRACT, A(0), A(1)), A(2))) \
    X(multiply_subtract, F(SUBTRACT, F(MULTIPLY, A(0), A(1)), A(2))) \
    X(and_three,         F(AND, F(AND, A(0), A(1)), A(2))) \
    X(or_three,          F(OR, F(OR, A(0), A(1)), A(2))) \
    X(product_is_less,   F(LESS, F(MULTIPLY, A(0), A(1)), A(2), A(3))) \
    X(less_if_both,      F(LESS, A(0), A(1), F(AND, A(2), A(3)))) \
    X(equal_if_both,     F(EQUAL, A(0), A(1), F(AND, A(2), A(3)))) \
    X(unequal_if_both,   F(UNEQUAL, A(0), A(1), F(AND, A(2), A(3)))) \
    X(selected_is_less,  F(LESS, F(SELECT, A(0), A(1), A(2)), A(3), A(4))) \
    X(select_if_less,    F(SELECT, F(LESS, A(0), A(1), ONE), A(2), A(3))) \
    X(select_if_equal,   F(SELECT, F(EQUAL, A(0), A(1), ONE), A(2), A(3))) \
    X(select_if_unequal, F(SELECT, F(UNEQUAL, A(0), A(1), ONE), A(2), A(3))) \
    X(select_sum,        F(SELECT, A(0), F(ADD, A(1), A(2)), A(3))) \
    X(store_sum,         F(STORE, A(0), F(ADD, A(1), A(2)))) \
    X(store_difference,  F(STORE, A(0), F(SUBTRACT, A(1), A(2)))) \
    X(store_if_equal,    F(STORE, F(EQUAL, A(0), A(1), A(2)), A(3))) \
    X(store_if_both,     F(STORE, F(AND, A(0), A(1)), A(2)))
// clang-format on

#define TB_FUSION_ENUMERATOR(name, tree) TB_FUSION_##name,
enum { TB_FUSIONS(TB_FUSION_ENUMERATOR, , , ) TB_FUSION_COUNT };

#endif
