// Distributions and replay logs, as text.
#include "render/text.h"

#include "base/text.h"
#include "base/value.h"
#include "render/terminal.h"
#include "render/wording.h"

void tb_start_paragraph(tb_buffer *out, const char *title)
{
    tb_buffer_print(out, out->length ? "\n" : "");
    tb_terminal_print(out, title);
    tb_buffer_print(out, *title ? ":\n" : "");
}

static const char *word(const tb_value *owner, const char *key, bool exact, tb_arena *arena)
{
    const tb_value *value = tb_get(owner, key);
    tb_line_figure figure = {.name = key, .value = value ? value : tb_null(), .role = TB_FIGURE_OTHER, .exact = exact};
    return tb_word_figure(&figure, "", arena);
}

static double number_at(const tb_value *owner, const char *key)
{
    return tb_get(owner, key) ? tb_get(owner, key)->number : 0;
}

static void write_percentiles(tb_buffer *out, const tb_value *percentiles, tb_arena *arena)
{
    for (int i = 0; percentiles && i < percentiles->count; i++) {
        const char *name = percentiles->keys[i];
        tb_terminal_print(out, tb_format(arena, "%s %s", name, word(percentiles, name, true, arena)));
        tb_buffer_print(out, i + 1 < percentiles->count ? ", " : "\n");
    }
}

// The bars are scaled to the tallest, since it is the shape that matters.
static void write_histogram(tb_buffer *out, const tb_value *bins, bool exact, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; bins && i < bins->count; i++) {
        const tb_value *bin = bins->items[i];
        const char *span = word(bin, "from", true, arena);
        if (number_at(bin, "to") != number_at(bin, "from"))
            span = tb_message(arena, "%s to %s", span, word(bin, "to", true, arena));
        tb_grid_put(&grid, (tb_grid_column){"span", "span", true, true}, span);
        tb_grid_put(&grid, (tb_grid_column){"rate", "rate", true, true}, word(bin, "rate", exact, arena));
        tb_grid_end_row(&grid, number_at(bin, "rate"));
    }
    tb_terminal_table(out, &grid, (tb_table_style){0});
    tb_grid_end(&grid, out);
}

void tb_write_distributions(tb_buffer *out, const tb_value *distributions, bool exact, tb_arena *arena)
{
    for (int i = 0; i < distributions->count; i++) {
        if (distributions->items[i]->type != TB_OBJECT)
            continue;
        tb_start_paragraph(out, distributions->keys[i]);
        write_percentiles(out, tb_get(distributions->items[i], "percentiles"), arena);
        write_histogram(out, tb_get(distributions->items[i], "histogram"), exact, arena);
    }
}

static const char *heading_of(const tb_value *entry, tb_arena *arena)
{
    if (!tb_get(entry, "turn")) // a simulator's
        return "log";
    double turn = number_at(entry, "turn"), wave = number_at(entry, "wave");
    if (wave > 0)
        return turn > 0 ? tb_message(arena, "Wave %.0f, turn %.0f", wave, turn) : tb_message(arena, "Wave %.0f", wave);
    return turn > 0 ? tb_message(arena, "Turn %.0f", turn) : TB_PHRASE("Start");
}

static void write_entry(tb_buffer *out, const tb_value *entry)
{
    const tb_value *text = tb_get(entry, "text");
    tb_buffer_print(out, "  ");
    tb_terminal_print(out, text && text->type == TB_TEXT ? tb_message_of(text) : "");
    tb_buffer_print(out, "\n");
}

void tb_write_log(tb_buffer *out, const tb_value *log, tb_arena *arena)
{
    for (int i = 0; i < log->count; i++) {
        const tb_value *entry = log->items[i], *before = i > 0 ? log->items[i - 1] : NULL;
        if (!before || !tb_same_value(tb_get(entry, "turn"), tb_get(before, "turn")) ||
            !tb_same_value(tb_get(entry, "wave"), tb_get(before, "wave")))
            tb_start_paragraph(out, heading_of(entry, arena));
        write_entry(out, entry);
    }
}
