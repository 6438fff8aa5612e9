// Making a variant of a scenario, by copying only the branches that change.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "variant/relative.h"
#include "variant/stage.h"

static int compare_steps(tb_step left, tb_step right)
{
    return left.key && right.key ? strcmp(left.key, right.key) : left.index - right.index;
}

// Zero if one place is the other or lies inside it.
static int compare_shared_steps(const tb_place *left, const tb_place *right)
{
    int order = 0;
    for (int i = 0; i < left->depth && i < right->depth && !order; i++)
        order = compare_steps(left->steps[i], right->steps[i]);
    return order;
}

static int by_place(const void *left_claim, const void *right_claim)
{
    const tb_claim *left = left_claim, *right = right_claim;
    int order = compare_shared_steps(left->place, right->place);
    order = order ? order : left->place->depth - right->place->depth;
    return order ? order : left->owner - right->owner;
}

// Once sorted, a place is followed directly by all that lie inside it.
static bool require_single_places_apart(tb_claim *claims, int count, tb_error *error)
{
    if (count > 1)
        qsort(claims, (size_t)count, sizeof *claims, by_place);
    for (int outer = 0, i = 1; i < count; i++) {
        if (compare_shared_steps(claims[outer].place, claims[i].place) != 0)
            outer = i;
        else if (claims[outer].owner != claims[i].owner)
            return tb_fail(error, "overlapping_paths", claims[i].place->field,
                           "'%.200s' and '%.200s' overlap, so one would undo the other; keep one of them",
                           claims[outer].place->path, claims[i].place->path);
    }
    return true;
}

bool tb_require_apart(tb_claim *claims, int count, tb_error *error)
{
    bool are_single = true;
    for (int i = 0; i < count; i++)
        are_single &= claims[i].place->matches.count == 0;
    if (are_single)
        return require_single_places_apart(claims, count, error);
    tb_arena *arena = tb_arena_new();
    tb_claim *each = NULL;
    int total = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < tb_match_count(claims[i].place); j++)
            *TB_PUSH(arena, each, total) = (tb_claim){tb_match(claims[i].place, j), claims[i].owner};
    bool are_apart = require_single_places_apart(each, total, error);
    tb_arena_free(arena);
    return are_apart;
}

// There, text is a formula only if it starts with "=".
static bool holds_plain_text(const tb_value *scenario, const tb_place *place)
{
    return tb_is_stat(scenario, place) || tb_starts_at(place, "params") || tb_starts_at(place, "tables") ||
           tb_path_within(place->text, "rules.defaults");
}

bool tb_check_change(const tb_value *scenario, const tb_change *change, tb_field field)
{
    if (tb_is_game(scenario) && !tb_check_choice(tb_stage_of(scenario), change, field))
        return false;
    if (!tb_is_relative(change))
        return true;
    tb_arena *arena = tb_arena_new();
    for (int i = 0; i < tb_match_count(change->place) && !tb_failed(field.error); i++) {
        tb_place place = *tb_match(change->place, i);
        place.field = field.path;
        tb_moved_value(arena, &(tb_change){&place, change->value, .number = change->number},
                       place.value ? place.value : place.inherited, holds_plain_text(scenario, &place), field.error);
    }
    tb_arena_free(arena);
    return !tb_failed(field.error);
}

bool tb_require_small_set(tb_field set, int patterns, int places)
{
    return (patterns <= TB_MOST_PATTERNS && places <= TB_MOST_PLACES) ||
           tb_fail(set.error, "limit_exceeded", set.path,
                   "a set has at most %d paths with a `*`, and changes at most %d places", TB_MOST_PATTERNS,
                   TB_MOST_PLACES);
}

