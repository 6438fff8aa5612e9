// Rule induction by sequential covering. A clause grows one threshold test at a time, each the one that most lowers the
// Gini impurity of "inside the rule" against "outside", and a second clause is then grown on what the first left out.
// A test is kept only if it explains a good part of the whole and is far beyond chance, so random play gets no rule.
// Everything follows from counts, so the order of the rows does not matter.
#include "games/battle/report/pattern.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const double least_share_explained = 0.07, least_chi_square = 40;

static int compare_floats(const void *left, const void *right)
{
    float x = *(const float *)left, y = *(const float *)right;
    return (x > y) - (x < y);
}

tb_ranked tb_rank(const float *values, int count, tb_arena *arena)
{
    float *sorted = TB_ARRAY(arena, float, count);
    int *ranks = TB_ARRAY(arena, int, count), given = 0, distinct = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]) && (!given || values[i] != sorted[given - 1]))
            sorted[given++] = values[i] + 0.0F;
    qsort(sorted, (size_t)given, sizeof *sorted, compare_floats);
    for (int i = 0; i < given; i++)
        if (!distinct || sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    for (int i = 0; i < count; i++) {
        const float *found =
            isnan(values[i]) ? NULL : bsearch(&values[i], sorted, (size_t)distinct, sizeof *sorted, compare_floats);
        ranks[i] = found ? (int)(found - sorted) : -1;
    }
    return (tb_ranked){ranks, sorted, distinct};
}

typedef struct search {
    const tb_occasions *occasions;
    tb_pattern pattern;
    tb_share_count total, covered; // the latter by the finished clauses
    int *rows;                     // scratch
    tb_share_count *bins;          // scratch
} search;

static tb_share_count plus(tb_share_count left, tb_share_count right)
{
    return (tb_share_count){left.done + right.done, left.all + right.all};
}

static tb_share_count minus(tb_share_count left, tb_share_count right)
{
    return (tb_share_count){left.done - right.done, left.all - right.all};
}

// The share of the impurity that goes if this much is inside: the square of the phi coefficient.
static double explained(tb_share_count total, tb_share_count inside)
{
    double excess = inside.done * total.all - total.done * inside.all;
    if (excess <= 0)
        return 0;
    return excess * excess / (total.done * (total.all - total.done) * inside.all * (total.all - inside.all));
}

static bool holds(const tb_occasions *occasions, const tb_clause *clause, int ignored, int row)
{
    for (int i = 0; i < clause->count; i++) {
        const tb_test *test = &clause->tests[i];
        int rank = occasions->facts[test->fact].ranks[row];
        if (i != ignored && (rank < 0 || (rank > test->rank) != test->is_above))
            return false;
    }
    return true;
}

// Lists the rows that no finished clause covers and that pass the clause's other tests.
static int gather(const search *state, const tb_clause *clause, int ignored)
{
    const tb_occasions *occasions = state->occasions;
    int count = 0;
    for (int i = 0; i < occasions->row_count; i++) {
        bool is_wanted = holds(occasions, clause, ignored, occasions->rows[i]);
        for (int earlier = 0; earlier < state->pattern.count; earlier++)
            is_wanted &= !holds(occasions, &state->pattern.clauses[earlier], -1, occasions->rows[i]);
        if (is_wanted)
            state->rows[count++] = occasions->rows[i];
    }
    return count;
}

typedef struct candidate {
    tb_test test;
    tb_share_count inside;
    double score;
} candidate;

static void try_fact(const search *state, int number, int row_count, candidate *best)
{
    const tb_occasions *occasions = state->occasions;
    const tb_ranked *fact = &occasions->facts[number];
    tb_share_count given = {0}, below = {0};
    memset(state->bins, 0, (size_t)fact->value_count * sizeof *state->bins);
    for (const int *row = state->rows; row < TB_END(state->rows, row_count); row++) {
        if (fact->ranks[*row] < 0)
            continue;
        tb_share_count one = {occasions->choices[*row] == occasions->done, 1};
        state->bins[fact->ranks[*row]] = plus(state->bins[fact->ranks[*row]], one);
        given = plus(given, one);
    }
    for (int rank = 0, last = -1; rank < fact->value_count; rank++) {
        if (state->bins[rank].all == 0)
            continue;
        for (int is_above = 0; last >= 0 && is_above < 2; is_above++) {
            tb_share_count inside = plus(state->covered, is_above ? minus(given, below) : below);
            double score = explained(state->total, inside);
            if (score > best->score)
                *best = (candidate){{number, last, rank, is_above}, inside, score};
        }
        below = plus(below, state->bins[rank]);
        last = rank;
    }
}

// The best test for that position in the clause.
static candidate best_test(const search *state, const tb_clause *clause, int position)
{
    candidate best = {0};
    int row_count = gather(state, clause, position);
    for (int fact = 0; fact < state->occasions->fact_count; fact++)
        if (state->occasions->facts[fact].value_count > 1)
            try_fact(state, fact, row_count, &best);
    return best;
}

// Completing a rule that is nearly exact is worth a test, however little is left to explain.
static bool is_worth_saying(const search *state, double before, double after)
{
    return (after - before >= least_share_explained || after == 1) &&
           (after - before) * state->total.all >= least_chi_square;
}

static bool add_clause(search *state)
{
    double before = explained(state->total, state->covered);
    tb_clause clause = {0};
    candidate best = best_test(state, &clause, 0);
    if (best.score == 0)
        return false;
    clause.tests[clause.count++] = best.test;
    candidate second = best_test(state, &clause, 1);
    if (second.score > 0) {
        tb_clause both = {{best.test, second.test}, 2};
        candidate first = best_test(state, &both, 0); // which was fitted without the second
        if (first.score > second.score)
            both.tests[0] = first.test;
        candidate better = first.score > second.score ? first : second;
        if (is_worth_saying(state, best.score, better.score)) {
            clause = both;
            best = better;
        }
    }
    if (!is_worth_saying(state, before, best.score))
        return false;
    state->pattern.clauses[state->pattern.count++] = clause;
    state->covered = best.inside;
    return true;
}

tb_pattern tb_find_pattern(const tb_occasions *occasions)
{
    tb_arena *arena = tb_arena_new();
    int most_values = 0;
    for (int i = 0; i < occasions->fact_count; i++)
        most_values = occasions->facts[i].value_count > most_values ? occasions->facts[i].value_count : most_values;
    search state = {occasions, .total.all = occasions->row_count, .rows = TB_ARRAY(arena, int, occasions->row_count),
                    .bins = TB_ARRAY(arena, tb_share_count, most_values)};
    for (int i = 0; i < occasions->row_count; i++)
        state.total.done += occasions->choices[occasions->rows[i]] == occasions->done;
    bool goes_on = state.total.done > 0 && state.total.done < state.total.all;
    while (goes_on && state.pattern.count < TB_MOST_CLAUSES)
        goes_on = add_clause(&state);
    state.pattern.inside = state.pattern.count ? state.covered : state.total;
    state.pattern.outside = minus(state.total, state.pattern.inside);
    tb_arena_free(arena);
    return state.pattern;
}
