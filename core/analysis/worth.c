// worth: restricted play (Jaffe et al., AIIDE 2012). Each encounter is played as it stands, and again without each of
// the player's actions and each case of `without`. What is not in an encounter is worth 0 there, and is not played.
//
// Encounters share a seed, so their errors may be correlated. The interval of a mean over them is therefore the mean of
// their intervals, which holds however they are.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/contrast.h"
#include "study/axis.h"
#include "variant/game.h"

enum { MOST_CASES = 100 };

// Uses are counted only to tell an action that is never chosen from one that does just what its stand-in would.
enum { MOST_TRIALS_COUNTED = 1000 };

// As fractions: of 1 for a rate, and for any other metric of its value with nothing banned.
static const double harm = 0.01, use = 0.02, use_in_one = 0.1, need = 0.2, need_in_one = 0.5;

typedef struct price {
    const char *name;
    int item; // the number of a case, or -1 for an action
    tb_changes changes;
    bool is_used;
    tb_contrast contrast;
} price;

typedef struct fight_prices {
    price *items;
    int count;
    tb_value *warnings;
} fight_prices;

// A mean of what is gained by having something, so that more is better whatever the metric.
typedef struct gain {
    double sum, low, high, scale, count;
} gain;

typedef struct priced {
    const char *name;
    int position;
    bool is_case, is_used, is_sampled;
    bool is_priceless; // some fight gives the metric only with it, or only without
    gain total;        // its count is of the encounters that are left out, until the end
    double surest;     // the highest low end of its gain in one encounter, over the scale there
    tb_value *encounters;
} priced;

typedef struct worth_plan {
    tb_study *study;
    tb_encounters encounters;
    int fight_count;
    price *cases;
    int case_count;
    double direction; // 1 if more of the metric is better, and -1 if less

    tb_texts action_names;
    priced *items; // the cases, then the actions by their number among the names
    int count;
    double rows;
} worth_plan;

static tb_changes changes_for(const worth_plan *plan, int64_t fight, tb_changes more, tb_arena *arena)
{
    tb_changes changes = {TB_ARRAY(arena, tb_change, more.count + 1), 0};
    if (plan->encounters.count)
        changes.items[changes.count++] = plan->encounters.items[fight].change;
    for (int i = 0; i < more.count; i++)
        changes.items[changes.count++] = more.items[i];
    return changes;
}

static void read_cases(worth_plan *plan, tb_field request)
{
    tb_field cases = tb_member(request, "without");
    tb_texts names = {.arena = cases.arena};
    plan->case_count = tb_read_count(cases, TB_LIST, MOST_CASES);
    plan->cases = TB_ARRAY(cases.arena, price, plan->case_count);
    for (int i = 0; i < plan->case_count && !tb_failed(cases.error); i++) {
        tb_field field = tb_item(cases, i);
        if (!tb_require(field, TB_PHRASE("{name, set}")) ||
            !tb_read_object(field, (const char *const[]){"name", "set", NULL}))
            return;
        tb_field set = tb_member(field, "set");
        const char *name = tb_read_case_name(tb_member(field, "name"), &names);
        plan->cases[i] = (price){name, i, .changes = tb_read_changes(plan->study->scenario, set)};
        tb_require_new_units_named(request, plan->study->scenario, plan->cases[i].changes);
        if (plan->cases[i].changes.count == 0)
            tb_field_fail(set, TB_PHRASE("the changes that take it away, such as {\"player.atk\": 8}"));
    }
}

static double read_direction(tb_field better, const char *metric)
{
    static const char *const costs[] = {"loss_rate", "draw_rate",        "fled_rate", "timeout_rate",
                                        "avg_turns", "avg_turns_to_win", NULL};
    return tb_read_choice(better, (const char *const[]){"higher", "lower", NULL}, tb_is_listed(costs, metric)) ? -1 : 1;
}

static void *read_worth(tb_study *study, tb_field request)
{
    worth_plan *plan = TB_NEW(study->arena, worth_plan);
    *plan = (worth_plan){study, .action_names.arena = study->arena};
    plan->direction = read_direction(tb_member(request, "better"), study->settings.metric);
    if (tb_member((tb_field){study->scenario, "", study->arena, study->error}, "encounters").value ||
        tb_member(request, "encounters").value)
        plan->encounters = tb_study_encounters(study, request);
    plan->fight_count = plan->encounters.count ? plan->encounters.count : 1;
    read_cases(plan, request);
    if (tb_failed(study->error) || !tb_study_open(study, changes_for(plan, 0, (tb_changes){0}, study->arena)))
        return NULL;
    bool can_ban = tb_schema_of(study->scenario)->bans && !study->settings.script;
    if (!can_ban && plan->case_count == 0) {
        tb_fail(study->error, "missing_field", "without",
                "there are no actions to ban here; give 'without', a list of {name, set} to put a price on");
        return NULL;
    }
    double rows = plan->fight_count * (double)(plan->case_count + study->probe.model->player_action_count);
    if (tb_require_rows(study, rows, "encounters"))
        tb_study_expect_runs(study, rows + plan->fight_count);
    return plan;
}

