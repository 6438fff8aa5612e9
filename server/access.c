#include "access.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"

bool tb_read_address(const char *host, size_t length, int port, tb_address *address)
{
    char name[INET6_ADDRSTRLEN + 2] = "";
    if (length < 2 || length >= sizeof name)
        return false;
    memcpy(name, host, length);
    if (name[0] == '[' && name[length - 1] == ']') {
        name[length - 1] = '\0';
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
        return inet_pton(AF_INET6, name + 1, &address->v6.sin6_addr) == 1;
    }
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    return inet_pton(AF_INET, tb_same_name(name, "localhost") ? "127.0.0.1" : name, &address->v4.sin_addr) == 1;
}

bool tb_is_loopback(const tb_address *address)
{
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static bool is_loopback_host(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    tb_address address;
    return tb_read_address(host, has_port ? (size_t)(colon - host) : strlen(host), 0, &address) &&
           tb_is_loopback(&address);
}

// Behind a proxy that ends TLS, the server's own pages come from https.
static bool is_own_origin(const tb_settings *settings, const char *origin, const char *host)
{
    const char *scheme = settings->keys && strncmp(origin, "https", strlen("https")) == 0 ? "https://" : "http://";
    return host && strncmp(origin, scheme, strlen(scheme)) == 0 && tb_same_name(origin + strlen(scheme), host);
}

bool tb_origin_is_listed(const tb_settings *settings, const char *origin)
{
    for (int i = 0; origin && i < settings->origin_count; i++)
        if (tb_same_name(origin, settings->origins[i]))
            return true;
    return false;
}

bool tb_access_check(const tb_settings *settings, const char *host, const char *origin, tb_error *error)
{
    if (!settings->keys && host && !is_loopback_host(host))
        return tb_fail(error, "forbidden_host", "",
                       "the Host header is not a loopback name; call the server as localhost, 127.0.0.1 or [::1]");
    if (origin && !is_own_origin(settings, origin, host) && !tb_origin_is_listed(settings, origin))
        return tb_fail(error, "forbidden_origin", "",
                       "requests from this Origin are refused; start the server with --allow-origin URL to allow one");
    return true;
}
