// A run of trials is cut three ways.
//
//   block    4,096 trials, or fewer of a simulator: one task for a thread
//   span     64 blocks, merged in order. The spans are merged in order too, which fixes every rounding
//   stretch  as many spans as take a moment: one entry of the journal, and so what one worker of a cluster claims
//
// A stretch's entry keeps its spans apart, so where the stretches are cut changes nothing. A stretch also has a
// checkpoint: its spans as they stood after some whole number of blocks. The checkpoint's key leaves out where the
// trials end, so it serves both a run that was stopped and a later one that asks for more trials.
//
// The totals of all the variants over a block or a span are one flat array of numbers, called a record here.
#include "measure/sampling.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "measure/learning.h"
#include "model/kind.h"

enum { WINDOW_BLOCKS = 1024, WINDOW_STRETCHES = 256, MOST_STRETCH_SPANS = 64, MOST_STRETCH_NUMBERS = 1 << 16 };
enum { TALLY_NUMBERS = sizeof(tb_tally) / sizeof(double), PAIRS_NUMBERS = sizeof(tb_pairs) / sizeof(double) };

static const double seconds_a_stretch = 0.3;

typedef struct block_worker {
    tb_sampler *samplers[TB_MOST_SAMPLED_TOGETHER];
    double *first_values, *values; // NULL unless variants are paired
} block_worker;

typedef struct sample_run {
    const tb_sampling *sampling;
    const tb_runtime *runtime;
    block_worker *workers;
    size_t starts[TB_MOST_SAMPLED_TOGETHER]; // of each variant's part of a record
    size_t record_numbers;
    int64_t block_trials, blocks, stretch_blocks;
    tb_journal_key key; // of the variants and the seed
    double *total;      // a record
} sample_run;

typedef struct stretch {
    const sample_run *run;
    int64_t first_block, end_block;
    int64_t whole_end; // as `end_block`, but without a last block that is short
    double *numbers;   // how many blocks have been merged, then a record for each span
    size_t count;
    tb_journal_key checkpoint;
    double checkpoint_seconds, checkpointed_at, checkpointed_blocks;
} stretch;

int tb_most_partners(const tb_model *model)
{
    static const double most_bytes = 24e6; // making them ready to sample takes as much again, and more
    double bytes = (double)(tb_arena_size(model->arena) + model->program_bytes);
    return (int)fmax(1, fmin(TB_MOST_SAMPLED_TOGETHER - 1, most_bytes / bytes));
}

static tb_totals totals_in(const sample_run *run, double *record, int variant)
{
    double *pairs = record + run->starts[variant], *tallies = pairs + PAIRS_NUMBERS;
    size_t measures = (size_t)run->sampling->probes[variant].model->measure_count;
    return (tb_totals){(tb_tally *)tallies, tallies + measures * TALLY_NUMBERS, (tb_pairs *)pairs};
}

static void merge_records(const sample_run *run, double *into_record, double *more_record)
{
    for (int variant = 0; variant < run->sampling->count; variant++) {
        const tb_model *model = run->sampling->probes[variant].model;
        tb_totals into = totals_in(run, into_record, variant), more = totals_in(run, more_record, variant);
        for (int i = 0; i < model->measure_count; i++)
            tb_tally_merge(&into.tallies[i], more.tallies[i]);
        tb_merge_counters(model, run->runtime, into.counters, more.counters);
        tb_tally_merge(&into.pairs->before, more.pairs->before);
        tb_tally_merge(&into.pairs->after, more.pairs->after);
        tb_tally_merge(&into.pairs->shared_before, more.pairs->shared_before);
        tb_tally_merge(&into.pairs->shared_after, more.pairs->shared_after);
        tb_tally_merge(&into.pairs->differences, more.pairs->differences);
    }
}

static double square(double number)
{
    return number * number;
}

static void tally_shared(const double *before, const double *after, int trials, tb_pairs *pairs)
{
    tb_tally first = {0}, second = {0}, gaps = {0};
    for (int i = 0; i < trials; i++) {
        if (isnan(after[i] - before[i]))
            continue;
        gaps.count++;
        first.sum += before[i];
        second.sum += after[i];
        gaps.sum += after[i] - before[i];
    }
    first.count = second.count = gaps.count;
    double share = 1 / fmax(gaps.count, 1), mean_gap = gaps.sum / fmax(gaps.count, 1);
    for (int i = 0; i < trials; i++) {
        if (isnan(after[i] - before[i]))
            continue;
        first.squared_deviations += square(before[i] - first.sum * share);
        second.squared_deviations += square(after[i] - second.sum * share);
        gaps.squared_deviations += square(after[i] - before[i] - mean_gap);
    }
    pairs->shared_before = first;
    pairs->shared_after = second;
    pairs->differences = gaps;
}

