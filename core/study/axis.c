#include "study/axis.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "math/number.h"

enum { MOST_VALUES = 200000, MOST_CASES = 10000 };
static const double largest_end = 1e15;

static int read_filled_list(tb_field field, int most, const char *wanted)
{
    int count = tb_read_count(field, TB_LIST, most);
    return count ? count : tb_field_fail(field, wanted);
}

static const char *read_wanted_text(tb_field field, const char *wanted)
{
    return tb_require(field, wanted) ? tb_read_text(field, "") : "";
}

static const char *read_name(tb_field field, const char *wanted)
{
    const char *name = read_wanted_text(field, wanted);
    return tb_require_short_name(field, name) ? name : "";
}

const char *tb_read_case_name(tb_field field, tb_texts *taken)
{
    const char *name = read_name(field, TB_PHRASE("a name for the case"));
    if (tb_find_text(taken, name) >= 0)
        tb_fail(field.error, "invalid_value", field.path, "two cases are called '%.100s'; give each a name of its own",
                name);
    tb_text_number(taken, name);
    return name;
}

static void read_cases(const tb_study *study, tb_field field, tb_axis *axis)
{
    tb_read_object(field, (const char *const[]){"name", "cases", NULL});
    tb_field cases = tb_member(field, "cases");
    tb_value *names = tb_list(field.arena);
    tb_texts taken = {.arena = field.arena};
    axis->kind = TB_AXIS_CASES;
    axis->name = read_name(tb_member(field, "name"), TB_PHRASE("a name for the axis, such as \"difficulty\""));
    axis->count = read_filled_list(cases, MOST_CASES, TB_PHRASE("a list of one or more {name, set}"));
    axis->cases = TB_ARRAY(field.arena, tb_changes, axis->count);
    axis->targets = TB_ARRAY(field.arena, tb_field, axis->count);
    axis->labels = names;
    for (int i = 0; i < axis->count && !tb_failed(field.error) && tb_may_continue(study->runtime, field.error); i++) {
        tb_field item = tb_item(cases, i);
        if (!tb_require(item, TB_PHRASE("{name, set}")) ||
            !tb_read_object(item, (const char *const[]){"name", "set", "target", NULL}))
            return;
        tb_append(field.arena, names, tb_text(field.arena, tb_read_case_name(tb_member(item, "name"), &taken)));
        axis->cases[i] = tb_read_changes(study->scenario, tb_member(item, "set"));
        axis->targets[i] = tb_member(item, "target");
        if (axis->cases[i].count > axis->most_changes)
            axis->most_changes = axis->cases[i].count;
    }
}

bool tb_axis_set_step(tb_axis *axis, double size, tb_error *error)
{
    if (size < 1e-11 * fmax(fabs(axis->from), fabs(axis->to)))
        return tb_fail(error, "invalid_value", axis->field,
                       "a step of %g is lost in the 12 digits kept of numbers this large; give a larger step", size);
    double steps = fabs(tb_round_sum(axis->to, -axis->from)) / size;
    axis->step = axis->to < axis->from ? -size : size;
    axis->count = (int64_t)floor(tb_round_digits(steps)) + 1;
    return true;
}

static void read_range(tb_field field, tb_axis *axis)
{
    tb_field step = tb_member(field, "step");
    axis->from = tb_read_number(tb_member(field, "from"), -largest_end, largest_end, NAN);
    axis->to = tb_read_number(tb_member(field, "to"), -largest_end, largest_end, NAN);
    axis->step = tb_read_number(step, -largest_end, largest_end, NAN);
    axis->step_given = !isnan(axis->step);
    if (axis->step == 0 || (axis->step < 0 && !(axis->to < axis->from)))
        tb_field_fail(step, TB_PHRASE("a step above 0"));
    if (isnan(axis->from) || isnan(axis->to) || tb_failed(field.error))
        return;
    axis->kind = TB_AXIS_RANGE;
    tb_axis_set_step(axis, axis->step_given ? fabs(axis->step) : 1, field.error);
}

