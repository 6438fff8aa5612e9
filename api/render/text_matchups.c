// Matchups for a person to read: the matrix, then a round robin's ranking and cycles. Also their lines in a sheet.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

static bool is_matchups(const tb_value *answer)
{
    return tb_get(answer, "names") && tb_is_table(tb_get(answer, "win_rate"));
}

static const tb_value *columns_of(const tb_value *answer)
{
    return tb_get(answer, tb_get(answer, "against") ? "against" : "names");
}

static const tb_value *interval_in(const tb_value *owner, const char *name)
{
    return tb_get(tb_get(owner, "intervals"), name);
}

static tb_line_figure rate_figure(const tb_value *rate, const tb_value *interval)
{
    return (tb_line_figure){
        .name = "win_rate", .value = rate, .interval = interval, TB_FIGURE_METRIC, .exact = !interval};
}

static tb_line_figure cell_at(const tb_value *answer, int row, int column)
{
    const tb_value *intervals = interval_in(answer, "win_rate");
    return rate_figure(tb_get(answer, "win_rate")->items[row]->items[column],
                       intervals ? intervals->items[row]->items[column] : NULL);
}

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

// The headings are a row like any other, so that a unit may have any name.
static void write_matrix(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    const tb_value *names = tb_get(answer, "names"), *columns = columns_of(answer);
    tb_grid grid = tb_grid_start(out);
    double reach = 0;
    for (int row = -1; row < names->count; row++) {
        tb_grid_put(&grid, (tb_grid_column){"name", "name", true, false}, row < 0 ? "" : names->items[row]->text);
        for (int column = 0; column < columns->count; column++) {
            const char *key = tb_format(arena, "%d", column), *text = columns->items[column]->text;
            if (row >= 0) {
                tb_line_figure cell = cell_at(answer, row, column);
                text = tb_word_figure(&cell, "win_rate", arena);
                for (int end = 0; cell.interval && end < 2; end++)
                    reach = fmax(reach, fabs(cell.interval->items[end]->number - cell.value->number));
            }
            tb_grid_put(&grid, (tb_grid_column){key, key, true, true}, text);
        }
        tb_grid_end_row(&grid, NAN);
    }
    tb_start_paragraph(out, tb_get(answer, "against")
                                ? TB_PHRASE("win_rate of each row, as the player, against each column")
                                : TB_PHRASE("win_rate of each row against each column, over both sides"));
    tb_terminal_table(out, &grid, (tb_table_style){0});
    tb_grid_end(&grid, out);
    const char *margin =
        tb_message(arena, "; 95%% intervals reach at most %.2f pt either way", ceil(reach * 1e4) / 100);
    write_line(out, tb_format(arena, "%s%s", tb_word_method(answer, arena), reach > 0 ? margin : ""));
}

static void write_ranking(tb_buffer *out, const tb_value *ranking, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; i < ranking->count; i++) {
        const tb_value *entry = ranking->items[i];
        tb_line_figure rate = rate_figure(tb_get(entry, "win_rate"), interval_in(entry, "win_rate"));
        tb_grid_put(&grid, (tb_grid_column){"name", "name", true, false}, tb_get(entry, "name")->text);
        tb_grid_put(&grid, (tb_grid_column){"rate", "win_rate", true, true}, tb_word_figure(&rate, "win_rate", arena));
        if (rate.interval)
            tb_grid_put(&grid, (tb_grid_column){"interval", "95%", true, true},
                        tb_word_interval(&rate, "win_rate", arena));
        tb_grid_end_row(&grid, rate.value->number);
    }
    tb_start_paragraph(out, TB_PHRASE("ranking"));
    tb_terminal_table(out, &grid, (tb_table_style){.headings = true, .full_bar = 1});
    tb_grid_end(&grid, out);
}

static void write_cycles(tb_buffer *out, const tb_value *cycles, tb_arena *arena)
{
    if (cycles->count > 0)
        tb_start_paragraph(out, TB_PHRASE("cycles"));
    for (int i = 0; i < cycles->count; i++) {
        const tb_value *const *names = cycles->items[i]->items;
        write_line(out, tb_message(arena, "%s beats %s beats %s beats %s", names[0]->text, names[1]->text,
                                   names[2]->text, names[0]->text));
    }
}

static void write_advantage(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    static const char key[] = "first_side_advantage";
    tb_line_figure lead = {
        .name = "change", .value = tb_get(answer, key), .interval = interval_in(answer, key), .role = TB_FIGURE_OTHER};
    const char *interval = tb_format(arena, " (95%%: %s)", tb_word_interval(&lead, "win_rate", arena));
    tb_start_paragraph(out, "");
    write_line(
        out, tb_format(arena, "%s %s%s", key, tb_word_figure(&lead, "win_rate", arena), lead.interval ? interval : ""));
}

bool tb_write_matchups(tb_buffer *out, const tb_value *answer)
{
    if (!is_matchups(answer))
        return false;
    tb_arena *arena = tb_arena_new();
    write_matrix(out, answer, arena);
    if (tb_get(answer, "ranking")) {
        write_ranking(out, tb_get(answer, "ranking"), arena);
        write_cycles(out, tb_get(answer, "cycles"), arena);
        write_advantage(out, answer, arena);
    }
    tb_arena_free(arena);
    return true;
}

static tb_value *start_line(tb_arena *arena, tb_value *lines, const char *part)
{
    tb_value *line = tb_object(arena);
    tb_put(arena, line, "part", tb_text(arena, part));
    tb_append(arena, lines, line);
    return line;
}

static void add_cell_line(tb_arena *arena, tb_value *lines, const tb_value *answer, int row, int column)
{
    tb_line_figure cell = cell_at(answer, row, column);
    tb_value *line = start_line(arena, lines, "win_rate"), *intervals = tb_object(arena);
    tb_put(arena, line, "name", tb_get(answer, "names")->items[row]);
    tb_put(arena, line, "against", columns_of(answer)->items[column]);
    tb_put(arena, line, "win_rate", cell.value);
    tb_put(arena, intervals, "win_rate", cell.interval ? cell.interval : tb_null());
    tb_put(arena, line, "intervals", intervals);
}

static const tb_value *sheet_lines(const tb_value *answer, tb_arena *arena)
{
    const tb_value *ranking = tb_get(answer, "ranking"), *cycles = tb_get(answer, "cycles");
    tb_value *lines = tb_list(arena);
    for (int row = 0; row < tb_get(answer, "names")->count; row++)
        for (int column = 0; column < columns_of(answer)->count; column++)
            add_cell_line(arena, lines, answer, row, column);
    for (int i = 0; ranking && i < ranking->count; i++) {
        tb_value *line = start_line(arena, lines, "ranking");
        for (int j = 0; j < ranking->items[i]->count; j++)
            tb_put(arena, line, ranking->items[i]->keys[j], ranking->items[i]->items[j]);
    }
    for (int i = 0; cycles && i < cycles->count; i++)
        tb_put(arena, start_line(arena, lines, "cycles"), "cycle", cycles->items[i]);
    return lines;
}

const tb_value *tb_matchups_as_rows(const tb_value *answer, tb_arena *arena)
{
    if (!is_matchups(answer))
        return answer;
    tb_value *sheet = tb_object(arena);
    tb_put(arena, sheet, "rows", sheet_lines(answer, arena));
    for (int i = 0; i < answer->count; i++)
        if (strcmp(answer->keys[i], "names") != 0 && strcmp(answer->keys[i], "against") != 0)
            tb_put(arena, sheet, answer->keys[i], answer->items[i]);
    return sheet;
}
