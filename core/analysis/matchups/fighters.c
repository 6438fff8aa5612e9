// Reading the stat blocks of a matchup.
#include <string.h>

#include "analysis/matchups/fixtures.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_FIGHTERS = 1000 };

// As in a scenario, the key may be in any case and its value may be a number.
static const char *read_label(tb_field block, const char *key)
{
    for (int i = 0; i < block.value->count; i++) {
        if (!tb_same_name(block.value->keys[i], key))
            continue;
        tb_field label = tb_item(block, i);
        return tb_field_is(label, TB_NUMBER) ? tb_format(block.arena, "%.15g", label.value->number)
                                             : tb_read_text(label, NULL);
    }
    return NULL;
}

static tb_place place_on_side(tb_field block, const char *side)
{
    tb_step *step = TB_NEW(block.arena, tb_step);
    step->key = side;
    return (tb_place){.path = side, .field = block.path, .text = side, .steps = step, .depth = 1, .value = block.value};
}

static bool read_fighter(tb_field block, const char *const sides[2], tb_fighter *fighters, int index)
{
    if (!tb_field_is(block, TB_OBJECT))
        return tb_field_fail(block, TB_PHRASE("a stat block such as {\"name\": \"knight\", \"hp\": 100, \"atk\": 12}"));
    const char *name = read_label(block, "name"), *path = tb_member(block, "name").path;
    name = name ? name : read_label(block, "id");
    if (!name)
        return tb_fail(block.error, "missing_field", path, "give this stat block a 'name' or an 'id', to label it by");
    for (int i = 0; i < index; i++)
        if (strcmp(fighters[i].name, name) == 0)
            return tb_fail(block.error, "invalid_value", path,
                           "two stat blocks are called '%.100s'; give each a name of its own", name);
    if (!tb_require_short_name(tb_member(block, "name"), name))
        return false;
    fighters[index] = (tb_fighter){name, block.value, place_on_side(block, sides[0]), place_on_side(block, sides[1])};
    return !tb_failed(block.error);
}

tb_fighters tb_read_fighters(tb_field field, const char *const sides[2])
{
    int count = tb_read_count(field, TB_LIST, MOST_FIGHTERS);
    if (count == 0)
        tb_field_fail(field, TB_PHRASE("a list of one or more stat blocks, each with a 'name'"));
    tb_fighter *items = TB_ARRAY(field.arena, tb_fighter, count);
    for (int i = 0; i < count; i++)
        if (!read_fighter(tb_item(field, i), sides, items, i))
            return (tb_fighters){0};
    return (tb_fighters){items, count};
}
