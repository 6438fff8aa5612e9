#include "sheet/encounter_columns.h"

#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_TITLE_ROWS = 30, MOST_CELLS_WEIGHED = 256, MOST_TABS_TRIED = 32, SHORTEST_MISSPELLING = 4 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// As tb_fold_heading leaves them. The first is the field's own name.
static const char *const *const spellings[TB_ENCOUNTER_FIELDS] = {
    WORDS("id", "encounterid", "troopid", "battleid", "stageid", "key", "no", "番号", "戦闘id", "エンカウントid",
          "ステージid", "编号", "아이디"),
    WORDS("name", "encountername", "troopname", "battlename", "stagename", "title", "encounter", "battle", "fight",
          "名前", "名称", "戦闘名", "エンカウント名", "ステージ名", "グループ名", "이름", "nom", "nombre"),
    WORDS("level", "lv", "lvl", "playerlevel", "playerlv", "partylevel", "herolevel", "expectedlevel",
          "recommendedlevel", "レベル", "想定レベル", "想定lv", "推奨レベル", "推奨lv", "適正レベル", "適正lv",
          "プレイヤーレベル", "プレイヤーlv", "等级", "레벨", "niveau", "stufe", "nivel"),
    WORDS("target", "targetwinrate", "winrate", "winratetarget", "targetwin", "win", "goal", "目標", "目標勝率", "勝率",
          "想定勝率", "勝率目標", "目标", "目标胜率", "胜率", "목표", "승률", "objectif", "ziel", "objetivo"),
    WORDS("turns", "targetturns", "avgturns", "ターン数", "目標ターン", "目標ターン数", "想定ターン数"),
    WORDS("player", "players", "party", "hero", "heroes", "プレイヤー", "パーティ", "パーティー", "味方", "玩家"),
    WORDS("tags", "tag", "area", "zone", "region", "chapter", "タグ", "エリア", "地域", "章", "标签", "태그"),
    WORDS("enemies", "enemy", "monsters", "monster", "foes", "mobs", "troop", "members", "enemyid", "enemyname", "敵",
          "敵編成", "敵構成", "敵グループ", "出現敵", "編成", "エネミー", "モンスター", "出現モンスター", "敌人",
          "怪物", "적", "몬스터", "ennemis", "gegner", "enemigos"),
    WORDS("count", "qty", "quantity", "amount", "enemycount", "numberofenemies", "数", "体数", "敵数", "敵の数",
          "出現数", "数量"),
    WORDS("waves", "wave", "ウェーブ", "連戦"),
};

static tb_encounter_field field_spelt(const char *header)
{
    tb_folded folded = tb_fold_heading(header);
    size_t length = strlen(folded.text);
    if (length && folded.text[length - 1] == '%')
        folded.text[--length] = '\0';
    bool is_numbered = length && isdigit((unsigned char)folded.text[length - 1]);
    while (length && isdigit((unsigned char)folded.text[length - 1]))
        folded.text[--length] = '\0';
    for (tb_encounter_field field = is_numbered ? TB_ENCOUNTER_TAGS : 0; field < TB_ENCOUNTER_FIELDS; field++)
        for (const char *const *word = spellings[field]; *word; word++)
            if (strcmp(folded.text, *word) == 0)
                return field;
    return TB_NO_ENCOUNTER_FIELD;
}

// A header may have a second part that adds nothing: "敵 (enemies)", "Target (win rate)", "level:int".
static tb_encounter_field field_headed(const char *header)
{
    tb_encounter_field whole = field_spelt(header);
    const char *rest = strstr(header, "（") ? strstr(header, "（") : strpbrk(header, "(:\n");
    if (whole != TB_NO_ENCOUNTER_FIELD || !rest || rest - header > TB_LONGEST_HEADING)
        return whole;
    char start[TB_LONGEST_HEADING + 1] = "";
    memcpy(start, header, (size_t)(rest - header));
    tb_folded second = tb_fold_heading(rest);
    bool is_type = tb_names_number_type(second.text) || strcmp(second.text, "string") == 0;
    return is_type || field_spelt(start) == field_spelt(rest) ? field_spelt(start) : whole;
}

static bool names_enemies(tb_encounter_field field)
{
    return field == TB_ENCOUNTER_ENEMIES || field == TB_ENCOUNTER_WAVES;
}

