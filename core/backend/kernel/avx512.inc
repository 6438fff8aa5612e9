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
