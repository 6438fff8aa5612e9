// The 128-bit vectors that every 64-bit processor has: SSE2 or NEON.
#define KERNEL tb_baseline_kernel
#define WIDTH 4
#define PRIMITIVES "backend/kernel/portable.inc"
#include "backend/kernel/kernel.inc"
