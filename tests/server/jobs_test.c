// Jobs in the store: chunks that arrive twice, late or out of order, and their journals.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "jobs/execute.h"
#include "server/store.h"
#include "store/journal.h"
#include "support/check.h"
#include "system/clock.h"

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
    assert_int_equal(execute(own, 1, false), TB_CHUNK_FOREIGN);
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

static void chunks_of_two_builds_are_never_mixed(void **state)
{
    fixture *own = *state;
    add(own, SWEEP("[5,6,7]"));
    execute(own, 0, false);
    tb_job *job = stored(own);
    job->build = "another";
    job->active_at = tb_milliseconds_now() + 60000; // however slowly this test runs
    update(own, job);
    tb_chunk_host worker = {tb_runtime_defaults(), .role = TB_AS_OWNER};
    assert_int_equal(tb_execute_chunk(&own->site, id, 1, &worker, &own->error), TB_CHUNK_FOREIGN);
    assert_int_equal(stored(own)->first_missing, 1);
    job->active_at = 1;
    update(own, job);
    assert_int_equal(tb_execute_chunk(&own->site, id, 1, &worker, &own->error), TB_CHUNK_SAVED);
    assert_int_equal(stored(own)->first_missing, 0);
    assert_int_equal(stored(own)->done, job->done);
    assert_true(strlen(stored(own)->build) >= 16);
}

// ---- The journal

static const char key_a[] = "0123456789abcdef0123456789abcdef", key_b[] = "fedcba9876543210fedcba9876543210";

static tb_job *add_of_one_chunk(fixture *own)
{
    static const char request[] =
        "{\"scenario\":{\"player\":{\"hp\":10,\"atk\":5},\"enemy\":{\"hp\":10,\"atk\":4}},\"target\":0.5}";
    tb_chunk_plan plan;
    assert_true(tb_plan_chunks("tune", request, NULL, &plan, &own->error));
    tb_job job = {id, "tune", .created_at = 1};
    tb_set_job_plan(&job, &plan);
    tb_transaction *transaction = begin(own);
    tb_add_job(transaction, &job, request);
    commit(own, transaction);
    return stored(own);
}

static tb_job_journal *open_journal(fixture *own, tb_chunk_role role)
{
    tb_chunk_plan plan;
    assert_true(tb_read_chunk_plan(stored(own)->plan, &plan));
    return tb_job_journal_open(&own->site, id, &plan, 0, role);
}

static int64_t number_of(fixture *own, const char *query)
{
    tb_transaction *transaction = begin(own);
    int64_t number = tb_only_number(tb_query(transaction, query, ""));
    commit(own, transaction);
    return number;
}

static int64_t append(fixture *own, int64_t chunk, const char *entries)
{
    tb_transaction *transaction = begin(own);
    int64_t batch = tb_append_batch(transaction, id, chunk, entries);
    commit(own, transaction);
    return batch;
}

static void a_later_run_finds_the_last_entry_of_each_key(void **state)
{
    enum { ENTRIES = 2000 };
    fixture *own = *state;
    add_of_one_chunk(own);
    for (int run = 0; run < 2; run++) {
        tb_job_journal *journal = open_journal(own, TB_AS_STANDALONE);
        const tb_journal *lent = tb_job_journal_interface(journal);
        for (int i = 0; i < ENTRIES; i++)
            lent->record(lent->context, tb_format(own->arena, "%08x%024x", i, i),
                         tb_format(own->arena, "%d %d", run, i));
        tb_job_journal_progress(journal, run ? 0.25 : 0.5);
        tb_job_journal_close(journal, true);
    }
    assert_in_range(number_of(own, "SELECT count(*) FROM job_journal"), 2, ENTRIES / 10);
    assert_int_equal(stored(own)->thousandths, 500);
    tb_job_journal *journal = open_journal(own, TB_AS_STANDALONE);
    const tb_journal *lent = tb_job_journal_interface(journal);
    for (int i = 0; i < ENTRIES; i++)
        assert_string_equal(lent->find(lent->context, tb_format(own->arena, "%08x%024x", i, i), own->arena),
                            tb_format(own->arena, "1 %d", i));
    assert_null(lent->find(lent->context, key_a, own->arena));
    tb_job_journal_close(journal, false);
}

static void a_journal_stops_at_its_bound_and_a_saved_chunk_frees_its_share(void **state)
{
    enum { QUARTER = TB_MOST_JOURNAL_BYTES / 4 - TB_JOURNAL_ROW_BYTES };
    fixture *own = *state;
    add(own, SWEEP("[5,6,7]"));
    char *entries = TB_ARRAY(own->arena, char, QUARTER + 1);
    memset(entries, 'x', QUARTER);
    for (int i = 0; i < 4; i++)
        assert_int_equal(append(own, i % 2, entries), i / 2 + 1);
    assert_int_equal(append(own, 2, "x"), 0);
    assert_int_equal(number_of(own, "SELECT sum(length(entries)) FROM job_journal"), 4 * QUARTER);
    assert_int_equal(execute(own, 0, false), TB_CHUNK_SAVED);
    assert_int_equal(number_of(own, "SELECT count(*) FROM job_journal WHERE chunk = 0"), 0);
    assert_int_equal(stored(own)->journal_bytes, TB_MOST_JOURNAL_BYTES / 2);
    assert_int_equal(append(own, 2, "x"), 1);
}

