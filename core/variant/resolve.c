// Resolving a whole game into the plain scenario of one fight.
//
// The changes are in layers: the encounter's, the request's, the variant's and the mode's. Each change's path is
// followed afresh, since what it leads to differs from one encounter to the next. The layers are gone through twice:
//
// 1. For each unit that a side names, on a scenario that holds that unit alone. So "units.*.hp" costs a fight only its
//    own units, however many there are.
// 2. For everything else, on the fight with its sides filled in. A layer may put new names on a side, so they are
// filled
//    in again after it.
//
// The kind of game then drops the entries that the fight does not use.
#include "variant/stage.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "variant/relative.h"
#include "variant/scripts.h"

// A longer list is left for the kind of game to refuse.
enum { LONGEST_LIST_FILLED = 256, DEEPEST_UNIT = 8, MOST_IDS_SHOWN = 8 };

typedef struct layer {
    tb_changes changes;
    bool is_written;  // in the scenario, so that its changes have places of their own there
    bool is_for_this; // encounter alone, so that each of its paths must lead somewhere
} layer;

typedef struct resolving {
    tb_arena *arena;
    tb_error *error;
    const tb_game *game;
    const tb_value *database;
    layer *layers;
    int layer_count;
    const tb_value **blocks; // for each of the result's `units`; NULL while it is being made
    int block_count;
    tb_resolved result;
} resolving;

static const tb_value *present(const tb_value *value)
{
    return value && value->type != TB_NULL ? value : NULL;
}

static tb_field field_at(const resolving *at, const tb_value *value, const char *path)
{
    return (tb_field){present(value), path, at->arena, at->error};
}

static void add_origin(resolving *at, tb_provenance origin)
{
    *TB_PUSH(at->arena, at->result.origins.items, at->result.origins.count) = origin;
}

static void add_layer(resolving *at, layer added)
{
    if (added.changes.count)
        *TB_PUSH(at->arena, at->layers, at->layer_count) = added;
}

// The index spares a search of all the units for a name that is spelt exactly.
static const tb_place *read_written_path(const resolving *at, const char *path, tb_field field)
{
    const tb_place *start = tb_start_of_path(at->game->schema, path, field);
    if (!start)
        return NULL;
    if (tb_is_in_catalogue(start) || tb_starts_at(start, "encounter") || tb_starts_at(start, "mode")) {
        tb_fail(at->error, "invalid_value", field.path,
                "an encounter or a mode cannot choose or change another; write the change itself here");
        return NULL;
    }
    if (!tb_starts_at(start, "units") || start->depth < 2 ||
        (start->is_pattern && strcmp(start->steps[1].key, "*") == 0) ||
        tb_find_text(&at->game->unit_names, start->steps[1].key) >= 0)
        return start;
    return tb_follow_path(at->database, path, field, TB_IN_GAME);
}

static void add_written_layer(resolving *at, tb_field set, bool is_for_this)
{
    int count = tb_read_count(set, TB_OBJECT, TB_MOST_CHANGES);
    const int *order = count ? tb_sorted_members(set) : NULL;
    tb_changes changes = {TB_ARRAY(at->arena, tb_change, count), 0};
    for (int i = 0, patterns = 0; i < count && !tb_failed(at->error); i++) {
        const char *path = set.value->keys[order[i]];
        tb_field field = tb_item(set, order[i]);
        const tb_place *place = read_written_path(at, path, field);
        if (place && is_for_this && place->is_pattern && tb_starts_at(place, "units"))
            place = tb_follow_path(at->database, path, field, TB_IN_GAME);
        if (!place || !tb_require_small_set(set, patterns + place->is_pattern, 0))
            return;
        int position = place->is_pattern ? patterns++ : i; // as in tb_read_changes
        memmove(changes.items + position + 1, changes.items + position, (size_t)(i - position) * sizeof(tb_change));
        changes.items[position] = (tb_change){place, .value = set.value->items[order[i]]};
        changes.count++;
    }
    add_layer(at, (layer){changes, true, is_for_this});
}

