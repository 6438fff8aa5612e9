// Which tab holds the roster, and which of its rows names the columns.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

enum { MOST_TITLE_ROWS = 30, MOST_CELLS_WEIGHED = 256, MOST_TABS_TRIED = 32 };

// Any usual header outweighs all other words, and one for HP outweighs all the rest.
enum { USUAL_WEIGHT = MOST_CELLS_WEIGHED + 1, HP_WEIGHT = USUAL_WEIGHT * TB_USUAL_STATS };

static bool is_mapped_to_hp(const tb_sheet_roster *roster, const char *header)
{
    const tb_sheet_words *maps = &roster->options->maps;
    size_t length = strlen(header);
    for (int i = 0; i < maps->count; i++)
        if (strncmp(maps->items[i], header, length) == 0 && tb_same_name(maps->items[i] + length, ":hp"))
            return true;
    return false;
}

static int weigh_as_header(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    bool seen[TB_USUAL_STATS + 1] = {false};
    int weight = 0;
    for (int i = 0, column; i < row->count && i < MOST_CELLS_WEIGHED; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, row, i, &column);
        if (tb_is_numeral(tb_read_numeral(cell)))
            continue;
        tb_usual_stat stat = is_mapped_to_hp(roster, cell.text) ? TB_USUAL_HP : tb_read_heading(cell.text).stat;
        weight += stat == TB_OTHER_STAT || seen[stat] ? 1 : stat == TB_USUAL_HP ? HP_WEIGHT : USUAL_WEIGHT;
        seen[stat] = true;
    }
    return weight;
}

// The heaviest row above the numbers. Once a row has HP, only more of the usual headers can displace it.
static const tb_kept_row *likeliest_header(const tb_sheet_roster *roster, int *best)
{
    const tb_kept_row *found = NULL;
    *best = -1;
    for (int i = 0; i < roster->kept.row_count && i < MOST_TITLE_ROWS; i++) {
        const tb_kept_row *row = &roster->kept.rows[i];
        bool is_given = roster->options->header || roster->sheet.format == TB_SHEET_JSON;
        if (is_given && row->number != (roster->sheet.format == TB_SHEET_JSON ? 0 : roster->options->header))
            continue;
        int weight = weigh_as_header(roster, row);
        if (*best >= HP_WEIGHT && found->count > 1 && weight < HP_WEIGHT && weight % USUAL_WEIGHT < row->count &&
            row->count > 1)
            break; // numbers have begun
        if (*best < HP_WEIGHT ? weight > *best : weight / USUAL_WEIGHT > *best / USUAL_WEIGHT) {
            *best = weight;
            found = row;
        }
    }
    return found;
}

static int first_row_wanted(const tb_sheet_roster *roster)
{
    return roster->sheet.format == TB_SHEET_JSON ? 0 : roster->options->header;
}

static bool choose_named_tab(tb_sheet_roster *roster, const char *name)
{
    roster->tab = tb_sheet_tab_named(&roster->sheet, name);
    return roster->tab >= 0;
}

// The first that is shown and has a column of HP, or else the first that is shown.
static bool choose_tab(tb_sheet_roster *roster)
{
    tb_sheet *sheet = &roster->sheet;
    int chosen = -1, weight = 0;
    for (int tab = 0; sheet->tabs.count > 1 && tab < sheet->tabs.count && tab < MOST_TABS_TRIED; tab++) {
        if (tb_sheet_hides_tab(sheet, tab))
            continue;
        if (!tb_keep_cells(&roster->kept, sheet, tab, first_row_wanted(roster), MOST_TITLE_ROWS))
            return false;
        likeliest_header(roster, &weight);
        chosen = chosen < 0 || weight >= HP_WEIGHT ? tab : chosen;
        if (weight >= HP_WEIGHT)
            break;
    }
    roster->tab = chosen < 0 ? 0 : chosen;
    if (sheet->tabs.count > 1)
        tb_roster_warn(roster, "other_sheets", -1, 1,
                       "of the file's %d sheets or lists, only '%.100s' was read; choose another with sheet=NAME",
                       sheet->tabs.count, sheet->tabs.items[roster->tab]);
    return true;
}

// A header merged over two rows has its text in the upper one. A title, being alone in its row, is no such header.
const char *tb_roster_header_of(const tb_sheet_roster *roster, int column)
{
    const tb_kept_row *row = roster->header;
    const char *text = tb_kept_cell_at(&roster->kept, row, column).text;
    if (!*text && row > roster->kept.rows && row[-1].number == row->number - 1 && row[-1].count > 1)
        text = tb_kept_cell_at(&roster->kept, row - 1, column).text;
    return tb_shortened(roster->arena, text);
}

// The supposed header is the word HP and then numbers: the stats run down the side.
static bool is_transposed(const tb_sheet_roster *roster)
{
    const tb_kept_row *row = roster->header;
    int column = 0, numbers = 0;
    for (int i = 1; i < row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, row, i, &column);
        if (tb_read_heading(cell.text).stat != TB_OTHER_STAT)
            return false;
        numbers += tb_is_numeral(tb_read_numeral(cell));
    }
    return 2 * numbers >= row->count && !roster->options->header && roster->sheet.format != TB_SHEET_JSON &&
           tb_read_heading(tb_nth_kept_cell(&roster->kept, row, 0, &column).text).stat == TB_USUAL_HP;
}

bool tb_roster_find_header(tb_sheet_roster *roster)
{
    const tb_sheet_options *options = roster->options;
    if (!(options->tab ? choose_named_tab(roster, options->tab) : choose_tab(roster)) ||
        !tb_keep_cells(&roster->kept, &roster->sheet, roster->tab, first_row_wanted(roster), 0))
        return false;
    int weight = 0;
    roster->header = likeliest_header(roster, &weight);
    if (!roster->header && first_row_wanted(roster))
        return tb_fail(roster->error, "invalid_value", "header", "row %d is blank; give the row that names the columns",
                       options->header);
    if (!roster->header)
        return tb_fail(roster->error, "invalid_sheet", "",
                       "the sheet is empty; send a CSV, TSV, .xlsx or JSON file with columns such as name, hp and atk");
    if (is_transposed(roster))
        return tb_fail(roster->error, "invalid_sheet", "",
                       "row %d has HP followed by numbers, so each unit seems to be a column; transpose the sheet, so "
                       "that each is a row, or say header=%d if that row does name the columns",
                       roster->header->number, roster->header->number);
    roster->column_count = roster->kept.width;
    roster->columns = TB_ARRAY(roster->arena, tb_roster_column, roster->column_count);
    for (int i = 0; i < roster->column_count; i++)
        roster->columns[i] = (tb_roster_column){tb_roster_header_of(roster, i), "", .role = TB_OTHER_STAT};
    return true;
}
