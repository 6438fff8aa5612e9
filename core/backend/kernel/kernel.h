// The loops that run over lanes, one for each instruction. They are written once, in this folder's .inc files, on the
// compiler's generic vectors, and compiled for each instruction set: a .c file sets the width and names the few
// primitives that differ. All must give the same bits, so none fuses a multiply with an add, and sums are grouped alike
// at any width. The sampler and the race call the kernels, which know of neither.
#ifndef TB_BACKEND_KERNEL_KERNEL_H
#define TB_BACKEND_KERNEL_KERNEL_H

#include "backend/kernel/instruction.h"
#include "backend/kernel/network.h"
#include "ir/features.h"
#include "math/tally.h"
#include "tenbin/runtime.h"

typedef struct tb_lanes {
    char *memory;
    int chunks; // under way; finished trials are moved past them
    tb_column trial, words[2];
    uint64_t seed_key;
    uint32_t stratum;       // exclusive-ored with every draw; 0 outside a lookahead
    const uint16_t *listed; // the lanes that tb_listed_kernel works on
    int listed_count;
} tb_lanes;

enum { TB_LIST_ROOM = TB_MOST_LANES + 8 };

typedef void tb_step(const tb_instruction *instruction, const tb_lanes *lanes);

typedef struct tb_kernel_table {
    tb_step *steps[TB_CODE_COUNT];

    void (*begin_trials)(const tb_lanes *lanes, uint32_t first); // fills in the trials' numbers and random words

    bool (*any)(const tb_lanes *lanes, tb_column truth);
    int (*to_bits)(const tb_lanes *lanes, tb_column truth, uint32_t *bits); // a word a chunk; gives how many are set

    // Lists the lanes where `truth` holds and gives their number, or -1 if whole vectors would be quicker than the
    // list.
    int (*list_if_few)(const tb_lanes *lanes, tb_column truth, uint16_t listed[TB_LIST_ROOM]);

    // Swaps the nth lane of `bits` in the first `kept` chunks with the nth in the rest, where there must be as many.
    void (*swap_lanes)(const tb_lanes *lanes, const uint32_t *bits, int kept, const tb_column *columns, int count);

    // Over the lanes where `given` holds. Values that are 0 or 1 are a column of integers, any others of doubles.
    tb_tally (*tally)(const tb_lanes *lanes, tb_column value, tb_column given);

    void (*to_features)(const tb_lanes *lanes, tb_column from, double scale, float *out);

    // out[i] = the sum of weights[k] * in[i - offsets[k]], in the order of k, for `count` rounded up to a chunk.
    void (*convolve)(double *out, const double *in, int count, const double *weights, const int *offsets, int terms);

    // The value network: two for play, and two for training. A descent takes TB_MINIBATCH examples.
    void (*sum_inputs)(const tb_scoring *network, const tb_positions *positions);
    void (*score)(const tb_scoring *network, const tb_positions *positions, float *scores);
    void (*predict)(const float *weights, int count, const int16_t *inputs, float *heads);
    void (*fit)(const tb_descent *descent, const tb_example *examples);
} tb_kernel_table;

extern const tb_kernel_table tb_scalar_kernel, tb_baseline_kernel, tb_avx2_kernel, tb_avx512_kernel;

// Has only `steps`, `any` and `to_bits`, which leave out the lanes that are not listed.
extern const tb_kernel_table tb_listed_kernel;

// For each byte, the positions of its set bits, lowest first.
extern const uint16_t tb_places_of_bits[256][8];

const tb_kernel_table *tb_kernel_table_of(tb_kernel kernel);

#endif
