// Events, the ways to resolve them, and what follows from each.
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
        tb_fail_unknown(field.error, field.path, "ability", name, story->abilities.items, story->abilities.count);
    return slot < 0 ? 0 : slot;
}

static int slot_to_set(tb_story *story, const char *key, tb_field field)
{
    const char *ability = after("abilities.", key), *flag = after("flags.", key);
    return ability ? find_ability(story, ability, field)
                   : tb_enter_slot(story, &story->flags, flag ? flag : key, field);
}

static void read_settings(tb_story *story, tb_field set, tb_sequel *sequel)
{
    sequel->count = tb_read_named(set, TB_MOST_SLOTS);
    sequel->slots = TB_ARRAY(set.arena, int, sequel->count);
    sequel->formulas = TB_ARRAY(set.arena, const tb_formula *, sequel->count);
    const int *order = sequel->count ? tb_sorted_members(set) : NULL;
    tb_slot_set seen = {0};
    for (int i = 0; i < sequel->count && !tb_failed(set.error); i++) {
        tb_field field = tb_item(set, order[i]);
        sequel->slots[i] = slot_to_set(story, set.value->keys[order[i]], field);
        if (tb_has_slot(&seen, sequel->slots[i]))
            tb_fail(set.error, "invalid_value", field.path, "this flag is set twice here; keep one");
        tb_add_slot(&seen, sequel->slots[i]);
        tb_require(field, "a formula or a number");
        sequel->formulas[i] = tb_read_formula(field);
    }
    tb_add_slots(&story->changing, &seen);
}

static int read_go(const reader *in, tb_field field, bool is_failure)
{
    int count = in->story->event_ids.count, next = in->event + 1 < count ? in->event + 1 : TB_GO_WIN;
    if (!field.value)
        return is_failure ? TB_GO_LOSE : next;
    int place = tb_read_reference(field, "event", in->places);
    return place < count ? place : (int[]){next, TB_GO_WIN, TB_GO_LOSE}[place - count];
}

static tb_sequel *read_sequel(const reader *in, tb_field field, bool is_failure)
{
    static const char *const fields[] = {"set", "go", "description", NULL};
    tb_sequel *sequel = TB_NEW(field.arena, tb_sequel);
    tb_read_object(field, fields);
    tb_read_text(tb_member(field, "description"), NULL);
    sequel->go = read_go(in, tb_member(field, "go"), is_failure);
    read_settings(in->story, tb_member(field, "set"), sequel);
    return sequel;
}

// The = becomes a space, so that the columns in errors are those of the text as written.
static void read_ability(tb_story *story, tb_field field, tb_way *way)
{
    const char *text = tb_read_text(field, "");
    if (*text == '=') {
        way->ability_formula =
            tb_parse_formula(tb_format(field.arena, " %s", text + 1), field.path, field.arena, field.error);
        return;
    }
    way->ability = find_ability(story, text, field);
    story->slots[way->ability].is_read = true;
}

static void read_way(const reader *in, tb_field field, tb_way *way)
{
    static const char *const fields[] = {TB_LABEL_FIELDS, "type",       "difficulty", "ability",    "modifier",
                                         "when",          "on_success", "on_partial", "on_failure", NULL};
    tb_read_entry(field, fields);
    tb_field type = tb_member(field, "type"), ability = tb_member(field, "ability");
    tb_field partial = tb_either_member(field, "on_partial");
    const char *name = tb_read_text(type, "");
    if (!*name || strlen(name) > LONGEST_TYPE)
        tb_field_fail(type, "a short name such as \"combat\"");
    tb_require(tb_member(field, "difficulty"), "a number or a formula");
    *way = (tb_way){field.path, in->event, .type = tb_enter_name(&in->story->types, name, field.arena)};
    read_ability(in->story, ability.value ? ability : type, way);
    way->difficulty = tb_read_formula(tb_member(field, "difficulty"));
    way->modifier = tb_read_formula(tb_member(field, "modifier"));
    way->when = tb_read_formula(tb_member(field, "when"));
    way->sequels[TB_SUCCESS] = read_sequel(in, tb_either_member(field, "on_success"), false);
    way->sequels[TB_PARTIAL] = partial.value ? read_sequel(in, partial, false) : way->sequels[TB_SUCCESS];
    way->sequels[TB_FAILURE] = read_sequel(in, tb_either_member(field, "on_failure"), true);
}

static int count_ways(tb_story *story, tb_field events)
{
    static const char *const fields[] = {TB_LABEL_FIELDS, "resolutions", NULL};
    int total = 0;
    for (int i = 0; i < story->event_ids.count; i++) {
        tb_field event = tb_item(events, i), ways = tb_member(event, "resolutions");
        tb_read_entry(event, fields);
        tb_require(ways, "a list such as [{\"type\": \"combat\", \"difficulty\": 5}]");
        story->events[i] =
            (tb_story_event){event.path, .way_count = tb_read_count(ways, TB_LIST, TB_MOST_WAYS_AT_ONCE)};
        total += story->events[i].way_count;
    }
    if (total > TB_MOST_WAYS || total * story->job_ids.count > TB_MOST_CHECKS)
        tb_fail(events.error, "limit_exceeded", events.path,
                "there are %d resolutions; the most is %d, and %d for all the jobs together", total, TB_MOST_WAYS,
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
    int total = count_ways(story, events);
    reader in = {story, list_places(story, events), 0};
    if (tb_failed(events.error))
        return;
    story->ways = TB_ARRAY(events.arena, tb_way, total);
    for (; in.event < story->event_ids.count; in.event++) {
        tb_field ways = tb_member(tb_item(events, in.event), "resolutions");
        story->events[in.event].ways = &story->ways[story->way_count];
        for (int i = 0; i < story->events[in.event].way_count && !tb_failed(events.error); i++)
            read_way(&in, tb_item(ways, i), &story->ways[story->way_count++]);
    }
}
