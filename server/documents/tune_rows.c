// A row is taken to be called after the unit that it replaces. Each row's scenario is built again from the request in
// the answer's provenance, and paths are compared by where they lead, since `enemy.Orc`, `enemy.0` and `Enemy` may all
// be one place. A row that says nothing either way, such as a baseline with no changes, follows the other rows, so that
// one tuned path gives keys of one shape.
#include "documents/tune_rows.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "variant/path.h"
#include "json/json.h"

typedef struct played_row {
    tb_field scratch; // whose error is ignored
    const char *name;
    bool is_number;
    const tb_value *scenario;
    tb_changes changes;
} played_row;

// The stat block that a path leads into, or the list of blocks that it stops at.
typedef struct unit {
    const tb_value *block; // NULL if there is none
    int depth;
} unit;

static const char *label_text(const tb_value *label, tb_arena *arena)
{
    if (!label || label->type == TB_LIST || label->type == TB_OBJECT)
        return NULL;
    if (label->type == TB_TEXT)
        return label->text;
    tb_buffer json = {0};
    tb_json_write(&json, label);
    const char *text = tb_format(arena, "%s", tb_buffer_text(&json));
    tb_buffer_release(&json);
    return text;
}

const char *tb_row_name(const tb_value *row, tb_arena *arena)
{
    const tb_value *label = tb_get(row, "at")->items[0];
    const tb_value *name = tb_get(label, "id") ? tb_get(label, "id") : tb_get(label, "name");
    return label_text(name ? name : label, arena);
}

const char *tb_plain_path(const char *path, bool is_whole, tb_arena *arena)
{
    char *plain = TB_ARRAY(arena, char, strlen(path) + 1), *end = plain;
    for (const char *at = path; *at; at++) {
        if (*at == '.' && !is_whole)
            end = plain;
        else if (*at == '\\' && at[1])
            *end++ = *++at;
        else
            *end++ = *at;
    }
    *end = '\0';
    return plain;
}

// A wildcard stands for several units, and a factor for none of their stats.
static bool is_one_number(const char *path)
{
    return !strstr(path, ".*") && !strstr(path, ".$") && *path != '*';
}

const char *tb_unit_key(const tb_value *scenario, const char *path, tb_arena *arena)
{
    static const char root[] = "units.";
    size_t length = strlen(root);
    bool is_stat = strncasecmp(path, root, length) == 0 && is_one_number(path);
    tb_error ignored = {0};
    const tb_place *place = is_stat ? tb_find_place(scenario, path, (tb_field){NULL, "", arena, &ignored}) : NULL;
    if (place && place->value && place->value->type == TB_TEXT && *place->value->text == '=')
        return path;
    return is_stat ? tb_plain_path(path + length, true, arena) : path;
}

static const tb_value *step_into(const tb_value *value, tb_step step)
{
    if (step.key)
        return tb_get(value, step.key);
    return value && value->type == TB_LIST && step.index < value->count ? value->items[step.index] : NULL;
}

static unit unit_at(const played_row *row, const tb_place *place)
{
    const char *root = place->steps[0].key;
    bool is_keyed = strcmp(root, "characters") == 0;
    if (!is_keyed && strcmp(root, "player") != 0 && strcmp(root, "enemy") != 0 && strcmp(root, "waves") != 0)
        return (unit){0};
    unit found = {tb_get(row->scenario, root), 1};
    while (found.block && found.depth < place->depth &&
           (found.block->type == TB_LIST || (is_keyed && found.depth == 1)))
        found.block = step_into(found.block, place->steps[found.depth++]);
    return found;
}

static bool is_within(const tb_place *place, const tb_place *outer, int depth)
{
    for (int i = 0; i < depth; i++) {
        if (i == place->depth)
            return false;
        tb_step one = place->steps[i], other = outer->steps[i];
        if (one.key && other.key ? strcmp(one.key, other.key) != 0 : one.key != other.key || one.index != other.index)
            return false;
    }
    return true;
}

