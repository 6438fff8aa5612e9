// The generator against its authors' own library, Random123.
#include <Random123/threefry.h>

#include "math/random.h"
#include "support/check.h"

static uint64_t expect_the_librarys_bits(uint64_t key, uint32_t x, uint32_t y)
{
    threefry2x32_ctr_t counter = {{x, y}};
    threefry2x32_key_t halves = {{(uint32_t)key, (uint32_t)(key >> 32)}};
    threefry2x32_ctr_t words = threefry2x32_R(13, counter, halves);
    uint64_t bits = (uint64_t)words.v[0] << 32 | words.v[1];
    assert_int_equal(tb_random_bits(key, x, y), bits);
    return bits;
}

static void the_generator_is_threefry_with_13_rounds(void **state)
{
    uint64_t key = expect_the_librarys_bits(0, 0, 0), counter = expect_the_librarys_bits(~0ULL, ~0U, ~0U);
    for (int i = 0; i < 10000; i++) {
        uint64_t next = expect_the_librarys_bits(key, (uint32_t)counter, (uint32_t)(counter >> 32));
        key = counter;
        counter = next;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_generator_is_threefry_with_13_rounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
