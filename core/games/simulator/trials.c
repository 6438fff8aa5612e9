// Having the host play a simulator's trials.
//
// Pairing, racing and resuming all rest on a result depending on its params and its seed alone. So some trials of each
// run's first block are played again, in the opposite order. That finds an unseeded generator, and also state that
// one trial leaves to the next. The least usual results are among them, since chance is least likely to repeat those.
#include <math.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "games/simulator/simulator.h"
#include "math/mix.h"

enum { MOST_REPEATED = 16, MOST_LOG_ENTRIES = 10000 };

typedef struct sampler {
    const tb_simulated *game;
    const tb_runtime *runtime;
    tb_simulation simulation;
    tb_ledger ledger; // of the block at hand
    uint32_t seeds[TB_SIMULATED_BLOCK];
    const tb_value *figures[TB_SIMULATED_BLOCK]; // of a first block: each result, without what gives no figure
} sampler;

// Each step can be undone, so no two trials share a seed.
static uint32_t seed_of_trial(uint64_t seed, uint64_t trial)
{
    uint32_t bits = (uint32_t)trial;
    for (uint64_t round = 1; round <= 3; round++) {
        bits += (uint32_t)tb_derive(seed, round);
        bits = (bits ^ bits >> 16) * 0x85ebca6bU;
        bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    }
    return bits ^ bits >> 16;
}

static bool require_seeds(uint64_t end, tb_error *error)
{
    return end <= UINT64_C(1) << 32 ||
           tb_fail(error, "limit_exceeded", "trials", "a simulator has seeds for 4294967296 trials; ask for fewer");
}

void *tb_new_simulated_sampler(const tb_model *model, const tb_runtime *runtime, tb_arena *arena)
{
    sampler *made = TB_NEW(arena, sampler);
    made->game = (const tb_simulated *)model;
    made->runtime = runtime;
    made->simulation = (tb_simulation){made->game->position, .params = made->game->params};
    return made;
}

static bool fail_at(const sampler *own, const char *fault, uint32_t seed, tb_error *error)
{
    return tb_fail(error, TB_ERROR_SIMULATOR, "scenario.simulator", "the simulator '%.64s' failed at seed %u: %s",
                   own->game->name, (unsigned)seed, fault);
}

static bool note_version(sampler *own, const tb_value *version, tb_arena *arena, tb_error *error)
{
    const char *text = !version || version->type == TB_NULL ? ""
                       : version->type == TB_NUMBER         ? tb_format(arena, "%.17g", version->number)
                                                            : version->text;
    if (!text || strlen(text) > TB_MOST_VERSION_BYTES)
        return fail_at(own, tb_message(arena, "its `version` is not text of up to %d bytes", TB_MOST_VERSION_BYTES),
                       *own->simulation.seeds, error);
    (void)snprintf(own->ledger.version, sizeof own->ledger.version, "%s", text);
    tb_witness_version(own->runtime->witness, own->game->position, text);
    return tb_witness_allows(own->runtime->witness, error);
}

// The results of the first of these seeds, or NULL.
static const tb_value *play(sampler *own, const uint32_t *seeds, int count, tb_arena *arena, tb_error *error)
{
    const tb_runtime *runtime = own->runtime;
    if (!tb_witness_allows(runtime->witness, error) || !tb_may_continue(runtime, error))
        return NULL;
    tb_witness_use(runtime->witness, own->game->position);
    own->simulation.seeds = seeds;
    own->simulation.count = count;
    const tb_value *reply =
        runtime->simulators->play(runtime->simulators->context, &own->simulation, runtime, arena, error);
    const tb_value *results = tb_get(reply, "results");
    if (!results || results->type != TB_LIST || results->count < 1 || results->count > count)
        fail_at(own, TB_PHRASE("it gave no list of `results`"), *seeds, error);
    return !tb_failed(error) && note_version(own, tb_get(reply, "version"), arena, error) ? results : NULL;
}

static const tb_value *figures_of(const tb_value *result, tb_arena *arena)
{
    tb_value *figures = tb_object(arena);
    for (int i = 0; result->type == TB_OBJECT && i < result->count; i++) {
        tb_value_type type = result->items[i]->type;
        if (type == TB_BOOLEAN || type == TB_NUMBER || tb_same_text(result->keys[i], "seats"))
            tb_put(arena, figures, tb_format(arena, "%s", result->keys[i]), tb_copy_deep(arena, result->items[i]));
    }
    return figures;
}

