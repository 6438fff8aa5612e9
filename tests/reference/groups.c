// The functions that go over a group of units, with `it` standing for each in turn.
#include <math.h>

#include "reader.h"

typedef enum function { COUNT, SUM, LOWEST, HIGHEST, FIRST, PICK, EACH } function;

// The members that have been gone over, and what the formula gave for each.
typedef struct survey {
    int count, units[TB_SLOW_UNITS];
    double values[TB_SLOW_UNITS];
} survey;

static survey go_over(const tb_slow_scope *scope, uint32_t members, const tb_slow_node *formula, function wanted)
{
    const tb_slow_value *bound = tb_slow_variable(scope->variables, "it");
    tb_slow_value outer = bound ? *bound : tb_slow_unit_value(TB_SLOW_NONE);
    survey seen = {0};
    for (int unit = 0; unit < TB_SLOW_UNITS; unit++) {
        if (!(members >> unit & 1))
            continue;
        tb_slow_set_variable(scope->variables, "it", tb_slow_unit_value(unit));
        double value = 1;
        if (formula)
            value = wanted == COUNT || wanted == FIRST ? tb_slow_holds(scope, formula)
                                                       : tb_slow_evaluate(scope, formula).number;
        if (wanted == FIRST && value == 0)
            continue;
        seen.units[seen.count] = unit;
        seen.values[seen.count++] = value;
        if (wanted == FIRST)
            break;
    }
    tb_slow_set_variable(scope->variables, "it", outer);
    return seen;
}

static double total_from(const survey *seen, int first)
{
    double total = 0;
    for (int i = first; i < seen->count; i++)
        total += seen->values[i];
    return total;
}

static double extreme(const survey *seen, double (*keep)(double, double))
{
    double kept = seen->values[0];
    for (int i = 1; i < seen->count; i++)
        kept = keep(kept, seen->values[i]);
    return kept;
}

static int draw(const tb_slow_scope *scope, const survey *seen)
{
    for (int i = 0; i < seen->count; i++)
        if (seen->values[i] < 0)
            tb_slow_fail(scope, "a negative weight");
    for (int i = 0; !*scope->failure && i < seen->count; i++) {
        double share = seen->values[i] > 0 ? seen->values[i] / total_from(seen, i) : 0;
        scope->rng->note(scope->rng, share);
        if (share >= 1 || (share > 0 && scope->rng->chance(scope->rng, share)))
            return seen->units[i];
    }
    return TB_SLOW_NONE;
}

bool tb_slow_evaluate_over_group(const tb_slow_scope *scope, const tb_slow_node *call, tb_slow_value *result)
{
    static const char *const names[] = {"count", "sum", "lowest", "highest", "first", "pick", "each", NULL};
    int position = tb_slow_position(call->text, names);
    if (position == TB_SLOW_NONE)
        return false;
    function wanted = (function)position;
    uint32_t members = tb_slow_evaluate(scope, call->parts[0]).members;
    survey seen = go_over(scope, members, call->count > 1 ? call->parts[1] : NULL, wanted);
    if (wanted == FIRST)
        *result = tb_slow_unit_value(seen.count ? seen.units[0] : TB_SLOW_NONE);
    else if (wanted == PICK)
        *result = tb_slow_unit_value(draw(scope, &seen));
    else if (wanted == LOWEST || wanted == HIGHEST)
        result->number = extreme(&seen, wanted == LOWEST ? fmin : fmax);
    else if (wanted != EACH)
        result->number = total_from(&seen, 0);
    return true;
}