// "enemy.ogre.hp" is for the encounters that have an ogre, but "enemy.hp" is plainly meant for all.
static bool may_miss(const resolving *at, const layer *of, const tb_place *place)
{
    if (place->is_pattern && tb_starts_at(place, "units"))
        return true;
    const char *dot = strchr(place->path, '.');
    bool picks_a_unit = tb_is_on_a_side(at->game->schema, place) && dot && strchr(dot + 1, '.');
    return !of->is_for_this && (place->is_pattern || picks_a_unit);
}

static void note_change(resolving *at, const layer *of, const tb_change *change)
{
    const char *path = tb_format(at->arena, "scenario.%s", change->place->text);
    bool is_relative = tb_is_relative(change);
    if (of->is_written || !is_relative)
        add_origin(at, (tb_provenance){path, of->is_written ? change->place->field : path, .is_relative = is_relative});
    if (!change->place->value && !change->place->inherited && !change->serves_variants)
        *TB_PUSH(at->arena, at->result.additions.items, at->result.additions.count) = *change;
}

// Adds a change for each place that the path leads to in this scenario.
static void bind(resolving *at, const layer *of, const tb_value *scenario, const tb_change *change, tb_changes *bound)
{
    const tb_place *place = change->place;
    tb_field field = {NULL, place->field, at->arena, may_miss(at, of, place) ? NULL : at->error};
    const tb_place *found = place->is_by_name ? tb_follow_path(scenario, place->path, field, TB_IN_GAME)
                                              : tb_follow_path(scenario, place->text, field, TB_BY_POSITION);
    if (found && !tb_require_small_set(field_at(at, NULL, place->field), 0, bound->count + tb_match_count(found)))
        return;
    for (int i = 0; found && i < tb_match_count(found); i++) {
        tb_change *one = TB_PUSH(at->arena, bound->items, bound->count);
        *one = *change;
        one->place = tb_match(found, i);
        note_change(at, of, one);
    }
}

// A scenario of one member, and the rules that give it its defaults.
static const tb_value *alone(const resolving *at, const char *key, const tb_value *value)
{
    tb_value *scenario = tb_object(at->arena);
    tb_put(at->arena, scenario, key, value);
    for (const char *const *kept = (const char *const[]){"kind", "rules", NULL}; *kept; kept++)
        if (tb_get(at->database, *kept))
            tb_put(at->arena, scenario, *kept, tb_get(at->database, *kept));
    return scenario;
}

// `from` is the path of the block that is made.
static const tb_value * override(resolving *at, const tb_value *block, tb_field own, const char *from)
{
    const char *side = at->game->schema->sides[0];
    tb_changes changes = {0};
    for (int i = 0, count = tb_read_named(own, TB_MOST_CHANGES); i < count; i++) {
        const char *key = own.value->keys[i];
        if (strcmp(key, "$unit") == 0 || !present(own.value->items[i]))
            continue;
        for (int j = 0; j < block->count; j++)
            key = tb_same_name(block->keys[j], key) ? block->keys[j] : key;
        tb_place *place = TB_NEW(at->arena, tb_place);
        *place = (tb_place){key, tb_item(own, i).path, key,
                            tb_arena_copy(at->arena, (tb_step[]){{side, 0}, {key, 0}}, 2, sizeof(tb_step)), .depth = 2};
        tb_change *change = TB_PUSH(at->arena, changes.items, changes.count);
        *change = (tb_change){place, .value = own.value->items[i]};
        add_origin(at, (tb_provenance){tb_path_key(at->arena, from, key), place->field,
                                       .is_relative = tb_is_relative(change)});
    }
    return tb_get(tb_make_changes(at->arena, alone(at, side, block), changes, at->error), side);
}

static const tb_value *written_unit(const resolving *at, const char *name)
{
    int position = tb_find_text(&at->game->unit_names, name);
    return position < 0 ? NULL : present(tb_get(at->game->database, "units")->items[position]);
}

static bool is_reference(const tb_value *block)
{
    return block && (block->type == TB_TEXT || tb_get(block, "$unit"));
}

