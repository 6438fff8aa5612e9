// How many turns a run is given where the scenario sets no limit.
//
// A program needs some limit on its turns, or a stalemate would never come back. Without max_turns it is compiled with
// a provisional one that few games reach. If any run does, the work is done again on a second model with a later limit,
// its horizon. Pilot trials choose that: they tell a long fight, whose HP is being worn down, from a stalemate, on
// which more turns are wasted. The pilot has a seed of its own, so a scenario has one horizon whatever is asked of it.
//
// A player who plans is another matter, since a near limit makes them gamble and no run need time out. There the limit
// is doubled until doing so changes nothing.
#include "model/horizon.h"

#include <math.h>
#include <string.h>

#include "backend/solver/solver.h"
#include "base/fail.h"
#include "base/memory.h"
#include "model/kind.h"
#include "model/learner.h"

enum { PROVISIONAL_TURNS = 200, PILOT_TURNS = 32 * PROVISIONAL_TURNS };
enum { PILOT_SURVIVORS = 64, FEWEST_WORN = 4 }; // trials that outlast the provisional limit, and the pilot's

static const uint64_t pilot_seed = 0x686f72697a6f6e;
static const double worn_share = 0.9; // a stalemate whose HP wavers has about a half

// Plans close in geometrically: each doubling shrinks the change by the square of the last one's factor. They have
// settled once a change is this small, or the next is expected to be.
static const double settled_change = 1e-7, settled_next_change = 1e-11;

// Where the states count the turns, more are always found. The search for a late change then ends at these.
static const double most_work_on_a_settled_plan = 1e7;
enum { MOST_TURNS_OF_A_SETTLED_PLAN = PILOT_TURNS };

// A stalemate is looked for from these turns and states, where few more doublings would fit the solver.
enum { FEWEST_TURNS_OF_A_STALEMATE = PILOT_TURNS / 4, MANY_STATES = 400000 };
static const double steady_growth = 2.1; // of the states, as the limit doubles

int tb_leave_open_ended(tb_model *model)
{
    model->horizon.limit = model->options.max_turns ? TB_LIMIT_STALEMATE : TB_LIMIT_PROVISIONAL;
    return model->options.max_turns ? model->options.max_turns : PROVISIONAL_TURNS;
}

static bool refuse_as_too_long(const tb_model *model, tb_error *error)
{
    return tb_fail(error, "limit_exceeded", model->horizon.path,
                   "some runs would end only after more than %d turns; use less HP or more damage, or give max_turns "
                   "to count them as timeouts",
                   TB_LONGEST_RUN);
}

bool tb_require_ended(const tb_model *model, double timeouts, tb_error *error)
{
    return model->horizon.limit != TB_LIMIT_MUST_END || timeouts < TB_RAREST || refuse_as_too_long(model, error);
}

static tb_model *compile_again(const tb_model *model, tb_model_options options, tb_error *error)
{
    options.origins = model->options.origins; // an encounter may lack what the rest of its game has
    tb_model *other = tb_model_compile(model->scenario, options, error);
    if (other && model->player)
        tb_model_set_player(other, model->player);
    return other;
}

// The same model with another limit, whose counters can stand for its own.
static tb_model *with_limit(const tb_model *model, int max_turns, tb_error *error)
{
    tb_model_options options = model->options;
    options.max_turns = max_turns;
    tb_model *other = compile_again(model, options, error);
    if (!other || other->counter_count == model->counter_count)
        return other;
    tb_model_free(other);
    tb_fail(error, "invalid_value", model->horizon.path, "give max_turns, since HP here grows with the turn");
    return NULL;
}

// How the pilot's trials stand at some limit.
typedef struct pilot {
    int trials, survivors;
    double longest; // in turns, of those that ended
    double *wear;   // of each trial: NaN if it ended, or if the game has none
} pilot;

// Not through tb_sampler_run, which would call for a pilot itself.
static bool sample_pilot(const tb_model *model, const tb_runtime *runtime, int watched, tb_arena *arena, pilot *seen,
                         double *values, tb_error *error)
{
    tb_tally *tallies = TB_ARRAY(arena, tb_tally, model->measure_count);
    tb_block block = {pilot_seed, 0, seen->trials, tallies, .watched = watched};
    block.values = values;
    if (!model->kind->sample(model, model->kind->new_sampler(model, runtime, arena), &block, error))
        return false;
    seen->survivors = (int)tallies[model->horizon.timeouts].sum;
    return true;
}

