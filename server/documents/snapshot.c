#include "documents/snapshot.h"

#include "base/text.h"
#include "documents/document.h"
#include "problem.h"

static tb_snapshot take_snapshot(const tb_document *document, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_buffer reply = {0};
    tb_write_whole_document(&reply, document, arena);
    if (reply.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(error, TB_PHRASE("these values"));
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

const tb_snapshot *tb_load_snapshot(tb_database *database, tb_value_cache *cache, const char *name, tb_error *error)
{
    uint64_t edition = tb_value_cache_edition(cache, name);
    tb_arena *scratch = tb_arena_new();
    const tb_document *document = tb_load_document(database, TB_VALUES, name, TB_NEWEST, scratch, error);
    tb_snapshot snapshot = document ? take_snapshot(document, error) : (tb_snapshot){0};
    tb_arena_free(scratch);
    if (snapshot.arena && !tb_failed(error))
        return tb_value_cache_keep(cache, snapshot, edition);
    tb_arena_free(snapshot.arena);
    return NULL;
}
