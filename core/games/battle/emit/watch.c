// The notes from which report/strategy.c tells how a unit plays. A CHOICE is followed at once by its FACTs, all under
// one mask, so that a listener hears each of them for the same trials in the same order.
#include "games/battle/emit/turn.h"

#include "base/text.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/forms.h"

enum { MOST_NAMED_FOES = 8, MOST_FACTS = 300 };

typedef struct watch {
    tb_fight *fight;
    tb_builder *builder;
    int facts;
} watch;

static void tell_fact(watch *by, tb_fact fact, tb_event event)
{
    event.kind = TB_EVENT_FACT;
    event.fact = fact;
    if (fact == TB_FACT_USABLE || (event.y != TB_FALSE && by->facts++ < MOST_FACTS))
        tb_tell(by->fight, event);
}

static void tell_of_side(watch *by, tb_fact fact, const char *name, tb_ref value)
{
    if (!tb_is_constant(by->builder, value))
        tell_fact(by, fact, (tb_event){.name = name, .x = value, .y = TB_TRUE});
}

static tb_ref max_hp_of(tb_unit unit)
{
    return tb_row_get(&unit.side->stats[TB_STAT_MAX_HP].value, unit);
}

static tb_ref percentage(tb_builder *builder, tb_ref part, tb_ref whole)
{
    return tb_compute(builder, TB_OP_DIVIDE, tb_multiply(builder, part, tb_constant(builder, 100)),
                      tb_max(builder, whole, TB_TRUE));
}

static tb_ref health_of(tb_unit unit)
{
    return percentage(unit.side->builder, tb_hp(unit), max_hp_of(unit));
}

static tb_ref lowest_health(tb_side *side)
{
    tb_builder *builder = side->builder;
    tb_ref full = tb_constant(builder, 100), lowest = full;
    TB_EACH_BIT (i, side->everyone) {
        tb_unit unit = tb_unit_at(side, i);
        lowest = tb_min(builder, lowest, tb_select(builder, tb_is_standing(unit), health_of(unit), full));
    }
    return lowest;
}

static tb_ref health_of_the_standing(tb_side *side)
{
    tb_builder *builder = side->builder;
    tb_ref hp = TB_FALSE, most = TB_FALSE;
    TB_EACH_BIT (i, side->everyone) {
        tb_unit unit = tb_unit_at(side, i);
        hp = tb_add(builder, hp, tb_select(builder, tb_is_standing(unit), tb_hp(unit), TB_FALSE));
        most = tb_add(builder, most, tb_select(builder, tb_is_standing(unit), max_hp_of(unit), TB_FALSE));
    }
    return percentage(builder, hp, most);
}

static tb_ref anyone_has(tb_side *side, int status)
{
    tb_builder *builder = side->builder;
    tb_ref any = TB_FALSE;
    TB_EACH_BIT (i, tb_holders(side, status)) {
        tb_unit unit = tb_unit_at(side, i);
        any = tb_or(builder, any, tb_and(builder, tb_is_standing(unit), tb_has(unit, status)));
    }
    return any;
}

// A tally that nothing reads cannot be a reason for a choice.
static bool is_telling(const tb_rules *rules, tb_unit unit, int stat)
{
    const tb_stat_rows *rows = &unit.side->stats[stat];
    bool is_read = false;
    TB_EACH_BIT (i, unit.candidates & rows->present & rows->value.varying)
        is_read |= unit.side->range_analysis->uses[unit.side->roster->blocks_of_units[i] * rules->stat_count + stat];
    return is_read && stat != TB_STAT_HP && stat != TB_STAT_MAX_HP && tb_row_get(&rows->is_text, unit) == TB_FALSE;
}

