// Finds a short rule that tells when something was done, from a table of the occasions on which it could have been.
#ifndef TB_GAMES_BATTLE_REPORT_PATTERN_H
#define TB_GAMES_BATTLE_REPORT_PATTERN_H

#include <stdbool.h>

#include "tenbin/arena.h"

// One fact over all occasions, each value replaced by its rank.
typedef struct tb_ranked {
    const int *ranks;    // -1 where the fact is not given, which fails every test
    const float *values; // distinct and rising
    int value_count;
} tb_ranked;

// NaN stands for a value that is not given.
tb_ranked tb_rank(const float *values, int count, tb_arena *arena);

// Holds where the fact's rank is at most `rank` or, if `is_above`, more than that.
typedef struct tb_test {
    int fact, rank;
    int next_rank; // the lowest above `rank` that was seen, so any threshold between the two would do
    bool is_above;
} tb_test;

enum { TB_MOST_TESTS = 2, TB_MOST_CLAUSES = 2 };

typedef struct tb_clause {
    tb_test tests[TB_MOST_TESTS]; // all must hold
    int count;
} tb_clause;

typedef struct tb_share_count {
    double done, all;
} tb_share_count;

typedef struct tb_pattern {
    tb_clause clauses[TB_MOST_CLAUSES]; // any may hold; with none, every occasion is inside
    int count;
    tb_share_count inside, outside;
} tb_pattern;

typedef struct tb_occasions {
    const tb_ranked *facts; // the earlier is preferred between equals
    int fact_count;
    const int *rows; // those to look at
    int row_count;
    const int *choices; // for every row
    int done;           // the choice to be explained
} tb_occasions;

tb_pattern tb_find_pattern(const tb_occasions *occasions);

#endif
