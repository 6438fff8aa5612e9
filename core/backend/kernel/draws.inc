// Draws. A lane holds its trial's two words from Threefry, which never change, and a draw is a hash of them with the
// site, the stream and the clock (math/random.h). So no draw depends on which were made before it.
#include <stdlib.h>

#ifndef LISTED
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
#endif

typedef struct source {
    const words *firsts, *seconds;
    uint64_t key;
    uint32_t stratum;
} source;

// Two random numbers for each lane of a chunk.
typedef struct random_words {
    words high[INT_VECTORS], low[INT_VECTORS];
} random_words;

INLINE source source_of(const tb_instruction *instruction, const tb_lanes *lanes)
{
    return (source){(const words *)(lanes->memory + lanes->words[0].offset),
                    (const words *)(lanes->memory + lanes->words[1].offset),
                    tb_derive(lanes->seed_key, instruction->bits), lanes->stratum};
}

INLINE random_words draw_chunk(source from, cursor at)
{
    random_words drawn;
    const words *firsts = from.firsts + at.chunk * INT_VECTORS, *seconds = from.seconds + at.chunk * INT_VECTORS;
    words bits[INT_VECTORS];
    TB_HASH_DRAW(EACH_VECTOR (INT_VECTORS), bits[i],
                 firsts[i] + (uint32_t)from.key + IN(words, TB_STREAM_OPERAND) + IN(words, TB_CLOCK_OPERAND),
                 seconds[i] + (uint32_t)(from.key >> 32) + IN(words, TB_STREAM_OPERAND));
    EACH_VECTOR (INT_VECTORS) {
        bits[i] ^= from.stratum;
        drawn.high[i] = bits[i] >> 1; // 31 bits convert and compare as signed numbers, as every instruction set can
        drawn.low[i] = TB_FURTHER_BITS(bits[i], firsts[i]) >> 11;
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

static int most_dice_in_chunk(cursor at)
{
    int count = 0;
    for (int i = 0; i < CHUNK; i++)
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
