#include "analysis/records/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/texts.h"

enum { MOST_RECORDS = 2000000, MOST_ENTRIES = 20000, WORST_RANK = 1000000, NO_GROUP = -1 };

static const double same_score = 1e-6;

const char *const tb_match_id_names[] = {"global", "per_group", NULL};
const char *const tb_spelling_names[] = {"exact", "loose", NULL};

typedef enum result_kind { NO_RESULT, BY_RANK, BY_SCORE } result_kind;

typedef struct entry {
    double result; // the rank, or the score negated: the lower, the better
    int match, place;
    short kind;
    short pair; // of a name and a group
} entry;

typedef struct pairing {
    int name, group;
    tb_standing standing;
} pairing;

// Names, or groups. Several spellings may be one label, which is shown as it was first written.
typedef struct labels {
    tb_texts spellings, keys;
    int *label_of_spelling, spelling_count;
    const char **texts;
    int count;
} labels;

struct tb_record_book {
    tb_arena *arena;
    tb_error *error;
    bool is_sheet;
    tb_spelling spelling;
    tb_texts matches, pair_keys;
    labels names, groups;
    entry *entries;
    pairing *pairs;
    int count, pair_count;
};

typedef struct totals {
    tb_standing *names;
    double *group_matches;
    int *last_match_of_group, *last_match_of_name; // a run's start plus one
    int *seats;                                    // of each name in the match at hand
    double matches, unfinished;
    const entry *repeated, *winnerless; // the first of each that is worth a warning
} totals;

tb_record_book *tb_open_record_book(bool is_sheet, tb_arena *arena, tb_error *error)
{
    tb_record_book *book = TB_NEW(arena, tb_record_book);
    tb_texts empty = {.arena = arena};
    labels none = {empty, .keys = empty};
    *book = (tb_record_book){arena, error, is_sheet, TB_SPELLING_UNSTATED, empty, empty, none, .groups = none};
    return book;
}

void tb_set_record_spelling(tb_record_book *book, tb_spelling spelling)
{
    book->spelling = spelling;
}

static const char *path_of(const tb_record_book *book, int place, const char *key)
{
    return book->is_sheet ? "" : tb_format(book->arena, "records.%d%s%s", place, *key ? "." : "", key);
}

static const char *placed(const tb_record_book *book, int place, const char *message)
{
    return book->is_sheet ? tb_message(book->arena, "row %d: %s", place, message) : message;
}

static bool refuse(const tb_record_book *book, const char *code, int place, const char *key, const char *message)
{
    return tb_fail(book->error, code, path_of(book, place, key), "%s", placed(book, place, message));
}

static int number_of(tb_texts *texts, const char *text)
{
    int number = tb_find_text(texts, text);
    return number >= 0 ? number : tb_text_number(texts, tb_copy_text(texts->arena, text, strlen(text)));
}

static const char *trimmed(tb_arena *arena, const char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    return text[length] ? tb_copy_text(arena, text, length) : text;
}

// Unicode's NFKC, in which an accent has one spelling and a letter one width. ASCII is already in it.
static const char *normal_form(tb_arena *arena, const char *text)
{
    const char *past_ascii = text;
    while (*past_ascii && (unsigned char)*past_ascii < 0x80)
        past_ascii++;
    char *normal = *past_ascii ? (char *)utf8proc_NFKC((const utf8proc_uint8_t *)text) : NULL;
    if (normal && strcmp(normal, text) != 0)
        text = tb_copy_text(arena, normal, strlen(normal));
    free(normal);
    return trimmed(arena, text);
}

static int label_of(const tb_record_book *book, labels *known, const char *text)
{
    tb_arena *arena = book->arena;
    int spelling = number_of(&known->spellings, text);
    if (spelling < known->spelling_count)
        return known->label_of_spelling[spelling];
    text = known->spellings.texts[spelling];
    const char *key = book->spelling == TB_SPELLING_LOOSE ? tb_plain_form(arena, text) : normal_form(arena, text);
    int label = tb_text_number(&known->keys, key);
    if (label == known->count)
        *TB_PUSH(arena, known->texts, known->count) = trimmed(arena, text);
    *TB_PUSH(arena, known->label_of_spelling, known->spelling_count) = label;
    return label;
}

