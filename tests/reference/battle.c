// The course of a battle, written as it is told: waves, rounds and the ending.
#include <string.h>

#include "base/memory.h"
#include "fight.h"

const char *const tb_slow_outcome_names[] = {"", "win", "loss", "draw", "fled", "timeout", NULL};

// The one reason to halt that is no error.
static const char wave_is_over[] = "the wave is over";

void tb_slow_count(tb_slow_fight *fight, int counter, double amount)
{
    tb_slow_gains *gains = fight->gains;
    if (amount == 0)
        return;
    for (int i = 0; i < gains->count; i++)
        if (gains->items[i].counter == counter) {
            gains->items[i].amount += amount;
            return;
        }
    gains->items[gains->count++] = (tb_slow_gain){counter, amount};
}

void tb_slow_halt(tb_slow_fight *fight, const char *error)
{
    if (!fight->halt)
        fight->halt = error;
}

void tb_slow_end(tb_slow_fight *fight, tb_slow_outcome outcome)
{
    if (!fight->halt)
        fight->state->outcome = outcome;
    tb_slow_halt(fight, wave_is_over);
}

double tb_slow_noted(tb_slow_fight *fight, double decision)
{
    fight->rng->note(fight->rng, decision);
    return decision;
}

double tb_slow_whole(tb_slow_fight *fight, double number)
{
    return tb_slow_noted(fight, tb_slow_round(fight->rng, number));
}

bool tb_slow_chance(tb_slow_fight *fight, double probability)
{
    return tb_slow_noted(fight, probability) > 0 && (probability >= 1 || fight->rng->chance(fight->rng, probability));
}

void tb_slow_run_scripts(tb_slow_fight *fight, tb_slow_moment moment)
{
    const tb_slow_formulas *scripts = &fight->battle->scripts[moment];
    tb_slow_judge(fight);
    int actor = fight->state->turn.actor;
    int moves_left = tb_slow_is_acting(fight, actor) ? fight->state->units[actor].moves_left : 0;
    for (int i = 0; i < scripts->count; i++) {
        tb_slow_variables variables = {0};
        tb_slow_cast cast = tb_slow_cast_of(fight, TB_SLOW_NONE, TB_SLOW_NONE);
        cast.variables = &variables;
        if (moment == TB_SLOW_AFTER_ACTION)
            tb_slow_bind(&variables, "moves_left", moves_left);
        tb_slow_run(cast, scripts->items[i].formula);
        tb_slow_judge(fight);
    }
}

// A value that holds a unit starts as nobody, and becomes that again when its unit's wave is over.
static void ready_fight_values(tb_slow_fight *fight)
{
    const tb_value *given = fight->battle->fight_values;
    for (int i = 0; given && i < given->count; i++) {
        double *value = &fight->state->fight_values[i];
        bool holds_unit = given->items[i]->type == TB_TEXT;
        if (fight->state->wave == 0)
            *value = holds_unit ? TB_SLOW_NONE : given->items[i]->number;
        else if (holds_unit && *value >= 0 && fight->state->units[(int)*value].presence == TB_SLOW_ABSENT)
            *value = TB_SLOW_NONE;
    }
}

static void enter_play(tb_slow_fight *fight, int unit)
{
    const tb_slow_block *block = &fight->battle->blocks[unit];
    tb_slow_unit *self = &fight->state->units[unit];
    self->form = block->form;
    tb_slow_roll_stats(fight, unit);
    self->presence = block->reserve ? TB_SLOW_IN_RESERVE : TB_SLOW_STANDING;
    self->move = TB_SLOW_NO_MOVE;
    for (int status = 0; status < fight->battle->status_count; status++)
        if (block->holds[status])
            self->statuses[status] = (tb_slow_holding){.held = true, .stacks = 1};
}

// The statuses land first, so that what their `on_gain` does to HP lands with the rest.
static void land_changes(tb_slow_fight *fight)
{
    if (fight->halt)
        return;
    fight->is_landing = true;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        tb_slow_land_statuses(fight, unit);
    fight->is_landing = false;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        tb_slow_land_hp(fight, unit);
}

