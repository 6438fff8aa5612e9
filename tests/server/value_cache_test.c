// The cache of published values: never stale, and bounded.
#include "documents/cache.h"
#include "support/check.h"

static tb_snapshot snapshot_of(const char *name, int64_t version)
{
    tb_arena *arena = tb_arena_new();
    tb_arena_allocate(arena, 100000, 1);
    return (tb_snapshot){arena, name, .version = version};
}

static void keep(tb_value_cache *cache, const char *name, int64_t version)
{
    tb_snapshot_release(tb_value_cache_keep(cache, snapshot_of(name, version), tb_value_cache_edition(cache, name)));
}

static int64_t cached_version(tb_value_cache *cache, const char *name)
{
    const tb_snapshot *found = tb_value_cache_find(cache, name);
    int64_t version = found ? found->version : 0;
    tb_snapshot_release(found);
    return version;
}

static void what_was_read_before_a_drop_is_not_kept(void **state)
{
    static const char *const dropped[] = {"live", NULL};
    for (int i = 0; i < 2; i++) {
        tb_value_cache *cache = tb_value_cache_new(SIZE_MAX);
        uint64_t edition = tb_value_cache_edition(cache, "live");
        tb_value_cache_drop(cache, dropped[i]);
        tb_snapshot_release(tb_value_cache_keep(cache, snapshot_of("live", 1), edition));
        assert_int_equal(cached_version(cache, "live"), 0);
        keep(cache, "live", 2);
        assert_int_equal(cached_version(cache, "live"), 2);
        tb_value_cache_free(cache);
    }
}

static void a_snapshot_in_use_outlives_its_drop(void **state)
{
    tb_value_cache *cache = tb_value_cache_new(SIZE_MAX);
    keep(cache, "live", 1);
    keep(cache, "staging", 7);
    const tb_snapshot *held = tb_value_cache_find(cache, "live");
    tb_value_cache_drop(cache, "live");
    assert_int_equal(cached_version(cache, "live"), 0);
    assert_int_equal(cached_version(cache, "staging"), 7);
    assert_int_equal(held->version, 1);
    tb_snapshot_release(held);
    tb_value_cache_free(cache);
}

static void the_set_fetched_longest_ago_makes_room(void **state)
{
    tb_value_cache *cache = tb_value_cache_new(SIZE_MAX);
    const tb_snapshot *sample = tb_value_cache_keep(cache, snapshot_of("a", 1), 0);
    size_t bytes = tb_arena_size(sample->arena);
    tb_snapshot_release(sample);
    tb_value_cache_free(cache);
    cache = tb_value_cache_new(2 * bytes);
    keep(cache, "a", 1);
    keep(cache, "b", 2);
    assert_int_equal(cached_version(cache, "a"), 1);
    keep(cache, "c", 3);
    assert_int_equal(cached_version(cache, "a"), 1);
    assert_int_equal(cached_version(cache, "b"), 0);
    assert_int_equal(cached_version(cache, "c"), 3);
    tb_value_cache_free(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_read_before_a_drop_is_not_kept),
        cmocka_unit_test(a_snapshot_in_use_outlives_its_drop),
        cmocka_unit_test(the_set_fetched_longest_ago_makes_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