static tb_encounter_field field_mapped(const tb_sheet_roster *table, const char *header)
{
    const tb_sheet_words *maps = &table->options->maps;
    size_t length = strlen(header);
    for (int i = 0; i < maps->count; i++)
        if (strncmp(maps->items[i], header, length) == 0 && maps->items[i][length] == ':')
            return field_spelt(maps->items[i] + length + 1);
    return field_headed(header);
}

// The first row with the most fields. `is_sure` says that it has enemies and no HP, which a roster would have.
static const tb_kept_row *likeliest_header(const tb_sheet_roster *table, bool *is_sure)
{
    const tb_kept_row *found = NULL;
    bool is_given = table->options->header || table->sheet.format == TB_SHEET_JSON;
    for (int i = 0, best = -1; i < table->kept.row_count && i < (is_given ? 1 : MOST_TITLE_ROWS); i++) {
        const tb_kept_row *row = &table->kept.rows[i];
        bool seen[TB_ENCOUNTER_FIELDS + 1] = {[TB_NO_ENCOUNTER_FIELD] = true}, has_hp = false;
        int weight = row->count > 1;
        for (int j = 0, column; j < row->count && j < MOST_CELLS_WEIGHED; j++) {
            const char *text = tb_nth_kept_cell(&table->kept, row, j, &column).text;
            tb_encounter_field field = field_mapped(table, text);
            weight += seen[field] ? 0 : names_enemies(field) ? 4 : 2;
            seen[field] = true;
            has_hp |= tb_read_heading(text).stat == TB_USUAL_HP;
        }
        if (weight > best) {
            best = weight;
            found = row;
            *is_sure = (seen[TB_ENCOUNTER_ENEMIES] || seen[TB_ENCOUNTER_WAVES]) && !has_hp;
        }
    }
    return found;
}

static int first_row_wanted(const tb_sheet_roster *table)
{
    return table->sheet.format == TB_SHEET_JSON ? 0 : table->options->header;
}

static bool choose_tab(tb_sheet_roster *table, int taken_tab)
{
    tb_sheet *sheet = &table->sheet;
    if (table->options->tab)
        return (table->tab = tb_sheet_tab_named(sheet, table->options->tab)) >= 0;
    if (sheet->tabs.count == 1 && taken_tab < 0)
        return true;
    table->tab = -1;
    for (int tab = 0; tab < sheet->tabs.count && tab < MOST_TABS_TRIED; tab++) {
        bool is_sure = false;
        if (tab == taken_tab || tb_sheet_hides_tab(sheet, tab))
            continue;
        if (!tb_keep_cells(&table->kept, sheet, tab, first_row_wanted(table), MOST_TITLE_ROWS))
            return false;
        likeliest_header(table, &is_sure);
        if (is_sure && table->tab >= 0)
            return tb_fail(table->error, "invalid_sheet", "sheet",
                           "both '%.100s' and '%.100s' have a column of enemies; choose with encounters_sheet=NAME",
                           sheet->tabs.items[table->tab], sheet->tabs.items[tab]);
        table->tab = is_sure ? tab : table->tab;
    }
    return table->tab >= 0 ||
           tb_fail(table->error, "invalid_sheet", "",
                   "no other sheet of this file has a column of enemies; give a second file as 'encounters', or name "
                   "the sheet with encounters_sheet=NAME");
}

// By its header, or else by its letters. -1 after failing.
static int find_column(const tb_sheet_roster *table, const char *wanted)
{
    const char **headers = TB_ARRAY(table->arena, const char *, table->column_count);
    for (int i = 0; i < table->column_count; i++)
        if (tb_same_name(headers[i] = table->columns[i].header, wanted) && *wanted)
            return i;
    for (int i = 0; i < table->column_count; i++)
        if (strcmp(tb_column_letters(table->arena, i), wanted) == 0)
            return i;
    tb_fail_unknown(table->error, "map", TB_PHRASE("column"), wanted, headers, table->column_count);
    return -1;
}

static bool apply_map(tb_sheet_roster *table, const char *map, tb_encounter_field *fields)
{
    const char *name = strrchr(map, ':') + 1, *known[TB_ENCOUNTER_FIELDS];
    int column = find_column(table, tb_copy_text(table->arena, map, (size_t)(name - 1 - map)));
    if (column < 0)
        return false;
    table->columns[column].is_mapped = true;
    fields[column] = field_spelt(name);
    for (int i = 0; i < TB_ENCOUNTER_FIELDS; i++)
        known[i] = spellings[i][0];
    return !*name || fields[column] != TB_NO_ENCOUNTER_FIELD ||
           tb_fail_unknown(table->error, "map", TB_PHRASE("field"), name, known, TB_ENCOUNTER_FIELDS);
}

