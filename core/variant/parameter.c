// What a compiled model makes of a place: the parameter there, and whether anything reads it.
#include <float.h>
#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "variant/entry.h"

static double number_in(const tb_value *value)
{
    double number = value ? value->number : NAN;
    return value && (value->type == TB_NUMBER || (value->type == TB_TEXT && tb_spells_number(value->text, &number)))
               ? number
               : NAN;
}

static const tb_value *written_at(const tb_place *place)
{
    return place->value ? place->value : place->inherited;
}

static const tb_parameter *find_parameter(tb_model *model, const tb_place *place)
{
    int count = 0;
    const tb_parameter *parameters = tb_model_parameters(model, &count), *found = NULL;
    for (int i = 0; i < count; i++)
        if (place->value ? strcmp(parameters[i].place, place->text) == 0
                         : tb_same_name(parameters[i].place, place->text))
            found = &parameters[i];
    for (int i = 0; i < count && !found && model->options.origins; i++)
        if (tb_comes_from(model->options.origins, parameters[i].place, place->text))
            found = &parameters[i];
    return found;
}

// A mode comes after any change, so what is to be turned is the value before it.
static void undo_later_changes(const tb_model *model, const tb_place *place, tb_parameter *parameter)
{
    tb_arena *arena = tb_arena_new();
    const tb_place *played =
        tb_follow_path(model->scenario, parameter->place, (tb_field){.arena = arena}, TB_BY_POSITION);
    const tb_value *written = written_at(place);
    if (written && played && !tb_same_value(written, written_at(played))) {
        parameter->value = parameter->worked_out = number_in(written);
        parameter->is_formula = isnan(parameter->value);
        parameter->low = fmin(parameter->low, parameter->whole ? 1 : parameter->value);
        parameter->high = fmax(parameter->high, parameter->value);
    }
    tb_arena_free(arena);
}

static bool has_one_value(const tb_place *place)
{
    for (int i = 1; i < place->matches.count; i++)
        if (!tb_same_value(written_at(place), written_at(place->matches.items[i])))
            return false;
    return true;
}

bool tb_parameter_at(tb_model *model, const tb_place *place, tb_parameter *parameter)
{
    *parameter = (tb_parameter){.value = NAN, .low = -DBL_MAX, .high = DBL_MAX, .given = true};
    const tb_parameter *found = NULL;
    for (int i = 0; i < tb_match_count(place) && !found && place->operation == TB_ASSIGN; i++)
        found = find_parameter(model, tb_match(place, i));
    if (found)
        *parameter = *found;
    if (found && model->options.origins)
        undo_later_changes(model, place, parameter);
    parameter->path = place->path; // so that it outlives the model
    parameter->place = place->text;
    if (place->operation != TB_ASSIGN) {
        parameter->value = place->operation == TB_TIMES;
        parameter->use = place->operation == TB_TIMES ? TB_PARAMETER_MULTIPLIER : TB_PARAMETER_AMOUNT;
    } else if (!has_one_value(place)) {
        parameter->value = parameter->worked_out = NAN;
        parameter->is_formula = false;
    } else if (isnan(parameter->value)) {
        parameter->value = number_in(place->value);
    }
    return !isnan(parameter->value);
}

bool tb_place_is_read(const tb_model *model, const tb_place *place)
{
    for (int i = 0; i < tb_match_count(place); i++)
        if (tb_model_reads(model, tb_match(place, i)->text))
            return true;
    return false;
}

static const char *last_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

bool tb_require_read(tb_model *model, const tb_place *place, tb_error *error)
{
    if (tb_place_is_read(model, place))
        return tb_require_entry_named(model, place, error);
    if (model->options.origins && place->value)
        return tb_fail(error, "unread_path", place->field,
                       "this encounter makes no use of '%.200s', so changing it would do nothing; choose another "
                       "path or encounter",
                       place->path);
    int count = 0;
    const tb_parameter *parameters = tb_model_parameters(model, &count);
    const char **paths = TB_ARRAY(model->arena, const char *, count);
    int alike = 0; // in their last names, since a long shared start makes any two paths look near
    for (int i = 0; i < count; i++)
        if (tb_nearest_name(last_name(place->path), (const char *[]){last_name(parameters[i].path)}, 1))
            paths[alike++] = parameters[i].path;
    const char *nearest = tb_nearest_name(place->path, paths, alike);
    return tb_fail(error, "unread_path", place->field,
                   "nothing in the scenario reads '%.200s', so changing it would do nothing; use it in a formula%s",
                   place->path, nearest ? tb_message(model->arena, ", or did you mean '%.200s'?", nearest) : "");
}
