// A flag replaces the file's field, except that changes and labels are added to the file's. A flag that is repeated
// adds to its list. Only the flags' own syntax is checked here: the analysis judges the request, as it does any other.
#include "command/request.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "system/console.h"
#include "json/json.h"

typedef struct gathering {
    const char *analysis;
    const tb_configuration *settings;
    tb_arena *arena;
    tb_error *error;
    tb_value *request;
    tb_value *from_flags;        // the fields that flags have given so far
    const tb_request_flag *flag; // the one being read
    const char *last_axes;       // the field that the last axis went to, or NULL
    const tb_value *early_step;  // a --step that came before any axis
} gathering;

static bool is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static const tb_value *refuse(gathering *state, const char *wanted, const char *text)
{
    tb_fail(state->error, "usage", state->flag->flag, "expected %s, not '%.80s'", wanted, text);
    return tb_null();
}

static tb_value *object_of(tb_arena *arena, const char *key, const tb_value *item)
{
    tb_value *object = tb_object(arena);
    tb_put(arena, object, key, item);
    return object;
}

static const tb_value *or_null(const tb_value *value)
{
    return value ? value : tb_null();
}

static bool is_json(const char *text)
{
    return *text == '{' || *text == '[' || *text == '"';
}

static const tb_value *parse(gathering *state, const char *json, size_t length, const char *source)
{
    tb_error cause = {0};
    const tb_value *value = tb_json_parse(json, length, state->arena, &cause);
    if (!value)
        tb_fail(state->error, cause.code, tb_format(state->arena, "%s %.80s", state->flag->flag, source), "%s",
                cause.message);
    return or_null(value);
}

// JSON that is written out, or else is in the file of that name.
static const tb_value *read_json(gathering *state, const char *text)
{
    if (is_json(text))
        return parse(state, text, strlen(text), text);
    tb_buffer bytes = {0};
    const tb_value *value = tb_read_input(text, TB_JSON_MOST_BYTES, &bytes, state->error)
                                ? parse(state, tb_buffer_text(&bytes), bytes.length, text)
                                : tb_null();
    tb_buffer_release(&bytes);
    return value;
}

static bool names_json(const char *text)
{
    return is_json(text) || is(text, "-") || strchr(text, '/') || strstr(text, ".json") || access(text, F_OK) == 0;
}

static const tb_value *read_number(gathering *state, const char *text)
{
    double number = 0;
    return tb_spells_number(text, &number) ? tb_number(state->arena, number)
                                           : refuse(state, TB_PHRASE("a number"), text);
}

// Whatever is not a number, true, false, null or other JSON is text, so that a name or a formula needs no quotes.
static const tb_value *read_value(gathering *state, const char *text)
{
    double number = 0;
    if (tb_spells_number(text, &number))
        return tb_number(state->arena, number);
    if (is_json(text) || is(text, "true") || is(text, "false") || is(text, "null"))
        return parse(state, text, strlen(text), text);
    return tb_text(state->arena, text);
}

static const tb_value *read_text(gathering *state, const char *text)
{
    return tb_text(state->arena, text);
}

static char *trimmed(tb_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return tb_copy_text(arena, text, length);
}

typedef const tb_value *item_reader(gathering *state, const char *text);

static const tb_value *read_list(gathering *state, const char *text, item_reader *read)
{
    if (*text == '[')
        return read_json(state, text);
    tb_value *list = tb_list(state->arena);
    for (const char *rest = text;; rest++) {
        size_t length = strcspn(rest, ",");
        const char *item = trimmed(state->arena, rest, length);
        tb_append(state->arena, list, *item ? read(state, item) : refuse(state, TB_PHRASE("a list such as a,b"), text));
        rest += length;
        if (!*rest)
            return list;
    }
}

// NAME=REST. Without an equals sign, the rest is NULL.
typedef struct assignment {
    char *name;
    const char *rest;
} assignment;

