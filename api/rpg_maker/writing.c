// Reading rows that may hold anything, and putting scenario text together.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "rpg_maker/translation.h"
#include "json/json.h"

enum { LONGEST_NAME = 200 };

bool tb_rpg_is_mz(const tb_rpg_translation *t)
{
    return t->project->engine == TB_RPG_MZ;
}

bool tb_rpg_is_mz_since(const tb_rpg_translation *t, int version)
{
    return tb_rpg_is_mz(t) && (!t->project->version || t->project->version >= version);
}

// JavaScript's arithmetic takes "5" for 5.
static double number_in(const tb_value *value)
{
    double number = 0;
    if (value && value->type == TB_TEXT)
        return tb_spells_number(value->text, &number) ? number : 0;
    return value && (value->type == TB_NUMBER || value->type == TB_BOOLEAN) ? value->number : 0;
}

static int integer_of(double number)
{
    return (int)fmax(-1e9, fmin(number, 1e9));
}

double tb_rpg_number(const tb_value *row, const char *key)
{
    return number_in(tb_get(row, key));
}

int tb_rpg_integer(const tb_value *row, const char *key)
{
    return integer_of(tb_rpg_number(row, key));
}

const char *tb_rpg_text(const tb_value *row, const char *key)
{
    const tb_value *value = tb_get(row, key);
    return value && value->type == TB_TEXT ? value->text : "";
}

const tb_value *tb_rpg_list(const tb_value *row, const char *key)
{
    static const tb_value empty = {.type = TB_LIST};
    const tb_value *value = tb_get(row, key);
    return value && value->type == TB_LIST ? value : &empty;
}

double tb_rpg_number_at(const tb_value *list, int index)
{
    return list && list->type == TB_LIST && index >= 0 && index < list->count ? number_in(list->items[index]) : 0;
}

int tb_rpg_integer_at(const tb_value *list, int index)
{
    return integer_of(tb_rpg_number_at(list, index));
}

bool tb_rpg_is_for_battle(const tb_value *row)
{
    int occasion = tb_rpg_integer(row, "occasion");
    return row && (occasion == 0 || occasion == 1);
}

const char *tb_rpg_place(const tb_rpg_translation *t, tb_rpg_table table, int id)
{
    const char *name = tb_shortened(t->arena, tb_rpg_text(tb_rpg_row(t->project, table, id), "name"));
    return tb_rpg_join(t, tb_rpg_code(t, "%s > %d", tb_rpg_table_name(table), id), " ", name);
}

const char *tb_rpg_code(const tb_rpg_translation *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    if (!tb_rpg_has_room_for_text(t, size) && size > LONGEST_NAME)
        return "0"; // the translation has failed, and only its names need hold until it ends
    char *text = tb_arena_allocate(t->arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *tb_rpg_numeral(const tb_rpg_translation *t, double number)
{
    tb_buffer out = {0};
    tb_json_write(&out, tb_number(t->arena, isfinite(number) ? number : 0));
    const char *numeral = tb_copy_text(t->arena, tb_buffer_text(&out), out.length);
    tb_buffer_release(&out);
    return numeral;
}

const char *tb_rpg_join(const tb_rpg_translation *t, const char *left, const char *separator, const char *right)
{
    if (!right || !*right)
        return left ? left : "";
    return left && *left ? tb_rpg_code(t, "%s%s%s", left, separator, right) : right;
}

void tb_rpg_put_text(const tb_rpg_translation *t, tb_value *object, const char *key, const char *text)
{
    if (text && *text)
        tb_put(t->arena, object, key, tb_text(t->arena, text));
}

void tb_rpg_put_number(const tb_rpg_translation *t, tb_value *object, const char *key, double number)
{
    tb_put(t->arena, object, key, tb_number(t->arena, number));
}

void tb_rpg_define(tb_rpg_translation *t, const char *signature, const char *body)
{
    tb_rpg_put_text(t, t->formulas, signature, body && *body ? body : "0");
}
