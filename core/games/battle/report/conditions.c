// A pattern's tests in words, each with the roundest threshold that parts the same choices.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/report/choices.h"

static const float nearly_full = 75; // percent

typedef struct threshold {
    double at;
    bool goes_below; // a value that equals it
} threshold;

static threshold roundest_between(float low, float high)
{
    static const double steps[] = {1000, 100, 50, 10, 5, 1, 0.5, 0.1, 0.01, 0.001};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        double at = floor(high / steps[i]) * steps[i];
        if ((float)at > low || ((float)at == low && at != 0))
            return (threshold){at + 0.0, (float)at == low};
    }
    return (threshold){high, false};
}

static const char *word_bound(threshold bound, bool is_above, const char *unit, tb_arena *arena)
{
    const char *at = tb_format(arena, "%.7g%s", bound.at, unit);
    if (bound.goes_below)
        return is_above ? tb_message(arena, "is over %s", at) : tb_message(arena, "is at most %s", at);
    return is_above ? tb_message(arena, "is at least %s", at) : tb_message(arena, "is under %s", at);
}

// A count is clearest by a value that it really takes.
static const char *word_count(float low, float high, bool is_above, tb_arena *arena)
{
    return word_bound((threshold){is_above ? high : low, !is_above}, is_above, "", arena);
}

static const char *word_truth(tb_fact fact, bool is_so, const char *unit, const char *name, tb_arena *arena)
{
    if (fact == TB_FACT_PHASE)
        return tb_format(arena, is_so ? "`%s`" : "`!(%s)`", name);
    if (fact == TB_FACT_STANDS)
        return is_so ? tb_message(arena, "%s is standing", unit) : tb_message(arena, "%s is not standing", unit);
    if (fact == TB_FACT_HAS)
        return is_so ? tb_message(arena, "%s holds %s", unit, name) : tb_message(arena, "%s lacks %s", unit, name);
    if (fact == TB_FACT_ALLY_HAS)
        return is_so ? tb_message(arena, "an ally has %s", name) : tb_message(arena, "no ally has %s", name);
    return is_so ? tb_message(arena, "a foe has %s", name) : tb_message(arena, "no foe has %s", name);
}

static const char *word_test(const tb_test *test, const tb_choice_table *table, const tb_cast *cast, tb_arena *arena)
{
    const tb_subject *subject = &table->subjects[test->fact];
    const float *values = table->facts[test->fact].values;
    float low = values[test->rank], high = values[test->next_rank];
    const char *unit = subject->unit < 0 ? "" : cast->names[subject->unit];
    const char *name = subject->name ? tb_shortened(arena, subject->name) : "";
    const char *share = word_bound(roundest_between(low, high), test->is_above, "%", arena);
    if (high == 100 && low >= nearly_full)
        share = test->is_above ? TB_PHRASE("is full") : TB_PHRASE("is not full");
    const char *count = word_count(low, high, test->is_above, arena);
    switch (subject->fact) {
    case TB_FACT_HP:
        return tb_message(arena, "%s's HP %s", unit, share);
    case TB_FACT_ALLY_HP:
        return tb_message(arena, "the most hurt ally's HP %s", share);
    case TB_FACT_PARTY_HP:
        return tb_message(arena, "the party's HP %s", share);
    case TB_FACT_FOE_HP:
        return tb_message(arena, "the most hurt foe's HP %s", share);
    case TB_FACT_STAT:
        return tb_message(arena, "%s's %s %s", unit, name, count);
    case TB_FACT_TEAM:
        return tb_message(arena, "the team's %s %s", name, count);
    case TB_FACT_FIGHT:
        return tb_message(arena, "the fight's %s %s", name, count);
    case TB_FACT_STACKS:
        return tb_message(arena, "the stack count of %s's %s %s", unit, name, count);
    case TB_FACT_TURNS_LEFT:
        return tb_message(arena, "the number of turns left of %s's %s %s", unit, name, count);
    case TB_FACT_ALLIES:
        return tb_message(arena, "the number of allies standing %s", count);
    case TB_FACT_FOES:
        return tb_message(arena, "the number of foes standing %s", count);
    case TB_FACT_TURN:
        return tb_message(arena, "the turn %s", count);
    case TB_FACT_WAVE:
        return tb_message(arena, "the wave %s", count);
    default:
        return word_truth(subject->fact, test->is_above, unit, name, arena);
    }
}

const char *tb_word_pattern(const tb_pattern *pattern, const tb_choice_table *table, const tb_cast *cast,
                            tb_arena *arena)
{
    const char *words = NULL;
    for (const tb_clause *clause = pattern->clauses; clause < TB_END(pattern->clauses, pattern->count); clause++) {
        const char *all = word_test(&clause->tests[0], table, cast, arena);
        for (int i = 1; i < clause->count; i++)
            all = tb_message(arena, "%s while %s", all, word_test(&clause->tests[i], table, cast, arena));
        words = words ? tb_message(arena, "%s, or when %s", words, all) : all;
    }
    return words;
}
