// Rules that were written to do something and cannot: scripts, revivals, priorities, and changes that come too late.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/labels.h"
#include "games/battle/read/mentions.h"

static bool is_constant(const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_BLOCK)
        return syntax->count == 0 || (syntax->count == 1 && is_constant(syntax->parts[0]));
    return syntax->kind == TB_SYNTAX_NUMBER;
}

typedef struct script {
    const tb_formula *formula;
    const tb_action *binds_for;      // if it is that action's `before` or `on_hit`
    bool has_amount;                 // it is an `on_damage`
    bool a_may_be_out, b_may_be_out; // of HP, as it starts
} script;

static const char *owner_of(const tb_rules *rules, const char *name)
{
    for (int i = 0; i < rules->team_count; i++)
        if (strcmp(rules->team_names[i], name) == 0)
            return "team";
    if (tb_find_text(&rules->fight_names, name) >= 0)
        return "fight";
    int stat = tb_find_stat(rules, name);
    return stat >= 0 && rules->stat_is_given[stat] ? "a" : NULL;
}

static bool is_read_later(const tb_rules *rules, const tb_action *action, const char *name)
{
    return tb_action_says(action, TB_PHASE_BEFORE + 1, TB_PHASE_AFTER, tb_reads, name) ||
           tb_is_asked_after(tb_find_labels(rules, rules->library.texts.arena), name);
}

static void refuse_variable_for_stat(const tb_rules *rules, script it, const tb_syntax *syntax, tb_error *error)
{
    for (int i = 0; i < syntax->count && !tb_failed(error); i++)
        refuse_variable_for_stat(rules, it, syntax->parts[i], error);
    if (syntax->kind != TB_SYNTAX_ASSIGN || syntax->parts[0]->kind != TB_SYNTAX_NAME)
        return;
    const char *name = syntax->parts[0]->text, *owner = owner_of(rules, name);
    if (owner && !(it.has_amount && strcmp(name, "amount") == 0) && !tb_reads(it.formula, name) &&
        !(it.binds_for && is_read_later(rules, it.binds_for, name)))
        tb_fail(error, "invalid_formula", it.formula->path,
                "'%.100s' alone is a new variable, which nothing reads; to change the game, assign to %s.%.100s", name,
                owner, name);
}

static void check_script(tb_rule_mentions *mentions, script it, tb_error *error)
{
    if (!it.formula || is_constant(it.formula->root))
        return;
    tb_deeds deeds = tb_deeds_of(mentions, it.formula);
    const char *path = it.formula->path;
    refuse_variable_for_stat(mentions->rules, it, it.formula->root, error);
    if (!deeds.changes && !(it.binds_for && deeds.binds) && !(it.has_amount && tb_assigns(it.formula, "amount")))
        tb_fail(error, "invalid_formula", path,
                "this script changes nothing; assign to a stat (a.hp -= 3) or, in on_damage itself, to `amount`");
    if (deeds.revives_with_nothing)
        tb_fail(
            error, "invalid_formula", path,
            "revive() takes an amount of HP, and this rounds to none; for a share write revive(b, b.max_hp * 0.25)");
    if (deeds.hurts || mentions->rules->has_undying || mentions->rules->has_reactions)
        return;
    if (deeds.revives_a && !it.a_may_be_out)
        tb_fail(error, "invalid_formula", path,
                "`a` always has HP here, so revive() can never act; to survive a blow, write amount = min(amount, "
                "a.hp - 1) in on_damage, and to raise an ally, give an action \"target\": {\"side\": \"allies\", "
                "\"down\": true} and \"effect\": \"revive(b, 10)\"");
    if (deeds.revives_b && !it.b_may_be_out)
        tb_fail(error, "invalid_formula", path,
                "`b` always has HP here, so revive() can never act; give the action \"target\": {\"side\": \"allies\", "
                "\"down\": true}, and call revive() in its `effect`");
}

static bool may_hurt(tb_rule_mentions *mentions, const tb_action *action)
{
    bool hurts = action->is_relentless || tb_deeds_of(mentions, action->on_hit).hurts || action->damage ||
                 tb_deeds_of(mentions, action->before).hurts || tb_deeds_of(mentions, action->effect).hurts;
    for (int i = 0; i < action->cost_count; i++) {
        int stat = action->costs[i].stat ? tb_find_stat(mentions->rules, action->costs[i].stat) : -1;
        hurts |= stat == TB_STAT_HP || stat == TB_STAT_MAX_HP;
    }
    return hurts;
}

static bool some_trigger_hurts(tb_rule_mentions *mentions, tb_trigger trigger)
{
    for (int i = 0; i < mentions->rules->status_count; i++)
        if (tb_deeds_of(mentions, mentions->rules->statuses[i].scripts[trigger]).hurts)
            return true;
    return false;
}

static bool is_nothing(const tb_formula *formula)
{
    return !formula || (formula->root->kind == TB_SYNTAX_NUMBER && formula->root->number == 0);
}

static bool order_reads_speed(const tb_rules *rules)
{
    const tb_order *order = &rules->order;
    return tb_mentions(order->choose_first && order->reroll ? order->formula : order->windup, "speed") &&
           !tb_find_function(&rules->library, "speed");
}

