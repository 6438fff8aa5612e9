// One formula of a contest, compiled to a program of its own and run for one item or card at a time.
#ifndef TB_GAMES_CONTEST_RECIPE_H
#define TB_GAMES_CONTEST_RECIPE_H

#include "formula/syntax.h"
#include "math/random.h"
#include "tenbin/runtime.h"

// The first cells of every recipe. Each match value has two: what it is, then whether that is text.
enum { TB_ITEM_CELL, TB_SCENE_CELL, TB_ROUND_CELL, TB_SCORE_CELL, TB_FIRST_MATCH_CELL };

typedef struct tb_recipe {
    const tb_formula *formula;
    tb_program program; // gives a value, and whether that is text
    bool reads_round, reads_score;
    bool varies; // it draws, or reads a match value that does

    // What it comes to for each round, scene and item, or NULL if it is left to play.
    const double *table;
    int round_stride, scene_stride;
    // For a taste, the same table as places in order of preference, with TB_PLACE_BITS free below. May be NULL.
    const int16_t *grades;
} tb_recipe;

// A grade and a place on the shelf share 15 bits, so that the best pick is the largest of some short integers.
enum { TB_PLACE_BITS = 7, TB_MOST_GRADED_PLACES = 1 << TB_PLACE_BITS, TB_MOST_GRADES = 255 };

// Where the values of a round and scene, both from 0, start in a table.
static inline int tb_table_row(const tb_recipe *recipe, int round, int scene)
{
    return round * recipe->round_stride + scene * recipe->scene_stride;
}

// One thread's memory for running recipes.
typedef struct tb_worktop {
    double *registers, *cells;
    int *faces;
    double work; // since the runtime was last asked whether to stop
    const tb_runtime *runtime;
    tb_error *error;
} tb_worktop;

tb_worktop tb_worktop_new(int nodes, int cells, const tb_runtime *runtime, tb_arena *arena);

// Counts steps of a few nanoseconds. False after any failure, and once the runtime wants the work to stop.
bool tb_count_work(tb_worktop *worktop, double steps);

// The recipe's value for the inputs now in the cells. `random_key` names this evaluation. After a failure it is 0.
double tb_run_recipe(const tb_recipe *recipe, tb_worktop *worktop, uint64_t random_key);

// A taste as picks compare it: cut to 12 digits, so that 0.1 + 0.2 ties with 0.3.
double tb_liking(double taste);

// A whole number from 0, below `count`, which is at most a few thousand.
static inline int tb_random_key_below(uint64_t random_key, int count)
{
    return (int)((random_key >> 16) * (uint64_t)count >> 48);
}

// The middle of one of 2^52 equal steps, so never 0 or 1.
static inline double tb_random_key_fraction(uint64_t random_key)
{
    return ((double)(int64_t)(random_key >> 12) + 0.5) * 0x1p-52;
}

#endif
