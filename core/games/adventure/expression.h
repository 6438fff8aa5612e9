// A compiled expression: a few formulas of a story as one small program, whose inputs are the slots. It is compiled
// once and then asked about one state after another.
#ifndef TB_GAMES_ADVENTURE_EXPRESSION_H
#define TB_GAMES_ADVENTURE_EXPRESSION_H

#include "ir/evaluate.h"

// Abilities and flags come first. The last two inputs are the check's alone.
enum { TB_MOST_SLOTS = 254, TB_VALUE_SLOT = TB_MOST_SLOTS, TB_DIFFICULTY_SLOT, TB_STORY_INPUTS };

typedef struct tb_slot_set {
    uint64_t words[TB_STORY_INPUTS / 64];
} tb_slot_set;

static inline bool tb_has_slot(const tb_slot_set *set, int slot)
{
    return set->words[slot / 64] >> slot % 64 & 1;
}

static inline void tb_add_slot(tb_slot_set *set, int slot)
{
    set->words[slot / 64] |= (uint64_t)1 << slot % 64;
}

// Whether that added any.
bool tb_add_slots(tb_slot_set *set, const tb_slot_set *more);
bool tb_share_a_slot(const tb_slot_set *left, const tb_slot_set *right);

typedef struct tb_story_expression {
    tb_program program;
    tb_slot_set reads;
    bool draws;
} tb_story_expression;

// Tells of every result that the expression can have, with its probability. Fails with TB_ERROR_NOT_EXACT if they
// cannot be listed.
bool tb_list_results(tb_evaluation_context *context, const tb_story_expression *expression, const double *inputs,
                     tb_listener endings);

#endif
