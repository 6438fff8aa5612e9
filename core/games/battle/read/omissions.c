// An omission touches a fight if it is `everywhere`, or if the fight's program has live code that calls
// not_translated() with its id. Range analysis decides what is live, so it may refuse a fight that would never get
// there, and never passes one that could. One that is `if_reached` is instead an error in play, as dividing by zero is.
// A game's list is checked once, with its database, and each of its encounters then only searches it.
#include "games/battle/read/omissions.h"

#include "base/fail.h"
#include "base/text.h"

enum { MOST_OMISSIONS = 20000, MOST_WAIVERS = 256 };

static const char *text_of(const tb_value *omission, const char *key)
{
    const tb_value *text = tb_get(omission, key);
    return text && text->type == TB_TEXT ? text->text : "";
}

static int count_of(const tb_value *list)
{
    return list && list->type == TB_LIST ? list->count : 0;
}

static bool covers(const tb_value *waiver, const tb_value *omission)
{
    return waiver->type == TB_TEXT && *waiver->text &&
           (tb_same_text(waiver->text, text_of(omission, "id")) ||
            tb_same_text(waiver->text, text_of(omission, "group")));
}

static bool is_waived(const tb_rules *rules, const tb_value *omission)
{
    for (int i = 0; i < count_of(rules->waivers); i++)
        if (covers(rules->waivers->items[i], omission))
            return true;
    return false;
}

static const char *describe(tb_arena *arena, const tb_value *omission)
{
    const char *what = text_of(omission, *text_of(omission, "what") ? "what" : "id");
    const char *where = text_of(omission, "where");
    return *where ? tb_message(arena, "%.200s (%.300s)", what, where) : tb_message(arena, "%.200s", what);
}

static bool has_flag(const tb_value *omission, const char *key)
{
    const tb_value *flag = tb_get(omission, key);
    return flag && flag->type == TB_BOOLEAN && flag->number != 0;
}

static tb_failure refusal_of(const tb_rules *rules, int position, tb_arena *arena)
{
    const tb_value *omission = rules->omissions->items[position];
    const char *id = text_of(omission, "id"), *group = text_of(omission, "group");
    const char *names = *group ? tb_message(arena, "'%.100s', or '%.40s' for all of its kind,", id, group)
                               : tb_message(arena, "'%.100s'", id);
    const char *message = tb_message(
        arena,
        "this fight may depend on something that was not translated: %s; to play without it, put %s in `waived`, "
        "or import again with that in `waive`",
        describe(arena, omission), names);
    return (tb_failure){tb_format(arena, "scenario.not_translated.%d", position), message, NULL,
                        TB_ERROR_NOT_TRANSLATED};
}

static void refuse_unless_waived(const tb_rules *rules, int position, tb_error *error)
{
    if (tb_failed(error) || is_waived(rules, rules->omissions->items[position]))
        return;
    tb_arena *arena = tb_arena_new();
    tb_failure refusal = refusal_of(rules, position, arena);
    tb_raise(&refusal, 0, error);
    tb_arena_free(arena);
}

static void check_omission(tb_field omission)
{
    enum { TEXTS = 4 };
    static const char *const keys[] = {"id", "what", "where", "group", "everywhere", "if_reached", NULL};
    if (!tb_require(omission, TB_PHRASE("an object")) || !tb_read_object(omission, keys))
        return;
    tb_require(tb_member(omission, "id"), TB_PHRASE("text"));
    for (int i = 0; keys[i]; i++) {
        tb_field field = tb_member(omission, keys[i]);
        if (i < TEXTS)
            tb_read_text(field, "");
        else if (field.value && !tb_field_is(field, TB_BOOLEAN))
            tb_field_fail(field, TB_PHRASE("true or false"));
    }
}

void tb_read_omissions(tb_rules *rules, tb_field scenario)
{
    tb_field omissions = tb_member(scenario, "not_translated"), waivers = tb_member(scenario, "waived");
    rules->omissions = omissions.value;
    rules->waivers = waivers.value;
    for (int i = 0, count = tb_read_count(waivers, TB_LIST, MOST_WAIVERS); i < count; i++)
        if (waivers.value->items[i]->type != TB_TEXT)
            tb_field_fail(tb_item(waivers, i), TB_PHRASE("a name"));
    for (int i = 0, count = tb_read_count(omissions, TB_LIST, MOST_OMISSIONS); i < count; i++) {
        if (rules->extent != TB_ENCOUNTER)
            check_omission(tb_item(omissions, i));
        if (rules->extent != TB_DATABASE && has_flag(omissions.value->items[i], "everywhere"))
            refuse_unless_waived(rules, i, scenario.error);
    }
}

void tb_meet_omission(const tb_rules *rules, const char *id, const char *formula_path, tb_builder *builder)
{
    for (int i = 0; i < count_of(rules->omissions); i++) {
        const tb_value *omission = rules->omissions->items[i];
        if (!tb_same_text(text_of(omission, "id"), id))
            continue;
        if (!has_flag(omission, "if_reached"))
            refuse_unless_waived(rules, i, builder->error);
        else if (!is_waived(rules, omission))
            tb_fail_if(builder, TB_TRUE, refusal_of(rules, i, builder->arena), TB_FALSE);
        return;
    }
    tb_fail(builder->error, "unknown_name", formula_path,
            "`not_translated` lists no '%.100s'; write the rule in place of this call, or list it there", id);
}

void tb_warn_of_waivers(const tb_rules *rules, tb_arena *arena, tb_value *warnings)
{
    for (int i = 0; i < count_of(rules->waivers); i++) {
        const tb_value *waiver = rules->waivers->items[i], *first = NULL;
        int count = 0;
        for (int k = 0; k < count_of(rules->omissions); k++)
            if (covers(waiver, rules->omissions->items[k]) && count++ == 0)
                first = rules->omissions->items[k];
        if (!first)
            continue;
        const char *described = describe(arena, first);
        tb_warn(arena, warnings, "waived", tb_format(arena, "scenario.waived.%d", i),
                count == 1
                    ? tb_message(arena, "'%.100s' is waived, so the figures leave out %s", waiver->text, described)
                    : tb_message(arena, "'%.100s' is waived, so the figures leave out %s and %d more", waiver->text,
                                 described, count - 1));
    }
}
