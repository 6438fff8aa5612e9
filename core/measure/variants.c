// Each worker keeps its probes from one group to the next, and groups are taken in order, so neighbouring variants stay
// on one model: a table over a duel's HP shares one chain of convolutions on each thread.
//
// Solving takes one thread, and so does a short run of trials, so threads take whole groups. A long run keeps all the
// threads busy by itself, so those groups go in turn. Under `auto` that is not known beforehand: threads try to solve,
// and put off whatever turns out to need a long run.
#include "measure/variants.h"

#include "base/fail.h"
#include "base/memory.h"

enum { WINDOW_GROUPS = 512, MOST_TRIALS_ON_ONE_THREAD = 16 * TB_BLOCK_TRIALS };

typedef struct group_worker {
    tb_probe probes[TB_MOST_SAMPLED_TOGETHER];
} group_worker;

typedef struct variants_run {
    const tb_variants *variants;
    group_worker *workers;
    bool samples_in_turn;
} variants_run;

typedef struct group_result {
    tb_measured *measured;
    bool is_not_exact; // known from before it was put off
} group_result;

static bool stands_at(const tb_probe *probe, tb_changes changes)
{
    if (!probe->model || probe->changes.count != changes.count)
        return false;
    for (int i = 0; i < changes.count; i++) {
        const tb_change *own = &probe->changes.items[i], *wanted = &changes.items[i];
        if (own->place != wanted->place || own->value != wanted->value || own->number != wanted->number)
            return false;
    }
    return true;
}

// A variant that was in the last group too keeps its model, which may have been dear to prepare.
static bool move_probe(tb_probe *probes, int position, tb_changes changes, tb_error *error)
{
    for (int i = position; i < TB_MOST_SAMPLED_TOGETHER; i++) {
        if (stands_at(&probes[i], changes)) {
            tb_probe found = probes[i];
            probes[i] = probes[position];
            probes[position] = found;
            return true;
        }
    }
    return tb_probe_move(&probes[position], changes, error);
}

static bool measure_alone(const variants_run *run, const tb_work_item *item, tb_settings *settings, tb_workplace at,
                          tb_outcome *outcome)
{
    group_result *result = item->result;
    bool puts_off_sampling = settings->method == TB_METHOD_AUTO && run->samples_in_turn && item->has_fewer;
    if (puts_off_sampling || result->is_not_exact)
        settings->method = result->is_not_exact ? TB_METHOD_SAMPLED : TB_METHOD_EXACT;
    if (tb_measure_variant(run->workers[item->worker].probes, settings, at, outcome))
        return true;
    if (!puts_off_sampling || !tb_failed_with(at.error, TB_ERROR_NOT_EXACT))
        return false;
    result->is_not_exact = true;
    return tb_put_off(at);
}

static bool measure_group(void *context, tb_work_item *item, tb_workplace at)
{
    const variants_run *run = context;
    const tb_variants *variants = run->variants;
    tb_probe *probes = run->workers[item->worker].probes;
    tb_group group = {.count = 1, .settings = *variants->settings};
    variants->describe(variants->context, item->index, &group, at.arena);
    for (int i = 0; i < group.count; i++)
        if (!tb_may_continue(at.runtime, at.error) || !move_probe(probes, i, group.changes[i], at.error) ||
            (variants->admit && !variants->admit(variants->context, probes[i].model, at.error)))
            return false;
    group_result *result = item->result = item->result ? item->result : TB_NEW(at.arena, group_result);
    tb_outcome outcomes[TB_MOST_SAMPLED_TOGETHER];
    if (group.is_paired ? !tb_measure_paired(probes, group.count, &group.settings, at, outcomes)
                        : !measure_alone(run, item, &group.settings, at, outcomes))
        return tb_blame(group.blamed, at.error);
    result->measured = TB_ARRAY(at.arena, tb_measured, group.count);
    for (int i = 0; i < group.count; i++) {
        tb_measured *measured = &result->measured[i];
        measured->outcome = outcomes[i];
        if (!group.is_written[i])
            continue;
        measured->result = tb_object(at.arena);
        measured->warnings = tb_list(at.arena);
        tb_write_result(at.arena, probes[i].model, &outcomes[i], measured->result, measured->warnings);
    }
    return true;
}

static bool take_group(void *context, int64_t index, void *result, tb_arena *scratch)
{
    const tb_variants *variants = ((variants_run *)context)->variants;
    return variants->take(variants->context, index, ((group_result *)result)->measured, scratch);
}

bool tb_measure_variants(const tb_variants *variants, tb_workplace at)
{
    const tb_settings *settings = variants->settings;
    double count = (double)(variants->end - variants->first);
    variants_run run = {variants, .samples_in_turn = settings->trials > MOST_TRIALS_ON_ONE_THREAD ||
                                                     count < at.runtime->threads || variants->is_large};
    tb_workload groups = {&run,
                          variants->first,
                          variants->end,
                          measure_group,
                          take_group,
                          WINDOW_GROUPS,
                          variants->first_window,
                          .in_turn = run.samples_in_turn && settings->method == TB_METHOD_SAMPLED};
    int worker_count = tb_worker_count(at.runtime, count);
    tb_arena *arena = tb_arena_new();
    run.workers = TB_ARRAY(arena, group_worker, worker_count);
    tb_probe fresh = {.scenario = variants->probe->scenario, .options = variants->probe->options};
    for (int i = 0; i < worker_count; i++)
        for (int j = 0; j < TB_MOST_SAMPLED_TOGETHER; j++)
            run.workers[i].probes[j] = i || j ? fresh : *variants->probe;
    bool measured = tb_execute(&groups, at);
    *variants->probe = run.workers->probes[0];
    for (int i = 0; i < worker_count; i++)
        for (int j = i == 0; j < TB_MOST_SAMPLED_TOGETHER; j++)
            tb_probe_close(&run.workers[i].probes[j]);
    tb_arena_free(arena);
    return measured;
}
