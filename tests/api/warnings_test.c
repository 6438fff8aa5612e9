// Answers that are right by the letter, and would mislead without a warning.
#include "support/check.h"

#include <string.h>

#include "answer.h"
#include "base/text.h"
#include "support/json.h"
#include "json/json.h"

static tb_arena *arena;

// Each warning as "code@path ". The player needs three blows of params.dice one-sided dice, and survives three.
static const char *warnings_of(const char *analysis, const char *fields)
{
    const tb_value *request = json(arena,
                                   "{`scenario`:{`player`:{`hp`:8,`acc`:0.9},`enemy`:{`hp`:6,`acc`:1},"
                                   "`params`:{`dice`:2},`actions`:{`attack`:{`damage`:`roll(params.dice,1)`}}},%s}",
                                   fields);
    tb_buffer body = {0}, out = {0};
    tb_error error = {0};
    tb_json_write(&body, request);
    if (!tb_answer(&(tb_question){analysis, &body, .format = &tb_json_format}, &(tb_runtime){.threads = 1}, &out,
                   &error))
        fail_msg("%s", error.detail);
    const tb_value *warnings = at(json(arena, "%s", tb_buffer_text(&out)), "warnings");
    const char *listed = "";
    for (int i = 0; i < warnings->count; i++)
        listed = tb_format(arena, "%s%s@%s ", listed, at(warnings->items[i], "code")->text,
                           at(warnings->items[i], "path")->text);
    tb_buffer_release(&body);
    tb_buffer_release(&out);
    return listed;
}

static void a_range_that_stops_short_says_so(void **state)
{
    const char *one_point = "`vary`:{`path`:`player.acc`,`from`:0.5,`to`:0.9,`step`:0.5}";
    assert_string_equal(warnings_of("table", one_point), "end_not_reached@vary ");
    assert_string_equal(warnings_of("sensitivity", one_point), "end_not_reached@vary ");
    assert_string_equal(warnings_of("table", "`vary`:{`path`:`player.acc`,`from`:0.3,`to`:0,`step`:0.1}"), "");
}

static void a_nudge_lost_in_rounding_is_not_passed_off_as_no_influence(void **state)
{
    assert_string_equal(warnings_of("sensitivity", "`vary`:{`path`:`params.dice`,`step`:0.2}"),
                        "no_effect@scenario.params.dice ");
    assert_string_equal(warnings_of("sensitivity", "`vary`:`params.dice`"), "");
}

static void a_swing_that_leaves_out_a_value_says_so(void **state)
{
    assert_string_equal(warnings_of("sensitivity", "`vary`:`player.acc`,`by`:1,`metric`:`avg_hp_left`"),
                        "metric_missing@scenario.player.acc ");
}

static void convergence_names_the_fields_it_does_not_use(void **state)
{
    assert_string_equal(warnings_of("convergence", "`sizes`:[10],`seed`:5,`trials`:50"),
                        "unused_field@trials unused_field@seed ");
    assert_string_equal(warnings_of("convergence", "`sizes`:[10]"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_that_stops_short_says_so),
        cmocka_unit_test(a_nudge_lost_in_rounding_is_not_passed_off_as_no_influence),
        cmocka_unit_test(a_swing_that_leaves_out_a_value_says_so),
        cmocka_unit_test(convergence_names_the_fields_it_does_not_use),
    };
    arena = tb_arena_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tb_arena_free(arena);
    return failures;
}
