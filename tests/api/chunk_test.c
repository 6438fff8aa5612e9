// However an analysis is cut, its chunks must give the bytes, or the error, of a direct call.
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "answer.h"
#include "base/memory.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "support/check.h"
#include "json/json.h"

#define DUEL                                                                                                     \
    "\"scenario\":{\"player\":{\"hp\":100,\"atk\":12,\"acc\":0.9,\"crit\":0.1},\"enemy\":{\"hp\":140,\"atk\":9," \
    "\"acc\":0.85}}"
#define SWEEP "{" DUEL ",\"vary\":{\"path\":\"enemy.hp\",\"from\":101,\"to\":110}}"

enum { MOST_STORED = 512 };

static const tb_answer_format *const formats[] = {&tb_json_format, &tb_csv_format, &tb_text_format};
static const tb_page all_rows = {0, -1};

typedef struct stored_job {
    tb_chunk_plan plan;
    tb_chunked texts;
    tb_buffer rows[MOST_STORED], ending;
    tb_error error;
} stored_job;

// Runs the first `chunks` of a cut into `size` units each; 0 stands for all chunks, and for the planned size.
static stored_job *run_job(tb_arena *arena, const char *analysis, const char *request, int64_t size, int64_t chunks)
{
    stored_job *job = TB_NEW(arena, stored_job);
    if (!tb_plan_chunks(analysis, request, NULL, &job->plan, &job->error))
        return job;
    job->plan.cutting.units_a_piece = size ? size : job->plan.cutting.units_a_piece;
    job->plan = tb_plan_for_cutting(job->plan.cutting);
    assert_in_range(job->plan.chunks, 1, MOST_STORED);
    job->texts = (tb_chunked){analysis, request, job->plan.text};
    tb_runtime runtime = tb_runtime_defaults();
    tb_merger *merger = tb_merger_new(job->texts);
    for (int64_t chunk = 0; chunk < (chunks ? chunks : job->plan.chunks) && !tb_failed(&job->error); chunk++) {
        tb_buffer summary = {0};
        if (tb_run_chunk(job->texts, chunk, &runtime, &job->rows[chunk], &summary, &job->error))
            tb_merger_add(merger, tb_buffer_text(&summary));
        tb_buffer_release(&summary);
    }
    tb_merger_end(merger, &job->ending, &job->error);
    return job;
}

static void release(stored_job *job)
{
    for (int i = 0; i < MOST_STORED; i++)
        tb_buffer_release(&job->rows[i]);
    tb_buffer_release(&job->ending);
}

static const char *keep(tb_arena *arena, tb_buffer *buffer)
{
    const char *text = tb_copy_text(arena, tb_buffer_text(buffer), buffer->length);
    tb_buffer_release(buffer);
    return text;
}

static const char *describe(tb_arena *arena, const tb_error *error)
{
    return tb_format(arena, "%s at %s: %s", error->code, error->path, error->detail);
}

static const char *result(tb_arena *arena, const stored_job *job, const tb_answer_format *format, tb_page page)
{
    if (tb_failed(&job->error))
        return describe(arena, &job->error);
    tb_error error = {0};
    tb_buffer out = {0};
    tb_result_writer *writer = tb_result_writer_new(job->texts, job->ending.bytes, format, page, &error);
    assert_non_null(writer);
    for (int64_t chunk; (chunk = tb_result_wants(writer)) >= 0;)
        assert_true(tb_result_add(writer, tb_buffer_text(&job->rows[chunk]), &out, &error));
    assert_true(tb_result_end(writer, &out, &error));
    tb_result_writer_free(writer);
    return keep(arena, &out);
}

static const char *direct(tb_arena *arena, const char *analysis, const char *request, const tb_answer_format *format)
{
    tb_buffer body = {0}, out = {0};
    tb_buffer_print(&body, request);
    tb_runtime runtime = tb_runtime_defaults();
    tb_error error = {0};
    tb_answer(&(tb_question){.analysis = analysis, .body = &body, .format = format}, &runtime, &out, &error);
    tb_buffer_release(&body);
    return tb_failed(&error) ? describe(arena, &error) : keep(arena, &out);
}