// A unit that is based on another has had the changes to every unit made already, except to what it states itself.
static bool is_for_unit(const tb_place *place, const char *name, const tb_value *own)
{
    if (!tb_starts_at(place, "units") || place->depth < 2)
        return tb_starts_at(place, "units");
    const char *dot = strchr(place->path, '.');
    if (!place->is_pattern || !dot || !tb_path_within(dot + 1, "*"))
        return place->steps[1].key && strcmp(place->steps[1].key, name) == 0;
    if (place->depth < 3 || !place->steps[2].key || !is_reference(own))
        return true;
    for (int i = 0; i < own->count; i++)
        if (tb_same_name(own->keys[i], place->steps[2].key))
            return !tb_is_relative(&(tb_change){&(tb_place){0}, .value = own->items[i]});
    return false;
}

static const tb_value *change_unit(resolving *at, const char *name, const tb_value *block, const tb_value *own)
{
    for (const layer *of = at->layers; of < TB_END(at->layers, at->layer_count) && !tb_failed(at->error); of++) {
        const tb_value *scenario = NULL;
        tb_changes bound = {0};
        for (const tb_change *change = of->changes.items; change < TB_END(of->changes.items, of->changes.count);
             change++) {
            if (!is_for_unit(change->place, name, own))
                continue;
            if (!scenario) {
                tb_value *units = tb_object(at->arena);
                if (block)
                    tb_put(at->arena, units, name, block);
                scenario = alone(at, "units", units);
            }
            bind(at, of, scenario, change, &bound);
        }
        if (bound.count)
            block = present(tb_get(tb_get(tb_make_changes(at->arena, scenario, bound, at->error), "units"), name));
    }
    return block;
}

static const tb_value *unit_named(resolving *at, tb_field name, int depth);

static tb_field name_of_base(tb_field block)
{
    return tb_field_is(block, TB_TEXT) ? block : tb_member(block, "$unit");
}

// The block that a name or a {"$unit": ...} stands for, which is to be at the path `from`. NULL on failure.
static const tb_value *look_up(resolving *at, tb_field written, const char *from, int depth)
{
    tb_field name = name_of_base(written);
    const tb_value *block = unit_named(at, name, depth);
    if (!block)
        return NULL;
    const char *unit = tb_path_key(at->arena, "scenario.units", tb_label_text(at->arena, name.value));
    add_origin(at, (tb_provenance){from, unit, .is_block = depth == 0});
    return tb_field_is(written, TB_OBJECT) ? override(at, block, written, from) : block;
}

static bool has_name(const tb_value *block)
{
    for (int i = 0; block->type == TB_OBJECT && i < block->count; i++)
        if (tb_same_name(block->keys[i], "name") && present(block->items[i]))
            return true;
    return false;
}

static const tb_value *with_name(resolving *at, const tb_value *block, const tb_value *own, const char *name)
{
    if (!block || block->type != TB_OBJECT || has_name(own))
        return block;
    tb_value *named = tb_copy_shallow(at->arena, block);
    const char *key = "name";
    for (int i = 0; i < block->count; i++)
        key = tb_same_name(block->keys[i], key) ? block->keys[i] : key;
    tb_set(at->arena, named, key, tb_text(at->arena, name));
    return named;
}

static const tb_value *flatten(resolving *at, const char *name, const tb_value *own, int depth)
{
    if (!is_reference(own))
        return own;
    const char *path = tb_path_key(at->arena, "scenario.units", name);
    return with_name(at, look_up(at, field_at(at, own, path), path, depth + 1), own, name);
}

static const tb_value *make_unit(resolving *at, const char *name, tb_field wanted, int depth)
{
    const tb_value *own = written_unit(at, name);
    const tb_value *block = flatten(at, name, own, depth);
    block = tb_failed(at->error) ? NULL : flatten(at, name, change_unit(at, name, block, own), depth);
    if (!block && own)
        tb_field_fail(field_at(at, NULL, tb_path_key(at->arena, "scenario.units", name)),
                      TB_PHRASE("a stat block such as {\"hp\": 100, \"atk\": 12}"));
    else if (!block)
        tb_fail_no_member(tb_get(at->database, "units"), TB_PHRASE("unit"), name, wanted);
    else if (block->type != TB_OBJECT)
        tb_field_fail(field_at(at, block, tb_path_key(at->arena, "scenario.units", name)),
                      TB_PHRASE("a stat block such as {\"hp\": 100, \"atk\": 12}"));
    return tb_failed(at->error) ? NULL : with_name(at, block, block, name);
}

