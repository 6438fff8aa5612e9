// A contest as a model. It is always sampled: a shuffled shelf has too many orders to follow.
#ifndef TB_GAMES_CONTEST_CONTEST_H
#define TB_GAMES_CONTEST_CONTEST_H

#include "games/contest/rules.h"
#include "model/kind.h"

typedef struct tb_contest {
    tb_model model;
    tb_contest_rules rules;
    bool is_prepared;
} tb_contest;

void tb_list_contest_parameters(tb_model *model);

// Records and warns of what the scenario gives and play never uses.
void tb_find_unused_parts(tb_contest *contest);
void tb_check_spellings(tb_contest *contest);

bool tb_replay_contest(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                       const tb_report *report, tb_error *error);

#endif
