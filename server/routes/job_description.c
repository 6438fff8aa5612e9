// Jobs as clients see them.
#include <math.h>

#include "routes/jobs.h"
#include "system/clock.h"
#include "json/json.h"

static const tb_value *time_or_null(int64_t milliseconds, tb_arena *arena)
{
    return milliseconds ? tb_text(arena, tb_time_text(milliseconds, arena)) : tb_null();
}

static const tb_value *describe_error(const char *code, const char *detail, const char *path, tb_arena *arena)
{
    tb_value *error = tb_object(arena);
    tb_put(arena, error, "code", tb_text(arena, code));
    tb_put(arena, error, "detail", tb_text(arena, detail));
    tb_put(arena, error, "path", tb_text(arena, path));
    return error;
}

static const tb_value *describe_progress(const tb_job *job, tb_arena *arena)
{
    double total = (double)job->total, within = total * (double)job->thousandths / 1000;
    tb_value *progress = tb_object(arena);
    tb_put(arena, progress, "done", tb_number(arena, fmax((double)job->done, total > 1 ? floor(within) : within)));
    tb_put(arena, progress, "total", tb_number(arena, total));
    return progress;
}

static const tb_value *describe_eta(const tb_job *job, tb_arena *arena)
{
    double tenths = ceil((double)(job->expected_at - tb_milliseconds_now()) / 100);
    return job->state == TB_JOB_RUNNING && job->expected_at ? tb_number(arena, tenths > 0 ? tenths / 10 : 0)
                                                            : tb_null();
}

static const tb_value *describe(const tb_job *job, const tb_error *trouble, tb_arena *arena)
{
    bool is_paused = tb_failed(trouble) && !tb_job_has_ended(job);
    tb_value *shown = tb_object(arena);
    tb_put(arena, shown, "id", tb_text(arena, job->id));
    tb_put(arena, shown, "analysis", tb_text(arena, job->analysis));
    tb_put(arena, shown, "state", tb_text(arena, tb_job_state_names[job->state]));
    tb_put(arena, shown, "priority", tb_number(arena, (double)job->priority));
    tb_put(arena, shown, "progress", describe_progress(job, arena));
    tb_put(arena, shown, "eta_seconds", is_paused ? tb_null() : describe_eta(job, arena));
    tb_put(
        arena, shown, "error",
        job->state == TB_JOB_FAILED
            ? describe_error(job->error_code, tb_message_from_stored(arena, job->error_detail), job->error_path, arena)
            : tb_null());
    tb_put(arena, shown, "paused", is_paused ? describe_error(trouble->code, trouble->message, "", arena) : tb_null());
    tb_put(arena, shown, "created_at", time_or_null(job->created_at, arena));
    tb_put(arena, shown, "started_at", time_or_null(job->started_at, arena));
    tb_put(arena, shown, "finished_at", time_or_null(job->finished_at, arena));
    if (job->rerun_of)
        tb_put(arena, shown, "rerun_of", tb_text(arena, job->rerun_of));
    return shown;
}

void tb_write_job(tb_buffer *out, tb_server *server, const tb_job *job, const char *request)
{
    tb_arena *arena = tb_arena_new();
    tb_error trouble = tb_job_trouble(server);
    const tb_value *shown = describe(job, &trouble, arena);
    for (int i = 0; i < shown->count; i++) {
        tb_buffer_print(out, i > 0 ? "," : "{");
        tb_json_write_member(out, shown->keys[i], shown->items[i]);
    }
    if (request) {
        tb_buffer_print(out, ",\"request\":");
        tb_buffer_print(out, request);
    }
    tb_buffer_print(out, "}");
    tb_arena_free(arena);
}

void tb_reply_with_job(tb_exchange *exchange, const tb_job *job, const char *request)
{
    exchange->content_type = "application/json";
    tb_write_job(&exchange->reply, exchange->server, job, request);
    tb_buffer_print(&exchange->reply, "\n");
}