// `about` names the unit, as the cause if it is the chooser, and says when these facts hold.
static void tell_of_unit(watch *by, tb_unit unit, tb_event about)
{
    const tb_rules *rules = by->fight->rules;
    about.x = health_of(unit);
    tell_fact(by, TB_FACT_HP, about);
    for (int stat = 0; stat < rules->stat_count; stat++) {
        if (!is_telling(rules, unit, stat))
            continue;
        about.name = rules->stat_names[stat];
        about.x = tb_row_get(&unit.side->stats[stat].value, unit);
        tell_fact(by, TB_FACT_STAT, about);
    }
    for (int status = 0; status < rules->status_count; status++) {
        const tb_status_rows *rows = &unit.side->statuses[status];
        if (!(unit.candidates & rows->turns.varying & ~rows->for_good))
            continue;
        const char *title = rules->statuses[status].title, *name = rules->status_names[status];
        about.name = title ? tb_format(by->builder->arena, "%s (%s)", title, name) : name;
        about.x = tb_has(unit, status);
        tell_fact(by, TB_FACT_HAS, about);
        if (rules->statuses[status].max_stacks > 1) {
            about.x = tb_select(by->builder, about.x, tb_row_get(&rows->stacks, unit), TB_FALSE);
            tell_fact(by, TB_FACT_STACKS, about);
        }
        tb_event timed = about;
        timed.x = tb_row_get(&rows->turns, unit);
        timed.y = tb_and(by->builder, about.y, tb_at_most(by->builder, TB_FALSE, timed.x));
        if (rows->turns.range.high > 1)
            tell_fact(by, TB_FACT_TURNS_LEFT, timed);
    }
}

static void tell_of_allies(watch *by, tb_side *side)
{
    const tb_rules *rules = by->fight->rules;
    for (int i = 0; i < rules->team_count; i++)
        tell_of_side(by, TB_FACT_TEAM, rules->team_names[i], tb_row_get(&side->team[i], tb_unit_at(side, 0)));
    for (int i = 0; i < rules->fight_names.count; i++)
        if (side->fight_values[i].varying && !rules->fight_values[i].holds_unit)
            tell_of_side(by, TB_FACT_FIGHT, rules->fight_names.texts[i], tb_fight_value_now(by->fight, i));
    if (tb_is_single(side->everyone))
        return;
    tell_of_side(by, TB_FACT_ALLY_HP, NULL, lowest_health(side));
    tell_of_side(by, TB_FACT_PARTY_HP, NULL, health_of_the_standing(side));
    tell_of_side(by, TB_FACT_ALLIES, NULL, tb_headcount(side));
    for (int status = 0; status < rules->status_count; status++)
        tell_of_side(by, TB_FACT_ALLY_HAS, rules->status_names[status], anyone_has(side, status));
}

static void tell_of_foes(watch *by, tb_side *side)
{
    const tb_rules *rules = by->fight->rules;
    for (int i = 0; i < side->roster->unit_count && i < MOST_NAMED_FOES; i++) {
        tb_unit foe = tb_unit_at(side, i);
        if (!tb_is_single(side->everyone))
            tell_fact(by, TB_FACT_STANDS, (tb_event){.target = foe, .x = tb_is_standing(foe), .y = TB_TRUE});
        tell_of_unit(by, foe, (tb_event){.target = foe, .y = tb_is_standing(foe)});
    }
    if (tb_is_single(side->everyone) && !rules->has_waves)
        return;
    tell_of_side(by, TB_FACT_FOE_HP, NULL, lowest_health(side));
    tell_fact(by, TB_FACT_FOES, (tb_event){.x = tb_headcount(side), .y = TB_TRUE});
    for (int status = 0; status < rules->status_count; status++)
        tell_of_side(by, TB_FACT_FOE_HAS, rules->status_names[status], anyone_has(side, status));
}

// The number of the turn would multiply the states of best play.
static bool anyone_plays_best(const tb_roster *roster)
{
    for (int i = 0; i < roster->block_count; i++)
        if (roster->blocks[i].policy.is_optimal)
            return true;
    return false;
}

static void tell_of_turn(watch *by)
{
    tb_builder *builder = by->builder;
    tb_ref turn = tb_load(builder, by->fight->turn);
    tell_of_side(by, TB_FACT_TURN, NULL, turn);
    TB_EACH_BIT (period, by->fight->sides[1]->range_analysis->periods) {
        tb_ref phase = tb_compute(builder, TB_OP_REMAINDER, turn, tb_constant(builder, period));
        for (int i = 0; i < period; i++)
            tell_of_side(by, TB_FACT_PHASE, tb_format(builder->arena, "turn %% %d == %d", period, i), // not a message
                         tb_is(builder, phase, i));
    }
}

