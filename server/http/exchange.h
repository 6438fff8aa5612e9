// One request and its reply, as a route's handler sees them.
//
// A handler leaves a reply or an error, or else names the next handler with tb_exchange_defer or tb_exchange_wait. The
// first runs on an HTTP thread, where nothing may block, unless its route says otherwise.
#ifndef TB_HTTP_EXCHANGE_H
#define TB_HTTP_EXCHANGE_H

#include "http/server.h"

typedef struct tb_exchange tb_exchange;
typedef void tb_handler(tb_exchange *exchange);

enum { TB_MOST_HEADERS = 8, TB_LONGEST_WAIT = 300 };

// The largest body that is read on an HTTP thread, since parsing cannot be interrupted.
enum { TB_MOST_BYTES_IN_PLACE = 16 * 1024 };

struct tb_exchange {
    tb_server *server;
    struct MHD_Connection *connection;
    tb_arena *arena;     // lasts as long as the exchange
    const char *subject; // what the route's wildcard stood for
    tb_buffer body;
    void *state;         // the handlers' own
    tb_handler *release; // if set, is called as the exchange ends, however it does

    int status;
    const char *content_type;
    tb_buffer reply;
    tb_error error; // once filled, the reply is this problem; a stream that has begun is broken off

    // If set, whatever a handler leaves in `reply` is sent before the next handler runs, and is then emptied.
    bool streams;

    // The rest belongs to the HTTP layer.
    tb_handler *handler; // the next to run
    tb_lane lane;        // and where
    bool waits, has_replied;
    size_t sent; // of `reply`, in a stream
    const char *method, *path, *route, *allow, *if_too_large;
    tb_role role;
    const char *headers[TB_MOST_HEADERS][2];
    int header_count;
    tb_work work;
    tb_waiter waiter;
    double began_at, deferred_at;
};

// NULL if the request has no such header, or query parameter. A parameter with no value is "".
const char *tb_exchange_header(const tb_exchange *exchange, const char *name);
const char *tb_exchange_parameter(const tb_exchange *exchange, const char *name);

// Fails unless every query parameter is among `known`, which ends with NULL.
bool tb_exchange_takes(tb_exchange *exchange, const char *const *known);

// `fallback` if the parameter is absent, and also after failing because it is not a number in the range.
double tb_exchange_number(tb_exchange *exchange, const char *name, double low, double high, double fallback);
int64_t tb_exchange_whole(tb_exchange *exchange, const char *name, int64_t low, int64_t high, int64_t fallback);

// By ?format=, or else by Accept. NULL after failing.
const tb_answer_format *tb_exchange_format(tb_exchange *exchange);

// The body as JSON in the exchange's arena, or NULL after failing.
const tb_value *tb_exchange_json(tb_exchange *exchange);

// Both texts must last as long as the exchange. Such headers are not sent with a problem, except Retry-After.
void tb_exchange_add_header(tb_exchange *exchange, const char *name, const char *value);
void tb_exchange_reply(tb_exchange *exchange, const tb_value *json);

// Whether an If-Match or If-None-Match header, which may be NULL, lists the tag or is "*".
bool tb_etag_is_listed(const char *header, const char *etag);

// Sends the tag, and makes the reply a 304 if the client has it. Returns whether a JSON body is to follow.
bool tb_offer_etag(tb_exchange *exchange, const char *etag);

// The reasons for which any exchange may be given up.
void tb_fail_client_closed(tb_error *error);
void tb_fail_shutting_down(tb_error *error);
void tb_fail_full_line(tb_error *error);

// Has `handler` run in that lane once the present one returns.
void tb_exchange_defer(tb_exchange *exchange, tb_lane lane, tb_handler *handler);

// Call the first before looking at the store, and the second if what is wanted is not there yet. The handler runs in
// the storage lane when the topic is notified (notifier.h), or within a tenth of a second after `until`, a time by
// tb_now.
void tb_exchange_watch(tb_exchange *exchange, const char *topic);
void tb_exchange_wait(tb_exchange *exchange, double until, tb_handler *handler);

// For the HTTP layer: runs the next handler elsewhere, with the connection suspended until there is something to send.
// False, with the error filled, if the server is stopping.
bool tb_exchange_hand_over(tb_exchange *exchange);
void tb_exchange_run(tb_exchange *exchange);

#endif
