// `strategy`: each unit's real choices, told as a policy would be written. One action that is nearly always usable is
// the fallback. The others come before it, the best explained first, and each gets the rule (pattern.c) that tells when
// it was taken, among the choices where it was usable and none before it was taken.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/report/choices.h"
#include "math/statistics.h"

static const double nearly_always = 0.95, mostly = 0.8, few = 0.25, clear_preference = 0.75;
enum { FEWEST_TO_JUDGE = 30, MOST_NAMED_TARGETS = 3, LONGEST_ORDER = 4, MOST_WAVES_TOLD = 5 };

typedef struct habit {
    int action;
    double uses, usable;
    tb_pattern pattern;
    double fit;
    bool is_fallback;
} habit;

typedef struct telling {
    const tb_choices *choices;
    const tb_rules *rules;
    int unit;
    tb_arena *arena, *scratch;
    tb_choice_table table;
    habit *habits;
    int count;
    int *rows;
    tb_value *summary;
} telling;

static void explain(telling *by, habit *it, int earlier_count)
{
    const tb_choice_table *table = &by->table;
    tb_occasions occasions = {table->facts, table->fact_count, by->rows, 0, table->actions, it->action};
    for (int row = 0; row < table->row_count; row++) {
        bool is_open = table->usable[it->action][row];
        for (int i = 0; i < earlier_count; i++)
            is_open &= table->actions[row] != by->habits[i].action;
        if (is_open)
            by->rows[occasions.row_count++] = row;
    }
    it->pattern = tb_find_pattern(&occasions);
    tb_share_count inside = it->pattern.inside, outside = it->pattern.outside;
    tb_share_count all = {inside.done + outside.done, inside.all + outside.all};
    if (all.done >= mostly * all.all && outside.done > few * outside.all) // a rule for the exceptions, and a poor one
        it->pattern = (tb_pattern){.inside = all};
    it->fit = it->uses ? 2 * it->pattern.inside.done / (it->pattern.inside.all + it->uses) : 0; // the F1 score
}

static bool comes_before(const habit *it, const habit *other)
{
    if ((it->uses == 0) != (other->uses == 0))
        return other->uses == 0;
    if (it->is_fallback != other->is_fallback)
        return other->is_fallback;
    return it->fit != other->fit ? it->fit > other->fit : it->pattern.count < other->pattern.count;
}

static void mark_fallback(telling *by)
{
    double most_usable = 0;
    habit *fallback = NULL;
    for (habit *it = by->habits; it < TB_END(by->habits, by->count); it++)
        most_usable = it->uses ? fmax(most_usable, it->usable) : most_usable;
    for (habit *it = by->habits; it < TB_END(by->habits, by->count); it++)
        if (it->uses && it->usable >= nearly_always * most_usable && (!fallback || it->uses > fallback->uses))
            fallback = it;
    if (fallback)
        fallback->is_fallback = true;
}

static void find_habits(telling *by)
{
    const tb_rule *named = &tb_block_of(by->rules->rosters, by->unit)->policy.named;
    by->count = named->option_count;
    by->habits = TB_ARRAY(by->scratch, habit, by->count);
    by->rows = TB_ARRAY(by->scratch, int, by->table.row_count);
    for (int i = 0; i < by->count; i++) {
        habit *it = &by->habits[i];
        it->action = named->options[i].action;
        for (int row = 0; row < by->table.row_count; row++) {
            it->uses += by->table.actions[row] == it->action;
            it->usable += by->table.usable[it->action][row];
        }
    }
    mark_fallback(by);
    for (int i = 0; i < by->count; i++) {
        if (!by->habits[i].is_fallback)
            explain(by, &by->habits[i], 0);
        habit it = by->habits[i];
        int at = i;
        for (; at > 0 && comes_before(&it, &by->habits[at - 1]); at--)
            by->habits[at] = by->habits[at - 1];
        by->habits[at] = it;
    }
    for (int i = 0; i < by->count; i++)
        if (i > 0 || by->habits[i].is_fallback)
            explain(by, &by->habits[i], i);
}

