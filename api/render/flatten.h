// Lays a nested part of an answer out as one line of named figures. It knows the fields that all results share, and
// names any other by its dotted path, so a new analysis needs nothing here.
#ifndef TB_RENDER_FLATTEN_H
#define TB_RENDER_FLATTEN_H

#include "tenbin/value.h"

typedef enum tb_figure_role {
    TB_FIGURE_SETTING, // from `at` or `values`: the user's own value, of any type
    TB_FIGURE_METRIC,
    TB_FIGURE_WAVE, // from an entry of `waves`: "wave_2.cleared_rate"
    TB_FIGURE_OTHER,
} tb_figure_role;

typedef struct tb_line_figure {
    const char *key;   // "verification.metrics.win_rate"
    const char *label; // "verification.win_rate"
    const char *name;  // "win_rate"
    const tb_value *value;
    const tb_value *interval; // [low, high], or NULL
    tb_figure_role role;
    bool exact;
} tb_line_figure;

typedef struct tb_line {
    tb_line_figure *items;
    int count;
} tb_line;

// Lists of objects other than `waves`, `warnings` and `provenance` do not fit on a line and are left out.
tb_line tb_flatten(const tb_value *object, tb_arena *arena);

// The same for an entry of a table, which is as exact as the table unless it names a method of its own.
tb_line tb_flatten_entry(const tb_value *entry, bool exact, tb_arena *arena);

// Whether a rate of 0 or 1 in the member `key` of a result is known to be just that.
bool tb_part_is_exact(const tb_value *result, const char *key);

// Whether the value is a list of objects or of lists.
bool tb_is_table(const tb_value *value);

// The list that an answer, or a row of one, is mainly about; NULL if it has none.
const tb_value *tb_main_table(const tb_value *object);

// Calls `visit` with the object's line or, if it has a main table, with a line for each entry of that, which starts
// with the object's own figures.
typedef void tb_line_visitor(void *context, tb_line line, tb_arena *arena);
void tb_each_line(const tb_value *object, tb_line_visitor *visit, void *context);

#endif
