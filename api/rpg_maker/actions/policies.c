// How battlers choose: an enemy by its action patterns, and the party by learning or by the modes.
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/rules.h"
#include "rpg_maker/actions/repertoire.h"
#include "rpg_maker/events.h"
#include "rpg_maker/time_progress.h"

enum condition { ALWAYS, TURN, HP, MP, STATE, PARTY_LEVEL, SWITCH };
enum { RATINGS_WITHIN = 2 };

static const double novice_mistakes = 0.3;

static void note_block(tb_rpg_translation *t, tb_value *block)
{
    *TB_PUSH(t->arena, t->repertoire->blocks, t->repertoire->block_count) = block;
}

// As actions are chosen, MV has yet to count the coming turn, and MZ has counted it.
static const char *turn_condition(const tb_rpg_translation *t, int first, int period)
{
    const char *count = tb_rpg_has_time_progress(t) ? "rounds_of(a)" : tb_rpg_is_mz(t) ? "turn" : "(turn - 1)";
    if (!period)
        return tb_rpg_code(t, "%s == %d", count, first);
    return tb_rpg_code(t, "%s >= %d && %s %% %d == %d", count, first > 1 ? first : 1, count, period, first % period);
}

static const char *rate_condition(tb_rpg_translation *t, const char *property, double low, double high)
{
    const char *rate = tb_rpg_property(t, "a", property);
    return tb_rpg_both(t, low > 0 ? tb_rpg_code(t, "%s >= %s", rate, tb_rpg_numeral(t, low)) : "1",
                       high < 1 ? tb_rpg_code(t, "%s <= %s", rate, tb_rpg_numeral(t, high)) : "1");
}

static const char *condition_of(tb_rpg_translation *t, const tb_value *pattern)
{
    int first = tb_rpg_integer(pattern, "conditionParam1");
    enum condition type = (enum condition)tb_rpg_integer(pattern, "conditionType");
    switch (type) {
    case TURN:
        return turn_condition(t, first, tb_rpg_integer(pattern, "conditionParam2"));
    case HP:
    case MP:
        return rate_condition(t, type == HP ? "hp_rate" : "mp_rate", tb_rpg_number(pattern, "conditionParam1"),
                              tb_rpg_number(pattern, "conditionParam2"));
    case STATE:
        return tb_rpg_has_state(t, "a", first);
    case PARTY_LEVEL:
        return tb_rpg_code(t, "highest(present(player), %s) >= %d", tb_rpg_property(t, "it", "level"), first);
    case SWITCH:
        return tb_rpg_switch(t, first);
    default:
        return "1";
    }
}

// A weight must be positive to count, and only the differences between ratings matter.
static double lift_for(const tb_value *patterns)
{
    double lift = 0;
    for (int i = 0; i < patterns->count; i++)
        if (tb_rpg_number(patterns->items[i], "rating") + lift < 1)
            lift = 1 - tb_rpg_number(patterns->items[i], "rating");
    return lift;
}

void tb_rpg_put_enemy_conduct(tb_rpg_translation *t, int enemy, tb_value *block)
{
    const tb_value *patterns = tb_rpg_list(tb_rpg_row(t->project, TB_RPG_ENEMIES, enemy), "actions");
    tb_value *options = tb_list(t->arena), *policy = tb_list(t->arena);
    double lift = lift_for(patterns);
    note_block(t, block);
    for (int i = 0; i < patterns->count; i++) {
        int skill = tb_rpg_integer(patterns->items[i], "skillId");
        const char *when = condition_of(t, patterns->items[i]);
        if (!tb_rpg_is_for_battle(tb_rpg_row(t->project, TB_RPG_SKILLS, skill)) || tb_same_text(when, "0"))
            continue;
        tb_value *option = tb_object(t->arena);
        tb_rpg_put_text(t, option, "action", tb_rpg_use_skill(t, skill));
        tb_rpg_put_number(t, option, "weight", tb_rpg_number(patterns->items[i], "rating") + lift);
        tb_rpg_put_text(t, option, "when", tb_same_text(when, "1") ? "" : when);
        tb_append(t->arena, options, option);
    }
    if (options->count == 1 && !tb_get(options->items[0], "when")) {
        tb_append(t->arena, policy, tb_get(options->items[0], "action"));
    } else if (options->count) {
        tb_value *rule = tb_object(t->arena);
        tb_put(t->arena, rule, "use", options);
        tb_rpg_put_number(t, rule, "within", RATINGS_WITHIN);
        tb_append(t->arena, policy, rule);
    }
    tb_put(t->arena, block, "policy", policy);
}

typedef struct command {
    tb_rpg_table table;
    int id;
} command;

typedef struct menu {
    command commands[TB_MOST_LEARNED_ACTIONS + 1]; // one more shows that there are too many
    int count;
} menu;

// The party does not flee.
static void offer(const tb_rpg_translation *t, menu *offered, tb_rpg_table table, int id)
{
    const tb_value *row = tb_rpg_row(t->project, table, id);
    if (!tb_rpg_is_for_battle(row) || tb_rpg_has_effect(row, TB_RPG_ESCAPE))
        return;
    for (int i = 0; i < offered->count; i++)
        if (offered->commands[i].table == table && offered->commands[i].id == id)
            return;
    if (offered->count < TB_COUNT(offered->commands))
        offered->commands[offered->count++] = (command){table, id};
}

