// What formulas can ask of a unit's statuses, and the calls that signal to those, or move it out of the fight and back.
#include "games/battle/emit/life.h"

tb_term tb_call_signal(const tb_call *made)
{
    const tb_rules *rules = made->fight->rules;
    const char *name = tb_name_given(made);
    if (!name)
        return tb_no_term();
    if (rules->extent == TB_LONE_FIGHT && tb_find_text(&rules->signals, name) < 0)
        return tb_complain_unknown(made->scope, TB_PHRASE("status has, under `on`, the signal"), name,
                                   rules->signals.texts, rules->signals.count);
    tb_signal(made->fight, made->units[0], name);
    return tb_no_term();
}

tb_term tb_call_leave(const tb_call *made)
{
    tb_leave(made->fight, tb_cause_of(made->frame), made->units[0]);
    return tb_no_term();
}

tb_term tb_call_summon_unit(const tb_call *made)
{
    tb_builder *builder = made->fight->builder;
    tb_unit unit = made->units[0];
    tb_if(builder, tb_row_get(&unit.side->is_waiting, unit));
    tb_bring_in(made->fight, tb_cause_of(made->frame), unit, tb_random_key_here(made->scope, false));
    tb_end(builder);
    return tb_no_term();
}

tb_ref tb_turns_left(tb_unit unit, int status)
{
    return tb_max(unit.side->builder, tb_row_get(&unit.side->statuses[status].turns, unit), TB_FALSE);
}

void tb_set_turns_left(tb_unit unit, int status, tb_ref turns)
{
    tb_builder *builder = unit.side->builder;
    const tb_status_rows *rows = &unit.side->statuses[status];
    turns = tb_min(builder, tb_rounded(builder, turns), tb_constant(builder, TB_LONGEST_DURATION));
    turns = tb_select(builder, tb_positive(builder, turns), tb_max(builder, turns, TB_TRUE),
                      tb_constant(builder, TB_UNTIL_CURED));
    tb_ref outer = tb_narrow(builder, tb_holds_for_now(unit, status));
    if (tb_is_live(builder))
        tb_row_set(&rows->turns, tb_one_of(unit, rows->turns.varying & ~rows->for_good), turns);
    builder->mask = outer;
}

tb_term tb_source_of(tb_scope *scope, tb_unit unit, int status)
{
    const tb_frame *frame = scope->context;
    const tb_status_rows *rows = &unit.side->statuses[status];
    bool may_be_unset = unit.candidates & (rows->for_good | rows->by_form) || !tb_side_in_play(frame->fight, 1);
    tb_unit_value source = tb_linked(frame->fight, &rows->source, unit, may_be_unset);
    tb_term term = tb_unit_term(scope, (tb_unit){0});
    for (int number = 0; number < 2; number++)
        term = tb_either_unit(scope, source.holds[number], tb_unit_term(scope, source.units[number]), term);
    return term;
}

tb_term tb_call_turns_of(const tb_call *made)
{
    int status = tb_status_named(made);
    return tb_number_term(status < 0 ? TB_FALSE : tb_turns_left(made->units[0], status));
}

// What is left of a status outlasts it for as long as its own scripts may read that.
static tb_term while_held(tb_unit unit, int status, const tb_row *row)
{
    return tb_number_term(tb_select(unit.side->builder, tb_has(unit, status), tb_row_get(row, unit), TB_FALSE));
}

tb_term tb_call_stacks_of(const tb_call *made)
{
    int status = tb_status_named(made);
    tb_unit unit = made->units[0];
    return status < 0 ? tb_number_term(TB_FALSE) : while_held(unit, status, &unit.side->statuses[status].stacks);
}

tb_term tb_call_power_of(const tb_call *made)
{
    int status = tb_status_named(made);
    tb_unit unit = made->units[0];
    return status < 0 ? tb_number_term(TB_FALSE) : while_held(unit, status, &unit.side->statuses[status].power);
}

tb_term tb_call_source_of(const tb_call *made)
{
    int status = tb_status_named(made);
    tb_unit unit = made->units[0];
    tb_term nobody = tb_unit_term(made->scope, (tb_unit){0});
    return status < 0
               ? nobody
               : tb_either_unit(made->scope, tb_has(unit, status), tb_source_of(made->scope, unit, status), nobody);
}