// The ban joins any that the fight has already.
static tb_changes ban_of(const worth_plan *plan, const tb_model *model, const char *name, tb_workplace at)
{
    const char *path = tb_schema_of(model->scenario)->bans;
    tb_field field = {NULL, "scenario", at.arena, at.error};
    const tb_place *in_fight = tb_find_place(model->scenario, path, field);
    const tb_value *earlier = in_fight ? in_fight->value : NULL;
    tb_value *names = earlier && earlier->type == TB_LIST ? tb_copy_shallow(at.arena, earlier) : tb_list(at.arena);
    tb_append(at.arena, names, tb_text(at.arena, name));
    tb_change *change = TB_NEW(at.arena, tb_change);
    *change = (tb_change){tb_find_place(plan->study->scenario, path, field), .value = names};
    return (tb_changes){change, 1};
}

// The report of each action's uses, which costs a run of its own, so it is asked for only when a ban changes nothing.
static const tb_value *count_uses(const worth_plan *plan, const tb_probe *plain, const tb_contrast *like,
                                  tb_workplace at)
{
    tb_probe probe = {.scenario = plain->scenario, .options = {.detail = true, .only_uses = like->trials > 0}};
    tb_settings settings = plan->study->settings;
    settings.method = like->trials > 0 ? TB_METHOD_SAMPLED : TB_METHOD_AUTO;
    settings.trials = fmin(like->trials > 0 ? like->trials : settings.trials, MOST_TRIALS_COUNTED);
    settings.precision = settings.weight = 0;
    tb_value *result = tb_object(at.arena);
    tb_outcome outcome;
    if (tb_probe_move(&probe, plain->changes, at.error) && tb_measure_variant(&probe, &settings, at, &outcome))
        tb_write_result(at.arena, probe.model, &outcome, result, tb_list(at.arena));
    tb_probe_close(&probe);
    return tb_get(result, "actions");
}

static bool is_used(const tb_value *uses, const char *name, const char *side)
{
    for (int i = 0; uses && i < uses->count; i++) {
        const tb_value *action = uses->items[i];
        if (strcmp(tb_get(action, "name")->text, name) == 0 && strcmp(tb_get(action, "side")->text, side) == 0)
            return tb_get(action, "uses")->number > 0;
    }
    return false;
}

static bool find_unused(const worth_plan *plan, const tb_probe *plain, fight_prices *prices, tb_workplace at)
{
    const tb_value *uses = NULL;
    for (price *each = prices->items; each < TB_END(prices->items, prices->count) && !tb_failed(at.error); each++) {
        if (each->item >= 0 || !each->contrast.is_identical)
            continue;
        uses = uses ? uses : count_uses(plan, plain, &each->contrast, at);
        each->is_used = is_used(uses, each->name, tb_schema_of(plain->scenario)->sides[0]);
    }
    return !tb_failed(at.error);
}

// A learned player adapts to the loss, unless that is of an action which it never misses.
static bool measure_losses(tb_contrasting *run, const price *prices, int count, tb_settings settings, tb_workplace at,
                           tb_contrast *contrasts)
{
    tb_settings held = settings;
    held.coaching.held = TB_ALL_HELD;
    tb_settings glance = held;
    glance.trials = fmin(settings.trials, MOST_TRIALS_COUNTED);
    glance.precision = glance.weight = held.weight = 0;
    bool may_be_unused = settings.coaching.start && prices->item < 0;
    if (may_be_unused && tb_measure_contrasts(run, count, &glance, at, contrasts) && contrasts->is_identical &&
        tb_measure_contrasts(run, count, &held, at, contrasts) && contrasts->is_identical)
        return true;
    return !tb_failed(at.error) && tb_measure_contrasts(run, count, &settings, at, contrasts);
}

