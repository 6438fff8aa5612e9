// Recursive descent straight over the characters, one function for each rule of the grammar.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula.h"

typedef struct parser {
    tb_arena *arena;
    const char *at;
} parser;

typedef const tb_slow_node *tree;

static tree parse_expression(parser *self);
static tree parse_statement(parser *self);
static tree parse_body(parser *self);

void tb_slow_unsupported(const char *what, const char *name)
{
    (void)fprintf(stderr, "the reference interpreter does not know %s: %s\n", what, name);
    abort();
}

static tb_slow_node *with(parser *self, tb_slow_node *node, tree part)
{
    if (part)
        *TB_PUSH(self->arena, node->parts, node->count) = part;
    return node;
}

static tb_slow_node *make(parser *self, tb_slow_form form, const char *text, tree first, tree second)
{
    tb_slow_node *node = TB_NEW(self->arena, tb_slow_node);
    *node = (tb_slow_node){.form = form, .text = text};
    return with(self, with(self, node, first), second);
}

static tree make_number(parser *self, double number)
{
    tb_slow_node *node = make(self, TB_SLOW_NUMBER, NULL, NULL, NULL);
    node->number = number;
    return node;
}

static bool is_letter(char character)
{
    return isalnum((unsigned char)character) || character == '_' || (unsigned char)character >= 0x80;
}