static const tb_value *unit_named(resolving *at, tb_field name, int depth)
{
    const char *text = tb_label_text(at->arena, name.value);
    if (!text)
        tb_field_fail(name, TB_PHRASE("the name of a unit"));
    if (!text || tb_failed(at->error))
        return NULL;
    int number = tb_text_number(&at->result.units, text);
    if (number == at->block_count && depth <= DEEPEST_UNIT) {
        *TB_PUSH(at->arena, at->blocks, at->block_count) = NULL;
        const tb_value *block = make_unit(at, text, name, depth);
        return at->blocks[number] = block;
    }
    if (number < at->block_count && at->blocks[number])
        return at->blocks[number];
    tb_fail(at->error, "invalid_value", name.path,
            "units are based on each other in a circle, or more than %d deep, at '%.100s'", DEEPEST_UNIT, text);
    return NULL;
}

// `lists` is how many may be nested here: one on a side, and two in the waves.
static const tb_value *fill(resolving *at, const tb_value *value, const char *path, int lists)
{
    if (is_reference(value)) {
        // A slip in the name is reported where the side was written, and so are the overrides.
        const tb_value *block =
            look_up(at, field_at(at, value, tb_written_at(&at->result.origins, at->arena, path)), path, 0);
        return block ? block : value;
    }
    if (lists == 0 || value->type != TB_LIST || value->count > LONGEST_LIST_FILLED)
        return value;
    tb_value *copy = NULL;
    for (int i = 0; i < value->count && !tb_failed(at->error); i++) {
        if (value->items[i]->type != TB_LIST && !is_reference(value->items[i]))
            continue;
        const tb_value *item = fill(at, value->items[i], tb_path_index(at->arena, path, i), lists - 1);
        copy = copy || item == value->items[i] ? copy : tb_copy_shallow(at->arena, value);
        if (copy)
            tb_replace(at->arena, copy, i, item);
    }
    return copy ? copy : value;
}

static const tb_value *fill_sides(resolving *at, const tb_value *fight)
{
    const tb_schema *schema = at->game->schema;
    tb_value *filled = tb_copy_shallow(at->arena, fight);
    for (int i = 0; i < filled->count; i++) {
        const char *key = filled->keys[i];
        bool is_waves = schema->waves && strcmp(key, schema->waves) == 0 && filled->items[i]->type == TB_LIST;
        if (is_waves || tb_is_listed(schema->sides, key))
            tb_replace(at->arena, filled, i,
                       fill(at, filled->items[i], tb_path_key(at->arena, "scenario", key), 1 + is_waves));
    }
    return filled;
}

static const tb_value *without(tb_arena *arena, const tb_value *object, const char *const *keys)
{
    tb_value *rest = tb_object(arena);
    for (int i = 0; i < object->count; i++)
        if (!tb_is_listed(keys, object->keys[i]))
            tb_put(arena, rest, object->keys[i], object->items[i]);
    return rest;
}

// The enemy and the waves take each other's place.
static const tb_value *make_room_for(const resolving *at, const tb_value *fight, const char *key)
{
    const char *enemy = at->game->schema->sides[1], *waves = at->game->schema->waves;
    const char *other = !waves ? NULL : strcmp(key, enemy) == 0 ? waves : strcmp(key, waves) == 0 ? enemy : NULL;
    return other && tb_get(fight, other) ? without(at->arena, fight, (const char *const[]){other, NULL}) : fight;
}

static bool has_enemy(const tb_schema *schema, const tb_value *fight)
{
    return (schema->sides[1] && present(tb_get(fight, schema->sides[1]))) ||
           (schema->waves && present(tb_get(fight, schema->waves)));
}

