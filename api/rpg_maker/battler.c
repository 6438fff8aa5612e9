// What can be read of a battler, and what can be done to it other than by states and buffs. A unit's `atk` is the
// editor's number, and the formula `atk(u)` what the engine makes of it with rates, buffs and limits.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/parts.h"

enum { MOST_HP = 1000000000, MV_MOST_ACTOR_HP = 9999, MV_MOST_ENEMY_HP = 999999, MV_MOST_MP = 9999, MV_MOST = 999 };

static const char *const getters[TB_RPG_PARAMETER_COUNT] = {"mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk"};

const char *tb_rpg_floor(tb_rpg_translation *t, const char *x)
{
    return tb_rpg_call(t, "js_floor(x)", "n = floor(x); n - (n > x)", x);
}

const char *tb_rpg_round(tb_rpg_translation *t, const char *x)
{
    return tb_rpg_call(t, "js_round(x)", "n = round(x); n - (n - 0.5 > x)", x);
}

double tb_rpg_most_of(const tb_rpg_translation *t, int parameter, bool is_actor)
{
    if (tb_rpg_is_mz(t))
        return MOST_HP;
    if (parameter == TB_RPG_MAX_HP)
        return is_actor ? MV_MOST_ACTOR_HP : MV_MOST_ENEMY_HP;
    return parameter == TB_RPG_MAX_MP ? MV_MOST_MP : MV_MOST;
}

const char *tb_rpg_bounded(tb_rpg_translation *t, const char *x, int parameter, bool is_actor)
{
    if (tb_rpg_is_mz(t))
        return tb_rpg_code(t, "max(%s, %d)", x, parameter == TB_RPG_MAX_HP);
    return tb_rpg_code(t, "clamp(%s, %d, %.0f)", x, parameter != TB_RPG_MAX_MP, tb_rpg_most_of(t, parameter, is_actor));
}

static const char *base_stat(const tb_rpg_translation *t, int parameter)
{
    return tb_rpg_code(t, "%s%s", parameter <= TB_RPG_MAX_MP ? "base_" : "", tb_rpg_parameter_name(parameter));
}

// The engines multiply in different orders, which can decide a half.
static const char *parameter_of(tb_rpg_translation *t, int parameter)
{
    const char *value = tb_rpg_code(t, "u.%s", base_stat(t, parameter));
    const char *rate = tb_rpg_has_trait(t, TB_RPG_TRAIT_PARAMETER, parameter)
                           ? tb_rpg_trait(t, "u", TB_RPG_TRAIT_PARAMETER, parameter)
                           : "";
    const char *buff =
        tb_rpg_is_buffed(t, parameter) ? tb_rpg_code(t, "(1 + %s / 4)", tb_rpg_buff_level(t, "u", parameter)) : "";
    const char *factors = tb_rpg_join(t, rate, " * ", buff);
    if (*rate && *buff && !tb_rpg_is_mz(t))
        factors = tb_rpg_code(t, "(%s)", factors);
    value = tb_rpg_bounded(t, tb_rpg_join(t, value, " * ", factors), parameter, false);
    if (parameter == TB_RPG_MAX_HP && !tb_rpg_is_mz(t))
        value = tb_rpg_code(t, "min(%s, u.actor_id > 0 ? %d : %d)", value, MV_MOST_ACTOR_HP, MV_MOST_ENEMY_HP);
    return *rate ? tb_rpg_round(t, value) : tb_rpg_code(t, "round(%s)", value);
}

void tb_rpg_finish_parameters(tb_rpg_translation *t)
{
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++)
        tb_rpg_offer_formula(t, tb_rpg_code(t, "%s(u)", getters[i]), parameter_of(t, i));
}

const char *tb_rpg_refresh(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_call(t, "refresh(u)", "u.max_hp = mhp(u); u.mp = min(u.mp, mmp(u))", u);
}

static const char *can_move(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_has_trait(t, TB_RPG_RESTRICTION, 0)
               ? tb_rpg_call(t, "can_move(u)", "standing(u) && u.restriction < 4", u)
               : tb_rpg_code(t, "standing(%s)", u);
}

