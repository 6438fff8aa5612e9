// The figures that `detail` adds. Notes are summed into counters: each unit's, each side's actions', and two
// histograms.
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/battle.h"
#include "games/battle/emit/forms.h"
#include "games/battle/report/cast.h"
#include "math/statistics.h"
#include "model/histogram.h"

enum { FELL, DEALT, TAKEN, HEALED_OTHERS, WAS_HEALED, UNIT_COUNTERS };
enum { USES, STRIKES, HITS, DAMAGE, HEALING, ACTION_COUNTERS };

struct tb_detail {
    const tb_battle *battle;
    tb_cast cast;
    int first_action; // among the counters
    tb_histogram turns, hp_left;
};

static int action_counters(const tb_detail *detail, int side, const tb_action *action)
{
    const tb_rules *rules = &detail->battle->rules;
    return detail->first_action + (side * rules->action_count + (int)(action - rules->actions)) * ACTION_COUNTERS;
}

// A script's change to its own unit is nobody's doing: poison, a cost, or a drain. So is the encounter's.
static void count_change(const tb_detail *detail, const tb_event *event, const double *figures, double weight,
                         double *counters)
{
    int unit = tb_number_in_cast(&detail->cast, event->cause.unit.side, figures[TB_NOTE_UNIT]);
    int target = tb_number_in_cast(&detail->cast, event->target.side, figures[TB_NOTE_TARGET]);
    bool hurts = event->kind == TB_EVENT_DAMAGE || figures[TB_NOTE_X] < 0;
    double amount = fabs(figures[TB_NOTE_X]) * weight;
    counters[target * UNIT_COUNTERS + (hurts ? TAKEN : WAS_HEALED)] += amount;
    if (unit < 0 || (event->kind >= TB_EVENT_HP && unit == target))
        return;
    counters[unit * UNIT_COUNTERS + (hurts ? DEALT : HEALED_OTHERS)] += amount;
    if (event->cause.action)
        counters[action_counters(detail, event->cause.unit.side->number, event->cause.action) +
                 (hurts ? DAMAGE : HEALING)] += amount;
}

// With one loop of rounds, each fight is first counted as lasting one turn, and is moved on when it proves longer.
static void count_longer(const tb_detail *detail, double from, double to, double weight, double *counters)
{
    if (!tb_has_one_loop_of_rounds(&detail->battle->rules))
        return;
    tb_histogram_add(detail->turns, counters, from, from > 0 ? -weight : 0);
    tb_histogram_add(detail->turns, counters, to, weight);
}

static void count_note(const void *context, int what, const double *figures, double weight, double *counters)
{
    const tb_detail *detail = context;
    const tb_event *event = what == TB_PASS_NOTE ? NULL : &detail->battle->fight.events[what];
    if (!event) {
        count_longer(detail, figures[0], figures[0] + 1, weight, counters);
    } else if (event->kind == TB_EVENT_START) {
        count_longer(detail, 0, 1, weight, counters);
    } else if (event->kind == TB_EVENT_SAMPLED_TURNS || event->kind == TB_EVENT_NO_TURNS) {
        count_longer(detail, 1, figures[TB_NOTE_X], weight, counters);
    } else if (event->kind == TB_EVENT_USE || event->kind == TB_EVENT_STRIKE) {
        double *action = counters + action_counters(detail, event->cause.unit.side->number, event->cause.action);
        action[event->kind == TB_EVENT_USE ? USES : STRIKES] += weight;
        action[HITS] += event->kind == TB_EVENT_STRIKE ? figures[TB_NOTE_X] * weight : 0;
    } else if (event->kind <= TB_EVENT_REVIVE) {
        count_change(detail, event, figures, weight, counters);
    } else if (event->kind == TB_EVENT_TURNS) {
        tb_histogram_add(detail->turns, counters, figures[TB_NOTE_X], weight);
    } else if (event->kind == TB_EVENT_HP_LEFT) {
        tb_histogram_add(detail->hp_left, counters, figures[TB_NOTE_X], weight);
    } else if (event->kind == TB_EVENT_FALLEN) {
        counters[tb_number_in_cast(&detail->cast, event->target.side, figures[TB_NOTE_TARGET]) * UNIT_COUNTERS] +=
            weight;
    }
}

void tb_count_detail(tb_battle *battle)
{
    tb_model *model = &battle->model;
    const tb_builder *builder = &battle->machine.builder;
    tb_detail *detail = battle->detail = TB_NEW(model->arena, tb_detail);
    *detail = (tb_detail){battle, .cast = tb_gather_cast(&battle->rules, model->arena)};
    detail->first_action = detail->cast.count * UNIT_COUNTERS;
    model->counter_count = detail->first_action + 2 * battle->rules.action_count * ACTION_COUNTERS;
    const tb_output *outputs = builder->program.outputs;
    double most_turns = battle->rules.has_turn_limit ? battle->rules.max_turns : TB_LONGEST_RUN;
    detail->turns = tb_histogram_new(&model->counter_count, most_turns * (battle->rules.roster_count - 1));
    detail->hp_left = tb_histogram_new(&model->counter_count, tb_range_at(builder, outputs[TB_AVG_HP_LEFT].value).high);
    battle->machine.audience |= model->options.only_uses ? TB_FOR_USES : TB_FOR_DETAIL | TB_FOR_SAMPLED_DETAIL;
    battle->machine.count = count_note;
    battle->machine.context = detail;
}