// Whether a block, or any in a list of them, has the row's name as its id or name.
static bool is_namesake(const played_row *row, const tb_value *block)
{
    for (int i = 0; block && block->type == TB_LIST && i < block->count; i++)
        if (is_namesake(row, block->items[i]))
            return true;
    const char *id = label_text(tb_get(block, "id"), row->scratch.arena);
    const char *name = label_text(tb_get(block, "name"), row->scratch.arena);
    return row->name && ((id && strcmp(id, row->name) == 0) || (name && strcmp(name, row->name) == 0));
}

// A formula does not count, since it may be just the tuned param.
static bool has_number(const tb_value *block, const char *stat)
{
    for (int i = 0; i < block->count; i++)
        if (block->type == TB_LIST ? has_number(block->items[i], stat)
                                   : block->items[i]->type == TB_NUMBER && tb_same_name(block->keys[i], stat))
            return true;
    return false;
}

// How the row's changes to units stand to one tuned place.
typedef struct relation {
    bool replaces_it, replaces_another, replaces_namesake, changes_it, changes_another;
    bool is_shadowed; // a replaced unit has another stat of the tuned value's name
} relation;

static relation relate(const played_row *row, const tb_place *tuned, unit own)
{
    const char *stat = tb_plain_path(tuned->path, false, row->scratch.arena);
    bool is_stat = own.block && own.depth + 1 == tuned->depth;
    relation found = {0};
    for (int i = 0; i < row->changes.count; i++) {
        const tb_place *place = row->changes.items[i].place;
        unit changed = unit_at(row, place);
        if (!changed.block)
            continue;
        bool holds_it = is_within(tuned, place, changed.depth), is_whole = changed.depth == place->depth;
        found.replaces_it |= is_whole && holds_it;
        found.replaces_another |= is_whole && !holds_it;
        found.replaces_namesake |= is_whole && is_namesake(row, changed.block);
        found.is_shadowed |= is_whole && !is_stat && has_number(changed.block, stat);
        found.changes_it |= holds_it;
        found.changes_another |= !holds_it;
    }
    return found;
}

static bool has_a_namesake(const played_row *row)
{
    return is_namesake(row, tb_get(row->scenario, "player")) || is_namesake(row, tb_get(row->scenario, "enemy")) ||
           is_namesake(row, tb_get(row->scenario, "waves"));
}

// For a tuned unit that does not bear the row's name. Cases are more often enemies than heroes, so a player's stat is
// the row's only if the row changes the player and no other unit.
static bool may_be_another_unit(const played_row *row, const tb_place *tuned, relation changes)
{
    if (has_a_namesake(row))
        return true;
    if (strcmp(tuned->steps[0].key, "player") == 0)
        return changes.changes_another || (row->changes.count && !changes.changes_it);
    return changes.changes_another && !changes.changes_it;
}

// What the other rows may still decide.
typedef enum openness { SETTLED, OPEN_TO_ITS_KEY, OPEN_TO_DOUBT } openness;

static tb_owner judge(const played_row *row, const char *path, openness *open)
{
    const tb_place *tuned = tb_find_place(row->scenario, path, row->scratch);
    *open = SETTLED;
    if (!tuned) // the name of an axis of cases
        return TB_OWNER_ROW;
    unit own = unit_at(row, tuned);
    relation changes = relate(row, tuned, own);
    bool is_named = is_namesake(row, own.block);
    if (changes.replaces_it ? changes.replaces_namesake && !is_named : own.block && changes.replaces_another)
        return TB_OWNER_OTHER;
    if (changes.is_shadowed)
        return TB_OWNER_DOUBTFUL;
    if (changes.replaces_it)
        return TB_OWNER_ROW;
    *open = OPEN_TO_ITS_KEY;
    if (is_named)
        return TB_OWNER_ROW;
    if (row->is_number)
        return TB_OWNER_NUMBER;
    if (!row->changes.count)
        *open = OPEN_TO_DOUBT;
    return own.block && may_be_another_unit(row, tuned, changes) ? TB_OWNER_DOUBTFUL : TB_OWNER_ROW;
}

