#include "games/battle/emit/forms.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/life.h"

tb_ref tb_is_in_own_form(tb_unit unit)
{
    const tb_row *form = &unit.side->form;
    return form->varying & unit.candidates ? tb_is(unit.side->builder, tb_row_get(form, unit), 0) : TB_TRUE;
}

tb_guises tb_guises_of(tb_unit unit, bool is_for_targeting)
{
    return (tb_guises){unit, is_for_targeting, .left = unit.candidates};
}

bool tb_next_guise(tb_guises *guises, tb_guise *guise)
{
    tb_unit unit = guises->unit;
    tb_builder *builder = unit.side->builder;
    const tb_roster *roster = unit.side->roster;
    guises->count++;
    if (guises->left) {
        const tb_stat_block *block = tb_block_of(roster, __builtin_ctz(guises->left));
        uint32_t alike = guises->is_for_targeting ? block->same_target : block->same_policy;
        guises->left &= ~alike;
        *guise = (tb_guise){block, tb_one_of(unit, alike),
                            tb_and(builder, tb_is_among(unit, alike), tb_is_in_own_form(unit))};
        return true;
    }
    while (unit.side->form.varying && guises->next_form < roster->block_count) {
        int form = guises->next_form++;
        uint32_t takers = unit.side->range_analysis->takers[form] & unit.candidates;
        if (!takers)
            continue;
        *guise = (tb_guise){&roster->blocks[form], tb_one_of(unit, takers),
                            tb_is(builder, tb_row_get(&unit.side->form, unit), form + 1)};
        return true;
    }
    return false;
}

// An id comes before a name. -1 if there is none.
static int find_form(const tb_roster *roster, const char *name)
{
    for (int by_name = 0; by_name < 2; by_name++) {
        for (int i = 0; i < roster->block_count; i++) {
            const char *label = by_name ? roster->blocks[i].name : roster->blocks[i].id;
            if (label && tb_same_text(label, name))
                return i;
        }
    }
    return -1;
}

// A side of one unit of that block, which has only the starts of its stats.
static tb_side *model_of_form(const tb_fight *fight, const tb_side *side, int form)
{
    tb_arena *arena = fight->builder->arena;
    int stat_count = fight->rules->stat_count;
    tb_roster *roster = tb_arena_copy(arena, side->roster, 1, sizeof *roster);
    roster->unit_count = 1;
    roster->blocks_of_units[0] = form;
    tb_range_analysis *learnt = TB_NEW(arena, tb_range_analysis);
    learnt->uses = side->range_analysis->uses;
    learnt->fixed_starts = TB_ARRAY(arena, tb_fixed_start, stat_count);
    tb_side *model = TB_NEW(arena, tb_side);
    *model = (tb_side){fight->builder,
                       roster,
                       learnt,
                       side->number,
                       side->roster_index,
                       .everyone = 1,
                       TB_ARRAY(arena, tb_stat_rows, stat_count)};
    for (int stat = 0; stat < stat_count; stat++)
        model->stats[stat].starts = TB_NEW(arena, tb_start);
    tb_spend(fight->builder, 4.0 * stat_count + 32);
    return model;
}

static const tb_start *stat_of_form(tb_fight *fight, tb_side *model, int stat)
{
    const tb_start *start = tb_start_of(fight, model, 0, stat);
    const tb_stat_entry *entry = tb_entry_of(fight->rules, tb_block_of(model->roster, 0), stat);
    if (entry && !tb_is_constant(fight->builder, start->value))
        tb_fail(fight->builder->error, "invalid_formula", entry->path,
                "the stats of a form cannot be rolled; give a number here, and assign the roll after transform()");
    return start;
}

static bool is_carried(const tb_rules *rules, int stat)
{
    for (int i = 0; i < rules->carried_count; i++)
        if (tb_same_name(rules->carried[i].value->text, rules->stat_names[stat]))
            return true;
    return false;
}

