// A troop's pages, as its encounter's scripts.
//
// Whenever no action is under way, the engine runs a reserved common event or else the first page whose conditions
// hold, again and again until there is none. Here that search is written at each moment at which its answer can
// change, over just the pages that could be found then. Where no page can set off an earlier one, it is a single pass.
//
// A forced action leaves the engine in mid-turn. So one that is forced at the battle's start or at a turn's end is
// followed by another end of a turn, with its regeneration and its pages. `fight.phase` follows that.
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/events/state.h"

enum {
    MOST_PAGES = 100,
    SPAN_TURN = 1,
    SPAN_MOMENT = 2,
    PASSES_OF_A_MOMENT = 100,
    SPARE_PASSES = 20,
    STEPS_AFTER_FORCING = 3
};

typedef enum moment { AT_START, BEFORE_TURNS, AFTER_ACTION, BEFORE_REGENERATION, AFTER_REGENERATION, MOMENTS } moment;

static const char *const script_keys[MOMENTS] = {"on_start", "before_turns", "after_action", "after_turns",
                                                 "on_round_end"};

typedef struct page {
    int number, span;
    bool at_turn_end, has_turn;
    bool fits_turn_0, fits_later_turns;
    const char *turn_test, *state_test; // "" where it asks nothing
    tb_rpg_event event;
    bool is_sought[MOMENTS], needs_flag;
} page;

typedef struct troop {
    tb_rpg_translation *t;
    tb_rpg_site site;
    int members;
    page *pages;
    int page_count;
    tb_rpg_event reserved;
    bool forces[MOMENTS], repeats[MOMENTS];
} troop;

static const char *hp_test(tb_rpg_translation *t, const char *u, double percent)
{
    return tb_rpg_code(t, "%s * 100 <= %s", tb_rpg_property(t, u, "hp_rate"), tb_rpg_numeral(t, percent));
}

// An actor outside the party is at full HP.
static const char *actor_test(const troop *state, const tb_value *conditions, tb_rpg_site site)
{
    tb_rpg_translation *t = state->t;
    int actor = tb_rpg_integer(conditions, "actorId");
    double percent = tb_rpg_number(conditions, "actorHp");
    if (tb_rpg_actor(t, actor))
        return hp_test(t, tb_rpg_actor(t, actor), percent);
    if (!tb_rpg_row(t->project, TB_RPG_ACTORS, actor) || (percent < 100 && !tb_rpg_may_change_in_absence(t, actor)))
        return NULL;
    site.id = tb_rpg_code(t, "%s.actor", site.id);
    return percent >= 100 ? "true" : tb_rpg_refuse_if_hurt(t, actor, site);
}

// NULL if it never holds.
static const char *state_test(const troop *state, const tb_value *conditions, tb_rpg_site site)
{
    tb_rpg_translation *t = state->t;
    const char *test = "";
    if (tb_rpg_number(conditions, "switchValid") != 0)
        test = tb_rpg_switch(t, tb_rpg_integer(conditions, "switchId"));
    if (tb_rpg_number(conditions, "enemyValid") != 0) {
        int index = tb_rpg_integer(conditions, "enemyIndex");
        if (index < 0 || index >= state->members)
            return NULL;
        test = tb_rpg_join(t, test, " && ", hp_test(t, tb_rpg_member(t, index), tb_rpg_number(conditions, "enemyHp")));
    }
    if (tb_rpg_number(conditions, "actorValid") == 0)
        return test;
    const char *of_actor = actor_test(state, conditions, site);
    return of_actor ? tb_rpg_join(t, test, " && ", of_actor) : NULL;
}

static void read_turn(tb_rpg_translation *t, page *it, const tb_value *conditions)
{
    int first = tb_rpg_integer(conditions, "turnA"), every = tb_rpg_integer(conditions, "turnB");
    it->has_turn = tb_rpg_number(conditions, "turnValid") != 0;
    bool is_any = !it->has_turn || every < 0;
    it->fits_turn_0 = is_any || (!first && !every);
    it->fits_later_turns = is_any || first || every;
    it->needs_flag = it->span != SPAN_TURN && (is_any || every);
    if (is_any || !every)
        it->turn_test = is_any ? "" : tb_rpg_code(t, "turn == %d", first);
    else if (every == 1)
        it->turn_test = tb_rpg_code(t, "turn >= %d", first > 1 ? first : 1);
    else
        it->turn_test = tb_rpg_code(t, "turn >= %d && turn %% %d == %d", first > 1 ? first : 1, every, first % every);
}

