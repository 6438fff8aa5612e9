// What one analysis has seen of the simulators: the version of each, and the first failure. Searches and surveys go on
// past a variant that cannot be played, but a simulator's failure must end the whole analysis, so it is kept here.
// Any thread may call these.
#ifndef TB_MODEL_WITNESS_H
#define TB_MODEL_WITNESS_H

#include "tenbin/simulator.h"

enum { TB_MOST_VERSION_BYTES = 127 };

typedef struct tb_witness tb_witness;

// NULL if there are no simulators.
tb_witness *tb_witness_new(const tb_simulators *simulators, tb_arena *arena);

// The position of that name, or -1 and a failure. `simulators` may be NULL.
int tb_find_simulator(const tb_simulators *simulators, const char *name, const char *path, tb_error *error);

void tb_witness_use(tb_witness *witness, int simulator);

// "" stands for none. One that differs from the last is a failure.
void tb_witness_version(tb_witness *witness, int simulator, const char *version);
void tb_witness_failure(tb_witness *witness, const tb_error *failure);

// False, with the error filled, once there has been a failure.
bool tb_witness_allows(tb_witness *witness, tb_error *error);

// Leaves any failure in the error, or else adds `simulators` to the answer. The witness may be NULL.
void tb_witness_close(tb_witness *witness, tb_arena *arena, tb_value *answer, tb_error *error);

// Always false.
bool tb_fail_mixed_versions(tb_error *error, const char *simulator, const char *first, const char *second);

#endif
