#include "rpg_maker/files/enemies_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "rpg_maker/files/data_file.h"
#include "rpg_maker/files/files.h"

enum { NO_PARAMETER = -1, PARAMETER_COUNT = 8, LONGEST_START = 256 };

// The ranges are those of the editor's fields, which would pull any other number back as soon as it was shown.
static const struct {
    const char *name;
    int parameter; // its place in `params`; with none, it is the row's member of that name
    int least, most;
} stats[] = {
    {"hp", 0, 1, 999999},
    {"max_hp", 0, 1, 999999},
    {"mp", 1, 0, 9999},
    {"atk", 2, 1, 999},
    {"def", 3, 1, 999},
    {"mat", 4, 1, 999},
    {"mdf", 5, 1, 999},
    {"agi", 6, 1, 999},
    {"luk", 7, 1, 999},
    {"exp", NO_PARAMETER, 0, 9999999},
    {"gold", NO_PARAMETER, 0, 9999999},
};

typedef struct edit {
    const char *key;
    tb_span place;
    double value;
    bool is_change;
} edit;

typedef struct exporting {
    tb_arena *arena;
    tb_error *error;
    tb_sheet_export *job;
    const tb_value *rows;
    tb_span *spans;     // of each row
    const char **names; // likewise
    edit *edits;
    int edit_count;
} exporting;

