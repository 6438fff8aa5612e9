// The operations of portable.inc, on 256-bit vectors.
#include <immintrin.h>

INLINE ints blend(ints mask, ints yes, ints no)
{
    return (ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}

INLINE ints choose(ints condition, ints yes, ints no)
{
    return blend(condition == 0, no, yes);
}

INLINE ints where_equal(ints x, int y, ints yes, ints no)
{
    return blend(x == y, yes, no);
}

INLINE void store_where_equal(ints x, int y, ints value, ints *to)
{
    *to = where_equal(x, y, value, *to);
}

INLINE reals blend_reals(longs mask, reals yes, reals no)
{
    return _mm256_blendv_pd(no, yes, (reals)mask);
}

INLINE ints least(ints x, ints y)
{
    return (ints)_mm256_min_epi32((__m256i)x, (__m256i)y);
}

INLINE ints most(ints x, ints y)
{
    return (ints)_mm256_max_epi32((__m256i)x, (__m256i)y);
}

INLINE reals least_reals(reals x, reals y)
{
    return _mm256_min_pd(x, y);
}

INLINE reals most_reals(reals x, reals y)
{
    return _mm256_max_pd(x, y);
}

INLINE reals widen(halves x)
{
    return _mm256_cvtepi32_pd((__m128i)x);
}

INLINE halves narrow(reals x)
{
    return (halves)_mm256_cvttpd_epi32(x);
}

INLINE longs wide_mask(halves truth)
{
    return (longs)_mm256_cvtepi32_epi64((__m128i)-truth);
}

INLINE reals round_down(reals x)
{
    return _mm256_floor_pd(x);
}

INLINE uint32_t sign_bits(ints x)
{
    return (uint32_t)_mm256_movemask_ps((__m256)x);
}

INLINE ints safe_indexes(ints index, int count)
{
    return (ints)_mm256_min_epu32((__m256i)index, _mm256_set1_epi32(count - 1));
}

INLINE ints gather(const int32_t *list, ints index)
{
    return (ints)_mm256_i32gather_epi32(list, (__m256i)index, sizeof *list);
}

INLINE ints look_up(const int32_t *list, int count, ints index)
{
    if (count <= WIDTH)
        return (ints)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)list), (__m256i)index);
    return gather(list, safe_indexes(index, count));
}
