#include "documents/tuned.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "documents/document.h"
#include "documents/tune_rows.h"
#include "model/model.h"
#include "store/jobs.h"
#include "system/clock.h"
#include "json/json.h"

enum { MOST_ROWS = 2000, MOST_EVIDENCE_BYTES = 32 * 1024 * 1024, MOST_SECONDS_TO_CHECK = 5 };

static const char *const statuses[] = {"tuned", "cliff", "unreachable", "conflict", NULL};
enum { STATUS_COUNT = TB_COUNT(statuses) - 1 };

typedef struct harvest {
    tb_arena *arena;
    tb_error *error;
    const char *id;
    const tb_value *present;
    bool accepts[STATUS_COUNT];
    const tb_value *renames;  // in the order of their keys
    bool *is_used;            // for each of them
    const tb_value *scenario; // that the job started from
    tb_value *values, *sources;
} harvest;

static void read_options(harvest *crop, tb_field body)
{
    tb_field accept = tb_member(body, "accept"), keys = tb_member(body, "keys");
    crop->accepts[0] = true;
    for (int i = 0, count = tb_read_count(accept, TB_LIST, STATUS_COUNT); i < count; i++)
        crop->accepts[tb_read_choice(tb_item(accept, i), statuses, 0)] = true;
    int count = tb_read_count(keys, TB_OBJECT, TB_MOST_KEYS);
    for (int i = 0; i < count; i++) {
        tb_field key = tb_item(keys, i);
        if (!tb_field_is(key, TB_TEXT))
            tb_field_fail(key, TB_PHRASE("the key to publish it under, as text"));
        else
            tb_require_key(key.value->text, key.path, body.error);
    }
    crop->renames = count ? tb_sorted_object(keys) : tb_object(body.arena);
    crop->is_used = TB_ARRAY(body.arena, bool, count);
}

static const tb_value *answer_of(tb_transaction *transaction, tb_field field, bool *is_balance)
{
    const char *id = tb_read_text(field, "");
    const tb_job *job = tb_find_job(transaction, id, field.arena);
    *is_balance = job && strcmp(job->analysis, "balance") == 0;
    if (!job)
        tb_fail(field.error, "unknown_name", field.path, "no job '%.80s'; GET /v1/jobs lists them", id);
    else if (!*is_balance && strcmp(job->analysis, "tune") != 0)
        tb_fail(field.error, "invalid_value", field.path,
                "only a tune or a balance gives values to publish, and this job is '%s'", job->analysis);
    else if (job->state != TB_JOB_SUCCEEDED)
        tb_fail(field.error, "conflict", field.path, "the job's state is '%s'; publish one that has succeeded",
                tb_job_state_names[job->state]);
    return tb_failed(field.error) ? NULL : tb_job_answer(transaction, job, MOST_ROWS, field.arena, field.error);
}

static const char *renamed(const harvest *crop, const char *key, const char *fallback)
{
    int found = tb_find_sorted(crop->renames, key);
    if (found < 0)
        return fallback;
    crop->is_used[found] = true;
    return crop->renames->items[found]->text;
}

static const char *key_of(const harvest *crop, const char *row_name, const char *path, bool is_whole)
{
    const char *own = tb_unit_key(crop->scenario, path, crop->arena);
    if (!row_name)
        return renamed(crop, path, renamed(crop, own, own));
    const char *stat = renamed(crop, path, own != path ? own : tb_plain_path(path, is_whole, crop->arena));
    const char *key = tb_format(crop->arena, "%s.%s", row_name, stat);
    return renamed(crop, key, key);
}

static void check_status(const harvest *crop, const char *row_name, const char *status)
{
    for (int i = 0; i < STATUS_COUNT; i++)
        if (crop->accepts[i] && strcmp(status, statuses[i]) == 0)
            return;
    if (strcmp(status, "conflict") == 0)
        tb_fail(crop->error, "not_tuned", "job",
                "the balance ended as 'conflict', so some encounters miss their targets; to publish its values anyway, "
                "add \"accept\": [\"conflict\"]");
    else if (row_name)
        tb_fail(crop->error, "not_tuned", "job",
                "the tune of '%s' ended as '%s', so its values miss the target; to publish them anyway, add "
                "\"accept\": [\"%s\"]",
                tb_shortened(crop->arena, row_name), status, status);
    else
        tb_fail(crop->error, "not_tuned", "job",
                "the tune ended as '%s', so its values miss the target; to publish them anyway, add "
                "\"accept\": [\"%s\"]",
                status, status);
}

