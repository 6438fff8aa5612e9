// The three formats, on answers written out by hand so that each shape can be shown alone.
#include "support/check.h"

#include <string.h>

#include "base/text.h"
#include "render/format.h"
#include "render/terminal.h"
#include "support/json.h"

static tb_arena *arena;

// `rows` arrive one by one before the answer, as the core hands them over.
static const char *render(const tb_answer_format *format, const char *rows, const char *answer)
{
    tb_buffer out = {0};
    tb_printout report = tb_printout_start(format, NULL, &out);
    const tb_value *list = json(arena, "[%s]", rows);
    for (int i = 0; i < list->count; i++)
        assert_true(tb_printout_row(&report, list->items[i]));
    tb_printout_end(&report, json(arena, "%s", answer));
    const char *text = tb_copy_text(arena, out.bytes, out.length);
    tb_buffer_release(&out);
    return text;
}

static void assert_says(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("no '%s' in:\n%s", words, text);
}

static void rows_that_arrived_early_are_part_of_the_json(void **state)
{
    assert_string_equal(render(&tb_json_format, "{`a`:1},{`a`:2}", "{`exact`:0.5,`rows`:[]}"),
                        "{\"rows\":[{\"a\":1},{\"a\":2}],\"exact\":0.5}\n");
    assert_string_equal(render(&tb_json_format, "", "{`exact`:0.5,`rows`:[]}"), "{\"exact\":0.5,\"rows\":[]}\n");
}

static void a_sheet_has_columns_that_only_later_rows_fill(void **state)
{
    const char *rows = "{`at`:{`hp`:-1},`metrics`:{`win_rate`:0.5},`method`:`exact`},"
                       "{`at`:{`hp`:2},`metrics`:{`win_rate`:0.25},`method`:`sampled`,"
                       "`intervals`:{`win_rate`:[0.2,0.3]}}";
    assert_string_equal(render(&tb_csv_format, rows, "{`rows`:[],`warnings`:[{`code`:`odd`}],`provenance`:{`a`:1}}"),
                        "hp,win_rate,method,win_rate_low,win_rate_high,warnings\r\n"
                        "-1,0.5,exact,,,odd\r\n"
                        "2,0.25,sampled,0.2,0.3,odd\r\n");
}

static void an_axis_named_like_a_metric_keeps_its_own_column(void **state)
{
    assert_string_equal(render(&tb_csv_format, "{`at`:{`win_rate`:`a`},`metrics`:{`win_rate`:1}}", "{}"),
                        "at.win_rate,metrics.win_rate\r\na,1\r\n");
}

static void neither_a_heading_nor_a_cell_starts_a_formula(void **state)
{
    assert_string_equal(render(&tb_csv_format, "{`at`:{`=a`:` +1`,`b`:`x;=1`,`c`:`＝1`,`d`:[1,`q`]}}", "{}"),
                        "'=a,b,c,d\r\n' +1,\"x;=1\",'＝1,\"[1,\"\"q\"\"]\"\r\n");
}

static void an_effect_with_rows_gives_a_line_for_each(void **state)
{
    const char *answer = "{`effects`:[{`name`:`deck`,`swing`:0.5,`rows`:[{`at`:{`deck`:`a`}},{`at`:{`deck`:`b`}}]}]}";
    assert_string_equal(render(&tb_csv_format, "", answer), "name,swing,deck\r\ndeck,0.5,a\r\ndeck,0.5,b\r\n");
}

static void a_table_lines_up_wide_names_and_notes_what_never_varies(void **state)
{
    const char *rows = "{`at`:{`foe`:`竜王`},`metrics`:{`win_rate`:0.1},`method`:`exact`},"
                       "{`at`:{`foe`:`slime`},`metrics`:{`win_rate`:0.25},`method`:`exact`}";
    assert_string_equal(render(&tb_text_format, rows, "{}"), "foe    win_rate\n"
                                                             "竜王     10.00%  ██\n"
                                                             "slime    25.00%  █████\n"
                                                             "In every row: method exact\n");
}

static void only_an_exact_rate_reads_as_certain(void **state)
{
    assert_says(render(&tb_text_format, "", "{`metrics`:{`win_rate`:1},`method`:`exact`}"), " 100%");
    assert_says(render(&tb_text_format, "", "{`metrics`:{`win_rate`:0.999999},`method`:`exact`}"), ">99.99%");
    assert_says(render(&tb_text_format, "", "{`metrics`:{`win_rate`:1e-9},`method`:`exact`}"), "<0.01%");
    assert_says(render(&tb_text_format, "", "{`metrics`:{`win_rate`:0},`method`:`classic`}"), "<0.01%");
    const char *ten_wins = "{`metrics`:{`win_rate`:1},`method`:`sampled`,`intervals`:{`win_rate`:[0.72246,1]}}";
    assert_says(render(&tb_text_format, "", ten_wins), "win_rate  >72.24%");
}

