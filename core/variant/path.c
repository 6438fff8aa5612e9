// Following a dotted path through a scenario.
#include "variant/path.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "variant/entry.h"

enum { LONGEST_PATH = 1024, DEEPEST_PATH = 64, NOWHERE = -1, AMBIGUOUS = -2 };

typedef struct path_walk {
    tb_field field;
    const tb_schema *schema;
    tb_place *place;
    const char *rest; // of the path; NULL after its last name
    bool by_position; // lists are entered by index alone
    bool block_named; // a lone stat block has been called by its own name already
} path_walk;

static const char *take_name(path_walk *walk)
{
    const char *letter = walk->rest;
    char *name = TB_ARRAY(walk->field.arena, char, strlen(letter) + 1), *end = name;
    for (; *letter && *letter != '.'; letter++) {
        letter += letter[0] == '\\' && (letter[1] == '.' || letter[1] == '\\');
        *end++ = *letter;
    }
    walk->rest = *letter ? letter + 1 : NULL;
    return name;
}

static int index_spelt(const char *name)
{
    size_t length = strlen(name);
    return length && length < 10 && strspn(name, "0123456789") == length ? (int)strtol(name, NULL, 10) : NOWHERE;
}

static bool is_label(const tb_value *label, const char *name)
{
    if (label && label->type == TB_NUMBER)
        return label->number >= 0 && label->number == index_spelt(name);
    return label && label->type == TB_TEXT && strcmp(label->text, name) == 0;
}

static bool answers_to(const tb_value *item, const char *name)
{
    return is_label(tb_get(item, "id"), name) || is_label(tb_get(item, "name"), name);
}

static int find_item(const path_walk *walk, const tb_value *list, const char *name)
{
    int found = index_spelt(name) < list->count ? index_spelt(name) : NOWHERE;
    for (int i = 0; i < list->count && !walk->by_position; i++) {
        if (i == found || !answers_to(list->items[i], name))
            continue;
        if (found != NOWHERE)
            return AMBIGUOUS;
        found = i;
    }
    return found;
}

static int find_member(const tb_value *object, const char *name)
{
    int found = NOWHERE;
    for (int i = 0; object && i < object->count; i++) {
        if (!tb_same_name(object->keys[i], name))
            continue;
        if (strcmp(object->keys[i], name) == 0)
            return i;
        found = found == NOWHERE ? i : AMBIGUOUS;
    }
    return found;
}

static bool starts_with(const tb_place *place, const char *key)
{
    return place->depth > 0 && place->steps[0].key && strcmp(place->steps[0].key, key) == 0;
}

static bool names_lone_block(const path_walk *walk, const char *name)
{
    const tb_place *place = walk->place;
    bool side = (place->depth == 1 && tb_is_listed(walk->schema->sides, place->steps[0].key)) ||
                (place->depth == 2 && walk->schema->waves && starts_with(place, walk->schema->waves));
    return side && place->value && !walk->block_named && (index_spelt(name) == 0 || answers_to(place->value, name));
}

static bool may_create(const path_walk *walk, const char *name)
{
    const tb_place *place = walk->place;
    if (!walk->rest) // a mistyped key of a table would be accepted in silence, since no model checks those
        return !(place->depth > 1 && starts_with(place, "tables"));
    for (const tb_optional_object *object = walk->schema->optional_objects; object->key; object++)
        if (strcmp(object->holder, place->text) == 0 && strcmp(object->key, name) == 0)
            return true;
    return false;
}

typedef struct name_list {
    const char **items;
    int count;
} name_list;

static void add_labels(tb_arena *arena, name_list *names, const tb_value *item)
{
    const tb_value *labels[] = {tb_get(item, "id"), tb_get(item, "name")};
    for (int i = 0; i < TB_COUNT(labels); i++)
        if (labels[i] && labels[i]->type == TB_TEXT)
            *TB_PUSH(arena, names->items, names->count) = labels[i]->text;
}

static name_list names_here(const path_walk *walk)
{
    tb_arena *arena = walk->field.arena;
    const tb_value *here = walk->place->value;
    name_list names = {0};
    for (int i = 0; here && i < here->count; i++) {
        if (here->type == TB_LIST)
            add_labels(arena, &names, here->items[i]);
        else
            *TB_PUSH(arena, names.items, names.count) = here->keys[i];
    }
    if (names_lone_block(walk, "0"))
        add_labels(arena, &names, here);
    for (const tb_optional_object *object = walk->schema->optional_objects; object->key; object++)
        if (strcmp(object->holder, walk->place->text) == 0)
            *TB_PUSH(arena, names.items, names.count) = object->key;
    return names;
}

static bool fail_nowhere(const path_walk *walk, const char *name)
{
    const tb_place *place = walk->place;
    tb_arena *arena = walk->field.arena;
    name_list names = names_here(walk);
    const char *nearest = tb_nearest_name(name, names.items, names.count);
    const char *hint = nearest ? tb_message(arena, "; did you mean '%.100s'?", nearest) : "";
    if (place->value && place->value->type == TB_LIST)
        hint =
            tb_message(arena, " (a list of %d, picked from by id, name or index from 0)%s", place->value->count, hint);
    return tb_fail(walk->field.error, "unknown_path", walk->field.path,
                   "'%.200s' leads nowhere: there is no '%.100s' in %.200s%s", place->path, name,
                   place->depth ? place->text : TB_PHRASE("the scenario"), hint);
}

