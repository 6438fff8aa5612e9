// Turns the notes of one trial into its log.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/battle.h"
#include "games/battle/report/cast.h"
#include "math/statistics.h"

enum { MOST_ENTRIES = 20000 };

typedef struct scribe {
    const tb_battle *battle;
    tb_arena *arena;
    tb_cast cast;
    tb_value *units, *log;
    double turn, wave, outcome, turns;
    bool is_truncated;
} scribe;

#define FORM(name, audience, form) TB_LOG_##form,
static const tb_log_form forms[] = {TB_EVENTS(FORM)};

// A note, with its units named.
typedef struct happening {
    const tb_event *event;
    const char *unit, *target, *name;
    double x, y;
    tb_value *entry;
} happening;

static void put_text(const scribe *by, tb_value *entry, const char *key, const char *text)
{
    if (text)
        tb_put(by->arena, entry, key, tb_text(by->arena, tb_shortened(by->arena, text)));
}

static void put_number(const scribe *by, tb_value *entry, const char *key, double number)
{
    tb_put(by->arena, entry, key, tb_number(by->arena, tb_round_digits(number) + 0.0));
}

static void begin_entry(scribe *by, happening *it, const char *event, const char *text)
{
    tb_value *entry = it->entry = tb_object(by->arena);
    const tb_cause *cause = &it->event->cause;
    tb_append(by->arena, by->log, entry);
    put_number(by, entry, "turn", by->turn);
    if (by->battle->rules.has_waves)
        put_number(by, entry, "wave", by->wave);
    put_text(by, entry, "event", event);
    tb_put(by->arena, entry, "text", tb_text(by->arena, text));
    put_text(by, entry, "unit", it->unit);
    put_text(by, entry, "target", it->target);
    put_text(by, entry, "action", cause->action ? cause->action->name : NULL);
    bool names_a_status = forms[it->event->kind] == TB_LOG_STATUS;
    put_text(by, entry, "status", names_a_status ? it->name : cause->status ? cause->status->name : NULL);
}

static const char *action_title(const scribe *by, const tb_action *action)
{
    return tb_shortened(by->arena, tb_title_or(action->title, action->name));
}

static const char *status_title(const scribe *by, const tb_status *status)
{
    return tb_shortened(by->arena, tb_title_or(status->title, status->name));
}

#define SAY(by, it, event, ...) begin_entry(by, it, event, tb_message((by)->arena, __VA_ARGS__))

// "chance(a.crit)" is listed as "a.crit". Gives them as the end of a sentence too.
static const char *list_chances(const scribe *by, const happening *it, tb_value *chances)
{
    const char *words = "";
    TB_EACH_BIT (i, (uint64_t)it->y) {
        const char *spelling = it->event->proc_flags->spellings[i], *inside = strchr(spelling, '(') + 1;
        const char *odds = tb_shortened(by->arena, tb_copy_text(by->arena, inside, strlen(inside) - 1));
        tb_append(by->arena, chances, tb_text(by->arena, odds));
        if (strcmp(odds, "a.acc") != 0) // which "hits" says already
            words = tb_format(by->arena, "%s%s%s", words, *words ? ", " : "", odds);
    }
    return *words ? tb_message(by->arena, " (%s came up)", words) : "";
}

static void write_strike(scribe *by, happening *it)
{
    const tb_action *action = it->event->cause.action;
    if (!action->hit && !action->damage)
        return;
    tb_value *chances = tb_list(by->arena);
    const char *procs = list_chances(by, it, chances);
    begin_entry(
        by, it, it->x ? "hit" : "miss",
        it->x ? tb_message(by->arena, "%s's %s hits %s%s.", it->unit, action_title(by, action), it->target, procs)
              : tb_message(by->arena, "%s's %s misses %s%s.", it->unit, action_title(by, action), it->target, procs));
    tb_put(by->arena, it->entry, "chances", chances);
}

static void write_aim(scribe *by, happening *it)
{
    const char *status = status_title(by, it->event->cause.status);
    const char *action = action_title(by, it->event->cause.action);
    if (it->event->kind == TB_EVENT_CANCEL)
        SAY(by, it, "cancel", "%s's %s stops the %s aimed at %s.", it->unit, status, action, it->target);
    else
        SAY(by, it, "redirect", "%s's %s turns the %s on %s.", it->unit, status, action, it->target);
}

