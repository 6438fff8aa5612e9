// Scenarios and value sets as they are stored: numbered versions that never change. Every function works inside its
// caller's transaction, where any failure is left.
#ifndef TB_STORE_DOCUMENTS_H
#define TB_STORE_DOCUMENTS_H

#include "store/database.h"

typedef enum tb_document_kind { TB_SCENARIOS, TB_VALUES } tb_document_kind;

enum { TB_NEWEST = 0 }; // as a version

// One version. Those in a list have no `content` or `sources`.
typedef struct tb_document {
    tb_document_kind kind;
    const char *name;
    int64_t version, created_at;
    const char *note;
    const char *origin;  // JSON: the job, value set or earlier version that this one was made from
    const char *content; // JSON: the scenario, or the values
    const char *sources; // JSON: for each value that a tune chose, where its evidence is
} tb_document;

typedef struct tb_documents {
    tb_document *items;
    int count;
} tb_documents;

extern const char *const tb_documents_migration[];

// NULL if there is no such version, which is not a failure.
tb_document *tb_find_document(tb_transaction *transaction, tb_document_kind kind, const char *name, int64_t version,
                              tb_arena *arena);

// The version must be one past the newest.
void tb_add_document(tb_transaction *transaction, const tb_document *document);

int64_t tb_count_documents(tb_transaction *transaction, tb_document_kind kind);

// The newest version of each, in the order of their names' bytes.
tb_documents tb_list_documents(tb_transaction *transaction, tb_document_kind kind, tb_arena *arena);

// Up to `limit` versions, from that of `latest` down.
tb_documents tb_list_versions(tb_transaction *transaction, const tb_document *latest, int limit, tb_arena *arena);

// A tune's answer is kept once, apart from its job, however many versions come to rest on it.
void tb_add_evidence(tb_transaction *transaction, const char *id, const char *json);
const char *tb_find_evidence(tb_transaction *transaction, const char *id); // NULL if there is none

// Of all documents together. It rises with every change.
int64_t tb_count_versions(tb_transaction *transaction);

#endif
