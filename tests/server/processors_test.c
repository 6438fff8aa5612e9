// CPU quotas, read from a folder laid out as the kernel's is.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "store/sqlite.h"
#include "support/check.h"
#include "system/processors.h"

static void write_file(const char *folder, const char *name, const char *text, tb_arena *arena)
{
    assert_true(tb_make_folder(folder, &(tb_error){0}));
    FILE *file = fopen(tb_format(arena, "%s/%s", folder, name), "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void the_tightest_quota_above_a_group_counts(void **state)
{
    static const char *const made[] = {"a/b/cpu.max",           "a/b", "a/cpu.max", "a", "cpu/cpu.cfs_quota_us",
                                       "cpu/cpu.cfs_period_us", "cpu", ""};
    tb_arena *arena = tb_arena_new();
    char mount[] = "/tmp/tenbin-groups-XXXXXX";
    assert_non_null(mkdtemp(mount));
    write_file(tb_format(arena, "%s/a/b", mount), "cpu.max", "max 100000\n", arena);
    assert_true(isinf(tb_processor_quota(mount, "/a/b")));
    write_file(tb_format(arena, "%s/a", mount), "cpu.max", "250000 100000\n", arena);
    assert_true(tb_processor_quota(mount, "/a/b") == 3);
    write_file(tb_format(arena, "%s/cpu", mount), "cpu.cfs_quota_us", "50000\n", arena);
    write_file(tb_format(arena, "%s/cpu", mount), "cpu.cfs_period_us", "100000\n", arena);
    assert_true(tb_processor_quota(mount, "") == 1);
    for (size_t i = 0; i < sizeof made / sizeof *made; i++)
        assert_int_equal(remove(tb_format(arena, "%s/%s", mount, made[i])), 0);
    tb_arena_free(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_quota_above_a_group_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
