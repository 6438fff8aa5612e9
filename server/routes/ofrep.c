// The OpenFeature Remote Evaluation Protocol. The flag NAME.key is that key of the newest version of the set NAME,
// whatever the context. The protocol has its own shape for a bad request and a missing flag.
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "documents/value_set.h"
#include "routes/documents.h"
#include "json/json.h"

enum { BYTES_AT_A_TIME = 256 * 1024 };

// A path need not be UTF-8.
static const char *key_as_text(tb_arena *arena, const char *key)
{
    bool is_text = utf8proc_decompose((const utf8proc_uint8_t *)key, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
    return is_text ? tb_shortened(arena, key) : "";
}

static bool refuse(tb_exchange *exchange, int status, const char *code, const char *details)
{
    tb_arena *arena = exchange->arena;
    tb_value *failure = tb_object(arena);
    if (strchr(exchange->route, '*'))
        tb_put(arena, failure, "key", tb_text(arena, key_as_text(arena, exchange->subject)));
    tb_put(arena, failure, "errorCode", tb_text(arena, code));
    tb_put(arena, failure, "errorDetails", tb_text(arena, details));
    exchange->status = status;
    tb_exchange_reply(exchange, failure);
    return false;
}

static bool check_context(tb_exchange *exchange)
{
    if (exchange->body.length == 0)
        return true;
    tb_error error = {0};
    const tb_value *body = tb_json_parse(exchange->body.bytes, exchange->body.length, exchange->arena, &error);
    if (!body)
        return refuse(exchange, MHD_HTTP_BAD_REQUEST, "PARSE_ERROR", error.message);
    const tb_value *context = tb_get(body, "context");
    return (body->type == TB_OBJECT && (!context || context->type == TB_OBJECT || context->type == TB_NULL)) ||
           refuse(exchange, MHD_HTTP_BAD_REQUEST, "INVALID_CONTEXT",
                  TB_PHRASE("expected a body such as {\"context\": {}}"));
}

static void write_flag(tb_buffer *out, const tb_snapshot *set, int index, tb_arena *arena)
{
    tb_value *flag = tb_object(arena), *metadata = tb_object(arena);
    tb_put(arena, metadata, "version", tb_number(arena, (double)set->version));
    tb_put(arena, flag, "key", tb_text(arena, tb_format(arena, "%s.%s", set->name, set->values->keys[index])));
    tb_put(arena, flag, "value", set->values->items[index]);
    tb_put(arena, flag, "reason", tb_text(arena, "STATIC"));
    tb_put(arena, flag, "variant", tb_text(arena, tb_format(arena, "%s@%lld", set->name, (long long)set->version)));
    tb_put(arena, flag, "metadata", metadata);
    tb_json_write(out, flag);
}

static void look_up_flag(tb_exchange *exchange)
{
    const char *flag = exchange->subject, *dot = strchr(flag, '.');
    const char *name = tb_copy_text(exchange->arena, flag, strcspn(flag, "."));
    const tb_snapshot *set = dot && tb_is_document_name(name) ? tb_newest_values(exchange, name, look_up_flag) : NULL;
    int index = set ? tb_find_sorted(set->values, dot + 1) : -1;
    if (index >= 0) {
        exchange->content_type = "application/json";
        write_flag(&exchange->reply, set, index, exchange->arena);
        tb_buffer_print(&exchange->reply, "\n");
    } else if (!exchange->handler) {
        refuse(exchange, MHD_HTTP_NOT_FOUND, "FLAG_NOT_FOUND",
               set ? tb_message(exchange->arena, "the set has no such key; GET /v1/values/%s shows its keys", name)
                   : TB_PHRASE("no such value set; a flag is NAME.key, and GET /v1/values lists the names"));
    }
    tb_snapshot_release(set);
}

void tb_evaluate_flag(tb_exchange *exchange)
{
    if (exchange->lane == TB_LANE_HTTP && exchange->body.length > TB_MOST_BYTES_IN_PLACE)
        tb_exchange_defer(exchange, TB_LANE_STORAGE, tb_evaluate_flag);
    else if (check_context(exchange))
        look_up_flag(exchange);
}

static const char *etag_of_all(tb_documents sets, tb_arena *arena)
{
    uint64_t hash = 0;
    for (int i = 0; i < sets.count; i++)
        hash = tb_hash_text(tb_hash_text(hash, sets.items[i].name), tb_document_etag(&sets.items[i], arena));
    return tb_format(arena, "\"%016llx\"", (unsigned long long)hash);
}

// The very version that went into the tag is read. The cache may be a moment behind, and a client that was sent old
// values under the new tag would keep them.
static void write_flags_of(tb_exchange *exchange, const tb_document *listed, int *written)
{
    tb_arena *arena = tb_arena_new();
    const tb_document *document =
        tb_load_document(exchange->server->database, TB_VALUES, listed->name, listed->version, arena, &exchange->error);
    tb_snapshot set = {.name = listed->name, .version = listed->version};
    set.values = document ? tb_parse_stored(document->content, arena, &exchange->error) : NULL;
    for (int i = 0; set.values && i < set.values->count; i++) {
        tb_buffer_print(&exchange->reply, (*written)++ ? "," : "");
        write_flag(&exchange->reply, &set, i, arena);
    }
    tb_arena_free(arena);
}

typedef struct bulk {
    tb_documents sets;
    int next, written;
} bulk;

// Many sets go out a few at a time, so that they hold neither a thread nor much memory.
static void write_more_flags(tb_exchange *exchange)
{
    bulk *all = exchange->state;
    while (all->next < all->sets.count && exchange->reply.length < BYTES_AT_A_TIME && !tb_failed(&exchange->error))
        write_flags_of(exchange, &all->sets.items[all->next++], &all->written);
    if (all->next < all->sets.count)
        tb_exchange_defer(exchange, TB_LANE_STORAGE, write_more_flags);
    else
        tb_buffer_print(&exchange->reply, "]}\n");
}

void tb_evaluate_flags(tb_exchange *exchange)
{
    if (!check_context(exchange))
        return;
    bulk *all = exchange->state = TB_NEW(exchange->arena, bulk);
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, exchange->arena, &exchange->error);
    all->sets = tb_list_documents(transaction, TB_VALUES, exchange->arena);
    if (!tb_commit(transaction) || !tb_offer_etag(exchange, etag_of_all(all->sets, exchange->arena)))
        return;
    exchange->streams = true;
    tb_buffer_print(&exchange->reply, "{\"flags\":[");
    write_more_flags(exchange);
}
