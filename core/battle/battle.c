#include "battle/battle.h"

#include "base/memory.h"

static const tb_measure built_in_metrics[TB_BATTLE_METRICS] = {
    {"win_rate", TB_MEASURE_RATE},    {"loss_rate", TB_MEASURE_RATE},    {"draw_rate", TB_MEASURE_RATE},
    {"fled_rate", TB_MEASURE_RATE},   {"timeout_rate", TB_MEASURE_RATE}, {"avg_turns", TB_MEASURE_MEAN},
    {"avg_hp_left", TB_MEASURE_MEAN}, {"avg_deaths", TB_MEASURE_MEAN},
};

static bool write_program(tb_battle *battle, tb_error *error)
{
    battle->fight = (tb_fight){tb_machine_begin(&battle->machine, error), &battle->rules, .findings = battle->findings};
    tb_write_fight(&battle->fight);
    battle->is_stale = tb_failed(error);
    return !battle->is_stale;
}

static void list_measures(tb_battle *battle)
{
    for (int i = 0; i < TB_BATTLE_METRICS; i++)
        tb_add_measure(&battle->model, built_in_metrics[i].name, built_in_metrics[i].kind);
    battle->model.metric_count = battle->model.measure_count;
}

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    tb_battle *battle = (tb_battle *)model;
    const tb_rules *rules = &battle->rules;
    battle->options = options;
    tb_read_rules(&battle->rules, scenario);
    if (tb_failed(scenario.error))
        return;
    battle->findings = TB_ARRAY(model->arena, tb_findings, rules->roster_count);
    for (int i = 0; i < rules->roster_count; i++)
        battle->findings[i].uses = TB_ARRAY(model->arena, uint8_t, rules->rosters[i].block_count * rules->stat_count);
    list_measures(battle);
    if (!write_program(battle, scenario.error))
        return;
    tb_find_unread_stats(battle);
    tb_add_unread_params(model, &rules->library);
    tb_find_race(battle);
}

static void release(tb_model *model)
{
    tb_battle *battle = (tb_battle *)model;
    tb_machine_release(&battle->machine);
    tb_race_free(battle->race);
}

// A race with few but enormous blows has too many totals and hardly any states, so the solver is tried after it.
static bool solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error)
{
    tb_battle *battle = (tb_battle *)model;
    if (battle->race && tb_solve_race(battle, effort, runtime, figures, error))
        return true;
    if (tb_failed_with(error, TB_ERROR_NOT_EXACT))
        *error = (tb_error){0};
    if (tb_failed(error) || (battle->is_stale && !write_program(battle, error)))
        return false;
    return tb_machine_solve(&battle->machine, model, effort, runtime, figures, counters, error);
}

static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    (void)runtime;
    tb_battle *battle = (tb_battle *)model;
    return (!battle->is_stale || write_program(battle, error)) && tb_machine_prepare(&battle->machine, error);
}

static void *new_sampler(const tb_model *model, const tb_runtime *runtime, tb_arena *arena)
{
    return tb_machine_new_sampler(&((const tb_battle *)model)->machine, runtime, arena);
}

static bool sample(const tb_model *model, void *sampler, const tb_block *block, tb_error *error)
{
    return tb_machine_sample(&((const tb_battle *)model)->machine, sampler, block, error);
}

static void report(const tb_model *model, const tb_report *report)
{
    (void)model;
    tb_warn_of_timeouts(report, report->figures[TB_TIMEOUT_RATE], "scenario.rules.max_turns");
}

const tb_model_kind tb_battle_kind = {
    .name = "battle",
    .size = sizeof(tb_battle),
    .compile = compile,
    .release = release,
    .list_knobs = tb_list_battle_knobs,
    .adjust = tb_adjust_duel,
    .solve = solve,
    .prepare = prepare,
    .new_sampler = new_sampler,
    .sample = sample,
    .report = report,
    .plain_duel = tb_read_plain_duel,
};
