// Errors as RFC 9457 problems.
#ifndef TB_API_PROBLEM_H
#define TB_API_PROBLEM_H

#include "buffer.h"
#include "tenbin/error.h"

int tb_problem_status(const tb_error *error);
const char *tb_error_in(tb_arena *arena, const tb_error *error, tb_language language); // its detail
void tb_problem_write(tb_buffer *out, const tb_error *error);

// That there is no memory to spare for `what`, such as "this sheet". Always false.
bool tb_fail_no_memory(tb_error *error, const char *what);

#endif