// A stored answer without `types` is release 1.0.0's, which says `tuned` in spite of these warnings.
static void check_stored_verdict(const harvest *crop, const tb_value *result)
{
    if (tb_get(result, "types") || strcmp(tb_get(result, "status")->text, "tuned") != 0)
        return;
    const tb_value *warnings = tb_get(result, "warnings");
    for (int i = 0; warnings && i < warnings->count; i++) {
        const char *code = tb_get(warnings->items[i], "code")->text;
        if (strcmp(code, "timeouts") == 0 || strcmp(code, "pick_not_met") == 0 || strcmp(code, "not_verified") == 0)
            tb_fail(crop->error, "not_tuned", "job",
                    "an earlier release ran this tune and warned of '%s', so its values may miss the target; rerun the "
                    "job, and publish the new one",
                    code);
    }
}

static bool is_past(void *deadline)
{
    return tb_now() > *(const double *)deadline;
}

// Planning a job compiles only its first row.
static bool compile_later_rows(const tb_value *answer, double deadline, tb_error *error)
{
    const tb_value *rows = tb_get(answer, "rows");
    for (int i = 1; rows && i < rows->count && !tb_failed(error); i++) {
        if (is_past(&deadline))
            return tb_fail(error, TB_ERROR_STOPPED, "", "the time is up");
        tb_arena *arena = tb_arena_new();
        tb_model *model = tb_model_compile(tb_row_scenario(answer, i, arena), (tb_model_options){0}, error);
        if (model)
            tb_model_free(model);
        tb_arena_free(arena);
    }
    return !tb_failed(error);
}

// Release 1.0.0 also tuned scenarios with slips, such as a defence that nothing reads, so its requests are checked
// again.
static void check_stored_request(tb_transaction *transaction, tb_field job, const tb_value *answer)
{
    const tb_value *rows = tb_get(answer, "rows");
    if (tb_get(rows ? rows->items[0] : answer, "types") || tb_failed(job.error))
        return;
    const char *request = tb_job_request_text(transaction, job.value->text);
    double deadline = tb_now() + MOST_SECONDS_TO_CHECK;
    tb_runtime runtime = tb_runtime_defaults();
    runtime.context = &deadline;
    runtime.should_stop = is_past;
    tb_chunk_plan plan;
    tb_error slip = {0};
    if (tb_failed(job.error) ||
        (tb_plan_chunks("tune", request, &runtime, &plan, &slip) && compile_later_rows(answer, deadline, &slip)))
        return;
    if (tb_failed_with(&slip, TB_ERROR_STOPPED))
        tb_fail(job.error, "not_tuned", job.path,
                "an earlier release ran this tune, and checking it takes over %d s; rerun the job, and publish the new "
                "one",
                MOST_SECONDS_TO_CHECK);
    else
        tb_fail(job.error, "not_tuned", job.path,
                "an earlier release ran this tune, which is now refused; mend it and tune again. At '%s': %s",
                slip.path, slip.message);
}

// A typed client falls back to its own default when a key changes type, so a key that the set has keeps its own.
static const tb_value *typed(const harvest *crop, const char *key, const tb_value *value, const tb_value *type)
{
    if (value->type != TB_NUMBER)
        return value;
    int found = tb_find_sorted(crop->present, key);
    const tb_value *old =
        found >= 0 && crop->present->items[found]->type == TB_NUMBER ? crop->present->items[found] : NULL;
    bool is_float = old ? old->is_float : type && strcmp(type->text, "float") == 0;
    if (old && !is_float && value->number != trunc(value->number))
        tb_fail(crop->error, "invalid_value", "job",
                "'%s' is published as an integer, and the tune chose %.15g; tune it with \"step\": 1, or if the game "
                "reads a float there, first publish it as %.1f with \"values\" and \"merge\": true",
                key, value->number, old->number);
    return is_float ? tb_json_float(crop->arena, value->number) : value;
}

static const tb_value *source_of(const harvest *crop, const char *path, const tb_value *status, int row)
{
    tb_arena *arena = crop->arena;
    tb_value *source = tb_object(arena);
    tb_put(arena, source, "tune", tb_text(arena, crop->id));
    tb_put(arena, source, "path", tb_text(arena, path));
    tb_put(arena, source, "status", status);
    if (row >= 0)
        tb_put(arena, source, "row", tb_number(arena, row));
    return source;
}

static void put_value(const harvest *crop, const char *key, const tb_value *value, const tb_value *type,
                      const tb_value *source)
{
    tb_require_key(key, "keys", crop->error);
    if (value->type == TB_NULL)
        tb_fail(crop->error, "invalid_value", "job", "the tune chose null for '%s', which is not a value", key);
    tb_put(crop->arena, crop->values, key, typed(crop, key, value, type));
    tb_put(crop->arena, crop->sources, key, source);
}

