// A learned unit's choice, by a lookahead of one action. Each legal choice is played on the state with no notes, and on
// luck that no real draw shares. The player values what it leads to, and the cells that it stored to are put back.
//
// Each choice is written out with its target as a constant, so it touches few cells, and the player is told of only the
// features that depend on those. All choices meet the same imagined luck, so that none wins by a better roll.
// A result too rare to come up in a few tries is made likelier, and the tries are weighted to make up for it. Otherwise
// an action that backfires one time in fifty would look safe in most turns. One that takes several draws to agree
// cannot be made likelier, and is tried many times more.
//
// Under `choose_first` nothing happens as a unit chooses. The player then sees what the side's plans so far would do.
#include "games/battle/emit/learned.h"

#include "base/fail.h"
#include "base/memory.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/gauges.h"

enum { MEETINGS = 4, MOST_REPEATS = 16 }; // of a coincidence in the fewest weighed tries; of the player's samples
enum { MOST_TRIES = MOST_REPEATS * TB_MOST_SAMPLES };

static const double rare_in_training = 1.0 / 12;

typedef struct choice {
    int action, foe, aim;      // the last two are TB_NOBODY where they are not the unit's to choose
    tb_ref each_foe, each_aim; // stand for those in a loop over several; otherwise TB_FALSE
} choice;

typedef struct decision {
    const tb_turn *turn;
    choice choices[TB_MOST_CHOICES];
    tb_ref is_legal[TB_MOST_CHOICES];
    int count;

    tb_moment moment;
    tb_snapshot snapshot;
    tb_description before;
    int best, best_value, total, total_weight, weight, tries, tries_due, is_trying, has_felled; // variables
} decision;

static const tb_stat_block *block_of(tb_unit actor)
{
    return tb_block_of(actor.side->roster, __builtin_ctz(actor.candidates));
}

// The turn as it would be with that foe and aim, under a mask where they are legal.
static tb_turn turn_with(const tb_turn *turn, choice made)
{
    tb_builder *builder = turn->fight->builder;
    tb_turn with = *turn;
    tb_selection foe = {made.each_foe ? made.each_foe : tb_constant(builder, made.foe), .found = TB_TRUE};
    if (made.foe == TB_NOBODY)
        foe = (tb_selection){tb_load(builder, turn->foe), .found = tb_load(builder, turn->has_foe)};
    tb_keep_foe(&with, foe);
    tb_initialise(builder, with.aim, 0, made.each_aim ? made.each_aim : tb_constant(builder, made.aim));
    with.foe_seen_standing = turn->is_planning ? 0 : builder->program.node_count;
    with.actor = tb_seen_standing(turn->actor);
    return with;
}

static void offer(decision *it, choice made, tb_ref is_legal)
{
    tb_fight *fight = it->turn->fight;
    if (is_legal == TB_FALSE)
        return;
    if (it->count == TB_MOST_CHOICES) {
        tb_fail(fight->builder->error, "limit_exceeded", block_of(it->turn->actor)->path,
                "a learned unit has at most %d choices, counting each action once for each of its targets; list fewer "
                "actions, or give the unit a `target`",
                TB_MOST_CHOICES);
        return;
    }
    fight->actions[made.action].may_choose[0] |= it->turn->actor.candidates;
    it->choices[it->count] = made;
    it->is_legal[it->count++] = is_legal;
}

static bool picks_without_chance(const tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (!tb_may_be_aimed(action))
        return false;
    tb_ref start = builder->program.node_count;
    if (action->target.key)
        tb_pick_unit(turn->fight, &action->target, turn->actor, random_key);
    return !tb_has_drawn_since(builder, start);
}

