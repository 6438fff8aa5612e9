// Units entering play: their stats are worked out, and their rows are laid out.
#include "games/battle/emit/fight.h"

#include <assert.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/forms.h"

static tb_term evaluate_stat(tb_fight *fight, tb_side *side, int unit, const tb_stat_entry *entry, tb_scope *scope)
{
    if (entry->formula) {
        tb_random_key random_key = {.site = tb_hash_text(0, side->roster->path)};
        scope->random_key = tb_random_key_of(fight->builder, tb_random_key_for(random_key, entry->key),
                                             tb_constant(fight->builder, unit));
        return tb_evaluate_term(scope, entry->formula);
    }
    return entry->text ? tb_text_term(scope, entry->text) : tb_spelt_term(scope, entry->number, entry->spelling);
}

static tb_ref checked_hp(tb_scope *scope, const tb_stat_entry *entry, tb_term term)
{
    tb_builder *builder = scope->builder;
    if (term.is_percentage)
        tb_fail(builder->error, "invalid_value", entry->path,
                "a percentage alone is not an amount of HP; say of what, as in \"hp\": \"=a.max_hp * 50%%\"");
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
    tb_frame frame = {fight, tb_unit_at(side, unit), .is_entering = true};
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_term term = evaluate_stat(fight, side, unit, entry, &scope);
    if (!tb_is_constant(fight->builder, term.is_text))
        tb_complain(&scope, "invalid_formula", "a stat must be always a number or always text");
    if (tb_block_of(side->roster, unit)->is_reserve && !tb_is_constant(fight->builder, term.value))
        fight->rolled_reserve = entry->path;
    start->is_text = term.is_text == TB_TRUE;
    start->is_percentage = term.is_percentage;
    start->spelling =
        entry->stat > TB_STAT_MAX_HP && tb_is_constant(fight->builder, term.value) ? term.spelling : TB_FALSE;
    start->value = entry->stat <= TB_STAT_MAX_HP ? checked_hp(&scope, entry, term) : term.value;
}

static bool has_only_constants_since(const tb_builder *builder, tb_ref first)
{
    for (tb_ref at = first; at < builder->program.node_count; at++)
        if (!tb_is_constant(builder, at))
            return false;
    return true;
}

static void work_out_once(tb_fight *fight, tb_side *side, int unit, const tb_stat_entry *entry, tb_start *start)
{
    tb_builder *builder = fight->builder;
    tb_fixed_start *fixed = &side->range_analysis->fixed_starts[unit * fight->rules->stat_count + entry->stat];
    if (fixed->is_known) {
        start->value = tb_constant(builder, fixed->number);
        return;
    }
    tb_ref first = builder->program.node_count;
    work_out(fight, side, unit, entry, start);
    bool is_plain = !start->is_text && !start->is_percentage && start->spelling == TB_FALSE;
    if (is_plain && tb_is_live(builder) && !tb_failed(builder->error) && tb_is_constant(builder, start->value) &&
        has_only_constants_since(builder, first))
        *fixed = (tb_fixed_start){tb_constant_at(builder, start->value), true};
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
    if (entry && entry->formula)
        work_out_once(fight, side, unit, entry, start);
    else if (entry)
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
    tb_failure failure = {.path = tb_entry_of(fight->rules, tb_block_of(side->roster, unit), TB_STAT_HP)->path,
                          TB_PHRASE("hp starts at "),
                          TB_PHRASE(", which is more than max_hp; lower it or raise max_hp")};
    if (too_high == TB_TRUE)
        tb_raise(&failure, tb_range_at(builder, hp).low, builder->error);
    tb_fail_if(builder, too_high, failure, hp);
}

static tb_row plain_row(tb_side *side, const tb_ref *starts)
{
    return tb_lay_out_row(side, starts, 0, TB_TRUTH);
}

static tb_link_rows plain_links(tb_side *side)
{
    tb_link_rows rows;
    for (int number = 0; number < 2; number++)
        rows.to[number] = plain_row(side, NULL);
    return rows;
}

