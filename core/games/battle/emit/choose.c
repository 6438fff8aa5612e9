// Policies. Units with the same policy share one piece of program.
#include "games/battle/emit/learned.h"

#include "base/memory.h"
#include "games/battle/emit/forms.h"
#include "math/number.h"

typedef struct choice {
    tb_ref action;
    tb_ref is_open; // nothing has been chosen yet
} choice;

void tb_draw_mistake(tb_turn *turn, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_guise guise;
    for (tb_guises guises = tb_guises_of(turn->actor, false); tb_next_guise(&guises, &guise);) {
        const tb_stat_block *block = guise.block;
        if (!block->policy.mistakes)
            continue;
        tb_ref outer = tb_narrow(builder, guise.holds);
        tb_frame frame = {turn->fight, .a = guise.unit};
        tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "mistakes"));
        tb_ref errs = tb_chance(builder, tb_random_key_for(random_key, "errs"),
                                tb_evaluate_chance(&scope, block->policy.mistakes));
        builder->mask = outer;
        if (block->policy.is_learned)
            errs = tb_and(builder, errs, tb_input(builder, TB_INPUT_MAKES_MISTAKES, TB_TRUTH));
        turn->is_mistake = tb_or(builder, turn->is_mistake, tb_and(builder, guise.holds, errs));
    }
}

// An action that is listed again has other luck each time.
static tb_random_key key_of_option(const tb_rule *rule, int option, const char *name, tb_random_key random_key)
{
    random_key = tb_random_key_for(tb_random_key_for(random_key, "option"), name);
    for (int i = 0; i < option; i++)
        if (rule->options[i].action == rule->options[option].action)
            random_key = tb_random_key_for(random_key, "again");
    return random_key;
}

static tb_ref weigh_option(const tb_turn *turn, const tb_option *option, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_frame frame = tb_frame_of(turn, NULL);
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "when"));
    tb_ref counts = tb_evaluate_truth(&scope, option->when, TB_TRUE), outer = tb_narrow(builder, counts);
    counts = tb_and(builder, counts, tb_is_usable(turn, &turn->fight->rules->actions[option->action], random_key));
    builder->mask = outer;
    scope = tb_scope_of(&frame, tb_random_key_for(random_key, "weight"));
    return tb_evaluate_weight(&scope, option->weight, counts);
}

// A weight at the edge of the band becomes 1, and one below it 0.
static void keep_those_within(tb_builder *builder, tb_ref *weights, int count, double within)
{
    tb_ref highest = TB_FALSE;
    for (int i = 0; i < count; i++)
        highest = tb_max(builder, highest, weights[i]);
    for (int i = 0; i < count; i++) {
        tb_ref margin = tb_subtract(builder, tb_constant(builder, within), tb_subtract(builder, highest, weights[i]));
        tb_ref counts = tb_and(builder, tb_positive(builder, weights[i]),
                               tb_at_most(builder, tb_constant(builder, -TB_FORGIVEN_ERROR), margin));
        weights[i] = tb_select(builder, counts, tb_add(builder, tb_max(builder, margin, TB_FALSE), TB_TRUE), TB_FALSE);
    }
}

static tb_ref *weigh_options(const tb_turn *turn, const tb_rule *rule, tb_random_key random_key)
{
    tb_ref *weights = TB_ARRAY(turn->fight->builder->arena, tb_ref, rule->option_count);
    for (int i = 0; i < rule->option_count; i++) {
        const tb_action *action = &turn->fight->rules->actions[rule->options[i].action];
        weights[i] = weigh_option(turn, &rule->options[i], key_of_option(rule, i, action->name, random_key));
        if (action->is_banned && turn->actor.side->number == 0)
            weights[i] = TB_FALSE;
        if (weights[i] != TB_FALSE && tb_is_live(turn->fight->builder))
            turn->fight->actions[rule->options[i].action].may_choose[turn->actor.side->number] |=
                turn->actor.candidates;
    }
    if (rule->has_within)
        keep_those_within(turn->fight->builder, weights, rule->option_count, rule->within);
    return weights;
}

