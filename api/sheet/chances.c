// Whether the bare numbers under `acc` and `crit` are fractions of 1 or percentages. Where they could as well be the
// other, or no chance at all (a d20 bonus, a multiplier), the sheet is refused with the options that settle it. So it
// is where any other column has both 10% and a bare 5.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

enum { D20 = 20, LEAST_THREAT = 17, MOST_BONUS = 30, MOST_MULTIPLIER = 3, MOST_SPREAD = 3 };

typedef struct sighting {
    int row; // 0 if there is none
    const char *text;
} sighting;

// A column's bare numbers.
typedef struct chance_survey {
    int column, count;
    tb_heading heading;
    sighting first, fraction, one, points, beyond;       // the first of all, and of each range above 0
    sighting with_sign, top_fraction, lowest_percentage; // the last is among the cells that have a % sign
    double top_fraction_value, lowest_percentage_value;
    double least, most;              // of those that are not 0
    bool are_whole, has_100_percent; // or more, written with its sign
} chance_survey;

static void sight(sighting *first, sighting seen)
{
    *first = first->row ? *first : seen;
}

static chance_survey survey_column(const tb_sheet_roster *roster, int column)
{
    chance_survey found = {column, .least = INFINITY, .are_whole = true};
    if (column < 0 || roster->columns[column].scale)
        return found;
    found.heading = tb_read_heading(roster->columns[column].header);
    if (!roster->columns[column].bare_numbers)
        return found;
    bool has_percents = roster->columns[column].percents > 0;
    for (const tb_roster_unit *unit = roster->units; unit < TB_END(roster->units, roster->unit_count); unit++) {
        tb_sheet_cell cell = tb_kept_cell_at(&roster->kept, unit->row, column);
        tb_value value = tb_roster_value(roster, column, cell);
        if (!unit->name || value.type != TB_NUMBER || value.number == 0)
            continue;
        if (has_percents && tb_read_remarked_numeral(cell).is_percent) {
            found.has_100_percent |= value.number >= 1;
            if (value.number > 0 && (!found.lowest_percentage.row || value.number < found.lowest_percentage_value)) {
                found.lowest_percentage = (sighting){unit->row->number, cell.text};
                found.lowest_percentage_value = value.number;
            }
            continue;
        }
        sighting seen = {unit->row->number, cell.text};
        double number = value.number;
        sight(&found.first, seen);
        if (number < 0 || *cell.text == '+')
            sight(&found.with_sign, seen);
        if (number > 0)
            sight(number < 1      ? &found.fraction
                  : number == 1   ? &found.one
                  : number <= 100 ? &found.points
                                  : &found.beyond,
                  seen);
        if (number < 1 && number > found.top_fraction_value) {
            found.top_fraction = seen;
            found.top_fraction_value = number;
        }
        found.count++;
        found.least = fmin(found.least, number);
        found.most = fmax(found.most, number);
        found.are_whole &= number == floor(number);
    }
    return found;
}

static bool has_armour_class(const tb_sheet_roster *roster)
{
    for (int i = 0; i < roster->column_count; i++)
        if (tb_heads_armour_class(roster->columns[i].header))
            return true;
    return false;
}

static bool may_be_a_bonus(const tb_sheet_roster *roster, const chance_survey *acc)
{
    if (!acc->count || !acc->are_whole || acc->heading.says_percent || acc->heading.says_rate)
        return false;
    if (acc->with_sign.row || (acc->most <= MOST_BONUS && has_armour_class(roster)))
        return true;
    if (tb_same_name(tb_fold_heading(roster->columns[acc->column].header).text, "hit"))
        return acc->points.row && acc->most <= MOST_BONUS;
    return acc->points.row && acc->most <= D20 && acc->count > 1;
}

// "Crit" may be the 1.5 by which a critical hit multiplies, or the 19 from which a d20 scores one.
static bool may_be_no_crit_chance(const tb_sheet_roster *roster, const chance_survey *crit)
{
    if (!crit->points.row || crit->heading.says_percent || crit->heading.says_rate)
        return false;
    return (crit->least >= 1 && crit->most <= MOST_MULTIPLIER && (!crit->are_whole || crit->least > 1)) ||
           (crit->least >= LEAST_THREAT && crit->most <= D20 && has_armour_class(roster));
}

