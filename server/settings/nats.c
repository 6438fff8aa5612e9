// A password may hold commas and at signs. So the text is first cut where a comma is followed by a scheme, and each
// piece is then cut at the commas after its last at sign.
#include "settings/nats.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static const char plain[] = "nats://", secure[] = "tls://", blanks[] = " \t\r\n";

static const char *scheme_of(const char *url)
{
    if (strncmp(url, secure, strlen(secure)) == 0)
        return secure;
    return strncmp(url, plain, strlen(plain)) == 0 ? plain : NULL;
}

// Ends the piece, and gives the next or NULL.
static char *cut_piece(char *piece)
{
    for (char *comma = strchr(piece, ','); comma; comma = strchr(comma + 1, ',')) {
        char *next = comma + 1 + strspn(comma + 1, blanks);
        if (scheme_of(next)) {
            *comma = '\0';
            return next;
        }
    }
    return NULL;
}

static bool is_address(const char *address)
{
    const char *bracket = address[0] == '[' ? strchr(address, ']') : NULL;
    const char *rest = bracket ? bracket + 1 : address + strcspn(address, ":/");
    if (*rest != ':')
        return !*rest;
    size_t digits = strspn(rest + 1, "0123456789");
    return (!rest[1 + digits] || (digits && rest[1 + digits] == '/')) && strtol(rest + 1, NULL, 10) <= UINT16_MAX;
}

// `login` is the USER:PASSWORD@ of the piece before, which holds for one that has none.
static bool add_piece(tb_nats_servers *servers, char *piece, const char **login, tb_arena *arena)
{
    const char *scheme = scheme_of(piece);
    if (!scheme)
        return false;
    char *rest = piece + strlen(scheme), *at = strrchr(rest, '@');
    if (at) {
        *login = tb_copy_text(arena, rest, (size_t)(at + 1 - rest));
        rest = at + 1;
    }
    int before = servers->count;
    for (char *address = strsep(&rest, ", \t\r\n"); address; address = strsep(&rest, ", \t\r\n")) {
        if (!is_address(address))
            return false;
        if (*address)
            *TB_PUSH(arena, servers->urls, servers->count) = tb_format(arena, "%s%s%s", scheme, *login, address);
    }
    return servers->count > before;
}

bool tb_read_nats_servers(const char *text, const char *source, tb_arena *arena, tb_nats_servers *servers,
                          tb_error *error)
{
    *servers = (tb_nats_servers){.needs_tls = scheme_of(text) == secure};
    const char *login = "";
    for (char *piece = tb_format(arena, "%s", text), *next = NULL; piece; piece = next) {
        next = cut_piece(piece);
        if (scheme_of(piece) != scheme_of(text))
            return tb_fail(error, "usage", source,
                           "a list that mixes tls:// and nats:// could send the password in clear; use tls:// for all");
        if (!add_piece(servers, piece, &login, arena))
            return tb_fail(error, "usage", source,
                           "expected a URL such as nats://USER:PASSWORD@HOST:4222, or several with commas between");
    }
    return true;
}
