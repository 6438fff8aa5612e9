// One lane at a time.
#define KERNEL tb_scalar_kernel
#define WIDTH 1
#define OPERATIONS "backend/sampler/kernel/portable.inc"
#include "backend/sampler/kernel/kernel.inc"
