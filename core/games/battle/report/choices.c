// Gathers the notes of emit/watch.c. All trials of a batch tell of a CHOICE, and then all tell of each FACT in turn.
#include "games/battle/report/choices.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"

enum { ENOUGH_VALUES = 1000000, MOST_VALUES = 2000000 };

typedef struct listening {
    tb_choices *into;
    int last_event;
    int first, next; // among the choices whose facts are being told
} listening;

static int count_facts(const tb_fight *fight, int choice)
{
    int count = 0;
    while (choice + count + 1 < fight->event_count && fight->events[choice + count + 1].kind == TB_EVENT_FACT)
        count++;
    return count;
}

static void hear_choice(listening *ear, int what, const double *figures)
{
    tb_choices *into = ear->into;
    if (what != ear->last_event) {
        ear->first = into->count;
        into->is_cut_short = into->value_count > MOST_VALUES;
    }
    if (into->is_cut_short)
        return;
    *TB_PUSH(into->arena, into->made, into->count) = (tb_choice_made){
        (int)figures[TB_NOTE_UNIT], (int)figures[TB_NOTE_X], what, into->value_count, figures[TB_NOTE_Y] != 0};
    for (int left = count_facts(&into->battle->fight, what); left > 0; left--)
        *TB_PUSH(into->arena, into->values, into->value_count) = NAN;
}

static void hear_fact(listening *ear, int what, const double *figures)
{
    tb_choices *into = ear->into;
    ear->next = what == ear->last_event ? ear->next + 1 : ear->first;
    if (ear->next >= into->count || figures[TB_NOTE_Y] == 0)
        return;
    const tb_choice_made *made = &into->made[ear->next];
    into->values[made->first + what - made->event - 1] = (float)fmax(-1e30, fmin(figures[TB_NOTE_X], 1e30));
}

