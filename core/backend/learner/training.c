// TD(lambda) in batches. A round plays some hundreds of fights with the network held
// still, and gives each state its lambda-return as a target. Adam then fits the network to those, in shuffled
// minibatches.
//
// A minibatch is too little work to share, so rounds are pipelined instead: one task fits the last round's fights while
// the others play the next round, with the weights as they were before. The tasks of a round share nothing that
// changes, and how many there are is fixed, so threads change no bit. A step is a few rounds, and then a check of the
// player on other luck and without exploring, which runs beside the last fit.
#include "backend/learner/training.h"

#include <math.h>
#include <string.h>

#include "backend/learner/course.h"
#include "base/fail.h"
#include "base/memory.h"
#include "math/random.h"
#include "math/tally.h"

enum { SHARDS = 4, ROUNDS = 8, OPENING_ROUNDS = 2 }; // the last are played at random, by a network that knows nothing

// A shard plays enough fights to make about SHARD_DECISIONS, and twice as many in a check.
enum { SHARD_DECISIONS = 4096, FIRST_FIGHTS = 64, MOST_FIGHTS = 256 };

// A round keeps no more than this of its fights, and short ones are fitted several times over.
enum { MOST_STATES = 192, LEAST_STATES = 8, ROUND_BYTES = 12 << 20, FEWEST_FITTED = 20000, MOST_EPOCHS = 4 };

static const float lambda = 0.8F;

enum { LUCK_OF_PRACTICE, LUCK_OF_CHECKS, LUCK_OF_SHUFFLES };

// What one task needs to play its share of a round.
typedef struct shard {
    tb_arena *arena;
    void *engine;
    tb_agent *agent;
    tb_experience rounds[2], check; // even and odd rounds
    tb_error error;
} shard;

typedef struct trainer {
    const tb_environment *environment;
    const tb_runtime *runtime;
    const tb_kernel_table *kernel;
    tb_arena *arena;
    tb_course course;
    uint64_t seed;
    int inputs, room;
    int fights, checked;                             // by a shard
    int *quarry, quarry_count, *stocks, stock_count; // see tb_whims

    int round; // ROUNDS for the check
    tb_lesson lesson;
    tb_network *network; // that the round plays with
    shard shards[SHARDS];

    // The fitting task's own.
    tb_descent descent;
    float *averaged, *means, *gains;
    tb_example *examples;
    double descents;
} trainer;

static bool is_opening(const trainer *run)
{
    return run->round < OPENING_ROUNDS && run->course.steps == 0 && !run->course.is_warm;
}

// Watkins's rule: what follows a random choice says nothing of the state before it, which keeps the value that it has.
static void set_targets(const trainer *run, tb_episode *episode)
{
    float later[TB_HEADS], guesses[TB_HEADS];
    tb_rewards(episode->ending, later);
    for (int i = episode->length - 1; i >= 0; i--) {
        struct tb_moment *moment = &episode->moments[i];
        memcpy(moment->targets, later, sizeof later);
        if (is_opening(run))
            continue;
        run->kernel->predict(run->network->weights, run->inputs, episode->inputs + (ptrdiff_t)i * run->inputs, guesses);
        if (i + 1 < episode->length && moment[1].is_explored)
            memcpy(moment->targets, guesses, sizeof guesses);
        for (int head = 0; head < TB_HEADS; head++)
            later[head] = lambda * moment->targets[head] + (1 - lambda) * guesses[head];
    }
}

