// Counts, sums, searches and scripts over the units of a side.
//
// A side's name is a number, how many of its units stand, that also carries the group. The functions here take their
// second argument unwritten, and write it once for each unit with `it` bound, under the mask of its being a member.
#include "games/battle/emit/groups.h"

#include "base/memory.h"
#include "base/text.h"
#include "formula/write.h"
#include "games/battle/emit/turn.h"

typedef struct members {
    tb_unit units[2 * TB_MOST_UNITS];
    tb_ref belongs[2 * TB_MOST_UNITS];
    int count;
} members;

typedef struct sweep {
    tb_scope *scope;
    members members;       // as the call begins
    const tb_syntax *body; // NULL if it was left out
    tb_random_key random_key;
} sweep;

static tb_fight *fight_of(const tb_scope *scope)
{
    return ((const tb_frame *)scope->context)->fight;
}

static tb_ref is_in_state(tb_unit unit, tb_presence presence)
{
    if (presence == TB_PRESENT)
        return tb_or(unit.side->builder, tb_is_standing(unit), tb_is_fallen(unit));
    return presence == TB_STANDING ? tb_is_standing(unit) : tb_is_fallen(unit);
}

static void list_members(const tb_group *group, members *list)
{
    for (int number = 0; number < 2; number++) {
        if (!group->sides[number])
            continue;
        TB_EACH_BIT (i, group->sides[number]->everyone) {
            tb_unit unit = tb_unit_at(group->sides[number], i);
            list->belongs[list->count] = is_in_state(unit, group->presence);
            list->units[list->count] = unit;
            list->count++;
        }
    }
}

static tb_ref size_of(tb_builder *builder, const tb_group *group)
{
    tb_ref size = TB_FALSE;
    for (int number = 0; number < 2; number++) {
        tb_side *side = group->sides[number];
        if (side && group->presence == TB_STANDING)
            size = tb_add(builder, size, tb_headcount(side));
        TB_EACH_BIT (i, side && group->presence != TB_STANDING ? side->everyone : 0)
            size = tb_add(builder, size, is_in_state(tb_unit_at(side, i), group->presence));
    }
    return size;
}

tb_term tb_group_term(tb_scope *scope, tb_group group)
{
    return (tb_term){.value = size_of(scope->builder, &group),
                     .tag = TB_THING_GROUP,
                     .thing = tb_arena_copy(scope->builder->arena, &group, 1, sizeof group)};
}

static const tb_group *group_of(tb_term term)
{
    return term.kind == TB_TERM_VALUE && term.tag == TB_THING_GROUP ? term.thing : NULL;
}

// Binds `it`, and gives each unit luck of its own.
static void turn_to(const sweep *over, int member)
{
    tb_scope *scope = over->scope;
    tb_unit unit = over->members.units[member];
    tb_bind(scope, "it", tb_unit_term(scope, unit));
    scope->random_key = tb_random_key_of(scope->builder, over->random_key, tb_unit_code(unit));
}

// 0 wherever `counts` does not hold.
static tb_ref value_for(const sweep *over, int member, tb_ref counts)
{
    tb_builder *builder = over->scope->builder;
    turn_to(over, member);
    tb_ref outer = tb_narrow(builder, counts), value = tb_write_number(over->scope, over->body);
    builder->mask = outer;
    return tb_select(builder, counts, value, TB_FALSE);
}

static tb_ref passes(const sweep *over, int member, tb_ref counts)
{
    if (!over->body)
        return counts;
    tb_scope *scope = over->scope;
    turn_to(over, member);
    tb_ref outer = tb_narrow(scope->builder, counts);
    tb_ref holds = tb_as_condition(scope, tb_write_operand(scope, over->body), over->body);
    scope->builder->mask = outer;
    return tb_and(scope->builder, counts, holds);
}

static tb_term count(const sweep *over)
{
    tb_ref total = TB_FALSE;
    for (int i = 0; i < over->members.count; i++)
        total = tb_add(over->scope->builder, total, passes(over, i, over->members.belongs[i]));
    return tb_number_term(total);
}

static tb_term sum(const sweep *over)
{
    tb_ref total = TB_FALSE;
    for (int i = 0; i < over->members.count; i++)
        total = tb_calculate(over->scope, TB_OP_ADD, total, value_for(over, i, over->members.belongs[i]));
    return tb_number_term(total);
}

static tb_term extreme(const sweep *over, tb_op op)
{
    tb_builder *builder = over->scope->builder;
    tb_ref best = TB_FALSE, is_found = TB_FALSE;
    for (int i = 0; i < over->members.count; i++) {
        tb_ref belongs = over->members.belongs[i], value = value_for(over, i, belongs);
        best = tb_select(builder, belongs, tb_select(builder, is_found, tb_compute(builder, op, best, value), value),
                         best);
        is_found = tb_or(builder, is_found, belongs);
    }
    return tb_number_term(best);
}

static tb_term lowest(const sweep *over)
{
    return extreme(over, TB_OP_MIN);
}

static tb_term highest(const sweep *over)
{
    return extreme(over, TB_OP_MAX);
}

static tb_term first(const sweep *over)
{
    tb_scope *scope = over->scope;
    tb_term found = tb_unit_term(scope, (tb_unit){0});
    tb_ref is_found = TB_FALSE;
    for (int i = 0; i < over->members.count; i++) {
        tb_ref is_it = passes(over, i, tb_and_not(scope->builder, over->members.belongs[i], is_found));
        found = tb_either_unit(scope, is_it, tb_unit_term(scope, over->members.units[i]), found);
        is_found = tb_or(scope->builder, is_found, is_it);
    }
    return found;
}

