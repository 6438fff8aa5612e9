// States and buffs as statuses. The engine counts all of them down as a turn ends, and removes some then and others
// once their holder has next acted. So they keep their own clocks, and hear of those moments by signals. One that is
// removed after acting has a turn more than the editor's count: the one in which it ends. A buff's power is its level.
#include <math.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "rpg_maker/actions.h"
#include "rpg_maker/events.h"
#include "rpg_maker/parts.h"

enum { AFTER_ACTING = 1, AT_TURN_END = 2 }; // when a state's time is up

static const char *const buff_names[TB_RPG_PARAMETER_COUNT] = {"mhp_buff", "mmp_buff", "atk_buff", "def_buff",
                                                               "mat_buff", "mdf_buff", "agi_buff", "luk_buff"};

static bool has_own(tb_rpg_translation *t, int state, tb_rpg_trait_code code, int id)
{
    return tb_rpg_own_trait(t, TB_RPG_STATES, state, code, id) != (code == TB_RPG_TRAIT_PARAMETER);
}

static int timing_of(const tb_value *row)
{
    int timing = tb_rpg_integer(row, "autoRemovalTiming");
    return timing == AFTER_ACTING || timing == AT_TURN_END ? timing : 0;
}

const char *tb_rpg_use_state(tb_rpg_translation *t, int state)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_STATES, state);
    if (!row || state == TB_RPG_DEATH)
        return NULL;
    const char *name = tb_rpg_code(t, "state%d", state);
    tb_rpg_sheet *sheet = &t->database->sheets[TB_RPG_STATES][state];
    if (sheet->entry)
        return name;
    tb_value *status = sheet->entry = tb_object(t->arena);
    int restriction = tb_rpg_integer(row, "restriction");
    tb_rpg_offer_status(t, name, status);
    tb_rpg_put_text(t, status, "title", tb_shortened(t->arena, tb_rpg_text(row, "name")));
    if (restriction >= TB_RPG_CANNOT_MOVE)
        tb_put(t->arena, status, "skip", tb_boolean(true));
    else if (restriction > 0)
        tb_rpg_put_text(t, status, "force", tb_rpg_confused_action(t));
    if (has_own(t, state, TB_RPG_TRAIT_STATE_RESIST, TB_RPG_DEATH))
        tb_put(t->arena, status, "undying", tb_boolean(true));
    if (has_own(t, state, TB_RPG_TRAIT_PARAMETER, TB_RPG_MAX_HP) ||
        has_own(t, state, TB_RPG_TRAIT_PARAMETER, TB_RPG_MAX_MP)) {
        tb_rpg_put_text(t, status, "on_gain", tb_rpg_refresh(t, "a"));
        tb_rpg_put_text(t, status, "on_lose", tb_rpg_refresh(t, "a"));
    }
    return name;
}

const char *tb_rpg_has_state(tb_rpg_translation *t, const char *u, int state)
{
    const char *name = tb_rpg_use_state(t, state);
    if (state == TB_RPG_DEATH)
        return tb_rpg_code(t, "fallen(%s)", u);
    return name ? tb_rpg_code(t, "has(%s, '%s')", u, name) : "0";
}

const char *tb_rpg_remove_state(tb_rpg_translation *t, const char *u, int state)
{
    const char *name = tb_rpg_use_state(t, state);
    if (state == TB_RPG_DEATH)
        return tb_rpg_call(t, "remove_state1(u)", "if (fallen(u)) revive(u, 1)", u);
    return name ? tb_rpg_code(t, "cure(%s, '%s')", u, name) : "0";
}

const char *tb_rpg_shed_resisted(tb_rpg_translation *t, const char *u, tb_rpg_table table, int id)
{
    tb_rpg_traits traits = t->database->sheets[table][id].traits;
    const char *cures = "";
    for (int i = 0; i < traits.count; i++)
        if (traits.items[i].code == TB_RPG_TRAIT_STATE_RESIST && tb_rpg_use_state(t, traits.items[i].id))
            cures = tb_rpg_join(t, cures, "; ", tb_rpg_remove_state(t, u, traits.items[i].id));
    return cures;
}

static const char *application(tb_rpg_translation *t, int state, const tb_value *row)
{
    const char *name = tb_rpg_use_state(t, state);
    int least = tb_rpg_integer(row, "minTurns"), most = (int)fmax(least, tb_rpg_integer(row, "maxTurns"));
    int extra = timing_of(row) == AFTER_ACTING;
    if (!timing_of(row) || least < 0)
        return tb_rpg_code(t, "apply(u, '%s')", name);
    if (least == most)
        return tb_rpg_code(t, "apply(u, '%s', %d)", name, (int)fmax(1, least + extra));
    const char *turns = tb_rpg_code(t, "randint(%d, %d)", least + extra, most + extra);
    return tb_rpg_code(t, "apply(u, '%s', %s)", name, least + extra ? turns : tb_rpg_code(t, "max(1, %s)", turns));
}

