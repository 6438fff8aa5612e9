// What an evaluation adds to the metrics: the jobs, the table of checks and, in detail, the options that were taken.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/adventure.h"
#include "math/statistics.h"

static const double suitable_rate = 0.5;

static void put_number(tb_arena *arena, tb_value *object, const char *key, double number)
{
    tb_put(arena, object, key, tb_number(arena, tb_round_digits(number)));
}

static void name_option(tb_arena *arena, const tb_story *story, const tb_story_option *option, tb_value *entry)
{
    tb_put(arena, entry, "event", tb_text(arena, story->event_ids.items[option->event]));
    put_number(arena, entry, "resolution", (double)(option - story->events[option->event].options));
    tb_put(arena, entry, "type", tb_text(arena, story->types.items[option->type]));
}

static void put_rates(tb_arena *arena, const tb_prospect *prospect, tb_value *entry)
{
    static const char *const names[] = {"success_rate", "partial_rate"};
    bool is_estimate = prospect->is_known && prospect->odds.is_estimate;
    tb_value *intervals = tb_object(arena);
    for (int grade = 0; grade < TB_COUNT(names); grade++) {
        double rate = prospect->odds.of[grade];
        put_number(arena, entry, names[grade], prospect->is_known ? fmin(rate, 1) : NAN);
        if (!is_estimate)
            continue;
        tb_interval interval = tb_rate_interval((tb_tally){TB_ESTIMATE_ROLLS, round(rate * TB_ESTIMATE_ROLLS), 0});
        tb_value *ends = tb_list(arena);
        tb_append(arena, ends, tb_number(arena, tb_round_digits(interval.low)));
        tb_append(arena, ends, tb_number(arena, tb_round_digits(interval.high)));
        tb_put(arena, intervals, names[grade], ends);
    }
    tb_put(arena, entry, "method", tb_text(arena, is_estimate ? "sampled" : "exact"));
    if (is_estimate) {
        put_number(arena, entry, "trials", TB_ESTIMATE_ROLLS);
        tb_put(arena, entry, "intervals", intervals);
    }
}

static const tb_value *list_checks(const tb_adventure *adventure, tb_arena *arena)
{
    const tb_story *story = &adventure->story;
    tb_value *checks = tb_list(arena);
    for (int job = 0; job < story->job_ids.count; job++) {
        for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count);
             option++) {
            const tb_prospect *prospect = tb_prospect_of(adventure, job, option);
            tb_value *entry = tb_object(arena);
            tb_put(arena, entry, "job", tb_text(arena, story->job_ids.items[job]));
            name_option(arena, story, option, entry);
            tb_put(arena, entry, "open", tb_boolean(prospect->is_open));
            put_number(arena, entry, "value", prospect->is_known ? prospect->value : NAN);
            put_number(arena, entry, "difficulty", prospect->is_known ? prospect->difficulty : NAN);
            put_rates(arena, prospect, entry);
            tb_append(arena, checks, entry);
        }
    }
    return checks;
}

// An option that is shut at the start is usually a reward, made easy for everyone, and says nothing of the job.
static const tb_value *list_suitable_types(const tb_adventure *adventure, int job, tb_arena *arena)
{
    const tb_story *story = &adventure->story;
    tb_tally *rates = TB_ARRAY(arena, tb_tally, story->types.count);
    for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count);
         option++) {
        const tb_prospect *prospect = tb_prospect_of(adventure, job, option);
        if (prospect->is_known && prospect->is_open)
            tb_tally_merge(&rates[option->type], (tb_tally){1, 1 - prospect->odds.of[TB_FAILURE], 0});
    }
    tb_value *types = tb_list(arena);
    for (int type = 0; type < story->types.count; type++)
        if (rates[type].count > 0 && tb_round_digits(rates[type].sum / rates[type].count) >= suitable_rate)
            tb_append(arena, types, tb_text(arena, story->types.items[type]));
    return types;
}

static const tb_value *list_jobs(const tb_adventure *adventure, tb_arena *arena)
{
    const tb_story *story = &adventure->story;
    tb_value *jobs = tb_list(arena);
    for (int job = 0; job < story->job_ids.count; job++) {
        tb_value *entry = tb_object(arena), *abilities = tb_object(arena);
        for (int slot = 0; slot < story->abilities.count; slot++)
            put_number(arena, abilities, tb_format(arena, "%s", story->abilities.items[slot]),
                       story->characters[job].start[slot]);
        tb_put(arena, entry, "job", tb_text(arena, story->job_ids.items[job]));
        tb_put(arena, entry, "abilities", abilities);
        tb_put(arena, entry, "suits", list_suitable_types(adventure, job, arena));
        tb_append(arena, jobs, entry);
    }
    return jobs;
}

static const tb_value *list_options(const tb_story *story, const tb_report *report)
{
    tb_value *options = tb_list(report->arena);
    const double *counters = report->counters;
    for (int i = 0; i < story->option_count; i++, counters += TB_OPTION_COUNTERS) {
        tb_value *entry = tb_object(report->arena);
        name_option(report->arena, story, &story->options[i], entry);
        put_number(report->arena, entry, "uses", counters[TB_OPTION_USES] / fmax(1, report->trials));
        put_number(report->arena, entry, "loss_rate", fmin(1, counters[TB_OPTION_LOSSES] / fmax(1, report->trials)));
        tb_append(report->arena, options, entry);
    }
    return options;
}

void tb_report_adventure(const tb_model *model, const tb_report *report)
{
    const tb_adventure *adventure = (const tb_adventure *)model;
    tb_warn_of_timeouts(model, report);
    if (model->options.lists_checks) {
        tb_put(report->arena, report->fields, "jobs", list_jobs(adventure, report->arena));
        tb_put(report->arena, report->fields, "checks", list_checks(adventure, report->arena));
        tb_review_checks(adventure, report);
    }
    if (model->options.detail) {
        tb_value *distributions = tb_object(report->arena);
        tb_put(report->arena, distributions, "turns",
               tb_describe_histogram(adventure->turns, report->counters, report->arena));
        tb_put(report->arena, report->fields, "distributions", distributions);
        tb_put(report->arena, report->fields, "ways", list_options(&adventure->story, report));
    }
}
