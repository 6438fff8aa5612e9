// An answer as one RFC 4180 sheet: a line for each row, followed by what the answer says of all of them.
#include "render/csv_steps.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/flatten.h"
#include "render/format.h"
#include "render/text.h"
#include "json/json.h"

// A spreadsheet runs a cell that starts with one of these, even after white space. Japanese Excel takes the
// full-width forms too.
static bool starts_formula(const char *text)
{
    static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20", NULL};
    if (*text == '\t' || *text == '\r' || *text == '\n')
        return true;
    while (*text && (unsigned char)*text <= ' ')
        text++;
    for (const char *const *sign = signs; *sign; sign++)
        if (strncmp(text, *sign, strlen(*sign)) == 0)
            return true;
    return false;
}

// Semicolons and tabs are quoted too, since they part the cells in some locales.
static void write_text(tb_buffer *out, const char *text)
{
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    tb_buffer_print(out, quote);
    tb_buffer_print(out, starts_formula(text) ? "'" : "");
    for (const char *inner = strchr(text, '"'); inner; inner = strchr(text, '"')) {
        tb_buffer_write(out, text, (size_t)(inner - text));
        tb_buffer_print(out, "\"\"");
        text = inner + 1;
    }
    tb_buffer_print(out, text);
    tb_buffer_print(out, quote);
}

static void write_message(tb_buffer *out, const tb_value *text)
{
    tb_arena *arena = text->is_message ? tb_arena_new() : NULL;
    write_text(out, tb_translate(arena, tb_message_of(text), out->language));
    tb_arena_free(arena);
}

static void write_value(tb_buffer *out, const tb_value *value)
{
    if (value->type == TB_TEXT) {
        write_message(out, value);
    } else if (value->type == TB_LIST || value->type == TB_OBJECT) {
        tb_buffer json = {.language = out->language};
        tb_json_write(&json, value);
        write_text(out, tb_buffer_text(&json));
        tb_buffer_release_into(&json, out);
    } else if (value->type != TB_NULL) {
        tb_json_write(out, value);
    }
}

static void put(void *context, const char *key, const char *label, const tb_value *value)
{
    tb_grid *grid = context;
    tb_buffer cell = {.language = grid->cells.language};
    write_value(&cell, value);
    tb_grid_put(grid, (tb_grid_column){.key = key, .label = label}, tb_buffer_text(&cell));
    tb_buffer_release_into(&cell, &grid->cells);
}

typedef void cell_visitor(void *context, const char *key, const char *label, const tb_value *value);

static void each_cell(tb_line line, cell_visitor *visit, void *context, tb_arena *arena)
{
    static const char *const ends[] = {"low", "high"};
    for (int i = 0; i < line.count; i++) {
        const tb_line_figure *figure = &line.items[i];
        visit(context, figure->key, figure->label, figure->value);
        for (int end = 0; figure->interval && end < 2; end++)
            visit(context, tb_format(arena, "intervals.%s_%s", figure->key, ends[end]),
                  tb_format(arena, "%s_%s", figure->label, ends[end]), figure->interval->items[end]);
    }
}

static void add_line(void *grid, tb_line line, tb_arena *arena)
{
    each_cell(line, put, grid, arena);
    tb_grid_end_row(grid, NAN);
}

static void add_row(tb_printout *report, const tb_value *row)
{
    tb_each_line(row, add_line, &report->grid);
}

static bool has_word(const char *words, const char *word)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return true;
    }
    return false;
}

// A sheet has no margin to write in, so the codes of the warnings take a column.
static void put_warnings(tb_grid *grid, const tb_value *warnings)
{
    tb_buffer codes = {0};
    for (int i = 0; warnings && i < warnings->count; i++) {
        const tb_value *code = tb_get(warnings->items[i], "code");
        if (code && code->type == TB_TEXT && !has_word(tb_buffer_text(&codes), code->text)) {
            tb_buffer_print(&codes, codes.length ? " " : "");
            tb_buffer_print(&codes, code->text);
        }
    }
    if (codes.length)
        put(grid, "warnings", "warnings", &(tb_value){.type = TB_TEXT, .text = codes.bytes});
    tb_buffer_release_into(&codes, &grid->cells);
}

static bool has_label(const tb_grid *grid, const char *label)
{
    for (int i = 0; i < grid->column_count; i++)
        if (strcmp(grid->columns[i].label, label) == 0)
            return true;
    return false;
}

// Writes the heading and the single row of `shared`, each ready to follow the cells of the rows' own columns.
static void write_shared(const tb_grid *shared, const tb_grid *rows, tb_buffer *heading, tb_buffer *tail)
{
    tb_grid_row row = {0};
    if (!tb_grid_next(shared, &row))
        return;
    for (int i = 0; i < shared->column_count; i++) {
        const char *label = shared->columns[i].label, *comma = i > 0 || rows->column_count > 0 ? "," : "";
        tb_buffer_print(heading, comma);
        write_text(heading, has_label(rows, label) ? tb_format(shared->arena, "answer.%s", label) : label);
        tb_buffer_print(tail, comma);
        tb_buffer_print(tail, row.texts[i]);
    }
}