static const char *onset(tb_rpg_translation *t, int state, const tb_value *row)
{
    if (state == TB_RPG_DEATH)
        return "u.hp = 0; settle()";
    const char *steps = application(t, state, row);
    if (tb_rpg_integer(row, "restriction") > 0)
        steps = tb_rpg_code(t, "was_free = u.restriction == 0; %s; if (was_free) on_restrict(u)", steps);
    if (tb_rpg_undresses(t, row)) {
        const char *omission = tb_rpg_not_translated(t, tb_rpg_code(t, "state%d", state),
                                                     TB_PHRASE("a state that takes an actor's equipment off"),
                                                     tb_rpg_place(t, TB_RPG_STATES, state), "states");
        steps = tb_rpg_code(t, "if (u.actor_id > 0) { %s } %s", omission, steps);
    }
    return tb_rpg_join(t, steps, "; ", tb_rpg_shed_resisted(t, "u", TB_RPG_STATES, state));
}

const char *tb_rpg_add_state(tb_rpg_translation *t, const char *u, int state)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_STATES, state);
    const char *name = tb_rpg_code(t, "add_state%d", state), *test = "standing(u)";
    if (!row)
        return "0";
    if (!tb_rpg_is_offered(t, name)) {
        if (tb_rpg_has_trait(t, TB_RPG_TRAIT_STATE_RESIST, state))
            test = tb_rpg_code(t, "%s && !%s", test, tb_rpg_trait(t, "u", TB_RPG_TRAIT_STATE_RESIST, state));
        if (tb_rpg_number(row, "removeByRestriction") && tb_rpg_has_trait(t, TB_RPG_RESTRICTION, 0))
            test = tb_rpg_code(t, "%s && u.restriction == 0", test);
        tb_rpg_offer_formula(t, tb_rpg_code(t, "%s(u)", name),
                             tb_rpg_code(t, "if (%s) { %s }", test, onset(t, state, row)));
    }
    return tb_rpg_code(t, "%s(%s)", name, u);
}

const char *tb_rpg_lose_state(tb_rpg_translation *t, const char *u, int state)
{
    if (!tb_rpg_use_state(t, state))
        return "0";
    const char *body = tb_rpg_code(t, "if (%s) { %s; apply(u, 'lost_state%d') }", tb_rpg_has_state(t, "u", state),
                                   tb_rpg_remove_state(t, "u", state), state);
    return tb_rpg_call(t, tb_rpg_code(t, "lose_state%d(u)", state), body, u);
}

const char *tb_rpg_add_state_unless_lost(tb_rpg_translation *t, const char *u, int state)
{
    if (!tb_rpg_use_state(t, state))
        return "0";
    const char *body = tb_rpg_code(t, "if (!has(u, 'lost_state%d')) { %s }", state, tb_rpg_add_state(t, "u", state));
    return tb_rpg_call(t, tb_rpg_code(t, "regain_state%d(u)", state), body, u);
}

const char *tb_rpg_forget_lost_states(tb_rpg_translation *t, const char *u)
{
    return tb_rpg_code(t, "forget_lost_states(%s)", u);
}

static const char *use_buff(tb_rpg_translation *t, int parameter)
{
    if (parameter < 0 || parameter >= TB_RPG_PARAMETER_COUNT)
        return NULL;
    tb_value **status = &t->database->buffs[parameter];
    if (!*status) {
        *status = tb_object(t->arena);
        if (parameter <= TB_RPG_MAX_MP)
            tb_rpg_put_text(t, *status, "on_lose", tb_rpg_refresh(t, "a"));
        tb_rpg_offer_status(t, buff_names[parameter], *status);
    }
    return buff_names[parameter];
}

bool tb_rpg_is_buffed(const tb_rpg_translation *t, int parameter)
{
    return tb_rpg_is_mentioned(t, tb_rpg_code(t, "add_%s", buff_names[parameter]));
}

const char *tb_rpg_buff_level(tb_rpg_translation *t, const char *u, int parameter)
{
    const char *name = use_buff(t, parameter);
    return name ? tb_rpg_code(t, "power_of(%s, '%s')", u, name) : "0";
}

// A step towards level 0 leaves the time as it is, even at 0, where a later step finds what remains of it.
const char *tb_rpg_add_buff(tb_rpg_translation *t, const char *u, int parameter, int direction, const char *turns)
{
    const char *name = use_buff(t, parameter);
    if (!name)
        return "0";
    const char *body = tb_rpg_code(t,
                                   "level = clamp(power_of(u, '%s') + step, -2, 2); "
                                   "apply(u, '%s', max(turns_of(u, '%s'), level * step > 0 ? turns + 1 : 1), level)",
                                   name, name, name);
    return tb_rpg_call(t, tb_rpg_code(t, "add_%s(u, step, turns)", name),
                       tb_rpg_join(t, body, "; ", parameter <= TB_RPG_MAX_MP ? tb_rpg_refresh(t, "u") : ""),
                       tb_rpg_code(t, "%s, %d, %s", u, direction, turns));
}

