// Vectors of WIDTH integers, and of half as many doubles. Only the file named by PRIMITIVES knows of instruction sets.
#include <math.h>
#include <string.h>

#include "backend/kernel/kernel.h"
#include "math/number.h"
#include "math/random.h"

#define REAL_WIDTH ((WIDTH + 1) / 2)
#define VECTOR(type, lanes) type __attribute__((vector_size((lanes) * sizeof(type)), may_alias))
#define INLINE static inline __attribute__((always_inline))

typedef VECTOR(int32_t, WIDTH) ints;
typedef VECTOR(uint32_t, WIDTH) words; // these wrap, as the lanes that are masked off may need to
typedef VECTOR(double, REAL_WIDTH) reals;
typedef VECTOR(int64_t, REAL_WIDTH) longs;
typedef VECTOR(int32_t, REAL_WIDTH) halves; // the integers of the lanes in one vector of doubles

// The listed kernel takes each of its lanes as a chunk.
#ifdef LISTED
enum { CHUNK = 1 };
#else
enum { CHUNK = TB_CHUNK };
#endif

enum { INT_VECTORS = CHUNK / WIDTH, REAL_VECTORS = CHUNK / REAL_WIDTH };

INLINE reals keep(longs mask, reals x)
{
    return (reals)(mask & (longs)x);
}

INLINE reals all_reals(double value)
{
    return value - (reals){0};
}

INLINE reals magnitude(reals x)
{
    return (reals)((longs)x & INT64_MAX);
}

#include PRIMITIVES

INLINE halves truth_of(longs mask)
{
    return narrow(keep(mask, all_reals(1)));
}

// Where an instruction is in each of its columns. Whatever a loop does not use, the compiler leaves out.
typedef struct cursor {
    char *out;
    const char *in[TB_OPERANDS];
    size_t out_step, steps[TB_OPERANDS];
    int chunk, chunks;
} cursor;

INLINE cursor begin(const tb_instruction *instruction, const tb_lanes *lanes)
{
    cursor at = {lanes->memory + instruction->out.offset, .out_step = instruction->out.step, .chunks = lanes->chunks};
#pragma GCC unroll 8
    for (int i = 0; i < TB_OPERANDS; i++) {
        at.in[i] = lanes->memory + instruction->in[i].offset;
        at.steps[i] = instruction->in[i].step;
    }
    return at;
}

#ifdef LISTED
INLINE cursor at_lane(cursor at, int lane)
{
    at.chunk = lane;
    at.chunks = 1;
    at.out += (size_t)lane * (at.out_step / TB_CHUNK);
#pragma GCC unroll 8
    for (int i = 0; i < TB_OPERANDS; i++)
        at.in[i] += (size_t)lane * (at.steps[i] / TB_CHUNK);
    return at;
}

#define EACH_CHUNK                                                                                 \
    for (struct {                                                                                  \
             cursor start;                                                                         \
             const uint16_t *lane, *end;                                                           \
         } walk = {begin(instruction, lanes), lanes->listed, lanes->listed + lanes->listed_count}; \
         walk.lane < walk.end; walk.lane++)                                                        \
        for (cursor at = at_lane(walk.start, *walk.lane); at.chunks; at.chunks = 0)
#else
INLINE void advance(cursor *at)
{
    at->chunk++;
    at->out += at->out_step;
#pragma GCC unroll 8
    for (int i = 0; i < TB_OPERANDS; i++)
        at->in[i] += at->steps[i];
}

#define EACH_CHUNK for (cursor at = begin(instruction, lanes); at.chunk < at.chunks; advance(&at))
#endif

#define EACH_VECTOR(count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++)
#define IN(type, input) (((const type *)at.in[input])[i])
#define OUT(type) (((type *)at.out)[i])
#define STEP(name) static void name(const tb_instruction *instruction, const tb_lanes *lanes)
