// Resuming, sharing and progress, for every analysis. Work is counted in polls of should_stop, which the samplers and
// the solver make as they go, so no test here reads a clock.
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

#define DUEL "`scenario`: {`player`: {`hp`: 30, `atk`: 12, `acc`: 0.8}, `enemy`: {`hp`: 40, `atk`: 9, `acc`: 0.8}}"
#define PARTY                                                                                                          \
    "`scenario`: {`player`: {`hp`: 60, `atk`: 12, `acc`: 0.8}, `enemy`: [{`name`: `a`, `hp`: 25, `atk`: 5}, {`name`: " \
    "`b`, `hp`: 25, `atk`: 6}]}"
#define SAMPLED(trials) DUEL ", `method`: `sampled`, `trials`: " #trials
#define CASE(hp) "{`name`: `" #hp "`, `set`: {`enemy.hp`: " #hp "}}"
#define FIGHTER(hp) "{`name`: `" #hp "`, `hp`: " #hp ", `atk`: 10, `acc`: 0.8}"
#define GAME(trials)                                                                                                 \
    "`scenario`: {`player`: `hero`, `actions`: {`lunge`: {`hit`: `chance(0.6)`, `damage`: 17}}, `units`: {`hero`: "  \
    "{`hp`: 30, `atk`: 12, `acc`: 0.8, `policy`: [{`when`: `b.hp > 30`, `use`: `lunge`}, `attack`]}, `orc`: {`hp`: " \
    "40, `atk`: 9, `acc`: 0.8}, "                                                                                    \
    "`elf`: {`hp`: 34, `atk`: 11, `acc`: 0.7}}, `encounters`: [{`id`: `a`, `enemy`: `orc`, `target`: [0.3, 0.5]}, "  \
    "{`id`: `b`, `enemy`: `elf`, `target`: [0.3, 0.5]}, {`id`: `c`, `enemy`: {`$unit`: `orc`, `acc`: 0.75}}, "       \
    "{`id`: `d`, `enemy`: {`$unit`: `elf`, `acc`: 0.75}}]}, `method`: `sampled`, `trials`: " #trials

typedef struct question {
    const char *analysis, *fields;
    bool is_even; // its work is all sampling, of a length that is known at the start
} question;

static const question questions[] = {
    {"evaluate", SAMPLED(600000) ", `detail`: true", true},
    {"evaluate", PARTY ", `method`: `sampled`, `trials`: 600000", true},
    {"evaluate", DUEL ", `method`: `classic`, `trials`: 600000", true},
    {"table", SAMPLED(100000) ", `vary`: {`path`: `enemy.hp`, `from`: 38, `to`: 43}", true},
    {"sensitivity", SAMPLED(50000), true},
    {"compare", SAMPLED(100000) ", `cases`: [" CASE(30) "," CASE(40) "," CASE(35) "], `expect`: `decreasing`", true},
    {"convergence", DUEL ", `sizes`: [20000, 100000], `seeds`: [1, 2, 3, 4]", true},
    {"matchups",
     "`scenario`: {}, `method`: `sampled`, `trials`: 60000, `roster`: [" FIGHTER(30) "," FIGHTER(35) "," FIGHTER(
         40) "]",
     true},
    {"convergence", DUEL ", `sizes`: [250000]", true},
    {"replay", DUEL ", `find`: `longest`, `trials`: 500000", true},
    {"tune", SAMPLED(30000) ", `target`: 0.5", false},
    {"tune", SAMPLED(20000) ", `target`: 0.5, `for_each`: {`path`: `player.atk`, `values`: [10, 14]}", false},
    {"tune", DUEL ", `method`: `classic`, `trials`: 20000, `target`: 0.5", false},
    {"sensitivity", DUEL ", `method`: `sampled`, `precision`: 0.005, `vary`: `enemy.hp`", false},
    {"sensitivity", PARTY, false},
    {"tune", PARTY ", `target`: 0.5, `vary`: `player.hp`", false},
    {"survey", GAME(150000), true},
    {"balance", GAME(20000) ", `vary`: [`units.orc.hp`, `units.elf.hp`]", false},
    {"impact", GAME(80000) ", `patch`: {`units.hero.hp`: 35}", true},
    {"worth", GAME(50000), false},
};

typedef struct host {
    tb_journal *memory;
    long polls, most_polls, records, claims, waits;
    double done, total;
    int reports;
    long polls_at_half; // of the progress
    bool damages;
    int held_every;     // of the keys, by their first digit; 0 if the journal is not shared
    tb_journal *others; // what the workers who hold those keys will record
} host;

static bool should_stop(void *context)
{
    host *own = context;
    return ++own->polls > own->most_polls;
}

static void note_progress(void *context, double done, double total)
{
    host *own = context;
    assert_true(done >= own->done && done <= total && (own->reports++ == 0 || total == own->total));
    own->polls_at_half = done <= total / 2 ? own->polls : own->polls_at_half;
    own->done = done;
    own->total = total;
}

