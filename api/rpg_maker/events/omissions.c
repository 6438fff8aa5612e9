// The record of what was not translated, plugins among it.
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "rpg_maker/engine_edits.h"
#include "rpg_maker/events/state.h"

enum { MOST_OMISSIONS = 16000, SLOTS = 32768, MOST_EFFORT = 30000000 };

static int *slot_of(const tb_rpg_events *events, const char *id)
{
    for (uint64_t hash = tb_hash_text(0, id);; hash++) {
        int *slot = &events->omission_slots[hash % SLOTS];
        if (!*slot || tb_same_text(tb_rpg_text(events->omissions->items[*slot - 1], "id"), id))
            return slot;
    }
}

// `flag` is NULL, or a key that the entry has as true.
static void list_omission(tb_rpg_translation *t, tb_rpg_site site, const char *what, const char *group,
                          const char *flag)
{
    tb_rpg_events *events = t->events;
    int *slot = slot_of(events, site.id);
    if (*slot)
        return;
    if (events->omissions->count == MOST_OMISSIONS) {
        tb_fail(t->error, "limit_exceeded", "", "more than %d things in this project's battles cannot be translated",
                MOST_OMISSIONS);
        return;
    }
    tb_value *entry = tb_object(t->arena);
    tb_rpg_put_text(t, entry, "id", site.id);
    tb_rpg_put_text(t, entry, "what", what);
    tb_rpg_put_text(t, entry, "where", site.where);
    tb_rpg_put_text(t, entry, "group", group);
    if (flag)
        tb_put(t->arena, entry, flag, tb_boolean(true));
    tb_append(t->arena, events->omissions, entry);
    *slot = events->omissions->count;
}

const char *tb_rpg_not_translated(tb_rpg_translation *t, const char *id, const char *what, const char *where,
                                  const char *group)
{
    list_omission(t, (tb_rpg_site){id, where}, what, group, NULL);
    return tb_rpg_code(t, "not_translated('%s')", id);
}

const char *tb_rpg_refuse_if_reached(tb_rpg_translation *t, tb_rpg_site site, const char *what, const char *group)
{
    list_omission(t, site, what, group, "if_reached");
    return tb_rpg_code(t, "not_translated('%s')", site.id);
}

const char *tb_rpg_too_large(tb_rpg_translation *t, tb_rpg_site site)
{
    return tb_rpg_not_translated(t, tb_rpg_code(t, "%s.size", site.id),
                                 TB_PHRASE("events that are too many, too long or nested too deeply"), site.where,
                                 "commands");
}

const char *tb_rpg_refuse_if_hurt(tb_rpg_translation *t, int actor, tb_rpg_site site)
{
    const char *refusal = tb_rpg_not_translated(
        t, site.id, TB_PHRASE("the HP or the states of an actor who is not in the party"), site.where, "commands");
    return tb_rpg_own_formula(t, tb_rpg_name_of(t, site),
                              tb_rpg_code(t, "if (%s || %s) { %s }; false", tb_rpg_hurt_in_absence(t, actor),
                                          tb_rpg_hurt_in_absence(t, 0), refusal));
}

void tb_rpg_start_events(tb_rpg_translation *t)
{
    tb_rpg_events *events = t->events = TB_NEW(t->arena, tb_rpg_events);
    events->effort_left = MOST_EFFORT;
    events->common_events =
        TB_ARRAY(t->arena, tb_rpg_common_event_record, t->project->tables[TB_RPG_COMMON_EVENTS]->count);
    tb_rpg_survey_usage(t);
    events->omissions = tb_list(t->arena);
    events->omission_slots = TB_ARRAY(t->arena, int, SLOTS);
    events->plugins = TB_ARRAY(t->arena, tb_rpg_plugin_survey, t->project->plugin_count);
    for (int i = 0; i < t->project->plugin_count; i++) {
        const char *source = t->project->plugins[i].source;
        tb_rpg_plugin_survey *survey = &events->plugins[i];
        *survey = source ? tb_rpg_survey_plugin(t->arena, source) : (tb_rpg_plugin_survey){NULL, true, true};
    }
}

static const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// MV offers a command to every plugin, and one that answers to it has its name somewhere, in some letter case.
static bool may_answer(tb_rpg_translation *t, const char *source, const char *command)
{
    size_t length = strlen(command);
    if (!source || !length || !tb_rpg_spend(t, (long)strlen(source) / 16))
        return true;
    const char initials[] = {(char)(*command | 32), (char)(*command & ~32), *command, 0};
    for (const char *at = strpbrk(source, initials); at; at = strpbrk(at + 1, initials))
        if (strncasecmp(at, command, length < 8 ? length : 8) == 0)
            return true;
    return false;
}