static const char *flag_in_force(tb_rpg_translation *t, const char *u, const char *signature, int flag)
{
    if (!tb_rpg_has_trait(t, TB_RPG_TRAIT_FLAG, flag))
        return "0";
    return tb_rpg_call(t, signature,
                       tb_rpg_code(t, "%s && %s", tb_rpg_trait(t, "u", TB_RPG_TRAIT_FLAG, flag), can_move(t, "u")), u);
}

static const char *derived_property(tb_rpg_translation *t, const char *u, const char *name)
{
    if (tb_same_text(name, "mhp"))
        return tb_rpg_code(t, "%s.max_hp", u);
    if (tb_same_text(name, "restriction"))
        return tb_rpg_has_trait(t, TB_RPG_RESTRICTION, 0) ? tb_rpg_code(t, "%s.restriction", u) : "0";
    if (tb_same_text(name, "can_move"))
        return can_move(t, u);
    if (tb_same_text(name, "is_guard"))
        return flag_in_force(t, u, "is_guard(u)", TB_RPG_FLAG_GUARD);
    if (tb_same_text(name, "substitute"))
        return flag_in_force(t, u, "is_substitute(u)", TB_RPG_FLAG_SUBSTITUTE);
    if (tb_same_text(name, "hp_rate"))
        return tb_rpg_call(t, "hp_rate(u)", "u.hp / max(u.max_hp, 1)", u);
    if (tb_same_text(name, "mp_rate"))
        return tb_rpg_call(t, "mp_rate(u)", "u.mp / max(mmp(u), 1)", u);
    if (tb_same_text(name, "dying"))
        return tb_rpg_call(t, "is_dying(u)", "standing(u) && u.hp < u.max_hp / 4", u);
    return NULL;
}

const char *tb_rpg_property(tb_rpg_translation *t, const char *u, const char *name)
{
    static const char *const stats[] = {"hp", "mp", "tp", "level", "index", "actor_id", "enemy_id", "class_id"};
    for (int i = 0; i < TB_COUNT(stats); i++)
        if (tb_same_text(name, stats[i]))
            return tb_rpg_code(t, "%s.%s", u, name);
    for (int i = TB_RPG_MAX_MP; i < TB_RPG_PARAMETER_COUNT; i++)
        if (tb_same_text(name, getters[i]))
            return tb_rpg_code(t, "%s(%s)", name, u);
    tb_rpg_trait_code code = TB_RPG_TRAIT_ADDED_RATE;
    int id = tb_rpg_rate_id(name, &code);
    return id < 0 ? derived_property(t, u, name) : tb_rpg_trait(t, u, code, id);
}

const char *tb_rpg_element_rate(tb_rpg_translation *t, const char *u, int element)
{
    return tb_rpg_trait(t, u, TB_RPG_TRAIT_ELEMENT_RATE, element);
}

const char *tb_rpg_state_rate(tb_rpg_translation *t, const char *u, int state)
{
    return tb_rpg_trait(t, u, TB_RPG_TRAIT_STATE_RATE, state);
}

const char *tb_rpg_knows_skill(tb_rpg_translation *t, const char *u, int skill)
{
    if (!tb_rpg_row(t->project, TB_RPG_SKILLS, skill))
        return "0";
    return tb_rpg_code(t, "%s.%s", u, tb_rpg_trait_stat(t, TB_RPG_TRAIT_ADD_SKILL, skill));
}

const char *tb_rpg_learn_skill(tb_rpg_translation *t, const char *u, int skill)
{
    if (!tb_rpg_row(t->project, TB_RPG_SKILLS, skill))
        return "0";
    return tb_rpg_code(t, "%s = %s.actor_id > 0", tb_rpg_knows_skill(t, u, skill), u);
}

static const char *fact(tb_rpg_translation *t, const char *u, int code, int id)
{
    return tb_rpg_has_trait(t, code, id) ? tb_rpg_code(t, "%s.%s", u, tb_rpg_trait_stat(t, code, id)) : "0";
}

