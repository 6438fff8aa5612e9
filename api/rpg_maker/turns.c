// The course of a turn: how many actions each battler has and in what order, and what follows damage, a battler's last
// action and the turn's end. Every unit holds the status `battler`, whose triggers are those last two moments.
#include "rpg_maker/actions.h"
#include "rpg_maker/events.h"
#include "rpg_maker/parts.h"
#include "rpg_maker/time_progress.h"

const char *tb_rpg_on_damage(tb_rpg_translation *t, const char *u, const char *amount)
{
    return tb_rpg_code(t, "on_hp_damage(%s, %s)", u, amount);
}

const char *tb_rpg_end_actions(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_code(t, "end_actions(%s)", u);
}

const char *tb_rpg_end_turn(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_code(t, "end_turn(%s)", u);
}

static tb_value *order_of_turns(tb_rpg_translation *t)
{
    tb_value *order = tb_object(t->arena);
    tb_rpg_put_text(t, order, "by", tb_rpg_turn_order(t));
    tb_put(t->arena, order, "reroll", tb_boolean(true));
    tb_put(t->arena, order, "choose_first", tb_boolean(true));
    return order;
}

void tb_rpg_write_turns(tb_rpg_translation *t)
{
    tb_put(t->arena, t->rules, "order", tb_rpg_has_time_progress(t) ? tb_rpg_gauges(t) : order_of_turns(t));
    tb_rpg_put_text(t, t->rules, "ends", "between_actions");
    tb_rpg_put_text(t, t->rules, "both_down", "loss");
}

// Whether a unit of the scenario has such a trait, or a state that is ever added.
static bool is_in_play(tb_rpg_translation *t, int code, int id)
{
    static const tb_rpg_table tables[] = {TB_RPG_ACTORS, TB_RPG_ENEMIES, TB_RPG_STATES};
    if (!tb_rpg_has_trait(t, code, id))
        return false;
    for (const tb_rpg_table *table = tables; table < tables + 3; table++)
        for (int row = 1; row < t->project->tables[*table]->count; row++)
            if (t->database->sheets[*table][row].entry && tb_rpg_own_trait(t, *table, row, code, id) != 0 &&
                (*table != TB_RPG_STATES || tb_rpg_is_mentioned(t, tb_rpg_code(t, "add_state%d", row))))
                return true;
    return false;
}

static void write_moves(tb_rpg_translation *t)
{
    const char *extra = is_in_play(t, TB_RPG_SURE_MOVES, 0) ? "a.extra_moves" : "";
    for (int id = 1; id <= t->database->lucky_moves; id++)
        if (is_in_play(t, TB_RPG_LUCKY_MOVE, id))
            extra = tb_rpg_join(t, extra, " + ",
                                tb_rpg_code(t, "chance(a.%s)", tb_rpg_trait_stat(t, TB_RPG_LUCKY_MOVE, id)));
    const char *moves = tb_rpg_join(t, "1", " + ", extra);
    if (is_in_play(t, TB_RPG_RESTRICTION, 0) && tb_rpg_has_time_progress(t))
        tb_rpg_put_text(t, t->rules, "moves", tb_rpg_moves_by_gauge(t, moves));
    else if (is_in_play(t, TB_RPG_RESTRICTION, 0))
        tb_rpg_put_text(t, t->rules, "moves", tb_rpg_code(t, "a.restriction < %d ? %s : 0", TB_RPG_CANNOT_MOVE, moves));
    else if (*extra)
        tb_rpg_put_text(t, t->rules, "moves", moves);
}

static bool regenerates(tb_rpg_translation *t, const char *rate)
{
    tb_rpg_trait_code code = TB_RPG_TRAIT_ADDED_RATE;
    int id = tb_rpg_rate_id(rate, &code);
    return is_in_play(t, (int)code, id);
}

static const char *regeneration(tb_rpg_translation *t)
{
    const char *steps = "";
    if (regenerates(t, "hrg")) {
        const char *gain = tb_rpg_floor(t, "u.max_hp * u.hrg");
        steps = tb_rpg_number(t->project->system, "optSlipDeath")
                    ? tb_rpg_code(t, "u.hp += %s; settle()", gain)
                    : tb_rpg_code(t, "u.hp += max(%s, min(1 - u.hp, 0))", gain);
    }
    if (regenerates(t, "mrg"))
        steps = tb_rpg_join(t, steps, "; ", tb_rpg_gain(t, "u", "mp", tb_rpg_floor(t, "mmp(u) * u.mrg")));
    if (regenerates(t, "trg") && tb_rpg_is_stat_mentioned(t, "tp"))
        steps = tb_rpg_join(t, steps, "; ", tb_rpg_gain(t, "u", "tp", tb_rpg_floor(t, "100 * u.trg")));
    return steps;
}

static void offer_reaction_to_damage(tb_rpg_translation *t)
{
    const char *steps = tb_rpg_signal(t, "damaged");
    if (tb_rpg_is_stat_mentioned(t, "tp")) {
        const char *rate = tb_rpg_property(t, "u", "tcr");
        const char *charge = tb_rpg_join(t, "50 * (x / u.max_hp)", " * ", *rate == '1' ? "" : rate);
        steps = tb_rpg_join(t, steps, "; ", tb_rpg_gain(t, "u", "tp", tb_rpg_floor(t, charge)));
    }
    tb_rpg_offer_formula(t, "on_hp_damage(u, x)", steps);
}

static const char *unless(const tb_rpg_translation *t, const char *test, const char *statement)
{
    return test && *statement ? tb_rpg_code(t, "if (!(%s)) { %s }", test, statement) : statement;
}

static void give_lasting_statuses(tb_rpg_translation *t, tb_rpg_table table, bool has_triggers)
{
    for (int id = 1; id < t->project->tables[table]->count; id++) {
        tb_value *block = t->database->sheets[table][id].entry;
        if (block && has_triggers)
            tb_rpg_give_status(t, block, "battler");
        if (block && tb_rpg_own_trait(t, table, id, TB_RPG_TRAIT_STATE_RESIST, TB_RPG_DEATH) != 0)
            tb_rpg_give_status(t, block, "immortal");
    }
}

void tb_rpg_finish_turns(tb_rpg_translation *t)
{
    const char *after_actions = tb_rpg_signal(t, "actions_end");
    const char *after_turn =
        tb_rpg_join(t, regeneration(t), "; ", unless(t, tb_rpg_forced_turn(t), tb_rpg_signal(t, "turn_end")));
    write_moves(t);
    offer_reaction_to_damage(t);
    tb_rpg_offer_formula(t, "end_actions(u)", after_actions);
    tb_rpg_offer_formula(t, "end_turn(u)", after_turn);

    tb_value *battler = tb_object(t->arena), *immortal = tb_object(t->arena);
    if (*after_actions)
        tb_rpg_put_text(t, battler, "on_turn_end", unless(t, tb_rpg_cut_short(t, "a"), "end_actions(a)"));
    if (*after_turn)
        tb_rpg_put_text(t, battler, "on_round_end", "end_turn(a)");
    if (tb_rpg_is_mentioned(t, "check_flight")) {
        tb_rpg_put_number(t, t->fight, "actor_escaped", 0);
        tb_rpg_put_text(t, battler, "on_down", "check_flight()");
    }
    tb_put(t->arena, immortal, "undying", tb_boolean(true));
    tb_rpg_offer_status(t, "battler", battler);
    tb_rpg_offer_status(t, "immortal", immortal);
    give_lasting_statuses(t, TB_RPG_ACTORS, battler->count > 0);
    give_lasting_statuses(t, TB_RPG_ENEMIES, battler->count > 0);
}
