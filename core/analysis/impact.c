// impact: what a patch moves. Each encounter is resolved in both versions of the game, and played only if the two
// fights differ. A mode is played too where it was asked for, or where the patch would otherwise go unseen: the mode
// itself has changed, or only it brings in what has.
//
// The gate errs towards failing. A sampled change is within the limit only if its whole interval is, and one that
// straddles the limit is played again with more trials, unless the request fixes them.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "measure/contrast.h"
#include "measure/paired.h"
#include "study/study.h"
#include "variant/game.h"

enum { BEFORE, AFTER, VERSIONS };
enum { MOST_NAMES = 2000, MOST_RETRIES = 3, RETRY_FACTOR = 4 };

typedef enum fight_status { CHANGED, UNTOUCHED, ADDED, REMOVED, BROKEN, REPAIRED } fight_status;
static const char *const status_names[] = {"changed", "untouched", "added", "removed", "broken", "repaired"};

typedef enum judgement { UNJUDGED, WITHIN, BEYOND, UNCERTAIN } judgement;
static const char *const judgement_names[] = {"", "within", "beyond", "uncertain"};

typedef struct version {
    const tb_value *scenario;
    tb_changes patch;        // none in a whole game, which takes it in once for all its fights
    const tb_value *patched; // which says what encounters and modes there are
} version;

typedef struct fight {
    const tb_encounter *encounter; // NULL in a scenario that has none
    const tb_value *mode;          // NULL for the request's own
    int position;
    fight_status status;
    tb_contrast contrast;
    const tb_value *error, *warnings;
} fight;

typedef struct impact_plan {
    tb_study *study;
    version versions[VERSIONS];
    double limit; // NaN without a gate
    bool has_patch, may_add_trials;
    tb_value *modes, *wanted_modes; // objects whose keys are names: all that may be played, and those that must be
    fight *fights;
    int count, touched;
} impact_plan;

static const tb_contrast unmeasured = {NAN, NAN, NAN, .interval = {NAN, NAN}};

static tb_changes changes_for(tb_arena *arena, const version *of, const fight *played)
{
    tb_changes changes = {TB_ARRAY(arena, tb_change, of->patch.count + 2), 0};
    if (played->encounter)
        changes.items[changes.count++] = played->encounter->change;
    if (played->mode)
        changes.items[changes.count++] = tb_mode_change(played->mode);
    for (int i = 0; i < of->patch.count; i++)
        changes.items[changes.count++] = of->patch.items[i];
    return changes;
}

static const tb_value *mode_in(const version *of, const char *name)
{
    const tb_value *mode = tb_get(tb_get(of->patched, "modes"), name);
    return mode && mode->type != TB_NULL ? mode : NULL;
}

static bool has_fight(const version *of, const fight *played)
{
    return (!played->encounter || tb_find_encounter(of->patched, played->encounter->id)) &&
           (!played->mode || mode_in(of, played->mode->text));
}

// One that cannot be resolved counts as changed, so that playing it brings out the reason.
static fight_status classify(const impact_plan *plan, const fight *played)
{
    if (!has_fight(&plan->versions[BEFORE], played))
        return ADDED;
    if (!has_fight(&plan->versions[AFTER], played))
        return REMOVED;
    tb_arena *arena = tb_arena_new();
    const tb_value *resolved[VERSIONS];
    for (int i = 0; i < VERSIONS; i++)
        resolved[i] = tb_resolve(arena, plan->versions[i].scenario, changes_for(arena, &plan->versions[i], played),
                                 &(tb_error){0});
    bool is_same = resolved[BEFORE] && resolved[AFTER] && tb_same_value(resolved[BEFORE], resolved[AFTER]);
    tb_arena_free(arena);
    return is_same ? UNTOUCHED : CHANGED;
}

static void add_fight(impact_plan *plan, fight added)
{
    added.position = plan->count;
    added.contrast = unmeasured;
    plan->touched += added.status != UNTOUCHED;
    *TB_PUSH(plan->study->arena, plan->fights, plan->count) = added;
}

