// Hands each question to the kind of game that a model is.
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/kind.h"
#include "model/learner.h"

#include <string.h>

static const tb_model_kind *const kinds[] = {&tb_battle_kind, &tb_adventure_kind, &tb_contest_kind, &tb_simulator_kind};

struct tb_sampler {
    const tb_model *model;
    const tb_runtime *runtime;
    tb_arena *arena;
    void *state;
    double *counters_before; // the block's

    bool has_piloted;
    int player_changes; // the model's, at that time
    tb_model *longer;   // NULL if the provisional limit stands
    tb_sampler *of_longer;
};

static const tb_model_kind *read_kind(tb_field scenario)
{
    const char *names[TB_COUNT(kinds) + 1] = {0};
    for (int i = 0; i < TB_COUNT(kinds); i++)
        names[i] = kinds[i]->name;
    if (!tb_field_is(scenario, TB_OBJECT))
        tb_field_fail(scenario,
                      TB_PHRASE("an object such as {\"player\": {\"hp\": 100, \"atk\": 12}, \"enemy\": {...}}"));
    return kinds[tb_read_choice(tb_member(scenario, "kind"), names, 0)];
}

const tb_schema *tb_schema_of(const tb_value *scenario)
{
    const tb_value *name = tb_get(scenario, "kind");
    for (int i = 0; name && name->type == TB_TEXT && i < TB_COUNT(kinds); i++)
        if (strcmp(name->text, kinds[i]->name) == 0)
            return kinds[i]->schema;
    return kinds[0]->schema;
}

tb_model *tb_model_compile(const tb_value *scenario, tb_model_options options, tb_error *error)
{
    return tb_model_compile_variant(scenario, options, NULL, error);
}

tb_model *tb_model_compile_variant(const tb_value *scenario, tb_model_options options, tb_parse_cache *cache,
                                   tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_field field = {scenario, "scenario", arena, error};
    const tb_model_kind *kind = read_kind(field);
    kind = options.script ? options.script->kind : kind;
    tb_model *model = tb_arena_allocate(arena, 1, kind->size);
    *model =
        (tb_model){.kind = kind, .scenario = scenario, .arena = arena, .options = options, .warnings = tb_list(arena)};
    if (kind->use_cache)
        kind->use_cache(model, cache);
    if (!tb_failed(error))
        kind->compile(model, field, options);
    tb_relocate_warnings(options.origins, arena, model->warnings, 0);
    if (!tb_failed(error))
        return model;
    tb_relocate_error(options.origins, error);
    tb_model_free(model);
    return NULL;
}

void tb_model_free(tb_model *model)
{
    if (!model)
        return;
    tb_model_free(model->horizon.played);
    if (model->kind->release)
        model->kind->release(model);
    tb_arena_free(model->arena);
}

const tb_parameter *tb_model_parameters(tb_model *model, int *count)
{
    if (!model->parameters)
        model->kind->list_parameters(model);
    *count = model->parameter_count;
    return model->parameters;
}

static bool fight_reads(const tb_model *model, const char *place)
{
    for (int i = 0; i < model->unread_count; i++)
        if (strcmp(model->unread[i], place) == 0)
            return false;
    return true;
}

// `inside` is what follows "units.".
static bool reads_of_a_unit(const tb_model *model, const char *place, const char *inside, tb_arena *arena)
{
    while (*inside && *inside != '.')
        inside += 1 + (inside[0] == '\\' && inside[1]);
    const tb_origins *origins = model->options.origins;
    for (const tb_provenance *block = origins->items; block < TB_END(origins->items, origins->count); block++) {
        const char *there = block->is_block ? tb_format(arena, "%s%s", tb_place_of(block->from), inside) : NULL;
        if (there && tb_comes_from(origins, there, place) && fight_reads(model, there))
            return true;
    }
    return false;
}

static bool was_dropped(const tb_model *model, const char *place, tb_arena *arena)
{
    for (const tb_collection *kind = model->kind->schema->collections; kind->key; kind++) {
        const char *rest = kind->outer ? NULL : tb_path_within(place, kind->key);
        if (!rest || !*rest || (kind->built_in && tb_path_within(rest + 1, kind->built_in)))
            continue;
        const tb_value *entries = tb_get(model->scenario, kind->key);
        for (int i = 0; entries && entries->type == TB_OBJECT && i < entries->count; i++)
            if (tb_path_within(place, tb_path_key(arena, kind->key, entries->keys[i])))
                return false;
        return true;
    }
    return false;
}

bool tb_model_reads(const tb_model *model, const char *place)
{
    if (!model->options.origins)
        return fight_reads(model, place);
    tb_arena *arena = tb_arena_new();
    const char *rest = tb_path_within(place, "units");
    bool reads = rest && *rest ? reads_of_a_unit(model, place, rest + 1, arena)
                               : fight_reads(model, place) && !was_dropped(model, place, arena);
    tb_arena_free(arena);
    return reads;
}

bool tb_model_adjust(tb_model *model, const char *place, double value)
{
    return model->kind->adjust && model->kind->adjust(model, place, value);
}

bool tb_model_solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                    tb_error *error)
{
    if (!model->kind->solve)
        return tb_fail(error, TB_ERROR_NOT_EXACT, "method", "this method only samples");
    return (model->kind->solve(model, effort, runtime, figures, counters, error) &&
            tb_solve_to_the_end(model, effort, runtime, figures, counters, error)) ||
           tb_relocate_error(model->options.origins, error);
}

