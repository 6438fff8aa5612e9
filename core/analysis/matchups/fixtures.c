// Each fight is a variant of the scenario with two fighters seated in it, so its errors and warnings are moved back to
// where the request lists them.
#include "analysis/matchups/fixtures.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// `auto` asks early, and then now and again, whether it can afford exact answers.
enum { FIRST_REVIEW = 16, FIGHTS_BETWEEN_REVIEWS = 256 };

// About what one sampled trial of a duel costs, in the steps that exact work is counted in.
static const double work_of_a_trial = 20, far_quicker = 8;

typedef struct pairing {
    const tb_fighter *player, *enemy;
} pairing;

typedef struct season {
    tb_study *study;
    tb_fixtures *fixtures;
    int played;
    double work; // of the exact answers so far
    bool is_too_dear;
} season;

static int fixture_count(const tb_fixtures *fixtures)
{
    return fixtures->players.count * fixtures->enemies.count;
}

static pairing pairing_at(const tb_fixtures *fixtures, int index)
{
    int columns = fixtures->enemies.count;
    return (pairing){&fixtures->players.items[index / columns], &fixtures->enemies.items[index % columns]};
}

static tb_changes seat(tb_arena *arena, pairing pair)
{
    tb_change *changes = TB_ARRAY(arena, tb_change, 2);
    changes[0] = (tb_change){&pair.player->as_player, .value = pair.player->side};
    changes[1] = (tb_change){&pair.enemy->as_enemy, .value = pair.enemy->side};
    return (tb_changes){changes, 2};
}

// A model knows its sides as parts of the scenario, but the request has them in its lists.
static const char *path_in_request(tb_arena *arena, pairing pair, const char *path)
{
    const tb_place *places[] = {&pair.player->as_player, &pair.enemy->as_enemy};
    for (int i = 0; i < TB_COUNT(places); i++) {
        const char *side = tb_format(arena, "scenario.%s", places[i]->text);
        size_t length = strlen(side);
        if (strncmp(path, side, length) == 0 && (path[length] == '.' || path[length] == '\0'))
            return tb_format(arena, "%s%s", places[i]->field, path + length);
    }
    return path;
}

static bool relocate_failure(tb_arena *arena, pairing pair, tb_error *error)
{
    tb_error cause = *error;
    *error = (tb_error){0};
    return tb_fail(error, cause.code, path_in_request(arena, pair, cause.path), "%s", cause.message);
}

static bool has_key(const tb_value *block, const char *key)
{
    for (int i = 0; i < block->count; i++)
        if (tb_same_name(block->keys[i], key))
            return true;
    return false;
}

// Of a team: whether every member has.
static bool has_stat(const tb_fighter *fighter, const char *stat)
{
    for (int i = 0; i < fighter->members->count; i++)
        if (!has_key(fighter->members->items[i], stat))
            return false;
    return true;
}

static bool some_fighter_lacks(tb_fighters fighters, const char *stat)
{
    for (int i = 0; i < fighters.count; i++)
        if (!has_stat(&fighters.items[i], stat))
            return true;
    return false;
}

// A default that both of one pair override is still read in the fights of those who lack it.
static void excuse_overridden_defaults(tb_study *study, const tb_fixtures *fixtures, pairing pair)
{
    for (tb_change *change = study->set.items; change < TB_END(study->set.items, study->set.count); change++) {
        const tb_place *place = change->place;
        if (place->depth != 3 || strncmp(place->text, "rules.defaults.", strlen("rules.defaults.")) != 0)
            continue;
        const char *stat = place->steps[2].key;
        change->serves_variants =
            stat && has_stat(pair.player, stat) && has_stat(pair.enemy, stat) &&
            (some_fighter_lacks(fixtures->players, stat) || some_fighter_lacks(fixtures->enemies, stat));
    }
}

// Nothing can stop this while a job is being submitted, so it ends after a second or so of compiling. A fault in a
// later fighter is then found when its fight is played.
bool tb_check_fixtures(tb_study *study, const tb_fixtures *fixtures)
{
    tb_fighters players = fixtures->players, enemies = fixtures->enemies;
    double bytes_left = 200e6;
    for (int i = 0; (i < players.count || i < enemies.count) && bytes_left > 0; i++) {
        pairing pair = {&players.items[i % players.count], &enemies.items[i % enemies.count]};
        excuse_overridden_defaults(study, fixtures, pair);
        if (!tb_may_continue(study->runtime, study->error) || !tb_study_open(study, seat(study->arena, pair)))
            return relocate_failure(study->arena, pair, study->error);
        bytes_left -= (double)study->probe.model->program_bytes;
    }
    return true;
}

// A round robin adds fights together, and the intervals of such sums need each fight to have luck of its own.
static uint64_t seed_for(const season *play, pairing pair)
{
    uint64_t seed = play->study->settings.seed;
    if (!play->fixtures->round_robin)
        return seed;
    return tb_derive_seed(tb_derive_seed(tb_derive_seed(seed, pair.player->name), "against"), pair.enemy->name);
}

static void describe_fight(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    const season *play = context;
    pairing pair = pairing_at(play->fixtures, (int)index);
    group->changes[0] = seat(arena, pair);
    group->is_written[0] = true; // for its warnings
    group->settings.seed = seed_for(play, pair);
}

