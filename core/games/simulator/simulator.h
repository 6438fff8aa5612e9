// A scenario whose trials are played by a program of the host's. The files of this folder share this.
#ifndef TB_GAMES_SIMULATOR_SIMULATOR_H
#define TB_GAMES_SIMULATOR_SIMULATOR_H

#include "games/simulator/ledger.h"
#include "model/kind.h"

// The member of a scenario that lists the metrics which its request names. Only those, and win_rate, are measures that
// an analysis can steer by. A report shows every other too.
#define TB_NAMED_METRICS "$metrics"

// Small, so that a slow program keeps many threads busy and loses little when a job is resumed.
enum { TB_SIMULATED_BLOCK = 256 };

typedef struct tb_simulated {
    tb_model model;
    const char *name;
    const tb_value *params;
    tb_standing_part ties;
    tb_ledger_field *fields; // one for each measure
    int position;            // among the host's simulators, once it is prepared
} tb_simulated;

// trials.c
void *tb_new_simulated_sampler(const tb_model *model, const tb_runtime *runtime, tb_arena *arena);
bool tb_sample_simulated(const tb_model *model, void *state, const tb_block *block, tb_error *error);
void tb_merge_simulated(const tb_model *model, const tb_runtime *runtime, double *into, const double *more);
bool tb_replay_simulated(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                         const tb_report *report, tb_error *error);

// report.c
void tb_report_simulated(const tb_model *model, const tb_report *report);

#endif