static assignment split(tb_arena *arena, const char *text)
{
    const char *sign = strchr(text, '=');
    return (assignment){trimmed(arena, text, strcspn(text, "=")),
                        sign ? trimmed(arena, sign + 1, strlen(sign + 1)) : NULL};
}

// LOW..HIGH, either of which may be left out. False if the text is no range.
static bool read_range(gathering *state, const char *text, const tb_value **low, const tb_value **high)
{
    const char *dots = strstr(text, "..");
    if (!dots)
        return false;
    *low = dots > text ? read_number(state, trimmed(state->arena, text, (size_t)(dots - text))) : NULL;
    *high = dots[2] ? read_number(state, dots + 2) : NULL;
    return true;
}

static void give(gathering *state, const char *field, const tb_value *value)
{
    tb_set(state->arena, state->request, field, value);
    tb_set(state->arena, state->from_flags, field, value);
}

// For a field that has room for one, where a second flag would be expected to add to the first.
static void give_once(gathering *state, const tb_value *value)
{
    if (tb_get(state->from_flags, state->flag->field))
        tb_fail(state->error, "usage", state->flag->flag, "give this flag only once");
    give(state, state->flag->field, value);
}

static void add_items(gathering *state, const tb_value *items)
{
    const tb_value *earlier = tb_get(state->from_flags, state->flag->field);
    tb_value *list = earlier ? tb_copy_shallow(state->arena, earlier) : tb_list(state->arena);
    for (int i = 0; items->type == TB_LIST && i < items->count; i++)
        tb_append(state->arena, list, items->items[i]);
    if (items->type != TB_LIST)
        tb_append(state->arena, list, items);
    give(state, state->flag->field, list);
}

static const tb_value *merged(tb_arena *arena, const tb_value *earlier, const tb_value *later)
{
    if (!earlier || earlier->type != TB_OBJECT || later->type != TB_OBJECT)
        return later;
    tb_value *both = tb_copy_shallow(arena, earlier);
    for (int i = 0; i < later->count; i++)
        tb_set(arena, both, later->keys[i], later->items[i]);
    return both;
}

// A request changes a path once. A later value may replace an earlier one, but a relative change would lose it.
static const tb_value *merged_changes(gathering *state, const tb_value *earlier, const tb_value *later)
{
    for (int i = 0; later->type == TB_OBJECT && i < later->count; i++)
        if (tb_get(earlier, later->keys[i]) && (tb_get(later->items[i], "$times") || tb_get(later->items[i], "$plus")))
            tb_fail(state->error, "usage", state->flag->flag,
                    "'%.200s' is already changed; give the value that you want", later->keys[i]);
    return merged(state->arena, earlier, later);
}

// PATH=VALUE, PATH*=N, PATH+=N or PATH-=N. A star that is a whole step of the path, as in `enemy.*=`, is a wildcard.
static const tb_value *read_change(gathering *state, assignment change)
{
    size_t length = strlen(change.name);
    if (length < 2 || !strchr("*+-", change.name[length - 1]) || change.name[length - 2] == '.')
        return object_of(state->arena, change.name, read_value(state, change.rest));
    char sign = change.name[length - 1];
    double amount = read_number(state, change.rest)->number;
    return object_of(state->arena, trimmed(state->arena, change.name, length - 1),
                     object_of(state->arena, sign == '*' ? "$times" : "$plus",
                               tb_number(state->arena, sign == '-' ? -amount : amount)));
}

// The saved answer of a tune or a balance stands for its values.
static const tb_value *read_changes(gathering *state, const char *text)
{
    assignment change = split(state->arena, text);
    if (!is_json(text) && change.rest && *change.name)
        return read_change(state, change);
    const tb_value *changes = names_json(text) ? read_json(state, text) : tb_null();
    if (tb_get(changes, "provenance"))
        changes = or_null(tb_get(changes, "values"));
    return changes->type == TB_OBJECT ? changes : refuse(state, TB_PHRASE("PATH=VALUE, or a file of changes"), text);
}

