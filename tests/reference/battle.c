// The rules of battle, written as they are told.
#include "battle.h"

#include <math.h>
#include <string.h>

typedef struct fight {
    const tb_slow_battle *battle;
    tb_slow_state *state;
    tb_slow_luck *luck;
    const char *failure;
    bool unset[TB_SLOW_UNITS][TB_SLOW_STATS]; // while a unit enters play
} fight;

// Who `a` and `b` are in a formula.
typedef struct roles {
    fight *fight;
    int actor, target;
} roles;

static double stat_of(fight *self, int unit, int slot);

static int side_of(const fight *self, int unit)
{
    return self->battle->blocks[unit].side;
}

static bool stands(const fight *self, int unit)
{
    return self->state->units[unit].stats[TB_SLOW_HP] > 0;
}

static int standing(const fight *self, int side)
{
    int count = 0;
    for (int unit = 0; unit < self->battle->unit_count; unit++)
        count += side_of(self, unit) == side && stands(self, unit);
    return count;
}

static double read_bare_name(const roles *cast, const char *name)
{
    int side = side_of(cast->fight, cast->actor);
    if (strcmp(name, "turn") == 0)
        return cast->fight->state->turn;
    if (strcmp(name, "allies") == 0)
        return standing(cast->fight, side);
    if (strcmp(name, "foes") == 0)
        return standing(cast->fight, !side);
    tb_slow_unsupported("this name", name);
}

static tb_slow_value read_name(const tb_slow_scope *scope, const char *owner, const char *name)
{
    const roles *cast = scope->game;
    if (!owner)
        return (tb_slow_value){.number = read_bare_name(cast, name)};
    int unit = strcmp(owner, "a") == 0 ? cast->actor : cast->target;
    const tb_slow_block *block = &cast->fight->battle->blocks[unit];
    int slot = tb_slow_find_stat(block, name);
    if (slot == block->stat_count)
        tb_slow_unsupported("this stat", name);
    return (tb_slow_value){.number = stat_of(cast->fight, unit, slot), .text = block->stats[slot].text};
}

static tb_slow_scope scope_of(roles *cast, tb_slow_variables *variables)
{
    fight *self = cast->fight;
    return (tb_slow_scope){&self->battle->library, self->luck, variables, &self->failure, read_name, cast};
}

static double starting_stat(fight *self, int unit, int slot)
{
    const tb_slow_node *start = self->battle->blocks[unit].stats[slot].start;
    if (!start)
        return slot == TB_SLOW_MAX_HP ? stat_of(self, unit, TB_SLOW_HP) : 0;
    roles cast = {self, unit, unit};
    tb_slow_variables variables = {0};
    tb_slow_scope scope = scope_of(&cast, &variables);
    double value = tb_slow_evaluate(&scope, start).number;
    if (slot == TB_SLOW_HP || slot == TB_SLOW_MAX_HP)
        value = tb_slow_round(scope.luck, value);
    self->luck->note(self->luck, value);
    return value;
}

// A stat's formula may read other stats in any order, so each is worked out when it is first needed.
static double stat_of(fight *self, int unit, int slot)
{
    if (self->unset[unit][slot]) {
        self->unset[unit][slot] = false;
        self->state->units[unit].stats[slot] = starting_stat(self, unit, slot);
    }
    return self->state->units[unit].stats[slot];
}

static void enter_play(fight *self, int unit)
{
    int stat_count = self->battle->blocks[unit].stat_count;
    for (int slot = 0; slot < stat_count; slot++)
        self->unset[unit][slot] = true;
    for (int slot = 0; slot < stat_count; slot++)
        stat_of(self, unit, slot);
    double hp = stat_of(self, unit, TB_SLOW_HP);
    if (!self->failure && (hp < 1 || hp > stat_of(self, unit, TB_SLOW_MAX_HP)))
        self->failure = "a starting hp outside 1..max_hp";
}

static void land_hp(tb_slow_unit *unit)
{
    unit->stats[TB_SLOW_HP] = fmin(fmax(unit->stats[TB_SLOW_HP] + unit->pending_hp, 0), unit->stats[TB_SLOW_MAX_HP]);
    unit->pending_hp = 0;
}

static void change_hp(fight *self, int unit, double change)
{
    self->luck->note(self->luck, change);
    self->state->units[unit].pending_hp += change;
    if (self->battle->order != TB_SLOW_SIMULTANEOUS)
        land_hp(&self->state->units[unit]);
}

static void strike(fight *self, const tb_slow_action *action, int actor, int target)
{
    roles cast = {self, actor, target};
    tb_slow_variables variables = {0};
    tb_slow_scope scope = scope_of(&cast, &variables);
    if (!tb_slow_holds(&scope, action->hit))
        return;
    double damage = fmax(0, tb_slow_round(scope.luck, tb_slow_evaluate(&scope, action->damage).number));
    // Nothing heals, so all overkill is alike, and a huge random blow is one path rather than billions.
    change_hp(self, target, -fmin(damage, stat_of(self, target, TB_SLOW_HP)));
}

static int first_foe(const fight *self, int actor)
{
    for (int unit = 0; unit < self->battle->unit_count; unit++)
        if (side_of(self, unit) != side_of(self, actor) && stands(self, unit))
            return unit;
    return -1;
}

static void take_turn(fight *self, int actor)
{
    int foe = first_foe(self, actor);
    if (stands(self, actor) && foe >= 0 && !self->battle->blocks[actor].passes)
        strike(self, &self->battle->attack, actor, foe);
}

static void start_round(fight *self)
{
    tb_slow_state *state = self->state;
    int queued = 0;
    for (int later = 0; later < 2; later++)
        for (int unit = 0; unit < self->battle->unit_count; unit++)
            if (side_of(self, unit) == (state->first_side ^ later))
                state->queue[queued++] = unit;
    state->next = 0;
    state->turn++;
}

static void start_fight(fight *self)
{
    for (int unit = 0; unit < self->battle->unit_count; unit++)
        enter_play(self, unit);
    tb_slow_order order = self->battle->order;
    bool enemy_first = order == TB_SLOW_COIN ? self->luck->chance(self->luck, 0.5) : order == TB_SLOW_ENEMY_FIRST;
    self->state->first_side = enemy_first ? TB_SLOW_ENEMY : TB_SLOW_PLAYER;
    start_round(self);
}

static bool ends(fight *self)
{
    bool player = standing(self, TB_SLOW_PLAYER) > 0, enemy = standing(self, TB_SLOW_ENEMY) > 0;
    if (!player)
        self->state->outcome = enemy ? TB_SLOW_LOSS : TB_SLOW_DRAW;
    else if (!enemy)
        self->state->outcome = TB_SLOW_WIN;
    return self->state->outcome != TB_SLOW_GOING;
}

static void end_round(fight *self)
{
    for (int unit = 0; unit < self->battle->unit_count; unit++)
        land_hp(&self->state->units[unit]);
    if (ends(self))
        return;
    if (self->state->turn == self->battle->max_turns)
        self->state->outcome = TB_SLOW_TIMEOUT;
    else
        start_round(self);
}

const char *tb_slow_step(const tb_slow_battle *battle, tb_slow_state *state, tb_slow_luck *luck)
{
    fight self = {.battle = battle, .state = state, .luck = luck};
    if (state->turn == 0) {
        start_fight(&self);
        return self.failure;
    }
    take_turn(&self, state->queue[state->next++]);
    if (!ends(&self) && state->next == battle->unit_count)
        end_round(&self);
    return self.failure;
}
