// An analysis cut into chunks that may be run anywhere, in any order and more than once, and put together again as the
// very bytes that a direct request gives. Everything that passes between the steps is UTF-8 text, ready to be stored.
//
//   tb_plan_chunks -> tb_run_chunk, for each -> tb_merger, over the summaries -> tb_result_writer, over the rows
#ifndef TB_CHUNK_CHUNK_H
#define TB_CHUNK_CHUNK_H

#include <stdint.h>

#include "render/format.h"
#include "study/piece.h"
#include "tenbin/runtime.h"

enum { TB_JOB_MOST_CELLS = 10000000, TB_MOST_CHUNKS = 100000, TB_PLAN_ROOM = 128, TB_MOST_TEXT_ROWS = 100000 };

typedef struct tb_chunk_plan {
    int64_t chunks; // at least 1
    int64_t total;  // the progress of all chunks together
    int64_t rows;   // 0 if the answer has no `rows`
    tb_cutting cutting;
    char text[TB_PLAN_ROOM]; // all of this, to be stored
} tb_chunk_plan;

// Checks a request as a direct call would, but plays nothing. The request is JSON with its scenario written out.
// `runtime` may be NULL.
bool tb_plan_chunks(const char *analysis, const char *request, const tb_runtime *runtime, tb_chunk_plan *plan,
                    tb_error *error);

// The plan for a cutting of one's own choice.
tb_chunk_plan tb_plan_for_cutting(tb_cutting cutting);

// The plan that has this text. False if it is no plan's.
bool tb_read_chunk_plan(const char *text, tb_chunk_plan *plan);

typedef struct tb_chunk_extent {
    int64_t progress;
    int64_t first_row, rows;
} tb_chunk_extent;

// Chunks are numbered from 0.
tb_chunk_extent tb_extent_of_chunk(const tb_chunk_plan *plan, int64_t chunk);
int64_t tb_chunk_of_row(const tb_chunk_plan *plan, int64_t row);

typedef struct tb_chunked {
    const char *analysis, *request;
    const char *plan; // its text
} tb_chunked;

// With a journal in the runtime, a chunk that was stopped resumes, and `cutting.workers` may run it together.
// Fills two empty buffers: `rows`, which may stay empty, and `summary`, which is small unless the chunk is the only
// one. Of several chunks that fail, the lowest has the error that a direct call gives.
bool tb_run_chunk(tb_chunked job, int64_t chunk, const tb_runtime *runtime, tb_buffer *rows, tb_buffer *summary,
                  tb_error *error);

// Makes the job's ending, which is all of its result but the rows, from the summaries of chunks 0, 1, 2 and so on.
typedef struct tb_merger tb_merger;

// Never NULL. Any failure is kept for tb_merger_end. The job's texts must outlive the merger.
tb_merger *tb_merger_new(tb_chunked job);
void tb_merger_add(tb_merger *merger, const char *summary);

// Fills the empty buffer and frees the merger. It samples nothing. If only the first chunks were added, or none, the
// ending is that of an unfinished job: it says "partial": true, and serves to page the rows of those chunks.
bool tb_merger_end(tb_merger *merger, tb_buffer *ending, tb_error *error);

// Frees a merger that is not to be ended. NULL is allowed.
void tb_merger_free(tb_merger *merger);

// Writes a result a chunk at a time:
//
//   for (int64_t chunk; (chunk = tb_result_wants(writer)) >= 0;)
//       tb_result_add(writer, load_rows(chunk), out, error);
//   tb_result_end(writer, out, error);
//
// Each call appends to `out`, which may be sent and emptied in between.
typedef struct tb_result_writer tb_result_writer;

typedef struct tb_page {
    int64_t offset, limit; // of rows; a negative limit is none
} tb_page;

// Copies what it needs. NULL, with the error filled, if the page is text of more than TB_MOST_TEXT_ROWS rows.
tb_result_writer *tb_result_writer_new(tb_chunked job, const char *ending, const tb_answer_format *format, tb_page page,
                                       tb_error *error);

// The chunk whose rows come next, or -1 if only the end is left. It is always one whose summary went into the ending.
int64_t tb_result_wants(const tb_result_writer *writer);
bool tb_result_add(tb_result_writer *writer, const char *rows, tb_buffer *out, tb_error *error);
bool tb_result_end(tb_result_writer *writer, tb_buffer *out, tb_error *error);

// NULL is allowed.
void tb_result_writer_free(tb_result_writer *writer);

#endif
