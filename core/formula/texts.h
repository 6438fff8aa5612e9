// Programs hold only numbers, so each distinct text is given one, counting from 0.
#ifndef TB_FORMULA_TEXTS_H
#define TB_FORMULA_TEXTS_H

#include "tenbin/arena.h"

// Start it as {.arena = arena}.
typedef struct tb_texts {
    tb_arena *arena;
    const char **texts;
    int count;
    int *slots, slot_count; // a hash table of numbers plus one
} tb_texts;

// The text is not copied.
int tb_text_number(tb_texts *texts, const char *text);

// -1 if the text has no number yet.
int tb_find_text(const tb_texts *texts, const char *text);

#endif
