#include "store/documents.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// The long columns come last, so that a list never has to read past them.
const char *const tb_documents_migration[] = {
    "CREATE TABLE documents (kind TEXT NOT NULL, name TEXT NOT NULL, newest BIGINT NOT NULL, PRIMARY KEY (kind, name))",
    ("CREATE TABLE document_versions (kind TEXT NOT NULL, name TEXT NOT NULL, version BIGINT NOT NULL, "
     "created_at BIGINT NOT NULL, note TEXT NOT NULL, origin TEXT NOT NULL, content TEXT NOT NULL, "
     "sources TEXT NOT NULL, PRIMARY KEY (kind, name, version))"),
    "CREATE TABLE evidence (id TEXT PRIMARY KEY, content TEXT NOT NULL)",
    NULL,
};

#define SUMMARY "SELECT v.name, v.version, v.created_at, v.note, v.origin"
#define WHOLE SUMMARY ", v.content, v.sources"
#define OF_NEWEST \
    " FROM documents d JOIN document_versions v ON v.kind = d.kind AND v.name = d.name AND v.version = d.newest"

enum { NAME, VERSION, CREATED_AT, NOTE, ORIGIN, CONTENT, SOURCES };

static const char *const kinds[] = {[TB_SCENARIOS] = "scenario", [TB_VALUES] = "values"};

static tb_documents read_rows(tb_rows rows, tb_document_kind kind, tb_arena *arena)
{
    tb_documents found = {TB_ARRAY(arena, tb_document, rows.count), rows.count};
    for (int i = 0; i < rows.count; i++) {
        const tb_cell *row = tb_row(rows, i);
        found.items[i] = (tb_document){
            .kind = kind,
            .name = row[NAME].text,
            .version = row[VERSION].number,
            .created_at = row[CREATED_AT].number,
            .note = row[NOTE].text,
            .origin = row[ORIGIN].text,
            .content = rows.width > CONTENT ? row[CONTENT].text : NULL,
            .sources = rows.width > SOURCES ? row[SOURCES].text : NULL,
        };
    }
    return found;
}

tb_document *tb_find_document(tb_transaction *transaction, tb_document_kind kind, const char *name, int64_t version,
                              tb_arena *arena)
{
    static const char newest[] = WHOLE OF_NEWEST " WHERE d.kind = $1 AND d.name = $2";
    static const char numbered[] = WHOLE " FROM document_versions v WHERE kind = $1 AND name = $2 AND version = $3";
    tb_rows rows = version == TB_NEWEST ? tb_query(transaction, newest, "tt", kinds[kind], name)
                                        : tb_query(transaction, numbered, "ttl", kinds[kind], name, version);
    return rows.count ? read_rows(rows, kind, arena).items : NULL;
}

void tb_add_document(tb_transaction *transaction, const tb_document *document)
{
    const char *kind = kinds[document->kind];
    tb_query(transaction, "INSERT INTO document_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", "ttlltttt", kind,
             document->name, document->version, document->created_at, document->note, document->origin,
             document->content, document->sources);
    tb_query(
        transaction,
        "INSERT INTO documents VALUES ($1, $2, $3) ON CONFLICT (kind, name) DO UPDATE SET newest = excluded.newest",
        "ttl", kind, document->name, document->version);
}

int64_t tb_count_documents(tb_transaction *transaction, tb_document_kind kind)
{
    return tb_only_number(tb_query(transaction, "SELECT count(*) FROM documents WHERE kind = $1", "t", kinds[kind]));
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const tb_document *)left)->name, ((const tb_document *)right)->name);
}

// Sorted here, since a database's order of texts depends on its locale.
tb_documents tb_list_documents(tb_transaction *transaction, tb_document_kind kind, tb_arena *arena)
{
    tb_documents found =
        read_rows(tb_query(transaction, SUMMARY OF_NEWEST " WHERE d.kind = $1", "t", kinds[kind]), kind, arena);
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, by_name);
    return found;
}

tb_documents tb_list_versions(tb_transaction *transaction, const tb_document *latest, int limit, tb_arena *arena)
{
    tb_rows rows = tb_query(transaction,
                            SUMMARY " FROM document_versions v WHERE kind = $1 AND name = $2 AND version <= $3 "
                                    "ORDER BY version DESC LIMIT $4",
                            "ttli", kinds[latest->kind], latest->name, latest->version, limit);
    return read_rows(rows, latest->kind, arena);
}

void tb_add_evidence(tb_transaction *transaction, const char *id, const char *json)
{
    tb_query(transaction, "INSERT INTO evidence VALUES ($1, $2)", "tt", id, json);
}

const char *tb_find_evidence(tb_transaction *transaction, const char *id)
{
    tb_rows rows = tb_query(transaction, "SELECT content FROM evidence WHERE id = $1", "t", id);
    return rows.count ? tb_row(rows, 0)->text : NULL;
}

int64_t tb_count_versions(tb_transaction *transaction)
{
    return tb_only_number(tb_query(transaction, "SELECT sum(newest) FROM documents", ""));
}
