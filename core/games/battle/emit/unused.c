// What play never uses must still name only things that exist, so it is written as dead code.
#include "games/battle/emit/turn.h"

#include "base/memory.h"

static void check_status(tb_frame frame)
{
    const tb_status *status = frame.status;
    tb_unit other = frame.b;
    for (tb_trigger trigger = 0; trigger < TB_TRIGGERS; trigger++) {
        frame.b = trigger >= TB_ON_DAMAGE ? other : (tb_unit){0};
        tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
        if (trigger == TB_ON_DAMAGE)
            tb_bind(&scope, "amount", tb_number_term(TB_TRUE));
        tb_run_script(&scope, status->scripts[trigger]);
    }
    frame.b = (tb_unit){0};
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_evaluate_truth(&scope, status->skip, TB_FALSE);
    for (int i = 0; i < status->modifier_count; i++) {
        frame.modifier = &status->modifiers[i];
        frame.unmodified = tb_plain_stat(frame.a, frame.modifier->stat);
        tb_write_modifier(&frame);
    }
}

static void check_action(tb_turn turn, const tb_action *action, bool is_written)
{
    tb_frame frame = tb_frame_of(&turn, action);
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_evaluate_truth(&scope, action->priority, TB_FALSE);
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
        check_status(frame);
    }
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_check_functions(&scope);
    frame = (tb_frame){fight, .a = turn.actor};
    tb_run_script(&scope, rules->between_waves);
    rules->library.only_checking = false;
    fight->builder->mask = outer;
}
