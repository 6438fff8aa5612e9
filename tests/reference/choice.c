// Which action a unit chooses.
#include <math.h>

#include "fight.h"

bool tb_slow_is_usable(tb_slow_fight *fight, int unit, int foe, int action)
{
    const tb_slow_action *rules = &fight->battle->actions[action];
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, foe);
    cast.action = rules;
    bool is_spent = tb_slow_is_acting(fight, unit) && (fight->state->turn.free_actions >> action & 1);
    if (is_spent || fight->state->units[unit].cooldowns[action] > 0 || (rules->needs_foe && foe == TB_SLOW_NONE) ||
        !tb_slow_test(cast, rules->when))
        return false;
    for (int i = 0; i < rules->cost.count; i++) {
        const struct tb_slow_named *cost = &rules->cost.items[i];
        if (tb_slow_funds(fight, unit, cost->name) < tb_slow_noted(fight, tb_slow_number(cast, cost->formula, 0)))
            return false;
    }
    return !rules->needs_target || rules->target.pick == TB_SLOW_OWN_FOE ||
           tb_slow_candidates(cast, &rules->target).count > 0;
}

// The usable actions that the policy names, each once, in the order they are first named.
static tb_slow_pool repertoire(tb_slow_fight *fight, int unit, int foe)
{
    const tb_slow_block *block = tb_slow_form_of(fight, unit);
    bool seen[TB_SLOW_ACTIONS] = {0};
    tb_slow_pool usable = {0};
    for (int rule = 0; rule < block->rule_count; rule++)
        for (int i = 0; i < block->rules[rule].option_count; i++) {
            int action = block->rules[rule].options[i].action;
            if (!seen[action] && tb_slow_is_usable(fight, unit, foe, action))
                tb_slow_add(&usable, action, 1);
            seen[action] = true;
        }
    return usable;
}

// Ratings become weights: the highest weighs `within` + 1, and each point below it one less.
static tb_slow_pool near_the_best(const tb_slow_pool *rated, double within)
{
    double highest = -INFINITY;
    for (int i = 0; i < rated->count; i++)
        highest = fmax(highest, rated->measures[i]);
    tb_slow_pool kept = {0};
    for (int i = 0; i < rated->count; i++)
        if (highest - rated->measures[i] <= within)
            tb_slow_add(&kept, rated->members[i], rated->measures[i] - highest + within + 1);
    return kept;
}

static int follow_rule(tb_slow_fight *fight, int unit, int foe, const tb_slow_rule *rule)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, foe);
    if ((rule->needs_foe && foe == TB_SLOW_NONE) || !tb_slow_test(cast, rule->when))
        return TB_SLOW_NONE;
    tb_slow_pool usable = {0};
    for (const tb_slow_option *option = rule->options; option < rule->options + rule->option_count; option++) {
        if (!tb_slow_test(cast, option->when) || !tb_slow_is_usable(fight, unit, foe, option->action))
            continue;
        double weight = tb_slow_noted(fight, tb_slow_number(cast, option->weight, 1));
        tb_slow_add_weighted(fight, &usable, option->action, weight);
    }
    if (!isinf(rule->within))
        usable = near_the_best(&usable, rule->within);
    return tb_slow_draw(fight, &usable);
}

static void ask(tb_slow_question *question, int unit, const tb_slow_pool *usable)
{
    for (int i = 0; i < usable->count; i++) {
        question->unit = unit;
        question->actions[question->count++] = usable->members[i];
    }
}

void tb_slow_answer(tb_slow_state *state, int option)
{
    state->units[state->question.unit].move.action = state->question.actions[option];
    state->question = (tb_slow_question){0};
}

static void choose(tb_slow_fight *fight, int unit, tb_slow_move *move, int forced)
{
    const tb_slow_block *block = tb_slow_form_of(fight, unit);
    bool errs = move->errs && block->mistakes; // a free action may have given it a form that makes none
    move->action = move->aim = TB_SLOW_NONE;
    if (forced != TB_SLOW_NONE) {
        move->action = tb_slow_is_usable(fight, unit, move->foe, forced) ? forced : TB_SLOW_NONE;
    } else if (errs || block->optimal) {
        tb_slow_pool usable = repertoire(fight, unit, move->foe);
        if (errs)
            move->action = tb_slow_draw(fight, &usable);
        else
            ask(&fight->state->question, unit, &usable);
    } else {
        for (int rule = 0; rule < block->rule_count && move->action == TB_SLOW_NONE; rule++)
            move->action = follow_rule(fight, unit, move->foe, &block->rules[rule]);
    }
}

void tb_slow_choose(tb_slow_fight *fight, int unit, tb_slow_move *move)
{
    choose(fight, unit, move, tb_slow_forced_action(fight, unit));
}

// A plan is the unit's own, whatever is forced on it when its turn comes.
void tb_slow_make_up_mind(tb_slow_fight *fight, int unit, tb_slow_move *move)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    move->foe = tb_slow_pick_foe(fight, unit);
    move->errs = tb_slow_chance(fight, tb_slow_number(cast, tb_slow_form_of(fight, unit)->mistakes, 0));
    choose(fight, unit, move, fight->battle->choose_first ? TB_SLOW_NONE : tb_slow_forced_action(fight, unit));
}
