// The texts that pass between the steps of chunk.h. Each is lines of JSON, which never holds a line break itself.
//
//   rows      a line for each
//   summary   {"kernel", "columns"}, then the summary of the piece
//   ending    {"rows": how many are known, "columns"}, then the answer without `rows`
#ifndef TB_CHUNK_LINES_H
#define TB_CHUNK_LINES_H

#include "chunk/chunk.h"

void tb_write_json_line(tb_buffer *out, const tb_value *value);

// Reads the first line and moves `text` past it. NULL on failure.
const tb_value *tb_read_json_line(const char **text, tb_arena *arena, tb_error *error);

// Always false.
bool tb_fail_damaged(tb_error *error);

// Turns a buffer's lack of room into the error, in place of any other. True if neither has failed.
bool tb_require_room(const tb_buffer *buffer, tb_error *error);

// Fails if the plan was made by a release whose figures may differ, since one answer must not mix the two.
bool tb_require_same_engine(tb_chunked job, const tb_chunk_plan *plan, tb_error *error);

#endif