static bool add_encounter(impact_plan *plan, const tb_encounter *encounter)
{
    fight plain = {.encounter = encounter};
    plain.status = classify(plan, &plain);
    add_fight(plan, plain);
    for (int i = 0; i < plan->modes->count; i++) {
        fight in_mode = {encounter, .mode = plan->modes->items[i]};
        bool is_wanted = tb_get(plan->wanted_modes, plan->modes->keys[i]) != NULL;
        if ((!is_wanted && plain.status != UNTOUCHED) ||
            (!has_fight(&plan->versions[BEFORE], &in_mode) && !has_fight(&plan->versions[AFTER], &in_mode)))
            continue;
        in_mode.status = classify(plan, &in_mode);
        if (is_wanted || in_mode.status != UNTOUCHED)
            add_fight(plan, in_mode);
    }
    return tb_may_continue(plan->study->runtime, plan->study->error) &&
           tb_require_rows(plan->study, plan->count, "encounters");
}

static void want_mode(impact_plan *plan, const char *name)
{
    tb_set(plan->study->arena, plan->wanted_modes, name, tb_null());
}

static void read_modes(impact_plan *plan, tb_field request)
{
    tb_arena *arena = request.arena;
    tb_field field = tb_member(request, "modes");
    plan->modes = tb_object(arena);
    plan->wanted_modes = tb_object(arena);
    if (tb_member(request, "mode").value) {
        if (field.value)
            tb_fail(field.error, "invalid_value", field.path, "give 'mode' or 'modes', not both");
        return;
    }
    bool wants_all = tb_field_is(field, TB_TEXT) && strcmp(field.value->text, "*") == 0;
    for (int i = AFTER; i >= BEFORE; i--) {
        const tb_value *modes = tb_get(plan->versions[i].patched, "modes");
        for (int j = 0; modes && modes->type == TB_OBJECT && j < modes->count; j++) {
            const char *name = modes->keys[j];
            const tb_value *other = mode_in(&plan->versions[!i], name);
            tb_set(arena, plan->modes, name, tb_text(arena, name));
            if (wants_all || !other || !tb_same_value(other, modes->items[j]))
                want_mode(plan, name);
        }
    }
    bool is_one = tb_field_is(field, TB_TEXT);
    int count = is_one ? !wants_all : tb_read_count(field, TB_LIST, MOST_NAMES);
    for (int i = 0; i < count; i++) {
        tb_field item = is_one ? field : tb_item(field, i);
        const char *name = tb_read_text(item, "");
        if (!tb_get(plan->modes, name))
            tb_fail_unknown(field.error, item.path, TB_PHRASE("mode"), name, plan->modes->keys, plan->modes->count);
        want_mode(plan, name);
    }
}

// Marks, by position, the encounters of each version that an id or a tag picks. It need be known to only one of them.
static void pick_encounters(const impact_plan *plan, tb_field name, bool *const picked[VERSIONS])
{
    tb_error errors[VERSIONS] = {0};
    for (int i = 0; i < VERSIONS; i++) {
        tb_encounters found =
            tb_read_encounters(plan->versions[i].patched, (tb_field){name.value, name.path, name.arena, &errors[i]});
        for (int j = 0; j < found.count; j++) {
            const tb_encounter *twin = tb_find_encounter(plan->versions[!i].patched, found.items[j].id);
            picked[i][found.items[j].position] = true;
            if (twin)
                picked[!i][twin->position] = true;
        }
    }
    if (tb_failed(&errors[BEFORE]) && tb_failed(&errors[AFTER]) && !tb_failed(name.error))
        *name.error = errors[AFTER];
}