static void put_ratio(const tb_report *report, tb_value *object, const char *key, double part, double whole)
{
    tb_put(report->arena, object, key, tb_number(report->arena, whole > 0 ? tb_round_digits(part / whole) : NAN));
}

static double fights_in(const tb_report *report)
{
    return report->trials > 0 ? report->trials : 1;
}

static const tb_value *list_units(const tb_detail *detail, const tb_report *report)
{
    static const char *const keys[] = {[DEALT] = "damage_dealt", "damage_taken", "healing_done", "healing_received"};
    const tb_rules *rules = &detail->battle->rules;
    const double *counters = report->counters;
    double fights = fights_in(report);
    tb_value *units = tb_list(report->arena);
    for (int roster = 0; roster < rules->roster_count; roster++) {
        for (int i = 0; i < rules->rosters[roster].unit_count; i++, counters += UNIT_COUNTERS) {
            tb_value *unit = tb_introduce(&detail->cast, roster, i, report->arena);
            double survived = fights - counters[FELL];
            put_ratio(report, unit, "survival_rate", survived > 1e-13 ? survived : 0, fights);
            for (int counter = DEALT; counter < UNIT_COUNTERS; counter++)
                put_ratio(report, unit, keys[counter], counters[counter], fights);
            tb_append(report->arena, units, unit);
        }
    }
    return units;
}

static bool is_named_by(const tb_battle *battle, int side, int action)
{
    const tb_rules *rules = &battle->rules;
    for (int roster = side; roster < (side ? rules->roster_count : 1); roster++) {
        for (int block = 0; block < rules->rosters[roster].block_count; block++) {
            const tb_rule *named = &rules->rosters[roster].blocks[block].policy.named;
            bool is_worn = tb_wearers(&rules->rosters[roster], &battle->range_analysis[roster], block);
            for (int i = 0; is_worn && i < named->option_count; i++)
                if (named->options[i].action == action)
                    return true;
        }
    }
    return false;
}

static void list_actions_of(const tb_detail *detail, const tb_report *report, int side, tb_value *actions)
{
    const tb_rules *rules = &detail->battle->rules;
    const double *counters = report->counters + action_counters(detail, side, rules->actions);
    double all_uses = 0;
    for (int i = 0; i < rules->action_count; i++)
        all_uses += counters[i * ACTION_COUNTERS + USES];
    for (int i = 0; i < rules->action_count; i++, counters += ACTION_COUNTERS) {
        if (counters[USES] + counters[STRIKES] == 0 && !is_named_by(detail->battle, side, i))
            continue;
        tb_value *action = tb_object(report->arena);
        tb_put(report->arena, action, "name", tb_text(report->arena, rules->action_names[i]));
        if (rules->actions[i].title)
            tb_put(report->arena, action, "title", tb_text(report->arena, rules->actions[i].title));
        tb_put(report->arena, action, "side", tb_text(report->arena, tb_side_name(side)));
        put_ratio(report, action, "uses", counters[USES], fights_in(report));
        put_ratio(report, action, "use_rate", counters[USES], all_uses > 0 ? all_uses : 1);
        put_ratio(report, action, "hit_rate", counters[HITS], counters[STRIKES]);
        put_ratio(report, action, "damage", counters[DAMAGE], fights_in(report));
        put_ratio(report, action, "healing", counters[HEALING], fights_in(report));
        tb_append(report->arena, actions, action);
    }
}

// One that nothing names has had its warning already.
static void warn_if_unused(const tb_detail *detail, const tb_report *report, int number)
{
    const tb_rules *rules = &detail->battle->rules;
    const tb_action *action = &rules->actions[number];
    for (int side = 0; side < 2; side++) {
        const double *counters = report->counters + action_counters(detail, side, action);
        if (counters[USES] + counters[STRIKES] > 0)
            return;
    }
    if (!action->is_banned &&
        (detail->battle->mentions.is_chosen[number] || detail->battle->mentions.is_struck[number]))
        tb_warn(
            report->arena, report->warnings, "unused_action", action->path,
            tb_message(report->arena,
                       "'%.100s' was never used: an earlier rule always comes first, or it is never usable or never "
                       "the best",
                       action->name));
}

void tb_report_detail(const tb_battle *battle, const tb_report *report)
{
    const tb_detail *detail = battle->detail;
    tb_arena *arena = report->arena;
    tb_value *distributions = tb_object(arena), *actions = tb_list(arena);
    tb_put(arena, distributions, "turns", tb_describe_histogram(detail->turns, report->counters, arena));
    tb_put(arena, distributions, "hp_left", tb_describe_histogram(detail->hp_left, report->counters, arena));
    tb_put(arena, report->fields, "distributions", distributions);
    tb_put(arena, report->fields, "units", list_units(detail, report));
    list_actions_of(detail, report, 0, actions);
    list_actions_of(detail, report, 1, actions);
    tb_put(arena, report->fields, "actions", actions);
    for (int i = 0; battle->rules.extent == TB_LONE_FIGHT && i < battle->rules.action_count; i++)
        warn_if_unused(detail, report, i);
}
