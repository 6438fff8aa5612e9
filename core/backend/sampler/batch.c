// A vectorised interpreter. Each instruction runs over all the lanes of a batch, one trial a lane, so the cost of
// dispatch is shared among hundreds of trials. Branches are masks, and a region is skipped only where no lane wants it.
// Where very few do, they are listed, and the region runs on those lanes alone.
// Fights end at different turns, so between passes of the outermost loop stream compaction moves the finished lanes to
// the end, and the rest run on in fewer chunks. A lane's draws follow from its trial number, not its position.
#include "backend/sampler/batch.h"

#include <math.h>

#include "backend/sampler/sight.h"
#include "base/fail.h"
#include "base/memory.h"
#include "math/random.h"

// Even the slowest instructions, but for many dice, get through this many in a few milliseconds.
enum { STEPS_BETWEEN_POLLS = 512 };

struct tb_batch {
    const tb_schedule *schedule;
    const tb_runtime *runtime;
    const tb_kernel_table *kernel; // tb_listed_kernel inside a sparse branch
    tb_lanes lanes;
    uint16_t listed[TB_LIST_ROOM];
    tb_column given; // spare, for an output's `given` without the lanes that only fill up the last chunk
    int steps_to_poll;
    uint64_t passes; // begun, of the outermost loop

    tb_viewer *viewer; // NULL unless the schedule has features

    const tb_trials *trials;
    uint32_t first; // the batch's first trial, as in the trial column
    int count, chunks;
    tb_error *error;
};

static void *lane_at(const tb_batch *batch, tb_column column, int lane)
{
    size_t within = (size_t)(lane % TB_CHUNK) * (column.real ? sizeof(double) : sizeof(int32_t));
    return batch->lanes.memory + column.offset + (size_t)(lane / TB_CHUNK) * column.step + within;
}

static double value_at(const tb_batch *batch, tb_column column, int lane)
{
    const void *at = lane_at(batch, column, lane);
    return column.real ? *(const double *)at : *(const int32_t *)at;
}

// Which of the batch's trials a lane holds. Those past `count` only fill up the last chunk, and nothing of them shows.
static int trial_in(const tb_batch *batch, int lane)
{
    return (int)(*(const uint32_t *)lane_at(batch, batch->lanes.trial, lane) - batch->first);
}

static double input_of(const tb_player *player, int input)
{
    const double inputs[] = {
        [TB_INPUT_EXPLORATION] = player->exploration,
        [TB_INPUT_MAKES_MISTAKES] = !player->ignores_mistakes,
        [TB_INPUT_SAMPLES] = fmin(fmax(player->samples, 1), TB_MOST_SAMPLES),
        [TB_INPUT_OBSERVES] = player->observe != NULL,
    };
    return inputs[input];
}

// The constants, or with a player the inputs.
static void fill_presets(const tb_batch *batch, const tb_player *player)
{
    for (int i = 0; i < batch->schedule->preset_count; i++) {
        tb_preset preset = batch->schedule->presets[i];
        if (preset.is_input != (player != NULL))
            continue;
        preset.value = player ? input_of(player, (int)preset.value) : preset.value;
        for (int lane = 0; lane < TB_CHUNK; lane++) {
            if (preset.column.real)
                *(double *)lane_at(batch, preset.column, lane) = preset.value;
            else
                *(int32_t *)lane_at(batch, preset.column, lane) = (int32_t)preset.value;
        }
    }
}

tb_batch *tb_batch_new(const tb_schedule *schedule, const tb_runtime *runtime, tb_arena *arena)
{
    tb_batch *batch = TB_NEW(arena, tb_batch);
    char *memory = TB_ARRAY(arena, char, schedule->bytes + TB_MOST_LANES * sizeof(int32_t) + TB_COLUMN_ALIGNMENT);
    *batch = (tb_batch){
        .schedule = schedule,
        .runtime = runtime,
        .kernel = tb_kernel_table_of(runtime->kernel),
        .lanes = {.memory = memory + -(uintptr_t)memory % TB_COLUMN_ALIGNMENT,
                  .trial = schedule->trial,
                  .words = {schedule->words[0], schedule->words[1]}},
        .given = {(uint32_t)schedule->bytes, schedule->trial.step, false},
    };
    batch->lanes.listed = batch->listed;
    batch->viewer = schedule->feature_count ? tb_viewer_new(schedule, arena) : NULL;
    fill_presets(batch, NULL);
    return batch;
}

