// 512-bit vectors. The build turns AVX-512 on for this file alone, and only on x86-64.
#define KERNEL tb_avx512_kernel
#define WIDTH 16
#define PRIMITIVES "backend/kernel/avx512.inc"
#include "backend/kernel/kernel.inc"