static tb_ref weight_of(const sweep *over, int member)
{
    tb_ref belongs = over->members.belongs[member];
    return over->body ? tb_check_within(over->scope, value_for(over, member, belongs), 0, 1e300, TB_PHRASE("a weight"))
                      : belongs;
}

static tb_term pick(const sweep *over)
{
    tb_scope *scope = over->scope;
    tb_builder *builder = scope->builder;
    tb_random_key random_key = tb_random_key_for(tb_random_key_here(scope, true), "pick");
    tb_ref weights[2 * TB_MOST_UNITS] = {0};
    for (int i = 0; i < over->members.count; i++)
        weights[i] = weight_of(over, i);
    tb_selection picked = tb_pick_by_weight(builder, weights, over->members.count, random_key);
    tb_term found = tb_unit_term(scope, (tb_unit){0});
    for (int i = 0; i < over->members.count; i++)
        if (weights[i] != TB_FALSE)
            found = tb_either_unit(scope, tb_and(builder, picked.found, tb_is(builder, picked.index, i)),
                                   tb_unit_term(scope, over->members.units[i]), found);
    return found;
}

static tb_term each(const sweep *over)
{
    for (int i = 0; i < over->members.count; i++) {
        turn_to(over, i);
        tb_write_when(over->scope, over->members.belongs[i], over->body, NULL);
    }
    return tb_no_term();
}

typedef struct sweeper {
    const char *name, *usage;
    int fewest; // arguments; the most is two
    tb_term (*write)(const sweep *over);
} sweeper;

static const sweeper sweepers[] = {
    {"count", "count(foes, it.hp < 10)", 1, count},   // not a message
    {"sum", "sum(allies, it.hp)", 2, sum},            // not a message
    {"lowest", "lowest(allies, it.hp)", 2, lowest},   // not a message
    {"highest", "highest(foes, it.atk)", 2, highest}, // not a message
    {"first", "first(foes, it.hp < 10)", 1, first},   // not a message
    {"pick", "pick(foes, it.threat)", 1, pick},       // not a message
    {"each", "each(foes, it.hp -= 3)", 2, each},      // not a message
};

static tb_term complain_of_arguments(tb_scope *scope, const char *name, const char *usage)
{
    return tb_complain(scope, "invalid_formula", "these arguments do not suit '%s'; write %s", name, usage);
}

// An empty group, such as the enemy between waves, is given a member that never belongs, so that names are checked.
static tb_term write_sweep(tb_scope *scope, const sweeper *called, const tb_syntax *call)
{
    if (call->count < called->fewest || call->count > 2)
        return complain_of_arguments(scope, called->name, called->usage);
    const tb_group *group = group_of(tb_write(scope, call->parts[0]));
    if (!group && !scope->library->only_checking)
        return complain_of_arguments(scope, called->name, called->usage);
    sweep *over = TB_NEW(scope->builder->arena, sweep); // too large for the stack of a deep formula
    *over = (sweep){scope, .body = call->count > 1 ? call->parts[1] : NULL, tb_random_key_here(scope, false)};
    if (group)
        list_members(group, &over->members);
    if (!over->members.count)
        over->members.units[over->members.count++] = tb_unit_at(fight_of(scope)->sides[0], 0);
    tb_spend(scope->builder, sizeof *over / 32.0);
    const tb_local *hidden = tb_find_local(scope->locals, "it");
    tb_random_key random_key = scope->random_key;
    tb_term result = called->write(over);
    scope->random_key = random_key;
    if (hidden)
        tb_bind(scope, "it", hidden->term);
    else
        tb_unbind(scope, "it");
    return result;
}

static tb_term test_presence(tb_scope *scope, tb_unit unit, void *presence)
{
    (void)scope;
    return tb_number_term(is_in_state(unit, *(const tb_presence *)presence));
}

// Of a unit, whether it is so. Of a side, those of its units that are.
static tb_term write_presence(tb_scope *scope, tb_presence presence, const tb_syntax *call)
{
    tb_term term = call->count == 1 ? tb_write(scope, call->parts[0]) : tb_no_term();
    const tb_group *group = group_of(term);
    if (group)
        return tb_group_term(scope, (tb_group){{group->sides[0], group->sides[1]}, presence});
    if (tb_is_unit_term(term))
        return tb_over_unit(scope, term, test_presence, &presence);
    if (call->count == 1 && scope->library->only_checking)
        return tb_number_term(TB_TRUE);
    return complain_of_arguments(scope, call->text,
                                 tb_message(scope->builder->arena, "%s(b), or %s(allies)", call->text, call->text));
}

bool tb_write_group_call(tb_scope *scope, const tb_syntax *call, tb_term *term)
{
    static const char *const presences[] = {
        [TB_STANDING] = "standing", [TB_FALLEN] = "fallen", [TB_PRESENT] = "present"};
    const sweeper *called = NULL;
    int presence = -1;
    for (int i = 0; i < TB_COUNT(sweepers); i++)
        called = tb_same_text(sweepers[i].name, call->text) ? &sweepers[i] : called;
    for (int i = 0; i < TB_COUNT(presences); i++)
        presence = tb_same_text(presences[i], call->text) ? i : presence;
    if (!called && presence < 0)
        return false;
    if (((const tb_frame *)scope->context)->is_entering)
        *term = tb_complain(scope, "invalid_formula",
                            "a stat's formula cannot call '%s'; it sees `a`, params and tables", call->text);
    else
        *term = called ? write_sweep(scope, called, call) : write_presence(scope, (tb_presence)presence, call);
    return true;
}
