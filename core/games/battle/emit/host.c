// The names that a battle gives its formulas.
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/groups.h"
#include "games/battle/emit/life.h"
#include "games/battle/emit/strike.h"
#include "model/schema.h"

static tb_term thing_term(tb_scope *scope, int tag, tb_unit unit)
{
    return (tb_term){
        .kind = TB_TERM_THING, .tag = tag, .thing = tb_arena_copy(scope->builder->arena, &unit, 1, sizeof unit)};
}

static tb_term complain_of_no_unit(tb_scope *scope, const char *name)
{
    return tb_complain(scope, "unknown_name",
                       "there is no `%s` here, since the encounter's scripts belong to no unit; use unit('boss'), "
                       "`player` or `enemy`",
                       name);
}

static tb_term write_state_of_play(tb_scope *scope, const char *name)
{
    const tb_frame *frame = scope->context;
    if (frame->is_entering)
        return tb_complain(scope, "unknown_name", "a stat's formula cannot read `%s`; it sees `a`, params and tables",
                           name);
    if (tb_same_text(name, "turn")) {
        frame->fight->reads_turn = true;
        if (frame->fight->sides[1] && tb_is_live(scope->builder))
            frame->fight->sides[1]->range_analysis->reads_turn = true;
        return tb_number_term(tb_load(scope->builder, frame->fight->turn));
    }
    if (!frame->a.side)
        return complain_of_no_unit(scope, name);
    if (tb_same_text(name, "team"))
        return thing_term(scope, TB_THING_TEAM, tb_unit_at(frame->a.side, 0));
    tb_group group = {0};
    int number = name[0] == 'a' ? frame->a.side->number : !frame->a.side->number;
    group.sides[number] = tb_side_in_play(frame->fight, number);
    tb_term term = tb_group_term(scope, group);
    term.value = tb_headcount(frame->fight->sides[number]); // between waves, those that the last one left standing
    return term;
}

// From 1. Between waves, it is the one that has just been won.
static int number_of_wave(const tb_frame *frame)
{
    const tb_fight *fight = frame->fight;
    if (frame->is_entering)
        return frame->a.side->number ? frame->a.side->roster_index : 1;
    return fight->wave + (tb_side_in_play(fight, 1) != NULL);
}

static bool write_yielding_name(tb_scope *scope, const char *name, tb_term *term)
{
    const tb_frame *frame = scope->context;
    if (tb_same_text(name, "wave")) {
        frame->fight->wide_readings++;
        *term = tb_number_term(tb_constant(scope->builder, number_of_wave(frame)));
        return true;
    }
    if (frame->is_entering)
        return false;
    tb_side *player = frame->fight->sides[0], *enemy = tb_side_in_play(frame->fight, 1);
    frame->fight->wide_readings +=
        tb_is_listed((const char *const[]){"player", "enemy", "everyone", "fight", NULL}, name);
    if (tb_same_text(name, "player"))
        *term = tb_group_term(scope, (tb_group){.sides = {player, NULL}});
    else if (tb_same_text(name, "enemy"))
        *term = tb_group_term(scope, (tb_group){.sides = {NULL, enemy}});
    else if (tb_same_text(name, "everyone"))
        *term = tb_group_term(scope, (tb_group){.sides = {player, enemy}});
    else if (tb_same_text(name, "action"))
        *term = thing_term(scope, TB_THING_ACTION, (tb_unit){0});
    else if (tb_same_text(name, "target"))
        return tb_write_aimed_unit(scope, term);
    else if (tb_same_text(name, "fight") && frame->fight->rules->fight_names.count)
        *term = thing_term(scope, TB_THING_FIGHT, tb_unit_at(player, 0));
    else if (tb_same_text(name, "acting"))
        *term = tb_unit_term(scope, frame->fight->actor);
    else if (tb_same_text(name, "nobody"))
        *term = tb_unit_term(scope, (tb_unit){0});
    else
        return false;
    return true;
}

// `team` and `status` are names only where they mean something, and are otherwise free for variables.
static bool write_name(tb_scope *scope, const char *name, tb_term *term)
{
    const tb_frame *frame = scope->context;
    if (!frame->a.side && (tb_same_text(name, "a") || tb_same_text(name, "b")))
        *term = complain_of_no_unit(scope, name);
    else if (tb_same_text(name, "a"))
        *term = tb_unit_term(scope, frame->a);
    else if (tb_same_text(name, "b"))
        *term = frame->b.side
                    ? tb_unit_term(scope, frame->b)
                    : tb_complain(scope, "unknown_name", "there is no `b` here, since nobody is the target; use `a`");
    else if (tb_same_text(name, "status") && frame->status)
        *term = thing_term(scope, TB_THING_STATUS, frame->a);
    else if (tb_same_text(name, "turn") || tb_same_text(name, "allies") || tb_same_text(name, "foes") ||
             (tb_same_text(name, "team") && frame->fight->rules->team_count))
        *term = write_state_of_play(scope, name);
    else
        return false;
    return true;
}

