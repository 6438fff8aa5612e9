// A fight from its start to its figures.
#include "games/battle/emit/learned.h"

#include <string.h>

#include "base/memory.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/gauges.h"
#include "games/battle/emit/life.h"

// How things stand as a wave ends.
typedef struct standings {
    tb_ref ending, turns, hp_left, deaths;
    tb_ref uncounted_turns; // those that the solver cannot tell from the passes that the loop of rounds has repeated
    tb_ref wear;
    tb_ref *metrics;
} standings;

tb_ref tb_ending_of_wave(tb_fight *fight)
{
    static const tb_ending if_both_down[] = {
        [TB_BOTH_DOWN_DRAWS] = TB_DRAW, [TB_BOTH_DOWN_LOSES] = TB_LOSS, [TB_BOTH_DOWN_WINS] = TB_WIN};
    tb_builder *builder = fight->builder;
    tb_ref player = tb_positive(builder, tb_headcount(fight->sides[0]));
    tb_ref enemy = tb_positive(builder, tb_headcount(fight->sides[1]));
    tb_ref if_player = tb_select(builder, enemy, tb_constant(builder, TB_TIMEOUT), tb_constant(builder, TB_WIN));
    tb_ref if_not = tb_select(builder, enemy, tb_constant(builder, TB_LOSS),
                              tb_constant(builder, if_both_down[fight->rules->both_down]));
    tb_ref by_headcount = tb_select(builder, player, if_player, if_not);
    if (!fight->endings_written)
        return by_headcount;
    tb_ref called = tb_load(builder, fight->ending);
    return tb_select(builder, tb_is(builder, called, TB_TIMEOUT), by_headcount, called);
}

static bool divides_by_allies(const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_OPERATOR && syntax->op == TB_OP_DIVIDE && syntax->parts[1]->kind == TB_SYNTAX_NAME &&
        strcmp(syntax->parts[1]->text, "allies") == 0)
        return true;
    for (int i = 0; i < syntax->count; i++)
        if (divides_by_allies(syntax->parts[i]))
            return true;
    return false;
}

// A formula about the side and no unit of it would be multiplied by the survivors, unless it shares itself out.
static bool is_counted_once(const tb_fight *fight, const tb_formula *formula)
{
    static const char *const of_the_side[] = {"team", "turn", "foes", "allies"};
    const tb_library *library = &fight->rules->library;
    tb_arena *arena = fight->builder->arena;
    bool is_of_side = false;
    for (int i = 0; i < TB_COUNT(of_the_side); i++)
        is_of_side |= tb_leads_to_name(library, formula, of_the_side[i], arena);
    return is_of_side && !tb_leads_to_name(library, formula, "a", arena) && !divides_by_allies(formula->root);
}

// A formula that reaches what it reads by name, and not from `a`, has a value even if nobody survives. Variables may
// have those names, so the formula is first written as dead code to see what they mean.
static bool is_of_whole_fight(tb_fight *fight, const tb_formula *formula)
{
    static const char *const from_a[] = {"a", "allies", "foes", "team"};
    for (int i = 0; i < TB_COUNT(from_a); i++)
        if (tb_leads_to_name(&fight->rules->library, formula, from_a[i], fight->builder->arena))
            return false;
    int readings = fight->wide_readings;
    tb_frame frame = {fight, .a = tb_unit_at(fight->sides[0], 0)};
    tb_scope scope = tb_scope_of(&frame, (tb_random_key){0});
    tb_ref outer = tb_narrow(fight->builder, TB_FALSE);
    tb_evaluate_number(&scope, formula);
    fight->builder->mask = outer;
    return fight->wide_readings != readings;
}

static tb_ref evaluate_metric(tb_frame frame, const tb_own_metric *metric)
{
    tb_random_key random_key = tb_random_key_of_unit(frame.fight, frame.a, "metric", TB_FALSE);
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, metric->name));
    return tb_check_within(&scope, tb_evaluate_number(&scope, metric->formula), -1e100, 1e100, TB_PHRASE("the metric"));
}

