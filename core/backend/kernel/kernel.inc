// The table named KERNEL, on vectors of WIDTH lanes.
#include "backend/kernel/vector.inc"

#include "backend/kernel/arithmetic.inc"
#include "backend/kernel/indexing.inc"

#include "backend/kernel/draws.inc"
#include "backend/kernel/features.inc"
#include "backend/kernel/steps.inc"
#include "backend/kernel/sums.inc"
#include "backend/kernel/swaps.inc"
#include "backend/kernel/tables.inc"

#include "backend/kernel/network.inc"

const tb_kernel_table KERNEL = {
    .steps = STEPS,
    .begin_trials = begin_trials,
    .any = any,
    .to_bits = to_bits,
    .list_if_few = list_if_few,
    .swap_lanes = swap_lanes,
    .tally = tally,
    .to_features = to_features,
    .convolve = convolve,
    .sum_inputs = sum_inputs,
    .score = score,
    .predict = predict,
    .fit = fit,
};
