#include "model/schema.h"

#include <string.h>

bool tb_is_listed(const char *const *keys, const char *key)
{
    for (; key && *keys; keys++)
        if (strcmp(*keys, key) == 0)
            return true;
    return false;
}
