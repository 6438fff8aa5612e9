// How far an analysis has come. Work is counted in results, a result being one variant measured to its full trials.
// The analysis says how many are left, and the executor counts them off block by block, from any thread.
#ifndef TB_MEASURE_METER_H
#define TB_MEASURE_METER_H

#include <stdatomic.h>

#include "tenbin/runtime.h"

// The kinds of work whose speed is noted, so that only slow work is claimed in a shared journal.
typedef enum tb_work_kind {
    TB_WORK_SOLVING,
    TB_WORK_SAMPLING,
    TB_WORK_BUNDLE,
    TB_WORK_LEARNING,
    TB_WORK_KINDS
} tb_work_kind;

typedef struct tb_meter {
    const tb_runtime *runtime;
    struct tb_meter *whole; // of which this is a part; NULL for the request's own, which tells the host
    double total;           // that the host is told of
    double share;           // of the request's work that one result is, for `share_done`; 0 tells of none
    double each;            // what one result adds to `done`
    double most;            // that `done` counts for
    _Atomic double done;
    _Atomic double highest; // that `done` has been; only a rise in this is passed on
    atomic_bool is_telling;
    double began;                          // by tb_seconds_now, if there is a journal
    _Atomic double seconds[TB_WORK_KINDS]; // that the latest solution, trial or bundle took; 0 if there has been none
} tb_meter;

// Starts that of an analysis, which is one result of `whole` unless that is NULL.
void tb_meter_start(tb_meter *meter, const tb_runtime *runtime, tb_meter *whole);

// Starts one that passes on its results to `whole`, for work that may be begun again and must not count twice.
void tb_meter_start_part(tb_meter *part, tb_meter *whole);
void tb_meter_begin_again(tb_meter *part);

// Spreads the rest of the way over so many results. It is not called while tasks are running.
void tb_meter_expect(tb_meter *meter, double results);

// Counts so many results, or a part of one, each of which has that weight.
void tb_meter_add(tb_meter *meter, double results, double weight);

// Only this brings it to the very end.
void tb_meter_finish(tb_meter *meter);

// The request's own.
tb_meter *tb_meter_root(tb_meter *meter);

// For deciding when to write to the journal, which changes no answer.
double tb_seconds_now(void);

#endif