static bool is_wanted(const resolving *at, const tb_place *place, tb_purpose purpose)
{
    if (purpose == TB_TO_REVIEW)
        return !tb_is_on_a_side(at->game->schema, place) || place->depth == 1;
    return !tb_starts_at(place, "units");
}

static const tb_value *change_fight(resolving *at, const layer *of, const tb_value *fight, tb_purpose purpose)
{
    tb_changes bound = {0};
    bool has_sides = false;
    for (const tb_change *change = of->changes.items; change < TB_END(of->changes.items, of->changes.count); change++) {
        const tb_place *place = change->place;
        if (!is_wanted(at, place, purpose))
            continue;
        bool on_a_side = tb_is_on_a_side(at->game->schema, place);
        if (on_a_side && place->depth == 1 && (!change->value || present(change->value)))
            fight = make_room_for(at, fight, place->steps[0].key);
        has_sides |= on_a_side;
        // A view with no encounter has no enemy for the request's changes to be made to.
        if (!on_a_side || place->depth == 1 || purpose != TB_TO_VIEW || has_enemy(at->game->schema, fight) ||
            tb_get(fight, place->steps[0].key))
            bind(at, of, fight, change, &bound);
    }
    fight = tb_make_changes(at->arena, fight, bound, at->error);
    return has_sides && purpose != TB_TO_REVIEW ? fill_sides(at, fight) : fight;
}

// Only a view has all the units changed. A fault in one of them matters only where that unit is used.
static const tb_value *change_all_units(const resolving *at, const tb_value *scenario)
{
    tb_error ignored = {0};
    resolving aside = {at->arena, &ignored, at->game, .database = at->database};
    for (const layer *of = at->layers; of < TB_END(at->layers, at->layer_count); of++) {
        tb_changes bound = {0};
        for (int i = 0; i < of->changes.count; i++)
            if (tb_starts_at(of->changes.items[i].place, "units"))
                bind(&aside, of, scenario, &of->changes.items[i], &bound);
        scenario = tb_make_changes(at->arena, scenario, bound, &ignored);
    }
    return scenario;
}

static tb_field find_encounter(const resolving *at, const tb_value *chosen)
{
    const char *id = tb_label_text(at->arena, chosen);
    const tb_value *list = tb_get(at->database, "encounters");
    int position = id && at->game->encounters.count ? tb_find_text(&at->game->ids, id) : -1;
    if (list != tb_get(at->game->database, "encounters")) { // the variant has changed it
        position = -1;
        for (int i = 0; id && list && list->type == TB_LIST && i < list->count && position < 0; i++) {
            const char *own = tb_label_text(at->arena, tb_get(list->items[i], "id"));
            position = own && strcmp(own, id) == 0 ? i : -1;
        }
    }
    if (position >= 0)
        return tb_item(field_at(at, list, "scenario.encounters"), position);
    tb_fail_no_encounter(at->game, id ? id : "", field_at(at, chosen, "encounter"));
    return field_at(at, NULL, "encounter");
}

static const tb_value *seat(resolving *at, const tb_value *fight, tb_field encounter, const char *key)
{
    if (!key || !present(tb_get(encounter.value, key)))
        return fight;
    tb_field side = tb_member(encounter, key);
    tb_value *seated = tb_copy_shallow(at->arena, make_room_for(at, fight, key));
    tb_set(at->arena, seated, key, side.value);
    add_origin(at, (tb_provenance){.from = tb_path_key(at->arena, "scenario", key), .to = side.path});
    return seated;
}

static const tb_value *add_scripts(resolving *at, const tb_value *fight, tb_field encounter)
{
    const char *key = at->game->schema->scripts;
    if (!key || !present(tb_get(encounter.value, key)))
        return fight;
    tb_field shared = tb_member(field_at(at, fight, "scenario"), key);
    tb_value *scripted = tb_copy_shallow(at->arena, fight);
    tb_set(at->arena, scripted, key, tb_join_scripts(shared, tb_member(encounter, key), &at->result.origins));
    return scripted;
}

