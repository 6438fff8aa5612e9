// The operations of portable.inc, on 512-bit vectors.
#include <immintrin.h>

INLINE ints choose(ints condition, ints yes, ints no)
{
    __mmask16 holds = _mm512_test_epi32_mask((__m512i)condition, (__m512i)condition);
    return (ints)_mm512_mask_blend_epi32(holds, (__m512i)no, (__m512i)yes);
}

INLINE ints where_equal(ints x, int y, ints yes, ints no)
{
    __mmask16 equal = _mm512_cmpeq_epi32_mask((__m512i)x, _mm512_set1_epi32(y));
    return (ints)_mm512_mask_blend_epi32(equal, (__m512i)no, (__m512i)yes);
}

INLINE void store_where_equal(ints x, int y, ints value, ints *to)
{
    _mm512_mask_store_epi32(to, _mm512_cmpeq_epi32_mask((__m512i)x, _mm512_set1_epi32(y)), (__m512i)value);
}

INLINE reals blend_reals(longs mask, reals yes, reals no)
{
    return (reals)((mask & (longs)yes) | (~mask & (longs)no));
}

INLINE ints least(ints x, ints y)
{
    return (ints)_mm512_min_epi32((__m512i)x, (__m512i)y);
}

INLINE ints most(ints x, ints y)
{
    return (ints)_mm512_max_epi32((__m512i)x, (__m512i)y);
}

INLINE reals least_reals(reals x, reals y)
{
    return _mm512_min_pd(x, y);
}

INLINE reals most_reals(reals x, reals y)
{
    return _mm512_max_pd(x, y);
}

INLINE reals widen(halves x)
{
    return _mm512_cvtepi32_pd((__m256i)x);
}

INLINE halves narrow(reals x)
{
    return (halves)_mm512_cvttpd_epi32(x);
}

INLINE longs wide_mask(halves truth)
{
    return (longs)_mm512_cvtepi32_epi64((__m256i)-truth);
}

INLINE reals round_down(reals x)
{
    return _mm512_floor_pd(x);
}

INLINE uint32_t sign_bits(ints x)
{
    return _mm512_movepi32_mask((__m512i)x);
}

INLINE ints safe_indexes(ints index, int count)
{
    return (ints)_mm512_min_epu32((__m512i)index, _mm512_set1_epi32(count - 1));
}

INLINE ints gather(const int32_t *list, ints index)
{
    return (ints)_mm512_i32gather_epi32((__m512i)index, list, sizeof *list);
}

INLINE ints look_up(const int32_t *list, int count, ints index)
{
    if (count <= WIDTH)
        return (ints)_mm512_permutexvar_epi32((__m512i)index, _mm512_loadu_si512(list));
    return gather(list, safe_indexes(index, count));
}

// What follows has no portable form. tables.inc and swaps.inc reach the same results without it by other means.
#define HAS_WIDE_PERMUTES

INLINE ints add_where_greater(ints x, ints y, ints sum, int more)
{
    __mmask16 greater = _mm512_cmpgt_epi32_mask((__m512i)x, (__m512i)y);
    return (ints)_mm512_mask_add_epi32((__m512i)sum, greater, (__m512i)sum, _mm512_set1_epi32(more));
}

// The high half of `pair` where x is greater than y, and the low half elsewhere, with its sign.
INLINE ints half_where_greater(ints x, ints y, ints pair)
{
    __mmask16 low = _mm512_cmple_epi32_mask((__m512i)x, (__m512i)y);
    return (ints)_mm512_mask_slli_epi32((__m512i)pair, low, (__m512i)pair, 16) >> 16;
}

INLINE ints among_32(const int32_t *list, ints index)
{
    return (ints)_mm512_permutex2var_epi32(_mm512_loadu_si512(list), (__m512i)index, _mm512_loadu_si512(list + WIDTH));
}

INLINE ints among_64(const int32_t *list, ints index)
{
    return choose(index & 32, among_32(list + 32, index), among_32(list, index));
}

INLINE ints among_128(const int32_t *list, ints index)
{
    return choose(index & 64, among_64(list + 64, index), among_64(list, index));
}

#define PERMUTE_ALL(expression) _Pragma("GCC unroll 8") for (int i = 0; i < count; i++) found[i] = (expression)

// Looks up `count` vectors in a list of up to 128, which can be read up to the next power of two and for a vector.
INLINE void permute_all(const int32_t *list, int length, const ints *indexes, ints *found, int count)
{
    if (length <= WIDTH)
        PERMUTE_ALL(look_up(list, WIDTH, indexes[i]));
    else if (length <= 32)
        PERMUTE_ALL(among_32(list, indexes[i]));
    else if (length <= 64)
        PERMUTE_ALL(among_64(list, indexes[i]));
    else
        PERMUTE_ALL(among_128(list, indexes[i]));
}

// Writes the lanes that `bits` names side by side, and anything in the rest of a vector after them.
INLINE void pack(int32_t *packed, uint16_t bits, ints x)
{
    _mm512_storeu_si512(packed, _mm512_mask_compress_epi32((__m512i)x, bits, (__m512i)x));
}

INLINE ints unpack(const int32_t *packed, uint16_t bits, ints others)
{
    return (ints)_mm512_mask_expand_epi32((__m512i)others, bits, _mm512_loadu_si512(packed));
}