static void hear_aim(tb_choices *into, const tb_event *event, const double *figures)
{
    const tb_rules *rules = &into->battle->rules;
    const tb_side *side = event->target.side;
    int unit = (int)figures[TB_NOTE_UNIT], target = (int)figures[TB_NOTE_TARGET], count = side->roster->unit_count;
    uint32_t standing = (uint32_t)figures[TB_NOTE_X];
    tb_aims *aims = &into->aims[unit * rules->action_count + (event->cause.action - rules->actions)];
    aims->at = aims->at ? aims->at : TB_ARRAY(into->arena, double, into->cast.count);
    aims->at[tb_number_in_cast(&into->cast, side, target)]++;
    aims->all++;
    if (tb_is_single(standing) || event->cause.action->target.down)
        return;
    aims->among_several++;
    aims->at_most_hurt += figures[TB_NOTE_Y];
    if (side->number == 0)
        return;
    double **square = &into->preferences[unit * rules->roster_count + side->roster_index];
    *square = *square ? *square : TB_ARRAY(into->arena, double, count *count);
    TB_EACH_BIT (other, standing & ~(1U << target))
        (*square)[target * count + other]++;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a tb_counting
static void hear(const void *context, int what, const double *figures, double weight, double *counters)
{
    (void)weight, (void)counters;
    listening *ear = *(listening *const *)context;
    const tb_event *event = &ear->into->battle->fight.events[what];
    if (event->kind == TB_EVENT_CHOICE)
        hear_choice(ear, what, figures);
    else if (event->kind == TB_EVENT_FACT)
        hear_fact(ear, what, figures);
    else if (event->kind == TB_EVENT_AIM)
        hear_aim(ear->into, event, figures);
    ear->last_event = what;
}

// Whole fights are taken, in runs that double, since a run that was cut short would lack its late turns.
static bool play(const tb_machine *machine, tb_choices *choices, uint64_t seed, const tb_runtime *runtime,
                 tb_error *error)
{
    void *sampler = tb_machine_new_sampler(machine, runtime, machine->arena);
    tb_block block = {seed, .tallies = TB_ARRAY(machine->arena, tb_tally, machine->builder.program.output_count),
                      .counters = &(double){0}};
    while (choices->fights < TB_MOST_WATCHED_TRIALS && 2 * choices->value_count <= ENOUGH_VALUES) {
        block.first_trial = (uint64_t)choices->fights;
        block.trials = choices->fights ? choices->fights : 1;
        if (!tb_machine_sample(machine, sampler, &block, error))
            return false;
        choices->fights += block.trials;
    }
    return true;
}

bool tb_watch_choices(tb_choices *choices, uint64_t seed, const tb_runtime *runtime, tb_error *error)
{
    const tb_rules *rules = &choices->battle->rules;
    choices->aims = TB_ARRAY(choices->arena, tb_aims, rules->rosters->unit_count * rules->action_count);
    choices->preferences = TB_ARRAY(choices->arena, double *, rules->rosters->unit_count * rules->roster_count);
    listening ear = {choices, .last_event = -1};
    tb_machine watcher = choices->battle->machine; // the same program and player, with other notes kept
    watcher.arena = tb_arena_new();
    watcher.schedule = NULL;
    watcher.played = NULL;
    watcher.strategy = (tb_strategy){0};
    watcher.audience = TB_FOR_STRATEGY;
    watcher.count = hear;
    watcher.context = &(listening *){&ear};
    bool played = tb_machine_prepare(&watcher, runtime, error) && play(&watcher, choices, seed, runtime, error);
    tb_release_strategy(&watcher.strategy);
    tb_arena_free(watcher.arena);
    return played;
}

typedef struct tabulating {
    const tb_choices *choices;
    int unit;
    tb_arena *arena;
    tb_choice_table table;
    float **columns; // for each subject
    int *of_events;  // for each FACT, its column and 1, once known
} tabulating;

static bool is_same_subject(tb_subject left, tb_subject right)
{
    return left.fact == right.fact && left.unit == right.unit && (!left.name || tb_same_text(left.name, right.name));
}

static float *column_of(tabulating *work, int what)
{
    const tb_event *event = &work->choices->battle->fight.events[what];
    tb_choice_table *table = &work->table;
    if (work->columns && work->of_events[what])
        return work->columns[work->of_events[what] - 1];
    tb_subject subject = {event->fact, event->cause.unit.side ? work->unit : -1, event->name};
    if (event->target.side)
        subject.unit =
            tb_number_in_cast(&work->choices->cast, event->target.side, __builtin_ctz(event->target.candidates));
    int at = 0;
    while (at < table->fact_count && !is_same_subject(table->subjects[at], subject))
        at++;
    work->of_events[what] = at + 1;
    if (at < table->fact_count)
        return work->columns[at];
    if (at * (double)table->row_count > MOST_VALUES) { // the foes of a very long dungeon
        work->of_events[what] = 0;
        return NULL;
    }
    int count = at;
    *TB_PUSH(work->arena, table->subjects, table->fact_count) = subject;
    float *column = *TB_PUSH(work->arena, work->columns, count) = TB_ARRAY(work->arena, float, table->row_count);
    for (int row = 0; row < table->row_count; row++)
        column[row] = subject.fact == TB_FACT_FOE_HAS ? 0 : NAN;
    return column;
}

static void fill_row(tabulating *work, const tb_choice_made *made, int row)
{
    const tb_battle *battle = work->choices->battle;
    tb_choice_table *table = &work->table;
    table->actions[row] = made->action;
    for (int i = 0, count = count_facts(&battle->fight, made->event); i < count; i++) {
        const tb_event *event = &battle->fight.events[made->event + 1 + i];
        float value = work->choices->values[made->first + i];
        bool *usable = event->cause.action ? table->usable[event->cause.action - battle->rules.actions] : NULL;
        float *column = event->fact == TB_FACT_USABLE ? NULL : column_of(work, made->event + 1 + i);
        if (usable)
            usable[row] = value == 1;
        if (column)
            column[row] = value;
    }
    if (made->action >= 0 && table->usable[made->action])
        table->usable[made->action][row] = true;
}

// Columns are made in the order of the program, not of the notes, which may depend on how trials share lanes.
static void lay_out_columns(tabulating *work)
{
    const tb_fight *fight = &work->choices->battle->fight;
    for (int what = 0; what < fight->event_count; what++)
        if (fight->events[what].kind == TB_EVENT_FACT && fight->events[what].fact != TB_FACT_USABLE)
            column_of(work, what);
}

tb_choice_table tb_tabulate_choices(const tb_choices *choices, int unit, tb_arena *arena)
{
    const tb_rules *rules = &choices->battle->rules;
    const tb_rule *named = &tb_block_of(rules->rosters, unit)->policy.named;
    tabulating work = {choices, unit, arena, .of_events = TB_ARRAY(arena, int, choices->battle->fight.event_count)};
    tb_choice_table *table = &work.table;
    for (const tb_choice_made *made = choices->made; made < TB_END(choices->made, choices->count); made++)
        *(made->is_mistake ? &table->mistakes : &table->row_count) += made->unit == unit;
    table->actions = TB_ARRAY(arena, int, table->row_count);
    table->usable = TB_ARRAY(arena, bool *, rules->action_count);
    for (int i = 0; i < named->option_count; i++)
        table->usable[named->options[i].action] = TB_ARRAY(arena, bool, table->row_count);
    lay_out_columns(&work);
    for (int i = 0, row = 0; i < choices->count; i++)
        if (choices->made[i].unit == unit && !choices->made[i].is_mistake)
            fill_row(&work, &choices->made[i], row++);
    table->facts = TB_ARRAY(arena, tb_ranked, table->fact_count);
    for (int i = 0; i < table->fact_count; i++)
        table->facts[i] = tb_rank(work.columns[i], table->row_count, arena);
    return *table;
}