// Leaving out "Levle" or "Target rate" would change the answers, and leaving out "Notes" does not.
static bool check_unknown(tb_sheet_roster *table, int column, const int *first_of)
{
    const char *header = table->columns[column].header, *letters = tb_column_letters(table->arena, column);
    tb_folded folded = tb_fold_heading(header);
    for (tb_encounter_field field = TB_ENCOUNTER_LEVEL; field < TB_ENCOUNTER_FIELDS; field++) {
        bool may_be_part = field <= TB_ENCOUNTER_TARGET && first_of[field] < 0;
        if (field == TB_ENCOUNTER_TAGS || (field < TB_ENCOUNTER_TAGS && first_of[field] >= 0))
            continue;
        for (const char *const *word = spellings[field]; *word; word++) {
            bool is_long = strlen(*word) > SHORTEST_MISSPELLING;
            if ((is_long && (unsigned char)**word < 0x80 && tb_is_misspelling(table->arena, folded.text, *word)) ||
                (may_be_part && (is_long || strcmp(*word, "lv") == 0) && strstr(folded.text, *word)))
                return tb_roster_refuse(table, "ambiguous_column", column, table->header->number,
                                        "this may be '%s'; say encounters_map=%s:%s, or encounters_map=%s: to leave "
                                        "the column out",
                                        spellings[field][0], letters, spellings[field][0], letters);
        }
    }
    if (*header)
        tb_roster_warn(table, "unused_column", column, table->header->number,
                       "the column was left out; to read it, say encounters_map=%s:FIELD", letters);
    return true;
}

static bool check_columns(tb_sheet_roster *table, const tb_encounter_field *fields)
{
    int first_of[TB_ENCOUNTER_FIELDS];
    memset(first_of, -1, sizeof first_of);
    for (int i = 0; i < table->column_count; i++) {
        tb_encounter_field field = fields[i];
        if (field == TB_NO_ENCOUNTER_FIELD)
            continue;
        if (first_of[field] >= 0 && field < TB_ENCOUNTER_TAGS)
            return tb_roster_refuse(table, "ambiguous_column", i, table->header->number,
                                    "column %s is '%s' too; leave one out, as with encounters_map=%s:",
                                    tb_column_letters(table->arena, first_of[field]), spellings[field][0],
                                    tb_column_letters(table->arena, i));
        first_of[field] = i;
        table->columns[i].stat = spellings[field][0];
    }
    for (int i = 0; i < table->column_count; i++)
        if (fields[i] == TB_NO_ENCOUNTER_FIELD && !table->columns[i].is_mapped && !check_unknown(table, i, first_of))
            return false;
    return first_of[TB_ENCOUNTER_ENEMIES] >= 0 || first_of[TB_ENCOUNTER_WAVES] >= 0 ||
           tb_fail(table->error, "invalid_sheet", "map",
                   "no column of row %d is headed Enemies, with the file read as %s; say which holds them with "
                   "encounters_map=COLUMN:enemies, or give encounters_header=ROW or encounters_encoding=NAME",
                   table->header->number, table->sheet.decoded.encoding);
}

tb_encounter_field *tb_find_encounter_columns(tb_sheet_roster *table, int taken_tab)
{
    bool is_sure = false;
    if (!choose_tab(table, taken_tab) ||
        !tb_keep_cells(&table->kept, &table->sheet, table->tab, first_row_wanted(table), 0))
        return NULL;
    table->header = likeliest_header(table, &is_sure);
    if (!table->header) {
        tb_fail(table->error, "invalid_sheet", "",
                "the sheet is empty; give it columns such as id, enemies, level and target");
        return NULL;
    }
    table->column_count = table->kept.width;
    table->columns = TB_ARRAY(table->arena, tb_roster_column, table->column_count);
    tb_encounter_field *fields = TB_ARRAY(table->arena, tb_encounter_field, table->column_count);
    for (int i = 0; i < table->column_count; i++) {
        table->columns[i] = (tb_roster_column){tb_roster_header_of(table, i), "", .role = TB_OTHER_STAT};
        fields[i] = field_headed(table->columns[i].header);
    }
    for (int i = 0; i < table->options->maps.count; i++)
        if (!apply_map(table, table->options->maps.items[i], fields))
            return NULL;
    return check_columns(table, fields) ? fields : NULL;
}
