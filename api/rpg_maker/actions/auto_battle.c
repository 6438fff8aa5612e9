// Actors with the Auto Battle flag. The engine tries each usable skill on each target, with its variance but without a
// critical hit, and takes the one that moves the largest share of HP, plus a random fraction. Here the skill is drawn
// by its worth, and then its target by a second trial.
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

const char *tb_rpg_is_automatic(tb_rpg_translation *t)
{
    return tb_rpg_trait(t, "a", TB_RPG_TRAIT_FLAG, TB_RPG_FLAG_AUTO_BATTLE);
}

static bool is_hostile(tb_rpg_scope scope)
{
    return (scope >= TB_RPG_ONE_FOE && scope <= TB_RPG_FOUR_RANDOM_FOES) || scope == TB_RPG_EVERYONE;
}

static bool changes_hp(const tb_rpg_usable *skill)
{
    return skill->damage_type == TB_RPG_HP_DAMAGE || skill->damage_type == TB_RPG_HP_RECOVERY ||
           skill->damage_type == TB_RPG_HP_DRAIN;
}

static const char *worth_on(tb_rpg_translation *t, const tb_rpg_usable *skill, const char *u)
{
    const char *value = tb_rpg_damage_value(t, skill, skill->formula.value, "0");
    const char *share = is_hostile(skill->scope) ? "%s / max(b.hp, 1)" : "min(-%s, b.max_hp - b.hp) / b.max_hp";
    tb_rpg_shared(t, tb_rpg_code(t, "%s_worth_on(b)", skill->name), tb_rpg_code(t, share, value));
    return tb_rpg_code(t, "%s_worth_on(%s)", skill->name, u);
}

static const char *worth(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    tb_rpg_scope scope = skill->scope;
    bool is_for_all = scope == TB_RPG_ALL_FOES || scope == TB_RPG_ALL_ALLIES || scope == TB_RPG_ALL_DEAD_ALLIES ||
                      scope >= TB_RPG_THE_WHOLE_SIDE;
    const char *side = is_hostile(scope) ? "foes" : tb_rpg_is_for_the_dead(scope) ? "fallen(allies)" : "allies";
    const char *total = scope == TB_RPG_THE_USER ? worth_on(t, skill, "a")
                                                 : tb_rpg_code(t, "%s(%s, %s)", is_for_all ? "sum" : "highest", side,
                                                               worth_on(t, skill, "it"));
    const char *strikes = tb_rpg_strike_count(t, skill);
    total = tb_rpg_times(t, total, strchr(strikes, '+') ? tb_rpg_code(t, "(%s)", strikes) : strikes);
    return tb_rpg_code(t, "worth = %s; worth > 0 ? worth + uniform(0, 1) : 0", total);
}

static const tb_value *best_target(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    tb_value *selector = tb_object(t->arena);
    tb_rpg_put_text(t, selector, "side", is_hostile(skill->scope) ? "foes" : "allies");
    if (tb_rpg_is_for_the_dead(skill->scope))
        tb_put(t->arena, selector, "down", tb_boolean(true));
    tb_rpg_put_text(t, selector, "highest", worth_on(t, skill, "b"));
    tb_put(t->arena, selector, "fixed", tb_boolean(true));
    return selector;
}

static const char *aimed_at_best(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    if (!tb_rpg_needs_choice_of_target(skill->scope))
        return skill->name;
    const char *name = tb_rpg_code(t, "automatic_%s", skill->name);
    if (!tb_get(t->actions, name))
        tb_rpg_put_retargeted(t, skill, name, best_target(t, skill));
    return name;
}

// The engine runs a formula as it tries it, so whatever that changes would change as the actor chooses.
static const char *refusal(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    return tb_rpg_not_translated(t, tb_rpg_code(t, "%s_auto_battle", skill->name),
                                 TB_PHRASE("Auto Battle's trial of a damage formula that changes the battle"),
                                 tb_rpg_place(t, TB_RPG_SKILLS, skill->id), "formulas");
}

static void add_option(tb_rpg_translation *t, tb_value *options, int id)
{
    if (!tb_rpg_is_for_battle(tb_rpg_row(t->project, TB_RPG_SKILLS, id)))
        return;
    const tb_rpg_usable *skill = tb_rpg_usable_of(t, TB_RPG_SKILLS, id);
    if (!changes_hp(skill) || !skill->scope)
        return;
    tb_value *option = tb_object(t->arena);
    tb_rpg_put_text(t, option, "action", skill->formula.is_script ? skill->name : aimed_at_best(t, skill));
    tb_rpg_put_text(t, option, "weight",
                    skill->formula.is_script ? tb_rpg_code(t, "%s; 1", refusal(t, skill)) : worth(t, skill));
    if (id == TB_RPG_GUARD_SKILL)
        tb_rpg_put_text(t, option, "when", tb_rpg_knows_skill(t, "a", id));
    tb_append(t->arena, options, option);
}

// Where nothing is worth anything, MV does nothing, and MZ attacks at random.
void tb_rpg_add_automatic_rules(tb_rpg_translation *t, tb_value *policy, const char *when)
{
    tb_value *options = tb_list(t->arena);
    for (int id = 1; id < t->project->tables[TB_RPG_SKILLS]->count; id++)
        if (t->repertoire->party_skills[id] || !tb_same_text(tb_rpg_is_attack(t, id), "0"))
            add_option(t, options, id);
    if (options->count) {
        tb_value *rule = tb_object(t->arena);
        tb_rpg_put_text(t, rule, "when", tb_same_text(when, "1") ? "" : when);
        tb_put(t->arena, rule, "use", options);
        tb_rpg_put_number(t, rule, "within", 0);
        tb_append(t->arena, policy, rule);
    }
    if (tb_rpg_is_mz(t))
        tb_rpg_add_rule(t, policy, when, tb_rpg_confused_action(t));
}
