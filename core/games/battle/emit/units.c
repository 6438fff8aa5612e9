#include "games/battle/emit/units.h"

#include "base/memory.h"
#include "base/text.h"

static tb_fight *fight_of(const tb_scope *scope)
{
    return ((const tb_frame *)scope->context)->fight;
}

static tb_term term_of(tb_scope *scope, tb_unit_value value)
{
    return (tb_term){.kind = TB_TERM_THING,
                     .tag = TB_THING_UNIT,
                     .thing = tb_arena_copy(scope->builder->arena, &value, 1, sizeof value)};
}

tb_term tb_unit_term(tb_scope *scope, tb_unit unit)
{
    tb_unit_value value = {0};
    if (unit.side) {
        value.units[unit.side->number] = unit;
        value.holds[unit.side->number] = TB_TRUE;
    }
    return term_of(scope, value);
}

tb_side *tb_side_in_play(const tb_fight *fight, int number)
{
    tb_side *side = fight->sides[number];
    bool is_past = side && number == 1 && side->roster_index <= fight->wave && !fight->rules->library.only_checking;
    return is_past ? NULL : side;
}

static tb_unit either_on_side(tb_builder *builder, tb_ref condition, tb_unit yes, tb_unit no)
{
    return (tb_unit){yes.side, tb_select(builder, condition, yes.index, no.index),
                     .candidates = yes.candidates | no.candidates};
}

tb_term tb_either_unit(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    if (condition == TB_TRUE || condition == TB_FALSE)
        return condition == TB_TRUE ? yes : no;
    const tb_unit_value *one = yes.thing, *other = no.thing;
    tb_unit_value value = {0};
    for (int side = 0; side < 2; side++) {
        value.holds[side] = tb_select(scope->builder, condition, one->holds[side], other->holds[side]);
        if (one->holds[side] == TB_FALSE || other->holds[side] == TB_FALSE)
            value.units[side] = (one->holds[side] == TB_FALSE ? other : one)->units[side];
        else
            value.units[side] = either_on_side(scope->builder, condition, one->units[side], other->units[side]);
    }
    return term_of(scope, value);
}

// `result` where the condition holds, and otherwise `so_far`, which has no value before the first case.
static tb_term joined(tb_scope *scope, tb_ref condition, tb_term result, tb_term so_far)
{
    bool is_first = so_far.absent == TB_TRUE;
    if (condition == TB_TRUE || result.absent == TB_TRUE)
        return result;
    if (tb_is_unit_term(result))
        return tb_either_unit(scope, condition, result, is_first ? tb_unit_term(scope, (tb_unit){0}) : so_far);
    tb_term term = tb_select_term(scope->builder, condition, result, is_first ? tb_number_term(TB_FALSE) : so_far);
    term.origin = is_first && condition != TB_FALSE ? result.origin : term.origin;
    return term;
}

tb_term tb_over_unit(tb_scope *scope, tb_term term, tb_unit_writer *write, void *context)
{
    const tb_unit_value *value = term.thing;
    bool is_nobody = value->holds[0] == TB_FALSE && value->holds[1] == TB_FALSE;
    tb_term so_far = tb_no_term();
    for (int side = 0; side < 2; side++) {
        if (is_nobody ? side > 0 : value->holds[side] == TB_FALSE)
            continue;
        tb_ref outer = tb_narrow(scope->builder, value->holds[side]);
        tb_term result =
            write(scope, is_nobody ? tb_unit_at(fight_of(scope)->sides[0], 0) : value->units[side], context);
        scope->builder->mask = outer;
        so_far = joined(scope, value->holds[side], result, so_far);
    }
    return so_far;
}

tb_ref tb_is_the_unit(tb_term term, tb_unit unit)
{
    const tb_unit_value *value = term.thing;
    tb_ref holds = value->holds[unit.side->number];
    return holds == TB_FALSE
               ? holds
               : tb_and(unit.side->builder, holds, tb_is_same_unit(unit, value->units[unit.side->number]));
}

tb_ref tb_is_somebody(tb_builder *builder, tb_term term)
{
    const tb_unit_value *value = term.thing;
    return tb_or(builder, value->holds[0], value->holds[1]);
}

tb_ref tb_are_same_units(tb_builder *builder, tb_term term, tb_term other)
{
    const tb_unit_value *value = term.thing;
    tb_ref same = tb_not(builder, tb_or(builder, tb_is_somebody(builder, term), tb_is_somebody(builder, other)));
    for (int side = 0; side < 2; side++)
        if (value->holds[side] != TB_FALSE)
            same = tb_or(builder, same, tb_and(builder, value->holds[side], tb_is_the_unit(other, value->units[side])));
    return same;
}

