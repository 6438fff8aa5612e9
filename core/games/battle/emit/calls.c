// The functions that a battle gives its formulas.
#include "games/battle/emit/calls.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/forms.h"
#include "games/battle/emit/gauges.h"
#include "games/battle/emit/life.h"
#include "games/battle/emit/strike.h"
#include "games/battle/read/closure.h"
#include "games/battle/read/omissions.h"

const char *tb_name_given(const tb_call *made)
{
    if (made->scope->library->only_checking && made->rest[0].is_text != TB_TRUE)
        return NULL;
    return tb_as_fixed_text(made->scope, made->rest[0], TB_PHRASE("a name"));
}

// -1 if there is no name, or it is not there. That is a fault unless `what` is NULL.
static int name_among(const tb_call *made, const char *what, const char *const *names, int count)
{
    const char *name = tb_name_given(made);
    for (int i = 0; name && i < count; i++)
        if (tb_same_text(names[i], name))
            return i;
    if (name && what)
        tb_complain_unknown(made->scope, what, name, names, count);
    return -1;
}

static int entry_among(const tb_call *made, tb_entry_kind kind, const char *what, const char *const *names, int count)
{
    tb_demands *demands = made->fight->rules->demands;
    if (!demands)
        return name_among(made, what, names, count);
    int found = name_among(made, NULL, names, count);
    if (found < 0 && tb_name_given(made))
        tb_demand(demands, kind, tb_name_given(made));
    return found;
}

int tb_status_named(const tb_call *made)
{
    return entry_among(made, TB_STATUSES, TB_PHRASE("status"), made->fight->rules->status_names,
                       made->fight->rules->status_count);
}

int tb_action_named(const tb_call *made)
{
    return entry_among(made, TB_ACTIONS, TB_PHRASE("action"), made->fight->rules->action_names,
                       made->fight->rules->action_count);
}

static tb_term unit(const tb_call *made)
{
    const char *name = tb_name_given(made);
    return name ? tb_find_unit(made->scope, name) : tb_unit_term(made->scope, (tb_unit){0});
}

static tb_term has(const tb_call *made)
{
    int status = tb_status_named(made);
    return tb_number_term(status < 0 ? TB_FALSE : tb_has(made->units[0], status));
}

static tb_term apply(const tb_call *made)
{
    tb_builder *builder = made->fight->builder;
    int status = tb_status_named(made);
    tb_dose dose = {tb_constant(builder, TB_UNTIL_CURED), TB_FALSE};
    if (made->rest_count > 2)
        dose.power = tb_as_number(made->scope, made->rest[2]);
    if (made->rest_count > 1)
        dose.turns = tb_narrow_to_duration(builder, tb_as_number(made->scope, made->rest[1]));
    if (status >= 0)
        tb_apply(made->fight, tb_cause_of(made->frame), made->units[0], status, dose);
    return tb_no_term();
}

static tb_term cure(const tb_call *made)
{
    int status = tb_status_named(made);
    if (status >= 0)
        tb_cure(made->fight, tb_cause_of(made->frame), made->units[0], status);
    return tb_no_term();
}

// A unit that has just gone down has a last blow, in its own on_down.
static tb_ref may_strike(const tb_frame *frame, tb_unit unit)
{
    tb_fight *fight = frame->fight;
    bool is_last_blow = frame->status && fight->firing && fight->firing->script == frame->status->scripts[TB_ON_DOWN];
    return tb_or(fight->builder, tb_has_life(fight, unit), is_last_blow ? tb_is_same_unit(unit, frame->a) : TB_FALSE);
}

static tb_term strike(const tb_call *made)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    int action = tb_action_named(made);
    if (action < 0 || !tb_is_live(builder))
        return tb_no_term();
    if (fight->actions[action].is_striking)
        return tb_complain(made->scope, "invalid_formula",
                           "this strike of '%.100s' leads back to itself; strike with an action that does not set this "
                           "script off, or use on_attacked or `after`, which strike() never runs",
                           fight->rules->action_names[action]);
    tb_frame frame = {fight, made->units[0], made->units[1], .action = &fight->rules->actions[action]};
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(tb_random_key_here(made->scope, false), "strike"));
    tb_bind(&scope, "nth", tb_number_term(TB_TRUE));
    fight->actions[action].is_striking = true;
    tb_if(builder, tb_and(builder, may_strike(made->frame, frame.a), tb_has_life(fight, frame.b)));
    tb_strike(scope, false);
    tb_end(builder);
    fight->actions[action].is_striking = false;
    return tb_no_term();
}

static tb_term revive(const tb_call *made)
{
    tb_revive(made->fight, tb_cause_of(made->frame), made->units[0], tb_as_hp(made->scope, made->rest[0]),
              tb_random_key_here(made->scope, false));
    return tb_no_term();
}

