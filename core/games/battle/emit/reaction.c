// The triggers that a change sets off: on_enter, on_gain, on_lose, on_down, on_kill and those of signal(). Any of them
// may come many times in a turn and from anywhere, so their luck goes by how often their holder's have drawn.
#include "games/battle/emit/life.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "ir/lookahead.h"

// A script may run again for the going down that it has caused, since nothing goes down inside that.
static bool is_running(const tb_fight *fight, const tb_status *status, const tb_formula *script)
{
    for (const tb_firing *firing = fight->firing; firing; firing = firing->outer)
        if (firing->status == status && firing->script == script && firing->is_settling == fight->is_settling)
            return true;
    return false;
}

// A choice that is only being tried must not meet the luck that real play will.
static tb_random_key next_random_key(tb_fight *fight, tb_unit holder, tb_ref count)
{
    tb_builder *builder = fight->builder;
    if (!fight->imagined_luck)
        return tb_random_key_of_unit(fight, holder, "reaction", count);
    tb_random_key random_key = tb_random_key_for(*fight->imagined_luck, holder.side->number ? "enemy" : "player");
    return tb_random_key_of(builder, tb_random_key_of(builder, random_key, holder.index), count);
}

// A trigger may call a reusable formula that is waiting for it to end. is_running sees that this does not go on for
// ever.
static void run_afresh(tb_scope *scope, const tb_formula *script)
{
    tb_library *library = scope->library;
    bool *was_in_use = TB_ARRAY(scope->builder->arena, bool, library->function_count);
    tb_spend(scope->builder, library->function_count / 16.0);
    for (int i = 0; i < library->function_count; i++) {
        was_in_use[i] = library->functions[i].in_use;
        library->functions[i].in_use = false;
    }
    tb_run_status_script(scope, script, true);
    for (int i = 0; i < library->function_count; i++)
        library->functions[i].in_use = was_in_use[i];
}

static void run(tb_frame *frame, const tb_formula *script)
{
    tb_builder *builder = frame->fight->builder;
    tb_unit holder = frame->a;
    int counts = holder.side->reactions;
    tb_ref start = builder->program.node_count, count = tb_load_at(builder, counts, holder.index, holder.candidates);
    tb_scope scope = tb_scope_of(frame, tb_random_key_for(next_random_key(frame->fight, holder, count), script->path));
    run_afresh(&scope, script);
    if (!tb_has_drawn_since(builder, start))
        return;
    count = tb_load_at(builder, counts, holder.index, holder.candidates);
    tb_store_at(builder, counts, holder.index, holder.candidates, tb_compute(builder, TB_OP_MIX, count, TB_FALSE));
}

static void react(tb_frame frame, const tb_formula *script, tb_ref condition)
{
    tb_fight *fight = frame.fight;
    tb_builder *builder = fight->builder;
    if (!script || tb_leaves_out_statuses(fight) || !tb_may_happen(builder, condition) || tb_failed(builder->error))
        return;
    if (is_running(fight, frame.status, script)) {
        tb_fail(
            builder->error, "invalid_formula", script->path,
            "this trigger sets itself off, directly or through others; let it apply, cure, signal or summon only what "
            "does not lead back to it");
        return;
    }
    uint32_t holders = frame.a.candidates & tb_holders(frame.a.side, (int)(frame.status - fight->rules->statuses));
    if (!holders)
        return;
    tb_if(builder, tb_and(builder, tb_is_going(fight), condition));
    frame.a = tb_one_of(frame.a, holders);
    frame.a.seen_unhurt = 0;
    run(&frame, script);
    tb_end(builder);
}

void tb_react(tb_frame frame, tb_trigger trigger, tb_ref condition)
{
    react(frame, frame.status->scripts[trigger], condition);
}

static void react_if_held(tb_frame frame, const tb_formula *script)
{
    int status = (int)(frame.status - frame.fight->rules->statuses);
    if (script && frame.a.candidates & tb_holders(frame.a.side, status))
        react(frame, script, tb_and(frame.fight->builder, tb_is_standing(frame.a), tb_has(frame.a, status)));
}

void tb_react_to(tb_fight *fight, tb_trigger trigger, tb_unit holder, tb_unit other)
{
    for (int i = 0; i < fight->rules->status_count; i++)
        react_if_held((tb_frame){fight, holder, other, .status = &fight->rules->statuses[i]},
                      fight->rules->statuses[i].scripts[trigger]);
}

void tb_signal(tb_fight *fight, tb_unit holder, const char *name)
{
    const tb_rules *rules = fight->rules;
    tb_spend(fight->builder, rules->status_count / 8.0);
    for (const tb_status *status = rules->statuses; status < TB_END(rules->statuses, rules->status_count); status++)
        for (int i = 0; i < status->handler_count; i++)
            if (tb_same_text(status->handlers[i].signal, name))
                react_if_held((tb_frame){fight, holder, .status = status}, status->handlers[i].script);
}

static void greet(tb_fight *fight, tb_unit unit)
{
    for (int i = 0; i < fight->rules->status_count; i++) {
        tb_wounds wounds = tb_watch_wounds(fight, unit);
        react_if_held((tb_frame){fight, unit, .status = &fight->rules->statuses[i]},
                      fight->rules->statuses[i].scripts[TB_ON_ENTER]);
        tb_settle_wounds(fight, wounds);
    }
}

// A reserve that one of these scripts summons has had its greeting.
void tb_greet_wave(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    if (!tb_uses_trigger(fight->rules, TB_ON_ENTER))
        return;
    tb_ref is_here[2][TB_MOST_UNITS];
    for (int number = 0; number < 2; number++)
        TB_EACH_BIT (i, fight->sides[number]->everyone)
            is_here[number][i] = tb_is_standing(tb_unit_at(fight->sides[number], i));
    for (int number = 0; number < 2; number++) {
        TB_EACH_BIT (i, fight->sides[number]->everyone) {
            tb_ref outer = tb_narrow(builder, is_here[number][i]);
            greet(fight, tb_unit_at(fight->sides[number], i));
            builder->mask = outer;
        }
    }
}