static void read_values(tb_field field, tb_axis *axis)
{
    tb_field values = tb_member(field, "values");
    if (tb_member(field, "from").value || tb_member(field, "to").value || tb_member(field, "step").value)
        tb_fail(field.error, "invalid_value", field.path, "give either 'values', or 'from', 'to' and 'step'; not both");
    axis->kind = TB_AXIS_VALUES;
    axis->count = read_filled_list(values, MOST_VALUES, TB_PHRASE("a list of one or more values"));
    axis->labels = values.value;
}

static void read_path(const tb_study *study, tb_field path, tb_axis *axis)
{
    axis->name = read_wanted_text(path, TB_PHRASE("a path such as \"enemy.hp\""));
    if (!tb_failed(path.error))
        axis->place = tb_find_place(study->scenario, axis->name, path);
}

static tb_axis open_axis(const char *field)
{
    return (tb_axis){TB_AXIS_OPEN, .field = field,     .from = NAN,      .to = NAN,
                     .step = NAN,  .least = -INFINITY, .most = INFINITY, .most_changes = 1};
}

static tb_axis axis_of_choices(tb_arena *arena, const tb_place *place, const tb_value *labels, const char *field)
{
    tb_axis axis = open_axis(field);
    tb_place *own = tb_arena_copy(arena, place, 1, sizeof *place);
    own->field = field;
    axis.kind = TB_AXIS_VALUES;
    axis.name = place->path;
    axis.place = own;
    axis.labels = labels;
    axis.count = labels->count;
    return axis;
}

tb_axis tb_encounter_axis(tb_arena *arena, tb_encounters encounters, const char *field)
{
    if (encounters.count == 0)
        return open_axis(field);
    tb_value *ids = tb_list(arena);
    tb_field *targets = TB_ARRAY(arena, tb_field, encounters.count);
    for (int i = 0; i < encounters.count; i++) {
        const tb_encounter *encounter = &encounters.items[i];
        tb_append(arena, ids, encounter->change.value);
        targets[i] = (tb_field){encounter->target, tb_path_key(arena, encounter->path, "target"), .arena = arena};
    }
    tb_axis axis = axis_of_choices(arena, encounters.items->change.place, ids, field);
    axis.encounters = encounters.items;
    axis.targets = targets;
    return axis;
}

// `key` is "encounters" or "modes".
static void read_choices(const tb_study *study, tb_field field, const char *key, tb_axis *axis)
{
    tb_read_object(field, (const char *const[]){key, NULL});
    if (strcmp(key, "encounters") == 0) {
        *axis = tb_encounter_axis(field.arena, tb_read_encounters(study->scenario, tb_member(field, key)), field.path);
        for (int i = 0; i < axis->count; i++)
            axis->targets[i].error = field.error;
        return;
    }
    const tb_value *names = tb_read_modes(study->scenario, tb_member(field, key));
    if (names)
        *axis = axis_of_choices(field.arena, tb_mode_change(NULL).place, names, field.path);
}

static void check_values(const tb_study *study, tb_field field, const tb_axis *axis)
{
    if (!axis->place)
        return;
    if (!axis->labels && axis->place->operation != TB_ASSIGN)
        tb_check_change(study->scenario, &(tb_change){axis->place, .number = 2}, field);
    for (int i = 0; axis->labels && i < axis->count && !tb_failed(field.error); i++) {
        const tb_value *value = axis->labels->items[i];
        if ((value->type != TB_NUMBER || (i == 0 && !tb_is_plain(axis->place))) &&
            tb_may_continue(study->runtime, field.error))
            tb_check_change(study->scenario, &(tb_change){axis->place, .value = value},
                            tb_item(tb_member(field, "values"), i));
    }
}

