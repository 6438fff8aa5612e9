// A hearing holds the engines to the reference on one scenario, and ends in a verdict.
#ifndef TB_REFERENCE_HEARING_H
#define TB_REFERENCE_HEARING_H

#include "engines.h"
#include "generate.h"

typedef struct tb_case {
    const tb_value *scenario;
    uint64_t seed;
    tb_generated origin;
} tb_case;

// Plain bytes, so that it can outlive the process that reached it.
typedef struct tb_verdict {
    char charge[256];    // the sort of the first disagreement, or empty: a smaller scenario must keep to it
    char evidence[6000]; // the figures on both sides
    char stage[32];      // what was last started, in case it never ends
    bool reference_is_exact, engine_is_exact, reaches_error, varies;
} tb_verdict;

void tb_hear(const tb_case *subject, tb_verdict *verdict);

// The same in a child process, so that a crash or a hang is a verdict like any other.
tb_verdict tb_hear_apart(const tb_case *subject, bool quietly);

// Takes parts out of a scenario for as long as the charge stays the same, and updates the verdict.
const tb_value *tb_shrink(tb_arena *arena, tb_case subject, tb_verdict *verdict);

// The rest is shared by the files that make up a hearing.
typedef struct tb_hearing {
    tb_arena *arena;
    const tb_case *subject;
    const tb_slow_battle *battle;
    tb_slow_figures truth;
    double truth_trials; // INFINITY if exact
    tb_verdict *verdict;
} tb_hearing;

// Only the first charge is kept, and then all evidence for the same charge.
void tb_accuse(tb_hearing *hearing, const char *charge, const char *evidence);
void tb_accuse_of_error(tb_hearing *hearing, const tb_error *error);

// `trials` is INFINITY for an exact answer.
void tb_compare_answer(tb_hearing *hearing, const tb_value *answer, double trials, bool detail);

void tb_check_replays(tb_hearing *hearing);

// NaN unless the object has such a number, and "" unless it has such text.
double tb_number_in(const tb_value *object, const char *key);
const char *tb_text_in(const tb_value *object, const char *key);

#endif