// Stands for the commands that there is no room for. It refuses the fights in which the actor learns, and once waived
// it is never available.
static const char *other_commands(tb_rpg_translation *t, int actor)
{
    const char *name = tb_rpg_code(t, "actor%d_other_skills", actor);
    const char *what = tb_message(t->arena, "a learned player's choice of skills and items beyond the first %d",
                                  TB_MOST_LEARNED_ACTIONS - 1);
    tb_value *action = tb_object(t->arena);
    tb_rpg_put_text(t, action, "when",
                    tb_rpg_not_translated(t, tb_rpg_code(t, "actor%d.skills", actor), what,
                                          tb_rpg_place(t, TB_RPG_ACTORS, actor), "skills"));
    tb_rpg_put_text(t, action, "effect", "0");
    tb_put(t->arena, t->actions, name, action);
    return name;
}

static void name_commands(tb_rpg_translation *t, int actor, const menu *offered, tb_value *names)
{
    bool fits = offered->count <= TB_MOST_LEARNED_ACTIONS;
    for (int i = 0; i < (fits ? offered->count : TB_MOST_LEARNED_ACTIONS - 1); i++) {
        command it = offered->commands[i];
        tb_append(t->arena, names, tb_text(t->arena, tb_rpg_usable_of(t, it.table, it.id)->name));
    }
    if (!fits)
        tb_append(t->arena, names, tb_text(t->arena, other_commands(t, actor)));
}

static bool is_always_automatic(tb_rpg_translation *t, int actor)
{
    return tb_rpg_own_trait(t, TB_RPG_ACTORS, actor, TB_RPG_TRAIT_FLAG, TB_RPG_FLAG_AUTO_BATTLE) != 0;
}

void tb_rpg_put_actor_conduct(tb_rpg_translation *t, int actor, tb_value *block)
{
    tb_value *names = tb_list(t->arena), *policy = tb_object(t->arena);
    tb_rpg_ids attacks = t->repertoire->attack_skills, skills = tb_rpg_actor_skills(t, actor);
    note_block(t, block);
    if (is_always_automatic(t, actor)) {
        tb_rpg_add_automatic_rules(t, names, "1");
        tb_put(t->arena, block, "policy", names);
        return;
    }
    menu offered = {0};
    for (int i = 0; i < attacks.count; i++)
        offer(t, &offered, TB_RPG_SKILLS, attacks.items[i]);
    offer(t, &offered, TB_RPG_SKILLS, TB_RPG_GUARD_SKILL);
    for (int i = 0; i < skills.count; i++)
        offer(t, &offered, TB_RPG_SKILLS, skills.items[i]);
    for (int i = 0; i < t->options->items.count; i++)
        offer(t, &offered, TB_RPG_ITEMS, t->options->items.items[i].id);
    name_commands(t, actor, &offered, names);
    tb_put(t->arena, policy, "learned", names);
    tb_put(t->arena, block, "policy", names->count ? policy : names);
}

void tb_rpg_add_rule(const tb_rpg_translation *t, tb_value *policy, const char *when, const char *action)
{
    tb_value *rule = tb_object(t->arena);
    tb_rpg_put_text(t, rule, "when", when);
    tb_rpg_put_text(t, rule, "use", action);
    tb_append(t->arena, policy, tb_same_text(when, "1") ? tb_get(rule, "use") : rule);
}

// A confused actor takes no command, so it has no target even if it comes to before it acts.
static const tb_value *attack_only(tb_rpg_translation *t)
{
    tb_value *policy = tb_list(t->arena);
    const tb_rpg_ids *attacks = &t->repertoire->attack_skills;
    const char *is_automatic = tb_rpg_is_automatic(t), *obeys = tb_rpg_negation(t, is_automatic);
    for (int i = 0; i < attacks->count; i++)
        tb_rpg_use_skill(t, attacks->items[i]); // which may confuse
    bool confuses = t->repertoire->confused_action != NULL;
    if (!tb_same_text(is_automatic, "0"))
        tb_rpg_add_automatic_rules(t, policy, is_automatic);
    if (confuses)
        tb_rpg_add_rule(t, policy, tb_rpg_code(t, "%s > 0", tb_rpg_property(t, "a", "restriction")),
                        t->repertoire->confused_action);
    for (int i = 0; i < attacks->count; i++)
        tb_rpg_add_rule(t, policy, tb_rpg_both(t, obeys, tb_rpg_is_attack(t, attacks->items[i])),
                        tb_rpg_use_skill(t, attacks->items[i]));
    return policy;
}

void tb_rpg_put_modes(tb_rpg_translation *t)
{
    tb_value *attacking = tb_object(t->arena), *novice = tb_object(t->arena);
    tb_put(t->arena, attacking, "player.*.policy", attack_only(t));
    for (int i = 0; i < t->party_count; i++)
        if (!is_always_automatic(t, t->party[i]))
            tb_rpg_put_number(t, novice, tb_rpg_code(t, "units.actor%d.mistakes", t->party[i]), novice_mistakes);
    tb_put(t->arena, t->modes, "attack_only", attacking);
    tb_put(t->arena, t->modes, "novice", novice);
}
