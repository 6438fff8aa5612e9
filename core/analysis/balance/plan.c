#include "analysis/balance/plan.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "math/number.h"
#include "search/dimension.h"

enum { MOST_ENTRIES = 2000, MOST_VARIABLES = 10000, MOST_VARIABLES_OF_AN_ENCOUNTER = 200, MOST_LINKS = 40000 };

static const double open_reach = 1000; // an end left out is so many times the present value, or so many steps
static const double fewest_steps = 20; // from zero to a fractional value, if no step is given

// What the request and the models say of one number.
typedef struct specification {
    const tb_place *place;
    const tb_axis *axis; // NULL if it is pinned
    bool is_spelt_out;   // and not found by `*`
    bool is_read;
    tb_parameter parameter;
} specification;

typedef struct reading {
    tb_study *study;
    tb_balance_plan *plan;
    specification *specifications;
    int count, varied_count;
    tb_texts places;  // of the specifications, in their order
    bool has_several; // encounters
    bool has_other_players;
} reading;

// A factor starts from 1 and a sum from 0, which change nothing.
static double number_written(const tb_place *place)
{
    const tb_value *value = place->value ? place->value : place->inherited;
    double number = NAN;
    if (place->operation != TB_ASSIGN)
        return place->operation == TB_TIMES;
    if (!value || value->type == TB_NUMBER)
        return value ? value->number : NAN;
    return value->type == TB_TEXT && tb_spells_number(value->text, &number) ? number : NAN;
}

static specification *add_specification(reading *state, const tb_place *place)
{
    tb_text_number(&state->places, place->text);
    specification *added = TB_PUSH(state->study->arena, state->specifications, state->count);
    *added = (specification){place, .parameter = {.value = number_written(place), .low = -DBL_MAX, .high = DBL_MAX}};
    return added;
}

// A path that is spelt out overrules a `*` that covers it, so one unit can have bounds of its own.
static void specify(reading *state, const tb_place *place, const tb_axis *axis, bool is_spelt_out)
{
    int known = tb_find_text(&state->places, place->text);
    bool is_known = known >= 0 && known < state->count;
    specification *own = is_known ? &state->specifications[known] : add_specification(state, place);
    if (is_known && own->is_spelt_out == is_spelt_out)
        tb_fail(state->study->error, "invalid_value", axis->field, "'%.200s' is varied twice; give it once",
                place->path);
    if (!is_known || is_spelt_out) {
        own->axis = axis;
        own->is_spelt_out = is_spelt_out;
    }
}

static void expand_axis(reading *state, const tb_axis *axis)
{
    tb_study *study = state->study;
    if (!axis->place || axis->encounters) {
        tb_fail(study->error, "invalid_value", axis->field,
                "a balance varies numbers; give a path such as \"units.*.hp\", or {path, from, to, step}");
        return;
    }
    const tb_schema *schema = tb_schema_of(study->scenario);
    if (state->has_several && schema->sides[1] &&
        (tb_path_within(axis->place->path, schema->sides[1]) ||
         (schema->waves && tb_path_within(axis->place->path, schema->waves)))) {
        tb_fail(study->error, "invalid_value", axis->field,
                "'%.200s' is another enemy in each encounter; vary the units themselves, as in 'units.*.hp'",
                axis->place->path);
        return;
    }
    if (state->has_other_players && tb_path_within(axis->place->path, schema->sides[0])) {
        tb_fail(study->error, "invalid_value", axis->field,
                "some encounters have their own player, so '%.200s' is no one value; vary the units themselves, as in "
                "'units.*.hp'",
                axis->place->path);
        return;
    }
    tb_places places =
        tb_find_places(study->scenario, axis->place->path, (tb_field){NULL, axis->field, study->arena, study->error});
    bool is_spelt_out = places.count == 1 && strcmp(places.items[0]->path, axis->place->path) == 0;
    int numbers = 0;
    for (int i = 0; i < places.count; i++) {
        if (!is_spelt_out && isnan(number_written(places.items[i]))) {
            if (!tb_is_in_player_unit(study->scenario, places.items[i])) // whose stats usually follow a level
                tb_study_warn(study, "not_varied", axis->field,
                              tb_message(study->arena, "'*' passes over what is not a plain number, such as '%.200s'",
                                         places.items[i]->path));
            continue;
        }
        specify(state, places.items[i], axis, is_spelt_out);
        numbers++;
    }
    if (numbers == 0)
        tb_fail(study->error, "invalid_value", axis->field,
                "'%.200s' has no number to start from; write one there, or vary a stat or param that its formula reads",
                axis->place->path);
}

