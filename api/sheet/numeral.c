#include "sheet/numeral.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"

enum { LONGEST_NUMERAL = 64, EXACT_DIGITS = 15, MOST_PLACES = 40, WIDE_OFFSET = 0xFEE0, ROOM = 400 };
enum { SHORTEST_REMARK = 4, EN_DASH = 0x2013 }; // a shorter one may be a unit, as in 5 (k)

static const char digits[] = "0123456789";

// NFKC would do this, but it also turns 10² into 102. Gives '?' for what has no part in a number.
static char narrow(int32_t point)
{
    if (point >= 0xFF01 && point <= 0xFF5E)
        return (char)(point - WIDE_OFFSET);
    if (point == 0x2212)
        return '-';
    if (point == 0x2019)
        return '\'';
    if (point == 0xA0 || point == 0x2009 || point == 0x202F || point == 0x3000)
        return ' ';
    return (char)(point >= 0 && point < 0x80 ? point : '?');
}

static size_t next_point(const char *text, int32_t *point)
{
    *point = (unsigned char)*text;
    utf8proc_ssize_t size = *point < 0x80 ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)text, -1, point);
    return size > 0 ? (size_t)size : 1;
}

// Whether a word of the remark changes the number's size, as in 1 (million) and 30 (per cent).
static bool names_a_scale(const char *remark)
{
    static const char *const stems[] = {"per cent", "per mil",  "pour cent", "por ciento", // not a message
                                        "hundred",  "thousand", "million",   "billion",    "trillion", "dozen",
                                        "lakh",     "crore",    "percent",   "permil",     "tenth",    "negative",
                                        "minus",    "hundert",  "tausend",   "milliard",   "prozent",  "millier",
                                        "mille",    "pourcent", "millon",    "millón"};
    for (const char *at = remark; *at; at++)
        for (int i = 0; i < TB_COUNT(stems) && (at == remark || !isalpha((unsigned char)at[-1])); i++)
            if (strncasecmp(at, stems[i], strlen(stems[i])) == 0)
                return true;
    return false;
}

// Whether the text after an opening bracket is the dice that a number is the average of, or else only words.
static bool is_remark(const char *text, bool takes_words)
{
    int letters = 0, figures = 0, dice = 0, others = 0;
    for (int32_t point; *text;) {
        text += next_point(text, &point);
        char letter = narrow(point);
        if (letter == ')')
            return !*text && (figures ? dice && letters == dice && !others : takes_words && letters >= SHORTEST_REMARK);
        figures += isdigit((unsigned char)letter) != 0;
        letters += isalpha((unsigned char)letter) != 0;
        dice += strchr("dDwW", letter) && isdigit((unsigned char)*text); // W is German
        others += !isalnum((unsigned char)letter) && !strchr(" +-", letter) && point != EN_DASH;
    }
    return false;
}

static bool narrow_text(const char *text, char *plain, bool takes_words)
{
    size_t length = 0;
    for (int32_t point; *text; length++) {
        text += next_point(text, &point);
        plain[length] = narrow(point);
        if (plain[length] == '(' && is_remark(text, takes_words && !names_a_scale(text)))
            break;
        if (length + 1 == LONGEST_NUMERAL || !strchr("0123456789.,+-%' eE", plain[length]))
            return false;
    }
    plain[length] = '\0';
    return true;
}

// Thousands are one to three digits that do not start with 0, and then threes behind one kind of mark.
static double read_with(const char *text, char decimal)
{
    char bare[LONGEST_NUMERAL];
    size_t length = *text == '-' || *text == '+', leading = strspn(text + length, digits);
    bool may_group = leading >= 1 && leading <= 3 && text[length] != '0';
    length += leading;
    memcpy(bare, text, length);
    text += length;
    char mark = *text;
    may_group &= mark && mark != decimal && strchr(".,' ", mark);
    for (; may_group && *text == mark && strspn(text + 1, digits) == 3; text += 4, length += 3)
        memcpy(bare + length, text + 1, 3);
    for (; *text; text++) {
        if (*text == (decimal == '.' ? ',' : '.'))
            return NAN;
        bare[length++] = (char)(*text == decimal ? '.' : *text);
    }
    bare[length] = '\0';
    double number = NAN;
    return tb_spells_number(bare, &number) ? number : NAN;
}

static tb_numeral read_numeral(tb_sheet_cell cell, bool takes_words)
{
    char plain[LONGEST_NUMERAL];
    size_t length = strspn(cell.text, digits);
    bool is_whole = length <= EXACT_DIGITS && !cell.text[length];
    if (cell.kind == TB_CELL_DATE || !*cell.text || (!is_whole && !narrow_text(cell.text, plain, takes_words)))
        return (tb_numeral){NAN, NAN, false};
    if (is_whole) {
        double whole = (double)strtoll(cell.text, NULL, 10);
        return (tb_numeral){whole, whole, cell.kind == TB_CELL_PERCENT};
    }
    double with_point = read_with(plain, '.');
    if (cell.kind != TB_CELL_TYPED || !strpbrk(plain, ".,"))
        return (tb_numeral){with_point, with_point, cell.kind == TB_CELL_PERCENT || strchr(plain, '%')};
    return (tb_numeral){with_point, read_with(plain, ','), strchr(plain, '%') != NULL};
}