static bool read_fights(impact_plan *plan, tb_field request)
{
    tb_field names = tb_member(request, "encounters");
    tb_encounters all[VERSIONS];
    tb_error has_none = {0};
    bool *picked[VERSIONS];
    for (int i = 0; i < VERSIONS; i++) {
        all[i] = tb_read_encounters(plan->versions[i].patched, (tb_field){NULL, "", request.arena, &has_none});
        picked[i] = TB_ARRAY(request.arena, bool, all[i].count);
    }
    if (!all[BEFORE].count != !all[AFTER].count)
        return tb_fail(request.error, "invalid_value", tb_member(request, "before").value ? "before" : "patch",
                       "only one of the two versions has encounters, so there is nothing to compare");
    if (all[AFTER].count == 0 && !names.value)
        return add_encounter(plan, NULL);
    if (tb_chosen_encounter(plan->study->scenario)) {
        tb_encounters chosen = tb_study_encounters(plan->study, request);
        return chosen.count && add_encounter(plan, chosen.items);
    }
    int count = tb_field_is(names, TB_LIST) ? tb_read_count(names, TB_LIST, MOST_NAMES) : 0;
    for (int i = 0; i < count || i == 0; i++)
        if (!count || tb_require(tb_item(names, i), TB_PHRASE("text")))
            pick_encounters(plan, count ? tb_item(names, i) : names, picked);
    for (int i = AFTER; i >= BEFORE && !tb_failed(request.error); i--) {
        for (const tb_encounter *each = all[i].items; each < TB_END(all[i].items, all[i].count); each++) {
            bool is_listed = i == BEFORE && tb_find_encounter(plan->versions[AFTER].patched, each->id);
            if (picked[i][each->position] && !is_listed && !add_encounter(plan, each))
                return false;
        }
    }
    return !tb_failed(request.error);
}

static bool read_versions(impact_plan *plan, tb_field request)
{
    tb_study *study = plan->study;
    tb_field patch = tb_member(request, "patch"), before = tb_member(request, "before");
    version *after = &plan->versions[AFTER];
    plan->versions[BEFORE] = *after = (version){study->scenario, .patched = study->scenario};
    if (patch.value && before.value)
        return tb_fail(study->error, "invalid_value", before.path, "give 'patch' or 'before', not both");
    if (before.value) {
        if (!tb_field_is(before, TB_OBJECT))
            return tb_field_fail(before, TB_PHRASE("the scenario as it was"));
        if (!tb_study_open_game(study, request, before, &plan->versions[BEFORE].scenario))
            return false;
        plan->versions[BEFORE].patched = plan->versions[BEFORE].scenario;
        return true;
    }
    if (!tb_field_is(patch, TB_OBJECT) || patch.value->count == 0)
        return tb_field_fail(patch, TB_PHRASE("one or more changes, such as {\"enemy.hp\": 120}, or else 'before'"));
    after->patch = tb_read_changes(study->scenario, patch);
    tb_require_new_units_named(request, study->scenario, after->patch);
    after->patched = tb_edit_game(study->arena, study->scenario, after->patch, study->error);
    plan->has_patch = true;
    if (tb_failed(study->error) || !tb_is_game(after->patched))
        return !tb_failed(study->error);
    *after = (version){after->patched, .patched = after->patched};
    tb_value *warnings = tb_list(study->arena);
    bool is_sound = tb_review_game(study->arena, after->patched, warnings, study->error);
    tb_study_add_warnings(study, warnings);
    return is_sound;
}

// Any fight that compiles will do to check the request against. If none does, the request is refused.
static bool open_any_fight(impact_plan *plan)
{
    tb_study *study = plan->study;
    tb_error first = {0};
    tb_field everything = {NULL, "", study->arena, study->error};
    for (int i = 0; i < plan->count && tb_may_continue(study->runtime, study->error); i++) {
        fight tried = plan->fights[i];
        if (!has_fight(&(version){.patched = study->scenario}, &tried)) // it is in the other version alone
            tried =
                (fight){.encounter = tried.encounter ? tb_read_encounters(study->scenario, everything).items : NULL};
        tb_changes changes = changes_for(study->arena, &(version){0}, &tried);
        if (tb_probe_move(&study->probe, changes, i == 0 ? &first : &(tb_error){0}))
            return tb_study_open(study, changes);
    }
    if (!tb_failed(study->error))
        *study->error = first;
    return false;
}

