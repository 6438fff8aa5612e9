#include "variant/probe.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/kind.h"
#include "variant/stage.h"

enum { MOST_BLAMED = 4 };

static bool number_of(const tb_change *change, double *number)
{
    *number = change->value ? change->value->number : change->number;
    return !change->value || change->value->type == TB_NUMBER;
}

static const char *describe(tb_arena *arena, const tb_change *change)
{
    double number = 0;
    if (number_of(change, &number))
        return tb_format(arena, "%.80s = %.12g", change->place->path, number);
    if (change->value->type == TB_TEXT)
        return tb_format(arena, "%.80s = '%.40s'", change->place->path, change->value->text);
    return tb_message(arena, "%.80s from %.80s", change->place->path, change->place->field);
}

bool tb_blame(tb_changes changes, tb_error *error)
{
    if (changes.count == 0 || tb_failed_with(error, TB_ERROR_STOPPED) || tb_failed_with(error, TB_ERROR_OPTIMAL))
        return false;
    tb_arena *arena = tb_arena_new();
    const char *variant = describe(arena, &changes.items[0]);
    for (int i = 1; i < changes.count && i < MOST_BLAMED; i++)
        variant = tb_format(arena, "%s, %s", variant, describe(arena, &changes.items[i]));
    tb_error cause = *error;
    *error = (tb_error){0};
    tb_fail(error, cause.code, cause.path, "%s (with %s)", cause.message, variant);
    tb_arena_free(arena);
    return false;
}

static bool same_value(const tb_change *left, const tb_change *right)
{
    return left->value == right->value && left->number == right->number;
}

static tb_changes copy_changes(tb_arena *arena, tb_changes changes)
{
    return (tb_changes){tb_arena_copy(arena, changes.items, (size_t)changes.count, sizeof(tb_change)), changes.count};
}

// A model left half adjusted does no harm, because the caller then compiles another.
static bool adjust(tb_probe *probe, tb_changes changes)
{
    bool unchanged = probe->changes.count == 0;
    if (!probe->model || (probe->prepared && changes.count) || (!unchanged && probe->changes.count != changes.count))
        return false;
    for (int i = 0; i < changes.count; i++) {
        const tb_change *change = &changes.items[i];
        if (!unchanged && probe->changes.items[i].place != change->place)
            return false;
        if (!unchanged && same_value(&probe->changes.items[i], change))
            continue;
        double number = 0;
        if (!change->place->value || !tb_is_plain(change->place) || tb_is_game(probe->scenario) ||
            !number_of(change, &number) || !tb_model_adjust(probe->model, change->place->text, number))
            return false;
        probe->adjusted = true;
        if (!unchanged)
            probe->changes.items[i] = *change;
    }
    if (unchanged)
        probe->changes = copy_changes(probe->model->arena, changes);
    return true;
}

static bool require_new_stats_read(const tb_probe *probe, tb_error *error)
{
    for (int i = 0; i < probe->changes.count; i++) {
        const tb_place *place = probe->changes.items[i].place;
        if (!place->value && !place->is_pattern && !tb_require_read(probe->model, place, error))
            return false;
    }
    return true;
}

// A mode that only moves a value is not to blame if that was wrong already.
static void prefer_fault_without_mode(const tb_probe *probe, tb_error *error)
{
    tb_changes changes = {TB_ARRAY(probe->arena, tb_change, probe->changes.count + 1), 0};
    for (; changes.count < probe->changes.count; changes.count++)
        changes.items[changes.count] = probe->changes.items[changes.count];
    changes.items[changes.count++] = tb_mode_change(tb_null());
    tb_error fault = {0};
    tb_resolved fight = tb_resolve_stage(probe->arena, tb_stage_of(probe->scenario), changes, TB_TO_PLAY, &fault);
    if (!tb_failed(&fault))
        tb_model_free(tb_model_compile(fight.scenario, (tb_model_options){.origins = &fight.origins}, &fault));
    if (tb_failed(&fault))
        *error = fault;
}

// What this fight does not read, another of the game may.
static bool compile_fight(tb_probe *probe, tb_error *error)
{
    const tb_stage *stage = tb_stage_of(probe->scenario);
    tb_resolved *fight = TB_NEW(probe->arena, tb_resolved);
    *fight = tb_resolve_stage(probe->arena, stage, probe->changes, TB_TO_PLAY, error);
    tb_model_options options = probe->options;
    options.origins = &fight->origins;
    if (!tb_failed(error))
        probe->model = tb_model_compile_variant(fight->scenario, options, probe->parse_cache, error);
    if (!probe->model && strncmp(error->path, "scenario.modes.", strlen("scenario.modes.")) == 0)
        prefer_fault_without_mode(probe, error);
    if (!probe->model)
        return tb_blame(probe->changes, error);
    for (int i = 0; i < fight->additions.count; i++) {
        const tb_place *place = fight->additions.items[i].place;
        if (!tb_require_read(probe->model, place, &(tb_error){0}) && !tb_game_names(stage, probe->changes, place))
            return tb_require_read(probe->model, place, error);
    }
    return true;
}

static bool compile_variant(tb_probe *probe, tb_error *error)
{
    const tb_value *variant = tb_make_changes(probe->arena, probe->scenario, probe->changes, error);
    probe->model = tb_model_compile_variant(variant, probe->options, probe->parse_cache, error);
    return probe->model ? require_new_stats_read(probe, error) : tb_blame(probe->changes, error);
}

static bool compile(tb_probe *probe, tb_changes changes, tb_error *error)
{
    tb_probe fresh = {.scenario = probe->scenario, .options = probe->options};
    if (changes.count || tb_is_game(probe->scenario)) {
        fresh.arena = tb_arena_new();
        fresh.changes = copy_changes(fresh.arena, changes);
    }
    fresh.parse_cache = probe->model && !probe->parse_cache ? tb_parse_cache_new() : probe->parse_cache;
    probe->parse_cache = NULL;
    tb_probe_close(probe); // only now, since the changes may be its own
    *probe = fresh;
    if (tb_is_game(probe->scenario) ? compile_fight(probe, error) : compile_variant(probe, error))
        return true;
    tb_probe_close(probe);
    return false;
}

bool tb_probe_move(tb_probe *probe, tb_changes changes, tb_error *error)
{
    return adjust(probe, changes) || compile(probe, changes, error);
}

bool tb_probe_prepare(tb_probe *probe, const tb_runtime *runtime, tb_error *error)
{
    bool is_stale = probe->adjusted || probe->model->options.script != probe->options.script;
    if (is_stale && !compile(probe, probe->changes, error))
        return false;
    probe->prepared = probe->prepared || tb_model_prepare(probe->model, runtime, error);
    return probe->prepared;
}

void tb_probe_close(tb_probe *probe)
{
    tb_model_free(probe->model);
    tb_arena_free(probe->arena);
    tb_parse_cache_free(probe->parse_cache);
    *probe = (tb_probe){.scenario = probe->scenario, .options = probe->options};
}
