// The order of the work, and what belongs to the scenario as a whole.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/actions.h"
#include "rpg_maker/events.h"
#include "rpg_maker/parts.h"

void tb_rpg_give_status(tb_rpg_translation *t, tb_value *block, const char *status)
{
    tb_value *held = tb_copy_shallow(t->arena, tb_rpg_list(block, "statuses"));
    tb_append(t->arena, held, tb_text(t->arena, status));
    for (int i = 0; i < block->count; i++) {
        if (tb_same_text(block->keys[i], "statuses")) {
            tb_replace(t->arena, block, i, held);
            return;
        }
    }
    tb_put(t->arena, block, "statuses", held);
}

// In a stat block, text that starts with `=` would be a formula.
void tb_rpg_put_name(tb_rpg_translation *t, tb_value *block, const tb_value *row)
{
    const char *name = tb_rpg_text(row, "name");
    tb_rpg_put_text(t, block, "name", *name == '=' ? tb_rpg_code(t, " %s", name) : name);
}

static tb_value *add_member(tb_rpg_translation *t, const char *key, tb_value *member)
{
    tb_put(t->arena, t->scenario, key, member);
    return member;
}

static void start(tb_rpg_translation *t)
{
    tb_arena *arena = t->arena;
    tb_rpg_database *database = t->database = TB_NEW(arena, tb_rpg_database);
    database->offered.arena = database->mentioned.arena = database->heard.arena = arena;
    for (int table = 0; table < TB_RPG_TABLE_COUNT; table++)
        database->sheets[table] = TB_ARRAY(arena, tb_rpg_sheet, t->project->tables[table]->count + 1);
    tb_rpg_put_text(t, t->scenario, "name", tb_rpg_text(t->project->system, "gameTitle"));
    database->params = add_member(t, "params", tb_object(arena));
    database->player = add_member(t, "player", tb_list(arena));
    t->units = add_member(t, "units", tb_object(arena));
    t->encounters = add_member(t, "encounters", tb_list(arena));
    t->modes = add_member(t, "modes", tb_object(arena));
    t->actions = add_member(t, "actions", tb_object(arena));
    t->statuses = add_member(t, "statuses", tb_object(arena));
    t->formulas = add_member(t, "formulas", tb_object(arena));
    t->rules = add_member(t, "rules", tb_object(arena));
    t->tables = add_member(t, "tables", tb_object(arena));
    t->fight = tb_object(arena);
    database->defaults = tb_object(arena);
    tb_rpg_floor(t, "x"); // offered now, since any part may call them by name
    tb_rpg_round(t, "x");
}

// The stats that are no trait's.
static void write_defaults(tb_rpg_translation *t)
{
    tb_value *defaults = t->database->defaults;
    const char *tp = tb_rpg_has_trait(t, TB_RPG_TRAIT_FLAG, TB_RPG_FLAG_PRESERVE_TP)
                         ? "=a.preserve_tp ? 0 : randint(0, 24)"
                         : "=randint(0, 24)";
    const char *const stats[][2] = {{"base_hp", "=a.hp"}, {"base_mp", "=a.mp"}, {"tp", tp}, {"level"}, {"index"}};
    for (int i = 0; i < TB_COUNT(stats); i++) {
        if (!tb_rpg_is_stat_mentioned(t, stats[i][0]))
            continue;
        if (stats[i][1])
            tb_rpg_put_text(t, defaults, stats[i][0], stats[i][1]);
        else
            tb_rpg_put_number(t, defaults, stats[i][0], 0);
    }
    tb_put(t->arena, t->rules, "defaults", defaults);
}

// An actor in Auto Battle has skills that it never picks, and an event may teach one that no command then offers.
static void list_the_idle(tb_rpg_translation *t, tb_value *ignored)
{
    for (int i = 0; i < t->actions->count; i++)
        if (!tb_rpg_is_mentioned(t, t->actions->keys[i]))
            tb_append(t->arena, ignored, tb_text(t->arena, t->actions->keys[i]));
    for (int skill = 1; skill < t->project->tables[TB_RPG_SKILLS]->count; skill++) {
        const char *stat = tb_rpg_trait_stat(t, TB_RPG_TRAIT_ADD_SKILL, skill);
        if (tb_rpg_is_stat_mentioned(t, stat) &&
            !strstr(tb_rpg_text(tb_get(t->actions, tb_rpg_code(t, "skill%d", skill)), "when"), stat))
            tb_append(t->arena, ignored, tb_text(t->arena, stat));
    }
}

static void list_stats(tb_rpg_translation *t)
{
    static const char *const lasting[] = {"hp", "mp", "tp", "index", "last_target"};
    tb_value *carried = tb_list(t->arena), *ignored = tb_list(t->arena);
    for (int i = 0; i < TB_COUNT(lasting); i++)
        if (i <= TB_RPG_MAX_MP || tb_rpg_is_stat_mentioned(t, lasting[i]))
            tb_append(t->arena, carried, tb_text(t->arena, lasting[i]));
    if (tb_rpg_is_mentioned(t, "transform"))
        tb_put(t->arena, t->rules, "carry", carried);

    // Every unit has these, whether or not any skill of the project reads them.
    for (int i = TB_RPG_MAX_MP; i < TB_RPG_PARAMETER_COUNT; i++)
        tb_append(t->arena, ignored, tb_text(t->arena, tb_rpg_parameter_name(i)));
    if (tb_rpg_is_stat_mentioned(t, "tp"))
        tb_append(t->arena, ignored, tb_text(t->arena, "tp"));
    list_the_idle(t, ignored);
    tb_put(t->arena, t->rules, "ignore", ignored);
}

static void finish(tb_rpg_translation *t)
{
    tb_rpg_link(t);
    tb_rpg_finish_states(t);
    tb_rpg_finish_parameters(t);
    tb_rpg_finish_turns(t);
    tb_rpg_link(t);
    write_defaults(t);
    tb_rpg_link(t);
    tb_rpg_finish_traits(t);
    tb_rpg_finish_party(t);
    tb_rpg_finish_troops(t);
    list_stats(t);
    tb_rpg_finish_events(t);
    if (t->fight->count)
        tb_put(t->arena, t->rules, "fight", t->fight);
}

const tb_value *tb_rpg_translate(const tb_rpg_project *project, const tb_rpg_options *options, tb_arena *arena,
                                 tb_error *error)
{
    tb_rpg_translation t = {arena, error, project, options, .scenario = tb_object(arena), .coverage = tb_object(arena)};
    start(&t);
    if (!tb_rpg_check_rows(&t) || !tb_rpg_choose_party(&t))
        return NULL;
    tb_rpg_index_traits(&t);
    if (!tb_rpg_check_traits(&t))
        return NULL;
    tb_rpg_start_events(&t);
    tb_rpg_start_actions(&t);
    tb_rpg_write_party(&t);
    tb_rpg_write_troops(&t);
    if (!t.encounters->count) {
        tb_fail(error, "invalid_project", "Troops.json",
                "no troop has an enemy in it, so there is no fight to play; add one under Troops in the editor");
        return NULL;
    }
    tb_rpg_write_turns(&t);
    tb_rpg_finish_actions(&t);
    if (!tb_failed(error))
        finish(&t);
    if (tb_failed(error))
        return NULL;
    tb_value *answer = tb_object(arena);
    tb_put(arena, answer, "scenario", t.scenario);
    tb_put(arena, answer, "coverage", t.coverage);
    return answer;
}