// Patterns come first, so that a set may make an exception to one.
tb_changes tb_read_changes(const tb_value *scenario, tb_field field)
{
    int count = tb_read_count(field, TB_OBJECT, TB_MOST_CHANGES);
    if (count == 0)
        return (tb_changes){0};
    tb_change *items = TB_ARRAY(field.arena, tb_change, count);
    tb_claim *claims = TB_ARRAY(field.arena, tb_claim, count);
    const int *order = tb_sorted_members(field);
    int patterns = 0, places = 0;
    for (int i = 0; i < count; i++) {
        const tb_place *place = tb_find_place(scenario, field.value->keys[order[i]], tb_item(field, order[i]));
        if (!place)
            return (tb_changes){0};
        int at = place->is_pattern ? patterns++ : i;
        memmove(items + at + 1, items + at, (size_t)(i - at) * sizeof *items);
        items[at] = (tb_change){.place = place, .value = field.value->items[order[i]]};
        places += tb_match_count(place);
        if (!tb_require_small_set(field, patterns, places) ||
            !tb_check_change(scenario, &items[at], tb_item(field, order[i])))
            return (tb_changes){0};
    }
    for (int i = 0; i < count; i++)
        claims[i] = (tb_claim){items[i].place, i};
    bool are_apart = tb_require_apart(claims, patterns, field.error) &&
                     tb_require_apart(claims + patterns, count - patterns, field.error);
    return (tb_changes){items, are_apart ? count : 0};
}

// The branches copied so far. Each is copied once, however many changes pass through it.
typedef struct copy_list {
    tb_arena *arena;
    tb_value **items;
    int count;
} copy_list;

static tb_value *own(copy_list *copies, const tb_value *branch)
{
    for (int low = 0, high = copies->count - 1; low <= high; low++, high--) // the root is first, and the newest last
        if (copies->items[low] == branch || copies->items[high] == branch)
            return (tb_value *)branch;
    tb_value *copy = branch->type == TB_NULL ? tb_object(copies->arena) : tb_copy_shallow(copies->arena, branch);
    *TB_PUSH(copies->arena, copies->items, copies->count) = copy;
    return copy;
}

static const tb_value *with_change(copy_list *copies, const tb_value *value, const tb_change *change, int depth)
{
    tb_arena *arena = copies->arena;
    if (depth == change->place->depth)
        return change->value ? change->value : tb_number(arena, change->number);
    tb_step step = change->place->steps[depth];
    if (step.key ? value->type != TB_OBJECT && value->type != TB_NULL
                 : value->type != TB_LIST || step.index >= value->count)
        return value; // a pattern has replaced what held the place
    tb_value *branch = own(copies, value);
    const tb_value *before = step.key ? tb_get(branch, step.key) : branch->items[step.index];
    const tb_value *after = with_change(copies, before ? before : tb_null(), change, depth + 1);
    if (step.key)
        tb_set(arena, branch, step.key, after);
    else
        tb_replace(arena, branch, step.index, after);
    return branch;
}

// The key as the block spells it, or NULL.
static const char *key_of_stat(const tb_value *block, const char *stat)
{
    for (int i = 0; block && block->type == TB_OBJECT && i < block->count; i++)
        if (tb_same_name(block->keys[i], stat) && block->items[i]->type != TB_NULL)
            return block->keys[i];
    return NULL;
}

// A stat of the block that holds the place, or else of the defaults. NULL if neither has it.
static const tb_value *stat_beside(const tb_value *scenario, const tb_place *place, const char *stat, const char **key)
{
    const tb_value *block = tb_value_at(scenario, place->steps, place->depth - 1);
    *key = key_of_stat(block, stat);
    if (*key)
        return tb_get(block, *key);
    const tb_value *defaults = tb_get(tb_get(scenario, "rules"), "defaults");
    *key = key_of_stat(defaults, stat);
    return *key ? tb_get(defaults, *key) : NULL;
}

static double number_in(const tb_value *value)
{
    double number = value->number;
    return value->type == TB_NUMBER || (value->type == TB_TEXT && tb_spells_number(value->text, &number)) ? number
                                                                                                          : NAN;
}

static bool is_formula(const tb_value *value)
{
    return value->type == TB_TEXT && value->text[0] == '=';
}

