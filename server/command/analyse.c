// `tenbin NAME FILE`: one analysis, from a file to standard output.
#include <unistd.h>

#include "answer.h"
#include "base/fail.h"
#include "command/commands.h"
#include "command/interrupt.h"
#include "command/progress.h"
#include "command/remote.h"
#include "command/request.h"
#include "simulators/simulators.h"
#include "system/console.h"
#include "system/pool.h"
#include "system/resources.h"

enum { MOST_ANSWER_BYTES = 1024 * 1024 * 1024 };

typedef struct command {
    const tb_configuration *settings;
    tb_question question;
    const atomic_bool *interrupted;
    tb_pool *pool;
    tb_progress bar;
    tb_buffer answer;
    tb_error error;
} command;

static bool should_stop(void *context)
{
    return *((command *)context)->interrupted;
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
    tb_runtime runtime = {run,       run->settings->kernel, run->settings->threads,
                          run_tasks, should_stop,           .progress = show_progress};
    runtime.simulators = tb_simulators_start(run->settings);
    tb_answer(&run->question, &runtime, &run->answer, &run->error);
    tb_simulators_stop(runtime.simulators);
}

// Ctrl-C is caught only to clear the bar.
static void compute_until_interrupted(command *run)
{
    run->interrupted = tb_catch_interrupt();
    tb_progress_start(&run->bar);
    run->pool = tb_pool_start(run->settings->threads);
    uv_thread_t thread = tb_thread_start(compute, run); // for its stack, which `ulimit -s` does not shrink
    uv_thread_join(&thread);
    tb_pool_stop(run->pool);
    tb_progress_end(&run->bar);
    tb_pass_on_interrupt();
}

static int run_here(const char *analysis, const tb_buffer *body, const tb_configuration *settings)
{
    bool failed_check = false;
    command run = {
        .settings = settings,
        .question = {.analysis = analysis, .body = body, .format = settings->format, .failed_check = &failed_check},
        .answer = {.most = MOST_ANSWER_BYTES, .language = tb_console_language()},
    };
    run.question.sheet_options = settings->sheet;
    compute_until_interrupted(&run);
    int status = tb_failed(&run.error) ? tb_print_complaint(&run.error, TB_EXIT_REFUSED) : tb_print_output(&run.answer);
    tb_buffer_release(&run.answer);
    return status == TB_EXIT_DONE && failed_check ? TB_EXIT_NOT_PASSED : status;
}

int tb_run_analysis(const char *analysis, const tb_configuration *settings)
{
    tb_buffer body = {0};
    tb_error error = {0};
    if (settings->sheet_flag && !tb_takes_sheets(analysis))
        tb_fail(&error, "usage", settings->sheet_flag, "only records and import read a sheet; leave this flag out");
    bool is_scenario = false;
    bool is_read = !tb_failed(&error) && tb_gather_request(analysis, settings, &body, &is_scenario, &error);
    tb_configuration chosen = *settings;
    if (!chosen.format) // whoever names a scenario at a terminal is going to read the answer
        chosen.format = is_scenario && isatty(STDOUT_FILENO) ? &tb_text_format : &tb_json_format;
    int status = is_read ? (settings->server ? tb_run_remotely : run_here)(analysis, &body, &chosen)
                         : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&body);
    return status;
}
