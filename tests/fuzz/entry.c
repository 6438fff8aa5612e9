// libFuzzer's way in, for the target that FUZZ_TARGET names. Requests are mutated as trees, since changed bytes are
// seldom still JSON.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "math/random.h"
#include "json/json.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET tb_fuzz_request
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t room, unsigned seed);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    FUZZ_TARGET((const char *)bytes, length);
    return 0;
}

typedef struct mutation {
    tb_arena *arena;
    uint64_t rng;
} mutation;

static int below(mutation *change, int count)
{
    change->rng = tb_derive(change->rng, 0);
    return (int)(change->rng % (uint64_t)count);
}

static const tb_value *some_part_of(mutation *change, const tb_value *value)
{
    while (value->count && below(change, 4))
        value = value->items[below(change, value->count)];
    return value;
}

static const tb_value *new_leaf(mutation *change, const tb_value *old)
{
    static const double numbers[] = {0, -1, 1, 2, 0.5, 9, 33, 1000, 1e-12, 1e5, 1e9, 0x1p31, 1e15, 1e308, -1e308};
    if (old->type != TB_TEXT || below(change, 8) == 0)
        return below(change, 8) ? tb_number(change->arena, numbers[below(change, TB_COUNT(numbers))]) : tb_null();
    size_t length = strlen(old->text), room = length + 32;
    char *text = TB_ARRAY(change->arena, char, room + 1);
    memcpy(text, old->text, length);
    text[LLVMFuzzerMutate((uint8_t *)text, length, room)] = '\0';
    return tb_text(change->arena, text);
}

// Goes down both trees by the same keys where it can, so that what is grafted on mostly belongs there.
static const tb_value *mutate(mutation *change, const tb_value *value, const tb_value *donor)
{
    if (!value->count)
        return below(change, 3) ? new_leaf(change, value) : some_part_of(change, donor);
    tb_value *copy = tb_copy_shallow(change->arena, value);
    int at = below(change, value->count), kind = below(change, 12);
    if (kind == 0) {
        tb_replace(change->arena, copy, at, value->type == TB_OBJECT ? tb_null() : some_part_of(change, donor));
    } else if (kind == 1 && value->type == TB_LIST) {
        tb_append(change->arena, copy, value->items[at]);
    } else if (kind <= 2 && value->type == TB_OBJECT && donor->type == TB_OBJECT && donor->count) {
        int from = below(change, donor->count);
        if (!tb_get(value, donor->keys[from]))
            tb_put(change->arena, copy, donor->keys[from], donor->items[from]);
    } else {
        const tb_value *twin = value->type == TB_OBJECT ? tb_get(donor, value->keys[at]) : NULL;
        if (!twin && donor->count)
            twin = donor->items[below(change, donor->count)];
        tb_replace(change->arena, copy, at, mutate(change, value->items[at], twin ? twin : donor));
    }
    return copy;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t room, unsigned seed)
{
    mutation change = {tb_arena_new(), seed};
    tb_error error = {0};
    const tb_value *value = tb_json_parse((const char *)first, first_length, change.arena, &error);
    const tb_value *donor = tb_json_parse((const char *)second, second_length, change.arena, &error);
    tb_buffer text = {0};
    if (value && donor)
        tb_json_write(&text, mutate(&change, value, donor));
    size_t length = text.length <= room ? text.length : 0;
    memcpy(out, tb_buffer_text(&text), length);
    tb_buffer_release(&text);
    tb_arena_free(change.arena);
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    bool is_tree = length && bytes[0] == '{' && seed % 16;
    size_t mutated = is_tree ? LLVMFuzzerCustomCrossOver(bytes, length, bytes, length, bytes, room, seed) : 0;
    return mutated ? mutated : LLVMFuzzerMutate(bytes, length, room);
}
