// The moves that units choose ahead of their turns, under choose_first or gauges.
#include <math.h>
#include <string.h>

#include "fight.h"

int tb_slow_count_moves(tb_slow_fight *fight, int unit)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    double count = fmax(0, tb_slow_whole(fight, tb_slow_number(cast, fight->battle->moves, 1)));
    if (count > TB_SLOW_MOVES)
        tb_slow_unsupported("so many", "moves");
    return (int)count;
}

static void fix_target(tb_slow_fight *fight, int unit, tb_slow_move *move)
{
    if (move->action == TB_SLOW_NONE)
        return;
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    cast.action = &fight->battle->actions[move->action];
    tb_slow_selector for_one = cast.action->target;
    for_one.count = 1;
    if (!for_one.fixed || !tb_slow_test(cast, for_one.fixed))
        return;
    tb_slow_pool picked = tb_slow_select(cast, &for_one, TB_SLOW_NONE);
    move->aim = picked.count ? picked.members[0] : TB_SLOW_UNITS; // fixed, but on nobody
}

// One unit and one move at a time, since each may be a question.
void tb_slow_plan(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    if (!fight->battle->choose_first || state->next == fight->battle->unit_count) {
        state->phase = TB_SLOW_ROUND_START;
        return;
    }
    if (tb_slow_stands(fight, state->next))
        state->units[state->next].moves_left = tb_slow_count_moves(fight, state->next);
    state->phase = TB_SLOW_PLAN_MOVE;
}

void tb_slow_plan_move(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    tb_slow_unit *self = &state->units[state->next];
    if (state->planned < self->moves_left) {
        tb_slow_make_up_mind(fight, state->next, &self->move);
        state->phase = TB_SLOW_KEEP_MOVE;
        return;
    }
    state->planned = 0;
    if (fight->battle->order == TB_SLOW_GAUGES) {
        state->phase = TB_SLOW_WIND_UP;
        return;
    }
    tb_slow_roll_speed(fight, state->next++);
    state->phase = TB_SLOW_PLAN;
}

void tb_slow_keep_move(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    tb_slow_unit *self = &state->units[state->next];
    fix_target(fight, state->next, &self->move);
    self->plans[state->planned++] = self->move;
    self->move = TB_SLOW_NO_MOVE;
    state->phase = TB_SLOW_PLAN_MOVE;
}

double tb_slow_planned_speed(tb_slow_fight *fight, int unit)
{
    const tb_slow_unit *self = &fight->state->units[unit];
    double total = 0;
    for (const tb_slow_move *move = self->plans; move < self->plans + self->moves_left; move++)
        if (move->action != TB_SLOW_NONE) {
            tb_slow_cast cast = tb_slow_cast_of(fight, unit, move->foe);
            cast.action = &fight->battle->actions[move->action];
            total += tb_slow_noted(fight, tb_slow_number(cast, cast.action->speed, 0));
        }
    return total;
}

void tb_slow_take_up_plan(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    tb_slow_move *move = &self->move;
    *move = self->plans[0];
    memmove(self->plans, self->plans + 1, sizeof self->plans - sizeof *move);
    self->plans[TB_SLOW_MOVES - 1] = (tb_slow_move){0};
    int forced = tb_slow_forced_action(fight, unit);
    if (forced != TB_SLOW_NONE)
        *move = (tb_slow_move){move->foe, forced, false, TB_SLOW_NONE};
    if (move->foe != TB_SLOW_NONE && !tb_slow_stands(fight, move->foe))
        move->foe = tb_slow_pick_foe(fight, unit);
    if (move->action != TB_SLOW_NONE && !tb_slow_is_usable(fight, unit, move->foe, move->action))
        move->action = TB_SLOW_NONE;
}

void tb_slow_drop_moves(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    self->moves_left = 0;
    memset(self->plans, 0, sizeof self->plans);
}

void tb_slow_interrupt(tb_slow_fight *fight, int unit)
{
    tb_slow_drop_moves(fight, unit);
    tb_slow_break_gauge(fight, unit);
}

void tb_slow_rechoose(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    if (!fight->battle->choose_first || !tb_slow_stands(fight, unit) || self->moves_left == 0)
        return;
    if (fight->battle->blocks[unit].optimal) {
        tb_slow_halt(fight, "an optimal unit chooses again");
        return;
    }
    tb_slow_drop_moves(fight, unit);
    self->moves_left = tb_slow_count_moves(fight, unit);
    for (int i = 0; i < self->moves_left; i++) {
        tb_slow_make_up_mind(fight, unit, &self->plans[i]);
        fix_target(fight, unit, &self->plans[i]);
    }
}
