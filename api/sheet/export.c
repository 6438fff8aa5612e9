// The file is never written afresh. The digits of each tuned cell are found in the decoded text, and new ones are
// spliced into the original bytes at the same place.
#include "sheet/export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

enum { SEVERAL = -2 };

typedef struct edit {
    const char *key;
    const tb_kept_row *row;
    int column;
    double number;
} edit;

typedef struct exporting {
    tb_sheet_roster roster;
    tb_sheet_export *job;
    tb_name_index ids, stats;
    edit *edits;
    int edit_count;
} exporting;

static void add_to_index(const tb_name_index *index, const char *name, int number)
{
    tb_name_entry *entry = tb_name_index_find(index, name);
    *entry = (tb_name_entry){name, entry->name && entry->number != number ? SEVERAL : number};
}

static int look_up(const tb_name_index *index, const char *name)
{
    const tb_name_entry *entry = tb_name_index_find(index, name);
    return entry->name ? entry->number : -1;
}

static void make_indexes(exporting *run)
{
    const tb_sheet_roster *roster = &run->roster;
    run->ids = tb_name_index_for(roster->unit_count, roster->arena);
    run->stats = tb_name_index_for(roster->column_count, roster->arena);
    for (int i = 0; i < roster->unit_count; i++) {
        const char *id = tb_kept_cell_at(&roster->kept, roster->units[i].row, roster->column_of[TB_USUAL_ID]).text;
        if (roster->units[i].name && *id)
            add_to_index(&run->ids, id, i);
    }
    for (int i = 0; i < roster->column_count; i++)
        if (roster->columns[i].stat)
            add_to_index(&run->stats, roster->columns[i].stat, i);
}

static int find_unit(const exporting *run, const char *name, bool is_no_id)
{
    int by_name = look_up(&run->roster.names, name), by_id = look_up(&run->ids, name);
    if (is_no_id)
        return by_name == by_id ? -1 : by_name; // a row with no name goes by its id
    return by_name == -1 ? by_id : by_id == -1 || by_id == by_name ? by_name : SEVERAL;
}

// Stats are the same in any letter case.
static int find_stat(const exporting *run, const char *stat)
{
    int found = look_up(&run->stats, stat);
    if (found != -1)
        return found;
    for (int i = 0; i < run->roster.column_count; i++)
        if (run->roster.columns[i].stat && tb_same_name(run->roster.columns[i].stat, stat))
            found = found == -1 ? i : SEVERAL;
    return found;
}

typedef enum mismatch {
    MATCHED,
    NO_ROW,
    NO_COLUMN,
    SHORT_ROW,
    SEVERAL_ROWS,
    SEVERAL_CELLS,
    NO_NUMBER,
    TEXT_CELL
} mismatch;

// Fills in the edit's cell, or says why there is none. A name may have dots in it, and so may a stat.
static mismatch find_cell(const exporting *run, edit *change, bool is_no_id)
{
    const tb_sheet_roster *roster = &run->roster;
    char *name = tb_format(roster->arena, "%s", change->key);
    mismatch found = NO_ROW;
    for (size_t at = strlen(name); at-- > 0;) {
        if (name[at] != '.')
            continue;
        name[at] = '\0';
        int unit = find_unit(run, name, is_no_id);
        if (unit == SEVERAL)
            return SEVERAL_ROWS;
        int column = unit < 0 ? -1 : find_stat(run, change->key + at + 1);
        if (column == SEVERAL || (column >= 0 && change->row))
            return SEVERAL_CELLS;
        if (column >= 0) {
            change->row = roster->units[unit].row;
            change->column = column;
        } else if (unit >= 0) {
            found = NO_COLUMN;
        }
    }
    if (!change->row)
        return found;
    if (change->column >= change->row->width)
        return SHORT_ROW;
    tb_sheet_cell cell = tb_kept_cell_at(&roster->kept, change->row, change->column);
    bool takes_number = tb_roster_value(roster, change->column, cell).type == TB_NUMBER || tb_is_placeholder(cell.text);
    return takes_number && isnan(tb_read_truth(cell.text)) ? MATCHED : TEXT_CELL;
}