static void *read_impact(tb_study *study, tb_field request)
{
    impact_plan *plan = TB_NEW(study->arena, impact_plan);
    tb_field limit = tb_member(request, "max_change");
    plan->study = study;
    plan->limit = tb_read_number(limit, 0, DBL_MAX, NAN);
    plan->may_add_trials =
        !tb_member(request, "trials").value && study->settings.precision == 0 && !study->settings.script;
    if (tb_failed(study->error) || !read_versions(plan, request))
        return NULL;
    read_modes(plan, request);
    if (tb_failed(study->error) || !read_fights(plan, request) || !open_any_fight(plan))
        return NULL;
    if (study->metric_kind != TB_MEASURE_MEAN && plan->limit >= 1)
        tb_fail(study->error, "invalid_value", limit.path,
                "rates are fractions, so every patch would pass; give a limit under 1: 0.05 is five points");
    else
        tb_study_expect_runs(study, fmax(1, VERSIONS * plan->touched));
    return plan;
}

static bool is_past(double change, double limit)
{
    return change > limit && tb_exactly_apart(change, limit);
}

// A metric that only one version gives, such as the turns to win a fight that can no longer be won, has moved too far.
static judgement judge(const tb_contrast *contrast, double limit)
{
    if (isnan(limit) || (isnan(contrast->before) && isnan(contrast->after)))
        return UNJUDGED;
    tb_interval interval = contrast->interval;
    if (isnan(contrast->change) || is_past(interval.low, limit) || is_past(-interval.high, limit))
        return BEYOND;
    bool reaches_past = is_past(fmax(fabs(contrast->change), fmax(interval.high, -interval.low)), limit);
    return reaches_past || isnan(interval.low) ? UNCERTAIN : WITHIN;
}

// Whether a failure is the request's as a whole, and not that of one fight.
static bool ends_the_run(const tb_error *error)
{
    return tb_failed_with(error, TB_ERROR_STOPPED) || tb_failed_with(error, TB_ERROR_NOT_EXACT) ||
           tb_failed_with(error, TB_ERROR_USE_A_JOB) || tb_failed_with(error, "unread_path") ||
           strcmp(error->path, "precision") == 0 || strcmp(error->path, "trials") == 0;
}

// Moves the workplace's failure into the fight, unless it ends the run.
static bool keep_error(const impact_plan *plan, fight *played, fight_status status, tb_workplace at)
{
    if (ends_the_run(at.error))
        return false;
    const char *path = at.error->path;
    if (status == REPAIRED && !plan->has_patch && strncmp(path, "scenario", strlen("scenario")) == 0)
        path = tb_format(at.arena, "before%s", path + strlen("scenario"));
    tb_value *error = tb_object(at.arena);
    tb_put(at.arena, error, "code", tb_text(at.arena, at.error->code));
    tb_put(at.arena, error, "path", tb_text(at.arena, path));
    tb_put(at.arena, error, "detail", tb_text(at.arena, at.error->message));
    played->status = status;
    played->error = error;
    *at.error = (tb_error){0};
    return true;
}

static void keep_warnings(fight *played, const tb_contrasting *run, tb_arena *arena)
{
    tb_value *warnings = tb_list(arena);
    tb_write_result(arena, run->probes[AFTER].model, &run->outcomes[AFTER], tb_object(arena), warnings);
    played->warnings = warnings;
}

static bool move_to(const impact_plan *plan, const fight *played, tb_contrasting *run, int which, tb_workplace at)
{
    const version *of = &plan->versions[which];
    run->probes[which].scenario = of->scenario;
    run->probes[which].options = plan->study->probe.options;
    return tb_probe_move(&run->probes[which], changes_for(at.arena, of, played), at.error);
}

