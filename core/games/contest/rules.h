// A contest as its scenario states it: what is for sale, who shops, and how they are ranked.
#ifndef TB_GAMES_CONTEST_RULES_H
#define TB_GAMES_CONTEST_RULES_H

#include "formula/library.h"
#include "games/contest/expression.h"
#include "model/standing.h"

enum {
    TB_FEWEST_SEATS = 2,
    TB_MOST_SEATS = 8,
    TB_MOST_ROUNDS = 1000,
    TB_LARGEST_PILE = 4096, // of items, or of the cards in one deck, copies included
};

// One key of the items or the scenes. Each array has a place for every entry, as a formula looks it up.
typedef struct tb_property {
    const char *name;
    double *values, *is_text, *is_lacking, *spellings;
    bool is_read;      // by a formula in play
    bool is_mentioned; // by any formula, even that of a character who is not seated
} tb_property;

// The items or the scenes.
typedef struct tb_catalogue {
    const char *noun;
    tb_field list;
    const char **labels; // for a replay
    int count;
    tb_property *properties;
    int property_count;
} tb_catalogue;

// Things to shuffle, each copy given as the number of its item or card.
typedef struct tb_pile {
    uint16_t *kinds;
    int count;
} tb_pile;

typedef struct tb_card {
    const char *name;
    tb_field field;
    tb_contest_expression worth;
    bool is_in_play;
} tb_card;

// A member of `match`.
typedef struct tb_match_value {
    const char *name;
    uint64_t random_key;
    tb_contest_expression expression;
    bool is_being_written;
} tb_match_value;

typedef struct tb_character {
    const char *name;
    tb_field field;
    tb_contest_expression prefers; // without a formula if every pick is random
    double mistakes;
    tb_pile deck;
    bool is_in_play;
} tb_character;

// Someone who may take a seat, and has a line in the answer. A character seated twice is two entrants.
typedef struct tb_entrant {
    const char *name;
    const tb_character *character;
} tb_entrant;

typedef struct tb_contest_rules {
    tb_field scenario;
    tb_library library;
    int rounds, shelf, picks, hand, seats;
    double rank_points[TB_MOST_SEATS];
    bool ranks_by_score, has_fixed_seats, has_player, draws_opponents;
    tb_standing_part ties;

    tb_catalogue items, scenes;
    tb_pile stock;
    tb_contest_expression score;
    tb_card *cards;
    tb_match_value *match_values;
    tb_character *characters; // the player's own is the last, unless it is one of the others
    tb_entrant *entrants;     // the player is the first
    int card_count, match_value_count, character_count, entrant_count;

    int *match_order;   // each match value comes after those that it reads
    int most_registers; // that any expression needs
} tb_contest_rules;

void tb_read_contest(tb_contest_rules *rules, tb_field scenario);

// The parts of that.
void tb_read_catalogues(tb_contest_rules *rules, tb_field scenario);
void tb_read_entrants(tb_contest_rules *rules, tb_field scenario);

// Adds as many copies as the field says, or `fallback`.
void tb_add_to_pile(tb_pile *pile, int kind, tb_field copies, int fallback);

tb_property *tb_find_property(const tb_catalogue *catalogue, const char *name);

// Compiles every formula, and checks the names in those that play never uses.
void tb_compile_contest(tb_contest_rules *rules, tb_arena *arena, tb_error *error);

// The means to run them on one thread.
tb_evaluation_context tb_contest_context(const tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena);

// Works out ahead what the formulas that allow it come to. Fails only if stopped.
bool tb_tabulate_expressions(tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena, tb_error *error);

#endif
