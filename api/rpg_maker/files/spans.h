// Finds where the parts of a JSON text lie, without building them: to parse a large table a row at a time, to pass
// over a map's tiles, and to change one number in place. Only the brackets, colons and commas of the list or object
// being walked are checked.
#ifndef TB_RPG_MAKER_FILES_SPANS_H
#define TB_RPG_MAKER_FILES_SPANS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tb_span {
    const char *start, *end; // both NULL for a part that is not there
} tb_span;

typedef struct tb_span_walk {
    tb_span key, value; // of the latest item. A key has its quotes
    int index;          // likewise, from 0
    tb_span rest;       // what has not been walked; after a fault, it starts there
    char closer;
    bool is_over, is_broken;
} tb_span_walk;

// `opener` is '[' or '{'. Text that starts otherwise gives a broken walk, with no items.
tb_span_walk tb_walk_span(tb_span text, char opener);
bool tb_span_next(tb_span_walk *walk);

tb_span tb_span_member(tb_span object, const char *key);
tb_span tb_span_item(tb_span list, int index);

// Without the white space at its start.
tb_span tb_span_trimmed(tb_span text);
size_t tb_span_length(tb_span text);
bool tb_span_is(tb_span text, const char *word);

// The number that it spells in up to nine digits, or -1.
int tb_span_whole(tb_span text);

#endif
