#include "sheet/encounters.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/field.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/encounter_columns.h"
#include "sheet/numeral.h"
#include "sheet/target.h"

enum { MOST_ENCOUNTERS = 2000, MOST_SKIPPED = 10000, MOST_UNITS_A_SIDE = 32, MOST_TAGS = 32, HIGHEST_LEVEL = 1000000 };

typedef struct reader {
    tb_encounter_sheet *sheet;
    tb_sheet_roster *table;
    tb_bestiary *bestiary;
    const tb_encounter_field *fields;
    int column_of[TB_ENCOUNTER_FIELDS + 1]; // the first, or -1
    bool targets_are_in_points, has_levels;
    tb_name_index ids;
    tb_name_index tags; // by their plain forms, the place of each in `spellings`
    tb_value *spellings;
    const tb_kept_row *row;
} reader;

// A dash is a blank.
static tb_sheet_cell cell_at(const reader *run, int column)
{
    tb_sheet_cell cell = tb_kept_cell_at(&run->table->kept, run->row, column);
    return cell.kind == TB_CELL_TYPED && tb_is_placeholder(cell.text) ? (tb_sheet_cell){"", TB_CELL_TYPED} : cell;
}

static const char *text_of(const reader *run, tb_encounter_field field)
{
    return cell_at(run, run->column_of[field]).text;
}

static bool refuse_for(const reader *run, int column, const tb_error *cause)
{
    return tb_roster_refuse(run->table, cause->code, column, run->row->number, "%s", cause->message);
}

static bool lists_enemies(const reader *run, int column)
{
    return run->fields[column] == TB_ENCOUNTER_ENEMIES || run->fields[column] == TB_ENCOUNTER_WAVES;
}

static const char *reason_to_skip(const reader *run)
{
    const tb_sheet_roster *table = run->table;
    int column = 0;
    const char *first = tb_nth_kept_cell(&table->kept, run->row, 0, &column).text;
    if (strncmp(first, "//", 2) == 0 || (*first == '#' && strchr("# ", first[1])))
        return TB_PHRASE("it is commented out");
    bool has_enemies = false;
    for (int i = 0; i < run->row->count; i++) {
        const char *text = tb_nth_kept_cell(&table->kept, run->row, i, &column).text;
        if (lists_enemies(run, column) && tb_same_name(text, table->columns[column].header) &&
            tb_unit_called(run->bestiary, text) < 0)
            return TB_PHRASE("it repeats the header");
        has_enemies |= lists_enemies(run, column) && !tb_is_placeholder(text);
    }
    if (has_enemies)
        return tb_names_number_type(text_of(run, TB_ENCOUNTER_LEVEL)) ? TB_PHRASE("it gives the columns' types") : NULL;
    if (tb_is_label_of_sum(first))
        return TB_PHRASE("it sums up other rows");
    return *text_of(run, TB_ENCOUNTER_TARGET) && run->row->count > 1 ? NULL : TB_PHRASE("it has no enemies");
}

// An unquoted `slime, ogre` moves every later cell along, and nothing but the row's length shows it.
static bool check_cells(const reader *run)
{
    const tb_sheet_roster *table = run->table;
    bool is_long = table->sheet.format == TB_SHEET_DELIMITED && run->row->width > table->header->width;
    for (int i = 0, column; i < run->row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&table->kept, run->row, i, &column);
        tb_troop troop;
        bool follows_enemies = column && lists_enemies(run, column - 1) && !lists_enemies(run, column);
        if (table->sheet.format == TB_SHEET_DELIMITED && !table->columns[column].is_mapped &&
            (column >= table->header->width ||
             (follows_enemies && (is_long || run->fields[column] == TB_NO_ENCOUNTER_FIELD) &&
              !tb_is_numeral(tb_read_numeral(cell)) &&
              tb_read_troop(run->bestiary, cell.text, false, &troop, &(tb_error){0}))))
            return tb_roster_refuse(table, "invalid_sheet", column, run->row->number,
                                    "'%.60s' seems to have moved out of its cell; put quotes around a list such as "
                                    "\"slime x3, ogre\", or leave the column out with encounters_map=%s:",
                                    cell.text, tb_column_letters(table->arena, column));
        if (run->fields[column] == TB_NO_ENCOUNTER_FIELD)
            continue;
        if (cell.kind == TB_CELL_UNCOMPUTED)
            return tb_roster_refuse(table, "invalid_value", column, run->row->number,
                                    "the cell is a formula with no saved value; open the file in a spreadsheet program "
                                    "and save it again");
        if (cell.kind == TB_CELL_DATE)
            return tb_roster_refuse(table, "invalid_value", column, run->row->number,
                                    "the cell is a date or a time (%.60s); format it as text and type the value again",
                                    cell.text);
    }
    return true;
}

