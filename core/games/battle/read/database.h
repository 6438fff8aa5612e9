// A whole game, read as one set of rules whose only roster has every stat block that is written anywhere in it. It is
// never compiled: it serves to judge what no single encounter can.
#ifndef TB_GAMES_BATTLE_READ_DATABASE_H
#define TB_GAMES_BATTLE_READ_DATABASE_H

#include "games/battle/read/mentions.h"

typedef struct tb_database {
    tb_rules rules;
    int shared_blocks; // the first are those of `units`; a fault in any other is its own encounter's

    // What the changes of encounters, modes and the request bring.
    tb_texts path_steps;
    const tb_formula **loose_formulas;
    int loose_count;

    tb_texts held; // every text that a stat, a param, a table, a change or a formula may give
} tb_database;

void tb_read_database(tb_database *database, tb_field game, tb_field request); // which may have no value

// spelling.c: refuses a name in a formula that nothing in the game has. Also marks the params that are read, and adds
// the formulas' texts to `held`.
void tb_check_spelling(tb_database *database, tb_arena *arena, tb_error *error);

// As tb_find_mentions, with what the changes bring. A computed name may be any text that is held.
tb_rule_mentions tb_find_database_mentions(const tb_database *database, tb_arena *arena);

#endif
