// A replay must end as its trial of the sampled run did, and the HP in its log must add up.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "battle.h"
#include "differential.h"
#include "reader.h"

// Reads a log from the top, keeping every unit's HP.
typedef struct audit {
    tb_differential *differential;
    const tb_value *units;
    int trial;
    const char *story; // so far
    bool is_wrong;
    struct account {
        double hp, max_hp;
        bool in_reserve, is_down, is_pending;
    } accounts[TB_SLOW_UNITS];
} audit;

static void expect(audit *self, bool holds, const char *mismatch)
{
    if (holds || self->is_wrong)
        return;
    self->is_wrong = true;
    tb_report_mismatch(self->differential, mismatch,
                       tb_format(self->differential->arena, "trial %d, up to there:\n%s", self->trial, self->story));
}

static bool is(const char *event, const char *wanted)
{
    return strcmp(event, wanted) == 0;
}

static struct account *account_of(audit *self, const char *name)
{
    for (int unit = 0; unit < self->units->count; unit++)
        if (is(tb_text_in(self->units->items[unit], "name"), name))
            return &self->accounts[unit];
    return NULL;
}

static void open_accounts(audit *self)
{
    for (int unit = 0; unit < self->units->count; unit++) {
        const tb_value *listed = self->units->items[unit], *reserve = tb_get(listed, "reserve");
        self->accounts[unit] = (struct account){
            .hp = tb_number_in(listed, "hp"),
            .max_hp = tb_number_in(listed, "max_hp"),
            .in_reserve = reserve && reserve->number,
        };
        expect(self, account_of(self, tb_text_in(listed, "name")) == &self->accounts[unit], "two units share a name");
        expect(self, self->accounts[unit].in_reserve == self->differential->battle->blocks[unit].reserve,
               "a reserve is listed wrongly");
    }
}

// A lower `max_hp` takes HP with it, whether or not an entry says so.
static double hp_of(const struct account *account)
{
    return fmin(account->hp, account->max_hp);
}

static void audit_change(audit *self, struct account *target, double change, double hp)
{
    bool is_cut_to_fit = change < 0 && target->hp + change == target->max_hp;
    expect(self, change == 0 || (!target->is_down && (!target->in_reserve || is_cut_to_fit)),
           "HP changes on a unit that does not stand");
    if (isnan(hp)) {
        expect(self, self->differential->battle->order == TB_SLOW_SIMULTANEOUS,
               "a change does not say the HP after it");
        target->is_pending = true;
        return;
    }
    double before = is_cut_to_fit ? target->hp : hp_of(target);
    expect(self, hp == fmin(fmax(before + change, 0), target->max_hp) || hp == hp_of(target) + change,
           "HP does not add up");
    target->hp = hp;
}

static void audit_target(audit *self, const tb_value *entry, struct account *target)
{
    const char *event = tb_text_in(entry, "event");
    double hp = tb_number_in(entry, "hp"), amount = tb_number_in(entry, "amount");
    if (is(event, "damage") || is(event, "heal")) {
        expect(self, amount >= 0, "a change has no amount");
        audit_change(self, target, is(event, "heal") ? amount : -amount, hp);
    } else if (is(event, "land")) {
        expect(self, hp >= 0 && hp <= target->max_hp && (target->is_pending || hp == hp_of(target)),
               "HP lands from nowhere");
        target->hp = hp;
        target->is_pending = false;
    } else if (is(event, "revive")) {
        expect(self, target->hp == 0 && hp >= 1 && hp <= target->max_hp, "a revival does not add up");
        target->hp = hp;
        target->is_down = false;
    } else if (is(event, "down")) {
        expect(self, target->hp == 0 && !target->is_down, "a unit goes down with HP left, or twice");
        target->is_down = true;
    } else if (is(event, "summon")) {
        expect(self, target->in_reserve, "a unit is summoned that was not in reserve");
        target->in_reserve = false;
    } else if (is(event, "leave")) {
        expect(self, !target->in_reserve && !target->is_down, "a unit leaves that does not stand");
        target->in_reserve = true;
    } else if (is(event, "transform")) {
        target->hp = hp;
        target->max_hp = tb_number_in(entry, "max_hp");
    } else if (is(event, "stat") && tb_same_name(tb_text_in(entry, "stat"), "max_hp")) {
        target->hp = hp_of(target);
        target->max_hp = tb_number_in(entry, "value");
    }
}

