// The 128-bit vectors that every 64-bit processor has: SSE2 or NEON.
#define KERNEL tb_baseline_kernel
#define WIDTH 4
#define OPERATIONS "kernel/portable.inc"
#include "kernel/kernel.inc"
