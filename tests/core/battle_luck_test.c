// The generator against its authors' own library, Random123, and the independence of the draws that are hashed from it.
#include <Random123/threefry.h>

#include <math.h>
#include <stdlib.h>

#include "backend/kernel/guide.h"
#include "backend/kernel/kernel.h"
#include "base/memory.h"
#include "math/random.h"
#include "support/check.h"

static uint64_t expect_the_librarys_bits(uint64_t key, uint32_t x, uint32_t y)
{
    threefry2x32_ctr_t counter = {{x, y}};
    threefry2x32_key_t halves = {{(uint32_t)key, (uint32_t)(key >> 32)}};
    threefry2x32_ctr_t words = threefry2x32_R(13, counter, halves);
    uint64_t bits = (uint64_t)words.v[0] << 32 | words.v[1];
    assert_int_equal(tb_random_bits(key, x, y), bits);
    return bits;
}

static void the_generator_is_threefry_with_13_rounds(void **state)
{
    uint64_t key = expect_the_librarys_bits(0, 0, 0), counter = expect_the_librarys_bits(~0ULL, ~0U, ~0U);
    for (int i = 0; i < 10000; i++) {
        uint64_t next = expect_the_librarys_bits(key, (uint32_t)counter, (uint32_t)(counter >> 32));
        key = counter;
        counter = next;
    }
}

typedef struct draw_key {
    uint64_t site;
    uint32_t stream, clock;
} draw_key;

enum { TRIALS = 1 << 16, CELL_BITS = 9, CELLS = 1 << CELL_BITS };

// Each trial's fraction from the kernel itself, as its 52 bits.
static void draw_fractions(draw_key key, uint64_t *fractions)
{
    static _Alignas(TB_COLUMN_ALIGNMENT) struct {
        uint32_t columns[3][TB_MOST_LANES], stream[TB_CHUNK], clock[TB_CHUNK];
        double out[TB_MOST_LANES];
    } memory;
    enum { COLUMN = sizeof memory.columns[0], STEP = sizeof memory.stream };
    for (int lane = 0; lane < TB_CHUNK; lane++)
        memory.stream[lane] = key.stream, memory.clock[lane] = key.clock;
    tb_lanes lanes = {(char *)&memory,
                      TB_MOST_LANES / TB_CHUNK,
                      {0, STEP, false},
                      {{COLUMN, STEP, false}, {2 * COLUMN, STEP, false}},
                      .seed_key = tb_seed_key(1, 0)};
    tb_instruction draw = {.out = {3 * COLUMN + 2 * STEP, 2 * STEP, true}, .bits = key.site};
    draw.in[TB_STREAM_OPERAND].offset = 3 * COLUMN;
    draw.in[TB_CLOCK_OPERAND].offset = 3 * COLUMN + STEP;
    const tb_kernel_table *kernel = tb_kernel_table_of(tb_kernel_best());
    for (uint32_t first = 0; first < TRIALS; first += TB_MOST_LANES) {
        kernel->begin_trials(&lanes, first);
        kernel->steps[TB_OP_FRACTION + TB_ON_REALS](&draw, &lanes);
        for (int lane = 0; lane < TB_MOST_LANES; lane++)
            fractions[first + lane] = (uint64_t)(memory.out[lane] * 0x1p52);
    }
}

// Pearson's statistic has a mean of CELLS - 1 and twice that variance. Six deviations are passed once in 30 million.
static void expect_uniform(const int *counts)
{
    double expected = (double)TRIALS / CELLS, statistic = 0;
    for (int cell = 0; cell < CELLS; cell++)
        statistic += (counts[cell] - expected) * (counts[cell] - expected) / expected;
    assert_near(statistic, CELLS - 1, 6 * sqrt(2 * (CELLS - 1)));
}

// Three bits of each draw together, and nine of their difference and of their exclusive or, at each place.
static void expect_independent(const uint64_t *first, const uint64_t *second, const uint64_t *third)
{
    for (int shift = 52 - CELL_BITS; shift >= 0; shift -= 11) {
        int joint[CELLS] = {0}, differences[CELLS] = {0}, flips[CELLS] = {0};
        for (int i = 0; i < TRIALS; i++) {
            int top = shift + CELL_BITS - 3;
            joint[(first[i] >> top & 7) << 6 | (second[i] >> top & 7) << 3 | (third[i] >> top & 7)]++;
            differences[(first[i] - second[i]) >> shift & (CELLS - 1)]++;
            flips[(first[i] ^ second[i]) >> shift & (CELLS - 1)]++;
        }
        expect_uniform(joint);
        expect_uniform(differences);
        expect_uniform(flips);
    }
}

