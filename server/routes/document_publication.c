// Adding a version, by PUT or by rollback. Whatever it is made from is read in the transaction that writes it.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "documents/scenario.h"
#include "documents/tuned.h"
#include "routes/documents.h"
#include "system/clock.h"
#include "json/json.h"

enum { LONGEST_NOTE = 1000, MOST_NAMES = 10000 };

typedef struct draft {
    tb_field body;
    tb_document document;
    const tb_document *present; // NULL if this is the first version
    tb_transaction *transaction;
    tb_value *warnings;
    bool is_dry_run;
} draft;

// NULL after failing.
static draft *read_draft(tb_exchange *exchange, const char *const *fields)
{
    if (!tb_check_document_url(exchange, (const char *const[]){NULL}))
        return NULL;
    draft *next = TB_NEW(exchange->arena, draft);
    const tb_value *body =
        tb_kind_of_route(exchange) == TB_VALUES
            ? tb_json_parse_typed(exchange->body.bytes, exchange->body.length, exchange->arena, &exchange->error)
            : tb_exchange_json(exchange);
    next->body = (tb_field){body, "", exchange->arena, &exchange->error};
    if (!tb_read_object(next->body, fields))
        return NULL;
    next->is_dry_run = tb_read_boolean(tb_member(next->body, "dry_run"), false);
    next->warnings = tb_list(exchange->arena);
    next->document = (tb_document){tb_kind_of_route(exchange), exchange->subject, .origin = "{}", .sources = "{}"};
    next->document.note = tb_read_text(tb_member(next->body, "note"), "");
    if (strlen(next->document.note) > LONGEST_NOTE)
        tb_fail(&exchange->error, "invalid_value", "note", "a note is up to %d bytes long; shorten it", LONGEST_NOTE);
    return tb_failed(&exchange->error) ? NULL : next;
}

static void check_conditions(tb_exchange *exchange, const draft *next)
{
    const char *match = tb_exchange_header(exchange, "If-Match"), *name = next->document.name;
    if (!next->present) {
        if (match)
            tb_fail(&exchange->error, "stale_version", "", "'%s' does not exist; leave out If-Match to create it",
                    name);
        return;
    }
    const char *etag = tb_document_etag(next->present, exchange->arena);
    long long version = next->present->version;
    if (match && !tb_etag_is_listed(match, etag))
        tb_fail(&exchange->error, "stale_version", "",
                "'%s' is at version %lld, whose ETag %s is not in If-Match; fetch it again, and redo the change", name,
                version, etag);
    if (tb_etag_is_listed(tb_exchange_header(exchange, "If-None-Match"), etag))
        tb_fail(&exchange->error, "stale_version", "",
                "'%s' exists already, at version %lld; choose another name, or leave out If-None-Match", name, version);
}

static void begin(tb_exchange *exchange, draft *next)
{
    tb_document *document = &next->document;
    next->transaction = tb_begin(exchange->server->database, next->is_dry_run ? TB_READING : TB_WRITING,
                                 exchange->arena, &exchange->error);
    next->present = tb_find_document(next->transaction, document->kind, document->name, TB_NEWEST, exchange->arena);
    document->version = next->present ? next->present->version + 1 : 1;
    document->created_at = tb_milliseconds_now();
    check_conditions(exchange, next);
    if (!next->present && tb_count_documents(next->transaction, document->kind) >= MOST_NAMES)
        tb_fail(&exchange->error, "conflict", "", "the store holds %d %ss, which is the limit; use one of their names",
                MOST_NAMES, tb_document_noun(document->kind));
}

// A commit that reports a failure may still have been made, so the cache is dropped whenever one is tried.
static void finish(tb_exchange *exchange, const draft *next)
{
    const tb_document *document = &next->document;
    bool tries = !tb_failed(&exchange->error) && !next->is_dry_run;
    if (tries)
        tb_add_document(next->transaction, document);
    bool saved = tb_commit(next->transaction);
    if (tries)
        tb_document_changed(exchange->server, document->kind, document->name);
    if (!saved)
        return;
    exchange->status = next->present || next->is_dry_run ? MHD_HTTP_OK : MHD_HTTP_CREATED;
    exchange->content_type = "application/json";
    if (!next->is_dry_run)
        tb_exchange_add_header(exchange, "ETag", tb_document_etag(document, exchange->arena));
    tb_buffer_print(&exchange->reply, "{");
    tb_write_document(&exchange->reply, document, exchange->arena);
    tb_buffer_print(&exchange->reply, ",");
    tb_json_write_member(&exchange->reply, "warnings", next->warnings);
    tb_buffer_print(&exchange->reply, "}\n");
}

static void save_scenario(tb_exchange *exchange)
{
    begin(exchange, exchange->state);
    finish(exchange, exchange->state);
}

