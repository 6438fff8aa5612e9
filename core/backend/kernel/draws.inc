// Draws. A lane holds its trial's two words from Threefry, which never change, and a draw is a hash of them with the
// site, the stream and the clock (math/random.h). So no draw depends on which were made before it.
#include <stdlib.h>

#include "backend/kernel/guide.h"

#define ADD_TO_VECTORS(to_x, to_y) \
    EACH_VECTOR (INT_VECTORS)      \
        x[i] += (to_x), y[i] += (to_y);
#define ROUND_OF_VECTORS(bits) \
    EACH_VECTOR (INT_VECTORS)  \
        x[i] += y[i], y[i] = TB_ROTATE(y[i], bits) ^ x[i];

// Each step waits for the one before, so a chunk's vectors take their steps side by side.
static void begin_trials(const tb_lanes *lanes, uint32_t first_trial)
{
    uint32_t first = (uint32_t)lanes->seed_key, second = (uint32_t)(lanes->seed_key >> 32);
    words next;
    for (int lane = 0; lane < WIDTH; lane++)
        next[lane] = first_trial + (uint32_t)lane;
    words *trials = (words *)(lanes->memory + lanes->trial.offset);
    words *firsts = (words *)(lanes->memory + lanes->words[0].offset);
    words *seconds = (words *)(lanes->memory + lanes->words[1].offset);
    for (int at = 0, end = lanes->chunks * INT_VECTORS; at < end; at += INT_VECTORS) {
        words x[INT_VECTORS], y[INT_VECTORS];
        EACH_VECTOR (INT_VECTORS) {
            trials[at + i] = x[i] = next;
            y[i] = (words){0};
            next += WIDTH;
        }
        TB_THREEFRY(ADD_TO_VECTORS, ROUND_OF_VECTORS, first, second, TB_THREEFRY_THIRD(first, second))
        EACH_VECTOR (INT_VECTORS)
            firsts[at + i] = x[i], seconds[at + i] = y[i];
    }
}

typedef struct source {
    const words *firsts, *seconds;
    uint64_t key;
} source;

// Two random numbers for each lane of a chunk.
typedef struct random_words {
    words high[INT_VECTORS], low[INT_VECTORS];
} random_words;

INLINE source source_of(const tb_instruction *instruction, const tb_lanes *lanes)
{
    return (source){(const words *)(lanes->memory + lanes->words[0].offset),
                    (const words *)(lanes->memory + lanes->words[1].offset),
                    tb_derive(lanes->seed_key, instruction->bits)};
}

INLINE random_words draw_chunk(source from, cursor at)
{
    random_words drawn;
    EACH_VECTOR (INT_VECTORS) {
        words first = from.firsts[at.chunk * INT_VECTORS + i], second = from.seconds[at.chunk * INT_VECTORS + i];
        words stream = IN(words, TB_STREAM_OPERAND), bits;
        TB_HASH_DRAW(bits, first + (uint32_t)from.key + stream + IN(words, TB_CLOCK_OPERAND),
                     second + (uint32_t)(from.key >> 32) + stream);
        drawn.high[i] = bits >> 1; // 31 bits convert and compare as signed numbers, which every instruction set can do
        drawn.low[i] = TB_FURTHER_BITS(bits, first) >> 11;
    }
    return drawn;
}

// The middle of one of 2^52 equal steps, so never 0 or 1.
INLINE reals fraction_of(const random_words *drawn, int i)
{
    reals high = widen(((const halves *)drawn->high)[i]), low = widen(((const halves *)drawn->low)[i]);
    return high * 0x1p-31 + (low + 0.5) * 0x1p-52;
}

#define DRAW(name, vectors, statement)                 \
    STEP(name)                                         \
    {                                                  \
        source from = source_of(instruction, lanes);   \
        EACH_CHUNK {                                   \
            random_words drawn = draw_chunk(from, at); \
            EACH_VECTOR (vectors)                      \
                (statement);                           \
        }                                              \
    }

DRAW(chance_ints, INT_VECTORS, OUT(ints) = ((ints)drawn.high[i] <= IN(ints, 1)) & 1)
DRAW(chance_reals, REAL_VECTORS,
     OUT(halves) = truth_of((longs)((widen(((const halves *)drawn.high)[i]) + 0.5) * 0x1p-31 < IN(reals, 1))))
DRAW(fraction_reals, REAL_VECTORS, OUT(reals) = fraction_of(&drawn, i))
DRAW(below_reals, REAL_VECTORS, OUT(reals) = round_down(fraction_of(&drawn, i) * IN(reals, 1)))

// For a count under 2^15: the 31 bits times the count, over 2^31, in two halves that do not overflow.
DRAW(below_ints, INT_VECTORS,
     OUT(words) = ((drawn.high[i] >> 15) * IN(words, 1) + ((drawn.high[i] & 0x7fff) * IN(words, 1) >> 15)) >> 16)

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

STEP(table_ints)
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

DRAW(table_flags_ints, TB_CHUNK,
     OUT(int32_t) = tb_guide_search(instruction->data, safe_index(IN(int32_t, 1), instruction->count),
                                    drawn.high[i / WIDTH][i % WIDTH])
                        ->proc_flags)

static int most_dice_in_chunk(cursor at)
{
    int count = 0;
    for (int i = 0; i < TB_CHUNK; i++)
        if (IN(int32_t, 0) && IN(int32_t, 1) > count)
            count = IN(int32_t, 1);
    return count < TB_MOST_DICE ? count : TB_MOST_DICE;
}

INLINE void roll_die(source from, cursor at, int die, ints *faces)
{
    from.key = tb_derive(from.key, (uint64_t)die);
    random_words drawn = draw_chunk(from, at);
    EACH_VECTOR (REAL_VECTORS)
        ((halves *)faces)[i] = narrow(fraction_of(&drawn, i) * widen(IN(halves, 2)));
    EACH_VECTOR (INT_VECTORS)
        faces[i] = (ints)((words)faces[i] + 1) & (IN(ints, 1) > die);
}

// Each die sinks through the list of those kept so far, and what falls out at the end is dropped from the total.
INLINE void drop_a_die(ints *kept, int held, int room, bool highest, ints *faces)
{
    for (int place = 0; place < held; place++, kept += INT_VECTORS) {
        EACH_VECTOR (INT_VECTORS) {
            ints higher = most(kept[i], faces[i]), lower = least(kept[i], faces[i]);
            kept[i] = highest ? higher : lower;
            faces[i] = highest ? lower : higher;
        }
    }
    if (held < room) {
        memcpy(kept, faces, INT_VECTORS * sizeof *faces);
        memset(faces, 0, INT_VECTORS * sizeof *faces);
    }
}

STEP(dice_ints)
{
    source from = source_of(instruction, lanes);
    int room = abs(instruction->count);
    ints kept[(room + 1) * INT_VECTORS];
    EACH_CHUNK {
        words total[INT_VECTORS] = {{0}};
        for (int die = 0, count = most_dice_in_chunk(at); die < count; die++) {
            ints faces[INT_VECTORS];
            roll_die(from, at, die, faces);
            EACH_VECTOR (INT_VECTORS)
                total[i] += (words)faces[i];
            if (!room)
                continue;
            drop_a_die(kept, die < room ? die : room, room, instruction->count > 0, faces);
            EACH_VECTOR (INT_VECTORS)
                total[i] -= (words)faces[i];
        }
        memcpy(at.out, total, sizeof total);
    }
}