static bool refuse_key(tb_error *error, const char *key, mismatch reason)
{
    switch (reason) {
    case NO_ROW:
        return tb_fail(error, "unmatched_key", "values",
                       "'%.200s' cannot be written: no row has that name or id. Keys are UNIT.STAT, such as Slime.hp; "
                       "say unmatched=skip to write the others",
                       key);
    case NO_COLUMN:
        return tb_fail(error, "unmatched_key", "values",
                       "'%.200s' cannot be written: no column has that stat. Keys are UNIT.STAT, such as Slime.hp; say "
                       "unmatched=skip to write the others",
                       key);
    case SHORT_ROW:
        return tb_fail(
            error, "unmatched_key", "values",
            "'%.200s' cannot be written: its row ends before that column; say unmatched=skip to write the others", key);
    case SEVERAL_ROWS:
        return tb_fail(
            error, "unmatched_key", "values",
            "'%.200s' cannot be written: several rows have that name or id; say unmatched=skip to write the others",
            key);
    case SEVERAL_CELLS:
        return tb_fail(error, "unmatched_key", "values",
                       "'%.200s' cannot be written: it names more than one cell; rename a row or column, or say "
                       "unmatched=skip to write the others",
                       key);
    case NO_NUMBER:
        return tb_fail(error, "unmatched_key", "values",
                       "'%.200s' cannot be written: its value is not a number; say unmatched=skip to write the others",
                       key);
    default:
        return tb_fail(
            error, "unmatched_key", "values",
            "'%.200s' cannot be written: its cell holds text or a formula; say unmatched=skip to write the others",
            key);
    }
}

static bool plan_edit(exporting *run, const char *key, const tb_value *value, tb_key_caution caution)
{
    tb_sheet_roster *roster = &run->roster;
    edit change = {key, .number = value->number};
    mismatch reason = value->type == TB_NUMBER ? find_cell(run, &change, caution.is_no_id) : NO_NUMBER;
    if (reason == MATCHED && !caution.foreign_path) {
        *TB_PUSH(roster->arena, run->edits, run->edit_count) = change;
        return true;
    }
    run->job->unmatched_keys++;
    if (run->job->skips_unmatched)
        return true;
    if (reason == MATCHED)
        return tb_fail(
            roster->error, "unmatched_key", "values",
            "'%.100s' cannot be written: it was tuned as '%.100s', which is not a stat of the unit that its case "
            "changes. If it belongs in that cell, publish it with 'values'; or say unmatched=skip to write the others",
            key, caution.foreign_path);
    if (reason == NO_ROW && caution.is_no_id)
        return tb_fail(roster->error, "unmatched_key", "values",
                       "'%.200s' cannot be written: no row has that name, and a number of 'for_each' is no unit's id. "
                       "If it belongs to that id, publish it with 'values'; or say unmatched=skip to write the others",
                       key);
    return refuse_key(roster->error, key, reason);
}

static int compare_edits(const void *left, const void *right)
{
    const edit *first = left, *second = right;
    return first->row != second->row ? first->row->number - second->row->number : first->column - second->column;
}

static void sort_edits(exporting *run)
{
    if (run->edit_count)
        qsort(run->edits, (size_t)run->edit_count, sizeof *run->edits, compare_edits);
}

// The cell's number, or NaN.
static double number_at(const tb_sheet_roster *roster, const edit *cell)
{
    tb_value value = tb_roster_value(roster, cell->column, tb_kept_cell_at(&roster->kept, cell->row, cell->column));
    return value.type == TB_NUMBER ? value.number : NAN;
}

