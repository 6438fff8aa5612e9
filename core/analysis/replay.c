// replay: one trial of a sampled run, told event by event.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "search/trial_search.h"
#include "study/study.h"

typedef enum wanted { WIN, LOSS, SHORTEST, LONGEST, BY_NUMBER } wanted;
static const char *const wanted_names[] = {"win", "loss", "shortest", "longest", NULL};

typedef struct replay_plan {
    wanted find;
    uint64_t trial;
    tb_trial_search search;
} replay_plan;

static int metric_named(const tb_model *model, const char *name)
{
    tb_error unknown = {0};
    return tb_find_metric(model, name, "", &unknown);
}

// A game with no loss_rate has no draws or timeouts either, so whatever is not won is lost.
static void plan_search(tb_study *study, wanted find, tb_trial_search *search)
{
    *search = (tb_trial_search){
        .seed = study->settings.seed, .trials = (uint64_t)study->settings.trials, .sign = 1, .enough = 1};
    if (find == WIN)
        return;
    search->measure = metric_named(study->probe.model, find == LOSS ? "loss_rate" : "avg_turns");
    if (find != LOSS) {
        search->sign = find == LONGEST ? 1 : -1;
        search->enough = INFINITY;
    } else if (search->measure < 0) {
        *search = (tb_trial_search){.seed = search->seed, .trials = search->trials, .sign = -1, .enough = 0};
    }
    if (search->measure < 0)
        tb_fail(study->error, "invalid_value", "find",
                "this kind of game counts no turns; find a \"win\" or a \"loss\", or give 'trial'");
}

static void check_settings(const tb_study *study)
{
    if (study->settings.method == TB_METHOD_EXACT || study->settings.method == TB_METHOD_CLASSIC)
        tb_fail(study->error, "invalid_value", "method",
                "a replay shows a trial of the \"sampled\" method; leave 'method' out");
    if (study->settings.precision > 0)
        tb_fail(study->error, "invalid_value", "precision",
                "a replay measures nothing; give 'trials' for the number of trials that 'find' looks through");
}

static void *read_replay(tb_study *study, tb_field request)
{
    replay_plan *plan = TB_NEW(study->arena, replay_plan);
    plan->find = (wanted)tb_read_choice(tb_member(request, "find"), wanted_names, BY_NUMBER);
    plan->trial = (uint64_t)tb_read_whole(tb_member(request, "trial"), 0, TB_MOST_TRIALS - 1, 0);
    if (plan->find != BY_NUMBER && tb_member(request, "trial").value)
        tb_fail(study->error, "invalid_value", "find", "'find' chooses the trial; give it or 'trial', not both");
    check_settings(study);
    study->settings.method = TB_METHOD_SAMPLED;
    study->probe.options.replay = plan->find == BY_NUMBER; // a search runs faster without it
    if (!tb_study_open(study, (tb_changes){0}))
        return plan;
    if (tb_model_learns(study->probe.model))
        tb_study_guess_runs(study, 1);
    if (plan->find == BY_NUMBER)
        return plan;
    plan_search(study, plan->find, &plan->search);
    if (plan->find == SHORTEST || plan->find == LONGEST) // the others may end at once, however many trials they have
        tb_study_expect_runs(study, 1);
    return plan;
}

static bool fail_not_found(const tb_study *study, wanted find)
{
    if (find > LOSS)
        return tb_fail(
            study->error, "no_such_trial", "find",
            "no count of turns was found in %.0f trials; raise 'trials', or see from evaluate whether one can happen",
            study->settings.trials);
    return tb_fail(study->error, "no_such_trial", "find",
                   find == LOSS
                       ? "no loss was found in %.0f trials; raise 'trials', or see from evaluate whether one can happen"
                       : "no win was found in %.0f trials; raise 'trials', or see from evaluate whether one can happen",
                   study->settings.trials);
}

static bool prepare(tb_study *study)
{
    tb_workplace at = tb_study_workplace(study, study->arena);
    return tb_seat_player(&study->probe, 0, &study->settings, at) &&
           tb_probe_prepare(&study->probe, at.runtime, at.error);
}

static bool find_trial(tb_study *study, replay_plan *plan)
{
    tb_probe *probe = &study->probe;
    if (!prepare(study))
        return false;
    plan->search.probe = probe;
    tb_found_trial best;
    if (!tb_search_trials(&plan->search, tb_study_workplace(study, study->arena), &best))
        return false;
    if (isfinite(plan->search.enough) ? best.score < plan->search.enough : isinf(best.score))
        return fail_not_found(study, plan->find);
    plan->trial = best.trial;
    tb_probe_close(probe);
    probe->options.replay = true;
    return tb_probe_move(probe, (tb_changes){0}, study->error);
}

static bool run_replay(tb_study *study, void *data, tb_value *answer)
{
    replay_plan *plan = data;
    if ((plan->find != BY_NUMBER && !find_trial(study, plan)) || !prepare(study))
        return false;
    tb_put(study->arena, answer, "trial", tb_number(study->arena, (double)plan->trial));
    tb_report report = {.trials = 1, .arena = study->arena, .fields = answer, .warnings = tb_list(study->arena)};
    if (!tb_model_replay(study->probe.model, study->settings.seed, plan->trial, study->runtime, &report, study->error))
        return false;
    tb_study_add_warnings(study, study->probe.model->warnings);
    tb_study_add_warnings(study, report.warnings);
    return true;
}

// A search keeps only a checkpoint, which resumes it but cannot be shared.
static void cut_replay(tb_study *study, void *plan, tb_cutting *cutting)
{
    (void)study, (void)plan;
    cutting->workers = 1;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "trial", "find", NULL};
const tb_analysis tb_replay = {"replay", fields, read_replay, run_replay, cut_replay};
