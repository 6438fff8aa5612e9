// The tallies of a simulator's trials, by name. Nothing says beforehand which fields and characters its results will
// have, and some come only once in thousands of trials. So a ledger carries its own names, and stands in the place of
// a model's counters: it passes through blocks, threads and the journal, and is merged by name. All zeros is empty.
#ifndef TB_GAMES_SIMULATOR_LEDGER_H
#define TB_GAMES_SIMULATOR_LEDGER_H

#include "model/standing.h"
#include "model/witness.h"

enum { TB_MOST_FIELDS = 64, TB_MOST_CHARACTERS = 64, TB_MOST_SEATED = 32, TB_MOST_FIELD_BYTES = 63 };

typedef struct tb_ledger_field {
    char name[TB_MOST_FIELD_BYTES + 1];
    double is_truth;
    tb_tally tally;
} tb_ledger_field;

typedef struct tb_ledger_character {
    char name[TB_MOST_FIELD_BYTES + 1];
    tb_standing standing;
} tb_ledger_character;

typedef struct tb_ledger {
    double trials, field_count, character_count;
    char version[TB_MOST_VERSION_BYTES + 1];
    tb_ledger_field fields[TB_MOST_FIELDS];
    tb_standing seats[TB_MOST_SEATED];
    tb_ledger_character characters[TB_MOST_CHARACTERS];
} tb_ledger;

// These give NULL, or what is wrong as a message. The first takes one trial's result.
const char *tb_enter_result(tb_ledger *ledger, const tb_value *result, tb_arena *arena);
const char *tb_merge_ledgers(tb_ledger *into, const tb_ledger *more, tb_arena *arena);

// The name of the metric that a field gives: NAME_rate, or avg_NAME.
const char *tb_metric_of_field(const tb_ledger_field *field, tb_arena *arena);

// The reverse. False if no field could give that metric.
bool tb_field_of_metric(const char *metric, tb_ledger_field *field);

// NULL if no trial has had it.
const tb_ledger_field *tb_find_ledger_field(const tb_ledger *ledger, const tb_ledger_field *wanted);

// What one result gives for the field, or NaN.
double tb_value_of_field(const tb_value *result, const tb_ledger_field *field);

#endif
