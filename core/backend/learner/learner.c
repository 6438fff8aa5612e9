#include "backend/learner/learner.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "math/random.h"

enum { COURSE_NUMBERS = sizeof(tb_course) / sizeof(double) };

size_t tb_learner_numbers(const char *const *features, int count)
{
    int inputs = tb_encoding_of(features, count).inputs;
    return COURSE_NUMBERS + (size_t)inputs + TB_WEIGHT_SETS * tb_weight_count(inputs);
}

tb_course tb_learner_course(const tb_learner *player)
{
    tb_course course;
    memcpy(&course, player->numbers, sizeof course);
    return course;
}

void tb_learner_set_course(tb_learner *player, const tb_course *course)
{
    memcpy(player->numbers, course, sizeof *course);
}

static int input_count(const tb_learner *player)
{
    return (int)tb_learner_course(player).inputs;
}

static double *weights_in(const tb_learner *player, tb_weight_set set)
{
    return player->numbers + COURSE_NUMBERS + input_count(player) + set * tb_weight_count(input_count(player));
}

float *tb_learner_weights(const tb_learner *player, tb_weight_set set, tb_arena *arena)
{
    float *weights = tb_rows_new(input_count(player) + TB_OTHER_ROWS, arena);
    const double *kept = weights_in(player, set);
    for (size_t i = 0, count = tb_weight_count(input_count(player)); i < count; i++)
        weights[i] = (float)kept[i];
    return weights;
}

void tb_learner_set_weights(tb_learner *player, tb_weight_set set, const float *weights)
{
    double *kept = weights_in(player, set);
    for (size_t i = 0, count = tb_weight_count(input_count(player)); i < count; i++)
        kept[i] = weights[i];
}

// Of 52 bits, so that a double holds it.
static uint64_t hash_of(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = tb_derive(hash, (unsigned char)*name);
    return hash >> 12;
}

static uint64_t name_of_input(const char *const *features, const tb_encoding *code, int input)
{
    int ramp = input - code->features;
    if (ramp < 0)
        return hash_of(features[input]);
    uint64_t feature = hash_of(features[code->ramped[ramp / code->ramps]]);
    return tb_derive(tb_derive(feature, (uint64_t)code->ramps), (uint64_t)(ramp % code->ramps)) >> 12;
}

static void copy_rows(float *to, int to_row, const double *from, int from_row, int rows)
{
    for (int i = 0; i < rows * TB_HIDDEN; i++)
        to[to_row * TB_HIDDEN + i] = (float)from[from_row * TB_HIDDEN + i];
}

// The player's best weights, laid out for other features. Of features that share a name, the nth takes the nth.
static float *matched_weights(const tb_learner *player, const char *const *features, const tb_encoding *code,
                              tb_arena *arena)
{
    int known = input_count(player), count = code->inputs;
    float *weights = tb_rows_new(count + TB_OTHER_ROWS, arena);
    bool *is_taken = TB_ARRAY(arena, bool, known);
    const double *best = weights_in(player, TB_WEIGHTS_BEST), *names = player->numbers + COURSE_NUMBERS;
    for (int i = 0; i < count; i++) {
        double name = (double)name_of_input(features, code, i);
        int row = 0;
        while (row < known && (is_taken[row] || names[row] != name))
            row++;
        if (row == known)
            continue;
        is_taken[row] = true;
        copy_rows(weights, i, best, row, 1);
    }
    copy_rows(weights, count, best, known, TB_OTHER_ROWS);
    return weights;
}

static void fill_at_random(float *weights, int row, uint64_t key, double bound)
{
    for (int unit = 0; unit < TB_HIDDEN; unit++)
        weights[row * TB_HIDDEN + unit] =
            (float)(((double)(tb_derive(key, (uint64_t)unit) >> 11) * 0x1p-52 - 1) * bound);
}

// The heads and ramps start at zero. A feature's weights follow from its name, so that like fights start alike.
static float *random_weights(const char *const *features, const tb_encoding *code, uint64_t seed, tb_arena *arena)
{
    float *weights = tb_rows_new(code->inputs + TB_OTHER_ROWS, arena);
    for (int i = 0; i < code->features; i++)
        fill_at_random(weights, i, tb_derive(seed, hash_of(features[i])), 7 / sqrt(code->features));
    fill_at_random(weights, code->inputs + TB_ROW_BIAS, seed, 1);
    return weights;
}

tb_learner tb_learner_new(const char *const *features, int count, tb_training training, tb_arena *arena)
{
    tb_encoding code = tb_encoding_of(features, count);
    size_t size = tb_learner_numbers(features, count);
    tb_learner player = {TB_ARRAY(arena, double, size), size};
    uint64_t seed = tb_derive(training.seed, hash_of("training"));
    tb_course course = {count,
                        code.inputs,
                        {(double)(seed >> 32), (uint32_t)seed},
                        .effort = training.effort > 0 ? training.effort : 1};
    if (training.start && tb_learner_course(training.start).steps > 0) {
        tb_course earlier = tb_learner_course(training.start);
        course.is_warm = true;
        course.aims = earlier.aims;
        course.decisions = earlier.decisions;
    }
    tb_learner_set_course(&player, &course);
    for (int i = 0; i < code.inputs; i++)
        player.numbers[COURSE_NUMBERS + i] = (double)name_of_input(features, &code, i);

    tb_arena *scratch = tb_arena_new();
    const float *weights = course.is_warm ? matched_weights(training.start, features, &code, scratch)
                                          : random_weights(features, &code, seed, scratch);
    tb_learner_set_weights(&player, TB_WEIGHTS_BEST, weights);
    tb_learner_set_weights(&player, TB_WEIGHTS_LATEST, weights);
    tb_learner_set_weights(&player, TB_WEIGHTS_AVERAGED, weights);
    tb_arena_free(scratch);
    return player;
}

tb_learning tb_learner_progress(const tb_learner *player)
{
    tb_course course = tb_learner_course(player);
    return (tb_learning){course.is_done != 0, course.is_improving != 0,       course.share_done,
                         course.fights,       course.best.means[TB_HEAD_WIN], (int)course.features};
}

void tb_learner_load(const tb_learner *player, const char *const *features, tb_network *network)
{
    tb_arena *scratch = tb_arena_new();
    tb_network_load(network, matched_weights(player, features, &network->scoring.encoding, scratch),
                    tb_learner_course(player).aims);
    tb_arena_free(scratch);
}
