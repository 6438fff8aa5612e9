#include "command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "pool.h"
#include "progress.h"
#include "remote.h"

enum { MOST_ANSWER_BYTES = 1024 * 1024 * 1024 };

static atomic_bool interrupted;

typedef struct command {
    const tb_settings *settings;
    tb_question question;
    tb_pool *pool;
    tb_progress bar;
    tb_buffer answer;
    tb_error error;
} command;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static bool should_stop(void *context)
{
    (void)context;
    return interrupted;
}

static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    tb_pool_run(((command *)context)->pool, task, data, count);
}

static void show_progress(void *context, double done, double total)
{
    tb_progress_show(&((command *)context)->bar, done, total);
}

static void compute(void *context)
{
    command *run = context;
    tb_runtime runtime = {run, run->settings->kernel, run->settings->threads, run_tasks, should_stop, show_progress};
    tb_answer(&run->question, &runtime, &run->answer, &run->error);
}

// Ctrl-C is caught only to clear the bar. Ending by the signal itself is what stops a shell loop around the command.
static void compute_until_interrupted(command *run)
{
    struct sigaction catching = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND}, before;
    sigaction(SIGINT, &catching, &before);
    tb_progress_start(&run->bar);
    run->pool = tb_pool_start(run->settings->threads);
    uv_thread_t thread = tb_thread_start(compute, run); // for its stack, which `ulimit -s` does not shrink
    uv_thread_join(&thread);
    tb_pool_stop(run->pool);
    tb_progress_end(&run->bar);
    if (interrupted)
        (void)raise(SIGINT);
    sigaction(SIGINT, &before, NULL);
}

bool tb_read_input(const char *name, size_t most, tb_buffer *body, tb_error *error)
{
    FILE *file = strcmp(name, "-") == 0 ? stdin : fopen(name, "rb");
    char chunk[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && body->length <= most && body->state == TB_BUFFER_SOUND)
        tb_buffer_write(body, chunk, fread(chunk, 1, sizeof chunk, file));
    if (!file || ferror(file) || body->state != TB_BUFFER_SOUND)
        tb_fail(error, "cannot_read", "", "cannot read %.400s: %s", name, strerror(errno));
    if (file && file != stdin)
        (void)fclose(file);
    return !tb_failed(error);
}

int tb_print_output(const tb_buffer *output)
{
    if (fwrite(tb_buffer_text(output), 1, output->length, stdout) == output->length && fflush(stdout) == 0)
        return TB_EXIT_DONE;
    tb_error error = {0};
    tb_fail(&error, "cannot_write", "", "cannot write to standard output: %s", strerror(errno));
    return tb_print_complaint(&error, TB_EXIT_FAILED);
}

static int run_here(const char *analysis, const tb_buffer *body, const tb_settings *settings)
{
    bool failed_check = false;
    command run = {
        .settings = settings,
        .question = {.analysis = analysis, .body = body, .format = settings->format, .failed_check = &failed_check},
        .answer.most = MOST_ANSWER_BYTES,
    };
    compute_until_interrupted(&run);
    int status = tb_failed(&run.error) ? tb_print_complaint(&run.error, TB_EXIT_REFUSED) : tb_print_output(&run.answer);
    tb_buffer_release(&run.answer);
    return status == TB_EXIT_DONE && failed_check ? TB_EXIT_NOT_PASSED : status;
}

int tb_run_command(const char *analysis, const tb_settings *settings)
{
    tb_buffer body = {0};
    tb_error error = {0};
    int status = tb_read_input(settings->file, tb_most_bytes_for(analysis), &body, &error)
                     ? (settings->server ? tb_run_remotely : run_here)(analysis, &body, settings)
                     : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&body);
    return status;
}