// As in a tune, raising HP raises a maximum that was equal to it, unless that is given too. The edits must be in order.
static bool carry_max_hp(exporting *run)
{
    const tb_sheet_roster *roster = &run->roster;
    int hp_column = roster->column_of[TB_USUAL_HP], most_column = find_stat(run, "max_hp"), given = run->edit_count;
    for (int i = 0; i < given && hp_column >= 0 && most_column >= 0; i++) {
        edit each = run->edits[i], hp = each, most = each;
        if (each.column != hp_column && each.column != most_column)
            continue;
        hp.column = hp_column;
        most.column = most_column;
        const edit *new_hp = bsearch(&hp, run->edits, (size_t)given, sizeof hp, compare_edits);
        const edit *new_most = bsearch(&most, run->edits, (size_t)given, sizeof most, compare_edits);
        double old_hp = number_at(roster, &hp), old_most = number_at(roster, &most);
        hp.number = new_hp ? new_hp->number : old_hp;
        most.number = new_most ? new_most->number : old_most;
        if (!isgreater(hp.number, most.number) || old_hp > old_most)
            continue;
        if (new_most || old_hp != old_most)
            return tb_roster_refuse(roster, "invalid_value", each.column, each.row->number,
                                    "'%.100s' would leave hp at %.15g, above max_hp at %.15g; publish the unit's hp "
                                    "and max_hp together, with max_hp no lower",
                                    each.key, hp.number, most.number);
        most.number = hp.number;
        *TB_PUSH(roster->arena, run->edits, run->edit_count) = most;
    }
    return true;
}

// Leaves the edits in the file's order, without those that would change nothing.
static bool order_edits(exporting *run)
{
    const tb_sheet_roster *roster = &run->roster;
    sort_edits(run);
    if (!carry_max_hp(run))
        return false;
    sort_edits(run);
    for (const edit *each = run->edits; run->edit_count && ++each < run->edits + run->edit_count;)
        if (compare_edits(each - 1, each) == 0 && each[-1].number != each->number)
            return tb_roster_refuse(roster, "invalid_value", each->column, each->row->number,
                                    "'%.100s' and '%.100s' give this cell different values; keep one", each[-1].key,
                                    each->key);
    int kept = 0;
    for (int i = 0; i < run->edit_count; i++) {
        edit each = run->edits[i];
        tb_value old = tb_roster_value(roster, each.column, tb_kept_cell_at(&roster->kept, each.row, each.column));
        if ((old.type != TB_NUMBER || old.number != each.number) &&
            (!kept || compare_edits(&run->edits[kept - 1], &each) != 0))
            run->edits[kept++] = each;
    }
    run->edit_count = run->job->changed_cells = kept;
    return true;
}

// The cell's own mark if it shows one, then its column's or the sheet's. Semicolons go with decimal commas.
static char decimal_for(const tb_sheet_roster *roster, int column, tb_numeral old)
{
    if (tb_is_numeral(old) && (isnan(old.with_point) || isnan(old.with_comma)))
        return isnan(old.with_point) ? ',' : '.';
    char shown = tb_roster_decimal(roster, column);
    bool is_continental = roster->sheet.delimited.delimiter == ';' && !tb_numeral_is_ambiguous(old);
    return (char)(shown ? shown : is_continental ? ',' : '.');
}

// 1.125 could be taken for thousands by the next reading, and 1.1250 cannot.
static bool needs_another_place(const tb_sheet_roster *roster, int column, const char *digits, tb_numeral_style style)
{
    tb_numeral numeral = tb_read_numeral((tb_sheet_cell){digits, TB_CELL_TYPED});
    bool has_fraction = (fabs(numeral.with_point) < fabs(numeral.with_comma)) == (style.decimal == '.');
    const tb_roster_column *own = &roster->columns[column];
    bool may_rely = own->role == TB_OTHER_STAT || (own->role != TB_USUAL_HP && own->marks.points + own->marks.commas);
    bool is_shown = roster->options->decimal || (may_rely && tb_roster_decimal(roster, column));
    return tb_numeral_is_ambiguous(numeral) && has_fraction && !is_shown;
}

