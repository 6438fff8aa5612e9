#include "tenbin/version.h"

#include "model/model.h"

const char *tb_library_version(void)
{
    return TB_LIBRARY_VERSION;
}

int tb_sampler_version(void)
{
    return TB_SAMPLER_VERSION;
}
