// Addresses and sockets.
#ifndef TB_SYSTEM_NETWORK_H
#define TB_SYSTEM_NETWORK_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>

typedef union tb_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} tb_address;

// From the first `length` bytes of `host`: localhost, 1.2.3.4 or [::1].
bool tb_read_address(const char *host, size_t length, int port, tb_address *address);
bool tb_is_loopback(const tb_address *address);

// A client that has only closed its sending side looks the same.
bool tb_has_hung_up(int socket);

#endif