static bool read_vary(reading *state, tb_field vary)
{
    tb_study *study = state->study;
    if (!tb_require(vary, TB_PHRASE("the numbers that may change, such as [\"units.*.hp\"]")))
        return false;
    tb_axes axes = tb_read_axes(study, vary, MOST_ENTRIES);
    for (int i = 0; i < axes.count && state->count <= MOST_VARIABLES && tb_may_continue(study->runtime, study->error);
         i++)
        expand_axis(state, &axes.items[i]);
    return state->specifications && !tb_failed(study->error);
}

// A varied value would outrank the encounter's `set` here, and be outranked by it once it is written into the game.
static void leave_to_encounter(reading *state, int known, const tb_encounter *encounter)
{
    tb_study *study = state->study;
    specification *wanted = known < 0 ? NULL : &state->specifications[known];
    if (!wanted || !wanted->axis || wanted->place->operation != TB_ASSIGN)
        return;
    const char *reason = tb_message(study->arena,
                                    "'%.200s' cannot be varied, since the encounter '%.100s' changes it; have that "
                                    "encounter set a side's stat instead, as in 'enemy.*.hp', or leave it out",
                                    wanted->place->path, encounter->id);
    if (wanted->is_spelt_out || --state->varied_count == 0)
        tb_fail(study->error, "invalid_value", wanted->axis->field, "%s", reason);
    else
        tb_study_warn(study, "not_varied", wanted->axis->field, reason);
    wanted->axis = NULL;
    wanted->is_spelt_out = false;
}

static void leave_path_to_encounter(reading *state, const char *path, const tb_encounter *encounter)
{
    tb_arena *scratch = tb_arena_new();
    tb_error ignored = {0}; // a fault is met when the encounter is played
    tb_places places = tb_find_places(state->study->scenario, path, (tb_field){NULL, "", scratch, &ignored});
    for (int i = 0; i < places.count; i++) {
        const tb_place *place = places.items[i];
        leave_to_encounter(state, tb_find_text(&state->places, place->text), encounter);
        for (int j = 0; place->value && place->value->type >= TB_LIST && j < state->count; j++)
            if (tb_path_within(state->specifications[j].place->text, place->text))
                leave_to_encounter(state, j, encounter);
    }
    tb_arena_free(scratch);
}

static const tb_value *written_in(const tb_study *study, const tb_encounter *encounter, const char *key)
{
    const tb_step steps[] = {{"encounters", 0}, {NULL, encounter->position}, {key, 0}};
    return tb_value_at(study->scenario, steps, TB_COUNT(steps));
}

static bool leave_what_encounters_set(reading *state, tb_encounters encounters)
{
    tb_study *study = state->study;
    tb_texts seen = {.arena = study->arena};
    state->varied_count = state->count;
    for (const tb_encounter *each = encounters.items; each < TB_END(encounters.items, encounters.count); each++) {
        const tb_value *set = written_in(study, each, "set");
        for (int i = 0; set && set->type == TB_OBJECT && i < set->count; i++) {
            if (tb_find_text(&seen, set->keys[i]) >= 0)
                continue;
            if (!tb_may_continue(study->runtime, study->error))
                return false;
            tb_text_number(&seen, set->keys[i]);
            leave_path_to_encounter(state, set->keys[i], each);
        }
    }
    return !tb_failed(study->error);
}

