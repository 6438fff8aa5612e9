// 256-bit vectors. The build turns AVX2 on for this file alone, and only on x86-64.
#define KERNEL tb_avx2_kernel
#define WIDTH 8
#define PRIMITIVES "backend/kernel/avx2.inc"
#include "backend/kernel/kernel.inc"
