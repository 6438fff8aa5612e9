// A unit's turn, phase by phase.
#include "fight.h"

static void make_up_mind(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    self->foe = tb_slow_pick_foe(fight, unit);
    self->errs = tb_slow_chance(fight, tb_slow_number(cast, fight->battle->blocks[unit].mistakes, 0));
    tb_slow_choose(fight, unit);
}

// One unit at a time, since each may have a question.
void tb_slow_plan(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    if (!fight->battle->choose_first || state->next == fight->battle->unit_count) {
        state->phase = TB_SLOW_ROUND_START;
        return;
    }
    int unit = state->next++;
    if (tb_slow_stands(fight, unit))
        make_up_mind(fight, unit);
}

void tb_slow_start_turn(tb_slow_fight *fight)
{
    tb_slow_fire(fight, TB_SLOW_ON_TURN_START, fight->state->turn.actor, TB_SLOW_NONE);
    fight->state->phase = TB_SLOW_CHOOSE;
}

void tb_slow_choose_in_turn(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    int unit = state->turn.actor;
    tb_slow_unit *self = &state->units[unit];
    state->phase = TB_SLOW_TURN_END;
    if (state->turn.cut_short || tb_slow_skips(fight, unit))
        return;
    state->phase = TB_SLOW_USE;
    if (self->foe != TB_SLOW_NONE && !tb_slow_stands(fight, self->foe))
        self->foe = tb_slow_pick_foe(fight, unit);
    if (state->turn.free_actions)
        tb_slow_choose(fight, unit);
    else if (!fight->battle->choose_first)
        make_up_mind(fight, unit);
    else if (self->action != TB_SLOW_NONE && !tb_slow_is_usable(fight, unit, self->action))
        self->action = TB_SLOW_NONE;
}

void tb_slow_use_in_turn(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    int action = state->units[state->turn.actor].action;
    state->phase = TB_SLOW_TURN_END;
    if (action == TB_SLOW_NONE)
        return;
    tb_slow_use(fight, state->turn.actor, action);
    if (fight->battle->actions[action].free) {
        state->turn.free_actions |= 1 << action;
        state->phase = TB_SLOW_CHOOSE;
    }
}

static bool goes_on(const tb_slow_fight *fight)
{
    return !fight->halt && !fight->state->turn.cut_short;
}

static void let_time_pass(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    for (int action = 0; action < fight->battle->action_count; action++)
        self->cooldowns[action] -= self->cooldowns[action] > 0;
    for (int status = 0; status < fight->battle->status_count; status++)
        self->statuses[status].age += self->statuses[status].held;
    tb_slow_run_down(fight, unit, false);
}

void tb_slow_end_turn(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    int unit = state->turn.actor;
    if (goes_on(fight))
        tb_slow_fire(fight, TB_SLOW_ON_TURN_END, unit, TB_SLOW_NONE);
    if (goes_on(fight))
        let_time_pass(fight, unit);
    if (goes_on(fight))
        tb_slow_schedule(fight, unit, state->turn.head_start);
    tb_slow_unit *self = &state->units[unit];
    for (int status = 0; status < fight->battle->status_count; status++)
        self->statuses[status].fresh = false;
    self->foe = self->action = TB_SLOW_NONE;
    self->errs = false;
    state->turn = (tb_slow_turn){0};
    state->phase = TB_SLOW_NEXT_UNIT;
}
