// Opening a whole game, choosing among its encounters and modes, and finding places in it.
#include "variant/stage.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "variant/entry.h"
#include "variant/relative.h"

enum { MOST_ENTRIES = 2000, MOST_MODES = 100, MOST_TAGS = 100 };

static const tb_place encounter_place = {"encounter", "encounter",
                                         "encounter", (tb_step[]){{"encounter", 0}},
                                         1,           .value = &(const tb_value){.type = TB_TEXT, .text = ""}};
static const tb_place mode_place = {
    "mode", "mode", "mode", (tb_step[]){{"mode", 0}}, 1, .value = &(const tb_value){.type = TB_TEXT, .text = ""}};

tb_change tb_mode_change(const tb_value *name)
{
    return (tb_change){&mode_place, .value = name};
}

const char *tb_label_text(tb_arena *arena, const tb_value *label)
{
    if (label && label->type == TB_NUMBER)
        return tb_format(arena, "%.15g", label->number);
    return label && label->type == TB_TEXT ? label->text : NULL;
}

static const char *read_label(tb_field field, const char *wanted)
{
    const char *text = tb_label_text(field.arena, field.value);
    if (!text || !*text)
        tb_field_fail(field, wanted);
    return text && tb_require_short_name(field, text) ? text : "";
}

static const tb_value *read_tags(tb_field field)
{
    int count = tb_read_count(field, TB_LIST, MOST_TAGS);
    tb_value *tags = count ? tb_list(field.arena) : NULL;
    for (int i = 0; i < count; i++)
        tb_append(field.arena, tags, tb_text(field.arena, read_label(tb_item(field, i), TB_PHRASE("a name"))));
    return tags;
}

// The rest of an encounter is checked when it is played, so that one at fault does not hold up the others.
static void index_encounter(tb_game *game, tb_field field, tb_encounter *encounter)
{
    if (!tb_field_is(field, TB_OBJECT)) {
        tb_field_fail(field, TB_PHRASE("an encounter such as {\"id\": \"cave\", \"enemy\": \"slime\"}"));
        return;
    }
    tb_field id = tb_member(field, "id");
    encounter->id = read_label(id, TB_PHRASE("a name for the encounter"));
    if (tb_text_number(&game->ids, encounter->id) != encounter->position)
        tb_fail(field.error, "invalid_value", id.path, "two encounters have the id '%.100s'; give each its own",
                encounter->id);
    encounter->name = tb_label_text(field.arena, tb_get(field.value, "name"));
    encounter->path = field.path;
    encounter->tags = tb_get(field.value, "tags") ? read_tags(tb_member(field, "tags")) : NULL;
    const tb_value *target = tb_get(field.value, "target");
    encounter->target = target && target->type != TB_NULL ? target : NULL;
    encounter->change = (tb_change){&encounter_place, .value = tb_text(field.arena, encounter->id)};
}

static const tb_game *index_game(tb_field scenario, const tb_runtime *runtime)
{
    tb_arena *arena = scenario.arena;
    tb_game *game = TB_NEW(arena, tb_game);
    *game =
        (tb_game){scenario.value, tb_schema_of(scenario.value), runtime, .unit_names.arena = arena, .ids.arena = arena};
    scenario.error = &game->fault;
    tb_field units = tb_member(scenario, "units"), list = tb_member(scenario, "encounters");
    for (int i = 0, count = tb_read_named(units, MOST_ENTRIES); i < count; i++)
        tb_text_number(&game->unit_names, units.value->keys[i]);
    int count = tb_read_count(list, TB_LIST, MOST_ENTRIES);
    tb_encounter *encounters = TB_ARRAY(arena, tb_encounter, count);
    for (int i = 0; i < count && !tb_failed(&game->fault); i++) {
        encounters[i].position = i;
        index_encounter(game, tb_item(list, i), &encounters[i]);
    }
    tb_read_named(tb_member(scenario, "modes"), MOST_MODES);
    if (!tb_failed(&game->fault) && game->schema->database->index)
        game->index = game->schema->database->index(scenario);
    game->encounters = (tb_encounters){encounters, tb_failed(&game->fault) ? 0 : count};
    return game;
}

