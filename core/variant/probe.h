// A probe holds the model of one variant of a scenario, and moves to the next variant as cheaply as it can.
#ifndef TB_VARIANT_PROBE_H
#define TB_VARIANT_PROBE_H

#include "variant/path.h"

// The player that a model with learned units has been given (see measure/learning.h).
typedef struct tb_seated {
    bool has_player;
    uint64_t key[2];
    double fights; // of its training
    bool is_improving;
    uint64_t asked; // a hash of the coaching under which it was learnt for this very fight, or 0
} tb_seated;

// Start one with `scenario` and `options` alone. It belongs to one thread at a time.
typedef struct tb_probe {
    const tb_value *scenario;
    tb_model_options options;
    tb_model *model;    // NULL before the first move and after a failed one
    tb_arena *arena;    // holds the changed scenario and `changes`
    tb_changes changes; // those that the model stands at
    bool adjusted;      // moved since it was compiled, which only exact answers allow for
    bool prepared;
    tb_seated seated;
    struct tb_parse_cache *parse_cache; // from its second model on
} tb_probe;

// The places and values of the changes must outlive the probe; the list need not.
bool tb_probe_move(tb_probe *probe, tb_changes changes, tb_error *error);

// Makes the model fit for sampling.
bool tb_probe_prepare(tb_probe *probe, const tb_runtime *runtime, tb_error *error);

void tb_probe_close(tb_probe *probe);

// Adds to a failure which variant it was met in. Always false.
bool tb_blame(tb_changes changes, tb_error *error);

#endif