// Keeps the prices that were measured, in groups that share the baseline's trials.
static bool measure_prices(const worth_plan *plan, int64_t fight, tb_contrasting *run, fight_prices *prices,
                           tb_workplace at)
{
    int most = tb_most_partners(run->probes->model), kept = 0, waiting = 0;
    tb_settings settings = plan->study->settings;
    if (tb_model_learns(run->probes->model) && settings.method != TB_METHOD_EXACT) {
        most = 1;
        if ((settings.coaching.start = tb_learn_fight(run->probes, &settings, at)) == NULL)
            return tb_blame(run->probes->changes, at.error);
    }
    for (int i = 0; i < prices->count; i++) {
        tb_probe *probe = &run->probes[waiting + 1];
        if (!tb_probe_move(probe, changes_for(plan, fight, prices->items[i].changes, at.arena), at.error))
            return false;
        if (!tb_play_alike(run->probes->model, probe->model, at.arena))
            prices->items[kept + waiting++] = prices->items[i];
        if (waiting == 0 || (waiting < most && i + 1 < prices->count))
            continue;
        tb_contrast contrasts[TB_MOST_SAMPLED_TOGETHER];
        if (!measure_losses(run, &prices->items[kept], waiting, settings, at, contrasts))
            return tb_blame(run->is_solved ? (tb_changes){0} : changes_for(plan, fight, (tb_changes){0}, at.arena),
                            at.error);
        for (int j = 0; j < waiting; j++) {
            prices->items[kept].contrast = contrasts[j];
            prices->items[kept++].is_used = true;
        }
        waiting = 0;
    }
    prices->count = kept;
    if (kept > 0)
        tb_write_result(at.arena, run->probes->model, run->outcomes, tb_object(at.arena), prices->warnings);
    return true;
}

static bool price_fight(void *context, tb_work_item *task, tb_workplace at)
{
    const worth_plan *plan = context;
    fight_prices *prices = task->result = TB_NEW(at.arena, fight_prices);
    prices->warnings = tb_list(at.arena);
    tb_contrasting run = {0};
    for (int i = 0; i < TB_MOST_SAMPLED_TOGETHER; i++)
        run.probes[i] = (tb_probe){.scenario = plan->study->scenario, .options = plan->study->probe.options};
    if (tb_probe_move(run.probes, changes_for(plan, task->index, (tb_changes){0}, at.arena), at.error)) {
        const tb_model *model = run.probes->model;
        for (int i = 0; i < plan->case_count; i++)
            *TB_PUSH(at.arena, prices->items, prices->count) = plan->cases[i];
        for (int i = 0; i < model->player_action_count; i++) {
            const char *name = tb_text(at.arena, model->player_actions[i])->text;
            *TB_PUSH(at.arena, prices->items, prices->count) =
                (price){name, -1, .changes = ban_of(plan, model, name, at)};
        }
    }
    bool going = !tb_failed(at.error) && measure_prices(plan, task->index, &run, prices, at) &&
                 find_unused(plan, run.probes, prices, at);
    tb_contrasting_close(&run);
    return going;
}

static priced *add_item(worth_plan *plan, const char *name, bool is_case)
{
    priced added = {name, plan->count, is_case, .encounters = tb_list(plan->study->arena)};
    *TB_PUSH(plan->study->arena, plan->items, plan->count) = added;
    return &plan->items[plan->count - 1];
}

static priced *item_for(worth_plan *plan, const price *measured)
{
    if (measured->item >= 0)
        return &plan->items[measured->item];
    int number = tb_find_text(&plan->action_names, measured->name);
    if (number >= 0 && plan->case_count + number < plan->count)
        return &plan->items[plan->case_count + number];
    const char *name = tb_text(plan->study->arena, measured->name)->text;
    tb_text_number(&plan->action_names, name);
    return add_item(plan, name, false);
}

// Harm is called only if the gain stays below 0 with its interval doubled, which is about four standard errors.
static const char *verdict_on(gain of, double surest, bool is_used)
{
    double share = of.sum / of.scale;
    if (!is_used)
        return "unused";
    if (share <= -harm && of.sum + 2 * (of.high - of.sum) < 0)
        return "harmful";
    if (of.low > 0 && (share >= need || surest >= need_in_one))
        return "essential";
    return (of.low > 0 && share >= use) || surest >= use_in_one ? "useful" : "minor";
}

static void put_worth(const worth_plan *plan, tb_value *entry, gain of, bool is_sampled)
{
    tb_arena *arena = plan->study->arena;
    double factor = plan->direction / of.count, low = of.low * factor, high = of.high * factor;
    tb_put(arena, entry, "worth", tb_number(arena, tb_round_digits(of.sum * factor) + 0.0));
    if (is_sampled)
        tb_put(arena, entry, "interval", tb_write_interval(arena, (tb_interval){fmin(low, high), fmax(low, high)}));
}

