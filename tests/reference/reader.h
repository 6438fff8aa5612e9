// What the readers of rules and of stat blocks share. Every value may be NULL, for one that is not given.
#ifndef TB_REFERENCE_READER_H
#define TB_REFERENCE_READER_H

#include "rules.h"

// The position of `word` in a list that ends with NULL, or TB_SLOW_NONE.
int tb_slow_position(const char *word, const char *const *words);

// Where a list is expected, one item may stand alone.
int tb_slow_item_count(const tb_value *items);
const tb_value *tb_slow_item(const tb_value *items, int index);

double tb_slow_read_number(const tb_value *object, const char *key, double fallback);
const tb_slow_node *tb_slow_read_formula(tb_arena *arena, const tb_value *object, const char *key);
tb_slow_formulas tb_slow_read_formulas(tb_arena *arena, const tb_value *object);
tb_slow_selector tb_slow_read_selector(tb_arena *arena, const tb_value *given);

// Actions and statuses must have been read.
void tb_slow_read_side(tb_arena *arena, tb_slow_battle *battle, const tb_value *blocks, int side, int wave);

#endif
