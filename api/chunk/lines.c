#include "chunk/lines.h"

#include <string.h>

#include "base/fail.h"
#include "problem.h"
#include "json/json.h"

void tb_write_json_line(tb_buffer *out, const tb_value *value)
{
    out->language = TB_UNDECIDED;
    tb_json_write(out, value);
    tb_buffer_print(out, "\n");
}

bool tb_fail_damaged(tb_error *error)
{
    return tb_fail(error, "conflict", "", "what is stored of this job cannot be read; run it again");
}

const tb_value *tb_read_json_line(const char **text, tb_arena *arena, tb_error *error)
{
    const char *line = *text, *end = strchr(line, '\n');
    const tb_value *value = end ? tb_json_read_back(line, (size_t)(end - line), arena, &(tb_error){0}) : NULL;
    if (value)
        *text = end + 1;
    else
        tb_fail_damaged(error);
    return value;
}

bool tb_require_room(const tb_buffer *buffer, tb_error *error)
{
    if (buffer->state == TB_BUFFER_SOUND)
        return !tb_failed(error);
    *error = (tb_error){0};
    if (buffer->state == TB_BUFFER_TOO_LONG)
        return tb_fail(error, "limit_exceeded", "",
                       "a part of the answer is larger than %zu MiB; ask for fewer rows at a time", buffer->most >> 20);
    return tb_fail_no_memory(error, TB_PHRASE("this answer"));
}