static void read_page(troop *state, const tb_value *given, int number)
{
    tb_rpg_translation *t = state->t;
    const tb_value *conditions = tb_get(given, "conditions");
    tb_rpg_site site = {tb_rpg_code(t, "%s.page%d", state->site.id, number),
                        tb_message(t->arena, "%s, page %d", state->site.where, number)};
    page it = {number, tb_rpg_integer(given, "span"), .at_turn_end = tb_rpg_number(conditions, "turnEnding") != 0};
    read_turn(t, &it, conditions);
    it.state_test = state_test(state, conditions, site);
    if (!it.state_test || (!*it.state_test && !it.has_turn && !it.at_turn_end))
        return;
    it.event = tb_rpg_translate_event(t, tb_rpg_list(given, "list"), site, state->members);
    if (*it.event.script)
        state->pages[state->page_count++] = it;
}

// Before MZ 1.4, regeneration comes before the pages of the turn's end. With time progress, it is no part of that.
static moment turn_end_of(const tb_rpg_translation *t)
{
    return tb_rpg_is_mz_since(t, 10400) || tb_rpg_has_time_progress(t) ? BEFORE_REGENERATION : AFTER_REGENERATION;
}

// Whether the first search after regeneration is the next turn's, when its commands have been chosen.
static bool hurries_on(const tb_rpg_translation *t)
{
    return t->project->skips_turn_start && !tb_rpg_has_time_progress(t);
}

static bool fits_turn(const troop *state, const page *it, moment now)
{
    bool may_be_turn_0 = now == AT_START || (now != BEFORE_TURNS && tb_rpg_has_time_progress(state->t));
    return (may_be_turn_0 && it->fits_turn_0) || (now != AT_START && it->fits_later_turns);
}

// Whether the page's conditions can come to hold at this moment, before any event has run in it.
static bool may_start(const troop *state, const page *it, moment now)
{
    if (it->at_turn_end)
        return now == turn_end_of(state->t);
    if (now == AT_START || now == BEFORE_TURNS)
        return now == AT_START || it->has_turn || it->span == SPAN_TURN || hurries_on(state->t);
    return *it->state_test && (now == AFTER_ACTION || (now == AFTER_REGENERATION && !hurries_on(state->t) &&
                                                       !tb_rpg_has_time_progress(state->t)));
}

static bool is_in_turn(moment now)
{
    return now == BEFORE_TURNS || now == AFTER_ACTION;
}

static bool has_reserved(const troop *state, moment now)
{
    return *state->reserved.script && (now == AFTER_ACTION || state->forces[now]);
}

static void plan_search(troop *state, moment now)
{
    bool any_runs = now == AFTER_ACTION && *state->reserved.script;
    for (page *it = state->pages; it < TB_END(state->pages, state->page_count); it++)
        any_runs |= it->is_sought[now] = fits_turn(state, it, now) && may_start(state, it, now);
    state->forces[now] = now == AFTER_ACTION && state->reserved.effects & TB_RPG_FORCES;
    for (page *it = state->pages; any_runs && it < state->pages + state->page_count; it++) {
        it->is_sought[now] |= fits_turn(state, it, now) && *it->state_test && !it->at_turn_end;
        state->forces[now] |= it->is_sought[now] && it->event.effects & TB_RPG_FORCES;
    }
    bool repeats = state->forces[now] || (has_reserved(state, now) && state->reserved.effects & TB_RPG_QUEUES),
         may_be_set_off = false;
    for (page *it = state->pages; it < TB_END(state->pages, state->page_count); it++) {
        it->is_sought[now] |= state->forces[now] && !is_in_turn(now) && it->at_turn_end && fits_turn(state, it, now);
        repeats |= it->is_sought[now] && (may_be_set_off || it->span >= SPAN_MOMENT);
        may_be_set_off |= it->is_sought[now] && *it->state_test;
    }
    for (page *it = state->pages; it < TB_END(state->pages, state->page_count); it++)
        it->needs_flag =
            it->span < SPAN_MOMENT && (it->needs_flag || *it->state_test || (it->is_sought[now] && repeats));
    state->repeats[now] = repeats;
}

static const char *flag_of(tb_rpg_translation *t, const page *it)
{
    return tb_rpg_fight_value(t, tb_rpg_code(t, "page%d_has_run", it->number));
}

