// Reading a unit's stats. One that never changes is a constant, or a look-up by the unit if that is picked in play.
#include "battle/fight.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// Units that play cannot pick copy one that it can, so that they widen no range and add no table.
static tb_ref by_unit(tb_builder *builder, tb_unit unit, const tb_start *starts, uint32_t present, bool of_text)
{
    double list[TB_MOST_UNITS] = {0};
    int count = tb_is_single(present) ? 1 : unit.side->roster->unit_count;
    for (int i = 0; i < count; i++) {
        const tb_start *start = &starts[count > 1 && (present >> i & 1) ? i : __builtin_ctz(present)];
        list[i] = of_text ? start->is_text : tb_constant_at(builder, start->value);
    }
    return tb_lookup(builder, list, count, count > 1 ? unit.index : TB_FALSE);
}

tb_term tb_plain_stat(tb_fight *fight, tb_unit unit, int stat)
{
    tb_builder *builder = fight->builder;
    const tb_stat_row *row = &unit.side->stats[stat];
    uint32_t present = 0;
    TB_EACH_BIT (i, unit.candidates)
        present |= (uint32_t)row->starts[i].is_present << i;
    if (!present)
        return tb_number_term(TB_TRUE);
    tb_ref value = present & row->varying ? tb_load_at(builder, row->variable, unit.index, present)
                                          : by_unit(builder, unit, row->starts, present, false);
    return (tb_term){.value = value, .is_text = by_unit(builder, unit, row->starts, present, true)};
}

static void refuse_missing(tb_scope *scope, const tb_stat_block *block, int stat)
{
    const tb_frame *frame = scope->context;
    const char *name = frame->fight->rules->stat_names[stat];
    tb_fail(scope->builder->error, "missing_stat", tb_path_key(scope->builder->arena, block->path, name),
            "%s reads '%.100s' from this unit, which has none; add it here or to rules.defaults",
            frame->is_built_in ? "the built-in attack" : scope->formula->path, name);
}

static void check_for_built_in(tb_scope *scope, const tb_stat_block *block, const tb_start *start, int stat)
{
    const tb_frame *frame = scope->context;
    const tb_stat_entry *entry = tb_entry_of(frame->fight->rules, block, stat);
    tb_range range = tb_range_at(scope->builder, start->value);
    bool is_fraction = stat >= TB_STAT_ACC && stat <= TB_STAT_VARIANCE;
    if (start->is_text)
        tb_fail(scope->builder->error, "invalid_value", entry->path,
                "the built-in attack needs a number for '%s', not text; a formula starts with `=`", entry->key);
    else if (is_fraction && (range.high < 0 || range.low > 1))
        tb_fail(scope->builder->error, "invalid_value", entry->path,
                "'%s' is a fraction from 0 to 1, not %.15g; write 90 percent as 0.9 or \"90%%\"", entry->key,
                range.low);
    else if (stat == TB_STAT_ATK && range.high < 0)
        tb_fail(scope->builder->error, "invalid_value", entry->path, "'%s' must be 0 or more, not %.15g", entry->key,
                range.high);
}

// A branch that a unit's own stats rule out may name a stat that it lacks, and still counts as reading one that it has.
static void note_reading(tb_scope *scope, tb_unit unit, int stat)
{
    const tb_frame *frame = scope->context;
    const tb_roster *roster = unit.side->roster;
    frame->fight->reads_hp |= stat <= TB_STAT_MAX_HP;
    TB_EACH_BIT (i, scope->library->only_checking ? 0 : unit.candidates) {
        const tb_start *start = tb_start_of(frame->fight, unit.side, i, stat);
        unit.side->findings->uses[roster->blocks_of_units[i] * frame->fight->rules->stat_count + stat] |=
            TB_READ | (frame->is_built_in ? TB_READ_BY_BUILT_IN : 0);
        if (!start->is_present && tb_is_live(scope->builder))
            refuse_missing(scope, tb_block_of(roster, i), stat);
        else if (start->is_present && frame->is_built_in)
            check_for_built_in(scope, tb_block_of(roster, i), start, stat);
    }
}

static int find_stat(tb_scope *scope, const char *name)
{
    const tb_frame *frame = scope->context;
    const tb_rules *rules = frame->fight->rules;
    int stat = tb_find_stat(rules, name), count = 0;
    tb_spend(scope->builder, rules->stat_count / 32.0);
    if (stat >= 0 && (rules->stat_is_given[stat] || frame->is_built_in))
        return stat;
    const char **given = TB_ARRAY(scope->builder->arena, const char *, rules->stat_count);
    for (int i = 0; i < rules->stat_count; i++)
        if (rules->stat_is_given[i])
            given[count++] = rules->stat_names[i];
    tb_complain_unknown(scope, "unit has the stat", name, given, count);
    return -1;
}

tb_term tb_read_stat(tb_scope *scope, tb_unit unit, const char *name)
{
    const tb_frame *frame = scope->context;
    int stat = find_stat(scope, name);
    if (stat < 0)
        return tb_number_term(TB_TRUE);
    note_reading(scope, unit, stat);
    if (!frame->is_entering)
        return tb_plain_stat(frame->fight, unit, stat);
    const tb_start *start = &unit.side->stats[stat].starts[__builtin_ctz(unit.candidates)];
    return (tb_term){.value = start->value, .is_text = start->is_text};
}
