#include "base/text.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

enum { COMPARED_LENGTH = 48 }; // a suggestion needs no more of a name, and the cost is quadratic in it

char *tb_copy_text(tb_arena *arena, const char *text, size_t length)
{
    return memcpy(TB_ARRAY(arena, char, length + 1), text, length);
}

char *tb_format(tb_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char usual[1024];
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof usual)
        return tb_arena_copy(arena, usual, size, 1);
    char *text = TB_ARRAY(arena, char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

char *tb_path_key(tb_arena *arena, const char *parent, const char *key)
{
    size_t length = strlen(parent);
    char *path = memcpy(TB_ARRAY(arena, char, length + 2 * strlen(key) + 2), parent, length);
    if (length)
        path[length++] = '.';
    for (; *key; key++) {
        if (*key == '.' || *key == '\\')
            path[length++] = '\\';
        path[length++] = *key;
    }
    return path;
}

char *tb_path_index(tb_arena *arena, const char *parent, int index)
{
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%d", index);
    return tb_path_key(arena, parent, digits);
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool tb_same_name(const char *left, const char *right)
{
    for (; *left && lower(*left) == lower(*right); left++)
        right++;
    return *left == *right;
}

static int least(int left, int right)
{
    return left < right ? left : right;
}

const char *tb_plain_form(tb_arena *arena, const char *text)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    const char *from = folded ? folded : text;
    char *plain = TB_ARRAY(arena, char, strlen(from) + 1), *end = plain;
    for (; *from; from++)
        if ((unsigned char)*from > ' ')
            *end++ = *from;
    while (end > plain + 1 && end[-1] == '.')
        *--end = '\0';
    free(folded);
    return plain;
}

typedef struct letters {
    utf8proc_int32_t at[COMPARED_LENGTH];
    int count;
} letters;

static letters letters_of(const char *name)
{
    letters word = {0};
    while (*name && word.count < COMPARED_LENGTH) {
        utf8proc_int32_t letter = 0;
        utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &letter);
        if (bytes <= 0)
            break;
        word.at[word.count++] = utf8proc_tolower(letter);
        name += bytes;
    }
    return word;
}