static void read_order(reading *state, tb_field paths)
{
    tb_study *study = state->study;
    int last = -1, found = 0, count = tb_read_count(paths, TB_LIST, MOST_ENTRIES);
    for (int i = 0; i < count && state->plan->order_count <= MOST_VARIABLES; i++) {
        tb_field path = tb_item(paths, i);
        const char *text = tb_require(path, TB_PHRASE("a path such as \"enemy.hp\"")) ? tb_read_text(path, "") : "";
        tb_places places = tb_failed(study->error) ? (tb_places){0} : tb_find_places(study->scenario, text, path);
        for (int j = 0; j < places.count; j++, found++) {
            if (tb_find_text(&state->places, places.items[j]->text) < 0)
                add_specification(state, places.items[j]);
            int pair[] = {last, tb_find_text(&state->places, places.items[j]->text)};
            if (last >= 0 && pair[1] != last)
                *TB_PUSH(study->arena, state->plan->orders, state->plan->order_count) =
                    (tb_constraint){tb_arena_copy(study->arena, pair, 2, sizeof *pair), .variable_count = 2};
            last = pair[1];
        }
    }
    if (found < 2)
        tb_field_fail(paths, TB_PHRASE("a list of two or more paths, the lowest value first"));
}

static bool read_rising(reading *state, tb_field rising)
{
    int count = tb_read_count(rising, TB_LIST, MOST_ENTRIES);
    bool is_several = count > 0 && tb_field_is(tb_item(rising, 0), TB_LIST);
    for (int i = 0; i < (is_several ? count : count > 0) && !tb_failed(rising.error); i++)
        read_order(state, is_several ? tb_item(rising, i) : rising);
    if (state->count > MOST_VARIABLES || state->plan->order_count > MOST_VARIABLES)
        tb_fail(rising.error, "limit_exceeded", state->count > MOST_VARIABLES ? "vary" : "rising",
                "a balance takes at most %d values; vary fewer", MOST_VARIABLES);
    return !tb_failed(rising.error);
}

static tb_reach *reach_of_specifications(const reading *state, tb_encounters encounters)
{
    tb_places places = {TB_ARRAY(state->study->arena, const tb_place *, state->count), state->count};
    for (int i = 0; i < state->count; i++)
        places.items[i] = state->specifications[i].place;
    return tb_find_reach(state->study->arena, state->study->scenario, places, encounters);
}

static bool link_encounters(reading *state, tb_encounters encounters)
{
    tb_study *study = state->study;
    tb_balance_plan *plan = state->plan;
    const tb_reach *reach = reach_of_specifications(state, encounters);
    plan->encounters = TB_ARRAY(study->arena, tb_balanced, encounters.count);
    plan->encounter_count = encounters.count;
    for (int i = 0; i < encounters.count; i++)
        plan->encounters[i].encounter = &encounters.items[i];
    for (int variable = 0, links = 0; variable < state->count; variable++) {
        for (int i = 0; state->specifications[variable].axis && i < reach[variable].count; i++) {
            tb_balanced *own = &plan->encounters[reach[variable].items[i]];
            *TB_PUSH(study->arena, own->variables, own->variable_count) = variable;
            if (own->variable_count > MOST_VARIABLES_OF_AN_ENCOUNTER || ++links > MOST_LINKS)
                return tb_fail(study->error, "limit_exceeded", "vary",
                               "at most %d varied values may bear on one encounter, and %d on all of them, counted for "
                               "each; vary fewer, or narrow 'encounters'",
                               MOST_VARIABLES_OF_AN_ENCOUNTER, MOST_LINKS);
        }
    }
    return true;
}

static tb_model outline_of(tb_arena *arena, const tb_model *model)
{
    tb_measure *metrics = tb_arena_copy(arena, model->measures, (size_t)model->metric_count, sizeof *metrics);
    for (int i = 0; i < model->metric_count; i++)
        metrics[i].name = tb_copy_text(arena, metrics[i].name, strlen(metrics[i].name));
    return (tb_model){.horizon.limit = model->horizon.limit, .measures = metrics, .metric_count = model->metric_count};
}

