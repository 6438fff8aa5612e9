#include "formula/texts.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "math/random.h"

static int *find_slot(const tb_texts *texts, const char *text)
{
    size_t last = (size_t)texts->slot_count - 1;
    for (size_t at = tb_derive(tb_hash_text(0, text), 0) & last;; at = (at + 1) & last)
        if (!texts->slots[at] || strcmp(texts->texts[texts->slots[at] - 1], text) == 0)
            return &texts->slots[at];
}

int tb_find_text(const tb_texts *texts, const char *text)
{
    return texts->count ? *find_slot(texts, text) - 1 : -1;
}

int tb_use_text(tb_texts *texts, const char *text, uint8_t use)
{
    if (2 * texts->count >= texts->slot_count) {
        texts->slot_count = texts->slot_count ? 2 * texts->slot_count : 32;
        texts->slots = TB_ARRAY(texts->arena, int, texts->slot_count);
        for (int i = 0; i < texts->count; i++)
            *find_slot(texts, texts->texts[i]) = i + 1;
    }
    int *slot = find_slot(texts, text);
    if (!*slot) {
        int count = texts->count;
        *TB_PUSH(texts->arena, texts->uses, count) = 0;
        *TB_PUSH(texts->arena, texts->texts, texts->count) = text;
        *slot = texts->count;
    }
    texts->uses[*slot - 1] |= use;
    return *slot - 1;
}

int tb_spelling_number(tb_texts *texts, const char *text)
{
    if (strchr(text, '%'))
        return 0;
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t");
    return 1 + tb_use_text(texts, text[length] ? tb_copy_text(texts->arena, text, length) : text, 0);
}