static const tb_value *enter_encounter(resolving *at, const tb_value *fight, tb_field encounter)
{
    const tb_schema *schema = at->game->schema;
    const char *player = schema->sides[0], *enemy = schema->sides[1], *waves = schema->waves;
    if (!tb_read_object(encounter, (const char *const[]){"id", "name", "description", "tags", "set", "target", player,
                                                         enemy, waves, schema->scripts, NULL}))
        return fight;
    bool has_waves = waves && present(tb_get(encounter.value, waves));
    if (!has_waves && enemy)
        tb_require(tb_member(encounter, enemy), TB_PHRASE("a unit's name, a stat block or a list of them"));
    else if (has_waves && present(tb_get(encounter.value, enemy)))
        tb_fail(at->error, "invalid_value", tb_member(encounter, waves).path,
                "`waves` replaces `enemy`; keep one of the two");
    if (tb_get(encounter.value, "set"))
        add_written_layer(at, tb_member(encounter, "set"), true);
    fight = add_scripts(at, fight, encounter);
    return seat(at, seat(at, seat(at, fight, encounter, player), encounter, enemy), encounter, waves);
}

static void add_mode(resolving *at, const tb_value *chosen)
{
    tb_field modes = field_at(at, tb_get(at->database, "modes"), "scenario.modes");
    const char *name = tb_label_text(at->arena, chosen);
    if (name && tb_get(modes.value, name))
        add_written_layer(at, tb_member(modes, name), false);
    else
        tb_fail_no_member(modes.value, TB_PHRASE("mode"), name ? name : "", field_at(at, chosen, "mode"));
}

static void require_encounter(const resolving *at, const tb_value *fight)
{
    const tb_schema *schema = at->game->schema;
    tb_encounters all = at->game->encounters;
    if (all.count == 0 || has_enemy(schema, fight))
        return;
    for (const layer *of = at->layers; of < TB_END(at->layers, at->layer_count); of++)
        for (const tb_change *change = of->changes.items; change < TB_END(of->changes.items, of->changes.count);
             change++)
            if (change->place->depth == 1 && tb_is_on_a_side(schema, change->place) &&
                !tb_starts_at(change->place, schema->sides[0]))
                return;
    const char *ids = tb_format(at->arena, "'%.60s'", all.items[0].id);
    for (int i = 1; i < all.count && i < MOST_IDS_SHOWN; i++)
        ids = tb_format(at->arena, "%s, '%.60s'", ids, all.items[i].id);
    tb_fail(at->error, "missing_field", "encounter",
            "this scenario is a whole game; give an 'encounter', such as %s, or ask for a survey of them all", ids);
}

// Takes the choices and the changes to `encounters` and `modes` out of a variant, and gives the rest.
static tb_changes sort_out(resolving *at, tb_changes changes, const tb_value **encounter, const tb_value **mode)
{
    tb_changes rest = {0}, to_catalogue = {0};
    for (const tb_change *change = changes.items; change < TB_END(changes.items, changes.count); change++) {
        const tb_value **choice = tb_starts_at(change->place, "encounter") ? encounter
                                  : tb_starts_at(change->place, "mode")    ? mode
                                                                           : NULL;
        tb_changes *list = tb_is_in_catalogue(change->place) ? &to_catalogue : &rest;
        if (choice)
            *choice = change->value ? change->value : tb_number(at->arena, change->number);
        else
            *TB_PUSH(at->arena, list->items, list->count) = *change;
    }
    at->database = tb_make_changes(at->arena, at->database, to_catalogue, at->error);
    return rest;
}

