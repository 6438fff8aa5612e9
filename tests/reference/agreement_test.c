// Holds the solvers, every kernel and replay to the reference interpreter, on generated scenarios. One that disagrees
// is shrunk and printed. TENBIN_AGREEMENT=COUNT or COUNT@FIRST_SEED runs other seeds than the usual ones, and carries
// on after a disagreement. TENBIN_AGREEMENT_ON='*rules' or '*formulas' runs only those scenarios.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "differential.h"
#include "support/check.h"
#include "support/json.h"
#include "json/json.h"

enum { USUAL_DUELS = 150, USUAL_BATTLES = 260, MOST_SHOWN = 10, MOST_SHRUNK = 30, MOST_SHOWN_ALIKE = 4 };

// The share of each comparison that may be skipped, with some room above what the generators give.
static const struct {
    const char *name;
    double most_skipped;
} checks[TB_CHECKS] = {
    [TB_CHECK_SCENARIO] = {"scenarios", 0.1},   [TB_CHECK_SOLVER] = {"solver runs", 0.1},
    [TB_CHECK_KERNELS] = {"kernel runs", 0.02}, [TB_CHECK_ANSWER] = {"answers", 0.1},
    [TB_CHECK_FIGURE] = {"figures", 0.05},      [TB_CHECK_DISTRIBUTION] = {"distributions", 0.2},
    [TB_CHECK_REPLAYS] = {"replays", 0.1},
};

typedef struct survey {
    tb_check_count checks[TB_CHECKS];
    int count, exact, failing, varying, disagreeing, shrunk, shown;
    struct {
        uint64_t mismatch, shape;
    } seen[MOST_SHOWN];
} survey;

// The keys that a scenario uses, in any order. Small scenarios with the same keys mostly show the same fault.
static uint64_t shape_of(const tb_value *value)
{
    uint64_t shape = 0;
    for (int i = 0; i < value->count; i++) {
        bool is_action =
            value->type == TB_OBJECT && (!strcmp(value->keys[i], "first") || !strcmp(value->keys[i], "second"));
        shape +=
            shape_of(value->items[i]) + (value->type == TB_OBJECT && !is_action ? tb_hash_text(1, value->keys[i]) : 0);
    }
    return shape;
}

static int times_shown(const survey *self, uint64_t mismatch, const uint64_t *shape)
{
    int times = 0;
    for (int i = 0; i < self->shown; i++)
        times += self->seen[i].mismatch == mismatch && (!shape || self->seen[i].shape == *shape);
    return times;
}

static void show_disagreement(survey *self, tb_arena *arena, tb_case subject, tb_verdict verdict)
{
    uint64_t mismatch = tb_hash_text(1, verdict.mismatch);
    if (self->shown == MOST_SHOWN || self->shrunk == MOST_SHRUNK ||
        times_shown(self, mismatch, NULL) == MOST_SHOWN_ALIKE)
        return;
    self->shrunk++;
    const tb_value *small = tb_shrink(arena, subject, &verdict);
    uint64_t shape = shape_of(small);
    if (times_shown(self, mismatch, &shape) > 0)
        return;
    self->seen[self->shown].mismatch = mismatch;
    self->seen[self->shown++].shape = shape;
    tb_buffer text = {0};
    tb_json_write(&text, small);
    fprintf(stderr, "\nseed %llu: %s\n%s\n%s", (unsigned long long)subject.seed, verdict.mismatch,
            tb_buffer_text(&text), verdict.evidence);
    tb_buffer_release(&text);
}

static void test_seed(survey *self, tb_generated (*generate)(tb_arena *, uint64_t), uint64_t seed)
{
    tb_arena *arena = tb_arena_new();
    tb_case subject = {.seed = seed, .origin = generate(arena, seed)};
    subject.scenario = json(arena, "%s", subject.origin.json);
    tb_verdict verdict = tb_test_in_child(&subject, false);
    self->count++;
    for (int i = 0; i < TB_CHECKS; i++) {
        self->checks[i].made += verdict.checks[i].made;
        self->checks[i].skipped += verdict.checks[i].skipped;
    }
    self->exact += verdict.reference_is_exact && verdict.engine_is_exact;
    self->failing += verdict.reaches_error;
    self->varying += verdict.varies;
    self->disagreeing += verdict.mismatch[0] != 0;
    if (verdict.mismatch[0])
        show_disagreement(self, arena, subject, verdict);
    tb_arena_free(arena);
}

// Prints the counts, and gives whether every comparison was made often enough.
static bool tell_of_skips(const survey *done)
{
    bool are_few = true;
    for (int i = 0; i < TB_CHECKS; i++) {
        int skipped = done->checks[i].skipped, all = done->checks[i].made + skipped;
        bool is_fine = all > 0 && skipped <= all * checks[i].most_skipped;
        print_message("  %-14s %6d of %7d skipped%s\n", checks[i].name, skipped, all, is_fine ? "" : ": too many");
        are_few &= is_fine;
    }
    return are_few;
}

static void expect_agreement(tb_generated (*generate)(tb_arena *, uint64_t), int usual_count)
{
    const char *asked = getenv("TENBIN_AGREEMENT");
    char *rest = NULL;
    int count = asked ? (int)strtol(asked, &rest, 10) : usual_count;
    uint64_t first = rest && *rest == '@' ? strtoull(rest + 1, NULL, 10) : 1;
    assert_true(count > 0);
    survey done = {0};
    while (done.count < count && (asked || done.disagreeing == 0))
        test_seed(&done, generate, first + (uint64_t)done.count);
    print_message("%d scenarios: %d solved on both sides, %d reach an error, %d vary in length, %d disagree\n",
                  done.count, done.exact, done.failing, done.varying, done.disagreeing);
    bool skips_are_few = tell_of_skips(&done);
    assert_int_equal(done.disagreeing, 0);
    assert_true(skips_are_few || count < usual_count);
    // Agreement on foregone conclusions alone would show little.
    if (count >= usual_count)
        assert_true(done.exact > count * 0.8 && done.failing > count * 0.01 && done.varying > count * 0.3);
}

static void every_engine_agrees_with_the_reference_on_formulas(void **state)
{
    expect_agreement(tb_generate_duel, USUAL_DUELS);
}

static void every_engine_agrees_with_the_reference_on_rules(void **state)
{
    expect_agreement(tb_generate_battle, USUAL_BATTLES);
}

int main(void)
{
    if (getenv("TENBIN_AGREEMENT_ON"))
        cmocka_set_test_filter(getenv("TENBIN_AGREEMENT_ON"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_engine_agrees_with_the_reference_on_formulas),
        cmocka_unit_test(every_engine_agrees_with_the_reference_on_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
