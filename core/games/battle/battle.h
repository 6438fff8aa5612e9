// A battle as a model.
#ifndef TB_GAMES_BATTLE_BATTLE_H
#define TB_GAMES_BATTLE_BATTLE_H

#include "backend/solver/race.h"
#include "games/battle/emit/fight.h"
#include "games/battle/read/mentions.h"
#include "model/kind.h"
#include "model/machine.h"

typedef struct tb_detail tb_detail;

typedef struct tb_battle {
    tb_model model;
    tb_rules rules;
    tb_rule_mentions mentions;
    tb_range_analysis *range_analysis;
    tb_machine machine;
    tb_fight fight; // as the last writing of the program left it
    bool is_stale;  // it was lean, or an HP has been adjusted since
    double effort;  // that the writing took

    tb_detail *detail; // NULL unless asked for

    tb_race *race; // NULL unless the battle is one
    int race_hp[2];
} tb_battle;

// Writes an encounter's program only to learn what its formulas name, and gives the effort that this took.
double tb_find_demands(const tb_value *fight, struct tb_demands *demands);

// game.c
extern const tb_database_hooks tb_battle_database;

// unread.c
int tb_stat_uses(const tb_battle *battle, int roster, int block, int stat);
// By any block, or only by those that take the stat from the defaults.
int tb_stat_uses_by_all(const tb_battle *battle, int stat, bool only_defaulted);
void tb_review_the_unread(tb_battle *battle, tb_error *error);

// parameters.c
void tb_list_battle_parameters(tb_model *model);

// detail.c
void tb_count_detail(tb_battle *battle);
void tb_report_detail(const tb_battle *battle, const tb_report *report);

// replay.c
bool tb_replay_battle(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                      const tb_report *report, tb_error *error);

// strategy.c
bool tb_report_strategy(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                        tb_error *error);

// duel.c
bool tb_is_exchange_of_blows(const tb_rules *rules); // one unit a side, trading one plain strike a round
void tb_find_race(tb_battle *battle);
bool tb_solve_race(tb_battle *battle, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, tb_error *error);
bool tb_adjust_duel(tb_model *model, const char *place, double value);
bool tb_read_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error);

#endif