static bool check_meanings(const tb_sheet_roster *roster, const chance_survey *acc, const chance_survey *crit)
{
    if (may_be_a_bonus(roster, acc))
        return tb_roster_refuse(
            roster, "ambiguous_percent", acc->column, acc->first.row,
            "'%.60s' may be a bonus to a roll, as with a d20, and not a chance; say "
            "map=%s:hit_bonus if it is, or percent=acc if 5 means 5%%, or plain=acc if 1 means 100%%",
            acc->first.text, tb_column_letters(roster->arena, acc->column));
    if (may_be_no_crit_chance(roster, crit))
        return tb_roster_refuse(roster, "ambiguous_percent", crit->column, crit->points.row,
                                "'%.60s' may be a multiplier or a roll, and not a chance; say map=%s:crit_value if it "
                                "is, or percent=crit if 2 means 2%%",
                                crit->points.text, tb_column_letters(roster->arena, crit->column));
    return true;
}

static bool refuse_scale(const tb_sheet_roster *roster, int column, sighting seen)
{
    const char *stat = roster->columns[column].stat;
    return tb_roster_refuse(
        roster, "ambiguous_percent", column, seen.row,
        "'%.60s' may be a fraction of 1 or a percentage; say percent=%s if 1 means 1%%, or plain=%s "
        "if it means 100%%",
        seen.text, stat, stat);
}

static bool refuse_fraction(const tb_sheet_roster *roster, int column, sighting fraction, sighting beside)
{
    const char *stat = roster->columns[column].stat;
    return tb_roster_refuse(roster, "ambiguous_percent", column, fraction.row,
                            "'%.60s' may be a fraction of 1 or a percentage, as the column also has %.60s; say "
                            "percent=%s if 0.5 means 0.5%%, or plain=%s if it means 50%%",
                            fraction.text, beside.text, stat, stat);
}

// 0.85 is at home beside 90%, but 0.5 beside 5% may as well have lost its sign.
static bool has_stray_fraction(const chance_survey *found)
{
    const double noise = 1e-9;
    return found->lowest_percentage.row &&
           found->top_fraction_value > MOST_SPREAD * found->lowest_percentage_value + noise;
}

// `other` is the sheet's other column of chances, which is likely to be on the same scale.
static bool check_scale(const tb_sheet_roster *roster, const chance_survey *own, const chance_survey *other)
{
    const tb_roster_column *column = &roster->columns[own->column];
    bool is_crit = column->role == TB_USUAL_CRIT, says_percent = own->heading.says_percent;
    sighting large = own->points.row ? own->points : own->beyond;
    if (own->fraction.row && large.row && !says_percent)
        return refuse_fraction(roster, own->column, own->fraction, large);
    if (has_stray_fraction(own) && !says_percent)
        return refuse_fraction(roster, own->column, own->top_fraction, own->lowest_percentage);
    if (own->fraction.row && !large.row && says_percent)
        return tb_roster_refuse(roster, "ambiguous_percent", own->column, own->fraction.row,
                                "'%.60s' may be a fraction of 1 or a percentage, as the column also has %% in its "
                                "header; say percent=%s if 0.5 means 0.5%%, or plain=%s if it means 50%%",
                                own->fraction.text, column->stat, column->stat);
    if (!is_crit && own->one.row && (says_percent ? !large.row : own->points.row && !own->beyond.row))
        return refuse_scale(roster, own->column, own->one); // an accuracy of 1% is less likely than a slip for 100%
    if (says_percent || large.row || !own->count)
        return true;
    bool other_has_points = other->points.row || other->beyond.row ||
                            (other->column >= 0 && roster->columns[other->column].scale == TB_SCALE_POINTS);
    if (is_crit && other_has_points && own->least >= 0.5)
        return refuse_scale(roster, own->column, own->first);
    if (own->one.row && !own->fraction.row && (column->percents || (is_crit && !other->fraction.row)))
        return refuse_scale(roster, own->column, own->one);
    return true;
}

