// Cuts a formula into tokens.
#ifndef TB_FORMULA_TOKEN_H
#define TB_FORMULA_TOKEN_H

#include <stdbool.h>
#include <string.h>

typedef enum tb_token_kind {
    TB_TOKEN_END,
    TB_TOKEN_NUMBER,
    TB_TOKEN_DICE,
    TB_TOKEN_NAME,
    TB_TOKEN_TEXT, // with its quotes
    TB_TOKEN_SIGN,
    TB_TOKEN_STRAY, // a character that begins no token, or a quote or comment that is never closed
} tb_token_kind;

typedef enum tb_keeping { TB_KEEP_ALL, TB_KEEP_HIGHEST, TB_KEEP_LOWEST, TB_DROP_HIGHEST, TB_DROP_LOWEST } tb_keeping;

typedef struct tb_token {
    tb_token_kind kind;
    const char *start;
    int length;
    bool begins_line;
    const char *slashes; // a `//` that comes before it, on the line of the token before
    bool is_percentage;
    double number; // or how many dice
    double sides;
    tb_keeping keeping;
    double kept; // or dropped
    bool explodes;
} tb_token;

// The first token at or after `text`. After a dot, a word is a name whatever it looks like: `tables.2`, `a.d6`.
tb_token tb_scan_token(const char *text, bool after_dot);

static inline bool tb_token_is(tb_token token, const char *spelling)
{
    return *token.start == *spelling && (token.kind == TB_TOKEN_SIGN || token.kind == TB_TOKEN_NAME) &&
           strlen(spelling) == (size_t)token.length && memcmp(token.start, spelling, strlen(spelling)) == 0;
}

// Of the character at `text`: its bytes if it is a space and otherwise 0, and whether it can be part of a name.
size_t tb_space_length(const char *text);
bool tb_is_in_word(const char *text);

// Whether the character before `at` can be part of a name.
bool tb_follows_word(const char *text, const char *at);

// Whether a formula can write the text after a dot.
bool tb_is_word(const char *text);

// The position of `at` in characters, not bytes, from 1.
int tb_column_of(const char *text, const char *at);

#endif
