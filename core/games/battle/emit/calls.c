// The functions that a battle gives its formulas.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/fight.h"
#include "games/battle/read/closure.h"
#include "games/battle/read/omissions.h"

typedef struct call {
    tb_scope *scope;
    tb_frame *frame;
    tb_fight *fight;
    tb_unit units[2]; // the leading arguments
    const tb_term *rest;
    int rest_count;
} call;

// NULL after a complaint, and also for the parameter of a reusable formula that is only being checked.
static const char *name_given(const call *made)
{
    if (made->scope->library->only_checking && made->rest[0].is_text != TB_TRUE)
        return NULL;
    return tb_as_fixed_text(made->scope, made->rest[0], TB_PHRASE("a name"));
}

// -1 if there is no name, or it is not there. That is a fault unless `what` is NULL.
static int name_among(const call *made, const char *what, const char *const *names, int count)
{
    const char *name = name_given(made);
    for (int i = 0; name && i < count; i++)
        if (tb_same_text(names[i], name))
            return i;
    if (name && what)
        tb_complain_unknown(made->scope, what, name, names, count);
    return -1;
}

static int entry_among(const call *made, tb_entry_kind kind, const char *what, const char *const *names, int count)
{
    tb_demands *demands = made->fight->rules->demands;
    if (!demands)
        return name_among(made, what, names, count);
    int found = name_among(made, NULL, names, count);
    if (found < 0 && name_given(made))
        tb_demand(demands, kind, name_given(made));
    return found;
}

static int status_named(const call *made)
{
    return entry_among(made, TB_STATUSES, TB_PHRASE("status"), made->fight->rules->status_names,
                       made->fight->rules->status_count);
}

static tb_term has(const call *made)
{
    int status = status_named(made);
    return tb_number_term(status < 0 ? TB_FALSE : tb_has(made->units[0], status));
}

static tb_term apply(const call *made)
{
    tb_builder *builder = made->fight->builder;
    int status = status_named(made);
    tb_dose dose = {tb_constant(builder, TB_UNTIL_CURED), TB_FALSE};
    if (made->rest_count > 2)
        dose.power = tb_as_number(made->scope, made->rest[2]);
    if (made->rest_count > 1)
        dose.turns = tb_narrow_to_duration(builder, tb_as_number(made->scope, made->rest[1]));
    if (status >= 0)
        tb_apply(made->fight, tb_cause_of(made->frame), made->units[0], status, dose);
    return tb_no_term();
}

static tb_term cure(const call *made)
{
    int status = status_named(made);
    if (status >= 0)
        tb_cure(made->fight, tb_cause_of(made->frame), made->units[0], status);
    return tb_no_term();
}

static tb_term strike(const call *made)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    int action =
        entry_among(made, TB_ACTIONS, TB_PHRASE("action"), fight->rules->action_names, fight->rules->action_count);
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
    tb_if(builder, tb_and(builder, tb_positive(builder, tb_hp(frame.a)), tb_positive(builder, tb_hp(frame.b))));
    tb_strike(scope);
    tb_end(builder);
    fight->actions[action].is_striking = false;
    return tb_no_term();
}

static tb_term revive(const call *made)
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
    for (const tb_roster *roster = rules->rosters; roster < rules->rosters + rules->roster_count; roster++) {
        for (const tb_stat_block *block = roster->blocks; block < roster->blocks + roster->block_count; block++) {
            if (block->is_reserve && block->name)
                *TB_PUSH(arena, names, *count) = block->name;
            if (block->is_reserve && block->id)
                *TB_PUSH(arena, names, *count) = block->id;
        }
    }
    return names;
}

// An action may be shared by sides, waves or encounters of which only some have the reserve.
static tb_term summon(const call *made)
{
    int count = 0;
    const char **names = list_reserves(made->fight->rules, made->fight->builder->arena, &count);
    tb_spend(made->fight->builder, count + 16.0 * made->fight->rules->roster_count);
    bool may_lack = made->fight->rules->extent == TB_ENCOUNTER;
    int named = name_among(made, may_lack ? NULL : TB_PHRASE("unit with \"reserve\": true is called"), names, count);
    const tb_roster *roster = made->frame->a.side->roster;
    uint32_t reserves = 0;
    for (int i = 0; named >= 0 && i < roster->block_count; i++)
        if (roster->blocks[i].is_reserve && answers_to(&roster->blocks[i], names[named]))
            reserves |= roster->blocks[i].units;
    tb_summon(made->fight, tb_cause_of(made->frame), reserves, tb_random_key_here(made->scope, false));
    return tb_no_term();
}

