// Simulators: programs of the host's that play the trials of a scenario whose kind is "simulator".
#ifndef TENBIN_SIMULATOR_H
#define TENBIN_SIMULATOR_H

#include <stdint.h>

#include "tenbin/error.h"
#include "tenbin/runtime.h"
#include "tenbin/value.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tb_simulation {
    int simulator; // its position among the names
    const tb_value *params;
    const uint32_t *seeds;
    int count; // at least 1
    bool wants_log;
    int batch; // the host's own. It starts as 0, and is kept between calls with the same params on one thread
} tb_simulation;

typedef struct tb_simulators {
    void *context;
    const char *const *names;
    int count;

    // Plays the first of the seeds, and as many more as suits it. Gives an object with a list of their `results`, in
    // order, and perhaps a `version`; or NULL with the error filled. It is called from any thread, and polls the
    // runtime's should_stop while it waits.
    const tb_value *(*play)(void *context, tb_simulation *simulation, const tb_runtime *runtime, tb_arena *arena,
                            tb_error *error);

    // An analysis that used this simulator has failed or was stopped, so the next should start it afresh. May be NULL.
    void (*restart)(void *context, int simulator);
} tb_simulators;

#ifdef __cplusplus
}
#endif

#endif
