// How many trials each point of a sampled tune gets: few where it is plainly not the answer, and all where it may be.
#ifndef TB_SEARCH_RACE_H
#define TB_SEARCH_RACE_H

#include "search/tuner.h"

// The trials that a point starts with, of so many in all.
double tb_first_trials(double all);

// About how many results' worth of trials the race of a tune takes, with its neighbours and verification.
double tb_race_results(const tb_tuner *tuner);

// Measures a point that is all zeros but for its position, or else adds trials to a rough one.
bool tb_race_advance(tb_tuner *tuner, tb_spot spot, tb_point *point);

// Measures a new point for as long as the search needs to steer by it.
bool tb_race_enter(tb_tuner *tuner, tb_spot spot, tb_point *point);

// Whether there is one value and one number to reach, so that a bracket can be homed in on (homing.c).
bool tb_can_home(const tb_tuner *tuner);

// Whether a point has all its trials, and they could show none to be nearer to its one goal.
bool tb_is_near_enough(const tb_point *point);

// Does so once, when the line has a bracket, and may leave a point accepted (homing.c).
bool tb_race_home(tb_tuner *tuner, tb_search *line);

// Adds trials until the best point and its neighbours have them all, and no rough point may be better. That may move
// the best to where its neighbours are not yet known.
bool tb_race_line(tb_tuner *tuner, tb_search *line);

// The same for several dimensions, with the neighbours made known.
bool tb_race_lattice(tb_tuner *tuner, tb_lattice *lattice);

// Adds trials where the line along a dimension through a spot seems to turn back, until it plainly does or does not.
bool tb_race_turns(tb_tuner *tuner, tb_search *line, tb_spot through, int dimension);

#endif