static bool pass_on(const tb_error *fault, tb_error *error)
{
    if (tb_failed(fault) && !tb_failed(error))
        *error = *fault;
    return !tb_failed(fault);
}

static const tb_value *with_view(tb_arena *arena, tb_stage *stage)
{
    stage->fault = (tb_error){0};
    stage->view = *tb_resolve_stage(arena, stage, (tb_changes){0}, TB_TO_VIEW, &stage->fault).scenario;
    stage->view.capacity = 0;
    stage->view.is_game = true;
    return &stage->view;
}

const tb_value *tb_open_game(tb_field scenario, const tb_runtime *runtime)
{
    const tb_value *value = scenario.value;
    if (tb_is_game(value) || !tb_schema_of(value)->database ||
        !(tb_get(value, "units") || tb_get(value, "encounters") || tb_get(value, "modes")))
        return value;
    tb_stage *stage = TB_NEW(scenario.arena, tb_stage);
    stage->game = index_game(scenario, runtime);
    return pass_on(&stage->game->fault, scenario.error) ? with_view(scenario.arena, stage) : NULL;
}

bool tb_is_in_catalogue(const tb_place *place)
{
    return tb_starts_at(place, "encounters") || tb_starts_at(place, "modes");
}

bool tb_is_on_a_side(const tb_schema *schema, const tb_place *place)
{
    return tb_is_listed(schema->sides, place->steps[0].key) || (schema->waves && tb_starts_at(place, schema->waves));
}

const tb_value *tb_stage_changes(tb_arena *arena, const tb_stage *stage, tb_changes changes, tb_error *error)
{
    if (changes.count == 0)
        return &stage->view;
    tb_stage *next = tb_arena_copy(arena, stage, 1, sizeof *stage);
    tb_changes layer = {0}, to_catalogue = {0};
    for (const tb_change *change = changes.items; change < TB_END(changes.items, changes.count); change++) {
        const tb_value *value = change->value ? change->value : tb_number(arena, change->number);
        if (tb_starts_at(change->place, "encounter"))
            next->encounter = value;
        else if (tb_starts_at(change->place, "mode"))
            next->mode = value;
        else if (tb_is_in_catalogue(change->place))
            *TB_PUSH(arena, to_catalogue.items, to_catalogue.count) = *change;
        else
            *TB_PUSH(arena, layer.items, layer.count) = *change;
    }
    if (to_catalogue.count) {
        const tb_value *database = tb_make_changes(arena, stage->game->database, to_catalogue, error);
        next->game = index_game((tb_field){database, "scenario", arena, error}, stage->game->runtime);
        pass_on(&next->game->fault, error);
    }
    next->layers = TB_ARRAY(arena, tb_changes, stage->layer_count + 1);
    for (int i = 0; i < stage->layer_count; i++)
        next->layers[i] = stage->layers[i];
    next->layers[next->layer_count] = layer;
    next->layer_count += layer.count > 0;
    return with_view(arena, next);
}

static bool is_an_edit(const tb_game *game, const tb_place *place)
{
    return !tb_is_on_a_side(game->schema, place) && !tb_is_in_catalogue(place) && !tb_starts_at(place, "encounter") &&
           !tb_starts_at(place, "mode");
}

