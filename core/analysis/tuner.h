// The searching half of a tune: it measures the scenario at the spots that a search asks for, and chooses one.
#ifndef TB_ANALYSIS_TUNER_H
#define TB_ANALYSIS_TUNER_H

#include "analysis/lattice.h"

// Start one with `study`, `goals` and `dials`.
typedef struct tb_tuner {
    tb_study *study;
    tb_goals goals;
    tb_dials dials;

    tb_runtime runtime; // for one evaluation
    tb_change *room;    // for the changes of one spot
    int measured;
    double work; // of the exact answers so far

    tb_spot chosen;
    tb_search lines[TB_MOST_DIALS]; // the points seen along each dial through it; what each has `found` is a tb_outcome
    int evaluations;
    bool exhaustive;
} tb_tuner;

// Leaves the study's method at the one that served.
bool tb_tuner_search(tb_tuner *tuner);

// Moves the study's probe.
bool tb_tuner_move(tb_tuner *tuner, tb_spot spot);

bool tb_tuner_measure(tb_tuner *tuner, tb_spot spot, const tb_settings *settings, tb_point *point);

#endif