static int find_part(tb_scope *scope, const char *what, const char *name, const char *const *known, int count)
{
    for (int i = 0; i < count; i++)
        if (tb_same_text(known[i], name))
            return i;
    tb_complain_of_part(scope, what, name, known, count);
    return -1;
}

static int find_team_value(tb_scope *scope, const char *name)
{
    const tb_rules *rules = ((const tb_frame *)scope->context)->fight->rules;
    return find_part(scope, TB_PHRASE("team value"), name, rules->team_names, rules->team_count);
}

static const tb_status_rows *rows_of_status(const tb_frame *frame)
{
    return &frame->a.side->statuses[frame->status - frame->fight->rules->statuses];
}

// A power is kept as a bare number, so what an action wrote is looked up where it is read.
static tb_term as_applied(tb_scope *scope, tb_term power)
{
    const tb_frame *frame = scope->context;
    const tb_rules *rules = frame->fight->rules;
    for (const tb_action *action = rules->actions; action < TB_END(rules->actions, rules->action_count); action++) {
        tb_spend(scope->builder, action->application_count / 8.0);
        for (int i = 0; i < action->application_count; i++) {
            const tb_formula *given = action->applications[i].power;
            if (&rules->statuses[action->applications[i].status] != frame->status || !given ||
                given->root->kind != TB_SYNTAX_NUMBER)
                continue;
            power.is_percentage |= given->root->is_percentage && given->root->number != 0;
            if (!power.origin || power.origin->range.high < given->root->number)
                power = tb_given(scope, power, "power", given->path, tb_point(given->root->number));
        }
    }
    return power;
}

static tb_term read_status_part(tb_scope *scope, const char *name)
{
    enum { POWER, STACKS, AGE, TURNS, SOURCE };
    static const char *const parts[] = {"power", "stacks", "age", "turns", "source"};
    const tb_frame *frame = scope->context;
    const tb_status_rows *rows = rows_of_status(frame);
    int part = find_part(scope, TB_PHRASE("part of a status"), name, parts, TB_COUNT(parts));
    rows->age.abstract_value->is_read |= part == AGE;
    int status = (int)(frame->status - frame->fight->rules->statuses);
    if (part == TURNS)
        return tb_number_term(tb_turns_left(frame->a, status));
    if (part == SOURCE)
        return tb_source_of(scope, frame->a, status);
    if (part == POWER)
        return as_applied(scope, tb_number_term(tb_row_get(&rows->power, frame->a)));
    return tb_number_term(tb_row_get(part == STACKS ? &rows->stacks : &rows->age, frame->a));
}

typedef struct named_value {
    const char *name;
    tb_term value;
} named_value;

static tb_term read_stat(tb_scope *scope, tb_unit unit, void *stat)
{
    return tb_read_stat(scope, unit, ((const named_value *)stat)->name);
}

static tb_term assign_stat(tb_scope *scope, tb_unit unit, void *context)
{
    const named_value *stat = context;
    tb_assign_stat(scope, unit, stat->name, stat->value);
    return tb_no_term();
}

static tb_term write_member(tb_scope *scope, tb_term thing, const char *name)
{
    if (thing.tag == TB_THING_UNIT)
        return tb_over_unit(scope, thing, read_stat, &(named_value){.name = name});
    if (thing.tag == TB_THING_ACTION)
        return tb_read_action_part(scope, name);
    if (thing.tag == TB_THING_FIGHT)
        return tb_read_fight_value(scope, name);
    tb_unit unit = *(const tb_unit *)thing.thing;
    if (thing.tag == TB_THING_STATUS)
        return read_status_part(scope, name);
    int which = find_team_value(scope, name);
    if (which < 0)
        return tb_number_term(TB_FALSE);
    const tb_team_value *given = &((const tb_frame *)scope->context)->fight->rules->team[which];
    return tb_given(scope, tb_number_term(tb_row_get(&unit.side->team[which], unit)), given->name, NULL,
                    tb_point(given->start));
}

void tb_set_team_value(tb_frame *frame, int which, tb_ref value)
{
    tb_row_set(&frame->a.side->team[which], tb_unit_at(frame->a.side, 0), value);
    tb_tell(frame->fight,
            (tb_event){TB_EVENT_TEAM, tb_cause_of(frame), .x = value, .name = frame->fight->rules->team_names[which]});
}

static void assign_status_part(tb_scope *scope, const char *name, tb_term value)
{
    const tb_frame *frame = scope->context;
    if (tb_same_text(name, "turns"))
        tb_set_turns_left(frame->a, (int)(frame->status - frame->fight->rules->statuses), tb_as_number(scope, value));
    else if (tb_same_text(name, "power"))
        tb_row_set(&rows_of_status(frame)->power, frame->a, tb_as_number(scope, value));
    else
        tb_complain(scope, "invalid_formula", "of a status, only `status.power` and `status.turns` can be assigned");
}