// A learned unit that picks its own foe can use an action if it can against any.
static tb_ref is_usable_on_any_foe(const tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_side *foes = tb_foes_of(turn->fight, turn->actor);
    uint32_t pickers = 0;
    TB_EACH_BIT (i, turn->actor.candidates & turn->actor.side->roster->learned)
        pickers |= (uint32_t)!tb_block_of(turn->actor.side->roster, i)->has_target << i;
    tb_ref usable = tb_is_usable(turn, action, random_key);
    bool depends_on_foe = (action->when || action->cost_count) && tb_needs_foe(turn->fight, action);
    TB_EACH_BIT (foe, pickers && depends_on_foe && !tb_is_single(foes->everyone) ? foes->everyone : 0) {
        tb_ref may_pick = tb_and(builder, tb_is_among(turn->actor, pickers), tb_is_standing(tb_unit_at(foes, foe)));
        tb_ref outer = tb_narrow(builder, may_pick);
        tb_turn with = *turn;
        with.actor = tb_one_of(turn->actor, pickers);
        tb_keep_foe(&with, (tb_selection){tb_constant(builder, foe), .found = TB_TRUE});
        tb_ref here = tb_is_usable(&with, action, random_key);
        builder->mask = outer;
        usable = tb_or(builder, usable, tb_and(builder, may_pick, here));
    }
    return usable;
}

static void tell_of_usable(watch *by, const tb_turn *turn, const tb_action *action, tb_random_key random_key)
{
    tb_builder *builder = by->builder;
    uint32_t choosers = 0;
    TB_EACH_BIT (i, turn->actor.candidates) {
        const tb_rule *named = &tb_block_of(turn->actor.side->roster, i)->policy.named;
        for (int option = 0; option < named->option_count; option++)
            choosers |= (uint32_t)(&by->fight->rules->actions[named->options[option].action] == action) << i;
    }
    if (!choosers || action->is_banned)
        return;
    tb_turn narrowed = *turn;
    narrowed.actor = tb_one_of(turn->actor, choosers);
    tb_ref is_chooser = tb_is_among(turn->actor, choosers), outer = tb_narrow(builder, is_chooser);
    tb_ref usable = is_usable_on_any_foe(&narrowed, action, random_key);
    builder->mask = outer;
    tell_fact(by, TB_FACT_USABLE,
              (tb_event){.cause.action = action, .x = tb_and(builder, is_chooser, usable), .y = TB_TRUE});
}

static bool is_watched(const tb_turn *turn)
{
    const tb_fight *fight = turn->fight;
    return !fight->is_lean && turn->actor.side->number == 0 && fight->watched & turn->actor.candidates;
}

void tb_tell_of_choice(const tb_turn *turn, tb_ref chosen)
{
    if (!is_watched(turn))
        return;
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    tb_unit actor = turn->actor;
    watch by = {fight, builder, 0};
    tb_if(builder, tb_and(builder, tb_is_among(actor, fight->watched), tb_is_in_own_form(actor)));
    tb_tell(fight, (tb_event){TB_EVENT_CHOICE, .cause.unit = actor, .x = chosen, .y = turn->is_mistake});
    tell_of_unit(&by, actor, (tb_event){.cause.unit = actor, .y = TB_TRUE});
    tell_of_allies(&by, actor.side);
    tell_of_foes(&by, tb_foes_of(fight, actor));
    if (!anyone_plays_best(actor.side->roster))
        tell_of_turn(&by);
    if (fight->rules->has_waves)
        tell_fact(&by, TB_FACT_WAVE, (tb_event){.x = tb_constant(builder, fight->wave + 1), .y = TB_TRUE});
    for (int action = 0; action < fight->rules->action_count; action++)
        tell_of_usable(&by, turn, &fight->rules->actions[action],
                       tb_random_key_of_unit(fight, actor, "watch", TB_FALSE));
    tb_end(builder);
}

void tb_tell_of_aim(const tb_turn *turn, const tb_action *action, tb_unit target)
{
    bool has_others = !tb_is_single(target.side->everyone) || (target.side->number && turn->fight->rules->has_waves);
    if (!is_watched(turn) || action->target.whom == TB_SELF || !has_others)
        return;
    tb_builder *builder = turn->fight->builder;
    tb_ref standing = TB_FALSE;
    TB_EACH_BIT (i, target.side->everyone)
        standing =
            tb_add(builder, standing,
                   tb_multiply(builder, tb_is_standing(tb_unit_at(target.side, i)), tb_constant(builder, 1U << i)));
    tb_ref is_most_hurt = tb_at_most(builder, health_of(target), lowest_health(target.side));
    tb_tell_if(turn->fight, tb_not(builder, turn->is_mistake),
               (tb_event){TB_EVENT_AIM, {turn->actor, action, NULL}, target, .x = standing, .y = is_most_hurt});
}
