// Tuning a fight whose player learns, and so adapts to whatever value is chosen.
#ifndef TB_SEARCH_ADAPTING_H
#define TB_SEARCH_ADAPTING_H

#include "search/tuner.h"

// For each search that holds a player still: the trials of all but the last, and how often the player is learnt again.
enum { TB_TRIALS_TO_STEER = 1024, TB_MOST_RELEARNINGS = 4 };

// How often a search is repeated because a player who learnt the chosen fight from nothing showed otherwise.
enum { TB_MOST_CORRECTIONS = 2 };

// A player who learnt a fight serves for another along the same line whose rate is this near, or a mean in proportion.
#define TB_NEAR_ENOUGH 0.04

// As tb_tuner_search, for any fight. The study's settings are left holding the player of the answer, if it has one.
bool tb_tuner_adapt(tb_tuner *tuner);

// Fresh luck, and the player that an `evaluate` of the same values would learn.
tb_settings tb_settings_to_verify(const tb_study *study);

#endif