static tb_selection pick_the_best(tb_builder *builder, const tb_ref *usable, int count)
{
    tb_ref bits = TB_FALSE;
    for (int i = 0; i < count; i++)
        bits = tb_add(builder, bits, tb_multiply(builder, usable[i], tb_constant(builder, 1 << i)));
    tb_selection pick = {.found = tb_positive(builder, bits)};
    tb_ref outer = tb_narrow(builder, pick.found);
    pick.index = tb_draw(builder, (tb_random_key){0},
                         (tb_node){.op = TB_OP_CHOICE, .in[1] = bits, .range = tb_wholes(0, count - 1)});
    builder->mask = outer;
    return pick;
}

static tb_ref has_what_it_needs(const tb_turn *turn, const tb_rule *rule)
{
    tb_builder *builder = turn->fight->builder;
    const tb_library *library = &turn->fight->rules->library;
    tb_ref has_foe = tb_load(builder, turn->has_foe);
    bool needs_foe = has_foe != TB_TRUE && tb_leads_to_name(library, rule->when, "b", builder->arena);
    for (int i = 0; has_foe != TB_TRUE && i < rule->option_count; i++)
        needs_foe |= tb_leads_to_name(library, rule->options[i].weight, "b", builder->arena) ||
                     tb_leads_to_name(library, rule->options[i].when, "b", builder->arena);
    return needs_foe ? has_foe : TB_TRUE;
}

static void try_rule(const tb_turn *turn, const tb_rule *rule, bool plays_best, choice *made, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (!rule->option_count || tb_is_idle_draft(turn->fight))
        return;
    tb_ref applies = tb_and(builder, made->is_open, has_what_it_needs(turn, rule)), outer = tb_narrow(builder, applies);
    tb_frame frame = tb_frame_of(turn, NULL);
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "when"));
    applies = tb_and(builder, applies, tb_evaluate_truth(&scope, rule->when, TB_TRUE));
    tb_narrow(builder, applies);
    const tb_ref *weights = weigh_options(turn, rule, random_key);
    tb_selection pick = plays_best ? pick_the_best(builder, weights, rule->option_count)
                                   : tb_pick_by_weight(builder, weights, rule->option_count, random_key);
    builder->mask = outer;
    double actions[TB_MOST_NAMED + 1] = {0};
    for (int i = 0; i < rule->option_count; i++)
        actions[i] = rule->options[i].action;
    tb_ref taken = tb_and(builder, applies, pick.found);
    made->action = tb_select(builder, taken, tb_lookup(builder, actions, rule->option_count, pick.index), made->action);
    made->is_open = tb_and_not(builder, made->is_open, taken);
}

static tb_ref follow(const tb_turn *turn, const tb_policy *policy, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (policy->is_learned)
        return tb_decide(turn, policy, random_key);
    choice made = {tb_constant(builder, TB_NO_ACTION), policy->mistakes ? turn->is_mistake : TB_FALSE};
    tb_ref follows = tb_not(builder, made.is_open);
    if (policy->mistakes)
        try_rule(turn, &policy->named, false, &made, tb_random_key_for(random_key, "mistake"));
    made.is_open = follows;
    if (policy->is_optimal)
        try_rule(turn, &policy->named, true, &made, tb_random_key_for(random_key, "optimal"));
    for (int i = 0; i < policy->rule_count; i++) {
        random_key = tb_random_key_for(random_key, "rule");
        try_rule(turn, &policy->rules[i], false, &made, random_key);
    }
    return made.action;
}

void tb_note_choosers(tb_unit actor, uint32_t *choosers)
{
    const tb_roster *roster = actor.side->roster;
    for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count); block++)
        for (int i = 0; i < block->policy.named.option_count; i++)
            choosers[block->policy.named.options[i].action] |=
                actor.candidates & tb_wearers(roster, actor.side->range_analysis, (int)(block - roster->blocks));
}