static void write_hp_change(scribe *by, happening *it)
{
    const tb_event *event = it->event;
    if (event->is_deferred && event->kind != TB_EVENT_DAMAGE)
        it->x = it->y; // even at full HP, it offsets the round's damage
    bool hurts = event->kind == TB_EVENT_DAMAGE || it->x < 0;
    if (it->x == 0 && event->kind != TB_EVENT_DAMAGE && event->kind != TB_EVENT_HEAL)
        return;
    const char *from =
        event->cause.status ? tb_message(by->arena, " from %s", status_title(by, event->cause.status)) : "";
    const char *name = event->kind == TB_EVENT_LAND ? "land" : hurts ? "damage" : "heal";
    if (event->is_deferred)
        begin_entry(by, it, name,
                    hurts ? tb_message(by->arena, "%s will lose %.0f HP%s.", it->target, fabs(it->x), from)
                          : tb_message(by->arena, "%s will gain %.0f HP%s.", it->target, fabs(it->x), from));
    else
        begin_entry(
            by, it, name,
            hurts ? tb_message(by->arena, "%s loses %.0f HP%s and has %.0f.", it->target, fabs(it->x), from, it->y)
                  : tb_message(by->arena, "%s gains %.0f HP%s and has %.0f.", it->target, fabs(it->x), from, it->y));
    put_number(by, it->entry, "amount", event->kind == TB_EVENT_LAND ? it->x : fabs(it->x));
    if (!event->is_deferred)
        put_number(by, it->entry, "hp", it->y);
}

// NULL if it was a number.
static const char *text_assigned(const scribe *by, const happening *it)
{
    if (!it->y)
        return NULL;
    if (it->event->kind == TB_EVENT_FIGHT)
        return it->target ? it->target : "nobody";
    return tb_shortened(by->arena, by->battle->rules.library.texts.texts[(int)it->x]);
}

static void write_stat(scribe *by, happening *it)
{
    const char *text = text_assigned(by, it);
    const char *value = text ? text : tb_format(by->arena, "%.12g", it->x + 0.0);
    if (it->event->kind == TB_EVENT_TEAM) {
        begin_entry(by, it, "stat",
                    it->event->cause.unit.side->number
                        ? tb_message(by->arena, "The enemy's team has %s %s.", it->name, value)
                        : tb_message(by->arena, "The player's team has %s %s.", it->name, value));
        it->name = tb_format(by->arena, "team.%s", it->name);
    } else if (it->event->kind == TB_EVENT_FIGHT) {
        SAY(by, it, "stat", "The fight's %s is now %s.", it->name, value);
        it->name = tb_format(by->arena, "fight.%s", it->name);
    } else {
        SAY(by, it, "stat", "%s's %s is now %s.", it->target, it->name, value);
    }
    put_text(by, it->entry, "stat", it->name);
    tb_put(by->arena, it->entry, "value",
           text ? tb_text(by->arena, text) : tb_number(by->arena, tb_round_digits(it->x) + 0.0));
}

static const tb_status *status_named(const tb_rules *rules, const char *name)
{
    const tb_status *status = rules->statuses;
    while (!tb_same_text(status->name, name))
        status++;
    return status;
}

static void write_status(scribe *by, happening *it)
{
    const char *name = status_title(by, status_named(&by->battle->rules, it->event->name));
    if (it->event->kind == TB_EVENT_CURE) {
        SAY(by, it, "cure", "%s is cured of %s.", it->target, name);
    } else if (it->event->kind == TB_EVENT_EXPIRE) {
        SAY(by, it, "expire", "%s's %s wears off.", it->target, name);
    } else if (it->x == TB_UNTIL_CURED) {
        SAY(by, it, "apply", "%s gains %s.", it->target, name);
    } else {
        begin_entry(by, it, "apply",
                    it->x == 1 ? tb_message(by->arena, "%s gains %s for %.0f turn.", it->target, name, it->x)
                               : tb_message(by->arena, "%s gains %s for %.0f turns.", it->target, name, it->x));
        put_number(by, it->entry, "turns", it->x);
    }
}

static void write_turn(scribe *by, happening *it)
{
    const tb_cause *cause = &it->event->cause;
    if (it->event->kind == TB_EVENT_USE) {
        begin_entry(by, it, "use",
                    it->x ? tb_message(by->arena, "%s uses %s, by mistake.", it->unit, action_title(by, cause->action))
                          : tb_message(by->arena, "%s uses %s.", it->unit, action_title(by, cause->action)));
        if (it->x)
            tb_put(by->arena, it->entry, "mistake", tb_boolean(true));
    } else if (it->event->kind == TB_EVENT_SKIP) {
        SAY(by, it, "skip", "%s cannot act, because of %s.", it->unit, status_title(by, cause->status));
    } else if (it->event->kind == TB_EVENT_PASS) {
        SAY(by, it, "pass", "%s has nothing to use, and passes.", it->unit);
    } else if (tb_keeps_time(&by->battle->rules.order)) {
        SAY(by, it, "turn", "It is %s's turn, at time %.6g.", it->unit, it->x);
        put_number(by, it->entry, "time", it->x);
    } else {
        SAY(by, it, "turn", "It is %s's turn.", it->unit);
    }
}

