// Reading the items and the scenes, whose keys are the designer's own.
#include "games/contest/rules.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_ENTRIES = 1024, MOST_PROPERTIES = 128 };

tb_property *tb_find_property(const tb_catalogue *catalogue, const char *name)
{
    for (int i = 0; i < catalogue->property_count; i++)
        if (tb_same_name(catalogue->properties[i].name, name))
            return &catalogue->properties[i];
    return NULL;
}

static tb_property *add_property(tb_catalogue *catalogue, const char *name, tb_arena *arena)
{
    tb_property *property = TB_PUSH(arena, catalogue->properties, catalogue->property_count);
    *property =
        (tb_property){name, TB_ARRAY(arena, double, catalogue->count), TB_ARRAY(arena, double, catalogue->count),
                      .is_lacking = TB_ARRAY(arena, double, catalogue->count)};
    property->spellings = TB_ARRAY(arena, double, catalogue->count);
    for (int i = 0; i < catalogue->count; i++)
        property->is_lacking[i] = 1;
    return property;
}

static void read_value(tb_property *property, int entry, tb_field field, tb_texts *texts)
{
    const tb_value *value = field.value;
    property->is_lacking[entry] = 0;
    property->values[entry] = value->number;
    if (value->type == TB_LIST || value->type == TB_OBJECT || (value->type == TB_TEXT && value->text[0] == '=')) {
        tb_field_fail(field, TB_PHRASE("a plain number or text (formulas belong in `score`, and lists in `tables`)"));
    } else if (value->type == TB_TEXT && !tb_spells_number(value->text, &property->values[entry])) {
        property->values[entry] = tb_text_number(texts, value->text);
        property->is_text[entry] = 1;
    } else if (value->type == TB_TEXT) {
        property->spellings[entry] = tb_spelling_number(texts, value->text);
    }
}

static void read_property(tb_catalogue *catalogue, int entry, tb_field field, const char *key, tb_texts *texts)
{
    tb_property *property = tb_find_property(catalogue, key);
    if (property && property->is_lacking[entry] == 0)
        tb_fail(field.error, "invalid_value", field.path,
                "this %s has '%.100s' twice, since letter case is ignored; keep one", catalogue->noun, key);
    else if (!property && catalogue->property_count == MOST_PROPERTIES)
        tb_fail(field.error, "limit_exceeded", field.path, "the %ss have at most %d different keys among them",
                catalogue->noun, MOST_PROPERTIES);
    else
        read_value(property ? property : add_property(catalogue, key, field.arena), entry, field, texts);
}

static const char *label_of(const tb_catalogue *catalogue, tb_field entry, int index)
{
    const tb_value *labels[] = {tb_get(entry.value, "name"), tb_get(entry.value, "id")};
    for (int i = 0; i < TB_COUNT(labels); i++)
        if (labels[i] && labels[i]->type == TB_TEXT)
            return tb_shortened(entry.arena, labels[i]->text);
    return tb_format(entry.arena, "%s %d", catalogue->noun, index);
}

static void read_entry(tb_catalogue *catalogue, int index, tb_texts *texts)
{
    tb_field entry = tb_item(catalogue->list, index);
    if (!tb_field_is(entry, TB_OBJECT)) {
        tb_field_fail(entry, TB_PHRASE("an object such as {\"name\": \"gala\", \"color\": \"red\"}"));
        return;
    }
    catalogue->labels[index] = label_of(catalogue, entry, index);
    const int *order = tb_sorted_members(entry);
    for (int i = 0; i < entry.value->count && !tb_failed(entry.error); i++)
        if (entry.value->items[order[i]]->type != TB_NULL)
            read_property(catalogue, index, tb_item(entry, order[i]), entry.value->keys[order[i]], texts);
}

static tb_catalogue read_catalogue(tb_field list, const char *noun, tb_texts *texts)
{
    tb_catalogue catalogue = {noun, list, .count = tb_read_count(list, TB_LIST, MOST_ENTRIES)};
    catalogue.labels = TB_ARRAY(list.arena, const char *, catalogue.count);
    for (int i = 0; i < catalogue.count && !tb_failed(list.error); i++)
        read_entry(&catalogue, i, texts);
    return catalogue;
}

// Any other key may be in any letter case, so a `Count` would otherwise pass for one of the designer's own.
static tb_field copies_of(tb_field item)
{
    for (int i = 0; i < item.value->count; i++)
        if (tb_same_name(item.value->keys[i], "count"))
            return tb_item(item, i);
    return tb_member(item, "count");
}

void tb_read_catalogues(tb_contest_rules *rules, tb_field scenario)
{
    tb_field items = tb_member(scenario, "items");
    rules->items = read_catalogue(items, "item", &rules->library.texts);
    rules->scenes = read_catalogue(tb_member(scenario, "scenes"), "scene", &rules->library.texts);
    for (int i = 0; i < rules->items.count && !tb_failed(items.error); i++)
        tb_add_to_pile(&rules->stock, i, copies_of(tb_item(items, i)), 1);
    if (rules->items.count == 0 && rules->hand == 0)
        tb_field_fail(items,
                      TB_PHRASE("a list of items such as [{\"name\": \"scarf\", \"quality\": 2, \"count\": 4}]"));
}
