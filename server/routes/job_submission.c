// Taking a job in: POST /v1/jobs, and a rerun.
#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "base/field.h"
#include "base/memory.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "documents/resolve.h"
#include "model/witness.h"
#include "problem.h"
#include "routes/jobs.h"
#include "system/clock.h"
#include "tenbin/analysis.h"
#include "json/json.h"

enum { HIGHEST_PRIORITY = 100, LONGEST_KEY = 255, MOST_SECONDS_TO_CHECK = 10 };

static const char *json_text(tb_exchange *exchange, const tb_value *value)
{
    tb_buffer text = {0};
    tb_json_write(&text, value);
    if (text.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(&exchange->error, TB_PHRASE("this job"));
    const char *copy = tb_copy_text(exchange->arena, tb_buffer_text(&text), text.length);
    tb_buffer_release(&text);
    return copy;
}

// `asked` stands for what was asked, so that a key cannot be taken to mean two things.
static void read_key(tb_exchange *exchange, tb_job *job, const char *asked)
{
    const char *key = tb_exchange_header(exchange, "Idempotency-Key");
    if (!key)
        return;
    size_t length = 0;
    while (key[length] >= ' ' && key[length] <= '~')
        length++;
    if (key[length] || length == 0 || length > LONGEST_KEY)
        tb_fail(&exchange->error, "invalid_value", "", "an Idempotency-Key is 1 to %d printable ASCII characters",
                LONGEST_KEY);
    job->idempotency_key = key;
    job->fingerprint = tb_format(exchange->arena, "%016llx", (unsigned long long)tb_hash_text(0, asked));
}

static void accept_job(tb_exchange *exchange, const tb_job *job, const char *request)
{
    exchange->status = MHD_HTTP_ACCEPTED;
    tb_exchange_add_header(exchange, "Location", tb_format(exchange->arena, "/v1/jobs/%s", job->id));
    tb_reply_with_job(exchange, job, request);
}

// Whether the key has been used, in which case the reply is settled.
static bool answer_repeat(tb_exchange *exchange, tb_transaction *transaction, const tb_job *job)
{
    const tb_job *first =
        job->idempotency_key ? tb_find_job_by_key(transaction, job->idempotency_key, exchange->arena) : NULL;
    if (first && strcmp(first->fingerprint, job->fingerprint) == 0)
        accept_job(exchange, first, tb_job_request_text(transaction, first->id));
    else if (first)
        tb_fail(
            &exchange->error, "idempotency_key_reused", "",
            "this Idempotency-Key was used for job %s, which asked for something else; give each request its own key",
            first->id);
    return first != NULL;
}

// This comes before any check, since a stored scenario may have changed since the first time.
static bool is_settled(tb_exchange *exchange, const tb_job *job)
{
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, exchange->arena, &exchange->error);
    bool is_repeat = answer_repeat(exchange, transaction, job);
    return !tb_commit(transaction) || is_repeat;
}

static void require_room(tb_exchange *exchange, tb_transaction *transaction)
{
    int most = exchange->server->settings->most_jobs;
    if (tb_count_jobs(transaction, TB_JOB_QUEUED) + tb_count_jobs(transaction, TB_JOB_RUNNING) < most)
        return;
    tb_exchange_add_header(exchange, "Retry-After", "5");
    tb_fail(&exchange->error, "too_many_requests", "",
            "the queue is full, at %d unfinished jobs (--max-jobs); wait for one to end, or cancel one", most);
}

static const char *new_id(tb_exchange *exchange)
{
    unsigned long long bits = 0;
    if (uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL) != 0)
        tb_fail(&exchange->error, "busy", "", "the system gave no random bytes for the job's id; try again");
    return tb_format(exchange->arena, "%016llx", bits);
}

typedef struct checking {
    const tb_exchange *exchange;
    double deadline;
    bool is_over;
} checking;

static bool should_stop_checking(void *context)
{
    checking *check = context;
    check->is_over |= check->exchange->server->stopping || tb_now() > check->deadline;
    return check->is_over;
}

// Checking compiles the scenario, and for a comparison each of its cases.
static bool plan_job(tb_exchange *exchange, const char *analysis, const char *request, tb_chunk_plan *plan)
{
    checking check = {exchange, tb_now() + MOST_SECONDS_TO_CHECK, false};
    tb_runtime runtime = tb_runtime_defaults();
    runtime.context = &check;
    runtime.should_stop = should_stop_checking;
    tb_error error = {0};
    if (tb_plan_chunks(analysis, request, &runtime, plan, &error))
        return true;
    if (!tb_failed_with(&error, TB_ERROR_STOPPED))
        exchange->error = error;
    else if (exchange->server->stopping)
        tb_fail_shutting_down(&exchange->error);
    else
        tb_fail(&exchange->error, "too_large", "", "checking this job takes over %d s; split it into several",
                MOST_SECONDS_TO_CHECK);
    return false;
}

