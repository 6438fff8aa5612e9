// Whatever gathers many lanes into one answer.

#define CHUNK_OF(type, column, chunk) \
    ((const type *)(lanes->memory + (column).offset + (size_t)(chunk) * (column).step))

static bool any(const tb_lanes *lanes, tb_column truth)
{
    enum { CHUNKS_AT_ONCE = 8 }; // where the search ends cannot be predicted, so it has few places to end
    for (int chunk = 0; chunk < lanes->chunks;) {
        ints found = {0};
        int end = chunk + CHUNKS_AT_ONCE < lanes->chunks ? chunk + CHUNKS_AT_ONCE : lanes->chunks;
        for (; chunk < end; chunk++)
            EACH_VECTOR (INT_VECTORS)
                found |= CHUNK_OF(ints, truth, chunk)[i];
        if (sign_bits(found > 0))
            return true;
    }
    return false;
}

INLINE int bits_of_chunks(const tb_lanes *lanes, tb_column truth, int first, int end, uint32_t *bits)
{
    int count = 0;
    for (int chunk = first; chunk < end; chunk++) {
        uint32_t found = 0;
        EACH_VECTOR (INT_VECTORS)
            found |= sign_bits(CHUNK_OF(ints, truth, chunk)[i] > 0) << i * WIDTH;
        bits[chunk] = found;
        count += __builtin_popcount(found);
    }
    return count;
}

static int to_bits(const tb_lanes *lanes, tb_column truth, uint32_t *bits)
{
    return bits_of_chunks(lanes, truth, 0, lanes->chunks, bits);
}

static double count_both(const tb_lanes *lanes, tb_column first, tb_column second)
{
    ints counts = {0};
    for (int chunk = 0; chunk < lanes->chunks; chunk++)
        EACH_VECTOR (INT_VECTORS)
            counts += CHUNK_OF(ints, first, chunk)[i] & CHUNK_OF(ints, second, chunk)[i];
    int count = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        count += counts[lane];
    return count;
}

// Doubles are summed in eight stripes whatever the vectors' width, so that every kernel rounds alike.
enum { STRIPES = 8, STRIPE_VECTORS = STRIPES / REAL_WIDTH };

INLINE double sum_stripes(const reals *stripes)
{
    double sum = 0;
    for (int stripe = 0; stripe < STRIPES; stripe++)
        sum += stripes[stripe / REAL_WIDTH][stripe % REAL_WIDTH];
    return sum;
}

INLINE double sum_given(const tb_lanes *lanes, tb_column value, tb_column given, bool squared, double mean)
{
    reals stripes[STRIPE_VECTORS] = {{0}};
    for (int chunk = 0; chunk < lanes->chunks; chunk++) {
        for (int first = 0; first < REAL_VECTORS; first += STRIPE_VECTORS) {
            EACH_VECTOR (STRIPE_VECTORS) {
                reals x = CHUNK_OF(reals, value, chunk)[first + i] - mean;
                if (squared)
                    x *= x;
                stripes[i] += keep(wide_mask(CHUNK_OF(halves, given, chunk)[first + i]), x);
            }
        }
    }
    return sum_stripes(stripes);
}

static tb_tally tally(const tb_lanes *lanes, tb_column value, tb_column given)
{
    bool is_constant = given.step == 0;
    double count =
        is_constant ? *CHUNK_OF(int32_t, given, 0) * lanes->chunks * TB_CHUNK : count_both(lanes, given, given);
    if (count == 0)
        return (tb_tally){0};
    if (!value.real) {
        double ones = count_both(lanes, value, given);
        return (tb_tally){count, ones, ones * (count - ones) / count};
    }
    double sum = sum_given(lanes, value, given, false, 0);
    return (tb_tally){count, sum, sum_given(lanes, value, given, true, sum / count)};
}

static void convolve(double *out, const double *in, int count, const double *weights, const int *offsets, int terms)
{
    enum { AT_ONCE = REAL_VECTORS < 8 ? REAL_VECTORS : 8 }; // sums under way, to hide the time that an addition takes
    for (int first = 0; first < count; first += AT_ONCE * REAL_WIDTH) {
        reals sums[AT_ONCE] = {{0}};
        for (int term = 0; term < terms; term++) {
#pragma GCC unroll 8
            for (int i = 0; i < AT_ONCE; i++) {
                reals earlier;
                memcpy(&earlier, in + first + (ptrdiff_t)i * REAL_WIDTH - offsets[term], sizeof earlier);
                sums[i] += earlier * weights[term];
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < AT_ONCE; i++) {
            reals sum = sums[i];
            memcpy(out + first + (ptrdiff_t)i * REAL_WIDTH, &sum, sizeof sum);
        }
    }
}
