#include "formula/token.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define WIDE_SPACE "\xe3\x80\x80"
#define HARD_SPACE "\xc2\xa0"

static bool starts_with(const char *text, const char *start)
{
    while (*start && *text == *start) {
        text++;
        start++;
    }
    return !*start;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

// Text pasted from a document or typed with a Japanese keyboard brings spaces of its own.
size_t tb_space_length(const char *text)
{
    if (*text == ' ' || *text == '\t' || *text == '\n' || *text == '\r')
        return 1;
    return starts_with(text, WIDE_SPACE) ? 3 : starts_with(text, HARD_SPACE) ? 2 : 0;
}

bool tb_is_in_word(const char *text)
{
    char letter = *text;
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '$' ||
           is_digit(letter) || ((unsigned char)letter >= 0x80 && !tb_space_length(text));
}

bool tb_follows_word(const char *text, const char *at)
{
    const char *before = at - (at > text);
    while (before > text && ((unsigned char)*before & 0xc0) == 0x80) // back to the first byte of the character
        before--;
    return before < at && tb_is_in_word(before);
}

static const char *skip_blanks(const char *text, bool *saw_line_end)
{
    for (;;) {
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        *saw_line_end |= *text == '\n';
        if (tb_space_length(text))
            text += tb_space_length(text);
        else if (starts_with(text, "//"))
            text += strcspn(text, "\n");
        else if (comment_end)
            text = comment_end + 2;
        else
            return text;
    }
}

static const char *scan_digits(const char *text, double *number)
{
    for (*number = 0; is_digit(*text); text++)
        *number = *number * 10 + (*text - '0');
    return text;
}

// dice = DIGITS? "d" DIGITS (("kh" | "kl") DIGITS?)?
static int scan_dice(const char *text, tb_token *token)
{
    const char *at = scan_digits(text, &token->number);
    if ((*at != 'd' && *at != 'D') || !is_digit(at[1]))
        return 0;
    token->number = at == text ? 1 : token->number;
    token->keep = NAN;
    at = scan_digits(at + 1, &token->sides);
    if (starts_with(at, "kh") || starts_with(at, "kl")) {
        const char *end = scan_digits(at + 2, &token->keep);
        token->keep = (end == at + 2 ? 1 : token->keep) * (at[1] == 'h' ? 1 : -1);
        at = end;
    }
    return tb_is_in_word(at) ? 0 : (int)(at - text);
}

static int scan_word(const char *text)
{
    int length = 0;
    while (tb_is_in_word(text + length))
        length++;
    return length;
}

static int scan_text(const char *text)
{
    if (*text != '\'' && *text != '"')
        return 0;
    for (int length = 1; text[length]; length++) {
        if (text[length] == text[0])
            return length + 1;
        length += text[length] == '\\' && text[length + 1];
    }
    return 0;
}

static int scan_sign(const char *text)
{
    static const char *const longer[] = {"===", "!==", "==", "!=", "<=", ">=", "&&", "||",
                                         "**",  "+=",  "-=", "*=", "/=", "++", "--"};
    for (size_t i = 0; i < sizeof longer / sizeof *longer; i++)
        if (starts_with(text, longer[i]))
            return (int)strlen(longer[i]);
    return strchr("+-*/%<>!?:=()[]{},;.", *text) && !starts_with(text, "/*");
}

static tb_token found(tb_token token, tb_token_kind kind, int length)
{
    token.kind = kind;
    token.length = length;
    return token;
}

tb_token tb_scan_token(const char *text, bool after_dot)
{
    tb_token token = {0};
    token.start = text = skip_blanks(text, &token.begins_line);
    if (!*text)
        return token;
    int word = scan_word(text), length = after_dot || !word ? 0 : scan_dice(text, &token);
    if (length)
        return found(token, TB_TOKEN_DICE, length);
    if (word && (after_dot || !is_digit(*text)))
        return found(token, TB_TOKEN_NAME, word);
    length = word || *text == '.' ? (int)tb_scan_number(text, &token.number) : 0;
    if (length)
        return found(token, TB_TOKEN_NUMBER, length);
    length = scan_text(text);
    if (length)
        return found(token, TB_TOKEN_TEXT, length);
    length = scan_sign(text);
    return length ? found(token, TB_TOKEN_SIGN, length) : found(token, TB_TOKEN_STRAY, 1);
}

bool tb_token_is(tb_token token, const char *spelling)
{
    return (token.kind == TB_TOKEN_SIGN || token.kind == TB_TOKEN_NAME) && starts_with(token.start, spelling) &&
           strlen(spelling) == (size_t)token.length;
}

int tb_column_of(const char *text, const char *at)
{
    int column = 1;
    for (; text < at; text++)
        column += (*text & 0xc0) != 0x80;
    return column;
}