static const tb_value *read_label(gathering *state, const char *text)
{
    assignment label = split(state->arena, text);
    return label.rest ? object_of(state->arena, label.name, tb_text(state->arena, label.rest))
                      : refuse(state, TB_PHRASE("NAME=TEXT"), text);
}

static const tb_value *read_names(gathering *state, const char *text)
{
    return !text || is(text, "*") ? tb_text(state->arena, "*") : read_list(state, text, read_text);
}

static const tb_value *merged_names(const gathering *state, const tb_value *names)
{
    const tb_value *earlier = tb_get(state->from_flags, "modes");
    if (!earlier || names->type != TB_LIST || earlier->type != TB_LIST)
        return earlier && earlier->type != TB_LIST ? earlier : names;
    tb_value *both = tb_copy_shallow(state->arena, earlier);
    for (int i = 0; i < names->count; i++)
        tb_append(state->arena, both, names->items[i]);
    return both;
}

static const tb_value *read_axis(gathering *state, const char *text)
{
    if (is_json(text))
        return read_json(state, text);
    assignment given = split(state->arena, text);
    if (is(given.name, "modes") || is(given.name, "encounters"))
        return object_of(state->arena, given.name, read_names(state, given.rest));
    if (!given.rest)
        return tb_text(state->arena, given.name);
    tb_value *axis = object_of(state->arena, "path", tb_text(state->arena, given.name));
    const tb_value *from = NULL, *to = NULL;
    if (is_json(given.rest) || !read_range(state, given.rest, &from, &to))
        tb_put(state->arena, axis, "values", read_list(state, given.rest, read_value));
    if (from)
        tb_put(state->arena, axis, "from", from);
    if (to)
        tb_put(state->arena, axis, "to", to);
    return axis;
}

// Gives the step to each path or range that has none, and counts them.
static const tb_value *with_step(tb_arena *arena, const tb_value *axes, const tb_value *step, int *count)
{
    if (axes->type == TB_LIST) {
        tb_value *list = tb_list(arena);
        for (int i = 0; i < axes->count; i++)
            tb_append(arena, list, with_step(arena, axes->items[i], step, count));
        return list;
    }
    if (axes->type != TB_TEXT && (!tb_get(axes, "path") || tb_get(axes, "values") || tb_get(axes, "step")))
        return axes;
    tb_value *axis = axes->type == TB_TEXT ? object_of(arena, "path", axes) : tb_copy_shallow(arena, axes);
    tb_put(arena, axis, "step", step);
    ++*count;
    return axis;
}

static void give_step(gathering *state, const char *field, const tb_value *step)
{
    int count = 0;
    const tb_value *axes = tb_get(state->request, field);
    if (axes)
        give(state, field, with_step(state->arena, axes, step, &count));
    if (count == 0)
        tb_fail(state->error, "usage", "--step", "there is no path or range without a step; add --vary PATH before it");
}

static const tb_value *read_goal(gathering *state, const char *text)
{
    if (is(text, "max") || is(text, "min"))
        return tb_text(state->arena, text);
    const tb_value *low = NULL, *high = NULL;
    double number = 0;
    if (tb_spells_number(text, &number))
        return tb_number(state->arena, number);
    if (!read_range(state, text, &low, &high) || !low || !high)
        return refuse(state, TB_PHRASE("a target such as 0.7, 60%..80% or avg_turns=5..8"), text);
    // In 60..80% the sign is meant for both.
    bool shares_sign = strchr(text, '%') > strstr(text, "..");
    tb_value *band = tb_list(state->arena);
    tb_append(state->arena, band, shares_sign ? tb_number(state->arena, low->number / 100) : low);
    tb_append(state->arena, band, high);
    return band;
}

