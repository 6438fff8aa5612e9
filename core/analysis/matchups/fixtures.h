// Playing each of some stat blocks, as the player, against each of some others, under one scenario's rules.
#ifndef TB_ANALYSIS_MATCHUPS_FIXTURES_H
#define TB_ANALYSIS_MATCHUPS_FIXTURES_H

#include "study/study.h"

typedef struct tb_fighter {
    const char *name;
    const tb_value *side;    // as it is seated: a stat block, a unit's name, or a team's list of either
    const tb_value *members; // their stat blocks, each with the keys of the unit that it stands for
    tb_place as_player, as_enemy;
} tb_fighter;

typedef struct tb_fighters {
    tb_fighter *items;
    int count;
} tb_fighters;

// How often each side wins. Draws, flights and timeouts are neither's.
typedef struct tb_fixture {
    double player, enemy;
} tb_fixture;

typedef struct tb_fixtures {
    tb_fighters players, enemies;
    bool round_robin;               // the two lists are one
    tb_fixture *results;            // player by player, once played
    double trials;                  // of each, once played; 0 if exact
    const tb_value *actions_in_use; // by their paths, once play has begun
    int losses;                     // the position of loss_rate among the metrics, by then too
} tb_fixtures;

// Reads a list of stat blocks, units of the scenario and teams, each with a name of its own.
tb_fighters tb_read_fighters(tb_field field, const tb_value *scenario);

// Checks the scenario and every fighter, without playing.
bool tb_check_fixtures(tb_study *study, const tb_fixtures *fixtures);

// Plays them all by one method.
bool tb_play_fixtures(tb_study *study, tb_fixtures *fixtures);

#endif
