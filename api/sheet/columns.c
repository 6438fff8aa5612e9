// Which stat each column is: as the designer mapped it, or by its header.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/roster.h"

enum { MOST_HEADERS_LISTED = 12 };

typedef struct naming {
    tb_sheet_roster *roster;
    const char **letters, **headers;
    tb_folded *folded;
    tb_heading *headings;
} naming;

// By its header as written, then loosely, then by its stat, then by its letters. -1 after failing.
static int find_column(const naming *names, const char *option, const char *wanted)
{
    const tb_sheet_roster *roster = names->roster;
    tb_folded folded = tb_fold_heading(wanted);
    for (int way = 0; way < 4 && *wanted; way++) {
        for (int i = 0; i < roster->column_count; i++) {
            const char *stat = roster->columns[i].stat ? roster->columns[i].stat : "";
            const char *const known[] = {names->headers[i], names->folded[i].text, stat, names->letters[i]};
            if (*known[way] && strcmp(known[way], way == 1 ? folded.text : wanted) == 0)
                return i;
        }
    }
    tb_fail_unknown(roster->error, option, TB_PHRASE("column"), wanted, names->headers, roster->column_count);
    return -1;
}

static void give_role(tb_sheet_roster *roster, int column, tb_usual_stat role)
{
    roster->columns[column].role = role;
    roster->columns[column].stat = tb_usual_stat_name(role);
    roster->column_of[role] = column;
}

static bool apply_map(const naming *names, const char *map)
{
    tb_sheet_roster *roster = names->roster;
    const char *stat = strrchr(map, ':') + 1;
    int found = find_column(names, "map", tb_copy_text(roster->arena, map, (size_t)(stat - 1 - map)));
    if (found < 0)
        return false;
    for (int i = 0; i < roster->column_count; i++) {
        const tb_roster_column *other = &roster->columns[i];
        if (other->is_mapped && (i == found || (other->stat && tb_same_name(other->stat, stat))))
            return tb_fail(roster->error, "invalid_value", "map",
                           "'%.100s' repeats the column or the stat of an earlier map; keep one", map);
    }
    roster->columns[found].is_mapped = true;
    roster->columns[found].stat = *stat ? stat : NULL;
    for (tb_usual_stat role = 0; role < TB_USUAL_STATS; role++)
        if (tb_same_name(stat, tb_usual_stat_name(role)))
            give_role(roster, found, role);
    return true;
}

static bool is_candidate(const naming *names, int column, tb_usual_stat role)
{
    return !names->roster->columns[column].is_mapped && names->headings[column].stat == role;
}

// Beside hp_min, hp_max is the top of a range and not the unit's HP. -1 if there is no such column.
static int find_least_hp(const naming *names)
{
    for (int i = 0; i < names->roster->column_count; i++)
        if (!names->roster->columns[i].is_mapped && tb_heads_least_hp(names->headers[i]))
            return i;
    return -1;
}

static bool fill_role(const naming *names, tb_usual_stat role)
{
    tb_sheet_roster *roster = names->roster;
    int best = -1, row = roster->header->number;
    for (int i = 0; i < roster->column_count; i++)
        if (is_candidate(names, i, role) && (best < 0 || names->headings[i].rank < names->headings[best].rank))
            best = i;
    if (best < 0)
        return true;
    int least = role == TB_USUAL_HP ? find_least_hp(names) : -1;
    if (least >= 0 && names->headings[best].says_maximum)
        return tb_roster_refuse(roster, "ambiguous_column", best, row,
                                "'%.60s' and '%.60s' give HP as a range, and a unit has one HP; choose an end with "
                                "map=%s:hp or map=%s:hp, or add a column headed HP",
                                names->headers[least], names->headers[best], names->letters[least],
                                names->letters[best]);
    give_role(roster, best, role);
    const char *stat = tb_usual_stat_name(role);
    for (int i = 0; i < roster->column_count && role != TB_USUAL_ID; i++) {
        if (i == best || !is_candidate(names, i, role))
            continue;
        if (names->headings[i].rank == names->headings[best].rank)
            return tb_roster_refuse(
                roster, "ambiguous_column", i, row, "columns %s and %s both say %s; choose with map=%s:%s or map=%s:%s",
                names->letters[best], names->letters[i], stat, names->letters[best], stat, names->letters[i], stat);
        if (role == TB_USUAL_HP && names->headings[i].says_maximum && least < 0)
            roster->columns[i].stat = "max_hp";
        if (strcmp(names->headers[i], "key") != 0)
            tb_roster_warn(roster, "ambiguous_column", i, row,
                           "%s was taken from '%.60s'; to take it from '%.60s', say map=%s:%s", stat,
                           names->headers[best], names->headers[i], names->letters[i], stat);
    }
    return true;
}