static void offer_aims(decision *it, choice made, tb_ref has_foe, tb_random_key random_key)
{
    tb_fight *fight = it->turn->fight;
    tb_builder *builder = fight->builder;
    const tb_action *action = &fight->rules->actions[made.action];
    tb_ref outer = tb_narrow(builder, has_foe);
    tb_turn with = turn_with(it->turn, made);
    tb_ref is_usable = tb_and(builder, has_foe, tb_is_usable(&with, action, random_key));
    tb_narrow(builder, is_usable);
    if (!tb_is_live(builder) || action->is_banned) {
        builder->mask = outer;
        return;
    }
    tb_ref eligible[TB_MOST_TARGETS], has_target = TB_FALSE;
    tb_ref aims = tb_is_fixed(fight, &action->target, with.actor);
    aims = aims == TB_TRUE || picks_without_chance(&with, action, random_key) ? TB_TRUE : aims;
    TB_EACH_BIT (i, aims != TB_FALSE ? tb_find_eligible(fight, &action->target, with.actor, eligible) : 0) {
        offer(it, (choice){made.action, made.foe, .aim = i},
              tb_and(builder, tb_and(builder, is_usable, aims), eligible[i]));
        has_target = action->may_lack_target ? tb_or(builder, has_target, eligible[i]) : TB_TRUE;
    }
    if (!action->may_lack_target || tb_always_finds(&action->target))
        has_target = TB_TRUE;
    offer(it, made, tb_and_not(builder, is_usable, tb_and(builder, aims, has_target)));
    builder->mask = outer;
}

static void list_choices(decision *it, const tb_rule *named, tb_random_key random_key)
{
    tb_fight *fight = it->turn->fight;
    tb_side *foes = fight->sides[1];
    bool picks_foe = !block_of(it->turn->actor)->has_target && !tb_is_single(foes->everyone);
    for (int i = 0; i < named->option_count; i++) {
        int action = named->options[i].action;
        tb_random_key own =
            tb_random_key_for(tb_random_key_for(random_key, "option"), fight->rules->action_names[action]);
        const tb_action *rule = &fight->rules->actions[action];
        if (!picks_foe || !(rule->aims_at_foe || tb_needs_foe(fight, rule))) {
            offer_aims(it, (choice){action, TB_NOBODY, .aim = TB_NOBODY}, TB_TRUE, own);
            continue;
        }
        TB_EACH_BIT (foe, foes->everyone)
            offer_aims(it, (choice){action, foe, .aim = TB_NOBODY}, tb_is_standing(tb_unit_at(foes, foe)), own);
    }
}

// What is written between these two tells nothing, and is the actor's doing.
typedef struct reality {
    bool is_lean;
    tb_unit actor;
    const tb_random_key *luck;
} reality;

static reality start_imagining(tb_fight *fight, tb_unit actor, const tb_random_key *luck)
{
    reality real = {fight->is_lean, fight->actor, fight->imagined_luck};
    fight->imagined_luck = luck;
    fight->is_lean = true;
    fight->actor = actor;
    return real;
}

static void stop_imagining(tb_fight *fight, reality real)
{
    fight->is_lean = real.is_lean;
    fight->actor = real.actor;
    fight->imagined_luck = real.luck;
}

static void imagine_moves(tb_fight *fight, tb_unit unit, const char *purpose)
{
    tb_random_key luck = tb_random_key_of_unit(fight, unit, purpose, tb_clock_of_turn(fight, unit));
    reality real = start_imagining(fight, unit, &luck);
    tb_if(fight->builder, tb_is_able(fight, unit));
    tb_follow_plan(fight, tb_seen_standing(unit), luck);
    tb_end(fight->builder);
    stop_imagining(fight, real);
}

// Under gauges each unit plans alone, and may be any of its candidates.
static void imagine_plans(const tb_turn *turn, uint32_t units, const char *purpose)
{
    if (turn->fight->gauges && units)
        imagine_moves(turn->fight, turn->actor, purpose);
    TB_EACH_BIT (i, turn->fight->gauges ? 0 : units)
        imagine_moves(turn->fight, tb_unit_at(turn->fight->sides[0], i), purpose);
}

// The units whose plans a planner sees played out: those before it, and itself if it may have planned a move.
static uint32_t earlier_planners(const tb_turn *turn)
{
    uint32_t before = turn->fight->gauges ? 0 : turn->actor.candidates - 1;
    return !turn->is_planning ? 0 : before | (turn->has_planned ? turn->actor.candidates : 0);
}

