// Units entering play: their stats are worked out, and whatever can change is given a variable.
#include "battle/fight.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static tb_term evaluate_stat(tb_fight *fight, tb_side *side, int unit, const tb_stat_entry *entry, tb_scope *scope)
{
    if (entry->formula) {
        tb_luck luck = {.site = tb_hash_text(0, side->roster->path)};
        scope->luck = tb_luck_of(fight->builder, tb_luck_for(luck, entry->key), tb_constant(fight->builder, unit));
        return tb_evaluate_term(scope, entry->formula);
    }
    return entry->text ? tb_text_term(scope, entry->text) : tb_number_term(tb_constant(fight->builder, entry->number));
}

static tb_ref checked_hp(tb_scope *scope, const tb_stat_entry *entry, tb_term term)
{
    tb_builder *builder = scope->builder;
    tb_ref hp = tb_rounded(builder, entry->formula ? tb_as_number(scope, term) : term.value);
    if (entry->formula)
        return tb_check_within(scope, hp, 1, TB_MOST_HP, entry->key);
    if (!tb_within(tb_range_at(builder, hp), tb_wholes(1, TB_MOST_HP)))
        tb_fail(builder->error, "invalid_value", entry->path, "%s must be from 1 to 1000000000, not %.15g", entry->key,
                entry->number);
    return tb_assume(builder, hp, tb_wholes(1, TB_MOST_HP));
}

static void work_out(tb_fight *fight, tb_side *side, int unit, const tb_stat_entry *entry, tb_start *start)
{
    tb_frame frame = {fight, tb_unit_at(fight, side, unit), .is_entering = true};
    tb_scope scope = tb_scope_of(&frame, (tb_luck){0});
    tb_term term = evaluate_stat(fight, side, unit, entry, &scope);
    if (!tb_is_constant(fight->builder, term.is_text))
        tb_complain(&scope, "invalid_formula", "a stat must be always a number or always text");
    start->is_text = term.is_text == TB_TRUE;
    start->value = entry->stat <= TB_STAT_MAX_HP ? checked_hp(&scope, entry, term) : term.value;
}

// Stats may be written in terms of one another, so each is worked out when it is first needed.
const tb_start *tb_start_of(tb_fight *fight, tb_side *side, int unit, int stat)
{
    tb_start *start = &side->stats[stat].starts[unit];
    if (start->is_known)
        return start;
    const tb_stat_block *block = tb_block_of(side->roster, unit);
    const tb_stat_entry *entry = tb_entry_of(fight->rules, block, stat);
    if (start->is_being_worked_out) {
        tb_fail(fight->builder->error, "invalid_formula", entry ? entry->path : block->path,
                "'%.100s' is defined in terms of itself; give one of the stats in that chain a number",
                fight->rules->stat_names[stat]);
        return start;
    }
    start->is_being_worked_out = true;
    if (entry)
        work_out(fight, side, unit, entry, start);
    else if (stat == TB_STAT_MAX_HP)
        start->value = tb_start_of(fight, side, unit, TB_STAT_HP)->value;
    start->is_present = entry || stat == TB_STAT_MAX_HP;
    start->is_known = true;
    return start;
}

static void check_hp_fits(tb_fight *fight, tb_side *side, int unit)
{
    tb_builder *builder = fight->builder;
    tb_ref hp = side->stats[TB_STAT_HP].starts[unit].value, most = side->stats[TB_STAT_MAX_HP].starts[unit].value;
    tb_ref too_high = hp == most ? TB_FALSE : tb_less(builder, most, hp);
    tb_failure failure = {tb_entry_of(fight->rules, tb_block_of(side->roster, unit), TB_STAT_HP)->path, "hp starts at ",
                          ", which is more than max_hp; lower it or raise max_hp"};
    if (too_high == TB_TRUE)
        tb_raise(&failure, tb_range_at(builder, hp).low, builder->error);
    tb_fail_if(builder, too_high, failure, hp);
}

static tb_range range_of_starts(const tb_builder *builder, const tb_side *side, int stat)
{
    tb_range range = {INFINITY, -INFINITY, true};
    TB_EACH_BIT (unit, side->everyone)
        if (side->stats[stat].starts[unit].is_present)
            range = tb_union(range, tb_range_at(builder, side->stats[stat].starts[unit].value));
    return range;
}

static void lay_out_stat(tb_fight *fight, tb_side *side, int stat)
{
    tb_builder *builder = fight->builder;
    tb_stat_row *row = &side->stats[stat];
    row->varying = stat == TB_STAT_HP ? side->everyone : 0;
    TB_EACH_BIT (unit, side->everyone)
        row->varying |= (uint32_t)!tb_is_constant(builder, row->starts[unit].value) << unit;
    if (!row->varying)
        return;
    tb_range range = range_of_starts(builder, side, stat == TB_STAT_HP ? TB_STAT_MAX_HP : stat);
    range.low = stat == TB_STAT_HP ? 0 : range.low;
    row->variable = tb_declare(builder, side->roster->unit_count, range);
    TB_EACH_BIT (unit, side->everyone)
        tb_initialise(builder, row->variable, unit,
                      row->starts[unit].is_present ? row->starts[unit].value : tb_constant(builder, range.low));
}

static int declare_row(tb_builder *builder, const tb_side *side, tb_range range, tb_ref value)
{
    int variable = tb_declare(builder, side->roster->unit_count, range);
    TB_EACH_BIT (unit, side->everyone)
        tb_initialise(builder, variable, unit, value);
    return variable;
}

static void lay_out_health(tb_fight *fight, tb_side *side)
{
    tb_builder *builder = fight->builder;
    int count = side->roster->unit_count;
    side->standing = declare_row(builder, side, TB_TRUTH, TB_TRUE);
    side->headcount =
        count == 1 ? side->standing : tb_declare_one(builder, tb_wholes(0, count), tb_constant(builder, count));
    if (fight->rules->order.kind == TB_SIMULTANEOUS)
        side->pending_hp = declare_row(builder, side, tb_wholes(-DBL_MAX, DBL_MAX), TB_FALSE);
}

tb_side *tb_enter_side(tb_fight *fight, int roster)
{
    tb_arena *arena = fight->builder->arena;
    int stat_count = fight->rules->stat_count, unit_count = fight->rules->rosters[roster].unit_count;
    tb_side *side = TB_NEW(arena, tb_side);
    *side = (tb_side){&fight->rules->rosters[roster], &fight->findings[roster], roster > 0,
                      UINT32_MAX >> (32 - unit_count), .stats = TB_ARRAY(arena, tb_stat_row, stat_count)};
    tb_spend(fight->builder, 2.0 * stat_count * unit_count);
    for (int stat = 0; stat < stat_count; stat++)
        side->stats[stat].starts = TB_ARRAY(arena, tb_start, unit_count);
    TB_EACH_BIT (unit, side->everyone) {
        for (int stat = 0; stat < stat_count; stat++)
            tb_start_of(fight, side, unit, stat);
        check_hp_fits(fight, side, unit);
    }
    for (int stat = 0; stat < stat_count; stat++)
        lay_out_stat(fight, side, stat);
    lay_out_health(fight, side);
    return side;
}