static bool is_held(const host *own, const char *key)
{
    return own->held_every && key[0] % own->held_every == 0;
}

// Others record what they hold only while this worker waits, and one entry at a time.
static const char *find(void *context, const char *key, tb_arena *arena)
{
    host *own = context;
    const char *entry = own->memory->find(own->memory->context, key, arena);
    if (!entry && own->waits % 2 && is_held(own, key)) {
        own->waits++;
        return own->others->find(own->others->context, key, arena);
    }
    return entry && own->damages ? tb_format(arena, "%s1", entry) : entry;
}

static void record(void *context, const char *key, const char *entry)
{
    host *own = context;
    own->records++;
    own->memory->record(own->memory->context, key, entry);
}

static bool claim(void *context, const char *key)
{
    host *own = context;
    own->claims++;
    tb_arena *arena = tb_arena_new();
    bool is_free = !is_held(own, key) || !own->others->find(own->others->context, key, arena);
    tb_arena_free(arena);
    return is_free;
}

static void release(void *context, const char *key)
{
}

static void wait_for_others(void *context)
{
    ((host *)context)->waits |= 1;
}

static const tb_value *run(tb_arena *arena, question asked, tb_runtime runtime, host *own)
{
    tb_journal journal = {own, find, .record = record};
    if (own->held_every)
        journal = (tb_journal){own, find, record, claim, release, wait_for_others};
    own->most_polls = own->most_polls ? own->most_polls : 1L << 30;
    runtime.context = own;
    runtime.should_stop = should_stop;
    runtime.progress = note_progress;
    runtime.journal = own->memory ? &journal : NULL;
    tb_error error = {0};
    const tb_value *answer =
        tb_analyse(asked.analysis, json(arena, "{%s}", asked.fields), NULL, &runtime, arena, &error);
    if (!answer && !tb_failed_with(&error, TB_ERROR_STOPPED))
        fail_msg("%s: %s", asked.analysis, error.detail);
    return answer;
}

static tb_journal *new_journal(void)
{
    return tb_memory_journal_new(1 << 24);
}

// Reading, compiling and looking things up poll too, so a run that finds everything is the floor to compare with.
static void a_stopped_analysis_resumes_to_the_same_answer_and_redoes_little(void **state)
{
    for (const question *asked = questions; asked < questions + TB_COUNT(questions); asked++) {
        tb_runtime alone = tb_runtime_defaults();
        host plain = {0}, first = {.memory = new_journal()}, again = {.memory = first.memory};
        const tb_value *expected = run(*state, *asked, alone, &plain);
        assert_true(same(run(*state, *asked, alone, &first), expected));
        assert_true(same(run(*state, *asked, alone, &again), expected));
        long work = first.polls - again.polls;
        assert_true(work > 0 && (!asked->is_even || again.polls < plain.polls / 5));
        for (int sixths = 1; sixths < 6; sixths += 2) {
            host stopped = {new_journal(), .most_polls = first.polls * sixths / 6},
                 resumed = {.memory = stopped.memory};
            assert_null(run(*state, *asked, alone, &stopped));
            assert_true(same(run(*state, *asked, alone, &resumed), expected));
            assert_in_range(stopped.polls + resumed.polls, 0, first.polls + again.polls + work / 8 + 3);
            tb_memory_journal_free(stopped.memory);
        }
        tb_memory_journal_free(first.memory);
    }
}

static void a_journal_passes_between_hosts_with_other_threads(void **state)
{
    for (const question *asked = questions; asked < questions + TB_COUNT(questions); asked++) {
        host plain = {0};
        const tb_value *expected = run(*state, *asked, tb_runtime_defaults(), &plain);
        host stopped = {new_journal(), .most_polls = plain.polls / 2}, resumed = {.memory = stopped.memory};
        run(*state, *asked, backwards_runtime(), &stopped);
        assert_true(same(run(*state, *asked, backwards_runtime(), &resumed), expected));
        tb_memory_journal_free(stopped.memory);
    }
}

static void progress_never_falls_and_is_half_way_when_the_work_is(void **state)
{
    for (const question *asked = questions; asked < questions + TB_COUNT(questions); asked++) {
        host own = {0};
        run(*state, *asked, tb_runtime_defaults(), &own);
        assert_true(own.done == own.total && own.reports > 5);
        assert_near((double)own.polls_at_half / (double)own.polls, 0.5, asked->is_even ? 0.1 : 0.25);
    }
}

