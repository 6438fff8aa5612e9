// Reading and assigning a unit's stats.
#include "games/battle/emit/units.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// A stat that some candidate lacks reads as another's, so callers check with tb_find_stat_to_read first.
tb_term tb_plain_stat(tb_unit unit, int stat)
{
    const tb_stat_rows *rows = &unit.side->stats[stat];
    if (!(unit.candidates & rows->present))
        return tb_number_term(TB_TRUE);
    tb_term term = {.value = stat == TB_STAT_HP ? tb_hp(unit) : tb_row_get(&rows->value, unit)};
    term.is_text = tb_row_get(&rows->is_text, unit);
    term.spelling = tb_row_get(&rows->spelling, unit);
    return term;
}

// The term, with what the stat blocks of the units in question say of that stat.
static tb_term as_given(tb_scope *scope, tb_term term, tb_unit unit, int stat)
{
    const tb_rules *rules = ((const tb_frame *)scope->context)->fight->rules;
    tb_range range = {INFINITY, -INFINITY, true};
    int highest = -1;
    TB_EACH_BIT (i, unit.candidates) {
        const tb_start *start = &unit.side->stats[stat].starts[i];
        if (!start->is_present || start->is_text)
            continue;
        highest = tb_range_at(scope->builder, start->value).high > range.high ? i : highest;
        range = tb_union(range, tb_range_at(scope->builder, start->value));
        term.is_percentage |= start->is_percentage && tb_may_be_live_for(scope->builder, unit.index, i);
    }
    if (highest < 0)
        return term;
    const tb_stat_entry *entry = tb_entry_of(rules, tb_block_of(unit.side->roster, highest), stat);
    return tb_given(scope, term, rules->stat_names[stat], entry ? entry->path : NULL, range);
}

static void refuse_missing(tb_scope *scope, const tb_stat_block *block, const char *name)
{
    const tb_frame *frame = scope->context;
    tb_fail(scope->builder->error, "missing_stat", tb_path_key(scope->builder->arena, block->path, name),
            "%s needs '%.100s' of this unit, which has none; add it here or to rules.defaults",
            frame->is_built_in ? TB_PHRASE("the built-in attack") : scope->formula->path, name);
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
    else if (is_fraction && (range.high < 0 || range.low > 1 || range.high > 1 + 1e-9))
        tb_fail(scope->builder->error, "invalid_value", entry->path,
                "'%s' is a fraction from 0 to 1, not %.15g; write 90 percent as 0.9 or \"90%%\"", entry->key,
                range.high < 0 ? range.low : range.high);
    else if (stat == TB_STAT_CRIT_MULT && !start->is_percentage && range.low >= TB_LEAST_CRIT_IN_PERCENT &&
             range.high <= TB_MOST_CRIT_IN_PERCENT)
        tb_fail(scope->builder->error, "invalid_value", entry->path,
                "'%s' multiplies the damage, so this is %.15g times as much; write 150 percent as 1.5 or \"150%%\", "
                "or \"%.15g%%\" if that is meant",
                entry->key, range.high, range.high * 100);
    else if (stat == TB_STAT_ATK && start->is_percentage)
        tb_fail(scope->builder->error, "invalid_value", entry->path,
                "a percentage alone is not an amount of HP; give the built-in attack a number for '%s'", entry->key);
    else if (stat == TB_STAT_ATK && range.high < 0)
        tb_fail(scope->builder->error, "invalid_value", entry->path, "'%s' must be 0 or more, not %.15g", entry->key,
                range.high);
}

