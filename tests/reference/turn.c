// A unit's turn, phase by phase.
#include "fight.h"

enum { MOST_MOVES_IN_A_TURN = 16 };

void tb_slow_start_turn(tb_slow_fight *fight)
{
    tb_slow_fire(fight, TB_SLOW_ON_TURN_START, fight->state->turn.actor, TB_SLOW_NONE);
    tb_slow_judge(fight);
    fight->state->phase = TB_SLOW_CHOOSE;
}

// A skip at this point loses only the move.
static void choose_after_free_action(tb_slow_fight *fight, int unit)
{
    tb_slow_move *move = &fight->state->units[unit].move;
    fight->state->turn.chooses_again = false;
    move->action = TB_SLOW_NONE;
    if (tb_slow_skips(fight, unit))
        return;
    if (move->foe != TB_SLOW_NONE && !tb_slow_stands(fight, move->foe))
        move->foe = tb_slow_pick_foe(fight, unit);
    tb_slow_choose(fight, unit, move);
}

// False if the unit makes no more.
static bool begin_move(tb_slow_fight *fight, int unit)
{
    tb_slow_turn *turn = &fight->state->turn;
    tb_slow_unit *self = &fight->state->units[unit];
    bool is_first = turn->moves_begun == 0;
    if ((!is_first && self->moves_left == 0) || turn->moves_begun == MOST_MOVES_IN_A_TURN || tb_slow_skips(fight, unit))
        return false;
    if (is_first && !fight->battle->choose_first)
        self->moves_left = tb_slow_count_moves(fight, unit);
    if (self->moves_left == 0)
        return false;
    self->moves_left--;
    turn->moves_begun++;
    if (fight->battle->choose_first)
        tb_slow_take_up_plan(fight, unit);
    else
        tb_slow_make_up_mind(fight, unit, &self->move);
    return true;
}

void tb_slow_choose_in_turn(tb_slow_fight *fight)
{
    tb_slow_turn *turn = &fight->state->turn;
    bool acts = !turn->cut_short;
    if (acts && turn->chooses_again)
        choose_after_free_action(fight, turn->actor);
    else if (acts)
        acts = begin_move(fight, turn->actor);
    fight->state->phase = acts ? TB_SLOW_USE : TB_SLOW_TURN_END;
}

void tb_slow_use_in_turn(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    tb_slow_move *move = &state->units[state->turn.actor].move;
    state->phase = TB_SLOW_CHOOSE;
    if (move->action != TB_SLOW_NONE) {
        state->turn.chooses_again = fight->battle->actions[move->action].free;
        state->turn.free_actions |= state->turn.chooses_again << move->action;
        tb_slow_use(fight, state->turn.actor, move);
        tb_slow_judge(fight);
        tb_slow_run_scripts(fight, TB_SLOW_AFTER_ACTION);
    }
    if (!state->turn.chooses_again)
        *move = TB_SLOW_NO_MOVE;
}

static bool goes_on(const tb_slow_fight *fight)
{
    return !fight->halt && !fight->state->turn.cut_short;
}

static void let_time_pass(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    for (int status = 0; status < fight->battle->status_count; status++)
        self->statuses[status].age += self->statuses[status].held;
    tb_slow_run_down(fight, unit, false);
}

void tb_slow_end_turn(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    int unit = state->turn.actor;
    tb_slow_drop_moves(fight, unit);
    if (goes_on(fight))
        tb_slow_fire(fight, TB_SLOW_ON_TURN_END, unit, TB_SLOW_NONE);
    if (goes_on(fight))
        let_time_pass(fight, unit);
    if (goes_on(fight))
        tb_slow_schedule(fight, unit, state->turn.head_start);
    tb_slow_unit *self = &state->units[unit];
    for (int action = 0; action < fight->battle->action_count; action++)
        self->cooldowns[action] -= self->cooldowns[action] > 0;
    for (int status = 0; status < fight->battle->status_count; status++)
        self->statuses[status].fresh = false;
    self->move = TB_SLOW_NO_MOVE;
    state->turn = (tb_slow_turn){0};
    state->phase = fight->battle->order == TB_SLOW_GAUGES ? TB_SLOW_LEAVE_QUEUE : TB_SLOW_NEXT_UNIT;
    fight->last_actor = &unit;
    tb_slow_run_scripts(fight, TB_SLOW_AFTER_ACTION);
    fight->last_actor = NULL;
}
