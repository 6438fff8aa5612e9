#include "sheet/growth.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"

// The column of the stat under any of its headers, or -1.
static int column_called(const tb_sheet_roster *roster, const char *name)
{
    tb_folded folded = tb_fold_heading(name);
    for (int i = 0; i < roster->column_count && *folded.text; i++) {
        const tb_roster_column *column = &roster->columns[i];
        if (column->stat && column->role >= TB_USUAL_HP && strcmp(tb_fold_heading(column->stat).text, folded.text) == 0)
            return i;
    }
    tb_usual_stat role = tb_read_heading(name).stat;
    return role >= TB_USUAL_HP && role != TB_OTHER_STAT ? roster->column_of[role] : -1;
}

// The column whose growth the header gives, or -1.
static int column_grown_by(const tb_sheet_roster *roster, const char *header)
{
    static const char *const words[] = {"growthperlevel", "growth", "perlevel", "perlvl", "perlv",  "/level",
                                        "/lvl",           "/lv",    "/レベル",  "成長値", "成長量", "成長率",
                                        "成長",           "上昇値", "上昇量",   "成长"};
    tb_folded folded = tb_fold_heading(header);
    for (int i = 0; i < TB_COUNT(words); i++) {
        char *word = strstr(folded.text, words[i]);
        if (!word)
            continue;
        memmove(word, word + strlen(words[i]), strlen(word + strlen(words[i])) + 1);
        folded.text[strcspn(folded.text, "%+")] = '\0';
        return column_called(roster, folded.text);
    }
    return -1;
}

static tb_numeral amount_in(const char *text)
{
    return tb_read_numeral((tb_sheet_cell){text + strspn(text, " "), TB_CELL_TYPED});
}

static bool read_option(tb_growth *growth, const char *option)
{
    const tb_sheet_roster *roster = growth->roster;
    const char *amount = strchr(option, ':');
    if (!amount || (amount[1] != '=' && (isnan(amount_in(amount + 1).with_point) || strchr(amount, ','))))
        return tb_fail(roster->error, "invalid_value", "growth",
                       "expected a stat and what a level adds, such as hp:12 or hp:10%%, or a formula, such as "
                       "'hp:=80 + params.level ^ 2', not '%.80s'",
                       option);
    const char *stat = tb_copy_text(roster->arena, option, (size_t)(amount - option)), **known = NULL;
    int column = column_called(roster, stat), count = 0;
    for (int i = 0; column < 0 && i < roster->column_count; i++)
        if (roster->columns[i].stat && roster->columns[i].role >= TB_USUAL_HP)
            *TB_PUSH(roster->arena, known, count) = roster->columns[i].stat;
    if (column < 0)
        return tb_fail_unknown(roster->error, "growth", TB_PHRASE("column"), stat, known, count);
    bool is_repeated = growth->given[column] != NULL;
    for (int i = 0; i < roster->column_count; i++)
        is_repeated |= growth->grown_by[i] == column;
    growth->given[column] = amount + 1;
    return !is_repeated || tb_fail(roster->error, "invalid_value", "growth",
                                   "the growth of '%.60s' is given twice, by options or columns; keep one", stat);
}

bool tb_find_growth(tb_growth *growth, const tb_sheet_roster *roster, const tb_sheet_words *options)
{
    static const char *const levels[] = {"level", "lv", "lvl", "レベル", "等级", "레벨", "niveau", "stufe", "nivel"};
    *growth = (tb_growth){roster, -1, TB_ARRAY(roster->arena, int, roster->column_count),
                          .given = TB_ARRAY(roster->arena, const char *, roster->column_count)};
    for (int i = 0; i < TB_COUNT(levels) && growth->level_column < 0; i++)
        growth->level_column = column_called(roster, levels[i]);
    for (int i = 0; i < roster->column_count; i++) {
        const char *stat = roster->columns[i].stat;
        growth->grown_by[i] = stat ? column_grown_by(roster, stat) : -1;
        for (int j = 0; j < i && growth->grown_by[i] >= 0; j++)
            if (growth->grown_by[j] == growth->grown_by[i])
                return tb_roster_refuse(roster, "ambiguous_column", i, roster->header->number,
                                        "the growth of '%.60s' is given twice, by options or columns; keep one",
                                        roster->columns[growth->grown_by[i]].stat);
    }
    for (int i = 0; i < options->count; i++)
        if (!read_option(growth, options->items[i]))
            return false;
    return true;
}

static tb_value value_at(const tb_sheet_roster *roster, const tb_roster_unit *unit, int column)
{
    tb_sheet_cell cell = tb_kept_cell_at(&roster->kept, unit->row, column);
    return *cell.text ? tb_roster_value(roster, column, cell) : (tb_value){.type = TB_NULL};
}