// One step of the search. In a single pass, `is_first` says that nothing can have ended the battle yet.
static const char *step(const troop *state, moment now, bool is_first, const char *test, const char *script)
{
    tb_rpg_translation *t = state->t;
    if (state->repeats[now])
        return tb_rpg_when(t, tb_rpg_join(t, "!fight.is_busy", " && ", test),
                           tb_rpg_code(t, "fight.is_busy = 1; %s", script));
    return tb_rpg_when(t, is_first ? test : tb_rpg_join(t, test, " && ", tb_rpg_battle_goes_on(t)), script);
}

static const char *page_step(const troop *state, moment now, bool is_first, const page *it)
{
    tb_rpg_translation *t = state->t;
    const char *test = it->needs_flag ? tb_rpg_code(t, "!%s", flag_of(t, it)) : "";
    if (it->at_turn_end && state->forces[now])
        test = tb_rpg_join(t, test, " && ", tb_rpg_code(t, "fight.phase == %d", TB_RPG_AT_TURN_END));
    test = tb_rpg_join(t, tb_rpg_join(t, test, " && ", now == AT_START ? "" : it->turn_test), " && ", it->state_test);
    return step(state, now, is_first, test,
                it->needs_flag ? tb_rpg_code(t, "%s = 1; %s", flag_of(t, it), it->event.script) : it->event.script);
}

static const char *phase_step(const troop *state, moment now, int from, int to, bool ends_turn)
{
    tb_rpg_translation *t = state->t;
    const char *script = tb_rpg_code(t, "fight.phase = %d", to);
    if (ends_turn)
        script = tb_rpg_code(t, "each (everyone) { %s }; %s", tb_rpg_end_turn(t, "it"),
                             tb_rpg_join(t, tb_rpg_forget_forced_turn(t), "; ", script));
    if (ends_turn && hurries_on(t))
        script = tb_rpg_code(t, "%s; fight.is_busy = 0", script);
    return step(state, now, false, tb_rpg_code(t, "fight.phase == %d", from), script);
}

// What the engine goes on to after a forced action, once no event is left.
static void add_steps_after_forcing(const troop *state, moment now, tb_rpg_block *steps)
{
    tb_rpg_translation *t = state->t;
    if (!tb_rpg_is_mz(t)) {
        const char *u = tb_rpg_fight_unit(t, "last_forced");
        tb_rpg_add(t, steps,
                   step(state, now, false, tb_rpg_code(t, "%s != nobody", u),
                        tb_rpg_code(t, "%s; %s = nobody", tb_rpg_end_actions(t, u), u)));
    }
    if (is_in_turn(now) || (now == AT_START && tb_rpg_has_time_progress(t)))
        return;
    bool regenerates_first = turn_end_of(t) == AFTER_REGENERATION;
    tb_rpg_add(t, steps, phase_step(state, now, TB_RPG_IN_TURN, TB_RPG_AT_TURN_END, regenerates_first));
    if (!regenerates_first && now != BEFORE_REGENERATION)
        tb_rpg_add(t, steps, phase_step(state, now, TB_RPG_AT_TURN_END, TB_RPG_BETWEEN_TURNS, true));
}

// Any other page runs at most once.
static bool has_moment_page(const troop *state, moment now)
{
    for (const page *it = state->pages; it < TB_END(state->pages, state->page_count); it++)
        if (it->is_sought[now] && it->span >= SPAN_MOMENT)
            return true;
    return false;
}

static int passes_at(const troop *state, moment now)
{
    int passes = state->forces[now] || has_reserved(state, now) ? SPARE_PASSES : 1, effects = state->reserved.effects;
    bool has_moment = has_moment_page(state, now);
    for (const page *it = state->pages; it < TB_END(state->pages, state->page_count); it++) {
        passes += !it->is_sought[now] ? 0 : it->event.effects & TB_RPG_FORCES ? 1 + STEPS_AFTER_FORCING : 1;
        effects |= it->is_sought[now] ? it->event.effects : 0;
    }
    return passes + (!has_moment ? 0 : effects & TB_RPG_LOOPS ? SPARE_PASSES : PASSES_OF_A_MOMENT);
}