static void a_rate_cut_to_one_does_not_read_as_certain(void **state)
{
    assert_says(render(&tb_text_format, "", "{`metrics`:{`win_rate`:1e-18,`loss_rate`:1},`method`:`exact`}"),
                ">99.99%");
}

static void fields_that_no_format_knows_are_shown(void **state)
{
    const char *answer = "{`luck`:{`spent`:3},`floors`:[{`cleared_rate`:0.5},{`cleared_rate`:0.25}],`grid`:[[7,8]],"
                         "`warnings`:[{`code`:`odd`,`message`:`look here`,`path`:`a.b`}]}";
    const char *text = render(&tb_text_format, "", answer);
    assert_says(text, "luck.spent  3");
    assert_says(text, "floors:\ncleared_rate\n      50.00%\n      25.00%\n");
    assert_says(text, "7  8");
    assert_says(text, "warning: a.b: look here [odd]");
}

#define DETAIL                                                                                                       \
    "`distributions`:{`turns`:{`percentiles`:{`p5`:2,`p50`:3},`histogram`:[{`from`:2,`to`:2,`rate`:0.2},{`from`:3,`" \
    "to`:10,`rate`:0.8}]},`hp_left`:null},"                                                                          \
    "`units`:[{`name`:`=hero`,`survival_rate`:1},{`name`:`rat`,`survival_rate`:0.1}],"                               \
    "`actions`:[{`name`:`bite`,`use_rate`:0.25,`hit_rate`:null}]"

static void detail_reads_as_percentiles_bars_and_tables(void **state)
{
    assert_string_equal(render(&tb_text_format, "", "{`method`:`exact`," DETAIL "}"),
                        "method  exact\n"
                        "\nturns:\n"
                        "p5 2, p50 3\n"
                        "      2  20.00%  █████\n"
                        "3 to 10  80.00%  ████████████████████\n"
                        "\nunits:\n"
                        "name   survival_rate\n"
                        "=hero           100%  ████████████████████\n"
                        "rat           10.00%  ██\n"
                        "\nactions:\n"
                        "name  use_rate  hit_rate\n"
                        "bite    25.00%  -         █████\n");
    assert_says(render(&tb_text_format, "", "{`method`:`exact`,`detail_trials`:50000," DETAIL "}"),
                "=hero            all");
}

static void the_tables_of_detail_share_a_sheet(void **state)
{
    assert_string_equal(render(&tb_csv_format, "", "{" DETAIL "}"),
                        "part,name,survival_rate,use_rate,hit_rate,from,to,rate,distributions.turns.percentiles.p5,"
                        "distributions.turns.percentiles.p50,distributions.hp_left\r\n"
                        "units,'=hero,1,,,,,,2,3,\r\n"
                        "units,rat,0.1,,,,,,2,3,\r\n"
                        "actions,bite,,0.25,,,,,2,3,\r\n"
                        "turns,,,,,2,2,0.2,2,3,\r\n"
                        "turns,,,,,3,10,0.8,2,3,\r\n");
}

static void waves_are_numbered_lines_in_a_result_and_columns_in_a_row(void **state)
{
    const char *result =
        "{`method`:`exact`,`waves`:[{`cleared_rate`:1,`avg_hp_left`:9},{`cleared_rate`:0.1,`avg_hp_left`:2}]}";
    assert_string_equal(render(&tb_text_format, "", result), "method  exact\n"
                                                             "\nwaves:\n"
                                                             "wave  cleared_rate  avg_hp_left\n"
                                                             "   1          100%            9  ████████████████████\n"
                                                             "   2        10.00%            2  ██\n");
    assert_string_equal(render(&tb_text_format, result, "{}"), "method  wave_1.cleared_rate  wave_2.cleared_rate\n"
                                                               "exact                  100%               10.00%\n");
    assert_string_equal(
        render(&tb_csv_format, "{`waves`:[{`cleared_rate`:0.5,`intervals`:{`cleared_rate`:[0.4,0.6]}}]}", "{}"),
        "wave_1.cleared_rate,wave_1.cleared_rate_low,wave_1.cleared_rate_high\r\n0.5,0.4,0.6\r\n");
}

static void a_replay_reads_turn_by_turn_and_is_a_line_an_event_in_a_sheet(void **state)
{
    const char *replay = "{`trial`:4,`log`:[{`turn`:1,`wave`:1,`text`:`A hits.`,`chances`:[`a.crit`]},"
                         "{`turn`:1,`wave`:1,`text`:`@B\\u001b falls.`},{`turn`:1,`wave`:2,`text`:`C comes.`}]}";
    assert_string_equal(render(&tb_text_format, "", replay), "trial  4\n"
                                                             "\nWave 1, turn 1:\n"
                                                             "  A hits.\n"
                                                             "  @B\\u001b falls.\n"
                                                             "\nWave 2, turn 1:\n"
                                                             "  C comes.\n");
    assert_string_equal(render(&tb_csv_format, "", replay), "turn,wave,text,chances,trial\r\n"
                                                            "1,1,A hits.,\"[\"\"a.crit\"\"]\",4\r\n"
                                                            "1,1,'@B\033 falls.,,4\r\n"
                                                            "1,2,C comes.,,4\r\n");
}

