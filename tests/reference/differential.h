// A differential test holds the engines to the reference on one scenario, and ends in a verdict.
#ifndef TB_REFERENCE_DIFFERENTIAL_H
#define TB_REFERENCE_DIFFERENTIAL_H

#include "engines.h"
#include "generate.h"

typedef struct tb_case {
    const tb_value *scenario;
    uint64_t seed;
    tb_generated origin;
} tb_case;

// What a differential test compares. Any of them may have to be skipped, and a test that skips much shows little.
typedef enum tb_check {
    TB_CHECK_SCENARIO,     // skipped for best play that the reference or the engine declines
    TB_CHECK_SOLVER,       // skipped if it does not fit
    TB_CHECK_KERNELS,      // skipped for best play that does not fit
    TB_CHECK_ANSWER,       // of one run; skipped if play can reach an error
    TB_CHECK_FIGURE,       // skipped if too few fights give it for any bound to hold
    TB_CHECK_DISTRIBUTION, // skipped likewise, or if it runs past the reference's last value
    TB_CHECK_REPLAYS,      // skipped if sampling fails
    TB_CHECKS,
} tb_check;

typedef struct tb_check_count {
    int made, skipped;
} tb_check_count;

// Plain bytes, so that it can outlive the process that reached it.
typedef struct tb_verdict {
    char mismatch[256];  // the sort of the first disagreement, or empty: a smaller scenario must keep to it
    char evidence[6000]; // the figures on both sides
    char stage[32];      // what was last started, in case it never ends
    bool reference_is_exact, engine_is_exact, reaches_error, varies;
    tb_check_count checks[TB_CHECKS];
} tb_verdict;

void tb_test_differentially(const tb_case *subject, tb_verdict *verdict);

// The same in a child process, so that a crash or a hang is a verdict like any other.
tb_verdict tb_test_in_child(const tb_case *subject, bool quietly);

// Takes parts out of a scenario for as long as the mismatch stays the same, and updates the verdict.
const tb_value *tb_shrink(tb_arena *arena, tb_case subject, tb_verdict *verdict);

// The rest is shared by the files that make up a differential test.
typedef struct tb_differential {
    tb_arena *arena;
    const tb_case *subject;
    const tb_slow_battle *battle;
    tb_slow_figures truth;
    double truth_trials; // INFINITY if exact
    tb_verdict *verdict;
} tb_differential;

// Gives `is_made`.
bool tb_count_check(tb_differential *differential, tb_check check, bool is_made);

// Only the first mismatch is kept, and then all evidence for the same mismatch.
void tb_report_mismatch(tb_differential *differential, const char *mismatch, const char *evidence);
void tb_report_engine_error(tb_differential *differential, const tb_error *error);

// `trials` is INFINITY for an exact answer.
void tb_compare_answer(tb_differential *differential, const tb_value *answer, double trials, bool detail);

void tb_check_replays(tb_differential *differential);

// NaN unless the object has such a number, and "" unless it has such text.
double tb_number_in(const tb_value *object, const char *key);
const char *tb_text_in(const tb_value *object, const char *key);

#endif
