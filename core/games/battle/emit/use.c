// One use of an action: whether it may be made, what it costs, and its strikes.
#include "games/battle/emit/turn.h"

#include "base/memory.h"
#include "games/battle/emit/strike.h"
#include "games/battle/read/fields.h"
#include "math/number.h"

static int number_of(const tb_turn *turn, const tb_action *action)
{
    return (int)(action - turn->fight->rules->actions);
}

typedef struct foe_search {
    const tb_fight *fight;
    bool is_needed;
} foe_search;

static void look_for_foe(void *context, const tb_formula_site *site)
{
    foe_search *search = context;
    if (!search->is_needed && site->row->traits & TB_READS_FOE)
        search->is_needed =
            tb_leads_to_name(&search->fight->rules->library, site->formula, "b", search->fight->builder->arena);
}

bool tb_needs_foe(const tb_fight *fight, const tb_action *action)
{
    foe_search search = {fight, action->aims_at_foe && !action->may_lack_target};
    if (!search.is_needed)
        tb_walk_formulas(&tb_action_table, action, (tb_formula_visitor){look_for_foe, &search});
    return search.is_needed;
}

typedef struct price {
    int stat; // -1 for the team's
    tb_ref amount, held;
} price;

static price price_of(tb_frame *frame, const tb_cost *cost, tb_random_key random_key)
{
    tb_scope scope = tb_scope_of(frame, tb_random_key_for(random_key, cost->amount->path));
    tb_term amount = tb_evaluate_term(&scope, cost->amount);
    bool is_hp = cost->stat && tb_find_stat(frame->fight->rules, cost->stat) == TB_STAT_HP;
    price asked = {-1, .amount = (is_hp ? tb_as_hp : tb_as_number)(&scope, amount)};
    if (!cost->stat) {
        asked.held = tb_row_get(&frame->a.side->team[cost->team_value], tb_unit_at(frame->a.side, 0));
        return asked;
    }
    asked.stat = tb_find_stat_to_read(&scope, frame->a, cost->stat);
    if (asked.stat >= 0)
        tb_check_percentage(&scope, frame->a, asked.stat, amount);
    asked.held = asked.stat < 0 ? TB_FALSE : tb_as_number(&scope, tb_plain_stat(frame->a, asked.stat));
    return asked;
}

// Tenths add up to a hair under what they should, which is forgiven as in rounding.
static tb_ref can_pay(tb_builder *builder, price asked)
{
    bool whole = tb_range_at(builder, asked.amount).whole && tb_range_at(builder, asked.held).whole;
    return tb_at_most(builder, asked.amount,
                      tb_add(builder, asked.held, tb_constant(builder, whole ? 0 : TB_FORGIVEN_ERROR)));
}

// Each test is made only where those before it have passed.
static tb_ref also(tb_builder *builder, tb_ref usable, tb_ref condition)
{
    tb_narrow(builder, condition);
    return tb_and(builder, usable, condition);
}

tb_ref tb_is_usable(const tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    if (tb_is_idle_draft(fight))
        return TB_FALSE;
    int number = number_of(turn, action);
    tb_ref outer = builder->mask, has_foe = tb_load(builder, turn->has_foe);
    tb_ref usable =
        also(builder, TB_TRUE, tb_is(builder, tb_row_get(&turn->actor.side->cooldowns[number], turn->actor), 0));
    if (turn->is_spent && turn->is_spent[number] >= 0)
        usable = also(builder, usable, tb_not(builder, tb_load(builder, turn->is_spent[number])));
    if (has_foe != TB_TRUE && tb_needs_foe(fight, action))
        usable = also(builder, usable, has_foe);
    tb_frame frame = tb_frame_of(turn, action);
    tb_scope scope = tb_scope_of(&frame, random_key);
    scope.may_draw = false;
    usable = also(builder, usable, tb_evaluate_truth(&scope, action->when, TB_TRUE));
    for (int i = 0; i < action->cost_count; i++)
        usable = also(builder, usable, can_pay(builder, price_of(&frame, &action->costs[i], random_key)));
    if (!action->aims_at_foe && !action->may_lack_target)
        usable = also(builder, usable, tb_finds_anyone(fight, &action->target, turn->actor, random_key));
    builder->mask = outer;
    return usable;
}

// All are priced before any is paid. Only a price that draws can have risen past what the unit has.
static void pay(tb_frame *frame, const tb_action *action, tb_random_key random_key)
{
    tb_builder *builder = frame->fight->builder;
    price *prices = TB_ARRAY(builder->arena, price, action->cost_count);
    for (int i = 0; i < action->cost_count; i++)
        prices[i] = price_of(frame, &action->costs[i], random_key);
    for (int i = 0; i < action->cost_count; i++) {
        tb_scope scope = tb_scope_of(frame, random_key);
        scope.formula = action->costs[i].amount;
        tb_ref left = tb_max(builder, tb_calculate(&scope, TB_OP_SUBTRACT, prices[i].held, prices[i].amount), TB_FALSE);
        if (!action->costs[i].stat)
            tb_set_team_value(frame, action->costs[i].team_value, left);
        else if (prices[i].stat >= 0)
            tb_set_stat(frame, frame->a, prices[i].stat, tb_number_term(left));
    }
}

