#include "study/study.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/cost.h"
#include "variant/entry.h"

enum { DEFAULT_TRIALS = 10000, MOST_LABELS = 100 };

// Several times what a thread does on the plain duel, so that nothing which might finish is turned away.
static const double most_trials_a_second = 1e8;

static bool is_seed(double number)
{
    return number >= 0 && number <= (double)TB_LARGEST_SEED && number == floor(number);
}

uint64_t tb_read_seed(tb_field field)
{
    double number = 0;
    if (tb_field_is(field, TB_TEXT)) {
        if (tb_spells_number(field.value->text, &number) && is_seed(number))
            return (uint64_t)number;
        return tb_hash_text(0, field.value->text) & TB_LARGEST_SEED;
    }
    if (tb_field_is(field, TB_NUMBER) && is_seed(field.value->number))
        return (uint64_t)field.value->number;
    if (field.value)
        tb_field_fail(field, TB_PHRASE("a whole number from 0 to 9007199254740991, or text"));
    return 1;
}

bool tb_check_labels(tb_field labels)
{
    int count = tb_read_count(labels, TB_OBJECT, MOST_LABELS);
    for (int i = 0; i < count; i++)
        if (tb_require(tb_item(labels, i), TB_PHRASE("text")))
            tb_read_text(tb_item(labels, i), "");
    return !tb_failed(labels.error);
}

static double read_precision(tb_field request)
{
    tb_field field = tb_member(request, "precision");
    double precision = tb_read_number(field, -DBL_MAX, DBL_MAX, 0);
    if (field.value && precision < 1e-12)
        tb_field_fail(field, TB_PHRASE("a number above 0, such as 0.005 for half a point either way"));
    if (field.value && tb_member(request, "trials").value)
        tb_fail(field.error, "invalid_value", field.path,
                "'precision' decides the trials; give it or 'trials', not both");
    return precision;
}

static tb_settings read_settings(tb_field request)
{
    tb_settings settings = {.method = (tb_method)tb_read_choice(tb_member(request, "method"), tb_method_names, 0)};
    settings.script = settings.method == TB_METHOD_CLASSIC ? &tb_classic_script : NULL;
    settings.effort = settings.method == TB_METHOD_EXACT ? TB_EFFORT_FULL : TB_EFFORT_QUICK;
    settings.trials = tb_read_whole(tb_member(request, "trials"), 1, tb_most_trials(settings.method), DEFAULT_TRIALS);
    settings.seed = tb_read_seed(tb_member(request, "seed"));
    settings.precision = read_precision(request);
    settings.metric = tb_read_text(tb_member(request, "metric"), "win_rate");
    settings.most_trials_in_time = INFINITY;
    settings.weight = 1;
    settings.coaching = tb_read_coaching(tb_member(request, "learning"));
    return settings;
}

static double thread_seconds(const tb_study *study)
{
    return study->options->most_seconds * fmax(1, study->runtime->threads);
}

bool tb_require_new_units_named(tb_field request, const tb_value *scenario, tb_changes set)
{
    for (int i = 0; i < set.count && tb_is_game(scenario); i++) {
        const tb_place *place = set.items[i].place;
        if (!place->value && place->depth == 2 && tb_starts_at(place, "units") && !tb_value_names(request.value, place))
            return tb_fail_unknown(request.error, place->field, TB_PHRASE("unit"), place->steps[1].key,
                                   tb_get(scenario, "units") ? tb_get(scenario, "units")->keys : NULL,
                                   tb_get(scenario, "units") ? tb_get(scenario, "units")->count : 0);
    }
    return true;
}

// NULL on failure.
static const tb_value *read_scenario(tb_study *study, tb_field request, tb_field field, tb_changes *set)
{
    if (!tb_field_is(field, TB_OBJECT)) {
        tb_field_fail(field, TB_PHRASE("an object with a 'player' and an 'enemy'"));
        return NULL;
    }
    const tb_schema *schema = tb_schema_of(field.value);
    if (schema->fit_to_request)
        field.value = schema->fit_to_request(field.value, request.value, study->arena);
    const tb_value *scenario = tb_open_game(field, study->runtime);
    scenario = scenario ? tb_choose_in_game(scenario, request) : NULL;
    if (!scenario)
        return NULL;
    *set = tb_read_changes(scenario, tb_member(request, "set"));
    for (int i = 0; i < set->count && tb_may_continue(study->runtime, study->error); i++)
        set->items[i].serves_variants = tb_variants_name_entry(request.value, set->items[i].place);
    tb_require_new_units_named(request, scenario, *set);
    scenario = tb_make_changes(study->arena, scenario, *set, study->error);
    return tb_failed(study->error) ? NULL : scenario;
}