static bool names_action(const tb_value *policy, const char *action)
{
    for (int i = 0; i < policy->count; i++)
        if ((policy->type == TB_OBJECT && strcmp(policy->keys[i], action) == 0) ||
            names_action(policy->items[i], action))
            return true;
    return policy->type == TB_TEXT && strcmp(policy->text, action) == 0;
}

static bool uses(const tb_value *block, const char *action)
{
    for (int i = 0; i < block->count; i++)
        if (tb_same_name(block->keys[i], "policy") && names_action(block->items[i], action))
            return true;
    return strcmp(action, "attack") == 0 && !has_key(block, "policy");
}

static bool some_fighter_uses(tb_fighters fighters, const char *action)
{
    for (int i = 0; i < fighters.count; i++)
        for (int j = 0; j < fighters.items[i].members->count; j++)
            if (uses(fighters.items[i].members->items[j], action))
                return true;
    return false;
}

// The paths of the actions that some fighter uses. That one pair does not is no cause for a warning.
static tb_value *list_actions_in_use(tb_arena *arena, const tb_study *study, const tb_fixtures *fixtures)
{
    tb_value *paths = tb_object(arena);
    const tb_value *actions = tb_get(study->scenario, "actions");
    for (int i = 0; actions && actions->type == TB_OBJECT && i < actions->count; i++)
        if (some_fighter_uses(fixtures->players, actions->keys[i]) ||
            some_fighter_uses(fixtures->enemies, actions->keys[i]))
            tb_put(arena, paths, tb_path_key(arena, "scenario.actions", actions->keys[i]), actions->items[i]);
    return paths;
}

static void gather_warnings(tb_study *study, pairing pair, const tb_value *in_use, const tb_value *warnings,
                            tb_arena *arena)
{
    tb_value *moved = tb_list(arena);
    for (int i = 0; i < warnings->count; i++) {
        const tb_value *warning = warnings->items[i];
        if (strcmp(tb_get(warning, "code")->text, "unused_action") == 0 &&
            tb_get(in_use, tb_get(warning, "path")->text))
            continue;
        tb_warn(arena, moved, tb_get(warning, "code")->text,
                path_in_request(arena, pair, tb_get(warning, "path")->text),
                tb_message(arena, "%s (%s against %s)", tb_message_of(tb_get(warning, "message")), pair.player->name,
                           pair.enemy->name));
    }
    tb_study_add_warnings(study, moved);
}

static bool record_fight(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    season *play = context;
    tb_study *study = play->study;
    tb_fixtures *fixtures = play->fixtures;
    const tb_figure *figures = measured->outcome.figures;
    fixtures->results[index] = (tb_fixture){figures[0].mean, figures[fixtures->losses].mean};
    gather_warnings(study, pairing_at(fixtures, (int)index), fixtures->actions_in_use, measured->warnings, scratch);
    play->work += measured->outcome.work;
    double work_each = play->work / ++play->played;
    bool reviews = play->played % FIGHTS_BETWEEN_REVIEWS == FIRST_REVIEW;
    double work_left = reviews ? work_each * (fixture_count(fixtures) - play->played) : 0;
    bool sampling_is_quicker = work_each > work_of_a_trial * study->settings.trials;
    bool is_far_quicker = work_each > far_quicker * work_of_a_trial * study->settings.allowance.trials;
    bool is_overspent = is_far_quicker && work_left > 0 && play->work + work_left > TB_SPARE_WORK;
    play->is_too_dear = sampling_is_quicker && !tb_study_can_afford(study, is_overspent ? INFINITY : work_left);
    return !play->is_too_dear;
}

// Every fight needs the same trials, so `precision` is met for the hardest rate of all, a half.
static bool play_all(tb_study *study, void *data)
{
    tb_fixtures *fixtures = data;
    tb_settings *settings = &study->settings;
    bool exact = settings->method == TB_METHOD_EXACT;
    if (!exact && settings->precision > 0 &&
        !tb_accept_trials(settings, tb_trials_for_rate(0.5, settings->precision), study->error))
        return false;
    // A roster's fights differ widely, so one may take more than an equal share. The reviews watch the total.
    settings->allowance.work = fmax(settings->allowance.work, TB_SPARE_WORK / 6 / (1 + study->other_rows));
    fixtures->trials = exact ? 0 : settings->trials;
    season play = {study, fixtures, .played = 0};
    tb_variants fights = {
        &play, 0, fixture_count(fixtures), describe_fight, record_fight, .first_window = exact ? FIRST_REVIEW : 0};
    if (tb_study_measure(study, fights))
        return true;
    return !play.is_too_dear && relocate_failure(study->arena, pairing_at(fixtures, play.played), study->error);
}

bool tb_play_fixtures(tb_study *study, tb_fixtures *fixtures)
{
    fixtures->actions_in_use = list_actions_in_use(study->arena, study, fixtures);
    fixtures->losses = tb_find_metric(study->probe.model, "loss_rate", "", study->error);
    fixtures->results = TB_ARRAY(study->arena, tb_fixture, fixture_count(fixtures));
    return tb_study_attempt(study, play_all, fixtures);
}