void tb_csv_write_heading(const tb_grid *rows, const tb_value *answer, tb_buffer *out, tb_buffer *tail)
{
    for (int i = 0; i < rows->column_count; i++) {
        tb_buffer_print(out, i > 0 ? "," : "");
        write_text(out, rows->columns[i].label);
    }
    tb_arena *arena = tb_arena_new();
    tb_grid shared = tb_grid_start(out);
    each_cell(tb_flatten(answer, arena), put, &shared, arena);
    put_warnings(&shared, tb_get(answer, "warnings"));
    tb_grid_end_row(&shared, NAN);
    write_shared(&shared, rows, out, tail);
    tb_buffer_print(out, "\r\n");
    tb_buffer_print(tail, "\r\n");
    tb_grid_end(&shared, out);
    tb_arena_free(arena);
}

void tb_csv_write_lines(const tb_grid *rows, const tb_buffer *tail, tb_buffer *out)
{
    for (tb_grid_row row = {0}; tb_grid_next(rows, &row);) {
        for (int i = 0; i < rows->column_count; i++) {
            tb_buffer_print(out, i > 0 ? "," : "");
            tb_buffer_print(out, row.texts[i]);
        }
        tb_buffer_print(out, tb_buffer_text(tail));
    }
}

void tb_csv_add_column(tb_csv_columns *columns, const char *key, const char *label)
{
    if (!tb_get(columns->labels, key))
        tb_put(columns->arena, columns->labels, tb_text(columns->arena, key)->text, tb_text(columns->arena, label));
}

static void note_cell(void *columns, const char *key, const char *label, const tb_value *value)
{
    (void)value;
    tb_csv_add_column(columns, key, label);
}

static void note_line(void *columns, tb_line line, tb_arena *arena)
{
    each_cell(line, note_cell, columns, arena);
}

// A row's columns follow from its keys, types and lengths alone.
static void write_shape(tb_buffer *shape, const tb_value *value)
{
    tb_buffer_write(shape, (int[]){(int)value->type, value->count}, 2 * sizeof(int));
    for (int i = 0; i < value->count; i++) {
        if (value->type == TB_OBJECT)
            tb_buffer_write(shape, value->keys[i], strlen(value->keys[i]) + 1);
        write_shape(shape, value->items[i]);
    }
}

// Laying a row out costs more than solving a duel, and most rows have the shape of the one before.
void tb_csv_note_columns(tb_csv_columns *columns, const tb_value *row)
{
    tb_buffer shape = {0}, *last = &columns->last_shape;
    write_shape(&shape, row);
    if (shape.state != TB_BUFFER_SOUND || shape.length != last->length ||
        memcmp(tb_buffer_text(&shape), tb_buffer_text(last), shape.length) != 0)
        tb_each_line(row, note_line, columns);
    tb_buffer_release(last);
    *last = shape;
}

static void add_part(tb_grid *grid, const char *part, const tb_value *table, tb_arena *arena)
{
    for (int i = 0; tb_is_table(table) && i < table->count; i++) {
        put(grid, "part", "part", tb_text(arena, part));
        add_line(grid, tb_flatten(table->items[i], arena), arena);
    }
}

static void add_strategy(tb_grid *grid, const tb_value *units, tb_arena *arena)
{
    for (int unit = 0; tb_is_table(units) && unit < units->count; unit++) {
        const tb_value *actions = tb_get(units->items[unit], "actions");
        for (int i = 0; i < actions->count; i++) {
            put(grid, "part", "part", tb_text(arena, "strategy"));
            put(grid, "unit", "unit", tb_get(units->items[unit], "unit"));
            add_line(grid, tb_flatten(actions->items[i], arena), arena);
        }
    }
}

// Detail and records are several tables, which share the sheet; a filter on the first column picks one out.
static void add_detail(tb_grid *grid, const tb_value *answer, tb_arena *arena)
{
    add_part(grid, "checks", tb_get(answer, "checks"), arena);
    add_part(grid, "ways", tb_get(answer, "ways"), arena);
    add_part(grid, "units", tb_get(answer, "units"), arena);
    add_part(grid, "actions", tb_get(answer, "actions"), arena);
    add_strategy(grid, tb_get(answer, "strategy"), arena);
    if (tb_get(answer, "seats")) {
        add_part(grid, "characters", tb_get(answer, "characters"), arena);
        add_part(grid, "seats", tb_get(answer, "seats"), arena);
    }
    const tb_value *groups = tb_get(answer, "groups");
    if (groups)
        add_part(grid, "all", tb_get(answer, "characters"), arena);
    for (int i = 0; groups && i < groups->count; i++)
        add_part(grid, tb_format(arena, "group %s", tb_get(groups->items[i], "name")->text),
                 tb_get(groups->items[i], "characters"), arena);
    const tb_value *distributions = tb_get(answer, "distributions");
    for (int i = 0; distributions && i < distributions->count; i++)
        add_part(grid, distributions->keys[i], tb_get(distributions->items[i], "histogram"), arena);
}

static void finish(tb_printout *report, const tb_value *answer)
{
    tb_arena *arena = tb_arena_new();
    answer = tb_matchups_as_rows(answer, arena);
    answer = tb_worth_as_rows(answer, arena);
    const tb_value *table = tb_main_table(answer);
    for (int i = 0; table && i < table->count; i++)
        add_row(report, table->items[i]);
    if (!table)
        add_detail(&report->grid, answer, arena);
    tb_buffer tail = {0};
    tb_csv_write_heading(&report->grid, answer, report->out, &tail);
    tb_csv_write_lines(&report->grid, &tail, report->out);
    if (report->grid.row_count == 0)
        tb_buffer_print(report->out, tb_buffer_text(&tail));
    tb_buffer_release_into(&tail, report->out);
    tb_arena_free(arena);
}

const tb_answer_format tb_csv_format = {"csv", "text/csv; charset=utf-8", add_row, finish};