// Tells of a NOTE or a FAIL in each lane where it happens. False at a failure.
static bool report(const tb_batch *batch, const tb_instruction *instruction)
{
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    if (!batch->kernel->any(&batch->lanes, instruction->in[0]))
        return true;
    batch->kernel->to_bits(&batch->lanes, instruction->in[0], bits);
    for (int chunk = 0; chunk < batch->lanes.chunks; chunk++) {
        TB_EACH_BIT (within, bits[chunk]) {
            int lane = chunk * TB_CHUNK + within;
            if (trial_in(batch, lane) >= batch->count)
                continue;
            double figures[TB_NOTE_FIGURES];
            for (int i = 0; i < TB_NOTE_FIGURES; i++)
                figures[i] = value_at(batch, instruction->in[i + 1], lane);
            if (instruction->code == TB_OP_FAIL)
                return tb_raise(instruction->data, figures[0], batch->error);
            batch->trials->notes.hear(batch->trials->notes.context, instruction->count, figures, 1);
        }
    }
    return true;
}

// Turns the bits of the first `kept` chunks from their running lanes into the earliest finished ones that make room for
// the rest of the `running`.
static void mark_holes(uint32_t *bits, int kept, int running)
{
    int spare = kept * TB_CHUNK - running;
    for (int chunk = 0; chunk < kept; chunk++)
        bits[chunk] = ~bits[chunk];
    for (int chunk = kept - 1; spare > 0; chunk--)
        for (; spare > 0 && bits[chunk]; spare--)
            bits[chunk] ^= 0x80000000U >> __builtin_clz(bits[chunk]);
}

// Reduces the chunks under way to as few as hold the lanes where `going` is true. False if there are none.
static bool compact(const tb_kernel_table *kernel, tb_lanes *lanes, tb_column going, const tb_carried *carried)
{
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    int running = kernel->to_bits(lanes, going, bits);
    int chunks = (running + TB_CHUNK - 1) / TB_CHUNK;
    if (chunks == 0 || 4 * chunks > 3 * lanes->chunks) // moving lanes costs more than a few idle ones do
        return chunks > 0;
    // Lanes are swapped, not overwritten: a finished trial's columns are still to be read after the loop.
    mark_holes(bits, chunks, running);
    kernel->swap_lanes(lanes, bits, chunks, carried->columns, carried->count);
    lanes->chunks = chunks;
    return true;
}

// Only an outermost loop carries columns, and so only it sets its finished lanes aside.
static bool goes_on(tb_batch *batch, const tb_instruction *instruction)
{
    if (!instruction->data)
        return batch->kernel->any(&batch->lanes, instruction->in[0]);
    batch->passes = instruction->code == TB_OP_LOOP ? 1 : batch->passes + 1;
    bool within_limit = !instruction->bits || batch->passes <= instruction->bits;
    if (within_limit && compact(batch->kernel, &batch->lanes, instruction->in[0], instruction->data))
        return true;
    batch->lanes.chunks = batch->chunks;
    return false;
}

static bool run_instructions(tb_batch *batch, int first, int last);

static int branch(tb_batch *batch, const tb_instruction *instruction, int at)
{
    const tb_kernel_table *kernel = batch->kernel;
    if (!instruction->bits || kernel == &tb_listed_kernel)
        return kernel->any(&batch->lanes, instruction->in[0]) ? at : instruction->count;
    batch->lanes.listed_count = kernel->list_if_few(&batch->lanes, instruction->in[0], batch->listed);
    if (batch->lanes.listed_count <= 0)
        return batch->lanes.listed_count ? at : instruction->count;
    batch->kernel = &tb_listed_kernel;
    bool fine = run_instructions(batch, at + 1, instruction->count);
    batch->kernel = kernel;
    return fine ? instruction->count : -1;
}

// Counting with the bits reversed (van der Corput), so that the first 2^n strata differ in a draw's n highest bits.
static uint32_t next_stratum(uint32_t stratum)
{
    uint32_t bit = 0x80000000U;
    for (; stratum & bit; bit >>= 1)
        stratum ^= bit;
    return stratum | bit;
}

