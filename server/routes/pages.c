// The dashboard's files. They hold no data, so they need no key; the page asks for one when the API does.
#include <string.h>

#include "base/fail.h"
#include "embedded.h"
#include "routes/routes.h"

static const char policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                             "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static void serve_file(tb_exchange *exchange, const char *name, const char *content_type)
{
    const tb_embedded_file *file = tb_dashboard_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name) {
        tb_fail(&exchange->error, "not_found", "",
                "this server was built without the dashboard; build it with -DTENBIN_DASHBOARD=ON, or see "
                "/openapi.yaml for the API");
        return;
    }
    tb_exchange_add_header(exchange, "Content-Security-Policy", policy);
    tb_exchange_add_header(exchange, "Referrer-Policy", "same-origin");
    if (!tb_offer_etag(exchange, file->etag))
        return;
    exchange->content_type = content_type;
    tb_buffer_write(&exchange->reply, file->bytes, file->length);
}

static void serve_page(tb_exchange *exchange)
{
    serve_file(exchange, "index.html", "text/html; charset=utf-8");
}

static void serve_script(tb_exchange *exchange)
{
    serve_file(exchange, "main.js", "text/javascript; charset=utf-8");
}

static void serve_styles(tb_exchange *exchange)
{
    serve_file(exchange, "main.css", "text/css; charset=utf-8");
}

static void serve_licenses(tb_exchange *exchange)
{
    serve_file(exchange, "licenses.txt", "text/plain; charset=utf-8");
}

const tb_route tb_page_routes[] = {
    {"GET", "/", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_page},
    {"GET", "/main.js", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_script},
    {"GET", "/main.css", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_styles},
    {"GET", "/licenses.txt", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_licenses},
    {0},
};
