// An analysis in pieces, each of which can be run by itself. Their summaries, joined in order, give the very answer of
// tb_analyse. Only rows are cut, so that a huge table is stored as it goes and never held whole. Any other analysis is
// one piece, which is resumed and shared through its journal.
#ifndef TB_STUDY_PIECE_H
#define TB_STUDY_PIECE_H

#include <stdint.h>

#include "tenbin/analysis.h"

typedef enum tb_cut_kind {
    TB_CUT_NOWHERE, // one unit, which is the whole analysis
    TB_CUT_ROWS,
} tb_cut_kind;

typedef struct tb_cutting {
    tb_cut_kind kind;
    int64_t units, units_a_piece; // the last piece may have fewer
    int64_t rows;                 // 0 if the answer has none
    int workers;                  // that can usefully run the one piece together, sharing a journal; 1 for rows
} tb_cutting;

// For an analysis's `cut`: pieces of rows that should each take a moment.
tb_cutting tb_cut_rows(int64_t rows, double seconds_each);

// The same: how many workers can share so many runs of the study's settings that do not depend on each other.
struct tb_study;
int tb_useful_workers(const struct tb_study *study, double runs);

// Checks the request, and cuts it into at most `most_pieces` that should each take a moment.
bool tb_cut_analysis(const char *name, const tb_value *request, const tb_analysis_options *options, int64_t most_pieces,
                     const tb_runtime *runtime, tb_cutting *cutting, tb_error *error);

// The units from `first` up to `end`.
typedef struct tb_piece {
    tb_cut_kind kind;
    int64_t first, end;
} tb_piece;

// Hands the piece's rows to `on_row`, which must be set, and returns its summary; NULL on failure.
const tb_value *tb_run_piece(const char *name, const tb_value *request, const tb_analysis_options *options,
                             tb_piece piece, const tb_runtime *runtime, tb_arena *arena, tb_error *error);

// The summaries so far. It lives in the arena, and keeps no pointer into them.
typedef struct tb_joining tb_joining;

tb_joining *tb_joining_new(tb_arena *arena);
bool tb_join_piece(tb_joining *joining, const tb_value *summary, tb_error *error);

// The answer, with empty `rows`, once all pieces are joined.
const tb_value *tb_joined_answer(tb_joining *joining, tb_cut_kind kind);

// The warnings of the pieces so far.
const tb_value *tb_joined_warnings(const tb_joining *joining);

#endif