static tb_ref follow_own_policy(const tb_turn *turn, uint32_t *choosers, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref action = TB_FALSE;
    tb_guise guise;
    for (tb_guises guises = tb_guises_of(turn->actor, false); tb_next_guise(&guises, &guise);) {
        const tb_stat_block *block = guise.block;
        tb_ref outer = tb_narrow(builder, guise.holds);
        tb_turn alike = *turn;
        alike.actor = guise.unit;
        tb_ref chosen = follow(&alike, &block->policy, random_key);
        builder->mask = outer;
        action = guises.count == 1 ? chosen : tb_select(builder, guise.holds, chosen, action);
        for (int i = 0; i < block->policy.named.option_count; i++)
            choosers[block->policy.named.options[i].action] |= alike.actor.candidates;
    }
    tb_tell_of_choice(turn, action);
    return action;
}

tb_ref tb_forced_action(const tb_turn *turn, uint32_t *choosers)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    tb_ref action = tb_constant(builder, TB_NO_ACTION);
    for (int i = 0; i < fight->rules->status_count; i++) {
        const tb_status *status = &fight->rules->statuses[i];
        uint32_t holders = status->forces ? turn->actor.candidates & tb_holders(turn->actor.side, i) : 0;
        if (!holders)
            continue;
        choosers[status->forced] |= holders;
        fight->actions[status->forced].may_choose[turn->actor.side->number] |= holders;
        action = tb_select(builder, tb_has(turn->actor, i), tb_constant(builder, status->forced), action);
    }
    return action;
}

tb_ref tb_if_still_usable(const tb_turn *turn, tb_ref chosen, const uint32_t *choosers, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref action = chosen;
    for (int i = 0; i < turn->fight->rules->action_count; i++) {
        if (!(choosers[i] & turn->actor.candidates))
            continue;
        tb_turn narrowed = *turn;
        narrowed.actor = tb_one_of(turn->actor, choosers[i]);
        tb_ref outer = tb_narrow(builder, tb_is_chosen(turn, chosen, i));
        tb_ref usable =
            tb_is_usable(&narrowed, &turn->fight->rules->actions[i], tb_random_key_for(random_key, "still"));
        builder->mask = outer;
        action = tb_select(builder, tb_and_not(builder, tb_is_chosen(turn, chosen, i), usable),
                           tb_constant(builder, TB_NO_ACTION), action);
    }
    return action;
}

uint32_t tb_best_players(const tb_roster *roster)
{
    uint32_t units = roster->learned;
    for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count); block++)
        units |= block->policy.is_optimal ? block->units : 0;
    return units;
}

// A plan is overruled only when its turn comes, since the status may end before that. A learned player is spared the
// search for one.
tb_ref tb_choose(tb_turn *turn, uint32_t *choosers, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    const tb_rules *rules = turn->fight->rules;
    uint32_t obedient = turn->is_planning ? turn->actor.side->roster->learned : turn->actor.candidates;
    if (!rules->has_forcing || !(obedient & turn->actor.candidates))
        return follow_own_policy(turn, choosers, random_key);
    uint32_t *forcible = TB_ARRAY(builder->arena, uint32_t, rules->action_count);
    tb_ref forced = tb_forced_action(turn, forcible);
    tb_ref obeys = tb_and(builder, tb_is_among(turn->actor, obedient), tb_at_most(builder, TB_FALSE, forced));
    for (int i = 0; i < rules->action_count; i++)
        choosers[i] |= forcible[i];
    if (!turn->is_planning)
        forced = tb_if_still_usable(turn, forced, forcible, random_key);
    turn->is_mistake = tb_and_not(builder, turn->is_mistake, obeys);
    tb_ref outer = tb_narrow(builder, tb_not(builder, obeys)), chosen = follow_own_policy(turn, choosers, random_key);
    builder->mask = outer;
    return tb_select(builder, obeys, forced, chosen);
}

tb_ref tb_choose_afresh(tb_turn *turn, uint32_t *choosers, tb_random_key random_key)
{
    tb_pick_foe(turn, random_key);
    tb_draw_mistake(turn, random_key);
    return tb_choose(turn, choosers, random_key);
}
