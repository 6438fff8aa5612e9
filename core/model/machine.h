// Solving and sampling for any kind of game that compiles to a program. The program's outputs are the model's measures.
#ifndef TB_MODEL_MACHINE_H
#define TB_MODEL_MACHINE_H

#include "backend/learner/network.h"
#include "backend/sampler/schedule.h"
#include "backend/solver/strategy.h"
#include "ir/builder.h"
#include "model/model.h"

// Adds what a note says to a model's counters.
typedef void tb_counting(const void *context, int what, const double *figures, double weight, double *counters);

// Start it as {0}.
typedef struct tb_machine {
    tb_arena *arena; // holds the program and all made from it
    tb_builder builder;
    const tb_schedule *schedule;
    const tb_program *played; // instead of a schedule, where there are choices to make
    tb_strategy strategy;     // for that program
    tb_network *network;      // that plays the learned units, if there are any
    bool is_for_training;     // set before it is prepared
    int audience;             // whose notes are wanted
    tb_counting *count;       // NULL if there are no counters
    const void *context;
} tb_machine;

// Drops any earlier program, and gives the builder with which to write the next.
tb_builder *tb_machine_begin(tb_machine *machine, tb_error *error);
void tb_machine_release(tb_machine *machine);

bool tb_machine_solve(const tb_machine *machine, tb_model *model, tb_effort effort, const tb_runtime *runtime,
                      tb_figure *figures, double *counters, tb_error *error);

bool tb_machine_prepare(tb_machine *machine, const tb_runtime *runtime, tb_error *error);
void *tb_machine_new_sampler(const tb_machine *machine, const tb_runtime *runtime, tb_arena *arena);
bool tb_machine_sample(const tb_machine *machine, void *sampler, const tb_block *block, tb_error *error);

bool tb_machine_replay(const tb_machine *machine, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                       tb_listener notes, tb_error *error);

// From the probability that a measure is given, and its expected value times that.
tb_figure tb_exact_figure(double chance, double sum, tb_measure_kind kind);

#endif
