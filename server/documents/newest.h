// Knowing the newest version of a document, and hearing when there is a newer.
#ifndef TB_DOCUMENTS_NEWEST_H
#define TB_DOCUMENTS_NEWEST_H

#include "documents/cache.h"
#include "exchange.h"
#include "store/documents.h"

// Forgets what is cached of a document and wakes those who wait for it. Call it, from any thread, after a commit.
void tb_document_changed(tb_server *server, tb_document_kind kind, const char *name);

const char *tb_document_topic(tb_document_kind kind, const char *name, tb_arena *arena);

// One version, or NULL if there is none or after failing. Not for an HTTP thread.
const tb_document *tb_load_document(tb_database *database, tb_document_kind kind, const char *name, int64_t version,
                                    tb_arena *arena, tb_error *error);

// The newest version of a value set, to be released; NULL if there is none or after failing. On an HTTP thread, one
// that is not cached also gives NULL, and defers the exchange to `again` in the storage lane.
const tb_snapshot *tb_newest_values(tb_exchange *exchange, const char *name, tb_handler *again);

// Sends the tag, and makes the reply a 304 if the client has it. Returns whether a JSON body is to follow.
bool tb_offer_etag(tb_exchange *exchange, const char *etag);

#endif
