// The warnings that a second designer would give on reading the story.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/adventure.h"

static const double rounding = 1e-12;

static void review_slot(tb_adventure *adventure, int slot)
{
    const tb_story *story = &adventure->story;
    tb_model *model = &adventure->model;
    bool is_ability = slot < story->abilities.count;
    const char *name = tb_slot_name(story, slot, model->arena);
    if (!story->slots[slot].is_read) {
        tb_add_unread(model, story->slots[slot].path, is_ability ? "unused_stat" : "unused_flag",
                      tb_message(model->arena, "nothing reads %s, so it changes nothing", name));
    }
    for (int i = 0; is_ability && i <= story->job_ids.count; i++) {
        const tb_adventurer *character = &story->characters[i];
        const char *path = tb_path_key(model->arena, character->abilities.path, story->abilities.items[slot]);
        if (!story->slots[slot].is_read)
            tb_add_unread(model, path, NULL, NULL);
        else if (!character->has_ability[slot] && character != story->player)
            tb_warn(model->arena, model->warnings, "missing_ability", path,
                    tb_message(model->arena, "this job lacks %s, which counts as 0; write 0 if that is meant", name));
    }
}

void tb_review_story(tb_adventure *adventure)
{
    const tb_story *story = &adventure->story;
    tb_model *model = &adventure->model;
    tb_add_formula_warnings(model, &story->library);
    tb_add_unread_params(model, &story->library);
    for (int slot = 0; slot < tb_slot_count(story); slot++)
        review_slot(adventure, slot);
    for (int i = 0; i < story->event_ids.count; i++)
        if (!story->events[i].is_reachable)
            tb_warn(model->arena, model->warnings, "unreachable_event", story->events[i].path,
                    tb_message(model->arena, "no way that can ever be open leads to '%s'; check `go` and `when`",
                               story->event_ids.items[i]));
}

// A plain number has no source.
static bool is_written_alike(const tb_formula *left, const tb_formula *right)
{
    return strcmp(left->source, right->source) == 0 && left->root->number == right->root->number;
}

// Settings that nothing reads make no difference between two outcomes.
static bool is_set_alike_in(const tb_story *story, const tb_story_transition *transition,
                            const tb_story_transition *other)
{
    for (int i = 0; i < transition->count; i++) {
        bool is_matched = !story->slots[transition->slots[i]].is_read;
        for (int k = 0; k < other->count && !is_matched; k++)
            is_matched = other->slots[k] == transition->slots[i] &&
                         is_written_alike(other->formulas[k], transition->formulas[i]);
        if (!is_matched)
            return false;
    }
    return true;
}

static bool is_no_worse(const tb_story *story, const tb_story_transition *transition, const tb_story_transition *other)
{
    return transition->go == TB_GO_WIN || other->go == TB_GO_LOSE ||
           (transition->go == other->go && is_set_alike_in(story, transition, other) &&
            is_set_alike_in(story, other, transition));
}

// Better odds are no gain where doing worse at the check is the surer road to a win.
static bool rewards_doing_worse(const tb_story_option *option)
{
    for (int grade = 1; grade < TB_GRADES; grade++) {
        int better = option->transitions[grade - 1]->go, worse = option->transitions[grade]->go;
        if (better != worse && (worse == TB_GO_WIN || better == TB_GO_LOSE))
            return true;
    }
    return false;
}

// A harder option may be worth it for where it leads, or once flags have changed, so neither may be the case.
static bool beats(const tb_adventure *adventure, const tb_story_option *option, const tb_story_option *other)
{
    const tb_story *story = &adventure->story;
    const tb_story_expression *expressions[] = {&option->is_open, &option->terms, &other->terms, &story->check};
    for (int i = 0; i < TB_COUNT(expressions); i++)
        if (tb_share_a_slot(&expressions[i]->reads, &story->changing))
            return false;
    if (rewards_doing_worse(other) || rewards_doing_worse(option))
        return false;
    bool is_ever_likelier = false;
    for (int character = 0; character <= story->job_ids.count; character++) {
        const tb_prospect *own = tb_prospect_of(adventure, character, option);
        const tb_prospect *rival = tb_prospect_of(adventure, character, other);
        double more_success = own->odds.of[TB_SUCCESS] - rival->odds.of[TB_SUCCESS];
        double less_failure = rival->odds.of[TB_FAILURE] - own->odds.of[TB_FAILURE];
        if (!own->is_known || !rival->is_known || !own->is_open || fmin(more_success, less_failure) < -rounding)
            return false;
        is_ever_likelier |= fmax(more_success, less_failure) > rounding;
    }
    for (int grade = 0; is_ever_likelier && grade < TB_GRADES; grade++)
        if (!is_no_worse(story, option->transitions[grade], other->transitions[grade]))
            return false;
    return is_ever_likelier;
}

