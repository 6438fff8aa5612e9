// The list of effects of a skill or an item, which follow its damage in order.
#include <math.h>

#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

typedef struct writing {
    tb_rpg_translation *t;
    const tb_rpg_usable *usable;
    tb_rpg_strike *strike;
    const char *run; // the latest statements, which read no variable
} writing;

bool tb_rpg_has_effect(const tb_value *row, tb_rpg_effect_code code)
{
    const tb_value *effects = tb_rpg_list(row, "effects");
    for (int i = 0; i < effects->count; i++)
        if (tb_rpg_integer(effects->items[i], "code") == (int)code)
            return true;
    return false;
}

static void add(writing *to, const char *statement)
{
    to->run = tb_rpg_kept_short(to->t, tb_rpg_then(to->t, to->run, statement));
}

static void end_run(writing *to)
{
    to->strike->effect = tb_rpg_then(to->t, to->strike->effect, to->run);
    to->run = "";
}

static const char *luck(tb_rpg_translation *t)
{
    return tb_rpg_shared(t, "luck_rate()",
                         tb_rpg_code(t, "max(1 + (%s - %s) * 0.001, 0)", tb_rpg_property(t, "a", "luk"),
                                     tb_rpg_property(t, "b", "luk")));
}

static const char *recover(tb_rpg_translation *t, const tb_rpg_usable *usable, const tb_value *effect, bool is_hp)
{
    const char *share = tb_rpg_numeral(t, tb_rpg_number(effect, "value1"));
    const char *amount = tb_rpg_plus(t, tb_rpg_times(t, tb_rpg_property(t, "b", is_hp ? "mhp" : "mmp"), share),
                                     tb_rpg_numeral(t, tb_rpg_number(effect, "value2")));
    const char *rate = tb_rpg_property(t, "b", "rec");
    const char *skill = usable->is_item ? tb_rpg_property(t, "a", "pha") : "1";
    if (strchr(amount, '+') && !(tb_same_text(rate, "1") && tb_same_text(skill, "1")))
        amount = tb_rpg_code(t, "(%s)", amount);
    amount = tb_rpg_times(t, tb_rpg_times(t, amount, rate), skill);
    return tb_same_text(amount, "0") ? "" : tb_rpg_gain(t, "b", is_hp ? "hp" : "mp", tb_rpg_floor(t, amount));
}

static bool may_remove(const tb_rpg_translation *t, const tb_rpg_usable *usable, int state)
{
    const tb_value *effects = tb_rpg_list(usable->row, "effects");
    for (int i = 0; i < effects->count; i++)
        if (tb_rpg_integer(effects->items[i], "code") == TB_RPG_REMOVE_STATE &&
            tb_rpg_integer(effects->items[i], "dataId") == state)
            return true;
    bool hurts = usable->damage_type == TB_RPG_HP_DAMAGE || usable->damage_type == TB_RPG_HP_DRAIN;
    return hurts && tb_rpg_number(tb_rpg_row(t->project, TB_RPG_STATES, state), "removeByDamage");
}

// MV does not add a state that the same strike has removed.
static void add_state(writing *to, int state, const char *statement)
{
    tb_rpg_translation *t = to->t;
    if (!*statement || tb_rpg_is_mz(t) || !may_remove(t, to->usable, state)) {
        add(to, statement);
        return;
    }
    const char *has = tb_rpg_has_state(t, "b", state), *note = tb_rpg_code(t, "had_state%d = %s", state, has);
    if (!strstr(to->strike->on_hit, note))
        to->strike->on_hit = tb_rpg_then(t, note, to->strike->on_hit);
    end_run(to);
    to->strike->effect = tb_rpg_then(t, to->strike->effect,
                                     tb_rpg_only_if(t, tb_rpg_code(t, "!had_state%d || %s", state, has), statement));
}

// The engine rolls once for each trait that names the state, each time with the sum of their rates.
static void add_attack_states(writing *to, const char *share)
{
    tb_rpg_translation *t = to->t;
    tb_rpg_ids states = tb_rpg_trait_ids(t, TB_RPG_TRAIT_ATTACK_STATE);
    for (int i = 0; i < states.count; i++) {
        int state = states.items[i];
        const char *name = tb_rpg_code(t, "inflict_state%d", state);
        const char *odds = tb_rpg_times(t, "share", tb_rpg_state_rate(t, "b", state));
        odds = tb_rpg_times(t, tb_rpg_times(t, odds, tb_rpg_trait(t, "a", TB_RPG_TRAIT_ATTACK_STATE, state)), luck(t));
        const char *roll = tb_rpg_only_if(t, tb_rpg_roll_for(t, odds), tb_rpg_add_state(t, "b", state));
        if (!*roll)
            continue;
        roll = tb_rpg_code(t, "repeat (%s) { %s }", tb_rpg_trait(t, "a", TB_RPG_TRAIT_ATTACK_STATE_ROLLS, state), roll);
        tb_rpg_shared(t, tb_rpg_code(t, "%s(share)", name), roll);
        add_state(to, state, tb_rpg_code(t, "%s(%s)", name, share));
    }
}

