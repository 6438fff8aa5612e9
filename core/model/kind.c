// What every kind of game does alike.
#include "model/kind.h"

#include <float.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/estimate.h"

// Any rarer, and no rate would show it at the one decimal that people read.
static const double noticeable_timeouts = 0.0005;

const char *tb_place_of(const char *path)
{
    return path + strlen("scenario.");
}

void tb_add_measure(tb_model *model, const char *name, tb_measure_kind kind)
{
    tb_measure *measures = (tb_measure *)model->measures;
    *TB_PUSH(model->arena, measures, model->measure_count) = (tb_measure){name, kind};
    model->measures = measures;
}

void tb_add_parameter(tb_model *model, tb_parameter parameter)
{
    *TB_PUSH(model->arena, model->parameters, model->parameter_count) = parameter;
}

void tb_add_declared_parameters(tb_model *model, const tb_library *library)
{
    for (int i = 0; i < library->param_count; i++) {
        const tb_param *param = &library->params[i];
        const char *place = tb_place_of(param->path);
        if (param->read && param->is_number)
            tb_add_parameter(model, (tb_parameter){place, place, param->number, -DBL_MAX, DBL_MAX, .given = true});
    }
}

void tb_add_unread(tb_model *model, const char *path, const char *code, const char *message)
{
    *TB_PUSH(model->arena, model->unread, model->unread_count) = tb_place_of(path);
    if (message)
        tb_warn(model->arena, model->warnings, code, path, message);
}

void tb_add_unread_params(tb_model *model, const tb_library *library)
{
    for (int i = 0; i < library->param_count; i++) {
        const tb_param *param = &library->params[i];
        if (!param->read)
            tb_add_unread(
                model, param->path, "unused_param",
                tb_message(model->arena, "no formula in play reads params.%s, so it changes nothing", param->name));
    }
}

void tb_add_formula_warnings(tb_model *model, const tb_library *library)
{
    for (int i = 0; i < library->warnings->count; i++)
        tb_append(model->arena, model->warnings, library->warnings->items[i]);
}

void tb_put_figures(const tb_model *model, const tb_report *report, int first, int count, tb_value *object)
{
    tb_arena *arena = report->arena;
    tb_value *intervals = tb_object(arena);
    for (int i = first; i < first + count; i++) {
        const char *name = tb_format(arena, "%s", model->measures[i].name);
        tb_figure figure = report->figures[i];
        tb_put(arena, object, name, tb_number(arena, tb_round_digits(figure.mean)));
        tb_put(arena, intervals, name, tb_write_interval(arena, (tb_interval){figure.low, figure.high}));
    }
    if (report->trials > 0)
        tb_put(arena, object, "intervals", intervals);
}

void tb_warn_of_timeouts(const tb_model *model, const tb_report *report)
{
    if (!(report->figures[model->horizon.timeouts].mean >= noticeable_timeouts))
        return;
    tb_warn(
        report->arena, report->warnings, "timeouts", model->horizon.path,
        model->horizon.limit == TB_LIMIT_GIVEN
            ? TB_PHRASE(
                  "some runs are still going at max_turns, and count as neither wins nor losses (see timeout_rate); "
                  "raise max_turns, or look for a stalemate")
            : TB_PHRASE("some runs come to a stalemate; they are stopped, and count as neither wins nor losses (see "
                        "timeout_rate)"));
}
