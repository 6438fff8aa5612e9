// What the library borrows from its host: threads, a way to be stopped, someone to tell of progress, a journal and
// simulators.
#ifndef TENBIN_RUNTIME_H
#define TENBIN_RUNTIME_H

#include <stdbool.h>

#include "tenbin/journal.h"

#ifdef __cplusplus
extern "C" {
#endif

// Every kernel gives the same figures to the last bit; they differ in speed alone. Later releases may add more.
typedef enum tb_kernel { TB_KERNEL_SCALAR, TB_KERNEL_BASELINE, TB_KERNEL_AVX2, TB_KERNEL_AVX512 } tb_kernel;

tb_kernel tb_kernel_best(void);
bool tb_kernel_available(tb_kernel kernel);
const char *tb_kernel_name(tb_kernel kernel);

typedef void tb_task(void *data, int index);

// Start from tb_runtime_defaults(): later releases may add members at the end. The library is static, and a caller
// is compiled again with the headers of the release that it links.
// Any callback may be NULL. All but `run` are called from whichever thread runs a task.
typedef struct tb_runtime {
    void *context;
    tb_kernel kernel;
    int threads; // how many tasks `run` can have under way at once

    // Runs task(data, 0) to task(data, count - 1), in any order and on any threads, and returns when all have ended.
    // A task never calls it again.
    void (*run)(void *context, tb_task *task, void *data, int count);

    // Polled at least every few milliseconds of work. Once true it must stay true.
    bool (*should_stop)(void *context);

    // `done` never falls and may be fractional, and reaches `total`, which is fixed, when the answer is ready.
    void (*progress)(void *context, double done, double total);

    // Under a time limit (most_seconds), told of each share of the work as it is done, so that the host can foresee
    // the end. The shares add up to about 1, though a search only guesses its length, and one that may end at any
    // moment tells of none. `is_even` says that equal shares are equal work.
    void (*share_done)(void *context, double share, bool is_even);

    // Where finished measurements are kept, so that the analysis can be resumed or shared. NULL keeps none.
    const tb_journal *journal;

    const struct tb_simulators *simulators; // see tenbin/simulator.h; NULL if there are none
    struct tb_witness *witness;             // the library's own; leave it NULL
} tb_runtime;

// The calling thread alone, the best kernel, and no stopping.
tb_runtime tb_runtime_defaults(void);

#ifdef __cplusplus
}
#endif

#endif