// The key is the two numbers, six bits to a letter.
static int pair_of(tb_record_book *book, int name, int group)
{
    char key[7] = "";
    for (int i = 0; i < 3; i++) {
        key[i] = (char)('0' + (name >> 6 * i & 63));
        key[3 + i] = (char)('0' + ((group + 1) >> 6 * i & 63));
    }
    int pair = number_of(&book->pair_keys, key);
    if (pair == book->pair_count)
        *TB_PUSH(book->arena, book->pairs, book->pair_count) = (pairing){name, .group = group};
    return pair;
}

static bool check_record(const tb_record_book *book, tb_record record)
{
    if (!record.match || !*record.match)
        return refuse(book, "missing_field", record.place, "match",
                      TB_PHRASE("this record has no `match`; give the rows of one match the same id"));
    if (!record.name || !*record.name)
        return refuse(book, "missing_field", record.place, "name",
                      TB_PHRASE("this record has no `name`; say who played"));
    if (!isnan(record.rank) && !(record.rank >= 1 && record.rank <= WORST_RANK && record.rank == floor(record.rank)))
        return refuse(book, "invalid_value", record.place, "rank",
                      tb_message(book->arena, "a rank is a whole number, with 1 for first, not %.12g", record.rank));
    if (book->count == MOST_RECORDS || book->pair_count > MOST_ENTRIES)
        return refuse(
            book, "limit_exceeded", record.place, "",
            TB_PHRASE("there may be 2,000,000 records, and 20,000 names counting each group's apart; split them"));
    return true;
}

bool tb_add_record(tb_record_book *book, tb_record record)
{
    if (!check_record(book, record))
        return false;
    int group = record.group && *record.group ? label_of(book, &book->groups, record.group) : NO_GROUP;
    result_kind kind = !isnan(record.rank) ? BY_RANK : isnan(record.score) ? NO_RESULT : BY_SCORE;
    entry added = {kind == BY_RANK    ? record.rank
                   : kind == BY_SCORE ? -record.score
                                      : 0,
                   number_of(&book->matches, normal_form(book->arena, record.match)), record.place, (short)kind,
                   (short)pair_of(book, label_of(book, &book->names, record.name), group)};
    *TB_PUSH(book->arena, book->entries, book->count) = added;
    return true;
}

static int by_match_then_result(const void *left, const void *right)
{
    const entry *x = left, *y = right;
    if (x->match != y->match)
        return x->match - y->match;
    return x->result != y->result ? (x->result > y->result) - (x->result < y->result) : x->place - y->place;
}

static int end_of_match(const tb_record_book *book, int start)
{
    int end = start;
    while (end < book->count && book->entries[end].match == book->entries[start].match)
        end++;
    return end;
}

static int group_of(const tb_record_book *book, const entry *each)
{
    return book->pairs[each->pair].group;
}

// The matches that show some sign of how their ids are meant.
typedef struct sightings {
    const entry *first, *last;
    int matches;
} sightings;

static void sight(sightings *seen, const entry *each)
{
    seen->matches += !seen->last || seen->last->match != each->match;
    seen->first = seen->first ? seen->first : each;
    seen->last = each;
}

static sightings find_matches_across_groups(const tb_record_book *book)
{
    sightings seen = {0};
    for (const entry *each = book->entries + 1; each < book->entries + book->count; each++)
        if (each->match == each[-1].match && group_of(book, each) != group_of(book, each - 1))
            sight(&seen, each);
    return seen;
}