static const tb_value *with_changes(const tb_value *scenario, const tb_value *set, played_row *row)
{
    tb_field field = row->scratch;
    field.value = set && set->type == TB_OBJECT ? set : NULL;
    row->changes = tb_read_changes(scenario, field);
    if (tb_failed(field.error))
        row->changes = (tb_changes){0};
    return tb_apply_changes(field.arena, scenario, row->changes);
}

// NULL for an encounter or a mode.
static const tb_value *set_of(const tb_value *axis, const tb_value *answer, int index, tb_arena *arena)
{
    const tb_value *cases = tb_get(axis, "cases"), *path = tb_get(axis, "path");
    if (cases && cases->type == TB_LIST)
        return tb_get(cases->items[index], "set");
    if (!path || path->type != TB_TEXT)
        return NULL;
    tb_value *set = tb_object(arena);
    tb_put(arena, set, path->text, tb_get(answer, "at")->items[0]);
    return set;
}

static void play(played_row *row, const tb_value *scenario, const tb_value *axis, const tb_value *answer, int index)
{
    tb_arena *arena = row->scratch.arena;
    const tb_value *set = set_of(axis, answer, index, arena);
    row->name = tb_row_name(answer, arena);
    row->is_number = set && tb_get(answer, "at")->items[0]->type == TB_NUMBER && !tb_get(axis, "cases") &&
                     !tb_same_name(tb_plain_path(set->keys[0], false, arena), "id");
    row->scenario = with_changes(scenario, set, row);
}

static bool is_whole_game(const tb_value *scenario)
{
    return tb_get(scenario, "units") || tb_get(scenario, "encounters") || tb_get(scenario, "modes");
}

// In a whole game a row is often an encounter or a mode, whose name may be that of any unit. So the value is the row's
// only if the row puts a unit of its own name in the very place whose stat is tuned.
static tb_owner judge_in_game(const tb_value *set, const char *name, const char *path, tb_arena *arena)
{
    const char *dot = strrchr(path, '.');
    const tb_value *put = dot ? tb_get(set, tb_copy_text(arena, path, (size_t)(dot - path))) : NULL;
    played_row row = {.scratch.arena = arena, .name = name};
    if (!put || !name || put->type == TB_LIST || strncasecmp(path, "units.", strlen("units.")) == 0)
        return TB_OWNER_OTHER;
    return (put->type == TB_TEXT ? strcmp(put->text, name) == 0 : is_namesake(&row, put)) ? TB_OWNER_ROW
                                                                                          : TB_OWNER_OTHER;
}

static const tb_value *axis_of(const tb_value *answer)
{
    const tb_value *axis = tb_get(tb_get(tb_get(answer, "provenance"), "request"), "for_each");
    return axis->type == TB_LIST ? axis->items[0] : axis;
}

static const tb_value *base_scenario(const tb_value *answer, tb_arena *arena)
{
    const tb_value *request = tb_get(tb_get(answer, "provenance"), "request");
    tb_error ignored = {0};
    played_row base = {.scratch = {NULL, "", arena, &ignored}};
    return with_changes(tb_get(request, "scenario"), tb_get(request, "set"), &base);
}

const tb_value *tb_row_scenario(const tb_value *answer, int index, tb_arena *arena)
{
    if (index < 0)
        return base_scenario(answer, arena);
    tb_error ignored = {0};
    played_row row = {.scratch = {NULL, "", arena, &ignored}};
    play(&row, base_scenario(answer, arena), axis_of(answer), tb_get(answer, "rows")->items[index], index);
    return row.scenario;
}

// The length of what comes before a last step of that name, or 0.
static int length_before(const char *path, const char *stat)
{
    const char *dot = strrchr(path, '.');
    return dot && tb_same_name(dot + 1, stat) ? (int)(dot + 1 - path) : 0;
}

bool tb_is_max_hp_of(const char *path, const char *hp_path)
{
    int length = length_before(hp_path, "hp");
    return length && length == length_before(path, "max_hp") && strncmp(path, hp_path, (size_t)length) == 0;
}

