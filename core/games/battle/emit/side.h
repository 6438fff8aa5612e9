// A roster in play, and the rows that hold a number for each of its units.
//
// Most rows never change, and then cost nothing: they read as constants. Which do change, and within what range, is
// only known once every script has been written, so the program is written on the hopeful guess that none does, and
// again whenever a store proves the guess wrong. Abstract values only ever widen, so this ends.
#ifndef TB_GAMES_BATTLE_EMIT_SIDE_H
#define TB_GAMES_BATTLE_EMIT_SIDE_H

#include "formula/scope.h"
#include "games/battle/read/rules.h"

typedef struct tb_abstract_value {
    uint32_t units; // that are stored to
    tb_range range; // of what is stored
    int widenings;
    bool is_read; // by a formula; known only of a status's age and of links
} tb_abstract_value;

typedef struct tb_row {
    tb_abstract_value *abstract_value;
    const tb_ref *starts; // for each unit; NULL if all are 0
    uint32_t varying;     // the units that may differ from a constant start
    int variable;         // if there are any
    tb_range range;
} tb_row;

// How formulas have used a stat of one block.
enum { TB_READ = 1, TB_READ_BY_BUILT_IN = 2 };

// A stat whose formula came to a plain number, and so need not be worked out in the next rewriting.
typedef struct tb_fixed_start {
    double number;
    bool is_known;
} tb_fixed_start;

// What is learnt of a roster by writing the program.
typedef struct tb_range_analysis {
    uint8_t *uses;                // for each block, then each stat
    tb_fixed_start *fixed_starts; // for each unit, then each stat
    tb_abstract_value *abstract_values;
    uint32_t revivable, summonable;     // units
    uint32_t leavers, caught_in_falls;  // those that may leave, and be wounded by the triggers of a unit going down
    uint32_t takers[2 * TB_MOST_UNITS]; // for each block: the other units that may take its form
    bool are_new;                       // some abstract value has widened since the side entered play

    uint32_t rechoosers; // units that a script makes choose again
    int moves_rechosen;  // the most that a unit may have when it chooses in mid-round

    // For the features of a learned player.
    bool reads_turn, draws_delays;
    uint32_t periods; // bit n is set if a formula takes the turn modulo n
} tb_range_analysis;

// A unit's stat as it enters play.
typedef struct tb_start {
    tb_ref value, spelling;
    bool is_present, is_text, is_percentage, is_known, is_being_worked_out;
} tb_start;

typedef struct tb_stat_rows {
    tb_start *starts; // for each unit
    uint32_t present;
    tb_row value, is_text, spelling;
} tb_stat_rows;

// A status's turns, if they are not a count. The longest is more than any fight that could be played out.
enum { TB_UNTIL_CURED = -1, TB_WHILE_IN_FORM = -2, TB_LONGEST_DURATION = 1000000000 };

// For each side: the index of a unit there plus 1, or 0 (links.c).
typedef struct tb_link_rows {
    tb_row to[2];
} tb_link_rows;

typedef struct tb_status_rows {
    uint32_t for_good, by_form; // the units that hold it in all of their forms, and in only some
    tb_row turns;               // 0 where it is not held
    tb_row power, stacks, age;
    tb_row is_fresh;                                 // applied during the holder's present turn
    tb_row coming_turns, coming_power, coming_times; // to land at the end of a simultaneous round
    tb_link_rows source;
} tb_status_rows;

typedef struct tb_side {
    tb_builder *builder;
    const tb_roster *roster;
    tb_range_analysis *range_analysis;
    int number;       // 0 for the player's, else 1
    int roster_index; // among the rules' rosters
    int abstract_value_count;
    uint32_t everyone;
    tb_stat_rows *stats;
    tb_status_rows *statuses;
    tb_row *cooldowns;    // for each action: the holder's turn ends to go
    tb_row *team;         // kept as if by the first unit
    tb_row *fight_values; // likewise, and only of the player's side
    tb_row standing, is_waiting, coming_hp;
    tb_row form; // the number of a block plus 1, or 0 for the unit's own
    tb_link_rows feller;
    int reactions;                    // a variable, for the luck of each unit's (reaction.c)
    int headcount;                    // a variable
    int first_variable, variable_end; // those of its rows
    int first_feature;                // of a wave, once it has been described
    bool may_be_empty;                // of standing units, while the fight goes on
} tb_side;

// The side is always known while compiling; which unit it is may be left to play.
typedef struct tb_unit {
    tb_side *side; // NULL for nobody
    tb_ref index;
    uint32_t candidates;  // what the index may be
    tb_ref seen_standing; // the length of the program when it was last sure to be standing, or 0
    tb_ref seen_unhurt;   // the same, for having at least 1 HP
} tb_unit;

int tb_most_abstract_values(const tb_rules *rules);

// `changing` are units that are known to be stored to, with values in `range`.
tb_row tb_lay_out_row(tb_side *side, const tb_ref *starts, uint32_t changing, tb_range range);

tb_ref tb_row_get(const tb_row *row, tb_unit unit);
void tb_row_set(const tb_row *row, tb_unit unit, tb_ref value);

tb_unit tb_unit_at(tb_side *side, int index);
tb_ref tb_is_among(tb_unit unit, uint32_t units);
tb_ref tb_is_same_unit(tb_unit unit, tb_unit other);

// The unit, where the mask has made sure that it is one of these. At least one must be a candidate.
tb_unit tb_one_of(tb_unit unit, uint32_t units);

// Writes `visit` for each of the units in order: one after another where they are few, and otherwise as a loop.
typedef void tb_visit(void *context, tb_unit unit);
void tb_for_each_unit(tb_side *side, uint32_t units, tb_visit *visit, void *context);

#endif
