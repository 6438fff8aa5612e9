// A compiled scenario, of any kind. This is all that an analysis knows of a game.
#ifndef TB_MODEL_MODEL_H
#define TB_MODEL_MODEL_H

#include <stdint.h>

#include "math/tally.h"
#include "model/origin.h"
#include "model/schema.h"
#include "tenbin/error.h"
#include "tenbin/runtime.h"
#include "tenbin/value.h"

// Raised whenever a release changes the figures that a seed gives.
enum { TB_SAMPLER_VERSION = 2 };

// Trials are sampled in blocks that start at multiples of tb_block_trials, which is this for most kinds of game.
enum { TB_BLOCK_TRIALS = 4096 };

typedef enum tb_measure_kind {
    TB_MEASURE_RATE,  // each trial gives 0 or 1
    TB_MEASURE_SHARE, // each trial gives a fraction, and the mean is spoken of as a rate
    TB_MEASURE_MEAN,
} tb_measure_kind;

// A number that trials give. Some trials may give none: only a win has HP left.
typedef struct tb_measure {
    const char *name;
    tb_measure_kind kind;
} tb_measure;

// A measure's mean over the trials that gave it. NaN stands for "no such trial", and for the interval of an exact one.
typedef struct tb_figure {
    double mean, low, high;
    double count; // of those trials, or their probability if exact
} tb_figure;

// What the scenario does with a number, which decides the steps that it may move by.
typedef enum tb_parameter_use {
    TB_PARAMETER_AMOUNT,     // nothing more is known
    TB_PARAMETER_COUNT,      // a count, a level or a key, of which only whole values make sense
    TB_PARAMETER_CHANCE,     // a probability
    TB_PARAMETER_MULTIPLIER, // a factor that scales something else, so that 1 leaves it as it is
} tb_parameter_use;

// A number that the scenario reads and a designer may turn.
typedef struct tb_parameter {
    const char *path;  // as a designer would write it: "enemy.boss.atk"
    const char *place; // with list positions and the keys as they are spelt in the scenario: "enemy.0.Atk"
    double value, low, high;
    bool whole; // the scenario rounds it
    bool given; // written at that place, not supplied by a default
    tb_parameter_use use;
    bool is_formula;   // then `value` is NaN
    double worked_out; // what the formula comes to; NaN if that is rolled, or differs from unit to unit
} tb_parameter;

// How much work an exact answer may take. Both budgets are counts, so the same request always fits or never does.
typedef enum tb_effort {
    TB_EFFORT_QUICK, // for `auto`: gives up within a fraction of a second
    TB_EFFORT_FULL,
} tb_effort;

// What a quick exact answer is worth, given that it could be sampled instead. Zeros leave the effort's whole budget.
typedef struct tb_work_allowance {
    double work;   // that it may take however quick sampling would be
    double trials; // that sampling would play; it may also take a few times as long as those
} tb_work_allowance;

typedef struct tb_block {
    uint64_t seed, first_trial;
    int trials;        // up to tb_block_trials
    tb_tally *tallies; // out: one for each measure, overwritten
    double *counters;  // out: `counter_count` of them, added to
    int watched;       // a measure
    double *values;    // out, unless NULL: the watched measure of each trial in order, NaN where it gave none

    // Unless NULL, a kind of game whose blocks are slow tells it of trials as they are played.
    void (*count_off)(void *context, int trials);
    void *context;
} tb_block;

// The numbers of the plain duel, as written: HP is not rounded.
typedef struct tb_plain_duel {
    struct {
        double hp, atk, acc, crit;
    } player, enemy;
    int max_turns;
} tb_plain_duel;

enum { TB_LONGEST_RUN = 100000 }; // in turns

// What stops a run that is still going. See horizon.c.
typedef enum tb_turn_limit {
    TB_LIMIT_GIVEN,       // the scenario's max_turns, or a game that has no turns to limit
    TB_LIMIT_PROVISIONAL, // runs that reach it are played again with a later one
    TB_LIMIT_MUST_END,    // TB_LONGEST_RUN, and a run that reaches it is refused
    TB_LIMIT_STALEMATE,   // runs that reach it would never end
} tb_turn_limit;

typedef struct tb_horizon {
    tb_turn_limit limit;
    const char *path;    // of max_turns
    int timeouts, turns; // measures
    int wear;            // a measure, or 0: the HP left on all sides in a run that times out
    bool chooses;        // the player plans, and so plays differently for knowing the limit
    bool reads_turn;     // so the program may have left out a rule that starts only after the limit
    int nodes;           // in the program; more under a later limit if it has left one out

    // Of the last plan.
    bool is_in_reach; // some play comes to the limit
    int states;       // that any play can reach before it

    struct tb_model *played; // owned; NULL, or the model with a later limit by which a player who plans is sampled
} tb_horizon;

typedef struct tb_model_kind tb_model_kind;

// Another program, whose figures a kind of model repeats to the last digit. Its trials share one stream of random
// numbers, so a run cannot be cut up, paired or replayed. Its values are neither rounded nor kept whole, and it tunes
// by bisection, for the last value that leaves a metric above the target.
typedef struct tb_script {
    const tb_model_kind *kind;
    uint64_t seed_bits;               // those that it uses
    const char *metric, *side, *stat; // all that it can tune for, and by
    double low, high;                 // its range for that stat
} tb_script;

extern const tb_script tb_classic_script;

// Whose play tb_model_strategy is to describe, on the player's side.
typedef enum tb_telling { TB_TELL_OF_NOBODY, TB_TELL_OF_LEARNERS, TB_TELL_OF_ALL } tb_telling;