static tb_term end(const call *made)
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

static tb_term advance(const call *made)
{
    tb_ref time = tb_as_number(made->scope, made->rest[0]);
    if (made->fight->rules->order.kind != TB_TIMELINE && tb_is_live(made->fight->builder))
        return tb_complain(made->scope, "invalid_formula",
                           "advance() moves a turn on a timeline; set rules.order to one such as {\"delay\": "
                           "\"10000 / a.spd\"}");
    tb_advance(made->fight, tb_cause_of(made->frame), made->units[0], time);
    return tb_no_term();
}

static tb_term not_translated(const call *made)
{
    const tb_rules *rules = made->fight->rules;
    tb_builder *builder = made->fight->builder;
    const char *id = name_given(made);
    if (id && tb_is_live(builder) && !rules->library.only_checking && !rules->demands &&
        tb_spend(builder, rules->omissions ? rules->omissions->count / 4.0 : 0))
        tb_meet_omission(rules, id, made->scope->formula->path, builder->error);
    return tb_number_term(TB_FALSE);
}

typedef struct function {
    const char *name, *usage;
    int units, fewest, most;            // arguments
    tb_term (*write)(const call *made); // may leave the mask narrowed
} function;

static const function functions[] = {
    {"has", "has(b, 'poison')", 1, 2, 2, has},
    {"apply", TB_PHRASE("apply(b, 'poison', turns, power), of which the last two may be left out"), 1, 2, 4, apply},
    {"cure", "cure(b, 'poison')", 1, 2, 2, cure},
    {"strike", "strike(a, b, 'attack')", 2, 3, 3, strike},
    {"revive", "revive(b, hp)", 1, 2, 2, revive}, // not a message
    {"summon", "summon('skeleton')", 0, 1, 1, summon},
    {"end", TB_PHRASE("end('win'), or 'loss', 'draw' or 'fled'"), 0, 1, 1, end},
    {"advance", "advance(b, time)", 1, 2, 2, advance}, // not a message
    {"not_translated", "not_translated('id')", 0, 1, 1, not_translated},
};

static bool take_units(call *made, const function *called, const tb_term *arguments)
{
    for (int i = 0; i < called->units; i++) {
        bool is_unit = arguments[i].kind == TB_TERM_THING && arguments[i].tag == TB_THING_UNIT;
        if (!is_unit && !made->scope->library->only_checking)
            return false;
        made->units[i] = is_unit ? *(const tb_unit *)arguments[i].thing : made->frame->a;
    }
    return true;
}

static tb_term write_call(tb_scope *scope, const function *called, const tb_term *arguments, int count)
{
    tb_frame *frame = scope->context;
    call made = {scope, frame, frame->fight, .rest = arguments + called->units, count - called->units};
    if (count < called->fewest || count > called->most || !take_units(&made, called, arguments))
        return tb_complain(scope, "invalid_formula", "these arguments do not suit '%s'; write %s", called->name,
                           called->usage);
    if (called->write == not_translated)
        return not_translated(&made);
    if (frame->is_entering)
        return tb_complain(scope, "invalid_formula",
                           "a stat's formula cannot call '%s'; it sees `a`, params and tables", called->name);
    if (called->write == has)
        return has(&made);
    if (!scope->may_change)
        return tb_complain(scope, "invalid_formula",
                           "only a script (effect, before, after, on_..., between_waves) may call '%s'", called->name);
    tb_ref outer = tb_narrow(scope->builder, tb_is_going(frame->fight));
    tb_term result = called->write(&made);
    scope->builder->mask = outer;
    return result;
}

bool tb_write_battle_call(tb_scope *scope, const char *name, const tb_term *arguments, int count, tb_term *term)
{
    for (const function *called = functions; called < functions + TB_COUNT(functions); called++) {
        if (tb_same_text(called->name, name)) {
            *term = write_call(scope, called, arguments, count);
            return true;
        }
    }
    return false;
}
