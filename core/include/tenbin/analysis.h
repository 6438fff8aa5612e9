// The analyses. A request and its answer are value trees with the fields that the HTTP API documents.
#ifndef TENBIN_ANALYSIS_H
#define TENBIN_ANALYSIS_H

#include "tenbin/error.h"
#include "tenbin/runtime.h"
#include "tenbin/value.h"
#include "tenbin/version.h"

#ifdef __cplusplus
extern "C" {
#endif

// The name of each analysis in turn, then NULL.
const char *tb_analysis_name(int index);

// Start from tb_analysis_defaults(): later releases may add members at the end. The library is static, and a caller
// is compiled again with the headers of the release that it links.
typedef struct tb_analysis_options {
    // In a table, or rows of any other kind. 0 refuses them all, and INFINITY is no limit.
    double most_cells;

    // Work that would plainly take longer fails with TB_ERROR_USE_A_JOB before it starts. 0 is no limit, like INFINITY.
    double most_seconds;

    // If set, each entry of `rows` is handed over in order as soon as it is known, and the answer's `rows` stays an
    // empty list, so that memory does not grow with a table. It is called on the thread that called tb_analyse.
    // The row lives only during the call. Returning false stops the analysis with TB_ERROR_STOPPED.
    bool (*on_row)(void *context, const tb_value *row);
    void *context;
} tb_analysis_options;

// 100,000 cells, no limit on time, and rows kept in the answer.
tb_analysis_options tb_analysis_defaults(void);

// The answer, with `warnings`, or NULL with the error filled. It lives in `arena` and may share parts of the request.
// `options` and `runtime` may each be NULL, for their defaults.
const tb_value *tb_analyse(const char *name, const tb_value *request, const tb_analysis_options *options,
                           const tb_runtime *runtime, tb_arena *arena, tb_error *error);

#ifdef __cplusplus
}
#endif

#endif
