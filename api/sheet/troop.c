// The text is cut at every separator. A name may hold one too, as "Knight, Dark" does, so the longest run of pieces
// that names a unit is taken first. A run is a name outright, or else a name with a count before or after it. Where two
// readings give different fights, neither is chosen.
#include "sheet/troop.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { NONE = -1, SEVERAL = -2 };
enum { LONGEST_TROOP = 4096, MOST_MENTIONS = 40000, MOST_PIECES_IN_A_NAME = 4, MOST_COPIES = 32 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const times_signs = WORDS("x", "×", "✕", "✖", "*");
static const char *const *const counters = WORDS("体", "匹", "人", "頭", "羽", "機", "只", "个", "마리");

char *tb_narrowed(tb_arena *arena, const char *text)
{
    char *narrow = (char *)utf8proc_NFKC((const utf8proc_uint8_t *)text);
    char *copy = tb_format(arena, "%s", narrow ? narrow : text);
    free(narrow);
    return copy;
}

static char *trimmed(tb_arena *arena, const char *start, const char *end)
{
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    return tb_copy_text(arena, start, (size_t)(end - start));
}

// Without case or spaces, and with underscores taken for spaces.
static const char *loose_form(tb_arena *arena, const char *name)
{
    char *spaced = tb_format(arena, "%s", name);
    for (char *at = spaced; (at = strchr(at, '_'));)
        *at = ' ';
    return tb_plain_form(arena, spaced);
}

static void add_name(const tb_name_index *index, const char *name, int unit)
{
    tb_name_entry *entry = tb_name_index_find(index, name);
    *entry = (tb_name_entry){name, entry->name && entry->number != unit ? SEVERAL : unit};
}

tb_bestiary tb_bestiary_of(const tb_sheet_roster *roster)
{
    tb_arena *arena = roster->arena;
    tb_bestiary bestiary = {.roster = roster};
    for (int i = 0; i < roster->unit_count; i++)
        if (roster->units[i].name)
            *TB_PUSH(arena, bestiary.names, bestiary.name_count) = roster->units[i].name;
    bestiary.exact = tb_name_index_for(3 * bestiary.name_count, arena);
    bestiary.loose = tb_name_index_for(3 * bestiary.name_count, arena);
    for (int i = 0; i < roster->unit_count; i++) {
        const tb_roster_unit *unit = &roster->units[i];
        const char *const names[] = {unit->name,
                                     tb_kept_cell_at(&roster->kept, unit->row, roster->column_of[TB_USUAL_NAME]).text,
                                     tb_kept_cell_at(&roster->kept, unit->row, roster->column_of[TB_USUAL_ID]).text};
        for (int j = 0; unit->name && j < TB_COUNT(names); j++) {
            if (!*names[j] || strlen(names[j]) > LONGEST_TROOP)
                continue;
            add_name(&bestiary.exact, tb_narrowed(arena, names[j]), i);
            add_name(&bestiary.loose, loose_form(arena, names[j]), i);
        }
    }
    return bestiary;
}

static int look_up(const tb_bestiary *bestiary, const char *name, tb_arena *scratch)
{
    const tb_name_entry *entry = tb_name_index_find(&bestiary->exact, name);
    if (!entry->name)
        entry = tb_name_index_find(&bestiary->loose, loose_form(scratch, name));
    return entry->name ? entry->number : NONE;
}

int tb_unit_called(const tb_bestiary *bestiary, const char *name)
{
    return look_up(bestiary, name, bestiary->roster->arena);
}

// The length of the word that the text starts with, or 0.
static size_t word_at(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (strncasecmp(text, *words, strlen(*words)) == 0)
            return strlen(*words);
    return 0;
}

static size_t word_before(const char *start, const char *end, const char *const *words)
{
    for (; *words; words++)
        if ((size_t)(end - start) >= strlen(*words) && strncasecmp(end - strlen(*words), *words, strlen(*words)) == 0)
            return strlen(*words);
    return 0;
}

static int look_up_plural(const tb_bestiary *bestiary, const char *name, tb_arena *scratch)
{
    static const char *const endings[][2] = {{"s", ""},     {"es", ""},     {"ies", "y"},     {"ves", "f"},
                                             {"ves", "fe"}, {"men", "man"}, {"mice", "mouse"}};
    int found = NONE, length = (int)strlen(name);
    for (int i = 0; i < TB_COUNT(endings); i++) {
        int size = (int)word_before(name, name + length, WORDS(endings[i][0]));
        int unit =
            size ? look_up(bestiary, tb_format(scratch, "%.*s%s", length - size, name, endings[i][1]), scratch) : NONE;
        if (unit != NONE)
            found = found == NONE || found == unit ? unit : SEVERAL;
    }
    return found;
}

typedef struct reading {
    int unit;
    long count;
    const char *name; // the words that should have been a unit's, for a message
} reading;

static void consider(const tb_bestiary *bestiary, reading *best, const char *name, const char *digits,
                     tb_arena *scratch)
{
    long count = strtol(digits, NULL, 10);
    int unit = look_up(bestiary, name, scratch);
    unit = unit == NONE ? look_up_plural(bestiary, name, scratch) : unit;
    if (best->unit == NONE && *name)
        *best = (reading){unit, count, name};
    else if (unit != NONE && (unit != best->unit || count != best->count))
        best->unit = SEVERAL;
}

// 3 slimes, 3x slime, 3体のスライム.
static void read_count_before(const tb_bestiary *bestiary, const char *text, reading *best, tb_arena *scratch)
{
    const char *rest = text + strspn(text, "0123456789"), *end = text + strlen(text);
    if (rest == text)
        return;
    if (*rest == ' ')
        consider(bestiary, best, trimmed(scratch, rest, end), text, scratch);
    rest += strspn(rest, " ");
    size_t sign = word_at(rest, times_signs), counter = word_at(rest, counters);
    if (counter)
        counter += word_at(rest + counter, WORDS("の"));
    if (sign || counter)
        consider(bestiary, best, trimmed(scratch, rest + sign + counter, end), text, scratch);
}

// slime x3, slime (x3), スライム3体. A bare number is no count: "Slime 2" may be a unit that the roster lacks.
static void read_count_after(const tb_bestiary *bestiary, const char *text, reading *best, tb_arena *scratch)
{
    const char *end = text + strlen(text);
    size_t bracket = word_before(text, end, WORDS(")")), counter = word_before(text, end - bracket, counters);
    const char *digits = end -= bracket + counter;
    while (digits > text && isdigit((unsigned char)digits[-1]))
        digits--;
    if (digits == end)
        return;
    for (end = digits; end > text && end[-1] == ' ';)
        end--;
    size_t sign = word_before(text, end, times_signs);
    end -= sign;
    if ((sign || counter) && (!bracket || word_before(text, end, WORDS("("))))
        consider(bestiary, best, trimmed(scratch, text, end - bracket), digits, scratch);
}

static reading read_member(const tb_bestiary *bestiary, const char *text, tb_arena *scratch)
{
    reading best = {look_up(bestiary, text, scratch), 1, text};
    if (best.unit == NONE) {
        read_count_before(bestiary, text, &best, scratch);
        read_count_after(bestiary, text, &best, scratch);
    }
    return best;
}

static bool refuse_member(const tb_bestiary *bestiary, const char *text, reading found, tb_arena *scratch,
                          tb_error *error)
{
    if (found.unit == SEVERAL)
        return tb_fail(error, "ambiguous_name", "",
                       "'%.100s' could be more than one unit of the roster; give each a name or an id of its own, and "
                       "write a count as NAME x2",
                       text);
    if (found.unit >= 0)
        return tb_fail(error, "invalid_value", "", "'%.100s' needs a count from 1 to %d", text, MOST_COPIES);
    int plural = look_up_plural(bestiary, text, scratch);
    if (plural >= 0)
        return tb_fail(error, "invalid_value", "", "'%.100s' does not say how many; write it as '%.100s x2'", text,
                       bestiary->roster->units[plural].name);
    const char *nearest = tb_nearest_name(found.name, bestiary->names, bestiary->name_count);
    if (strpbrk(found.name, "0123456789/|") && nearest)
        return tb_fail(error, "unknown_name", "",
                       "no unit '%.100s'; did you mean '%.100s'? Write a side as 'slime x3, ogre', and waves as "
                       "'slime > ogre'",
                       found.name, nearest);
    return tb_fail_unknown(error, "", TB_PHRASE("unit"), found.name, bestiary->names, bestiary->name_count);
}

typedef struct piece {
    const char *start, *end;
    bool ends_wave;
} piece;

static piece *cut(const char *text, bool lists_waves, int *count, tb_arena *scratch)
{
    piece *pieces = NULL;
    for (const char *start = text, *at = text;;) {
        size_t wave = word_at(at, WORDS("->", "=>", ">", "→", "⇒", " then "));
        wave = wave || !lists_waves ? wave : word_at(at, WORDS("/", "|", ";", "\n"));
        size_t size = wave ? wave : word_at(at, WORDS(",", "、", ";", "\n", "+", "&", " and ", "と"));
        if (!size && *at) {
            at++;
            continue;
        }
        if (start + strspn(start, " \t\r") < at || word_at(at, WORDS("と"))) // a name may start with と
            *TB_PUSH(scratch, pieces, *count) = (piece){start, at, wave > 0};
        else if (*count)
            pieces[*count - 1].ends_wave |= wave > 0;
        if (!*at)
            return pieces;
        start = at += size;
    }
}

// How many pieces the first member takes, or 0 after failing.
static int take_member(const tb_bestiary *bestiary, const piece *pieces, int count, reading *found, tb_arena *scratch,
                       tb_error *error)
{
    const char *text = "";
    for (int run = count < MOST_PIECES_IN_A_NAME ? count : MOST_PIECES_IN_A_NAME; run > 0; run--) {
        // A name may end in a separator, as "Potion+" does.
        const char *end = pieces[run - 1].end;
        size_t tail = word_at(end, WORDS("+", "と"));
        bool is_tail = tail && (run == count || pieces[run].start > end + tail);
        *found = read_member(bestiary, text = trimmed(scratch, pieces->start, end + (is_tail ? tail : 0)), scratch);
        if (found->unit == NONE && is_tail && run == count)
            continue;
        if (found->unit == NONE && is_tail)
            *found = read_member(bestiary, text = trimmed(scratch, pieces->start, end), scratch);
        if (found->unit >= 0 && found->count >= 1 && found->count <= MOST_COPIES)
            return run;
        if (found->unit != NONE)
            break;
    }
    return refuse_member(bestiary, text, *found, scratch, error);
}

bool tb_read_troop(tb_bestiary *bestiary, const char *text, bool lists_waves, tb_troop *troop, tb_error *error)
{
    *troop = (tb_troop){0};
    if (strlen(text) > LONGEST_TROOP)
        return tb_fail(error, "limit_exceeded", "", "a list of units is up to %d bytes long; shorten it",
                       LONGEST_TROOP);
    tb_arena *scratch = tb_arena_new();
    int count = 0;
    const piece *pieces = cut(tb_narrowed(scratch, text), lists_waves, &count, scratch);
    bestiary->mentions += count;
    if (bestiary->mentions > MOST_MENTIONS)
        tb_fail(error, "limit_exceeded", "", "the encounters name units more than %d times; split the sheet",
                MOST_MENTIONS);
    if (!count)
        tb_fail(error, "invalid_value", "", "'%.100s' names no unit", text);
    for (int i = 0, wave = 0; i < count && !tb_failed(error);) {
        reading found = {0};
        i += take_member(bestiary, pieces + i, count - i, &found, scratch, error);
        if (tb_failed(error))
            break;
        *TB_PUSH(bestiary->roster->arena, troop->members, troop->count) =
            (tb_troop_member){found.unit, (int)found.count, wave};
        troop->waves = wave + 1;
        wave += pieces[i - 1].ends_wave;
    }
    tb_arena_free(scratch);
    return !tb_failed(error);
}