static void enqueue(tb_exchange *exchange, tb_job *job, const char *request, const tb_chunk_plan *plan)
{
    tb_job_site site = tb_site_of(exchange->server);
    job->id = new_id(exchange);
    tb_set_job_plan(job, plan);
    job->created_at = tb_milliseconds_now();
    tb_transaction *transaction = tb_begin(site.database, TB_WRITING_FOR_A_JOB, exchange->arena, &exchange->error);
    bool is_new = !answer_repeat(exchange, transaction, job);
    if (is_new) {
        require_room(exchange, transaction);
        tb_add_job(transaction, job, request);
    }
    if (!tb_commit(transaction) || !is_new)
        return;
    tb_announce_job(&site, job, "job_queued");
    tb_jobs_changed(exchange->server);
    accept_job(exchange, job, request);
}

static const char *read_analysis(tb_field field)
{
    const char **names = NULL;
    int count = 0;
    for (int i = 0; tb_analysis_name(i); i++)
        *TB_PUSH(field.arena, names, count) = tb_analysis_name(i);
    *TB_PUSH(field.arena, names, count) = NULL;
    tb_require(field, TB_PHRASE("the name of an analysis, such as \"table\""));
    return tb_analysis_name(tb_read_choice(field, names, 0));
}

// The request's own complaints give paths from its root, which here is one step down.
static void blame_the_request(tb_exchange *exchange)
{
    tb_error cause = exchange->error;
    if (tb_problem_status(&cause) >= MHD_HTTP_INTERNAL_SERVER_ERROR)
        return;
    exchange->error = (tb_error){0};
    tb_fail(&exchange->error, cause.code, tb_format(exchange->arena, "request%s%s", *cause.path ? "." : "", cause.path),
            "%s", cause.message);
}

static const tb_value *read_submission(tb_field body, tb_job *job)
{
    if (!tb_field_is(body, TB_OBJECT))
        tb_fail(body.error, "invalid_value", "", "a job is an object with an 'analysis' and a 'request'");
    tb_read_object(body, (const char *const[]){"analysis", "request", "priority", NULL});
    job->analysis = read_analysis(tb_member(body, "analysis"));
    job->priority = (int64_t)tb_read_whole(tb_member(body, "priority"), -HIGHEST_PRIORITY, HIGHEST_PRIORITY, 0);
    tb_field request = tb_member(body, "request");
    tb_require(request, TB_PHRASE("the body that a direct call would have"));
    return tb_failed(body.error) ? NULL : request.value;
}

// In a cluster, it is the workers that need it.
static bool has_its_simulator(tb_exchange *exchange, const tb_value *request)
{
    const tb_value *name = tb_get(tb_get(request, "scenario"), "simulator");
    return !name || name->type != TB_TEXT || exchange->server->settings->postgres ||
           tb_find_simulator(exchange->server->simulators, name->text, "scenario.simulator", &exchange->error) >= 0;
}

void tb_submit_job(tb_exchange *exchange)
{
    tb_job job = {0};
    const tb_value *body = tb_exchange_takes(exchange, (const char *const[]){NULL}) ? tb_exchange_json(exchange) : NULL;
    const tb_value *asked =
        body ? read_submission((tb_field){body, "", exchange->arena, &exchange->error}, &job) : NULL;
    if (!asked)
        return;
    read_key(exchange, &job, json_text(exchange, body));
    if (is_settled(exchange, &job))
        return;
    const tb_value *resolved =
        tb_resolve_scenario(exchange->server->database, asked, exchange->arena, &exchange->error);
    const char *request = resolved ? json_text(exchange, resolved) : NULL;
    tb_chunk_plan plan;
    if (!tb_failed(&exchange->error) && plan_job(exchange, job.analysis, request, &plan) &&
        has_its_simulator(exchange, resolved))
        enqueue(exchange, &job, request, &plan);
    else
        blame_the_request(exchange);
}

void tb_rerun_job(tb_exchange *exchange)
{
    tb_job job = {0};
    tb_exchange_takes(exchange, (const char *const[]){NULL});
    read_key(exchange, &job, exchange->path);
    if (is_settled(exchange, &job))
        return;
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, exchange->arena, &exchange->error);
    const tb_job *first = tb_require_job(exchange, transaction, exchange->arena);
    const char *request = tb_job_request_text(transaction, exchange->subject);
    tb_chunk_plan plan;
    if (!tb_commit(transaction) || !plan_job(exchange, first->analysis, request, &plan))
        return;
    job.analysis = first->analysis;
    job.priority = first->priority;
    job.rerun_of = first->id;
    enqueue(exchange, &job, request, &plan);
}
