// Sampled play. Draws are keyed by trial, turn and purpose, so two variants of a story meet the same dice.
#include <string.h>

#include "base/fail.h"
#include "games/adventure/adventure.h"
#include "math/random.h"

enum { FOR_CHOICE, FOR_CHECK, FOR_TRANSITION };

uint64_t tb_random_key_of_trial(uint64_t seed, uint64_t trial)
{
    return tb_random_bits(tb_seed_key(seed, trial), (uint32_t)trial, 0);
}

static const tb_story_option *planned_option(const tb_story_trial *trial, int event)
{
    const tb_state_graph *graph = &trial->adventure->best_play;
    uint64_t key[TB_STORY_INPUTS];
    tb_pack_state(trial->play->story, event, trial->play->slots, key);
    int vertex = tb_states_find(&graph->states, key);
    if (vertex >= 0 && graph->vertices[vertex].depth < trial->turns)
        return tb_planned_move(graph, vertex, trial->turns)->option;
    tb_fail(trial->play->context.error, TB_ERROR_OPTIMAL, "scenario.player.choose",
            "a roll led to a state too unlikely to have been planned for; use the exact method");
    return NULL;
}

static const tb_story_option *choose_option(const tb_story_trial *trial, int at, uint64_t random_key)
{
    tb_play *play = trial->play;
    const tb_story_event *event = &play->story->events[at];
    uint32_t options = tb_narrow_options(play, event, tb_open_options(play, event));
    if (!options)
        return NULL;
    if (play->story->choosing == TB_CHOOSE_OPTIMAL)
        return planned_option(trial, at);
    for (uint64_t passed = random_key % (uint64_t)__builtin_popcount(options); passed > 0; passed--)
        options &= options - 1;
    return &event->options[__builtin_ctz(options)];
}

// Gives where play goes next.
static int take_turn(tb_story_trial *trial, int event)
{
    tb_play *play = trial->play;
    uint64_t random_key = tb_derive(trial->random_key, (uint64_t)++trial->turns);
    double values[TB_MOST_SLOTS];
    tb_step_taken step = {trial->turns, event, choose_option(trial, event, tb_derive(random_key, FOR_CHOICE)),
                          .values = values};
    if (step.option && tb_face_check(play, step.option))
        step.grade = tb_roll_check(play, tb_derive(random_key, FOR_CHECK));
    const tb_story_transition *transition = step.option ? step.option->transitions[step.grade] : NULL;
    if (tb_failed(play->context.error) ||
        (transition && !tb_evaluate_program(&play->context, &transition->values.program, play->slots,
                                            tb_derive(random_key, FOR_TRANSITION), values)))
        return TB_GO_LOSE;
    if (trial->watch)
        trial->watch(trial->context, &step);
    if (!transition)
        return TB_GO_LOSE;
    for (int i = 0; i < transition->count; i++)
        play->slots[transition->slots[i]] = values[i];
    tb_count_option(play->story, step.option, trial->counters, 1, transition->go == TB_GO_LOSE);
    return transition->go;
}

int tb_play_story(tb_story_trial *trial)
{
    const tb_story *story = trial->play->story;
    int place = 0;
    tb_start_as(trial->play, story->player);
    for (trial->turns = 0; place >= 0 && trial->turns < story->max_turns;)
        place = take_turn(trial, place);
    return place >= 0 ? TB_STORY_TIMEOUT : place == TB_GO_WIN ? TB_STORY_WIN : TB_STORY_LOSS;
}

// A check that is a metric is rolled once a trial, apart from the story, so its interval means what the others' do.
static void roll_check_metrics(const tb_story_trial *trial, double *figures)
{
    tb_play *play = trial->play;
    for (int i = 0; i < play->story->metric_count; i++) {
        tb_start_as(play, play->story->metrics[i].character);
        figures[i] = tb_face_check(play, play->story->metrics[i].option) &&
                     tb_roll_check(play, tb_derive(tb_derive(trial->random_key, 0), (uint64_t)i)) == TB_SUCCESS;
    }
}

bool tb_sample_adventure(const tb_model *model, void *sampler, const tb_block *block, tb_error *error)
{
    tb_story_trial trial = {(const tb_adventure *)model, sampler,
                            .counters = model->counter_count ? block->counters : NULL};
    trial.play->context.error = error;
    memset(block->tallies, 0, (size_t)model->measure_count * sizeof *block->tallies);
    for (int i = 0; i < block->trials && tb_count_steps(&trial.play->context, model->measure_count); i++) {
        double figures[TB_STORY_METRICS + TB_MOST_CHECK_METRICS] = {0};
        trial.random_key = tb_random_key_of_trial(block->seed, block->first_trial + (uint64_t)i);
        figures[tb_play_story(&trial)] = 1;
        figures[TB_STORY_TURNS] = trial.turns;
        if (trial.counters)
            tb_histogram_add(trial.adventure->turns, trial.counters, trial.turns, 1);
        roll_check_metrics(&trial, figures + TB_STORY_METRICS);
        for (int measure = 0; measure < model->measure_count; measure++)
            tb_tally_merge(&block->tallies[measure], (tb_tally){1, figures[measure], 0});
        if (block->values)
            block->values[i] = figures[block->watched];
    }
    return !tb_failed(error);
}
