// Battles simple enough for a short cut: the race, and the plain duel of `classic`.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "games/battle/battle.h"
#include "math/number.h"

static const double multiplications_a_step = 16;
static const double most_race_work[] = {[TB_EFFORT_QUICK] = 6e8, [TB_EFFORT_FULL] = 2e10};

// Fields that are not declared safe for the race have barred it as they were read. What is left to check is that those
// that are declared safe have a shape that the race can follow.
static bool only_strikes_or_passes(const tb_rules *rules, const tb_roster *roster)
{
    const tb_stat_block *block = tb_block_of(roster, 0);
    const tb_policy *policy = &block->policy;
    if (block->bars_race || roster->unit_count > 1 || block->target.where || block->target.key || policy->is_optimal ||
        policy->is_learned)
        return false;
    const tb_rule *rule = policy->rules;
    return policy->rule_count == 0 || (policy->rule_count == 1 && !rule->bars_race && rule->option_count == 1 &&
                                       !rule->options->weight && !rules->actions[rule->options->action].bars_race);
}

bool tb_is_exchange_of_blows(const tb_rules *rules)
{
    return !rules->bars_race && rules->order.kind <= TB_SIMULTANEOUS &&
           only_strikes_or_passes(rules, &rules->rosters[0]) && only_strikes_or_passes(rules, &rules->rosters[1]);
}

// The table is copied, since the program is written afresh once an HP has been adjusted.
static bool find_blow(const tb_battle *battle, int side, tb_table *table)
{
    const tb_node *blow = &battle->machine.builder.program.nodes[battle->fight.blows[side]];
    tb_face fixed = {1, (int32_t)fmin(blow->range.low, TB_MOST_HP), 0};
    if (blow->op != TB_OP_CONSTANT && (blow->op != TB_OP_TABLE || blow->count > 1))
        return false;
    *table = blow->op == TB_OP_TABLE ? blow->tables[0] : (tb_table){&fixed, 1};
    table->outcomes = tb_arena_copy(battle->model.arena, table->outcomes, (size_t)table->count, sizeof fixed);
    return true;
}

// A race ends if any blow does damage, so it needs no pilot trials to tell a long fight from a stalemate.
static void settle_horizon(tb_battle *battle, const tb_table blows[2])
{
    bool ends = false;
    for (int side = 0; side < 2; side++)
        ends |= blows[side].outcomes[blows[side].count - 1].value > 0;
    battle->model.horizon.limit = ends ? TB_LIMIT_MUST_END : TB_LIMIT_STALEMATE;
    battle->rules.max_turns = ends ? TB_LONGEST_RUN : battle->rules.max_turns;
    battle->is_stale |= ends;
}

void tb_find_race(tb_battle *battle)
{
    const tb_builder *builder = &battle->machine.builder;
    tb_table blows[2];
    if (battle->model.options.detail || !tb_is_exchange_of_blows(&battle->rules) ||
        tb_contains(&builder->program, TB_OP_FAIL))
        return;
    // Blows that stay the same up to the provisional limit may change after it, as under `turn > 300`.
    if (battle->model.horizon.limit == TB_LIMIT_PROVISIONAL && battle->model.horizon.reads_turn)
        return;
    for (int side = 0; side < 2; side++) {
        tb_ref hp = battle->fight.sides[side]->stats[TB_STAT_HP].starts[0].value;
        if (!tb_is_constant(builder, hp) || !find_blow(battle, side, &blows[side]))
            return;
        battle->race_hp[side] = (int)tb_constant_at(builder, hp);
    }
    battle->race = tb_race_new(blows, battle->model.arena);
    if (battle->model.horizon.limit == TB_LIMIT_PROVISIONAL)
        settle_horizon(battle, blows);
}