static void audit_entry(audit *self, const tb_value *entry)
{
    static const char *const changes[] = {"damage", "heal",   "land",   "stat",    "apply", "cure",      "expire",
                                          "down",   "revive", "summon", "advance", "leave", "transform", NULL};
    static const char *const others[] = {"wave", "turn", "skip",   "pass",     "use", "hit",
                                         "miss", "end",  "cancel", "redirect", NULL};
    const char *event = tb_text_in(entry, "event");
    self->story = tb_format(self->differential->arena, "%s  %-7s %s\n", self->story, event, tb_text_in(entry, "text"));
    expect(self, tb_text_in(entry, "text")[0] && tb_number_in(entry, "turn") >= 0, "an entry lacks its text or turn");
    struct account *unit = account_of(self, tb_text_in(entry, "unit"));
    struct account *target = account_of(self, tb_text_in(entry, "target"));
    if (tb_slow_position(event, changes) < 0)
        expect(self, tb_slow_position(event, others) >= 0, "an unknown event");
    else if (target)
        audit_target(self, entry, target);
    else
        expect(self,
               strncmp(tb_text_in(entry, "stat"), "team.", strlen("team.")) == 0 ||
                   strncmp(tb_text_in(entry, "stat"), "fight.", strlen("fight.")) == 0,
               "a change has no known target");
    if (is(event, "use"))
        expect(self, unit && !unit->is_down && !unit->in_reserve, "a unit acts that does not stand");
}

static void audit_ending(audit *self, double values[TB_SLOW_METRICS][TB_FIRST_TRIALS])
{
    double hp_left = 0, deaths = 0, sampled_hp = values[TB_SLOW_AVG_HP_LEFT][self->trial];
    for (int unit = 0; unit < self->units->count; unit++)
        if (self->differential->battle->blocks[unit].side == TB_SLOW_PLAYER && !self->accounts[unit].in_reserve) {
            hp_left += hp_of(&self->accounts[unit]);
            deaths += self->accounts[unit].is_down;
        }
    expect(self, isnan(sampled_hp) || hp_left == sampled_hp, "the log leaves other HP than the sampled trial");
    expect(self, deaths == values[TB_SLOW_AVG_DEATHS][self->trial], "the log has other deaths than the sampled trial");
}

static void audit_replay(audit *self, const tb_value *replay, double values[TB_SLOW_METRICS][TB_FIRST_TRIALS])
{
    const tb_value *log = tb_get(replay, "log"), *truncated = tb_get(replay, "truncated");
    self->units = tb_get(replay, "units");
    if (!log || !self->units || self->units->count > self->differential->battle->unit_count) {
        expect(self, false, "the log or the units are missing, or there are too many units");
        return;
    }
    open_accounts(self);
    for (int i = 0; i < log->count; i++)
        audit_entry(self, log->items[i]);
    int outcome = tb_slow_position(tb_text_in(replay, "outcome"), tb_slow_outcome_names);
    expect(self, outcome >= TB_SLOW_WIN && values[TB_SLOW_WIN_RATE + outcome - TB_SLOW_WIN][self->trial] == 1,
           "another outcome than the sampled trial");
    expect(self, tb_number_in(replay, "turns") == values[TB_SLOW_AVG_TURNS][self->trial],
           "other turns than the sampled trial");
    if (!truncated || !truncated->number)
        audit_ending(self, values);
}

void tb_check_replays(tb_differential *differential)
{
    const tb_case *subject = differential->subject;
    tb_arena *arena = differential->arena;
    tb_error error = {0};
    tb_runtime runtime = tb_runtime_defaults();
    double values[TB_SLOW_METRICS][TB_FIRST_TRIALS];
    tb_model *model = tb_model_compile(subject->scenario, (tb_model_options){.replay = true}, &error);
    if (model && tb_model_prepare(model, &runtime, &error) &&
        tb_first_trials(subject->scenario, subject->seed, values, &error))
        for (int trial = 0; trial < TB_FIRST_TRIALS && !tb_failed(&error) && !differential->verdict->mismatch[0];
             trial++) {
            tb_report report = {.arena = arena, .fields = tb_object(arena), .warnings = tb_list(arena)};
            if (tb_model_replay(model, subject->seed, (uint64_t)trial, &runtime, &report, &error))
                audit_replay(&(audit){.differential = differential, .trial = trial, .story = ""}, report.fields,
                             values);
        }
    if (tb_failed(&error))
        tb_report_engine_error(differential, &error);
    tb_model_free(model);
}