static bool answers_to(const tb_stat_block *block, const char *name)
{
    return (block->name && tb_same_text(block->name, name)) || (block->id && tb_same_text(block->id, name));
}

static const char **list_reserves(const tb_rules *rules, tb_arena *arena, int *count)
{
    const char **names = NULL;
    for (const tb_roster *roster = rules->rosters; roster < TB_END(rules->rosters, rules->roster_count); roster++) {
        for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count);
             block++) {
            if (block->is_reserve && block->name)
                *TB_PUSH(arena, names, *count) = block->name;
            if (block->is_reserve && block->id)
                *TB_PUSH(arena, names, *count) = block->id;
        }
    }
    return names;
}

static uint32_t reserves_called(const tb_side *side, const char *name)
{
    uint32_t reserves = 0;
    for (int i = 0; i < side->roster->block_count; i++)
        if (side->roster->blocks[i].is_reserve && answers_to(&side->roster->blocks[i], name))
            reserves |= side->roster->blocks[i].units;
    return reserves;
}

// An action may be shared by sides, waves or encounters of which only some have the reserve.
static tb_term summon(const tb_call *made)
{
    int count = 0;
    const char **names = list_reserves(made->fight->rules, made->fight->builder->arena, &count);
    tb_spend(made->fight->builder, count + 16.0 * made->fight->rules->roster_count);
    bool may_lack = made->fight->rules->extent == TB_ENCOUNTER;
    int named = name_among(made, may_lack ? NULL : TB_PHRASE("unit with \"reserve\": true is called"), names, count);
    if (named < 0)
        return tb_no_term();
    tb_side *side = made->frame->a.side; // an encounter's script has none
    if (!side)
        side = made->fight->sides[reserves_called(made->fight->sides[1], names[named]) != 0];
    tb_summon(made->fight, tb_cause_of(made->frame), side, reserves_called(side, names[named]),
              tb_random_key_here(made->scope, false));
    return tb_no_term();
}

// They stay marked, since more may come to 0 before the script ends.
static tb_term settle(const tb_call *made)
{
    tb_settle_wounds(made->fight, made->fight->wounds);
    return tb_no_term();
}

static tb_term end(const tb_call *made)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    int ending = name_among(made, TB_PHRASE("ending"), tb_ending_names, TB_TIMEOUT);
    tb_narrow(builder, tb_is(builder, tb_load(builder, fight->ending), TB_TIMEOUT));
    if (ending >= 0)
        tb_store(builder, fight->ending, tb_constant(builder, ending));
    fight->endings_written += tb_is_live(builder);
    return tb_no_term();
}

static tb_term advance(const tb_call *made)
{
    tb_ref time = tb_as_number(made->scope, made->rest[0]);
    if (!tb_keeps_time(&made->fight->rules->order) && tb_is_live(made->fight->builder))
        return tb_complain(made->scope, "invalid_formula",
                           "advance() moves a turn on a timeline; set rules.order to one such as {\"delay\": "
                           "\"10000 / a.spd\"}");
    tb_advance(made->fight, tb_cause_of(made->frame), made->units[0], time);
    tb_advance_gauge(made->fight, tb_cause_of(made->frame), made->units[0], time);
    return tb_no_term();
}

static tb_term not_translated(const tb_call *made)
{
    const tb_rules *rules = made->fight->rules;
    tb_builder *builder = made->fight->builder;
    const char *id = tb_name_given(made);
    if (id && tb_is_live(builder) && !rules->library.only_checking && !rules->demands &&
        tb_spend(builder, rules->omissions ? rules->omissions->count / 4.0 : 0))
        tb_meet_omission(rules, id, made->scope->formula->path, builder);
    return tb_number_term(TB_FALSE);
}

typedef struct function {
    const char *name, *usage;
    int units, fewest, most;               // arguments
    tb_term (*write)(const tb_call *made); // may leave the mask narrowed
    bool only_reads;                       // so that any formula may call it
} function;