static bool read_encounter(reading *state, tb_balanced *own, tb_field request, bool is_first)
{
    tb_study *study = state->study;
    tb_change change = own->encounter->change;
    tb_changes changes = {&change, 1};
    if (!(is_first ? tb_study_open(study, changes) : tb_probe_move(&study->probe, changes, study->error)))
        return false;
    tb_model *model = study->probe.model;
    own->outline = outline_of(study->arena, model);
    for (int i = 0; i < own->variable_count; i++) {
        specification *wanted = &state->specifications[own->variables[i]];
        tb_parameter found;
        if (wanted->is_read || !tb_model_reads(model, wanted->place->text))
            continue;
        wanted->is_read = true;
        double written = wanted->parameter.value;
        if (wanted->place->operation == TB_TIMES)
            wanted->parameter.use = TB_PARAMETER_MULTIPLIER;
        else if (wanted->place->operation == TB_ASSIGN && tb_parameter_at(model, wanted->place, &found))
            wanted->parameter = found;
        wanted->parameter.value = isnan(written) ? wanted->parameter.value : written;
    }
    tb_field target = {own->encounter->target, tb_path_key(study->arena, own->encounter->path, "target"), study->arena,
                       study->error};
    target = target.value ? target : tb_member(request, "target");
    own->target = target.value;
    return !target.value || tb_read_target(target, tb_member(request, "tolerance"), "win_rate", model, &own->goals);
}

static bool is_fractional(double number)
{
    return isfinite(number) && number != floor(number);
}

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static tb_decision_variable variable_of_list(tb_study *study, const specification *wanted, bool *is_float)
{
    const tb_axis *axis = wanted->axis;
    double *values = TB_ARRAY(study->arena, double, axis->count);
    tb_field list = {axis->labels, tb_path_key(study->arena, axis->field, "values"), study->arena, study->error};
    for (int i = 0; i < axis->count; i++) {
        tb_require(tb_item(list, i), TB_PHRASE("a number"));
        values[i] = tb_read_number(tb_item(list, i), -TB_FARTHEST_VALUE, TB_FARTHEST_VALUE, 0);
        values[i] = wanted->parameter.whole ? tb_round(values[i]) : values[i];
        *is_float = *is_float || is_fractional(values[i]);
    }
    qsort(values, (size_t)axis->count, sizeof *values, by_size);
    int count = 1;
    for (int i = 1; i < axis->count; i++)
        if (values[i] != values[count - 1])
            values[count++] = values[i];
    return tb_decision_variable_of_values(wanted->parameter.value, values, count);
}

static double step_of(const specification *wanted, bool is_float)
{
    const tb_axis *axis = wanted->axis;
    if (axis->step_given)
        return wanted->parameter.whole ? fmax(1, tb_round(fabs(axis->step))) : fabs(axis->step);
    double step = is_float ? 0.01 : 1, size = fmin(fabs(wanted->parameter.value), fabs(axis->to - axis->from));
    while (is_float && size > 1e-9 && size < fewest_steps * step)
        step = tb_round_digits(step / 10);
    return step;
}

// Without an end, a value keeps to its side of zero, as in a tune.
static tb_decision_variable variable_of_range(const tb_study *study, const specification *wanted, bool is_float)
{
    const tb_axis *axis = wanted->axis;
    double present = wanted->parameter.value, step = step_of(wanted, is_float);
    double low = axis->to < axis->from ? axis->to : axis->from, high = axis->to < axis->from ? axis->from : axis->to;
    double size = fmax(fmax(fabs(present), step), fmax(fabs(low), fabs(high)));
    double reach = fmax(size, fmin(TB_FARTHEST_VALUE, open_reach * size));
    bool crosses_zero =
        wanted->place->operation == TB_PLUS || tb_is_listed(tb_schema_of(study->scenario)->shifts, wanted->place->text);
    low = !isnan(low) ? low : present >= 0 && !(high < 0) && !crosses_zero ? 0 : -reach;
    high = !isnan(high) ? high : present < 0 && low <= 0 && !crosses_zero ? 0 : reach;
    return tb_decision_variable_of_steps(present, fmax(low, wanted->parameter.low), fmin(high, wanted->parameter.high),
                                         step);
}

// A stat written whole stays whole, since the game may well keep it in an integer.
static bool takes_fractions(const specification *wanted)
{
    const tb_parameter *own = &wanted->parameter;
    const tb_axis *axis = wanted->axis;
    return is_fractional(own->value) ||
           (!own->whole && (own->use == TB_PARAMETER_CHANCE || own->use == TB_PARAMETER_MULTIPLIER ||
                            (own->low >= 0 && own->high <= 1) || is_fractional(axis->from) || is_fractional(axis->to) ||
                            is_fractional(axis->step)));
}

