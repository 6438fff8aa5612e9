#include "support/check.h"

#include "buffer.h"

static void a_buffer_takes_exactly_its_limit(void **state)
{
    tb_buffer buffer = {.most = 10000};
    tb_buffer_repeat(&buffer, "x", 10000);
    assert_int_equal(buffer.state, TB_BUFFER_SOUND);
    tb_buffer_print(&buffer, "x");
    assert_int_equal(buffer.state, TB_BUFFER_TOO_LONG);
    assert_int_equal(buffer.length, 10000);
    tb_buffer_release(&buffer);
}

static void large_buffers_share_an_allowance_and_small_ones_always_fit(void **state)
{
    tb_allowance allowance = {.most = 1000000};
    tb_buffer first = {.allowance = &allowance}, second = first, small = first;
    tb_buffer_repeat(&first, "0123456789", 60000);
    tb_buffer_repeat(&second, "0123456789", 60000);
    tb_buffer_repeat(&small, "0123456789", 4000);
    assert_int_equal(first.state, TB_BUFFER_SOUND);
    assert_int_equal(second.state, TB_BUFFER_NO_MEMORY);
    assert_int_equal(small.state, TB_BUFFER_SOUND);

    tb_buffer_release_into(&second, &small);
    assert_int_equal(small.state, TB_BUFFER_NO_MEMORY);
    tb_buffer_release(&first);
    tb_buffer_release(&small);
    assert_int_equal(allowance.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_takes_exactly_its_limit),
        cmocka_unit_test(large_buffers_share_an_allowance_and_small_ones_always_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
