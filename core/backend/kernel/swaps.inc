// Lists lanes for a sparse branch, and swaps them for stream compaction. Every kernel leaves them in the same order.

// Gives how many lanes there are, and may write eight more. It has no branch on the bits, which could not be predicted.
static int list_lanes(const uint32_t *bits, int first_chunk, int end_chunk, uint16_t *listed)
{
    typedef VECTOR(uint16_t, 8) eight;
    size_t count = 0;
    eight first = (eight){0} + (uint16_t)(first_chunk * TB_CHUNK), found;
    for (int chunk = first_chunk; chunk < end_chunk; chunk++) {
        uint32_t left = bits[chunk];
#pragma GCC unroll 4
        for (int i = 0; i < TB_CHUNK / 8; i++, left >>= 8, first += 8) {
            memcpy(&found, tb_places_of_bits[left & 255], sizeof found);
            found += first;
            memcpy(listed + count, &found, sizeof found);
            count += (size_t)__builtin_popcount(left & 255);
        }
    }
    return (int)count;
}

// Most branches are dense, and the first few chunks are enough to show it.
static int list_if_few(const tb_lanes *lanes, tb_column truth, uint16_t listed[TB_LIST_ROOM])
{
    enum { CHUNKS_TO_JUDGE = 4, FEW_IN_A_CHUNK = TB_CHUNK / 2 / WIDTH };
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    int judged = lanes->chunks < CHUNKS_TO_JUDGE ? lanes->chunks : CHUNKS_TO_JUDGE;
    int count = bits_of_chunks(lanes, truth, 0, judged, bits);
    if (count > FEW_IN_A_CHUNK * judged)
        return -1;
    count += bits_of_chunks(lanes, truth, judged, lanes->chunks, bits);
    if (count > FEW_IN_A_CHUNK * lanes->chunks)
        return -1;
    return count ? list_lanes(bits, 0, lanes->chunks, listed) : 0;
}

INLINE void swap_listed(char *column, size_t bytes, const uint16_t *holes, const uint16_t *stragglers, int swaps)
{
#pragma GCC unroll 4
    for (int i = 0; i < swaps; i++) {
        char *early = column + holes[i] * bytes, *late = column + stragglers[i] * bytes, moved[sizeof(double)];
        memcpy(moved, late, bytes);
        memcpy(late, early, bytes);
        memcpy(early, moved, bytes);
    }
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
    uint16_t holes[TB_LIST_ROOM], stragglers[TB_LIST_ROOM];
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
            swap_listed(start, sizeof(double), holes, stragglers, swaps);
        else
            swap_listed(start, sizeof(int32_t), holes, stragglers, swaps);
    }
}
