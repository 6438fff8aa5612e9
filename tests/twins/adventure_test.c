// A slow twin for adventures. It makes small stories as C structs, plays out every path of each by recursion with no
// merging of states and none of the engine's code, and asks the engine the same in JSON.
#include <math.h>
#include <stdbool.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

enum { STORIES = 150, EVENTS = 4, WAYS = 3, TYPES = 3, WIN = -1, LOSE = -2, METRICS = 4, TRIALS = 4000 };
typedef enum change { NOTHING, TAKE_KEY, RAISE_ALARM, ROLL_ALARM, GROW, SWAP, CHANGES } change;
typedef enum choosing { BEST, RECOMMENDED, RANDOM, OPTIMAL, CHOOSINGS } choosing;

typedef struct outcome {
    change change;
    int go;
} outcome;

typedef struct way {
    int type, difficulty;
    bool needs_key, minds_alarm;
    outcome outcomes[3]; // success, partial, failure
} way;

typedef struct hero {
    int abilities[TYPES], key, alarm;
} hero;

typedef struct story {
    way ways[EVENTS][WAYS];
    int way_counts[EVENTS], max_turns, skill_type, favourite;
    bool has_partials;
    hero start;
    choosing choosing;
} story;

typedef struct figures {
    double of[METRICS]; // wins, losses, timeouts, turns
} figures;

static int below(uint64_t *seed, int count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)count);
}

static way make_way(uint64_t *seed)
{
    way made = {.type = below(seed, TYPES)};
    made.difficulty = below(seed, 8);
    made.needs_key = below(seed, 4) == 0;
    made.minds_alarm = below(seed, 2);
    for (int grade = 0; grade < 3; grade++) {
        made.outcomes[grade].change = (change)below(seed, CHANGES);
        made.outcomes[grade].go = below(seed, EVENTS + 2) + LOSE;
    }
    return made;
}

static story make_story(uint64_t seed)
{
    story made = {.max_turns = 1 + below(&seed, 4)};
    made.skill_type = below(&seed, TYPES);
    made.favourite = below(&seed, TYPES);
    made.has_partials = below(&seed, 2);
    for (int type = 0; type < TYPES; type++)
        made.start.abilities[type] = below(&seed, 6);
    for (int event = 0; event < EVENTS; event++) {
        made.way_counts[event] = 1 + below(&seed, WAYS);
        for (int i = 0; i < made.way_counts[event]; i++)
            made.ways[event][i] = make_way(&seed);
    }
    return made;
}

static const char *spell_outcome(tb_arena *arena, outcome it)
{
    static const char *const sets[] = {"",
                                       "`key`: 1",
                                       "`alarm`: `flags.alarm + 1`",
                                       "`alarm`: `flags.alarm + d2`",
                                       "`abilities.t0`: `abilities.t0 + 1`",
                                       "`alarm`: `flags.key`, `key`: `flags.alarm`"};
    const char *go = it.go >= 0 ? tb_format(arena, "e%d", it.go) : it.go == WIN ? "win" : "lose";
    return tb_format(arena, "{`set`: {%s}, `go`: `%s`}", sets[it.change], go);
}

static const char *spell_way(tb_arena *arena, const way *it)
{
    return tb_format(arena,
                     "{`type`: `t%d`, `difficulty`: %d, `when`: `%s`, `modifier`: `%s`, `on_success`: %s, "
                     "`on_partial`: %s, `on_failure`: %s}",
                     it->type, it->difficulty, it->needs_key ? "flags.key" : "true",
                     it->minds_alarm ? "-flags.alarm" : "0", spell_outcome(arena, it->outcomes[0]),
                     spell_outcome(arena, it->outcomes[1]), spell_outcome(arena, it->outcomes[2]));
}

static const char *spell_story(tb_arena *arena, const story *it)
{
    static const char *const choosings[] = {"best", "recommended", "random", "optimal"};
    const char *events = "";
    for (int event = 0; event < EVENTS; event++) {
        const char *ways = "";
        for (int i = 0; i < it->way_counts[event]; i++)
            ways = tb_format(arena, "%s%s%s", ways, i ? ", " : "", spell_way(arena, &it->ways[event][i]));
        events = tb_format(arena, "%s%s{`id`: `e%d`, `resolutions`: [%s]}", events, event ? ", " : "", event, ways);
    }
    const char *check = "`check`: `r = 2d6 + value - difficulty; r >= 9 ? 1 : r >= 6 ? 0.5 : 0`, ";
    return tb_format(arena,
                     "`scenario`: {`kind`: `adventure`, %s`max_turns`: %d, `events`: [%s], `player`: {`choose`: `%s`}, "
                     "`skills`: [{`id`: `s`, `resolution_type`: `t%d`, `modifier`: 2}], `jobs`: [{`skill_ids`: [`s`], "
                     "`recommended_resolution`: `t%d`, `base_abilities`: {`t0`: %d, `t1`: %d, `t2`: %d}}]}",
                     it->has_partials ? check : "", it->max_turns, events, choosings[it->choosing], it->skill_type,
                     it->favourite, it->start.abilities[0], it->start.abilities[1], it->start.abilities[2]);
}

