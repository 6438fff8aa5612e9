// Lists of documents and of their versions, and the evidence behind published values.
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "routes/documents.h"
#include "json/json.h"

enum { USUAL_PAGE = 100, LONGEST_PAGE = 1000 };

static void write_list(tb_exchange *exchange, const char *key, tb_documents documents)
{
    tb_buffer *out = &exchange->reply;
    exchange->content_type = "application/json";
    tb_buffer_print(out, tb_format(exchange->arena, "\"%s\":[", key));
    for (int i = 0; i < documents.count; i++) {
        tb_buffer_print(out, i ? ",{" : "{");
        tb_write_document(out, &documents.items[i], exchange->arena);
        tb_buffer_print(out, "}");
    }
    tb_buffer_print(out, "]");
}

void tb_serve_documents(tb_exchange *exchange)
{
    if (!tb_exchange_takes(exchange, (const char *const[]){NULL}))
        return;
    tb_document_kind kind = tb_kind_of_route(exchange);
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, exchange->arena, &exchange->error);
    tb_documents documents = tb_list_documents(transaction, kind, exchange->arena);
    tb_commit(transaction);
    tb_buffer_print(&exchange->reply, "{");
    write_list(exchange, tb_document_folder(kind), documents);
    tb_buffer_print(&exchange->reply, "}\n");
}

// Versions are numbered without gaps, so an offset is a subtraction.
void tb_serve_versions(tb_exchange *exchange)
{
    if (!tb_check_document_url(exchange, (const char *const[]){"offset", "limit", NULL}))
        return;
    tb_arena *arena = exchange->arena;
    int64_t offset = tb_exchange_whole(exchange, "offset", 0, INT64_MAX, 0);
    int limit = (int)tb_exchange_whole(exchange, "limit", 1, LONGEST_PAGE, USUAL_PAGE);
    tb_document first = {.kind = tb_kind_of_route(exchange), .name = exchange->subject, .version = INT64_MAX};
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, arena, &exchange->error);
    tb_documents newest = tb_list_versions(transaction, &first, 1, arena);
    int64_t total = newest.count ? newest.items->version : 0;
    first.version = total - offset;
    tb_documents page = tb_list_versions(transaction, &first, limit, arena);
    tb_commit(transaction);
    if (total == 0)
        tb_fail_no_document(first.kind, first.name, TB_NEWEST, &exchange->error);
    tb_buffer_print(&exchange->reply,
                    tb_format(arena, "{\"name\":\"%s\",\"total\":%lld,", first.name, (long long)total));
    write_list(exchange, "versions", page);
    tb_buffer_print(&exchange->reply, "}\n");
}

// Each is read and let go in turn, since a set may rest on many tunes.
static void write_tune(tb_exchange *exchange, const char *id)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, arena, &exchange->error);
    const char *evidence = tb_find_evidence(transaction, id);
    tb_commit(transaction);
    tb_buffer_print(&exchange->reply, tb_format(arena, "\"%s\":", id));
    if (evidence)
        tb_json_splice(&exchange->reply, evidence, strlen(evidence));
    else
        tb_fail(&exchange->error, TB_ERROR_NO_STORE, "", "the store has lost the evidence %s; restore a backup", id);
    tb_arena_free(arena);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void write_tunes(tb_exchange *exchange, const tb_value *sources)
{
    const char **ids = TB_ARRAY(exchange->arena, const char *, sources->count);
    for (int i = 0; i < sources->count; i++)
        ids[i] = tb_get(sources->items[i], "tune")->text;
    if (sources->count)
        qsort((void *)ids, (size_t)sources->count, sizeof *ids, by_text);
    for (int i = 0; i < sources->count && exchange->reply.state == TB_BUFFER_SOUND; i++) {
        if (i > 0 && strcmp(ids[i], ids[i - 1]) == 0)
            continue;
        tb_buffer_print(&exchange->reply, i ? "," : "");
        write_tune(exchange, ids[i]);
    }
}

void tb_serve_evidence(tb_exchange *exchange)
{
    if (!tb_check_document_url(exchange, (const char *const[]){"version", NULL}))
        return;
    tb_buffer *out = &exchange->reply;
    int64_t version = tb_exchange_whole(exchange, "version", 1, INT64_MAX, TB_NEWEST);
    const tb_document *document = tb_load_document(exchange->server->database, TB_VALUES, exchange->subject, version,
                                                   exchange->arena, &exchange->error);
    const tb_value *sources = document ? tb_parse_stored(document->sources, exchange->arena, &exchange->error) : NULL;
    if (!sources) {
        tb_fail_no_document(TB_VALUES, exchange->subject, version, &exchange->error);
        return;
    }
    exchange->content_type = "application/json";
    tb_buffer_print(out, "{");
    tb_write_document(out, document, exchange->arena);
    tb_buffer_print(out, ",\"sources\":");
    tb_buffer_print(out, document->sources);
    tb_buffer_print(out, ",\"tunes\":{");
    write_tunes(exchange, sources);
    tb_buffer_print(out, "}}\n");
}
