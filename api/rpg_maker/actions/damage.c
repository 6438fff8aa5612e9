// Whether a strike lands, and what its damage formula does. The factors are multiplied in the engine's order, and the
// product is rounded once, so that the same halves round the same way.
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

static const char *within_odds(const tb_rpg_translation *t, const char *rate)
{
    double number;
    if (!tb_spells_number(rate, &number))
        return tb_rpg_code(t, "clamp(%s, 0, 1)", rate);
    return number >= 1 ? "1" : number <= 0 ? "0" : rate;
}

static const char *complement(const tb_rpg_translation *t, const char *rate)
{
    return tb_same_text(rate, "0") ? "1" : tb_rpg_code(t, "(1 - %s)", rate);
}

static const char *life_test(const tb_rpg_usable *usable, bool is_relentless)
{
    if (tb_rpg_is_for_the_dead(usable->scope))
        return "fallen(b)";
    bool takes_anyone = usable->scope == TB_RPG_ANY_ONE_ALLY || usable->scope == TB_RPG_THE_WHOLE_SIDE;
    return is_relentless && !takes_anyone ? "standing(b)" : "1";
}

const char *tb_rpg_hit_test(tb_rpg_translation *t, const tb_rpg_usable *usable, bool is_relentless)
{
    const char *aim = tb_rpg_numeral(t, tb_rpg_number(usable->row, "successRate") / 100), *evasion = "0";
    if (usable->hit_type == TB_RPG_PHYSICAL)
        aim = tb_rpg_times(t, aim, tb_rpg_property(t, "a", "hit"));
    if (usable->hit_type != TB_RPG_CERTAIN)
        evasion = tb_rpg_property(t, "b", usable->hit_type == TB_RPG_PHYSICAL ? "eva" : "mev");
    const char *odds = tb_rpg_times(t, within_odds(t, aim), complement(t, within_odds(t, evasion)));
    bool is_settled = tb_same_text(odds, "0") || tb_same_text(odds, "1");
    return tb_rpg_both(t, life_test(usable, is_relentless), is_settled ? odds : tb_rpg_code(t, "chance(%s)", odds));
}

// The target's highest rate among the user's attack elements, or 1 if it has none.
static const char *attack_element_rate(tb_rpg_translation *t)
{
    static const char name[] = "attack_element_rate(b)";
    if (tb_get(t->formulas, name))
        return name;
    tb_rpg_ids elements = tb_rpg_trait_ids(t, TB_RPG_TRAIT_ATTACK_ELEMENT);
    const char *rates = "-1e9";
    bool varies = false;
    for (int i = 0; i < elements.count; i++) {
        const char *rate = tb_rpg_element_rate(t, "b", elements.items[i]);
        const char *has = tb_rpg_trait(t, "a", TB_RPG_TRAIT_ATTACK_ELEMENT, elements.items[i]);
        varies |= !tb_same_text(rate, "1");
        rates = tb_rpg_join(t, rates, ", ", tb_rpg_either_of(t, has, rate, "-1e9"));
        if (i % 16 == 15 && i + 1 < elements.count)
            rates = tb_rpg_kept_short(t, tb_rpg_code(t, "max(%s)", rates));
    }
    return varies ? tb_rpg_shared(t, name, tb_rpg_code(t, "rate = max(%s); rate > -1e9 ? rate : 1", rates)) : "1";
}

static bool is_recovery(const tb_rpg_usable *usable)
{
    return usable->damage_type == TB_RPG_HP_RECOVERY || usable->damage_type == TB_RPG_MP_RECOVERY;
}

static double variance_of(const tb_rpg_usable *usable)
{
    return tb_rpg_number(tb_get(usable->row, "damage"), "variance");
}

// The editor allows neither, but edited files use a negative rate to absorb an element.
static bool may_change_sign(const tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    return t->repertoire->has_negative_rates || variance_of(usable) > 100;
}

static const char *varied(tb_rpg_translation *t, const char *value, double variance)
{
    if (variance <= 0)
        return value;
    tb_rpg_shared(t, "varied(x, variance)",
                  tb_rpg_code(t, "spread = min(%s, 1e9); x + (randint(0, spread) + randint(0, spread) - spread)",
                              tb_rpg_floor(t, "abs(x) * variance / 100")));
    return tb_rpg_code(t, "varied(%s, %s)", value, tb_rpg_numeral(t, variance));
}

static const char *guarded(tb_rpg_translation *t, const char *value)
{
    const char *is_guard = tb_rpg_property(t, "b", "is_guard"), *effect = tb_rpg_property(t, "b", "grd");
    if (tb_same_text(is_guard, "0"))
        return value;
    const char *divisor = tb_same_text(effect, "1") ? "2" : tb_rpg_code(t, "max(2 * %s, 1e-9)", effect);
    const char *test = tb_rpg_both(t, t->repertoire->has_negative_rates ? "x > 0" : "1", is_guard);
    tb_rpg_shared(t, "guarded(b, x)", tb_rpg_code(t, "x / (%s ? %s : 1)", test, divisor));
    return tb_rpg_code(t, "guarded(b, %s)", value);
}

static const char *factor(const tb_rpg_translation *t, const char *formula)
{
    return strpbrk(formula, "+-?<>=&|;") ? tb_rpg_code(t, "(%s)", formula) : formula;
}