bool tb_study_open_game(tb_study *study, tb_field request, tb_field scenario, const tb_value **opened)
{
    *opened = read_scenario(study, request, scenario, &(tb_changes){0});
    return *opened != NULL;
}

tb_encounters tb_study_encounters(tb_study *study, tb_field request)
{
    tb_field field = tb_member(request, "encounters");
    const tb_encounter *chosen = tb_chosen_encounter(study->scenario);
    if (!chosen)
        return tb_read_encounters(study->scenario, field);
    if (field.value)
        tb_fail(study->error, "invalid_value", field.path, "give either 'encounter' or 'encounters'; not both");
    return (tb_encounters){chosen, !field.value};
}

bool tb_study_read(tb_study *study, tb_field request)
{
    tb_field scenario = tb_member(request, "scenario");
    if (!tb_field_is(scenario, TB_OBJECT))
        return tb_field_fail(scenario, TB_PHRASE("an object with a 'player' and an 'enemy'"));
    study->settings = read_settings(request);
    study->thread_seconds = thread_seconds(study);
    tb_check_labels(tb_member(request, "labels"));
    if (tb_failed(study->error) || (study->scenario = read_scenario(study, request, scenario, &study->set)) == NULL)
        return false;
    if (tb_is_game(study->scenario)) {
        tb_value *warnings = tb_list(study->arena);
        tb_review_game_for(request.value, study->arena, study->scenario, warnings, study->error);
        tb_study_add_warnings(study, study->game_warnings = warnings);
    }
    study->probe = (tb_probe){.scenario = study->scenario, .options.script = study->settings.script};
    return !tb_failed(study->error);
}

bool tb_study_open(tb_study *study, tb_changes changes)
{
    if (tb_failed(study->error) || !tb_probe_move(&study->probe, changes, study->error))
        return false;
    tb_model *model = study->probe.model;
    for (int i = 0; i < study->set.count && !tb_is_game(study->scenario); i++) { // whose probe sees to this
        const tb_change *change = &study->set.items[i];
        if (!change->place->value && !change->place->is_pattern && !change->serves_variants &&
            !tb_require_read(model, change->place, study->error))
            return false;
    }
    int metric = tb_find_metric(model, study->settings.metric, "metric", study->error);
    if (metric < 0)
        return false;
    study->metric_kind = model->measures[metric].kind;
    if (study->metric_kind != TB_MEASURE_MEAN && study->settings.precision >= 0.5)
        return tb_fail(study->error, "invalid_value", "precision",
                       "rates are fractions, so give a precision under 0.5: 0.01 is one point either way");
    return true;
}

// The results share the spare work equally. So a result's method follows from the request and its own fight alone, and
// not from what was measured before it, on which thread or in which piece. Asking for few trials costs no exactness.
static void share_spare_work(tb_study *study)
{
    tb_settings *settings = &study->settings;
    if (settings->method == TB_METHOD_AUTO)
        settings->allowance = (tb_work_allowance){TB_SPARE_WORK / fmax(1, study->runs) / (1 + study->other_rows),
                                                  fmax(DEFAULT_TRIALS, tb_guess_trials(settings))};
}

// A row of `for_each` has the same part of the work as it has of the time.
void tb_study_guess_runs(tb_study *study, double runs)
{
    double whole = study->thread_seconds;
    study->runs = runs;
    share_spare_work(study);
    tb_meter_expect(study->meter, runs);
    study->meter->share = whole > 0 && isfinite(whole) ? thread_seconds(study) / whole / runs : 0;
}

bool tb_study_expect_runs(tb_study *study, double runs)
{
    tb_settings *settings = &study->settings;
    tb_study_guess_runs(study, runs);
    if (study->options->most_seconds > 0)
        settings->most_trials_in_time = thread_seconds(study) * most_trials_a_second / runs;
    bool sure = settings->method >= TB_METHOD_SAMPLED && settings->precision == 0;
    return !sure || tb_require_time(settings, settings->trials, study->error);
}

// A sampled cell costs the others nothing of their exactness, so the more there are, the less is spared for them in
// all.
bool tb_study_expect_cells(tb_study *study, double cells)
{
    bool fits = tb_study_expect_runs(study, cells);
    study->settings.allowance.work /= sqrt(fmax(1, cells));
    return fits;
}