static bool run_pilot(const tb_model *model, int max_turns, const tb_runtime *runtime, tb_arena *arena, pilot *seen,
                      tb_error *error)
{
    tb_model_options options = {.max_turns = max_turns, .gauges_wear = true};
    tb_model *other = compile_again(model, options, error);
    double *turns = TB_ARRAY(arena, double, seen->trials);
    seen->wear = TB_ARRAY(arena, double, seen->trials);
    seen->longest = 0;
    bool fine = other && other->kind->prepare(other, runtime, error);

    // A run watches one measure. Wear is given only by survivors and turns matter only for the rest, so the survivors
    // of the last pilot say which is likely to be enough.
    bool has_turns = fine && seen->survivors < seen->trials;
    fine = fine && (!has_turns || sample_pilot(other, runtime, other->horizon.turns, arena, seen, turns, error));
    bool has_wear = fine && (!has_turns || (other->horizon.wear && seen->survivors));
    fine = fine && (!has_wear || sample_pilot(other, runtime, other->horizon.wear, arena, seen, seen->wear, error));
    if (fine && !has_turns && seen->survivors < seen->trials)
        fine = sample_pilot(other, runtime, other->horizon.turns, arena, seen, turns, error);
    for (int i = 0; fine && i < seen->trials; i++) {
        seen->wear[i] = has_wear && other->horizon.wear ? seen->wear[i] : NAN;
        if (isnan(seen->wear[i]) && (other->horizon.wear || turns[i] < max_turns))
            seen->longest = fmax(seen->longest, turns[i]);
    }
    tb_model_free(other);
    return fine;
}

static bool is_worn_down(const pilot *early, const pilot *late)
{
    int worn = 0;
    for (int i = 0; i < late->trials; i++)
        worn += late->wear[i] < early->wear[i];
    return worn >= FEWEST_WORN && worn >= worn_share * late->survivors;
}

// Enough trials that about PILOT_SURVIVORS outlast the provisional limit. Stalemates are slow to play, so no more.
static bool size_pilot(const tb_model *model, const tb_runtime *runtime, tb_arena *arena, pilot *seen, tb_error *error)
{
    void *sampler = model->kind->new_sampler(model, runtime, arena);
    tb_tally *tallies = TB_ARRAY(arena, tb_tally, model->measure_count);
    while (seen->survivors < PILOT_SURVIVORS && seen->trials < TB_BLOCK_TRIALS) {
        tb_block more = {pilot_seed, (uint64_t)seen->trials, seen->trials ? seen->trials : PILOT_SURVIVORS,
                         .tallies = tallies};
        if (!model->kind->sample(model, sampler, &more, error))
            return false;
        seen->trials += more.trials;
        seen->survivors += (int)tallies[model->horizon.timeouts].sum;
    }
    return true;
}

// Gives the limit to play to, or 0 after a failure.
static int choose_horizon(const tb_model *model, const tb_runtime *runtime, tb_arena *arena, bool *must_end,
                          tb_error *error)
{
    pilot late = {0};
    if (!size_pilot(model, runtime, arena, &late, error) ||
        !run_pilot(model, PILOT_TURNS, runtime, arena, &late, error))
        return 0;
    if (late.survivors == 0)
        return (int)fmin(TB_LONGEST_RUN, fmax(PILOT_TURNS, 8 * late.longest));
    pilot early = {.trials = late.trials, .survivors = late.survivors};
    if (!run_pilot(model, PILOT_TURNS / 2, runtime, arena, &early, error))
        return 0;
    *must_end = is_worn_down(&early, &late);
    if (*must_end && (!run_pilot(model, TB_LONGEST_RUN, runtime, arena, &late, error) ||
                      (late.survivors && !refuse_as_too_long(model, error))))
        return 0;
    if (*must_end || late.survivors < early.survivors)
        return TB_LONGEST_RUN;
    return (int)fmin(PILOT_TURNS, fmax(PROVISIONAL_TURNS, 4 * late.longest));
}

bool tb_lengthen(const tb_model *model, const tb_runtime *runtime, tb_model **longer, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    bool must_end = false;
    int max_turns = choose_horizon(model, runtime, arena, &must_end, error);
    tb_arena_free(arena);
    *longer = max_turns > PROVISIONAL_TURNS ? with_limit(model, max_turns, error) : NULL;
    if (*longer && must_end)
        (*longer)->horizon.limit = TB_LIMIT_MUST_END;
    return !tb_failed(error);
}

// Replaces the model's figures with those of another limit. A failure leaves the counters at 0.
static bool solve_instead(tb_model *model, tb_model *other, tb_effort effort, const tb_runtime *runtime,
                          tb_figure *figures, double *counters, tb_error *error)
{
    if (counters)
        memset(counters, 0, (size_t)model->counter_count * sizeof *counters);
    other->allowance = model->allowance;
    bool solved = other->kind->solve(other, effort, runtime, figures, counters, error) &&
                  tb_require_ended(other, figures[model->horizon.timeouts].mean, error);
    model->work += other->work;
    return solved;
}

// What a plan under one limit comes to.
typedef struct plan {
    double wins, timeouts;
    int states;
    double change; // in those rates, from the plan under half the limit; 0 if that is not known
} plan;

static plan plan_of(const tb_model *model, const tb_figure *figures)
{
    return (plan){figures[0].mean, figures[model->horizon.timeouts].mean, .states = model->horizon.states};
}