// 0% and 100% are kept for what never and always happened.
static const char *percent(const telling *by, double part, double whole)
{
    double share = 100 * part / whole;
    if (part > 0 && share < 1)
        return "<1%";
    return part < whole && share > 99 ? ">99%" : tb_format(by->scratch, "%.0f%%", share);
}

static void say(const telling *by, const char *sentence)
{
    tb_append(by->arena, by->summary, tb_text(by->arena, sentence));
}

#define ADD_SENTENCE(by, ...) say(by, tb_message((by)->scratch, __VA_ARGS__))

static const char *name_of(const telling *by, const habit *it)
{
    const tb_action *action = &by->rules->actions[it->action];
    return tb_shortened(by->scratch, tb_title_or(action->title, action->name));
}

static const char *word_condition(const telling *by, const habit *it)
{
    return tb_word_pattern(&it->pattern, &by->table, &by->choices->cast, by->scratch);
}

// The reason for a choice may lie in the action's own `when`, `cost` or `target`.
static void say_whenever(const telling *by, const habit *it)
{
    const tb_choice_table *table = &by->table;
    int *usable = TB_ARRAY(by->scratch, int, table->row_count);
    for (int row = 0; row < table->row_count; row++) {
        usable[row] = table->usable[it->action][row];
        by->rows[row] = row;
    }
    tb_pattern when =
        tb_find_pattern(&(tb_occasions){table->facts, table->fact_count, by->rows, table->row_count, usable, 1});
    if (when.count && when.inside.done == when.inside.all && when.outside.done == 0)
        ADD_SENTENCE(by, "Uses %s whenever it can, which is when %s.", name_of(by, it),
                     tb_word_pattern(&when, table, &by->choices->cast, by->scratch));
    else
        ADD_SENTENCE(by, "Uses %s whenever it can.", name_of(by, it));
}

static void say_when(const telling *by, const habit *it)
{
    tb_share_count inside = it->pattern.inside, outside = it->pattern.outside;
    const char *name = name_of(by, it), *share = percent(by, inside.done, inside.all);
    if (it->uses == 0 && by->rules->actions[it->action].is_banned)
        ADD_SENTENCE(by, "Never uses %s, which is banned.", name);
    else if (it->usable == 0)
        ADD_SENTENCE(by, "Never uses %s, which is never usable.", name);
    else if (it->uses == 0)
        ADD_SENTENCE(by, "Never uses %s, though it is usable in %s of its choices.", name,
                     percent(by, it->usable, by->table.row_count));
    else if (it == by->habits && it->uses >= nearly_always * by->table.row_count && by->count > 1)
        ADD_SENTENCE(by, "Relies on one action: %s is %s of its choices.", name,
                     percent(by, it->uses, by->table.row_count));
    else if (it->pattern.count)
        ADD_SENTENCE(by, "Uses %s when %s (%s of the time, against %s otherwise).", name, word_condition(by, it), share,
                     percent(by, outside.done, outside.all));
    else if (inside.done == inside.all && it->is_fallback && it > by->habits)
        ADD_SENTENCE(by, "Otherwise uses %s.", name);
    else if (inside.done == inside.all)
        say_whenever(by, it);
    else if (inside.done >= mostly * inside.all)
        ADD_SENTENCE(by, "Uses %s nearly whenever it can (%s of the time).", name, share);
    else
        ADD_SENTENCE(by, "Uses %s %s of the time that it can, by no simple rule.", name, share);
}

// An exploit is said first, though the fallback is listed last.
static void say_reliance(const telling *by)
{
    for (const habit *it = by->habits + 1; it < by->habits + by->count; it++)
        if (it->uses >= nearly_always * by->table.row_count)
            ADD_SENTENCE(by, "Relies on one action: %s is %s of its choices.", name_of(by, it),
                         percent(by, it->uses, by->table.row_count));
}

