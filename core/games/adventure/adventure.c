#include "games/adventure/adventure.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "model/machine.h"

const tb_measure tb_story_metrics[TB_STORY_METRICS] = {
    {"win_rate", TB_MEASURE_RATE},
    {"loss_rate", TB_MEASURE_RATE},
    {"timeout_rate", TB_MEASURE_RATE},
    {"avg_turns", TB_MEASURE_MEAN},
};

static const tb_budget budgets[] = {
    [TB_EFFORT_QUICK] = {.steps = 6e7, .states = 1e5, .bytes = 64e6},
    [TB_EFFORT_FULL] = {.steps = 1e9, .states = 2e6, .bytes = 200e6},
};

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    tb_adventure *adventure = (tb_adventure *)model;
    tb_story *story = &adventure->story;
    adventure->scenario = scenario;
    tb_read_story(story, scenario);
    model->horizon = (tb_horizon){.path = "scenario.max_turns",
                                  .timeouts = TB_STORY_TIMEOUT,
                                  .turns = TB_STORY_TURNS,
                                  .chooses = story->choosing == TB_CHOOSE_OPTIMAL};
    int most_turns = story->max_turns ? story->max_turns : TB_LONGEST_RUN;
    if (!story->max_turns)
        story->max_turns = tb_leave_open_ended(model);
    if (!tb_failed(scenario.error))
        tb_compile_story(story, scenario);
    if (tb_failed(scenario.error))
        return;
    tb_trace_story(story, model->arena);
    for (int i = 0; i < TB_STORY_METRICS; i++)
        tb_add_measure(model, tb_story_metrics[i].name, tb_story_metrics[i].kind);
    for (int i = 0; i < story->metric_count; i++)
        tb_add_measure(model, story->metrics[i].name, TB_MEASURE_RATE);
    model->metric_count = model->measure_count;
    if (options.detail) {
        model->counter_count = TB_OPTION_COUNTERS * story->option_count;
        adventure->turns = tb_histogram_new(&model->counter_count, most_turns);
    }
    tb_review_story(adventure);
}

static void release(tb_model *model)
{
    tb_release_state_graph(&((tb_adventure *)model)->best_play);
}

// Play may never bring this character here with these flags, so a formula that fails is no fault of the scenario.
static bool find_prospect(tb_play *play, const tb_story_option *option, tb_prospect *prospect)
{
    double is_open = 0;
    prospect->is_known = tb_evaluate_program(&play->context, &option->is_open.program, play->slots, 0, &is_open) &&
                         tb_face_check(play, option) && tb_find_odds(play, &prospect->odds);
    prospect->is_open = is_open != 0;
    prospect->value = play->slots[TB_VALUE_SLOT];
    prospect->difficulty = play->slots[TB_DIFFICULTY_SLOT];
    if (tb_failed_with(play->context.error, TB_ERROR_STOPPED))
        return false;
    play->context.error->code[0] = '\0';
    return true;
}

static bool find_prospects(tb_adventure *adventure, const tb_runtime *runtime, tb_error *error)
{
    const tb_story *story = &adventure->story;
    if (!adventure->model.options.lists_checks || adventure->prospects)
        return true;
    tb_play *play = tb_play_new(story, runtime, adventure->model.arena, error);
    adventure->prospects =
        TB_ARRAY(adventure->model.arena, tb_prospect, (story->job_ids.count + 1) * story->option_count);
    for (int character = 0; character <= story->job_ids.count; character++) {
        tb_start_as(play, &story->characters[character]);
        for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count);
             option++)
            if (!find_prospect(play, option, tb_prospect_of(adventure, character, option)))
                return false;
    }
    return true;
}

// Sampling is no way out for best play, so its failure must not be one that `auto` takes for a cue to try that.
static bool draw_map(tb_state_graph *graph, const tb_story *story, tb_effort effort, const tb_runtime *runtime,
                     tb_error *error)
{
    if (story->choosing != TB_CHOOSE_OPTIMAL)
        return tb_begin_state_graph(graph, story, budgets[effort], runtime, error);
    if (tb_begin_state_graph(graph, story, budgets[TB_EFFORT_FULL], runtime, error) && tb_plan_best_play(graph))
        return true;
    if (!tb_failed_with(error, TB_ERROR_NOT_EXACT))
        return false;
    tb_error cause = *error;
    *error = (tb_error){0};
    return tb_fail(error, TB_ERROR_OPTIMAL, "scenario.player.choose",
                   "`optimal` needs the exact solver, and this does not fit it: %s. Bound counters with min, lower "
                   "max_turns, or choose `best`",
                   cause.message);
}

static bool solve_check_metrics(tb_play *play, double *totals)
{
    for (int i = 0; i < play->story->metric_count; i++) {
        tb_odds odds;
        tb_start_as(play, play->story->metrics[i].character);
        if (!tb_face_check(play, play->story->metrics[i].option) || !tb_find_odds(play, &odds))
            return false;
        totals[i] = odds.of[TB_SUCCESS];
    }
    return true;
}

static bool solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error)
{
    tb_adventure *adventure = (tb_adventure *)model;
    double totals[TB_STORY_METRICS + TB_MOST_CHECK_METRICS] = {0};
    tb_state_graph graph;
    bool solved = draw_map(&graph, &adventure->story, effort, runtime, error) &&
                  tb_flow(&graph, totals, model->counter_count ? counters : NULL, adventure->turns) &&
                  solve_check_metrics(graph.play, totals + TB_STORY_METRICS) &&
                  find_prospects(adventure, runtime, error);
    model->work = graph.play->context.steps;
    model->horizon.is_in_reach = graph.is_hurried;
    model->horizon.states = graph.vertex_count;
    tb_release_state_graph(&graph);
    for (int i = 0; solved && i < model->measure_count; i++)
        figures[i] = tb_exact_figure(1, totals[i], model->measures[i].kind);
    if (!solved && counters)
        memset(counters, 0, (size_t)model->counter_count * sizeof *counters);
    return solved;
}

static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    tb_adventure *adventure = (tb_adventure *)model;
    tb_release_state_graph(&adventure->best_play);
    return (adventure->story.choosing != TB_CHOOSE_OPTIMAL ||
            draw_map(&adventure->best_play, &adventure->story, TB_EFFORT_FULL, runtime, error)) &&
           find_prospects(adventure, runtime, error);
}

static void *new_sampler(const tb_model *model, const tb_runtime *runtime, tb_arena *arena)
{
    return tb_play_new(&((const tb_adventure *)model)->story, runtime, arena, NULL);
}

const tb_model_kind tb_adventure_kind = {
    .name = "adventure",
    .schema = &tb_adventure_schema,
    .size = sizeof(tb_adventure),
    .compile = compile,
    .release = release,
    .list_parameters = tb_list_adventure_parameters,
    .solve = solve,
    .prepare = prepare,
    .new_sampler = new_sampler,
    .sample = tb_sample_adventure,
    .report = tb_report_adventure,
    .replay = tb_replay_adventure,
};
