// Which kernels this processor can run.
#include "kernel/kernel.h"

bool tb_kernel_available(tb_kernel kernel)
{
#ifdef __x86_64__
    if (kernel == TB_KERNEL_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
    return kernel == TB_KERNEL_SCALAR || kernel == TB_KERNEL_BASELINE;
}

tb_kernel tb_kernel_best(void)
{
    return tb_kernel_available(TB_KERNEL_AVX2) ? TB_KERNEL_AVX2 : TB_KERNEL_BASELINE;
}

const char *tb_kernel_name(tb_kernel kernel)
{
    return kernel == TB_KERNEL_SCALAR ? "scalar" : kernel == TB_KERNEL_AVX2 ? "avx2" : "baseline";
}

const tb_kernel_table *tb_kernel_table_of(tb_kernel kernel)
{
#ifdef __x86_64__
    if (kernel == TB_KERNEL_AVX2 && tb_kernel_available(kernel))
        return &tb_avx2_kernel;
#endif
    return kernel == TB_KERNEL_SCALAR ? &tb_scalar_kernel : &tb_baseline_kernel;
}

tb_runtime tb_runtime_defaults(void)
{
    return (tb_runtime){.kernel = tb_kernel_best(), .threads = 1};
}