// The Damerau-Levenshtein distance: swapping two neighbours is one edit, as the commonest slip of the fingers.
static int edits_between(const letters *left, const letters *right)
{
    int edits[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1] = {0};
    for (int i = 0; i <= left->count; i++) {
        for (int j = 0; j <= right->count; j++) {
            int best = i + j;
            if (i && j)
                best = least(edits[i - 1][j - 1] + (left->at[i - 1] != right->at[j - 1]),
                             1 + least(edits[i - 1][j], edits[i][j - 1]));
            if (i > 1 && j > 1 && left->at[i - 1] == right->at[j - 2] && left->at[i - 2] == right->at[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[left->count][right->count];
}

// HP and MP are a letter apart and different things, and so are max_hp and max_mp.
static bool names_another_pool(const letters *left, const letters *right)
{
    int at = left->count - 2;
    return left->count == right->count && at >= 0 && left->at[at] != right->at[at] && left->at[at + 1] == 'p' &&
           right->at[at + 1] == 'p';
}

static bool is_near(const letters *left, const letters *right, int edits)
{
    return (2 * edits < left->count || 2 * edits < right->count) && !names_another_pool(left, right);
}

bool tb_is_near_name(const char *name, const char *other)
{
    letters left = letters_of(name), right = letters_of(other);
    return is_near(&left, &right, edits_between(&left, &right));
}

static bool have_same_digits(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strcspn(left, "0123456789");
        right += strcspn(right, "0123456789");
        if (!*left || *left != *right)
            return *left == *right;
    }
}

static bool is_plural(const letters *left, const letters *right)
{
    const letters *longer = left->count > right->count ? left : right;
    return left->count != right->count && longer->at[longer->count - 1] == 's';
}

bool tb_is_misspelling(tb_arena *arena, const char *name, const char *other)
{
    name = tb_plain_form(arena, name);
    other = tb_plain_form(arena, other);
    letters left = letters_of(name), right = letters_of(other);
    int shorter = least(left.count, right.count), same = 0;
    if (strcmp(name, other) == 0)
        return true;
    if (left.count == COMPARED_LENGTH || shorter < 3 || abs(left.count - right.count) > 1 ||
        edits_between(&left, &right) > 1 || !have_same_digits(name, other) || names_another_pool(&left, &right))
        return false;
    while (same < shorter && left.at[same] == right.at[same])
        same++;
    bool is_swap = left.count == right.count && same + 1 < shorter && left.at[same + 1] != right.at[same + 1];
    // Other edits to a short word, or at either end, too often make another: boat and bat, night and light, slime_b.
    bool is_suffix = same == shorter - (left.count == right.count);
    return is_swap ||
           (shorter >= 4 + (left.count == right.count) && same > 0 && (!is_suffix || is_plural(&left, &right)));
}

const char *tb_our_name_for(const char *name)
{
    static const char *const names[][2] = {{"mhp", "max_hp"}, {"hp_max", "max_hp"}, {"hpmax", "max_hp"},
                                           {"mmp", "max_mp"}, {"mp_max", "max_mp"}, {"mpmax", "max_mp"}};
    for (int i = 0; i < TB_COUNT(names); i++)
        if (tb_same_name(name, names[i][0]))
            return names[i][1];
    return name;
}

const char *tb_nearest_name(const char *name, const char *const *candidates, int count)
{
    const char *nearest = NULL;
    int fewest = INT_MAX;
    letters wanted = letters_of(tb_our_name_for(name));
    for (int i = 0; i < count; i++) {
        if (tb_same_name(name, candidates[i]))
            return candidates[i];
        letters candidate = letters_of(candidates[i]);
        int edits = edits_between(&wanted, &candidate);
        // A shared first letter settles ties: 'atack' is nearer to 'atk' than to 'back'.
        int distance = 2 * edits + (wanted.at[0] != candidate.at[0]);
        if (distance < fewest && is_near(&wanted, &candidate, edits)) {
            fewest = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

// strtod alone would also take signs, spaces, "inf", "nan" and hexadecimal.
size_t tb_scan_number(const char *text, double *number)
{
    enum { EXACT_DIGITS = 15 }; // that a double holds, so that a whole number needs no strtod
    if (!is_digit(text[text[0] == '.']))
        return 0;
    *number = 0;
    if (text[0] == '0' && lower(text[1]) == 'x')
        return 1;
    size_t digits = 0;
    for (; digits < EXACT_DIGITS && is_digit(text[digits]); digits++)
        *number = *number * 10 + (text[digits] - '0');
    if (!is_digit(text[digits]) && text[digits] != '.' && lower(text[digits]) != 'e')
        return digits;
    char *end = NULL;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return (size_t)(end - text);
}

// Dividing a fraction by 100 would round twice, and 1.1% would not be 0.011. So the exponent is moved instead.
double tb_percentage(const char *text, size_t length)
{
    size_t digits = strspn(text, "0123456789."), size = length + sizeof "e-2147483648";
    long exponent = digits < length ? strtol(text + digits + 1, NULL, 10) : 0;
    char *scaled = malloc(size);
    if (!scaled)
        abort(); // as the arena does
    (void)snprintf(scaled, size, "%.*se%d", (int)(digits < length ? digits : length), text,
                   (int)fmax(-1e9, fmin(1e9, (double)exponent - 2)));
    double number = 0;
    tb_scan_number(scaled, &number);
    free(scaled);
    return number;
}

bool tb_spells_number(const char *text, double *number)
{
    text += strspn(text, " \t");
    bool negative = *text == '-';
    text += negative || *text == '+';
    size_t used = tb_scan_number(text, number);
    if (!used)
        return false;
    const char *rest = text + used + strspn(text + used, " \t");
    if (*rest == '%') {
        *number = tb_percentage(text, used);
        rest++;
    }
    *number = negative ? -*number : *number;
    return rest[strspn(rest, " \t")] == '\0' && isfinite(*number);
}

// FNV-1a, with the terminator included so that "ab", "c" differs from "a", "bc".
uint64_t tb_hash_text(uint64_t hash, const char *text)
{
    hash ^= 0xcbf29ce484222325;
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    while (*text++);
    return hash;
}

const char *tb_shortened(tb_arena *arena, const char *text)
{
    enum { LONGEST = 200 };
    int length = 0;
    while (text[length] && (length < LONGEST || (text[length] & 0xc0) == 0x80))
        length++;
    return text[length] ? tb_format(arena, "%.*s...", length, text) : text;
}