static sightings find_names_in_two_groups(const tb_record_book *book)
{
    sightings seen = {0};
    const entry **last = TB_ARRAY(book->arena, const entry *, book->names.count);
    for (const entry *each = book->entries; each < TB_END(book->entries, book->count); each++) {
        const entry **before = &last[book->pairs[each->pair].name];
        if (*before && (*before)->match == each->match && (*before)->pair != each->pair)
            sight(&seen, each);
        *before = each;
    }
    return seen;
}

// A group's rows could be a match by themselves if they hold a first place, or two scores to compare.
static sightings find_second_whole_matches(const tb_record_book *book)
{
    sightings seen = {0};
    const entry **last = TB_ARRAY(book->arena, const entry *, book->groups.count + 1), *whole = NULL;
    for (const entry *each = book->entries; each < TB_END(book->entries, book->count); each++) {
        const entry **before = &last[group_of(book, each) + 1];
        bool has_company = *before && (*before)->match == each->match;
        *before = each;
        if (each->kind == BY_RANK ? each->result > 1 : !has_company)
            continue;
        if (whole && whole->match == each->match && group_of(book, whole) != group_of(book, each))
            sight(&seen, each);
        whole = each;
    }
    return seen;
}

static void part_matches_by_group(tb_record_book *book)
{
    int *ids = TB_ARRAY(book->arena, int, book->groups.count + 1), next = 0;
    for (int start = 0, end = 0; start < book->count; start = end) {
        int first = next + 1;
        end = end_of_match(book, start);
        for (entry *each = &book->entries[start]; each < &book->entries[end]; each++) {
            int *id = &ids[group_of(book, each) + 1];
            each->match = *id = *id >= first ? *id : ++next;
        }
    }
    qsort(book->entries, (size_t)book->count, sizeof(entry), by_match_then_result);
}

static void count_entry(tb_record_book *book, totals *sums, const entry *each, tb_placing finish, int match_mark)
{
    pairing *pair = &book->pairs[each->pair];
    tb_count_finish(&pair->standing, finish, 1);
    tb_count_finish(&sums->names[pair->name], finish, 1);
    if (sums->last_match_of_name[pair->name] == match_mark && !sums->repeated)
        sums->repeated = each;
    sums->last_match_of_name[pair->name] = match_mark;
    if (pair->group == NO_GROUP)
        return;
    sums->group_matches[pair->group] += sums->last_match_of_group[pair->group] != match_mark;
    sums->last_match_of_group[pair->group] = match_mark;
}

// Ranks stand as they were given, since a log may hold only some of a match's players.
static void count_match(tb_record_book *book, totals *sums, int start, int end)
{
    const entry *entries = book->entries;
    bool by_rank = entries[start].kind == BY_RANK;
    sums->matches++;
    if (by_rank && end - start > 1 && entries[start].result > 1 && !sums->winnerless)
        sums->winnerless = &entries[start];
    for (int first = start, past = start; first < end; first = past) {
        while (past < end && entries[past].result - entries[first].result <= same_score)
            past++;
        tb_placing finish = {by_rank ? (int)entries[first].result : first - start + 1, past - first, NAN};
        for (int i = first; i < past; i++)
            count_entry(book, sums, &entries[i], finish, start + 1);
    }
}

// Every name comes twice or more and first place is shared: the rows were logged twice, or the id was used again.
static bool is_doubled(const tb_record_book *book, totals *sums, int start, int end)
{
    const entry *entries = book->entries;
    if (end - start < 4 || entries[start + 1].result - entries[start].result > same_score)
        return false;
    int names = 0, repeated = 0;
    for (int i = start; i < end; i++) {
        int seats = ++sums->seats[book->pairs[entries[i].pair].name];
        names += seats == 1;
        repeated += seats == 2;
    }
    for (int i = start; i < end; i++)
        sums->seats[book->pairs[entries[i].pair].name] = 0;
    return names > 1 && repeated == names;
}

