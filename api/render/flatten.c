#include "render/flatten.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

typedef struct flattening {
    tb_arena *arena;
    tb_line line;
} flattening;

typedef struct place {
    const char *key, *label; // of the enclosing object; empty at the top
    bool exact;
} place;

static bool is(const char *key, const char *name)
{
    return strcmp(key, name) == 0;
}

static const char *join(tb_arena *arena, const char *parent, const char *name)
{
    return *parent ? tb_format(arena, "%s.%s", parent, name) : name;
}

bool tb_is_table(const tb_value *value)
{
    return value && value->type == TB_LIST && value->count > 0 &&
           (value->items[0]->type == TB_OBJECT || value->items[0]->type == TB_LIST);
}

static const tb_value *as_interval(const tb_value *value)
{
    bool is_pair = value && value->type == TB_LIST && value->count == 2;
    return is_pair && value->items[0]->type == TB_NUMBER && value->items[1]->type == TB_NUMBER ? value : NULL;
}

// A result keeps its intervals under `intervals`; a paired change has its own beside it.
static const tb_value *interval_of(const tb_value *owner, const char *name)
{
    return as_interval(is(name, "change") ? tb_get(owner, "interval") : tb_get(tb_get(owner, "intervals"), name));
}

static void add(flattening *flat, place at, const char *name, tb_line_figure figure)
{
    figure.key = join(flat->arena, at.key, name);
    figure.label = join(flat->arena, at.label, name);
    figure.name = name;
    figure.exact = at.exact;
    *TB_PUSH(flat->arena, flat->line.items, flat->line.count) = figure;
}

// A rate is cut to 12 digits, so one outcome can read 1 while another still has a chance.
static bool was_cut_to_one(const tb_value *metrics, int index)
{
    static const char *const outcomes[] = {"win_rate", "loss_rate", "draw_rate", "fled_rate", "timeout_rate"};
    bool is_outcome = false;
    int possible = 0;
    for (int i = 0; metrics->items[index]->number == 1 && i < TB_COUNT(outcomes); i++) {
        const tb_value *rate = tb_get(metrics, outcomes[i]);
        is_outcome |= is(metrics->keys[index], outcomes[i]);
        possible += rate && rate->number > 0;
    }
    return is_outcome && possible > 1;
}

static void add_group(flattening *flat, place at, const tb_value *owner, const char *key, tb_figure_role role)
{
    const tb_value *group = tb_get(owner, key);
    at.key = join(flat->arena, at.key, key);
    for (int i = 0; group && group->type == TB_OBJECT && i < group->count; i++) {
        const tb_value *interval = role == TB_FIGURE_METRIC ? interval_of(owner, group->keys[i]) : NULL;
        if (is(key, "values"))
            interval = as_interval(tb_get(tb_get(owner, "indistinguishable"), group->keys[i]));
        place own = at;
        own.exact = at.exact && !was_cut_to_one(group, i);
        add(flat, own, group->keys[i], (tb_line_figure){.value = group->items[i], .interval = interval, .role = role});
    }
}

static bool is_left_out(const tb_value *owner, const char *key, const tb_value *value)
{
    if (value->type == TB_OBJECT)
        return is(key, "at") || is(key, "values") || is(key, "types") || is(key, "intervals") ||
               is(key, "indistinguishable") || is(key, "provenance");
    if (is(key, "interval"))
        return tb_get(owner, "change") != NULL;
    return value->type == TB_LIST && (value->count == 0 || tb_is_table(value));
}

bool tb_part_is_exact(const tb_value *result, const char *key)
{
    const tb_value *method = tb_get(result, "method"), *metrics = tb_get(result, "metrics");
    for (int i = 0; metrics && metrics->type == TB_OBJECT && i < metrics->count; i++)
        if (was_cut_to_one(metrics, i))
            return false;
    return method && method->type == TB_TEXT && is(method->text, "exact") &&
           (is(key, "waves") || !tb_get(result, "detail_trials"));
}

static void add_object(flattening *flat, place at, const tb_value *object);

static void add_waves(flattening *flat, place at, const tb_value *result)
{
    const tb_value *waves = tb_get(result, "waves");
    int first = flat->line.count;
    for (int i = 0; tb_is_table(waves) && i < waves->count && waves->items[i]->type == TB_OBJECT; i++) {
        const char *name = tb_format(flat->arena, "wave_%d", i + 1);
        place wave = {join(flat->arena, at.key, name), join(flat->arena, at.label, name),
                      tb_part_is_exact(result, "waves")};
        add_object(flat, wave, waves->items[i]);
    }
    for (int i = first; i < flat->line.count; i++)
        flat->line.items[i].role = TB_FIGURE_WAVE;
}