// The present turn's end takes one off, like any other's, if it is the user's.
static void start_cooldown(const tb_turn *turn, tb_frame *frame, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (!frame->action->cooldown)
        return;
    tb_scope scope = tb_scope_of(frame, tb_random_key_for(random_key, "cooldown"));
    tb_ref outer = builder->mask;
    tb_ref turns = tb_narrow_to_duration(builder, tb_evaluate_number(&scope, frame->action->cooldown));
    tb_ref is_own_turn = turn->is_out_of_turn ? tb_is_same_unit(frame->a, turn->fight->actor) : TB_TRUE;
    tb_row_set(&frame->a.side->cooldowns[number_of(turn, frame->action)], frame->a,
               turn->fight->has_counted_down ? turns : tb_add(builder, turns, is_own_turn));
    builder->mask = outer;
}

typedef struct striking {
    tb_turn *turn;
    const tb_action *action;
    const tb_local *locals;
    tb_random_key random_key;
    int eligible; // a variable, for a selector of all
} striking;

static void strike_on_own_turn(const striking *use, tb_unit target, tb_random_key random_key)
{
    tb_fight *fight = use->turn->fight;
    tb_frame frame = {fight, use->turn->actor, target, .action = use->action};
    tb_scope scope = tb_scope_of(&frame, random_key);
    scope.locals = use->locals;
    tb_strike_target(scope);
}

static void strike_one_of_all(void *context, tb_unit target)
{
    const striking *use = context;
    tb_builder *builder = target.side->builder;
    bool down = use->action->target.down || use->action->is_relentless;
    tb_ref able = tb_may_strike(use->turn->fight, use->action, use->turn->actor);
    tb_ref aimed = tb_and(builder, able, tb_load_at(builder, use->eligible, target.index, target.candidates));
    tb_if(builder, down ? aimed : tb_and(builder, aimed, tb_is_standing(target)));
    strike_on_own_turn(use, down ? target : tb_seen_standing(target),
                       tb_random_key_of(builder, use->random_key, target.index));
    tb_end(builder);
}

static void strike_all(striking *use, tb_side *side)
{
    tb_ref eligible[TB_MOST_UNITS];
    uint32_t possible = (uint32_t)tb_find_eligible(use->turn->fight, &use->action->target, use->turn->actor, eligible);
    use->eligible = tb_declare(side->builder, side->roster->unit_count, TB_TRUTH);
    TB_EACH_BIT (i, side->everyone)
        tb_initialise(side->builder, use->eligible, i, eligible[i]);
    tb_for_each_unit(side, possible ? possible : 1, strike_one_of_all, use);
}

bool tb_may_be_aimed(const tb_action *action)
{
    const tb_selector *selector = &action->target;
    return !action->aims_at_foe && selector->whom != TB_SELF && selector->picking <= TB_PICK_HIGHEST;
}

// A learned unit's aim, or that of a use(), holds for as long as that target qualifies, and then the selector takes
// over.
static tb_selection pick_target(const striking *use)
{
    const tb_turn *turn = use->turn;
    const tb_action *action = use->action;
    tb_builder *builder = turn->fight->builder;
    bool is_asked = turn->asked && action->target.whom != TB_SELF;
    bool aims = is_asked || (tb_may_be_learned(turn->actor) && tb_may_be_aimed(action));
    tb_ref aim = is_asked ? tb_asked_of_side(turn, tb_side_selected(turn->fight, &action->target, turn->actor))
                 : aims   ? tb_load(builder, turn->aim)
                          : TB_FALSE;
    if (aims && turn->is_aim_sure && !action->before && !action->repeat && tb_is_constant(builder, aim) &&
        tb_constant_at(builder, aim) != TB_NOBODY)
        return (tb_selection){aim, TB_TRUE, 1U << (int)tb_constant_at(builder, aim)};
    tb_selection pick =
        tb_pick_unit(turn->fight, &action->target, turn->actor, tb_random_key_for(use->random_key, "target"));
    tb_ref eligible[TB_MOST_UNITS];
    TB_EACH_BIT (i, aims ? tb_find_eligible(turn->fight, &action->target, turn->actor, eligible) : 0) {
        tb_ref holds = tb_and(builder, tb_is(builder, aim, i), eligible[i]);
        pick.index = tb_select(builder, holds, tb_constant(builder, i), pick.index);
        pick.candidates |= (uint32_t)(holds != TB_FALSE) << i;
    }
    return pick;
}