// A fallen unit stays at 0.
static void take_hp(tb_fight *fight, tb_unit unit, tb_side *model)
{
    tb_builder *builder = fight->builder;
    const tb_row *hp = &unit.side->stats[TB_STAT_HP].value, *most = &unit.side->stats[TB_STAT_MAX_HP].value;
    if (!is_carried(fight->rules, TB_STAT_MAX_HP))
        tb_row_set(most, unit, stat_of_form(fight, model, TB_STAT_MAX_HP)->value);
    tb_ref wanted = tb_hp(unit);
    if (!is_carried(fight->rules, TB_STAT_HP))
        wanted = tb_select(builder, tb_is_fallen(unit), TB_FALSE, stat_of_form(fight, model, TB_STAT_HP)->value);
    tb_row_set(hp, unit, tb_assume(builder, tb_min(builder, wanted, tb_row_get(most, unit)), hp->range));
}

static void take_stats(tb_fight *fight, tb_unit unit, int form)
{
    tb_side *model = model_of_form(fight, unit.side, form);
    take_hp(fight, unit, model);
    for (int stat = TB_STAT_MAX_HP + 1; stat < fight->rules->stat_count; stat++) {
        const tb_stat_rows *rows = &unit.side->stats[stat];
        if (stat == TB_STAT_NAME || stat == TB_STAT_ID || !(rows->present & unit.candidates) ||
            is_carried(fight->rules, stat))
            continue;
        const tb_start *start = stat_of_form(fight, model, stat);
        if (!start->is_present)
            continue;
        tb_row_set(&rows->value, unit, start->value);
        tb_row_set(&rows->is_text, unit, start->is_text ? TB_TRUE : TB_FALSE);
        tb_row_set(&rows->spelling, unit, start->spelling);
    }
}

static bool plays_best(const tb_stat_block *block)
{
    return block->policy.is_learned || block->policy.is_optimal;
}

static void take_form(const tb_call *made, tb_unit unit, int form)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    const tb_stat_block *block = &unit.side->roster->blocks[form];
    tb_range_analysis *learnt = unit.side->range_analysis;
    uint32_t takers = unit.candidates & ~block->units;
    TB_EACH_BIT (i, takers)
        if (plays_best(block) || plays_best(tb_block_of(unit.side->roster, i)))
            tb_complain(made->scope, "invalid_formula",
                        "transform() needs a policy of rules in both forms; for a learned or optimal unit, apply a "
                        "status with `modify` instead");
    learnt->are_new |= (takers & ~learnt->takers[form]) != 0;
    learnt->takers[form] |= takers;
    tb_row_set(&unit.side->form, unit,
               tb_select(builder, tb_is_among(unit, takers), tb_constant(builder, form + 1), TB_FALSE));
    take_stats(fight, unit, form);
    for (int status = 0; status < fight->rules->status_count; status++)
        tb_hold_by_form(fight, unit, status, block->holds[status]);
    tb_tell(fight,
            (tb_event){TB_EVENT_TRANSFORM, tb_cause_of(made->frame), unit, tb_hp(unit),
                       tb_plain_stat(unit, TB_STAT_MAX_HP).value, .name = block->name ? block->name : block->id});
}

// Waves share their actions, and so a form is looked for only where the call can be reached.
tb_term tb_call_transform(const tb_call *made)
{
    const char *name = tb_name_given(made);
    tb_unit unit = made->units[0];
    if (!name || !tb_is_live(made->fight->builder))
        return tb_no_term();
    tb_spend(made->fight->builder, unit.side->roster->block_count + made->fight->rules->status_count);
    int form = find_form(unit.side->roster, name);
    if (form < 0)
        return tb_complain(made->scope, "unknown_name",
                           "%.200s has no unit called '%.100s' to transform into; list it there, with \"count\": 0 if "
                           "nobody starts as it",
                           unit.side->roster->path, name);
    unit.seen_unhurt = 0;
    take_form(made, unit, form);
    return tb_no_term();
}