// The plans of others may have spent what this one needs.
static void imagine_plan(tb_turn *with, choice made, tb_random_key random_key)
{
    tb_fight *fight = with->fight;
    tb_builder *builder = fight->builder;
    const tb_action *action = &fight->rules->actions[made.action];
    with->actor.seen_standing = 0;
    tb_store_at(builder, fight->plans->latest, with->actor.index, with->actor.candidates,
                tb_constant(builder, made.action));
    tb_if(builder, tb_is_able(fight, with->actor));
    if (!earlier_planners(with))
        with->foe_seen_standing = builder->program.node_count + 1;
    tb_replace_fallen_foe(with, random_key);
    tb_narrow(builder, tb_is_usable(with, action, random_key));
    tb_use(with, action, random_key);
    tb_end(builder);
}

static void imagine(const tb_turn *turn, choice made, tb_random_key random_key)
{
    tb_turn with = turn_with(turn, made);
    with.is_imagined = true;
    with.is_aim_sure = !earlier_planners(turn);
    reality real = start_imagining(turn->fight, turn->actor, &random_key);
    if (turn->is_planning)
        imagine_plan(&with, made, random_key);
    else
        tb_use(&with, &turn->fight->rules->actions[made.action], random_key);
    tb_judge_sides(turn->fight);
    stop_imagining(turn->fight, real);
}

static tb_ref *free_actions_spent(const tb_turn *turn)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref *spent = TB_ARRAY(builder->arena, tb_ref, turn->fight->rules->action_count);
    for (int i = 0; turn->is_spent && i < turn->fight->rules->action_count; i++)
        spent[i] = turn->is_spent[i] < 0 ? TB_FALSE : tb_load(builder, turn->is_spent[i]);
    return spent;
}

static tb_ref value_after(const decision *it, choice made, const uint64_t *changes)
{
    const tb_turn *turn = it->turn;
    tb_fight *fight = turn->fight;
    tb_moment moment = it->moment;
    if (fight->rules->actions[made.action].is_free && !turn->is_planning) {
        tb_ref *spent = free_actions_spent(turn);
        spent[made.action] = TB_TRUE;
        moment.spent = spent;
        moment.acts_again = tb_is_able(fight, turn->actor);
    }
    tb_description after = tb_describe_changes(fight, &moment, &it->before, &it->snapshot, changes);
    return tb_value_of(fight->builder, after.features, after.count);
}

static void add_value(const decision *it, choice made, tb_ref condition, const uint64_t *changes)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_if(builder, condition);
    tb_ref value = tb_is_live(builder) ? value_after(it, made, changes) : TB_FALSE;
    tb_put_back(builder, &it->snapshot, changes);
    value = tb_multiply(builder, value, tb_load(builder, it->weight));
    tb_store(builder, it->total, tb_add(builder, tb_load(builder, it->total), value));
    tb_end(builder);
}

// One try in `samples` meets each rare outcome. Training asks for fewer tries than that takes. It is given more where
// an outcome is truly rare, but not for every miss and critical hit, which would cost far more than it taught.
static void start_tilting(const decision *it, tb_ref samples)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_ref fewest = tb_constant(builder, TB_FEWEST_WEIGHED);
    builder->least_chance = tb_compute(builder, TB_OP_DIVIDE, TB_TRUE, tb_max(builder, samples, fewest));
    builder->rare_chance = tb_select(builder, tb_less(builder, samples, fewest), tb_constant(builder, rare_in_training),
                                     builder->least_chance);
    builder->likelihood = it->weight;
}

// Gives the first node of the try.
static tb_ref write_try(const decision *it, choice made, tb_ref samples, tb_random_key random_key)
{
    tb_fight *fight = it->turn->fight;
    tb_builder *builder = fight->builder;
    tb_initialise(builder, it->has_felled, 0, TB_FALSE);
    tb_initialise(builder, it->weight, 0, TB_TRUE);
    tb_ref start = builder->program.node_count;
    fight->has_felled = &it->has_felled;
    start_tilting(it, samples);
    imagine(it->turn, made, random_key);
    builder->least_chance = TB_FALSE;
    fight->has_felled = NULL;
    return start;
}

static void ask_for_tries(const decision *it, tb_ref count)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_store(builder, it->tries_due, tb_max(builder, tb_load(builder, it->tries_due), count));
}

