// Mixes the bits of a word, for hash keys.
#ifndef TB_MATH_MIX_H
#define TB_MATH_MIX_H

#include "math/random.h"

// SplitMix64's finaliser, which is all that tb_derive does for the one part that adds nothing to the name.
static inline uint64_t tb_mix_bits(uint64_t bits)
{
    return tb_derive(bits, UINT64_MAX);
}

#endif
