// `tenbin simulator check`: tries a program as the analyses will, and says what is wrong with it.
#include <math.h>

#include "base/fail.h"
#include "base/text.h"
#include "base/value.h"
#include "command/commands.h"
#include "render/terminal.h"
#include "simulators/simulators.h"
#include "system/clock.h"
#include "system/console.h"
#include "tenbin/analysis.h"
#include "json/json.h"

enum { FIRST_TRIALS = 32, MOST_TRIALS = 20000 };

static const double seconds_to_time = 0.5;

typedef struct check {
    tb_arena *arena;
    tb_runtime runtime;
    const tb_value *request;
    tb_buffer report;
    bool has_fault;
} check;

static void say(check *run, const char *verdict, const char *message)
{
    tb_terminal_print(&run->report, tb_format(run->arena, "%s: %s", verdict, message));
    tb_buffer_print(&run->report, "\n");
}

static void pass(check *run, const char *message)
{
    say(run, TB_PHRASE("ok"), message);
}

static void remark(check *run, const char *message)
{
    say(run, TB_PHRASE("note"), message);
}

static void find_fault(check *run, const char *message)
{
    run->has_fault = true;
    say(run, TB_PHRASE("FAULT"), message);
}

static const tb_value *ask(check *run, const char *analysis, double trials)
{
    tb_value *request = tb_copy_shallow(run->arena, run->request);
    tb_put(run->arena, request, "trials", tb_number(run->arena, trials));
    tb_error error = {0};
    const tb_value *answer = tb_analyse(analysis, request, NULL, &run->runtime, run->arena, &error);
    if (!answer)
        find_fault(run, error.message);
    return answer;
}

static void check_figures(check *run, const tb_value *answer)
{
    const tb_value *metrics = tb_get(answer, "metrics"), *warnings = tb_get(answer, "warnings");
    const char *names = tb_get(answer, "characters") ? "characters" : NULL;
    for (int i = metrics->count - 1; i >= 0; i--)
        if (metrics->items[i]->type == TB_NUMBER)
            names = tb_format(run->arena, "%s%s%s", metrics->keys[i], names ? ", " : "", names ? names : "");
    pass(run, tb_message(run->arena, "its results give %s", names));
    if (tb_get(metrics, "win_rate")->type != TB_NUMBER)
        remark(run, TB_PHRASE("no result has `win`, so a request that steers by a figure must name its `metric`"));
    for (int i = 0; i < warnings->count; i++)
        find_fault(run, tb_message_of(tb_get(warnings->items[i], "message")));
    const tb_value *version = tb_get(answer, "simulators")->items[0];
    if (version->type == TB_TEXT)
        pass(run, tb_message(run->arena, "its version is %s", version->text));
    else
        remark(run, TB_PHRASE("it gives no `version`, so a change to it in the middle of a job would go unnoticed"));
}

static bool check_fresh_process(check *run, const tb_value *first)
{
    const tb_simulators *simulators = run->runtime.simulators;
    for (int i = 0; i < simulators->count; i++)
        simulators->restart(simulators->context, i);
    const tb_value *second = ask(run, "evaluate", FIRST_TRIALS);
    if (second && tb_same_value(first, second))
        pass(run, TB_PHRASE("a seed gives the same result again, in any order and in another process"));
    else if (second)
        find_fault(run, TB_PHRASE("another process gave other results or another version for the same seeds; look for "
                                  "a clock, or for the order of a hash table"));
    return !run->has_fault;
}

static void check_replay(check *run)
{
    const tb_value *log = tb_get(ask(run, "replay", 1), "log");
    if (log && log->count)
        pass(run, TB_PHRASE("a replay has a log"));
    else if (log)
        remark(run, TB_PHRASE("it gives no `log`, so a replay will show only the result"));
}

// The trials grow until they have taken long enough to time, and the last answer is the fullest.
static void check_at_length(check *run)
{
    const tb_value *answer = NULL;
    double trials = FIRST_TRIALS / 4.0, seconds = 0;
    while (seconds < seconds_to_time / 4 && trials < MOST_TRIALS) {
        double start = tb_now();
        trials = fmin(MOST_TRIALS, trials * 4);
        if ((answer = ask(run, "evaluate", trials)) == NULL)
            return;
        seconds = tb_now() - start;
    }
    check_figures(run, answer);
    check_replay(run);
    pass(run, tb_message(run->arena, "one process plays about %.0f trials a second", trials / seconds));
}

// The file holds a request, a scenario, or only params. Of a whole game, the first encounter is tried.
static const tb_value *request_for(const tb_value *given, const char *simulator, tb_arena *arena)
{
    tb_value *request = tb_object(arena), *bare = tb_object(arena);
    tb_put(arena, bare, "kind", tb_text(arena, "simulator"));
    tb_put(arena, bare, "simulator", tb_text(arena, simulator));
    tb_put(arena, bare, "params", given);
    const tb_value *scenario = tb_get(given, "scenario") ? tb_get(given, "scenario") : given;
    const tb_value *kind = tb_get(scenario, "kind");
    scenario = kind && kind->type == TB_TEXT && tb_same_text(kind->text, "simulator") ? scenario : bare;
    const tb_value *encounters = tb_get(scenario, "encounters");
    tb_put(arena, request, "scenario", scenario);
    if (encounters && encounters->count && tb_get(encounters->items[0], "id"))
        tb_put(arena, request, "encounter", tb_get(encounters->items[0], "id"));
    return request;
}

static const tb_value *read_given(const tb_configuration *settings, tb_error *error)
{
    tb_buffer file = {0};
    const tb_value *given = tb_object(settings->arena);
    if (settings->simulator_count == 0)
        tb_fail(error, "usage", "--simulator",
                "name the program, as in: tenbin simulator check scenario.json --simulator 'cards=node sim.js'");
    else if (settings->file && tb_read_input(settings->file, TB_JSON_MOST_BYTES, &file, error))
        given = tb_json_parse(file.bytes, file.length, settings->arena, error);
    tb_buffer_release(&file);
    return tb_failed(error) ? NULL : given;
}

int tb_check_simulator(const tb_configuration *settings)
{
    tb_error error = {0};
    const tb_value *given = read_given(settings, &error);
    if (!given)
        return tb_print_complaint(&error, TB_EXIT_REFUSED);
    check run = {settings->arena, tb_runtime_defaults(),
                 request_for(given, settings->simulators->name, settings->arena),
                 .report.language = tb_console_language()};
    run.runtime.simulators = tb_simulators_start(settings);
    const tb_value *first = ask(&run, "evaluate", FIRST_TRIALS);
    if (first)
        pass(&run, TB_PHRASE("it starts, and answers every seed"));
    if (first && check_fresh_process(&run, first))
        check_at_length(&run);
    tb_simulators_stop(run.runtime.simulators);
    int status = tb_print_output(&run.report);
    tb_buffer_release(&run.report);
    return status == TB_EXIT_DONE && run.has_fault ? TB_EXIT_NOT_PASSED : status;
}