// `row` is -1, and `owners` NULL, for a tune without `for_each`.
static void gather(const harvest *crop, const tb_value *answer, int row, const tb_owner *owners)
{
    const tb_value *result = row < 0 ? answer : tb_get(answer, "rows")->items[row];
    tb_arena *arena = crop->arena;
    const tb_value *values = tb_get(result, "values"), *status = tb_get(result, "status");
    const char *row_name = row < 0 ? NULL : tb_row_name(result, arena);
    if (row >= 0 && !row_name)
        tb_fail(crop->error, "invalid_value", "job",
                "the rows of this tune have no names to make keys of; give 'for_each' named cases, and run it again");
    check_status(crop, row_name, status->text);
    check_stored_verdict(crop, result);
    for (int i = 0; i < values->count && !tb_failed(crop->error); i++) {
        const char *path = values->keys[i];
        bool is_whole = owners && owners[i] == TB_OWNER_OTHER;
        const tb_value *type = tb_get(tb_get(result, "types"), path);
        put_value(crop, key_of(crop, row_name, path, is_whole), values->items[i], type,
                  source_of(crop, path, status, row));
        // A maximum that the set has already is published even if it stayed, or an earlier tune's would outlive it.
        tb_max_hp most = tb_played_max_hp(answer, row, path, arena);
        const char *key = most.path ? key_of(crop, row_name, most.path, is_whole) : NULL;
        if (key && (most.is_raised || tb_find_sorted(crop->present, key) >= 0))
            put_value(crop, key, most.value, type, source_of(crop, most.path, status, row));
    }
}

static void check_keys(const harvest *crop, const tb_value *values)
{
    for (int i = 0; i < crop->renames->count && !tb_failed(crop->error); i++)
        if (!crop->is_used[i])
            tb_fail_unknown(crop->error, tb_path_key(crop->arena, "keys", crop->renames->keys[i]),
                            TB_PHRASE("tuned value"), crop->renames->keys[i], values->keys, values->count);
    for (int i = 1; i < values->count; i++)
        if (strcmp(values->keys[i], values->keys[i - 1]) == 0)
            tb_fail(crop->error, "invalid_value", "keys",
                    "two values would both be published as '%s'; give each tuned path a name of its own in 'keys', and "
                    "each case of 'for_each' too",
                    values->keys[i]);
}

static const char *evidence_of(tb_field job, const tb_value *answer)
{
    tb_value *evidence = tb_object(job.arena);
    tb_put(job.arena, evidence, "job", job.value);
    tb_put(job.arena, evidence, "answer", answer);
    job.value = evidence;
    return tb_answer_to_store(job, TB_PHRASE("the tune's answer"), MOST_EVIDENCE_BYTES);
}

static tb_tuned reap(tb_transaction *transaction, tb_field job, harvest crop)
{
    tb_arena *arena = job.arena;
    crop.values = tb_object(arena);
    crop.sources = tb_object(arena);
    bool is_balance = false;
    const tb_value *answer = answer_of(transaction, job, &is_balance);
    if (!answer)
        return (tb_tuned){0};
    crop.scenario = tb_row_scenario(answer, -1, arena);
    // A balance has one value for each path, and its rows only measure them.
    const tb_value *rows = is_balance ? NULL : tb_get(answer, "rows");
    if (!is_balance)
        check_stored_request(transaction, job, answer);
    tb_owner **owners = rows ? tb_find_owners(answer, arena) : NULL;
    if (!rows)
        gather(&crop, answer, -1, NULL);
    for (int i = 0; rows && i < rows->count && !tb_failed(job.error); i++)
        gather(&crop, answer, i, owners[i]);
    tb_value_set set = {tb_sorted_object((tb_field){crop.values, "", arena, job.error}),
                        tb_sorted_object((tb_field){crop.sources, "", arena, job.error})};
    check_keys(&crop, set.values);
    return (tb_tuned){set, evidence_of(job, answer), tb_get(answer, "warnings")};
}

tb_tuned tb_take_tuned_values(tb_transaction *transaction, tb_field body, const char *id, const tb_value *present)
{
    harvest crop = {body.arena, body.error, id, .present = present};
    read_options(&crop, body);
    return reap(transaction, tb_member(body, "job"), crop);
}

tb_tuned tb_cite_tuned_values(tb_transaction *transaction, tb_field evidence, const char *id, tb_value_set given)
{
    tb_arena *arena = evidence.arena;
    harvest crop = {arena, evidence.error, id, .present = tb_object(arena), .renames = tb_object(arena)};
    for (int i = 0; i < STATUS_COUNT; i++)
        crop.accepts[i] = true;
    tb_tuned tuned = reap(transaction, evidence, crop);
    tb_value *sources = tb_object(arena);
    for (int i = 0; !tb_failed(evidence.error) && i < given.values->count; i++) {
        const tb_value *value = given.values->items[i];
        int found = tb_find_sorted(tuned.set.values, given.values->keys[i]);
        const tb_value *chosen = found < 0 ? NULL : tuned.set.values->items[found];
        if (chosen && chosen->type == TB_NUMBER && value->type == TB_NUMBER && chosen->number == value->number)
            tb_put(arena, sources, given.values->keys[i], tuned.set.sources->items[found]);
    }
    return sources->count ? (tb_tuned){{given.values, sources}, tuned.evidence, tuned.warnings}
                          : (tb_tuned){.set = given};
}