tb_numeral tb_read_numeral(tb_sheet_cell cell)
{
    return read_numeral(cell, false);
}

tb_numeral tb_read_remarked_numeral(tb_sheet_cell cell)
{
    return read_numeral(cell, true);
}

// Outside English the words count only in capitals, as a spreadsheet saves them: "Faux" may be a name.
double tb_read_truth(const char *text)
{
    static const char *const words[][2] = {
        {"FALSE", "TRUE"}, {"FALSCH", "WAHR"}, {"FAUX", "VRAI"}, {"FALSO", "VERDADERO"}};
    for (int i = 0; i < TB_COUNT(words) && isalpha((unsigned char)*text); i++)
        for (int truth = 0; truth < 2; truth++)
            if (i ? strcmp(text, words[i][truth]) == 0 : tb_same_name(text, words[i][truth]))
                return truth;
    return NAN;
}

bool tb_is_numeral(tb_numeral numeral)
{
    return !isnan(numeral.with_point) || !isnan(numeral.with_comma);
}

bool tb_numeral_is_ambiguous(tb_numeral numeral)
{
    return islessgreater(numeral.with_point, numeral.with_comma);
}

double tb_hundredth_of(double number)
{
    char text[LONGEST_NUMERAL];
    double hundredth = number / 100;
    if (number != floor(number)) {
        snprintf(text, sizeof text, "%.*g%%", EXACT_DIGITS, number);
        tb_spells_number(text, &hundredth);
    }
    return hundredth;
}

tb_numeral_style tb_style_of_numeral(const char *text, char decimal)
{
    tb_numeral_style style = {.decimal = decimal};
    bool is_in_fraction = false;
    int last_digit = 0;
    for (int32_t point; *text;) {
        text += next_point(text, &point);
        char letter = narrow(point);
        if (letter == '(')
            break;
        int32_t following = 0;
        next_point(text, &following);
        if (isdigit((unsigned char)letter)) {
            style.is_wide |= point != letter;
            style.least_places += is_in_fraction;
            last_digit = (unsigned char)letter;
        } else if (letter == decimal) {
            is_in_fraction = true;
        } else if (last_digit && strchr(".,' ", letter) && isdigit((unsigned char)narrow(following))) {
            style.grouping = point;
        }
        style.is_in_hundredths |= letter == '%';
    }
    if (last_digit != '0') // 0.80 shows that the places are fixed, and 0.85 does not
        style.least_places = 0;
    return style;
}

void tb_find_digits(const char *text, size_t *start, size_t *end)
{
    size_t first = *end, last = *end;
    for (size_t at = *start, size; at < *end; at += size) {
        int32_t point = 0;
        size = next_point(text + at, &point);
        if (narrow(point) == '(')
            break;
        if (strchr("0123456789.,+-", narrow(point))) {
            first = at < first ? at : first;
            last = at + size;
        }
    }
    *start = first;
    *end = last;
}

static void write_point(tb_buffer *out, int32_t point)
{
    utf8proc_uint8_t bytes[4];
    tb_buffer_write(out, bytes, (size_t)utf8proc_encode_char(point, bytes));
}

// The fewest places that read back as the number. Hundredths are those digits with the point moved, never a product.
static void spell_plainly(char *text, double size, tb_numeral_style style)
{
    int shift = style.is_in_hundredths ? 2 : 0;
    for (int places = style.least_places + shift;; places++) {
        snprintf(text, ROOM, "%.*f", places, size);
        if (places >= MOST_PLACES || strtod(text, NULL) == size)
            break;
    }
    char *point = strchr(text, '.');
    if (!shift || !point)
        return;
    memmove(point, point + 1, 2);
    point[2] = point[3] ? '.' : '\0';
    while (text[0] == '0' && isdigit((unsigned char)text[1]))
        memmove(text, text + 1, strlen(text));
}

void tb_write_numeral(tb_buffer *out, double number, tb_numeral_style style)
{
    char text[ROOM];
    int32_t offset = style.is_wide ? WIDE_OFFSET : 0;
    spell_plainly(text, fabs(number), style);
    if (number < 0)
        write_point(out, '-' + offset);
    size_t whole = strspn(text, digits);
    for (size_t at = 0; text[at]; at++) {
        if (style.grouping && at > 0 && at < whole && (whole - at) % 3 == 0)
            write_point(out, style.grouping);
        write_point(out, (text[at] == '.' ? style.decimal : text[at]) + offset);
    }
}
