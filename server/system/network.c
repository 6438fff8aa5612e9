#include "system/network.h"

#include <arpa/inet.h>
#include <poll.h>
#include <string.h>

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

bool tb_has_hung_up(int socket)
{
    struct pollfd watch = {.fd = socket, .events = POLLRDHUP};
    return poll(&watch, 1, 0) > 0;
}
