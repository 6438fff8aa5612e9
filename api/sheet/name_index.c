#include "sheet/name_index.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

tb_name_index tb_name_index_for(int most_names, tb_arena *arena)
{
    int bits = 2;
    while (1 << bits < 2 * most_names)
        bits++;
    return (tb_name_index){TB_ARRAY(arena, tb_name_entry, 1 << bits), bits};
}

// Seeding by the address keeps a file from being made so that all its names collide. No order depends on it.
tb_name_entry *tb_name_index_find(const tb_name_index *index, const char *name)
{
    uint64_t at = tb_hash_text((uintptr_t)index->entries, name) * 0x9E3779B97F4A7C15U >> (64 - index->bits);
    while (index->entries[at].name && strcmp(index->entries[at].name, name) != 0)
        at = (at + 1) & ((1U << index->bits) - 1);
    return &index->entries[at];
}