static void strike_one(const striking *use, tb_side *side)
{
    tb_builder *builder = side->builder;
    const tb_selector *selector = &use->action->target;
    tb_selection pick = {0};
    if (use->action->aims_at_foe) {
        tb_replace_fallen_foe(use->turn, use->random_key);
        pick = (tb_selection){tb_foe_of(use->turn).index, tb_load(builder, use->turn->has_foe), side->everyone};
    } else {
        pick = pick_target(use);
    }
    tb_if(builder, pick.found);
    tb_unit target = tb_one_of((tb_unit){side, pick.index, .candidates = side->everyone}, pick.candidates);
    if (!use->turn->is_out_of_turn)
        tb_tell_of_aim(use->turn, use->action, target);
    strike_on_own_turn(use, selector->down || use->action->is_relentless ? target : tb_seen_standing(target),
                       use->random_key);
    tb_end(builder);
}

static void strike_for_the_nth_time(striking use, tb_scope scope, tb_ref pass)
{
    tb_bind(&scope, "nth", tb_number_term(tb_add(scope.builder, pass, TB_TRUE)));
    use.locals = scope.locals;
    use.random_key = tb_random_key_of(scope.builder, use.random_key, pass);
    tb_side *side = tb_side_selected(use.turn->fight, &use.action->target, use.turn->actor);
    if (use.action->target.picking == TB_PICK_ALL)
        strike_all(&use, side);
    else
        strike_one(&use, side);
}

typedef struct held_striking {
    striking use;
    const tb_scope *scope;
} held_striking;

static void strike_held_target(void *context, tb_unit target, tb_ref pass, tb_random_key random_key)
{
    held_striking held = *(const held_striking *)context;
    tb_scope scope = *held.scope;
    tb_bind(&scope, "nth", tb_number_term(tb_add(scope.builder, pass, TB_TRUE)));
    held.use.locals = scope.locals;
    strike_on_own_turn(&held.use, target, random_key);
}

static tb_ref count_strikes(tb_scope scope, const tb_action *action, tb_random_key random_key)
{
    if (!action->repeat)
        return TB_TRUE;
    scope.random_key = tb_random_key_for(random_key, "repeat");
    tb_ref count = tb_rounded(scope.builder, tb_evaluate_number(&scope, action->repeat));
    return tb_check_within(&scope, tb_max(scope.builder, count, TB_FALSE), 0, TB_MOST_REPEATS,
                           TB_PHRASE("the number of strikes"));
}

static void make_strikes(tb_turn *turn, const tb_action *action, const tb_scope *scope, tb_random_key random_key)
{
    tb_builder *builder = scope->builder;
    tb_ref outer = tb_narrow(builder, tb_may_strike(turn->fight, action, turn->actor)),
           count = count_strikes(*scope, action, random_key);
    striking use = {turn, action, .random_key = tb_random_key_for(random_key, "strikes")};
    if (tb_holds_targets(&action->target)) {
        tb_strike_held_targets(&(tb_volley){turn, action, count, strike_held_target, &(held_striking){use, scope}},
                               use.random_key);
    } else if (tb_range_at(builder, count).high <= 1) {
        tb_narrow(builder, count);
        strike_for_the_nth_time(use, *scope, TB_FALSE);
    } else {
        tb_counted_loop loop = tb_count_from(builder, 0, count);
        strike_for_the_nth_time(use, *scope, loop.pass);
        tb_count_on(builder, loop, tb_may_strike(turn->fight, action, turn->actor));
    }
    builder->mask = outer;
}

void tb_use(tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    if (tb_is_idle_draft(fight))
        return;
    fight->actions[number_of(turn, action)].is_written = true;
    random_key = tb_random_key_for(tb_random_key_for(random_key, "use"), turn->is_imagined ? "any" : action->name);
    tb_frame frame = tb_frame_of(turn, action);
    tb_tell(fight, (tb_event){TB_EVENT_USE, tb_cause_of(&frame), .x = turn->is_mistake});
    const tb_at_hand *under_way = fight->at_hand;
    tb_at_hand at_hand = {.action = action};
    fight->at_hand = &at_hand;
    tb_wounds wounds = tb_watch_wounds(fight, turn->actor);
    pay(&frame, action, random_key);
    start_cooldown(turn, &frame, random_key);
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "before"));
    tb_perform(&scope, action->before);
    at_hand.locals = scope.locals;
    make_strikes(turn, action, &scope, random_key);
    if (action->after) {
        tb_if(builder, tb_may_strike(fight, action, turn->actor));
        frame.b = tb_foe_of(turn);
        scope.random_key = tb_random_key_for(random_key, "after");
        tb_perform(&scope, action->after);
        tb_end(builder);
    }
    tb_settle_wounds(fight, wounds);
    fight->at_hand = under_way;
}