static bool plan_in_half_the_turns(const tb_model *model, const tb_runtime *runtime, plan *half, tb_error *error)
{
    tb_model_options options = {.origins = model->options.origins, .max_turns = PROVISIONAL_TURNS / 2};
    tb_model *other = tb_model_compile(model->scenario, options, error);
    tb_figure *figures = other ? TB_ARRAY(other->arena, tb_figure, other->measure_count) : NULL;
    bool solved = other && other->kind->solve(other, TB_EFFORT_FULL, runtime, figures, NULL, error);
    if (solved)
        *half = plan_of(other, figures);
    tb_model_free(other);
    return solved;
}

static bool has_settled(const tb_model *model, int max_turns, plan half, plan whole)
{
    double factor = half.change > 0 ? whole.change / half.change : 1;
    if (whole.change > settled_change && whole.change * factor * factor > settled_next_change)
        return false;
    bool has_looked_enough = model->work > most_work_on_a_settled_plan || max_turns >= MOST_TURNS_OF_A_SETTLED_PLAN;
    bool may_change_later = model->horizon.reads_turn && max_turns < MOST_TURNS_OF_A_SETTLED_PLAN;
    return (whole.states == half.states && !may_change_later) || max_turns == TB_LONGEST_RUN ||
           (whole.timeouts < TB_RAREST && has_looked_enough);
}

// Range analysis leaves a rule out of the program if the limit comes before it starts.
static bool has_later_rule(const tb_model *model, tb_error *error)
{
    tb_model *longest = with_limit(model, TB_LONGEST_RUN, error);
    bool differs = !longest || longest->horizon.nodes != model->horizon.nodes;
    tb_model_free(longest);
    return differs;
}

// Where the states count the turns, a stalemate has as many new ones in every turn, and would outgrow the solver
// before the longest limit. It is known by that steady growth, and by a pilot in which HP is not worn down.
static bool is_planned_stalemate(const tb_model *model, int max_turns, plan half, plan whole, const tb_runtime *runtime,
                                 tb_error *error)
{
    if (!model->horizon.reads_turn || max_turns < FEWEST_TURNS_OF_A_STALEMATE || whole.change > settled_change ||
        whole.states < MANY_STATES || whole.states > steady_growth * half.states || has_later_rule(model, error))
        return false;
    tb_arena *arena = tb_arena_new();
    pilot early = {.trials = PILOT_SURVIVORS, .survivors = PILOT_SURVIVORS}, late = early;
    bool is_stalemate = run_pilot(model, max_turns / 2, runtime, arena, &early, error) &&
                        run_pilot(model, max_turns, runtime, arena, &late, error) && late.survivors &&
                        !is_worn_down(&early, &late);
    tb_arena_free(arena);
    return is_stalemate;
}

// `figures` are those of the provisional limit. Leaves the model that gave the final ones in `played`, unless they are.
static bool settle_plan(tb_model *model, const tb_runtime *runtime, tb_figure *figures, double *counters,
                        tb_error *error)
{
    tb_model **played = &model->horizon.played, *last = model;
    plan half = {0}, whole = plan_of(model, figures);
    for (int max_turns = PROVISIONAL_TURNS; last->horizon.is_in_reach && whole.wins < 1 - TB_RAREST;) {
        if (last == model && !plan_in_half_the_turns(model, runtime, &half, error))
            return false;
        whole.change = fmax(fabs(whole.wins - half.wins), fabs(whole.timeouts - half.timeouts));
        if (has_settled(last, max_turns, half, whole))
            return true;
        if (is_planned_stalemate(last, max_turns, half, whole, runtime, error) || tb_failed(error))
            return !tb_failed(error);
        if (max_turns == TB_LONGEST_RUN)
            return refuse_as_too_long(model, error);
        max_turns = (int)fmin(2 * max_turns, TB_LONGEST_RUN);
        tb_model_free(*played);
        last = *played = with_limit(model, max_turns, error);
        if (!last || !solve_instead(model, last, TB_EFFORT_FULL, runtime, figures, counters, error))
            return false;
        half = whole;
        whole = plan_of(last, figures);
    }
    return true;
}

bool tb_solve_to_the_end(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures,
                         double *counters, tb_error *error)
{
    double timeouts = figures[model->horizon.timeouts].mean;
    if (model->horizon.limit != TB_LIMIT_PROVISIONAL)
        return tb_require_ended(model, timeouts, error);
    if (model->horizon.chooses)
        return settle_plan(model, runtime, figures, counters, error);
    if (timeouts < TB_NEGLIGIBLE_TAIL)
        return true;
    tb_model *longer = NULL;
    bool solved = model->kind->prepare(model, runtime, error) && tb_lengthen(model, runtime, &longer, error) &&
                  (!longer || solve_instead(model, longer, effort, runtime, figures, counters, error));
    tb_model_free(longer);
    return solved;
}
