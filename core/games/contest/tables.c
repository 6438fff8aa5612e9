// Most formulas depend on the round, the scene and the item alone, so they are worked out once and play looks them up.
// A table is only a shortcut: whatever does not fit, or fails for some item, is left to play, which gives the same.
#include "games/contest/rules.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"

// A few megabytes and a few tens of milliseconds, for all the tables together.
static const double most_entries = 5e5, most_steps = 2e7;

typedef struct tabulator {
    const tb_contest_rules *rules;
    tb_worktop worktop;
    tb_arena *arena;
    double entries, steps; // spent so far
    int scenes;
} tabulator;

// A loop makes the number of steps unknown, so it is taken to be the most that a formula may have.
static double steps_of(const tb_recipe *recipe)
{
    return tb_contains(&recipe->program, TB_OP_LOOP) ? TB_MOST_STEPS : recipe->program.node_count;
}

static void fill_row(tabulator *state, const tb_recipe *recipe, int round, int scene, double *row)
{
    const tb_recipe *score = &state->rules->score;
    double *cells = state->worktop.cells;
    cells[TB_ROUND_CELL] = round + 1;
    cells[TB_SCENE_CELL] = scene;
    for (int item = 0; item < recipe->scene_stride; item++) {
        cells[TB_ITEM_CELL] = item;
        if (recipe->reads_score)
            cells[TB_SCORE_CELL] = score->table[tb_table_row(score, round, scene) + item];
        row[item] = tb_run_recipe(recipe, &state->worktop, 0);
    }
}

// Gives the number of rows, which is 0 if there is no table.
static int tabulate(tabulator *state, tb_recipe *recipe, int width)
{
    const tb_contest_rules *rules = state->rules;
    if (!recipe->formula || recipe->varies || (recipe->reads_score && !rules->score.table) || width == 0)
        return 0;
    bool by_round = recipe->reads_round || (recipe->reads_score && rules->score.reads_round);
    int rows = (by_round ? rules->rounds : 1) * state->scenes;
    double entries = (double)rows * width, steps = entries * steps_of(recipe);
    if (state->entries + entries > most_entries || state->steps + steps > most_steps)
        return 0;
    state->entries += entries;
    state->steps += steps;
    recipe->scene_stride = width;
    recipe->round_stride = by_round ? state->scenes * width : 0;
    double *table = TB_ARRAY(state->arena, double, rows *width);
    *state->worktop.error = (tb_error){0};
    for (int row = 0; row < rows; row++)
        fill_row(state, recipe, row / state->scenes, row % state->scenes, table + (ptrdiff_t)row * width);
    recipe->table = tb_failed(state->worktop.error) ? NULL : table;
    return recipe->table ? rows : 0;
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

static void tabulate_taste(tabulator *state, tb_recipe *taste)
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

bool tb_tabulate_recipes(tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_error left_to_play = {0};
    tabulator state = {rules, tb_worktop_new(rules->most_nodes, rules->most_cells, runtime, arena), arena,
                       .scenes = rules->scenes.count ? rules->scenes.count : 1};
    state.worktop.error = &left_to_play;
    tabulate(&state, &rules->score, rules->items.count);
    for (int i = 0; i < rules->character_count; i++)
        if (rules->characters[i].is_in_play)
            tabulate_taste(&state, &rules->characters[i].prefers);
    for (int i = 0; i < rules->card_count; i++)
        if (rules->cards[i].is_in_play)
            tabulate(&state, &rules->cards[i].worth, 1);
    return tb_may_continue(runtime, error);
}
