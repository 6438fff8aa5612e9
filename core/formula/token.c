// The scanner. It keeps no state: a token is the longest match at a position, so the parser can look ahead by scanning
// again. Dice are tried before names and numbers, since `d6` would be the one and `2d6` begins as the other. A `%`
// belongs to the number before it unless a divisor follows.
#include "formula/token.h"

#include <stdlib.h>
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

static const char *skip_blanks(const char *text, tb_token *token)
{
    for (;;) {
        if (*text > ' ' && *text <= '~' && *text != '/')
            return text;
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        token->begins_line |= *text == '\n';
        if (starts_with(text, "//") && !token->begins_line)
            token->slashes = text;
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
    char *end = NULL;
    *number = is_digit(*text) ? (double)strtoull(text, &end, 10) : 0;
    return end ? end : text;
}

// A `!` that begins `!=` is no part of the dice.
static const char *scan_explosion(const char *at, tb_token *token)
{
    bool explodes = at[0] == '!' && at[1] != '=';
    token->explodes |= explodes;
    return at + explodes;
}

// dice = DIGITS? "d" DIGITS "!"? (("kh" | "kl" | "dh" | "dl") DIGITS? "!"?)?
static int scan_dice(const char *text, tb_token *token)
{
    static const char *const keepings[] = {
        [TB_KEEP_HIGHEST] = "kh", [TB_KEEP_LOWEST] = "kl", [TB_DROP_HIGHEST] = "dh", [TB_DROP_LOWEST] = "dl"};
    const char *at = scan_digits(text, &token->number);
    if ((*at != 'd' && *at != 'D') || !is_digit(at[1]))
        return 0;
    token->number = at == text ? 1 : token->number;
    at = scan_explosion(scan_digits(at + 1, &token->sides), token);
    for (tb_keeping keeping = TB_KEEP_HIGHEST; keeping <= TB_DROP_LOWEST && !token->keeping; keeping++) {
        if (!starts_with(at, keepings[keeping]))
            continue;
        const char *end = scan_digits(at + 2, &token->kept);
        token->kept = end == at + 2 ? 1 : token->kept;
        token->keeping = keeping;
        at = scan_explosion(end, token);
    }
    return tb_is_in_word(at) && at[-1] != '!' ? 0 : (int)(at - text);
}

static int scan_word(const char *text)
{
    int length = 0;
    while (tb_is_in_word(text + length))
        length++;
    return length;
}

bool tb_is_word(const char *text)
{
    return *text && !text[scan_word(text)];
}

// Whether what follows a `%` is the divisor of a remainder: a name, a number or a bracket. A name on a new line
// begins a statement.
static bool is_divisor(const char *text)
{
    tb_token next = {0};
    text = skip_blanks(text, &next);
    if (*text == '(' || is_digit(text[*text == '.']))
        return true;
    return tb_is_in_word(text) && !next.begins_line && !(starts_with(text, "else") && scan_word(text) == 4);
}

// number = NUMBER "%"?
static int scan_number(const char *text, tb_token *token)
{
    size_t length = tb_scan_number(text, &token->number);
    token->is_percentage = length && text[length] == '%' && !is_divisor(text + length + 1);
    if (token->is_percentage)
        token->number = tb_percentage(text, length);
    return (int)length + token->is_percentage;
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
    bool may_be_longer = text[1] == '=' || text[1] == text[0];
    for (size_t i = 0; may_be_longer && i < sizeof longer / sizeof *longer; i++)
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
    token.start = text = skip_blanks(text, &token);
    if (!*text)
        return token;
    int word = scan_word(text), length = after_dot || !word ? 0 : scan_dice(text, &token);
    if (length)
        return found(token, TB_TOKEN_DICE, length);
    if (word && (after_dot || !is_digit(*text)))
        return found(token, TB_TOKEN_NAME, word);
    length = word || *text == '.' ? scan_number(text, &token) : 0;
    if (length)
        return found(token, TB_TOKEN_NUMBER, length);
    length = scan_text(text);
    if (length)
        return found(token, TB_TOKEN_TEXT, length);
    length = scan_sign(text);
    return length ? found(token, TB_TOKEN_SIGN, length) : found(token, TB_TOKEN_STRAY, 1);
}

int tb_column_of(const char *text, const char *at)
{
    int column = 1;
    for (; text < at; text++)
        column += (*text & 0xc0) != 0x80;
    return column;
}