// `value` for the units given, and 0 for the rest.
static tb_ref *starts_for(const tb_side *side, uint32_t units, double value)
{
    tb_ref *starts = units ? TB_ARRAY(side->builder->arena, tb_ref, side->roster->unit_count) : NULL;
    TB_EACH_BIT (unit, units)
        starts[unit] = tb_constant(side->builder, value);
    return starts;
}

// A unit that lacks the stat borrows another's start, which is never read and widens no range.
static void lay_out_stat(tb_side *side, int stat)
{
    tb_stat_rows *rows = &side->stats[stat];
    uint32_t texts = 0, spelt = 0;
    TB_EACH_BIT (unit, side->everyone) {
        rows->present |= (uint32_t)rows->starts[unit].is_present << unit;
        texts |= (uint32_t)rows->starts[unit].is_text << unit;
        spelt |= (uint32_t)(rows->starts[unit].spelling != TB_FALSE) << unit;
    }
    tb_ref *starts = rows->present ? TB_ARRAY(side->builder->arena, tb_ref, side->roster->unit_count) : NULL;
    TB_EACH_BIT (unit, starts ? side->everyone : 0)
        starts[unit] = rows->starts[rows->present >> unit & 1 ? unit : __builtin_ctz(rows->present)].value;
    rows->value = stat == TB_STAT_HP ? tb_lay_out_row(side, starts, side->everyone,
                                                      tb_wholes(0, side->stats[TB_STAT_MAX_HP].value.range.high))
                                     : plain_row(side, starts);
    rows->is_text = plain_row(side, starts_for(side, texts, 1));
    tb_ref *spellings = starts_for(side, spelt, 0);
    TB_EACH_BIT (unit, spelt)
        spellings[unit] = rows->starts[unit].spelling;
    rows->spelling = plain_row(side, spellings);
}

static void lay_out_status(const tb_rules *rules, tb_side *side, int status)
{
    tb_status_rows *rows = &side->statuses[status];
    uint32_t at_start = 0, in_some = 0, not_in_some = 0; // of their forms
    for (int i = 0; i < side->roster->block_count; i++) {
        const tb_stat_block *block = &side->roster->blocks[i];
        at_start |= block->holds[status] ? block->units : 0;
        *(block->holds[status] ? &in_some : &not_in_some) |= tb_wearers(side->roster, side->range_analysis, i);
    }
    rows->for_good = in_some & ~not_in_some;
    rows->by_form = in_some & not_in_some;
    tb_ref *turns = starts_for(side, at_start, TB_UNTIL_CURED);
    TB_EACH_BIT (unit, at_start & rows->by_form)
        turns[unit] = tb_constant(side->builder, TB_WHILE_IN_FORM);
    rows->turns = tb_lay_out_row(side, turns, rows->by_form, tb_wholes(TB_WHILE_IN_FORM, 0));
    tb_range stacks = tb_wholes(0, rules->statuses[status].max_stacks);
    uint32_t holders = tb_holders(side, status);
    rows->stacks = tb_lay_out_row(side, starts_for(side, at_start, 1), rows->turns.varying, stacks);
    rows->age = tb_lay_out_row(side, NULL, holders, tb_wholes(0, INT32_MAX - 1));
    rows->power = plain_row(side, NULL);
    rows->is_fresh = plain_row(side, NULL);
    rows->coming_turns = plain_row(side, NULL);
    rows->coming_power = plain_row(side, NULL);
    rows->coming_times = plain_row(side, NULL);
    rows->source = plain_links(side);
}

