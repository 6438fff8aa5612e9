// One lane at a time.
#define KERNEL tb_scalar_kernel
#define WIDTH 1
#define OPERATIONS "kernel/portable.inc"
#include "kernel/kernel.inc"
