// What scenarios and value sets have in common: names, entity tags, and how a version is shown.
#ifndef TB_DOCUMENTS_DOCUMENT_H
#define TB_DOCUMENTS_DOCUMENT_H

#include "base/field.h"
#include "buffer.h"
#include "store/documents.h"

// "scenario" or "value set".
const char *tb_document_noun(tb_document_kind kind);

// "scenarios" or "values", as in a URL.
const char *tb_document_folder(tb_document_kind kind);

bool tb_is_document_name(const char *name);
bool tb_require_document_name(const char *name, const char *path, tb_error *error);

// The version that a field names, as "boss" or "boss@3". NULL after failing.
const tb_document *tb_document_named(tb_transaction *transaction, tb_document_kind kind, tb_field field);

// Says that a route's document, or that version of it, does not exist. Always false.
bool tb_fail_no_document(tb_document_kind kind, const char *name, int64_t version, tb_error *error);

// With its quotes.
const char *tb_document_etag(const tb_document *document, tb_arena *arena);

// Appends the members that describe a version, and its content if it has that, without the braces around them.
void tb_write_document(tb_buffer *out, const tb_document *document, tb_arena *arena);
void tb_write_whole_document(tb_buffer *out, const tb_document *document, tb_arena *arena); // with them

// Numbers keep their types.
const tb_value *tb_parse_stored(const char *json, tb_arena *arena, tb_error *error);

// The value as JSON, or NULL after failing because that is longer than `most_bytes`.
const char *tb_json_to_store(tb_field field, const char *what, size_t most_bytes);

// The same, but messages stay messages, so it is read with tb_json_read_back or tb_json_splice.
const char *tb_answer_to_store(tb_field field, const char *what, size_t most_bytes);

// What to watch for changes to a document.
const char *tb_document_topic(tb_document_kind kind, const char *name, tb_arena *arena);

// One version, or NULL if there is none or after failing. Not for an HTTP thread.
const tb_document *tb_load_document(tb_database *database, tb_document_kind kind, const char *name, int64_t version,
                                    tb_arena *arena, tb_error *error);

#endif
