// Recursive descent over the part of JavaScript that designers write in formulas, with precedence climbing for binary
// operators. After a failure every token is the end, so parsing unwinds and no caller tests for errors. Both the
// parser's stack and the height of the tree are bounded, so whoever walks the tree may recurse.
#include "rpg_maker/script/javascript.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

typedef enum token_kind { TOKEN_END, TOKEN_NUMBER, TOKEN_STRING, TOKEN_WORD, TOKEN_SIGN, TOKEN_OTHER } token_kind;

typedef struct token {
    token_kind kind;
    const char *start;
    size_t length;
    double number;
    bool begins_line;
} token;

typedef struct parser {
    tb_arena *arena;
    token next;
    int depth;
    bool failed;
    bool is_beyond; // the failure may be of this grammar and not of the source
} parser;

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
#define DIGITS "0123456789"

// Longest first.
static const char *const long_signs[] = {
    ">>>=", "===", "!==", ">>>", "**=", "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "**",
    "++",   "--",  "+=",  "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^=", "<<", ">>", "=>"};

static const char *const reserved_words[] = {
    "async",   "await",  "break",      "case", "catch",  "class",   "const", "continue", "debugger",
    "default", "delete", "do",         "else", "export", "finally", "for",   "function", "if",
    "import",  "in",     "instanceof", "let",  "new",    "return",  "super", "switch",   "throw",
    "try",     "typeof", "var",        "void", "while",  "with",    "yield"};