static bool read_id(const reader *run, tb_sheet_encounter *encounter)
{
    tb_arena *arena = run->table->arena;
    int column = run->column_of[run->column_of[TB_ENCOUNTER_ID] < 0 ? TB_ENCOUNTER_NAME : TB_ENCOUNTER_ID];
    encounter->name = tb_shortened(arena, text_of(run, TB_ENCOUNTER_NAME));
    encounter->id = column < 0 ? tb_format(arena, "row %d", encounter->row) : cell_at(run, column).text;
    if (!*encounter->id || strlen(encounter->id) > TB_MOST_NAME_BYTES)
        return tb_roster_refuse(run->table, "invalid_value", column, encounter->row,
                                "each encounter needs an id of up to %d bytes, and all its enemies in one row",
                                TB_MOST_NAME_BYTES);
    tb_name_entry *entry = tb_name_index_find(&run->ids, encounter->id);
    if (entry->name)
        return tb_roster_refuse(run->table, "invalid_value", column, encounter->row,
                                "row %d is '%.100s' too; give each encounter an id of its own, and all its enemies in "
                                "one row",
                                entry->number, encounter->id);
    *entry = (tb_name_entry){encounter->id, encounter->row};
    return true;
}

// NaN unless it is a whole number from 0, perhaps after one of the words.
static double whole_number_in(const reader *run, int column, const char *const *words)
{
    const char *text = tb_plain_form(run->table->arena, tb_shortened(run->table->arena, cell_at(run, column).text));
    while (*words && strncmp(text, *words, strlen(*words)) != 0)
        words++;
    text += *words ? strlen(*words) : 0;
    tb_numeral numeral = tb_read_numeral((tb_sheet_cell){text, TB_CELL_TYPED});
    double number = isnan(numeral.with_point) ? numeral.with_comma : numeral.with_point;
    bool is_plain = !numeral.is_percent && !tb_numeral_is_ambiguous(numeral) && !strchr(text, '(') &&
                    cell_at(run, column).kind != TB_CELL_PERCENT;
    return is_plain && number >= 0 && number <= HIGHEST_LEVEL && number == trunc(number) ? number : NAN;
}

// A count belongs to the one unit in the column of enemies before it.
static bool read_count(const reader *run, int column, tb_troop_member *member)
{
    double count = whole_number_in(run, column, (const char *const[]){"x", "×", NULL});
    if (!member && count == 0)
        return true;
    if (!member || member->count != 1 || !(count >= 1 && count <= MOST_UNITS_A_SIDE))
        return tb_roster_refuse(run->table, "invalid_value", column, run->row->number,
                                "a count is from 1 to %d, and follows a cell that names one unit; or write 'slime x3' "
                                "there, and leave this column out with encounters_map=%s:",
                                MOST_UNITS_A_SIDE, tb_column_letters(run->table->arena, column));
    member->count = (int)count;
    return true;
}

static bool is_only_column_of_waves(const reader *run, int column)
{
    for (int i = 0; i < run->table->column_count; i++)
        if (i != column && run->fields[i] == TB_ENCOUNTER_WAVES)
            return false;
    return true;
}

// Columns of enemies add to one side, and each column of waves starts the next.
static bool add_enemies(const reader *run, int column, tb_troop *all)
{
    bool lists_waves = run->fields[column] == TB_ENCOUNTER_WAVES && is_only_column_of_waves(run, column);
    const char *text = cell_at(run, column).text;
    tb_troop troop;
    tb_error cause = {0};
    if (!tb_read_troop(run->bestiary, text, lists_waves, &troop, &cause))
        return refuse_for(run, column, &cause);
    if (lists_waves && troop.waves == 1 && troop.count > 1)
        return tb_roster_refuse(run->table, "invalid_value", column, run->row->number,
                                "'%.100s' may be one wave or several; put > between waves, or a single wave under "
                                "Enemies",
                                text);
    int first = run->fields[column] == TB_ENCOUNTER_WAVES ? all->waves : 0;
    for (int i = 0; i < troop.count; i++) {
        troop.members[i].wave += first;
        *TB_PUSH(run->table->arena, all->members, all->count) = troop.members[i];
    }
    all->waves = first + troop.waves > all->waves ? first + troop.waves : all->waves;
    return true;
}