double tb_written_level(const tb_growth *growth, const tb_roster_unit *unit)
{
    tb_value level = value_at(growth->roster, unit, growth->level_column);
    if (level.type == TB_TEXT)
        tb_roster_refuse(growth->roster, "invalid_value", growth->level_column, unit->row->number,
                         "expected the player's level as one whole number, not '%.60s'", level.text);
    return level.type == TB_NUMBER ? level.number : 1;
}

bool tb_has_own_growth(const tb_growth *growth, const tb_roster_unit *unit)
{
    for (int i = 0; i < growth->roster->column_count; i++)
        if (growth->grown_by[i] >= 0 && value_at(growth->roster, unit, i).type != TB_NULL)
            return true;
    return false;
}

typedef struct gain {
    double amount;
    bool is_share; // of the written stat
} gain;

static gain gain_in(const tb_growth *growth, const tb_roster_unit *unit, int column, bool is_player)
{
    const tb_sheet_roster *roster = growth->roster;
    const tb_roster_column *own = &roster->columns[column];
    tb_value value = value_at(roster, unit, column);
    if (value.type == TB_NULL || (value.type == TB_NUMBER && value.number == 0))
        return (gain){0};
    bool is_share =
        own->scale == TB_SCALE_POINTS || tb_read_numeral(tb_kept_cell_at(&roster->kept, unit->row, column)).is_percent;
    bool may_be_share = strchr(tb_fold_heading(own->stat).text, '%') || strstr(own->stat, "率") || own->percents ||
                        roster->columns[growth->grown_by[column]].scale == TB_SCALE_POINTS;
    if (!is_player)
        tb_roster_refuse(roster, "invalid_value", column, unit->row->number,
                         "an encounter's level is the player's, and this unit is an enemy; leave its growth blank, and "
                         "give a stronger one a row of its own");
    else if (value.type != TB_NUMBER || (may_be_share && !is_share && own->scale != TB_SCALE_PLAIN))
        tb_roster_refuse(roster, "ambiguous_number", column, unit->row->number,
                         "write what a level adds as an amount, such as 12, or with %%, such as 10%%; if this is an "
                         "amount, say plain=%s",
                         tb_column_letters(roster->arena, column));
    return (gain){value.number, is_share};
}

// NULL if level leaves the stat alone. A percentage of a chance is that many points, as in "+1% crit a level".
static const char *formula_of(const tb_growth *growth, const tb_roster_unit *unit, int column, const gain *gains)
{
    const tb_sheet_roster *roster = growth->roster;
    // HP is held to its maximum, which must therefore grow with it.
    bool follows_hp =
        tb_same_name(roster->columns[column].stat, "max_hp") && !growth->given[column] && gains[column].amount == 0;
    if (follows_hp && value_at(roster, unit, column).type == TB_NULL)
        return NULL;
    int source = follows_hp ? roster->column_of[TB_USUAL_HP] : column;
    const char *given = growth->given[source];
    gain step = gains[source];
    if (given && *given == '=')
        return given;
    if (given)
        step = (gain){amount_in(given).with_point, amount_in(given).is_percent};
    tb_value base = value_at(roster, unit, column);
    if (step.amount == 0)
        return NULL;
    if (base.type != TB_NUMBER)
        tb_roster_refuse(roster, "invalid_value", column, unit->row->number,
                         "this stat grows with level, so it needs a number to start from");
    if (step.is_share && !tb_is_chance_stat(roster->columns[column].role))
        step.amount *= base.number;
    return tb_format(roster->arena, "=%.15g + %.15g * (params.level - %.15g)", base.number,
                     step.amount, // not a message
                     tb_written_level(growth, unit));
}

// The name is the key of the block, and the id has served to find it.
const tb_value *tb_grown_block(tb_growth *growth, const tb_roster_unit *unit, bool is_player)
{
    const tb_sheet_roster *roster = growth->roster;
    tb_arena *arena = roster->arena;
    gain gains[TB_SHEET_MOST_COLUMNS] = {0};
    for (int i = 0; i < roster->column_count; i++)
        if (growth->grown_by[i] >= 0)
            gains[growth->grown_by[i]] = gain_in(growth, unit, i, is_player);
    tb_value *block = tb_object(arena);
    for (int i = 0; i < roster->column_count; i++) {
        const tb_roster_column *column = &roster->columns[i];
        if (!column->stat || column->role < TB_USUAL_HP || growth->grown_by[i] >= 0)
            continue;
        const char *formula = is_player ? formula_of(growth, unit, i, gains) : NULL;
        growth->is_used |= formula != NULL;
        if (is_player && i == growth->level_column)
            formula = "=params.level";
        tb_value value = formula ? (tb_value){TB_TEXT, .text = formula} : value_at(roster, unit, i);
        if (value.type != TB_NULL)
            tb_put(arena, block, column->stat, tb_copy_deep(arena, &value));
    }
    return block;
}
