// records, from a request's list.
#include "analysis/records/records.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "study/study.h"

static const char *read_label(tb_field field)
{
    if (tb_field_is(field, TB_NUMBER) && fabs(field.value->number) >= 0x1p53)
        tb_field_fail(field, TB_PHRASE("text in quotes, since a number this large cannot be told from its neighbours"));
    return tb_field_is(field, TB_NUMBER) ? tb_format(field.arena, "%.17g", field.value->number)
                                         : tb_read_text(field, NULL);
}

static double read_result(tb_field field)
{
    bool is_blank = tb_field_is(field, TB_TEXT) && !field.value->text[0];
    return is_blank ? NAN : tb_read_number(field, -DBL_MAX, DBL_MAX, NAN);
}

// Logs carry much else, so other keys are let be. Misspelling both results is caught by there being none.
static bool add_listed(tb_record_book *book, tb_field field, int position, bool *has_results)
{
    if (!tb_field_is(field, TB_OBJECT))
        return tb_field_fail(field, TB_PHRASE("a record such as {\"match\": 1, \"name\": \"rose\", \"rank\": 2}"));
    *has_results |= tb_get(field.value, "rank") || tb_get(field.value, "score");
    tb_record record = {.match = read_label(tb_member(field, "match")), .place = position};
    record.name = read_label(tb_member(field, "name"));
    record.group = read_label(tb_member(field, "group"));
    record.rank = read_result(tb_member(field, "rank"));
    record.score = read_result(tb_member(field, "score"));
    return !tb_failed(field.error) && tb_add_record(book, record);
}

// There is nothing to play, so reading does all the work and the plan is the answer.
static void *read_records(tb_study *study, tb_field request)
{
    tb_field records = tb_member(request, "records");
    tb_require(records, TB_PHRASE("a list of {\"match\", \"name\", and \"rank\" or \"score\"}"));
    int ties = tb_read_choice(tb_member(request, "ties"), tb_tie_names, TB_SOLE_FIRST);
    int ids = tb_read_choice(tb_member(request, "match_ids"), tb_match_id_names, TB_IDS_UNSTATED);
    int count = tb_read_count(records, TB_LIST, INT32_MAX);
    tb_record_book *book = tb_open_record_book(false, study->arena, study->error);
    int spelling = tb_read_choice(tb_member(request, "spelling"), tb_spelling_names, TB_SPELLING_UNSTATED);
    tb_set_record_spelling(book, (tb_spelling)spelling);
    bool has_results = count == 0;
    for (int i = 0; i < count && add_listed(book, tb_item(records, i), i, &has_results); i++)
        continue;
    if (!has_results)
        tb_require(tb_member(tb_item(records, 0), "rank"), TB_PHRASE("a `rank` or a `score`, which no record has"));
    tb_value *answer = tb_object(study->arena);
    if (!tb_failed(study->error))
        tb_sum_up_records(book, (tb_standing_part)ties, (tb_match_ids)ids, answer, study->warnings);
    return answer;
}

static bool run_records(tb_study *study, void *plan, tb_value *answer)
{
    const tb_value *found = plan;
    for (int i = 0; i < found->count; i++)
        tb_put(study->arena, answer, found->keys[i], found->items[i]);
    return true;
}

static const char *const fields[] = {"records", "ties", "match_ids", "spelling", "labels", NULL};
const tb_analysis tb_records = {"records", fields, read_records, run_records, NULL};
