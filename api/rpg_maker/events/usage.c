// Finds what a project's battles can read. Most of the switches and variables that a troop sets belong to the story,
// and leaving those out keeps a fight small, and free of refusals over values that it never looks at. Any doubt counts
// as a read.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rpg_maker/events/commands.h"

enum { EFFECT_ESCAPE = 41, EFFECT_LEARN_SKILL = 43, ACTION_IF_SWITCH = 6, ACTOR_HAS_STATE = 6 };

typedef struct survey {
    tb_rpg_translation *t;
    tb_rpg_usage *usage;
    int *waiting, waiting_count; // common events
} survey;

static void mark(bool *marks, int id)
{
    if (id > 0 && id < TB_RPG_MOST_VALUES)
        marks[id] = true;
}

static bool is_letter(char byte)
{
    return (byte | 32) >= 'a' && (byte | 32) <= 'z';
}

// Wherever `name` is followed by `opening`, a plain number and a closing bracket mark that one. Any other use marks
// all.
static void mark_uses(const char *source, const char *name, const char *opening, bool *marks)
{
    size_t length = strlen(name);
    for (const char *at = strstr(source, name); at && !marks[0]; at = strstr(at + length, name)) {
        const char *next = at + length;
        if ((at > source && is_letter(at[-1])) || is_letter(*next) || strncmp(next, ".setValue", 9) == 0)
            continue;
        char *end = NULL;
        long id = strncmp(next, opening, strlen(opening)) == 0 ? strtol(next + strlen(opening), &end, 10) : 0;
        if (end && (*end == ')' || *end == ']'))
            mark(marks, id < TB_RPG_MOST_VALUES ? (int)id : 0);
        else
            memset(marks, true, TB_RPG_MOST_VALUES);
    }
}

static void survey_script(const survey *state, const char *source)
{
    tb_rpg_usage *usage = state->usage;
    mark_uses(source, "$gameSwitches", ".value(", usage->switches);
    mark_uses(source, "$gameVariables", ".value(", usage->variables);
    mark_uses(source, "v", "[", usage->bare_variables);
    mark_uses(source, "_data", "[", usage->bare_variables);
    if (strstr(source, "addState") && strstr(source, "removeState")) {
        usage->renews_states = true;
        mark_uses(source, "addState", "(", usage->added_states);
        mark_uses(source, "removeState", "(", usage->removed_states);
    }
    usage->reads_turn_count |= strstr(source, "urnCount") != NULL;
    usage->hides_battlers |= strstr(source, "escape") != NULL;
}

static void meet_common_event(survey *state, int id)
{
    if (!tb_rpg_row(state->t->project, TB_RPG_COMMON_EVENTS, id) || state->t->events->common_events[id].is_surveyed)
        return;
    state->t->events->common_events[id].is_surveyed = true;
    *TB_PUSH(state->t->arena, state->waiting, state->waiting_count) = id;
}

static void survey_usable(survey *state, const tb_value *usable)
{
    const tb_value *effects = tb_rpg_list(usable, "effects");
    int events = 0;
    for (int i = 0; i < effects->count && tb_rpg_spend(state->t, 1); i++) {
        int code = tb_rpg_integer(effects->items[i], "code"), id = tb_rpg_integer(effects->items[i], "dataId");
        state->usage->hides_battlers |= code == EFFECT_ESCAPE;
        mark(state->usage->gained_skills, code == EFFECT_LEARN_SKILL ? id : 0);
        events += code == TB_RPG_EFFECT_COMMON_EVENT;
        if (code == TB_RPG_EFFECT_COMMON_EVENT)
            meet_common_event(state, id);
    }
    if (events > state->usage->most_event_effects)
        state->usage->most_event_effects = events;
}

// The first mark stands for any who is not in the party.
static void watch(const survey *state, int actor)
{
    mark(state->usage->watched_actors, actor);
    state->usage->watched_actors[0] |= !tb_rpg_actor(state->t, actor);
}

