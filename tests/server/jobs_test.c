// Jobs in the store, and chunks that arrive twice, late or out of order.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "jobs/execute.h"
#include "server/store.h"
#include "support/check.h"

// So many trials make for several chunks, and are quick since the first blow ends a fight.
#define SWEEP(hit_points)                                                                                       \
    "{\"scenario\":{\"player\":{\"hp\":10,\"atk\":50},\"enemy\":{\"hp\":10,\"atk\":4}},\"method\":\"sampled\"," \
    "\"trials\":20000,\"vary\":[{\"path\":\"enemy.hp\",\"values\":" hit_points "},"                             \
    "{\"path\":\"player.hp\",\"from\":1,\"to\":200}]}"

enum { ROWS_A_VALUE = 200 };
static const char id[] = "ab12";

typedef struct fixture {
    tb_job_site site;
    char folder[32];
    tb_arena *arena;
    tb_error error;
} fixture;

static int open_store(void **state)
{
    tb_arena *arena = tb_arena_new();
    fixture *own = *state = TB_NEW(arena, fixture);
    *own = (fixture){.folder = "/tmp/tenbin-jobs-XXXXXX", .arena = arena};
    own->site.database = open_empty_store(own->folder, arena, &own->error);
    return !own->site.database;
}

static int close_store(void **state)
{
    fixture *own = *state;
    int status = remove_store(own->site.database, own->folder, own->arena);
    tb_arena_free(own->arena);
    return status;
}

static tb_transaction *begin(fixture *own)
{
    return tb_begin(own->site.database, TB_WRITING, own->arena, &own->error);
}

static void commit(fixture *own, tb_transaction *transaction)
{
    tb_commit(transaction);
    assert_string_equal(own->error.detail, "");
}

static tb_job *stored(fixture *own)
{
    tb_transaction *transaction = begin(own);
    tb_job *job = tb_find_job(transaction, id, own->arena);
    commit(own, transaction);
    return job;
}

static void update(fixture *own, const tb_job *job)
{
    tb_transaction *transaction = begin(own);
    tb_update_job(transaction, job);
    commit(own, transaction);
}

static tb_job *add(fixture *own, const char *request)
{
    tb_chunk_plan plan;
    assert_true(tb_plan_chunks("table", request, NULL, &plan, &own->error));
    assert_true(plan.chunks >= 3);
    tb_job job = {id, "table", .created_at = 1};
    tb_set_job_plan(&job, &plan);
    tb_transaction *transaction = begin(own);
    tb_add_job(transaction, &job, request);
    commit(own, transaction);
    return stored(own);
}

static tb_chunk_outcome execute(fixture *own, int64_t chunk, bool is_alone)
{
    return tb_execute_chunk(&own->site, id, chunk, &(tb_chunk_host){tb_runtime_defaults(), .is_alone = is_alone},
                            &own->error);
}

static void add_deaths(fixture *own, int64_t chunk, int deaths)
{
    tb_transaction *transaction = begin(own);
    tb_add_chunk_attempts(transaction, id, chunk, deaths);
    commit(own, transaction);
}

static void the_next_missing_chunk_is_the_first_gap(void **state)
{
    fixture *own = *state;
    add(own, SWEEP("[5,6,7]"));
    tb_transaction *transaction = begin(own);
    for (const int64_t *chunk = (const int64_t[]){4, 0, 1, 3, 7, -1}; *chunk >= 0; chunk++)
        assert_true(tb_save_chunk(transaction, id, *chunk, "first", ""));
    assert_false(tb_save_chunk(transaction, id, 3, "second", ""));
    assert_string_equal(tb_chunk_rows(transaction, id, 3), "first");
    const int64_t gaps[] = {2, 2, 2, 5, 5, 5, 6, 8, 8};
    for (int from = 0; from < TB_COUNT(gaps); from++)
        assert_int_equal(tb_next_missing_chunk(transaction, id, from), gaps[from]);
    tb_delete_job(transaction, id);
    assert_null(tb_chunk_rows(transaction, id, 3));
    commit(own, transaction);
}