static void read_axis(const tb_study *study, tb_field field, tb_axis *axis)
{
    static const char *const fields[] = {"path", "values", "from",       "to",    "step",
                                         "name", "cases",  "encounters", "modes", NULL};
    *axis = open_axis(field.path);
    if (tb_field_is(field, TB_TEXT)) {
        read_path(study, field, axis);
    } else if (!tb_require(field, TB_PHRASE("a path or an axis")) || !tb_read_object(field, fields)) {
        return;
    } else if (tb_member(field, "cases").value) {
        read_cases(study, field, axis);
    } else if (tb_member(field, "encounters").value) {
        read_choices(study, field, "encounters", axis);
    } else if (tb_member(field, "modes").value) {
        read_choices(study, field, "modes", axis);
    } else {
        read_path(study, tb_member(field, "path"), axis);
        tb_field name = tb_member(field, "name");
        axis->name = name.value ? read_name(name, TB_PHRASE("a name for the axis")) : axis->name;
        (tb_member(field, "values").value ? read_values : read_range)(field, axis);
        if (!tb_failed(field.error))
            check_values(study, field, axis);
    }
}

tb_axes tb_read_axes(const tb_study *study, tb_field field, int most)
{
    bool several = tb_field_is(field, TB_LIST);
    int count = several ? read_filled_list(field, most, TB_PHRASE("one or more paths or axes")) : field.value != NULL;
    tb_axis *items = TB_ARRAY(field.arena, tb_axis, count);
    for (int i = 0; i < count && !tb_failed(field.error) && tb_may_continue(study->runtime, field.error); i++)
        read_axis(study, several ? tb_item(field, i) : field, &items[i]);
    return (tb_axes){items, tb_failed(field.error) ? 0 : count};
}

static double number_at(const tb_axis *axis, int64_t index)
{
    double number = fmax(axis->least, fmin(axis->most, tb_round_sum(axis->from, (double)index * axis->step)));
    return axis->whole ? tb_round(number) : number;
}

double tb_axis_number(const tb_axis *axis, int64_t index)
{
    if (!axis->labels)
        return number_at(axis, index);
    return axis->labels->items[index]->type == TB_NUMBER ? axis->labels->items[index]->number : NAN;
}

void tb_axis_add_changes(const tb_axis *axis, int64_t index, tb_changes *changes)
{
    if (axis->kind == TB_AXIS_CASES)
        for (int i = 0; i < axis->cases[index].count; i++)
            changes->items[changes->count++] = axis->cases[index].items[i];
    else if (axis->kind == TB_AXIS_VALUES)
        changes->items[changes->count++] = (tb_change){.place = axis->place, .value = axis->labels->items[index]};
    else
        changes->items[changes->count++] = (tb_change){.place = axis->place, .number = number_at(axis, index)};
}

const tb_value *tb_axis_label(tb_arena *arena, const tb_axis *axis, int64_t index)
{
    return axis->labels ? axis->labels->items[index] : tb_number(arena, number_at(axis, index));
}

void tb_axis_check_end(tb_study *study, const tb_axis *axis)
{
    if (axis->kind != TB_AXIS_RANGE || axis->count == 0)
        return;
    double last = number_at(axis, axis->count - 1);
    if (fabs(last - axis->to) > 1e-11 * fmax(fabs(axis->from), fabs(axis->to)))
        tb_study_warn(study, "end_not_reached", axis->field,
                      tb_message(study->arena,
                                 "steps of %.12g stop at %.12g, so %.12g is not tried; give a 'step' that lands on it",
                                 fabs(axis->step), last, axis->to));
}

bool tb_require_points(const tb_axis *axis, tb_error *error)
{
    if (axis->kind == TB_AXIS_RANGE && !axis->step_given && axis->count == 1 && axis->from != axis->to)
        return tb_fail(error, "missing_field", axis->field,
                       "steps of 1 would try only %.12g and never reach %.12g; give a 'step', such as %.12g",
                       axis->from, axis->to, fabs(axis->to - axis->from) / 4);
    return axis->kind != TB_AXIS_OPEN ||
           tb_fail(error, "missing_field", axis->field,
                   "the values of '%.200s' are missing: give {path, values} or {path, from, to, step}", axis->name);
}