static double trials_between(const sample_run *run, int64_t first_block, int64_t end_block)
{
    return fmin((double)run->sampling->trials, (double)(end_block * run->block_trials)) -
           (double)(first_block * run->block_trials);
}

static void count_trials(const sample_run *run, double trials, tb_workplace at)
{
    const tb_sampling *sampling = run->sampling;
    tb_meter_add(at.meter, sampling->count * trials / (double)sampling->trials, sampling->weight);
}

typedef struct block_progress {
    const sample_run *run;
    tb_workplace at;
    double counted; // as trials of all the variants
} block_progress;

static void count_off(void *context, int trials)
{
    block_progress *progress = context;
    double share = (double)trials / progress->run->sampling->count;
    progress->counted += share;
    count_trials(progress->run, share, progress->at);
}

static bool sample_block(void *context, tb_work_item *item, tb_workplace at)
{
    const sample_run *run = ((stretch *)context)->run;
    const tb_sampling *sampling = run->sampling;
    block_worker *worker = &run->workers[item->worker];
    item->result = TB_ARRAY(at.arena, double, run->record_numbers);
    block_progress progress = {run, at, 0};
    tb_block block = {sampling->seed, (uint64_t)(item->index * run->block_trials), .count_off = count_off,
                      .context = &progress};
    block.trials = (int)trials_between(run, item->index, item->index + 1);
    for (int i = 0; i < sampling->count; i++) {
        tb_totals totals = totals_in(run, item->result, i);
        if (!worker->samplers[i])
            worker->samplers[i] = tb_sampler_new(sampling->probes[i].model, run->runtime);
        block.tallies = totals.tallies;
        block.counters = totals.counters;
        block.watched = sampling->watched[i];
        block.values = i ? worker->values : worker->first_values;
        if (!tb_may_continue(at.runtime, at.error) || !tb_sampler_run(worker->samplers[i], &block, at.error))
            return false;
        totals.pairs->before = totals_in(run, item->result, 0).tallies[sampling->watched[0]];
        totals.pairs->after = totals.tallies[block.watched];
        if (i)
            tally_shared(worker->first_values, worker->values, block.trials, totals.pairs);
    }
    count_trials(run, fmax(0, block.trials - progress.counted), at);
    return true;
}

static double *span_in(const stretch *part, int64_t block)
{
    return part->numbers + 1 + (size_t)((block - part->first_block) / TB_SPAN_BLOCKS) * part->run->record_numbers;
}

static void write_checkpoint(stretch *part)
{
    const tb_journal *journal = part->run->runtime->journal;
    if (!journal || part->numbers[0] == part->checkpointed_blocks)
        return;
    tb_journal_write(journal, part->checkpoint, part->numbers, part->count);
    part->checkpointed_at = tb_seconds_now();
    part->checkpointed_blocks = part->numbers[0];
}

// A stretch that has all its blocks needs no last checkpoint, since a longer run has the same entry.
static bool merge_block(void *context, int64_t block, void *record, tb_arena *scratch)
{
    (void)scratch;
    stretch *part = context;
    merge_records(part->run, span_in(part, block), record);
    part->numbers[0]++;
    if (!part->run->runtime->journal || block >= part->whole_end)
        return true;
    if (block + 1 == part->whole_end ? part->numbers[0] < (double)part->run->stretch_blocks
                                     : tb_seconds_now() > part->checkpointed_at + part->checkpoint_seconds)
        write_checkpoint(part);
    return true;
}

// One that a longer run left may be past the end of this one.
static void read_checkpoint(stretch *part)
{
    tb_journal_read(part->run->runtime->journal, part->checkpoint, part->numbers, part->count);
    if (part->numbers[0] > (double)(part->whole_end - part->first_block))
        memset(part->numbers, 0, part->count * sizeof *part->numbers);
    part->checkpointed_at = tb_seconds_now();
    part->checkpointed_blocks = part->numbers[0];
}

static bool prepare(const tb_sampling *sampling, tb_workplace at)
{
    for (int i = 0; i < sampling->count; i++)
        if (!tb_probe_prepare(&sampling->probes[i], at.runtime, at.error))
            return false;
    return true;
}

