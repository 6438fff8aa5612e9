#include "model/learner.h"

#include <string.h>

#include "backend/learner/training.h"
#include "backend/sampler/batch.h"
#include "base/memory.h"
#include "model/kind.h"
#include "model/machine.h"

typedef struct engine {
    tb_batch *batch;
    tb_tally *tallies;
} engine;

bool tb_model_learns(const tb_model *model)
{
    return model->machine && model->machine->builder.program.feature_count > 0;
}

size_t tb_learner_size(const tb_model *model)
{
    const tb_program *program = &model->machine->builder.program;
    return tb_learner_numbers(program->feature_names, program->feature_count);
}

tb_learner tb_learner_begin(const tb_model *model, tb_training training, tb_arena *arena)
{
    const tb_program *program = &model->machine->builder.program;
    return tb_learner_new(program->feature_names, program->feature_count, training, arena);
}

static void *new_engine(const void *context, const tb_runtime *runtime, tb_arena *arena)
{
    const tb_schedule *schedule = context;
    engine *made = TB_NEW(arena, engine);
    *made = (engine){tb_batch_new(schedule, runtime, arena), TB_ARRAY(arena, tb_tally, schedule->output_count)};
    return made;
}

static bool play(void *context, const tb_practice *practice, tb_error *error)
{
    const engine *own = context;
    tb_trials trials = {practice->seed, practice->first, practice->count, own->tallies, .player = practice->player};
    return tb_batch_run(own->batch, &trials, error);
}

bool tb_learner_train(tb_model *model, tb_learner *player, const tb_runtime *runtime, tb_error *error)
{
    model->machine->is_for_training = true;
    if (!model->kind->prepare(model, runtime, error))
        return tb_relocate_error(model->options.origins, error);
    const tb_schedule *schedule = model->machine->schedule;
    tb_environment game = {
        schedule->feature_names, schedule->feature_count, schedule->lanes, schedule, new_engine, play};
    return tb_train(player, &game, runtime, error) || tb_relocate_error(model->options.origins, error);
}

// The model keeps a copy, for the models with later turn limits that may be made of it.
void tb_model_set_player(tb_model *model, const tb_learner *player)
{
    if (!tb_model_learns(model))
        return;
    if (!model->player || model->player->count != player->count) {
        model->player = TB_NEW(model->arena, tb_learner);
        *model->player = (tb_learner){TB_ARRAY(model->arena, double, player->count), player->count};
    }
    memmove(model->player->numbers, player->numbers, player->count * sizeof *player->numbers);
    model->player_changes++;

    tb_machine *machine = model->machine;
    if (!machine->network)
        machine->network = tb_network_new(machine->builder.program.feature_names,
                                          machine->builder.program.feature_count, machine->arena);
    tb_learner_load(player, machine->builder.program.feature_names, machine->network);
}

bool tb_model_has_player(const tb_model *model)
{
    return model->player != NULL;
}

bool tb_model_learn(tb_model *model, tb_training training, const tb_runtime *runtime, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_learner player = tb_learner_begin(model, training, arena);
    bool fine = true;
    while (fine && !tb_learner_progress(&player).is_done)
        fine = tb_learner_train(model, &player, runtime, error);
    if (fine)
        tb_model_set_player(model, &player);
    tb_arena_free(arena);
    return fine;
}
