// Statuses.
#include "games/battle/read/rules.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_STACKS = 1000000000 };

#define TRIGGER_FIELDS "on_turn_start", "on_turn_end", "on_round_end", "on_expire", "on_damage", "on_attacked"

static int by_precedence(const void *left, const void *right)
{
    const tb_status *x = left, *y = right;
    if (x->priority != y->priority)
        return x->priority < y->priority ? -1 : 1;
    return strcmp(x->name, y->name);
}

void tb_name_statuses(tb_rules *rules, tb_field statuses)
{
    int count = tb_read_named(statuses, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(statuses) : NULL;
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(statuses, order[i]);
        if (tb_read_object(field, (const char *const[]){"modify", "skip", "priority", "max_stacks", "clock",
                                                        "description", TRIGGER_FIELDS, NULL}))
            *TB_PUSH(field.arena, rules->statuses, rules->status_count) =
                (tb_status){statuses.value->keys[order[i]], field,
                            .priority = tb_read_number(tb_member(field, "priority"), -DBL_MAX, DBL_MAX, 0)};
    }
    if (rules->status_count)
        qsort(rules->statuses, (size_t)rules->status_count, sizeof *rules->statuses, by_precedence);
    rules->status_names = TB_ARRAY(statuses.arena, const char *, rules->status_count);
    for (int i = 0; i < rules->status_count; i++)
        rules->status_names[i] = rules->statuses[i].name;
}

int *tb_read_status_names(const tb_rules *rules, tb_field names, int *count)
{
    bool is_one = tb_field_is(names, TB_TEXT);
    int given = is_one ? 1 : tb_read_count(names, TB_LIST, TB_MOST_NAMED), *found = NULL;
    for (int i = 0; i < given; i++) {
        tb_field name = is_one ? names : tb_item(names, i);
        int status = tb_find_named(name, "status", tb_read_text(name, NULL), rules->status_names, rules->status_count);
        if (status >= 0)
            *TB_PUSH(names.arena, found, *count) = status;
    }
    return found;
}

static void read_modifier(const tb_rules *rules, tb_status *status, tb_field field, const char *key)
{
    tb_modifier modifier = {tb_find_stat(rules, key), tb_read_formula(field)};
    if (modifier.stat < 0)
        tb_fail_unknown(field.error, field.path, "unit has the stat", key, rules->stat_names, rules->stat_count);
    else if (modifier.stat <= TB_STAT_MAX_HP)
        tb_fail(field.error, "invalid_value", field.path,
                "`modify` cannot change %s; assign to it in a script, such as on_turn_start", key);
    for (int i = 0; i < status->modifier_count; i++)
        if (status->modifiers[i].stat == modifier.stat)
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is modified twice, since letter case is ignored; keep one", key);
    if (modifier.formula)
        *TB_PUSH(field.arena, status->modifiers, status->modifier_count) = modifier;
}

static void read_status(const tb_rules *rules, tb_status *status)
{
    static const char *const triggers[TB_TRIGGERS] = {TRIGGER_FIELDS};
    tb_field field = status->field, modify = tb_member(field, "modify");
    int count = tb_read_named(modify, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(modify) : NULL;
    for (int i = 0; i < count; i++)
        read_modifier(rules, status, tb_item(modify, order[i]), modify.value->keys[order[i]]);
    for (int i = 0; i < TB_TRIGGERS; i++)
        status->scripts[i] = tb_read_formula(tb_member(field, triggers[i]));
    status->skip = tb_read_formula(tb_member(field, "skip"));
    status->max_stacks = (int)tb_read_whole(tb_member(field, "max_stacks"), 1, MOST_STACKS, 1);
    status->on_round_clock = tb_read_choice(tb_member(field, "clock"), (const char *const[]){"turn", "round", NULL}, 0);
    tb_read_text(tb_member(field, "description"), NULL);
}

void tb_read_statuses(tb_rules *rules)
{
    for (int i = 0; i < rules->status_count; i++)
        read_status(rules, &rules->statuses[i]);
}