static bool play_stretch(stretch *part, tb_workplace at)
{
    tb_workload blocks = {part, part->first_block, part->end_block, sample_block, merge_block, .window = WINDOW_BLOCKS};
    if (at.runtime->journal) {
        read_checkpoint(part);
        blocks.first += (int64_t)part->numbers[0];
        blocks.most_seconds = part->checkpoint_seconds = tb_checkpoint_seconds(at.meter);
        count_trials(part->run, trials_between(part->run, part->first_block, blocks.first), at);
    }
    if (prepare(part->run->sampling, at) && tb_execute(&blocks, at))
        return true;
    write_checkpoint(part);
    return false;
}

static bool sample_stretch(void *context, tb_work_item *item, tb_workplace at)
{
    const sample_run *run = context;
    stretch *part = item->result = TB_NEW(at.arena, stretch);
    *part = (stretch){run, item->index * run->stretch_blocks, .checkpoint = run->key};
    part->end_block = (int64_t)fmin((double)run->blocks, (double)(part->first_block + run->stretch_blocks));
    double trials = trials_between(run, part->first_block, part->end_block);
    part->whole_end = part->first_block + (int64_t)trials / run->block_trials;
    part->count = 1 + (size_t)ceil(trials / (double)(TB_SPAN_BLOCKS * run->block_trials)) * run->record_numbers;
    part->numbers = TB_ARRAY(at.arena, double, part->count);
    tb_key_add(&part->checkpoint, (uint64_t)part->first_block);
    tb_journal_entry entry = {part->checkpoint, part->numbers, part->count, TB_WORK_SAMPLING,
                              .units = trials * run->sampling->count};
    tb_key_add_number(&entry.key, trials);
    if (!tb_entry_open(&entry, at))
        return false;
    if (entry.is_found) {
        count_trials(run, trials, at);
        return true;
    }
    bool played = play_stretch(part, at);
    tb_entry_close(&entry, played, at);
    return played;
}

static bool merge_stretch(void *context, int64_t index, void *result, tb_arena *scratch)
{
    (void)index, (void)scratch;
    const sample_run *run = context;
    const stretch *part = result;
    for (int64_t block = part->first_block; block < part->end_block; block += TB_SPAN_BLOCKS)
        merge_records(run, run->total, span_in(part, block));
    return true;
}

static tb_journal_key key_of(const tb_sampling *sampling)
{
    tb_journal_key key = tb_key_start("sampled");
    tb_key_add(&key, sampling->seed);
    tb_key_add(&key, (uint64_t)sampling->count);
    for (int i = 0; i < sampling->count; i++) {
        tb_key_add_variant(&key, &sampling->probes[i]);
        tb_key_add_player(&key, &sampling->probes[i]);
        tb_key_add(&key, (uint64_t)sampling->watched[i]);
    }
    return key;
}

// Every worker of a cluster must cut alike, so the time is guessed from the model and never measured.
static int64_t blocks_a_stretch(const sample_run *run)
{
    double spans = fmin(MOST_STRETCH_SPANS, MOST_STRETCH_NUMBERS / (double)run->record_numbers);
    if (run->runtime->journal) {
        double seconds = run->sampling->count * tb_guess_trial_seconds(run->sampling->probes) *
                         (double)(TB_SPAN_BLOCKS * run->block_trials);
        spans = fmin(spans, seconds_a_stretch / seconds);
    }
    return (int64_t)fmax(1, spans) * TB_SPAN_BLOCKS;
}

static bool sample_in_stretches(sample_run *run, tb_workplace at)
{
    const tb_sampling *sampling = run->sampling;
    run->block_trials = TB_BLOCK_TRIALS;
    for (int i = 0; i < sampling->count; i++)
        run->block_trials = (int64_t)fmin((double)run->block_trials, tb_block_trials(sampling->probes[i].model));
    run->blocks = ((int64_t)sampling->trials + run->block_trials - 1) / run->block_trials;
    run->stretch_blocks = blocks_a_stretch(run);
    int worker_count = tb_worker_count(at.runtime, (double)run->blocks);
    tb_arena *arena = tb_arena_new();
    run->workers = TB_ARRAY(arena, block_worker, worker_count);
    for (int i = 0; i < worker_count && sampling->count > 1; i++) {
        run->workers[i].first_values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS);
        run->workers[i].values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS);
    }
    int64_t count = (run->blocks + run->stretch_blocks - 1) / run->stretch_blocks;
    tb_workload stretches = {run, 0, count, sample_stretch, merge_stretch, WINDOW_STRETCHES, .in_turn = true};
    bool sampled = tb_execute(&stretches, at);
    for (int i = 0; i < worker_count; i++)
        for (int j = 0; j < sampling->count; j++)
            tb_sampler_free(run->workers[i].samplers[j]);
    tb_arena_free(arena);
    return sampled;
}