// Any other failure is left to be met in its proper order. A player who plans needs the solver under every method.
bool tb_study_learn_from_probe(tb_study *study)
{
    static const double fewest_runs = 8, share_left = 0.125;
    tb_settings trying = study->settings;
    if (trying.method != TB_METHOD_AUTO || study->runs < fewest_runs || study->probe.model->horizon.chooses)
        return true;
    trying.method = TB_METHOD_EXACT;
    trying.weight = 0;
    tb_arena *arena = tb_arena_new();
    tb_measure_variant(&study->probe, &trying, tb_study_workplace(study, arena), &(tb_outcome){0});
    tb_arena_free(arena);
    if (tb_failed_with(study->error, TB_ERROR_STOPPED))
        return false;
    if (tb_failed_with(study->error, TB_ERROR_NOT_EXACT))
        study->settings.allowance = (tb_work_allowance){.trials = share_left * trying.allowance.trials};
    *study->error = (tb_error){0};
    return true;
}

bool tb_require_rows(const tb_study *study, double rows, const char *path)
{
    double most = fmin(study->options->most_cells, 1e15);
    if (rows <= most)
        return true;
    return tb_fail(study->error, "limit_exceeded", path,
                   "this asks for %.15g results and the most is %.15g; use fewer values or a larger step", rows, most);
}

bool tb_require_kept(const tb_model *model, double results, double most_figures, tb_field field)
{
    double most = floor(most_figures / model->measure_count);
    return results <= most ||
           tb_fail(field.error, "limit_exceeded", field.path,
                   "this keeps %.15g results at once, and for this scenario the most is %.15g; use fewer values, or a "
                   "table, which keeps none",
                   results, most);
}

bool tb_study_attempt(tb_study *study, bool (*attempt)(tb_study *study, void *plan), void *plan)
{
    if (study->settings.method != TB_METHOD_AUTO)
        return attempt(study, plan);
    study->settings.method = TB_METHOD_EXACT;
    if (attempt(study, plan))
        return true;
    if (!tb_failed_with(study->error, TB_ERROR_NOT_EXACT))
        return false;
    *study->error = (tb_error){0};
    study->settings.method = TB_METHOD_SAMPLED;
    study->warnings = tb_list(study->arena);
    tb_study_add_warnings(study, study->game_warnings);
    tb_meter_expect(study->meter, study->runs);
    return attempt(study, plan);
}

bool tb_study_can_afford(const tb_study *study, double work)
{
    static const double most_work = 1.2e9;
    if (study->settings.method != TB_METHOD_EXACT || study->settings.effort != TB_EFFORT_QUICK || work <= most_work)
        return true;
    return tb_fail(study->error, TB_ERROR_NOT_EXACT, "method", "exact answers at every point would take too long");
}

tb_piece tb_study_rows(const tb_study *study, int64_t count)
{
    return study->rows ? *study->rows : (tb_piece){TB_CUT_ROWS, 0, count};
}

bool tb_study_add_row(const tb_study *study, tb_value *rows, const tb_value *row)
{
    if (!study->options->on_row)
        tb_append(study->arena, rows, row);
    else if (!study->options->on_row(study->options->context, row))
        return tb_fail(study->error, TB_ERROR_STOPPED, "", "the computation was stopped");
    return true;
}

void tb_study_write_result(tb_study *study, const tb_model *model, const tb_outcome *outcome, tb_value *result)
{
    tb_value *warnings = tb_list(study->arena);
    tb_write_result(study->arena, model, outcome, result, warnings);
    tb_study_add_warnings(study, warnings);
}

void tb_study_add_result(tb_study *study, const tb_measured *measured, tb_value *result)
{
    const tb_value *copy = tb_copy_deep(study->arena, measured->result);
    for (int i = 0; i < copy->count; i++)
        tb_put(study->arena, result, copy->keys[i], copy->items[i]);
    tb_study_add_warnings(study, measured->warnings);
}

void tb_check_precision(tb_study *study, const tb_outcome *outcome, double precision)
{
    if (precision > 0 && outcome->trials > 0 && !(outcome->metric.high - outcome->metric.low <= 2 * precision))
        tb_study_warn(
            study, "precision_not_met", "precision",
            TB_PHRASE("an interval came out wider than the pilot run promised; give 'trials' to sample more"));
}

tb_workplace tb_study_workplace(const tb_study *study, tb_arena *arena)
{
    return (tb_workplace){study->runtime, arena, study->error, .meter = study->meter};
}

bool tb_study_measure(tb_study *study, tb_variants variants)
{
    variants.probe = &study->probe;
    variants.settings = variants.settings ? variants.settings : &study->settings;
    return tb_measure_variants(&variants, tb_study_workplace(study, study->arena));
}
