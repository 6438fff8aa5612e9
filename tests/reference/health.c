// Changes to HP, and how units go down and come back.
#include <math.h>
#include <string.h>

#include "fight.h"
#include "reader.h"

int tb_slow_standing(const tb_slow_fight *fight, int side)
{
    int count = 0;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        count += tb_slow_side(fight, unit) == side && tb_slow_stands(fight, unit);
    return count;
}

static double within_bounds(const tb_slow_unit *unit, double hp)
{
    return fmin(fmax(hp, 0), unit->stats[TB_SLOW_MAX_HP]);
}

static void count_change(tb_slow_fight *fight, int unit, double change, int credited)
{
    tb_slow_count(fight, tb_slow_of_unit(unit, change < 0 ? TB_SLOW_TAKEN : TB_SLOW_RECEIVED), fabs(change));
    if (credited != TB_SLOW_NONE)
        tb_slow_count(fight, tb_slow_of_unit(credited, change < 0 ? TB_SLOW_DEALT : TB_SLOW_GIVEN), fabs(change));
    if (credited != TB_SLOW_NONE && fight->credited_action)
        tb_slow_count(fight,
                      tb_slow_of_action(tb_slow_side(fight, credited),
                                        (int)(fight->credited_action - fight->battle->actions),
                                        change < 0 ? TB_SLOW_DAMAGE : TB_SLOW_HEALING),
                      fabs(change));
}

// Only the real change is noted where nothing else lasts, so a huge random blow is one path rather than billions.
double tb_slow_change_hp(tb_slow_fight *fight, int unit, double change, int credited)
{
    tb_slow_unit *self = &fight->state->units[unit];
    if (fight->halt || !tb_slow_stands(fight, unit))
        return 0;
    double hp = self->stats[TB_SLOW_HP], real = tb_slow_noted(fight, within_bounds(self, hp + change) - hp);
    if (fight->battle->order == TB_SLOW_SIMULTANEOUS && !fight->between_waves)
        self->pending_hp += tb_slow_noted(fight, change);
    else
        self->stats[TB_SLOW_HP] += real;
    count_change(fight, unit, real, credited);
    return fabs(real);
}

static void set_hp_at_once(tb_slow_fight *fight, int unit, double hp, int credited)
{
    tb_slow_unit *self = &fight->state->units[unit];
    count_change(fight, unit, within_bounds(self, hp) - self->stats[TB_SLOW_HP], credited);
    self->stats[TB_SLOW_HP] = within_bounds(self, hp);
}

void tb_slow_set_max_hp(tb_slow_fight *fight, int unit, double max_hp, int credited)
{
    fight->state->units[unit].stats[TB_SLOW_MAX_HP] = fmax(max_hp, 1);
    set_hp_at_once(fight, unit, tb_slow_hp(fight, unit), credited);
}

void tb_slow_land_hp(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    self->stats[TB_SLOW_HP] = within_bounds(self, self->stats[TB_SLOW_HP] + self->pending_hp);
    self->pending_hp = 0;
}

static void stand_up(tb_slow_fight *fight, int unit)
{
    fight->state->units[unit].presence = TB_SLOW_STANDING;
    if (tb_slow_has_the_turn(fight, unit))
        fight->state->turn.cut_short = false;
    tb_slow_schedule(fight, unit, 0);
}

void tb_slow_revive(tb_slow_fight *fight, int unit, double hp, int credited)
{
    if (hp < 1 || tb_slow_hp(fight, unit) > 0)
        return;
    set_hp_at_once(fight, unit, hp, credited);
    if (!tb_slow_stands(fight, unit))
        stand_up(fight, unit);
}

bool tb_slow_summon(tb_slow_fight *fight, int side, const char *name)
{
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        const tb_slow_block *block = &fight->battle->blocks[unit];
        bool waits = fight->state->units[unit].presence == TB_SLOW_IN_RESERVE;
        if (waits && block->side == side && block->name && strcmp(block->name, name) == 0) {
            stand_up(fight, unit);
            return true;
        }
    }
    return false;
}

void tb_slow_refresh(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    memset(self->cooldowns, 0, sizeof self->cooldowns);
    for (int status = 0; status < fight->battle->status_count; status++) {
        tb_slow_cure(fight, unit, status);
        self->statuses[status].pending = self->statuses[status].fresh = 0;
    }
    self->pending_hp = self->time = 0;
    tb_slow_drop_moves(fight, unit);
    if (!tb_slow_has_the_turn(fight, unit)) // or it may yet be revived and go on
        self->move = TB_SLOW_NO_MOVE;
}

void tb_slow_fell(tb_slow_fight *fight)
{
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_stands(fight, unit) && tb_slow_hp(fight, unit) == 0) {
            fight->state->turn.cut_short |= tb_slow_is_acting(fight, unit);
            fight->state->units[unit].presence = TB_SLOW_DOWN;
            tb_slow_refresh(fight, unit);
        }
}

void tb_slow_settle(tb_slow_fight *fight)
{
    if (fight->battle->ends_between_actions)
        tb_slow_fell(fight);
    else
        tb_slow_judge(fight);
}

void tb_slow_judge(tb_slow_fight *fight)
{
    tb_slow_fell(fight);
    bool player = tb_slow_standing(fight, TB_SLOW_PLAYER) > 0;
    bool enemy = tb_slow_standing(fight, TB_SLOW_ENEMY) > 0 || fight->between_waves;
    if (player && enemy)
        return;
    tb_slow_outcome both_down = (tb_slow_outcome)tb_slow_position(fight->battle->both_down, tb_slow_outcome_names);
    tb_slow_outcome by_headcount = player ? TB_SLOW_WIN : enemy ? TB_SLOW_LOSS : both_down;
    tb_slow_end(fight, fight->called == TB_SLOW_GOING ? by_headcount : fight->called);
}