static const tb_value *block_holding(const tb_value *scenario, const tb_place *place)
{
    for (int i = 0; i < place->depth - 1; i++)
        scenario = step_into(scenario, place->steps[i]);
    return scenario;
}

static int find_max_hp(const tb_value *block)
{
    for (int i = 0; block && block->type == TB_OBJECT && i < block->count; i++)
        if (tb_same_name(block->keys[i], "max_hp") && block->items[i]->type == TB_NUMBER)
            return i;
    return -1;
}

tb_max_hp tb_played_max_hp(const tb_value *answer, int index, const char *hp_path, tb_arena *arena)
{
    const tb_value *values = tb_get(index < 0 ? answer : tb_get(answer, "rows")->items[index], "values");
    int length = length_before(hp_path, "hp");
    for (int i = 0; i < values->count; i++)
        length = tb_is_max_hp_of(values->keys[i], hp_path) ? 0 : length;
    if (!length || !is_one_number(hp_path))
        return (tb_max_hp){0};
    tb_error ignored = {0};
    played_row row = {.scratch = {NULL, "", arena, &ignored}};
    const tb_value *before = tb_row_scenario(answer, index, arena);
    const tb_place *place = tb_find_place(before, hp_path, row.scratch);
    if (!place)
        return (tb_max_hp){0};
    tb_value *set = tb_object(arena);
    tb_put(arena, set, hp_path, tb_get(values, hp_path));
    const tb_value *old = block_holding(before, place), *played = block_holding(with_changes(before, set, &row), place);
    int was = find_max_hp(old), is = find_max_hp(played);
    if (is < 0)
        return (tb_max_hp){0};
    return (tb_max_hp){tb_format(arena, "%.*s%s", length, hp_path, played->keys[is]), played->items[is],
                       was < 0 || old->items[was]->number != played->items[is]->number};
}

tb_owner **tb_find_owners(const tb_value *answer, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows"), *axis = axis_of(answer), *scenario = base_scenario(answer, arena);

    int paths = 0;
    for (int i = 0; i < rows->count; i++)
        paths = tb_get(rows->items[i], "values")->count > paths ? tb_get(rows->items[i], "values")->count : paths;
    tb_owner **owners = TB_ARRAY(arena, tb_owner *, rows->count);
    openness *open = TB_ARRAY(arena, openness, (size_t)rows->count * (size_t)paths);
    bool *is_ever_other = TB_ARRAY(arena, bool, paths), *is_ever_doubtful = TB_ARRAY(arena, bool, paths);
    for (int i = 0; i < rows->count; i++) {
        tb_error ignored = {0};
        played_row row = {.scratch = {NULL, "", tb_arena_new(), &ignored}};
        const tb_value *values = tb_get(rows->items[i], "values");
        const tb_value *set = set_of(axis, rows->items[i], i, row.scratch.arena);
        if (!is_whole_game(scenario))
            play(&row, scenario, axis, rows->items[i], i);
        owners[i] = TB_ARRAY(arena, tb_owner, paths);
        for (int j = 0; j < values->count; j++) {
            if (!is_one_number(values->keys[j]))
                owners[i][j] = TB_OWNER_OTHER;
            else if (is_whole_game(scenario))
                owners[i][j] = judge_in_game(set, tb_row_name(rows->items[i], arena), values->keys[j], arena);
            else
                owners[i][j] = judge(&row, values->keys[j], &open[i * paths + j]);
            is_ever_other[j] |= owners[i][j] == TB_OWNER_OTHER;
            is_ever_doubtful[j] |= owners[i][j] == TB_OWNER_DOUBTFUL;
        }
        tb_arena_free(row.scratch.arena);
    }
    for (int i = 0; i < rows->count; i++)
        for (int j = 0; j < paths; j++)
            if (is_ever_other[j] && open[i * paths + j] != SETTLED)
                owners[i][j] = TB_OWNER_OTHER;
            else if (is_ever_doubtful[j] && open[i * paths + j] == OPEN_TO_DOUBT)
                owners[i][j] = TB_OWNER_DOUBTFUL;
    return owners;
}