static void write_presence(scribe *by, happening *it)
{
    if (it->event->kind == TB_EVENT_DOWN) {
        SAY(by, it, "down", "%s goes down.", it->target);
    } else if (it->event->kind == TB_EVENT_ADVANCE && by->battle->rules.order.kind == TB_GAUGES) {
        SAY(by, it, "advance", "%s's gauge moves by %.6g.", it->target, it->x);
        put_number(by, it->entry, "amount", it->x);
    } else if (it->event->kind == TB_EVENT_LEAVE) {
        SAY(by, it, "leave", "%s leaves the fight.", it->target);
    } else if (it->event->kind == TB_EVENT_TRANSFORM) {
        SAY(by, it, "transform", "%s becomes %s, with %.0f HP.", it->target, it->name, it->x);
        put_number(by, it->entry, "hp", it->x);
        put_number(by, it->entry, "max_hp", it->y);
    } else if (it->event->kind == TB_EVENT_ADVANCE) {
        begin_entry(by, it, "advance",
                    it->x < 0 ? tb_message(by->arena, "%s's next turn comes %.6g later.", it->target, fabs(it->x))
                              : tb_message(by->arena, "%s's next turn comes %.6g sooner.", it->target, fabs(it->x)));
        put_number(by, it->entry, "amount", it->x);
    } else {
        bool is_revived = it->event->kind == TB_EVENT_REVIVE;
        begin_entry(by, it, is_revived ? "revive" : "summon",
                    is_revived ? tb_message(by->arena, "%s is revived with %.0f HP.", it->target, it->x)
                               : tb_message(by->arena, "%s is summoned with %.0f HP.", it->target, it->x));
        put_number(by, it->entry, "hp", it->x);
    }
}

static void write_wave(scribe *by, happening *it)
{
    by->wave = it->x;
    by->turn = 0;
    SAY(by, it, "wave", "Wave %.0f begins.", it->x);
}

static void write_end(scribe *by, happening *it)
{
    static const char *const words[TB_ENDINGS] = {TB_PHRASE("The player wins"), TB_PHRASE("The player loses"),
                                                  TB_PHRASE("The fight is a draw"), TB_PHRASE("The player flees"),
                                                  TB_PHRASE("Time runs out")};
    by->outcome = it->x;
    begin_entry(by, it, "end",
                by->turns == 1 ? tb_message(by->arena, "%s after %.0f turn.", words[(int)it->x], by->turns)
                               : tb_message(by->arena, "%s after %.0f turns.", words[(int)it->x], by->turns));
}

static void add_unit(scribe *by, const tb_side *side, const double *figures)
{
    int index = (int)figures[TB_NOTE_TARGET];
    tb_value *unit = tb_introduce(&by->cast, side->roster_index, index, by->arena);
    put_number(by, unit, "hp", figures[TB_NOTE_X]);
    put_number(by, unit, "max_hp", figures[TB_NOTE_Y]);
    if (tb_block_of(side->roster, index)->is_reserve)
        tb_put(by->arena, unit, "reserve", tb_boolean(true));
    tb_append(by->arena, by->units, unit);
}

static void (*const writers[TB_LOG_FORMS])(scribe *by, happening *it) = {
    [TB_LOG_TURN] = write_turn, [TB_LOG_STRIKE] = write_strike, [TB_LOG_HP] = write_hp_change,
    [TB_LOG_STAT] = write_stat, [TB_LOG_STATUS] = write_status, [TB_LOG_PRESENCE] = write_presence,
    [TB_LOG_WAVE] = write_wave, [TB_LOG_END] = write_end,       [TB_LOG_AIM] = write_aim,
};

static const char *name_of(const scribe *by, const tb_side *side, double index)
{
    return side ? by->cast.names[tb_number_in_cast(&by->cast, side, index)] : NULL;
}

static void log_note(void *context, int what, const double *figures, double weight)
{
    (void)weight;
    scribe *by = context;
    const tb_event *event = &by->battle->fight.events[what];
    if (event->kind == TB_EVENT_ENTER)
        add_unit(by, event->target.side, figures);
    by->turn += event->kind == TB_EVENT_ROUND;
    by->turns += event->kind == TB_EVENT_ROUND;
    if (forms[event->kind] == TB_LOG_NOTHING)
        return;
    if (by->log->count >= MOST_ENTRIES && event->kind != TB_EVENT_END && event->kind != TB_EVENT_WAVE) {
        by->is_truncated = true;
        return;
    }
    happening it = {event,
                    name_of(by, event->cause.unit.side, figures[TB_NOTE_UNIT]),
                    name_of(by, event->target.side, figures[TB_NOTE_TARGET]),
                    event->name ? tb_shortened(by->arena, event->name) : NULL,
                    figures[TB_NOTE_X],
                    .y = figures[TB_NOTE_Y]};
    writers[forms[event->kind]](by, &it);
}

bool tb_replay_battle(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                      const tb_report *report, tb_error *error)
{
    const tb_battle *battle = (const tb_battle *)model;
    tb_arena *arena = report->arena;
    scribe by = {battle, arena, tb_gather_cast(&battle->rules, arena), tb_list(arena), tb_list(arena), .turn = 0};
    if (!tb_machine_replay(&battle->machine, seed, trial, runtime, (tb_listener){log_note, &by}, error))
        return false;
    put_text(&by, report->fields, "outcome", tb_ending_names[(int)by.outcome]);
    put_number(&by, report->fields, "turns", by.turns);
    tb_put(arena, report->fields, "units", by.units);
    tb_put(arena, report->fields, "log", by.log);
    tb_put(arena, report->fields, "truncated", tb_boolean(by.is_truncated));
    return true;
}