static bool require_edits_to_show(tb_arena *arena, const tb_stage *stage, tb_changes changes, tb_error *error)
{
    tb_claim *claims = NULL;
    int count = 0;
    for (int i = 0; i < changes.count; i++)
        if (is_an_edit(stage->game, changes.items[i].place))
            *TB_PUSH(arena, claims, count) = (tb_claim){changes.items[i].place, 1};
    for (const tb_changes *layer = stage->layers; layer && layer < stage->layers + stage->layer_count; layer++)
        for (int i = 0; i < layer->count; i++)
            if (!tb_is_relative(&layer->items[i]))
                *TB_PUSH(arena, claims, count) = (tb_claim){layer->items[i].place, 0};
    return tb_require_apart(claims, count, error);
}

const tb_value *tb_edit_game(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error)
{
    if (!tb_is_game(scenario))
        return tb_make_changes(arena, scenario, changes, error);
    tb_stage *next = tb_arena_copy(arena, tb_stage_of(scenario), 1, sizeof *next);
    if (!require_edits_to_show(arena, next, changes, error))
        return scenario;
    tb_changes edits = {0}, rest = {0};
    for (const tb_change *change = changes.items; change < TB_END(changes.items, changes.count); change++) {
        const tb_place *place = change->place;
        bool is_unit = tb_starts_at(place, "units") && place->depth <= 2;
        bool is_new = !place->value && !place->inherited && !place->is_pattern && !is_unit;
        tb_changes *list = !is_an_edit(next->game, place) ? &rest : is_new ? &next->additions : &edits;
        *TB_PUSH(arena, list->items, list->count) = *change;
    }
    if (edits.count) {
        const tb_value *database = tb_edited_database(arena, next->game, edits, error);
        next->game = index_game((tb_field){database, "scenario", arena, error}, next->game->runtime);
    }
    if (!pass_on(&next->game->fault, error) || tb_failed(error))
        return scenario;
    return tb_make_changes(arena, with_view(arena, next), rest, error);
}

static bool side_names(const tb_value *side, const char *unit)
{
    bool is_list = side && side->type == TB_LIST;
    for (int i = 0; side && i < (is_list ? side->count : 1); i++) {
        const tb_value *block = is_list ? side->items[i] : side;
        const tb_value *name = block->type == TB_TEXT ? block : tb_get(block, "$unit");
        if (name && name->type == TB_TEXT && strcmp(name->text, unit) == 0)
            return true;
    }
    return false;
}

bool tb_is_in_player_unit(const tb_value *scenario, const tb_place *place)
{
    if (!tb_is_game(scenario) || !tb_starts_at(place, "units") || place->depth < 2 || !place->steps[1].key ||
        !tb_schema_of(scenario)->sides[0])
        return false;
    const tb_game *game = tb_stage_of(scenario)->game;
    const char *player = game->schema->sides[0], *unit = place->steps[1].key;
    const tb_value *encounters = tb_get(game->database, "encounters");
    bool is_named = side_names(tb_get(game->database, player), unit);
    for (int i = 0; i < game->encounters.count && !is_named; i++)
        is_named = side_names(tb_get(encounters->items[i], player), unit);
    return is_named;
}

bool tb_review_game(tb_arena *arena, const tb_value *scenario, tb_value *warnings, tb_error *error)
{
    return tb_review_game_for(NULL, arena, scenario, warnings, error);
}

bool tb_review_game_for(const tb_value *request, tb_arena *arena, const tb_value *scenario, tb_value *warnings,
                        tb_error *error)
{
    const tb_game *game = tb_is_game(scenario) ? tb_stage_of(scenario)->game : NULL;
    if (!game || !game->schema->database->review || tb_failed(error))
        return !tb_failed(error);
    tb_resolved whole = tb_resolve_stage(arena, tb_stage_of(scenario), (tb_changes){0}, TB_TO_REVIEW, error);
    if (!tb_failed(error))
        game->schema->database->review(game->index, (tb_field){whole.scenario, "scenario", arena, error}, request,
                                       warnings);
    return !tb_failed(error);
}

