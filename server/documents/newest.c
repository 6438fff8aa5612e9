#include "documents/newest.h"

#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "documents/document.h"

const char *tb_document_topic(tb_document_kind kind, const char *name, tb_arena *arena)
{
    return tb_format(arena, "%s %s", tb_document_noun(kind), name);
}

// In this order, so that nobody is woken to find the old version.
void tb_document_changed(tb_server *server, tb_document_kind kind, const char *name)
{
    tb_arena *arena = tb_arena_new();
    if (kind == TB_VALUES)
        tb_value_cache_drop(server->values, name);
    tb_news_tell(server->news, tb_document_topic(kind, name, arena));
    tb_arena_free(arena);
}

const tb_document *tb_load_document(tb_database *database, tb_document_kind kind, const char *name, int64_t version,
                                    tb_arena *arena, tb_error *error)
{
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, error);
    const tb_document *document = tb_find_document(transaction, kind, name, version, arena);
    return tb_commit(transaction) ? document : NULL;
}

static tb_snapshot take_snapshot(const tb_document *document, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_buffer reply = {0};
    tb_buffer_print(&reply, "{");
    tb_write_document(&reply, document, arena);
    tb_buffer_print(&reply, "}\n");
    if (reply.state != TB_BUFFER_SOUND)
        tb_fail(error, "busy", "", "there is no memory to spare for these values; try again");
    tb_snapshot snapshot = {
        .arena = arena,
        .name = tb_format(arena, "%s", document->name),
        .etag = tb_document_etag(document, arena),
        .version = document->version,
        .reply = tb_copy_text(arena, tb_buffer_text(&reply), reply.length),
        .reply_length = reply.length,
        .values = tb_parse_stored(document->content, arena, error),
    };
    tb_buffer_release(&reply);
    return snapshot;
}

static const tb_snapshot *load_snapshot(tb_server *server, const char *name, tb_error *error)
{
    uint64_t edition = tb_value_cache_edition(server->values, name);
    tb_arena *scratch = tb_arena_new();
    const tb_document *document = tb_load_document(server->database, TB_VALUES, name, TB_NEWEST, scratch, error);
    tb_snapshot snapshot = document ? take_snapshot(document, error) : (tb_snapshot){0};
    tb_arena_free(scratch);
    if (snapshot.arena && !tb_failed(error))
        return tb_value_cache_keep(server->values, snapshot, edition);
    tb_arena_free(snapshot.arena);
    return NULL;
}

const tb_snapshot *tb_newest_values(tb_exchange *exchange, const char *name, tb_handler *again)
{
    const tb_snapshot *cached = tb_value_cache_find(exchange->server->values, name);
    if (cached)
        return cached;
    if (exchange->lane != TB_LANE_HTTP)
        return load_snapshot(exchange->server, name, &exchange->error);
    tb_exchange_defer(exchange, TB_LANE_STORAGE, again);
    return NULL;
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
