// The scenario as a whole, read in the order in which its parts name one another.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "games/adventure/adventure.h"
#include "games/adventure/reading.h"

// The roll is whole, so `floor` changes nothing in real numbers. In doubles it keeps 0.1 + 0.2 level with 0.3.
static const char default_check[] = "r = 2d6; r == 12 || (r != 2 && r + floor(value - difficulty) >= 7)";

static void enter_flags(tb_story *story, tb_field flags)
{
    int count = tb_read_named(flags, TB_MOST_SLOTS);
    const int *order = count ? tb_sorted_members(flags) : NULL;
    for (int i = 0; i < count; i++)
        tb_enter_slot(story, &story->flags, flags.value->keys[order[i]], tb_item(flags, order[i]));
}

static const tb_story_option *read_option_by_type(const tb_story *story, const tb_story_event *event, tb_field field)
{
    tb_names types = {0};
    for (int i = 0; i < event->option_count; i++)
        *TB_PUSH(field.arena, types.items, types.count) = story->types.items[event->options[i].type];
    int found = tb_read_reference(field, TB_PHRASE("type"), types);
    for (int i = found + 1; i < event->option_count; i++)
        if (event->options[i].type == event->options[found].type)
            tb_fail(field.error, "invalid_value", field.path,
                    "the event has several resolutions of this type; give the position of one as 'resolution'");
    return &event->options[found];
}

static void read_metric(const tb_story *story, tb_field field, tb_check_metric *metric)
{
    static const char *const fields[] = {"job", "event", "type", "resolution", NULL};
    tb_require(field, TB_PHRASE("a check, such as {\"event\": \"gate\", \"type\": \"combat\"}"));
    tb_read_object(field, fields);
    for (int i = 0; i < TB_STORY_METRICS; i++)
        if (strcmp(metric->name, tb_story_metrics[i].name) == 0)
            tb_fail(field.error, "invalid_value", field.path, "answers already have '%s'; give this another name",
                    metric->name);
    tb_field job = tb_member(field, "job"), position = tb_member(field, "resolution");
    const tb_story_event *event =
        &story->events[tb_read_reference(tb_member(field, "event"), TB_PHRASE("event"), story->event_ids)];
    if (position.value && tb_member(field, "type").value)
        tb_fail(field.error, "invalid_value", position.path, "give 'type' or 'resolution', not both");
    metric->character =
        job.value ? &story->characters[tb_read_reference(job, TB_PHRASE("job"), story->job_ids)] : story->player;
    metric->option = position.value ? &event->options[(int)tb_read_whole(position, 0, event->option_count - 1, 0)]
                                    : read_option_by_type(story, event, tb_member(field, "type"));
}

static void read_metrics(tb_story *story, tb_field metrics)
{
    story->metric_count = tb_read_named(metrics, TB_MOST_CHECK_METRICS);
    story->metrics = TB_ARRAY(metrics.arena, tb_check_metric, story->metric_count);
    const int *order = story->metric_count ? tb_sorted_members(metrics) : NULL;
    for (int i = 0; i < story->metric_count; i++) {
        story->metrics[i].name = metrics.value->keys[order[i]];
        read_metric(story, tb_item(metrics, order[i]), &story->metrics[i]);
    }
}

static void read_rules(tb_story *story, tb_field scenario)
{
    tb_field check = tb_member(scenario, "check");
    story->check_formula =
        check.value ? tb_read_formula(check) : tb_parse_formula(default_check, check.path, check.arena, check.error);
    story->max_turns = (int)tb_read_whole(tb_either_member(scenario, "max_turns"), 1, TB_LONGEST_RUN, 0);
    story->difficulty_shift = tb_read_number(tb_either_member(scenario, "difficulty_shift"), -1e15, 1e15, 0);
    story->fair_rate = tb_read_number(tb_either_member(scenario, "fair_rate"), 0, 1, 0.4);
}

void tb_read_story(tb_story *story, tb_field scenario)
{
    static const char *const fields[] = {
        TB_SCENARIO_FIELDS, "jobs",    "skills",           "events",    "player", "flags", "check",
        "max_turns",        "metrics", "difficulty_shift", "fair_rate", NULL};
    tb_read_either_object(scenario, fields);
    tb_read_library(&story->library, scenario, NULL);
    read_rules(story, scenario);
    tb_read_ability_names(story, scenario);
    enter_flags(story, tb_member(scenario, "flags"));
    if (!tb_failed(scenario.error))
        tb_read_events(story, tb_member(scenario, "events"));
    if (!tb_failed(scenario.error))
        tb_read_adventurers(story, scenario);
    if (!tb_failed(scenario.error))
        read_metrics(story, tb_member(scenario, "metrics"));
}
