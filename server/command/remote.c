#include "command/remote.h"

#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "command/interrupt.h"
#include "command/progress.h"
#include "command/remote_call.h"
#include "problem.h"
#include "system/console.h"
#include "json/json.h"

typedef struct remote_job {
    tb_remote *remote;
    const atomic_bool *interrupted;
    tb_arena *arena;
    const char *path; // NULL until the server has taken it
    bool ended;
    tb_error error;
} remote_job;

static bool submit(remote_job *job, const char *analysis, const tb_buffer *body)
{
    if (tb_is_sheet_request(analysis, body))
        return tb_fail(&job->error, "usage", "--server", "a job takes JSON; for a sheet, leave out --server");
    const tb_value *request = tb_json_parse(body->bytes, body->length, job->arena, &job->error);
    if (!request)
        return false;
    tb_value *order = tb_object(job->arena);
    tb_put(job->arena, order, "analysis", tb_text(job->arena, analysis));
    tb_put(job->arena, order, "request", request);
    tb_buffer text = {0};
    tb_json_write(&text, order);
    const tb_value *id =
        tb_get(tb_remote_ask(job->remote, "/v1/jobs", tb_buffer_text(&text), job->arena, &job->error), "id");
    tb_buffer_release(&text);
    if (!id || id->type != TB_TEXT)
        return tb_fail(&job->error, "unreachable", "--server", "the reply names no job; check the URL");
    job->path = tb_format(job->arena, "/v1/jobs/%s", id->text);
    return true;
}

static void take_status(remote_job *job, const tb_value *status, tb_progress *bar)
{
    const tb_value *state = tb_get(status, "state"), *progress = tb_get(status, "progress");
    const tb_value *done = tb_get(progress, "done"), *total = tb_get(progress, "total");
    if (!state || state->type != TB_TEXT || !done || !total) {
        tb_fail(&job->error, "unreachable", "--server", "the reply describes no job; check the URL");
        return;
    }
    job->ended = strcmp(state->text, "queued") != 0 && strcmp(state->text, "running") != 0;
    if (!job->ended)
        tb_progress_show(bar, done->number, total->number);
    else if (strcmp(state->text, "failed") == 0)
        tb_take_problem(tb_get(status, "error"), &job->error);
    else if (strcmp(state->text, "succeeded") != 0)
        tb_fail(&job->error, "cancelled", "", "the job was cancelled on the server");
}

static void wait_for_the_end(remote_job *job)
{
    tb_progress bar;
    tb_progress_start(&bar);
    while (!job->ended && !*job->interrupted && !tb_failed(&job->error)) {
        tb_arena *arena = tb_arena_new();
        const char *path = tb_format(arena, "%s?wait=1", job->path);
        take_status(job, tb_remote_ask(job->remote, path, NULL, arena, &job->error), &bar);
        tb_arena_free(arena);
    }
    tb_progress_end(&bar);
}

static void cancel(const remote_job *job)
{
    tb_error cause = {0}, error = {0};
    if (tb_remote_ask(job->remote, tb_format(job->arena, "%s/cancel", job->path), "", job->arena, &cause) ||
        tb_failed_with(&cause, "conflict"))
        return;
    tb_fail(&error, cause.code, "", "could not cancel %.100s: %.600s", job->path, cause.message);
    tb_print_complaint(&error, TB_EXIT_FAILED);
}

static void run_until_interrupted(remote_job *job, const char *analysis, const tb_buffer *body,
                                  const tb_configuration *settings)
{
    job->interrupted = tb_catch_interrupt();
    job->remote = tb_remote_open(settings, job->interrupted, &job->error);
    if (job->remote && submit(job, analysis, body))
        wait_for_the_end(job);
    if (*job->interrupted && job->path && !job->ended)
        cancel(job);
    if (tb_pass_on_interrupt())
        tb_fail(&job->error, "cancelled", "", "interrupted");
}

static bool may_fail_a_check(const char *analysis)
{
    static const char *const judges[] = {"compare", "survey", "balance", "impact"};
    for (int i = 0; i < TB_COUNT(judges); i++)
        if (strcmp(analysis, judges[i]) == 0)
            return true;
    return false;
}

static bool failed_its_check(remote_job *job)
{
    const char *path = tb_format(job->arena, "%s/result?format=json&limit=1", job->path);
    return tb_failed_its_check(tb_remote_ask(job->remote, path, NULL, job->arena, &job->error));
}

// The result is fetched whole before any is printed, so that a download that breaks off can begin again.
static int print_result(remote_job *job, const tb_answer_format *format)
{
    const char *path = tb_format(job->arena, "%s/result?format=%s", job->path, format->name);
    FILE *file = tb_remote_download(job->remote, path, &job->error);
    if (!file)
        return TB_EXIT_FAILED;
    char block[BUFSIZ];
    int status = TB_EXIT_DONE;
    while (status == TB_EXIT_DONE && !feof(file) && !ferror(file))
        status = tb_print_output(&(tb_buffer){.bytes = block, .length = fread(block, 1, sizeof block, file)});
    if (ferror(file))
        tb_fail(&job->error, "cannot_write", "", "cannot read the result back from a temporary file");
    (void)fclose(file);
    return status;
}

static int complain(const remote_job *job)
{
    const tb_error *error = &job->error;
    bool is_lost = tb_failed_with(error, "unreachable") || tb_failed_with(error, "cannot_write");
    bool is_blameless = is_lost || tb_failed_with(error, "cancelled") || tb_problem_status(error) >= 429;
    tb_error shown = {0};
    const char *note = is_lost && job->path ? tb_message(job->arena, "; the job is at %.100s", job->path) : "";
    tb_fail(&shown, error->code, error->path, "%s%s", error->message, note);
    return tb_print_complaint(&shown, is_blameless ? TB_EXIT_FAILED : TB_EXIT_REFUSED);
}

int tb_run_remotely(const char *analysis, const tb_buffer *body, const tb_configuration *settings)
{
    remote_job job = {.arena = settings->arena};
    run_until_interrupted(&job, analysis, body, settings);
    bool failed_check = !tb_failed(&job.error) && may_fail_a_check(analysis) && failed_its_check(&job);
    int status = tb_failed(&job.error) ? TB_EXIT_FAILED : print_result(&job, settings->format);
    tb_remote_close(job.remote);
    if (tb_failed(&job.error))
        return complain(&job);
    return status == TB_EXIT_DONE && failed_check ? TB_EXIT_NOT_PASSED : status;
}
