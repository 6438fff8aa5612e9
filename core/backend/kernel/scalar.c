// One lane at a time.
#define KERNEL tb_scalar_kernel
#define WIDTH 1
#define PRIMITIVES "backend/kernel/portable.inc"
#include "backend/kernel/kernel.inc"