static bool is_taken(const tb_sheet_roster *roster, const char *stat)
{
    for (int i = 0; i < roster->column_count; i++)
        if (roster->columns[i].stat && tb_same_name(roster->columns[i].stat, stat))
            return true;
    return tb_same_name(stat, "name");
}

static void keep_own_name(const naming *names, int index)
{
    tb_sheet_roster *roster = names->roster;
    tb_roster_column *column = &roster->columns[index];
    const char *stat = column->stat ? column->stat : column->header;
    if (column->is_mapped || column->role != TB_OTHER_STAT || !*stat)
        return;
    column->stat = NULL;
    if (is_taken(roster, stat)) {
        const char *distinct = tb_format(roster->arena, "%s_%s", stat, names->letters[index]);
        stat = is_taken(roster, distinct) ? NULL : distinct;
        if (stat)
            tb_roster_warn(roster, "repeated_header", index, roster->header->number,
                           "another column has this name, so this one is %.100s; rename it with map=%s:STAT", stat,
                           names->letters[index]);
        else
            tb_roster_warn(roster, "repeated_header", index, roster->header->number,
                           "another column has this name, so this one is left out; rename it with map=%s:STAT",
                           names->letters[index]);
    }
    column->stat = stat;
}

static bool refuse_without_hp(const naming *names)
{
    const tb_sheet_roster *roster = names->roster;
    const char *list = "";
    for (int i = 0; i < roster->column_count && i < MOST_HEADERS_LISTED; i++)
        list = tb_format(roster->arena, "%s%s%s '%.30s'", list, i ? ", " : "", names->letters[i], names->headers[i]);
    if (roster->sheet.decoded.is_guess)
        return tb_fail(roster->error, "no_hp_column", "map",
                       "no column is headed HP, with the file read as %s; name its encoding, such as encoding=gb18030 "
                       "or encoding=euc-kr, or say which holds HP with map=COLUMN:hp. The columns found are %s",
                       roster->sheet.decoded.encoding, list);
    return tb_fail(
        roster->error, "no_hp_column", "map",
        roster->column_count > MOST_HEADERS_LISTED
            ? "no column is headed HP; say which holds it with map=COLUMN:hp, or which row has the headers with "
              "header=ROW. The columns found are %s and more"
            : "no column is headed HP; say which holds it with map=COLUMN:hp, or which row has the headers with "
              "header=ROW. The columns found are %s",
        list);
}

static bool set_scales(const naming *names, const char *option, const tb_sheet_words *words, tb_column_scale scale)
{
    for (int i = 0; i < words->count; i++) {
        int found = find_column(names, option, words->items[i]);
        if (found < 0)
            return false;
        tb_roster_column *column = &names->roster->columns[found];
        if (column->scale && column->scale != scale)
            return tb_fail(names->roster->error, "invalid_value", option,
                           "'%.100s' is given as both percent and plain; keep one", words->items[i]);
        column->scale = scale;
    }
    return true;
}

static naming start_naming(tb_sheet_roster *roster)
{
    int count = roster->column_count;
    tb_arena *arena = roster->arena;
    naming names = {roster, TB_ARRAY(arena, const char *, count), TB_ARRAY(arena, const char *, count),
                    TB_ARRAY(arena, tb_folded, count), TB_ARRAY(arena, tb_heading, count)};
    for (int i = 0; i < count; i++) {
        names.letters[i] = tb_column_letters(arena, i);
        names.headers[i] = roster->columns[i].header;
        names.folded[i] = tb_fold_heading(names.headers[i]);
        names.headings[i] = tb_read_heading(names.headers[i]);
    }
    for (tb_usual_stat role = 0; role < TB_USUAL_STATS; role++)
        roster->column_of[role] = -1;
    return names;
}

bool tb_roster_name_columns(tb_sheet_roster *roster)
{
    const tb_sheet_options *options = roster->options;
    naming names = start_naming(roster);
    for (int i = 0; i < options->maps.count; i++)
        if (!apply_map(&names, options->maps.items[i]))
            return false;
    for (tb_usual_stat role = 0; role < TB_USUAL_STATS; role++)
        if (roster->column_of[role] < 0 && !fill_role(&names, role))
            return false;
    if (roster->column_of[TB_USUAL_HP] < 0)
        return refuse_without_hp(&names);
    for (int i = 0; i < roster->column_count; i++)
        keep_own_name(&names, i);
    return set_scales(&names, "percent", &options->percents, TB_SCALE_POINTS) &&
           set_scales(&names, "plain", &options->plains, TB_SCALE_PLAIN);
}