// A goal without a name is for the request's metric, and takes that name once there are others.
static void add_target(gathering *state, const char *text, const char *metric)
{
    assignment goal = split(state->arena, text);
    const tb_value *target = NULL, *earlier = tb_get(state->from_flags, state->flag->field);
    if (is_json(text))
        target = read_json(state, text);
    else
        target = goal.rest ? object_of(state->arena, goal.name, read_goal(state, goal.rest)) : read_goal(state, text);
    if (earlier && (earlier->type == TB_OBJECT) != (target->type == TB_OBJECT)) {
        earlier = earlier->type == TB_OBJECT ? earlier : object_of(state->arena, metric, earlier);
        target = target->type == TB_OBJECT ? target : object_of(state->arena, metric, target);
    }
    give(state, state->flag->field, merged(state->arena, earlier, target));
}

// [NAME:]PATH=VALUE, or a name alone for the game as it is. A name that comes again straight away adds to its case.
static void add_case(gathering *state, const char *text)
{
    if (!strchr(text, '=') ? names_json(text) : is_json(text)) {
        add_items(state, read_json(state, text));
        return;
    }
    size_t length = strcspn(text, ":=");
    const char *name = text[length] == ':' ? trimmed(state->arena, text, length) : text;
    const tb_value *changes =
        text[length] ? read_changes(state, text[length] == ':' ? text + length + 1 : text) : tb_object(state->arena);
    const tb_value *cases = tb_get(state->from_flags, state->flag->field);
    const tb_value *last = cases && cases->count > 0 ? cases->items[cases->count - 1] : NULL;
    const tb_value *last_name = tb_get(last, "name");
    tb_value *entry = object_of(state->arena, "name", tb_text(state->arena, name));
    if (last && last_name && last_name->type == TB_TEXT && is(last_name->text, name)) {
        changes = merged_changes(state, tb_get(last, "set"), changes);
        tb_value *others = tb_list(state->arena);
        for (int i = 0; i < cases->count - 1; i++)
            tb_append(state->arena, others, cases->items[i]);
        give(state, state->flag->field, others);
    }
    tb_put(state->arena, entry, "set", changes);
    add_items(state, entry);
}

static const tb_value *member_or_whole(const tb_value *value, const char *key)
{
    return tb_get(value, key) ? tb_get(value, key) : value;
}

static const tb_value *read_scenario(gathering *state, const char *text)
{
    bool is_stored = state->settings->server && !names_json(text);
    return is_stored ? tb_text(state->arena, text) : member_or_whole(read_json(state, text), "scenario");
}

static const char *metric_of(const gathering *state)
{
    const tb_value *own = tb_get(state->request, "metric");
    const char *metric = own && own->type == TB_TEXT ? own->text : "win_rate";
    for (int i = 0; i < state->settings->field_count; i++)
        if (is(state->settings->fields[i].flag->field, "metric"))
            metric = state->settings->fields[i].text;
    return metric;
}

static void take_flag(gathering *state, const char *text)
{
    tb_arena *arena = state->arena;
    const char *field = state->flag->field;
    switch (state->flag->kind) {
    case TB_FLAG_TEXT:
        give(state, field, tb_text(arena, text));
        break;
    case TB_FLAG_NUMBER:
        give(state, field, read_number(state, text));
        break;
    case TB_FLAG_SWITCH:
        give(state, field, *text ? read_value(state, text) : tb_boolean(true));
        break;
    case TB_FLAG_LIST:
        if (is(text, "*"))
            give(state, field, tb_null());
        else
            add_items(state, read_list(state, text, read_text));
        break;
    case TB_FLAG_NUMBERS:
        add_items(state, read_list(state, text, read_number));
        break;
    case TB_FLAG_CHANGES:
        give(state, field, merged_changes(state, tb_get(state->request, field), read_changes(state, text)));
        break;
    case TB_FLAG_LABEL:
        give(state, field, merged(arena, tb_get(state->request, field), read_label(state, text)));
        break;
    case TB_FLAG_AXIS:
        if (is(field, "for_each"))
            give_once(state, read_axis(state, text));
        else
            add_items(state, read_axis(state, text));
        state->last_axes = field;
        break;
    case TB_FLAG_MODES:
        if (is(state->analysis, "impact"))
            give(state, "modes", merged_names(state, read_names(state, text)));
        else
            add_items(state, object_of(arena, "modes", read_names(state, text)));
        break;
    case TB_FLAG_STEP:
        if (state->last_axes)
            give_step(state, state->last_axes, read_number(state, text));
        else if (is(state->analysis, "sensitivity"))
            give(state, field, read_number(state, text));
        else
            state->early_step = read_number(state, text);
        break;
    case TB_FLAG_TARGET:
        add_target(state, text, metric_of(state));
        break;
    case TB_FLAG_FAIR: {
        const tb_value *axis = read_axis(state, text);
        give(state, field, axis->type == TB_TEXT ? object_of(arena, "path", axis) : axis);
        state->last_axes = field;
        break;
    }
    case TB_FLAG_CASE:
        add_case(state, text);
        break;
    case TB_FLAG_SCENARIO:
        give(state, field, read_scenario(state, text));
        break;
    case TB_FLAG_ROSTER:
        add_items(state, names_json(text) ? member_or_whole(read_json(state, text), "roster")
                                          : read_list(state, text, read_text));
        break;
    }
}

