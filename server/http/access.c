#include "http/access.h"

#include <string.h>

#include "base/fail.h"
#include "base/text.h"

static bool is_loopback_host(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    tb_address address;
    return tb_read_address(host, has_port ? (size_t)(colon - host) : strlen(host), 0, &address) &&
           tb_is_loopback(&address);
}

// Behind a proxy that ends TLS, the server's own pages come from https.
static bool is_own_origin(const tb_configuration *settings, const char *origin, const char *host)
{
    const char *scheme = settings->keys && strncmp(origin, "https", strlen("https")) == 0 ? "https://" : "http://";
    return host && strncmp(origin, scheme, strlen(scheme)) == 0 && tb_same_name(origin + strlen(scheme), host);
}

bool tb_origin_is_listed(const tb_configuration *settings, const char *origin)
{
    for (int i = 0; origin && i < settings->origin_count; i++)
        if (tb_same_name(origin, settings->origins[i]))
            return true;
    return false;
}

bool tb_access_check(const tb_configuration *settings, const char *host, const char *origin, tb_error *error)
{
    if (!settings->keys && host && !is_loopback_host(host))
        return tb_fail(error, "forbidden_host", "",
                       "the Host header is not a loopback name; call the server as localhost, 127.0.0.1 or [::1]");
    if (origin && !is_own_origin(settings, origin, host) && !tb_origin_is_listed(settings, origin))
        return tb_fail(error, "forbidden_origin", "",
                       "requests from this Origin are refused; start the server with --allow-origin URL to allow one");
    return true;
}
