// Events, their options, and what follows from each.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/reading.h"

enum { LONGEST_TYPE = 200 };
static const char *const directions[] = {"next", "win", "lose"};

typedef struct reader {
    tb_story *story;
    tb_names places; // the events' ids, then the directions
    int event;
} reader;

static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static int find_ability(const tb_story *story, const char *name, tb_field field)
{
    int slot = tb_position_of_name(story->abilities, name);
    if (slot < 0)
        tb_fail_unknown(field.error, field.path, TB_PHRASE("ability"), name, story->abilities.items,
                        story->abilities.count);
    return slot < 0 ? 0 : slot;
}

static int slot_to_set(tb_story *story, const char *key, tb_field field)
{
    const char *ability = after("abilities.", key), *flag = after("flags.", key);
    return ability ? find_ability(story, ability, field)
                   : tb_enter_slot(story, &story->flags, flag ? flag : key, field);
}

static void read_settings(tb_story *story, tb_field set, tb_story_transition *transition)
{
    transition->count = tb_read_named(set, TB_MOST_SLOTS);
    transition->slots = TB_ARRAY(set.arena, int, transition->count);
    transition->formulas = TB_ARRAY(set.arena, const tb_formula *, transition->count);
    const int *order = transition->count ? tb_sorted_members(set) : NULL;
    tb_slot_set seen = {0};
    for (int i = 0; i < transition->count && !tb_failed(set.error); i++) {
        tb_field field = tb_item(set, order[i]);
        transition->slots[i] = slot_to_set(story, set.value->keys[order[i]], field);
        if (tb_has_slot(&seen, transition->slots[i]))
            tb_fail(set.error, "invalid_value", field.path, "this flag is set twice here; keep one");
        tb_add_slot(&seen, transition->slots[i]);
        tb_require(field, TB_PHRASE("a formula or a number"));
        transition->formulas[i] = tb_read_formula(field);
    }
    tb_add_slots(&story->changing, &seen);
}

static int read_go(const reader *in, tb_field field, bool is_failure)
{
    int count = in->story->event_ids.count, next = in->event + 1 < count ? in->event + 1 : TB_GO_WIN;
    if (!field.value)
        return is_failure ? TB_GO_LOSE : next;
    int place = tb_read_reference(field, TB_PHRASE("event"), in->places);
    return place < count ? place : (int[]){next, TB_GO_WIN, TB_GO_LOSE}[place - count];
}

static tb_story_transition *read_transition(const reader *in, tb_field field, bool is_failure)
{
    static const char *const fields[] = {"set", "go", "description", NULL};
    tb_story_transition *transition = TB_NEW(field.arena, tb_story_transition);
    tb_read_object(field, fields);
    tb_read_text(tb_member(field, "description"), NULL);
    transition->go = read_go(in, tb_member(field, "go"), is_failure);
    read_settings(in->story, tb_member(field, "set"), transition);
    return transition;
}

// The = becomes a space, so that the columns in errors are those of the text as written.
static void read_ability(tb_story *story, tb_field field, tb_story_option *option)
{
    const char *text = tb_read_text(field, "");
    if (*text == '=') {
        option->ability_formula =
            tb_parse_formula(tb_format(field.arena, " %s", text + 1), field.path, field.arena, field.error);
        return;
    }
    option->ability = find_ability(story, text, field);
    story->slots[option->ability].is_read = true;
}

static void read_option(const reader *in, tb_field field, tb_story_option *option)
{
    static const char *const fields[] = {TB_LABEL_FIELDS, "type",       "difficulty", "ability",    "modifier",
                                         "when",          "on_success", "on_partial", "on_failure", NULL};
    tb_read_entry(field, fields);
    tb_field type = tb_member(field, "type"), ability = tb_member(field, "ability");
    tb_field partial = tb_either_member(field, "on_partial");
    const char *name = tb_read_text(type, "");
    if (!*name || strlen(name) > LONGEST_TYPE)
        tb_field_fail(type, TB_PHRASE("a short name such as \"combat\""));
    tb_require(tb_member(field, "difficulty"), TB_PHRASE("a number or a formula"));
    *option = (tb_story_option){field.path, in->event, .type = tb_enter_name(&in->story->types, name, field.arena)};
    read_ability(in->story, ability.value ? ability : type, option);
    option->difficulty = tb_read_formula(tb_member(field, "difficulty"));
    option->modifier = tb_read_formula(tb_member(field, "modifier"));
    option->when = tb_read_formula(tb_member(field, "when"));
    option->transitions[TB_SUCCESS] = read_transition(in, tb_either_member(field, "on_success"), false);
    option->transitions[TB_PARTIAL] =
        partial.value ? read_transition(in, partial, false) : option->transitions[TB_SUCCESS];
    option->transitions[TB_FAILURE] = read_transition(in, tb_either_member(field, "on_failure"), true);
}

static int count_options(tb_story *story, tb_field events)
{
    static const char *const fields[] = {TB_LABEL_FIELDS, "resolutions", NULL};
    int total = 0;
    for (int i = 0; i < story->event_ids.count; i++) {
        tb_field event = tb_item(events, i), options = tb_member(event, "resolutions");
        tb_read_entry(event, fields);
        tb_require(options, TB_PHRASE("a list such as [{\"type\": \"combat\", \"difficulty\": 5}]"));
        story->events[i] =
            (tb_story_event){event.path, .option_count = tb_read_count(options, TB_LIST, TB_MOST_OPTIONS_AT_ONCE)};
        total += story->events[i].option_count;
    }
    if (total > TB_MOST_OPTIONS || total * story->job_ids.count > TB_MOST_CHECKS)
        tb_fail(events.error, "limit_exceeded", events.path,
                "there are %d resolutions; the most is %d, and %d for all the jobs together", total, TB_MOST_OPTIONS,
                TB_MOST_CHECKS);
    return total;
}

static tb_names list_places(const tb_story *story, tb_field events)
{
    tb_names places = {0};
    for (int i = 0; i < story->event_ids.count; i++)
        *TB_PUSH(events.arena, places.items, places.count) = story->event_ids.items[i];
    for (int i = 0; i < TB_COUNT(directions); i++) {
        int place = tb_enter_name(&places, directions[i], events.arena);
        if (place < story->event_ids.count)
            tb_fail(events.error, "invalid_value", tb_member(tb_item(events, place), "id").path,
                    "'%s' has a meaning of its own in `go`; give the event another id", directions[i]);
    }
    return places;
}

void tb_read_events(tb_story *story, tb_field events)
{
    story->event_ids = tb_read_ids(events, 1, TB_MOST_EVENTS);
    story->events = TB_ARRAY(events.arena, tb_story_event, story->event_ids.count);
    int total = count_options(story, events);
    reader in = {story, list_places(story, events), 0};
    if (tb_failed(events.error))
        return;
    story->options = TB_ARRAY(events.arena, tb_story_option, total);
    for (; in.event < story->event_ids.count; in.event++) {
        tb_field options = tb_member(tb_item(events, in.event), "resolutions");
        story->events[in.event].options = &story->options[story->option_count];
        for (int i = 0; i < story->events[in.event].option_count && !tb_failed(events.error); i++)
            read_option(&in, tb_item(options, i), &story->options[story->option_count++]);
    }
}
