// A journal of finished measurements, which a host may lend to an analysis (see tb_runtime).
//
// An analysis is deterministic, so to resume it is to run it again against its journal: what is found there is not
// measured again, and the answer is the same to the last bit. Several workers that each run the same analysis against
// one journal share its measurements between them, and each arrives at the whole answer.
//
// A journal is only a cache. It may forget or refuse any entry, and an entry that is damaged is measured again. A key
// names the release, the variant, the settings and the span of trials, so no entry is ever taken for another's.
#ifndef TENBIN_JOURNAL_H
#define TENBIN_JOURNAL_H

#include <stdbool.h>
#include <stddef.h>

#include "tenbin/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

// A key is this many hexadecimal digits. An entry is a line of printable ASCII, usually of a few hundred bytes.
enum { TB_JOURNAL_KEY_LENGTH = 32 };

// The callbacks are called from any thread that runs a task, and by several at once.
typedef struct tb_journal {
    void *context;

    // A copy in `arena` of the key's entry, or NULL. These two are called for every measurement, up to some ten
    // thousand times a second, so they should work in memory and leave the storing to be done behind them.
    const char *(*find)(void *context, const char *key, tb_arena *arena);

    // Keeps a copy of the entry in place of any that the key had, and ends the caller's claim on the key, if it has
    // one.
    void (*record)(void *context, const char *key, const char *entry);

    // The other three are NULL unless the journal is shared between workers.

    // Asked after `find` has failed, before work that is worth a round trip to a database. True tells the caller to
    // measure: nobody holds the key, or its holder has gone, or this same worker holds it. False says that another
    // worker holds it or has recorded it; the caller then does other work or waits, and tries `find` and `claim` again.
    // So once another worker has recorded the key, `find` must come to see it. If in doubt, answer true.
    bool (*claim)(void *context, const char *key);

    // Ends a claim that will have no entry, because its measurement failed or was stopped.
    void (*release)(void *context, const char *key);

    // Sleeps for some tens of milliseconds at most, when all that is left to do is held by others.
    void (*wait)(void *context);
} tb_journal;

// A journal in memory for one process, which takes no more entries once it holds about `most_bytes`. Never NULL.
tb_journal *tb_memory_journal_new(size_t most_bytes);
void tb_memory_journal_free(tb_journal *journal); // accepts NULL

#ifdef __cplusplus
}
#endif

#endif