static void start_wave(tb_slow_fight *fight)
{
    const tb_slow_battle *battle = fight->battle;
    tb_slow_state *state = fight->state;
    for (int unit = 0; unit < battle->unit_count; unit++)
        if (battle->blocks[unit].wave == state->wave)
            enter_play(fight, unit);
    for (int side = state->wave == 0 ? TB_SLOW_PLAYER : TB_SLOW_ENEMY; side <= TB_SLOW_ENEMY; side++)
        for (int i = 0; i < battle->team.count; i++)
            state->team[side][i] =
                tb_slow_number(tb_slow_cast_of(fight, TB_SLOW_NONE, TB_SLOW_NONE), battle->team.items[i].formula, 0);
    ready_fight_values(fight);
    tb_slow_start_gauges(fight);
    tb_slow_greet(fight);
    tb_slow_run_scripts(fight, TB_SLOW_AT_START);
    land_changes(fight);
    tb_slow_judge(fight);
    state->phase = TB_SLOW_TICK;
    if (fight->halt || battle->order == TB_SLOW_GAUGES)
        return;
    state->round = 1;
    tb_slow_draw_order(fight);
    state->phase = TB_SLOW_ROUND_OPENING;
}

static void open_round(tb_slow_fight *fight)
{
    tb_slow_run_scripts(fight, TB_SLOW_AT_ROUND_START);
    fight->state->phase = TB_SLOW_PLAN;
}

static void end_round(tb_slow_fight *fight)
{
    const tb_slow_battle *battle = fight->battle;
    tb_slow_state *state = fight->state;
    tb_slow_run_scripts(fight, TB_SLOW_AFTER_TURNS);
    for (int unit = 0; unit < battle->unit_count; unit++)
        tb_slow_fire(fight, TB_SLOW_ON_ROUND_END, unit, TB_SLOW_NONE);
    for (int unit = 0; unit < battle->unit_count; unit++)
        tb_slow_run_down(fight, unit, true);
    tb_slow_run_scripts(fight, TB_SLOW_AT_ROUND_END);
    land_changes(fight);
    tb_slow_judge(fight);
    if (state->round == battle->max_turns)
        tb_slow_end(fight, TB_SLOW_TIMEOUT);
    if (fight->halt)
        return;
    state->round++;
    state->next = 0;
    memset(state->queue, 0, sizeof state->queue);
    for (int unit = 0; unit < battle->unit_count; unit++)
        tb_slow_drop_moves(fight, unit);
    state->phase = TB_SLOW_ROUND_OPENING;
}

// The generated metrics never divide by `allies`.
static bool is_about_the_side(const tb_slow_library *library, const tb_slow_node *formula)
{
    return !tb_slow_mentions(library, formula, "a") &&
           (tb_slow_mentions(library, formula, "team") || tb_slow_mentions(library, formula, "turn") ||
            tb_slow_mentions(library, formula, "foes") || tb_slow_mentions(library, formula, "allies"));
}

static bool is_about_the_fight(const tb_slow_library *library, const tb_slow_node *formula)
{
    static const char *const own[] = {"a", "allies", "foes", "team"};
    static const char *const shared[] = {"fight", "unit", "player", "enemy", "everyone"};
    bool is_own = false, is_shared = false;
    for (int i = 0; i < TB_COUNT(own); i++)
        is_own |= tb_slow_mentions(library, formula, own[i]);
    for (int i = 0; i < TB_COUNT(shared); i++)
        is_shared |= tb_slow_mentions(library, formula, shared[i]);
    return is_shared && !is_own;
}