static tb_ref total_of_metric(tb_fight *fight, const tb_own_metric *metric)
{
    if (is_of_whole_fight(fight, metric->formula))
        return evaluate_metric((tb_frame){fight, .a = tb_unit_at(fight->sides[0], 0)}, metric);
    tb_builder *builder = fight->builder;
    bool is_once = is_counted_once(fight, metric->formula);
    tb_ref total = TB_FALSE, is_done = TB_FALSE;
    TB_EACH_BIT (i, fight->sides[0]->everyone) {
        tb_frame frame = {fight, .a = tb_unit_at(fight->sides[0], i)};
        tb_ref counts = tb_and_not(builder, tb_is_standing(frame.a), is_done), outer = tb_narrow(builder, counts);
        tb_ref value = evaluate_metric(frame, metric);
        builder->mask = outer;
        total = tb_add(builder, total, tb_select(builder, counts, value, TB_FALSE));
        is_done = is_once ? tb_or(builder, is_done, counts) : TB_FALSE;
    }
    return total;
}

static tb_ref hp_standing(tb_fight *fight, tb_side *side)
{
    tb_builder *builder = fight->builder;
    tb_ref total = TB_FALSE;
    TB_EACH_BIT (i, side->everyone) {
        tb_unit unit = tb_unit_at(side, i);
        total = tb_add(builder, total, tb_select(builder, tb_is_standing(unit), tb_hp(unit), TB_FALSE));
    }
    return total;
}

static standings take_stock(tb_fight *fight, tb_ref was_fought)
{
    tb_builder *builder = fight->builder;
    standings now = {tb_ending_of_wave(fight), .metrics = TB_ARRAY(builder->arena, tb_ref, fight->rules->metric_count)};
    now.turns = tb_select(builder, was_fought, tb_load(builder, fight->turn), TB_FALSE);
    now.uncounted_turns = tb_keeps_time(&fight->rules->order) ? now.turns : was_fought;
    now.hp_left = hp_standing(fight, fight->sides[0]);
    if (fight->gauges_wear)
        now.wear = tb_add(builder, now.hp_left, hp_standing(fight, fight->sides[1]));
    TB_EACH_BIT (i, fight->sides[0]->everyone)
        now.deaths = tb_add(builder, now.deaths, tb_is_fallen(tb_unit_at(fight->sides[0], i)));
    for (int i = 0; i < fight->rules->metric_count; i++)
        now.metrics[i] = total_of_metric(fight, &fight->rules->metrics[i]);
    return now;
}

static void tell_of_the_fallen(tb_fight *fight, tb_side *side, tb_ref condition)
{
    TB_EACH_BIT (i, side->everyone)
        tb_tell_if(fight, tb_and(fight->builder, condition, tb_is_fallen(tb_unit_at(side, i))),
                   (tb_event){TB_EVENT_FALLEN, .target = tb_unit_at(side, i)});
}

// The totals are 0 until a trial's last wave, so that they tell no states apart on the way there.
static void add_to_totals(tb_fight *fight, standings *totals, standings now, tb_ref is_last)
{
    tb_builder *builder = fight->builder;
    totals->ending = tb_select(builder, is_last, now.ending, totals->ending);
    totals->hp_left = tb_select(builder, is_last, now.hp_left, totals->hp_left);
    totals->deaths = tb_select(builder, is_last, now.deaths, totals->deaths);
    totals->wear = tb_select(builder, is_last, now.wear, totals->wear);
    totals->turns = tb_add(builder, totals->turns, now.turns);
    totals->uncounted_turns = tb_add(builder, totals->uncounted_turns, now.uncounted_turns);
    for (int i = 0; i < fight->rules->metric_count; i++)
        totals->metrics[i] = tb_select(builder, is_last, now.metrics[i], totals->metrics[i]);
    tb_give_part(builder, TB_AVG_TURNS, TB_FALSE, is_last);
    tell_of_the_fallen(fight, fight->sides[0], is_last);
    tell_of_the_fallen(fight, fight->sides[1], TB_TRUE);
}