static void move_target_into_fair(gathering *state)
{
    const tb_value *fair = tb_get(state->request, "fair"), *target = tb_get(state->from_flags, "target");
    if (!fair || !target)
        return;
    tb_value *request = tb_object(state->arena);
    for (int i = 0; i < state->request->count; i++)
        if (!is(state->request->keys[i], "target"))
            tb_put(state->arena, request, state->request->keys[i], state->request->items[i]);
    tb_set(state->arena, request, "fair", merged(state->arena, fair, object_of(state->arena, "target", target)));
    state->request = request;
}

static void take_flags(gathering *state)
{
    for (int i = 0; i < state->settings->field_count && !tb_failed(state->error); i++) {
        state->flag = state->settings->fields[i].flag;
        take_flag(state, state->settings->fields[i].text);
    }
    if (state->early_step)
        give_step(state, "vary", state->early_step);
    move_target_into_fair(state);
}

// No request has any of these fields, and every scenario has one.
static bool is_a_scenario(const tb_value *value)
{
    static const char *const signs[] = {"player", "enemy", "waves", "kind", "units", "actions", "rules"};
    for (int i = 0; i < TB_COUNT(signs); i++)
        if (tb_get(value, signs[i]))
            return !tb_get(value, "scenario");
    return false;
}

static const tb_value *read_file(const char *analysis, const tb_configuration *settings, tb_buffer *body,
                                 tb_error *error)
{
    if (settings->server && !tb_takes_sheets(analysis) && !names_json(settings->file))
        return object_of(settings->arena, "scenario", tb_text(settings->arena, settings->file));
    if (!tb_read_input(settings->file, tb_most_bytes_for(analysis), body, error))
        return NULL;
    if (tb_takes_sheets(analysis) && settings->field_count == 0)
        return NULL;
    if (!tb_is_sheet_request(analysis, body))
        return tb_json_parse(body->bytes, body->length, settings->arena, error);
    tb_fail(error, "usage", settings->fields[0].flag->flag, "this flag needs a request in JSON, not a sheet");
    return NULL;
}

bool tb_gather_request(const char *analysis, const tb_configuration *settings, tb_buffer *body, bool *is_scenario,
                       tb_error *error)
{
    tb_arena *arena = settings->arena;
    const tb_value *given = read_file(analysis, settings, body, error);
    if (tb_get(given, "coverage") && tb_get(given, "scenario")) // what `import` printed for a project
        given = tb_get(given, "scenario");
    *is_scenario = is_a_scenario(given);
    if (!given || given->type != TB_OBJECT || (body->length > 0 && !*is_scenario && settings->field_count == 0))
        return !tb_failed(error);
    gathering state = {analysis, settings, arena, error, .from_flags = tb_object(arena)};
    state.request = *is_scenario ? object_of(arena, "scenario", given) : tb_copy_shallow(arena, given);
    take_flags(&state);
    tb_buffer_release(body);
    tb_json_write(body, state.request);
    return !tb_failed(error);
}
