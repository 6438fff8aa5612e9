// What the player's units chose in some fights, in what states, and at whom they aimed.
#ifndef TB_GAMES_BATTLE_REPORT_CHOICES_H
#define TB_GAMES_BATTLE_REPORT_CHOICES_H

#include "games/battle/battle.h"
#include "games/battle/report/cast.h"
#include "games/battle/report/pattern.h"

typedef struct tb_choice_made {
    int unit, action;
    int event; // the CHOICE, whose FACTs follow it
    int first; // of their values
    bool is_mistake;
} tb_choice_made;

// Counts of one unit's strikes with one action.
typedef struct tb_aims {
    double *at; // for each of the cast; NULL if there were none
    double all;
    double among_several, at_most_hurt;
} tb_aims;

typedef struct tb_choices {
    const tb_battle *battle;
    tb_cast cast;
    tb_arena *arena;
    int fights;
    bool is_cut_short; // a fight had more choices than could be kept
    tb_choice_made *made;
    int count;
    float *values;
    int value_count;
    tb_aims *aims; // for each unit, then each action

    // For each unit, then each wave: NULL, or a square that counts its strikes at one foe while another stood.
    double **preferences;
} tb_choices;

// Plays the first trials of a sampled run, for as long as it takes to see enough.
bool tb_watch_choices(tb_choices *choices, uint64_t seed, const tb_runtime *runtime, tb_error *error);

// What a fact is about.
typedef struct tb_subject {
    tb_fact fact;
    int unit;         // in the cast, or -1
    const char *name; // of a stat, a status or an action; may be NULL
} tb_subject;

// One unit's deliberate choices as a table, a row each.
typedef struct tb_choice_table {
    int row_count, mistakes;
    int *actions;  // for each row
    bool **usable; // for each action that the unit names, then each row
    tb_subject *subjects;
    tb_ranked *facts;
    int fact_count;
} tb_choice_table;

tb_choice_table tb_tabulate_choices(const tb_choices *choices, int unit, tb_arena *arena);

// conditions.c: the pattern as a clause of a sentence. It must have at least one.
const char *tb_word_pattern(const tb_pattern *pattern, const tb_choice_table *table, const tb_cast *cast,
                            tb_arena *arena);

#endif