static void compare_options(const tb_adventure *adventure, const tb_story_event *event, const tb_report *report)
{
    const char **types = adventure->story.types.items;
    const tb_story_option *betters[TB_MOST_OPTIONS_AT_ONCE] = {0};
    for (const tb_story_option *option = event->options; option < TB_END(event->options, event->option_count);
         option++) {
        int beaten = 0;
        for (int i = 0; i < event->option_count; i++) {
            if (beats(adventure, option, &event->options[i])) {
                betters[i] = option;
                beaten++;
            }
        }
        if (beaten > 0 && beaten == event->option_count - 1)
            tb_warn(report->arena, report->warnings, "always_best", option->path,
                    tb_message(report->arena,
                               "%s is the best way here for every job, so there is no real choice; make it harder, or "
                               "give the others a reward",
                               types[option->type]));
    }
    for (int i = 0; i < event->option_count; i++)
        if (betters[i])
            tb_warn(report->arena, report->warnings, "never_worth_taking", event->options[i].path,
                    tb_message(report->arena,
                               "no job does better with %s than with %s (resolution %d), and it leads to nothing more; "
                               "make it easier, or give it a reward",
                               types[event->options[i].type], types[betters[i]->type],
                               (int)(betters[i] - event->options)));
}

// An option that a flag may yet open counts, since the story may mean the job to earn it.
static double best_chance(const tb_adventure *adventure, const tb_story_event *event, int job)
{
    double best = 0;
    for (const tb_story_option *option = event->options; option < TB_END(event->options, event->option_count);
         option++) {
        const tb_prospect *prospect = tb_prospect_of(adventure, job, option);
        if (prospect->is_open || tb_share_a_slot(&option->is_open.reads, &adventure->story.changing))
            best = fmax(best, prospect->is_known ? 1 - prospect->odds.of[TB_FAILURE] : 1);
    }
    return best;
}

// Names the first few, so that a message stays a sentence.
static const char *add_to_list(tb_arena *arena, const char *list, int count, const char *item)
{
    enum { MOST_NAMED = 5 };
    if (count >= MOST_NAMED)
        return count == MOST_NAMED ? tb_message(arena, "%s and others", list) : list;
    return count ? tb_format(arena, "%s, %s", list, item) : item;
}

static void find_unfairness(const tb_adventure *adventure, const tb_story_event *event, const tb_report *report)
{
    const tb_story *story = &adventure->story;
    const char *jobs = NULL;
    for (int job = 0, count = 0; job < story->job_ids.count; job++) {
        double best = best_chance(adventure, event, job);
        if (best < story->fair_rate - rounding)
            jobs = add_to_list(report->arena, jobs, count++,
                               tb_format(report->arena, "%s (%.3g%%)", story->job_ids.items[job], 100 * best));
    }
    if (jobs)
        tb_warn(report->arena, report->warnings, "no_fair_option", event->path,
                tb_message(report->arena,
                           "with starting abilities and flags, the best way here passes less than %.3g%% of the time "
                           "(fair_rate) for %s; add a way, or ease one",
                           100 * story->fair_rate, jobs));
}

static void find_certainty(const tb_adventure *adventure, const tb_story_option *option, const tb_report *report)
{
    const char *jobs = NULL;
    for (int job = 0, count = 0; job < adventure->story.job_ids.count; job++) {
        const tb_prospect *prospect = tb_prospect_of(adventure, job, option);
        if (prospect->is_known && !prospect->odds.is_estimate && prospect->odds.of[TB_FAILURE] == 0)
            jobs = add_to_list(report->arena, jobs, count++, adventure->story.job_ids.items[job]);
    }
    if (jobs)
        tb_warn(report->arena, report->warnings, "cannot_fail", option->path,
                tb_message(report->arena,
                           "with starting abilities and flags, this check cannot fail for %s; raise its difficulty if "
                           "the roll should matter",
                           jobs));
}

void tb_review_checks(const tb_adventure *adventure, const tb_report *report)
{
    const tb_story *story = &adventure->story;
    for (const tb_story_event *event = story->events; event < TB_END(story->events, story->event_ids.count); event++) {
        if (!event->is_reachable || !event->option_count) // one with no options is a bad ending, and meant to be
            continue;
        compare_options(adventure, event, report);
        find_unfairness(adventure, event, report);
        for (int i = 0; i < event->option_count; i++)
            find_certainty(adventure, &event->options[i], report);
    }
}