const tb_encounter *tb_find_encounter(const tb_value *scenario, const char *id)
{
    const tb_game *game = tb_is_game(scenario) ? tb_stage_of(scenario)->game : NULL;
    int position = game && id && game->encounters.count ? tb_find_text(&game->ids, id) : -1;
    return position < 0 ? NULL : &game->encounters.items[position];
}

const tb_encounter *tb_chosen_encounter(const tb_value *scenario)
{
    if (!tb_is_game(scenario))
        return NULL;
    tb_arena *arena = tb_arena_new();
    const tb_encounter *chosen = tb_find_encounter(scenario, tb_label_text(arena, tb_stage_of(scenario)->encounter));
    tb_arena_free(arena);
    return chosen;
}

bool tb_fail_no_encounter(const tb_game *game, const char *id, tb_field field)
{
    return tb_fail_unknown(field.error, field.path, TB_PHRASE("encounter"), id, game ? game->ids.texts : NULL,
                           game ? game->ids.count : 0);
}

bool tb_fail_no_member(const tb_value *object, const char *what, const char *name, tb_field field)
{
    bool has_keys = object && object->type == TB_OBJECT;
    return tb_fail_unknown(field.error, field.path, what, name, has_keys ? object->keys : NULL,
                           has_keys ? object->count : 0);
}

static bool is_everything(tb_field field)
{
    return !field.value || (tb_field_is(field, TB_TEXT) && strcmp(field.value->text, "*") == 0);
}

// One name stands for a list of one.
static int read_names(tb_field field, const char *wanted)
{
    if (!tb_field_is(field, TB_LIST))
        return 1;
    return field.value->count ? tb_read_count(field, TB_LIST, 2 * MOST_ENTRIES) : tb_field_fail(field, wanted);
}

static tb_field name_at(tb_field field, int index)
{
    return tb_field_is(field, TB_LIST) ? tb_item(field, index) : field;
}

tb_encounters tb_read_encounters(const tb_value *scenario, tb_field field)
{
    tb_encounters all = tb_is_game(scenario) ? tb_stage_of(scenario)->game->encounters : (tb_encounters){0};
    if (all.count == 0)
        tb_fail(field.error, "missing_field", "scenario.encounters",
                "this needs a scenario with `encounters`, such as [{\"id\": \"cave\", \"enemy\": \"slime\"}]");
    if (all.count == 0 || is_everything(field))
        return all;
    const char *wanted = TB_PHRASE("\"*\", or the ids or tags of encounters");
    tb_texts asked = {.arena = field.arena}, known = {.arena = field.arena};
    int count = read_names(field, wanted);
    for (int i = 0; i < count; i++)
        tb_text_number(&asked, read_label(name_at(field, i), wanted));
    tb_encounter *items = NULL;
    int kept = 0;
    for (const tb_encounter *encounter = all.items; encounter < TB_END(all.items, all.count); encounter++) {
        bool is_asked = false;
        for (int i = -1; i < (encounter->tags ? encounter->tags->count : 0); i++) {
            const char *name = i < 0 ? encounter->id : encounter->tags->items[i]->text;
            tb_text_number(&known, name);
            is_asked |= tb_find_text(&asked, name) >= 0;
        }
        if (is_asked)
            *TB_PUSH(field.arena, items, kept) = *encounter;
    }
    for (int i = 0; i < count && !tb_failed(field.error); i++) {
        const char *name = read_label(name_at(field, i), wanted);
        if (tb_find_text(&known, name) < 0)
            tb_fail_unknown(field.error, name_at(field, i).path, TB_PHRASE("encounter or tag"), name, known.texts,
                            known.count);
    }
    return (tb_encounters){items, tb_failed(field.error) ? 0 : kept};
}

