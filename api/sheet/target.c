#include "sheet/target.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "sheet/numeral.h"

enum { LONGEST_TARGET = 100, MOST_TURNS = 100000 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool take(const char **at, const char *const *words)
{
    for (; *words; words++) {
        if (strncmp(*at, *words, strlen(*words)) == 0) {
            *at += strlen(*words);
            return true;
        }
    }
    return false;
}

static bool take_number(const char **at, double *number, bool *is_percent)
{
    size_t length = tb_scan_number(*at, number);
    *at += length;
    *is_percent = take(at, WORDS("%", "percent"));
    take(at, WORDS("turns", "turn", "ターン"));
    return length && isfinite(*number);
}

// Whether only spaces part two digits, which the plain form would join: "8 9".
static bool has_gap_in_number(const char *text)
{
    for (const char *at = text; (at = strchr(at, ' ')); at++)
        if (at > text && strchr("0123456789", at[-1]) && strspn(at + strspn(at, " "), "0123456789"))
            return true;
    return false;
}

// target = [sign] number [dash number | "±" number | ending]
bool tb_read_typed_target(tb_sheet_cell cell, tb_arena *arena, tb_typed_target *target)
{
    *target = (tb_typed_target){.is_fraction = cell.kind == TB_CELL_PERCENT};
    if (cell.kind == TB_CELL_DATE || strlen(cell.text) > LONGEST_TARGET || has_gap_in_number(cell.text))
        return false;
    char *text = tb_format(arena, "%s", tb_plain_form(arena, cell.text));
    bool is_list = *text == '[';
    for (char *comma = text; !is_list && (comma = strchr(comma, ','));)
        *comma = '.';
    const char *at = text + is_list;
    if (take(&at, WORDS(">=", "=>", "≥", "≧", ">", "atleast")))
        target->form = TB_TARGET_LEAST;
    else if (take(&at, WORDS("<=", "=<", "≤", "≦", "<", "atmost", "upto")))
        target->form = TB_TARGET_MOST;
    else
        take(&at, WORDS("about", "約", "≈"));
    if (!take_number(&at, &target->first, &target->first_is_percent))
        return false;
    target->second = target->first;
    target->second_is_percent = target->first_is_percent;
    if (target->form != TB_TARGET_POINT || take(&at, WORDS("前後", "程度")))
        return !*at;
    if (take(&at, WORDS("±", "+/-", "+-")))
        target->form = TB_TARGET_MARGIN;
    else if (take(&at, WORDS("以下", "未満", "まで", "orless")))
        target->form = TB_TARGET_MOST;
    else if (take(&at, WORDS("以上", "+", "ormore")) || (strcmp(at, "〜") == 0 && take(&at, WORDS("〜"))) ||
             (strcmp(at, "~") == 0 && take(&at, WORDS("~"))))
        target->form = TB_TARGET_LEAST;
    else if (take(&at, WORDS("-", "‐", "–", "—", "―", "−", "ー", "~", "〜", "to", "から", ",")))
        target->form = TB_TARGET_BAND;
    bool has_two = target->form == TB_TARGET_BAND || target->form == TB_TARGET_MARGIN;
    if (has_two && !take_number(&at, &target->second, &target->second_is_percent))
        return false;
    return strcmp(at, is_list ? "]" : "") == 0;
}

bool tb_target_is_in_points(tb_typed_target target)
{
    return !target.is_fraction && !target.first_is_percent && !target.second_is_percent &&
           fmax(target.first, target.second) > 1;
}

static const tb_value *finish(tb_typed_target target, double (*scaled)(double), double top, tb_arena *arena,
                              tb_error *error)
{
    double low = target.form == TB_TARGET_MOST ? 0 : target.first;
    double high = target.form == TB_TARGET_LEAST ? top : target.second;
    if (fmax(target.first, target.second) > top || (target.form == TB_TARGET_BAND && low > high)) {
        tb_fail(error, "invalid_value", "", "a target goes from low to high, and no higher than %.15g", top);
        return NULL;
    }
    if (target.form == TB_TARGET_MARGIN) { // rounded, so that 0.7 + 0.1 is 0.8
        low = fmax(0, round((target.first - target.second) * 1e9) / 1e9);
        high = fmin(top, round((target.first + target.second) * 1e9) / 1e9);
    }
    if (low == high)
        return tb_number(arena, scaled(low));
    tb_value *band = tb_list(arena);
    tb_append(arena, band, tb_number(arena, scaled(low)));
    tb_append(arena, band, tb_number(arena, scaled(high)));
    return band;
}

static double as_written(double number)
{
    return number;
}

const tb_value *tb_rate_target(tb_typed_target target, bool column_is_in_points, tb_arena *arena, tb_error *error)
{
    bool has_sign = target.first_is_percent || target.second_is_percent;
    if (target.is_fraction || (!has_sign && !column_is_in_points))
        return finish(target, as_written, 1, arena, error);
    bool is_shown = has_sign || tb_target_is_in_points(target);
    const double bare[] = {target.first_is_percent ? 0 : target.first, target.second_is_percent ? 0 : target.second};
    for (int i = 0; i < 2; i++) {
        if (bare[i] > 0 && (bare[i] < 1 || (bare[i] == 1 && !is_shown))) {
            tb_fail(error, "ambiguous_number", "",
                    "beside percentages, %.15g may be %.15g%% or %.15g%%; write it with %%", bare[i], bare[i],
                    100 * bare[i]);
            return NULL;
        }
    }
    return finish(target, tb_hundredth_of, 100, arena, error);
}

const tb_value *tb_turns_target(tb_typed_target target, tb_arena *arena, tb_error *error)
{
    if (!target.is_fraction && !target.first_is_percent && !target.second_is_percent)
        return finish(target, as_written, MOST_TURNS, arena, error);
    tb_fail(error, "invalid_value", "", "turns are no percentage; write them as 6 or 5-8");
    return NULL;
}
