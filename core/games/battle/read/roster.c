// A side's stat blocks.
#include "games/battle/read/rules.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// Like stats, the reserved keys may come in any case, as they do from a sheet's header.
static tb_field reserved(tb_field block, const char *key)
{
    for (int i = 0; i < block.value->count; i++)
        if (tb_same_name(block.value->keys[i], key))
            return tb_item(block, i);
    return (tb_field){NULL, block.path, block.arena, block.error};
}

static const char *read_label(tb_field field)
{
    return tb_field_is(field, TB_NUMBER) ? tb_format(field.arena, "%.15g", field.value->number)
                                         : tb_read_text(field, NULL);
}

// Either label stands in for the other.
static void add_label(tb_stat_block *block, int stat, tb_field label, tb_field other)
{
    tb_field given = label.value ? label : other;
    const char *text = read_label(given);
    tb_stat_entry *entry = TB_PUSH(given.arena, block->stats.entries, block->stats.count);
    *entry = (tb_stat_entry){stat, stat == TB_STAT_NAME ? "name" : "id", .text = text ? text : ""};
    if (tb_spells_number(entry->text, &entry->number)) {
        entry->spelling = tb_field_is(given, TB_TEXT) ? text : NULL;
        entry->text = NULL;
    }
}

static tb_selector read_own_target(tb_field field)
{
    tb_selector target = tb_read_selector(field);
    if (target.whom != TB_FOES || target.picking == TB_PICK_ALL || target.down)
        tb_fail(field.error, "invalid_value", field.path,
                "a unit's own `target` picks one standing foe; give any other selector to an action's `target`");
    return target;
}

static void read_conduct(const tb_rules *rules, tb_stat_block *block, tb_field field)
{
    block->is_reserve = tb_read_boolean(reserved(field, "reserve"), false);
    block->target = read_own_target(reserved(field, "target"));
    block->policy = tb_read_policy(rules, reserved(field, "policy"), rules->roster_count == 1);
    tb_field mistakes = reserved(field, "mistakes");
    const tb_formula *odds = block->policy.mistakes = tb_read_formula(mistakes);
    if (odds && odds->root->kind == TB_SYNTAX_NUMBER && !(odds->root->number >= 0 && odds->root->number <= 1))
        tb_field_fail(mistakes, "a number from 0 to 1");
    block->holds = TB_ARRAY(field.arena, bool, rules->status_count);
    int count = 0;
    const int *held = tb_read_status_names(rules, reserved(field, "statuses"), &count);
    for (int i = 0; i < count; i++)
        block->holds[held[i]] = true;
}

static void add_copies(tb_roster *roster, tb_stat_block *block, tb_field count)
{
    block->count = (int)tb_read_whole(count, 0, TB_MOST_UNITS, 1);
    if (roster->unit_count + block->count > TB_MOST_UNITS) {
        tb_fail(count.error, "limit_exceeded", roster->path, "a side has at most %d units, copies included; use waves",
                TB_MOST_UNITS);
        return;
    }
    for (int i = 0; i < block->count; i++) {
        block->units |= 1U << roster->unit_count;
        roster->blocks_of_units[roster->unit_count++] = roster->block_count - 1;
    }
}

static void read_block(tb_rules *rules, tb_roster *roster, tb_field field)
{
    if (!tb_field_is(field, TB_OBJECT)) {
        tb_field_fail(field, "a stat block such as {\"hp\": 100, \"atk\": 12}");
        return;
    }
    tb_stat_block *block = TB_PUSH(field.arena, roster->blocks, roster->block_count);
    tb_field id = reserved(field, "id"), name = reserved(field, "name");
    *block = (tb_stat_block){field.path, read_label(id), read_label(name), .stats = tb_read_stats(rules, field),
                             .written = field.value};
    add_label(block, TB_STAT_NAME, name, id);
    add_label(block, TB_STAT_ID, id, name);
    tb_read_text(reserved(field, "description"), NULL);
    if (!tb_entry_of(rules, block, TB_STAT_HP))
        tb_require(tb_member(field, "hp"), "a number from 1 to 1000000000");
    read_conduct(rules, block, field);
    add_copies(roster, block, reserved(field, "count"));
}

static bool same_value(const tb_value *x, const tb_value *y)
{
    if (!x || !y || x->type != y->type || x->count != y->count)
        return x == y;
    for (int i = 0; i < x->count; i++)
        if (!same_value(x->items[i], x->type == TB_OBJECT ? tb_get(y, x->keys[i]) : y->items[i]))
            return false;
    return x->type == TB_TEXT ? strcmp(x->text, y->text) == 0 : x->number == y->number;
}

static bool agree_on(tb_field block, tb_field other, const char *key)
{
    return same_value(reserved(block, key).value, reserved(other, key).value);
}

static void find_the_alike(tb_roster *roster, const tb_field *fields)
{
    for (int i = 0; i < roster->block_count; i++) {
        tb_stat_block *block = &roster->blocks[i];
        for (int j = 0; j < roster->block_count; j++) {
            if (i == j || agree_on(fields[i], fields[j], "target"))
                block->same_target |= roster->blocks[j].units;
            if (i == j || (agree_on(fields[i], fields[j], "policy") && agree_on(fields[i], fields[j], "mistakes")))
                block->same_policy |= roster->blocks[j].units;
        }
    }
}

static void require_someone(const tb_roster *roster, tb_error *error)
{
    for (int i = 0; i < roster->block_count; i++)
        if (roster->blocks[i].count && !roster->blocks[i].is_reserve)
            return;
    tb_fail(error, "invalid_value", roster->path,
            "nobody on this side starts in play; it needs a unit with a `count` of 1 or more that is no reserve");
}

void tb_read_roster(tb_rules *rules, tb_field side)
{
    tb_roster *roster = TB_PUSH(side.arena, rules->rosters, rules->roster_count);
    roster->path = side.path;
    roster->is_list = tb_field_is(side, TB_LIST) && side.value->count;
    int count = roster->is_list ? tb_read_count(side, TB_LIST, 2 * TB_MOST_UNITS) : 1;
    tb_field *fields = TB_ARRAY(side.arena, tb_field, count);
    for (int i = 0; i < count && !tb_failed(side.error); i++) {
        fields[i] = roster->is_list ? tb_item(side, i) : side;
        read_block(rules, roster, fields[i]);
    }
    if (tb_failed(side.error))
        return;
    find_the_alike(roster, fields);
    require_someone(roster, side.error);
}