static bool enter(path_walk *walk, tb_step step, const tb_value *value)
{
    tb_place *place = walk->place;
    tb_arena *arena = walk->field.arena;
    *TB_PUSH(arena, place->steps, place->depth) = step;
    place->text = step.key ? tb_path_key(arena, place->text, step.key) : tb_path_index(arena, place->text, step.index);
    place->value = value && value->type != TB_NULL ? value : NULL;
    return true;
}

static bool follow(path_walk *walk, const char *name)
{
    const tb_value *here = walk->place->value;
    if (!*name || walk->place->depth == DEEPEST_PATH)
        return tb_field_fail(walk->field,
                             TB_PHRASE("a path of 1 to 64 names with a dot between each, such as 'enemy.hp'"));
    if (here && here->type != TB_LIST && here->type != TB_OBJECT)
        return tb_fail(walk->field.error, "unknown_path", walk->field.path,
                       "'%.200s' leads nowhere: %.200s is a single value, so end the path there", walk->place->path,
                       walk->place->text);
    bool in_list = here && here->type == TB_LIST;
    int found = in_list ? find_item(walk, here, name) : find_member(here, name);
    if (found == AMBIGUOUS)
        return tb_fail(walk->field.error, "ambiguous_path", walk->field.path,
                       "'%.200s' is ambiguous: more than one entry answers to '%.100s'; give each an id of its own",
                       walk->place->path, name);
    bool dead_end = found == NOWHERE || (walk->rest && here->items[found]->type < TB_LIST);
    if (!in_list && dead_end && names_lone_block(walk, name)) {
        walk->block_named = true;
        return true;
    }
    if (found != NOWHERE)
        return enter(walk, (tb_step){in_list ? NULL : here->keys[found], found}, here->items[found]);
    return !in_list && may_create(walk, name) ? enter(walk, (tb_step){name, 0}, NULL) : fail_nowhere(walk, name);
}

static tb_place *copy_place(tb_arena *arena, const tb_place *place)
{
    tb_place *copy = tb_arena_copy(arena, place, 1, sizeof *place);
    copy->text = tb_copy_text(arena, place->text, strlen(place->text));
    copy->steps = tb_arena_copy(arena, place->steps, (size_t)place->depth, sizeof *place->steps);
    for (tb_step *step = copy->steps; step < copy->steps + copy->depth; step++)
        step->key = step->key ? tb_copy_text(arena, step->key, strlen(step->key)) : NULL;
    return copy;
}

static tb_place *find(const tb_value *scenario, const char *path, tb_field field, bool by_position)
{
    if (strlen(path) > LONGEST_PATH) {
        tb_fail(field.error, "limit_exceeded", field.path, "a path has at most %d bytes", LONGEST_PATH);
        return NULL;
    }
    tb_place place = {.path = path, .field = field.path, .text = "", .value = scenario};
    path_walk walk = {
        .field = field, .schema = tb_schema_of(scenario), .place = &place, .rest = path, .by_position = by_position};
    walk.field.arena = tb_arena_new(); // a walk leaves behind the square of its length
    bool going = true;
    while (going && walk.rest)
        going = follow(&walk, take_name(&walk));
    tb_place *found = going ? copy_place(field.arena, &place) : NULL;
    tb_arena_free(walk.field.arena);
    return found;
}

tb_place *tb_find_place(const tb_value *scenario, const char *path, tb_field field)
{
    tb_value written = {.type = TB_TEXT, .text = path};
    field.value = &written;
    return find(scenario, path, field, false);
}

tb_place *tb_place_of_parameter(const tb_value *scenario, const tb_parameter *parameter, tb_field field)
{
    tb_place *place = find(scenario, parameter->place, field, true);
    if (place)
        place->path = tb_copy_text(field.arena, parameter->path, strlen(parameter->path));
    return place;
}

bool tb_parameter_at(tb_model *model, const tb_place *place, tb_parameter *parameter)
{
    int count = 0;
    const tb_parameter *parameters = tb_model_parameters(model, &count);
    *parameter = (tb_parameter){.value = NAN, .low = -DBL_MAX, .high = DBL_MAX, .given = true};
    for (int i = 0; i < count; i++)
        if (place->value ? strcmp(parameters[i].place, place->text) == 0
                         : tb_same_name(parameters[i].place, place->text))
            *parameter = parameters[i];
    parameter->path = place->path; // so that it outlives the model
    parameter->place = place->text;
    if (!isnan(parameter->value) || !place->value)
        return !isnan(parameter->value);
    double number = place->value->number;
    if (place->value->type == TB_NUMBER ||
        (place->value->type == TB_TEXT && tb_spells_number(place->value->text, &number)))
        parameter->value = number;
    return !isnan(parameter->value);
}

static const char *last_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

bool tb_require_read(tb_model *model, const tb_place *place, tb_error *error)
{
    if (tb_model_reads(model, place->text))
        return tb_require_entry_named(model, place, error);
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