// Checks the planned cut and two finer ones, and that the direct JSON or error holds `expected`.
static void assert_same(const char *analysis, const char *request, tb_cut_kind kind, const char *expected)
{
    tb_arena *arena = tb_arena_new();
    const char *wanted[TB_COUNT(formats)];
    for (int i = 0; i < TB_COUNT(formats); i++)
        wanted[i] = direct(arena, analysis, request, formats[i]);
    if (!strstr(wanted[0], expected))
        fail_msg("no %s in %.600s", expected, wanted[0]);
    const int64_t sizes[] = {0, 1, 3};
    for (int cut = 0; cut < (kind == TB_CUT_NOWHERE ? 1 : 3); cut++) {
        stored_job *job = run_job(arena, analysis, request, sizes[cut], 0);
        assert_int_equal(job->plan.cutting.kind, kind);
        for (int i = 0; i < TB_COUNT(formats); i++)
            assert_string_equal(result(arena, job, formats[i], all_rows), wanted[i]);
        release(job);
    }
    tb_arena_free(arena);
}

static const char *read_file(tb_arena *arena, const char *path)
{
    tb_buffer text = {0};
    char block[BUFSIZ];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    while (!feof(file) && !ferror(file))
        tb_buffer_write(&text, block, fread(block, 1, sizeof block, file));
    (void)fclose(file);
    return keep(arena, &text);
}

// The example's scenario with other fields.
static const char *with_fields(tb_arena *arena, const char *path, const char *fields)
{
    const char *text = read_file(arena, path);
    tb_buffer scenario = {0};
    tb_json_write(&scenario, tb_get(tb_json_parse(text, strlen(text), arena, &(tb_error){0}), "scenario"));
    return tb_format(arena, "{\"scenario\":%s,%s}", keep(arena, &scenario), fields);
}

static bool is_slow(const char *example)
{
    return strstr(example, "/enrage.") || strstr(example, "/boutique-") || strstr(example, "/ogre");
}

