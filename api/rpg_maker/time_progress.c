// A tick is one of the engine's frames, and a battler's own round is its turn. Commands are given at once, so an active
// battle differs from a waiting one only in the length of a gauge, and in who must wait a frame for a command.
#include "rpg_maker/time_progress.h"

#include "rpg_maker/parts.h"

enum { ACTIVE = 1, AGILITY = 6 };

// The frames in which the party's fastest fills its gauge. The engine's sum of 240 equal steps falls just short of 1.
static const char waiting_frames[] = "60", active_frames[] = "240.000001";

static int battle_system(const tb_rpg_translation *t)
{
    return tb_rpg_is_mz(t) ? tb_rpg_integer(t->project->system, "battleSystem") : 0;
}

bool tb_rpg_has_time_progress(const tb_rpg_translation *t)
{
    return battle_system(t) >= ACTIVE;
}

static const char *takes_commands(tb_rpg_translation *t)
{
    const char *test = tb_rpg_code(t, "%s > 0", tb_rpg_property(t, "u", "actor_id"));
    if (tb_rpg_has_trait(t, TB_RPG_RESTRICTION, 0))
        test = tb_rpg_code(t, "%s && %s == 0", test, tb_rpg_property(t, "u", "restriction"));
    if (tb_rpg_has_trait(t, TB_RPG_TRAIT_FLAG, TB_RPG_FLAG_AUTO_BATTLE))
        test = tb_rpg_code(t, "%s && !%s", test, tb_rpg_trait(t, "u", TB_RPG_TRAIT_FLAG, TB_RPG_FLAG_AUTO_BATTLE));
    return tb_rpg_call(t, "takes_commands(u)", test, "a");
}

// Speeds are measured against the party's highest agility, before rates and buffs.
tb_value *tb_rpg_gauges(tb_rpg_translation *t)
{
    bool is_active = battle_system(t) == ACTIVE;
    const char *speed =
        tb_rpg_call(t, "gauge_speed(u)", tb_rpg_code(t, "sqrt(%s) + 1", tb_rpg_property(t, "u", "agi")), "a");
    const char *relative =
        tb_rpg_call(t, "relative_speed(u)",
                    tb_rpg_code(t, "gauge_speed(u) / (sqrt(max(highest(present(player), it.%s), 0)) + 1)",
                                tb_rpg_parameter_name(AGILITY)),
                    "a");
    tb_value *order = tb_object(t->arena);
    tb_rpg_put_text(t, order, "gauge", tb_rpg_code(t, "%s / %s", relative, is_active ? active_frames : waiting_frames));
    tb_rpg_put_text(t, order, "start", tb_rpg_code(t, "min(%s * uniform(0, 0.5), 1)", relative));
    tb_rpg_put_text(t, order, "windup", tb_rpg_code(t, "sqrt(-speed) / %s", speed));
    if (tb_rpg_has_trait(t, TB_RPG_RESTRICTION, 0))
        tb_rpg_put_text(t, order, "paused",
                        tb_rpg_code(t, "%s >= %d", tb_rpg_property(t, "a", "restriction"), TB_RPG_CANNOT_MOVE));
    if (!is_active)
        tb_rpg_put_text(t, order, "wait", takes_commands(t));
    tb_rpg_put_text(t, order, "pace", "enemy");
    return order;
}

const char *tb_rpg_cast_speed(const tb_rpg_translation *t, const tb_value *row)
{
    double speed = tb_rpg_number(row, "speed");
    return speed < 0 ? tb_rpg_numeral(t, speed) : "0";
}

// A battler whose state runs out while it cannot move goes straight to casting, so nobody is asked for its command.
const char *tb_rpg_moves_by_gauge(tb_rpg_translation *t, const char *moves)
{
    return tb_rpg_code(t, "gauge(a) < 1 && %s ? 0 : %s", takes_commands(t), moves);
}