// For a fight that has nothing to be compared with.
static bool play_after(const impact_plan *plan, fight *played, tb_contrasting *run, tb_workplace at)
{
    tb_outcome *outcome = &run->outcomes[AFTER];
    played->contrast = unmeasured;
    if (!move_to(plan, played, run, AFTER, at) ||
        !tb_measure_variant(&run->probes[AFTER], &plan->study->settings, at, outcome))
        return keep_error(plan, played, BROKEN, at);
    played->contrast.after = outcome->metric.mean;
    played->contrast.method = outcome->method;
    played->contrast.trials = outcome->trials;
    keep_warnings(played, run, at.arena);
    return true;
}

static bool play_both(const impact_plan *plan, fight *played, tb_contrasting *run, tb_workplace at)
{
    if (!move_to(plan, played, run, BEFORE, at) || !move_to(plan, played, run, AFTER, at))
        return false;
    if (tb_play_alike(run->probes[BEFORE].model, run->probes[AFTER].model, at.arena)) {
        played->status = UNTOUCHED;
        return true;
    }
    tb_settings settings = plan->study->settings;
    for (int retries = 0; tb_measure_contrasts(run, 1, &settings, at, &played->contrast); retries++) {
        if (!plan->may_add_trials || retries == MOST_RETRIES || judge(&played->contrast, plan->limit) != UNCERTAIN) {
            keep_warnings(played, run, at.arena);
            return true;
        }
        settings.method = TB_METHOD_SAMPLED;
        settings.trials *= RETRY_FACTOR;
        settings.weight = 0;
        run->is_solved = false;
    }
    return false;
}

// If the pair fails and the later version plays by itself, the fault was the earlier one's.
static bool play_fight(void *context, tb_work_item *task, tb_workplace at)
{
    const impact_plan *plan = context;
    fight *played = task->result = TB_NEW(at.arena, fight);
    *played = plan->fights[task->index];
    if (played->status == UNTOUCHED || played->status == REMOVED)
        return true;
    tb_contrasting run = {0};
    bool going = played->status == ADDED
                     ? play_after(plan, played, &run, at)
                     : play_both(plan, played, &run, at) ||
                           (keep_error(plan, played, REPAIRED, at) && play_after(plan, played, &run, at));
    tb_contrasting_close(&run);
    return going;
}

static const tb_value *write_position(tb_arena *arena, const fight *played)
{
    tb_value *at = tb_object(arena);
    if (played->encounter)
        tb_put(arena, at, "encounter", tb_text(arena, played->encounter->id));
    if (played->mode)
        tb_put(arena, at, "mode", played->mode);
    return at;
}

static bool take_fight(void *context, int64_t index, void *result, tb_arena *scratch)
{
    impact_plan *plan = context;
    tb_study *study = plan->study;
    fight *played = &plan->fights[index];
    *played = *(const fight *)result;
    played->error = played->error ? tb_copy_deep(study->arena, played->error) : NULL;
    study->place = played->encounter ? write_position(scratch, played) : NULL;
    tb_study_add_warnings(study, played->warnings);
    if (played->status == CHANGED && isnan(played->contrast.change))
        tb_study_warn(study, "metric_missing", "metric",
                      TB_PHRASE("no trial gives the metric in one version or both, so its change is unknown"));
    study->place = played->warnings = NULL;
    return true;
}

// Largest first, then those that have no change to show, and last the untouched.
static double size_of(const fight *played)
{
    if (played->status == UNTOUCHED)
        return -2;
    return isnan(played->contrast.change) ? -1 : fabs(played->contrast.change);
}

static int by_size(const void *left_fight, const void *right_fight)
{
    const fight *left = left_fight, *right = right_fight;
    int order = (size_of(left) < size_of(right)) - (size_of(left) > size_of(right));
    return order ? order : left->position - right->position;
}

