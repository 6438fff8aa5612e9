// Replays the corpus: each target's starting inputs, and every input that has ever found a fault.
#include <glob.h>
#include <stdio.h>

#include "fuzz/fuzz.h"
#include "support/check.h"

static void replay(const char *pattern, tb_fuzz_target *target)
{
    static char bytes[1 << 18];
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "rb");
        assert_non_null(file);
        size_t length = fread(bytes, 1, sizeof bytes, file);
        assert_true(feof(file) && fclose(file) == 0);
        target(bytes, length);
    }
    globfree(&files);
}

static void every_input_is_answered_or_refused_with_a_reason(void **state)
{
    replay("tests/fuzz/corpus/formula/*", tb_fuzz_formula);
    replay("tests/fuzz/corpus/request/*", tb_fuzz_request);
    replay("tests/fuzz/corpus/path/*", tb_fuzz_path);
    replay("tests/fuzz/corpus/sheet/*", tb_fuzz_sheet);
    replay("tests/fuzz/corpus/project/*", tb_fuzz_project);
    replay("tests/fuzz/corpus/simulator/*", tb_fuzz_simulator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_input_is_answered_or_refused_with_a_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
