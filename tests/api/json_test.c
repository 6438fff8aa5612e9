// JSON in and out, with the C library's strtod and printf as the judge of numbers.
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "problem.h"
#include "json/json.h"

static tb_arena *arena;

static const char *written(const tb_value *value)
{
    tb_buffer out = {0};
    tb_json_write(&out, value);
    const char *text = tb_copy_text(arena, out.bytes, out.length);
    tb_buffer_release(&out);
    return text;
}

static const tb_value *parsed(const char *text, size_t length)
{
    tb_error error = {0};
    const tb_value *value = tb_json_parse(text, length, arena, &error);
    assert_string_equal(error.detail, "");
    return value;
}

static void assert_refused(const char *text, size_t length, int status, const char *words)
{
    tb_error error = {0};
    assert_null(tb_json_parse(text, length, arena, &error));
    assert_int_equal(tb_problem_status(&error), status);
    if (!strstr(error.detail, words))
        fail_msg("'%s' does not say '%s'", error.detail, words);
}

#define LITERAL(text) (text), sizeof(text) - 1

static void familiar_numbers_print_as_they_were_typed(void **state)
{
    static const char text[] = "[0,1,-1,0.1,-0.25,139,0.686291104945,0.30000000000000004,0.000001,1e-07,"
                               "9007199254740991,1e+21,5e-324,1.7976931348623157e+308,123456.789]";
    assert_string_equal(written(parsed(LITERAL(text))), text);
}

static int significant_digits(const char *text)
{
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        zeros = *text > '0' ? 0 : zeros + (*text == '0');
    }
    return count - zeros;
}

static void a_number_reads_back_the_same_and_one_digit_fewer_would_not(void **state)
{
    uint64_t rng = 1;
    for (int i = 0; i < 50000; i++) {
        rng = rng * 6364136223846793005U + 1442695040888963407U;
        char text[320];
        snprintf(text, sizeof text, "%.*e", i % 17, ldexp((double)(rng >> 11), i % 101 - 90) * (i % 2 ? 1 : -1));
        double number = strtod(text, NULL);
        const char *ours = written(tb_number(arena, number));
        assert_true(strtod(ours, NULL) == number);
        snprintf(text, sizeof text, "%.*g", significant_digits(ours) - 1, number);
        assert_true(significant_digits(ours) == 1 || strtod(text, NULL) != number);
    }
}

static void text_and_the_order_of_keys_survive(void **state)
{
    static const char text[] = "{\"z\":\"a\\\"b\\\\c\\n\\u001b竜\",\"a\\n\":[true,false,null,{},[]]}";
    assert_string_equal(written(parsed(LITERAL(text))), text);
}

static void an_integer_beyond_64_bits_is_a_number_like_any_other(void **state)
{
    assert_true(parsed(LITERAL("100000000000000000000"))->number == 1e20);
    assert_refused(LITERAL("1e999"), 400, "1.8e308");
}

static void byte_order_marks_and_utf_16_are_read(void **state)
{
    assert_string_equal(written(parsed(LITERAL("\xEF\xBB\xBF[1]"))), "[1]");
    assert_string_equal(parsed(LITERAL("\xFF\xFE\"\0\xDC\x7A\x3D\xD8\x09\xDC\"\0"))->text, "竜🐉");
    assert_string_equal(parsed(LITERAL("\xFE\xFF\0\"\x7A\xDC\0\""))->text, "竜");
    assert_string_equal(written(parsed(LITERAL("[\0]\0"))), "[]");
    assert_string_equal(written(parsed(LITERAL("\0[\0]"))), "[]");
    assert_refused(LITERAL("\xFF\xFE\"\0\x3D\xD8\"\0"), 400, "line 1");
    assert_refused(LITERAL("\xFF\xFE[\0]\0 "), 400, "line 1");
}

static void a_duplicate_key_is_named_however_long(void **state)
{
    assert_refused(LITERAL("{\"hp\": 1,\n \"hp\": 2}"), 400, "line 2, column 5: duplicate key \"hp\"");
    assert_refused(LITERAL("{\"a_rather_long_name_for_a_stat\":1,\"a_rather_long_name_for_a_stat\":2}"), 400,
                   "\"a_rather_long_name_for_a_stat\"");
}

static void a_nul_never_cuts_text_short(void **state)
{
    assert_refused(LITERAL("[\"a\\u0000b\"]"), 400, "NUL");
    assert_refused(LITERAL("{\"a\\u0000b\": 1}"), 400, "NUL");
    assert_refused(LITERAL("[\n 1\0]"), 400, "line 2, column 3");
}

static void common_slips_get_advice(void **state)
{
    assert_refused(LITERAL(""), 400, "empty");
    assert_refused(LITERAL("{'hp': 1}"), 400, "double quotes");
    assert_refused(LITERAL("{hp: 1}"), 400, "double quotes");
    assert_refused(LITERAL("{\"hp\": 1,}"), 400, "remove the comma");
    assert_refused(LITERAL("[1,]"), 400, "remove the comma");
    assert_refused(LITERAL("// boss\n{}"), 400, "comments");
    assert_refused(LITERAL("[\"\x83\x58\"]"), 400, "UTF-8");
}

static void depth_is_limited_but_brackets_in_text_do_not_count(void **state)
{
    char text[130];
    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    assert_int_equal(parsed(text + 1, 128)->count, 1);
    assert_refused(text, 130, 413, "64");
    memset(text, '[', sizeof text);
    text[0] = text[2] = text[129] = '"';
    text[1] = '\\';
    assert_int_equal(strlen(parsed(text, 130)->text), 127);
}

static void values_are_limited_and_an_empty_object_is_one(void **state)
{
    tb_buffer text = {0};
    tb_buffer_print(&text, "[[");
    tb_buffer_repeat(&text, "{ },", TB_JSON_MOST_VALUES - 2);
    tb_buffer_print(&text, "0]]");
    assert_int_equal(parsed(text.bytes + 1, text.length - 2)->count, TB_JSON_MOST_VALUES - 1);
    assert_refused(text.bytes, text.length, 413, "200,000");
    tb_buffer_release(&text);
}

static void a_problem_is_json_even_if_it_quotes_bytes_that_are_not_text(void **state)
{
    tb_buffer out = {0};
    tb_problem_write(&out, &(tb_error){"not_found", "", .detail = "at /\xC0\x80\xED\xA0\x80\"竜"});
    const tb_value *problem = parsed(out.bytes, out.length);
    assert_string_equal(at(problem, "detail")->text, "at /?????\"竜");
    assert_near(at(problem, "status")->number, 404, 0);
    tb_buffer_release(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(familiar_numbers_print_as_they_were_typed),
        cmocka_unit_test(a_number_reads_back_the_same_and_one_digit_fewer_would_not),
        cmocka_unit_test(text_and_the_order_of_keys_survive),
        cmocka_unit_test(an_integer_beyond_64_bits_is_a_number_like_any_other),
        cmocka_unit_test(byte_order_marks_and_utf_16_are_read),
        cmocka_unit_test(a_duplicate_key_is_named_however_long),
        cmocka_unit_test(a_nul_never_cuts_text_short),
        cmocka_unit_test(common_slips_get_advice),
        cmocka_unit_test(depth_is_limited_but_brackets_in_text_do_not_count),
        cmocka_unit_test(values_are_limited_and_an_empty_object_is_one),
        cmocka_unit_test(a_problem_is_json_even_if_it_quotes_bytes_that_are_not_text),
    };
    arena = tb_arena_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tb_arena_free(arena);
    return failures;
}
