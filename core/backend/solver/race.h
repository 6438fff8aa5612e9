// The race. When neither side's damage depends on anything, a duel is two independent times to kill, and one chain
// of convolutions for each side gives the exact answer for every HP at once.
#ifndef TB_BACKEND_SOLVER_RACE_H
#define TB_BACKEND_SOLVER_RACE_H

#include "ir/program.h"
#include "tenbin/runtime.h"

typedef struct tb_race tb_race;

// Each table gives the damage of one side's strike, the player's first. A negative value counts as 0.
tb_race *tb_race_new(const tb_table blows[2], tb_arena *arena);
void tb_race_free(tb_race *race); // accepts NULL

typedef struct tb_race_rules {
    int hp[2];
    int max_turns;
    double player_first, enemy_first; // chances; in the rest of fights the blows land together
    double most_work;                 // in multiplications
} tb_race_rules;

typedef struct tb_race_result {
    double win, loss, draw, timeout;
    double turns;
    double hp_left, turns_to_win; // summed over wins, so not yet divided by `win`
    double work;
} tb_race_result;

// Fails with TB_ERROR_NOT_EXACT if it would take too much. Earlier calls make it quicker and change no bit of it.
bool tb_race_run(tb_race *race, tb_race_rules rules, const tb_runtime *runtime, tb_race_result *result,
                 tb_error *error);

#endif
