// Hands each question to the kind of game that a model is.
#include "base/fail.h"
#include "base/memory.h"
#include "model/kind.h"

#include <string.h>

static const tb_model_kind *const kinds[] = {&tb_battle_kind, &tb_adventure_kind, &tb_contest_kind};

struct tb_sampler {
    const tb_model *model;
    tb_arena *arena;
    void *state;
};

static const tb_model_kind *read_kind(tb_field scenario)
{
    const char *names[TB_COUNT(kinds) + 1] = {0};
    for (int i = 0; i < TB_COUNT(kinds); i++)
        names[i] = kinds[i]->name;
    if (!tb_field_is(scenario, TB_OBJECT))
        tb_field_fail(scenario, "an object such as {\"player\": {\"hp\": 100, \"atk\": 12}, \"enemy\": {...}}");
    return kinds[tb_read_choice(tb_member(scenario, "kind"), names, 0)];
}

tb_model *tb_model_compile(const tb_value *scenario, tb_model_options options, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_field field = {scenario, "scenario", arena, error};
    const tb_model_kind *kind = read_kind(field);
    tb_model *model = tb_arena_allocate(arena, 1, kind->size);
    *model = (tb_model){.kind = kind, .scenario = scenario, .arena = arena, .warnings = tb_list(arena)};
    if (!tb_failed(error))
        kind->compile(model, field, options);
    if (!tb_failed(error))
        return model;
    tb_model_free(model);
    return NULL;
}

void tb_model_free(tb_model *model)
{
    if (!model)
        return;
    if (model->kind->release)
        model->kind->release(model);
    tb_arena_free(model->arena);
}

const tb_knob *tb_model_knobs(tb_model *model, int *count)
{
    if (!model->knobs)
        model->kind->list_knobs(model);
    *count = model->knob_count;
    return model->knobs;
}

bool tb_model_reads(const tb_model *model, const char *place)
{
    for (int i = 0; i < model->unread_count; i++)
        if (strcmp(model->unread[i], place) == 0)
            return false;
    return true;
}

bool tb_model_adjust(tb_model *model, const char *place, double value)
{
    return model->kind->adjust && model->kind->adjust(model, place, value);
}

bool tb_model_solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                    tb_error *error)
{
    return model->kind->solve(model, effort, runtime, figures, counters, error);
}

bool tb_model_prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    return model->kind->prepare(model, runtime, error);
}

tb_sampler *tb_sampler_new(const tb_model *model, const tb_runtime *runtime)
{
    tb_arena *arena = tb_arena_new();
    tb_sampler *sampler = TB_NEW(arena, tb_sampler);
    *sampler = (tb_sampler){model, arena, model->kind->new_sampler(model, runtime, arena)};
    return sampler;
}

void tb_sampler_free(tb_sampler *sampler)
{
    if (sampler)
        tb_arena_free(sampler->arena);
}

bool tb_sampler_run(tb_sampler *sampler, const tb_block *block, tb_error *error)
{
    return sampler->model->kind->sample(sampler->model, sampler->state, block, error);
}

void tb_model_report(const tb_model *model, const tb_report *report)
{
    model->kind->report(model, report);
}

bool tb_model_replay(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                     const tb_report *report, tb_error *error)
{
    return model->kind->replay(model, seed, trial, runtime, report, error);
}

bool tb_model_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error)
{
    if (!model->kind->plain_duel)
        return tb_fail(error, "invalid_value", "method",
                       "`classic` is for the plain duel only; use auto, exact or sampled");
    return model->kind->plain_duel(model, duel, error);
}
