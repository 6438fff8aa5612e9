#include "documents/resolve.h"

#include <string.h>

#include "base/text.h"
#include "base/value.h"
#include "documents/document.h"
#include "json/json.h"

static const tb_value *with_member(tb_arena *arena, const tb_value *object, const char *key, const tb_value *item)
{
    tb_value *copy = tb_copy_shallow(arena, object);
    tb_set(arena, copy, key, item);
    return copy;
}

// Labels of the wrong type are left for the analysis to refuse.
static const tb_value *with_label(tb_field request, const char *label, const tb_document *stored)
{
    tb_arena *arena = request.arena;
    const tb_value *labels = tb_member(request, "labels").value;
    if (labels && labels->type != TB_OBJECT)
        return request.value;
    const tb_value *pinned = tb_text(arena, tb_format(arena, "%s@%lld", stored->name, (long long)stored->version));
    return with_member(arena, request.value, "labels",
                       with_member(arena, labels ? labels : tb_object(arena), label, pinned));
}

static const tb_value *resolve_member(tb_database *database, const tb_value *request, const char *key, tb_arena *arena,
                                      tb_error *error)
{
    tb_field name = {tb_get(request, key), key, arena, error};
    if (!tb_field_is(name, TB_TEXT))
        return request;
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, error);
    const tb_document *stored = tb_document_named(transaction, TB_SCENARIOS, name);
    const tb_value *scenario =
        tb_commit(transaction) ? tb_json_parse(stored->content, strlen(stored->content), arena, error) : NULL;
    const char *label = tb_format(arena, "stored_%s", key);
    return scenario
               ? with_member(arena, with_label((tb_field){request, "", arena, error}, label, stored), key, scenario)
               : NULL;
}

const tb_value *tb_resolve_scenario(tb_database *database, const tb_value *request, tb_arena *arena, tb_error *error)
{
    request = resolve_member(database, request, "scenario", arena, error);
    return request ? resolve_member(database, request, "before", arena, error) : NULL;
}