// The engine ignores a command for a plugin that is off.
bool tb_rpg_plugin_command_matters(tb_rpg_translation *t, const char *plugin, const char *command)
{
    for (int i = 0; i < t->project->plugin_count && tb_rpg_spend(t, 1); i++) {
        const tb_rpg_plugin *it = &t->project->plugins[i];
        const tb_rpg_plugin_survey *survey = &t->events->plugins[i];
        if (survey->changes_values &&
            (plugin ? tb_same_text(file_name_of(it->name), file_name_of(plugin))
                    : survey->takes_commands && (survey->rule || may_answer(t, it->source, command))))
            return true;
    }
    return !t->project->has_plugin_list;
}

static void list_plugins(tb_rpg_translation *t)
{
    for (int i = 0; i < t->project->plugin_count; i++) {
        const tb_rpg_plugin *plugin = &t->project->plugins[i];
        const char *rule = t->events->plugins[i].rule, *name = tb_shortened(t->arena, plugin->name);
        if (plugin->source && !rule)
            continue;
        tb_rpg_site site = {tb_rpg_code(t, "plugin.%s", name),
                            tb_rpg_code(t, "Plugin Manager > %s", name)}; // not a message
        list_omission(t, site,
                      rule ? tb_message(t->arena, "a plugin that may change a battle's rules, through %s", rule)
                           : TB_PHRASE("a plugin whose file was not sent"),
                      "plugins", "everywhere");
    }
}

static void list_engine_edits(tb_rpg_translation *t)
{
    const tb_value *edited = tb_rpg_edited_rules(t);
    for (int i = 0; i < edited->count; i++) {
        tb_rpg_site site = {tb_rpg_code(t, "engine.%s", edited->items[i]->text),
                            tb_rpg_is_mz(t) ? "js/rmmz_objects.js" : "js/rpg_objects.js"};
        list_omission(t, site, tb_message(t->arena, "a change to the engine's own %s", edited->items[i]->text),
                      "plugins", "everywhere");
    }
}

// The first state is death, whatever the project calls it. Here that is going down, which only a revival ends.
static void list_passing_death(tb_rpg_translation *t)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_STATES, TB_RPG_DEATH);
    if (tb_rpg_number(row, "autoRemovalTiming") != 0 || tb_rpg_number(row, "removeByRestriction") != 0 ||
        (tb_rpg_number(row, "removeByDamage") != 0 && tb_rpg_number(row, "chanceByDamage") > 0))
        list_omission(t, (tb_rpg_site){"state1", tb_rpg_place(t, TB_RPG_STATES, TB_RPG_DEATH)},
                      TB_PHRASE("a knockout that ends by itself"), "states", "everywhere");
}

// As the engine reads them: <name> or <name:value>.
static const char *tag_in(const tb_rpg_translation *t, const char *note)
{
    for (const char *at = strchr(note, '<'); at; at = strchr(at + 1, '<')) {
        size_t length = strcspn(at + 1, "<>");
        if (length && at[1 + length] == '>' && !strchr(" :", at[1]))
            return tb_shortened(t->arena, tb_copy_text(t->arena, at, length + 2));
    }
    return NULL;
}

// Only plugins read note tags. So with the list of plugins they say nothing more, and without it they show that there
// are some.
static void list_note_tags(tb_rpg_translation *t)
{
    for (int table = 0; table < TB_RPG_TABLE_COUNT; table++) {
        for (int id = 1; id < t->project->tables[table]->count; id++) {
            const char *tag = tag_in(t, tb_rpg_text(tb_rpg_row(t->project, (tb_rpg_table)table, id), "note"));
            if (!tag)
                continue;
            list_omission(t, (tb_rpg_site){"note_tags", tb_rpg_place(t, (tb_rpg_table)table, id)},
                          tb_message(t->arena, "note tags such as %s, for plugins that were not sent", tag), "plugins",
                          "everywhere");
            return;
        }
    }
}

void tb_rpg_finish_events(tb_rpg_translation *t)
{
    tb_rpg_events *events = t->events;
    list_passing_death(t);
    list_engine_edits(t);
    list_plugins(t);
    if (!t->project->has_plugin_list)
        list_note_tags(t);
    if (events->omissions->count)
        tb_set(t->arena, t->scenario, "not_translated", events->omissions);
    tb_value *waived = tb_list(t->arena);
    for (int i = 0; i < t->options->waived_count; i++)
        tb_append(t->arena, waived, tb_text(t->arena, t->options->waived[i]));
    if (waived->count)
        tb_set(t->arena, t->scenario, "waived", waived);
    tb_rpg_put_number(t, t->coverage, "formulas", events->formula_count);
    tb_rpg_put_number(t, t->coverage, "formulas_translated", events->translated_formula_count);
    tb_put(t->arena, t->coverage, "not_translated", events->omissions);
}
