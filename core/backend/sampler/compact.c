#include "backend/sampler/compact.h"

// Lanes are swapped, not overwritten: a finished trial's columns are still to be read after the loop.
#define SWAP_LANES(type, column, holes, stragglers, count)                    \
    for (int i = 0; i < (count); i++) {                                       \
        type moved = ((type *)(column))[(stragglers)[i]];                     \
        ((type *)(column))[(stragglers)[i]] = ((type *)(column))[(holes)[i]]; \
        ((type *)(column))[(holes)[i]] = moved;                               \
    }

static int list_lanes(const uint32_t *bits, uint32_t flip, int first_chunk, int end_chunk, int most, uint16_t *lanes)
{
    int count = 0;
    for (int chunk = first_chunk; chunk < end_chunk && count < most; chunk++)
        TB_EACH_BIT (lane, bits[chunk] ^ flip)
            lanes[count++] = (uint16_t)(chunk * TB_CHUNK + lane);
    return count;
}

bool tb_compact(const tb_kernel_table *kernel, tb_lanes *lanes, tb_column going, const tb_carried *carried)
{
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    int running = kernel->to_bits(lanes, going, bits);
    int chunks = (running + TB_CHUNK - 1) / TB_CHUNK;
    if (chunks == 0 || 4 * chunks > 3 * lanes->chunks) // moving lanes costs more than a few idle ones do
        return chunks > 0;
    uint16_t holes[TB_MOST_LANES] = {0}, stragglers[TB_MOST_LANES];
    int count = list_lanes(bits, 0, chunks, lanes->chunks, TB_MOST_LANES, stragglers);
    list_lanes(bits, UINT32_MAX, 0, chunks, count, holes);
    for (const tb_column *column = carried->columns; column < carried->columns + carried->count; column++) {
        char *start = lanes->memory + column->offset;
        if (column->real)
            SWAP_LANES(double, start, holes, stragglers, count)
        else
            SWAP_LANES(int32_t, start, holes, stragglers, count)
    }
    lanes->chunks = chunks;
    return true;
}
