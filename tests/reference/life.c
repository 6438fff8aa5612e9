// How units enter, leave, change form and go down, and the verdict that follows.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "fight.h"
#include "reader.h"

enum { MOST_FALLS = 1000 };

void tb_slow_bring_in(tb_slow_fight *fight, int unit)
{
    if (fight->state->units[unit].presence != TB_SLOW_IN_RESERVE)
        return;
    tb_slow_stand_up(fight, unit);
    tb_slow_react_to(fight, TB_SLOW_ON_ENTER, unit, TB_SLOW_NONE);
}

static bool is_called(const tb_slow_block *block, const char *name)
{
    return block->name && strcmp(block->name, name) == 0;
}

bool tb_slow_summon(tb_slow_fight *fight, int side, const char *name)
{
    bool is_listed = false;
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        const tb_slow_block *block = &fight->battle->blocks[unit];
        tb_slow_presence presence = fight->state->units[unit].presence;
        if (presence == TB_SLOW_ABSENT || !block->reserve || block->side != side || !is_called(block, name))
            continue;
        is_listed = true;
        if (presence == TB_SLOW_IN_RESERVE) {
            tb_slow_bring_in(fight, unit);
            break;
        }
    }
    return is_listed;
}

void tb_slow_greet(tb_slow_fight *fight)
{
    bool is_here[TB_SLOW_UNITS] = {0};
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        is_here[unit] = tb_slow_stands(fight, unit);
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        for (int status = 0; is_here[unit] && status < fight->battle->status_count; status++)
            if (tb_slow_stands(fight, unit) && fight->state->units[unit].statuses[status].held) {
                tb_slow_react(fight, TB_SLOW_ON_ENTER, unit, TB_SLOW_NONE, status);
                tb_slow_settle(fight);
            }
}

static void stop_acting(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    fight->state->turn.cut_short |= tb_slow_is_acting(fight, unit);
    if (tb_slow_has_the_turn(fight, unit))
        fight->state->turn.head_start = 0;
    self->time = 0;
    if (fight->battle->choose_first || !tb_slow_has_the_turn(fight, unit))
        tb_slow_drop_moves(fight, unit);
    tb_slow_lose_gauge(fight, unit);
    if (!tb_slow_has_the_turn(fight, unit)) // or it may yet come back and go on
        self->move = TB_SLOW_NO_MOVE;
}

void tb_slow_leave(tb_slow_fight *fight, int unit)
{
    if (!tb_slow_stands(fight, unit))
        return;
    stop_acting(fight, unit);
    fight->state->units[unit].presence = TB_SLOW_IN_RESERVE;
}

static int find_form(const tb_slow_battle *battle, const tb_slow_block *own, const char *name)
{
    for (int form = 0; form < battle->form_count; form++)
        if (battle->forms[form].side == own->side && battle->forms[form].wave == own->wave &&
            is_called(&battle->forms[form], name))
            return form;
    tb_slow_unsupported("this form", name);
}

static bool is_carried(const tb_slow_battle *battle, const char *stat)
{
    for (int i = 0; i < tb_slow_item_count(battle->carried); i++)
        if (tb_same_name(tb_slow_item(battle->carried, i)->text, stat))
            return true;
    return false;
}

// The form's stats are worked out as if it entered play, with no status to modify them.
static void take_stats(tb_slow_fight *fight, int unit, const tb_slow_block *old)
{
    tb_slow_unit *self = &fight->state->units[unit], before = *self;
    const tb_slow_block *form = tb_slow_form_of(fight, unit);
    memset(self->statuses, 0, sizeof self->statuses);
    tb_slow_roll_stats(fight, unit);
    memcpy(self->statuses, before.statuses, sizeof self->statuses);
    for (int slot = 0; slot < form->stat_count; slot++) {
        if (form->stat_count != old->stat_count || tb_slow_find_stat(old, form->stats[slot].name) != slot)
            tb_slow_unsupported("a form with other stats", form->name);
        if (is_carried(fight->battle, form->stats[slot].name))
            self->stats[slot] = before.stats[slot];
    }
    self->stats[TB_SLOW_HP] =
        self->presence == TB_SLOW_DOWN ? 0 : fmin(self->stats[TB_SLOW_HP], self->stats[TB_SLOW_MAX_HP]);
}