static void lay_out_presence(const tb_rules *rules, tb_side *side)
{
    tb_builder *builder = side->builder;
    uint32_t reserves = 0;
    for (int i = 0; i < side->roster->block_count; i++)
        reserves |= side->roster->blocks[i].is_reserve ? side->roster->blocks[i].units : 0;
    uint32_t in_play = side->everyone & ~reserves;
    side->standing = tb_lay_out_row(side, starts_for(side, in_play, 1), in_play, TB_TRUTH);
    side->is_waiting = plain_row(side, starts_for(side, reserves, 1));
    side->coming_hp =
        tb_lay_out_row(side, NULL, rules->order.kind == TB_SIMULTANEOUS ? side->everyone : 0, tb_wholes(-1e15, 1e15));
    side->form = plain_row(side, NULL);
    side->feller = plain_links(side);
    int count = side->roster->unit_count;
    side->headcount =
        count == 1 ? side->standing.variable
                   : tb_declare_one(builder, tb_wholes(0, count), tb_constant(builder, __builtin_popcount(in_play)));
}

static void lay_out_rows(const tb_rules *rules, tb_side *side)
{
    tb_arena *arena = side->builder->arena;
    for (int stat = rules->stat_count - 1; stat >= 0; stat--) // HP needs the range of max_hp
        lay_out_stat(side, stat);
    side->statuses = TB_ARRAY(arena, tb_status_rows, rules->status_count);
    for (int status = 0; status < rules->status_count; status++)
        lay_out_status(rules, side, status);
    side->cooldowns = TB_ARRAY(arena, tb_row, rules->action_count);
    for (int action = 0; action < rules->action_count; action++)
        side->cooldowns[action] = plain_row(side, NULL);
    side->team = TB_ARRAY(arena, tb_row, rules->team_count);
    for (int i = 0; i < rules->team_count; i++)
        side->team[i] = plain_row(side, starts_for(side, side->everyone, rules->team[i].start));
    if (side->number == 0)
        tb_lay_out_fight_values(rules, side);
    lay_out_presence(rules, side);
    assert(side->abstract_value_count <= tb_most_abstract_values(rules)); // or a field lacks TB_KEEPS_STATE
}

static void count_no_reactions(tb_side *side)
{
    side->reactions = tb_declare(side->builder, side->roster->unit_count, tb_wholes(INT32_MIN, INT32_MAX));
    TB_EACH_BIT (unit, side->everyone)
        tb_initialise(side->builder, side->reactions, unit, TB_FALSE);
}

tb_side *tb_enter_side(tb_fight *fight, int roster)
{
    tb_arena *arena = fight->builder->arena;
    int stat_count = fight->rules->stat_count, unit_count = fight->rules->rosters[roster].unit_count;
    tb_side *side = TB_NEW(arena, tb_side);
    *side = (tb_side){fight->builder,
                      &fight->rules->rosters[roster],
                      &fight->range_analysis[roster],
                      roster > 0,
                      roster,
                      .everyone = UINT32_MAX >> (32 - unit_count),
                      TB_ARRAY(arena, tb_stat_rows, stat_count)};
    side->may_be_empty =
        fight->rules->ends_between_actions || tb_has_triggers_of_falling(fight->rules) || side->range_analysis->leavers;
    side->range_analysis->are_new = false;
    tb_spend(fight->builder, (2.0 * stat_count + fight->rules->status_count) * unit_count);
    for (int stat = 0; stat < stat_count; stat++)
        side->stats[stat].starts = TB_ARRAY(arena, tb_start, unit_count);
    TB_EACH_BIT (unit, side->everyone) {
        for (int stat = 0; stat < stat_count; stat++)
            tb_start_of(fight, side, unit, stat);
        check_hp_fits(fight, side, unit);
        tb_tell(fight,
                (tb_event){TB_EVENT_ENTER, .target = tb_unit_at(side, unit), side->stats[TB_STAT_HP].starts[unit].value,
                           side->stats[TB_STAT_MAX_HP].starts[unit].value});
    }
    side->first_variable = fight->builder->program.variable_count;
    lay_out_rows(fight->rules, side);
    side->variable_end = fight->builder->program.variable_count;
    if (fight->rules->has_reactions)
        count_no_reactions(side);
    return side;
}