// A formula, or HP if it is NULL, summed over the player's standing units. One about the side counts for the first.
static double party_total(tb_slow_fight *fight, const tb_slow_node *formula)
{
    if (is_about_the_fight(&fight->battle->library, formula))
        return tb_slow_noted(fight, tb_slow_number(tb_slow_cast_of(fight, TB_SLOW_NONE, TB_SLOW_NONE), formula, 0));
    double total = 0;
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        if (tb_slow_side(fight, unit) != TB_SLOW_PLAYER || !tb_slow_stands(fight, unit))
            continue;
        total += tb_slow_number(tb_slow_cast_of(fight, unit, TB_SLOW_NONE), formula, tb_slow_hp(fight, unit));
        if (is_about_the_side(&fight->battle->library, formula))
            break;
    }
    return tb_slow_noted(fight, total);
}

static void count_own_metrics(tb_slow_fight *fight, int first_counter)
{
    for (int i = 0; i < fight->battle->metrics.count; i++)
        tb_slow_count(fight, first_counter + i, party_total(fight, fight->battle->metrics.items[i].formula));
}

// Takes a side out of play, and gives how many of it were down.
static int dismiss(tb_slow_fight *fight, int side)
{
    int deaths = 0;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_side(fight, unit) == side) {
            bool fell = fight->state->units[unit].presence == TB_SLOW_DOWN;
            tb_slow_count(fight, tb_slow_of_unit(unit, TB_SLOW_FELL), fell);
            fight->state->units[unit] = (tb_slow_unit){0};
            deaths += fell;
        }
    return deaths;
}

static void finish(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    tb_slow_outcome outcome = state->outcome;
    int rounds = state->earlier_rounds + state->round;
    double hp_left = outcome == TB_SLOW_WIN ? party_total(fight, NULL) : 0;
    count_own_metrics(fight, TB_SLOW_METRICS);
    tb_slow_count(fight, TB_SLOW_WIN_RATE + (int)outcome - TB_SLOW_WIN, 1);
    tb_slow_count(fight, TB_SLOW_AVG_TURNS, rounds);
    tb_slow_count(fight, TB_SLOW_AVG_TURNS_TO_WIN, outcome == TB_SLOW_WIN ? rounds : 0);
    tb_slow_count(fight, TB_SLOW_AVG_HP_LEFT, hp_left);
    tb_slow_count(fight, TB_SLOW_AVG_DEATHS, dismiss(fight, TB_SLOW_PLAYER));
    dismiss(fight, TB_SLOW_ENEMY);
    memset(state, 0, tb_slow_state_size(fight->battle));
    state->phase = TB_SLOW_FINISHED;
    state->outcome = outcome;
    state->round = rounds;
    state->hp_left = hp_left;
}

static void forget_enemies(tb_slow_fight *fight, tb_slow_unit *self)
{
    if (self->feller && tb_slow_side(fight, self->feller - 1) == TB_SLOW_ENEMY)
        self->feller = 0;
    for (tb_slow_holding *holding = self->statuses; holding < self->statuses + TB_SLOW_STATUSES; holding++)
        if (holding->source && tb_slow_side(fight, holding->source - 1) == TB_SLOW_ENEMY)
            holding->source = 0;
}

static void rest_between_waves(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    dismiss(fight, TB_SLOW_ENEMY);
    state->wave++;
    ready_fight_values(fight);
    state->earlier_rounds += state->round;
    fight->rounds_of_last_wave = state->round;
    state->now = state->round = state->next = 0;
    state->outcome = TB_SLOW_GOING;
    state->phase = TB_SLOW_WAVE_START;
    memset(state->order, 0, sizeof state->order);
    memset(state->queue, 0, sizeof state->queue);
    fight->between_waves = true;
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        forget_enemies(fight, &state->units[unit]);
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (tb_slow_side(fight, unit) == TB_SLOW_PLAYER) {
            tb_slow_refresh(fight, unit);
            tb_slow_settle(fight);
        }
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        if (tb_slow_stands(fight, unit))
            tb_slow_run(tb_slow_cast_of(fight, unit, TB_SLOW_NONE), fight->battle->between_waves);
        tb_slow_settle(fight);
    }
    tb_slow_judge(fight);
    fight->between_waves = false;
}