// Runs an instruction that is not a kernel's. Gives the last one that it has dealt with, or -1 at a failure.
static int control(tb_batch *batch, const tb_instruction *instruction, int at)
{
    switch (instruction->code) {
    case TB_OP_IF:
        return branch(batch, instruction, at);
    case TB_OP_LOOP:
        return goes_on(batch, instruction) ? at : instruction->count;
    case TB_OP_AGAIN:
        return goes_on(batch, instruction) ? instruction->count : at;
    case TB_OP_STRATUM:
        batch->lanes.stratum = instruction->count ? next_stratum(batch->lanes.stratum) : 0;
        return at;
    case TB_OP_VALUE:
    case TB_OP_FEATURE:
    case TB_OP_LOOK:
    case TB_OP_OBSERVE:
        tb_show(batch->viewer, batch->trials->player, instruction,
                (tb_view){batch->kernel, &batch->lanes, batch->first, (uint32_t)batch->count});
        return at;
    case TB_OP_NOTE:
        return !batch->trials->notes.hear || report(batch, instruction) ? at : -1;
    default:
        return report(batch, instruction) ? at : -1;
    }
}

static bool run_instructions(tb_batch *batch, int first, int last)
{
    const tb_instruction *instructions = batch->schedule->instructions;
    tb_step *const *steps = batch->kernel->steps;
    for (int at = first; at <= last; at++) {
        const tb_instruction *instruction = &instructions[at];
        tb_step *step = steps[instruction->code];
        if (step)
            step(instruction, &batch->lanes);
        else
            at = control(batch, instruction, at);
        if (at < 0)
            return false;
        if (--batch->steps_to_poll > 0 && instruction->code != TB_OP_DICE)
            continue;
        batch->steps_to_poll = STEPS_BETWEEN_POLLS;
        if (!tb_may_continue(batch->runtime, batch->error))
            return false;
    }
    return true;
}

static tb_column given_in_real_trials(const tb_batch *batch, tb_column given)
{
    if (batch->count % TB_CHUNK == 0)
        return given;
    for (int lane = 0; lane < batch->chunks * TB_CHUNK; lane++)
        *(int32_t *)lane_at(batch, batch->given, lane) =
            value_at(batch, given, lane) != 0 && trial_in(batch, lane) < batch->count;
    return batch->given;
}

static void collect(const tb_batch *batch, double *values)
{
    const tb_schedule *schedule = batch->schedule;
    for (int i = 0; i < schedule->output_count; i++) {
        tb_column given = given_in_real_trials(batch, schedule->outputs[i].given);
        tb_tally_merge(&batch->trials->tallies[i],
                       batch->kernel->tally(&batch->lanes, schedule->outputs[i].value, given));
    }
    int watched = batch->trials->watched;
    for (int lane = 0; values && lane < batch->chunks * TB_CHUNK; lane++)
        if (trial_in(batch, lane) < batch->count)
            values[trial_in(batch, lane)] = value_at(batch, schedule->outputs[watched].given, lane) != 0
                                                ? value_at(batch, schedule->outputs[watched].value, lane) + 0.0
                                                : NAN;
}

static void number_lanes(tb_batch *batch, int done)
{
    int left = batch->trials->count - done;
    batch->first = (uint32_t)(batch->trials->first + (uint64_t)done);
    batch->count = left < batch->schedule->lanes ? left : batch->schedule->lanes;
    batch->lanes.chunks = batch->chunks = (batch->count + TB_CHUNK - 1) / TB_CHUNK;
    batch->kernel->begin_trials(&batch->lanes, batch->first);
}

bool tb_batch_run(tb_batch *batch, const tb_trials *trials, tb_error *error)
{
    batch->trials = trials;
    batch->error = error;
    batch->lanes.stratum = 0;
    if (batch->viewer && !trials->player)
        return tb_fail(error, "invalid_value", "scenario.player", "a `learned` policy is found by playing");
    if (batch->viewer)
        fill_presets(batch, trials->player);
    batch->lanes.seed_key = tb_seed_key(trials->seed, trials->first);
    for (int i = 0; i < batch->schedule->output_count; i++)
        trials->tallies[i] = (tb_tally){0};
    for (int done = 0; done < trials->count; done += batch->count) {
        number_lanes(batch, done);
        if (!run_instructions(batch, 0, batch->schedule->instruction_count - 1))
            return false;
        collect(batch, trials->values ? trials->values + done : NULL);
    }
    return true;
}