static bool read_enemies(const reader *run, tb_troop *all)
{
    int lone = -1, last = -1; // the member that a count would belong to, and the last column read
    for (int i = 0, column; i < run->row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&run->table->kept, run->row, i, &column);
        if (tb_is_placeholder(cell.text))
            continue;
        if (run->fields[column] == TB_ENCOUNTER_COUNT) {
            bool follows = lone >= 0;
            for (int between = last + 1; follows && between < column; between++)
                follows = !lists_enemies(run, between) && run->fields[between] != TB_ENCOUNTER_COUNT;
            if (!read_count(run, column, follows ? &all->members[lone] : NULL))
                return false;
        }
        if (!lists_enemies(run, column))
            continue;
        if (last >= 0 && (run->fields[last] != run->fields[column] ||
                          (run->fields[column] == TB_ENCOUNTER_ENEMIES && all->waves > 1)))
            return tb_roster_refuse(run->table, "invalid_value", column, run->row->number,
                                    "the row has both enemies and waves; write them in one cell, as 'slime x2 > ogre'");
        int before = all->count;
        if (!add_enemies(run, last = column, all))
            return false;
        lone = all->count == before + 1 ? before : -1;
    }
    int column = run->column_of[run->column_of[TB_ENCOUNTER_ENEMIES] < 0 ? TB_ENCOUNTER_WAVES : TB_ENCOUNTER_ENEMIES];
    return all->count || tb_roster_refuse(run->table, "invalid_value", column, run->row->number,
                                          "the row has a target and no enemies; name them, or start the row with //");
}

static bool read_player(const reader *run, tb_troop *player)
{
    const char *text = text_of(run, TB_ENCOUNTER_PLAYER);
    tb_error cause = {0};
    if (*text && tb_read_troop(run->bestiary, text, false, player, &cause) && player->waves > 1)
        tb_fail(&cause, "invalid_value", "", "the player's side has no waves; put commas between its units");
    return !tb_failed(&cause) || refuse_for(run, run->column_of[TB_ENCOUNTER_PLAYER], &cause);
}

// A blank may mean the level above or the first, so it is not guessed.
static bool read_level(const reader *run, double *level)
{
    int column = run->column_of[TB_ENCOUNTER_LEVEL];
    *level = whole_number_in(run, column, (const char *const[]){"level", "lvl.", "lvl", "lv.", "lv", "レベル", NULL});
    return !run->has_levels || !isnan(*level) ||
           tb_roster_refuse(run->table, "invalid_value", column, run->row->number,
                            "expected the player's level as one whole number, not '%.60s'",
                            tb_kept_cell_at(&run->table->kept, run->row, column).text);
}

static const tb_value *read_goal(const reader *run, tb_encounter_field field)
{
    int column = run->column_of[field];
    tb_sheet_cell cell = cell_at(run, column);
    tb_arena *arena = run->table->arena;
    tb_typed_target typed;
    tb_error cause = {0};
    const tb_value *goal = NULL;
    if (!*cell.text)
        return NULL;
    if (!tb_read_typed_target(cell, arena, &typed))
        tb_fail(&cause, "invalid_value", "", "'%.60s' is not a target; write it like %s", cell.text,
                field == TB_ENCOUNTER_TURNS ? "6, 5-8, <=8" : "60%, 80-90%, >=90%");
    else if (field == TB_ENCOUNTER_TURNS)
        goal = tb_turns_target(typed, arena, &cause);
    else
        goal = tb_rate_target(typed, run->targets_are_in_points, arena, &cause);
    if (!goal)
        refuse_for(run, column, &cause);
    return goal;
}

static const tb_value *read_target(const reader *run)
{
    const tb_value *rate = read_goal(run, TB_ENCOUNTER_TARGET), *turns = read_goal(run, TB_ENCOUNTER_TURNS);
    if (!turns)
        return rate;
    tb_value *goals = tb_object(run->table->arena);
    if (rate)
        tb_put(run->table->arena, goals, "win_rate", rate);
    tb_put(run->table->arena, goals, "avg_turns", turns);
    return goals;
}

// "Early" and "early" are one tag, spelt as it first was, or else choosing by it would miss some encounters.
static void add_tag(const reader *run, const char *text, tb_value *tags)
{
    tb_arena *arena = run->table->arena;
    const char *plain = tb_plain_form(arena, text);
    tb_name_entry *entry = tb_name_index_find(&run->tags, plain);
    if (!entry->name) {
        *entry = (tb_name_entry){plain, run->spellings->count};
        tb_append(arena, run->spellings, tb_text(arena, text));
    }
    tb_append(arena, tags, run->spellings->items[entry->number]);
}

static void add_tags(const reader *run, const char *text, tb_value *tags)
{
    tb_arena *arena = run->table->arena;
    static const char *const separators[] = {",", ";", "|", "\n", "\r", "、", "，", "；"};
    for (const char *at = text, *start = text; tags->count <= MOST_TAGS; at++) {
        size_t size = 0;
        for (int i = 0; i < TB_COUNT(separators); i++)
            size = strncmp(at, separators[i], strlen(separators[i])) == 0 ? strlen(separators[i]) : size;
        if (!size && *at)
            continue;
        const char *end = at;
        for (start += strspn(start, " "); end > start && end[-1] == ' ';)
            end--;
        if (end > start)
            add_tag(run, tb_shortened(arena, tb_copy_text(arena, start, (size_t)(end - start))), tags);
        if (!*at)
            return;
        at += size - 1;
        start = at + 1;
    }
}