// Strata move all draws in step, so that they would never agree in a new way. Each try gets new luck instead.
static tb_random_key repeat_tries(const decision *it, double coincidence, tb_ref samples, tb_random_key random_key)
{
    tb_builder *builder = it->turn->fight->builder;
    double repeats = fmin(MOST_REPEATS, ceil(MEETINGS / (coincidence * TB_FEWEST_WEIGHED)));
    ask_for_tries(it, tb_multiply(builder, samples, tb_constant(builder, repeats)));
    return tb_random_key_of(builder, random_key, tb_load(builder, it->tries));
}

// Which results of a roll are rare shows only in the code that follows it. So a try that has any is taken back, and
// written again with those made likelier. It is not folded, since a table would hide the rolls.
static tb_ref write_weighted_try(const decision *it, choice made, tb_ref samples, tb_random_key random_key)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_ref start = write_try(it, made, samples, random_key);
    tb_tilts tilts = tb_find_rare_results(builder, start);
    double coincidence = tb_rarest_coincidence(builder, start);
    if (!tilts.count && coincidence == 1)
        return start;
    tb_put_back(builder, &it->snapshot, tb_find_changes(builder, &it->snapshot, start));
    if (coincidence < 1)
        random_key = repeat_tries(it, coincidence, samples, random_key);
    double folding = builder->folding;
    builder->folding = 0;
    builder->tilts = tilts;
    start = write_try(it, made, samples, random_key);
    builder->tilts = (tb_tilts){0};
    builder->folding = folding;
    return start;
}

// A unit's fall changes many features and is rare, so those lanes are valued apart. Gives whether luck had a part.
static bool try_once(const decision *it, choice made, tb_ref samples, tb_random_key random_key)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_ref start = write_weighted_try(it, made, samples, random_key);
    bool has_luck = tb_has_drawn_since(builder, start);
    const uint64_t *all = tb_find_changes(builder, &it->snapshot, start);
    const uint64_t *usual = tb_find_usual_changes(builder, &it->snapshot, start, it->has_felled);
    tb_ref has_felled = tb_load(builder, it->has_felled);
    add_value(it, made, tb_not(builder, has_felled), usual);
    add_value(it, made, has_felled, all);
    tb_store(builder, it->total_weight,
             tb_add(builder, tb_load(builder, it->total_weight), tb_load(builder, it->weight)));
    return has_luck;
}

// A choice without luck is tried once, and any other as often as the player says or its rare results need.
static void weigh(const decision *it, choice made, tb_ref number, tb_ref is_legal, tb_random_key random_key)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_if(builder, is_legal);
    tb_ref samples = tb_input(builder, TB_INPUT_SAMPLES, tb_wholes(1, TB_MOST_SAMPLES));
    tb_initialise(builder, it->total, 0, TB_FALSE);
    tb_initialise(builder, it->total_weight, 0, TB_FALSE);
    tb_initialise(builder, it->tries, 0, TB_FALSE);
    tb_initialise(builder, it->tries_due, 0, TB_TRUE);
    tb_initialise(builder, it->is_trying, 0, builder->mask);
    tb_loop(builder, it->is_trying);
    if (try_once(it, made, samples, random_key)) {
        tb_ref is_plain = tb_equal(builder, tb_load(builder, it->weight), TB_TRUE);
        tb_ref fewest = tb_select(builder, is_plain, TB_TRUE, tb_constant(builder, TB_FEWEST_WEIGHED));
        ask_for_tries(it, tb_max(builder, samples, fewest));
    }
    tb_ref tries = tb_add(builder, tb_load(builder, it->tries), TB_TRUE);
    tb_store(builder, it->tries, tries);
    tb_store(builder, it->is_trying, tb_less(builder, tries, tb_load(builder, it->tries_due)));
    tb_next_stratum(builder);
    tb_again(builder);
    tb_first_stratum(builder);
    tb_ref mean = tb_compute(builder, TB_OP_DIVIDE, tb_load(builder, it->total), tb_load(builder, it->total_weight));
    tb_narrow(builder, tb_less(builder, tb_load(builder, it->best_value), mean));
    tb_store(builder, it->best_value, mean);
    tb_store(builder, it->best, number);
    tb_end(builder);
}