static void survey_condition(const survey *state, const tb_value *parameters)
{
    int kind = tb_rpg_integer_at(parameters, 0);
    if (kind == TB_RPG_IF_SWITCH || kind == TB_RPG_IF_VARIABLE)
        mark(kind == TB_RPG_IF_SWITCH ? state->usage->switches : state->usage->variables,
             tb_rpg_integer_at(parameters, 1));
    if (kind == TB_RPG_IF_VARIABLE && tb_rpg_integer_at(parameters, 2))
        mark(state->usage->variables, tb_rpg_integer_at(parameters, 3));
    if (kind == TB_RPG_IF_ACTOR && tb_rpg_integer_at(parameters, 2) == ACTOR_HAS_STATE)
        watch(state, tb_rpg_integer_at(parameters, 1));
    if (kind == TB_RPG_IF_SCRIPT)
        survey_script(state, tb_rpg_text_at(parameters, 1));
}

static void survey_command(survey *state, int code, const tb_value *parameters)
{
    int first = tb_rpg_integer_at(parameters, 0), second = tb_rpg_integer_at(parameters, 1),
        flag = tb_rpg_amount_place(code) + 1;
    if (flag && tb_rpg_integer_at(parameters, flag))
        mark(state->usage->variables, tb_rpg_integer_at(parameters, flag + 1));
    if (tb_rpg_names_actors(code) && first)
        mark(state->usage->variables, second);
    if (tb_rpg_hurts_actors(code, parameters)) {
        state->usage->hurt_actors[0] |= first != 0; // which may be any
        mark(state->usage->hurt_actors, second);
    }
    state->usage->forces |= code == TB_RPG_FORCE_ACTION;
    mark(state->usage->gained_skills, code == TB_RPG_ACTOR_SKILL ? tb_rpg_integer_at(parameters, 3) : 0);
    mark(state->usage->taught_skills,
         code == TB_RPG_ACTOR_SKILL && !tb_rpg_integer_at(parameters, 2) ? tb_rpg_integer_at(parameters, 3) : 0);
    mark(state->usage->gained_items, code == TB_RPG_CHANGE_ITEMS ? first : 0);
    if (code == TB_RPG_IF)
        survey_condition(state, parameters);
    else if (code == TB_RPG_COMMON_EVENT)
        meet_common_event(state, first);
    else if (code == TB_RPG_SET_VARIABLES && tb_rpg_integer_at(parameters, 3) == TB_RPG_FROM_VARIABLE)
        mark(state->usage->variables, tb_rpg_integer_at(parameters, 4));
    else if (code == TB_RPG_SET_VARIABLES)
        survey_script(state, tb_rpg_text_at(parameters, 4));
    else if (code == TB_RPG_SCRIPT || code == TB_RPG_SCRIPT_LINE)
        survey_script(state, tb_rpg_text_at(parameters, 0));
    else if (code == TB_RPG_FORCE_ACTION)
        survey_usable(state, tb_rpg_row(state->t->project, TB_RPG_SKILLS, tb_rpg_integer_at(parameters, 2)));
}

static void survey_commands(survey *state, const tb_value *holder)
{
    const tb_value *list = tb_rpg_list(holder, "list");
    for (int i = 0; i < list->count; i++)
        survey_command(state, tb_rpg_integer(list->items[i], "code"), tb_rpg_list(list->items[i], "parameters"));
}

static void survey_troop(survey *state, const tb_value *troop)
{
    const tb_value *pages = tb_rpg_list(troop, "pages"), *members = tb_rpg_list(troop, "members");
    for (int i = 0; i < pages->count; i++) {
        const tb_value *conditions = tb_get(pages->items[i], "conditions");
        if (tb_rpg_number(conditions, "switchValid") != 0)
            mark(state->usage->switches, tb_rpg_integer(conditions, "switchId"));
        if (tb_rpg_number(conditions, "actorValid") != 0)
            watch(state, tb_rpg_integer(conditions, "actorId"));
        survey_commands(state, pages->items[i]);
    }
    for (int i = 0; i < members->count; i++)
        state->usage->hides_battlers |= tb_rpg_number(members->items[i], "hidden") != 0;
    int count = tb_rpg_member_count(state->t, troop);
    if (count > state->usage->most_members)
        state->usage->most_members = count;
}