static bool take_match(tb_record_book *book, totals *sums, tb_match_ids ids, int start, int end)
{
    const entry *odd = NULL;
    for (const entry *each = &book->entries[start]; each < &book->entries[end]; each++) {
        if (each->kind == NO_RESULT) {
            sums->unfinished++;
            return true;
        }
        odd = each->kind != book->entries[start].kind ? each : odd;
    }
    if (odd)
        return refuse(
            book, "invalid_value", odd->place > book->entries[start].place ? odd->place : book->entries[start].place,
            "",
            TB_PHRASE("this match has a rank in some rows and only a score in others; give all its rows the same one"));
    int place = book->entries[start].place;
    if (book->entries[start].kind == BY_SCORE && end - start == 1)
        return refuse(
            book, "invalid_value", place, "score",
            TB_PHRASE("this score has no other in its match to compare with; add the other players, give a rank, or "
                      "leave it blank for a match that was not finished"));
    if (ids == TB_IDS_UNSTATED && is_doubled(book, sums, start, end))
        return refuse(book, "invalid_value", place, "match",
                      book->is_sheet
                          ? TB_PHRASE("every name is in this match more than once; remove doubled rows and give each "
                                      "match its own id, or if it is one match, put a row that says match_ids=global "
                                      "above the header")
                          : TB_PHRASE("every name is in this match more than once; remove doubled rows and give each "
                                      "match its own id, or if it is one match, set `match_ids` to \"global\""));
    count_match(book, sums, start, end);
    return true;
}

static tb_value *named(tb_arena *arena, const char *name)
{
    tb_value *object = tb_object(arena);
    tb_put(arena, object, "name", tb_text(arena, name));
    return object;
}

static const tb_value *character(const tb_record_book *book, int name, const tb_standing *standing,
                                 tb_standing_part ties)
{
    tb_value *object = named(book->arena, book->names.texts[name]);
    tb_put_standing(book->arena, standing, ties, object);
    return object;
}

static const tb_value *list_groups(const tb_record_book *book, const totals *sums, tb_standing_part ties)
{
    tb_arena *arena = book->arena;
    tb_value *groups = tb_list(arena), **lists = TB_ARRAY(arena, tb_value *, book->groups.count);
    for (int i = 0; i < book->groups.count; i++) {
        tb_value *group = named(arena, book->groups.texts[i]);
        tb_put(arena, group, "matches", tb_number(arena, sums->group_matches[i]));
        tb_put(arena, group, "characters", lists[i] = tb_list(arena));
        tb_append(arena, groups, group);
    }
    for (const pairing *pair = book->pairs; pair < TB_END(book->pairs, book->pair_count); pair++)
        if (pair->group != NO_GROUP)
            tb_append(arena, lists[pair->group], character(book, pair->name, &pair->standing, ties));
    return groups;
}

static void warn_at(const tb_record_book *book, tb_value *warnings, const entry *at, const char *code,
                    const char *message)
{
    if (at)
        tb_warn(book->arena, warnings, code, path_of(book, at->place, ""), placed(book, at->place, message));
}

static bool check_spellings(const tb_record_book *book, const labels *known)
{
    tb_texts plain = {.arena = book->arena};
    for (int i = 0; i < known->count && book->spelling == TB_SPELLING_UNSTATED; i++) {
        int first = tb_text_number(&plain, tb_plain_form(book->arena, known->texts[i]));
        if (first != i && book->is_sheet)
            return tb_fail(book->error, "missing_field", "",
                           "'%.80s' and '%.80s' may be one or two; above the header, put a row that says "
                           "spelling=loose to count them together, or spelling=exact to count them apart",
                           known->texts[first], known->texts[i]);
        if (first != i)
            return tb_fail(book->error, "missing_field", "spelling",
                           "'%.80s' and '%.80s' may be one or two; set `spelling` to \"loose\" to count them together, "
                           "or to \"exact\" to count them apart",
                           known->texts[first], known->texts[i]);
    }
    return true;
}

