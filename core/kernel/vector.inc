// Vectors of WIDTH integers, and of half as many doubles. Only this file knows of instruction sets, and only where the
// compilers do not find the instruction themselves.
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "math/number.h"
#include "math/random.h"

#if WIDTH == 8
#include <immintrin.h>
#endif

#define REAL_WIDTH ((WIDTH + 1) / 2)
#define VECTOR(type, lanes) type __attribute__((vector_size((lanes) * sizeof(type)), may_alias))
#define INLINE static inline __attribute__((always_inline))

typedef VECTOR(int32_t, WIDTH) ints;
typedef VECTOR(uint32_t, WIDTH) words; // these wrap, as the lanes that are masked off may need to
typedef VECTOR(double, REAL_WIDTH) reals;
typedef VECTOR(int64_t, REAL_WIDTH) longs;
typedef VECTOR(int32_t, REAL_WIDTH) halves; // the integers of the lanes in one vector of doubles

enum { INT_VECTORS = TB_CHUNK / WIDTH, REAL_VECTORS = TB_CHUNK / REAL_WIDTH };

// `mask` is all ones or all zeros in each lane, as a comparison gives.
INLINE ints blend(ints mask, ints yes, ints no)
{
#if WIDTH == 8
    return (ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}

INLINE reals blend_reals(longs mask, reals yes, reals no)
{
#if WIDTH == 8
    return _mm256_blendv_pd(no, yes, (reals)mask);
#else
    return (reals)((mask & (longs)yes) | (~mask & (longs)no));
#endif
}

INLINE reals keep(longs mask, reals x)
{
    return (reals)(mask & (longs)x);
}

INLINE ints least(ints x, ints y)
{
#if WIDTH == 8
    return (ints)_mm256_min_epi32((__m256i)x, (__m256i)y);
#else
    return blend(x < y, x, y);
#endif
}

INLINE ints most(ints x, ints y)
{
#if WIDTH == 8
    return (ints)_mm256_max_epi32((__m256i)x, (__m256i)y);
#else
    return blend(x > y, x, y);
#endif
}

INLINE reals least_reals(reals x, reals y)
{
#if WIDTH == 8
    return _mm256_min_pd(x, y);
#else
    return blend_reals((longs)(x < y), x, y);
#endif
}

INLINE reals most_reals(reals x, reals y)
{
#if WIDTH == 8
    return _mm256_max_pd(x, y);
#else
    return blend_reals((longs)(x > y), x, y);
#endif
}

INLINE reals all_reals(double value)
{
    return value - (reals){0};
}

INLINE reals magnitude(reals x)
{
    return (reals)((longs)x & INT64_MAX);
}

INLINE reals widen(halves x)
{
#if WIDTH == 8
    return _mm256_cvtepi32_pd((__m128i)x);
#else
    return __builtin_convertvector(x, reals);
#endif
}

INLINE halves narrow(reals x)
{
#if WIDTH == 8
    return (halves)_mm256_cvttpd_epi32(x);
#else
    return __builtin_convertvector(keep((longs)(magnitude(x) <= 0x1p31), least_reals(x, all_reals(INT32_MAX))), halves);
#endif
}

INLINE longs wide_mask(halves truth)
{
#if WIDTH == 8
    return (longs)_mm256_cvtepi32_epi64((__m128i)-truth);
#else
    return (longs)(widen(truth) != 0);
#endif
}

INLINE halves truth_of(longs mask)
{
    return narrow(keep(mask, all_reals(1)));
}

INLINE reals round_down(reals x)
{
#if WIDTH == 8
    return _mm256_floor_pd(x);
#else
    // Adding 2^52 leaves no room for a fraction, so it rounds to the nearest whole number.
    reals large = (reals)(((longs)x & INT64_MIN) | (longs)all_reals(0x1p52)), nearest = (x + large) - large;
    return blend_reals((longs)(magnitude(x) < 0x1p52), nearest - keep((longs)(nearest > x), all_reals(1)), x);
#endif
}

// A bit for each lane that is negative.
INLINE uint32_t sign_bits(ints x)
{
#if WIDTH == 8
    return (uint32_t)_mm256_movemask_ps((__m256)x);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        bits |= (uint32_t)x[lane] >> 31 << lane;
    return bits;
#endif
}

// See tb_safe_index.
INLINE ints safe_indexes(ints index, int count)
{
#if WIDTH == 8
    return (ints)_mm256_min_epu32((__m256i)index, _mm256_set1_epi32(count - 1));
#else
    return index & (ints)((words)index < (uint32_t)count);
#endif
}

INLINE ints gather(const int32_t *list, ints index)
{
#if WIDTH == 8
    return (ints)_mm256_i32gather_epi32(list, (__m256i)index, sizeof *list);
#else
    for (int lane = 0; lane < WIDTH; lane++)
        index[lane] = list[index[lane]];
    return index;
#endif
}

// The list can be read for eight entries.
INLINE ints look_up(const int32_t *list, int count, ints index)
{
#if WIDTH == 8
    if (count <= WIDTH)
        return (ints)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)list), (__m256i)index);
#endif
    return gather(list, safe_indexes(index, count));
}

// A rotation by whole bytes is one shuffle instead of two shifts and an or.
INLINE words rotate(words x, int bits)
{
#if WIDTH == 8
    if (bits % 8 == 0) {
        words bytes = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};
        return (words)_mm256_shuffle_epi8((__m256i)x, (__m256i)TB_ROTATE(bytes, bits));
    }
#endif
    return TB_ROTATE(x, bits);
}

// Where an instruction is in each of its columns. Whatever a loop does not use, the compiler leaves out.
typedef struct cursor {
    char *out;
    const char *in[TB_INPUTS];
    size_t out_step, steps[TB_INPUTS];
    int chunk, chunks;
} cursor;

INLINE cursor begin(const tb_instruction *instruction, const tb_lanes *lanes)
{
    cursor at = {lanes->memory + instruction->out.offset, .out_step = instruction->out.step, .chunks = lanes->chunks};
#pragma GCC unroll 8
    for (int i = 0; i < TB_INPUTS; i++) {
        at.in[i] = lanes->memory + instruction->in[i].offset;
        at.steps[i] = instruction->in[i].step;
    }
    return at;
}

INLINE void advance(cursor *at)
{
    at->chunk++;
    at->out += at->out_step;
#pragma GCC unroll 8
    for (int i = 0; i < TB_INPUTS; i++)
        at->in[i] += at->steps[i];
}

#define EACH_CHUNK for (cursor at = begin(instruction, lanes); at.chunk < at.chunks; advance(&at))
#define EACH_VECTOR(count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++)
#define IN(type, input) (((const type *)at.in[input])[i])
#define OUT(type) (((type *)at.out)[i])
#define STEP(name) static void name(const tb_instruction *instruction, const tb_lanes *lanes)