bool tb_is_rpg_table(const tb_buffer *file)
{
    const char *wanted = "[null";
    for (size_t i = 0; i < file->length && i < LONGEST_START && *wanted; i++) {
        if (file->bytes[i] == *wanted)
            wanted++;
        else if (!strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF", file->bytes[i])) // which also passes the NULs of UTF-16
            return false;
    }
    return !*wanted;
}

// Weapons and armour have `params` too.
static bool is_enemy(const tb_value *row)
{
    const tb_value *parameters = tb_get(row, "params");
    return tb_get(row, "actions") && parameters && parameters->type == TB_LIST && parameters->count >= PARAMETER_COUNT;
}

static bool index_rows(exporting *run, tb_span text)
{
    run->spans = TB_ARRAY(run->arena, tb_span, run->rows->count);
    run->names = TB_ARRAY(run->arena, const char *, run->rows->count);
    bool has_enemy = false;
    for (tb_span_walk walk = tb_walk_span(text, '['); tb_span_next(&walk);) {
        const tb_value *row = run->rows->items[walk.index], *name = tb_get(row, "name");
        run->spans[walk.index] = walk.value;
        run->names[walk.index] = name && name->type == TB_TEXT ? name->text : "";
        has_enemy = has_enemy || is_enemy(row);
    }
    return has_enemy || tb_fail(run->error, "invalid_project", "",
                                "this table has no enemies; values are written into the project's data/Enemies.json");
}

// 0 unless just one enemy answers to it.
static int enemy_called(const exporting *run, const char *unit)
{
    static const char prefix[] = "enemy";
    int id = strncmp(unit, prefix, strlen(prefix)) == 0
                 ? tb_span_whole((tb_span){unit + strlen(prefix), unit + strlen(unit)})
                 : -1;
    for (int i = 1, namesakes = 0; (id < 0 || namesakes) && *unit && i < run->rows->count; i++)
        if (tb_same_text(run->names[i], unit))
            id = namesakes++ ? 0 : i;
    return id > 0 && id < run->rows->count && is_enemy(run->rows->items[id]) ? id : 0;
}

static void leave_out(const exporting *run, const char *key, const char *reason)
{
    if (run->job->skips_unmatched)
        run->job->unmatched_keys++;
    else
        tb_fail(run->error, "unmatched_key", "values",
                "'%.200s' cannot be written: %s; say unmatched=skip to write the others", key, reason);
}

static void plan_edit(exporting *run, const char *key, int id, int stat, double value)
{
    int parameter = stats[stat].parameter;
    const char *member = parameter == NO_PARAMETER ? stats[stat].name : "params";
    const tb_value *old = tb_get(run->rows->items[id], member);
    tb_span place = tb_span_member(run->spans[id], member);
    if (parameter != NO_PARAMETER) {
        old = old->items[parameter];
        place = tb_span_item(place, parameter);
    }
    if (!place.start || !old || old->type != TB_NUMBER) {
        leave_out(run, key, TB_PHRASE("the file has no number in its place"));
        return;
    }
    // A balance gives every value that it varied, and one that stayed may lie beyond the range thanks to a plugin.
    bool is_change = value != old->number;
    if (is_change && (value != trunc(value) || value < stats[stat].least || value > stats[stat].most))
        tb_fail(
            run->error, "invalid_value", "values",
            "'%.200s' is %.15g, and the editor takes whole numbers from %d to %d there; tune it again with those as "
            "`from` and `to`, and a `step` of 1",
            key, value, stats[stat].least, stats[stat].most);
    *TB_PUSH(run->arena, run->edits, run->edit_count) = (edit){key, place, value, is_change};
}

static void match_key(exporting *run, int index)
{
    static const char prefix[] = "units.";
    const char *key = run->job->values->keys[index];
    const tb_value *value = run->job->values->items[index];
    const char *unit = key + (strncmp(key, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0),
               *dot = strrchr(unit, '.');
    int id = dot ? enemy_called(run, tb_copy_text(run->arena, unit, (size_t)(dot - unit))) : 0, stat = 0;
    while (id && stat < TB_COUNT(stats) && !tb_same_name(dot + 1, stats[stat].name))
        stat++;
    if (!id)
        leave_out(run, key, TB_PHRASE("it does not name one enemy of the file, as units.enemy3.hp does"));
    else if (stat == TB_COUNT(stats))
        leave_out(run, key, TB_PHRASE("an enemy has only hp, mp, atk, def, mat, mdf, agi, luk, exp and gold"));
    else if (run->job->cautions && run->job->cautions[index].foreign_path)
        leave_out(run, key, TB_PHRASE("it was tuned for another unit"));
    else if (value->type != TB_NUMBER)
        leave_out(run, key, TB_PHRASE("its value is not a number"));
    else
        plan_edit(run, key, id, stat, value->number);
}

static int by_place(const void *left, const void *right)
{
    const edit *one = left, *other = right;
    return one->place.start == other->place.start ? strcmp(one->key, other->key)
                                                  : (one->place.start > other->place.start ? 1 : -1);
}

static void splice(const exporting *run, tb_span text, tb_buffer *out)
{
    if (run->edit_count)
        qsort(run->edits, (size_t)run->edit_count, sizeof *run->edits, by_place);
    for (int i = 0; i < run->edit_count; i++) {
        const edit *change = &run->edits[i],
                   *twin = i && change[-1].place.start == change->place.start ? change - 1 : NULL;
        if (twin && twin->value != change->value)
            tb_fail(run->error, "invalid_value", "values",
                    "'%.200s' and '%.200s' are the same number in the file, and their values differ; keep one",
                    twin->key, change->key);
        if (twin || !change->is_change)
            continue;
        tb_buffer_write(out, text.start, (size_t)(change->place.start - text.start));
        tb_buffer_print(out, tb_format(run->arena, "%d", (int)change->value));
        text.start = change->place.end;
        run->job->changed_cells++;
    }
    tb_buffer_write(out, text.start, tb_span_length(text));
}

static void write_values(exporting *run, const tb_rpg_text *text, tb_buffer *out)
{
    for (int i = 0; i < run->job->values->count && !tb_failed(run->error); i++)
        match_key(run, i);
    if (tb_failed(run->error))
        return;
    tb_buffer written = {.allowance = out->allowance};
    splice(run, (tb_span){text->decoded.text, text->whole.end}, &written);
    run->job->encoding = text->decoded.encoding;
    if (written.state != TB_BUFFER_SOUND || !tb_encode_text(run->job->encoding, tb_buffer_text(&written), out))
        tb_fail_no_memory(run->error, TB_PHRASE("this project"));
    tb_buffer_release(&written);
}

bool tb_export_enemies(const tb_buffer *file, tb_sheet_export *job, tb_buffer *out, tb_error *error)
{
    if (file->length > TB_RPG_MOST_FILE_BYTES)
        return tb_fail(error, "too_large", "", "the file is larger than 32 MiB; import a copy with less in it");
    exporting run = {tb_arena_new(), error, .job = job};
    tb_rpg_text text;
    if (tb_rpg_open_text(&text, "Enemies.json", file, run.arena, error) && (run.rows = tb_rpg_parse_table(&text)) &&
        index_rows(&run, text.whole))
        write_values(&run, &text, out);
    tb_rpg_close_text(&text);
    tb_arena_free(run.arena);
    if (tb_failed(error))
        tb_buffer_release(out);
    return !tb_failed(error);
}