// Only a scenario that has something at the place can tell a field left at its default from a misspelt one.
static bool require_known(const tb_study *study, const tb_place *place)
{
    tb_probe probe = {.scenario = study->scenario};
    tb_error error = {0};
    tb_probe_move(&probe, (tb_changes){&(tb_change){.place = place, .number = 1}, 1}, &error);
    tb_probe_close(&probe);
    if (tb_failed_with(&error, "unread_path") || tb_failed_with(&error, "unknown_field"))
        return tb_fail(study->error, "unread_path", place->field, "%s", error.message);
    return true;
}

bool tb_fail_no_number(const tb_study *study, const tb_axis *axis, const char *instead)
{
    const tb_value *value = axis->place->value;
    if (axis->place->matches.count > 1)
        return tb_fail(study->error, "invalid_value", axis->field,
                       "'%.200s' stands for several values, so there is no one value to start from; move them all "
                       "with '%.200s.$times', or give %s",
                       axis->place->path, axis->place->path, instead);
    if (!value && !require_known(study, axis->place))
        return false;
    const char *path = axis->place->path;
    if (!value)
        return tb_fail(study->error, "invalid_value", axis->field,
                       "'%.200s' is not written in the scenario, so there is no value to start from; write one there "
                       "or in 'set', or give %s",
                       path, instead);
    if (value->type == TB_TEXT)
        return tb_fail(study->error, "invalid_value", axis->field,
                       "'%.200s' is a formula or other text, so there is no value to start from; vary a stat or param "
                       "that it reads, or give %s",
                       path, instead);
    if (value->type == TB_BOOLEAN)
        return tb_fail(
            study->error, "invalid_value", axis->field,
            "'%.200s' is true or false, so there is no number to start from; choose another path, or give %s", path,
            instead);
    return tb_fail(
        study->error, "invalid_value", axis->field,
        "'%.200s' is not a number, so there is no value to start from; choose a number inside it, or give %s", path,
        instead);
}

static bool require_distinct_names(tb_axes axes, tb_error *error)
{
    for (int i = 0; i < axes.count; i++)
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(axes.items[earlier].name, axes.items[i].name) == 0)
                return tb_fail(error, "invalid_value", axes.items[i].field,
                               "two axes are called '%.100s'; give each a name of its own", axes.items[i].name);
    return true;
}

bool tb_require_independent(tb_arena *arena, tb_axes axes, tb_error *error)
{
    tb_claim *claims = NULL;
    int count = 0;
    for (int owner = 0; owner < axes.count; owner++) {
        const tb_axis *axis = &axes.items[owner];
        if (axis->place)
            *TB_PUSH(arena, claims, count) = (tb_claim){axis->place, owner};
        for (int i = 0; axis->cases && i < axis->count; i++)
            for (int j = 0; j < axis->cases[i].count; j++)
                *TB_PUSH(arena, claims, count) = (tb_claim){axis->cases[i].items[j].place, owner};
    }
    return tb_require_apart(claims, count, error) && require_distinct_names(axes, error);
}

bool tb_require_row_kept(const tb_study *study, tb_changes changes)
{
    for (int i = 0; i < changes.count; i++) {
        for (int j = 0; j < study->row.count; j++) {
            tb_claim claims[] = {{study->row.items[j].place, 0}, {changes.items[i].place, 1}};
            if (claims[1].place->depth <= claims[0].place->depth && !tb_require_apart(claims, 2, study->error))
                return false;
        }
    }
    return true;
}

// Every line along the last axis is cut alike, so lines that differ only in `mistakes` have the same players.
int64_t tb_teacher_of(const tb_axis *last, int64_t cell)
{
    int64_t index = cell % last->count, first = index - index % TB_CELLS_A_TEACHER;
    int64_t middle = first + (int64_t)fmin(TB_CELLS_A_TEACHER, (double)(last->count - first)) / 2;
    return isnan(tb_axis_number(last, index) + tb_axis_number(last, middle)) ? cell : cell - index + middle;
}