static void set_scale(tb_sheet_roster *roster, const chance_survey *found)
{
    tb_roster_column *column = &roster->columns[found->column];
    if (found->heading.says_percent || (found->points.row && !found->beyond.row))
        column->scale = TB_SCALE_POINTS;
    if (found->heading.says_percent)
        return;
    if (found->beyond.row)
        tb_roster_warn(roster, "ambiguous_percent", found->column, found->beyond.row,
                       "'%.60s' and the column's other bare numbers were kept as written, which is not a chance from 0 "
                       "to 1; say percent=%s if 5 means 5%%, or plain=%s if it means 5",
                       found->beyond.text, column->stat, column->stat);
    else if (found->points.row)
        tb_roster_warn(roster, "ambiguous_percent", found->column, found->points.row,
                       "'%.60s' and the column's other bare numbers were read as percentages; say percent=%s if 5 "
                       "means 5%%, or plain=%s if it means 5",
                       found->points.text, column->stat, column->stat);
    else if (found->one.row && !found->fraction.row && column->role == TB_USUAL_CRIT)
        tb_roster_warn(roster, "ambiguous_percent", found->column, found->one.row,
                       "'%.60s' is 100%%, as the accuracies are fractions of 1; say plain=crit to confirm it, or "
                       "percent=crit if it means 1%%",
                       found->one.text);
}

// In a d20 game "Attack" is the bonus to hit, and the damage is in a column beside it.
static bool check_attack(const tb_sheet_roster *roster)
{
    int attack = roster->column_of[TB_USUAL_ATK];
    if (attack < 0 || roster->columns[attack].is_mapped || !roster->columns[attack].bare_numbers ||
        !(has_armour_class(roster) || *roster->columns[attack].example == '+'))
        return true;
    for (int i = 0; i < roster->column_count; i++) {
        const tb_roster_column *other = &roster->columns[i];
        if (i != attack && !other->is_mapped && tb_read_heading(other->header).stat == TB_USUAL_ATK)
            return tb_roster_refuse(roster, "ambiguous_column", attack, roster->header->number,
                                    "this may be a bonus to a d20 roll, with the damage under '%.60s'; say which is "
                                    "atk with map=%s:atk or map=%s:atk",
                                    other->header, tb_column_letters(roster->arena, i),
                                    tb_column_letters(roster->arena, attack));
    }
    return true;
}

// A resistance of 25 below one of 50% has most likely lost its sign. A 2 beside 150% is a multiplier.
static bool check_mixed_column(const tb_sheet_roster *roster, int index)
{
    const tb_roster_column *column = &roster->columns[index];
    if (!column->stat || tb_is_chance_stat(column->role) || !column->percents || column->texts)
        return true;
    chance_survey found = survey_column(roster, index);
    if (found.most <= (found.has_100_percent ? MOST_MULTIPLIER : 1))
        return true;
    sighting large = found.points.row ? found.points : found.beyond;
    const char *letters = tb_column_letters(roster->arena, index);
    return tb_roster_refuse(roster, "ambiguous_percent", index, large.row,
                            "'%.60s' has no %% sign, though other cells in its column do; say percent=%s if 5 means "
                            "5%%, or plain=%s if it means 5",
                            large.text, letters, letters);
}

bool tb_roster_settle_chances(tb_sheet_roster *roster)
{
    chance_survey found[] = {survey_column(roster, roster->column_of[TB_USUAL_ACC]),
                             survey_column(roster, roster->column_of[TB_USUAL_CRIT])};
    if (!check_attack(roster) || !check_meanings(roster, &found[0], &found[1]))
        return false;
    for (int i = 0; i < 2; i++) {
        if (found[i].column < 0 || roster->columns[found[i].column].scale)
            continue;
        if (!check_scale(roster, &found[i], &found[!i]))
            return false;
        set_scale(roster, &found[i]);
    }
    for (int i = 0; i < roster->column_count; i++)
        if (!check_mixed_column(roster, i))
            return false;
    return true;
}
