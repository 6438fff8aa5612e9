#include "documents/document.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "system/clock.h"
#include "json/json.h"

enum { LONGEST_NAME = 64, MOST_VERSION_DIGITS = 15 };

const char *tb_document_noun(tb_document_kind kind)
{
    return kind == TB_SCENARIOS ? TB_PHRASE("scenario") : TB_PHRASE("value set");
}

const char *tb_document_folder(tb_document_kind kind)
{
    return kind == TB_SCENARIOS ? "scenarios" : "values";
}

bool tb_is_document_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

bool tb_require_document_name(const char *name, const char *path, tb_error *error)
{
    return tb_is_document_name(name) ||
           tb_fail(error, "invalid_value", path,
                   "a name is 1 to %d of the characters A-Z, a-z, 0-9, _ and -, not '%.80s'", LONGEST_NAME, name);
}

static void refuse_reference(tb_transaction *transaction, tb_document_kind kind, const char *name, tb_field field)
{
    const char *noun = tb_document_noun(kind);
    tb_documents stored = tb_list_documents(transaction, kind, field.arena);
    const char **names = TB_ARRAY(field.arena, const char *, stored.count);
    for (int i = 0; i < stored.count; i++) {
        names[i] = stored.items[i].name;
        if (strcmp(names[i], name) == 0)
            tb_fail(field.error, "unknown_name", field.path, "no %s '%s'; its newest version is %lld", noun,
                    field.value->text, (long long)stored.items[i].version);
    }
    if (stored.count)
        tb_fail_unknown(field.error, field.path, noun, name, names, stored.count);
    else
        tb_fail(field.error, "unknown_name", field.path, "no %s '%s' is stored; store it with PUT /v1/%s/%s", noun,
                name, tb_document_folder(kind), name);
}

static bool is_version(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= MOST_VERSION_DIGITS && !text[digits] && text[0] != '0';
}

const tb_document *tb_document_named(tb_transaction *transaction, tb_document_kind kind, tb_field field)
{
    const char *text = tb_read_text(field, ""), *mark = strchr(text, '@');
    const char *name = tb_copy_text(field.arena, text, strcspn(text, "@"));
    if (!tb_is_document_name(name) || (mark && !is_version(mark + 1))) {
        tb_field_fail(field,
                      kind == TB_SCENARIOS
                          ? TB_PHRASE("an object, or the name of a stored scenario such as \"boss\" or \"boss@3\"")
                          : TB_PHRASE("the name of a value set, such as \"staging\" or \"staging@3\""));
        return NULL;
    }
    const tb_document *found =
        tb_find_document(transaction, kind, name, mark ? strtoll(mark + 1, NULL, 10) : TB_NEWEST, field.arena);
    if (!found)
        refuse_reference(transaction, kind, name, field);
    return found;
}

bool tb_fail_no_document(tb_document_kind kind, const char *name, int64_t version, tb_error *error)
{
    const char *noun = tb_document_noun(kind), *folder = tb_document_folder(kind);
    if (version == TB_NEWEST)
        return tb_fail(error, "not_found", "", "no %s '%s'; GET /v1/%s lists them", noun, name, folder);
    return tb_fail(error, "not_found", "version", "no version %lld of the %s '%s'; GET /v1/%s/%s/versions lists them",
                   (long long)version, noun, name, folder, name);
}

// After a backup is restored, a version's number is used again for other content. Its time tells the two apart.
const char *tb_document_etag(const tb_document *document, tb_arena *arena)
{
    return tb_format(arena, "\"%lld-%llx\"", (long long)document->version, (unsigned long long)document->created_at);
}

void tb_write_document(tb_buffer *out, const tb_document *document, tb_arena *arena)
{
    tb_buffer_print(out, tb_format(arena, "\"name\":\"%s\",\"version\":%lld,\"created_at\":\"%s\",\"origin\":%s,",
                                   document->name, (long long)document->version,
                                   tb_time_text(document->created_at, arena), document->origin));
    tb_json_write_member(out, "note", tb_text(arena, document->note));
    if (!document->content)
        return;
    tb_buffer_print(out, document->kind == TB_SCENARIOS ? ",\"scenario\":" : ",\"values\":");
    tb_buffer_print(out, document->content);
}

const tb_value *tb_parse_stored(const char *json, tb_arena *arena, tb_error *error)
{
    return tb_json_parse_typed(json, strlen(json), arena, error);
}

static const char *json_in(tb_language language, tb_field field, const char *what, size_t most_bytes)
{
    tb_buffer json = {.most = most_bytes, .language = language};
    tb_json_write(&json, field.value);
    const char *text = json.state == TB_BUFFER_SOUND ? tb_copy_text(field.arena, json.bytes, json.length) : NULL;
    tb_buffer_release(&json);
    if (!text)
        tb_fail(field.error, "too_large", field.path, "%s would take more than %zu MiB as JSON; store it in parts",
                what, most_bytes >> 20);
    return text;
}

const char *tb_json_to_store(tb_field field, const char *what, size_t most_bytes)
{
    return json_in(TB_ENGLISH, field, what, most_bytes);
}

const char *tb_answer_to_store(tb_field field, const char *what, size_t most_bytes)
{
    return json_in(TB_UNDECIDED, field, what, most_bytes);
}

const char *tb_document_topic(tb_document_kind kind, const char *name, tb_arena *arena)
{
    return tb_format(arena, "%s %s", tb_spell_out(arena, tb_document_noun(kind), NULL), name);
}

const tb_document *tb_load_document(tb_database *database, tb_document_kind kind, const char *name, int64_t version,
                                    tb_arena *arena, tb_error *error)
{
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, error);
    const tb_document *document = tb_find_document(transaction, kind, name, version, arena);
    return tb_commit(transaction) ? document : NULL;
}

void tb_write_whole_document(tb_buffer *out, const tb_document *document, tb_arena *arena)
{
    tb_buffer_print(out, "{");
    tb_write_document(out, document, arena);
    tb_buffer_print(out, "}\n");
}
