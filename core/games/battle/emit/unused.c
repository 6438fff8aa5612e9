// What play never uses must still name only things that exist, so it is written as dead code.
#include "games/battle/emit/turn.h"

#include "games/battle/read/fields.h"

static void check_formula(tb_scope *scope, const tb_formula_site *site)
{
    if (site->row->type == &tb_script_type)
        tb_run_script(scope, site->formula);
    else
        tb_evaluate_truth(scope, site->formula, TB_FALSE);
}

static void check_status_formula(void *context, const tb_formula_site *site)
{
    tb_frame frame = *(const tb_frame *)context;
    frame.b = site->row->traits & TB_READS_OTHER ? frame.b : (tb_unit){0};
    if (site->modifier) {
        frame.modifier = site->modifier;
        frame.unmodified = tb_plain_stat(frame.a, site->modifier->stat);
        tb_write_modifier(&frame);
        return;
    }
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    if (site->row->traits & TB_READS_AMOUNT)
        tb_bind(&scope, "amount", tb_number_term(TB_TRUE));
    check_formula(&scope, site);
}

// The other formulas of `rules` are written in every fight.
static void check_general_script(void *scope, const tb_formula_site *site)
{
    if (site->row->type == &tb_script_type)
        check_formula(scope, site);
}

static void check_planning_formula(void *scope, const tb_formula_site *site)
{
    if (site->row->phase == TB_PHASE_PLANNING)
        check_formula(scope, site);
}

// Using an action writes its formulas of every phase but planning.
static void check_action(tb_turn turn, const tb_action *action, bool is_written)
{
    tb_frame frame = tb_frame_of(&turn, action);
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_walk_formulas(&tb_action_table, action, (tb_formula_visitor){check_planning_formula, &scope});
    if (is_written)
        return;
    tb_is_usable(&turn, action, (tb_random_key){0});
    tb_use(&turn, action, (tb_random_key){0});
}

void tb_check_the_unused(tb_fight *fight)
{
    tb_rules *rules = fight->rules;
    tb_ref outer = tb_narrow(fight->builder, TB_FALSE);
    rules->library.only_checking = true;
    tb_turn turn = {fight, .actor = tb_unit_at(fight->sides[0], 0)};
    tb_keep_foe(&turn, (tb_selection){0});
    for (int i = 0; i < rules->action_count; i++)
        check_action(turn, &rules->actions[i], fight->actions[i].is_written);
    tb_frame frame = tb_frame_of(&turn, NULL);
    for (int i = 0; i < rules->status_count; i++) {
        frame.status = &rules->statuses[i];
        tb_walk_formulas(&tb_status_table, frame.status, (tb_formula_visitor){check_status_formula, &frame});
    }
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_check_functions(&scope);
    frame = (tb_frame){fight, .a = turn.actor};
    tb_walk_formulas(&tb_general_table, rules, (tb_formula_visitor){check_general_script, &scope});
    rules->library.only_checking = false;
    fight->builder->mask = outer;
}
