// Force Action. The engine makes the forced battler the one whose turn it is, so whoever was acting loses the rest of
// its turn, and a battle that was between turns is in one again (pages.c). MZ ends the actions of both at once. MV
// never ends those of the one who was acting, and ends those of the last one forced when no event is left to run.
#include "base/message.h"
#include "rpg_maker/actions.h"
#include "rpg_maker/events/commands.h"

const char *tb_rpg_forced_turn(tb_rpg_translation *t)
{
    bool is_noted = !tb_rpg_is_mz(t) && (!t->project->version || t->project->version >= 10600);
    return is_noted && t->events->usage.forces ? tb_rpg_fight_value(t, "turn_was_forced") : NULL;
}

static const char *note_forced_turn(tb_rpg_translation *t, int truth)
{
    return tb_rpg_forced_turn(t) ? tb_rpg_code(t, "%s = %d", tb_rpg_forced_turn(t), truth) : "";
}

const char *tb_rpg_forget_forced_turn(tb_rpg_translation *t)
{
    const char *forgetting = tb_rpg_is_mz(t) ? "" : tb_rpg_code(t, "%s = nobody", tb_rpg_fight_unit(t, "cut_short"));
    return tb_rpg_join(t, note_forced_turn(t, 0), "; ", forgetting);
}

const char *tb_rpg_cut_short(tb_rpg_translation *t, const char *u)
{
    bool is_possible = t->events->usage.forces && !tb_rpg_is_mz(t);
    return is_possible ? tb_rpg_code(t, "%s == %s", tb_rpg_fight_unit(t, "cut_short"), u) : NULL;
}

static const char *take_over_the_turn(tb_rpg_translation *t)
{
    tb_rpg_block block = {0};
    tb_rpg_add(t, &block, "interrupt(acting)");
    tb_rpg_add(t, &block,
               tb_rpg_is_mz(t) ? tb_rpg_when(t, "acting != nobody", tb_rpg_end_actions(t, "acting"))
                               : tb_rpg_code(t, "%s = acting", tb_rpg_fight_unit(t, "cut_short")));
    tb_rpg_add(t, &block, note_forced_turn(t, 1));
    tb_rpg_add(t, &block, tb_rpg_code(t, "%s = %d", tb_rpg_fight_value(t, "phase"), TB_RPG_IN_TURN));
    return tb_rpg_own_formula(t, "take_over_the_turn", tb_rpg_block_text(t, block));
}

// With time progress, a battler who is left with actions that it did not take never acts again.
static const char *refuse_if_stranded(const tb_rpg_command *command, const char *u)
{
    tb_rpg_translation *t = command->t;
    const char *extra = tb_rpg_trait(t, "acting", TB_RPG_TRAIT_ACTION_TIMES, 0);
    if (!tb_rpg_has_time_progress(t) || *extra == '0')
        return "";
    tb_rpg_site site = {tb_rpg_code(t, "%s.turn", command->site.id), command->site.where};
    const char *what = TB_PHRASE("an action forced during another's turn of several actions in a time-progress battle");
    return tb_rpg_when(t, tb_rpg_code(t, "acting != %s && %s > 0", u, extra),
                       tb_rpg_refuse_if_reached(t, site, what, "commands"));
}

static const char *force_one(const tb_rpg_command *command, const char *u)
{
    tb_rpg_translation *t = command->t;
    tb_rpg_block block = {0};
    tb_rpg_add(t, &block, refuse_if_stranded(command, u));
    tb_rpg_add(t, &block, take_over_the_turn(t));
    tb_rpg_add(t, &block,
               tb_rpg_force_action(t, u, tb_rpg_integer_at(command->parameters, 2),
                                   tb_rpg_integer_at(command->parameters, 3)));
    tb_rpg_add(t, &block,
               tb_rpg_is_mz(t) ? tb_rpg_end_actions(t, u)
                               : tb_rpg_code(t, "%s = %s", tb_rpg_fight_unit(t, "last_forced"), u));
    return tb_rpg_when(t, tb_rpg_code(t, "standing(%s)", u), tb_rpg_block_text(t, block));
}

// All lose their turns, and only the last acts. With time progress the others are left with actions not taken.
static const char *force_all(const tb_rpg_command *command, const char *side)
{
    tb_rpg_translation *t = command->t;
    const char *script = tb_rpg_code(
        t, "last = nobody; each (%s) { interrupt(it); last = it }; fight.chosen = last; %s; fight.chosen = nobody",
        side, force_one(command, tb_rpg_fight_unit(t, "chosen")));
    if (!tb_rpg_has_time_progress(t))
        return script;
    tb_rpg_site site = {tb_rpg_code(t, "%s.all", command->site.id), command->site.where};
    const char *refusal = tb_rpg_refuse_if_reached(
        t, site, TB_PHRASE("an action forced on several battlers at once in a time-progress battle"), "commands");
    return tb_rpg_code(t, "if (count(%s) > 1) { %s }; %s", side, refusal, script);
}

// The engine has a hidden enemy act unseen.
static const char *refuse_if_hidden(const tb_rpg_command *command, const char *u)
{
    tb_rpg_translation *t = command->t;
    if (!t->events->usage.hides_battlers)
        return "";
    return tb_rpg_when(t, tb_rpg_code(t, "%s != nobody && !present(%s)", u, u),
                       tb_rpg_refuse_if_reached(t, command->site,
                                                TB_PHRASE("an action forced on a battler who is not in the battle"),
                                                "commands"));
}

static const char *force_enemies(const tb_rpg_command *command, int index)
{
    tb_rpg_translation *t = command->t;
    tb_rpg_block block = {0};
    for (int i = 0; i < command->members; i++)
        if (index < 0 || index == i)
            tb_rpg_add(t, &block, refuse_if_hidden(command, tb_rpg_member(t, i)));
    tb_rpg_add(t, &block, index < 0 ? force_all(command, "enemy") : force_one(command, tb_rpg_member(t, index)));
    return tb_rpg_block_text(t, block);
}

const char *tb_rpg_force(const tb_rpg_command *command)
{
    tb_rpg_translation *t = command->t;
    bool is_actor = tb_rpg_integer_at(command->parameters, 0) != 0;
    int which = tb_rpg_integer_at(command->parameters, 1), skill = tb_rpg_integer_at(command->parameters, 2);
    if (is_actor ? which && !tb_rpg_row(t->project, TB_RPG_ACTORS, which) : which >= command->members)
        return "";
    if (!tb_rpg_row(t->project, TB_RPG_SKILLS, skill))
        return tb_rpg_omit(command, TB_PHRASE("a forced skill that does not exist"), "commands");
    if (is_actor && which && !tb_rpg_actor(t, which))
        return tb_rpg_omit(command,
                           tb_message(t->arena, "an action forced on %s, who is not in `party`",
                                      tb_rpg_place(t, TB_RPG_ACTORS, which)),
                           "commands");
    command->event->effects |= TB_RPG_FORCES;
    tb_rpg_note_usable_events(t, &command->event->reserves, tb_rpg_row(t->project, TB_RPG_SKILLS, skill));
    if (!is_actor)
        return force_enemies(command, which);
    if (!which)
        return force_all(command, "player");
    return tb_rpg_join(t, refuse_if_hidden(command, tb_rpg_actor(t, which)), "; ",
                       force_one(command, tb_rpg_actor(t, which)));
}
