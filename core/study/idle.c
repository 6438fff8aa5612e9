// A number cannot decide what is read, but a policy or a formula can: one case may read what another leaves alone. So
// what the study's own variant does not read is looked for in each combination of the points that are not numbers.
#include "study/idle.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "variant/entry.h"

// With more than this to compile, a place gets the benefit of the doubt.
enum { MOST_COMBINATIONS = 256 };

typedef struct place_list {
    const tb_place **items;
    int count;
} place_list;

// Whether it lies in an action, a table or the like whose name is nowhere else in the scenario.
static bool is_in_unnamed_entry(const tb_model *model, const tb_place *place)
{
    static const char *const holders[] = {"actions", "statuses", "formulas", "tables", "cards"};
    for (int i = 0; !place->is_pattern && place->depth > 1 && place->steps[1].key && i < TB_COUNT(holders); i++) {
        if (strcmp(place->steps[0].key, holders[i]) != 0)
            continue;
        bool is_attack = i == 0 && strcmp(place->steps[1].key, "attack") == 0;
        tb_place entry = {place->path, place->field, "", place->steps, .depth = 2};
        return !is_attack && !tb_require_entry_named(model, &entry, &(tb_error){0});
    }
    return false;
}

static void drop_those_read(const tb_study *study, const tb_model *model, place_list *places)
{
    int kept = 0;
    for (int i = 0; i < places->count && tb_may_continue(study->runtime, study->error); i++)
        if (!tb_place_is_read(model, places->items[i]) || is_in_unnamed_entry(model, places->items[i]))
            places->items[kept++] = places->items[i];
    places->count = kept;
}

static bool are_numbers(tb_changes changes)
{
    for (int i = 0; i < changes.count; i++)
        if (changes.items[i].value && changes.items[i].value->type != TB_NUMBER)
            return false;
    return true;
}

// Those of its points that need looking at: all, or only the first.
static int64_t telling_points(const tb_axis *axis)
{
    for (int i = 0; axis->labels && i < axis->count; i++)
        if (axis->cases ? !are_numbers(axis->cases[i]) : axis->labels->items[i]->type != TB_NUMBER)
            return axis->count;
    return 1;
}

static place_list places_changed(tb_arena *arena, tb_axes axes)
{
    place_list places = {0};
    for (const tb_axis *axis = axes.items; axis < TB_END(axes.items, axes.count); axis++) {
        if (axis->place)
            *TB_PUSH(arena, places.items, places.count) = axis->place;
        for (int i = 0; axis->cases && i < axis->count; i++)
            for (int j = 0; j < axis->cases[i].count; j++)
                *TB_PUSH(arena, places.items, places.count) = axis->cases[i].items[j].place;
    }
    return places;
}

// A point that does not compile has an error of its own to give when it is measured.
static void look_at_points(const tb_study *study, tb_axes axes, place_list *places)
{
    int64_t *points = TB_ARRAY(study->arena, int64_t, axes.count);
    double combinations = 1;
    int most_changes = 0;
    for (int i = 0; i < axes.count; i++) {
        points[i] = telling_points(&axes.items[i]);
        combinations *= (double)points[i];
        most_changes += axes.items[i].most_changes;
    }
    places->count *= combinations <= MOST_COMBINATIONS;
    tb_change *room = TB_ARRAY(study->arena, tb_change, most_changes);
    tb_probe probe = {.scenario = study->scenario};
    for (int point = 0; combinations > 1 && point < combinations && places->count; point++) {
        tb_changes changes = {room, 0};
        for (int64_t i = 0, rest = point; i < axes.count; rest /= points[i++])
            tb_axis_add_changes(&axes.items[i], rest % points[i], &changes);
        if (tb_probe_move(&probe, changes, &(tb_error){0}))
            drop_those_read(study, probe.model, places);
        else
            places->count = 0;
    }
    tb_probe_close(&probe);
}

bool tb_require_axes_read(const tb_study *study, tb_axes axes)
{
    if (!are_numbers(study->row)) // another row may be the one that reads it
        return true;
    place_list places = places_changed(study->arena, axes);
    drop_those_read(study, study->probe.model, &places);
    if (places.count)
        look_at_points(study, axes, &places);
    if (places.count == 0 || tb_failed(study->error))
        return !tb_failed(study->error);
    const tb_place *idle = places.items[0];
    if (!tb_require_read(study->probe.model, idle, study->error))
        return false;
    return tb_fail(study->error, "unread_path", idle->field,
                   "nothing in the scenario names '%.100s', so changing '%.200s' would do nothing; use it in a policy, "
                   "a formula or a deck",
                   idle->steps[1].key, idle->path);
}
