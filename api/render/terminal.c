#include "render/terminal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/message.h"

enum {
    BAR_WIDTH = 20,
    GAP = 2,
    WIDEST_COLUMN = 60, // a longer cell pushes its own line out, rather than padding every other
    NOTE_WIDTH = 100,
    ESCAPE_WIDTH = 6,
    REPLACEMENT = 0xFFFD,
};

// Steps over one character. A byte that is not UTF-8 gives -1.
static int32_t take_point(const char **text)
{
    utf8proc_int32_t point = -1;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, (long)strnlen(*text, 4), &point);
    *text += length > 0 ? length : 1;
    return point;
}

static bool is_control(int32_t point)
{
    bool breaks_or_reorders = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return point < ' ' || (point >= 0x7F && point <= 0x9F) || breaks_or_reorders;
}

void tb_terminal_print(tb_buffer *out, const char *text)
{
    tb_arena *arena = tb_has_message(text) ? tb_arena_new() : NULL;
    for (text = tb_translate(arena, text, out->language); *text;) {
        const char *start = text;
        int32_t point = take_point(&text);
        if (is_control(point)) {
            char escape[16];
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)(point < 0 ? REPLACEMENT : point));
            tb_buffer_print(out, escape);
        } else {
            tb_buffer_write(out, start, (size_t)(text - start));
        }
    }
    tb_arena_free(arena);
}

int tb_terminal_width(const char *text)
{
    int width = 0;
    while (*text) {
        int32_t point = take_point(&text);
        width += is_control(point) ? ESCAPE_WIDTH : utf8proc_charwidth(point);
    }
    return width;
}

typedef struct measured_column {
    int width;
    const char *same; // what every row says, where that is shown as a note instead of a column
} measured_column;

typedef struct layout {
    const tb_grid *grid;
    measured_column *columns;
    double full_bar;
} layout;

static void widen(measured_column *column, const char *text)
{
    int width = tb_terminal_width(text);
    if (width > column->width)
        column->width = width < WIDEST_COLUMN ? width : WIDEST_COLUMN;
}

static layout measure(const tb_grid *grid, tb_table_style style)
{
    layout table = {grid, TB_ARRAY(grid->arena, measured_column, grid->column_count), style.full_bar};
    bool first = true;
    for (tb_grid_row row = {0}; tb_grid_next(grid, &row); first = false) {
        for (int i = 0; i < grid->column_count; i++) {
            measured_column *column = &table.columns[i];
            widen(column, row.texts[i]);
            if (first && style.headings && grid->row_count > 1 && !grid->columns[i].essential)
                column->same = row.texts[i];
            else if (column->same && strcmp(column->same, row.texts[i]) != 0)
                column->same = NULL;
        }
        if (style.full_bar == 0)
            table.full_bar = fmax(table.full_bar, row.weight);
    }
    return table;
}

static void write_bar(tb_buffer *out, int indent, double fraction)
{
    static const char *const eighths[] = {"", "\u258F", "\u258E", "\u258D", "\u258C", "\u258B", "\u258A", "\u2589"};
    int length = fraction > 0 ? (int)(fmin(fraction, 1) * BAR_WIDTH * 8) : 0;
    tb_buffer_repeat(out, " ", length > 0 ? indent : 0);
    tb_buffer_repeat(out, "\u2588", length / 8);
    tb_buffer_print(out, eighths[length % 8]);
}

// Spaces are owed until something follows them, so that no line ends with any.
static void write_line(tb_buffer *out, const layout *table, const char *const *texts, double weight)
{
    int owed = 0;
    for (int i = 0; i < table->grid->column_count; i++) {
        if (table->columns[i].same)
            continue;
        int spare = table->columns[i].width - tb_terminal_width(texts[i]);
        spare = spare > 0 ? spare : 0;
        int before = table->grid->columns[i].numeric ? spare : 0;
        owed += before;
        if (*texts[i]) {
            tb_buffer_repeat(out, " ", owed);
            tb_terminal_print(out, texts[i]);
            owed = 0;
        }
        owed += spare - before + GAP;
    }
    write_bar(out, owed, table->full_bar > 0 ? weight / table->full_bar : 0);
    tb_buffer_print(out, "\n");
}

static void write_headings(tb_buffer *out, layout *table)
{
    const char **labels = TB_ARRAY(table->grid->arena, const char *, table->grid->column_count);
    for (int i = 0; i < table->grid->column_count; i++) {
        labels[i] = table->grid->columns[i].label;
        widen(&table->columns[i], labels[i]);
    }
    write_line(out, table, labels, NAN);
}

static void write_notes(tb_buffer *out, const layout *table)
{
    const char *opening = tb_translate(table->grid->arena, TB_PHRASE("In every row: "), out->language);
    int used = 0;
    for (int i = 0; i < table->grid->column_count; i++) {
        const char *label = table->grid->columns[i].label, *text = table->columns[i].same;
        if (!text || !*text)
            continue;
        int width = tb_terminal_width(label) + 1 + tb_terminal_width(text) + GAP;
        bool wraps = used > 0 && used + width > NOTE_WIDTH;
        const char *joint = wraps ? ",\n  " : ", ";
        tb_buffer_print(out, used == 0 ? opening : joint);
        used = (wraps ? GAP : used) + (used == 0 ? tb_terminal_width(opening) : 0) + width;
        tb_terminal_print(out, label);
        tb_buffer_print(out, " ");
        tb_terminal_print(out, text);
    }
    tb_buffer_print(out, used > 0 ? "\n" : "");
}

void tb_terminal_table(tb_buffer *out, const tb_grid *grid, tb_table_style style)
{
    if (grid->column_count == 0)
        return;
    layout table = measure(grid, style);
    if (style.headings)
        write_headings(out, &table);
    for (tb_grid_row row = {0}; out->state == TB_BUFFER_SOUND && tb_grid_next(grid, &row);)
        write_line(out, &table, row.texts, row.weight);
    write_notes(out, &table);
}
