// Every note is always written, and pruned if nobody listens, so that asking for a replay cannot change a trial.
#include "base/memory.h"
#include "games/battle/emit/fight.h"

const char *const tb_ending_names[TB_ENDINGS] = {"win", "loss", "draw", "fled", "timeout"};

#define AUDIENCE(name, audience, form) audience,
static const int audiences[] = {TB_EVENTS(AUDIENCE)};

void tb_tell(tb_fight *fight, tb_event event)
{
    tb_builder *builder = fight->builder;
    if (fight->is_lean || !tb_is_live(builder) || !tb_spend(builder, 40)) // for the memory that it takes
        return;
    tb_note(builder, audiences[event.kind], fight->event_count,
            (tb_ref[]){event.cause.unit.index, event.target.index, event.x, event.y});
    *TB_PUSH(builder->arena, fight->events, fight->event_count) = event;
}

void tb_tell_if(tb_fight *fight, tb_ref condition, tb_event event)
{
    if (fight->is_lean)
        return;
    tb_ref outer = tb_narrow(fight->builder, condition);
    tb_tell(fight, event);
    fight->builder->mask = outer;
}