static void say_passes(const telling *by)
{
    double passes = by->table.row_count;
    for (const habit *it = by->habits; it < TB_END(by->habits, by->count); it++)
        passes -= it->uses;
    if (passes > 0)
        ADD_SENTENCE(by, "Has nothing to use in %s of its choices, and passes.",
                     percent(by, passes, by->table.row_count));
}

static const tb_aims *aims_of(const telling *by, const habit *it)
{
    return &by->choices->aims[by->unit * by->rules->action_count + it->action];
}

static const tb_value *rate(const telling *by, double part, double whole)
{
    return whole > 0 ? tb_number(by->arena, tb_round_digits(part / whole)) : tb_null();
}

// The most struck first.
static tb_value *list_targets(const telling *by, const tb_aims *aims)
{
    const tb_cast *cast = &by->choices->cast;
    tb_value *targets = tb_list(by->arena);
    bool *is_listed = TB_ARRAY(by->scratch, bool, cast->count);
    while (aims->at) {
        int most = -1;
        for (int i = 0; i < cast->count; i++)
            if (!is_listed[i] && aims->at[i] > (most < 0 ? 0 : aims->at[most]))
                most = i;
        if (most < 0)
            break;
        is_listed[most] = true;
        tb_value *target = tb_object(by->arena);
        tb_put(by->arena, target, "name", tb_text(by->arena, cast->names[most]));
        tb_put(by->arena, target, "rate", rate(by, aims->at[most], aims->all));
        tb_append(by->arena, targets, target);
    }
    return targets;
}

// NULL where there is nobody to choose between.
static const char *word_targets(const telling *by, const habit *it, const tb_value *targets)
{
    const tb_aims *aims = aims_of(by, it);
    const char *words = NULL;
    for (int i = 0; i < targets->count && i < MOST_NAMED_TARGETS; i++) {
        const char *one = tb_format(by->scratch, "%s %s", tb_get(targets->items[i], "name")->text,
                                    percent(by, tb_get(targets->items[i], "rate")->number, 1));
        words = words ? tb_format(by->scratch, "%s, %s", words, one) : one;
    }
    const tb_action *action = &by->rules->actions[it->action];
    if (!action->aims_at_foe && action->target.whom == TB_ALLIES && aims->among_several >= FEWEST_TO_JUDGE &&
        aims->at_most_hurt >= mostly * aims->among_several && targets->count > 1)
        return tb_message(by->scratch, "the most hurt ally (%s of the time)",
                          percent(by, aims->at_most_hurt, aims->among_several));
    return words;
}

// Whether the unit goes for `foe` rather than each of the `others`, where both stand.
static bool is_preferred(const double *square, int count, int foe, uint32_t others)
{
    double evidence = 0;
    TB_EACH_BIT (other, others) {
        double over = square[foe * count + other], under = square[other * count + foe];
        if (over + under >= FEWEST_TO_JUDGE && over < clear_preference * (over + under))
            return false;
        evidence += over;
    }
    return evidence >= FEWEST_TO_JUDGE;
}

static bool say_order_of_foes(const telling *by, int roster)
{
    const double *square = by->choices->preferences[by->unit * by->rules->roster_count + roster];
    int count = by->rules->rosters[roster].unit_count;
    const char *const *names = by->choices->cast.names + by->choices->cast.firsts[roster];
    const char *order = NULL;
    uint32_t left = (uint32_t)((1ULL << count) - 1);
    for (int foe = 0; square && foe < count && count - __builtin_popcount(left) < LONGEST_ORDER; foe++) {
        if (!(left >> foe & 1) || !is_preferred(square, count, foe, left & ~(1U << foe)))
            continue;
        order = order ? tb_message(by->scratch, "%s, then %s", order, names[foe]) : names[foe];
        left &= ~(1U << foe);
        foe = -1;
    }
    if (order && tb_is_single(left))
        order = tb_message(by->scratch, "%s, then %s", order, names[__builtin_ctz(left)]);
    if (order && by->rules->has_waves)
        ADD_SENTENCE(by, "In wave %d, goes first for %s.", roster, order);
    else if (order)
        ADD_SENTENCE(by, "Goes first for %s.", order);
    return order != NULL;
}