static const char *with_how_to_settle(const tb_record_book *book, const char *doubt)
{
    return tb_message(book->arena,
                      book->is_sheet ? "%s; put a row that says match_ids=global above the header if an id is one "
                                       "match whatever the group, or match_ids=per_group if each group numbers its own"
                                     : "%s; set `match_ids` to \"global\" if an id is one match whatever the group, or "
                                       "\"per_group\" if each group numbers its own",
                      doubt);
}

// A group may be a deck, which differs within a match, or a tier that numbers its own matches, and no rows prove which.
// So they are read unasked only where every id tells the same story, and even then with a warning.
static bool settle_unstated_ids(tb_record_book *book, tb_value *warnings)
{
    sightings across = find_matches_across_groups(book);
    if (!across.matches)
        return true;
    sightings names = find_names_in_two_groups(book), wholes = find_second_whole_matches(book);
    bool are_apart = names.matches == across.matches && wholes.matches == across.matches;
    if (!are_apart && (names.matches || wholes.matches))
        return refuse(book, "missing_field", (names.matches ? names : wholes).first->place, "match",
                      with_how_to_settle(
                          book, TB_PHRASE("this match id is in several groups, and may be one match or one in each")));
    const char *reading = are_apart
                              ? TB_PHRASE("this match id is in several groups, and was counted as one match in each")
                              : TB_PHRASE("this match id is in several groups, and was counted as one match");
    warn_at(book, warnings, across.first, are_apart ? "matches_by_group" : "match_across_groups",
            with_how_to_settle(book, reading));
    if (are_apart)
        part_matches_by_group(book);
    return true;
}

static bool settle_matches(tb_record_book *book, tb_match_ids ids, tb_value *warnings)
{
    qsort(book->entries, (size_t)book->count, sizeof(entry), by_match_then_result);
    if (ids == TB_IDS_PER_GROUP)
        part_matches_by_group(book);
    return ids != TB_IDS_UNSTATED || settle_unstated_ids(book, warnings);
}

static bool count_matches(tb_record_book *book, totals *sums, tb_match_ids ids, tb_value *warnings)
{
    for (int start = 0, end = 0; start < book->count; start = end)
        if (!take_match(book, sums, ids, start, end = end_of_match(book, start)))
            return false;
    warn_at(
        book, warnings, sums->repeated, "repeated_name",
        TB_PHRASE(
            "this name is in its match more than once, and counts each time; check for doubled rows or reused ids"));
    warn_at(book, warnings, sums->winnerless, "no_first_place",
            TB_PHRASE("nobody in this match has rank 1; check for lost rows"));
    return true;
}

bool tb_sum_up_records(tb_record_book *book, tb_standing_part ties, tb_match_ids ids, tb_value *answer,
                       tb_value *warnings)
{
    tb_arena *arena = book->arena;
    if (!book->count)
        return tb_fail(book->error, "invalid_value", book->is_sheet ? "" : "records",
                       "there are no records; give a row for each player of each match");
    totals sums = {TB_ARRAY(arena, tb_standing, book->names.count), TB_ARRAY(arena, double, book->groups.count),
                   TB_ARRAY(arena, int, book->groups.count), TB_ARRAY(arena, int, book->names.count),
                   .seats = TB_ARRAY(arena, int, book->names.count)};
    if (!check_spellings(book, &book->names) || !check_spellings(book, &book->groups) ||
        !settle_matches(book, ids, warnings) || !count_matches(book, &sums, ids, warnings))
        return false;
    tb_value *characters = tb_list(arena);
    for (int name = 0; name < book->names.count; name++)
        tb_append(arena, characters, character(book, name, &sums.names[name], ties));
    tb_put(arena, answer, "matches", tb_number(arena, sums.matches));
    tb_put(arena, answer, "unfinished", tb_number(arena, sums.unfinished));
    tb_put(arena, answer, "ties", tb_text(arena, tb_tie_names[ties]));
    tb_put(arena, answer, "characters", characters);
    tb_put(arena, answer, "groups", list_groups(book, &sums, ties));
    return true;
}
