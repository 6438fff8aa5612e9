// A compiled expression: one formula of a contest as a program of its own, run for one item or card at a time.
#ifndef TB_GAMES_CONTEST_EXPRESSION_H
#define TB_GAMES_CONTEST_EXPRESSION_H

#include "formula/syntax.h"
#include "ir/evaluate.h"

// The inputs of every expression. Each match value has two: what it is, then whether that is text.
enum { TB_ITEM_INPUT, TB_SCENE_INPUT, TB_ROUND_INPUT, TB_SCORE_INPUT, TB_FIRST_MATCH_INPUT };

typedef struct tb_contest_expression {
    const tb_formula *formula;
    tb_program program; // gives a value, and whether that is text
    bool reads_round, reads_score;
    bool varies; // it draws, or reads a match value that does

    // What it comes to for each round, scene and item, or NULL if it is left to play.
    const double *table;
    int round_stride, scene_stride;
    // For a taste, the same table as places in order of preference, with TB_PLACE_BITS free below. May be NULL.
    const int16_t *grades;
} tb_contest_expression;

// A grade and a place on the shelf share 15 bits, so that the best pick is the largest of some short integers.
enum { TB_PLACE_BITS = 7, TB_MOST_GRADED_PLACES = 1 << TB_PLACE_BITS, TB_MOST_GRADES = 255 };

// Where the values of a round and scene, both from 0, start in a table.
static inline int tb_table_row(const tb_contest_expression *expression, int round, int scene)
{
    return round * expression->round_stride + scene * expression->scene_stride;
}

// The value for these inputs, or 0 after a failure. `random_key` names this evaluation.
static inline double tb_expression_value(const tb_contest_expression *expression, tb_evaluation_context *context,
                                         const double *inputs, uint64_t random_key)
{
    double outputs[2];
    return tb_evaluate_program(context, &expression->program, inputs, random_key, outputs) ? outputs[0] : 0;
}

// A taste as picks compare it: cut to 12 digits, so that 0.1 + 0.2 ties with 0.3.
double tb_liking(double taste);

// A whole number from 0, below `count`, which is at most a few thousand.
static inline int tb_random_key_below(uint64_t random_key, int count)
{
    return (int)((random_key >> 16) * (uint64_t)count >> 48);
}

#endif
