// What belongs to the encounter and to neither side: its own scripts, and the values that both sides share.
#include "games/battle/read/fields.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_FIGHT_VALUES = 1024, MOST_FIGHT_VALUES_IN_A_DATABASE = 20000 };

// NULL ends the list, as tb_read_object wants.
static const char *const cue_keys[TB_CUES + 1] = {
    [TB_AT_START] = "on_start",         [TB_AT_ROUND_START] = "on_round_start", [TB_BEFORE_TURNS] = "before_turns",
    [TB_AFTER_ACTION] = "after_action", [TB_AFTER_TURNS] = "after_turns",       [TB_AT_ROUND_END] = "on_round_end",
};

const char *tb_cue_key(tb_cue cue)
{
    return cue_keys[cue];
}

int tb_number_of_copy(tb_arena *arena, const char *name, const char **stem)
{
    enum { MOST_DIGITS = 2 };
    const char *space = strrchr(name, ' ');
    size_t digits = space ? strspn(space + 1, "0123456789") : 0;
    if (digits < 1 || digits > MOST_DIGITS || space[1 + digits] || space[1] == '0')
        return 0;
    *stem = tb_copy_text(arena, name, (size_t)(space - name));
    return (int)strtol(space + 1, NULL, 10);
}

static void add_script(tb_rules *rules, tb_script_list *list, tb_field field)
{
    const tb_formula *script = tb_read_cached_formula(rules->library.parse_cache, field);
    if (script)
        *TB_PUSH(field.arena, list->scripts, list->count) = script;
}

static void read_scripts(const tb_rule_reading *at)
{
    tb_rules *rules = at->rules;
    tb_field scripts = at->field;
    if (!tb_read_object(scripts, cue_keys))
        return;
    for (tb_cue cue = 0; cue < TB_CUES; cue++) {
        tb_field given = tb_member(scripts, cue_keys[cue]);
        if (!tb_field_is(given, TB_LIST)) {
            add_script(rules, &rules->scripts[cue], given);
            continue;
        }
        for (int i = 0, count = tb_read_count(given, TB_LIST, TB_MOST_NAMED); i < count; i++)
            add_script(rules, &rules->scripts[cue], tb_item(given, i));
    }
}

static void walk_scripts(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_rules *rules = record;
    for (tb_cue cue = 0; cue < TB_CUES; cue++)
        for (int i = 0; i < rules->scripts[cue].count; i++)
            tb_visit_site(visitor, (tb_formula_site){row, .formula = rules->scripts[cue].scripts[i]});
}

static tb_fight_value read_fight_value(tb_field field)
{
    if (tb_field_is(field, TB_TEXT) && tb_same_text(field.value->text, "nobody"))
        return (tb_fight_value){.holds_unit = true};
    if (tb_field_is(field, TB_BOOLEAN))
        return (tb_fight_value){field.value->number, .is_truth = true};
    tb_require(field, TB_PHRASE("the number that it starts at, or \"nobody\" for a value that holds a unit"));
    return (tb_fight_value){.start = tb_read_number(field, -DBL_MAX, DBL_MAX, 0)};
}

static void read_fight_values(const tb_rule_reading *at)
{
    tb_rules *rules = at->rules;
    tb_field values = at->field;
    if (rules->extent == TB_ENCOUNTER && values.value->count > MOST_FIGHT_VALUES)
        tb_fail(values.error, "limit_exceeded", values.path,
                "this encounter uses %d of these, and the most is %d; have its formulas name fewer",
                values.value->count, MOST_FIGHT_VALUES);
    int count =
        tb_read_named(values, rules->extent == TB_DATABASE ? MOST_FIGHT_VALUES_IN_A_DATABASE : MOST_FIGHT_VALUES);
    const int *order = count ? tb_sorted_members(values) : NULL;
    rules->fight_values = TB_ARRAY(values.arena, tb_fight_value, count);
    rules->fight_names.arena = values.arena;
    for (int i = 0; i < count; i++)
        rules->fight_values[tb_text_number(&rules->fight_names, values.value->keys[order[i]])] =
            read_fight_value(tb_item(values, order[i]));
}

static void read_ends(const tb_rule_reading *at)
{
    static const char *const ways[] = {"at_once", "between_actions", NULL};
    at->rules->ends_between_actions = tb_read_choice(at->field, ways, 0) != 0;
}

static void read_both_down(const tb_rule_reading *at)
{
    static const char *const outcomes[] = {"draw", "loss", "win", NULL};
    at->rules->both_down = (tb_both_down)tb_read_choice(at->field, outcomes, TB_BOTH_DOWN_DRAWS);
}

const tb_rule_type tb_scripts_type = {read_scripts, .walk = walk_scripts};
const tb_rule_type tb_fight_values_type = {.read = read_fight_values};
const tb_rule_type tb_ends_type = {.read = read_ends};
const tb_rule_type tb_both_down_type = {.read = read_both_down};