static void record(worth_plan *plan, const tb_value *id, const price *measured)
{
    tb_study *study = plan->study;
    tb_arena *arena = study->arena;
    const tb_contrast *contrast = &measured->contrast;
    priced *item = item_for(plan, measured);
    double sign = -plan->direction, low = sign * contrast->interval.low, high = sign * contrast->interval.high;
    gain here = {sign * contrast->change, fmin(low, high), fmax(low, high),
                 study->metric_kind == TB_MEASURE_MEAN ? fabs(contrast->before) : 1, 1};
    item->is_used |= measured->is_used;
    item->is_sampled |= contrast->trials > 0;
    if (isnan(here.sum)) {
        item->total.count++;
        item->is_priceless |= !isnan(contrast->before) || !isnan(contrast->after);
        tb_study_warn(study, "metric_missing", "metric",
                      tb_message(arena,
                                 "no trial gives the metric with '%.100s' or without it, so its worth here is unknown",
                                 item->name));
    } else {
        item->total = (gain){item->total.sum + here.sum, item->total.low + here.low, item->total.high + here.high,
                             item->total.scale + here.scale, item->total.count};
        item->surest = fmax(item->surest, here.low / here.scale);
    }
    tb_value *entry = tb_object(arena);
    tb_put(arena, entry, "encounter", id);
    put_worth(plan, entry, here, contrast->trials > 0);
    tb_put(arena, entry, "verdict",
           isnan(here.sum) && measured->is_used ? tb_null() : tb_text(arena, verdict_on(here, 0, measured->is_used)));
    tb_put(arena, entry, "with", tb_number(arena, contrast->before));
    tb_put(arena, entry, "without", tb_number(arena, contrast->after));
    tb_put(arena, entry, "method", tb_text(arena, tb_method_name(contrast->method)));
    if (contrast->trials > 0)
        tb_put(arena, entry, "trials", tb_number(arena, contrast->trials));
    tb_append(arena, item->encounters, entry);
}

static bool take_fight(void *context, int64_t index, void *result, tb_arena *scratch)
{
    worth_plan *plan = context;
    tb_study *study = plan->study;
    const fight_prices *prices = result;
    const tb_value *id = plan->encounters.count ? tb_text(study->arena, plan->encounters.items[index].id) : tb_null();
    tb_value *place = tb_object(scratch);
    tb_put(scratch, place, "encounter", id);
    study->place = plan->encounters.count ? place : NULL;
    tb_study_add_warnings(study, prices->warnings);
    study->place = NULL;
    for (int i = 0; i < prices->count; i++)
        record(plan, id, &prices->items[i]);
    plan->rows += prices->count;
    return tb_require_rows(study, plan->rows, "encounters");
}

static int by_gain(const void *left_item, const void *right_item)
{
    const priced *left = left_item, *right = right_item;
    int order = (left->total.sum < right->total.sum) - (left->total.sum > right->total.sum);
    return order ? order : left->position - right->position;
}

static const tb_value *write_item(const worth_plan *plan, const priced *item)
{
    tb_arena *arena = plan->study->arena;
    gain total = item->total;
    double measured = item->encounters->count - total.count;
    total.count = plan->fight_count - total.count;
    total.scale *= measured > 0 ? total.count / measured : 1;
    bool is_known = !item->is_used || (measured > 0 && !item->is_priceless);
    total.sum = is_known ? total.sum : NAN;
    tb_value *entry = tb_object(arena);
    tb_put(arena, entry, "name", tb_text(arena, item->name));
    const tb_value *title = tb_get(tb_get(tb_get(plan->study->scenario, "actions"), item->name), "title");
    if (title && !item->is_case)
        tb_put(arena, entry, "title", title);
    tb_put(arena, entry, "kind", tb_text(arena, item->is_case ? "case" : "action"));
    put_worth(plan, entry, total, item->is_sampled && is_known);
    tb_put(arena, entry, "verdict",
           is_known ? tb_text(arena, verdict_on(total, item->surest, item->is_used)) : tb_null());
    tb_put(arena, entry, "encounters", item->encounters);
    return entry;
}

static bool run_worth(tb_study *study, void *data, tb_value *answer)
{
    worth_plan *plan = data;
    tb_arena *arena = study->arena;
    for (int i = 0; i < plan->case_count; i++)
        add_item(plan, plan->cases[i].name, true);
    if (!tb_execute_contrasts((tb_workload){plan, 0, plan->fight_count, price_fight, .take = take_fight},
                              &study->settings, tb_study_workplace(study, arena)))
        return false;
    if (plan->count > 1)
        qsort(plan->items, (size_t)plan->count, sizeof *plan->items, by_gain);
    tb_value *actions = tb_list(arena);
    for (int i = 0; i < plan->count; i++)
        tb_append(arena, actions, write_item(plan, &plan->items[i]));
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "better", tb_text(arena, plan->direction > 0 ? "higher" : "lower"));
    tb_put(arena, answer, "actions", actions);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "encounters", "without", "better", NULL};
const tb_analysis tb_worth = {"worth", fields, read_worth, run_worth, NULL};