void tb_put_scenario(tb_exchange *exchange)
{
    draft *next = read_draft(exchange, (const char *const[]){"scenario", "note", NULL});
    if (!next)
        return;
    next->document.content = tb_scenario_to_store(tb_member(next->body, "scenario"), next->warnings);
    exchange->state = next;
    tb_exchange_defer(exchange, TB_LANE_STORAGE, save_scenario);
}

static bool has_one_source(tb_field body)
{
    bool has_job = tb_member(body, "job").value;
    int sources = has_job + (tb_member(body, "values").value != NULL) + (tb_member(body, "from").value != NULL);
    if (sources != 1)
        return tb_fail(
            body.error, sources ? "invalid_value" : "missing_field", "",
            "give exactly one of 'values' (an object), 'job' (a finished tune or balance) and 'from' (a value set)");
    if (tb_member(body, "evidence").value && !tb_member(body, "values").value)
        return tb_fail(body.error, "invalid_value", "evidence", "'evidence' goes only with 'values'; leave it out");
    tb_field option = tb_member(body, tb_member(body, "accept").value ? "accept" : "keys");
    return has_job || !option.value ||
           tb_fail(body.error, "invalid_value", option.path, "'%s' goes only with 'job'; leave it out", option.path);
}

static tb_value_set promote(draft *next, tb_field from)
{
    const tb_document *other = tb_document_named(next->transaction, TB_VALUES, from);
    if (other)
        next->document.origin = tb_format(from.arena, "{\"from\":\"%s@%lld\"}", other->name, (long long)other->version);
    return tb_stored_values(other, from.arena, from.error);
}

static const char *evidence_id(const draft *next)
{
    return tb_format(next->body.arena, "%s@%lld", next->document.name, (long long)next->document.version);
}

static tb_value_set keep_evidence(draft *next, tb_field job, tb_tuned tuned)
{
    if (tb_failed(job.error) || !tuned.evidence)
        return tuned.set;
    if (!next->is_dry_run)
        tb_add_evidence(next->transaction, evidence_id(next), tuned.evidence);
    for (int i = 0; tuned.warnings && i < tuned.warnings->count; i++)
        tb_append(job.arena, next->warnings, tuned.warnings->items[i]);
    next->document.origin = tb_format(job.arena, "{\"job\":\"%s\"}", job.value->text);
    return tuned.set;
}

static tb_value_set take_tune(draft *next, tb_field job, const tb_value *present)
{
    return keep_evidence(next, job, tb_take_tuned_values(next->transaction, next->body, evidence_id(next), present));
}

static tb_value_set take_values(draft *next, bool merges)
{
    tb_value_set given = tb_read_values(tb_member(next->body, "values"), merges);
    tb_field job = tb_member(next->body, "evidence");
    if (!job.value || tb_failed(job.error))
        return given;
    return keep_evidence(next, job, tb_cite_tuned_values(next->transaction, job, evidence_id(next), given));
}

static void compose_values(draft *next)
{
    tb_field body = next->body, job = tb_member(body, "job"), from = tb_member(body, "from");
    bool merges = tb_read_boolean(tb_member(body, "merge"), false);
    tb_value_set present = tb_stored_values(merges || job.value ? next->present : NULL, body.arena, body.error);
    if (tb_failed(body.error))
        return;
    tb_value_set set = job.value    ? take_tune(next, job, present.values)
                       : from.value ? promote(next, from)
                                    : take_values(next, merges);
    tb_value_set kept = merges ? present : tb_stored_values(NULL, body.arena, body.error);
    if (!tb_failed(body.error))
        tb_store_values_in(&next->document, tb_merge_values(kept, set, body.arena), body.arena, body.error);
}

void tb_put_values(tb_exchange *exchange)
{
    static const char *const fields[] = {"values", "evidence", "job",     "from", "accept",
                                         "keys",   "merge",    "dry_run", "note", NULL};
    draft *next = read_draft(exchange, fields);
    if (!next || !has_one_source(next->body))
        return;
    begin(exchange, next);
    compose_values(next);
    finish(exchange, next);
}

void tb_roll_back(tb_exchange *exchange)
{
    draft *next = read_draft(exchange, (const char *const[]){"version", "note", NULL});
    if (!next || !tb_require(tb_member(next->body, "version"), TB_PHRASE("the version to publish again")))
        return;
    tb_document *document = &next->document;
    int64_t version = (int64_t)tb_read_whole(tb_member(next->body, "version"), 1, 0x1p53, 1);
    begin(exchange, next);
    const tb_document *old =
        tb_find_document(next->transaction, document->kind, document->name, version, exchange->arena);
    if (old) {
        document->content = old->content;
        document->sources = old->sources;
        document->origin = tb_format(exchange->arena, "{\"rollback\":%lld}", (long long)version);
    } else {
        tb_fail_no_document(document->kind, document->name, next->present ? version : TB_NEWEST, &exchange->error);
    }
    finish(exchange, next);
}
