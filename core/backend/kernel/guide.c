// Inversion sampling with a guide table. Cumulative probabilities are scaled to 31 bits, and the guide gives the
// outcome for each equal slice of those numbers that has only one; the rest take a binary search. Unlike the alias
// method, inversion is monotone, so two variants that share random numbers draw similar outcomes.
#include "backend/kernel/guide.h"

#include "base/memory.h"

enum { FEWEST_BITS = 4, MOST_BITS = 13, ENTRIES_AN_OUTCOME = 128, ENTRIES_IN_ALL = 1 << 19 };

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

static void fill_entries(int32_t *entries, int bits, const tb_table *table, const uint32_t *limits)
{
    uint32_t width = all_numbers >> bits;
    int first = 0, last = 0;
    for (uint32_t start = 0; start < all_numbers; start += width) {
        while (limits[first] <= start)
            first++;
        while (limits[last] < start + width)
            last++;
        int32_t value = table->outcomes[first].value;
        *entries++ = value == table->outcomes[last].value ? value : TB_GUIDE_UNSURE;
    }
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

const tb_guide *tb_make_guide(const tb_table *tables, int count, int tables_in_all, tb_arena *arena)
{
    int bits = bits_for(tables, count, tables_in_all);
    const uint32_t **limits = TB_ARRAY(arena, const uint32_t *, count);
    int32_t *entries = TB_ARRAY(arena, int32_t, count << bits);
    for (int i = 0; i < count; i++) {
        limits[i] = limits_of(&tables[i], arena);
        fill_entries(entries + (i << bits), bits, &tables[i], limits[i]);
    }
    tb_guide *guide = TB_NEW(arena, tb_guide);
    *guide = (tb_guide){tables, limits, entries, bits};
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