static void chunks_may_come_backwards_and_twice(void **state)
{
    fixture *own = *state;
    for (int64_t chunk = add(own, SWEEP("[5,6,7]"))->chunks - 1; chunk >= 0; chunk--) {
        assert_false(tb_finish_job(&own->site, id, &own->error));
        assert_int_equal(execute(own, chunk, false), TB_CHUNK_SAVED);
        assert_int_equal(execute(own, chunk, false), TB_CHUNK_SAVED);
    }
    assert_true(tb_finish_job(&own->site, id, &own->error));
    assert_int_equal(execute(own, 0, false), TB_CHUNK_NEEDLESS);
    const tb_job *job = stored(own);
    assert_int_equal(job->state, TB_JOB_SUCCEEDED);
    assert_int_equal(job->done, 3 * ROWS_A_VALUE);
    tb_transaction *transaction = begin(own);
    const tb_value *answer = tb_job_answer(transaction, job, job->rows, own->arena, &own->error);
    commit(own, transaction);
    assert_int_equal(at(answer, "rows")->count, 3 * ROWS_A_VALUE);
    assert_near(tb_get(at(answer, "rows/200/at"), "enemy.hp")->number, 6, 0);
}

static void the_lowest_failing_chunk_gives_the_error(void **state)
{
    fixture *own = *state;
    for (int64_t chunk = add(own, SWEEP("[5,-111,-222]"))->chunks - 1; chunk >= 0; chunk--) {
        assert_false(tb_finish_job(&own->site, id, &own->error));
        execute(own, chunk, false);
    }
    assert_true(tb_finish_job(&own->site, id, &own->error));
    assert_int_equal(stored(own)->state, TB_JOB_FAILED);
    assert_non_null(strstr(stored(own)->error_detail, "-111"));
}

static void a_chunk_that_processes_die_under_runs_alone_and_then_fails(void **state)
{
    fixture *own = *state;
    add(own, SWEEP("[5,6,7]"));
    add_deaths(own, 0, TB_ATTEMPTS_IN_COMPANY - 1);
    assert_int_equal(execute(own, 0, false), TB_CHUNK_SAVED);
    add_deaths(own, 1, TB_MOST_ATTEMPTS - 1);
    assert_int_equal(execute(own, 1, false), TB_CHUNK_QUARANTINED);
    assert_int_equal(execute(own, 1, true), TB_CHUNK_SAVED);
    add_deaths(own, 2, TB_MOST_ATTEMPTS);
    assert_int_equal(execute(own, 2, true), TB_CHUNK_NEEDLESS);
    assert_string_equal(stored(own)->error_code, "job_crashed");
}

static void chunks_of_two_samplers_are_never_mixed(void **state)
{
    fixture *own = *state;
    add(own, SWEEP("[5,6,7]"));
    execute(own, 0, false);
    tb_job *job = stored(own);
    job->sampler++;
    update(own, job);
    assert_int_equal(execute(own, 1, false), TB_CHUNK_TOO_NEW);
    assert_int_equal(stored(own)->first_missing, 1);
    job->sampler -= 2;
    update(own, job);
    assert_int_equal(execute(own, 1, false), TB_CHUNK_SAVED);
    assert_int_equal(stored(own)->first_missing, 0);
    assert_int_equal(stored(own)->done, job->done);
    assert_int_equal(stored(own)->sampler, job->sampler + 1);
}

static void a_job_expires_only_after_its_end(void **state)
{
    fixture *own = *state;
    tb_job *job = add(own, SWEEP("[5,6,7]"));
    assert_false(tb_expire_a_job(&own->site, INT64_MAX));
    tb_end_job(job, TB_JOB_CANCELLED);
    update(own, job);
    assert_false(tb_expire_a_job(&own->site, job->finished_at));
    assert_true(tb_expire_a_job(&own->site, job->finished_at + 1));
    assert_null(stored(own));
}

#define WITH_A_STORE(test) cmocka_unit_test_setup_teardown(test, open_store, close_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_A_STORE(the_next_missing_chunk_is_the_first_gap),
        WITH_A_STORE(chunks_may_come_backwards_and_twice),
        WITH_A_STORE(the_lowest_failing_chunk_gives_the_error),
        WITH_A_STORE(a_chunk_that_processes_die_under_runs_alone_and_then_fails),
        WITH_A_STORE(chunks_of_two_samplers_are_never_mixed),
        WITH_A_STORE(a_job_expires_only_after_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