// How many choices from `first` on differ only in their foe, or only in their aim.
static int count_alike(const decision *it, int first)
{
    const choice *choices = it->choices + first;
    int count = 1;
    while (first + count < it->count && choices[count].action == choices->action &&
           (choices->foe != TB_NOBODY ? choices[count].aim == choices->aim : choices[count].aim != TB_NOBODY))
        count++;
    return count;
}

// Where an earlier plan may have felled the target, another takes its place. The code is then the same for every
// target, and large, so it is written once.
static void weigh_each_target(const decision *it, int first, int count, tb_random_key random_key)
{
    tb_builder *builder = it->turn->fight->builder;
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, count));
    choice made = it->choices[first];
    bool differ_in_foe = made.foe != TB_NOBODY;
    double targets[TB_MOST_TARGETS];
    tb_ref is_legal = TB_FALSE;
    for (int i = 0; i < count; i++) {
        targets[i] = differ_in_foe ? it->choices[first + i].foe : it->choices[first + i].aim;
        is_legal = tb_select(builder, tb_is(builder, loop.pass, i), it->is_legal[first + i], is_legal);
    }
    *(differ_in_foe ? &made.each_foe : &made.each_aim) = tb_lookup(builder, targets, count, loop.pass);
    weigh(it, made, tb_add(builder, loop.pass, tb_constant(builder, first)), is_legal, random_key);
    tb_count_on(builder, loop, TB_TRUE);
}

static void look_ahead(decision *it, tb_random_key random_key)
{
    static const tb_range values = {-1e100, 1e100, false};
    const tb_turn *turn = it->turn;
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    it->moment = tb_moment_of(fight, turn->actor);
    it->moment.is_planning = turn->is_planning;
    uint32_t earlier = earlier_planners(turn);
    tb_snapshot real = earlier ? tb_take_snapshot(builder) : (tb_snapshot){0};
    imagine_plans(turn, earlier, "imagined");
    const uint64_t *planned = earlier ? tb_find_changes(builder, &real, real.taken_at) : NULL;
    it->snapshot = tb_take_snapshot(builder);
    it->before = tb_describe(fight, &it->moment);
    tb_look(builder, it->before.features, it->before.count);
    it->best_value = tb_declare_one(builder, values, tb_constant(builder, values.low));
    it->total = tb_declare_one(builder, values, TB_FALSE);
    it->total_weight = tb_declare_one(builder, values, TB_FALSE);
    it->weight = tb_declare_one(builder, values, TB_TRUE);
    it->tries = tb_declare_one(builder, tb_wholes(0, MOST_TRIES), TB_FALSE);
    it->tries_due = tb_declare_one(builder, tb_wholes(1, MOST_TRIES), TB_TRUE);
    it->is_trying = tb_declare_one(builder, TB_TRUTH, TB_FALSE);
    it->has_felled = tb_declare_one(builder, TB_TRUTH, TB_FALSE);
    for (int i = 0, count = 0; i < it->count && !tb_failed(builder->error); i += count) {
        count = earlier ? count_alike(it, i) : 1;
        if (count > 1)
            weigh_each_target(it, i, count, random_key);
        else
            weigh(it, it->choices[i], tb_constant(builder, i), it->is_legal[i], random_key);
    }
    tb_put_back(builder, &real, planned);
}

static tb_ref take_choice(const decision *it, tb_ref number, tb_ref found)
{
    const tb_turn *turn = it->turn;
    tb_builder *builder = turn->fight->builder;
    double actions[TB_MOST_CHOICES] = {0}, foes[TB_MOST_CHOICES] = {0}, aims[TB_MOST_CHOICES] = {0};
    for (int i = 0; i < it->count; i++) {
        actions[i] = it->choices[i].action;
        foes[i] = it->choices[i].foe;
        aims[i] = it->choices[i].aim;
    }
    tb_ref foe = tb_lookup(builder, foes, it->count, number), outer = tb_narrow(builder, found);
    tb_store(builder, turn->aim, tb_lookup(builder, aims, it->count, number));
    tb_narrow(builder, tb_at_most(builder, TB_FALSE, foe));
    tb_store(builder, turn->foe, tb_max(builder, foe, TB_FALSE));
    builder->mask = outer;
    return tb_select(builder, found, tb_lookup(builder, actions, it->count, number),
                     tb_constant(builder, TB_NO_ACTION));
}