static void end_wave(tb_slow_fight *fight)
{
    tb_slow_state *state = fight->state;
    for (int unit = 0; unit < fight->battle->unit_count; unit++) // a wave that is never fought is there for metrics
        if (fight->battle->blocks[unit].wave == state->wave && state->units[unit].presence == TB_SLOW_ABSENT)
            enter_play(fight, unit);
    land_changes(fight); // of a round that end() or leave() cut short
    tb_slow_fell(fight);
    state->turn = (tb_slow_turn){0};
    if (state->is_beaten)
        state->outcome = tb_slow_outcome_by_headcount(fight);
    state->is_beaten = false;
    if (state->outcome == TB_SLOW_WIN) {
        tb_slow_count(fight, tb_slow_of_wave(state->wave, TB_SLOW_CLEARED), 1);
        tb_slow_count(fight, tb_slow_of_wave(state->wave, TB_SLOW_WAVE_HP), party_total(fight, NULL));
        count_own_metrics(fight, tb_slow_of_wave(state->wave, TB_SLOW_WAVE_OWN));
    }
    if (state->outcome == TB_SLOW_WIN && state->wave + 1 < fight->battle->wave_count)
        rest_between_waves(fight);
    else
        finish(fight);
}

// A status that has gone may be read to the end of the phase. After that it would only keep equal states apart.
static void forget_statuses(const tb_slow_battle *battle, tb_slow_state *state)
{
    for (int unit = 0; unit < battle->unit_count; unit++)
        for (int status = 0; status < battle->status_count; status++) {
            tb_slow_holding *holding = &state->units[unit].statuses[status];
            if (!holding->held)
                holding->power = holding->stacks = holding->age = holding->turns = holding->fresh = 0;
            if (!holding->held && !holding->pending)
                holding->source = 0;
            if (!holding->pending)
                holding->pending_power = holding->pending_turns = 0;
        }
}

const char *tb_slow_step(const tb_slow_battle *battle, tb_slow_state *state, tb_slow_rng *rng, tb_slow_gains *gains)
{
    static void (*const play[])(tb_slow_fight *) = {
        [TB_SLOW_WAVE_START] = start_wave,
        [TB_SLOW_ROUND_OPENING] = open_round,
        [TB_SLOW_PLAN] = tb_slow_plan,
        [TB_SLOW_PLAN_MOVE] = tb_slow_plan_move,
        [TB_SLOW_KEEP_MOVE] = tb_slow_keep_move,
        [TB_SLOW_ROUND_START] = tb_slow_start_round,
        [TB_SLOW_NEXT_UNIT] = tb_slow_next_unit,
        [TB_SLOW_TURN_START] = tb_slow_start_turn,
        [TB_SLOW_CHOOSE] = tb_slow_choose_in_turn,
        [TB_SLOW_USE] = tb_slow_use_in_turn,
        [TB_SLOW_TURN_END] = tb_slow_end_turn,
        [TB_SLOW_ROUND_END] = end_round,
        [TB_SLOW_TICK] = tb_slow_tick,
        [TB_SLOW_NEXT_IN_TICK] = tb_slow_next_in_tick,
        [TB_SLOW_WIND_UP] = tb_slow_wind_up,
        [TB_SLOW_LEAVE_QUEUE] = tb_slow_leave_queue,
        [TB_SLOW_WAVE_END] = end_wave,
    };
    for (uint64_t draws = rng->draws;
         rng->draws == draws && state->question.count == 0 && state->phase != TB_SLOW_FINISHED;) {
        tb_slow_fight fight = {.battle = battle, .state = state, .rng = rng, .gains = gains};
        play[state->phase](&fight);
        if (fight.halt == wave_is_over)
            state->phase = TB_SLOW_WAVE_END;
        else if (fight.halt)
            return fight.halt;
    }
    forget_statuses(battle, state);
    return NULL;
}