bool tb_solve_race(tb_battle *battle, tb_effort effort, const tb_runtime *runtime, tb_figure *figures, tb_error *error)
{
    tb_order_kind order = battle->rules.order.kind;
    tb_race_rules rules = {
        .hp = {battle->race_hp[0], battle->race_hp[1]},
        .max_turns = battle->rules.max_turns,
        .player_first = order == TB_COIN ? 0.5 : order == TB_PLAYER_FIRST,
        .enemy_first = order == TB_COIN ? 0.5 : order == TB_ENEMY_FIRST,
        .most_work = most_race_work[effort],
    };
    tb_race_result race;
    if (!tb_race_run(battle->race, rules, runtime, &race, error))
        return false;
    battle->model.work = race.work / multiplications_a_step;
    double sums[TB_BATTLE_METRICS] = {race.win,         race.loss,  race.draw,    0,
                                      race.timeout,     race.turns, race.hp_left, race.loss + race.draw,
                                      race.turns_to_win};
    for (int i = 0; i < TB_BATTLE_METRICS; i++)
        figures[i] = tb_exact_figure(i == TB_AVG_HP_LEFT || i == TB_AVG_TURNS_TO_WIN ? race.win : 1, sums[i],
                                     battle->model.measures[i].kind);
    return true;
}

bool tb_adjust_duel(tb_model *model, const char *place, double value)
{
    tb_battle *battle = (tb_battle *)model;
    double hp = tb_round(value);
    for (int side = 0; battle->race && !battle->fight.reads_hp && hp >= 1 && hp <= TB_MOST_HP && side < 2; side++) {
        const tb_stat_block *block = tb_block_of(&battle->rules.rosters[side], 0);
        tb_stat_entry *entry = tb_find_entry(&block->stats, TB_STAT_HP);
        if (!entry || entry->formula || strcmp(tb_place_of(entry->path), place) != 0 ||
            tb_entry_of(&battle->rules, block, TB_STAT_MAX_HP))
            continue;
        entry->number = value;
        battle->race_hp[side] = (int)hp;
        battle->is_stale = true;
        return true;
    }
    return false;
}

static bool refuse_classic(tb_error *error, const char *obstacle)
{
    return tb_fail(error, "invalid_value", "method",
                   "`classic` is for the plain duel only, and this scenario %s; use auto, exact or sampled", obstacle);
}

static bool read_plain_side(const tb_rules *rules, int side, double numbers[TB_STAT_NAME], tb_error *error)
{
    const tb_stat_block *block = tb_block_of(&rules->rosters[side], 0);
    if (!block->policy.rule_count || block->policy.rules->options->action != 0)
        return refuse_classic(error, TB_PHRASE("has a unit that does not attack"));
    for (int stat = 0; stat < TB_STAT_NAME; stat++) {
        const tb_stat_entry *entry = tb_entry_of(rules, block, stat);
        if (entry && entry->formula)
            return refuse_classic(error, TB_PHRASE("has a formula for a stat"));
        numbers[stat] = entry ? entry->number : 0;
    }
    if (numbers[TB_STAT_VARIANCE] != 0.2 || numbers[TB_STAT_CRIT_MULT] != 2)
        return refuse_classic(error, TB_PHRASE("changes `variance` or `crit_mult`"));
    return true;
}

bool tb_read_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error)
{
    const tb_rules *rules = &((const tb_battle *)model)->rules;
    if (!tb_is_exchange_of_blows(rules))
        return refuse_classic(error, TB_PHRASE("has more than one unit a side, or rules beyond a plain attack"));
    if (!rules->actions[0].built_in_hit || !rules->actions[0].built_in_damage)
        return refuse_classic(error, TB_PHRASE("has its own `hit` or `damage`"));
    if (rules->order.kind != TB_PLAYER_FIRST)
        return refuse_classic(error, TB_PHRASE("does not have the player go first"));
    double player[TB_STAT_NAME] = {0}, enemy[TB_STAT_NAME] = {0};
    if (!read_plain_side(rules, 0, player, error) || !read_plain_side(rules, 1, enemy, error))
        return false;
    *duel = (tb_plain_duel){{player[TB_STAT_HP], player[TB_STAT_ATK], player[TB_STAT_ACC], player[TB_STAT_CRIT]},
                            {enemy[TB_STAT_HP], enemy[TB_STAT_ATK], enemy[TB_STAT_ACC], enemy[TB_STAT_CRIT]},
                            rules->max_turns};
    return true;
}