// A unit that is based on another stays so, and comes to state the stats that change.
static const tb_value *edit_unit(resolving *at, const char *name, const tb_value *own)
{
    bool is_edited = false;
    for (int i = 0; i < at->layers->changes.count; i++)
        is_edited |= is_for_unit(at->layers->changes.items[i].place, name, own);
    tb_error ignored = {0}; // a fault in its base matters only where it is used
    resolving aside = {at->arena, &ignored, at->game, at->database, at->layers, .layer_count = at->layer_count};
    aside.result.units.arena = at->arena;
    const tb_value *before = is_edited && present(own) ? flatten(&aside, name, own, 0) : NULL;
    const tb_value *after = before ? change_unit(at, name, before, own) : NULL;
    if (!after || after == before)
        return own;
    if (!is_reference(own))
        return after;
    tb_value *edited = own->type == TB_OBJECT ? tb_copy_shallow(at->arena, own) : tb_object(at->arena);
    if (own->type == TB_TEXT)
        tb_put(at->arena, edited, "$unit", own);
    for (int i = 0; i < after->count; i++) {
        const char *key = after->keys[i];
        for (int j = 0; j < edited->count; j++)
            key = tb_same_name(edited->keys[j], key) ? edited->keys[j] : key;
        if (after->items[i] != tb_get(before, after->keys[i]))
            tb_set(at->arena, edited, key, after->items[i]);
    }
    return edited;
}

const tb_value *tb_edited_database(tb_arena *arena, const tb_game *game, tb_changes edits, tb_error *error)
{
    resolving at = {arena, error, game, game->database, .result = {.units.arena = arena}};
    tb_changes in_units = {0}, others = {0}, bound = {0};
    for (const tb_change *edit = edits.items; edit < TB_END(edits.items, edits.count); edit++) {
        tb_changes *list = tb_starts_at(edit->place, "units") && edit->place->depth > 2 ? &in_units : &others;
        *TB_PUSH(arena, list->items, list->count) = *edit;
    }
    tb_value *database = tb_copy_shallow(arena, game->database);
    if (in_units.count && present(tb_get(database, "units"))) {
        add_layer(&at, (layer){.changes = in_units});
        tb_value *units = tb_copy_shallow(arena, tb_get(database, "units"));
        for (int i = 0; i < units->count && !tb_failed(error); i++)
            tb_replace(arena, units, i, edit_unit(&at, units->keys[i], units->items[i]));
        tb_set(arena, database, "units", units);
    }
    for (int i = 0; i < others.count; i++)
        bind(&at, &(layer){0}, database, &others.items[i], &bound);
    return tb_make_changes(arena, database, bound, error);
}

tb_resolved tb_resolve_stage(tb_arena *arena, const tb_stage *stage, tb_changes changes, tb_purpose purpose,
                             tb_error *error)
{
    const tb_game *game = stage->game;
    resolving at = {arena, error, game, game->database, .result = {game->database, .units.arena = arena}};
    if (tb_failed(&game->fault)) {
        *error = tb_failed(error) ? *error : game->fault;
        return at.result;
    }
    const tb_value *encounter = stage->encounter, *mode = stage->mode;
    changes = sort_out(&at, changes, &encounter, &mode);
    const tb_value *fight = at.database;
    if (purpose == TB_TO_PLAY || purpose == TB_TO_SEARCH)
        fight = without(arena, fight, (const char *const[]){"units", "encounters", "modes", NULL});
    add_layer(&at, (layer){.changes = stage->additions});
    if (present(encounter) && purpose != TB_TO_REVIEW)
        fight = enter_encounter(&at, fight, find_encounter(&at, encounter));
    for (int i = 0; i < stage->layer_count; i++)
        add_layer(&at, (layer){.changes = stage->layers[i]});
    add_layer(&at, (layer){.changes = changes});
    if (purpose == TB_TO_PLAY && !present(encounter))
        require_encounter(&at, fight);
    if (purpose == TB_TO_PLAY && present(mode))
        add_mode(&at, mode);
    if (purpose == TB_TO_VIEW)
        fight = change_all_units(&at, fight);
    if (purpose != TB_TO_REVIEW)
        fight = fill_sides(&at, fight);
    for (int i = 0; i < at.layer_count && (purpose == TB_TO_VIEW || !tb_failed(error)); i++)
        fight = change_fight(&at, &at.layers[i], fight, purpose);
    if (purpose == TB_TO_PLAY && game->schema->database->narrow && !tb_failed(error))
        fight = game->schema->database->narrow(game->index, fight, arena);
    at.result.scenario = fight;
    return at.result;
}