static void play(trainer *run, int index)
{
    shard *own = &run->shards[index];
    if (!own->engine) {
        own->engine = run->environment->new_engine(run->environment->context, run->runtime, own->arena);
        own->agent = tb_agent_new(run->environment->lanes, run->runtime->kernel, own->arena);
        own->check = tb_experience_new(run->checked, 0, run->inputs, own->arena);
        for (int i = 0; i < 2; i++)
            own->rounds[i] = tb_experience_new(run->fights, run->room, run->inputs, own->arena);
    }
    bool is_check = run->round == ROUNDS;
    tb_experience *experience = is_check ? &own->check : &own->rounds[run->round % 2];
    uint32_t round = is_check ? 0 : (uint32_t)(run->course.steps * ROUNDS + run->round);
    tb_experience_begin(experience, (round * SHARDS + (uint32_t)index) * 2 * MOST_FIGHTS);
    experience->whims =
        (tb_whims){is_check ? 0 : run->lesson.whims, run->quarry, run->quarry_count, run->stocks, run->stock_count};
    tb_player player = tb_agent_player(own->agent, run->network, experience);
    player.exploration = is_check ? 0 : run->lesson.exploring;
    player.ignores_mistakes = true;
    player.samples = run->network->samples / 4;
    tb_practice practice = {&player, tb_derive(run->seed, is_check ? LUCK_OF_CHECKS : LUCK_OF_PRACTICE),
                            experience->first, experience->count};
    if (!run->environment->play(own->engine, &practice, &own->error))
        return;
    for (int i = 0; i < experience->count; i++)
        set_targets(run, &experience->episodes[i]);
}

static int gather_shuffled(trainer *run, int round)
{
    uint64_t key = tb_derive(tb_derive(run->seed, LUCK_OF_SHUFFLES), (uint64_t)run->descents);
    int count = 0;
    for (int i = 0; i < SHARDS; i++) {
        const tb_experience *played = &run->shards[i].rounds[round % 2];
        for (const tb_episode *each = played->episodes; each < TB_END(played->episodes, played->count); each++) {
            for (int state = 0; state < each->length; state++, count++) {
                uint64_t place = (tb_derive(key, (uint64_t)count) >> 32) * (uint64_t)(count + 1) >> 32;
                if (place < (uint64_t)count)
                    run->examples[count] = run->examples[place];
                run->examples[place].inputs = each->inputs + (ptrdiff_t)state * run->inputs;
                memcpy(run->examples[place].targets, each->moments[state].targets, sizeof run->examples->targets);
            }
        }
    }
    return count;
}

// An input that varies little takes longer steps, so that it can come to matter as soon as the others.
static void gauge_inputs(trainer *run, int count)
{
    count = count < 1024 ? count : 1024;
    memset(run->means, 0, (size_t)run->inputs * sizeof *run->means);
    memset(run->gains, 0, (size_t)run->inputs * sizeof *run->gains);
    const int16_t *origin = run->examples->inputs;
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < run->inputs; i++) {
            float x = (float)(run->examples[n].inputs[i] - origin[i]) / TB_FIXED_ONE;
            run->means[i] += x;
            run->gains[i] += x * x;
        }
    }
    int features = run->environment->feature_count;
    for (int i = 0; i < run->inputs; i++) {
        float mean = run->means[i] / (float)count, variance = run->gains[i] / (float)count - mean * mean;
        run->means[i] = mean + (float)origin[i] / TB_FIXED_ONE;
        run->gains[i] = variance <= 0 ? 0 : i < features ? 0.5F / (sqrtf(variance) + 0.15F) : 0.5F;
    }
}

// Moves each unit's bend to the middle of the states that play meets.
static void centre_units(const trainer *run)
{
    float *weights = run->descent.weights, *biases = weights + (ptrdiff_t)(run->inputs + TB_ROW_BIAS) * TB_HIDDEN;
    for (int i = 0; i < run->inputs * TB_HIDDEN; i++)
        biases[i % TB_HIDDEN] -= weights[i] * run->means[i / TB_HIDDEN];
}

static void move_toward(float *restrict average, const float *restrict weights, int rows, float share)
{
    for (int row = 0; row < rows; row++, average += TB_HIDDEN, weights += TB_HIDDEN)
        for (int i = 0; i < TB_HIDDEN; i++)
            average[i] += (weights[i] - average[i]) * share;
}

