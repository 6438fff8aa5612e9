#include "documents/misleading.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "documents/tune_rows.h"
#include "documents/value_set.h"
#include "json/json.h"

typedef struct search {
    tb_database *database;
    const tb_value *values, *sources;
    bool *is_done; // for each source
    tb_key_caution *cautions;
    tb_error *error;
} search;

// A key that the publisher chose, or that keeps the whole path, says what it is.
static void check_key(const search *run, int index, const tb_value *rows, tb_owner *const *owners, tb_arena *arena)
{
    const tb_value *source = run->sources->items[index];
    const char *key = run->sources->keys[index], *path = tb_get(source, "path")->text;
    int row = (int)tb_get(source, "row")->number, at = tb_find_sorted(run->values, key);
    const char *name = tb_row_name(rows->items[row], arena);
    if (at < 0 || !name || strcmp(key, tb_format(arena, "%s.%s", name, tb_plain_path(path, false, arena))) != 0)
        return;
    const tb_value *tuned = tb_get(rows->items[row], "values");
    for (int i = 0; i < tuned->count; i++) {
        tb_owner owner = owners[row][i];
        if (owner != TB_OWNER_ROW && (strcmp(tuned->keys[i], path) == 0 || tb_is_max_hp_of(path, tuned->keys[i])))
            run->cautions[at] = (tb_key_caution){.is_no_id = owner == TB_OWNER_NUMBER,
                                                 .foreign_path = owner == TB_OWNER_NUMBER ? NULL : path};
    }
}

// Each tune is read once and let go, since a set may rest on many.
static void check_tune(const search *run, int first)
{
    tb_arena *arena = tb_arena_new();
    const char *id = tb_get(run->sources->items[first], "tune")->text;
    tb_transaction *transaction = tb_begin(run->database, TB_READING, arena, run->error);
    const char *json = tb_find_evidence(transaction, id);
    if (tb_commit(transaction) && !json)
        tb_fail(run->error, TB_ERROR_NO_STORE, "", "the store has lost the evidence %s; restore a backup", id);
    const tb_value *answer = json ? tb_get(tb_json_read_back(json, strlen(json), arena, run->error), "answer") : NULL;
    tb_owner **owners = answer ? tb_find_owners(answer, arena) : NULL;
    for (int i = first; owners && i < run->sources->count; i++) {
        if (run->is_done[i] || strcmp(tb_get(run->sources->items[i], "tune")->text, id) != 0)
            continue;
        run->is_done[i] = true;
        check_key(run, i, tb_get(answer, "rows"), owners, arena);
    }
    tb_arena_free(arena);
}

const tb_key_caution *tb_find_misleading_keys(tb_database *database, const tb_document *document,
                                              const tb_value *values, tb_arena *arena, tb_error *error)
{
    const tb_value *sources = tb_parse_stored(document->sources, arena, error);
    if (tb_failed(error))
        return NULL;
    search run = {database, values, sources, .error = error};
    run.is_done = TB_ARRAY(arena, bool, sources->count);
    run.cautions = TB_ARRAY(arena, tb_key_caution, values->count);
    for (int i = 0; i < sources->count && !tb_failed(error); i++)
        if (!run.is_done[i] && tb_get(sources->items[i], "row"))
            check_tune(&run, i);
    return run.cautions;
}
