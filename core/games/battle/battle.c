#include "games/battle/battle.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/forms.h"
#include "games/battle/read/omissions.h"
#include "math/statistics.h"

// A chain of stats that each feed the next takes a few rewritings a link.
enum { MOST_REWRITINGS = 200 };
static const double most_effort_in_all = 3e7;

// With this many, an evaluation and its training stay under 128 MB.
enum { MOST_LEARNED_NODES = 280000 };

static const tb_measure built_in_metrics[TB_BATTLE_METRICS] = {
    {"win_rate", TB_MEASURE_RATE},    {"loss_rate", TB_MEASURE_RATE},    {"draw_rate", TB_MEASURE_RATE},
    {"fled_rate", TB_MEASURE_RATE},   {"timeout_rate", TB_MEASURE_RATE}, {"avg_turns", TB_MEASURE_MEAN},
    {"avg_hp_left", TB_MEASURE_MEAN}, {"avg_deaths", TB_MEASURE_MEAN},   {"avg_turns_to_win", TB_MEASURE_MEAN},
};

static uint32_t watched_units(const tb_battle *battle)
{
    tb_telling wanted = battle->model.options.tells;
    uint32_t units = 0;
    for (int unit = 0; wanted != TB_TELL_OF_NOBODY && unit < battle->rules.rosters->unit_count; unit++)
        units |= (uint32_t)(wanted == TB_TELL_OF_ALL || tb_block_of(battle->rules.rosters, unit)->policy.is_learned)
                 << unit;
    return units;
}

static tb_builder *write_once(tb_battle *battle, bool is_lean, bool is_draft, tb_error *error)
{
    int last_size = battle->machine.builder.program.node_count;
    tb_builder *builder = tb_machine_begin(&battle->machine, error);
    tb_builder_reserve(builder, last_size);
    builder->folding *= !is_draft;
    battle->fight = (tb_fight){builder,
                               &battle->rules,
                               .range_analysis = battle->range_analysis,
                               .is_lean = is_lean || is_draft,
                               .is_draft = is_draft,
                               .watched = watched_units(battle),
                               .gauges_wear = battle->model.options.gauges_wear};
    tb_write_fight(&battle->fight);
    battle->model.program_bytes = tb_arena_size(builder->arena) + (size_t)builder->program.node_count * sizeof(tb_node);
    return builder;
}

// Until the abstract values settle, the program is only drafted: without folding, notes or the checks of what play
// cannot reach, which together take far longer than the rest. A duel's are settled from the start.
static bool write_program(tb_battle *battle, bool is_lean, tb_error *error)
{
    bool is_draft = battle->rules.status_count || battle->rules.action_count > 1 || battle->rules.rosters->learned;
    battle->effort = 0;
    for (int pass = 0; !tb_failed(error); pass++) {
        battle->effort += write_once(battle, is_lean, is_draft, error)->effort;
        bool is_settled = !tb_has_learnt(&battle->fight);
        if (is_settled && !is_draft)
            break;
        is_draft = !is_settled;
        if (!is_settled && (pass >= MOST_REWRITINGS || battle->effort > most_effort_in_all))
            tb_fail(error, "limit_exceeded", "scenario",
                    "too many stats depend on one another for the rules to be compiled; use fewer, or bound those that "
                    "grow with min and max");
    }
    battle->is_stale = is_lean || tb_failed(error);
    return !tb_failed(error);
}

static void add_own_metrics(tb_battle *battle)
{
    for (int i = 0; i < battle->rules.metric_count; i++)
        tb_add_measure(&battle->model, battle->rules.metrics[i].name, TB_MEASURE_MEAN);
}

static void refuse_taken_name(const tb_own_metric *metric, tb_error *error)
{
    bool is_taken = strcmp(metric->name, "cleared_rate") == 0 || strcmp(metric->name, "intervals") == 0;
    for (int i = 0; i < TB_BATTLE_METRICS; i++)
        is_taken |= strcmp(metric->name, built_in_metrics[i].name) == 0;
    if (is_taken)
        tb_fail(error, "invalid_value", metric->formula->path, "answers already have '%s'; give this another name",
                metric->name);
}

static void list_measures(tb_battle *battle, tb_error *error)
{
    for (int i = 0; i < TB_BATTLE_METRICS; i++)
        tb_add_measure(&battle->model, built_in_metrics[i].name, built_in_metrics[i].kind);
    for (int i = 0; i < battle->rules.metric_count; i++)
        refuse_taken_name(&battle->rules.metrics[i], error);
    add_own_metrics(battle);
    battle->model.metric_count = battle->model.measure_count;
    while (battle->model.measure_count < tb_measure_count(&battle->rules)) {
        tb_add_measure(&battle->model, "cleared_rate", TB_MEASURE_RATE);
        tb_add_measure(&battle->model, "avg_hp_left", TB_MEASURE_MEAN);
        add_own_metrics(battle);
    }
    if (battle->model.options.gauges_wear) {
        battle->model.horizon.wear = battle->model.measure_count;
        tb_add_measure(&battle->model, "wear", TB_MEASURE_MEAN);
    }
}

