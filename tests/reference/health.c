// Changes to HP, and how the fallen come back.
#include <math.h>

#include "fight.h"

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
    bool waits = fight->battle->order == TB_SLOW_SIMULTANEOUS && !fight->between_waves && !fight->is_felling;
    if (real < 0 && (waits || hp + real == 0))
        self->feller = tb_slow_link(unit, credited);
    if (waits)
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

void tb_slow_stand_up(tb_slow_fight *fight, int unit)
{
    fight->state->units[unit].presence = TB_SLOW_STANDING;
    if (tb_slow_has_the_turn(fight, unit))
        fight->state->turn.cut_short = false;
    tb_slow_schedule(fight, unit, 0);
}

void tb_slow_revive(tb_slow_fight *fight, int unit, double hp, int credited)
{
    if (hp < 1 || tb_slow_hp(fight, unit) > 0 || fight->state->units[unit].presence == TB_SLOW_IN_RESERVE)
        return;
    set_hp_at_once(fight, unit, hp, credited);
    if (!tb_slow_stands(fight, unit))
        tb_slow_stand_up(fight, unit);
}

bool tb_slow_has_life(const tb_slow_fight *fight, int unit)
{
    return tb_slow_stands(fight, unit) && (tb_slow_hp(fight, unit) > 0 || tb_slow_is_undying(fight, unit));
}
