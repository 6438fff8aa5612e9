// Swaps finished lanes with running ones, for stream compaction. Every kernel leaves the lanes in the same order.

// Gives how many lanes there are, and may write four more. It has no branch on the bits, which could not be predicted.
static int list_lanes(const uint32_t *bits, int first_chunk, int end_chunk, uint16_t *listed)
{
    typedef VECTOR(uint16_t, 4) four;
    static const four places[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    size_t count = 0;
    four first = (four){0} + (uint16_t)(first_chunk * TB_CHUNK);
    for (int chunk = first_chunk; chunk < end_chunk; chunk++) {
        uint32_t left = bits[chunk];
#pragma GCC unroll 8
        for (int i = 0; i < TB_CHUNK / 4; i++, left >>= 4, first += 4) {
            four found = places[left & 15] + first;
            memcpy(listed + count, &found, sizeof found);
            count += counts[left & 15];
        }
    }
    return (int)count;
}

#define SWAP_LISTED(type)                                         \
    _Pragma("GCC unroll 4") for (int i = 0; i < swaps; i++)       \
    {                                                             \
        type *early = (type *)start + holes[i], *late = (type *)start + stragglers[i], moved = *late; \
        *late = *early;                                           \
        *early = moved;                                           \
    }

#ifdef HAS_WIDE_PERMUTES
static void swap_packed(ints *column, const uint32_t *bits, int kept, int chunks)
{
    int32_t stragglers[TB_MOST_LANES / 2 + WIDTH], holes[TB_MOST_LANES / 2 + WIDTH];
    const uint16_t __attribute__((may_alias)) *masks = (const void *)bits;
    int middle = kept * INT_VECTORS, end = chunks * INT_VECTORS;
    for (int i = middle, done = 0; i < end; done += __builtin_popcount(masks[i++]))
        pack(stragglers + done, masks[i], column[i]);
    for (int i = 0, done = 0; i < middle; done += __builtin_popcount(masks[i++])) {
        pack(holes + done, masks[i], column[i]);
        column[i] = unpack(stragglers + done, masks[i], column[i]);
    }
    for (int i = middle, done = 0; i < end; done += __builtin_popcount(masks[i++]))
        column[i] = unpack(holes + done, masks[i], column[i]);
}
#endif

static void swap_lanes(const tb_lanes *lanes, const uint32_t *bits, int kept, const tb_column *columns, int count)
{
    uint16_t holes[TB_MOST_LANES / 2 + 4], stragglers[TB_MOST_LANES / 2 + 4];
    int swaps = -1;
    for (const tb_column *column = columns; column < columns + count; column++) {
        char *start = lanes->memory + column->offset;
#ifdef HAS_WIDE_PERMUTES
        if (!column->real) {
            swap_packed((ints *)start, bits, kept, lanes->chunks);
            continue;
        }
#endif
        if (swaps < 0) {
            swaps = list_lanes(bits, 0, kept, holes);
            list_lanes(bits, kept, lanes->chunks, stragglers);
        }
        if (column->real)
            SWAP_LISTED(double)
        else
            SWAP_LISTED(int32_t)
    }
}
