// The searching half of a tune: it measures the scenario at the spots that a search asks for, and chooses one.
#ifndef TB_SEARCH_TUNER_H
#define TB_SEARCH_TUNER_H

#include "search/lattice.h"

enum { TB_USUAL_EVALUATIONS_A_DIMENSION = 12 };

// Start one with `study`, `goals` and `dimensions`.
typedef struct tb_tuner {
    tb_study *study;
    tb_goals goals;
    tb_dimensions dimensions; // a search may refine them, or move their ends

    tb_dimensions first_dimensions; // for a second attempt to start from
    tb_change *room;                // for the changes of one spot
    int most_changes;
    bool is_dear; // see tb_search
    int measured;
    double work;  // of the exact answers so far
    double turns; // sampled so far

    // Of a sampled search; see race.c.
    bool races, was_misled, is_homing, has_homed;
    const tb_runtime *runtime; // the study's, with a journal even if the host lends none
    int64_t listed;            // the first so many points are tried whatever they show
    double spent;              // trials, in results
    tb_point leader;           // the best that got all its trials at once; nothing is `found` until there is one

    tb_spot chosen;
    tb_search lines[TB_MOST_DIMENSIONS]; // the points seen along each dimension through it; what each has `found` is a
                                         // tb_outcome
    int evaluations;
    bool exhaustive;
    bool met_stalemate; // at any point measured
} tb_tuner;

// Call once, before anything below. Copies of an open tuner may then each search.
void tb_tuner_open(tb_tuner *tuner);

// Leaves the study's method at the one that served. The tuner's runtime must be set.
bool tb_tuner_search(tb_tuner *tuner);

// How many spots the search is sure to measure whatever it finds, so that workers can share them. It may be 0.
int64_t tb_tuner_foreseen(const tb_tuner *tuner);

// The point so many positions along one dimension from the chosen one; NULL if there is none.
const tb_point *tb_tuner_beside(const tb_tuner *tuner, int dimension, int offset);

// Moves the study's probe.
bool tb_tuner_move(tb_tuner *tuner, tb_spot spot);

bool tb_tuner_measure(tb_tuner *tuner, tb_spot spot, const tb_settings *settings, tb_point *point);

#endif
