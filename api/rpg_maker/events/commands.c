// The commands that change battlers, the party or the battle itself.
#include "rpg_maker/events/commands.h"

#include "base/text.h"

const char *tb_rpg_text_at(const tb_value *list, int index)
{
    return index < list->count && list->items[index]->type == TB_TEXT ? list->items[index]->text : "";
}

static int parameter(const tb_rpg_command *command, int index)
{
    return tb_rpg_integer_at(command->parameters, index);
}

int tb_rpg_amount_place(int code)
{
    if (code == TB_RPG_CHANGE_ITEMS || code == TB_RPG_ENEMY_HP || code == TB_RPG_ENEMY_MP || code == TB_RPG_ENEMY_TP)
        return 1;
    if (code == TB_RPG_ACTOR_HP || code == TB_RPG_ACTOR_MP || code == TB_RPG_ACTOR_TP)
        return 2;
    return code == TB_RPG_ACTOR_PARAMETER ? 3 : -1;
}

bool tb_rpg_names_actors(int code)
{
    return (code >= TB_RPG_ACTOR_HP && code <= TB_RPG_ACTOR_SKILL) || code == TB_RPG_ACTOR_TP;
}

bool tb_rpg_hurts_actors(int code, const tb_value *parameters)
{
    bool takes_away = tb_rpg_integer_at(parameters, 2) != 0, is_variable = tb_rpg_integer_at(parameters, 3) != 0;
    return code == TB_RPG_ACTOR_STATE ? !takes_away : code == TB_RPG_ACTOR_HP && (takes_away || is_variable);
}

const char *tb_rpg_omit(const tb_rpg_command *command, const char *what, const char *group)
{
    return tb_rpg_not_translated(command->t, command->site.id, what, command->site.where, group);
}

static const char *omit_command(const tb_rpg_command *command, const char *name)
{
    return tb_rpg_omit(command, tb_message(command->t->arena, "the event command %s", name), "commands");
}

static const char *amount_of(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int place = tb_rpg_amount_place(command->code), number = parameter(command, place + 2);
    bool decreases = parameter(command, place) != 0;
    if (parameter(command, place + 1))
        return tb_rpg_code(t, "%s%s", decreases ? "-" : "", tb_rpg_variable(t, number));
    return tb_rpg_code(t, "%d", decreases ? -number : number);
}

static const char *change_hp(const tb_rpg_command *command, const char *u)
{
    tb_rpg_translation *t = command->t;
    const char *amount = amount_of(command);
    if (!parameter(command, tb_rpg_amount_place(command->code) + 3) && strchr("-f", *amount))
        amount = tb_rpg_code(t, "max(%s, 1 - %s)", amount, tb_rpg_property(t, u, "hp"));
    return tb_rpg_when(t, tb_rpg_code(t, "standing(%s)", u), tb_rpg_gain(t, u, "hp", amount));
}

static const char *change_state(const tb_rpg_command *command, const char *u, int place)
{
    tb_rpg_translation *t = command->t;
    int state = parameter(command, place + 1);
    return parameter(command, place) ? tb_rpg_remove_state(t, u, state) : tb_rpg_add_state(t, u, state);
}

static const char *change_battler(const tb_rpg_command *command, const char *u)
{
    tb_rpg_translation *t = command->t;
    int second = parameter(command, 1), third = parameter(command, 2);
    switch (command->code) {
    case TB_RPG_ACTOR_HP:
    case TB_RPG_ENEMY_HP:
        return change_hp(command, u);
    case TB_RPG_ACTOR_MP:
    case TB_RPG_ENEMY_MP:
        return tb_rpg_gain(t, u, "mp", amount_of(command));
    case TB_RPG_ACTOR_TP:
    case TB_RPG_ENEMY_TP:
        return tb_rpg_gain(t, u, "tp", amount_of(command));
    case TB_RPG_ACTOR_STATE:
        return change_state(command, u, 2);
    case TB_RPG_ENEMY_STATE:
        return change_state(command, u, 1);
    case TB_RPG_ACTOR_RECOVERY:
    case TB_RPG_ENEMY_RECOVERY:
        return tb_rpg_recover_all(t, u);
    case TB_RPG_ACTOR_PARAMETER:
        return third >= 0 && third < TB_RPG_PARAMETER_COUNT ? tb_rpg_add_param(t, u, third, amount_of(command)) : "";
    case TB_RPG_ACTOR_SKILL:
        return third ? omit_command(command, TB_PHRASE("Change Skill, to forget one"))
                     : tb_rpg_learn_skill(t, u, parameter(command, 3));
    case TB_RPG_ACTOR_EXP:
        return omit_command(command, TB_PHRASE("Change EXP"));
    case TB_RPG_ACTOR_LEVEL:
        return omit_command(command, TB_PHRASE("Change Level"));
    case TB_RPG_APPEAR:
        return tb_rpg_code(t, "summon(%s)", u);
    default:
        tb_rpg_note_form(t, command->event, second);
        return tb_rpg_transform(t, u, second);
    }
}