static const struct {
    const char *sign;
    int precedence;
} infixes[] = {{"||", 1},  {"&&", 2},  {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6}, {"!=", 6},
               {"===", 6}, {"!==", 6}, {"<", 7}, {"<=", 7}, {">", 7},  {">=", 7}, {"<<", 8},
               {">>", 8},  {">>>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

static const char *const assignments[] = {"=", "+=", "-=", "*=", "/=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>="};

static const char *after_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : at;
}

// Japanese keyboards type U+3000 for a space, and text pasted from the web has U+00A0.
static const char *after_space(const char *at)
{
    for (;;) {
        const char *next = after_comment(at + strspn(at, " \t\r\n\v\f"));
        next += strncmp(next, "\xE3\x80\x80", 3) == 0 ? 3 : strncmp(next, "\xC2\xA0", 2) == 0 ? 2 : 0;
        if (next == at)
            return at;
        at = next;
    }
}

// Octal and hexadecimal numbers are beyond this grammar.
static token scan_number(token found)
{
    const char *at = found.start;
    found.length = tb_scan_number(at, &found.number);
    found.length += strspn(at, DIGITS) == found.length && at[found.length] == '.';
    char after = at[found.length];
    bool is_plain =
        found.length && !(at[0] == '0' && strspn(at, DIGITS) > 1) && !(after && strchr(LETTERS DIGITS, after));
    found.kind = is_plain && isfinite(found.number) ? TOKEN_NUMBER : TOKEN_OTHER;
    found.length += !found.length;
    return found;
}

static token scan_string(token found)
{
    const char *at = found.start + 1;
    while (*at && *at != *found.start && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    if (*at == *found.start) {
        found.kind = TOKEN_STRING;
        found.length = (size_t)(at + 1 - found.start);
    }
    return found;
}

static token scan(const char *from)
{
    const char *at = after_space(from);
    token found = {TOKEN_OTHER, at, 1, 0, memchr(from, '\n', (size_t)(at - from)) != NULL};
    if (!*at)
        return (token){.kind = TOKEN_END, .start = at};
    if (strspn(at + (*at == '.'), DIGITS))
        return scan_number(found);
    if (*at == '"' || *at == '\'')
        return scan_string(found);
    if (strchr(LETTERS, *at))
        return (token){TOKEN_WORD, at, strspn(at, LETTERS DIGITS), 0, found.begins_line};
    if (strchr("+-*/%<>=!&|^~?:;,.()[]{}", *at))
        found.kind = TOKEN_SIGN;
    for (int i = 0; i < TB_COUNT(long_signs) && found.length == 1; i++)
        if (strncmp(at, long_signs[i], strlen(long_signs[i])) == 0)
            found.length = strlen(long_signs[i]);
    return found;
}

static token following(token before)
{
    return scan(before.start + before.length);
}

static bool is(token found, const char *spelling)
{
    return found.length == strlen(spelling) && memcmp(found.start, spelling, found.length) == 0;
}

static const char *among(token found, const char *const *spellings, int count)
{
    for (int i = 0; i < count; i++)
        if (is(found, spellings[i]))
            return spellings[i];
    return NULL;
}

static bool is_name(token found)
{
    return found.kind == TOKEN_WORD && !among(found, reserved_words, TB_COUNT(reserved_words));
}

static token take(parser *state)
{
    token taken = state->next;
    if (taken.kind != TOKEN_END)
        state->next = following(taken);
    return taken;
}

static bool accept(parser *state, const char *spelling)
{
    return is(state->next, spelling) && (take(state), true);
}

static tb_js *node(parser *state, tb_js_kind kind, const char *text)
{
    tb_js *made = TB_NEW(state->arena, tb_js);
    made->kind = kind;
    made->text = text;
    return made;
}

static tb_js *named(parser *state, tb_js_kind kind, token name)
{
    return node(state, kind, tb_copy_text(state->arena, name.start, name.length));
}

static tb_js *fail(parser *state)
{
    state->is_beyond |= is(state->next, "/"); // which may begin a regular expression
    state->failed = true;
    state->next = (token){.kind = TOKEN_END, .start = ""};
    return node(state, TB_JS_NUMBER, "");
}

static tb_js *fail_as_too_deep(parser *state)
{
    state->is_beyond = true;
    return fail(state);
}

static void expect(parser *state, const char *spelling)
{
    if (!accept(state, spelling))
        fail(state);
}

static tb_js *with(parser *state, tb_js *parent, const tb_js *part)
{
    *TB_PUSH(state->arena, parent->parts, parent->count) = part;
    if (part->height >= parent->height)
        parent->height = part->height + 1;
    if (parent->height > TB_JS_DEEPEST)
        fail_as_too_deep(state);
    return parent;
}

static tb_js *pair(parser *state, tb_js_kind kind, const char *text, const tb_js *left, const tb_js *right)
{
    return with(state, with(state, node(state, kind, text), left), right);
}

static tb_js *nested(parser *state, tb_js *(*parse)(parser *))
{
    tb_js *parsed = ++state->depth > TB_JS_DEEPEST ? fail_as_too_deep(state) : parse(state);
    state->depth--;
    return parsed;
}

static tb_js *parse_assignment(parser *state);
static tb_js *parse_expression(parser *state);
static tb_js *parse_statement(parser *state);

static tb_js *parse_name(parser *state)
{
    return is_name(state->next) ? named(state, TB_JS_NAME, take(state)) : fail(state);
}

// list = (item ("," item)* ","?)? CLOSING
static tb_js *parse_list(parser *state, tb_js *parent, tb_js *(*parse_item)(parser *), const char *closing)
{
    while (!is(state->next, closing)) {
        with(state, parent, nested(state, parse_item));
        if (!accept(state, ","))
            break;
    }
    expect(state, closing);
    return parent;
}

// statements = statement*
static tb_js *parse_statements(parser *state)
{
    tb_js *block = node(state, TB_JS_BLOCK, "");
    while (state->next.kind != TOKEN_END && !is(state->next, "}"))
        with(state, block, nested(state, parse_statement));
    return block;
}

// function = "function" "(" list block | (NAME | "(" list) "=>" (block | assignment)
static tb_js *parse_function(parser *state)
{
    bool is_arrow = !accept(state, "function");
    tb_js *parameters = node(state, TB_JS_ARRAY, "");
    if (accept(state, "("))
        parse_list(state, parameters, parse_name, ")");
    else
        with(state, parameters, parse_name(state));
    if (is_arrow)
        expect(state, "=>");
    const tb_js *body = is(state->next, "{")
                            ? nested(state, parse_statement)
                            : with(state, node(state, TB_JS_RETURN, ""), nested(state, parse_assignment));
    tb_js *function = with(state, node(state, TB_JS_FUNCTION, ""), body);
    for (int i = 0; i < parameters->count; i++)
        with(state, function, parameters->parts[i]);
    return function;
}

static bool begins_function(token first)
{
    if (!is(first, "("))
        return is(first, "function") || (is_name(first) && is(following(first), "=>"));
    do
        first = following(first);
    while (is_name(first) || is(first, ","));
    return is(first, ")") && is(following(first), "=>");
}

// primary = NUMBER | STRING | NAME | function | "(" expression ")" | "[" list
static tb_js *parse_primary(parser *state)
{
    token first = state->next;
    if (begins_function(first))
        return parse_function(state);
    if (accept(state, "["))
        return parse_list(state, node(state, TB_JS_ARRAY, ""), parse_assignment, "]");
    if (accept(state, "(")) {
        tb_js *inner = nested(state, parse_expression);
        expect(state, ")");
        return inner;
    }
    if (first.kind == TOKEN_STRING)
        return node(state, TB_JS_STRING, tb_copy_text(state->arena, take(state).start + 1, first.length - 2));
    if (first.kind != TOKEN_NUMBER)
        return parse_name(state);
    tb_js *number = node(state, TB_JS_NUMBER, "");
    number->number = take(state).number;
    return number;
}

static bool is_step(token found)
{
    return is(found, "++") || is(found, "--");
}

static tb_js *stepped(parser *state, token sign, const tb_js *place)
{
    tb_js *one = node(state, TB_JS_NUMBER, "");
    one->number = 1;
    return pair(state, TB_JS_ASSIGN, *sign.start == '+' ? "+" : "-", place, one);
}

// postfix = primary ("." WORD | "[" expression "]" | "(" list)* ("++" | "--")?
static tb_js *parse_postfix(parser *state)
{
    for (tb_js *whole = parse_primary(state);;) {
        if (accept(state, ".")) {
            whole = state->next.kind == TOKEN_WORD ? with(state, named(state, TB_JS_MEMBER, take(state)), whole)
                                                   : fail(state);
        } else if (accept(state, "[")) {
            whole = pair(state, TB_JS_INDEX, "", whole, nested(state, parse_expression));
            expect(state, "]");
        } else if (accept(state, "(")) {
            whole = parse_list(state, with(state, node(state, TB_JS_CALL, ""), whole), parse_assignment, ")");
        } else if (is_step(state->next) && !state->next.begins_line) {
            return with(state, node(state, TB_JS_POSTFIX, ""), stepped(state, take(state), whole));
        } else {
            return whole;
        }
    }
}

// signed = ("-" | "+" | "!" | "~" | "++" | "--") signed | postfix
static tb_js *parse_signed(parser *state)
{
    token sign = state->next;
    if (!is_step(sign) && !(sign.length == 1 && strchr("-+!~", *sign.start)))
        return parse_postfix(state);
    take(state);
    const tb_js *operand = nested(state, parse_signed);
    return is_step(sign) ? stepped(state, sign, operand) : with(state, named(state, TB_JS_UNARY, sign), operand);
}

// power = postfix "**" power | signed
static tb_js *parse_power(parser *state)
{
    bool is_bracketed = is(state->next, "(");
    tb_js *base = parse_signed(state);
    if (!accept(state, "**"))
        return base;
    if (base->kind == TB_JS_UNARY && !is_bracketed)
        return fail(state);
    return pair(state, TB_JS_BINARY, "**", base, nested(state, parse_power));
}

// binary = power (INFIX binary)*
static tb_js *parse_binary(parser *state, int precedence)
{
    for (tb_js *left = parse_power(state);;) {
        int i = 0;
        while (i < TB_COUNT(infixes) && !is(state->next, infixes[i].sign))
            i++;
        if (i == TB_COUNT(infixes) || infixes[i].precedence < precedence)
            return left;
        take(state);
        left = pair(state, TB_JS_BINARY, infixes[i].sign, left, parse_binary(state, infixes[i].precedence + 1));
    }
}

// assignment = binary (ASSIGN assignment | "?" assignment ":" assignment)?
static tb_js *parse_assignment(parser *state)
{
    tb_js *left = parse_binary(state, 1);
    if (among(state->next, assignments, TB_COUNT(assignments))) {
        token sign = take(state);
        const char *operation = tb_copy_text(state->arena, sign.start, sign.length - 1);
        return pair(state, TB_JS_ASSIGN, operation, left, nested(state, parse_assignment));
    }
    if (!accept(state, "?"))
        return left;
    tb_js *choice = pair(state, TB_JS_CONDITIONAL, "", left, nested(state, parse_assignment));
    expect(state, ":");
    return with(state, choice, nested(state, parse_assignment));
}

// expression = assignment ("," assignment)*
static tb_js *parse_expression(parser *state)
{
    tb_js *left = parse_assignment(state);
    while (accept(state, ","))
        left = pair(state, TB_JS_BINARY, ",", left, parse_assignment(state));
    return left;
}

// simple = ("var" | "let" | "const") declarator ("," declarator)* | expression
// declarator = NAME ("=" assignment)?
static tb_js *parse_simple(parser *state)
{
    static const char *const keywords[] = {"var", "let", "const"};
    const char *keyword = among(state->next, keywords, TB_COUNT(keywords));
    if (!keyword)
        return parse_expression(state);
    take(state);
    tb_js *declarations = node(state, TB_JS_BLOCK, keyword);
    do {
        tb_js *declaration = with(state, node(state, TB_JS_DECLARE, keyword), parse_name(state));
        with(state, declarations, accept(state, "=") ? with(state, declaration, parse_assignment(state)) : declaration);
    } while (accept(state, ","));
    return declarations;
}

// if = "if" "(" expression ")" statement ("else" statement)?
static tb_js *parse_if(parser *state)
{
    expect(state, "(");
    tb_js *choice = with(state, node(state, TB_JS_IF, ""), parse_expression(state));
    expect(state, ")");
    with(state, choice, nested(state, parse_statement));
    return with(state, choice, accept(state, "else") ? nested(state, parse_statement) : node(state, TB_JS_BLOCK, ""));
}

// for = "for" "(" simple ";" expression ";" expression ")" statement
static tb_js *parse_for(parser *state)
{
    expect(state, "(");
    tb_js *loop = with(state, node(state, TB_JS_FOR, ""), parse_simple(state));
    for (int i = 0; i < 2; i++) {
        expect(state, ";");
        with(state, loop, parse_expression(state));
    }
    expect(state, ")");
    return with(state, loop, nested(state, parse_statement));
}

static bool at_end_of_statement(const parser *state)
{
    return state->next.kind == TOKEN_END || state->next.begins_line || is(state->next, "}") || is(state->next, ";");
}

// statement = "{" statements "}" | if | for | (simple | "return" expression?)? ";"
// A line's end or a closing brace will do for the semicolon.
static tb_js *parse_statement(parser *state)
{
    if (accept(state, ";"))
        return node(state, TB_JS_BLOCK, "");
    if (accept(state, "if"))
        return parse_if(state);
    if (accept(state, "for"))
        return parse_for(state);
    if (accept(state, "{")) {
        tb_js *block = parse_statements(state);
        expect(state, "}");
        return block;
    }
    tb_js *statement = accept(state, "return") ? node(state, TB_JS_RETURN, "") : parse_simple(state);
    if (statement->kind == TB_JS_RETURN && !at_end_of_statement(state))
        with(state, statement, parse_expression(state));
    if (!at_end_of_statement(state))
        return fail(state);
    accept(state, ";");
    return statement;
}

// Over these tokens the grammar here is all of JavaScript's, but for the dots of a spread.
static bool is_only_arithmetic(const char *source)
{
    for (token found = scan(source); found.kind != TOKEN_END; found = following(found)) {
        bool is_sign = found.kind == TOKEN_SIGN && found.length == 1 && strchr("+-*/%().,;", *found.start);
        if (!is_sign && found.kind != TOKEN_NUMBER && !is_name(found))
            return false;
    }
    return !strstr(source, "..");
}

const tb_js *tb_js_parse(tb_arena *arena, const char *source, bool *is_invalid)
{
    *is_invalid = false;
    if (strlen(source) > TB_JS_LONGEST)
        return NULL;
    parser state = {.arena = arena, .next = scan(source)};
    const tb_js *block = parse_statements(&state);
    if (state.next.kind != TOKEN_END)
        fail(&state);
    *is_invalid = state.failed && !state.is_beyond && is_only_arithmetic(source);
    return state.failed ? NULL : block;
}

bool tb_js_is(const tb_js *node, tb_js_kind kind, const char *text)
{
    return node->kind == kind && strcmp(node->text, text) == 0;
}