static void every_quick_example_gives_its_direct_answer(void **state)
{
    glob_t found;
    assert_int_equal(glob("examples/*.*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (is_slow(found.gl_pathv[i]))
            continue;
        tb_arena *arena = tb_arena_new();
        const char *name = strchr(found.gl_pathv[i], '.') + 1, *request = read_file(arena, found.gl_pathv[i]);
        name = tb_copy_text(arena, name, strcspn(name, "."));
        bool has_rows = strcmp(name, "table") == 0 || strstr(request, "\"for_each\"");
        assert_same(name, request, has_rows ? TB_CUT_ROWS : TB_CUT_NOWHERE, "\"provenance\"");
        tb_arena_free(arena);
    }
    globfree(&found);
}

static void a_long_run_is_one_chunk(void **state)
{
    tb_arena *arena = tb_arena_new();
    const char *sampled = "\"method\":\"sampled\",\"trials\":530000,\"detail\":true,\"set\":{\"enemy.hp\":15}";
    assert_same("evaluate", tb_format(arena, "{" DUEL ",%s}", sampled), TB_CUT_NOWHERE, "\"trials\":530000");
    assert_same("evaluate",
                with_fields(arena, "examples/heist.evaluate.json", "\"method\":\"sampled\",\"trials\":263000"),
                TB_CUT_NOWHERE, "intervals");
    tb_arena_free(arena);
}

static void auto_is_planned_before_its_method_is_known(void **state)
{
    tb_arena *arena = tb_arena_new();
    assert_same("evaluate", with_fields(arena, "examples/d20.evaluate.json", "\"trials\":530000"), TB_CUT_NOWHERE,
                "\"method\":\"exact\"");
    // No exact answer follows a sum of two uniform draws.
    assert_same("evaluate",
                "{" DUEL ",\"set\":{\"actions\":{\"attack\":{\"damage\":\"a.atk * (uniform(0, 2) + uniform(0, "
                "2))\"}}},\"trials\":263000}",
                TB_CUT_NOWHERE, "\"method\":\"sampled\"");
    tb_arena_free(arena);
}

static void a_contest_and_a_tune_are_cut_by_rows(void **state)
{
    tb_arena *arena = tb_arena_new();
    const char *fields =
        "\"trials\":200,\"vary\":{\"name\":\"n\",\"cases\":[{\"name\":\"a\",\"set\":{}},{\"name\":\"b\",\"set\":{}}]}";
    assert_same("table", with_fields(arena, "examples/boutique.evaluate.json", fields), TB_CUT_ROWS, "characters");
    assert_same("tune", "{" DUEL ",\"target\":0.7,\"for_each\":{\"path\":\"player.atk\",\"from\":10,\"to\":14}}",
                TB_CUT_ROWS, "tuned");
    tb_arena_free(arena);
}

static void a_column_that_only_a_late_row_has_is_in_the_heading(void **state)
{
    // The player never wins in the first cells, so avg_hp_left has no interval there.
    assert_same("table",
                "{" DUEL ",\"method\":\"sampled\",\"trials\":200,"
                "\"vary\":{\"path\":\"enemy.hp\",\"values\":[9000,8000,7000,6000,100,5000]}}",
                TB_CUT_ROWS, "\"avg_hp_left\":null");
}

static void one_failed_row_fails_a_comparison(void **state)
{
    assert_same("compare",
                "{" DUEL
                ",\"cases\":[{\"name\":\"a\",\"set\":{},\"band\":{\"win_rate\":[0.5,1]}},{\"name\":\"b\",\"set\":{}}],"
                "\"for_each\":{\"path\":\"enemy.hp\",\"values\":[10,20,30,900,40]}}",
                TB_CUT_ROWS, "\"passed\":false");
}

static void errors_are_those_of_the_direct_call(void **state)
{
    assert_same("table", "{" DUEL ",\"vary\":{\"path\":\"enemy.hp\",\"values\":[1,2,3,4,-5,6,-7]}}", TB_CUT_ROWS,
                "enemy.hp = -5");
    assert_same("table", "{" DUEL "}", TB_CUT_NOWHERE, "missing_field");
    assert_same("evaluate", "{", TB_CUT_NOWHERE, "invalid_json");
}

// Each case has a param of its own that nothing reads, and the cases come round again.
static const char *sweep_with_warnings(tb_arena *arena, int distinct)
{
    const char *cases = "";
    for (int i = 0; i < distinct + 20; i++)
        cases = tb_format(arena, "%s%s{\"name\":\"c%d\",\"set\":{\"enemy\":{\"hp\":9,\"atk\":9,\"spare%d\":1}}}", cases,
                          i ? "," : "", i, i % distinct);
    return tb_format(arena, "{" DUEL ",\"vary\":{\"name\":\"foe\",\"cases\":[%s]}}", cases);
}

static void warnings_keep_their_order_and_their_limit(void **state)
{
    tb_arena *arena = tb_arena_new();
    assert_same("table", sweep_with_warnings(arena, 100), TB_CUT_ROWS,
                "scenario.enemy.spare99\",\"at\":{\"foe\":\"c99\"}}]");
    assert_same("table", sweep_with_warnings(arena, 101), TB_CUT_ROWS, "more_warnings");
    assert_same("table", sweep_with_warnings(arena, 320), TB_CUT_ROWS, "more_warnings");
    assert_same("table",
                "{\"scenario\":{\"player\":{\"hp\":9,\"atk\":1},\"enemy\":{\"hp\":3,\"atk\":0},"
                "\"rules\":{\"max_turns\":5}},\"vary\":{\"path\":\"enemy.hp\",\"from\":1,\"to\":20}}",
                TB_CUT_ROWS, "{\"enemy.hp\":15}],\"more_places\":true");
    tb_arena_free(arena);
}

static void assert_page(tb_arena *arena, const stored_job *job, tb_page page, int first_hp, int count)
{
    const char *json = result(arena, job, &tb_json_format, page), *csv = result(arena, job, &tb_csv_format, page);
    const tb_value *rows = tb_get(tb_json_parse(json, strlen(json), arena, &(tb_error){0}), "rows");
    assert_int_equal(rows->count, count);
    for (int i = 0; i < count; i++) {
        assert_int_equal(tb_get(tb_get(rows->items[i], "at"), "enemy.hp")->number, first_hp + i);
        csv = strchr(csv, '\n') + 1;
        assert_memory_equal(csv, tb_format(arena, "%d,", first_hp + i), 4);
    }
    assert_string_equal(strchr(csv, '\n'), "\n");
}

static void pages_cross_chunks_and_stop_at_the_last_finished_row(void **state)
{
    tb_arena *arena = tb_arena_new();
    stored_job *whole = run_job(arena, "table", SWEEP, 3, 0), *begun = run_job(arena, "table", SWEEP, 3, 2);
    assert_page(arena, whole, (tb_page){2, 5}, 103, 5);
    assert_page(arena, whole, (tb_page){9, INT64_MAX}, 110, 1);
    assert_page(arena, whole, (tb_page){INT64_MAX, 5}, 0, 0);
    assert_page(arena, whole, (tb_page){4, 0}, 0, 0);
    assert_page(arena, begun, (tb_page){4, -1}, 105, 2);
    assert_non_null(strstr(result(arena, begun, &tb_json_format, all_rows), "\"partial\":true"));
    release(whole);
    release(begun);
    tb_arena_free(arena);
}

static bool at_once(void *context)
{
    return true;
}

static void planning_can_be_stopped(void **state)
{
    tb_runtime runtime = tb_runtime_defaults();
    runtime.should_stop = at_once;
    tb_chunk_plan plan;
    tb_error error = {0};
    assert_false(
        tb_plan_chunks("compare", "{" DUEL ",\"cases\":[{\"name\":\"a\"},{\"name\":\"b\"}]}", &runtime, &plan, &error));
    assert_string_equal(error.code, TB_ERROR_STOPPED);
}

static void the_largest_jobs_have_a_bounded_number_of_chunks(void **state)
{
    tb_chunk_plan plan;
    tb_error error = {0};
    assert_true(tb_plan_chunks("table",
                               "{" DUEL ",\"method\":\"sampled\",\"trials\":1e10,"
                               "\"vary\":{\"path\":\"enemy.hp\",\"from\":1,\"to\":1e7}}",
                               NULL, &plan, &error));
    assert_int_equal(plan.chunks, TB_MOST_CHUNKS);
    assert_int_equal(plan.rows, TB_JOB_MOST_CELLS);
    assert_false(tb_plan_chunks("table", "{" DUEL ",\"vary\":{\"path\":\"enemy.hp\",\"from\":1,\"to\":10000001}}", NULL,
                                &plan, &error));
    assert_string_equal(error.code, "limit_exceeded");
}

static void a_plan_of_another_release_is_not_run(void **state)
{
    tb_runtime runtime = tb_runtime_defaults();
    tb_buffer rows = {0}, summary = {0};
    tb_error error = {0};
    assert_false(tb_run_chunk((tb_chunked){"table", SWEEP, "1 10 3 10 0.0.0/0"}, 0, &runtime, &rows, &summary, &error));
    assert_non_null(strstr(error.detail, "another version"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_quick_example_gives_its_direct_answer),
        cmocka_unit_test(a_long_run_is_one_chunk),
        cmocka_unit_test(auto_is_planned_before_its_method_is_known),
        cmocka_unit_test(a_contest_and_a_tune_are_cut_by_rows),
        cmocka_unit_test(a_column_that_only_a_late_row_has_is_in_the_heading),
        cmocka_unit_test(one_failed_row_fails_a_comparison),
        cmocka_unit_test(errors_are_those_of_the_direct_call),
        cmocka_unit_test(warnings_keep_their_order_and_their_limit),
        cmocka_unit_test(pages_cross_chunks_and_stop_at_the_last_finished_row),
        cmocka_unit_test(planning_can_be_stopped),
        cmocka_unit_test(the_largest_jobs_have_a_bounded_number_of_chunks),
        cmocka_unit_test(a_plan_of_another_release_is_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