static void what_another_worker_holds_is_waited_for_and_not_measured(void **state)
{
    for (const question *asked = questions; asked < questions + TB_COUNT(questions); asked++) {
        tb_journal *none = new_journal();
        host others = {new_journal(), .held_every = 1, .others = none};
        const tb_value *expected = run(*state, *asked, tb_runtime_defaults(), &others);
        for (int every = 1; every <= 2; every++) {
            host own = {new_journal(), .held_every = every, .others = others.memory};
            assert_true(
                same(run(*state, *asked, every == 1 ? tb_runtime_defaults() : backwards_runtime(), &own), expected));
            if (every == 1 && strcmp(asked->analysis, "replay") != 0)
                assert_true(own.waits > 0 && own.records == 0);
            tb_memory_journal_free(own.memory);
        }
        tb_memory_journal_free(others.memory);
        tb_memory_journal_free(none);
    }
}

// Eighty runs of about 5 ms, by the guess that cuts them.
static void quick_measurements_are_claimed_in_bundles(void **state)
{
    char seeds[400] = "0";
    for (int i = 1; i < 80; i++)
        (void)snprintf(seeds + strlen(seeds), sizeof seeds - strlen(seeds), ",%d", i);
    question asked = {"convergence", tb_format(*state, PARTY ", `sizes`: [10000], `seeds`: [%s]", seeds), true};
    host own = {new_journal(), .held_every = 1, .others = new_journal()};
    assert_true(same(run(*state, asked, tb_runtime_defaults(), &own), ask(*state, asked.analysis, asked.fields)));
    assert_in_range(own.claims, 2, 5);
    tb_memory_journal_free(own.memory);
    tb_memory_journal_free(own.others);
}

// One spot measured ahead that the search did not then ask for would be one more entry.
static void a_shared_tune_measures_ahead_only_what_its_search_will_ask_for(void **state)
{
    static const char *const ranges[] = {
        "{`path`: `enemy.hp`, `from`: 3, `to`: 309}", "{`path`: `enemy.hp`, `from`: 30, `to`: 50}",
        "[{`path`: `enemy.hp`, `from`: 38, `to`: 42}, {`path`: `enemy.atk`, `from`: 8, `to`: 10}]"};
    for (int i = 0; i < TB_COUNT(ranges); i++) {
        question asked = {"tune", tb_format(*state, SAMPLED(100) ", `target`: 0.5, `vary`: %s", ranges[i]), false};
        host alone = {.memory = new_journal()}, shared = {new_journal(), .held_every = 1, .others = new_journal()};
        assert_true(same(run(*state, asked, tb_runtime_defaults(), &shared),
                         run(*state, asked, tb_runtime_defaults(), &alone)));
        assert_int_equal(shared.records, alone.records);
        assert_true(shared.polls > alone.polls);
        tb_memory_journal_free(alone.memory);
        tb_memory_journal_free(shared.memory);
        tb_memory_journal_free(shared.others);
    }
}

static void more_trials_go_on_from_fewer(void **state)
{
    const question fewer = {"evaluate", SAMPLED(450000), true}, more = {"evaluate", SAMPLED(500000), true};
    host plain = {0}, first = {.memory = new_journal()}, second = {.memory = first.memory};
    const tb_value *expected = run(*state, more, tb_runtime_defaults(), &plain);
    run(*state, fewer, tb_runtime_defaults(), &first);
    assert_true(same(run(*state, more, tb_runtime_defaults(), &second), expected));
    assert_in_range(second.polls, 1, plain.polls / 6);
    const question fewest = {"evaluate", SAMPLED(300000), true};
    assert_true(same(run(*state, fewest, tb_runtime_defaults(), &(host){.memory = first.memory}),
                     ask(*state, "evaluate", fewest.fields)));
    tb_memory_journal_free(first.memory);
}

static void a_journal_that_is_full_damaged_or_of_other_questions_changes_no_answer(void **state)
{
    tb_journal *of_all = new_journal(), *small = tb_memory_journal_new(1000);
    for (const question *asked = questions; asked < questions + TB_COUNT(questions); asked++) {
        const tb_value *expected = ask(*state, asked->analysis, asked->fields);
        host hosts[] = {{.memory = of_all}, {of_all, .damages = true}, {.memory = small}};
        for (int i = 0; i < TB_COUNT(hosts); i++)
            assert_true(same(run(*state, *asked, tb_runtime_defaults(), &hosts[i]), expected));
    }
    small->record(small->context, "late", tb_format(*state, "%1000s", ""));
    assert_null(small->find(small->context, "late", *state));
    tb_memory_journal_free(of_all);
    tb_memory_journal_free(small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_analysis_resumes_to_the_same_answer_and_redoes_little),
        cmocka_unit_test(a_journal_passes_between_hosts_with_other_threads),
        cmocka_unit_test(progress_never_falls_and_is_half_way_when_the_work_is),
        cmocka_unit_test(what_another_worker_holds_is_waited_for_and_not_measured),
        cmocka_unit_test(quick_measurements_are_claimed_in_bundles),
        cmocka_unit_test(a_shared_tune_measures_ahead_only_what_its_search_will_ask_for),
        cmocka_unit_test(more_trials_go_on_from_fewer),
        cmocka_unit_test(a_journal_that_is_full_damaged_or_of_other_questions_changes_no_answer),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