static void add_object(flattening *flat, place at, const tb_value *object)
{
    const tb_value *method = tb_get(object, "method");
    if (method && method->type == TB_TEXT)
        at.exact = is(method->text, "exact");
    add_group(flat, at, object, "at", TB_FIGURE_SETTING);
    add_group(flat, at, object, "values", TB_FIGURE_SETTING);
    for (int i = 0; i < object->count; i++) {
        const char *key = object->keys[i];
        const tb_value *value = object->items[i];
        if (is_left_out(object, key, value))
            continue;
        if (value->type != TB_OBJECT)
            add(flat, at, key,
                (tb_line_figure){.value = value, .interval = interval_of(object, key), .role = TB_FIGURE_OTHER});
        else if (is(key, "metrics"))
            add_group(flat, at, object, key, TB_FIGURE_METRIC);
        else
            add_object(flat, (place){join(flat->arena, at.key, key), join(flat->arena, at.label, key), at.exact},
                       value);
    }
    add_waves(flat, at, object);
}

// An entry of a table is an object, or a list whose items are named by position.
static void add_entry(flattening *flat, place at, const tb_value *entry)
{
    if (entry->type == TB_OBJECT) {
        add_object(flat, at, entry);
        return;
    }
    for (int i = 0; i < entry->count; i++)
        add(flat, at, tb_format(flat->arena, "%d", i),
            (tb_line_figure){.value = entry->items[i], .role = TB_FIGURE_OTHER});
}

tb_line tb_flatten_entry(const tb_value *entry, bool exact, tb_arena *arena)
{
    flattening flat = {.arena = arena};
    add_entry(&flat, (place){"", "", exact}, entry);
    return flat.line;
}

tb_line tb_flatten(const tb_value *object, tb_arena *arena)
{
    return tb_flatten_entry(object, false, arena);
}

const tb_value *tb_main_table(const tb_value *object)
{
    static const char *const names[] = {"rows", "effects", "cases", "log"};
    for (int i = 0; i < TB_COUNT(names); i++)
        if (tb_is_table(tb_get(object, names[i])))
            return tb_get(object, names[i]);
    return NULL;
}

// A contest without a player has no metrics, so its characters are what one of its rows has to show.
static const tb_value *lines_within(const tb_value *object)
{
    const tb_value *rate = tb_get(tb_get(object, "metrics"), "win_rate");
    return rate && rate->type == TB_NULL && tb_get(object, "seats") ? tb_get(object, "characters")
                                                                    : tb_main_table(object);
}

// A contest without a player has a line for each character, whose figures then stand in for the empty metrics.
static tb_line fill_empty_metrics(tb_line line, tb_arena *arena)
{
    tb_line filled = {0};
    for (int i = 0; i < line.count; i++) {
        tb_line_figure figure = line.items[i];
        for (int earlier = 0; figure.role == TB_FIGURE_OTHER && earlier < filled.count; earlier++) {
            const tb_line_figure *metric = &filled.items[earlier];
            if (metric->role != TB_FIGURE_METRIC || metric->value->type != TB_NULL || !is(metric->label, figure.label))
                continue;
            figure.role = TB_FIGURE_METRIC;
            filled.count--;
            memmove(&filled.items[earlier], metric + 1, (size_t)(filled.count - earlier) * sizeof *metric);
        }
        *TB_PUSH(arena, filled.items, filled.count) = figure;
    }
    return filled;
}

static void each_line(const tb_value *object, tb_line start, const char *key, tb_line_visitor *visit, void *context)
{
    flattening flat = {.arena = tb_arena_new()};
    for (int i = 0; i < start.count; i++)
        *TB_PUSH(flat.arena, flat.line.items, flat.line.count) = start.items[i];
    add_entry(&flat, (place){key, "", false}, object);
    const tb_value *table = lines_within(object);
    if (!table)
        visit(context, start.count ? fill_empty_metrics(flat.line, flat.arena) : flat.line, flat.arena);
    for (int i = 0; table && i < table->count; i++)
        each_line(table->items[i], flat.line, join(flat.arena, key, "rows"), visit, context);
    tb_arena_free(flat.arena);
}

void tb_each_line(const tb_value *object, tb_line_visitor *visit, void *context)
{
    each_line(object, (tb_line){0}, "", visit, context);
}