static const tb_value *write_row(const impact_plan *plan, const fight *played, judgement judged)
{
    tb_arena *arena = plan->study->arena;
    const tb_contrast *contrast = &played->contrast;
    tb_value *row = tb_object(arena);
    tb_put(arena, row, "at", write_position(arena, played));
    tb_put(arena, row, "status", tb_text(arena, status_names[played->status]));
    tb_put(arena, row, "before", tb_number(arena, contrast->before));
    tb_put(arena, row, "after", tb_number(arena, contrast->after));
    tb_put(arena, row, "change", tb_number(arena, played->status == UNTOUCHED ? 0 : contrast->change));
    if (contrast->trials > 0 && played->status == CHANGED) {
        tb_put(arena, row, "interval", tb_write_interval(arena, contrast->interval));
        tb_put(arena, row, "significant", tb_boolean(contrast->interval.low > 0 || contrast->interval.high < 0));
    }
    if (contrast->method != TB_METHOD_AUTO)
        tb_put(arena, row, "method", tb_text(arena, tb_method_name(contrast->method)));
    if (contrast->trials > 0)
        tb_put(arena, row, "trials", tb_number(arena, contrast->trials));
    if (judged != UNJUDGED)
        tb_put(arena, row, "check", tb_text(arena, judgement_names[judged]));
    if (played->error)
        tb_put(arena, row, "error", played->error);
    return row;
}

static bool run_impact(tb_study *study, void *data, tb_value *answer)
{
    impact_plan *plan = data;
    tb_arena *arena = study->arena;
    if (!tb_execute_contrasts((tb_workload){plan, 0, plan->count, play_fight, .take = take_fight}, &study->settings,
                              tb_study_workplace(study, arena)))
        return false;
    qsort(plan->fights, (size_t)plan->count, sizeof *plan->fights, by_size);
    tb_value *rows = tb_list(arena);
    int counts[TB_COUNT(status_names)] = {0}, judged[TB_COUNT(judgement_names)] = {0};
    for (const fight *played = plan->fights; played < TB_END(plan->fights, plan->count); played++) {
        judgement found = played->status == CHANGED ? judge(&played->contrast, plan->limit) : UNJUDGED;
        counts[played->status]++;
        judged[found]++;
        tb_append(arena, rows, write_row(plan, played, found));
    }
    bool is_untouched = counts[UNTOUCHED] == plan->count;
    if (is_untouched && plan->has_patch)
        tb_study_warn(
            study, "patch_touches_nothing", "patch",
            TB_PHRASE(
                "no fight is changed by this patch: its values stand already, or none of these fights uses them"));

    // Something must have been shown to hold: a change within the limit, or a fight that is as it was.
    bool has_evidence = judged[WITHIN] > 0 || (counts[UNTOUCHED] > 0 && counts[CHANGED] + counts[REPAIRED] == 0);
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    if (!isnan(plan->limit))
        tb_put(arena, answer, "max_change", tb_number(arena, plan->limit));
    if (!isnan(plan->limit) || counts[BROKEN])
        tb_put(arena, answer, "passed",
               tb_boolean(has_evidence && counts[BROKEN] + judged[BEYOND] + judged[UNCERTAIN] == 0));
    tb_put(arena, answer, "compared", tb_number(arena, counts[CHANGED]));
    tb_put(arena, answer, "untouched", tb_number(arena, counts[UNTOUCHED]));
    tb_value *others = tb_list(arena);
    for (int i = 0; i < plan->modes->count; i++)
        if (counts[CHANGED] && !tb_get(plan->wanted_modes, plan->modes->keys[i]))
            tb_append(arena, others, plan->modes->items[i]);
    tb_put(arena, answer, "unchecked_modes", others);
    tb_put(arena, answer, "rows", rows);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "patch", "before", "max_change", "encounters", "modes", NULL};
const tb_analysis tb_impact = {"impact", fields, read_impact, run_impact, NULL};