// The solver would let the player see the rolls of a unit that has yet to enter play.
static void refuse_foresight(const tb_battle *battle, tb_error *error)
{
    const tb_fight *fight = &battle->fight;
    if (fight->rolled_reserve && battle->model.horizon.chooses)
        tb_fail(error, TB_ERROR_OPTIMAL, fight->rolled_reserve,
                "`optimal` cannot be solved where a reserve's stats are rolled; give this one fixed stats");
}

static void refuse_mixed_play(const tb_roster *player, tb_field scenario)
{
    for (const tb_stat_block *block = player->blocks; block < TB_END(player->blocks, player->block_count); block++)
        if (player->learned && block->count && block->policy.is_optimal)
            tb_fail(scenario.error, "invalid_value", tb_format(scenario.arena, "%s.policy", block->path),
                    "`optimal` cannot play beside `learned`; make this unit `learned` too");
}

static void use_cache(tb_model *model, tb_parse_cache *cache)
{
    ((tb_battle *)model)->rules.library.parse_cache = cache;
}

static bool read_and_write(tb_battle *battle, tb_field scenario)
{
    tb_model *model = &battle->model;
    const tb_rules *rules = &battle->rules;
    tb_read_rules(&battle->rules, scenario);
    if (!tb_failed(scenario.error))
        refuse_mixed_play(rules->rosters, scenario);
    if (tb_failed(scenario.error))
        return false;
    model->horizon = (tb_horizon){.path = "scenario.rules.max_turns", .timeouts = TB_TIMEOUT, .turns = TB_AVG_TURNS};
    if (!rules->has_turn_limit)
        battle->rules.max_turns = tb_leave_open_ended(model);
    battle->range_analysis = TB_ARRAY(model->arena, tb_range_analysis, rules->roster_count);
    for (int i = 0; i < rules->roster_count; i++) {
        battle->range_analysis[i].uses =
            TB_ARRAY(model->arena, uint8_t, rules->rosters[i].block_count * rules->stat_count);
        battle->range_analysis[i].fixed_starts =
            TB_ARRAY(model->arena, tb_fixed_start, rules->rosters[i].unit_count * rules->stat_count);
        battle->range_analysis[i].abstract_values =
            TB_ARRAY(model->arena, tb_abstract_value, tb_most_abstract_values(rules));
    }
    list_measures(battle, scenario.error);
    model->has_strategy = watched_units(battle) != 0;
    return write_program(battle, !model->options.detail && !model->has_strategy && tb_is_exchange_of_blows(rules),
                         scenario.error);
}

static void list_player_actions(tb_battle *battle)
{
    const tb_rules *rules = &battle->rules;
    tb_model *model = &battle->model;
    bool *is_named = TB_ARRAY(model->arena, bool, rules->action_count);
    for (int block = 0; block < rules->rosters->block_count; block++) {
        const tb_rule *named = &rules->rosters->blocks[block].policy.named;
        for (int i = 0; tb_wearers(rules->rosters, battle->range_analysis, block) && i < named->option_count; i++)
            is_named[named->options[i].action] = true;
    }
    for (int i = 0; i < rules->action_count; i++)
        if (is_named[i] && !rules->actions[i].is_banned)
            *TB_PUSH(model->arena, model->player_actions, model->player_action_count) = rules->action_names[i];
}

// An encounter's slips are judged with the rest of its game, in game.c.
static void review(tb_battle *battle, tb_error *error)
{
    const tb_library *library = &battle->rules.library;
    bool is_alone = battle->rules.extent == TB_LONE_FIGHT;
    battle->mentions = tb_find_mentions(&battle->rules, battle->model.arena);
    if (is_alone)
        tb_refuse_idle_rules(&battle->mentions, error);
    else
        tb_refuse_idle_variables(&battle->rules, error);
    tb_review_the_unread(battle, error);
    if (is_alone)
        tb_add_unread_params(&battle->model, library);
    for (int i = 0; !is_alone && i < library->param_count; i++)
        if (!library->params[i].read)
            tb_add_unread(&battle->model, library->params[i].path, NULL, NULL);
}

