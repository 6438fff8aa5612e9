// What follows from the tables of rules, and the types that several tables share.
#include "games/battle/read/fields.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void read_formula(const tb_rule_reading *at)
{
    *(const tb_formula **)at->member = tb_read_cached_formula(at->rules->library.parse_cache, at->field);
}

static void read_flag(const tb_rule_reading *at)
{
    *(bool *)at->member = tb_read_boolean(at->field, false);
}

static void read_number(const tb_rule_reading *at)
{
    *(double *)at->member = tb_read_number(at->field, at->row->low, at->row->high, at->row->fallback);
}

static void read_whole(const tb_rule_reading *at)
{
    *(int *)at->member = (int)tb_read_whole(at->field, at->row->low, at->row->high, at->row->fallback);
}

static void read_note(const tb_rule_reading *at)
{
    tb_read_text(at->field, NULL);
}

static void read_title(const tb_rule_reading *at)
{
    *(const char **)at->member = tb_read_text(at->field, NULL);
}

static void read_selector(const tb_rule_reading *at)
{
    *(tb_selector *)at->member = tb_read_selector(at->field);
}

void tb_visit_site(tb_formula_visitor visitor, tb_formula_site site)
{
    if (site.formula)
        visitor.visit(visitor.context, &site);
}

void tb_walk_formula(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    tb_visit_site(visitor,
                  (tb_formula_site){row, *(const tb_formula *const *)tb_member_of(row, record), .roles = row->roles});
}

void tb_walk_selector(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_selector *selector = tb_member_of(row, record);
    tb_visit_site(visitor, (tb_formula_site){row, selector->where, .roles = TB_AS_TEST});
    tb_visit_site(visitor, (tb_formula_site){row, .formula = selector->key});
    tb_visit_site(visitor, (tb_formula_site){row, selector->fixed, .roles = TB_AS_TEST});
}

const tb_rule_type tb_formula_type = {read_formula, .walk = tb_walk_formula};
const tb_rule_type tb_script_type = {read_formula, .walk = tb_walk_formula}; // run for what it does, not for its value
const tb_rule_type tb_flag_type = {.read = read_flag};
const tb_rule_type tb_number_type = {read_number, .reads_absent = true};
const tb_rule_type tb_whole_type = {read_whole, .reads_absent = true};
const tb_rule_type tb_note_type = {.read = read_note};
const tb_rule_type tb_title_type = {.read = read_title};
const tb_rule_type tb_selector_type = {read_selector, tb_walk_selector, .is_used_if_written = true};
const tb_rule_type tb_staged_type = {0}; // read by the table's owner, once the names that it uses are known

bool tb_check_rule_keys(const tb_rule_table *table, tb_field object)
{
    if (!object.value)
        return false;
    int others = 0;
    while (table->other_keys && table->other_keys[others])
        others++;
    const char **keys = TB_ARRAY(object.arena, const char *, table->count + others + 1);
    for (int i = 0; i < table->count + others; i++)
        keys[i] = i < table->count ? table->rows[i].key : table->other_keys[i - table->count];
    return tb_read_object(object, keys);
}

// A stat block's keys may come in any case, as they do from a sheet's header. An absent field gets no path of its own,
// since a table compiles thousands of scenarios in which most are absent.
tb_field tb_rule_member(const tb_rule_table *table, tb_field object, const char *key)
{
    for (int i = 0; tb_field_is(object, TB_OBJECT) && i < object.value->count; i++)
        if (table->is_stat_block ? tb_same_name(object.value->keys[i], key) : strcmp(object.value->keys[i], key) == 0)
            return tb_item(object, i);
    return (tb_field){NULL, object.path, object.arena, object.error};
}

void tb_read_rule_field(tb_rules *rules, const tb_rule_field *row, void *record, tb_field field)
{
    if (row->type->read && (field.value || row->type->reads_absent))
        row->type->read(&(tb_rule_reading){rules, row, record, (char *)record + row->offset, field});
}

static bool is_in_use(const tb_rule_field *row, const void *record, tb_field field)
{
    if (!field.value || row->type->is_used_if_written)
        return field.value != NULL;
    if (field.value->type >= TB_LIST && field.value->count == 0)
        return false;
    const unsigned char *bytes = tb_member_of(row, record);
    for (size_t i = 0; i < row->size; i++)
        if (bytes[i])
            return true;
    return row->size == 0;
}

bool tb_read_rule_fields(tb_rules *rules, const tb_rule_table *table, void *record, tb_field object)
{
    bool bars_race = false;
    for (const tb_rule_field *row = table->rows; row < TB_END(table->rows, table->count); row++) {
        tb_field field = tb_rule_member(table, object, row->key);
        if (!field.value && row->traits & TB_REQUIRED)
            field = tb_member(object, row->key);
        tb_read_rule_field(rules, row, record, field);
        bars_race |= !(row->traits & TB_RACE_SAFE) && is_in_use(row, record, field);
    }
    return bars_race;
}

int tb_count_rule_fields(const tb_rule_table *table, unsigned trait)
{
    int count = 0;
    for (int i = 0; i < table->count; i++)
        count += (table->rows[i].traits & trait) != 0;
    return count;
}

void tb_walk_formulas(const tb_rule_table *table, const void *record, tb_formula_visitor visitor)
{
    for (const tb_rule_field *row = table->rows; row < TB_END(table->rows, table->count); row++)
        if (row->type->walk)
            row->type->walk(row, record, visitor);
}

void tb_walk_battle_formulas(const tb_rules *rules, tb_formula_visitor visitor)
{
    for (int i = 0; i < rules->roster_count; i++)
        for (int j = 0; j < rules->rosters[i].block_count; j++)
            tb_walk_formulas(&tb_block_table, &rules->rosters[i].blocks[j], visitor);
    for (int i = 0; i < rules->action_count; i++)
        tb_walk_formulas(&tb_action_table, &rules->actions[i], visitor);
    for (int i = 0; i < rules->status_count; i++)
        tb_walk_formulas(&tb_status_table, &rules->statuses[i], visitor);
    tb_walk_formulas(&tb_scenario_table, rules, visitor);
    tb_walk_formulas(&tb_general_table, rules, visitor);
}

typedef struct name_search {
    tb_phase first, last;
    bool (*says)(const tb_formula *formula, const char *name);
    const char *name;
    bool found;
} name_search;

static void look_for_name(void *context, const tb_formula_site *site)
{
    name_search *search = context;
    if (site->row->phase >= search->first && site->row->phase <= search->last)
        search->found |= search->says(site->formula, search->name);
}

bool tb_action_says(const tb_action *action, tb_phase first, tb_phase last,
                    bool (*says)(const tb_formula *formula, const char *name), const char *name)
{
    name_search search = {first, last, says, .name = name};
    tb_walk_formulas(&tb_action_table, action, (tb_formula_visitor){look_for_name, &search});
    return search.found;
}
