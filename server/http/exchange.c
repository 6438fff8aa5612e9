#include "http/exchange.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "json/json.h"

const char *tb_exchange_header(const tb_exchange *exchange, const char *name)
{
    const char *value = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
    return value && strstr(value, TB_MARK) ? tb_without_marks(tb_format(exchange->arena, "%s", value)) : value;
}

const char *tb_exchange_parameter(const tb_exchange *exchange, const char *name)
{
    const char *value = NULL;
    if (MHD_lookup_connection_value_n(exchange->connection, MHD_GET_ARGUMENT_KIND, name, strlen(name), &value, NULL) !=
        MHD_YES)
        return NULL;
    return value ? value : "";
}

typedef struct known_parameters {
    tb_exchange *exchange;
    const char *const *names;
} known_parameters;

static enum MHD_Result check_parameter(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind, (void)value;
    const known_parameters *known = context;
    const char *list = "";
    for (const char *const *each = known->names; *each; each++)
        if (strcmp(*each, name) == 0)
            return MHD_YES;
    for (const char *const *each = known->names; *each; each++)
        list = tb_format(known->exchange->arena, "%s%s'%s'", list, *list ? ", " : "", *each);
    if (*name)
        tb_fail(&known->exchange->error, "unknown_name", "", "no query parameter '%.40s'; this route takes %s", name,
                *list ? list : TB_PHRASE("none"));
    return *name ? MHD_NO : MHD_YES;
}

bool tb_exchange_takes(tb_exchange *exchange, const char *const *known)
{
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, check_parameter,
                              &(known_parameters){exchange, known});
    return !tb_failed(&exchange->error);
}

static double read_number(tb_exchange *exchange, const char *name, const double *range, double fallback, bool whole)
{
    const char *text = tb_exchange_parameter(exchange, name);
    double number = fallback;
    if (!text || (tb_spells_number(text, &number) && number >= range[0] && number <= range[1] &&
                  (!whole || number == floor(number))))
        return number;
    tb_fail(&exchange->error, "invalid_value", name,
            whole ? "expected a whole number from %.16g to %.16g, not '%.40s'"
                  : "expected a number from %.16g to %.16g, not '%.40s'",
            range[0], range[1], text);
    return fallback;
}

double tb_exchange_number(tb_exchange *exchange, const char *name, double low, double high, double fallback)
{
    return read_number(exchange, name, (double[]){low, high}, fallback, false);
}

int64_t tb_exchange_whole(tb_exchange *exchange, const char *name, int64_t low, int64_t high, int64_t fallback)
{
    double number = read_number(exchange, name, (double[]){(double)low, fmin((double)high, 0x1p53)}, NAN, true);
    return isnan(number) ? fallback : (int64_t)number;
}

const tb_answer_format *tb_exchange_format(tb_exchange *exchange)
{
    const char *name = tb_exchange_parameter(exchange, "format");
    if (name)
        return tb_format_named(name, &exchange->error);
    const tb_answer_format *format = tb_format_accepted(tb_exchange_header(exchange, "Accept"));
    if (!format)
        tb_fail(&exchange->error, "not_acceptable", "",
                "the Accept header rules out every format; accept application/json, text/csv or text/plain");
    return format;
}

const tb_value *tb_exchange_json(tb_exchange *exchange)
{
    return tb_json_parse(exchange->body.bytes, exchange->body.length, exchange->arena, &exchange->error);
}

void tb_exchange_add_header(tb_exchange *exchange, const char *name, const char *value)
{
    if (exchange->header_count == TB_MOST_HEADERS)
        return;
    exchange->headers[exchange->header_count][0] = name;
    exchange->headers[exchange->header_count++][1] = value;
}

void tb_exchange_reply(tb_exchange *exchange, const tb_value *json)
{
    exchange->content_type = "application/json";
    tb_json_write(&exchange->reply, json);
    tb_buffer_print(&exchange->reply, "\n");
}

void tb_fail_client_closed(tb_error *error)
{
    tb_fail(error, "client_closed", "", "the client closed its side of the connection; keep it open for the answer");
}

void tb_fail_shutting_down(tb_error *error)
{
    tb_fail(error, "shutting_down", "", "the server is stopping; send the request again once it is back");
}

void tb_fail_full_line(tb_error *error)
{
    tb_fail(error, "too_many_requests", "",
            "too many requests are waiting to be computed; send fewer at once, and try this one again");
}

// A proxy that compresses a reply marks its tag as weak, with W/. The tag still names the same version.
bool tb_etag_is_listed(const char *header, const char *etag)
{
    return header && (strcmp(header, "*") == 0 || strstr(header, etag));
}

bool tb_offer_etag(tb_exchange *exchange, const char *etag)
{
    tb_exchange_add_header(exchange, "ETag", tb_copy_text(exchange->arena, etag, strlen(etag)));
    tb_exchange_add_header(exchange, "Cache-Control", "no-cache");
    bool has_it = tb_etag_is_listed(tb_exchange_header(exchange, "If-None-Match"), etag);
    if (has_it)
        exchange->status = MHD_HTTP_NOT_MODIFIED;
    else
        exchange->content_type = "application/json";
    return !has_it;
}