// Dead nodes count in part, since the copy of the fight that training uses is written while this one is held.
static void shrink_learned(tb_battle *battle, tb_error *error)
{
    tb_builder *builder = &battle->machine.builder;
    int written = builder->program.node_count;
    tb_builder_shrink(builder);
    int size = builder->program.node_count > written * 2 / 5 ? builder->program.node_count : written * 2 / 5;
    if (size > MOST_LEARNED_NODES)
        tb_fail(error, "limit_exceeded", "scenario",
                "a learned fight compiles to at most %d operations, and this one takes %d, since every choice is "
                "written out with all the statuses that its target may have; use fewer actions, foes or statuses, or "
                "give some units a `target` or a policy of rules",
                MOST_LEARNED_NODES, size);
}

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    tb_battle *battle = (tb_battle *)model;
    const tb_rules *rules = &battle->rules;
    battle->rules.extent = options.origins ? TB_ENCOUNTER : TB_LONE_FIGHT;
    if (!read_and_write(battle, scenario))
        return;
    model->horizon.chooses = tb_contains(&battle->machine.builder.program, TB_OP_CHOICE);
    model->horizon.reads_turn = battle->fight.reads_turn;
    model->horizon.nodes = battle->machine.builder.program.node_count;
    refuse_foresight(battle, scenario.error);
    tb_add_formula_warnings(model, &rules->library);
    tb_warn_of_waivers(rules, model->arena, model->warnings);
    review(battle, scenario.error);
    list_player_actions(battle);
    tb_find_race(battle);
    model->machine = &battle->machine;
    battle->machine.audience = options.replay ? TB_FOR_REPLAY : 0;
    if (options.detail)
        tb_count_detail(battle);
    if (rules->rosters->learned && !tb_failed(scenario.error))
        shrink_learned(battle, scenario.error);
}

static void release(tb_model *model)
{
    tb_battle *battle = (tb_battle *)model;
    tb_machine_release(&battle->machine);
    tb_race_free(battle->race);
}

double tb_find_demands(const tb_value *fight, struct tb_demands *demands)
{
    tb_error ignored = {0};
    tb_arena *arena = tb_arena_new();
    tb_battle *battle = TB_NEW(arena, tb_battle);
    battle->model = (tb_model){.kind = &tb_battle_kind, .scenario = fight, .arena = arena, .warnings = tb_list(arena)};
    battle->rules = (tb_rules){.extent = TB_ENCOUNTER, .demands = demands};
    read_and_write(battle, (tb_field){fight, "scenario", arena, &ignored});
    double effort = battle->effort;
    release(&battle->model);
    tb_arena_free(arena);
    return effort;
}

// A race with few but enormous blows has too many totals and hardly any states, so the solver is tried after it.
static bool solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error)
{
    tb_battle *battle = (tb_battle *)model;
    if (battle->rules.rosters->learned)
        return tb_fail(error, TB_ERROR_NOT_EXACT, "method", "a `learned` policy is found by playing");
    if (battle->race && tb_solve_race(battle, effort, runtime, figures, error))
        return true;
    if (tb_failed_with(error, TB_ERROR_NOT_EXACT))
        *error = (tb_error){0};
    if (tb_failed(error) || (battle->is_stale && !write_program(battle, false, error)))
        return false;
    return tb_machine_solve(&battle->machine, model, effort, runtime, figures, counters, error);
}

// A learned fight is never solved, so only `strategy`, which schedules it again, has any more use for its nodes.
static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    tb_battle *battle = (tb_battle *)model;
    if ((battle->is_stale && !write_program(battle, false, error)) ||
        !tb_machine_prepare(&battle->machine, runtime, error))
        return false;
    if (battle->rules.rosters->learned && !model->has_strategy)
        tb_builder_drop_nodes(&battle->machine.builder);
    return true;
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
    const tb_battle *battle = (const tb_battle *)model;
    const tb_rules *rules = &battle->rules;
    tb_warn_of_timeouts(model, report);
    if (rules->has_waves) {
        tb_value *waves = tb_list(report->arena);
        for (int wave = 0; wave < rules->roster_count - 1; wave++) {
            tb_value *entry = tb_object(report->arena);
            tb_put_figures(model, report, tb_first_wave_measure(rules, wave), TB_WAVE_METRICS + rules->metric_count,
                           entry);
            tb_append(report->arena, waves, entry);
        }
        tb_put(report->arena, report->fields, "waves", waves);
    }
    if (battle->model.options.detail)
        tb_report_detail(battle, report);
}

const tb_model_kind tb_battle_kind = {
    .name = "battle",
    .schema = &tb_battle_schema,
    .size = sizeof(tb_battle),
    .use_cache = use_cache,
    .compile = compile,
    .release = release,
    .list_parameters = tb_list_battle_parameters,
    .adjust = tb_adjust_duel,
    .solve = solve,
    .prepare = prepare,
    .new_sampler = new_sampler,
    .sample = sample,
    .report = report,
    .replay = tb_replay_battle,
    .strategy = tb_report_strategy,
    .plain_duel = tb_read_plain_duel,
};