static void add_named_state(writing *to, int state, const char *odds)
{
    tb_rpg_translation *t = to->t;
    if (to->usable->hit_type != TB_RPG_CERTAIN)
        odds = tb_rpg_times(t, tb_rpg_times(t, odds, tb_rpg_state_rate(t, "b", state)), luck(t));
    add_state(to, state, tb_rpg_only_if(t, tb_rpg_roll_for(t, odds), tb_rpg_add_state(t, "b", state)));
}

static const char *change_parameter(tb_rpg_translation *t, tb_rpg_effect_code code, int parameter, double value)
{
    if (parameter < 0 || parameter >= TB_RPG_PARAMETER_COUNT)
        return "";
    if (code == TB_RPG_GROW)
        return tb_rpg_add_param(t, "b", parameter, tb_rpg_numeral(t, floor(value)));
    if (code == TB_RPG_ADD_BUFF)
        return tb_rpg_add_buff(t, "b", parameter, 1, tb_rpg_numeral(t, value));
    if (code == TB_RPG_ADD_DEBUFF) {
        const char *odds = tb_rpg_times(t, tb_rpg_trait(t, "b", TB_RPG_TRAIT_DEBUFF_RATE, parameter), luck(t));
        return tb_rpg_only_if(t, tb_rpg_roll_for(t, odds),
                              tb_rpg_add_buff(t, "b", parameter, -1, tb_rpg_numeral(t, value)));
    }
    const char *level = tb_rpg_buff_level(t, "b", parameter);
    return tb_rpg_only_if(t, tb_rpg_code(t, "%s %c 0", level, code == TB_RPG_REMOVE_BUFF ? '>' : '<'),
                          tb_rpg_remove_buff(t, "b", parameter));
}

static void add_effect(writing *to, const tb_value *effect)
{
    tb_rpg_translation *t = to->t;
    tb_rpg_effect_code code = (tb_rpg_effect_code)tb_rpg_integer(effect, "code");
    int id = tb_rpg_integer(effect, "dataId");
    double value = tb_rpg_number(effect, "value1");
    switch (code) {
    case TB_RPG_RECOVER_HP:
    case TB_RPG_RECOVER_MP:
        add(to, recover(t, to->usable, effect, code == TB_RPG_RECOVER_HP));
        break;
    case TB_RPG_GAIN_TP:
        add(to, floor(value) ? tb_rpg_gain(t, "b", "tp", tb_rpg_numeral(t, floor(value))) : "");
        break;
    case TB_RPG_ADD_STATE:
        if (id)
            add_named_state(to, id, tb_rpg_numeral(t, value));
        else
            add_attack_states(to, tb_rpg_numeral(t, value));
        break;
    case TB_RPG_REMOVE_STATE:
        add(to, tb_rpg_only_if(t, tb_rpg_roll_for(t, tb_rpg_numeral(t, value)), tb_rpg_remove_state(t, "b", id)));
        break;
    case TB_RPG_ADD_BUFF:
    case TB_RPG_ADD_DEBUFF:
    case TB_RPG_REMOVE_BUFF:
    case TB_RPG_REMOVE_DEBUFF:
    case TB_RPG_GROW:
        add(to, change_parameter(t, code, id, value));
        break;
    case TB_RPG_ESCAPE:
        add(to, id ? "" : tb_rpg_escape(t, "b"));
        break;
    case TB_RPG_LEARN_SKILL:
        add(to, tb_rpg_learn_skill(t, "b", id));
        break;
    case TB_RPG_COMMON_EVENT: // once a use, whether it hits or not
        break;
    }
}

void tb_rpg_add_effects(tb_rpg_translation *t, const tb_rpg_usable *usable, tb_rpg_strike *strike)
{
    writing to = {t, usable, strike, ""};
    const tb_value *effects = tb_rpg_list(usable->row, "effects");
    for (int i = 0; i < effects->count && !tb_failed(t->error); i++)
        add_effect(&to, effects->items[i]);
    double gain = tb_rpg_number(usable->row, "tpGain");
    if (gain) {
        const char *amount = tb_rpg_times(t, tb_rpg_numeral(t, gain), tb_rpg_property(t, "a", "tcr"));
        add(&to,
            tb_rpg_gain(t, "a", "tp",
                        tb_spells_number(amount, &gain) ? tb_rpg_numeral(t, floor(gain)) : tb_rpg_floor(t, amount)));
    }
    end_run(&to);
}

const char *tb_rpg_common_event_effects(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    const tb_value *effects = tb_rpg_list(usable->row, "effects");
    const char *script = "";
    for (int i = 0; i < effects->count; i++)
        if (tb_rpg_integer(effects->items[i], "code") == TB_RPG_COMMON_EVENT)
            script = tb_rpg_kept_short(
                t, tb_rpg_then(t, script, tb_rpg_reserve_common_event(t, tb_rpg_integer(effects->items[i], "dataId"))));
    return script;
}