static const char *for_each(const tb_rpg_command *command, const char *side)
{
    const char *change = change_battler(command, "it");
    return tb_rpg_does_nothing(change) ? "" : tb_rpg_code(command->t, "each (present(%s)) { %s }", side, change);
}

// What happens to an actor outside the party is left out, and so is whatever then reads it.
static const char *change_actors(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int id = parameter(command, 1);
    bool hurts = tb_rpg_hurts_actors(command->code, command->parameters);
    const bool *watched = t->events->usage.watched_actors;
    if (!parameter(command, 0) && tb_rpg_actor(t, id))
        return change_battler(command, tb_rpg_actor(t, id));
    if (!parameter(command, 0) && id)
        return hurts && id > 0 && id < TB_RPG_MOST_VALUES && watched[id]
                   ? tb_rpg_code(t, "%s = 1", tb_rpg_hurt_in_absence(t, id))
                   : "";
    if (!parameter(command, 0))
        return for_each(command, "player");
    const char *change = change_battler(command, "it"), *chosen = tb_rpg_variable(t, id);
    if (tb_rpg_does_nothing(change))
        return "";
    const char *is_chosen = tb_rpg_code(t, "chosen == 0 || chosen == %s", tb_rpg_property(t, "it", "actor_id"));
    const char *script =
        tb_rpg_code(t, "chosen = %s; each (present(player)) { if (%s) { %s } }", chosen, is_chosen, change);
    return hurts && watched[0] ? tb_rpg_code(t, "%s; if (count(present(player), %s) == 0) { %s = 1 }", script,
                                             is_chosen, tb_rpg_hurt_in_absence(t, 0))
                               : script;
}

// No group has the members who are hidden, so where there may be any, each is named.
static const char *change_enemies(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int index = parameter(command, 0);
    if (index >= 0)
        return index < command->members ? change_battler(command, tb_rpg_member(t, index)) : "";
    if (command->code == TB_RPG_ENEMY_HP || !t->events->usage.hides_battlers)
        return for_each(command, "enemy");
    tb_rpg_block block = {0};
    for (int i = 0; i < command->members; i++)
        tb_rpg_add(t, &block, change_battler(command, tb_rpg_member(t, i)));
    return tb_rpg_block_text(t, block);
}

// An item that no battle can use or ask about need not be counted.
static const char *change_items(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int item = parameter(command, 0);
    if (!tb_rpg_row(t->project, TB_RPG_ITEMS, item))
        return "";
    const char *count = tb_rpg_item_count(t, item);
    return tb_rpg_code(t, "%s = clamp(%s + %s, 0, 99)", count, count, amount_of(command));
}

static const char *change_party(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int actor = parameter(command, 0);
    bool is_in_party = tb_rpg_actor(t, actor) != NULL, leaves = parameter(command, 1) != 0;
    bool changes = leaves ? is_in_party : !is_in_party || parameter(command, 2);
    return changes && tb_rpg_row(t->project, TB_RPG_ACTORS, actor)
               ? omit_command(command, TB_PHRASE("Change Party Member"))
               : "";
}

// The engine goes on to declare a victory or a defeat, if there is one.
static const char *end_battle(const tb_rpg_command *command)
{
    const char *is_over = tb_rpg_fight_value(command->t, "is_over");
    if (command->code == TB_RPG_GAME_OVER)
        return tb_rpg_code(command->t, "end('loss'); %s = 1", is_over);
    return tb_rpg_code(command->t, "if (%s) { end('fled'); %s = 1 }", tb_rpg_battle_goes_on(command->t), is_over);
}

