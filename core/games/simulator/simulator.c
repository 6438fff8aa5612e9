// Reading a simulator's scenario. Its params mean nothing here: they are passed on as they stand.
#include "games/simulator/simulator.h"

#include <float.h>
#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "formula/texts.h"

static void add_metric(tb_simulated *game, const char *name)
{
    tb_ledger_field *field = &game->fields[game->model.measure_count];
    if (tb_field_of_metric(name, field))
        tb_add_measure(&game->model, name, field->is_truth != 0 ? TB_MEASURE_RATE : TB_MEASURE_MEAN);
}

static tb_field as_written(tb_field scenario)
{
    tb_value *written = tb_object(scenario.arena);
    for (int i = 0; i < scenario.value->count; i++)
        if (!tb_same_text(scenario.value->keys[i], TB_NAMED_METRICS))
            tb_put(scenario.arena, written, scenario.value->keys[i], scenario.value->items[i]);
    scenario.value = written;
    return scenario;
}

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    static const char *const keys[] = {"kind", "name", "description", "version", "simulator", "ties", "params", NULL};
    (void)options;
    tb_simulated *game = (tb_simulated *)model;
    tb_read_object(as_written(scenario), keys);
    tb_read_whole(tb_member(scenario, "version"), 1, 1, 1);
    tb_require(tb_member(scenario, "simulator"), TB_PHRASE("the name that --simulator gives the program"));
    game->name = tb_read_text(tb_member(scenario, "simulator"), "");
    game->ties = (tb_standing_part)tb_read_choice(tb_member(scenario, "ties"), tb_tie_names, TB_SOLE_FIRST);
    game->params = tb_member(scenario, "params").value ? tb_get(scenario.value, "params") : tb_object(model->arena);

    tb_field named = tb_member(scenario, TB_NAMED_METRICS);
    int count = tb_read_count(named, TB_LIST, TB_MOST_FIELDS);
    game->fields = TB_ARRAY(model->arena, tb_ledger_field, count + 1);
    add_metric(game, "win_rate");
    for (int i = 0; i < count; i++)
        add_metric(game, tb_read_text(tb_item(named, i), ""));
    model->metric_count = model->measure_count;
    model->counter_count = sizeof(tb_ledger) / sizeof(double);
}

// A number that is written whole may be an integer in the program.
static void add_parameters(tb_model *model, const tb_value *value, const char *place)
{
    if (value->type == TB_NUMBER)
        tb_add_parameter(model, (tb_parameter){place, place, value->number, -DBL_MAX, DBL_MAX, .given = true,
                                               .use = value->number == floor(value->number) ? TB_PARAMETER_COUNT
                                                                                            : TB_PARAMETER_AMOUNT});
    for (int i = 0; i < value->count; i++)
        add_parameters(model, value->items[i],
                       value->type == TB_OBJECT ? tb_path_key(model->arena, place, value->keys[i])
                                                : tb_path_index(model->arena, place, i));
}

static void list_parameters(tb_model *model)
{
    add_parameters(model, ((tb_simulated *)model)->params, "params");
}

// NOLINTNEXTLINE(readability-non-const-parameter): other kinds fill the counters
static bool solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, double *counters,
                  tb_error *error)
{
    (void)model, (void)effort, (void)runtime, (void)figures, (void)counters;
    return tb_fail(error, TB_ERROR_NOT_EXACT, "method",
                   "a simulator is always sampled, since its rules are its own ('precision' narrows the intervals)");
}

static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    tb_simulated *game = (tb_simulated *)model;
    game->position = tb_find_simulator(runtime->simulators, game->name, "scenario.simulator", error);
    if (game->position < 0 && runtime->witness)
        tb_witness_failure(runtime->witness, error);
    return game->position >= 0;
}

static void note_metric(tb_texts *names, const char *name)
{
    tb_ledger_field field;
    if (tb_field_of_metric(name, &field) && !tb_same_text(name, "win_rate") && names->count < TB_MOST_FIELDS)
        tb_text_number(names, name);
}

// A target or a band names metrics by its keys, wherever it stands.
static void find_metrics(tb_texts *names, const tb_value *value, bool names_metrics)
{
    for (int i = 0; i < value->count; i++) {
        const char *key = value->type == TB_OBJECT ? value->keys[i] : "";
        size_t length = strlen(key);
        if (names_metrics)
            note_metric(names, key);
        if (tb_same_text(key, "metric") && value->items[i]->type == TB_TEXT)
            note_metric(names, value->items[i]->text);
        if (strstr(key, "target."))
            note_metric(names, strrchr(key, '.') + 1);
        bool is_target = length >= strlen("target") && tb_same_text(key + length - strlen("target"), "target");
        if (!tb_same_text(key, "params"))
            find_metrics(names, value->items[i], is_target || tb_same_text(key, "band"));
    }
}

static const tb_value *fit_to_request(const tb_value *scenario, const tb_value *request, tb_arena *arena)
{
    tb_texts names = {.arena = arena};
    find_metrics(&names, request, false);
    const tb_value *find = tb_get(request, "find");
    if (find && find->type == TB_TEXT && strstr(find->text, "est")) // a replay of the longest or the shortest
        note_metric(&names, "avg_turns");
    tb_value *fitted = tb_copy_shallow(arena, scenario), *list = tb_list(arena);
    for (int i = 0; i < names.count; i++)
        tb_append(arena, list, tb_text(arena, names.texts[i]));
    tb_set(arena, fitted, TB_NAMED_METRICS, list);
    return fitted;
}

static const void *index_game(tb_field scenario)
{
    if (tb_member(scenario, "units").value)
        tb_fail(scenario.error, "unknown_field", "scenario.units",
                "a simulator has no `units`; put what the program needs in `params`");
    return NULL;
}

static const tb_schema schema = {
    .optional_objects = (const tb_optional_object[]){{"", "params"}, {0}},
    .collections = (const tb_collection[]){{0}},
    .keyed_by_names = (const char *const[]){NULL},
    .sides = (const char *const[]){NULL, NULL},
    .opaque = "params",
    .fit_to_request = fit_to_request,
    .database = &(const tb_database_hooks){.index = index_game},
    .tuned = (const char *const[]){NULL},
    .how_to_tune = TB_PHRASE("say what to tune in a simulator: give 'vary' a path such as params.enemy.hp"),
    .shifts = (const char *const[]){NULL},
};

const tb_model_kind tb_simulator_kind = {
    .name = "simulator",
    .schema = &schema,
    .size = sizeof(tb_simulated),
    .block_trials = TB_SIMULATED_BLOCK,
    .trial_seconds = 1e-4,
    .compile = compile,
    .list_parameters = list_parameters,
    .solve = solve,
    .prepare = prepare,
    .new_sampler = tb_new_simulated_sampler,
    .sample = tb_sample_simulated,
    .merge_counters = tb_merge_simulated,
    .report = tb_report_simulated,
    .replay = tb_replay_simulated,
};