static void give_wave(tb_fight *fight, standings now, tb_ref cleared, tb_output *outputs)
{
    tb_builder *builder = fight->builder;
    int first = tb_first_wave_measure(fight->rules, fight->wave);
    outputs[first + TB_WAVE_CLEARED] = (tb_output){cleared, TB_TRUE, .has_parts = true};
    tb_give_part(builder, first + TB_WAVE_CLEARED, cleared, TB_TRUE);
    tb_ref outer = tb_narrow(builder, cleared);
    for (int i = TB_WAVE_HP_LEFT; i < TB_WAVE_METRICS + fight->rules->metric_count; i++) {
        outputs[first + i] = (tb_output){i == TB_WAVE_HP_LEFT ? now.hp_left : now.metrics[i - TB_WAVE_METRICS], cleared,
                                         .has_parts = true};
        tb_give_part(builder, first + i, outputs[first + i].value, TB_TRUE);
    }
    builder->mask = outer;
}

static void clear_for_next_wave(void *fight, tb_unit unit)
{
    tb_clear_for_next_wave(fight, unit);
}

static void rest(void *context, tb_unit unit)
{
    tb_fight *fight = context;
    tb_if(fight->builder, tb_is_able(fight, unit));
    tb_frame frame = {fight, .a = tb_seen_standing(unit)};
    tb_scope scope = tb_scope_of(&frame, tb_random_key_of_unit(fight, unit, "rest", TB_FALSE));
    tb_wounds wounds = tb_watch_wounds(fight, unit);
    tb_perform(&scope, fight->rules->between_waves);
    tb_settle_wounds(fight, wounds);
    tb_end(fight->builder);
}

static void open_wave(tb_fight *fight)
{
    tb_greet_wave(fight);
    tb_run_scripts(fight, TB_AT_START);
    bool has_run = fight->rules->scripts[TB_AT_START].count || tb_uses_trigger(fight->rules, TB_ON_ENTER);
    if (!has_run || fight->rules->order.kind != TB_SIMULTANEOUS)
        return;
    tb_land_changes(fight);
    tb_judge_sides(fight);
}

// Under the mask of the trials that have come this far. Gives those in which it is fought at all.
static tb_ref write_wave(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_side *player = fight->sides[0];
    fight->going =
        tb_declare_one(builder, TB_TRUTH, tb_and(builder, builder->mask, tb_positive(builder, tb_headcount(player))));
    fight->ending = tb_declare_one(builder, tb_wholes(0, TB_TIMEOUT), tb_constant(builder, TB_TIMEOUT));
    fight->gauges = NULL;
    if (fight->wave > 0) {
        tb_forget_past_enemies(fight);
        TB_EACH_BIT (i, player->everyone)
            tb_unlink_enemies(fight, tb_unit_at(player, i));
        tb_for_each_unit(player, player->everyone, clear_for_next_wave, fight);
        tb_for_each_unit(player, player->everyone, rest, fight);
        tb_judge_sides(fight);
    }
    int first_turn = fight->rules->order.kind != TB_GAUGES;
    fight->turn =
        tb_declare_one(builder, tb_wholes(first_turn, fight->rules->max_turns), tb_constant(builder, first_turn));
    tb_ref is_fought = tb_is_going(fight);
    if (fight->rules->has_waves)
        tb_tell_if(fight, is_fought, (tb_event){TB_EVENT_WAVE, .x = tb_constant(builder, fight->wave + 1)});
    fight->sides[1] = tb_enter_side(fight, fight->wave + 1);
    tb_ref start = builder->program.node_count;
    tb_set_up_gauges(fight);
    open_wave(fight);
    is_fought = tb_is_going(fight);
    tb_write_rounds(fight);
    if (fight->is_draft && player->roster->learned)
        tb_study_wave(fight, start);
    return tb_and(builder, builder->mask, is_fought);
}

