// Finds a number by a name, among as many names as a sheet has rows.
#ifndef TB_SHEET_NAME_INDEX_H
#define TB_SHEET_NAME_INDEX_H

#include <stdint.h>

#include "tenbin/arena.h"

typedef struct tb_name_entry {
    const char *name; // NULL in a free entry
    int number;
} tb_name_entry;

typedef struct tb_name_index {
    tb_name_entry *entries;
    int bits;
} tb_name_index;

tb_name_index tb_name_index_for(int most_names, tb_arena *arena);

// The name's entry, or the free one that the caller may fill with it.
tb_name_entry *tb_name_index_find(const tb_name_index *index, const char *name);

#endif
