// Inversion sampling with a guide table. Cumulative probabilities are scaled to 31 bits, and the guide gives the
// outcome for each equal slice of those numbers that has only one; the rest take a binary search. Unlike the alias
// method, inversion is monotone, so two variants that share random numbers draw similar outcomes.
#include "backend/kernel/guide.h"

#include <string.h>

#include "base/memory.h"

enum { FEWEST_BITS = 4, MOST_BITS = 13, ENTRIES_AN_OUTCOME = 128, ENTRIES_IN_ALL = 1 << 19 };
enum { MOST_LEAVES = 256, FEWEST_READ = 16 }; // a kernel reads a level in whole vectors

static const uint32_t all_numbers = 1U << 31;

static const uint32_t *limits_of(const tb_table *table, tb_arena *arena)
{
    uint32_t *limits = TB_ARRAY(arena, uint32_t, table->count);
    double total = 0;
    for (int i = 0; i < table->count; i++) {
        total += table->outcomes[i].chance;
        limits[i] = total < 1 && i + 1 < table->count ? (uint32_t)(total * all_numbers + 0.5) : all_numbers;
    }
    return limits;
}

static void fill_run(const tb_guide *guide, void *entries, size_t from, size_t to, int32_t value)
{
    if (guide->in_bytes)
        memset((int8_t *)entries + from, value, to - from);
    else
        for (size_t at = from; at < to; at++)
            ((int32_t *)entries)[at] = value;
}

// Outcomes with one value are neighbours.
static bool ends_value(const tb_table *table, int outcome)
{
    return outcome + 1 == table->count || table->outcomes[outcome + 1].value != table->outcomes[outcome].value;
}

// Outcomes with one value together get the slices that lie wholly within their numbers.
static void fill_entries(const tb_guide *guide, void *entries, int number)
{
    const tb_table *table = &guide->tables[number];
    size_t first = (size_t)number << guide->bits, filled = first;
    uint32_t width = all_numbers >> guide->bits;
    for (int i = 0; i < table->count; i++) {
        if (!ends_value(table, i))
            continue;
        uint32_t limit = guide->limits[number][i];
        size_t end = first + limit / width;
        if (end < filled)
            continue;
        fill_run(guide, entries, filled, end, table->outcomes[i].value);
        filled = end + (limit % width != 0);
        fill_run(guide, entries, end, filled, guide->unsure);
    }
}

static bool fit_within(const tb_table *tables, int count, int32_t most)
{
    for (const tb_table *table = tables; table < TB_END(tables, count); table++)
        for (int i = 0; i < table->count; i++)
            if (table->outcomes[i].value < -most || table->outcomes[i].value > most)
                return false;
    return true;
}

static int bits_for(const tb_table *tables, int count, int tables_in_all)
{
    int outcomes = 0, bits = FEWEST_BITS;
    for (int i = 0; i < count; i++)
        outcomes = tables[i].count > outcomes ? tables[i].count : outcomes;
    while (bits < MOST_BITS && 1 << bits < outcomes * ENTRIES_AN_OUTCOME && ENTRIES_IN_ALL >> bits > tables_in_all)
        bits++;
    return bits;
}

static int depth_for(const tb_table *tables, int count)
{
    int depth = 1;
    for (const tb_table *table = tables; table < TB_END(tables, count); table++)
        for (int i = 0, values = 0; i < table->count && (int64_t)count << depth <= MOST_LEAVES; i++)
            depth += ends_value(table, i) && ++values > 1 << depth;
    return depth;
}

// The node that parts a leaf from the next is their nearest common ancestor, and holds the leaf's last number.
static void plant_table(const tb_guide *guide, int32_t *tree, int count, int number)
{
    const tb_table *table = &guide->tables[number];
    for (int leaf = 0, outcome = 0, leaves = 1 << guide->depth; leaf < leaves; leaf++) {
        while (!ends_value(table, outcome))
            outcome++;
        int place = number * leaves + leaf, height = __builtin_ctz((unsigned)leaf + 1) + 1;
        ((uint32_t *)tree)[count * (leaves - 1) + place / 2] |= (uint32_t)(uint16_t)table->outcomes[outcome].value
                                                                << leaf % 2 * 16;
        if (height <= guide->depth)
            tree[count * ((leaves >> height) - 1) + (place >> height)] = (int32_t)(guide->limits[number][outcome] - 1);
        outcome += outcome + 1 < table->count;
    }
}

static void plant_tree(tb_guide *guide, int count, tb_arena *arena)
{
    guide->depth = depth_for(guide->tables, count);
    if ((int64_t)count << guide->depth > MOST_LEAVES || !fit_within(guide->tables, count, INT16_MAX))
        return;
    int32_t *tree = TB_ARRAY(arena, int32_t, 2 * (count << guide->depth) + FEWEST_READ);
    for (int i = 0; i < count; i++)
        plant_table(guide, tree, count, i);
    guide->tree = tree;
}

const tb_guide *tb_make_guide(const tb_table *tables, int count, int tables_in_all, tb_arena *arena)
{
    int bits = bits_for(tables, count, tables_in_all);
    const uint32_t **limits = TB_ARRAY(arena, const uint32_t *, count);
    bool in_bytes = fit_within(tables, count, INT8_MAX);
    void *entries = tb_arena_allocate(arena, (size_t)count << bits, in_bytes ? sizeof(int8_t) : sizeof(int32_t));
    tb_guide *guide = TB_NEW(arena, tb_guide);
    *guide = (tb_guide){tables, limits, entries, bits, in_bytes, .unsure = in_bytes ? INT8_MIN : INT32_MIN};
    for (int i = 0; i < count; i++) {
        limits[i] = limits_of(&tables[i], arena);
        fill_entries(guide, entries, i);
    }
    plant_tree(guide, count, arena);
    return guide;
}

// The loop has no branch that depends on the number, since none could be predicted.
const tb_face *tb_guide_search(const tb_guide *guide, int table, uint32_t number)
{
    const uint32_t *limits = guide->limits[table];
    int found = 0;
    for (int left = guide->tables[table].count; left > 1; left -= left / 2)
        found += -(limits[found + left / 2 - 1] <= number) & left / 2;
    return &guide->tables[table].outcomes[found];
}