// Of the failures, one that suggests a name is the most telling.
static tb_place *find_in_any_encounter(const tb_stage *stage, const char *path, tb_field field, tb_error *miss)
{
    const tb_game *game = stage->game;
    for (int i = 0; i < game->encounters.count; i++) {
        if (game->runtime && !tb_may_continue(game->runtime, field.error))
            return NULL;
        tb_arena *scratch = tb_arena_new();
        tb_error fault = {0};
        tb_change choice = game->encounters.items[i].change;
        const tb_value *fight =
            tb_resolve_stage(scratch, stage, (tb_changes){&choice, 1}, TB_TO_SEARCH, &fault).scenario;
        bool is_played = !tb_failed(&fault);
        bool has_it =
            is_played && tb_follow_path(fight, path, (tb_field){NULL, field.path, scratch, &fault}, TB_IN_GAME);
        tb_arena_free(scratch);
        if (has_it)
            return tb_follow_path(
                tb_resolve_stage(field.arena, stage, (tb_changes){&choice, 1}, TB_TO_SEARCH, &fault).scenario, path,
                field, TB_IN_GAME);
        if (i == 0 || (is_played && !strchr(miss->detail, '?') && strchr(fault.detail, '?')))
            *miss = fault;
    }
    return NULL;
}

static tb_place *find_place(const tb_stage *stage, const char *path, tb_field field, bool in_any_encounter)
{
    if (strcmp(path, "encounter") == 0 || strcmp(path, "mode") == 0) {
        tb_place *place = tb_arena_copy(field.arena, *path == 'e' ? &encounter_place : &mode_place, 1, sizeof *place);
        place->field = field.path;
        return place;
    }
    tb_place *start = tb_start_of_path(stage->game->schema, path, field);
    if (!start)
        return NULL;
    tb_error miss = {0};
    bool on_a_side = tb_is_on_a_side(stage->game->schema, start) && start->depth > 1;
    tb_place *place = NULL;
    if (!on_a_side || pass_on(&stage->fault, &miss))
        place = tb_follow_path(&stage->view, path, (tb_field){NULL, field.path, field.arena, &miss}, TB_IN_GAME);
    if (!place && on_a_side && in_any_encounter)
        place = find_in_any_encounter(stage, path, field, &miss);
    if (!place)
        pass_on(&miss, field.error);
    return place;
}

tb_place *tb_find_in_game(const tb_stage *stage, const char *path, tb_field field)
{
    return find_place(stage, path, field, !stage->encounter || stage->encounter->type == TB_NULL);
}

// Each of its paths must lead somewhere in one encounter at least. Without any, the sides may be yet to come.
static bool check_mode(const tb_value *scenario, tb_field name)
{
    const tb_stage *stage = tb_is_game(scenario) ? tb_stage_of(scenario) : NULL;
    tb_field modes = {stage ? tb_get(scenario, "modes") : NULL, "scenario.modes", name.arena, name.error};
    const char *text = read_label(name, TB_PHRASE("the name of a mode"));
    if (!stage || !tb_get(modes.value, text))
        return tb_fail_no_member(modes.value, TB_PHRASE("mode"), text, name);
    const tb_schema *schema = stage->game->schema;
    bool has_fights = stage->game->encounters.count || (schema->sides[1] && tb_get(scenario, schema->sides[1])) ||
                      (schema->waves && tb_get(scenario, schema->waves));
    tb_field set = tb_member(modes, text);
    set.arena = tb_arena_new();
    for (int i = 0, count = tb_read_count(set, TB_OBJECT, TB_MOST_CHANGES); i < count && !tb_failed(set.error); i++) {
        const tb_place *start = tb_start_of_path(schema, set.value->keys[i], tb_item(set, i));
        if (start && (has_fights || !tb_is_on_a_side(schema, start)))
            find_place(stage, set.value->keys[i], tb_item(set, i), true);
    }
    tb_arena_free(set.arena);
    return !tb_failed(name.error);
}

static bool check_encounter(const tb_value *scenario, tb_field field)
{
    const char *id = read_label(field, TB_PHRASE("the id of an encounter"));
    return tb_find_encounter(scenario, id) ||
           tb_fail_no_encounter(tb_is_game(scenario) ? tb_stage_of(scenario)->game : NULL, id, field);
}

