// Reading the stat blocks and teams of a matchup.
#include <string.h>

#include "analysis/matchups/fixtures.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_FIGHTERS = 1000, MOST_MEMBERS = 64 };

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

static bool require_unit(tb_field name, const tb_value *units)
{
    const char *text = tb_read_text(name, NULL);
    bool has_any = units && units->type == TB_OBJECT;
    return text && (tb_get(units, text) || tb_fail_unknown(name.error, name.path, TB_PHRASE("unit"), text,
                                                           has_any ? units->keys : NULL, has_any ? units->count : 0));
}

// The field that names the unit which an entry stands for. It has no value if there is none.
static tb_field unit_named_by(tb_field entry)
{
    return tb_field_is(entry, TB_TEXT) ? entry : tb_member(entry, "$unit");
}

static bool add_member(tb_field entry, const tb_value *units, tb_value *members)
{
    tb_field name = unit_named_by(entry);
    if (!name.value && !tb_field_is(entry, TB_OBJECT))
        return tb_field_fail(entry, TB_PHRASE("a stat block such as {\"name\": \"knight\", \"hp\": 100, \"atk\": 12}"));
    if (name.value && !require_unit(name, units))
        return false;
    const tb_value *unit = name.value ? tb_get(units, name.value->text) : NULL;
    tb_value *block = unit && unit->type == TB_OBJECT ? tb_copy_shallow(entry.arena, unit) : tb_object(entry.arena);
    for (int i = 0; i < entry.value->count; i++)
        tb_put(entry.arena, block, entry.value->keys[i], entry.value->items[i]);
    tb_append(entry.arena, members, block);
    return true;
}

// A stat cannot hold a list, so a block with a stat called `units` is no team.
static tb_field read_side(tb_field entry, const tb_value *units, tb_value *members)
{
    tb_field team = tb_member(entry, "units");
    if (!tb_field_is(team, TB_LIST)) {
        add_member(entry, units, members);
        return entry;
    }
    tb_read_object(entry, (const char *const[]){"name", "id", "description", "units", NULL});
    if (!tb_read_count(team, TB_LIST, MOST_MEMBERS))
        tb_field_fail(team, TB_PHRASE("a list of one or more stat blocks or names of units"));
    for (int i = 0; i < team.value->count && !tb_failed(team.error); i++)
        add_member(tb_item(team, i), units, members);
    return team;
}

static bool read_fighter(tb_field entry, const tb_value *scenario, tb_fighter *fighters, int index)
{
    const char *const *sides = tb_schema_of(scenario)->sides;
    tb_value *members = tb_list(entry.arena);
    tb_field side = read_side(entry, tb_get(scenario, "units"), members);
    if (tb_failed(entry.error))
        return false;
    const char *name = read_label(entry, "name"), *path = tb_member(entry, "name").path;
    name = name ? name : read_label(entry, "id");
    name = name ? name : tb_read_text(unit_named_by(entry), NULL);
    if (!name)
        return tb_fail(entry.error, "missing_field", path, "give this stat block a 'name' or an 'id', to label it by");
    for (int i = 0; i < index; i++)
        if (strcmp(fighters[i].name, name) == 0)
            return tb_fail(entry.error, "invalid_value", path,
                           "two stat blocks are called '%.100s'; give each a name of its own", name);
    if (!tb_require_short_name(tb_member(entry, "name"), name))
        return false;
    fighters[index] =
        (tb_fighter){name, side.value, members, place_on_side(side, sides[0]), place_on_side(side, sides[1])};
    return !tb_failed(entry.error);
}

tb_fighters tb_read_fighters(tb_field field, const tb_value *scenario)
{
    int count = tb_read_count(field, TB_LIST, MOST_FIGHTERS);
    if (count == 0)
        tb_field_fail(field, TB_PHRASE("a list of one or more stat blocks, each with a 'name'"));
    tb_fighter *items = TB_ARRAY(field.arena, tb_fighter, count);
    for (int i = 0; i < count; i++)
        if (!read_fighter(tb_item(field, i), scenario, items, i))
            return (tb_fighters){0};
    return (tb_fighters){items, count};
}