// Play uses an average of the weights over about the last round, which is far steadier than the latest ones.
static void descend(trainer *run, int count, int epochs, double rate)
{
    enum { AVERAGED_EVERY = 4, POLLED_EVERY = 32 };
    for (int i = count; i % TB_MINIBATCH; i++)
        run->examples[i] = run->examples[i % count];
    for (int batch = 0; batch * TB_MINIBATCH < count; batch++) {
        // The second moments start at zero, so early steps would be too long by about the inverse of this.
        double share = ++run->descents * (1 - TB_SECOND_DECAY);
        run->descent.rate = (float)(rate * sqrt(share / (1 + share)));
        run->kernel->fit(&run->descent, run->examples + (ptrdiff_t)batch * TB_MINIBATCH);
        double memory = fmin((double)count * epochs / TB_MINIBATCH, run->descents / 8);
        if (batch % AVERAGED_EVERY == 0)
            move_toward(run->averaged, run->descent.weights, run->inputs + TB_OTHER_ROWS,
                        (float)fmin(1, AVERAGED_EVERY / memory));
        if (batch % POLLED_EVERY == 0 && !tb_may_continue(run->runtime, &(tb_error){0}))
            return;
    }
}

static void fit(trainer *run, int round)
{
    int count = gather_shuffled(run, round);
    if (count == 0)
        return;
    gauge_inputs(run, count);
    if (run->descents == 0 && !run->course.is_warm)
        centre_units(run);
    int epochs = (int)fmin(MOST_EPOCHS, fmax(1, floor(0.5 + (double)FEWEST_FITTED / count)));
    for (int epoch = 0; epoch < epochs; epoch++)
        descend(run, epoch ? gather_shuffled(run, round) : count, epochs,
                tb_plan_lesson(&run->course, (double)round / ROUNDS).rate);
}

static void run_task(void *data, int index)
{
    trainer *run = data;
    if (index > 0)
        play(run, index - 1);
    else if (run->round > 0)
        fit(run, run->round - 1);
}

static void gauge_fights(trainer *run)
{
    double decisions = 0;
    for (int i = 0; i < SHARDS; i++) {
        const tb_experience *played = &run->shards[i].rounds[run->round % 2];
        for (int n = 0; n < played->count; n++)
            decisions += played->episodes[n].decisions;
    }
    run->course.decisions = decisions / (SHARDS * run->fights);
}

static bool run_round(trainer *run, tb_error *error)
{
    const tb_runtime *runtime = run->runtime;
    run->lesson = tb_plan_lesson(&run->course, (double)run->round / ROUNDS);
    if (is_opening(run))
        run->lesson.exploring = 1;
    tb_network_load(run->network, run->averaged, run->lesson.aims);
    if (runtime->run && runtime->threads > 1)
        runtime->run(runtime->context, run_task, run, SHARDS + 1);
    else
        for (int i = 0; i <= SHARDS; i++)
            run_task(run, i);
    for (int i = 0; i < SHARDS; i++) {
        if (tb_failed(&run->shards[i].error)) {
            *error = run->shards[i].error;
            return false;
        }
    }
    if (run->round < ROUNDS)
        gauge_fights(run);
    return tb_may_continue(runtime, error);
}

static tb_check sum_check(const trainer *run)
{
    tb_tally tallies[TB_HEADS] = {{0}};
    for (int i = 0; i < SHARDS * run->checked; i++) {
        float rewards[TB_HEADS];
        tb_rewards(run->shards[i / run->checked].check.episodes[i % run->checked].ending, rewards);
        for (int head = 0; head < TB_HEADS; head++)
            tb_tally_merge(&tallies[head], (tb_tally){1, rewards[head], 0});
    }
    tb_check check;
    for (int head = 0; head < TB_HEADS; head++) {
        check.means[head] = tallies[head].sum / tallies[head].count;
        check.variances[head] = tallies[head].squared_deviations / (tallies[head].count * tallies[head].count);
    }
    return check;
}

