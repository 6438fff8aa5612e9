// The same steps on a list of lanes, one at a time, for a branch that few lanes take.
#define WIDTH 1
#define LISTED
#define PRIMITIVES "backend/kernel/portable.inc"
#include "backend/kernel/vector.inc"

#include "backend/kernel/arithmetic.inc"
#include "backend/kernel/indexing.inc"

#include "backend/kernel/draws.inc"
#include "backend/kernel/steps.inc"
#include "backend/kernel/tables.inc"

INLINE bool holds(const tb_lanes *lanes, tb_column truth, int lane)
{
    return ((const int32_t *)(lanes->memory + truth.offset))[truth.step ? lane : 0] > 0;
}

static bool any(const tb_lanes *lanes, tb_column truth)
{
    bool found = false;
    for (int i = 0; i < lanes->listed_count; i++)
        found |= holds(lanes, truth, lanes->listed[i]);
    return found;
}

static int to_bits(const tb_lanes *lanes, tb_column truth, uint32_t *bits)
{
    int count = 0;
    memset(bits, 0, (size_t)lanes->chunks * sizeof *bits);
    for (int i = 0; i < lanes->listed_count; i++) {
        int lane = lanes->listed[i], is_set = holds(lanes, truth, lane);
        bits[lane / TB_CHUNK] |= (uint32_t)is_set << lane % TB_CHUNK;
        count += is_set;
    }
    return count;
}

const tb_kernel_table tb_listed_kernel = {.steps = STEPS, .any = any, .to_bits = to_bits};

// The nth set bit has as many bits below it as there are prefixes of the byte with no more than n set.
#define UNDER(byte, n, prefix) (__builtin_popcount((byte) & (prefix)) <= (n))
#define PLACE(byte, n)                                                                                     \
    (UNDER(byte, n, 1) + UNDER(byte, n, 3) + UNDER(byte, n, 7) + UNDER(byte, n, 15) + UNDER(byte, n, 31) + \
     UNDER(byte, n, 63) + UNDER(byte, n, 127))
#define PLACES(b) \
    {PLACE(b, 0), PLACE(b, 1), PLACE(b, 2), PLACE(b, 3), PLACE(b, 4), PLACE(b, 5), PLACE(b, 6), PLACE(b, 7)},
#define PLACES_4(b) PLACES(b) PLACES((b) + 1) PLACES((b) + 2) PLACES((b) + 3)
#define PLACES_16(b) PLACES_4(b) PLACES_4((b) + 4) PLACES_4((b) + 8) PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b) PLACES_16((b) + 16) PLACES_16((b) + 32) PLACES_16((b) + 48)

const uint16_t tb_places_of_bits[256][8] = {PLACES_64(0) PLACES_64(64) PLACES_64(128) PLACES_64(192)};
