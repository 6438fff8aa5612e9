// A side's stat blocks.
#include "games/battle/read/fields.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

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

static void read_own_label(const tb_rule_reading *at)
{
    *(const char **)at->member = read_label(at->field);
}

static void read_own_target(const tb_rule_reading *at)
{
    tb_selector target = tb_read_selector(at->field);
    if (target.whom != TB_FOES || target.picking == TB_PICK_ALL || target.down || tb_holds_targets(&target))
        tb_fail(at->field.error, "invalid_value", at->field.path,
                "a unit's own `target` picks one standing foe; give any other selector to an action's `target`");
    *(tb_selector *)at->member = target;
    ((tb_stat_block *)at->record)->has_target = true;
}

static void read_odds(const tb_rule_reading *at)
{
    const tb_formula *odds = *(const tb_formula **)at->member = tb_read_formula(at->field);
    if (odds && odds->root->kind == TB_SYNTAX_NUMBER && !(odds->root->number >= 0 && odds->root->number <= 1))
        tb_field_fail(at->field, TB_PHRASE("a number from 0 to 1"));
}

static void read_held_statuses(const tb_rule_reading *at)
{
    int count = 0;
    const int *held = tb_read_status_names(at->rules, at->field, &count);
    if (at->rules->extent == TB_DATABASE)
        return;
    bool *holds = *(bool **)at->member = TB_ARRAY(at->field.arena, bool, at->rules->status_count);
    for (int i = 0; i < count; i++)
        holds[held[i]] = true;
}

static const tb_rule_type label_type = {.read = read_own_label};
static const tb_rule_type own_target_type = {read_own_target, .walk = tb_walk_selector};
static const tb_rule_type odds_type = {read_odds, .walk = tb_walk_formula};
static const tb_rule_type held_type = {read_held_statuses, .reads_absent = true};

// clang-format off
static const tb_rule_field block_fields[] = {
    {"id",          &label_type,      TB_AT(tb_stat_block, id),              TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"name",        &label_type,      TB_AT(tb_stat_block, name),            TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"description", &tb_note_type,    TB_NO_MEMBER,                          TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"count",       &tb_whole_type,   TB_AT(tb_stat_block, count),           TB_PHASE_SETUP,
     TB_RACE_SAFE, .low = 0, .high = TB_MOST_UNITS, .fallback = 1},
    {"reserve",     &tb_flag_type,    TB_AT(tb_stat_block, is_reserve),      TB_PHASE_SETUP, .traits = TB_KEEPS_STATE},
    {"target",      &own_target_type, TB_AT(tb_stat_block, target),          TB_PHASE_TARGETING,
     .traits = TB_RACE_SAFE},
    {"policy",      &tb_policy_type,  TB_AT(tb_stat_block, policy),          TB_PHASE_CHOOSING, .traits = TB_RACE_SAFE},
    {"mistakes",    &odds_type,       TB_AT(tb_stat_block, policy.mistakes), TB_PHASE_CHOOSING, .roles = TB_AS_CHANCE},
    {"statuses",    &held_type,       TB_AT(tb_stat_block, holds),           .phase = TB_PHASE_SETUP},
};
// clang-format on
const tb_rule_table tb_block_table = {block_fields, .count = TB_COUNT(block_fields), .is_stat_block = true};

static tb_field reserved(tb_field block, const char *key)
{
    return tb_rule_member(&tb_block_table, block, key);
}

static void add_copies(tb_roster *roster, tb_stat_block *block, tb_error *error)
{
    if (roster->unit_count + block->count > TB_MOST_UNITS) {
        tb_fail(error, "limit_exceeded", roster->path, "a side has at most %d units, copies included; use waves",
                TB_MOST_UNITS);
        return;
    }
    for (int i = 0; i < block->count; i++) {
        block->units |= 1U << roster->unit_count;
        roster->learned |= (uint32_t)block->policy.is_learned << roster->unit_count;
        roster->blocks_of_units[roster->unit_count++] = roster->block_count - 1;
    }
}

static tb_stat_block *add_block(tb_rules *rules, tb_roster *roster, tb_field field)
{
    tb_stat_block *block = TB_PUSH(field.arena, roster->blocks, roster->block_count);
    tb_field id = reserved(field, "id"), name = reserved(field, "name");
    *block = (tb_stat_block){field.path, .stats = tb_read_stats(rules, field), .written = field.value};
    add_label(block, TB_STAT_NAME, name, id);
    add_label(block, TB_STAT_ID, id, name);
    return block;
}

void tb_read_lone_block(tb_rules *rules, tb_field block)
{
    tb_read_rule_fields(rules, &tb_block_table, add_block(rules, rules->rosters, block), block);
}

static void read_block(tb_rules *rules, tb_roster *roster, tb_field field)
{
    if (!tb_field_is(field, TB_OBJECT)) {
        tb_field_fail(field, TB_PHRASE("a stat block such as {\"hp\": 100, \"atk\": 12}"));
        return;
    }
    tb_stat_block *block = add_block(rules, roster, field);
    if (!tb_entry_of(rules, block, TB_STAT_HP))
        tb_require(tb_member(field, "hp"), TB_PHRASE("a number from 1 to 1000000000"));
    block->bars_race = tb_read_rule_fields(rules, &tb_block_table, block, field);
    add_copies(roster, block, field.error);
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

static bool agree_on(tb_field block, tb_field other, tb_phase phase)
{
    for (const tb_rule_field *row = block_fields; row < block_fields + TB_COUNT(block_fields); row++)
        if (row->phase == phase && !same_value(reserved(block, row->key).value, reserved(other, row->key).value))
            return false;
    return true;
}

static void find_the_alike(tb_roster *roster, const tb_field *fields)
{
    for (int i = 0; i < roster->block_count; i++) {
        tb_stat_block *block = &roster->blocks[i];
        for (int j = 0; j < roster->block_count; j++) {
            if (i == j || agree_on(fields[i], fields[j], TB_PHASE_TARGETING))
                block->same_target |= roster->blocks[j].units;
            if (i == j || agree_on(fields[i], fields[j], TB_PHASE_CHOOSING))
                block->same_policy |= roster->blocks[j].units;
        }
        if (block->policy.is_learned) // its choices depend on whether it has a target
            block->same_policy &= block->same_target;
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
