#include "formula/parse_cache.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "math/random.h"

// A cache that is full, or a slot that is taken, only means parsing again.
enum { SLOTS = 1024, MOST_PROBES = 8, MOST_BYTES = 2 << 20 };

struct tb_parse_cache {
    tb_arena *arena;
    const tb_formula *slots[SLOTS];
};

tb_parse_cache *tb_parse_cache_new(void)
{
    tb_arena *arena = tb_arena_new();
    tb_parse_cache *cache = TB_NEW(arena, tb_parse_cache);
    cache->arena = arena;
    return cache;
}

void tb_parse_cache_free(tb_parse_cache *cache)
{
    tb_arena_free(cache ? cache->arena : NULL);
}

// The slot that holds the source, or else an empty one, or else NULL.
static const tb_formula **find_slot(tb_parse_cache *cache, const char *source)
{
    uint64_t hash = tb_derive(tb_hash_text(0, source), 0);
    for (uint64_t probe = 0; probe < MOST_PROBES; probe++) {
        const tb_formula **slot = &cache->slots[(hash + probe) % SLOTS];
        if (!*slot || tb_same_text((*slot)->source, source))
            return slot;
    }
    return NULL;
}

const tb_formula *tb_read_cached_formula(tb_parse_cache *cache, tb_field field)
{
    bool may_keep = cache && tb_field_is(field, TB_TEXT) && !tb_failed(field.error) &&
                    strlen(field.value->text) <= TB_LONGEST_FORMULA;
    const tb_formula **slot = may_keep ? find_slot(cache, field.value->text) : NULL;
    if (!slot || (!*slot && tb_arena_size(cache->arena) > MOST_BYTES))
        return tb_read_formula(field);
    const tb_formula *known = *slot;
    if (!known) {
        tb_value source = {.type = TB_TEXT};
        source.text = tb_copy_text(cache->arena, field.value->text, strlen(field.value->text));
        known = tb_read_formula((tb_field){&source, field.path, cache->arena, field.error});
        *slot = !tb_failed(field.error) && known->source == source.text ? known : NULL; // a number keeps no source
    }
    tb_formula formula = {known->root, known->source, field.path};
    return tb_arena_copy(field.arena, &formula, 1, sizeof formula);
}