static const char *call_plugin(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    const char *first = tb_rpg_text_at(command->parameters, 0);
    bool is_mz = command->code == TB_RPG_MZ_PLUGIN_COMMAND;
    const char *name =
        is_mz ? tb_rpg_text_at(command->parameters, 1) : tb_copy_text(t->arena, first, strcspn(first, " "));
    if (!tb_rpg_plugin_command_matters(t, is_mz ? first : NULL, name))
        return "";
    return tb_rpg_omit(command, tb_message(t->arena, "the plugin command %s", tb_shortened(t->arena, name)), "plugins");
}

const char *tb_rpg_script_statement(const tb_rpg_command *command, const char *source)
{
    const char *statement =
        tb_rpg_event_script(command->t, source, TB_RPG_AS_COMMAND, command->sure_members, command->site);
    return statement ? statement : tb_rpg_omit(command, TB_PHRASE("a script"), "scripts");
}

static const char *omit_if(const tb_rpg_command *command, bool matters, const char *name)
{
    return matters ? omit_command(command, name) : "";
}

static const char *change_what_is_not_followed(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    int first = parameter(command, 0);
    switch (command->code) {
    case TB_RPG_INPUT_NUMBER:
        return omit_if(command, tb_rpg_variable_matters(t, first), TB_PHRASE("Input Number"));
    case TB_RPG_SELECT_ITEM:
        return omit_if(command, tb_rpg_variable_matters(t, first), TB_PHRASE("Select Item"));
    case TB_RPG_LOCATION_INFO:
        return omit_if(command, tb_rpg_variable_matters(t, first), TB_PHRASE("Get Location Info"));
    case TB_RPG_TIMER: // which aborts the battle when it runs out
        return omit_if(command, first == 0, TB_PHRASE("Control Timer"));
    case TB_RPG_CHANGE_WEAPONS:
    case TB_RPG_CHANGE_ARMORS:
        return omit_if(command,
                       (parameter(command, 1) || parameter(command, 2)) && parameter(command, 4) &&
                           !tb_same_text(tb_rpg_wears(t, "it", command->code == TB_RPG_CHANGE_WEAPONS, first), "0"),
                       TB_PHRASE("Change Weapons or Armors, with those that are worn"));
    case TB_RPG_ACTOR_EQUIPMENT:
        return omit_if(command, tb_rpg_actor(t, first) != NULL, TB_PHRASE("Change Equipment"));
    case TB_RPG_ACTOR_CLASS:
        return omit_if(command, tb_rpg_actor(t, first) != NULL, TB_PHRASE("Change Class"));
    case TB_RPG_TRANSFER: // which waits for the battle to end, so that it never does
        return omit_command(command, TB_PHRASE("Transfer Player"));
    case TB_RPG_TITLE_SCREEN:
        return omit_command(command, TB_PHRASE("Return to Title Screen"));
    default:
        return "";
    }
}

static const char *call_common_event(const tb_rpg_command *command)
{
    tb_rpg_event called = tb_rpg_common_event(command->t, parameter(command, 0));
    if (!called.script)
        return tb_rpg_omit(command, TB_PHRASE("common events that call themselves, or one another too deeply"),
                           "commands");
    tb_rpg_include_event(command->t, command->event, called);
    return called.script;
}

const char *tb_rpg_command_statement(const tb_rpg_command *command)
{
    int code = command->code;
    if (tb_rpg_names_actors(code))
        return change_actors(command);
    if ((code >= TB_RPG_ENEMY_HP && code <= TB_RPG_TRANSFORM) || code == TB_RPG_ENEMY_TP)
        return change_enemies(command);
    switch (code) {
    case TB_RPG_COMMON_EVENT:
        return call_common_event(command);
    case TB_RPG_SET_SWITCHES:
        return tb_rpg_set_switches(command);
    case TB_RPG_SET_VARIABLES:
        return tb_rpg_set_variables(command);
    case TB_RPG_CHANGE_ITEMS:
        return change_items(command);
    case TB_RPG_CHANGE_PARTY:
        return change_party(command);
    case TB_RPG_FORCE_ACTION:
        return tb_rpg_force(command);
    case TB_RPG_ABORT:
    case TB_RPG_GAME_OVER:
        return end_battle(command);
    case TB_RPG_MV_PLUGIN_COMMAND:
    case TB_RPG_MZ_PLUGIN_COMMAND:
        return call_plugin(command);
    default:
        return change_what_is_not_followed(command);
    }
}
