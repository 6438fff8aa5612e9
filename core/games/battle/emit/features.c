// The state of a fight as a learned player sees it: a list of named numbers, mostly from 0 to 1. A row that range
// analysis has shown to be constant has no feature. Nor has any roll that is still to take effect, such as the order of
// the rest of a round, a drawn delay or a waiting reserve's stats.
//
// Every description of a wave has the same features in the same order: the fight's, the player's side's and the wave's.
// Each wave has numbers of its own for the last part, which are 0 in other waves.
#include "games/battle/emit/learned.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/emit/gauges.h"

enum { LONGEST_SEEN = 10, FIRST_TURNS_SEEN = 12, LONGEST_PERIOD = 12, MOST_TEXTS_SEEN = 16, WIDEST_PLAIN_STAT = 126 };
static const double usual_turns = 20;

typedef struct describer {
    tb_fight *fight;
    tb_builder *builder;
    const tb_moment *moment;
    tb_description made;
    int position, offset; // a feature's number is their sum
    tb_unit unit;         // whose features are being added, if anyone's
    tb_side *side;
    tb_ref is_seen;

    // NULL unless only changes are wanted.
    const tb_description *before;
    const tb_snapshot *snapshot;
    const uint64_t *changes;
} describer;

static const char *label_of(tb_arena *arena, const tb_roster *roster, int unit)
{
    const tb_stat_block *block = tb_block_of(roster, unit);
    const char *label = block->id ? block->id : block->name;
    int copy = 0;
    for (int i = 0; label && i < unit; i++) {
        const tb_stat_block *other = tb_block_of(roster, i);
        copy += other == block || tb_same_text(label, other->id ? other->id : other->name ? other->name : "");
    }
    return !label ? tb_format(arena, "#%d", unit) : copy ? tb_format(arena, "%s#%d", label, copy + 1) : label;
}

static const char *name_of(const describer *it, const char *what, const char *part, int number)
{
    tb_arena *arena = it->builder->arena;
    const char *name = part ? tb_format(arena, "%s.%s", what, part) : what;
    if (number >= 0)
        name = tb_format(arena, "%s.%d", name, number);
    if (it->unit.side)
        name = tb_format(arena, "%s.%s", label_of(arena, it->side->roster, __builtin_ctz(it->unit.candidates)), name);
    if (!it->side)
        return name;
    return it->side->number ? tb_format(arena, "enemy.%d.%s", it->side->roster_index, name)
                            : tb_format(arena, "player.%s", name);
}

// `part` may be NULL, and `number` -1. The feature is `value` over `size`.
static void add_numbered(describer *it, const char *what, const char *part, int number, tb_ref value, double size)
{
    tb_builder *builder = it->builder;
    tb_program *program = &builder->program;
    int position = it->position++, index = position + it->offset;
    if (index >= TB_MOST_FEATURES)
        tb_fail(builder->error, "limit_exceeded", "scenario",
                "a learned player sees at most %d numbers about a fight (HP, stats that change, cooldowns and "
                "statuses, for each unit of each wave), and this has more; use fewer of those, or a policy of rules",
                TB_MOST_FEATURES);
    if (!tb_spend(builder, 1))
        return;
    if (index == program->feature_count)
        *TB_PUSH(builder->arena, program->feature_names, program->feature_count) = name_of(it, what, part, number);
    value = tb_select(builder, it->is_seen, value, TB_FALSE);
    tb_feature feature = {index, value, 1 / size};
    if (!it->before)
        *TB_PUSH(builder->arena, it->made.features, it->made.count) = feature;
    else if (!tb_is_unchanged(builder, it->snapshot, it->changes, it->before->features[position].value, value))
        it->made.features[it->made.count++] = feature;
}

static void add(describer *it, const char *what, const char *part, tb_ref value, double size)
{
    add_numbered(it, what, part, -1, value, size);
}