// The length of the word or symbol that comes next.
static size_t next_length(parser *self)
{
    static const char *const symbols[] = {
        "===", "!==", "**", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/="};
    self->at += strspn(self->at, " \t\r\n");
    for (int i = 0; i < TB_COUNT(symbols); i++)
        if (strncmp(self->at, symbols[i], strlen(symbols[i])) == 0)
            return strlen(symbols[i]);
    size_t length = 0;
    while (is_letter(self->at[length]))
        length++;
    return length ? length : *self->at != 0;
}

static bool sees(parser *self, const char *token)
{
    return next_length(self) == strlen(token) && strncmp(self->at, token, strlen(token)) == 0;
}

static bool accept(parser *self, const char *token)
{
    if (!sees(self, token))
        return false;
    self->at += strlen(token);
    return true;
}

static const char *accept_any(parser *self, const char *const *tokens)
{
    while (*tokens && !accept(self, *tokens))
        tokens++;
    return *tokens;
}

static void expect(parser *self, const char *token)
{
    if (!accept(self, token))
        tb_slow_unsupported("this syntax", self->at);
}

static const char *take_word(parser *self)
{
    size_t length = next_length(self);
    if (!is_letter(*self->at))
        tb_slow_unsupported("this syntax", self->at);
    self->at += length;
    return tb_copy_text(self->arena, self->at - length, length);
}

static double take_digits(parser *self, double fallback)
{
    if (!isdigit((unsigned char)*self->at))
        return fallback;
    char *end;
    long number = strtol(self->at, &end, 10);
    self->at = end;
    return (double)number;
}

// dice = "d" DIGITS ["!" | ("kh" | "kl" | "dh" | "dl") [DIGITS]]
static tree parse_dice(parser *self, tree count)
{
    self->at++;
    double sides = take_digits(self, 0), some = 0;
    const char *rule = "dl";
    if (self->at[0] == '!' && self->at[1] != '=') {
        rule = "!";
        self->at++;
    } else if (*self->at == 'k' || *self->at == 'd') {
        rule = tb_copy_text(self->arena, self->at, 2);
        self->at += 2;
        some = take_digits(self, 1);
    }
    return with(self, make(self, TB_SLOW_DICE, rule, count, make_number(self, sides)), make_number(self, some));
}

// number = NUMBER ["%"], where a "%" before a name, a number or a bracket is a remainder
static tree parse_number(parser *self)
{
    char *end;
    double number = strtod(self->at, &end);
    self->at = end;
    if (*end != '%')
        return make_number(self, number);
    parser ahead = {self->arena, end + 1};
    if (!sees(&ahead, "else") && (is_letter(*ahead.at) || *ahead.at == '(' || *ahead.at == '.'))
        return make_number(self, number);
    self->at++;
    return make_number(self, number / 100);
}

static tree parse_text(parser *self)
{
    const char *start = self->at + 1, *end = strchr(start, *self->at);
    if (!end)
        tb_slow_unsupported("text with no end", self->at);
    self->at = end + 1;
    return make(self, TB_SLOW_TEXT, tb_copy_text(self->arena, start, (size_t)(end - start)), NULL, NULL);
}

// name = ["Math" "."] WORD ["(" [body {"," body}] ")"] | "each" "(" body ")" body
static tree parse_name(parser *self)
{
    if (accept(self, "Math"))
        expect(self, ".");
    tb_slow_node *node = make(self, TB_SLOW_NAME, take_word(self), NULL, NULL);
    if (!accept(self, "("))
        return node;
    node->form = TB_SLOW_CALL;
    while (!accept(self, ")")) {
        if (node->count)
            expect(self, ",");
        with(self, node, parse_body(self));
    }
    return strcmp(node->text, "each") == 0 && node->count == 1 ? with(self, node, parse_body(self)) : node;
}

static tree parse_enclosed(parser *self, const char *open, const char *close)
{
    expect(self, open);
    tree inside = parse_expression(self);
    expect(self, close);
    return inside;
}

// primary = "(" expression ")" [dice] | "true" | "false" | TEXT | [DIGITS] dice | number | name
static tree parse_primary(parser *self)
{
    if (sees(self, "(")) {
        tree inside = parse_enclosed(self, "(", ")");
        return self->at[0] == 'd' && isdigit((unsigned char)self->at[1]) ? parse_dice(self, inside) : inside;
    }
    if (accept(self, "true"))
        return make_number(self, 1);
    if (accept(self, "false"))
        return make_number(self, 0);
    if (*self->at == '\'' || *self->at == '"')
        return parse_text(self);
    const char *after_digits = self->at + strspn(self->at, "0123456789");
    if (after_digits[0] == 'd' && isdigit((unsigned char)after_digits[1]))
        return parse_dice(self, make_number(self, take_digits(self, 1)));
    if (after_digits == self->at && *self->at != '.')
        return parse_name(self);
    return parse_number(self);
}

// member = primary {"." WORD | "[" expression "]"}
static tree parse_member(parser *self)
{
    tree node = parse_primary(self);
    while (sees(self, ".") || sees(self, "[")) {
        tree key =
            accept(self, ".") ? make(self, TB_SLOW_TEXT, take_word(self), NULL, NULL) : parse_enclosed(self, "[", "]");
        node = make(self, TB_SLOW_MEMBER, NULL, node, key);
    }
    return node;
}

// unary = ("-" | "+" | "!") unary | member ["**" unary]
static tree parse_unary(parser *self)
{
    const char *symbol = accept_any(self, (const char *const[]){"-", "+", "!", NULL});
    if (symbol)
        return make(self, TB_SLOW_UNARY, symbol, parse_unary(self), NULL);
    tree base = parse_member(self);
    return accept(self, "**") ? make(self, TB_SLOW_BINARY, "**", base, parse_unary(self)) : base;
}

// binary(n) = binary(n + 1) {SYMBOL of level n, binary(n + 1)}
static tree parse_binary(parser *self, int level)
{
    static const char *const levels[][5] = {
        {"||"}, {"&&"}, {"==", "!=", "===", "!=="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"},
    };
    if (level == TB_COUNT(levels))
        return parse_unary(self);
    tree node = parse_binary(self, level + 1);
    for (const char *symbol = accept_any(self, levels[level]); symbol; symbol = accept_any(self, levels[level]))
        node = make(self, TB_SLOW_BINARY, symbol, node, parse_binary(self, level + 1));
    return node;
}

// expression = binary ["?" expression ":" expression]
static tree parse_expression(parser *self)
{
    tree condition = parse_binary(self, 0);
    if (!sees(self, "?"))
        return condition;
    tb_slow_node *node = make(self, TB_SLOW_IF, NULL, condition, parse_enclosed(self, "?", ":"));
    return with(self, node, parse_expression(self));
}

// statements = {statement | ";"}
static tree parse_statements(parser *self, const char *end)
{
    tb_slow_node *block = make(self, TB_SLOW_BLOCK, NULL, NULL, NULL);
    while (!accept(self, end))
        if (!accept(self, ";"))
            with(self, block, parse_statement(self));
    return block;
}

// body = "{" statements "}" | statement
static tree parse_body(parser *self)
{
    return accept(self, "{") ? parse_statements(self, "}") : parse_statement(self);
}

// statement = "if" "(" expression ")" body ["else" body] | "repeat" "(" expression ")" ["while" "(" expression ")"]
// body
//           | expression [("=" | "+=" | "-=" | "*=" | "/=") expression]
static tree parse_statement(parser *self)
{
    bool is_if = accept(self, "if");
    if (is_if || accept(self, "repeat")) {
        tree head = parse_enclosed(self, "(", ")");
        tree test = !is_if && accept(self, "while") ? parse_enclosed(self, "(", ")") : NULL;
        tb_slow_node *node = make(self, is_if ? TB_SLOW_IF : TB_SLOW_REPEAT, NULL, head, parse_body(self));
        return with(self, node, is_if && accept(self, "else") ? parse_body(self) : test);
    }
    tree target = parse_expression(self);
    const char *symbol = accept_any(self, (const char *const[]){"=", "+=", "-=", "*=", "/=", NULL});
    if (!symbol)
        return target;
    return make(self, TB_SLOW_ASSIGN, tb_copy_text(self->arena, symbol, 1), target, parse_expression(self));
}

const tb_slow_node *tb_slow_parse(tb_arena *arena, const tb_value *source)
{
    parser self = {arena, source->text};
    return source->type == TB_TEXT ? parse_statements(&self, "") : make_number(&self, source->number);
}

tb_slow_library tb_slow_read_library(tb_arena *arena, const tb_value *scenario)
{
    tb_slow_library library = {.scenario = scenario};
    const tb_value *formulas = tb_get(scenario, "formulas");
    for (int i = 0; formulas && i < formulas->count; i++) {
        struct tb_slow_function *function = TB_PUSH(arena, library.functions, library.function_count);
        function->head = parse_name(&(parser){arena, formulas->keys[i]});
        function->body = tb_slow_parse(arena, formulas->items[i]);
    }
    return library;
}