// `kept` is NULL, or the arena for the results' figures.
static bool play_block(sampler *own, const tb_block *block, tb_arena *kept, tb_error *error)
{
    for (int done = 0; done < block->trials && !tb_failed(error);) {
        tb_arena *arena = tb_arena_new();
        const tb_value *results = play(own, own->seeds + done, block->trials - done, arena, error);
        for (int i = 0; results && i < results->count && !tb_failed(error); i++, done++) {
            const char *fault = tb_enter_result(&own->ledger, results->items[i], arena);
            if (fault)
                fail_at(own, fault, own->seeds[done], error);
            if (block->values)
                block->values[done] = tb_value_of_field(results->items[i], &own->game->fields[block->watched]);
            if (kept)
                own->figures[done] = figures_of(results->items[i], kept);
        }
        if (results && block->count_off)
            block->count_off(block->context, results->count);
        tb_arena_free(arena);
    }
    return !tb_failed(error);
}

static const char *field_that_differs(const tb_value *one, const tb_value *other)
{
    for (int i = 0; i < one->count; i++)
        if (!tb_same_value(one->items[i], tb_get(other, one->keys[i])))
            return one->keys[i];
    return NULL;
}

static bool require_same(const sampler *own, int trial, const tb_value *again, tb_error *error)
{
    const char *field = field_that_differs(own->figures[trial], again);
    field = field ? field : field_that_differs(again, own->figures[trial]);
    return !field ||
           tb_fail(error, TB_ERROR_NOT_REPEATABLE, "scenario.simulator",
                   "the simulator '%.64s' gave seed %u two different results, in '%.60s'. Make a new generator from "
                   "each seed and draw only from that, not from Math.random() or a clock, and let no trial change "
                   "`params` or anything else that the next one reads",
                   own->game->name, (unsigned)own->seeds[trial], field);
}

// Half are the first that differ from the very first, as far as there are any. Gives them last first.
static int choose_repeats(const sampler *own, int trials, int *chosen)
{
    bool is_chosen[TB_SIMULATED_BLOCK] = {false};
    int count = 0;
    for (int i = 0; i < trials && count < MOST_REPEATED / 2; i++)
        count += is_chosen[i] = !tb_same_value(own->figures[i], own->figures[0]);
    for (int i = 0; i < trials && count < MOST_REPEATED; i++) {
        count += !is_chosen[i];
        is_chosen[i] = true;
    }
    for (int i = trials - 1, at = 0; i >= 0; i--)
        if (is_chosen[i])
            chosen[at++] = i;
    return count;
}

static bool repeat_some(sampler *own, int trials, tb_arena *kept, tb_error *error)
{
    int chosen[MOST_REPEATED] = {0}, count = choose_repeats(own, trials, chosen);
    uint32_t seeds[MOST_REPEATED] = {0};
    for (int i = 0; i < count; i++)
        seeds[i] = own->seeds[chosen[i]];
    for (int done = 0; done < count && !tb_failed(error);) {
        tb_arena *arena = tb_arena_new();
        const tb_value *results = play(own, seeds + done, count - done, arena, error);
        for (int i = 0; results && i < results->count; i++, done++)
            require_same(own, chosen[done], figures_of(results->items[i], kept), error);
        tb_arena_free(arena);
    }
    return !tb_failed(error);
}

static bool pass_on_failure(const tb_runtime *runtime, const tb_error *error)
{
    if (tb_failed(error) && !tb_failed_with(error, TB_ERROR_STOPPED))
        tb_witness_failure(runtime->witness, error);
    return !tb_failed(error);
}