// The new text for the span, which is narrowed to the part that it replaces. A blank takes after its column.
static const char *respell(const tb_sheet_roster *roster, const edit *change, tb_cell_span *span)
{
    const tb_roster_column *column = &roster->columns[change->column];
    const tb_delimited *file = &roster->sheet.delimited;
    const char *old = tb_kept_cell_at(&roster->kept, change->row, change->column).text;
    bool is_blank = tb_is_placeholder(old);
    tb_sheet_cell model = {is_blank ? column->example : old, TB_CELL_TYPED};
    tb_numeral numeral = tb_read_numeral(model);
    tb_numeral_style style =
        tb_style_of_numeral(tb_is_numeral(numeral) ? model.text : "", decimal_for(roster, change->column, numeral));
    bool has_sign = style.is_in_hundredths;
    style.is_in_hundredths |= column->scale == TB_SCALE_POINTS;
    tb_buffer digits = {0};
    tb_write_numeral(&digits, change->number, style);
    if (needs_another_place(roster, change->column, tb_buffer_text(&digits), style))
        tb_buffer_print(&digits, style.is_wide ? "０" : "0");
    const char *text = tb_format(roster->arena, "%s%s", tb_buffer_text(&digits), is_blank && has_sign ? "%" : "");
    if (digits.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(roster->error, TB_PHRASE("this sheet"));
    tb_buffer_release(&digits);

    tb_cell_span whole = *span;
    bool is_quoted = memchr(file->text + span->start, '"', span->end - span->start) != NULL;
    if (is_blank)
        return is_quoted || strchr(text, file->delimiter) ? tb_format(roster->arena, "\"%s\"", text) : text;
    tb_find_digits(file->text, &span->start, &span->end);
    if (is_quoted || !strchr(text, file->delimiter))
        return text;
    text = tb_format(roster->arena, "\"%s%.*s\"", text, (int)(whole.end - span->end), file->text + span->end);
    span->end = whole.end;
    span->start = whole.start;
    return text;
}

static bool splice(const exporting *run, const tb_buffer *file, tb_buffer *out)
{
    const tb_sheet_roster *roster = &run->roster;
    const char *encoding = roster->sheet.decoded.encoding;
    tb_cell_span *spans = TB_ARRAY(roster->arena, tb_cell_span, run->edit_count);
    for (int i = 0; i < run->edit_count; i++)
        spans[i] = (tb_cell_span){run->edits[i].row->number, .column = run->edits[i].column};
    tb_delimited_locate(&roster->sheet.delimited, spans, run->edit_count);
    size_t at = 0, decoded_at = 0;
    for (int i = 0; i < run->edit_count; i++) {
        tb_cell_span span = spans[i];
        const char *text = respell(roster, &run->edits[i], &span);
        size_t unchanged = tb_encoded_length(encoding, file->bytes + at, file->length - at, span.start - decoded_at);
        tb_buffer_write(out, file->bytes + at, unchanged);
        at += unchanged;
        at += tb_encoded_length(encoding, file->bytes + at, file->length - at, span.end - span.start);
        decoded_at = span.end;
        if (!tb_encode_text(encoding, text, out))
            return tb_roster_refuse(roster, "invalid_value", span.column, span.row,
                                    "'%.60s' cannot be written in %s; save the sheet as CSV UTF-8", text, encoding);
    }
    tb_buffer_write(out, file->bytes + at, file->length - at);
    return true;
}

static bool write_values(exporting *run, const tb_buffer *file, tb_buffer *out)
{
    const tb_value *values = run->job->values;
    if (run->roster.sheet.format != TB_SHEET_DELIMITED)
        return tb_fail(run->roster.error, "invalid_sheet", "",
                       "values can be written into CSV and TSV only; save the sheet as CSV and send that");
    run->job->encoding = run->roster.sheet.decoded.encoding;
    run->job->has_tabs = run->roster.sheet.delimited.delimiter == '\t';
    make_indexes(run);
    for (int i = 0; i < values->count; i++)
        if (!plan_edit(run, values->keys[i], values->items[i],
                       run->job->cautions ? run->job->cautions[i] : (tb_key_caution){0}))
            return false;
    return order_edits(run) && splice(run, file, out);
}

static bool holds_value(const tb_sheet_roster *again, const edit *change, int unit)
{
    const tb_kept_row *row = unit < again->unit_count ? again->units[unit].row : NULL;
    if (!row || change->column >= again->column_count)
        return false;
    tb_value found = tb_roster_value(again, change->column, tb_kept_cell_at(&again->kept, row, change->column));
    return found.type == TB_NUMBER && fabs(found.number - change->number) <= 1e-12 * fabs(change->number);
}

static bool is_read_alike(const tb_sheet_roster *first, const tb_sheet_roster *again, int column)
{
    return column >= again->column_count || (first->columns[column].scale == again->columns[column].scale &&
                                             tb_roster_decimal(first, column) == tb_roster_decimal(again, column));
}

// The first column of the row whose number is read differently in the new file without being edited, or -1. `next`
// follows along the edits.
static int find_drift(const exporting *run, const tb_sheet_roster *again, const tb_kept_row *row, int *next)
{
    for (int i = 0, column; i < row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&run->roster.kept, row, i, &column);
        edit here = {.row = row, .column = column};
        while (*next < run->edit_count && compare_edits(&run->edits[*next], &here) < 0)
            ++*next;
        if (is_read_alike(&run->roster, again, column) ||
            (*next < run->edit_count && !compare_edits(&run->edits[*next], &here)))
            continue;
        tb_value before = tb_roster_value(&run->roster, column, cell), after = tb_roster_value(again, column, cell);
        if (before.type == TB_NUMBER && (after.type != TB_NUMBER || after.number != before.number))
            return column;
    }
    return -1;
}