const char *tb_rpg_damage_value(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *base,
                                const char *critical)
{
    int element = tb_rpg_integer(tb_get(usable->row, "damage"), "elementId");
    const char *value = tb_rpg_code(t, is_recovery(usable) ? "-%s" : "%s", factor(t, base));
    value = tb_rpg_times(t, value, element < 0 ? attack_element_rate(t) : tb_rpg_element_rate(t, "b", element));
    if (usable->hit_type != TB_RPG_CERTAIN)
        value = tb_rpg_times(t, value, tb_rpg_property(t, "b", usable->hit_type == TB_RPG_PHYSICAL ? "pdr" : "mdr"));
    if (is_recovery(usable))
        value = tb_rpg_times(t, value, tb_rpg_property(t, "b", "rec"));
    value = varied(t, tb_rpg_times(t, value, tb_rpg_either_of(t, critical, "3", "1")), variance_of(usable));
    return tb_rpg_round(t, is_recovery(usable) && !t->repertoire->has_negative_rates ? value : guarded(t, value));
}

static const char *critical_roll(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    if (!tb_rpg_number(tb_get(usable->row, "damage"), "critical"))
        return "0";
    const char *evasion = complement(t, tb_rpg_property(t, "b", "cev"));
    return tb_rpg_roll_for(t, tb_rpg_times(t, tb_rpg_property(t, "a", "cri"), evasion));
}

// A unit at 0 HP goes down as the strike ends, which is too late only if something may raise it before that.
static bool must_fall_at_once(const tb_rpg_usable *usable)
{
    return usable->damage_type == TB_RPG_HP_DRAIN || tb_rpg_has_effect(usable->row, TB_RPG_RECOVER_HP) ||
           tb_rpg_has_effect(usable->row, TB_RPG_REMOVE_STATE) || tb_rpg_has_effect(usable->row, TB_RPG_ESCAPE);
}

static void deal_hp_damage(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *value, tb_rpg_strike *strike)
{
    bool drains = usable->damage_type == TB_RPG_HP_DRAIN;
    const char *amount = drains ? "dealt" : "harm";
    const char *reaction = tb_rpg_only_if(t, tb_rpg_code(t, "%s > 0", amount), tb_rpg_on_damage(t, "b", amount));
    strike->damage = *reaction && !drains ? tb_rpg_code(t, "harm = %s; harm", value) : value;
    strike->effect = tb_rpg_then(t, must_fall_at_once(usable) ? "settle()" : "", reaction);
    if (drains)
        strike->effect = tb_rpg_then(t, strike->effect, tb_rpg_gain(t, tb_rpg_drainer(t, usable), "hp", "dealt"));
}

static const char *change_pool(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *value)
{
    tb_rpg_damage_type type = usable->damage_type;
    bool is_hp = type == TB_RPG_HP_DAMAGE || type == TB_RPG_HP_RECOVERY || type == TB_RPG_HP_DRAIN;
    bool drains = type == TB_RPG_HP_DRAIN || type == TB_RPG_MP_DRAIN;
    const char *pool = is_hp ? "hp" : "mp";
    if (drains)
        value = tb_rpg_code(t, "min(%s, %s)", tb_rpg_property(t, "b", pool), value);
    const char *script = tb_rpg_then(t, tb_rpg_code(t, "harm = %s", value), tb_rpg_gain(t, "b", pool, "-harm"));
    if (is_hp && (!is_recovery(usable) || may_change_sign(t, usable)))
        script = tb_rpg_then(t, script, tb_rpg_only_if(t, "harm > 0", tb_rpg_on_damage(t, "b", "harm")));
    return drains ? tb_rpg_then(t, script, tb_rpg_gain(t, tb_rpg_drainer(t, usable), pool, "harm")) : script;
}

tb_rpg_strike tb_rpg_damage(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    tb_rpg_strike strike = {"", "", "", ""};
    if (!usable->damage_type)
        return strike;
    const char *base = usable->formula.value, *critical = critical_roll(t, usable);
    if (usable->formula.is_script) {
        bool is_rolled = !tb_same_text(critical, "0");
        strike.on_hit = tb_rpg_then(t, is_rolled ? tb_rpg_code(t, "critical = %s", critical) : "",
                                    tb_rpg_code(t, "base = %s", base));
        base = "base";
        critical = is_rolled ? "critical" : "0";
    }
    const char *value = tb_rpg_damage_value(t, usable, base, critical);
    bool may_be_dead = tb_rpg_is_for_the_dead(usable->scope) || usable->scope == TB_RPG_ANY_ONE_ALLY ||
                       usable->scope == TB_RPG_THE_WHOLE_SIDE || usable->formula.is_script;
    bool is_harm = usable->damage_type == TB_RPG_HP_DAMAGE || usable->damage_type == TB_RPG_HP_DRAIN;
    if (is_harm && !may_change_sign(t, usable))
        deal_hp_damage(t, usable, value, &strike);
    else if (usable->damage_type == TB_RPG_HP_RECOVERY && !may_change_sign(t, usable) && !may_be_dead)
        strike.heal = tb_rpg_code(t, "-%s", value);
    else
        strike.effect = change_pool(t, usable, value);
    return strike;
}