static bool is_hp_of_a_unit(const tb_place *place)
{
    const char *first = place->steps[0].key, *last = place->steps[place->depth - 1].key;
    return place->depth > 1 && last && tb_same_name(last, "hp") &&
           (strcmp(first, "player") == 0 || strcmp(first, "enemy") == 0 || strcmp(first, "waves") == 0 ||
            strcmp(first, "units") == 0 ||
            (strcmp(first, "rules") == 0 && place->depth == 3 && place->steps[1].key &&
             strcmp(place->steps[1].key, "defaults") == 0));
}

static bool starts_at_full_hp(const tb_value *hp, const tb_value *most)
{
    if (!is_formula(hp))
        return number_in(hp) == number_in(most);
    return tb_same_name(hp->text + strspn(hp->text, "= "), "a.max_hp") ||
           (is_formula(most) && strcmp(hp->text, most->text) == 0);
}

// The greater of the two, where either may be a formula. NULL if `most` can stay as it is.
static const tb_value *raised_max_hp(tb_arena *arena, const tb_value *hp, const tb_value *most)
{
    if (!is_formula(hp) && !is_formula(most))
        return number_in(hp) > number_in(most) ? hp : NULL;
    if (is_formula(hp) && strstr(hp->text, "max_hp"))
        return NULL;
    if (!is_formula(most))
        return tb_text(arena, tb_format(arena, "=max(a.hp, %.17g)", number_in(most)));
    return strchr(most->text, ';') ? NULL : tb_text(arena, tb_format(arena, "=max(a.hp, %s\n)", most->text + 1));
}

// A unit written at full health is still at full health with more HP. With less it starts wounded.
static const tb_value *carry_max_hp(copy_list *copies, const tb_value *before, const tb_value *after,
                                    const tb_place *place)
{
    const char *key = NULL;
    const tb_value *old_hp = stat_beside(before, place, "hp", &key), *hp = stat_beside(after, place, "hp", &key);
    const tb_value *most = stat_beside(before, place, "max_hp", &key);
    if (!old_hp || !hp || !most || stat_beside(after, place, "max_hp", &key) != most ||
        !starts_at_full_hp(old_hp, most))
        return after;
    tb_place beside = *place;
    tb_change change = {&beside, .value = raised_max_hp(copies->arena, hp, most)};
    if (!change.value)
        return after;
    beside.steps = tb_arena_copy(copies->arena, place->steps, (size_t)place->depth, sizeof *place->steps);
    beside.steps[place->depth - 1].key = key;
    return with_change(copies, after, &change, 0);
}

static const tb_value *with_one(copy_list *copies, const tb_value *root, tb_change change, tb_error *error)
{
    if (!tb_is_relative(&change))
        return with_change(copies, root, &change, 0);
    const tb_place *place = change.place;
    const tb_value *before = tb_value_at(root, place->steps, place->depth);
    if (before && before->type == TB_OBJECT && place->value) // the place has what a relative override comes to
        before = place->value;
    change.value = tb_moved_value(copies->arena, &change, before ? before : tb_inherited_stat(root, place),
                                  holds_plain_text(root, place), error);
    return change.value ? with_change(copies, root, &change, 0) : root;
}

const tb_value *tb_make_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error)
{
    if (tb_is_game(scenario))
        return tb_stage_changes(arena, tb_stage_of(scenario), changes, error);
    copy_list copies = {.arena = arena};
    const tb_value *root = scenario;
    for (const tb_change *change = changes.items; change < TB_END(changes.items, changes.count); change++)
        for (int i = 0; i < tb_match_count(change->place); i++)
            root = with_one(&copies, root,
                            (tb_change){tb_match(change->place, i), change->value, .number = change->number}, error);
    for (const tb_change *change = changes.items; change < TB_END(changes.items, changes.count); change++)
        for (int i = 0; i < tb_match_count(change->place); i++)
            if (is_hp_of_a_unit(tb_match(change->place, i)))
                root = carry_max_hp(&copies, scenario, root, tb_match(change->place, i));
    return root;
}

const tb_value *tb_apply_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes)
{
    return changes.count ? tb_make_changes(arena, scenario, changes, &(tb_error){0}) : scenario;
}
