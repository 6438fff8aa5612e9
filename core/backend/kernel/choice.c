// Which kernels this processor can run.
#include "backend/kernel/kernel.h"

bool tb_kernel_available(tb_kernel kernel)
{
#ifdef __x86_64__
    if (kernel == TB_KERNEL_AVX2)
        return __builtin_cpu_supports("avx2");
    // Processors from before VBMI slow their clocks for 512-bit vectors.
    if (kernel == TB_KERNEL_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi");
#endif
    return kernel == TB_KERNEL_SCALAR || kernel == TB_KERNEL_BASELINE;
}

tb_kernel tb_kernel_best(void)
{
    tb_kernel kernel = TB_KERNEL_AVX512;
    while (!tb_kernel_available(kernel))
        kernel--;
    return kernel;
}

const char *tb_kernel_name(tb_kernel kernel)
{
    static const char *const names[] = {"scalar", "baseline", "avx2", "avx512"};
    return names[kernel <= TB_KERNEL_AVX512 ? kernel : TB_KERNEL_BASELINE];
}

const tb_kernel_table *tb_kernel_table_of(tb_kernel kernel)
{
#ifdef __x86_64__
    if (kernel >= TB_KERNEL_AVX2 && tb_kernel_available(kernel))
        return kernel == TB_KERNEL_AVX2 ? &tb_avx2_kernel : &tb_avx512_kernel;
#endif
    return kernel == TB_KERNEL_SCALAR ? &tb_scalar_kernel : &tb_baseline_kernel;
}

tb_runtime tb_runtime_defaults(void)
{
    return (tb_runtime){.kernel = tb_kernel_best(), .threads = 1};
}