// A branch that a unit's own stats rule out may name a stat that it lacks, and still counts as reading one that it has.
static void note_use(tb_scope *scope, tb_unit unit, int stat, uint8_t uses)
{
    const tb_frame *frame = scope->context;
    const tb_roster *roster = unit.side->roster;
    frame->fight->reads_hp |= stat <= TB_STAT_MAX_HP;
    TB_EACH_BIT (i, scope->library->only_checking ? 0 : unit.candidates) {
        const tb_start *start = tb_start_of(frame->fight, unit.side, i, stat);
        unit.side->range_analysis->uses[roster->blocks_of_units[i] * frame->fight->rules->stat_count + stat] |= uses;
        if (!start->is_present && tb_may_be_live_for(scope->builder, unit.index, i))
            refuse_missing(scope, tb_block_of(roster, i), frame->fight->rules->stat_names[stat]);
        else if (start->is_present && frame->is_built_in)
            check_for_built_in(scope, tb_block_of(roster, i), start, stat);
    }
    tb_range_analysis *learnt = unit.side->range_analysis;
    for (int form = 0; unit.side->form.varying && !scope->library->only_checking && form < roster->block_count; form++)
        if (learnt->takers[form] & unit.candidates)
            learnt->uses[form * frame->fight->rules->stat_count + stat] |= uses;
}

// In an encounter, a stat that nobody has is like one that only others have.
static int find_stat(tb_scope *scope, tb_unit unit, const char *name)
{
    const tb_frame *frame = scope->context;
    const tb_rules *rules = frame->fight->rules;
    int stat = tb_find_stat(rules, name), count = 0;
    tb_spend(scope->builder, rules->stat_count / 32.0);
    if (stat >= 0 && (rules->stat_is_given[stat] || frame->is_built_in))
        return stat;
    if (rules->extent == TB_ENCOUNTER) {
        TB_EACH_BIT (i, scope->library->only_checking ? 0 : unit.candidates)
            if (tb_may_be_live_for(scope->builder, unit.index, i))
                refuse_missing(scope, tb_block_of(unit.side->roster, i), name);
        return -1;
    }
    const char **given = TB_ARRAY(scope->builder->arena, const char *, rules->stat_count);
    for (int i = 0; i < rules->stat_count; i++)
        if (rules->stat_is_given[i])
            given[count++] = rules->stat_names[i];
    tb_complain_of_part(scope, TB_PHRASE("unit has the stat"), name, given, count);
    return -1;
}

int tb_find_stat_to_read(tb_scope *scope, tb_unit unit, const char *name)
{
    const tb_frame *frame = scope->context;
    int stat = find_stat(scope, unit, name);
    if (stat >= 0)
        note_use(scope, unit, stat, TB_READ | (frame->is_built_in ? TB_READ_BY_BUILT_IN : 0));
    return stat;
}

// To add 5% to a chance or a multiplier is to add 0.05. Of a stat counted in points, such as an `atk` of 12, it can
// only have meant a twentieth more.
void tb_check_percentage(tb_scope *scope, tb_unit unit, int stat, tb_term value)
{
    enum { FEWEST_POINTS = 5 };
    if (!value.is_percentage)
        return;
    tb_term old = as_given(scope, tb_number_term(TB_FALSE), unit, stat);
    if (old.origin && !old.is_percentage && (stat == TB_STAT_ATK || old.origin->range.low >= FEWEST_POINTS))
        tb_refuse_if(scope, TB_TRUE,
                     TB_PHRASE("20% alone is just 0.2, and not a share of this stat; say of what, as in a.atk * 20%"));
}

tb_term tb_write_modifier(tb_frame *frame)
{
    tb_scope scope = tb_scope_of(frame, (tb_random_key){0});
    scope.may_draw = false;
    tb_term term = tb_evaluate_term(&scope, frame->modifier->formula);
    tb_check_percentage(&scope, frame->a, frame->modifier->stat, term);
    return term;
}

static tb_term modified_by(tb_frame frame, uint32_t holders)
{
    tb_builder *builder = frame.fight->builder;
    tb_ref holds = tb_has(frame.a, (int)(frame.status - frame.fight->rules->statuses));
    tb_ref outer = tb_narrow(builder, holds);
    frame.a = tb_one_of(frame.a, holders);
    tb_term after = tb_write_modifier(&frame), before = frame.unmodified;
    builder->mask = outer;
    return tb_select_term(builder, holds, after, before);
}

