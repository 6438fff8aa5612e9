// Each worker keeps its probes from one group to the next, and groups are taken in order, so neighbouring variants stay
// on one model: a table over a duel's HP shares one chain of convolutions on each thread.
//
// Solving takes one thread, and so does a short run of trials, so threads take whole groups. A long run keeps all the
// threads busy by itself, so those groups go in turn. Under `auto` that is not known beforehand: threads try to solve,
// and put off whatever turns out to need a long run.
//
// In a shared journal a slow measurement is claimed by itself, but quick ones are claimed in bundles. A first pass
// measures the bundles that this worker wins, only to fill the journal, and marks each as done. The batch then runs as
// usual and finds everything there. A mark is only a hint, so a wrong one costs time and nothing else.
#include "measure/variants.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "measure/journal.h"

enum { WINDOW_GROUPS = 512 };

// Every worker compiles every variant, so what is hardly slower than that gains nothing by being shared.
static const double seconds_a_bundle = 0.2, least_seconds_bundled = 5e-4;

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

static bool find_start(const tb_probe *probe, tb_group *group, tb_workplace at)
{
    if (!group->has_teacher || !tb_model_learns(probe->model) || group->settings.method == TB_METHOD_EXACT)
        return true;
    return tb_start_from(probe, group->teacher, &group->settings, at);
}

static bool give_player(const tb_probe *probe, const tb_group *group, tb_workplace at, tb_measured *measured)
{
    tb_settings again = group->settings;
    again.weight = 0;
    if (!group->gives_player || !probe->seated.has_player)
        return true;
    measured->player = tb_learn_fight(probe, &again, at);
    return measured->player != NULL;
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
    if (!find_start(probes, &group, at))
        return false;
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
    return give_player(probes, &group, at, result->measured);
}

static bool take_group(void *context, int64_t index, void *result, tb_arena *scratch)
{
    const tb_variants *variants = ((variants_run *)context)->variants;
    return !variants->take || variants->take(variants->context, index, ((group_result *)result)->measured, scratch);
}

static bool measure_groups(const tb_variants *variants, tb_workplace at)
{
    const tb_settings *settings = variants->settings;
    double count = (double)(variants->end - variants->first);
    variants_run run = {variants, .samples_in_turn = tb_is_long_run(variants->probe->model, settings->trials) ||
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

typedef struct bundling {
    const tb_variants *variants;
    int64_t size;
    double weight; // of a group, on the meter
    tb_journal_key key;
    tb_runtime runtime; // with a journal that claims nothing
} bundling;

static bool measure_bundle(void *context, tb_work_item *item, tb_workplace at)
{
    const bundling *bundles = context;
    tb_variants part = *bundles->variants;
    part.first += item->index * bundles->size;
    part.end = part.first + bundles->size < part.end ? part.first + bundles->size : part.end;
    part.take = NULL;
    double none = 0;
    tb_journal_entry mark = {bundles->key, &none, 1, TB_WORK_BUNDLE, .units = 1};
    tb_key_add(&mark.key, (uint64_t)part.first);
    tb_key_add(&mark.key, (uint64_t)part.end);
    if (!tb_entry_open(&mark, at))
        return false;
    if (mark.is_found) {
        tb_meter_add(at.meter, (double)(part.end - part.first), bundles->weight);
        return true;
    }
    bool measured = measure_groups(&part, (tb_workplace){&bundles->runtime, at.arena, at.error, .meter = at.meter});
    tb_entry_close(&mark, measured, at);
    return measured;
}

static bool pass_over(void *context, int64_t index, void *result, tb_arena *scratch)
{
    (void)context, (void)index, (void)result, (void)scratch;
    return true;
}

// How many groups make a bundle, or 0 if they are not to be bundled. Nor are they if the batch may soon be given up.
static int64_t bundle_size(const tb_variants *variants, tb_workplace at, double *weight)
{
    const tb_journal *journal = at.runtime->journal;
    if (!journal || !journal->claim || (variants->first_window && variants->settings->effort == TB_EFFORT_QUICK))
        return 0;
    tb_group first = {.count = 1, .settings = *variants->settings};
    if (variants->first < variants->end)
        variants->describe(variants->context, variants->first, &first, at.arena);
    *weight = first.count * first.settings.weight;
    double seconds = first.count * tb_guess_seconds(variants->probe, variants->settings);
    double size = floor(seconds_a_bundle / seconds);
    return seconds >= least_seconds_bundled && size > 1 && size < (double)(variants->end - variants->first)
               ? (int64_t)size
               : 0;
}

// A failure in the first pass is met again in the second, in its proper order.
bool tb_measure_variants(const tb_variants *variants, tb_workplace at)
{
    double weight = 0;
    int64_t size = bundle_size(variants, at, &weight);
    if (size == 0)
        return measure_groups(variants, at);
    const tb_journal *shared = at.runtime->journal;
    tb_journal unshared = {shared->context, shared->find, .record = shared->record};
    bundling bundles = {variants, size, weight, tb_key_start("bundle"), *at.runtime};
    bundles.runtime.journal = &unshared;
    tb_key_add_variant(&bundles.key, &(tb_probe){variants->probe->scenario, .options = variants->probe->options});
    tb_key_add(&bundles.key, variants->settings->method);
    tb_key_add_number(&bundles.key, variants->settings->trials);
    tb_error ignored = {0};
    tb_meter both_passes;
    tb_meter_start_part(&both_passes, at.meter);
    at.meter = &both_passes;
    int64_t count = (variants->end - variants->first + size - 1) / size;
    tb_execute(&(tb_workload){&bundles, 0, count, measure_bundle, pass_over, WINDOW_GROUPS, .in_turn = true},
               (tb_workplace){at.runtime, at.arena, &ignored, .meter = at.meter});
    tb_meter_begin_again(&both_passes);
    return measure_groups(variants, at);
}