bool tb_check_choice(const tb_stage *stage, const tb_change *change, tb_field field)
{
    if (!field.value)
        return true;
    if (tb_starts_at(change->place, "encounter"))
        return check_encounter(&stage->view, field);
    return !tb_starts_at(change->place, "mode") || check_mode(&stage->view, field);
}

const tb_value *tb_read_modes(const tb_value *scenario, tb_field field)
{
    const tb_value *modes = tb_is_game(scenario) ? tb_get(scenario, "modes") : NULL;
    if (!modes || modes->count == 0) {
        tb_fail(field.error, "missing_field", "scenario.modes",
                "this needs a scenario with `modes`, such as {\"hard\": {\"enemy.*.hp\": {\"$times\": 1.2}}}");
        return NULL;
    }
    tb_value *names = tb_list(field.arena);
    tb_texts taken = {.arena = field.arena};
    bool is_all = is_everything(field);
    int count = is_all ? modes->count : read_names(field, TB_PHRASE("\"*\", or the names of modes"));
    for (int i = 0; i < count && !tb_failed(field.error); i++) {
        tb_field name = name_at(field, i);
        name.value = is_all ? tb_text(field.arena, modes->keys[i]) : name.value;
        const char *text = name.value ? read_label(name, TB_PHRASE("the name of a mode")) : "";
        if (tb_text_number(&taken, text) == names->count && (!name.value || check_mode(scenario, name)))
            tb_append(field.arena, names, name.value ? tb_text(field.arena, text) : tb_null());
    }
    return tb_failed(field.error) ? NULL : names;
}

const tb_value *tb_choose_in_game(const tb_value *scenario, tb_field request)
{
    if (!tb_get(request.value, "encounter") && !tb_get(request.value, "mode"))
        return scenario;
    tb_field encounter = tb_member(request, "encounter"), mode = tb_member(request, "mode");
    tb_change items[2];
    tb_changes choices = {items, 0};
    if (encounter.value && check_encounter(scenario, encounter))
        items[choices.count++] = (tb_change){&encounter_place, .value = encounter.value};
    if (mode.value && check_mode(scenario, mode))
        items[choices.count++] = tb_mode_change(mode.value);
    return tb_failed(request.error) ? NULL : tb_make_changes(request.arena, scenario, choices, request.error);
}

static bool changes_name(tb_changes changes, const tb_place *place)
{
    for (int i = 0; i < changes.count; i++)
        if (changes.items[i].value && tb_value_names(changes.items[i].value, place))
            return true;
    return false;
}

// As `actions.bite.hit` is. The review has checked the field, and says so if no encounter uses the entry.
static bool is_field_of_an_entry(const tb_game *game, const tb_place *place)
{
    for (const tb_collection *kind = game->schema->collections; place->depth > 2 && kind->key; kind++)
        if (!kind->outer && tb_starts_at(place, kind->key) && place->steps[1].key)
            return tb_get(tb_get(game->database, kind->key), place->steps[1].key) != NULL;
    return false;
}

bool tb_game_names(const tb_stage *stage, tb_changes changes, const tb_place *place)
{
    if (is_field_of_an_entry(stage->game, place))
        return true;
    for (int i = 0; i < stage->layer_count; i++)
        if (changes_name(stage->layers[i], place))
            return true;
    return changes_name(changes, place) || changes_name(stage->additions, place) ||
           tb_value_names(stage->game->database, place);
}

const tb_value *tb_resolve(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error)
{
    const tb_value *resolved = tb_is_game(scenario)
                                   ? tb_resolve_stage(arena, tb_stage_of(scenario), changes, TB_TO_PLAY, error).scenario
                                   : tb_make_changes(arena, scenario, changes, error);
    return tb_failed(error) ? NULL : resolved;
}
