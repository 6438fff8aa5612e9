// What every encounter shares is read strictly. What one encounter or mode writes for itself is only gathered, since it
// may give a stat or read one: if it is malformed, that encounter is refused when it is compiled, and no other.
#include "games/battle/read/database.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/fields.h"

static int count_of(tb_field field, tb_value_type type)
{
    return tb_field_is(field, type) ? field.value->count : 0;
}

static void hold_texts(tb_database *database, const tb_value *value)
{
    if (value && value->type == TB_TEXT)
        tb_text_number(&database->held, value->text);
    for (int i = 0; value && i < value->count; i++)
        hold_texts(database, value->items[i]);
}

static bool is_relative(const tb_value *value)
{
    return tb_get(value, "$times") || tb_get(value, "$plus");
}

// What the block says for itself: of one that stands for a unit, the overrides.
static tb_field own_part(tb_field block, const char *default_name)
{
    tb_value *own = tb_object(block.arena);
    bool overrides = tb_get(block.value, "$unit") != NULL;
    for (int i = 0; i < block.value->count; i++) {
        const tb_value *item = block.value->items[i];
        const char *key = block.value->keys[i];
        default_name = tb_same_name(key, "name") ? NULL : default_name;
        if (!overrides || !(tb_same_text(key, "$unit") || item->type == TB_NULL || is_relative(item)))
            tb_put(block.arena, own, key, item);
    }
    if (default_name)
        tb_put(block.arena, own, "name", tb_text(block.arena, default_name));
    block.value = own;
    return block;
}

static void read_units(tb_database *database, tb_field units)
{
    int count = tb_read_named(units, TB_MOST_IN_A_DATABASE);
    const int *order = count ? tb_sorted_members(units) : NULL;
    for (int i = 0; i < count && !tb_failed(units.error); i++) {
        tb_field unit = tb_item(units, order[i]);
        if (tb_field_is(unit, TB_OBJECT))
            tb_read_lone_block(&database->rules, own_part(unit, units.value->keys[order[i]]));
    }
    database->shared_blocks = database->rules.rosters->block_count;
}

// NULL if it is malformed.
static tb_stat_block *gather_block(tb_database *database, tb_field block)
{
    tb_roster *roster = database->rules.rosters;
    tb_error fault = {0};
    block.error = &fault;
    tb_read_lone_block(&database->rules, own_part(block, NULL));
    if (!tb_failed(&fault))
        return &roster->blocks[roster->block_count - 1];
    hold_texts(database, block.value); // so that a script that names it is not taken for the fault
    memset(&roster->blocks[--roster->block_count], 0, sizeof *roster->blocks);
    return NULL;
}

// A stat block, a side, or a list of sides.
static void gather_blocks(tb_database *database, tb_field blocks)
{
    if (tb_field_is(blocks, TB_OBJECT))
        gather_block(database, blocks);
    for (int i = 0; i < count_of(blocks, TB_LIST); i++)
        if (blocks.value->items[i]->type != TB_TEXT)
            gather_blocks(database, tb_item(blocks, i));
}

static void gather_formulas(tb_database *database, tb_field field)
{
    if (tb_field_is(field, TB_TEXT)) {
        tb_error fault = {0};
        const tb_formula *formula = tb_parse_formula(field.value->text, field.path, field.arena, &fault);
        if (!tb_failed(&fault))
            *TB_PUSH(field.arena, database->loose_formulas, database->loose_count) = formula;
    }
    for (int i = 0; field.value && i < field.value->count; i++) {
        if (field.value->type == TB_OBJECT)
            tb_text_number(&database->path_steps, field.value->keys[i]);
        gather_formulas(database, tb_item(field, i));
    }
}

static const char **split_path(tb_arena *arena, const char *path, int *depth)
{
    const char **steps = NULL;
    char *end = TB_ARRAY(arena, char, strlen(path) + 1);
    *TB_PUSH(arena, steps, *depth) = end;
    for (; *path; path++) {
        if (*path == '.') {
            *TB_PUSH(arena, steps, *depth) = ++end;
            continue;
        }
        path += *path == '\\' && path[1];
        *end++ = *path;
    }
    return steps;
}

static bool leads_to_a_block(const char *const *steps, int depth)
{
    static const char *const holders[] = {"player", "enemy", "waves", "units"};
    for (int i = 1; i < depth - 1; i++)
        if (tb_is_reserved(steps[i]))
            return false;
    for (int i = 0; i < TB_COUNT(holders); i++)
        if (strncmp(steps[0], holders[i], strlen(holders[i])) == 0)
            return true;
    return depth > 1 && tb_same_text(steps[0], "rules") && tb_same_text(steps[1], "defaults");
}

// An axis may give a stat thousands of numbers, which say no more than its first.
static bool is_in_vain(const tb_database *database, const char *key, const tb_value *value)
{
    const tb_roster *roster = database->rules.rosters;
    const tb_value *last = roster->block_count ? roster->blocks[roster->block_count - 1].written : NULL;
    const tb_value *given = last && last->count == 1 ? tb_get(last, key) : NULL;
    return value->type == TB_NUMBER && given && given->type == TB_NUMBER && given->number != 0;
}

