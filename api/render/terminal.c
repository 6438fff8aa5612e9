#include "render/terminal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/message.h"

enum {
    BAR_WIDTH = 20,
    SHORTEST_BAR = 8,
    GAP = 2,
    WIDEST_COLUMN = 60, // a longer cell pushes its own line out, rather than padding every other
    WIDEST_KEYS = 50,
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

// Japanese has no spaces, and may break between any two characters but before a closing mark or after an opening one.
static bool may_break_between(int32_t before, int32_t after)
{
    if (before == ' ' || after == ' ')
        return after == ' ' && before != ' ';
    if (before < 0 || after < 0 || utf8proc_charwidth(before) < 2 || utf8proc_charwidth(after) < 2)
        return false;
    utf8proc_category_t next = utf8proc_category(after);
    return utf8proc_category(before) != UTF8PROC_CATEGORY_PS && next != UTF8PROC_CATEGORY_PO &&
           next != UTF8PROC_CATEGORY_PE && next != UTF8PROC_CATEGORY_LM;
}

// Where the line ends, or the last place to break it that fits; failing that, the first.
static const char *find_break(const char *text, int room)
{
    const char *found = NULL;
    for (int32_t before = ' '; *text && *text != '\n';) {
        const char *start = text;
        int32_t point = take_point(&text);
        found = may_break_between(before, point) ? start : found;
        room -= point >= 0 && point < 0x80 ? 1 : utf8proc_charwidth(point);
        if (room < 0 && found)
            return found;
        before = point;
    }
    return text;
}

void tb_terminal_wrap(tb_buffer *out, const char *text, size_t length)
{
    const char *end = text + length;
    for (int indent = 0; text < end;) {
        const char *stop = find_break(text, TB_TERMINAL_WIDTH - indent);
        tb_buffer_repeat(out, " ", indent);
        tb_buffer_write(out, text, (size_t)(stop - text));
        tb_buffer_print(out, "\n");
        bool is_whole = !*stop || *stop == '\n';
        indent = is_whole ? 0 : indent ? indent : GAP + (*text == ' ' ? GAP : 0);
        text = stop + (is_whole ? 1 : strspn(stop, " "));
    }
}

typedef struct measured_column {
    int width;
    bool is_key;      // it says which row this is, so every panel repeats it
    bool is_shown;    // in the panel being written
    const char *same; // what every row says, where that is shown as a note instead of a column
} measured_column;

typedef struct layout {
    const tb_grid *grid;
    measured_column *columns;
    double full_bar;
    bool has_bars;
    int bar_width; // in the panel being written
} layout;

static void widen(measured_column *column, const char *text)
{
    int width = tb_terminal_width(text);
    if (width > column->width)
        column->width = width < WIDEST_COLUMN ? width : WIDEST_COLUMN;
}

static layout measure(const tb_grid *grid, tb_table_style style)
{
    layout table = {grid, TB_ARRAY(grid->arena, measured_column, grid->column_count), .full_bar = style.full_bar};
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
        table.has_bars |= row.weight > 0;
    }
    for (int i = 0; style.headings && i < grid->column_count; i++)
        widen(&table.columns[i], grid->columns[i].label);
    return table;
}

// The keys are the first column and the places on any axes. Returns their width, with a gap after each.
static int choose_keys(layout *table)
{
    int used = 0;
    for (int i = 0; i < table->grid->column_count; i++) {
        measured_column *column = &table->columns[i];
        bool is_place = strncmp(table->grid->columns[i].key, "at.", strlen("at.")) == 0;
        column->is_key = !column->same && (used == 0 || (is_place && used + column->width <= WIDEST_KEYS));
        used += column->is_key ? column->width + GAP : 0;
    }
    return used;
}

// Shows the keys and as many columns from `first` on as fit, but at least one. Returns the next that is left over.
static int fill_panel(layout *table, int first, int room)
{
    int used = choose_keys(table), next = -1, taken = 0;
    for (int i = 0; i < table->grid->column_count; i++) {
        measured_column *column = &table->columns[i];
        column->is_shown = column->is_key;
        if (i < first || next >= 0 || column->same || column->is_key)
            continue;
        if (taken++ > 0 && used + column->width > room) {
            next = i;
            continue;
        }
        column->is_shown = true;
        used += column->width + GAP;
    }
    int spare = TB_TERMINAL_WIDTH - used;
    table->bar_width = first > 0 || spare < SHORTEST_BAR ? 0 : spare < BAR_WIDTH ? spare : BAR_WIDTH;
    return next;
}

static void write_bar(tb_buffer *out, int indent, double fraction, int width)
{
    static const char *const eighths[] = {"", "\u258F", "\u258E", "\u258D", "\u258C", "\u258B", "\u258A", "\u2589"};
    int length = fraction > 0 ? (int)(fmin(fraction, 1) * width * 8) : 0;
    tb_buffer_repeat(out, " ", length > 0 ? indent : 0);
    tb_buffer_repeat(out, "\u2588", length / 8);
    tb_buffer_print(out, eighths[length % 8]);
}

// Spaces are owed until something follows them, so that no line ends with any.
static void write_line(tb_buffer *out, const layout *table, const char *const *texts, double weight)
{
    int owed = 0;
    for (int i = 0; i < table->grid->column_count; i++) {
        if (!table->columns[i].is_shown)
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
    write_bar(out, owed, table->full_bar > 0 ? weight / table->full_bar : 0, table->bar_width);
    tb_buffer_print(out, "\n");
}

static void write_headings(tb_buffer *out, const layout *table)
{
    const char **labels = TB_ARRAY(table->grid->arena, const char *, table->grid->column_count);
    for (int i = 0; i < table->grid->column_count; i++)
        labels[i] = table->grid->columns[i].label;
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
        bool wraps = used > 0 && used + width > TB_TERMINAL_WIDTH;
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
    bool needs_panels = fill_panel(&table, 0, TB_TERMINAL_WIDTH) >= 0;
    tb_grid_row row = {0};
    for (int first = 0; first >= 0 && out->state == TB_BUFFER_SOUND;) {
        tb_buffer_print(out, first > 0 ? "\n" : "");
        bool keeps_room_for_bars = first == 0 && needs_panels && table.has_bars;
        first = fill_panel(&table, first, TB_TERMINAL_WIDTH - (keeps_room_for_bars ? GAP + SHORTEST_BAR : 0));
        if (style.headings)
            write_headings(out, &table);
        for (row.next = 0; out->state == TB_BUFFER_SOUND && tb_grid_next(grid, &row);)
            write_line(out, &table, row.texts, row.weight);
    }
    write_notes(out, &table);
}
