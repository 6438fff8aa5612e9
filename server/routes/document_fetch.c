// GET of one document: its newest version, an earlier one, or the next as soon as there is one.
#include "base/fail.h"
#include "base/memory.h"
#include "documents/document.h"
#include "routes/documents.h"
#include "system/clock.h"

typedef struct fetch {
    tb_document_kind kind;
    int64_t version, after;
    double until; // 0 unless it may wait
} fetch;

static void look(tb_exchange *exchange);

// A document that does not exist yet is at version 0.
static bool waits_past(tb_exchange *exchange, int64_t version)
{
    const fetch *wanted = exchange->state;
    bool waits = wanted->until > 0 && version <= wanted->after && tb_now() < wanted->until;
    if (waits)
        tb_exchange_wait(exchange, wanted->until, look);
    return waits;
}

static void answer_absence(tb_exchange *exchange)
{
    const fetch *wanted = exchange->state;
    if (!tb_failed(&exchange->error) && !waits_past(exchange, 0))
        tb_fail_no_document(wanted->kind, exchange->subject, wanted->version, &exchange->error);
}

static void look_in_cache(tb_exchange *exchange)
{
    const tb_snapshot *newest = tb_newest_values(exchange, exchange->subject, look);
    if (!newest && !exchange->handler)
        answer_absence(exchange);
    if (newest && !waits_past(exchange, newest->version) && tb_offer_etag(exchange, newest->etag))
        tb_buffer_write(&exchange->reply, newest->reply, newest->reply_length);
    tb_snapshot_release(newest);
}

// What is read is not kept with the exchange, which may look many times.
static void look_in_store(tb_exchange *exchange)
{
    const fetch *wanted = exchange->state;
    tb_arena *arena = tb_arena_new();
    const tb_document *document = tb_load_document(exchange->server->database, wanted->kind, exchange->subject,
                                                   wanted->version, arena, &exchange->error);
    if (!document) {
        answer_absence(exchange);
    } else if (!waits_past(exchange, document->version) && tb_offer_etag(exchange, tb_document_etag(document, arena))) {
        tb_write_whole_document(&exchange->reply, document, arena);
    }
    tb_arena_free(arena);
}

static void look(tb_exchange *exchange)
{
    const fetch *wanted = exchange->state;
    if (wanted->until > 0)
        tb_exchange_watch(exchange, tb_document_topic(wanted->kind, exchange->subject, exchange->arena));
    if (wanted->kind == TB_VALUES && wanted->version == TB_NEWEST)
        look_in_cache(exchange);
    else if (exchange->lane == TB_LANE_HTTP)
        tb_exchange_defer(exchange, TB_LANE_STORAGE, look);
    else
        look_in_store(exchange);
}

void tb_fetch_document(tb_exchange *exchange)
{
    if (!tb_check_document_url(exchange, (const char *const[]){"version", "after", "wait", NULL}))
        return;
    fetch *wanted = exchange->state = TB_NEW(exchange->arena, fetch);
    wanted->kind = tb_kind_of_route(exchange);
    wanted->version = tb_exchange_whole(exchange, "version", 1, INT64_MAX, TB_NEWEST);
    wanted->after = tb_exchange_whole(exchange, "after", 0, INT64_MAX, -1);
    double seconds = tb_exchange_number(exchange, "wait", 0, TB_LONGEST_WAIT, 0);
    wanted->until = seconds > 0 ? tb_now() + seconds : 0;
    if (wanted->after >= 0 && wanted->version != TB_NEWEST)
        tb_fail(&exchange->error, "invalid_value", "after",
                "a version never changes; give 'after' or 'version', not both");
    if (wanted->after < 0 && seconds > 0)
        tb_fail(&exchange->error, "missing_field", "after", "'wait' needs 'after', the version that you have, or 0");
    if (!tb_failed(&exchange->error))
        look(exchange);
}
