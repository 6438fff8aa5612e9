// How one character or seat fared over many matches. A contest and the records of real matches both answer with this.
#ifndef TB_MODEL_STANDING_H
#define TB_MODEL_STANDING_H

#include "model/model.h"

// The first three are the ways to count a tie for first place, in the order of tb_tie_names.
typedef enum tb_standing_part {
    TB_SOLE_FIRST,
    TB_SHARED_FIRST,
    TB_SPLIT_FIRST,
    TB_AVERAGE_RANK,
    TB_AVERAGE_POINTS,
    TB_STANDING_PARTS,
} tb_standing_part;

extern const char *const tb_tie_names[]; // for tb_read_choice
extern const tb_measure tb_standing_measures[TB_STANDING_PARTS];

// Start it as {0}.
typedef struct tb_standing {
    tb_tally tallies[TB_STANDING_PARTS];
} tb_standing;

typedef struct tb_placing {
    int rank;      // one more than the number who did better
    int sharing;   // how many have that rank, this one included
    double points; // NaN if the match has none
} tb_placing;

double tb_finish_value(tb_placing finish, tb_standing_part part);

// Counts that many matches with this finish.
void tb_count_finish(tb_standing *standing, tb_placing finish, double matches);

// Adds `matches`, `win_rate` (the part that `ties` names), each part and their `intervals` to an entry, which the
// caller has begun with its `name` or `seat`. `avg_points` is left out if there were matches and none had points.
void tb_put_standing(tb_arena *arena, const tb_standing *standing, tb_standing_part ties, tb_value *entry);

// The same from a figure for each part.
void tb_put_standing_figures(tb_arena *arena, const tb_figure *figures, tb_standing_part ties, tb_value *entry);

#endif
