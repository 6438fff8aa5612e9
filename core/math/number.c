// The C library picks its exp, log and pow by processor, and they differ in the last bit. SLEEF's `cinz` ones do not.
#include "math/number.h"

#include <sleef.h>

double tb_power(double base, double exponent)
{
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

double tb_exponential(double x)
{
    return Sleef_cinz_expd1_u10purec(x);
}

double tb_logarithm(double x)
{
    return Sleef_cinz_logd1_u10purec(x);
}