static void tell_of_length(tb_fight *fight, tb_ref turns)
{
    if (!tb_has_one_loop_of_rounds(fight->rules)) {
        tb_tell(fight, (tb_event){TB_EVENT_TURNS, .x = turns});
        return;
    }
    tb_ref has_none = tb_is(fight->builder, turns, 0);
    tb_tell_if(fight, has_none, (tb_event){.kind = TB_EVENT_NO_TURNS});
    tb_tell_if(fight, tb_not(fight->builder, has_none), (tb_event){TB_EVENT_SAMPLED_TURNS, .x = turns});
}

static void give_figures(tb_fight *fight, standings totals, tb_output *outputs)
{
    tb_builder *builder = fight->builder;
    for (int ending = 0; ending < TB_ENDINGS; ending++)
        outputs[ending] = (tb_output){.value = tb_is(builder, totals.ending, ending), TB_TRUE};
    tb_ref won = outputs[TB_WIN].value;
    outputs[TB_AVG_TURNS] = (tb_output){totals.turns, TB_TRUE, true, .tie_break = -1};
    outputs[TB_AVG_HP_LEFT] = (tb_output){totals.hp_left, won, .tie_break = 1};
    outputs[TB_AVG_DEATHS] = (tb_output){.value = totals.deaths, TB_TRUE};
    outputs[TB_AVG_TURNS_TO_WIN] = (tb_output){totals.turns, won, .has_parts = true};
    tb_ref outer = tb_narrow(builder, won);
    tb_note(builder, TB_FOR_PARTS, TB_AVG_TURNS_TO_WIN,
            (tb_ref[TB_NOTE_FIGURES]){totals.uncounted_turns, TB_TRUE, TB_TRUE});
    builder->mask = outer;
    for (int i = 0; i < fight->rules->metric_count; i++)
        outputs[TB_BATTLE_METRICS + i] = (tb_output){.value = totals.metrics[i], TB_TRUE};
    for (int i = 0; i < tb_measure_count(fight->rules); i++)
        tb_give(builder, outputs[i]);
    if (fight->gauges_wear)
        tb_give(builder, (tb_output){.value = totals.wear, outputs[TB_TIMEOUT].value});
    tb_tell_if(fight, won, (tb_event){TB_EVENT_HP_LEFT, .x = totals.hp_left});
    tell_of_length(fight, totals.turns);
    tb_tell(fight, (tb_event){TB_EVENT_END, .x = totals.ending});
}

bool tb_has_learnt(const tb_fight *fight)
{
    for (int i = 0; i < fight->rules->roster_count; i++)
        if (fight->range_analysis[i].are_new)
            return true;
    return false;
}

void tb_write_fight(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    const tb_rules *rules = fight->rules;
    int waves = rules->roster_count - 1;
    tb_output *outputs = TB_ARRAY(builder->arena, tb_output, tb_measure_count(rules));
    standings totals = {.metrics = TB_ARRAY(builder->arena, tb_ref, rules->metric_count)};
    fight->actions = TB_ARRAY(builder->arena, tb_action_state, rules->action_count);
    tb_tell(fight, (tb_event){.kind = TB_EVENT_START});
    fight->sides[0] = tb_enter_side(fight, 0);
    for (fight->wave = 0; fight->wave < waves && !tb_failed(builder->error); fight->wave++) {
        standings now = take_stock(fight, write_wave(fight));
        tb_ref reached = builder->mask, cleared = tb_and(builder, reached, tb_is(builder, now.ending, TB_WIN));
        tb_ref is_last = fight->wave + 1 == waves ? reached : tb_and_not(builder, reached, cleared);
        tb_observe_end(fight, is_last, now.ending);
        add_to_totals(fight, &totals, now, is_last);
        fight->earlier_turns = totals.turns;
        builder->mask = TB_TRUE;
        if (rules->has_waves)
            give_wave(fight, now, cleared, outputs);
        builder->mask = cleared;
    }
    builder->mask = TB_TRUE;
    give_figures(fight, totals, outputs);
    if (!fight->is_draft && !tb_failed(builder->error) && !tb_has_learnt(fight))
        tb_check_the_unused(fight);
}