static bool go_on_with_script(const tb_sampling *sampling, const tb_model *model, tb_journal_key checkpoint,
                              tb_workplace at, tb_tally *tallies)
{
    const tb_journal *journal = at.runtime->journal;
    union {
        tb_script_run run;
        double numbers[sizeof(tb_script_run) / sizeof(double)];
    } state = {0};
    if (journal)
        tb_journal_read(journal, checkpoint, state.numbers, TB_COUNT(state.numbers));
    bool going = true;
    double counted = 0, written_at = tb_seconds_now();
    while (going && counted < (double)sampling->trials) {
        going = tb_may_continue(at.runtime, at.error) &&
                tb_model_sample_run(model, sampling->seed, (int)sampling->trials, &state.run, tallies, at.error);
        tb_meter_add(at.meter, (state.run.trials - counted) / (double)sampling->trials, sampling->weight);
        counted = state.run.trials;
        if (journal && (!going || tb_seconds_now() > written_at + tb_checkpoint_seconds(at.meter))) {
            tb_journal_write(journal, checkpoint, state.numbers, TB_COUNT(state.numbers));
            written_at = tb_seconds_now();
        }
    }
    return going;
}

// A script's trials share one stream of random numbers, so its run is one entry, whatever it is compared with.
static bool play_script(const sample_run *run, int variant, tb_workplace at)
{
    const tb_sampling *sampling = run->sampling;
    tb_probe *probe = &sampling->probes[variant];
    tb_totals totals = totals_in(run, run->total, variant);
    tb_journal_entry entry = {key_of(&(tb_sampling){probe, .count = 1, .seed = sampling->seed}),
                              (double *)totals.tallies, (size_t)probe->model->measure_count * TALLY_NUMBERS,
                              TB_WORK_SAMPLING, .units = (double)sampling->trials};
    tb_key_add(&entry.key, sampling->trials);
    if (!tb_entry_open(&entry, at))
        return false;
    tb_journal_key checkpoint = entry.key;
    tb_key_add(&checkpoint, 0);
    bool played = entry.is_found || go_on_with_script(sampling, probe->model, checkpoint, at, totals.tallies);
    if (entry.is_found)
        tb_meter_add(at.meter, 1, sampling->weight);
    else
        tb_entry_close(&entry, played, at);
    totals.pairs->before = totals_in(run, run->total, 0).tallies[sampling->watched[0]];
    return played;
}

// Preparing may solve for best play, which a run found in the journal can do without. But it replaces a model that was
// adjusted, works out an adventure's table of checks, and finds a simulator.
static bool must_prepare(const tb_sampling *sampling)
{
    for (const tb_probe *probe = sampling->probes; probe < TB_END(sampling->probes, sampling->count); probe++)
        if (probe->adjusted || probe->options.lists_checks || probe->options.script ||
            probe->model->kind->merge_counters)
            return true;
    return false;
}

bool tb_sample(const tb_sampling *sampling, tb_workplace at, tb_totals *totals)
{
    if (must_prepare(sampling) && !prepare(sampling, at))
        return false;
    sample_run run = {sampling, .runtime = at.runtime};
    for (int i = 0; i < sampling->count; i++) {
        const tb_model *model = sampling->probes[i].model;
        run.starts[i] = run.record_numbers;
        run.record_numbers +=
            PAIRS_NUMBERS + (size_t)model->measure_count * TALLY_NUMBERS + (size_t)model->counter_count;
    }
    run.total = TB_ARRAY(at.arena, double, run.record_numbers);
    for (int i = 0; i < sampling->count; i++)
        totals[i] = totals_in(&run, run.total, i);
    if (!sampling->probes->options.script) {
        run.key = at.runtime->journal ? key_of(sampling) : run.key;
        return sample_in_stretches(&run, at);
    }
    for (int i = 0; i < sampling->count; i++)
        if (!play_script(&run, i, at))
            return false;
    return true;
}
