// Following a dotted path through a scenario. At a `*` the walk forks, and goes on through each entry by itself.
#include "variant/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "variant/relative.h"
#include "variant/stage.h"

enum { LONGEST_PATH = 1024, DEEPEST_PATH = 64, NOWHERE = -1, AMBIGUOUS = -2 };

enum { MOST_FORKS = 100000, MOST_MATCHES = 10000, MOST_PATTERN_HINTS = 2000 };

// What the branches of a walk have come to.
typedef struct findings {
    tb_arena *arena; // that the places are made in
    tb_places places;
    int forks;
    bool has_star;
    bool is_quiet;       // nobody will read of a failure
    const char *nearest; // to a name that an entry lacked
} findings;

typedef struct path_walk {
    tb_field field;
    findings *found;
    const tb_value *scenario;
    const tb_schema *schema;
    tb_place *place;
    const char *rest; // of the path; NULL after its last name
    tb_following following;
    bool after_star;  // so the rest must be there already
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
    for (int i = 0; i < list->count && walk->following != TB_BY_POSITION; i++) {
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

bool tb_starts_at(const tb_place *place, const char *key)
{
    return place->depth > 0 && place->steps[0].key && strcmp(place->steps[0].key, key) == 0;
}

static bool is_side(const tb_schema *schema, const tb_place *place, int depth)
{
    return (depth == 1 && tb_is_listed(schema->sides, place->steps[0].key)) ||
           (depth == 2 && schema->waves && tb_starts_at(place, schema->waves));
}

static bool names_lone_block(const path_walk *walk, const char *name)
{
    const tb_place *place = walk->place;
    return is_side(walk->schema, place, place->depth) && place->value && !walk->block_named &&
           (index_spelt(name) == 0 || answers_to(place->value, name));
}

const tb_value *tb_value_at(const tb_value *scenario, const tb_step *steps, int depth)
{
    const tb_value *value = scenario;
    for (int i = 0; value && i < depth; i++) {
        bool is_in_line = steps[i].index < value->count && value->type == (steps[i].key ? TB_OBJECT : TB_LIST) &&
                          (!steps[i].key || strcmp(value->keys[steps[i].index], steps[i].key) == 0);
        value = is_in_line ? value->items[steps[i].index] : steps[i].key ? tb_get(value, steps[i].key) : NULL;
    }
    return value && value->type != TB_NULL ? value : NULL;
}

bool tb_is_stat(const tb_value *scenario, const tb_place *place)
{
    const tb_schema *schema = tb_schema_of(scenario);
    int depth = place->depth - 1;
    if (depth < 1 || !place->steps[depth].key)
        return false;
    return (depth == 2 && schema->database && tb_starts_at(place, "units")) || is_side(schema, place, depth) ||
           (!place->steps[depth - 1].key && is_side(schema, place, depth - 1));
}

static const tb_value *stat_of(const tb_value *block, const char *stat)
{
    int found = block && block->type == TB_OBJECT ? find_member(block, stat) : NOWHERE;
    return found >= 0 && block->items[found]->type != TB_NULL ? block->items[found] : NULL;
}

const tb_value *tb_inherited_stat(const tb_value *scenario, const tb_place *place)
{
    static const tb_value one = {.type = TB_NUMBER, .number = 1};
    if (!tb_is_stat(scenario, place))
        return NULL;
    const char *stat = place->steps[place->depth - 1].key;
    const tb_value *block = tb_value_at(scenario, place->steps, place->depth - 1);
    for (int i = 0; i < DEEPEST_PATH && tb_get(block, "$unit") && tb_get(block, "$unit")->type == TB_TEXT; i++) {
        block = tb_get(tb_get(scenario, "units"), tb_get(block, "$unit")->text);
        if (stat_of(block, stat))
            return stat_of(block, stat);
    }
    const tb_value *given =
        tb_same_name(stat, "count") ? &one : stat_of(tb_get(tb_get(scenario, "rules"), "defaults"), stat);
    for (const tb_built_in_stat *own = tb_schema_of(scenario)->built_in_stats; !given && own && own->name; own++)
        given = tb_same_name(stat, own->name) ? &own->value : NULL;
    return given;
}

// No name is left, except perhaps that of an operation.
static bool is_last_name(const path_walk *walk)
{
    return !walk->rest || strcmp(walk->rest, "$times") == 0 || strcmp(walk->rest, "$plus") == 0;
}

static bool may_create(const path_walk *walk, const char *name)
{
    const tb_place *place = walk->place;
    if (is_last_name(walk)) // a mistyped key of a table would be accepted in silence, since no model checks those
        return !(place->depth > 1 && tb_starts_at(place, "tables"));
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
    findings *found = walk->found;
    if (found->is_quiet || found->places.count || found->nearest || found->forks > MOST_PATTERN_HINTS)
        return false;
    name_list names = names_here(walk);
    const char *nearest = found->nearest = tb_nearest_name(name, names.items, names.count);
    if (nearest && found->forks) // it is more telling than what other branches have met
        *walk->field.error = (tb_error){0};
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
    place->steps[place->depth++] = step;
    place->text = step.key ? tb_path_key(arena, place->text, step.key) : tb_path_index(arena, place->text, step.index);
    place->value = value && value->type != TB_NULL ? value : NULL;
    return true;
}

// What a unit has from one that it is based on is changed there.
static bool has_by_default(const path_walk *walk, const char *name)
{
    tb_place stat = *walk->place;
    stat.steps[stat.depth++] = (tb_step){name, 0};
    return !tb_get(stat.value, "$unit") && tb_inherited_stat(walk->scenario, &stat);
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
    found = here ? found : NOWHERE;
    bool dead_end = found == NOWHERE || (!is_last_name(walk) && here->items[found]->type < TB_LIST);
    if (!in_list && dead_end && names_lone_block(walk, name)) {
        walk->block_named = true;
        return true;
    }
    if (found != NOWHERE)
        return enter(walk, (tb_step){in_list ? NULL : here->keys[found], found}, here->items[found]);
    if (in_list || !may_create(walk, name) ||
        (walk->after_star && (!is_last_name(walk) || !has_by_default(walk, name))))
        return fail_nowhere(walk, name);
    return enter(walk, (tb_step){name, 0}, NULL);
}

static tb_place *copy_place(tb_arena *arena, const tb_place *place)
{
    tb_place *copy = tb_arena_copy(arena, place, 1, sizeof *place);
    copy->text = tb_copy_text(arena, place->text, strlen(place->text));
    copy->steps = tb_arena_copy(arena, place->steps, (size_t)place->depth, sizeof *place->steps);
    for (tb_step *step = copy->steps; step < TB_END(copy->steps, copy->depth); step++)
        step->key = step->key ? tb_copy_text(arena, step->key, strlen(step->key)) : NULL;
    return copy;
}

static bool is_past_limits(const findings *found)
{
    return found->forks > MOST_FORKS || found->places.count > MOST_MATCHES;
}

static void walk_on(path_walk walk, tb_place place);

static void fork_into(path_walk walk, int index)
{
    tb_place place = *walk.place;
    const tb_value *here = place.value;
    walk.place = &place;
    walk.found->forks++;
    if (place.depth == DEEPEST_PATH || is_past_limits(walk.found) || here->items[index]->type == TB_NULL)
        return;
    enter(&walk, (tb_step){here->type == TB_OBJECT ? here->keys[index] : NULL, index}, here->items[index]);
    walk_on(walk, place);
}

// "enemy.*.hp" is for the units of every wave. In a whole game, so is "enemy.ogre.hp".
static bool fork_into_waves(path_walk *walk, const char *name)
{
    const tb_schema *schema = walk->schema;
    const char *rest = walk->rest;
    if (walk->place->depth || !schema->waves || !rest || !tb_same_name(name, schema->sides[1]) ||
        stat_of(walk->scenario, name))
        return false;
    const tb_value *waves = tb_get(walk->scenario, schema->waves);
    bool names_a_unit = walk->following == TB_IN_GAME && strchr(rest, '.') && rest[strspn(rest, "0123456789")] != '.';
    if (!waves || waves->type != TB_LIST || !(tb_path_within(rest, "*") || names_a_unit))
        return false;
    enter(walk, (tb_step){schema->waves, 0}, waves);
    for (int i = 0; i < waves->count; i++)
        fork_into(*walk, i);
    return true;
}

static bool fork_at_star(path_walk *walk, const char *name)
{
    const tb_value *here = walk->place->value;
    if (strcmp(name, "*") != 0 || tb_get(here, "*"))
        return false;
    walk->after_star = walk->found->has_star = true;
    if (here && here->type == TB_OBJECT && names_lone_block(walk, "0")) {
        walk->block_named = true;
        walk_on(*walk, *walk->place);
        return true;
    }
    for (int i = 0; here && i < here->count; i++)
        if (is_last_name(walk) || here->items[i]->type >= TB_LIST)
            fork_into(*walk, i);
    return true;
}

static bool fork_at_namesakes(path_walk *walk, const char *name)
{
    const tb_value *here = walk->place->value;
    if (walk->following != TB_IN_GAME || !is_side(walk->schema, walk->place, walk->place->depth) || !here ||
        here->type != TB_LIST || index_spelt(name) != NOWHERE || find_item(walk, here, name) != AMBIGUOUS)
        return false;
    for (int i = 0; i < here->count; i++)
        if (answers_to(here->items[i], name))
            fork_into(*walk, i);
    return true;
}

// Inside an object, such as a mode's own {"$times": 1.2}, these are keys like any other.
static tb_operation operation_at(const path_walk *walk)
{
    const tb_value *here = walk->place->value;
    if (!walk->place->depth || *walk->rest != '$' || (here && here->type == TB_OBJECT))
        return TB_ASSIGN;
    return strcmp(walk->rest, "$times") == 0 ? TB_TIMES : strcmp(walk->rest, "$plus") == 0 ? TB_PLUS : TB_ASSIGN;
}

// A unit's {"$times": 2} of the one that it is based on stands for its result. False if a `*` is to pass over it, since
// it follows any change to that one.
static bool see_through_override(const path_walk *walk)
{
    tb_place *place = walk->place;
    tb_change override = {place, .value = place->value};
    if (place->depth != 3 || !tb_starts_at(place, "units") || !tb_is_relative(&override))
        return true;
    const tb_value *result =
        tb_moved_value(walk->found->arena, &override, tb_inherited_stat(walk->scenario, place), true, &(tb_error){0});
    place->value = result ? result : place->value;
    return !walk->after_star;
}

static void walk_on(path_walk walk, tb_place place)
{
    walk.place = &place;
    bool may_fork = walk.following != TB_BY_POSITION;
    while (walk.rest && (place.operation = operation_at(&walk)) == TB_ASSIGN) {
        const char *name = take_name(&walk);
        if (may_fork && (fork_into_waves(&walk, name) || fork_at_star(&walk, name) || fork_at_namesakes(&walk, name)))
            return;
        if (!follow(&walk, name) || !see_through_override(&walk))
            return;
    }
    place.inherited = place.value ? NULL : tb_inherited_stat(walk.scenario, &place);
    findings *found = walk.found;
    *TB_PUSH(found->arena, found->places.items, found->places.count) = copy_place(found->arena, &place);
}

static void explain_miss(const findings *found, const tb_error *miss, const char *path, tb_field field)
{
    if (is_past_limits(found))
        tb_fail(field.error, "limit_exceeded", field.path,
                "'%.200s' matches too much: the most is %d places, out of %d entries", path, MOST_MATCHES, MOST_FORKS);
    else if (found->has_star && found->nearest)
        tb_fail(field.error, "unknown_path", field.path, "'%.200s' matches nothing; did you mean '%.100s'?", path,
                found->nearest);
    else if (found->has_star || !tb_failed(miss))
        tb_fail(field.error, "unknown_path", field.path,
                "'%.200s' matches nothing; a `*` stands only for entries in which the rest of the path is written",
                path);
    else if (!tb_failed(field.error))
        *field.error = *miss;
}

static bool require_short_path(const char *path, tb_field field)
{
    return strlen(path) <= LONGEST_PATH || (field.error && tb_fail(field.error, "limit_exceeded", field.path,
                                                                   "a path has at most %d bytes", LONGEST_PATH));
}

tb_place *tb_follow_path(const tb_value *scenario, const char *path, tb_field field, tb_following following)
{
    if (!require_short_path(path, field))
        return NULL;
    tb_step steps[DEEPEST_PATH + 1];
    tb_value written = {.type = TB_TEXT, .text = path};
    tb_error miss = {0};
    findings found = {field.arena, .is_quiet = !field.error};
    tb_arena *scratch = tb_arena_new(); // a walk leaves behind the square of its length
    walk_on((path_walk){{&written, field.path, scratch, &miss},
                        &found,
                        scenario,
                        tb_schema_of(scenario),
                        .rest = path,
                        .following = following},
            (tb_place){path, field.path, "", steps, .value = scenario, .is_by_name = following != TB_BY_POSITION});
    bool has_failed = found.places.count == 0 || is_past_limits(&found);
    if (has_failed && field.error)
        explain_miss(&found, &miss, path, field);
    tb_arena_free(scratch);
    if (has_failed)
        return NULL;
    if (!found.has_star && found.places.count == 1)
        return (tb_place *)found.places.items[0];
    tb_place *all = tb_arena_copy(field.arena, found.places.items[0], 1, sizeof *all);
    all->matches = found.places;
    all->is_pattern = found.has_star;
    return all;
}

tb_place *tb_start_of_path(const tb_schema *schema, const char *path, tb_field field)
{
    enum { NAMES = 3 };
    if (!require_short_path(path, field))
        return NULL;
    tb_place *place = TB_NEW(field.arena, tb_place);
    *place = (tb_place){path, field.path, path, TB_ARRAY(field.arena, tb_step, NAMES), .is_by_name = true};
    for (path_walk walk = {field, .rest = path}; walk.rest;) {
        const char *name = take_name(&walk);
        place->is_pattern |= strcmp(name, "*") == 0;
        if (place->depth < NAMES)
            place->steps[place->depth++].key = name;
    }
    const char *roots[] = {"units", "encounters", "modes", schema->sides[0], schema->sides[1], schema->waves};
    for (int i = 0; i < TB_COUNT(roots); i++)
        if (roots[i] && tb_same_name(roots[i], place->steps[0].key))
            place->steps[0].key = roots[i];
    if (!tb_starts_at(place, "*"))
        return place;
    tb_fail(field.error, "unknown_path", field.path,
            "in a whole game a path starts with a name, as in 'units.*.hp' or 'enemy.*.hp'");
    return NULL;
}

tb_place *tb_find_place(const tb_value *scenario, const char *path, tb_field field)
{
    return tb_is_game(scenario) ? tb_find_in_game(tb_stage_of(scenario), path, field)
                                : tb_follow_path(scenario, path, field, TB_BY_NAME);
}

tb_places tb_find_places(const tb_value *scenario, const char *path, tb_field field)
{
    const tb_place *all = tb_find_place(scenario, path, field);
    tb_places places = {0};
    for (int i = 0; all && i < tb_match_count(all); i++) {
        tb_place *place = tb_arena_copy(field.arena, tb_match(all, i), 1, sizeof *place);
        const char *ending = (const char *[]){"", ".$times", ".$plus"}[place->operation];
        if (all->matches.count)
            place->path = tb_format(field.arena, "%s%s", place->text, ending);
        *TB_PUSH(field.arena, places.items, places.count) = place;
    }
    return places;
}

tb_place *tb_place_of_parameter(const tb_value *scenario, const tb_parameter *parameter, tb_field field)
{
    tb_place *place = tb_follow_path(scenario, parameter->place, field, TB_BY_POSITION);
    if (place)
        place->path = tb_copy_text(field.arena, parameter->path, strlen(parameter->path));
    return place;
}