// As the statuses before `end` leave it.
static tb_term modified_stat(tb_fight *fight, tb_unit unit, int stat, const tb_status *end)
{
    tb_term term = tb_plain_stat(unit, stat);
    if (tb_leaves_out_statuses(fight))
        return term;
    tb_spend(fight->builder, fight->rules->status_count / 8.0);
    for (int i = 0; i < fight->rules->status_count && &fight->rules->statuses[i] != end; i++) {
        const tb_status *status = &fight->rules->statuses[i];
        for (int j = 0; j < status->modifier_count; j++) {
            uint32_t holders = status->modifiers[j].stat == stat ? unit.candidates & tb_holders(unit.side, i) : 0;
            if (holders)
                term = modified_by((tb_frame){fight, unit, .status = status, &status->modifiers[j], term}, holders);
        }
    }
    return term;
}

// In `a.atk = a.atk + 1`, however the stat is spelt or the unit reached, a buff must not be added in for good.
static tb_ref is_being_assigned(const tb_scope *scope, tb_unit unit, const char *name)
{
    const tb_part *target = scope->assigned;
    if (!target || target->thing.tag != TB_THING_UNIT || !tb_same_name(target->name, name))
        return TB_FALSE;
    return tb_is_the_unit(target->thing, unit);
}

static tb_term read_stat(tb_scope *scope, tb_unit unit, int stat, const char *name)
{
    const tb_frame *frame = scope->context;
    if (frame->is_entering) {
        const tb_start *start = &unit.side->stats[stat].starts[__builtin_ctz(unit.candidates)];
        return (tb_term){.value = start->value, .is_text = start->is_text, .spelling = start->spelling};
    }
    if (frame->modifier && frame->modifier->stat == stat && unit.side == frame->a.side && unit.index == frame->a.index)
        return frame->unmodified;
    tb_ref is_plain = is_being_assigned(scope, unit, name);
    if (is_plain == TB_TRUE)
        return tb_plain_stat(unit, stat);
    tb_ref outer = tb_narrow(scope->builder, tb_not(scope->builder, is_plain));
    tb_term modified = modified_stat(frame->fight, unit, stat, frame->modifier ? frame->status : NULL);
    scope->builder->mask = outer;
    return is_plain == TB_FALSE ? modified
                                : tb_select_term(scope->builder, is_plain, tb_plain_stat(unit, stat), modified);
}

tb_term tb_read_stat(tb_scope *scope, tb_unit unit, const char *name)
{
    int stat = tb_find_stat_to_read(scope, unit, name);
    return stat < 0 ? tb_number_term(TB_TRUE) : as_given(scope, read_stat(scope, unit, stat, name), unit, stat);
}

void tb_set_stat(tb_frame *frame, tb_unit unit, int stat, tb_term value)
{
    tb_fight *fight = frame->fight;
    if (stat <= TB_STAT_MAX_HP) {
        (stat == TB_STAT_HP ? tb_set_hp : tb_set_max_hp)(fight, tb_cause_of(frame), unit, value.value);
        return;
    }
    tb_row_set(&unit.side->stats[stat].value, unit, value.value);
    tb_row_set(&unit.side->stats[stat].is_text, unit, value.is_text);
    tb_row_set(&unit.side->stats[stat].spelling, unit, value.spelling);
    tb_tell(fight, (tb_event){TB_EVENT_STAT, tb_cause_of(frame), unit, value.value, value.is_text,
                              .name = fight->rules->stat_names[stat]});
}

void tb_assign_stat(tb_scope *scope, tb_unit unit, const char *name, tb_term value)
{
    int stat = find_stat(scope, unit, name);
    if (stat == TB_STAT_NAME || stat == TB_STAT_ID)
        tb_complain(scope, "invalid_formula", "a unit's %s is read-only; keep what changes in a stat", name);
    if (stat < 0)
        return;
    note_use(scope, unit, stat, 0);
    if (stat <= TB_STAT_MAX_HP)
        value = tb_number_term(tb_as_hp(scope, value));
    tb_check_percentage(scope, unit, stat, value);
    tb_set_stat(scope->context, unit, stat, value);
}