static bool make_variable(tb_study *study, const specification *wanted, tb_varied *varied,
                          tb_decision_variable *variable)
{
    const char *field = wanted->axis ? wanted->axis->field : wanted->place->field;
    const double *present = &wanted->parameter.value;
    if (isnan(*present))
        return tb_fail(
            study->error, "invalid_value", field,
            "'%.200s' has no number to start from; write one there, or vary a stat or param that its formula reads",
            wanted->place->path);
    *varied = (tb_varied){wanted->place, wanted->axis && takes_fractions(wanted), !wanted->axis};
    if (!wanted->axis)
        *variable = tb_decision_variable_of_values(*present, present, 1);
    else if (wanted->axis->labels)
        *variable = variable_of_list(study, wanted, &varied->is_float);
    else
        *variable = variable_of_range(study, wanted, varied->is_float && !wanted->parameter.whole);
    if (variable->count == 0)
        tb_fail(study->error, "invalid_value", field,
                "'%.200s' can take no multiple of %.12g within these ends; widen them, or give a smaller step",
                wanted->place->path, variable->step);
    return !tb_failed(study->error);
}

static bool make_variables(reading *state)
{
    static const double most_listed = 1e6;
    tb_study *study = state->study;
    tb_balance_plan *plan = state->plan;
    plan->variable_count = state->count;
    plan->variables = TB_ARRAY(study->arena, tb_decision_variable, state->count);
    plan->varied = TB_ARRAY(study->arena, tb_varied, state->count);
    double listed = 0;
    bool is_any_read = false;
    for (int i = 0; i < state->count; i++) {
        const specification *wanted = &state->specifications[i];
        listed += wanted->axis && wanted->axis->labels ? (double)wanted->axis->count : 0;
        if (listed > most_listed)
            return tb_fail(study->error, "limit_exceeded", "vary",
                           "these lists hold too many values; give a 'step' instead");
        if (!make_variable(study, wanted, &plan->varied[i], &plan->variables[i]))
            return false;
        is_any_read = is_any_read || wanted->is_read;
        if (wanted->axis && wanted->is_spelt_out && !wanted->is_read)
            tb_study_warn(study, "not_varied", wanted->axis->field,
                          tb_message(study->arena, "none of these encounters reads '%.200s'", wanted->place->path));
    }
    return is_any_read || tb_fail(study->error, "unread_path", "vary", "none of these encounters reads '%.200s'",
                                  state->specifications->place->path);
}

tb_balance_plan *tb_read_balance(tb_study *study, tb_field request)
{
    reading state = {study, TB_NEW(study->arena, tb_balance_plan), .places.arena = study->arena};
    tb_encounters encounters = tb_study_encounters(study, request);
    state.has_several = encounters.count > 1;
    const char *player = tb_schema_of(study->scenario)->sides[0];
    for (int i = 0; state.has_several && player && i < encounters.count; i++)
        state.has_other_players |= !!written_in(study, &encounters.items[i], player);
    if (tb_failed(study->error) || !tb_require_rows(study, encounters.count, "encounters") ||
        !read_vary(&state, tb_member(request, "vary")) ||
        (state.has_several && !leave_what_encounters_set(&state, encounters)) ||
        !read_rising(&state, tb_member(request, "rising")) || !link_encounters(&state, encounters))
        return NULL;
    bool has_target = false;
    for (int i = 0; i < encounters.count; i++) {
        tb_balanced *own = &state.plan->encounters[i];
        if (!tb_may_continue(study->runtime, study->error) || !read_encounter(&state, own, request, i == 0))
            return NULL;
        has_target = has_target || own->goals.count > 0;
    }
    if (!has_target)
        tb_fail(study->error, "missing_field", "scenario.encounters",
                "none of these encounters has a 'target'; give one to each or to the request, such as [0.9, 1]");
    return has_target && make_variables(&state) ? state.plan : NULL;
}