// Of the 36 rolls.
static int rolls_giving(const story *in, const way *by, hero who, int grade)
{
    int edge =
        who.abilities[by->type] + 2 * (by->type == in->skill_type) - by->minds_alarm * who.alarm - by->difficulty;
    int rolls = 0;
    for (int dice = 0; dice < 36; dice++) {
        int roll = 2 + dice / 6 + dice % 6;
        if (in->has_partials)
            rolls += grade == (roll + edge < 9) + (roll + edge < 6);
        else
            rolls += grade == (roll == 12 || (roll != 2 && roll + edge >= 7) ? 0 : 2);
    }
    return rolls;
}

static hero changed(hero who, change by, int die)
{
    hero after = who;
    after.key = by == TAKE_KEY ? 1 : by == SWAP ? who.alarm : who.key;
    after.alarm = by == SWAP ? who.key : who.alarm + (by == RAISE_ALARM) + (by == ROLL_ALARM) * die;
    after.abilities[0] += by == GROW;
    return after;
}

static void add(figures *to, figures more, double weight)
{
    for (int i = 0; i < METRICS; i++)
        to->of[i] += weight * more.of[i];
}

static figures play(const story *in, int event, hero who, int turns);

static figures try_way(const story *in, const way *by, hero who, int turns)
{
    figures sum = {{0, 0, 0, 1}};
    for (int grade = 0; grade < 3; grade++) {
        outcome next = by->outcomes[grade];
        int rolls = rolls_giving(in, by, who, grade), sides = next.change == ROLL_ALARM ? 2 : 1;
        for (int die = 1; rolls && die <= sides; die++)
            add(&sum, play(in, next.go, changed(who, next.change, die), turns + 1), rolls / 36.0 / sides);
    }
    return sum;
}

static figures play(const story *in, int event, hero who, int turns)
{
    if (event < 0 || turns == in->max_turns)
        return (figures){{event == WIN, event == LOSE, event >= 0, 0}};
    figures chosen = {{0, 1, 0, 1}}, sum = {{0}}, mean = {{0}};
    double highest = -1;
    int open = 0;
    for (const way *by = in->ways[event]; by < in->ways[event] + in->way_counts[event]; by++) {
        if (by->needs_key && !who.key)
            continue;
        figures tried = try_way(in, by, who, turns);
        double merit = in->choosing == OPTIMAL ? tried.of[0] : rolls_giving(in, by, who, 0);
        merit += 100 * (in->choosing == RECOMMENDED && by->type == in->favourite);
        bool is_sooner = in->choosing == OPTIMAL && merit > highest - 1e-13 && tried.of[3] < chosen.of[3] - 1e-9;
        if (merit > highest + 1e-13 || is_sooner) {
            highest = merit;
            chosen = tried;
        }
        add(&sum, tried, 1);
        open++;
    }
    if (in->choosing != RANDOM || !open)
        return chosen;
    add(&mean, sum, 1.0 / open);
    return mean;
}

static void compare(tb_arena *arena, const story *it)
{
    static const char *const names[] = {"metrics/win_rate", "metrics/loss_rate", "metrics/timeout_rate",
                                        "metrics/avg_turns"};
    figures want = play(it, 0, it->start, 0);
    const char *scenario = spell_story(arena, it);
    const tb_value *exact = ask(arena, "evaluate", tb_format(arena, "%s, `method`: `exact`", scenario));
    const tb_value *sampled =
        ask(arena, "evaluate", tb_format(arena, "%s, `method`: `sampled`, `trials`: %d", scenario, TRIALS));
    for (int i = 0; i < METRICS; i++) {
        double deviation = i < 3 ? sqrt(fabs(want.of[i] * (1 - want.of[i]))) : (it->max_turns - 1) / 2.0;
        assert_near(number(exact, names[i]), want.of[i], 1e-10);
        assert_near(number(sampled, names[i]), want.of[i], 5 * deviation / sqrt(TRIALS) + 2.0 / TRIALS);
    }
    assert_near(number(exact, "checks/0/success_rate"), rolls_giving(it, it->ways[0], it->start, 0) / 36.0, 1e-10);
    assert_near(number(exact, "checks/0/partial_rate"), rolls_giving(it, it->ways[0], it->start, 1) / 36.0, 1e-10);
}

static void generated_stories_come_out_as_the_twin_plays_them(void **state)
{
    for (uint64_t seed = 1; seed <= STORIES; seed++) {
        tb_arena *arena = tb_arena_new();
        story it = make_story(seed * 7919);
        for (it.choosing = BEST; it.choosing < CHOOSINGS; it.choosing++)
            compare(arena, &it);
        tb_arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_stories_come_out_as_the_twin_plays_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