// A stat or team value of the player's side, other than HP. One that is seen at two ranges counts by the first.
static bool is_stock(const char *name)
{
    static const char *const others[] = {".hp",      ".standing", ".waiting", ".acts",    ".acted", ".wait",
                                         ".place",   ".now",      ".planned", ".held",    ".turns", ".lasts",
                                         ".ends",    ".stacks",   ".power",   ".power.1", ".age",   ".coming",
                                         ".cooling", ".cooldown", ".2"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (tb_name_ends(name, others[i]))
            return false;
    return strstr(name, "player.") == name && !strstr(name, ".is.");
}

static void find_objects_of_whims(trainer *run)
{
    for (int i = 0; i < run->environment->feature_count; i++) {
        const char *name = run->environment->features[i];
        if (strstr(name, "enemy.") == name && tb_name_ends(name, ".hp"))
            *TB_PUSH(run->arena, run->quarry, run->quarry_count) = i;
        if (is_stock(name))
            *TB_PUSH(run->arena, run->stocks, run->stock_count) = i;
    }
}

static void begin_step(trainer *run, const tb_learner *player)
{
    tb_arena *arena = run->arena = tb_arena_new();
    run->course = tb_learner_course(player);
    int inputs = run->inputs = (int)run->course.inputs;
    double chunks = ceil(SHARD_DECISIONS / fmax(1, run->course.decisions) / TB_CHUNK);
    run->fights = run->course.decisions > 0 ? (int)fmin(MOST_FIGHTS, chunks * TB_CHUNK) : FIRST_FIGHTS;
    if (tb_is_easy(&run->course))
        run->fights = (int)fmin(run->fights, 2 * FIRST_FIGHTS);
    run->checked = 2 * run->fights;
    run->seed = (uint64_t)run->course.seed_halves[0] << 32 | (uint64_t)run->course.seed_halves[1];
    run->descents = run->course.descents;
    int fitting = ROUND_BYTES / (SHARDS * run->fights * inputs * (int)sizeof(int16_t));
    run->room = (int)fmax(LEAST_STATES, fmin(MOST_STATES, fitting));
    run->network = tb_network_new(run->environment->features, run->environment->feature_count, arena);
    run->averaged = tb_learner_weights(player, TB_WEIGHTS_AVERAGED, arena);
    run->means = TB_ARRAY(arena, float, inputs);
    run->gains = TB_ARRAY(arena, float, inputs);
    run->examples = tb_arena_take(arena, (size_t)SHARDS * run->fights * (size_t)run->room, sizeof *run->examples);
    run->descent = (tb_descent){inputs,
                                tb_learner_weights(player, TB_WEIGHTS_LATEST, arena),
                                tb_learner_weights(player, TB_WEIGHTS_FIRST_MOMENTS, arena),
                                tb_learner_weights(player, TB_WEIGHTS_SECOND_MOMENTS, arena),
                                run->means,
                                .gains = run->gains};
    for (int i = 0; i < SHARDS; i++)
        run->shards[i].arena = tb_arena_new();
}

static void keep_step(trainer *run, tb_learner *player)
{
    run->course.descents = run->descents;
    run->course.fights += SHARDS * (ROUNDS * run->fights + run->checked);
    if (tb_review(&run->course, sum_check(run))) {
        tb_learner_set_weights(player, TB_WEIGHTS_BEST, run->network->weights);
        run->course.aims = run->network->aims;
    }
    tb_learner_set_weights(player, TB_WEIGHTS_AVERAGED, run->averaged);
    tb_learner_set_weights(player, TB_WEIGHTS_LATEST, run->descent.weights);
    tb_learner_set_weights(player, TB_WEIGHTS_FIRST_MOMENTS, run->descent.first_moments);
    tb_learner_set_weights(player, TB_WEIGHTS_SECOND_MOMENTS, run->descent.second_moments);
    tb_learner_set_course(player, &run->course);
}

bool tb_train(tb_learner *player, const tb_environment *environment, const tb_runtime *runtime, tb_error *error)
{
    trainer run = {environment, runtime, .kernel = tb_kernel_table_of(runtime->kernel)};
    begin_step(&run, player);
    find_objects_of_whims(&run);
    bool fine = true;
    for (; fine && run.round <= ROUNDS; run.round++)
        fine = run_round(&run, error);
    if (fine)
        keep_step(&run, player);
    for (int i = 0; i < SHARDS; i++)
        tb_arena_free(run.shards[i].arena);
    tb_arena_free(run.arena);
    return fine;
}
