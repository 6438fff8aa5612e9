// The `records` analysis of a sheet, which may be far larger than any request.
#ifndef TB_SHEET_RECORDS_H
#define TB_SHEET_RECORDS_H

#include "buffer.h"
#include "sheet/options.h"
#include "tenbin/error.h"
#include "tenbin/runtime.h"
#include "tenbin/value.h"

// Whether the body is meant as JSON: it starts with a bracket, in any encoding.
bool tb_looks_like_json(const tb_buffer *body);

// The answer, with `warnings`, or NULL with the error filled.
const tb_value *tb_sum_up_sheet(const tb_buffer *sheet, const tb_sheet_options *options, const tb_runtime *runtime,
                                tb_arena *arena, tb_error *error);

#endif
