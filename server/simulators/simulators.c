// A batch starts as one seed, and grows fourfold until it takes a moment or writes a fair amount. So a fast program is
// not held up by the pipe, and a slow one shows its progress and stays far from the timeout. One that pays dearly for
// every line, as by loading its data again, would never get past one seed, so a moment is at least a few of its
// quickest answers.
//
// When a batch fails, its seeds are sent again one by one, to find the one that shows the fault. That costs one more
// start and at most one more timeout, where halving the batch would cost several.
#include "simulators/simulators.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "simulators/processes.h"
#include "json/json.h"

enum { GROWTH = 4, LARGEST_BATCH = 4096, USUAL_BYTES = 256 * 1024 };

static const double usual_seconds = 0.05, most_seconds = 2;

typedef struct host {
    tb_simulators lent; // first, so that it leads back here
    tb_processes *processes;
    double longest_moment;
    _Atomic double *quickest; // answer of each simulator, in seconds; 0 before the first
} host;

typedef struct call {
    const host *host;
    const tb_simulation *simulation;
    const tb_runtime *runtime;
    tb_arena *arena;
} call;

static void write_line(tb_buffer *line, const tb_simulation *simulation, int first, int count)
{
    tb_buffer_print(line, "{\"tenbin\":1,\"params\":");
    tb_json_write(line, simulation->params);
    tb_buffer_print(line, ",\"seeds\":[");
    for (int i = 0; i < count; i++) {
        char seed[sizeof ",4294967295"];
        (void)snprintf(seed, sizeof seed, "%s%u", i ? "," : "", (unsigned)simulation->seeds[first + i]);
        tb_buffer_print(line, seed);
    }
    tb_buffer_print(line, simulation->wants_log ? "],\"log\":true}\n" : "]}\n");
}

static const char *json_of(const tb_value *value, tb_arena *arena)
{
    tb_buffer json = {0};
    tb_json_write(&json, value);
    const char *text = tb_copy_text(arena, tb_buffer_text(&json), json.length);
    tb_buffer_release(&json);
    return text;
}

static const char *fault_in(const tb_value *reply, int count, tb_arena *arena)
{
    const tb_value *protocol = tb_get(reply, "tenbin"), *error = tb_get(reply, "error");
    const tb_value *results = tb_get(reply, "results");
    if (protocol->type != TB_NUMBER || protocol->number != 1)
        return TB_PHRASE("its answer must have \"tenbin\": 1");
    if (error && error->type != TB_NULL)
        return tb_message(arena, "it answered with the error '%.200s'",
                          error->type == TB_TEXT ? error->text : json_of(error, arena));
    if (!results || results->type != TB_LIST)
        return TB_PHRASE("it gave no list of `results`");
    return results->count == count
               ? NULL
               : tb_message(arena, "the number of its results is %d, and of the seeds %d", results->count, count);
}

static tb_reply ask(const call *made, int first, int count)
{
    tb_buffer line = {0};
    write_line(&line, made->simulation, first, count);
    tb_reply reply = {.fault = TB_PHRASE("there is no memory to spare for its params"), .chatter = ""};
    if (line.state == TB_BUFFER_SOUND)
        reply = tb_ask_process(made->host->processes, made->simulation->simulator, &line, made->runtime, made->arena);
    tb_buffer_release(&line);
    if (reply.value && (reply.fault = fault_in(reply.value, count, made->arena)) != NULL)
        reply.value = NULL;
    return reply;
}

// The reason and the output come before the params, which may be too long to show whole.
static void explain(const call *made, const tb_reply *reply, int first, int count, tb_error *error)
{
    const tb_simulation *simulation = made->simulation;
    tb_arena *arena = made->arena;
    unsigned seed = simulation->seeds[first];
    const char *seeds = count == 1
                            ? tb_message(arena, "at seed %u", seed)
                            : tb_message(arena, "in a batch of %d from seed %u, though at none alone", count, seed);
    tb_fail(error, TB_ERROR_SIMULATOR, "scenario.simulator",
            "the simulator '%.64s' failed %s: %s.%s Its params: %.240s", made->host->lent.names[simulation->simulator],
            seeds, reply->fault,
            *reply->chatter ? tb_format(arena, " %s", tb_message(arena, "Its output ended: %s.", reply->chatter)) : "",
            json_of(simulation->params, arena));
}

// If together the seeds account for much of the time or the size that was too much, the batch was only too large.
static const tb_value *look_one_by_one(const call *made, const tb_reply *failed, int count, tb_error *error)
{
    const tb_value *first = NULL;
    double seconds = 0, bytes = 0;
    for (int i = 0; i < count; i++) {
        call own = *made;
        own.arena = i ? tb_arena_new() : made->arena;
        tb_reply reply = ask(&own, i, 1);
        if (reply.fault)
            explain(&own, &reply, i, 1, error);
        first = i ? first : reply.value;
        seconds += i ? reply.seconds : 0;
        bytes += reply.bytes;
        tb_arena_free(i ? own.arena : NULL);
        if (!reply.value)
            return NULL;
    }
    if (failed->was_too_much && (seconds > failed->seconds / 2 || bytes > USUAL_BYTES))
        return first;
    explain(made, failed, 0, count, error);
    return NULL;
}

static double moment_after(const host *own, int simulator, const tb_reply *reply)
{
    double quickest = own->quickest[simulator];
    if (quickest == 0 || reply->seconds < quickest)
        own->quickest[simulator] = quickest = reply->seconds;
    return fmax(usual_seconds, fmin(GROWTH * quickest, own->longest_moment));
}

static const tb_value *play(void *context, tb_simulation *simulation, const tb_runtime *runtime, tb_arena *arena,
                            tb_error *error)
{
    call made = {context, simulation, runtime, arena};
    int batch = simulation->batch ? simulation->batch : 1,
        count = batch < simulation->count ? batch : simulation->count;
    tb_reply reply = ask(&made, 0, count);
    if (reply.value) {
        double moment = moment_after(made.host, simulation->simulator, &reply);
        double fitting = count * fmin(moment / reply.seconds, USUAL_BYTES / reply.bytes);
        simulation->batch = (int)fmax(1, fmin(fitting, fmin(GROWTH * batch, LARGEST_BATCH)));
        return reply.value;
    }
    simulation->batch = 1;
    if (reply.fault && count == 1)
        explain(&made, &reply, 0, 1, error);
    const tb_value *value = reply.fault && count > 1 ? look_one_by_one(&made, &reply, count, error) : NULL;
    if (!value)
        tb_fail(error, TB_ERROR_STOPPED, "", "the computation was stopped");
    return value;
}

static void restart(void *context, int simulator)
{
    tb_retire_processes(((host *)context)->processes, simulator);
}

const tb_simulators *tb_simulators_start(const tb_configuration *settings)
{
    if (settings->simulator_count == 0)
        return NULL;
    const char **names = TB_ARRAY(settings->arena, const char *, settings->simulator_count);
    for (int i = 0; i < settings->simulator_count; i++)
        names[i] = settings->simulators[i].name;
    host *made = TB_NEW(settings->arena, host);
    *made = (host){{made, names, settings->simulator_count, play, restart},
                   tb_processes_start(settings),
                   fmin(most_seconds, settings->simulator_timeout / (2 * GROWTH)),
                   TB_ARRAY(settings->arena, _Atomic double, settings->simulator_count)};
    return &made->lent;
}

void tb_simulators_stop(const tb_simulators *simulators)
{
    if (simulators)
        tb_processes_stop(((const host *)simulators)->processes);
}