static void a_job_with_a_full_journal_still_succeeds(void **state)
{
    fixture *own = *state;
    add_of_one_chunk(own);
    number_of(own, tb_format(own->arena, "UPDATE jobs SET journal_bytes = %d", TB_MOST_JOURNAL_BYTES - 1));
    tb_job_journal *journal = open_journal(own, TB_AS_STANDALONE);
    const tb_journal *lent = tb_job_journal_interface(journal);
    lent->record(lent->context, key_a, "entry");
    tb_job_journal_close(journal, true);
    assert_int_equal(number_of(own, "SELECT count(*) FROM job_journal"), 0);
    assert_int_equal(execute(own, 0, false), TB_CHUNK_SAVED);
    assert_true(tb_finish_job(&own->site, id, &own->error));
    assert_int_equal(stored(own)->state, TB_JOB_SUCCEEDED);
}

static void a_journal_goes_when_its_job_ends_or_is_deleted_or_starts_over(void **state)
{
    enum { DELETED = TB_JOB_STATES, STARTED_OVER };
    fixture *own = *state;
    for (int fate = TB_JOB_SUCCEEDED; fate <= STARTED_OVER; fate++) {
        tb_job *job = add(own, SWEEP("[5,6,7]"));
        assert_int_equal(append(own, 1, "entries"), 1);
        tb_transaction *transaction = begin(own);
        tb_save_claims(transaction, id, "holder", key_a, INT64_MAX);
        if (fate < DELETED)
            tb_end_job(job, (tb_job_state)fate);
        job->build = "another";
        tb_update_job(transaction, job);
        commit(own, transaction);
        if (fate == DELETED)
            tb_remove_job(&own->site, job, NULL, &own->error);
        execute(own, 0, false);
        assert_int_equal(number_of(own, "SELECT count(*) FROM job_journal"), 0);
        assert_int_equal(number_of(own, "SELECT count(*) FROM job_claims"), 0);
        assert_true(tb_remove_job(&own->site, job, NULL, &own->error));
    }
}

static void a_run_neither_reads_nor_writes_the_journal_of_another_build(void **state)
{
    fixture *own = *state;
    tb_job *job = add_of_one_chunk(own);
    append(own, 0, tb_format(own->arena, "%stheirs\n", key_a));
    job->build = "another";
    update(own, job);
    tb_job_journal *journal = open_journal(own, TB_AS_OWNER);
    const tb_journal *lent = tb_job_journal_interface(journal);
    assert_null(lent->find(lent->context, key_a, own->arena));
    lent->record(lent->context, key_b, "ours");
    tb_job_journal_close(journal, true);
    assert_int_equal(number_of(own, "SELECT count(*) FROM job_journal"), 1);
}

static void hold(fixture *own, const char *keys, int64_t expires_at)
{
    tb_transaction *transaction = begin(own);
    tb_save_claims(transaction, id, "other", keys, expires_at);
    commit(own, transaction);
}

static void a_claim_keeps_others_out_until_it_is_recorded_or_lapses(void **state)
{
    fixture *own = *state;
    add_of_one_chunk(own);
    hold(own, tb_format(own->arena, "%s\n%s\n", key_a, key_b), INT64_MAX);
    tb_job_journal *journal = open_journal(own, TB_AS_ASSISTANT);
    const tb_journal *lent = tb_job_journal_interface(journal);
    assert_false(lent->claim(lent->context, key_a));
    append(own, 0, tb_format(own->arena, "%stheirs\n", key_a));
    hold(own, key_b, INT64_MAX);
    lent->wait(lent->context);
    assert_string_equal(lent->find(lent->context, key_a, own->arena), "theirs");
    assert_true(lent->claim(lent->context, key_a)); // as if the entry were damaged
    assert_int_equal(number_of(own, "SELECT length(claimed) FROM job_claims WHERE holder <> 'other'"), sizeof key_a);
    assert_false(lent->claim(lent->context, key_b));
    hold(own, key_b, 1);
    lent->wait(lent->context);
    assert_true(lent->claim(lent->context, key_b));
    tb_job_journal_close(journal, true);
    assert_int_equal(number_of(own, "SELECT count(*) FROM job_claims"), 0);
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
        WITH_A_STORE(chunks_of_two_builds_are_never_mixed),
        WITH_A_STORE(a_later_run_finds_the_last_entry_of_each_key),
        WITH_A_STORE(a_journal_stops_at_its_bound_and_a_saved_chunk_frees_its_share),
        WITH_A_STORE(a_job_with_a_full_journal_still_succeeds),
        WITH_A_STORE(a_journal_goes_when_its_job_ends_or_is_deleted_or_starts_over),
        WITH_A_STORE(a_run_neither_reads_nor_writes_the_journal_of_another_build),
        WITH_A_STORE(a_claim_keeps_others_out_until_it_is_recorded_or_lapses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
