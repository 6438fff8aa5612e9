#include "buffer.h"
#include "base/message.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 4096,
    UNCOUNTED = 64 * 1024, // so that small requests and error replies go through when large ones hold the allowance
};

static size_t counted(size_t capacity)
{
    return capacity > UNCOUNTED ? capacity : 0;
}

static void give_back(tb_allowance *allowance, size_t bytes)
{
    if (allowance && bytes)
        atomic_fetch_sub(&allowance->used, bytes);
}

static bool draw(tb_allowance *allowance, size_t bytes)
{
    if (!allowance || !bytes || atomic_fetch_add(&allowance->used, bytes) + bytes <= allowance->most)
        return true;
    give_back(allowance, bytes);
    return false;
}

static bool grow(tb_buffer *buffer, size_t needed)
{
    size_t capacity = needed < FIRST_CAPACITY ? FIRST_CAPACITY : needed + needed / 2;
    if (buffer->most && capacity > buffer->most)
        capacity = buffer->most + 1;
    size_t added = counted(capacity) - counted(buffer->capacity);
    if (!draw(buffer->allowance, added))
        return false;
    char *bytes = realloc(buffer->bytes, capacity);
    if (!bytes) {
        give_back(buffer->allowance, added);
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void tb_buffer_write(tb_buffer *buffer, const void *bytes, size_t length)
{
    if (buffer->state != TB_BUFFER_SOUND)
        return;
    size_t total = buffer->length + length;
    if (buffer->most && total > buffer->most) {
        buffer->state = TB_BUFFER_TOO_LONG;
    } else if (total >= buffer->capacity && !grow(buffer, total + 1)) {
        buffer->state = TB_BUFFER_NO_MEMORY;
    } else {
        memcpy(buffer->bytes + buffer->length, bytes, length);
        buffer->bytes[total] = '\0';
        buffer->length = total;
    }
}

void tb_buffer_print(tb_buffer *buffer, const char *text)
{
    tb_buffer_write(buffer, text, strlen(text));
}

void tb_buffer_repeat(tb_buffer *buffer, const char *text, int times)
{
    for (int i = 0; i < times; i++)
        tb_buffer_print(buffer, text);
}

const char *tb_buffer_text(const tb_buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void tb_buffer_release(tb_buffer *buffer)
{
    give_back(buffer->allowance, counted(buffer->capacity));
    free(buffer->bytes);
    *buffer = (tb_buffer){.most = buffer->most, .allowance = buffer->allowance, .language = buffer->language};
}

void tb_buffer_release_into(tb_buffer *buffer, tb_buffer *owner)
{
    if (owner->state == TB_BUFFER_SOUND)
        owner->state = buffer->state;
    tb_buffer_release(buffer);
}

void tb_buffer_say(tb_buffer *buffer, const char *text)
{
    tb_arena *arena = tb_has_message(text) ? tb_arena_new() : NULL;
    tb_buffer_print(buffer, tb_translate(arena, text, buffer->language));
    tb_arena_free(arena);
}