static void check_action(tb_rule_mentions *mentions, int number, bool counters_hurt, tb_error *error)
{
    const tb_rules *rules = mentions->rules;
    const tb_action *action = &rules->actions[number];
    bool hurts = may_hurt(mentions, action);
    check_script(mentions, (script){action->before, action, false, hurts, hurts}, error);
    check_script(mentions, (script){action->on_hit, action, false, hurts, hurts || action->target.down}, error);
    check_script(mentions, (script){action->effect, NULL, false, hurts, hurts || action->target.down}, error);
    check_script(mentions, (script){action->after, NULL, false, hurts, hurts || counters_hurt}, error);
    tb_deeds effect = tb_deeds_of(mentions, action->effect);
    if (action->target.down && !action->target.either && !effect.revives && (action->heal || effect.sets_hp_of_b) &&
        !mentions->is_struck[number])
        tb_fail(error, "invalid_value", (action->heal ? action->heal : action->effect)->path,
                "HP given to a fallen unit does not raise it; write \"effect\": \"revive(b, 10)\"");
    if (action->aims_at_foe && !is_nothing(action->heal))
        tb_fail(error, "invalid_value", action->heal->path,
                "with `damage` and no `target`, this would heal the foe; to heal the unit itself, write \"effect\": "
                "\"a.hp += 10\" or leave out `damage`, and otherwise give a `target`");
    if (!is_nothing(action->priority) && mentions->is_chosen[number] && !rules->order.choose_first &&
        !tb_is_ignored(rules, "priority"))
        tb_fail(error, "unread_path", action->priority->path,
                "an action's priority counts only in an order such as {\"by\": \"a.agi\", \"choose_first\": true}; "
                "set rules.order, or put \"ignore\": [\"priority\"] in `rules` if that is meant");
    if (!is_nothing(action->speed) && mentions->is_chosen[number] && !order_reads_speed(rules) &&
        !tb_is_ignored(rules, "speed"))
        tb_fail(error, "unread_path", action->speed->path,
                "an action's speed counts only in an order such as {\"by\": \"a.agi + speed\", \"choose_first\": true, "
                "\"reroll\": true}, or in a gauge's `windup`; set rules.order, or put \"ignore\": [\"speed\"] in "
                "`rules` if that is meant");
}

static void refuse_late_change(const tb_rule_mentions *mentions, int stat, tb_error *error)
{
    const tb_stat_mentions *of_stat = &mentions->stats[stat];
    const char *name = mentions->rules->stat_names[stat];
    if (of_stat->changed && of_stat->read_on_entry && !of_stat->read_in_play && !mentions->computes_stat_names &&
        !tb_is_ignored(mentions->rules, name))
        tb_fail(error, "unread_path", of_stat->changed->path,
                "changing '%.100s' does nothing, since only `=` formulas such as %.200s read it, once, as the unit "
                "enters; change those stats here instead, read '%.100s' in the action itself, or put \"ignore\": "
                "[\"%.100s\"] in `rules` if that is meant",
                name, of_stat->read_on_entry->path, name, name);
}

void tb_refuse_idle_variables(const tb_rules *rules, tb_error *error)
{
    for (tb_cue cue = 0; cue < TB_CUES; cue++) {
        for (int i = 0; i < rules->scripts[cue].count; i++) {
            const tb_formula *formula = rules->scripts[cue].scripts[i];
            refuse_variable_for_stat(rules, (script){.formula = formula}, formula->root, error);
        }
    }
}

void tb_refuse_idle_rules(tb_rule_mentions *mentions, tb_error *error)
{
    const tb_rules *rules = mentions->rules;
    bool counters_hurt = some_trigger_hurts(mentions, TB_ON_ATTACKED) || some_trigger_hurts(mentions, TB_ON_TARGETED) ||
                         some_trigger_hurts(mentions, TB_INTERCEPT),
         guards_hurt = some_trigger_hurts(mentions, TB_ON_DAMAGE);
    for (int i = 0; i < rules->action_count; i++)
        check_action(mentions, i, counters_hurt, error);
    for (int i = 0; i < rules->status_count; i++) {
        for (tb_trigger trigger = 0; trigger < TB_TRIGGERS; trigger++) {
            bool is_guard = trigger == TB_ON_DAMAGE;
            bool may_be_out = is_guard && guards_hurt;
            check_script(mentions, (script){rules->statuses[i].scripts[trigger], NULL, is_guard, may_be_out, true},
                         error);
        }
        for (int j = 0; j < rules->statuses[i].handler_count; j++)
            check_script(mentions, (script){rules->statuses[i].handlers[j].script, NULL, false, true, true}, error);
    }
    check_script(mentions, (script){.formula = rules->between_waves}, error);
    for (tb_cue cue = 0; cue < TB_CUES; cue++)
        for (int i = 0; i < rules->scripts[cue].count; i++)
            check_script(mentions, (script){.formula = rules->scripts[cue].scripts[i]}, error);
    for (int stat = TB_STAT_MAX_HP + 1; stat < rules->stat_count; stat++)
        refuse_late_change(mentions, stat, error);
}
