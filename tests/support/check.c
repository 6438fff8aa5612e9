#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void check_near(double got, double want, double slack, const char *expression, const char *file, int line)
{
    if (got == want || fabs(got - want) <= slack)
        return;
    print_error("%s is %.17g, not within %g of %.17g\n", expression, got, slack, want);
    _fail(file, line);
}

static const tb_value *item_with(const tb_value *list, const char *key, const char *text)
{
    for (int i = 0; i < list->count; i++) {
        const tb_value *member = tb_get(list->items[i], key);
        if (member && member->type == TB_TEXT && strcmp(member->text, text) == 0)
            return list->items[i];
    }
    return NULL;
}

static const tb_value *take_step(const tb_value *value, char *step)
{
    if (!value || value->type != TB_LIST)
        return tb_get(value, step);
    char *end = strchr(step, '=');
    if (end) {
        *end = '\0';
        return item_with(value, step, end + 1);
    }
    long index = strtol(step, &end, 10);
    return end != step && !*end && index >= 0 && index < value->count ? value->items[index] : NULL;
}

const tb_value *at(const tb_value *value, const char *slash_pointer)
{
    for (const char *rest = slash_pointer + strspn(slash_pointer, "/"); *rest; rest += strspn(rest, "/")) {
        char step[256];
        int length = (int)strcspn(rest, "/");
        (void)snprintf(step, sizeof step, "%.*s", length, rest);
        value = take_step(value, step);
        if (!value)
            fail_msg("nothing at '%.*s' in '%s'", length, rest, slash_pointer);
        rest += length;
    }
    return value;
}
