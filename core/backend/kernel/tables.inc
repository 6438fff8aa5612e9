// Draws from a table, by either of the means in guide.h. Both give the same outcome for the same number.
#include "backend/kernel/guide.h"

#ifdef LISTED
STEP(table_ints)
{
    const tb_guide *guide = instruction->data;
    source from = source_of(instruction, lanes);
    EACH_CHUNK {
        uint32_t number = draw_chunk(from, at).high[0][0];
        int table = safe_index(*(const int32_t *)at.in[1], instruction->count);
        uint32_t entry = (uint32_t)table << guide->bits | number >> (31 - guide->bits);
        int32_t value =
            guide->in_bytes ? ((const int8_t *)guide->entries)[entry] : ((const int32_t *)guide->entries)[entry];
        *(int32_t *)at.out = value == guide->unsure ? tb_guide_search(guide, table, number)->value : value;
    }
}
#else
// A draw from a table makes several passes over all the lanes, so that the branches of the last, which cannot be
// predicted, do not hold up the long sums of the first.
typedef struct table_draw {
    ints numbers[TB_MOST_LANES / WIDTH], entries[TB_MOST_LANES / WIDTH];
    uint32_t unsure[TB_MOST_LANES / TB_CHUNK + 1];
    int unsure_chunks[TB_MOST_LANES / TB_CHUNK + 1];
} table_draw;

INLINE void draw_entries(const tb_instruction *instruction, const tb_lanes *lanes, table_draw *draw)
{
    int bits = ((const tb_guide *)instruction->data)->bits, count = instruction->count;
    source from = source_of(instruction, lanes);
    EACH_CHUNK {
        random_words drawn = draw_chunk(from, at);
        EACH_VECTOR (INT_VECTORS) {
            ints number = draw->numbers[at.chunk * INT_VECTORS + i] = (ints)drawn.high[i];
            draw->entries[at.chunk * INT_VECTORS + i] =
                safe_indexes(IN(ints, 1), count) << bits | number >> (31 - bits);
        }
    }
}

// Gives how many chunks have any.
INLINE int list_unsure(const tb_instruction *instruction, const tb_lanes *lanes, table_draw *draw)
{
    int listed = 0;
    int32_t sign = ((const tb_guide *)instruction->data)->unsure;
    EACH_CHUNK {
        uint32_t unsure = 0;
        EACH_VECTOR (INT_VECTORS)
            unsure |= sign_bits(OUT(ints) == sign) << i * WIDTH;
        draw->unsure[listed] = unsure;
        draw->unsure_chunks[listed] = at.chunk;
        listed += unsure != 0;
    }
    return listed;
}

enum { IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

// The guide is read one lane at a time, which is quicker than the instructions that gather. Loads are what it waits
// for, so one brings two positions.
#define READ_GUIDE(type)                                                                          \
    for (int first = 0, end = lanes->chunks * TB_CHUNK; first < end; first += 16) {               \
        _Pragma("GCC unroll 8") for (int lane = 0; lane < 16; lane += 2)                          \
        {                                                                                         \
            uint64_t pair;                                                                        \
            memcpy(&pair, entries + first + lane, sizeof pair);                                   \
            (out + first)[lane + IS_BIG_ENDIAN] = (int32_t)((const type *)known)[(uint32_t)pair]; \
            (out + first)[lane + !IS_BIG_ENDIAN] = (int32_t)((const type *)known)[pair >> 32];    \
        }                                                                                         \
    }

static void draw_by_guide(const tb_instruction *instruction, const tb_lanes *lanes)
{
    table_draw draw;
    const tb_guide *guide = instruction->data;
    const void *known = guide->entries;
    const uint32_t *entries = (const uint32_t *)draw.entries, *numbers = (const uint32_t *)draw.numbers;
    int32_t *out = (int32_t *)(lanes->memory + instruction->out.offset);
    draw_entries(instruction, lanes, &draw);
    if (guide->in_bytes)
        READ_GUIDE(int8_t)
    else
        READ_GUIDE(int32_t)
    // One loop over chunks and lanes alike, so that only its end is mispredicted.
    for (int i = 0, count = list_unsure(instruction, lanes, &draw); i < count; i += !draw.unsure[i]) {
        int lane = draw.unsure_chunks[i] * TB_CHUNK + __builtin_ctz(draw.unsure[i]);
        out[lane] = tb_guide_search(guide, (int)(entries[lane] >> guide->bits), numbers[lane])->value;
        draw.unsure[i] &= draw.unsure[i] - 1;
    }
}

#ifdef HAS_WIDE_PERMUTES
// Each level waits for the one above, so several vectors go down the tree side by side.
enum { SIDE_BY_SIDE = 4 * INT_VECTORS };

INLINE void descend(const tb_guide *guide, int roots, const ints *numbers, ints *nodes, int count)
{
    const int32_t *level = guide->tree;
    ints at[SIDE_BY_SIDE], lasts[SIDE_BY_SIDE], pairs[SIDE_BY_SIDE];
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        at[i] = nodes[i];
    int width = roots;
    for (int left = guide->depth; left > 1; left--, level += width, width *= 2) {
        permute_all(level, width, at, lasts, count);
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            at[i] = add_where_greater(numbers[i], lasts[i], at[i] + at[i], 1);
    }
    permute_all(level, width, at, lasts, count);
    permute_all(level + width, width, at, pairs, count);
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        nodes[i] = half_where_greater(numbers[i], lasts[i], pairs[i]);
}

static void draw_by_tree(const tb_instruction *instruction, const tb_lanes *lanes)
{
    ints numbers[TB_MOST_LANES / WIDTH], *nodes = (ints *)(lanes->memory + instruction->out.offset);
    const tb_guide *guide = instruction->data;
    int roots = instruction->count, done = 0, end = lanes->chunks * INT_VECTORS;
    source from = source_of(instruction, lanes);
    EACH_CHUNK {
        random_words drawn = draw_chunk(from, at);
        EACH_VECTOR (INT_VECTORS) {
            numbers[at.chunk * INT_VECTORS + i] = (ints)drawn.high[i];
            OUT(ints) = safe_indexes(IN(ints, 1), roots);
        }
    }
    for (; done + SIDE_BY_SIDE <= end; done += SIDE_BY_SIDE)
        descend(guide, roots, numbers + done, nodes + done, SIDE_BY_SIDE);
    for (; done < end; done += INT_VECTORS)
        descend(guide, roots, numbers + done, nodes + done, INT_VECTORS);
}
#endif

STEP(table_ints)
{
#ifdef HAS_WIDE_PERMUTES
    if (((const tb_guide *)instruction->data)->tree) {
        draw_by_tree(instruction, lanes);
        return;
    }
#endif
    draw_by_guide(instruction, lanes);
}

#endif

DRAW(table_flags_ints, CHUNK,
     OUT(int32_t) = tb_guide_search(instruction->data, safe_index(IN(int32_t, 1), instruction->count),
                                    drawn.high[i / WIDTH][i % WIDTH])
                        ->proc_flags)