static const function functions[] = {
    {"has", "has(b, 'poison')", 1, 2, 2, .write = has, .only_reads = true},
    {"unit", "unit('boss')", 0, 1, 1, .write = unit, .only_reads = true},
    {"apply", TB_PHRASE("apply(b, 'poison', turns, power), of which the last two may be left out"), 1, 2, 4,
     .write = apply},
    {"cure", "cure(b, 'poison')", 1, 2, 2, .write = cure},
    {"strike", "strike(a, b, 'attack')", 2, 3, 3, .write = strike},
    {"use", TB_PHRASE("use(a, 'attack', b), of which the last may be left out"), 1, 2, 3, .write = tb_call_use},
    {"tagged", "tagged('fire')", 0, 1, 1, .write = tb_call_tagged, .only_reads = true},
    {"cancel", "cancel()", 0, 0, 0, .write = tb_call_cancel},
    {"redirect", "redirect(a)", 1, 1, 1, .write = tb_call_redirect},
    {"revive", "revive(b, hp)", 1, 2, 2, .write = revive}, // not a message
    {"turns_of", "turns_of(b, 'poison')", 1, 2, 2, .write = tb_call_turns_of, .only_reads = true},
    {"stacks_of", "stacks_of(b, 'poison')", 1, 2, 2, .write = tb_call_stacks_of, .only_reads = true},
    {"power_of", "power_of(b, 'poison')", 1, 2, 2, .write = tb_call_power_of, .only_reads = true},
    {"source_of", "source_of(b, 'poison')", 1, 2, 2, .write = tb_call_source_of, .only_reads = true},
    {"signal", "signal(b, 'hurt')", 1, 2, 2, .write = tb_call_signal},
    {"transform", "transform(a, 'dragon')", 1, 2, 2, .write = tb_call_transform},
    {"leave", "leave(a)", 1, 1, 1, .write = tb_call_leave},
    {"summon", "summon(b)", 1, 1, 1, .write = tb_call_summon_unit},
    {"summon", "summon('skeleton')", 0, 1, 1, .write = summon},
    {"settle", "settle()", 0, 0, 0, .write = settle},
    {"end", TB_PHRASE("end('win'), or 'loss', 'draw' or 'fled'"), 0, 1, 1, .write = end},
    {"advance", "advance(b, time)", 1, 2, 2, .write = advance}, // not a message
    {"gauge", "gauge(b)", 1, 1, 1, .write = tb_call_gauge, .only_reads = true},
    {"rounds_of", "rounds_of(b)", 1, 1, 1, .write = tb_call_rounds_of, .only_reads = true},
    {"interrupt", "interrupt(b)", 1, 1, 1, .write = tb_call_interrupt},
    {"rechoose", "rechoose(b)", 1, 1, 1, .write = tb_call_rechoose},
    {"not_translated", "not_translated('id')", 0, 1, 1, .write = not_translated},
};

static bool suits(const tb_scope *scope, const function *called, const tb_term *arguments, int count)
{
    if (count < called->fewest || count > called->most)
        return false;
    for (int i = 0; i < called->units; i++)
        if (!tb_is_unit_term(arguments[i]) && !(scope->library->only_checking && arguments[i].is_text != TB_TRUE))
            return false;
    return true;
}

// A call, of which `taken` unit arguments have been narrowed to one side.
typedef struct dispatch {
    tb_call made;
    const function *called;
    const tb_term *arguments;
    int taken;
} dispatch;

static tb_term take_unit(tb_scope *scope, tb_unit unit, void *context);

// The parameter of a reusable formula that is only being checked stands for any unit.
static tb_term write_dispatch(tb_scope *scope, dispatch *pending)
{
    if (pending->taken == pending->called->units)
        return pending->called->write(&pending->made);
    tb_term next = pending->arguments[pending->taken];
    return tb_is_unit_term(next) ? tb_over_unit(scope, next, take_unit, pending)
                                 : take_unit(scope, tb_unit_at(pending->made.fight->sides[0], 0), pending);
}

static tb_term take_unit(tb_scope *scope, tb_unit unit, void *context)
{
    dispatch pending = *(const dispatch *)context;
    pending.made.units[pending.taken++] = unit;
    return write_dispatch(scope, &pending);
}

static tb_term write_call(tb_scope *scope, const function *called, const tb_term *arguments, int count)
{
    tb_frame *frame = scope->context;
    dispatch pending = {
        {scope, frame, frame->fight, .rest = arguments + called->units, count - called->units}, called, arguments, 0};
    if (called->write == not_translated)
        return not_translated(&pending.made);
    if (frame->is_entering)
        return tb_complain(scope, "invalid_formula",
                           "a stat's formula cannot call '%s'; it sees `a`, params and tables", called->name);
    if (called->only_reads)
        return write_dispatch(scope, &pending);
    if (!scope->may_change)
        return tb_complain(scope, "invalid_formula",
                           "only a script (effect, before, after, on_..., between_waves) may call '%s'", called->name);
    tb_ref outer = tb_narrow(scope->builder, tb_is_going(frame->fight));
    tb_term result = write_dispatch(scope, &pending);
    scope->builder->mask = outer;
    return result;
}

// Of rows with one name, the first that the arguments suit is taken.
bool tb_write_battle_call(tb_scope *scope, const char *name, const tb_term *arguments, int count, tb_term *term)
{
    const function *named = NULL;
    for (const function *called = functions; called < functions + TB_COUNT(functions); called++) {
        if (!tb_same_text(called->name, name))
            continue;
        named = called;
        if (suits(scope, called, arguments, count)) {
            *term = write_call(scope, called, arguments, count);
            return true;
        }
    }
    if (named)
        *term = tb_complain(scope, "invalid_formula", "these arguments do not suit '%s'; write %s", name, named->usage);
    return named != NULL;
}
