// The adventure as a model: a character meets events, and each event offers options for resolving it.
#ifndef TB_GAMES_ADVENTURE_ADVENTURE_H
#define TB_GAMES_ADVENTURE_ADVENTURE_H

#include "games/adventure/state_graph.h"
#include "model/histogram.h"
#include "model/kind.h"

enum { TB_STORY_WIN, TB_STORY_LOSS, TB_STORY_TIMEOUT, TB_STORY_TURNS, TB_STORY_METRICS };
extern const tb_measure tb_story_metrics[TB_STORY_METRICS];

// One character at one option, with the starting flags.
typedef struct tb_prospect {
    double value, difficulty;
    tb_odds odds;
    bool is_open;
    bool is_known; // false if a formula has no value until a flag is set
} tb_prospect;

typedef struct tb_adventure {
    tb_model model;
    tb_field scenario;
    tb_story story;
    tb_prospect *prospects;   // by character and option; only where the checks are to be listed
    tb_histogram turns;       // only with `detail`; its counters follow those of the options
    tb_state_graph best_play; // for sampling `optimal`
} tb_adventure;

static inline tb_prospect *tb_prospect_of(const tb_adventure *adventure, int character, const tb_story_option *option)
{
    return &adventure
                ->prospects[(ptrdiff_t)character * adventure->story.option_count + (option - adventure->story.options)];
}

// Each option has two counters: how often it is taken, and how often that loses the game.
enum { TB_OPTION_USES, TB_OPTION_LOSSES, TB_OPTION_COUNTERS };

static inline void tb_count_option(const tb_story *story, const tb_story_option *option, double *counters, double uses,
                                   double losses)
{
    if (!counters)
        return;
    counters[(option - story->options) * TB_OPTION_COUNTERS + TB_OPTION_USES] += uses;
    counters[(option - story->options) * TB_OPTION_COUNTERS + TB_OPTION_LOSSES] += losses;
}

// One turn of a sampled trial. The play's slots are still as they were before it, and hold the value and difficulty.
typedef struct tb_step_taken {
    int turn, event;
    const tb_story_option *option; // NULL if none was open
    tb_grade grade;
    const double *values; // for the slots of that grade's transition
} tb_step_taken;

typedef struct tb_story_trial {
    const tb_adventure *adventure;
    tb_play *play;
    uint64_t random_key;
    double *counters;                                        // may be NULL
    void (*watch)(void *context, const tb_step_taken *step); // may be NULL
    void *context;
    int turns; // out
} tb_story_trial;

uint64_t tb_random_key_of_trial(uint64_t seed, uint64_t trial);

// Gives TB_STORY_WIN, TB_STORY_LOSS or TB_STORY_TIMEOUT. A failure is left in the play's error.
int tb_play_story(tb_story_trial *trial);

// Adds to the totals, one for each of the built-in metrics, and to the counters unless they are NULL.
bool tb_flow(tb_state_graph *graph, double *totals, double *counters, tb_histogram turns);

bool tb_sample_adventure(const tb_model *model, void *sampler, const tb_block *block, tb_error *error);
bool tb_replay_adventure(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                         const tb_report *report, tb_error *error);
void tb_report_adventure(const tb_model *model, const tb_report *report);
void tb_list_adventure_parameters(tb_model *model);

// Warnings about the story as written, and about the odds of its checks once the prospects are known.
void tb_review_story(tb_adventure *adventure);
void tb_review_checks(const tb_adventure *adventure, const tb_report *report);

#endif