void tb_slow_transform(tb_slow_fight *fight, int unit, const char *name)
{
    tb_slow_unit *self = &fight->state->units[unit];
    const tb_slow_block *old = tb_slow_form_of(fight, unit);
    self->form = find_form(fight->battle, old, name);
    take_stats(fight, unit, old);
    for (int status = 0; status < fight->battle->status_count; status++) {
        tb_slow_holding *holding = &self->statuses[status];
        if (!tb_slow_form_of(fight, unit)->holds[status]) {
            holding->held &= !old->holds[status];
            continue;
        }
        if (!holding->held) {
            holding->power = holding->age = 0;
            holding->source = holding->pending ? holding->source : 0;
            holding->held = holding->stacks = 1;
        }
        holding->turns = 0;
    }
}

// All the statuses go before any is told of it. `held` is given those that the unit had.
static void lose_what_passes(tb_slow_fight *fight, int unit, bool *held)
{
    tb_slow_unit *self = &fight->state->units[unit];
    const bool *lasting = tb_slow_form_of(fight, unit)->holds;
    memset(self->cooldowns, 0, sizeof self->cooldowns);
    self->pending_hp = 0;
    for (int status = 0; status < fight->battle->status_count; status++) {
        held[status] = self->statuses[status].held;
        self->statuses[status].held = lasting[status];
        self->statuses[status].pending = self->statuses[status].fresh = 0;
    }
    for (int status = 0; status < fight->battle->status_count; status++)
        if (held[status] && !lasting[status])
            tb_slow_react(fight, TB_SLOW_ON_LOSE, unit, TB_SLOW_NONE, status);
}

void tb_slow_refresh(tb_slow_fight *fight, int unit)
{
    bool held[TB_SLOW_STATUSES];
    stop_acting(fight, unit);
    lose_what_passes(fight, unit, held);
}

static void go_down(tb_slow_fight *fight, int unit)
{
    tb_slow_unit *self = &fight->state->units[unit];
    int feller = tb_slow_linked(unit, self->feller);
    bool held[TB_SLOW_STATUSES] = {0};
    stop_acting(fight, unit);
    self->presence = TB_SLOW_DOWN;
    self->feller = 0;
    lose_what_passes(fight, unit, held);
    for (int status = 0; status < fight->battle->status_count; status++)
        if (held[status])
            tb_slow_react(fight, TB_SLOW_ON_DOWN, unit, feller, status);
    if (feller != unit)
        tb_slow_react_to(fight, TB_SLOW_ON_KILL, feller, unit);
}

static int next_to_fall(const tb_slow_fight *fight)
{
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_stands(fight, unit) && !tb_slow_has_life(fight, unit))
            return unit;
    return TB_SLOW_NONE;
}

// Whoever the triggers bring to 0 waits for them to finish.
void tb_slow_fell(tb_slow_fight *fight)
{
    if (fight->is_felling)
        return;
    fight->is_felling = true;
    for (int falls = 0; next_to_fall(fight) != TB_SLOW_NONE; falls++) {
        if (falls == MOST_FALLS)
            tb_slow_halt(fight, "too many falls in a row");
        go_down(fight, next_to_fall(fight));
    }
    fight->is_felling = false;
}

tb_slow_outcome tb_slow_outcome_by_headcount(const tb_slow_fight *fight)
{
    bool player = tb_slow_standing(fight, TB_SLOW_PLAYER) > 0;
    bool enemy = tb_slow_standing(fight, TB_SLOW_ENEMY) > 0 || fight->between_waves;
    if (!player && !enemy)
        return (tb_slow_outcome)tb_slow_position(fight->battle->both_down, tb_slow_outcome_names);
    return !player ? TB_SLOW_LOSS : !enemy ? TB_SLOW_WIN : TB_SLOW_GOING;
}

void tb_slow_give_verdict(tb_slow_fight *fight)
{
    if (fight->halt || fight->is_felling || tb_slow_outcome_by_headcount(fight) == TB_SLOW_GOING)
        return;
    fight->state->is_beaten = fight->called == TB_SLOW_GOING && !fight->between_waves;
    tb_slow_end(fight, fight->called == TB_SLOW_GOING ? tb_slow_outcome_by_headcount(fight) : fight->called);
}

void tb_slow_judge(tb_slow_fight *fight)
{
    tb_slow_fell(fight);
    tb_slow_give_verdict(fight);
}

void tb_slow_settle(tb_slow_fight *fight)
{
    tb_slow_fell(fight);
    if (!fight->battle->ends_between_actions)
        tb_slow_give_verdict(fight);
}
