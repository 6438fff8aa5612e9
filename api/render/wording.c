#include "render/wording.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "json/json.h"

typedef enum unit { AS_GIVEN, AMOUNT, RATE, POINTS } unit;

static const double finest = 0.0001; // the last place of a percentage

bool tb_names_a_rate(const char *name)
{
    size_t length = strlen(name);
    return strcmp(name, "rate") == 0 || (length >= 5 && strcmp(name + length - 5, "_rate") == 0);
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static unit unit_of(const tb_line_figure *figure, const char *metric)
{
    static const char *const levels[] = {"min", "max", "exact", NULL};
    static const char *const differences[] = {"change", "swing", "spread", "stddev", "gap", "precision", NULL};
    if (figure->role == TB_FIGURE_SETTING || strcmp(figure->name, "value") == 0)
        return AS_GIVEN;
    if (tb_names_a_rate(figure->name) || strcmp(figure->name, "probability") == 0 ||
        strcmp(figure->name, "fair_share") == 0)
        return RATE;
    if (figure->role == TB_FIGURE_METRIC || !tb_names_a_rate(metric))
        return AMOUNT;
    if (is_among(figure->name, levels))
        return RATE;
    return is_among(figure->name, differences) ? POINTS : AMOUNT;
}

// 0% and 100% are kept for what is known to be so.
static const char *word_rate(double rate, bool exact, tb_arena *arena)
{
    if (exact && (rate == 0 || rate == 1))
        return rate == 0 ? "0%" : "100%";
    if (rate < finest)
        return "<0.01%";
    return rate > 1 - finest ? ">99.99%" : tb_format(arena, "%.2f%%", 100 * rate);
}

static const char *word_amount(double amount, tb_arena *arena)
{
    if (fabs(amount) >= 1e15 || (amount != 0 && fabs(amount) < 0.1))
        return tb_format(arena, "%.3g", amount);
    return tb_format(arena, "%.*f", amount == floor(amount) ? 0 : 2, amount);
}

static const char *word_number(double number, unit kind, const tb_line_figure *figure, tb_arena *arena)
{
    const char *plus = number > 0 && strcmp(figure->name, "change") == 0 ? "+" : "";
    if (kind == RATE && number >= 0 && number <= 1) // a designer's own metric may have any name
        return word_rate(number, figure->exact || strcmp(figure->name, "exact") == 0, arena);
    if (kind == POINTS)
        return tb_format(arena, "%s%.2f pt", plus, 100 * number);
    return tb_format(arena, "%s%s", plus, word_amount(number, arena));
}

// Ten wins in ten fights do not show ">99.99%": a rate that never varied is given as the bound that was measured. If
// too few were played to measure one, it only says what they showed.
static const char *word_bound(const tb_line_figure *figure, tb_arena *arena)
{
    double rate = figure->value->number;
    double low = figure->interval ? floor(figure->interval->items[0]->number / finest) * finest : 0;
    double high = figure->interval ? ceil(figure->interval->items[1]->number / finest) * finest : 1;
    if (rate == 1 && low < 1 - finest)
        return low < finest ? TB_PHRASE("all") : tb_format(arena, ">%.2f%%", 100 * low);
    if (rate == 0 && high > finest)
        return high > 1 - finest ? TB_PHRASE("none") : tb_format(arena, "<%.2f%%", 100 * high);
    return NULL;
}

// A metric without an interval is exact, though it may have been cut to 1.
static bool is_from_a_sample(const tb_line_figure *figure)
{
    return figure->interval ||
           (!figure->exact && figure->role != TB_FIGURE_METRIC && strcmp(figure->name, "exact") != 0);
}

static const char *word_as_given(const tb_value *value, tb_arena *arena)
{
    if (value->type == TB_TEXT)
        return tb_message_of(value);
    tb_buffer json = {0};
    tb_json_write(&json, value);
    const char *text = tb_copy_text(arena, tb_buffer_text(&json), json.length);
    tb_buffer_release(&json);
    return text;
}

const char *tb_word_figure(const tb_line_figure *figure, const char *metric, tb_arena *arena)
{
    const tb_value *value = figure->value;
    unit kind = unit_of(figure, metric);
    if (kind != AS_GIVEN && value->type == TB_NULL)
        return "-";
    if (kind != AS_GIVEN && value->type == TB_BOOLEAN)
        return value->number != 0 ? TB_PHRASE("yes") : TB_PHRASE("no");
    if (kind == AS_GIVEN || value->type != TB_NUMBER)
        return word_as_given(value, arena);
    const char *bound = kind == RATE && is_from_a_sample(figure) ? word_bound(figure, arena) : NULL;
    return bound ? bound : word_number(value->number, kind, figure, arena);
}

const char *tb_word_interval(const tb_line_figure *figure, const char *metric, tb_arena *arena)
{
    if (!figure->interval)
        return "";
    unit kind = unit_of(figure, metric);
    if (kind == AS_GIVEN && figure->role == TB_FIGURE_SETTING)
        return tb_message(arena, "%s to %s", word_as_given(figure->interval->items[0], arena),
                          word_as_given(figure->interval->items[1], arena));
    return tb_message(arena, "%s to %s", word_number(figure->interval->items[0]->number, kind, figure, arena),
                      word_number(figure->interval->items[1]->number, kind, figure, arena));
}

const char *tb_word_target(const tb_value *level, const char *metric, tb_arena *arena)
{
    return tb_names_a_rate(metric) ? tb_format(arena, "%.6g%%", 100 * level->number)
                                   : tb_format(arena, "%.6g", level->number);
}