static const char *repeated_search(const troop *state, moment now, const char *steps)
{
    tb_rpg_translation *t = state->t;
    tb_rpg_site site = {tb_rpg_code(t, "%s.pages", state->site.id), state->site.where};
    const char *test = tb_rpg_code(t, "%s && %s", tb_rpg_fight_value(t, "is_busy"), tb_rpg_battle_goes_on(t));
    const char *search = tb_rpg_code(t, "fight.is_busy = 1; repeat (%d) while (%s) { fight.is_busy = 0; %s }",
                                     passes_at(state, now), test, steps);
    if (has_moment_page(state, now) || has_reserved(state, now))
        search = tb_rpg_code(t, "%s; if (%s) { %s }", search, test,
                             tb_rpg_refuse_if_reached(t, site, TB_PHRASE("pages that run over and over"), "commands"));
    if (!state->forces[now] || is_in_turn(now))
        return search;
    return tb_rpg_code(t, "%s = %d; %s; fight.phase = %d", tb_rpg_fight_value(t, "phase"),
                       now == turn_end_of(t) ? TB_RPG_AT_TURN_END : TB_RPG_BETWEEN_TURNS, search, TB_RPG_IN_TURN);
}

static const char *search_at(const troop *state, moment now)
{
    tb_rpg_translation *t = state->t;
    tb_rpg_block steps = {0};
    if (has_reserved(state, now))
        tb_rpg_add(t, &steps, step(state, now, true, "fight.reserved_event != 0", state->reserved.script));
    for (const page *it = state->pages; it < TB_END(state->pages, state->page_count); it++)
        if (it->is_sought[now])
            tb_rpg_add(t, &steps, page_step(state, now, !steps.count, it));
    if (state->forces[now])
        add_steps_after_forcing(state, now, &steps);
    const char *text = tb_rpg_block_text(t, steps);
    return state->repeats[now] ? repeated_search(state, now, text) : text;
}

static const char *script_at(const troop *state, moment now)
{
    tb_rpg_translation *t = state->t;
    tb_rpg_block block = {0};
    for (const page *it = state->pages; now == BEFORE_TURNS && it < state->pages + state->page_count; it++)
        if (it->needs_flag && it->span == SPAN_TURN)
            tb_rpg_add(t, &block, tb_rpg_code(t, "%s = 0", flag_of(t, it)));
    if (now == AFTER_REGENERATION && (state->forces[BEFORE_TURNS] || state->forces[AFTER_ACTION]))
        tb_rpg_add(t, &block, tb_rpg_forget_forced_turn(t));
    const char *search = search_at(state, now);
    if (now == AFTER_ACTION && *search && tb_rpg_is_mz(t)) // MZ ends a battler's actions before the events that follow
        tb_rpg_add(t, &block, tb_rpg_when(t, "moves_left == 0", tb_rpg_end_actions(t, "acting")));
    if (now == AT_START && *search && t->events->usage.reads_turn_count)
        search = tb_rpg_code(t, "%s = 1; %s; fight.is_starting = 0", tb_rpg_fight_value(t, "is_starting"), search);
    return tb_rpg_join(t, tb_rpg_block_text(t, block), "; ", search);
}

static tb_rpg_event events_of_troop(const troop *state, int id)
{
    tb_rpg_event all = {0};
    int count = 0;
    const int *enemies = tb_rpg_troop_members(state->t, id, &count);
    for (int i = 0; i < count; i++)
        tb_rpg_note_enemy_events(state->t, &all.reserves, enemies[i]);
    for (int i = 0; i < state->page_count; i++)
        tb_rpg_include_event(state->t, &all, state->pages[i].event);
    return all;
}

tb_rpg_ids tb_rpg_troop_events(tb_rpg_translation *t, int id, tb_value *encounter)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_TROOPS, id), *pages = tb_rpg_list(row, "pages");
    troop state = {
        t, {tb_rpg_code(t, "troop%d", id), tb_rpg_place(t, TB_RPG_TROOPS, id)}, .members = tb_rpg_member_count(t, row)};
    state.pages = TB_ARRAY(t->arena, page, pages->count < MOST_PAGES ? pages->count + 1 : MOST_PAGES);
    for (int i = 0; i < pages->count && i < MOST_PAGES; i++)
        read_page(&state, pages->items[i], i + 1);
    tb_rpg_event all = events_of_troop(&state, id);
    state.reserved = tb_rpg_reserved_events(t, all, state.site);
    tb_rpg_include_event(t, &all, state.reserved);
    for (moment now = AT_START; now < MOMENTS; now++)
        plan_search(&state, now);
    tb_value *scripts = tb_object(t->arena);
    for (moment now = AT_START; now < MOMENTS; now++) {
        bool is_too_large = now == AT_START && (pages->count > MOST_PAGES || !tb_rpg_spend(t, 0));
        tb_rpg_put_text(t, scripts, script_keys[now],
                        is_too_large ? tb_rpg_too_large(t, state.site) : script_at(&state, now));
    }
    if (scripts->count)
        tb_put(t->arena, encounter, "scripts", scripts);
    return all.forms;
}
