// What made an answer: enough to run it again, and to tell why two answers differ.
#ifndef TB_API_PROVENANCE_H
#define TB_API_PROVENANCE_H

#include "tenbin/runtime.h"
#include "tenbin/value.h"
#include "tenbin/version.h"

const char *tb_engine_commit(void);

// The analysis's answer with `provenance`, into which its `simulators` move.
tb_value *tb_with_provenance(const tb_value *answer, const tb_value *request, tb_kernel kernel, tb_arena *arena);

#endif
