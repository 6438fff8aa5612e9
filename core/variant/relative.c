#include "variant/relative.h"

#include <float.h>
#include <math.h>

#include "base/fail.h"
#include "base/text.h"
#include "math/statistics.h"

typedef struct movement {
    double times, plus;
} movement;

// Any other key with a dollar sign, but for "$unit", is one of the two misspelt.
bool tb_is_relative(const tb_change *change)
{
    const tb_value *value = change->value;
    for (int i = 0; value && value->type == TB_OBJECT && !tb_get(value, "$unit") && i < value->count; i++)
        if (value->keys[i][0] == '$')
            return true;
    return change->place->operation != TB_ASSIGN;
}

static double read_operand(tb_field field)
{
    return tb_require(field, TB_PHRASE("a number")) ? tb_read_number(field, -DBL_MAX, DBL_MAX, 0) : 0;
}

static movement read_movement(tb_arena *arena, const tb_change *change, tb_error *error)
{
    tb_field field = {change->value ? change->value : tb_number(arena, change->number), change->place->field, arena,
                      error};
    if (change->place->operation == TB_TIMES)
        return (movement){read_operand(field), 0};
    if (change->place->operation == TB_PLUS)
        return (movement){1, read_operand(field)};
    tb_read_object(field, (const char *const[]){"$times", "$plus", NULL});
    return (movement){tb_get(field.value, "$times") ? read_operand(tb_member(field, "$times")) : 1,
                      tb_get(field.value, "$plus") ? read_operand(tb_member(field, "$plus")) : 0};
}

// Blanks out the comments, and gives where the last statement starts and ends.
static void find_last_statement(char *text, int *start, int *end)
{
    int next = *start = *end = *text == '=';
    for (int i = next; text[i]; i++) {
        const char *closing = strncmp(text + i, "/*", 2) == 0 ? strstr(text + i + 2, "*/") : NULL;
        if (closing || strncmp(text + i, "//", 2) == 0)
            memset(text + i, ' ', closing ? (size_t)(closing + 2 - (text + i)) : strcspn(text + i, "\n"));
        const char *quote = text[i] == '\'' || text[i] == '"' ? strchr(text + i + 1, text[i]) : NULL;
        i = quote ? (int)(quote - text) : i;
        if (text[i] == ';' || text[i] == '}')
            next = i + 1;
        if (!strchr("; \t\r\n", text[i])) {
            *start = next;
            *end = i + 1;
        }
    }
}

// The last statement is scaled and shifted where it stands, so that its dice keep their luck.
static const tb_value *moved_formula(tb_arena *arena, const tb_place *place, const char *formula, movement by,
                                     tb_error *error)
{
    char *text = tb_copy_text(arena, formula, strlen(formula));
    int start = 0, end = 0;
    find_last_statement(text, &start, &end);
    if (start >= end) {
        tb_fail(error, "invalid_value", place->field,
                "the formula at '%.200s' does not end with a value to change; set a variable in each branch of its "
                "`if`, and end with that variable",
                place->text);
        return NULL;
    }
    const char *moved = tb_format(arena, "%.*s(%.*s)", start, text, end - start, text + start);
    if (by.times != 1)
        moved = tb_format(arena, "%s * %.12g", moved, by.times);
    if (by.plus != 0)
        moved = tb_format(arena, "%s %c %.12g", moved, by.plus > 0 ? '+' : '-', fabs(by.plus));
    return tb_text(arena, moved);
}

const tb_value *tb_moved_value(tb_arena *arena, const tb_change *change, const tb_value *before, bool is_stat,
                               tb_error *error)
{
    const tb_place *place = change->place;
    movement by = read_movement(arena, change, error);
    if (!before)
        tb_fail(error, "invalid_value", place->field,
                "'%.200s' is not written in the scenario, so `$times` and `$plus` have nothing to start from; write "
                "it there, or give the number itself",
                place->text);
    if (!before || tb_failed(error))
        return NULL;
    double number = before->number;
    if (before->type == TB_NUMBER || (before->type == TB_TEXT && tb_spells_number(before->text, &number))) {
        if (by.times == 1 && by.plus == 0)
            return before;
        if (isfinite(number * by.times + by.plus))
            return tb_number(arena, tb_round_sum(tb_round_digits(number * by.times), by.plus));
        tb_fail(error, "invalid_value", place->field, "this makes '%.200s' too large a number", place->text);
        return NULL;
    }
    if (before->type == TB_TEXT && (!is_stat || before->text[0] == '='))
        return by.times == 1 && by.plus == 0 ? before : moved_formula(arena, place, before->text, by, error);
    tb_fail(error, "invalid_value", place->field,
            "'%.200s' is neither a number nor a formula, so `$times` and `$plus` cannot change it", place->text);
    return NULL;
}