typedef struct tb_model_options {
    const tb_script *script; // unless NULL, the scenario is played as that plays it

    const tb_origins *origins; // unless NULL, the scenario is one fight of a whole game; they must outlive the model

    bool detail;       // count what tb_model_report needs for distributions and figures by unit and action
    bool only_uses;    // with `detail`, for the sampler: only each action's `uses` need be right
    bool replay;       // keep what tb_model_replay needs
    bool lists_checks; // report an adventure's table of checks, which would swamp the rows of other analyses

    tb_telling tells;

    // For horizon.c.
    int max_turns;    // unless 0, the limit where the scenario gives none
    bool gauges_wear; // add tb_horizon's `wear`, if the game has such a thing
} tb_model_options;

typedef struct tb_sampler tb_sampler;

typedef struct tb_model {
    const tb_model_kind *kind;
    const tb_value *scenario; // as it was compiled
    tb_arena *arena;          // owns everything below
    tb_model_options options;
    tb_horizon horizon;
    const tb_measure *measures;
    int metric_count;  // the first measures are the metrics, and the very first is win_rate
    int measure_count; // the rest feed tb_model_report
    int counter_count; // plain totals that feed tb_model_report: summed over trials, or expected values if exact
    bool has_strategy; // there is somebody for tb_model_strategy to tell of
    tb_value *warnings;
    size_t program_bytes;        // held outside the arena
    double work;                 // that the last exact answer took, in steps of a few nanoseconds
    tb_work_allowance allowance; // for the next one; set by the caller
    const char **unread;         // the places of stats and params that nothing reads
    int unread_count;
    const char **player_actions; // those that the player's side may choose, and tb_schema's `bans` may take away
    int player_action_count;
    tb_parameter *parameters; // listed when first asked for
    int parameter_count;

    // For learner.h.
    struct tb_machine *machine; // NULL unless this kind of game can have learned units
    struct tb_learner *player;  // NULL until one is set
    int player_changes;
} tb_model;

// Checks and compiles a scenario, which must outlive the model. Paths in errors and warnings start with "scenario".
tb_model *tb_model_compile(const tb_value *scenario, tb_model_options options, tb_error *error);
void tb_model_free(tb_model *model); // accepts NULL

// Every stat and param that the scenario reads and that is a number. The list lives as long as the model.
const tb_parameter *tb_model_parameters(tb_model *model, int *count);

// Whether anything reads the stat or param at `place` (see tb_parameter). True for places of any other sort.
// In a whole game the place may be in `units`, and nothing reads an entry that this fight does not use.
bool tb_model_reads(const tb_model *model, const char *place);

// Changes the number at `place` without compiling again, where the model can: a table or a tune over a duel's HP then
// shares one chain of convolutions. False changes nothing, and means "compile the changed scenario". After true, exact
// answers are those of a fresh model to the last bit; parameters keep their first values.
bool tb_model_adjust(tb_model *model, const char *place, double value);

// Fills a figure for each measure, and the counters. Fails with TB_ERROR_NOT_EXACT and the reason if that does not fit.
bool tb_model_solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                    tb_error *error);

// Call once, on one thread, before making samplers. From then on samplers may share the model between threads.
bool tb_model_prepare(tb_model *model, const tb_runtime *runtime, tb_error *error);

// One thread's working memory for sampling one model. The runtime must outlive it.
tb_sampler *tb_sampler_new(const tb_model *model, const tb_runtime *runtime);
void tb_sampler_free(tb_sampler *sampler); // accepts NULL

// A trial's luck depends on the seed and its number alone, so two models sampled alike are paired trial by trial.
bool tb_sampler_run(tb_sampler *sampler, const tb_block *block, tb_error *error);

int tb_block_trials(const tb_model *model); // accepts NULL

// Adds the counters of later trials to those of earlier ones.
void tb_merge_counters(const tb_model *model, const tb_runtime *runtime, double *into, const double *more);

// Where a script's run stands. It starts as zeros, and is all numbers so that it can be kept and gone on with.
typedef struct tb_script_run {
    double trials, random_state;
    tb_tally tallies[16]; // the script's own
} tb_script_run;

// Plays a few milliseconds more of a script's model, which has no samplers, but no further than `trials`. Gives a tally
// so far for each metric.
bool tb_model_sample_run(const tb_model *model, uint64_t seed, int trials, tb_script_run *run, tb_tally *tallies,
                         tb_error *error);

// What a finished run has to say beyond its metrics.
typedef struct tb_report {
    const tb_figure *figures;
    const double *counters;
    double trials;      // 0 if exact
    tb_arena *arena;    // in which the additions are made; they keep no pointer into the model
    tb_value *fields;   // an object, to which the fields of this kind of game are added
    tb_value *warnings; // a list, to which those that follow from the figures are added
} tb_report;

void tb_model_report(const tb_model *model, const tb_report *report);

// Plays one trial of a sampled run again, on a prepared model compiled for `replay`, and adds `outcome`, `turns`, `log`
// and whatever else its kind of game shows to the report's fields. The report has no figures or counters.
bool tb_model_replay(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                     const tb_report *report, tb_error *error);

enum { TB_MOST_WATCHED_TRIALS = 1024 };

// Watches the first trials of a sampled run, on a prepared model that `has_strategy`, and adds `strategy` to the
// report's fields.
bool tb_model_strategy(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                       tb_error *error);

// Fails, saying what is in the way, unless the scenario is the plain duel that `classic` understands.
bool tb_model_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error);

#endif