const char *tb_rpg_wears(tb_rpg_translation *t, const char *u, bool is_weapon, int id)
{
    return fact(t, u, is_weapon ? TB_RPG_WEARS_WEAPON : TB_RPG_WEARS_ARMOR, id);
}

const char *tb_rpg_wields_type(tb_rpg_translation *t, const char *u, int weapon_type)
{
    return tb_rpg_code(t, "(%s.actor_id == 0 || %s)", u, fact(t, u, TB_RPG_WIELDS_TYPE, weapon_type));
}

const char *tb_rpg_item_count(tb_rpg_translation *t, int item)
{
    return tb_rpg_row(t->project, TB_RPG_ITEMS, item) ? tb_rpg_code(t, "fight.item%d", item) : "0";
}

const char *tb_rpg_gain(tb_rpg_translation *t, const char *u, const char *hp_mp_or_tp, const char *amount)
{
    const char *arguments = tb_rpg_code(t, "%s, %s", u, amount);
    if (tb_same_text(hp_mp_or_tp, "hp"))
        return tb_rpg_call(t, "gain_hp(u, x)",
                           "if (!fallen(u)) { u.hp += x; settle() } else if (x > 0) { revive(u, x) }", arguments);
    if (tb_same_text(hp_mp_or_tp, "mp"))
        return tb_rpg_call(t, "gain_mp(u, x)", "u.mp = clamp(u.mp + x, 0, mmp(u))", arguments);
    return tb_rpg_call(t, "gain_tp(u, x)", "u.tp = clamp(u.tp + x, 0, 100)", arguments);
}

const char *tb_rpg_add_param(tb_rpg_translation *t, const char *u, int parameter, const char *amount)
{
    if (parameter < 0 || parameter >= TB_RPG_PARAMETER_COUNT)
        return "0";
    const char *growth = tb_rpg_code(t, "u.%s += x", base_stat(t, parameter));
    return tb_rpg_call(t, tb_rpg_code(t, "grow_%s(u, x)", getters[parameter]),
                       tb_rpg_join(t, growth, "; ", parameter <= TB_RPG_MAX_MP ? tb_rpg_refresh(t, "u") : ""),
                       tb_rpg_code(t, "%s, %s", u, amount));
}

// A unit that only a state keeps standing must have HP before that state goes.
const char *tb_rpg_recover_all(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_call(
        t, "recover_all(u)",
        tb_rpg_code(t, "%s; clear_states(u); u.hp = u.max_hp; u.mp = mmp(u)", tb_rpg_gain(t, "u", "hp", "1")), u);
}

// Since MZ 1.4, a party has fled if one of them got away, even if the rest then fall.
const char *tb_rpg_escape(tb_rpg_translation *t, const char *u)
{
    const char *ending =
        !tb_rpg_is_mz_since(t, 10400)
            ? "if (count(present(player)) == 0) end('fled')"
            : tb_rpg_code(
                  t, "if (u.actor_id > 0) { fight.actor_escaped = 1 }; %s",
                  tb_rpg_call(t, "check_flight()", "if (fight.actor_escaped && count(player) == 0) end('fled')", ""));
    return tb_rpg_call(t, "escape(u)", tb_rpg_code(t, "interrupt(u); clear_states(u); leave(u); %s", ending), u);
}

// The new form's maximum is its plain one until the refresh, and must not cut the HP meanwhile.
const char *tb_rpg_transform(tb_rpg_translation *t, const char *u, int enemy)
{
    const char *name = tb_rpg_use_enemy(t, enemy);
    if (!name)
        return "0";
    const char *steps = tb_rpg_join(t, tb_rpg_code(t, "kept = u.hp; transform(u, '%s')", name), "; ",
                                    tb_rpg_shed_resisted(t, "u", TB_RPG_ENEMIES, enemy));
    return tb_rpg_call(t, tb_rpg_code(t, "become_%s(u)", name),
                       tb_rpg_code(t, "%s; %s; u.hp = kept; rechoose(u)", steps, tb_rpg_refresh(t, "u")), u);
}