static void control_characters_are_spelt_out(void **state)
{
    assert_string_equal(render(&tb_text_format, "", "{`name`:`\\u001b[2J\\n\\u009b\\u202e`}"),
                        "name  \\u001b[2J\\u000a\\u009b\\u202e\n");
    assert_int_equal(tb_terminal_width("e\u0301竜\n"), 1 + 2 + 6);
}

static void every_format_reports_a_lack_of_room(void **state)
{
    const tb_answer_format *formats[] = {&tb_json_format, &tb_csv_format, &tb_text_format};
    for (int i = 0; i < 3; i++) {
        tb_buffer out = {.most = 100};
        tb_printout report = tb_printout_start(formats[i], NULL, &out);
        while (tb_printout_row(&report, json(arena, "{`a`:1}")))
            assert_true(report.rows < 100);
        tb_printout_end(&report, NULL);
        assert_int_equal(out.state, TB_BUFFER_TOO_LONG);
        tb_buffer_release(&out);
    }
}

static void accept_picks_the_best_liked_format(void **state)
{
    assert_ptr_equal(tb_format_accepted(NULL), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("text/html,*/*;q=0.8"), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("application/json, text/plain, */*"), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("text/csv;q=0, "), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("text/csv;q=0.2, text/plain; charset=utf-8"), &tb_text_format);
}

// RFC 9110, section 12.5.1.
static void accept_heeds_wildcards_and_refusals(void **state)
{
    assert_ptr_equal(tb_format_accepted("text/*"), &tb_csv_format);
    assert_ptr_equal(tb_format_accepted("text/*, text/csv;q=0"), &tb_text_format);
    assert_ptr_equal(tb_format_accepted("text/*, text/plain"), &tb_text_format);
    assert_ptr_equal(tb_format_accepted("*/*, text/csv"), &tb_csv_format);
    assert_ptr_equal(tb_format_accepted("text/csv;q=0.1, */*"), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("application/*, text/plain;q=0.9"), &tb_json_format);
    assert_ptr_equal(tb_format_accepted("application/json;q=0, */*"), &tb_csv_format);
    assert_ptr_equal(tb_format_accepted("text/csv ; Q=0.1, text/plain;freq=0;q=.2"), &tb_text_format);
    assert_ptr_equal(tb_format_accepted("text/csv;note=\"\\\";q=0, text/plain\""), &tb_csv_format);
    assert_ptr_equal(tb_format_accepted("image/png"), &tb_json_format);
    assert_ptr_equal(tb_format_accepted(""), &tb_json_format);
    assert_null(tb_format_accepted("application/json;q=0"));
    assert_null(tb_format_accepted("image/png, */*;q=0"));
}

static void a_warning_is_not_hidden_by_one_whose_code_contains_its_own(void **state)
{
    const char *answer = "{`a`:1,`warnings`:[{`code`:`not_met`},{`code`:`met`},{`code`:`not`},{`code`:`met`}]}";
    assert_string_equal(render(&tb_csv_format, "", answer), "a,warnings\r\n1,not_met met not\r\n");
}

// RFC 9110, section 8.3.1.
static void a_media_type_is_the_same_in_any_case(void **state)
{
    assert_ptr_equal(tb_format_accepted("Text/CSV"), &tb_csv_format);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_that_arrived_early_are_part_of_the_json),
        cmocka_unit_test(a_sheet_has_columns_that_only_later_rows_fill),
        cmocka_unit_test(an_axis_named_like_a_metric_keeps_its_own_column),
        cmocka_unit_test(neither_a_heading_nor_a_cell_starts_a_formula),
        cmocka_unit_test(an_effect_with_rows_gives_a_line_for_each),
        cmocka_unit_test(a_table_lines_up_wide_names_and_notes_what_never_varies),
        cmocka_unit_test(only_an_exact_rate_reads_as_certain),
        cmocka_unit_test(a_rate_cut_to_one_does_not_read_as_certain),
        cmocka_unit_test(fields_that_no_format_knows_are_shown),
        cmocka_unit_test(detail_reads_as_percentiles_bars_and_tables),
        cmocka_unit_test(the_tables_of_detail_share_a_sheet),
        cmocka_unit_test(waves_are_numbered_lines_in_a_result_and_columns_in_a_row),
        cmocka_unit_test(a_replay_reads_turn_by_turn_and_is_a_line_an_event_in_a_sheet),
        cmocka_unit_test(control_characters_are_spelt_out),
        cmocka_unit_test(every_format_reports_a_lack_of_room),
        cmocka_unit_test(accept_picks_the_best_liked_format),
        cmocka_unit_test(accept_heeds_wildcards_and_refusals),
        cmocka_unit_test(a_warning_is_not_hidden_by_one_whose_code_contains_its_own),
        cmocka_unit_test(a_media_type_is_the_same_in_any_case),
    };
    arena = tb_arena_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tb_arena_free(arena);
    return failures;
}
