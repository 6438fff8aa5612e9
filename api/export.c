#include "export.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/enemies_file.h"
#include "rpg_maker/files/files.h"
#include "json/json.h"

enum { MOST_VALUES = 10000 };

bool tb_set_unmatched(tb_sheet_export *job, const char *unmatched, tb_error *error)
{
    job->skips_unmatched = unmatched && strcmp(unmatched, "skip") == 0;
    return !unmatched || job->skips_unmatched || strcmp(unmatched, "refuse") == 0 ||
           tb_fail(error, "invalid_value", "unmatched", "expected refuse or skip, not '%.40s'", unmatched);
}

static bool check_status(const tb_value *answer, const char *accept, tb_error *error)
{
    const tb_value *status = tb_get(answer, "status");
    if (!status || status->type != TB_TEXT || strcmp(status->text, "tuned") == 0 ||
        (accept && strcmp(status->text, accept) == 0))
        return true;
    return tb_fail(error, "not_tuned", "values",
                   "the search ended as '%.40s', so its values miss a target; to write them anyway, say accept=%.40s",
                   status->text, status->text);
}

// A path into `units` becomes UNIT.STAT. If the answer shows that it took the place of a formula, the number holds at
// one level only, so the path stays whole and matches no row.
static const char *key_for(const char *path, const tb_value *units, tb_arena *arena)
{
    static const char prefix[] = "units.";
    const char *dot = strrchr(path, '.');
    if (strncmp(path, prefix, strlen(prefix)) != 0 || dot < path + strlen(prefix))
        return path;
    const char *key = path + strlen(prefix);
    const tb_value *old = tb_get(tb_get(units, tb_copy_text(arena, key, (size_t)(dot - key))), dot + 1);
    return old && old->type != TB_NUMBER ? path : key;
}

bool tb_set_export_values(tb_sheet_export *job, const tb_buffer *json, const char *accept, tb_arena *arena,
                          tb_error *error)
{
    tb_error cause = {0};
    const tb_value *given = tb_json_parse(tb_buffer_text(json), json->length, arena, &cause);
    if (!given)
        return tb_fail(error, cause.code, "values", "%s", cause.message);
    const tb_value *provenance = tb_get(given, "provenance");
    const tb_value *values = provenance || tb_get(given, "values") ? tb_get(given, "values") : given;
    if (!values || values->type != TB_OBJECT)
        return tb_fail(error, "invalid_value", "values",
                       "expected the answer of a balance or of a tune without for_each, or an object such as "
                       "{\"units.enemy3.hp\": 120}");
    if (values->count > MOST_VALUES)
        return tb_fail(error, "limit_exceeded", "values", "give at most 10,000 values");
    const tb_value *units = tb_get(tb_get(tb_get(provenance, "request"), "scenario"), "units");
    tb_value *renamed = tb_object(arena);
    for (int i = 0; i < values->count; i++) {
        const char *key = key_for(values->keys[i], units, arena);
        if (key != values->keys[i] && tb_get(values, key))
            return tb_fail(error, "invalid_value", "values", "'%.200s' is given twice, once under `units`; keep one",
                           key);
        tb_put(arena, renamed, key, values->items[i]);
    }
    job->values = renamed;
    return check_status(given, accept, error);
}

const char *tb_export_file(const tb_buffer *file, const tb_sheet_options *options, tb_sheet_export *job, tb_buffer *out,
                           tb_error *error)
{
    if (tb_is_rpg_archive(file)) {
        tb_fail(error, "invalid_project", "", "this is a zip of a project; give only its data/Enemies.json");
        return NULL;
    }
    if (tb_is_rpg_table(file))
        return tb_export_enemies(file, job, out, error) ? "application/json" : NULL;
    if (!tb_export_sheet(file, options, job, out, error))
        return NULL;
    return job->has_tabs ? "text/tab-separated-values" : "text/csv";
}
