// One lane at a time.
#define KERNEL tb_scalar_kernel
#define WIDTH 1
#include "kernel/kernel.inc"