bool tb_model_prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    if (tb_model_learns(model) && !model->player && !tb_model_learn(model, (tb_training){.effort = 1}, runtime, error))
        return false;
    tb_horizon *horizon = &model->horizon;
    if (horizon->chooses && horizon->limit == TB_LIMIT_PROVISIONAL && horizon->states == 0 &&
        !tb_model_solve(model, TB_EFFORT_FULL, runtime, TB_ARRAY(model->arena, tb_figure, model->measure_count), NULL,
                        error))
        return false;
    tb_model *played = horizon->played ? horizon->played : model;
    return played->kind->prepare(played, runtime, error) || tb_relocate_error(model->options.origins, error);
}

tb_sampler *tb_sampler_new(const tb_model *model, const tb_runtime *runtime)
{
    tb_arena *arena = tb_arena_new();
    tb_sampler *sampler = TB_NEW(arena, tb_sampler);
    model = model->horizon.played ? model->horizon.played : model;
    *sampler = (tb_sampler){model, runtime, arena, model->kind->new_sampler(model, runtime, arena),
                            .counters_before = TB_ARRAY(arena, double, model->counter_count)};
    return sampler;
}

void tb_sampler_free(tb_sampler *sampler)
{
    if (!sampler)
        return;
    tb_sampler_free(sampler->of_longer);
    tb_model_free(sampler->longer);
    tb_arena_free(sampler->arena);
}

static bool find_longer_sampler(tb_sampler *sampler, tb_error *error)
{
    if (sampler->has_piloted && sampler->player_changes == sampler->model->player_changes)
        return true;
    tb_sampler_free(sampler->of_longer);
    tb_model_free(sampler->longer); // that could not be prepared, or has an earlier player
    sampler->of_longer = NULL;
    sampler->has_piloted = false;
    sampler->player_changes = sampler->model->player_changes;
    if (!tb_lengthen(sampler->model, sampler->runtime, &sampler->longer, error) ||
        (sampler->longer && !tb_model_prepare(sampler->longer, sampler->runtime, error)))
        return false;
    sampler->of_longer = sampler->longer ? tb_sampler_new(sampler->longer, sampler->runtime) : NULL;
    sampler->has_piloted = true;
    return true;
}

// Every block starts on the provisional limit, so that its figures do not depend on which blocks a thread met before.
bool tb_sampler_run(tb_sampler *sampler, const tb_block *block, tb_error *error)
{
    const tb_model *model = sampler->model;
    bool may_lengthen = model->horizon.limit == TB_LIMIT_PROVISIONAL && !model->horizon.chooses;
    size_t counter_bytes = may_lengthen && block->counters ? (size_t)model->counter_count * sizeof(double) : 0;
    if (counter_bytes)
        memcpy(sampler->counters_before, block->counters, counter_bytes);
    if (!model->kind->sample(model, sampler->state, block, error))
        return tb_relocate_error(model->options.origins, error);
    double timeouts = block->tallies[model->horizon.timeouts].sum;
    if (!may_lengthen || timeouts == 0)
        return tb_require_ended(model, timeouts, error);
    if (!find_longer_sampler(sampler, error))
        return false;
    if (counter_bytes && sampler->longer)
        memcpy(block->counters, sampler->counters_before, counter_bytes);
    return !sampler->longer || tb_sampler_run(sampler->of_longer, block, error);
}

int tb_block_trials(const tb_model *model)
{
    return model && model->kind->block_trials ? model->kind->block_trials : TB_BLOCK_TRIALS;
}

void tb_merge_counters(const tb_model *model, const tb_runtime *runtime, double *into, const double *more)
{
    if (model->kind->merge_counters)
        model->kind->merge_counters(model, runtime, into, more);
    for (int i = 0; !model->kind->merge_counters && i < model->counter_count; i++)
        into[i] += more[i];
}

bool tb_model_sample_run(const tb_model *model, uint64_t seed, int trials, tb_script_run *run, tb_tally *tallies,
                         tb_error *error)
{
    return model->kind->sample_run(model, seed, trials, run, tallies, error);
}

bool tb_model_replay(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                     const tb_report *report, tb_error *error)
{
    tb_sampler *sampler = tb_sampler_new(model, runtime);
    tb_block one = {seed, trial, 1, .tallies = TB_ARRAY(sampler->arena, tb_tally, model->measure_count)};
    bool fine = model->horizon.limit == TB_LIMIT_GIVEN || tb_sampler_run(sampler, &one, error);
    const tb_model *played = sampler->longer ? sampler->longer : sampler->model;
    fine = fine && played->kind->replay(played, seed, trial, runtime, report, error);
    tb_sampler_free(sampler);
    return fine || tb_relocate_error(model->options.origins, error);
}

// The trials are first played unwatched, to learn whether any outlasts a provisional limit.
bool tb_model_strategy(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                       tb_error *error)
{
    tb_sampler *sampler = tb_sampler_new(model, runtime);
    tb_block all = {seed, 0, TB_MOST_WATCHED_TRIALS,
                    .tallies = TB_ARRAY(sampler->arena, tb_tally, model->measure_count)};
    bool fine = sampler->model->horizon.limit != TB_LIMIT_PROVISIONAL || tb_sampler_run(sampler, &all, error);
    const tb_model *played = sampler->longer ? sampler->longer : sampler->model;
    fine = fine && played->kind->strategy(played, seed, runtime, report, error);
    tb_sampler_free(sampler);
    return fine || tb_relocate_error(model->options.origins, error);
}

void tb_model_report(const tb_model *model, const tb_report *report)
{
    int earlier = report->warnings ? report->warnings->count : 0;
    model->kind->report(model, report);
    tb_relocate_warnings(model->options.origins, report->arena, report->warnings, earlier);
}

bool tb_model_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error)
{
    if (!model->kind->plain_duel)
        return tb_fail(error, "invalid_value", "method",
                       "`classic` is for the plain duel only; use auto, exact or sampled");
    return model->kind->plain_duel(model, duel, error);
}