static int first_code(int side)
{
    return TB_CODE_OF_NOBODY + 1 + side * TB_MOST_UNITS;
}

tb_ref tb_unit_code(tb_unit unit)
{
    if (!unit.side)
        return TB_FALSE;
    tb_builder *builder = unit.side->builder;
    return tb_add(builder, tb_one_of(unit, unit.candidates).index, tb_constant(builder, first_code(unit.side->number)));
}

tb_ref tb_code_of_term(tb_scope *scope, tb_term term)
{
    const tb_unit_value *value = term.thing;
    tb_ref code = TB_FALSE;
    for (int side = 0; side < 2; side++)
        if (value->holds[side] != TB_FALSE)
            code = tb_select(scope->builder, value->holds[side], tb_unit_code(value->units[side]), code);
    return code;
}

// The code's range tells which units it cannot be.
tb_term tb_term_of_code(tb_scope *scope, tb_ref code)
{
    tb_builder *builder = scope->builder;
    tb_range range = tb_range_at(builder, code);
    tb_unit_value value = {0};
    for (int number = 0; number < 2; number++) {
        tb_side *side = tb_side_in_play(fight_of(scope), number);
        uint32_t candidates = 0;
        TB_EACH_BIT (i, side ? side->everyone : 0)
            candidates |= (uint32_t)tb_within(tb_point(first_code(number) + i), range) << i;
        if (!candidates)
            continue;
        tb_ref index = tb_subtract(builder, code, tb_constant(builder, first_code(number)));
        value.holds[number] = tb_and(builder, tb_at_most(builder, TB_FALSE, index),
                                     tb_less(builder, index, tb_constant(builder, TB_MOST_UNITS)));
        index = tb_select(builder, value.holds[number], index, tb_constant(builder, __builtin_ctz(candidates)));
        value.units[number] = tb_one_of((tb_unit){side, index, .candidates = candidates}, candidates);
    }
    return term_of(scope, value);
}

typedef struct matches {
    tb_unit units[2 * TB_MOST_UNITS];
    int count;
} matches;

static bool is_labelled(const char *label, const char *name)
{
    return label && tb_same_text(label, name);
}

// An id comes before a name.
static matches units_called(const tb_fight *fight, const char *name)
{
    matches found = {0};
    for (int by_name = 0; by_name < 2 && !found.count; by_name++) {
        for (int number = 0; number < 2; number++) {
            tb_side *side = tb_side_in_play(fight, number);
            TB_EACH_BIT (i, side ? side->everyone : 0) {
                const tb_stat_block *block = tb_block_of(side->roster, i);
                if (is_labelled(by_name ? block->name : block->id, name))
                    found.units[found.count++] = tb_unit_at(side, i);
            }
        }
    }
    return found;
}

// A unit of another wave, or one with a count of 0, is nobody. A name that no block has is a slip.
static void require_block(tb_scope *scope, const char *name, const char *stem)
{
    const tb_rules *rules = fight_of(scope)->rules;
    const char **labels = NULL;
    int count = 0;
    for (const tb_roster *roster = rules->rosters; roster < TB_END(rules->rosters, rules->roster_count); roster++) {
        for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count);
             block++) {
            if (block->id)
                *TB_PUSH(scope->builder->arena, labels, count) = block->id;
            if (block->name)
                *TB_PUSH(scope->builder->arena, labels, count) = block->name;
        }
    }
    tb_spend(scope->builder, count);
    for (int i = 0; i < count; i++)
        if (tb_same_text(labels[i], name) || tb_same_text(labels[i], stem))
            return;
    if (!tb_is_ignored(rules, name) && !tb_is_ignored(rules, stem))
        tb_complain_unknown(scope, TB_PHRASE("unit"), name, labels, count);
}

tb_term tb_find_unit(tb_scope *scope, const char *name)
{
    tb_fight *fight = fight_of(scope);
    const char *stem = name;
    fight->wide_readings++;
    tb_spend(scope->builder, TB_MOST_UNITS);
    matches found = units_called(fight, name);
    if (found.count > 1 && tb_is_live(scope->builder))
        tb_complain(scope, "invalid_formula",
                    "several units are called '%.100s'; say which, as in '%.100s 1', or give each an `id`", name, name);
    if (found.count)
        return tb_unit_term(scope, found.units[0]);
    int copy = tb_number_of_copy(scope->builder->arena, name, &stem);
    if (copy)
        found = units_called(fight, stem);
    if (!found.count && fight->rules->extent == TB_LONE_FIGHT)
        require_block(scope, name, stem);
    return tb_unit_term(scope, copy && copy <= found.count ? found.units[copy - 1] : (tb_unit){0});
}
