// An error says where it is, what is wrong and what would work.
#ifndef TENBIN_ERROR_H
#define TENBIN_ERROR_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Start one as {0}. The first failure stays; later ones are its consequences and are dropped. All text is UTF-8.
typedef struct tb_error {
    char code[32]; // empty while nothing has failed
    char path[256];
    char detail[768];   // in English
    char message[2048]; // the library's own: the detail as an id with arguments, for translation. Not UTF-8
} tb_error;

// The codes that callers act on. Others ("invalid_value", "unknown_name" and so on) are for people.
#define TB_ERROR_STOPPED "stopped"               // the runtime's should_stop, or on_row, said so
#define TB_ERROR_NOT_EXACT "not_exact"           // no exact answer fits the budget; sampling would work
#define TB_ERROR_OPTIMAL "optimal_needs_exact"   // best play is too large to solve, so it cannot be sampled either
#define TB_ERROR_USE_A_JOB "use_a_job"           // the work would take longer than most_seconds
#define TB_ERROR_NOT_TRANSLATED "not_translated" // an import left out something that this fight may depend on
#define TB_ERROR_SIMULATOR "simulator_failed"    // a simulator gave no results, or wrong ones
#define TB_ERROR_NOT_REPEATABLE "simulator_not_repeatable" // it gave one seed two results

bool tb_failed(const tb_error *error);
bool tb_failed_with(const tb_error *error, const char *code);

#ifdef __cplusplus
}
#endif

#endif