bool tb_sample_simulated(const tb_model *model, void *state, const tb_block *block, tb_error *error)
{
    sampler *own = state;
    if (!require_seeds(block->first_trial + (uint64_t)block->trials, error))
        return false;
    for (int i = 0; i < block->trials; i++)
        own->seeds[i] = seed_of_trial(block->seed, block->first_trial + (uint64_t)i);
    memset(&own->ledger, 0, sizeof own->ledger);
    tb_arena *kept = block->first_trial == 0 ? tb_arena_new() : NULL;
    if (play_block(own, block, kept, error) && kept)
        repeat_some(own, block->trials, kept, error);
    tb_arena_free(kept);
    for (int i = 0; i < model->measure_count; i++) {
        const tb_ledger_field *field = tb_find_ledger_field(&own->ledger, &own->game->fields[i]);
        block->tallies[i] = field ? field->tally : (tb_tally){0};
    }
    if (block->counters && !tb_failed(error))
        tb_merge_simulated(model, own->runtime, block->counters, (const double *)&own->ledger);
    return pass_on_failure(own->runtime, error);
}

// What comes from the journal passes through here too, so its version is held to that of the trials now played.
void tb_merge_simulated(const tb_model *model, const tb_runtime *runtime, double *into, const double *more)
{
    const tb_simulated *game = (const tb_simulated *)model;
    tb_ledger *total = (tb_ledger *)into;
    const tb_ledger *part = (const tb_ledger *)more;
    if (total->trials > 0)
        tb_witness_version(runtime->witness, game->position, total->version);
    if (part->trials > 0)
        tb_witness_version(runtime->witness, game->position, part->version);
    tb_arena *arena = tb_arena_new();
    const char *fault = tb_merge_ledgers(total, part, arena);
    if (fault) {
        tb_error error = {0};
        tb_fail(&error, TB_ERROR_SIMULATOR, "scenario.simulator", "the simulator '%.64s' failed: %s", game->name,
                fault);
        pass_on_failure(runtime, &error);
    }
    tb_arena_free(arena);
}

static void tell(const tb_value *result, const tb_report *report)
{
    tb_arena *arena = report->arena;
    const tb_value *win = tb_get(result, "win"), *turns = tb_get(result, "turns"), *sentences = tb_get(result, "log");
    tb_value *log = tb_list(arena);
    int count = sentences && sentences->type == TB_LIST ? sentences->count : 0;
    for (int i = 0; i < count && i < MOST_LOG_ENTRIES; i++) {
        tb_value *entry = tb_object(arena);
        tb_put(arena, entry, "event", tb_text(arena, "note"));
        tb_put(arena, entry, "text", sentences->items[i]);
        tb_append(arena, log, entry);
    }
    const char *outcome = !win || win->type != TB_BOOLEAN ? "finished" : win->number != 0 ? "win" : "loss";
    tb_put(arena, report->fields, "outcome", tb_text(arena, outcome));
    tb_put(arena, report->fields, "turns", turns && turns->type == TB_NUMBER ? turns : tb_null());
    tb_put(arena, report->fields, "result", figures_of(result, arena));
    tb_put(arena, report->fields, "log", log);
    tb_put(arena, report->fields, "truncated", tb_boolean(count > MOST_LOG_ENTRIES));
}

static const char *fault_in_log(const tb_value *log)
{
    bool is_sound = !log || log->type == TB_NULL || log->type == TB_LIST;
    for (int i = 0; log && i < log->count; i++)
        is_sound &= log->items[i]->type == TB_TEXT;
    return is_sound ? NULL : TB_PHRASE("its `log` is not a list of sentences");
}

// The trial is played as it was sampled too, in case asking for a log changes it.
bool tb_replay_simulated(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                         const tb_report *report, tb_error *error)
{
    tb_arena *arena = report->arena;
    sampler *own = tb_new_simulated_sampler(model, runtime, arena);
    own->seeds[0] = seed_of_trial(seed, trial);
    if (!require_seeds(trial + 1, error) || !play_block(own, &(tb_block){.trials = 1}, arena, error))
        return pass_on_failure(runtime, error);
    own->simulation.wants_log = true;
    const tb_value *results = play(own, own->seeds, 1, arena, error), *result = results ? results->items[0] : NULL;
    const char *fault = fault_in_log(tb_get(result, "log"));
    if (fault)
        fail_at(own, fault, own->seeds[0], error);
    if (result && !fault && require_same(own, 0, figures_of(result, arena), error)) {
        tb_put(arena, report->fields, "simulator_seed", tb_number(arena, own->seeds[0]));
        tell(result, report);
    }
    return pass_on_failure(runtime, error);
}
