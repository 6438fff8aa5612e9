// The operations for which compilers do not find the best instruction themselves, in plain C. This file defines their
// meaning; avx2.inc and avx512.inc give the same ones faster. They differ only for an index or a whole number that is
// out of range, as in a branch not taken, so no result may depend on one.

// `mask` is all ones or all zeros in each lane, as a comparison gives.
INLINE ints blend(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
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
    return (reals)((mask & (longs)yes) | (~mask & (longs)no));
}

INLINE ints least(ints x, ints y)
{
    return blend(x < y, x, y);
}

INLINE ints most(ints x, ints y)
{
    return blend(x > y, x, y);
}

INLINE reals least_reals(reals x, reals y)
{
    return blend_reals((longs)(x < y), x, y);
}

INLINE reals most_reals(reals x, reals y)
{
    return blend_reals((longs)(x > y), x, y);
}

INLINE reals widen(halves x)
{
    return __builtin_convertvector(x, reals);
}

INLINE halves narrow(reals x)
{
    return __builtin_convertvector(keep((longs)(magnitude(x) <= 0x1p31), least_reals(x, all_reals(INT32_MAX))), halves);
}

INLINE longs wide_mask(halves truth)
{
    return (longs)(widen(truth) != 0);
}

INLINE reals round_down(reals x)
{
    // Adding 2^52 leaves no room for a fraction, so it rounds to the nearest whole number.
    reals large = (reals)(((longs)x & INT64_MIN) | (longs)all_reals(0x1p52)), nearest = (x + large) - large;
    return blend_reals((longs)(magnitude(x) < 0x1p52), nearest - keep((longs)(nearest > x), all_reals(1)), x);
}

// A bit for each lane that is negative.
INLINE uint32_t sign_bits(ints x)
{
    uint32_t bits = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        bits |= (uint32_t)x[lane] >> 31 << lane;
    return bits;
}

// See tb_safe_index.
INLINE ints safe_indexes(ints index, int count)
{
    return index & (ints)((words)index < (uint32_t)count);
}

INLINE ints gather(const int32_t *list, ints index)
{
    for (int lane = 0; lane < WIDTH; lane++)
        index[lane] = list[index[lane]];
    return index;
}

// The list can be read for a whole vector.
INLINE ints look_up(const int32_t *list, int count, ints index)
{
    return gather(list, safe_indexes(index, count));
}