static void survey_attack(survey *state, int skill)
{
    mark(state->usage->gained_skills, skill);
    survey_usable(state, tb_rpg_row(state->t->project, TB_RPG_SKILLS, skill));
}

static void survey_teaching(const survey *state, const tb_value *usable)
{
    const tb_value *effects = tb_rpg_list(usable, "effects");
    for (int i = 0; i < effects->count && tb_rpg_is_for_battle(usable); i++)
        if (tb_rpg_integer(effects->items[i], "code") == EFFECT_LEARN_SKILL)
            mark(state->usage->taught_skills, tb_rpg_integer(effects->items[i], "dataId"));
}

static void survey_row(survey *state, tb_rpg_table table, const tb_value *row)
{
    const tb_value *traits = tb_rpg_list(row, "traits"), *actions = tb_rpg_list(row, "actions");
    for (int i = 0; i < traits->count; i++)
        if (tb_rpg_integer(traits->items[i], "code") == TB_RPG_TRAIT_ATTACK_SKILL)
            survey_attack(state, tb_rpg_integer(traits->items[i], "dataId"));
    for (int i = 0; i < actions->count; i++)
        if (tb_rpg_integer(actions->items[i], "conditionType") == ACTION_IF_SWITCH)
            mark(state->usage->switches, tb_rpg_integer(actions->items[i], "conditionParam1"));
    survey_script(state, tb_rpg_text(tb_get(row, "damage"), "formula"));
    if (tb_rpg_is_for_battle(row))
        survey_usable(state, row);
    if (table == TB_RPG_SKILLS)
        survey_teaching(state, row);
    if (table == TB_RPG_TROOPS)
        survey_troop(state, row);
}

bool tb_rpg_may_be_taught(const tb_rpg_translation *t, int skill)
{
    return skill < TB_RPG_MOST_VALUES && t->events->usage.taught_skills[skill];
}

bool tb_rpg_may_change_in_absence(const tb_rpg_translation *t, int actor)
{
    const bool *hurt = t->events->usage.hurt_actors;
    return hurt[0] || (actor > 0 && (actor >= TB_RPG_MOST_VALUES || hurt[actor]));
}

int tb_rpg_member_count(const tb_rpg_translation *t, const tb_value *troop)
{
    const tb_value *members = tb_rpg_list(troop, "members");
    int count = 0;
    for (int i = 0; i < members->count && count < TB_RPG_MOST_MEMBERS; i++)
        count += tb_rpg_row(t->project, TB_RPG_ENEMIES, tb_rpg_integer(members->items[i], "enemyId")) != NULL;
    return count;
}

void tb_rpg_survey_usage(tb_rpg_translation *t)
{
    survey state = {.t = t, .usage = &t->events->usage};
    for (int table = 0; table < TB_RPG_TABLE_COUNT; table++)
        for (int id = 1; id < t->project->tables[table]->count; id++)
            survey_row(&state, (tb_rpg_table)table, tb_rpg_row(t->project, (tb_rpg_table)table, id));
    survey_attack(&state, 1);
    for (int i = 0; i < t->options->items.count; i++)
        survey_teaching(&state, tb_rpg_row(t->project, TB_RPG_ITEMS, t->options->items.items[i].id));
    for (int i = 0; i < state.waiting_count; i++)
        survey_commands(&state, tb_rpg_row(t->project, TB_RPG_COMMON_EVENTS, state.waiting[i]));
    for (int id = 0; id < TB_RPG_MOST_VALUES; id++)
        state.usage->variables[id] |= state.usage->bare_variables[id];
}