static double size_of(tb_range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

static double size_at_start(const tb_row *row, tb_side *side, int unit)
{
    return row->starts ? size_of(tb_range_at(side->builder, row->starts[unit])) : 0;
}

static double full_hp(tb_side *side, int unit)
{
    return size_at_start(&side->stats[TB_STAT_MAX_HP].value, side, unit);
}

// With the changes that wait for the end of a simultaneous round.
static tb_ref hp_to_come(tb_unit unit)
{
    tb_builder *builder = unit.side->builder;
    tb_ref hp = tb_row_get(&unit.side->stats[TB_STAT_HP].value, unit);
    if (!unit.side->coming_hp.varying)
        return hp;
    return tb_max(builder, tb_add(builder, hp, tb_row_get(&unit.side->coming_hp, unit)), TB_FALSE);
}

// Of the units that start in play.
static tb_ref total_hp(tb_side *side, double *full)
{
    tb_ref total = TB_FALSE;
    *full = 0;
    TB_EACH_BIT (i, side->everyone) {
        if (tb_block_of(side->roster, i)->is_reserve)
            continue;
        total = tb_add(side->builder, total, hp_to_come(tb_unit_at(side, i)));
        *full += full_hp(side, i);
    }
    return tb_min(side->builder, total, tb_constant(side->builder, *full));
}

static tb_ref squashed(tb_builder *builder, tb_ref x, double half)
{
    tb_ref size = tb_add(builder, tb_compute(builder, TB_OP_ABS, x, TB_FALSE), tb_constant(builder, half));
    return tb_compute(builder, TB_OP_DIVIDE, x, size);
}

static void add_leading(describer *it, tb_ref is_over, tb_ref ending)
{
    tb_fight *fight = it->fight;
    tb_builder *builder = it->builder;
    add(it, "over", NULL, is_over, 1);
    add(it, "won", NULL, tb_and(builder, is_over, tb_is(builder, ending, TB_WIN)), 1);
    double full = 0;
    tb_ref hp = total_hp(fight->sides[0], &full);
    add(it, "health", NULL, hp, full);
    hp = total_hp(fight->sides[1], &full);
    add(it, "progress", NULL, tb_subtract(builder, tb_constant(builder, full * (fight->wave + 1)), hp),
        full * (fight->rules->roster_count - 1));
    tb_ref turns = tb_add(builder, fight->earlier_turns, tb_load(builder, fight->turn));
    add(it, "time", NULL, squashed(builder, turns, usual_turns), 1);
}

// An amount that stays near its start or under a small cap is seen in proportion, and any other at two ranges.
static void add_amount(describer *it, const char *what, const char *part, const tb_row *row, tb_unit unit)
{
    tb_ref value = tb_row_get(row, unit);
    double start = size_at_start(row, unit.side, __builtin_ctz(unit.candidates)), most = size_of(row->range);
    double highest_start = 0;
    TB_EACH_BIT (i, unit.side->everyone)
        highest_start = fmax(highest_start, size_at_start(row, unit.side, i));
    if (start > 0 && row->range.high > 0 && row->range.high <= fmax(2 * start, highest_start)) {
        add(it, what, part, value, start);
    } else if (most <= WIDEST_PLAIN_STAT) {
        add(it, what, part, value, most > 0 ? most : 1);
    } else {
        double half = start > 0 ? start : 2;
        add_numbered(it, what, part, 1, squashed(it->builder, value, half), 1);
        add_numbered(it, what, part, 2, squashed(it->builder, value, half * (start > 0 ? 4 : 25)), 1);
    }
}

static void add_stat(describer *it, int stat)
{
    const tb_stat_rows *rows = &it->side->stats[stat];
    const char *name = it->fight->rules->stat_names[stat];
    tb_range range = rows->value.range;
    if (!(rows->value.varying & rows->present & it->unit.candidates))
        return;
    if (rows->is_text.range.high == 0 || !range.whole || range.high - range.low >= MOST_TEXTS_SEEN) {
        add_amount(it, name, NULL, &rows->value, it->unit);
        return;
    }
    for (int i = 0; i <= (int)(range.high - range.low); i++)
        add_numbered(it, name, "is", i, tb_is(it->builder, tb_row_get(&rows->value, it->unit), range.low + i), 1);
}

static double usual_length(const tb_row *row)
{
    return fmax(1, fmin(row->range.high, LONGEST_SEEN));
}

// Durations are seen as the end of the present turn will leave them, so that a status which is about to run out does
// not look like one that has just been applied.
static void add_duration(describer *it, int status, tb_ref ends_turn)
{
    tb_builder *builder = it->builder;
    const tb_status *rule = &it->fight->rules->statuses[status];
    const tb_status_rows *rows = &it->side->statuses[status];
    tb_ref turns = tb_row_get(&rows->turns, it->unit);
    tb_ref runs_down =
        tb_and_not(builder, tb_and(builder, ends_turn, tb_positive(builder, turns)),
                   rule->on_round_clock || rule->on_script_clock ? TB_TRUE : tb_row_get(&rows->is_fresh, it->unit));
    tb_ref left = tb_subtract(builder, turns, runs_down);
    add(it, rule->name, "held", tb_truth(builder, left), 1);
    if (rows->turns.range.high > 1)
        add(it, rule->name, "turns", tb_max(builder, left, TB_FALSE), usual_length(&rows->turns));
    if (rows->turns.range.low < 0 && rows->turns.range.high > 0)
        add(it, rule->name, "lasts", tb_less(builder, turns, TB_FALSE), 1);
    if (!it->side->number && (rule->scripts[TB_ON_TURN_END] || rule->scripts[TB_ON_EXPIRE]))
        add(it, rule->name, "ends", tb_and(builder, runs_down, tb_is(builder, turns, 1)), 1);
}

static void add_status(describer *it, int status, tb_ref ends_turn)
{
    const tb_status *rule = &it->fight->rules->statuses[status];
    const tb_status_rows *rows = &it->side->statuses[status];
    uint32_t unit = it->unit.candidates;
    if (rows->turns.varying & ~rows->for_good & unit)
        add_duration(it, status, ends_turn);
    if (rule->max_stacks > 1 && rows->stacks.varying & unit)
        add(it, rule->name, "stacks", tb_row_get(&rows->stacks, it->unit), fmin(rule->max_stacks, 2 * LONGEST_SEEN));
    if (rows->power.varying & unit)
        add_amount(it, rule->name, "power", &rows->power, it->unit);
    if (rows->age.varying & unit && rows->age.abstract_value->is_read)
        add(it, rule->name, "age", tb_row_get(&rows->age, it->unit), LONGEST_SEEN);
    if (rows->coming_times.varying & unit)
        add(it, rule->name, "coming", tb_row_get(&rows->coming_times, it->unit), usual_length(&rows->coming_times));
}

static void add_cooldown(describer *it, int action, tb_ref ends_turn)
{
    tb_builder *builder = it->builder;
    const tb_row *row = &it->side->cooldowns[action];
    if (!(row->varying & it->unit.candidates))
        return;
    const char *name = it->fight->rules->action_names[action];
    tb_ref left = tb_max(builder, tb_subtract(builder, tb_row_get(row, it->unit), ends_turn), TB_FALSE);
    add(it, name, "cooling", tb_positive(builder, left), 1);
    if (row->range.high > 2)
        add(it, name, "cooldown", left, usual_length(row));
}

// A foe may act before the plans do, and then meets the unit as it is.
static void add_unplanned(describer *it)
{
    const tb_rules *rules = it->fight->rules;
    int unit = __builtin_ctz(it->unit.candidates);
    const tb_ref *now = it->moment->unplanned[it->side->number] + (ptrdiff_t)unit * (1 + rules->status_count);
    bool is_planning = it->moment->is_planning;
    add(it, "hp", "now", is_planning ? now[0] : TB_FALSE, full_hp(it->side, unit));
    for (int i = 0; i < rules->status_count; i++)
        if (it->side->statuses[i].turns.varying & it->unit.candidates)
            add(it, rules->status_names[i], "now", is_planning ? now[1 + i] : TB_FALSE, 1);
}

static void add_unit(describer *it)
{
    tb_builder *builder = it->builder;
    const tb_rules *rules = it->fight->rules;
    const tb_moment *moment = it->moment;
    tb_side *side = it->side;
    int unit = __builtin_ctz(it->unit.candidates);
    tb_ref ends_turn = moment->is_planning && !it->fight->gauges
                           ? !side->number
                           : tb_and_not(builder, tb_is_same_unit(it->unit, moment->actor), moment->acts_again);
    tb_ref hp = hp_to_come(it->unit), waits = tb_row_get(&side->is_waiting, it->unit);
    if (!tb_is_single(side->everyone) || side->coming_hp.varying)
        add(it, "standing", NULL, tb_and(builder, tb_row_get(&side->standing, it->unit), tb_positive(builder, hp)), 1);
    if (side->is_waiting.varying & it->unit.candidates)
        add(it, "waiting", NULL, waits, 1);
    if (moment->unseen[side->number] >> unit & 1)
        it->is_seen = tb_not(builder, moment->was_waiting[side->number][unit]);
    for (int form = 0; side->form.varying && form < side->roster->block_count; form++)
        if (side->range_analysis->takers[form] & it->unit.candidates)
            add_numbered(it, "form", NULL, form + 1, tb_is(builder, tb_row_get(&side->form, it->unit), form + 1), 1);
    add(it, "hp", NULL, hp, full_hp(side, unit));
    for (int stat = TB_STAT_MAX_HP; stat < rules->stat_count; stat++)
        add_stat(it, stat);
    if (tb_has_plans(&rules->order))
        add_unplanned(it);
    it->is_seen = TB_TRUE;
    for (int status = 0; status < rules->status_count; status++)
        add_status(it, status, ends_turn);
    for (int action = 0; action < rules->action_count; action++)
        add_cooldown(it, action, ends_turn);
}

static void add_wait(describer *it)
{
    tb_builder *builder = it->builder;
    const tb_timeline *timeline = it->fight->timeline;
    int number = it->side->number;
    int times = timeline->hides_delays ? timeline->began[number] : timeline->due[number];
    tb_ref wait = tb_subtract(builder, tb_load_at(builder, times, it->unit.index, 0), timeline->now);
    add(it, "wait", NULL, tb_select(builder, tb_row_get(&it->side->standing, it->unit), wait, TB_FALSE),
        it->fight->rules->order.turn_length);
}

static void add_plan(describer *it)
{
    const tb_policy *policy = &tb_block_of(it->side->roster, __builtin_ctz(it->unit.candidates))->policy;
    tb_ref planned = tb_load_at(it->builder, it->fight->plans->latest, it->unit.index, 0);
    for (int i = 0; i < policy->named.option_count; i++) {
        int action = policy->named.options[i].action;
        add(it, it->fight->rules->action_names[action], "planned", tb_is(it->builder, planned, action), 1);
    }
}

static void add_gauge(describer *it)
{
    tb_builder *builder = it->builder;
    const tb_fight *fight = it->fight;
    tb_ref level = tb_max(builder, tb_read_dial(fight, it->unit, TB_DIAL_LEVEL), tb_constant(builder, -1));
    tb_ref is_winding = tb_read_dial(fight, it->unit, TB_DIAL_IS_WINDING);
    add(it, "gauge", NULL, tb_select(builder, is_winding, TB_TRUE, level), 1);
    add(it, "gauge", "winding", is_winding, 1);
    if (fight->rules->order.paused)
        add(it, "gauge", "idle", tb_read_dial(fight, it->unit, TB_DIAL_IDLE), 1);
    if (!it->side->number)
        add_plan(it);
}

// An order that is rolled once is known when its first round has been seen.
static void add_place_in_order(describer *it)
{
    tb_fight *fight = it->fight;
    tb_builder *builder = it->builder;
    const tb_order *order = &fight->rules->order;
    int number = it->side->number, unit = __builtin_ctz(it->unit.candidates);
    if (!number && !tb_is_single(it->side->everyone))
        add(it, "acts", NULL, tb_is_same_unit(it->unit, it->moment->actor), 1);
    if (order->kind == TB_TIMELINE)
        add_wait(it);
    if (order->kind == TB_GAUGES)
        add_gauge(it);
    if (order->kind != TB_RANKED)
        return;
    const tb_round_state *round = &fight->round;
    add(it, "acted", NULL,
        round->is_under_way ? tb_at_most(builder, round->places[number][unit], round->place) : TB_FALSE, 1);
    if (!order->reroll)
        add(it, "place", NULL,
            tb_select(builder, tb_less(builder, TB_TRUE, tb_load(builder, fight->turn)),
                      round->lasting_places[number][unit], TB_FALSE),
            __builtin_popcount(fight->sides[0]->everyone) + __builtin_popcount(fight->sides[1]->everyone));
    if (order->choose_first && !number)
        add_plan(it);
}

static uint32_t units_changed(const describer *it, const tb_side *side)
{
    uint64_t units = side->number ? 0 : it->moment->actor.candidates;
    for (int i = side->first_variable; i < side->variable_end; i++)
        units |= it->changes[i];
    return (uint32_t)units;
}

static void add_side(describer *it, tb_side *side)
{
    const tb_rules *rules = it->fight->rules;
    uint32_t changed = it->before ? units_changed(it, side) : side->everyone;
    it->side = side;
    TB_EACH_BIT (i, side->everyone) {
        it->unit = tb_unit_at(side, i);
        if (changed >> i & 1)
            add_unit(it);
        else
            it->position = it->before->unit_ends[side->number][i];
        it->made.unit_ends[side->number][i] = it->position;
        add_place_in_order(it);
    }
    it->unit = (tb_unit){0};
    for (int i = 0; i < rules->team_count; i++)
        if (side->team[i].varying)
            add_amount(it, "team", rules->team_names[i], &side->team[i], tb_unit_at(side, 0));
    for (int i = 0; side->fight_values && i < rules->fight_names.count; i++)
        if (side->fight_values[i].varying)
            add_amount(it, "fight", rules->fight_names.texts[i], &side->fight_values[i], tb_unit_at(side, 0));
}

static bool may_learn_to_use(const tb_roster *roster, int action)
{
    for (const tb_stat_block *block = roster->blocks; block < TB_END(roster->blocks, roster->block_count); block++)
        for (int i = 0; block->policy.is_learned && i < block->policy.named.option_count; i++)
            if (block->policy.named.options[i].action == action)
                return true;
    return false;
}

static void add_free_actions(describer *it)
{
    const tb_rules *rules = it->fight->rules;
    const tb_moment *moment = it->moment;
    bool is_first = true;
    for (int i = 0; i < rules->action_count; i++) {
        if (!rules->actions[i].is_free || !may_learn_to_use(rules->rosters, i))
            continue;
        if (is_first)
            add(it, "again", NULL, moment->acts_again, 1);
        is_first = false;
        add(it, rules->action_names[i], "spent",
            moment->spent ? tb_and(it->builder, moment->acts_again, moment->spent[i]) : TB_FALSE, 1);
    }
}

static void add_round(describer *it)
{
    tb_fight *fight = it->fight;
    tb_builder *builder = it->builder;
    const tb_rules *rules = fight->rules;
    tb_ref turn = tb_load(builder, fight->turn);
    if (rules->has_turn_limit) {
        tb_ref left = tb_subtract(builder, tb_constant(builder, rules->max_turns), turn);
        add(it, "turns_left", NULL, left, rules->max_turns);
        add(it, "deadline", NULL, tb_max(builder, tb_subtract(builder, tb_constant(builder, 4), left), TB_FALSE), 4);
    }
    if (rules->order.kind == TB_COIN)
        add(it, "first", NULL, fight->round.is_player_first, 1);
    if (rules->order.kind == TB_RANKED && rules->order.choose_first)
        add(it, "planning", NULL, it->moment->is_planning, 1);
    if (rules->order.kind == TB_TIMELINE) {
        tb_ref end = tb_multiply(builder, turn, tb_constant(builder, rules->order.turn_length));
        add(it, "round_left", NULL, tb_subtract(builder, end, fight->timeline->now), rules->order.turn_length);
    }
    if (rules->moves)
        add(it, "moves_left", NULL, fight->moves_to_come, 2);
    add_free_actions(it);
}

// What the wave's formulas make of the turn: `turn == 5` needs a feature for each turn, and `turn % 3` for each third.
static void add_calendar(describer *it)
{
    tb_builder *builder = it->builder;
    const tb_range_analysis *learnt = it->side->range_analysis;
    tb_ref turn = tb_load(builder, it->fight->turn);
    for (int i = 1; learnt->reads_turn && i <= FIRST_TURNS_SEEN && i < it->fight->rules->max_turns; i++)
        add_numbered(it, "turn", "after", i, tb_less(builder, tb_constant(builder, i), turn), 1);
    TB_EACH_BIT (period, learnt->periods) {
        tb_ref phase = tb_compute(builder, TB_OP_REMAINDER, turn, tb_constant(builder, period));
        for (int i = 0; i < period; i++)
            add_numbered(it, "turn", "phase", 100 * period + i, tb_is(builder, phase, i), 1);
    }
}

static tb_description describe(describer it)
{
    tb_fight *fight = it.fight;
    tb_builder *builder = it.builder;
    tb_ref ending = tb_ending_of_wave(fight), is_over = tb_not(builder, tb_is_going(fight));
    if (fight->wave + 2 < fight->rules->roster_count)
        is_over = tb_and_not(builder, is_over, tb_is(builder, ending, TB_WIN));
    add_leading(&it, it.moment->is_planning ? TB_FALSE : is_over, ending);
    add_round(&it);
    add_side(&it, fight->sides[0]);
    it.side = fight->sides[1];
    if (!it.side->first_feature)
        it.side->first_feature = builder->program.feature_count;
    it.offset = it.side->first_feature - it.position;
    if (fight->rules->roster_count > 2)
        add(&it, "fought", NULL, TB_TRUE, 1);
    add_calendar(&it);
    add_side(&it, fight->sides[1]);
    return it.made;
}

static const tb_ref *read_unplanned(const tb_rules *rules, tb_side *side)
{
    tb_ref *values = TB_ARRAY(side->builder->arena, tb_ref, side->roster->unit_count * (1 + rules->status_count));
    tb_ref *next = values;
    TB_EACH_BIT (i, side->everyone) {
        *next++ = hp_to_come(tb_unit_at(side, i));
        for (int status = 0; status < rules->status_count; status++)
            *next++ = tb_has(tb_unit_at(side, i), status);
    }
    return values;
}

tb_moment tb_moment_of(tb_fight *fight, tb_unit actor)
{
    tb_moment moment = {.actor = actor};
    for (int number = 0; tb_has_plans(&fight->rules->order) && number < 2; number++)
        moment.unplanned[number] = read_unplanned(fight->rules, fight->sides[number]);
    for (int number = 0; fight->rolled_reserve && number < 2; number++) {
        tb_side *side = fight->sides[number];
        tb_ref *waits = TB_ARRAY(fight->builder->arena, tb_ref, side->roster->unit_count);
        TB_EACH_BIT (i, side->everyone) {
            waits[i] = tb_row_get(&side->is_waiting, tb_unit_at(side, i));
            moment.unseen[number] |= (uint32_t)tb_block_of(side->roster, i)->is_reserve << i;
        }
        moment.was_waiting[number] = waits;
    }
    return moment;
}

tb_description tb_describe(tb_fight *fight, const tb_moment *moment)
{
    return describe((describer){fight, fight->builder, moment, .is_seen = TB_TRUE});
}

tb_description tb_describe_changes(tb_fight *fight, const tb_moment *moment, const tb_description *before,
                                   const tb_snapshot *snapshot, const uint64_t *changes)
{
    if (!fight->changed_features)
        fight->changed_features = TB_ARRAY(fight->builder->arena, tb_feature, TB_MOST_FEATURES);
    return describe((describer){fight, fight->builder, moment, .made.features = fight->changed_features,
                                .is_seen = TB_TRUE, before, snapshot, changes});
}

tb_description tb_describe_end(tb_fight *fight, tb_ref ending)
{
    describer it = {fight, fight->builder, .is_seen = TB_TRUE};
    add_leading(&it, TB_TRUE, ending);
    return it.made;
}

void tb_study_wave(tb_fight *fight, tb_ref start)
{
    const tb_program *program = &fight->builder->program;
    tb_range_analysis *learnt = fight->sides[1]->range_analysis;
    bool *has_turn = TB_ARRAY(fight->builder->arena, bool, program->node_count - start);
    for (tb_ref at = start; at < program->node_count; at++) {
        const tb_node *node = &program->nodes[at];
        has_turn[at - start] = node->op == TB_OP_LOAD && node->variable == fight->turn;
        for (int i = 0; tb_is_pure(node->op) && i < TB_OPERANDS; i++)
            has_turn[at - start] |= node->in[i] >= start && has_turn[node->in[i] - start];
        tb_range period = program->nodes[node->in[1]].range;
        if (node->op == TB_OP_REMAINDER && has_turn[at - start] && period.low == period.high &&
            tb_within(period, tb_wholes(2, LONGEST_PERIOD)))
            learnt->periods |= 1U << (int)period.low;
    }
}
