// Bytes that grow as they are written, up to a limit. A buffer that cannot grow remembers why and ignores further
// writes, so a writer checks once, at the end.
#ifndef TB_API_BUFFER_H
#define TB_API_BUFFER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "language.h"

// Memory that many buffers on many threads draw from.
typedef struct tb_allowance {
    atomic_size_t used;
    size_t most;
} tb_allowance;

typedef enum tb_buffer_state { TB_BUFFER_SOUND, TB_BUFFER_TOO_LONG, TB_BUFFER_NO_MEMORY } tb_buffer_state;

// Start one as {0}, or with `most` and `allowance` set.
typedef struct tb_buffer {
    char *bytes; // NULL until the first write, and then always followed by a NUL
    size_t length, capacity;
    size_t most;             // 0 for no limit
    tb_allowance *allowance; // may be NULL
    tb_buffer_state state;
    tb_language language; // of its reader
} tb_buffer;

void tb_buffer_write(tb_buffer *buffer, const void *bytes, size_t length);
void tb_buffer_print(tb_buffer *buffer, const char *text);
void tb_buffer_repeat(tb_buffer *buffer, const char *text, int times);

// Prints text that may hold messages, in the buffer's language.
void tb_buffer_say(tb_buffer *buffer, const char *text);

// What has been written, never NULL.
const char *tb_buffer_text(const tb_buffer *buffer);

// Leaves the buffer empty and sound, with its limits and language as they were.
void tb_buffer_release(tb_buffer *buffer);

// Releases a buffer that served to fill `owner`, which inherits any failure.
void tb_buffer_release_into(tb_buffer *buffer, tb_buffer *owner);

#endif