// A change to one key of a stat block counts as a block that has only that key.
static void gather_change(tb_database *database, const char *path, tb_field change)
{
    int depth = 0;
    const char **steps = split_path(change.arena, path, &depth), *key = steps[depth - 1];
    for (int i = 0; i < depth; i++)
        tb_text_number(&database->path_steps, steps[i]);
    if (!change.value || is_relative(change.value))
        return;
    hold_texts(database, change.value);
    database->rules.order.choose_first |= depth > 1 && tb_same_text(steps[1], "order") &&
                                          (tb_same_text(key, "choose_first") || tb_get(change.value, "choose_first"));
    if (!leads_to_a_block(steps, depth)) {
        gather_formulas(database, change);
    } else if (change.value->type >= TB_LIST && !tb_is_reserved(key)) {
        gather_blocks(database, change);
    } else if (depth > 1 && !is_in_vain(database, key, change.value)) {
        tb_value *written = tb_object(change.arena);
        tb_put(change.arena, written, key, change.value);
        tb_stat_block *block = gather_block(database, (tb_field){written, change.path, change.arena, change.error});
        if (block && block->stats.entries->path)
            block->stats.entries->path = change.path;
    }
}

static void gather_changes(tb_database *database, tb_field changes)
{
    for (int i = 0; i < count_of(changes, TB_OBJECT); i++)
        gather_change(database, changes.value->keys[i], tb_item(changes, i));
}

static void gather_sides(tb_database *database, tb_field holder)
{
    static const char *const sides[] = {"player", "enemy", "waves"};
    for (int i = 0; i < TB_COUNT(sides); i++)
        if (tb_get(holder.value, sides[i]))
            gather_blocks(database, tb_member(holder, sides[i]));
}

static void gather_encounters(tb_database *database, tb_field game)
{
    tb_field encounters = tb_member(game, "encounters"), modes = tb_member(game, "modes");
    gather_sides(database, game);
    for (int i = 0; i < count_of(encounters, TB_LIST); i++) {
        tb_field encounter = tb_item(encounters, i);
        gather_sides(database, encounter);
        gather_formulas(database, tb_member(encounter, "scripts"));
        gather_changes(database, tb_member(encounter, "set"));
    }
    for (int i = 0; i < count_of(modes, TB_OBJECT); i++)
        gather_changes(database, tb_item(modes, i));
}

// Of a matchup: stat blocks, and teams of them.
static void gather_entrants(tb_database *database, tb_field entrants)
{
    for (int i = 0; i < count_of(entrants, TB_LIST); i++) {
        tb_field entrant = tb_item(entrants, i), team = tb_member(entrant, "units");
        gather_blocks(database, tb_field_is(team, TB_LIST) ? team : entrant);
    }
}

// Axes, cases and patches, wherever an analysis keeps them.
static void gather_variants(tb_database *database, tb_field field)
{
    const tb_value *path = tb_get(field.value, "path");
    if (path && path->type == TB_TEXT) {
        tb_field values = tb_member(field, "values");
        gather_change(database, path->text, tb_member(field, "to"));
        for (int i = 0; i < count_of(values, TB_LIST); i++)
            gather_change(database, path->text, tb_item(values, i));
        return;
    }
    for (int i = 0; field.value && i < field.value->count; i++) {
        const char *key = field.value->type == TB_OBJECT ? field.value->keys[i] : "";
        if (tb_same_text(key, "set") || tb_same_text(key, "patch"))
            gather_changes(database, tb_item(field, i));
        else if (tb_same_text(key, "roster") || tb_same_text(key, "against"))
            gather_entrants(database, tb_item(field, i));
        else if (field.value->items[i]->count && !tb_same_text(key, "scenario") && !tb_same_text(key, "before"))
            gather_variants(database, tb_item(field, i));
    }
}

static void hold_stats(tb_database *database, const tb_stat_list *stats)
{
    for (int i = 0; i < stats->count; i++)
        if (stats->entries[i].text)
            tb_text_number(&database->held, stats->entries[i].text);
}

void tb_read_database(tb_database *database, tb_field game, tb_field request)
{
    *database = (tb_database){.rules.extent = TB_DATABASE, .path_steps.arena = game.arena, .held.arena = game.arena};
    tb_rules *rules = &database->rules;
    tb_read_rules_before_sides(rules, game);
    (void)TB_PUSH(game.arena, rules->rosters, rules->roster_count);
    read_units(database, tb_member(game, "units"));
    if (tb_failed(game.error))
        return;
    gather_encounters(database, game);
    gather_variants(database, request);
    tb_read_rules_after_sides(rules, game);
    hold_texts(database, tb_get(game.value, "params"));
    hold_texts(database, tb_get(game.value, "tables"));
    hold_stats(database, &rules->defaults);
    for (int i = 0; i < rules->rosters->block_count; i++)
        hold_stats(database, &rules->rosters->blocks[i].stats);
}

tb_rule_mentions tb_find_database_mentions(const tb_database *database, tb_arena *arena)
{
    static const tb_formula by_computed_name = {.path = ""};
    const tb_rules *rules = &database->rules;
    tb_rule_mentions found = tb_find_mentions(rules, arena);
    for (int i = 0; i < database->loose_count; i++) {
        tb_deeds_of(&found, database->loose_formulas[i]);
        int action = tb_find_text(&rules->action_index, database->loose_formulas[i]->source);
        if (action >= 0)
            found.is_chosen[action] = true;
    }
    for (int i = 0; found.computes_stat_names && i < database->held.count; i++) {
        int stat = tb_find_stat(rules, database->held.texts[i]);
        if (stat >= 0 && !found.stats[stat].read_in_play)
            found.stats[stat].read_in_play = &by_computed_name;
    }
    found.computes_stat_names = false;
    return found;
}
