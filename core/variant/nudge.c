#include "variant/nudge.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "math/number.h"
#include "math/statistics.h"
#include "variant/probe.h"

bool tb_find_nudged(tb_model *model, const tb_place *place, tb_nudged *nudged)
{
    nudged->place = place;
    if (tb_parameter_at(model, place, &nudged->parameter))
        return true;
    nudged->parameter.value = tb_round_digits(nudged->parameter.worked_out);
    return nudged->parameter.is_formula && (place->value || !isnan(nudged->parameter.value));
}

const tb_value *tb_present_value(tb_arena *arena, const tb_nudged *nudged)
{
    return isnan(nudged->parameter.value) ? tb_text(arena, nudged->place->value->text)
                                          : tb_number(arena, nudged->parameter.value);
}

static bool is_counted(const tb_parameter *parameter, tb_nudge_size size)
{
    bool has_fraction = parameter->value > floor(parameter->value);
    return !size.is_unrounded &&
           (parameter->whole || (parameter->use == TB_PARAMETER_COUNT && !size.is_own_step && !has_fraction));
}

bool tb_can_nudge(const tb_nudged *nudged, tb_nudge_size size)
{
    return nudged->parameter.value != 0 || !isnan(size.step) || is_counted(&nudged->parameter, size);
}

tb_nudge tb_no_nudge(tb_arena *arena, const tb_nudged *nudged, const tb_error *obstacle)
{
    return (tb_nudge){tb_present_value(arena, nudged), true, tb_format(arena, "%s", obstacle->message)};
}

static bool scenario_takes(const tb_value *scenario, const tb_place *place, const tb_value *value, tb_error *refusal)
{
    tb_probe probe = {.scenario = scenario};
    *refusal = (tb_error){0};
    bool taken = tb_probe_move(&probe, (tb_changes){&(tb_change){place, .value = value}, 1}, refusal);
    tb_probe_close(&probe);
    return taken;
}

static double moved(const tb_parameter *parameter, tb_nudge_size size, int sign, bool in_wholes)
{
    if (size.is_unrounded)
        return isnan(size.step) ? parameter->value * (1 + sign * size.by) : parameter->value + sign * size.step;
    double value =
        tb_round_sum(parameter->value, sign * (isnan(size.step) ? fabs(parameter->value) * size.by : size.step));
    if (!in_wholes)
        return value;
    return tb_round(value) == tb_round(parameter->value) ? tb_round(value) + sign : tb_round(value);
}

// A number that is no stat has no known limits, so the model is asked: it may want a whole number, or none further.
static tb_nudge nudge_number(tb_arena *arena, const tb_value *scenario, const tb_nudged *nudged, tb_nudge_size size,
                             int sign)
{
    const tb_parameter *parameter = &nudged->parameter;
    bool may_be_whole = parameter->value == floor(parameter->value) && parameter->use != TB_PARAMETER_CHANCE;
    double tries[] = {moved(parameter, size, sign, is_counted(parameter, size)), moved(parameter, size, sign, true),
                      parameter->value + sign};
    tb_error refusal = {0};
    for (int i = 0; i < (may_be_whole ? TB_COUNT(tries) : 1); i++) {
        if (i > 0 && (tries[i] == tries[i - 1] || (i == 2 && !is_counted(parameter, size))))
            continue;
        const tb_value *value = tb_number(arena, fmax(parameter->low, fmin(parameter->high, tries[i])));
        if (scenario_takes(scenario, nudged->place, value, &refusal))
            return (tb_nudge){value, .capped = value->number != tries[i] || i == 2};
    }
    return tb_no_nudge(arena, nudged, &refusal);
}

// The formula's last statement is scaled or shifted where it stands, so that its dice keep their luck.
static tb_nudge nudge_formula(tb_arena *arena, const tb_value *scenario, const tb_nudged *nudged, tb_nudge_size size,
                              int sign)
{
    const char *source = nudged->place->value->text;
    int end = (int)strlen(source);
    while (strchr("; \t\r\n", source[end - 1]))
        end--;
    int start = end;
    while (start > 1 && !strchr(";}", source[start - 1]))
        start--;
    bool is_count = nudged->parameter.use == TB_PARAMETER_COUNT && !size.is_own_step;
    double step = is_count ? fmax(1, isnan(size.step) ? 1 : tb_round(size.step)) : size.step;
    const char *change = isnan(step) ? tb_format(arena, "* %.12g", 1 + sign * size.by)
                                     : tb_format(arena, "%c %.12g", sign > 0 ? '+' : '-', step);
    const char *last = tb_format(arena, "(%.*s) %s", end - start, source + start, change);
    if (nudged->parameter.whole && sign < 0)
        last = tb_format(arena, "max(1, %s)", last);
    const tb_value *value = tb_text(arena, tb_format(arena, "%.*s%s", start, source, last));
    tb_error refusal;
    return scenario_takes(scenario, nudged->place, value, &refusal) ? (tb_nudge){.value = value}
                                                                    : tb_no_nudge(arena, nudged, &refusal);
}

tb_nudge tb_find_nudge(tb_arena *arena, const tb_value *scenario, const tb_nudged *nudged, tb_nudge_size size, int sign)
{
    return (isnan(nudged->parameter.value) ? nudge_formula : nudge_number)(arena, scenario, nudged, size, sign);
}
