// Turns 31 random bits into an outcome of a table. The leading bits pick an entry of the guide, which is the answer
// itself unless two outcomes share that entry; only then is the table searched. Small tables also
// have a search tree, for a kernel that can hold a level of it in registers.
#ifndef TB_BACKEND_KERNEL_GUIDE_H
#define TB_BACKEND_KERNEL_GUIDE_H

#include "ir/program.h"

typedef struct tb_guide {
    const tb_table *tables;
    const uint32_t **limits; // for each table and outcome, the first number that gives a later outcome
    const void *entries;     // 2^bits for each table
    int bits;
    bool in_bytes;  // entries are int8_t if every outcome fits, which keeps them in the nearest cache, or else int32_t
    int32_t unsure; // the entry that calls for a search

    // NULL, or a level after another: a root for each table, and then twice as many nodes each time. A number above
    // node n leads to node 2n + 1 of the next level, and any other to 2n. After `depth` levels come the values, two to
    // a word with the earlier in its low half.
    const int32_t *tree;
    int depth;
} tb_guide;

// `tables_in_all` counts those of the whole program, which share a fixed amount of cache.
const tb_guide *tb_make_guide(const tb_table *tables, int count, int tables_in_all, tb_arena *arena);

const tb_face *tb_guide_search(const tb_guide *guide, int table, uint32_t number);

#endif
