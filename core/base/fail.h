// Raising errors and collecting warnings.
#ifndef TB_BASE_FAIL_H
#define TB_BASE_FAIL_H

#include "base/message.h"
#include "tenbin/error.h"
#include "tenbin/runtime.h"
#include "tenbin/value.h"

// Records the failure unless there is one already. Always false, so that a caller can `return tb_fail(...)`.
// The format is a message's id. To give another error as the cause, pass its `message` for a %s.
bool tb_fail(tb_error *error, const char *code, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// "no `what` 'name'; did you mean ...?", with the code "unknown_name".
bool tb_fail_unknown(tb_error *error, const char *path, const char *what, const char *name, const char *const *known,
                     int count);

// False, with TB_ERROR_STOPPED, once the runtime wants the work to stop.
bool tb_may_continue(const tb_runtime *runtime, tb_error *error);

// Appends {code, message, path} to a list. The texts are copied. The message is from tb_message or TB_PHRASE.
void tb_warn(tb_arena *arena, tb_value *warnings, const char *code, const char *path, const char *message);

#endif
