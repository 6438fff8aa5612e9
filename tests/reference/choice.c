// Whom a unit picks, and which action.
#include "fight.h"

// Those that may be picked, each with its weight or the measure it is ranked by.
typedef struct pool {
    int count, members[TB_SLOW_UNITS];
    double measures[TB_SLOW_UNITS];
} pool;

static void add(pool *self, int member, double measure)
{
    self->members[self->count] = member;
    self->measures[self->count++] = measure;
}

static void add_weighted(tb_slow_fight *fight, pool *self, int member, double weight)
{
    if (tb_slow_noted(fight, weight) < 0)
        tb_slow_halt(fight, "a negative weight");
    if (weight > 0)
        add(self, member, weight);
}

static int draw(tb_slow_fight *fight, const pool *self)
{
    for (int i = 0; i < self->count; i++) {
        double rest = 0;
        for (int later = i; later < self->count; later++)
            rest += self->measures[later];
        if (tb_slow_chance(fight, self->measures[i] / rest))
            return self->members[i];
    }
    return TB_SLOW_NONE;
}

static pool candidates(tb_slow_fight *fight, int unit, const tb_slow_selector *selector)
{
    pool found = {0};
    for (int other = 0; other < fight->battle->unit_count; other++) {
        tb_slow_cast cast = tb_slow_cast_of(fight, unit, other);
        bool is_ally = tb_slow_side(fight, other) == tb_slow_side(fight, unit);
        if (fight->state->units[other].presence != (selector->down ? TB_SLOW_DOWN : TB_SLOW_STANDING) ||
            is_ally != selector->allies || !tb_slow_test(cast, selector->where))
            continue;
        if (selector->pick == TB_SLOW_WEIGHTED)
            add_weighted(fight, &found, other, tb_slow_number(cast, selector->measure, 0));
        else
            add(&found, other, tb_slow_noted(fight, tb_slow_number(cast, selector->measure, 0)));
    }
    return found;
}

int tb_slow_select(tb_slow_fight *fight, int unit, const tb_slow_selector *selector, int *targets)
{
    targets[0] = unit;
    if (selector->pick == TB_SLOW_SELF)
        return 1;
    pool found = candidates(fight, unit, selector);
    int best = 0;
    for (int i = 0; i < found.count; i++) {
        targets[i] = found.members[i];
        if ((selector->pick == TB_SLOW_LOWEST && found.measures[i] < found.measures[best]) ||
            (selector->pick == TB_SLOW_HIGHEST && found.measures[i] > found.measures[best]))
            best = i;
    }
    if (selector->pick == TB_SLOW_ALL || found.count == 0)
        return found.count;
    targets[0] = selector->pick == TB_SLOW_WEIGHTED ? draw(fight, &found) : found.members[best];
    return 1;
}

int tb_slow_pick_foe(tb_slow_fight *fight, int unit)
{
    int targets[TB_SLOW_UNITS];
    return tb_slow_select(fight, unit, &fight->battle->blocks[unit].target, targets) ? targets[0] : TB_SLOW_NONE;
}

bool tb_slow_is_usable(tb_slow_fight *fight, int unit, int action)
{
    const tb_slow_action *rules = &fight->battle->actions[action];
    const tb_slow_unit *self = &fight->state->units[unit];
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, self->foe);
    bool is_spent = tb_slow_is_acting(fight, unit) && (fight->state->turn.free_actions >> action & 1);
    if (is_spent || self->cooldowns[action] > 0 || (rules->needs_foe && self->foe == TB_SLOW_NONE) ||
        !tb_slow_test(cast, rules->when))
        return false;
    for (int i = 0; i < rules->cost.count; i++) {
        const struct tb_slow_named *cost = &rules->cost.items[i];
        if (tb_slow_funds(fight, unit, cost->name) < tb_slow_noted(fight, tb_slow_number(cast, cost->formula, 0)))
            return false;
    }
    tb_slow_pick pick = rules->target.pick;
    return pick == TB_SLOW_OWN_FOE || pick == TB_SLOW_SELF || candidates(fight, unit, &rules->target).count > 0;
}

// The usable actions that the policy names, each once, in the order they are first named.
static pool repertoire(tb_slow_fight *fight, int unit)
{
    const tb_slow_block *block = &fight->battle->blocks[unit];
    bool seen[TB_SLOW_ACTIONS] = {0};
    pool usable = {0};
    for (int rule = 0; rule < block->rule_count; rule++)
        for (int i = 0; i < block->rules[rule].weights.count; i++) {
            int action = tb_slow_find_action(fight->battle, block->rules[rule].weights.items[i].name);
            if (!seen[action] && tb_slow_is_usable(fight, unit, action))
                add(&usable, action, 1);
            seen[action] = true;
        }
    return usable;
}

static int follow_rule(tb_slow_fight *fight, int unit, const tb_slow_rule *rule)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, fight->state->units[unit].foe);
    if ((rule->needs_foe && cast.b == TB_SLOW_NONE) || !tb_slow_test(cast, rule->when))
        return TB_SLOW_NONE;
    pool usable = {0};
    for (int i = 0; i < rule->weights.count; i++) {
        int action = tb_slow_find_action(fight->battle, rule->weights.items[i].name);
        if (tb_slow_is_usable(fight, unit, action))
            add_weighted(fight, &usable, action, tb_slow_number(cast, rule->weights.items[i].formula, 0));
    }
    return draw(fight, &usable);
}

static void ask(tb_slow_question *question, int unit, const pool *usable)
{
    for (int i = 0; i < usable->count; i++) {
        question->unit = unit;
        question->actions[question->count++] = usable->members[i];
    }
}

void tb_slow_answer(tb_slow_state *state, int option)
{
    state->units[state->question.unit].action = state->question.actions[option];
    state->question = (tb_slow_question){0};
}

void tb_slow_choose(tb_slow_fight *fight, int unit)
{
    const tb_slow_block *block = &fight->battle->blocks[unit];
    tb_slow_unit *self = &fight->state->units[unit];
    self->action = TB_SLOW_NONE;
    if (self->errs || block->optimal) {
        pool usable = repertoire(fight, unit);
        if (self->errs)
            self->action = draw(fight, &usable);
        else
            ask(&fight->state->question, unit, &usable);
        return;
    }
    for (int rule = 0; rule < block->rule_count && self->action == TB_SLOW_NONE; rule++)
        self->action = follow_rule(fight, unit, &block->rules[rule]);
}
