#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    COMPARED_LENGTH = 48, // a suggestion needs no more of a name, and the cost is quadratic in it
    KEPT_DIGITS = 60,     // far more than a double can tell apart
    LARGEST_EXPONENT = 99999,
};

char *tb_copy_text(tb_arena *arena, const char *text, size_t length)
{
    return memcpy(TB_ARRAY(arena, char, length + 1), text, length);
}

char *tb_format(tb_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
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

static int compared_length(const char *name)
{
    int length = 0;
    while (length < COMPARED_LENGTH && name[length])
        length++;
    return length;
}

// Swapping two neighbours counts as one edit, since that is the commonest slip of the fingers.
static int edits_between(const char *left, const char *right)
{
    int rows = compared_length(left), columns = compared_length(right);
    int edits[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j)
                best = least(edits[i - 1][j - 1] + (lower(left[i - 1]) != lower(right[j - 1])),
                             1 + least(edits[i - 1][j], edits[i][j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

bool tb_is_near_name(const char *name, const char *other)
{
    int length = compared_length(name), other_length = compared_length(other);
    return 2 * edits_between(name, other) <= 1 + (length > other_length ? length : other_length);
}

const char *tb_nearest_name(const char *name, const char *const *candidates, int count)
{
    const char *nearest = NULL;
    int fewest = INT_MAX;
    for (int i = 0; i < count; i++) {
        // A shared first letter settles ties: 'atack' is nearer to 'atk' than to 'back'.
        int edits = 2 * edits_between(name, candidates[i]) + (lower(name[0]) != lower(candidates[i][0]));
        if (edits < fewest) {
            fewest = edits;
            nearest = candidates[i];
        }
    }
    return nearest;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static size_t scan_exponent(const char *text, long *exponent)
{
    if (lower(text[0]) != 'e')
        return 0;
    size_t used = 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(text[used]))
        return 0;
    long size = 0;
    for (; is_digit(text[used]); used++)
        size = size < LARGEST_EXPONENT ? size * 10 + (text[used] - '0') : size;
    *exponent += text[1] == '-' ? -size : size;
    return used;
}

// strtod reads the locale's decimal mark, so it is given digits and an exponent, which every locale spells alike.
static size_t scan_scaled(const char *text, long exponent, double *number)
{
    char plain[KEPT_DIGITS + 32] = "0";
    size_t used = 0, kept = 1;
    bool in_fraction = false;
    if (!is_digit(text[text[0] == '.']))
        return 0;
    for (; is_digit(text[used]) || (text[used] == '.' && !in_fraction); used++) {
        if (text[used] == '.') {
            in_fraction = true;
        } else if (kept < KEPT_DIGITS) {
            if (kept > 1 || text[used] != '0')
                plain[kept++] = text[used];
            exponent -= in_fraction;
        } else {
            exponent += !in_fraction;
        }
    }
    used += scan_exponent(text + used, &exponent);
    if (exponent)
        (void)snprintf(plain + kept, sizeof plain - kept, "e%ld", exponent);
    *number = strtod(plain, NULL);
    return used;
}

size_t tb_scan_number(const char *text, double *number)
{
    return scan_scaled(text, 0, number);
}

bool tb_spells_number(const char *text, double *number)
{
    text += strspn(text, " \t");
    bool negative = *text == '-';
    text += negative || *text == '+';
    bool percent = strchr(text, '%') != NULL;
    size_t used = scan_scaled(text, percent ? -2 : 0, number);
    if (!used)
        return false;
    text += used + strspn(text + used, " \t");
    text += *text == '%';
    *number = negative ? -*number : *number;
    return text[strspn(text, " \t")] == '\0' && isfinite(*number);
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