static tb_value *describe_habit(const telling *by, const habit *it)
{
    tb_arena *arena = by->arena;
    tb_value *entry = tb_object(arena), *targets = list_targets(by, aims_of(by, it));
    const char *on = word_targets(by, it, targets);
    const tb_pattern *pattern = &it->pattern;
    tb_put(arena, entry, "action", tb_text(arena, tb_shortened(by->scratch, by->rules->action_names[it->action])));
    if (by->rules->actions[it->action].title)
        tb_put(arena, entry, "title", tb_text(arena, name_of(by, it)));
    tb_put(arena, entry, "uses", rate(by, it->uses, by->choices->fights));
    tb_put(arena, entry, "use_rate", rate(by, it->uses, by->table.row_count));
    tb_put(arena, entry, "usable_rate", rate(by, it->usable, by->table.row_count));
    tb_put(arena, entry, "when", pattern->count ? tb_text(arena, word_condition(by, it)) : tb_null());
    tb_put(arena, entry, "when_rate", rate(by, pattern->inside.done, pattern->inside.all));
    tb_put(arena, entry, "otherwise_rate", rate(by, pattern->outside.done, pattern->outside.all));
    tb_put(arena, entry, "on", on ? tb_text(arena, on) : tb_null());
    tb_put(arena, entry, "targets", targets);
    return entry;
}

static tb_value *describe_unit(const tb_choices *choices, int unit, tb_arena *arena)
{
    telling by = {choices, &choices->battle->rules, unit, arena, tb_arena_new(), .summary = tb_list(arena)};
    by.table = tb_tabulate_choices(choices, unit, by.scratch);
    find_habits(&by);
    tb_value *entry = tb_object(arena), *actions = tb_list(arena);
    if (by.table.row_count)
        say_reliance(&by);
    else
        ADD_SENTENCE(&by, "Made no choice of its own in %d fights.", choices->fights);
    for (const habit *it = by.habits; it < TB_END(by.habits, by.count); it++) {
        if (by.table.row_count)
            say_when(&by, it);
        tb_append(arena, actions, describe_habit(&by, it));
    }
    say_passes(&by);
    for (int roster = 1, told = 0; roster < by.rules->roster_count && told < MOST_WAVES_TOLD; roster++)
        told += say_order_of_foes(&by, roster);
    if (choices->is_cut_short)
        ADD_SENTENCE(&by, "A fight was too long to watch to its end, so its later choices are left out.");
    if (by.table.mistakes)
        ADD_SENTENCE(&by, "Mistakes, which are left out here, make %s of its choices.",
                     percent(&by, by.table.mistakes, by.table.mistakes + by.table.row_count));
    tb_put(arena, entry, "unit", tb_text(arena, choices->cast.names[unit]));
    tb_put(arena, entry, "fights", tb_number(arena, choices->fights));
    tb_put(arena, entry, "summary", by.summary);
    tb_put(arena, entry, "actions", actions);
    tb_arena_free(by.scratch);
    return entry;
}

bool tb_report_strategy(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                        tb_error *error)
{
    const tb_battle *battle = (const tb_battle *)model;
    tb_arena *scratch = tb_arena_new();
    tb_choices choices = {battle, tb_gather_cast(&battle->rules, scratch), .arena = scratch};
    bool watched = tb_watch_choices(&choices, seed, runtime, error);
    tb_value *units = tb_list(report->arena);
    TB_EACH_BIT (unit, watched ? battle->fight.watched : 0)
        tb_append(report->arena, units, describe_unit(&choices, unit, report->arena));
    if (watched)
        tb_put(report->arena, report->fields, "strategy", units);
    tb_arena_free(scratch);
    return watched;
}