static void expect_independent_steps(draw_key step)
{
    static uint64_t fractions[3][TRIALS];
    for (uint32_t i = 0; i < 3; i++)
        draw_fractions((draw_key){i * step.site, i * step.stream, 1 + i * step.clock}, fractions[i]);
    expect_independent(fractions[0], fractions[1], fractions[2]);
}

static void the_draws_of_one_trial_are_independent(void **state)
{
    for (uint32_t gap = 1; gap <= 32; gap++) {
        expect_independent_steps((draw_key){.site = gap});
        expect_independent_steps((draw_key){.stream = gap * TB_SPREAD});
        expect_independent_steps((draw_key){.clock = gap});
        expect_independent_steps((draw_key){.stream = gap * TB_SPREAD, .clock = 1});
        expect_independent_steps(
            (draw_key){.stream = gap * TB_SPREAD, .clock = -gap * TB_SPREAD}); // these cancel at first
    }
    for (int bit = 6; bit < 24; bit++)
        expect_independent_steps((draw_key){.clock = 1U << bit});
}

enum { LANES = 5 * TB_CHUNK, MOST_TABLES = 9, MOST_OUTCOMES = 70 };

static int by_size(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

// Each outcome ends just at or just past the number of one of the lanes, where a wrong comparison would show.
static void expect_inversion(const tb_kernel_table *kernel, int table_count, int outcomes, int scale)
{
    static _Alignas(TB_COLUMN_ALIGNMENT) struct {
        int32_t zero[TB_CHUNK], trial[LANES], words[2][LANES], table[LANES], out[LANES];
        double fractions[LANES];
    } memory;
    enum { STEP = sizeof memory.zero, COLUMN = sizeof memory.trial };
    uint16_t listed[LANES];
    tb_lanes lanes = {(char *)&memory,      LANES / TB_CHUNK,
                      {STEP, STEP, false},  {{STEP + COLUMN, STEP, false}, {STEP + 2 * COLUMN, STEP, false}},
                      .seed_key = 1,        .listed = listed,
                      .listed_count = LANES};
    tb_scalar_kernel.begin_trials(&lanes, 0);
    tb_instruction draw = {.count = table_count, .out = {STEP + 5 * COLUMN, 2 * STEP, true}};
    tb_scalar_kernel.steps[TB_OP_FRACTION + TB_ON_REALS](&draw, &lanes);
    for (int lane = 0; lane < LANES; lane++)
        memory.table[lane] = lane % table_count, listed[lane] = (uint16_t)lane;

    tb_face faces[MOST_TABLES][MOST_OUTCOMES];
    double ends[MOST_TABLES][MOST_OUTCOMES];
    tb_table tables[MOST_TABLES];
    for (int table = 0; table < table_count; table++) {
        int count = table % 2 ? (outcomes + 1) / 2 : outcomes;
        for (int i = 0; i < count; i++)
            ends[table][i] = (floor(memory.fractions[(table + i * table_count) % LANES] * 0x1p31) + i % 2) * 0x1p-31;
        ends[table][count - 1] = 1;
        qsort(ends[table], (size_t)count, sizeof(double), by_size);
        for (int i = 0; i < count; i++)
            faces[table][i] =
                (tb_face){ends[table][i] - (i ? ends[table][i - 1] : 0), .value = (i - i / 8 - 3 + table) * scale};
        tables[table] = (tb_table){faces[table], count};
    }
    tb_arena *arena = tb_arena_new();
    draw.data = tb_make_guide(tables, table_count, table_count, arena);
    draw.in[1] = (tb_column){STEP + 3 * COLUMN, STEP, false};
    draw.out = (tb_column){STEP + 4 * COLUMN, STEP, false};
    kernel->steps[TB_OP_TABLE](&draw, &lanes);
    for (int lane = 0; lane < LANES; lane++) {
        int table = lane % table_count, outcome = 0;
        while (memory.fractions[lane] >= ends[table][outcome])
            outcome++;
        assert_int_equal(memory.out[lane], faces[table][outcome].value);
    }
    tb_arena_free(arena);
}

static void every_kernel_draws_from_a_table_by_inversion(void **state)
{
    for (int tables = 1; tables <= MOST_TABLES; tables++) {
        for (int outcomes = 1; outcomes <= MOST_OUTCOMES; outcomes++) {
            for (int scale = 1; scale <= 1000000; scale *= 100) {
                expect_inversion(&tb_listed_kernel, tables, outcomes, scale);
                for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++)
                    expect_inversion(tb_kernel_table_of(kernel), tables, outcomes, scale);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_generator_is_threefry_with_13_rounds),
                                       cmocka_unit_test(the_draws_of_one_trial_are_independent),
                                       cmocka_unit_test(every_kernel_draws_from_a_table_by_inversion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