const char *tb_rpg_remove_buff(tb_rpg_translation *t, const char *u, int parameter)
{
    const char *name = use_buff(t, parameter);
    return name ? tb_rpg_call(t, tb_rpg_code(t, "remove_%s(u)", name),
                              tb_rpg_code(t, "if (power_of(u, '%s') != 0) cure(u, '%s')", name, name), u)
                : "0";
}

static void listen(tb_rpg_translation *t, tb_value *on, const char *signal, const char *script)
{
    tb_rpg_put_text(t, on, signal, script);
    tb_text_number(&t->database->heard, signal);
}

const char *tb_rpg_signal(tb_rpg_translation *t, const char *name)
{
    return tb_find_text(&t->database->heard, name) < 0 ? "" : tb_rpg_code(t, "signal(u, '%s')", name);
}

static tb_value *write_clock(tb_rpg_translation *t, tb_value *status, const char *cure, int timing)
{
    static const char countdown[] = "if (status.turns > 1) { status.turns -= 1 }";
    tb_value *on = tb_object(t->arena);
    if (timing)
        tb_rpg_put_text(t, status, "clock", "script");
    if (timing == AT_TURN_END)
        listen(t, on, "turn_end", tb_rpg_code(t, "%s else { %s }", countdown, cure));
    if (timing == AFTER_ACTING) {
        listen(t, on, "turn_end", countdown);
        listen(t, on, "actions_end", tb_rpg_code(t, "if (status.turns == 1) %s", cure));
    }
    return on;
}

static void finish_state(tb_rpg_translation *t, int state, tb_value *status)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_STATES, state);
    const char *cure = tb_rpg_remove_state(t, "a", state);
    double percent = tb_rpg_number(row, "removeByDamage") ? ceil(tb_rpg_number(row, "chanceByDamage")) : 0;
    tb_value *on = write_clock(t, status, cure, tb_rpg_integer(row, "minTurns") < 0 ? 0 : timing_of(row));
    if (percent > 0 && tb_rpg_is_mentioned(t, "on_hp_damage"))
        listen(t, on, "damaged",
               percent < 100 ? tb_rpg_code(t, "if (chance(%s)) %s", tb_rpg_numeral(t, percent / 100), cure) : cure);
    if (tb_rpg_number(row, "removeByRestriction") && tb_rpg_is_mentioned(t, "on_restrict"))
        listen(t, on, "restricted", cure);
    if (tb_rpg_is_mentioned(t, "clear_states"))
        listen(t, on, "cleared", cure);
    if (on->count)
        tb_put(t->arena, status, "on", on);
}

static void offer_loss(tb_rpg_translation *t, const char *name)
{
    static const char *const triggers[] = {"on_targeted", "on_turn_end", "on_round_end"};
    tb_value *status = tb_object(t->arena), *on = tb_object(t->arena);
    const char *cure = tb_rpg_code(t, "cure(a, '%s')", name);
    for (int i = 0; i < TB_COUNT(triggers); i++)
        tb_rpg_put_text(t, status, triggers[i], cure);
    if (tb_rpg_is_mentioned(t, "forget_lost_states")) {
        listen(t, on, "forgotten", cure);
        tb_put(t->arena, status, "on", on);
    }
    tb_rpg_offer_status(t, name, status);
}

void tb_rpg_finish_states(tb_rpg_translation *t)
{
    for (int id = 1; id < t->project->tables[TB_RPG_STATES]->count; id++)
        if (tb_rpg_is_mentioned(t, tb_rpg_code(t, "lost_state%d", id)))
            offer_loss(t, tb_rpg_code(t, "lost_state%d", id));
    tb_rpg_offer_formula(t, "forget_lost_states(u)", tb_rpg_signal(t, "forgotten"));
    for (int id = 1; id < t->project->tables[TB_RPG_STATES]->count; id++)
        if (tb_rpg_is_mentioned(t, tb_rpg_code(t, "add_state%d", id)) && tb_rpg_use_state(t, id))
            finish_state(t, id, t->database->sheets[TB_RPG_STATES][id].entry);
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++) {
        tb_value *status = t->database->buffs[i];
        if (tb_rpg_is_buffed(t, i))
            tb_put(t->arena, status, "on",
                   write_clock(t, status, tb_rpg_code(t, "cure(a, '%s')", buff_names[i]), AFTER_ACTING));
    }
    tb_rpg_offer_formula(t, "on_restrict(u)", tb_rpg_join(t, "interrupt(u)", "; ", tb_rpg_signal(t, "restricted")));
    tb_rpg_offer_formula(t, "clear_states(u)", tb_rpg_signal(t, "cleared"));
}
