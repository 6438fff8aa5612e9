// Most formulas depend on the round, the scene and the item alone, so they are worked out once and play looks them up.
// A table is only a shortcut: whatever does not fit, or fails for some item, is left to play, which gives the same.
#include "games/contest/rules.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/statistics.h"

// A few megabytes and a few tens of milliseconds, for all the tables together.
static const double most_entries = 5e5, most_steps = 2e7;

typedef struct tabulator {
    const tb_contest_rules *rules;
    tb_evaluation_context context;
    double inputs[TB_FIRST_MATCH_INPUT];
    tb_arena *arena;
    double entries, steps; // spent so far
    int scenes;
} tabulator;

double tb_liking(double taste)
{
    return taste == floor(taste) || fabs(taste) < 1e-11 || fabs(taste) >= 1e11 ? taste : tb_round_digits(taste);
}

// A loop makes the number of steps unknown, so it is taken to be the most that a formula may have.
static double steps_of(const tb_contest_expression *expression)
{
    return tb_contains(&expression->program, TB_OP_LOOP) ? TB_MOST_STEPS : expression->program.node_count;
}

static void fill_row(tabulator *state, const tb_contest_expression *expression, int round, int scene, double *row)
{
    const tb_contest_expression *score = &state->rules->score;
    double *inputs = state->inputs;
    inputs[TB_ROUND_INPUT] = round + 1;
    inputs[TB_SCENE_INPUT] = scene;
    for (int item = 0; item < expression->scene_stride; item++) {
        inputs[TB_ITEM_INPUT] = item;
        if (expression->reads_score)
            inputs[TB_SCORE_INPUT] = score->table[tb_table_row(score, round, scene) + item];
        row[item] = tb_expression_value(expression, &state->context, inputs, 0);
    }
}

// Gives the number of rows, which is 0 if there is no table.
static int tabulate(tabulator *state, tb_contest_expression *expression, int width)
{
    const tb_contest_rules *rules = state->rules;
    if (!expression->formula || expression->varies || (expression->reads_score && !rules->score.table) || width == 0)
        return 0;
    bool by_round = expression->reads_round || (expression->reads_score && rules->score.reads_round);
    int rows = (by_round ? rules->rounds : 1) * state->scenes;
    double entries = (double)rows * width, steps = entries * steps_of(expression);
    if (state->entries + entries > most_entries || state->steps + steps > most_steps)
        return 0;
    state->entries += entries;
    state->steps += steps;
    expression->scene_stride = width;
    expression->round_stride = by_round ? state->scenes * width : 0;
    double *table = TB_ARRAY(state->arena, double, rows *width);
    *state->context.error = (tb_error){0};
    for (int row = 0; row < rows; row++)
        fill_row(state, expression, row / state->scenes, row % state->scenes, table + (ptrdiff_t)row * width);
    expression->table = tb_failed(state->context.error) ? NULL : table;
    return expression->table ? rows : 0;
}

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

// False if the tastes are too many to be told apart by grades. Grades start at 1, since 0 is an empty place.
static bool grade_row(const double *tastes, int count, double *sorted, int16_t *grades)
{
    for (int i = 0; i < count; i++)
        sorted[i] = tb_liking(tastes[i]);
    qsort(sorted, (size_t)count, sizeof *sorted, ascending);
    int distinct = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    for (int i = 0; i < count && distinct <= TB_MOST_GRADES; i++) {
        double liking = tb_liking(tastes[i]);
        const double *found = bsearch(&liking, sorted, (size_t)distinct, sizeof *sorted, ascending);
        grades[i] = (int16_t)((found - sorted + 1) << TB_PLACE_BITS);
    }
    return distinct <= TB_MOST_GRADES;
}

static void tabulate_taste(tabulator *state, tb_contest_expression *taste)
{
    int width = state->rules->items.count, rows = tabulate(state, taste, width);
    if (rows == 0 || state->rules->shelf > TB_MOST_GRADED_PLACES)
        return;
    double *sorted = TB_ARRAY(state->arena, double, width);
    int16_t *grades = TB_ARRAY(state->arena, int16_t, rows * width);
    for (int start = 0; start < rows * width; start += width)
        if (!grade_row(taste->table + start, width, sorted, grades + start))
            return;
    taste->grades = grades;
}

bool tb_tabulate_expressions(tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_error left_to_play = {0};
    tabulator state = {rules, tb_contest_context(rules, runtime, arena), .arena = arena,
                       .scenes = rules->scenes.count ? rules->scenes.count : 1};
    state.context.error = &left_to_play;
    tabulate(&state, &rules->score, rules->items.count);
    for (int i = 0; i < rules->character_count; i++)
        if (rules->characters[i].is_in_play)
            tabulate_taste(&state, &rules->characters[i].prefers);
    for (int i = 0; i < rules->card_count; i++)
        if (rules->cards[i].is_in_play)
            tabulate(&state, &rules->cards[i].worth, 1);
    return tb_may_continue(runtime, error);
}