static const tb_value *read_tags(const reader *run)
{
    tb_value *tags = tb_list(run->table->arena);
    for (int i = 0, column; i < run->row->count; i++) {
        tb_nth_kept_cell(&run->table->kept, run->row, i, &column);
        if (run->fields[column] == TB_ENCOUNTER_TAGS)
            add_tags(run, cell_at(run, column).text, tags);
        if (tags->count > MOST_TAGS)
            tb_roster_refuse(run->table, "limit_exceeded", column, run->row->number, "an encounter has up to %d tags",
                             MOST_TAGS);
    }
    return tags->count ? tags : NULL;
}

static void note_skipped(const reader *run, const char *reason)
{
    tb_arena *arena = run->table->arena;
    int column = 0;
    tb_value *item = tb_object(arena);
    tb_put(arena, item, "row", tb_number(arena, run->row->number));
    tb_put(arena, item, "reason", tb_text(arena, reason));
    tb_put(arena, item, "text",
           tb_text(arena, tb_shortened(arena, tb_nth_kept_cell(&run->table->kept, run->row, 0, &column).text)));
    tb_append(arena, run->sheet->skipped, item);
}

static bool read_row(const reader *run)
{
    const char *reason = reason_to_skip(run);
    if (reason) {
        note_skipped(run, reason);
        return true;
    }
    if (run->sheet->count == MOST_ENCOUNTERS)
        return tb_fail(run->table->error, "limit_exceeded", "", "a game has up to %d encounters; split the sheet",
                       MOST_ENCOUNTERS);
    tb_sheet_encounter *encounter = TB_PUSH(run->table->arena, run->sheet->items, run->sheet->count);
    encounter->row = run->row->number;
    if (!check_cells(run) || !read_id(run, encounter) || !read_enemies(run, &encounter->enemy) ||
        !read_player(run, &encounter->player) || !read_level(run, &encounter->level))
        return false;
    encounter->target = read_target(run);
    encounter->tags = read_tags(run);
    return !tb_failed(run->table->error);
}

// What a cell means may depend on the rest of its column.
static void survey_columns(reader *run, const tb_kept_row *end)
{
    int target = run->column_of[TB_ENCOUNTER_TARGET];
    run->targets_are_in_points = target >= 0 && strchr(tb_fold_heading(run->table->columns[target].header).text, '%');
    for (run->row = run->table->header + 1; run->row < end; run->row++) {
        tb_typed_target typed;
        if (reason_to_skip(run))
            continue;
        run->has_levels |= *text_of(run, TB_ENCOUNTER_LEVEL) != '\0';
        run->targets_are_in_points |=
            tb_read_typed_target(cell_at(run, target), run->table->arena, &typed) && tb_target_is_in_points(typed);
    }
}

static bool is_any_row(const void *context, const tb_kept_row *row)
{
    (void)context, (void)row;
    return true;
}

bool tb_read_encounter_sheet(tb_encounter_sheet *sheet, const tb_buffer *file, const tb_sheet_options *options,
                             int taken_tab, tb_bestiary *bestiary, tb_error *error)
{
    tb_arena *arena = bestiary->roster->arena;
    *sheet = (tb_encounter_sheet){.skipped = tb_list(arena)};
    tb_sheet_roster *table = &sheet->table;
    reader run = {sheet, table, bestiary, .spellings = tb_list(arena)};
    if (!tb_roster_open_file(table, file, options, arena, error) ||
        !(run.fields = tb_find_encounter_columns(table, taken_tab)))
        return false;
    if (table->kept.row_count > MOST_ENCOUNTERS + MOST_SKIPPED)
        return tb_fail(error, "limit_exceeded", "", "a game has up to %d encounters; split the sheet", MOST_ENCOUNTERS);
    if (!tb_fill_merged_cells(&table->kept, &table->sheet, table->header->number, is_any_row, NULL))
        return false;
    run.ids = tb_name_index_for(table->kept.row_count, arena);
    run.tags = tb_name_index_for(table->kept.row_count * (MOST_TAGS + 1), arena);
    memset(run.column_of, -1, sizeof run.column_of);
    for (int i = table->column_count - 1; i >= 0; i--)
        run.column_of[run.fields[i]] = i;
    const tb_kept_row *end = table->kept.rows + table->kept.row_count;
    survey_columns(&run, end);
    for (run.row = table->header + 1; run.row < end; run.row++)
        if (!read_row(&run))
            return false;
    return sheet->count || tb_fail(error, "invalid_sheet", "", "no row below the header names any enemies");
}