// A draft needs no lookahead, which stores nothing that the real action does not.
tb_ref tb_decide(const tb_turn *turn, const tb_policy *policy, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    decision *it = TB_NEW(builder->arena, decision);
    it->turn = turn;
    list_choices(it, &policy->named, random_key);
    if (!it->count || tb_failed(builder->error))
        return tb_constant(builder, TB_NO_ACTION);
    tb_selection any = tb_pick_by_weight(builder, it->is_legal, it->count, tb_random_key_for(random_key, "mistake"));
    tb_ref explores = tb_chance(builder, tb_random_key_for(random_key, "explores"),
                                tb_input(builder, TB_INPUT_EXPLORATION, (tb_range){0, 1, false}));
    tb_ref legal_count = TB_FALSE;
    for (int i = 0; i < it->count; i++)
        legal_count = tb_add(builder, legal_count, it->is_legal[i]);
    tb_ref has_choice = tb_less(builder, TB_TRUE, legal_count), is_random = tb_or(builder, turn->is_mistake, explores);
    tb_store(builder, turn->explored, tb_and(builder, has_choice, is_random));
    it->best = tb_declare_one(builder, tb_wholes(0, it->count - 1), any.index);
    tb_if(builder, tb_and_not(builder, has_choice, is_random));
    if (!turn->fight->is_draft && tb_is_live(builder))
        look_ahead(it, tb_random_key_for(random_key, "imagined"));
    tb_end(builder);
    return take_choice(it, tb_load(builder, it->best), any.found);
}

// Opens a region, unless there is nothing to write.
static bool if_observed(tb_fight *fight, tb_ref condition)
{
    tb_builder *builder = fight->builder;
    if (fight->is_draft || !fight->rules->rosters->learned || !tb_may_happen(builder, condition))
        return false;
    tb_if(builder, tb_and(builder, condition, tb_input(builder, TB_INPUT_OBSERVES, TB_TRUTH)));
    return true;
}

void tb_observe_action(const tb_turn *turn, tb_ref acts_again)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    if (!if_observed(fight, tb_is_among(turn->actor, turn->actor.side->roster->learned)))
        return;
    tb_moment moment = tb_moment_of(fight, turn->actor);
    moment.acts_again = acts_again;
    moment.spent = free_actions_spent(turn);
    tb_description state = tb_describe(fight, &moment);
    if (!tb_failed(builder->error))
        tb_narrow(builder, tb_not(builder, state.features[TB_FEATURE_OVER].value));
    tb_show_outcome(builder, state.features, state.count, tb_load(builder, turn->explored));
    tb_end(builder);
}

// The plans are played on the luck that their turns will really have, so that a trainer sees what came of each roll. No
// choice is made on this sight, and it is taken back like the rest.
void tb_observe_plan(const tb_turn *turn)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    if (!if_observed(fight, tb_is_among(turn->actor, turn->actor.side->roster->learned)))
        return;
    tb_moment moment = tb_moment_of(fight, turn->actor);
    moment.is_planning = true;
    tb_snapshot real = tb_take_snapshot(builder);
    imagine_plans(turn, 2 * turn->actor.candidates - 1, "turn");
    const uint64_t *changes = tb_find_changes(builder, &real, real.taken_at);
    tb_description state = tb_describe(fight, &moment);
    tb_show_outcome(builder, state.features, state.count, tb_load(builder, turn->explored));
    tb_put_back(builder, &real, changes);
    tb_end(builder);
}

void tb_observe_end(tb_fight *fight, tb_ref is_last, tb_ref ending)
{
    if (!if_observed(fight, is_last))
        return;
    tb_description state = tb_describe_end(fight, ending);
    tb_show_outcome(fight->builder, state.features, state.count, TB_FALSE);
    tb_end(fight->builder);
}
