#include "games/battle/emit/encounter.h"

#include "base/memory.h"

void tb_end_if_beaten(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_ref goes_on = tb_is_going(fight);
    for (int number = 0; number < 2; number++)
        if (tb_side_in_play(fight, number))
            goes_on = tb_and(builder, goes_on, tb_positive(builder, tb_headcount(fight->sides[number])));
    tb_store(builder, fight->going, goes_on);
}

void tb_judge_sides(tb_fight *fight)
{
    if (fight->rules->ends_between_actions)
        tb_end_if_beaten(fight);
}

static void run_list(tb_fight *fight, tb_cue cue, tb_ref moves_left, tb_random_key random_key)
{
    const tb_script_list *list = &fight->rules->scripts[cue];
    for (int i = 0; i < list->count; i++) {
        tb_if(fight->builder, tb_is_going(fight));
        tb_frame frame = {.fight = fight};
        random_key = tb_random_key_for(random_key, tb_cue_key(cue));
        tb_scope scope = tb_scope_of(&frame, random_key);
        if (cue == TB_AFTER_ACTION)
            tb_offer_name(&scope, "moves_left", moves_left);
        tb_wounds wounds = tb_watch_wounds(fight, (tb_unit){0});
        tb_perform(&scope, list->scripts[i]);
        tb_settle_wounds(fight, wounds);
        tb_judge_sides(fight);
        tb_end(fight->builder);
    }
}

void tb_run_scripts(tb_fight *fight, tb_cue cue)
{
    tb_judge_sides(fight);
    if (fight->rules->scripts[cue].count)
        run_list(fight, cue, TB_FALSE,
                 (tb_random_key){(uint64_t)fight->wave, tb_load(fight->builder, fight->turn), TB_FALSE});
}

void tb_run_after_action(tb_fight *fight, tb_ref condition, tb_ref moves_left, tb_random_key random_key)
{
    tb_ref outer = tb_narrow(fight->builder, condition);
    run_list(fight, TB_AFTER_ACTION, moves_left, random_key);
    fight->builder->mask = outer;
}

bool tb_has_round_scripts(const tb_rules *rules)
{
    return rules->scripts[TB_AT_ROUND_START].count || rules->scripts[TB_BEFORE_TURNS].count ||
           rules->scripts[TB_AFTER_TURNS].count || rules->scripts[TB_AT_ROUND_END].count;
}

// Every unit is given the start, though only the first one's is used.
void tb_lay_out_fight_values(const tb_rules *rules, tb_side *player)
{
    tb_builder *builder = player->builder;
    player->fight_values = TB_ARRAY(builder->arena, tb_row, rules->fight_names.count);
    tb_spend(builder, rules->fight_names.count * player->roster->unit_count);
    for (int i = 0; i < rules->fight_names.count; i++) {
        tb_ref *starts = TB_ARRAY(builder->arena, tb_ref, player->roster->unit_count);
        TB_EACH_BIT (unit, player->everyone)
            starts[unit] = tb_constant(builder, rules->fight_values[i].start);
        player->fight_values[i] = tb_lay_out_row(player, starts, 0, TB_TRUTH);
    }
}

tb_ref tb_fight_value_now(const tb_fight *fight, int which)
{
    return tb_row_get(&fight->sides[0]->fight_values[which], tb_unit_at(fight->sides[0], 0));
}

static void set_fight_value(tb_fight *fight, int which, tb_ref value)
{
    tb_row_set(&fight->sides[0]->fight_values[which], tb_unit_at(fight->sides[0], 0), value);
}

// -1, after complaining.
static int find_fight_value(tb_scope *scope, const char *name)
{
    const tb_texts *names = &((const tb_frame *)scope->context)->fight->rules->fight_names;
    int which = tb_find_text(names, name);
    if (which < 0)
        tb_complain_of_part(scope, TB_PHRASE("fight value"), name, names->texts, names->count);
    return which;
}

tb_term tb_read_fight_value(tb_scope *scope, const char *name)
{
    const tb_fight *fight = ((const tb_frame *)scope->context)->fight;
    int which = find_fight_value(scope, name);
    if (which < 0)
        return tb_number_term(TB_FALSE);
    const tb_fight_value *given = &fight->rules->fight_values[which];
    tb_ref value = tb_fight_value_now(fight, which);
    if (given->holds_unit)
        return tb_term_of_code(scope, value);
    return tb_given(scope, tb_number_term(value), fight->rules->fight_names.texts[which], NULL, tb_point(given->start));
}

static tb_term tell_of_unit(tb_scope *scope, tb_unit unit, void *context)
{
    tb_event event = *(const tb_event *)context;
    event.target = unit;
    tb_tell(((const tb_frame *)scope->context)->fight, event);
    return tb_no_term();
}

void tb_assign_fight_value(tb_scope *scope, const char *name, tb_term value)
{
    const tb_frame *frame = scope->context;
    tb_fight *fight = frame->fight;
    int which = find_fight_value(scope, name);
    if (which < 0)
        return;
    tb_event event = {TB_EVENT_FIGHT, tb_cause_of(frame), .name = fight->rules->fight_names.texts[which]};
    event.y = fight->rules->fight_values[which].holds_unit;
    if (event.y == tb_is_unit_term(value)) {
        event.x = event.y ? tb_code_of_term(scope, value) : tb_as_number(scope, value);
        set_fight_value(fight, which, event.x);
        if (event.y)
            tb_over_unit(scope, value, tell_of_unit, &event);
        tb_tell_if(fight, event.y ? tb_not(fight->builder, tb_is_somebody(fight->builder, value)) : TB_TRUE, event);
    } else if (!scope->library->only_checking) {
        tb_complain(scope, "invalid_formula",
                    "fight.%.100s cannot hold this; one that starts as \"nobody\" holds only units, and any other only "
                    "numbers",
                    name);
    }
}

void tb_forget_past_enemies(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    for (int i = 0; i < fight->rules->fight_names.count; i++) {
        if (!fight->rules->fight_values[i].holds_unit)
            continue;
        tb_ref code = tb_fight_value_now(fight, i);
        tb_ref outer = tb_narrow(builder, tb_less(builder, tb_constant(builder, TB_MOST_UNITS), code));
        set_fight_value(fight, i, tb_constant(builder, TB_CODE_OF_NOBODY));
        builder->mask = outer;
    }
}
