// Programs hold only numbers, so each distinct text is given one, counting from 0.
#ifndef TB_FORMULA_TEXTS_H
#define TB_FORMULA_TEXTS_H

#include <stdint.h>

#include "tenbin/arena.h"

// Whether something may have the text as its value, and whether a formula compares something with it.
enum { TB_TEXT_HELD = 1, TB_TEXT_QUOTED = 2 };

// Start it as {.arena = arena}.
typedef struct tb_texts {
    tb_arena *arena;
    const char **texts;
    uint8_t *uses;
    int count;
    int *slots, slot_count; // a hash table of numbers plus one
} tb_texts;

// The text is not copied.
int tb_use_text(tb_texts *texts, const char *text, uint8_t use);

static inline int tb_text_number(tb_texts *texts, const char *text)
{
    return tb_use_text(texts, text, TB_TEXT_HELD);
}

// For a text that spells a number, what tells "1.1" from "1.10": its own number plus one. A percentage has 0.
int tb_spelling_number(tb_texts *texts, const char *text);

// -1 if the text has no number yet.
int tb_find_text(const tb_texts *texts, const char *text);

#endif