// A cell that keeps its bytes must keep its meaning: a 1 stops being 1% when the 5 beside it becomes 0.
static void check_other_cells(const exporting *run, const tb_sheet_roster *again)
{
    const tb_sheet_roster *first = &run->roster;
    for (int i = 0, next = 0; i < first->unit_count && !tb_failed(first->error); i++) {
        const tb_kept_row *row = first->units[i].row;
        int column = first->units[i].name ? find_drift(run, again, row, &next) : -1;
        if (column >= 0)
            tb_roster_refuse(first, "ambiguous_number", column, row->number,
                             "beside the new values, '%.40s' would be read as another number; say percent=%.60s or "
                             "plain=%.60s, or decimal=point or decimal=comma",
                             tb_kept_cell_at(&first->kept, row, column).text, first->columns[column].stat,
                             first->columns[column].stat);
    }
}

// New numbers can change a guess, as when the last 5 in a column of percentages becomes 0.5. So the file is read again.
static void check_reading_back(exporting *run, const tb_buffer *out)
{
    tb_sheet_roster *first = &run->roster, again;
    tb_sheet_options options = *first->options;
    options.encoding = run->job->encoding;
    tb_error error = {0};
    if (!tb_roster_open(&again, out, &options, first->arena, &error))
        tb_fail(first->error, error.code, error.path, "with the new values, %s", error.message);
    for (int i = 0; i < run->edit_count && !tb_failed(first->error); i++) {
        const edit *change = &run->edits[i];
        const char *stat = first->columns[change->column].stat;
        if (!holds_value(&again, change, (int)(change->row - first->header) - 1))
            tb_roster_refuse(first, "ambiguous_number", change->column, change->row->number,
                             "%.15g would be read back as another number; say percent=%.60s or plain=%.60s, or "
                             "decimal=point or decimal=comma",
                             change->number, stat, stat);
    }
    check_other_cells(run, &again);
    tb_roster_close(&again);
}

bool tb_export_sheet(const tb_buffer *file, const tb_sheet_options *options, tb_sheet_export *job, tb_buffer *out,
                     tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    exporting run = {.job = job};
    if (tb_roster_open(&run.roster, file, options, arena, error) && write_values(&run, file, out) &&
        out->state == TB_BUFFER_SOUND)
        check_reading_back(&run, out);
    tb_roster_close(&run.roster);
    tb_arena_free(arena);
    return !tb_failed(error);
}