// A strike earlier in the script may have ended the fight.
static void assign(tb_scope *scope, tb_term thing, const char *name, tb_term value)
{
    tb_frame *frame = scope->context;
    tb_ref outer = tb_narrow(scope->builder, tb_is_going(frame->fight));
    int which = thing.tag == TB_THING_TEAM ? find_team_value(scope, name) : -1;
    if (thing.tag == TB_THING_FIGHT)
        tb_assign_fight_value(scope, name, value);
    else if (thing.tag == TB_THING_UNIT)
        tb_over_unit(scope, thing, assign_stat, &(named_value){name, tb_as_value(scope, value)});
    else if (thing.tag == TB_THING_STATUS)
        assign_status_part(scope, name, value);
    else if (thing.tag == TB_THING_ACTION)
        tb_complain(scope, "invalid_formula", "this is read-only; copy it to a variable and change that");
    else if (which >= 0)
        tb_set_team_value(frame, which, tb_as_number(scope, value));
    scope->builder->mask = outer;
}

static tb_ref is_same(tb_scope *scope, tb_term thing, tb_term other)
{
    if (tb_is_unit_term(thing) && tb_is_unit_term(other))
        return tb_are_same_units(scope->builder, thing, other);
    return thing.tag == other.tag ? tb_is_same_unit(*(const tb_unit *)thing.thing, *(const tb_unit *)other.thing)
                                  : TB_FALSE;
}

static tb_term either(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    if (!tb_is_unit_term(yes) || !tb_is_unit_term(no))
        return tb_no_term();
    return yes.thing == no.thing ? yes : tb_either_unit(scope, condition, yes, no);
}

static bool pack(tb_scope *scope, tb_term thing, tb_ref *number)
{
    if (tb_is_unit_term(thing))
        *number = tb_code_of_term(scope, thing);
    return tb_is_unit_term(thing);
}

static const char *owner_of(tb_scope *scope, const char *name)
{
    const tb_frame *frame = scope->context;
    const tb_rules *rules = frame->fight->rules;
    int stat = tb_find_stat(rules, name);
    if (stat >= 0 && rules->stat_is_given[stat])
        return frame->b.side && (tb_same_name(name, "def") || tb_same_name(name, "ac")) ? "b" : "a";
    for (int i = 0; i < rules->team_count; i++)
        if (tb_same_text(rules->team_names[i], name))
            return "team";
    if (tb_find_text(&rules->fight_names, name) >= 0)
        return "fight";
    return frame->status && (tb_same_text(name, "power") || tb_same_text(name, "stacks")) ? "status" : NULL;
}

static const char *const names[] = {"a",       "b",         "turn",     "allies",    "foes",     "has",       "apply",
                                    "cure",    "strike",    "revive",   "summon",    "end",      "advance",   "unit",
                                    "player",  "enemy",     "everyone", "nobody",    "settle",   "standing",  "fallen",
                                    "present", "count",     "sum",      "lowest",    "highest",  "first",     "pick",
                                    "each",    "wave",      "turns_of", "stacks_of", "power_of", "source_of", "signal",
                                    "leave",   "transform", "tagged",   "cancel",    "redirect", "use",       NULL};
static const tb_host host = {names,
                             write_name,
                             write_member,
                             assign,
                             tb_write_battle_call,
                             is_same,
                             owner_of,
                             write_yielding_name,
                             tb_write_group_call,
                             either,
                             pack,
                             tb_term_of_code,
                             TB_LAST_UNIT_CODE};

tb_scope tb_scope_of(tb_frame *frame, tb_random_key random_key)
{
    return (tb_scope){frame->fight->builder, &frame->fight->rules->library, &host, frame, .random_key = random_key,
                      .may_draw = true};
}

void tb_offer_name(tb_scope *scope, const char *name, tb_ref value)
{
    if (!tb_find_function(scope->library, name))
        tb_bind(scope, name, tb_number_term(value));
}

void tb_perform(tb_scope *scope, const tb_formula *script)
{
    tb_fight *fight = ((const tb_frame *)scope->context)->fight;
    tb_builder *builder = fight->builder;
    int endings = fight->endings_written;
    tb_ref earlier = tb_load(builder, fight->ending);
    tb_run_script(scope, script);
    tb_end_if_emptied(fight);
    if (fight->endings_written == endings)
        return;
    // An end() that an enclosing script has called waits for that script to finish.
    tb_ref ends = tb_and_not(builder, tb_is(builder, earlier, TB_TIMEOUT),
                             tb_is(builder, tb_load(builder, fight->ending), TB_TIMEOUT));
    tb_store(builder, fight->going, tb_and_not(builder, tb_is_going(fight), ends));
}
