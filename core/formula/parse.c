// Recursive descent over a subset of JavaScript's grammar, with dice and percentages added, and one token of lookahead.
// Binary operators are read by precedence climbing over the table `infixes`. Each function has its rule above it.
//
// After a failure every token is the end, so parsing just unwinds and no caller tests for errors. Nesting goes through
// `nested`, which bounds the stack. Each call and roll is numbered in the order met, and that ordinal names its random
// draws.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/syntax.h"
#include "formula/token.h"

typedef struct parser {
    const tb_formula *formula;
    tb_arena *arena;
    tb_error *error;
    tb_token next;
    const char *taken_until;
    tb_token_kind taken_kind;
    int depth, ordinal, name_count;
    bool failed;
} parser;

typedef struct infix {
    const char *spelling;
    int precedence;
    tb_syntax_kind kind;
    tb_op op;
    bool swapped;
} infix;

#define OPERATOR(spelling, precedence, op, swapped)                   \
    {                                                                 \
        spelling, precedence, TB_SYNTAX_OPERATOR, TB_OP_##op, swapped \
    }

static const infix infixes[] = {
    {"||", 1, TB_SYNTAX_OR, TB_OP_OR, false},
    {"&&", 2, TB_SYNTAX_AND, TB_OP_AND, false},
    OPERATOR("==", 3, EQUAL, false),
    OPERATOR("===", 3, EQUAL, false),
    OPERATOR("!=", 3, UNEQUAL, false),
    OPERATOR("!==", 3, UNEQUAL, false),
    OPERATOR("<", 4, LESS, false),
    OPERATOR("<=", 4, AT_MOST, false),
    OPERATOR(">", 4, LESS, true),
    OPERATOR(">=", 4, AT_MOST, true),
    OPERATOR("+", 5, ADD, false),
    OPERATOR("-", 5, SUBTRACT, false),
    OPERATOR("*", 6, MULTIPLY, false),
    OPERATOR("/", 6, DIVIDE, false),
    OPERATOR("%", 6, REMAINDER, false),
};

static const infix assignments[] = {
    OPERATOR("=", 0, ASSUME, false),    OPERATOR("+=", 0, ADD, false),    OPERATOR("-=", 0, SUBTRACT, false),
    OPERATOR("*=", 0, MULTIPLY, false), OPERATOR("/=", 0, DIVIDE, false),
};

static tb_syntax *parse_expression(parser *state);
static tb_syntax *parse_statement(parser *state);
static tb_syntax *parse_unary(parser *state);
static tb_syntax *parse_body(parser *state);
static tb_syntax *parse_assignment(parser *state);

static tb_syntax *node(parser *state, tb_syntax_kind kind, const char *at)
{
    tb_syntax *made = TB_NEW(state->arena, tb_syntax);
    made->kind = kind;
    made->at = at;
    return made;
}

static tb_syntax *with(parser *state, tb_syntax *parent, const tb_syntax *part)
{
    *TB_PUSH(state->arena, parent->parts, parent->count) = part;
    return parent;
}

static tb_syntax *fail_at(parser *state, const char *code, const char *at, const char *message)
{
    tb_fail(state->error, code, state->formula->path, "column %d: %s", tb_column_of(state->formula->source, at),
            message);
    state->failed = true;
    state->next = (tb_token){.kind = TB_TOKEN_END, .start = at};
    return node(state, TB_SYNTAX_NUMBER, at);
}

static const char *advice_on(tb_token token)
{
    if (tb_token_is(token, "++") || tb_token_is(token, "--"))
        return TB_PHRASE("; write `x += 1` or `x -= 1`");
    if (tb_token_is(token, "="))
        return TB_PHRASE("; to compare, write ==");
    if (token.kind != TB_TOKEN_STRAY)
        return "";
    if (strchr("'\"/", *token.start))
        return TB_PHRASE(", which is never closed");
    return *token.start == '^'          ? TB_PHRASE("; for a power, write **")
           : strchr("&|", *token.start) ? TB_PHRASE("; write && or ||")
                                        : "";
}

static tb_syntax *fail_expecting(parser *state, const char *wanted)
{
    tb_token token = state->next;
    const char *message = token.kind == TB_TOKEN_END
                              ? tb_message(state->arena, "expected %s, but the formula ends", wanted)
                              : tb_message(state->arena, "expected %s, not `%.*s`%s", wanted,
                                           token.length < 60 ? token.length : 60, token.start, advice_on(token));
    return fail_at(state, "invalid_formula", token.start, message);
}

static tb_token take(parser *state)
{
    tb_token taken = state->next;
    state->taken_until = taken.start + taken.length;
    state->taken_kind = taken.kind;
    if (taken.kind != TB_TOKEN_END)
        state->next = tb_scan_token(state->taken_until, tb_token_is(taken, "."));
    return taken;
}

static inline __attribute__((always_inline)) bool accept(parser *state, const char *spelling)
{
    return tb_token_is(state->next, spelling) && (take(state), true);
}

static void expect(parser *state, const char *spelling)
{
    if (!accept(state, spelling))
        fail_expecting(state, tb_format(state->arena, "`%s`", spelling));
}

static tb_syntax *nested(parser *state, tb_syntax *(*parse)(parser *))
{
    if (++state->depth > TB_DEEPEST_FORMULA)
        return fail_at(state, "limit_exceeded", state->next.start,
                       TB_PHRASE("the formula nests more than 64 deep; bind a part of it to a variable first"));
    tb_syntax *parsed = parse(state);
    state->depth--;
    return parsed;
}

static const char *unquoted(parser *state, tb_token token)
{
    char *text = TB_ARRAY(state->arena, char, token.length), *end = text;
    for (int i = 1; i < token.length - 1; i++) {
        i += token.start[i] == '\\';
        *end++ = token.start[i];
    }
    return text;
}

// What is wrong with the dice, or NULL. A count that is a formula is not known yet.
static const char *fault_in_dice(tb_token token, bool is_counted)
{
    bool drops = token.keeping >= TB_DROP_HIGHEST;
    if (token.sides < 1 + token.explodes)
        return TB_PHRASE("a die needs at least 1 side, and one that explodes at least 2");
    if (token.keeping && (token.kept < 1 || token.kept > (is_counted ? token.number - drops : TB_MOST_REPEATS)))
        return TB_PHRASE("a roll keeps from 1 die to all of them, as in 2d20kh1 or 4d6dl1");
    if (token.keeping && token.explodes)
        return TB_PHRASE(
            "dice that explode cannot also be kept or dropped; for the higher of two, write max(d6!, d6!)");
    if (token.explodes && (token.start[token.length] == '<' || token.start[token.length] == '>'))
        return TB_PHRASE(
            "a die explodes on its highest face only; to compare the roll, put a space after the !, as in d6! > 4");
    return NULL;
}

// dice = ("(" expression ")")? DICE
// `count` is that expression, or NULL.
static tb_syntax *parse_dice(parser *state, tb_token token, const tb_syntax *count)
{
    if (token.number > TB_MOST_REPEATS || token.sides > TB_MOST_SIDES)
        return fail_at(state, "limit_exceeded", token.start,
                       TB_PHRASE("a roll has at most 1000 dice, of at most 1000000 sides"));
    const char *fault = fault_in_dice(token, !count);
    if (fault)
        return fail_at(state, "invalid_formula", token.start, fault);
    tb_syntax *dice = node(state, TB_SYNTAX_DICE, token.start);
    dice->number = token.number;
    dice->sides = (int)token.sides;
    dice->keeping = token.keeping;
    dice->kept = (int)token.kept;
    dice->explodes = token.explodes;
    dice->ordinal = state->ordinal++;
    return count ? with(state, dice, count) : dice;
}

// script = "{" statements "}" | "if" ... | assignment
static tb_syntax *parse_script(parser *state)
{
    if (tb_token_is(state->next, "{"))
        return parse_body(state);
    return tb_token_is(state->next, "if") ? parse_statement(state) : parse_assignment(state);
}

// call = NAME "(" (expression ("," expression)*)? ")"
//      | "each" "(" expression ("," script ")" | ")" "{" statements "}")
static tb_syntax *parse_call(parser *state, tb_syntax *call)
{
    call->kind = TB_SYNTAX_CALL;
    call->ordinal = state->ordinal++;
    bool takes_script = tb_same_text(call->text, "each");
    if (!tb_token_is(state->next, ")")) {
        do
            with(state, call, nested(state, takes_script && call->count ? parse_script : parse_expression));
        while (accept(state, ","));
    }
    expect(state, ")");
    if (takes_script && tb_token_is(state->next, "{"))
        with(state, call, parse_body(state));
    call->end = state->taken_until;
    return call;
}

// name = "true" | "false" | ("Math" ".")? call | NAME
static tb_syntax *parse_name(parser *state, tb_token token)
{
    tb_syntax *name = node(state, TB_SYNTAX_NUMBER, token.start);
    name->number = tb_token_is(token, "true");
    name->is_truth = name->number != 0 || tb_token_is(token, "false");
    if (name->is_truth)
        return name;
    name->kind = TB_SYNTAX_NAME;
    name->ordinal = -1 - state->name_count++;
    name->text = tb_copy_text(state->arena, token.start, (size_t)token.length);
    if (tb_token_is(token, "Math") && accept(state, ".")) {
        token = take(state);
        name->text = tb_format(state->arena, "Math.%.*s", token.length, token.start);
    }
    return accept(state, "(") ? parse_call(state, name) : name;
}

// primary = NUMBER | TEXT | DICE | name | "(" expression ")" DICE?
static tb_syntax *parse_primary(parser *state)
{
    if (accept(state, "(")) {
        tb_syntax *inner = nested(state, parse_expression);
        expect(state, ")");
        bool counts_dice = state->next.kind == TB_TOKEN_DICE && state->next.start == state->taken_until &&
                           strchr("dD", *state->next.start);
        return counts_dice ? parse_dice(state, take(state), inner) : inner;
    }
    tb_token_kind kind = state->next.kind;
    if (kind == TB_TOKEN_END || kind == TB_TOKEN_SIGN || kind == TB_TOKEN_STRAY)
        return fail_expecting(state, TB_PHRASE("a number, a name or `(`"));
    tb_token token = take(state);
    if (kind == TB_TOKEN_DICE || kind == TB_TOKEN_NAME)
        return kind == TB_TOKEN_DICE ? parse_dice(state, token, NULL) : parse_name(state, token);
    if (!isfinite(token.number))
        return fail_at(state, "invalid_formula", token.start,
                       TB_PHRASE("this number is too large; the most is about 1e308"));
    tb_syntax *literal = node(state, kind == TB_TOKEN_TEXT ? TB_SYNTAX_TEXT : TB_SYNTAX_NUMBER, token.start);
    literal->number = token.number;
    literal->is_percentage = token.is_percentage;
    literal->text = kind == TB_TOKEN_TEXT ? unquoted(state, token) : NULL;
    return literal;
}

// member = "." NAME
static tb_syntax *parse_member(parser *state, tb_syntax *whole)
{
    if (state->next.kind != TB_TOKEN_NAME)
        return fail_expecting(state, TB_PHRASE("a name after the dot"));
    tb_token token = take(state);
    tb_syntax *member = with(state, node(state, TB_SYNTAX_MEMBER, token.start), whole);
    member->text = tb_copy_text(state->arena, token.start, (size_t)token.length);
    tb_token next = state->next;
    if (next.kind == TB_TOKEN_NAME && !next.begins_line && !tb_token_is(next, "else") && whole->kind == TB_SYNTAX_NAME)
        return fail_at(state, "invalid_formula", next.start,
                       tb_message(state->arena,
                                  "expected an operator; if the name has a space in it, write %.60s[\"%.60s %.*s\"]",
                                  whole->text, member->text, next.length < 60 ? next.length : 60, next.start));
    return member;
}

// postfix = primary ("." NAME | "[" expression "]")*
static tb_syntax *parse_postfix(parser *state)
{
    tb_syntax *whole = parse_primary(state);
    for (;;) {
        if (accept(state, ".")) {
            whole = parse_member(state, whole);
        } else if (accept(state, "[")) {
            whole = with(state, node(state, TB_SYNTAX_INDEX, state->next.start), whole);
            with(state, whole, nested(state, parse_expression));
            expect(state, "]");
        } else if (state->next.slashes) {
            return fail_at(state, "invalid_formula", state->next.slashes,
                           TB_PHRASE("`//` does not divide; write floor(x / y), or put `;` before a comment"));
        } else {
            return whole;
        }
    }
}

static tb_syntax *operation(parser *state, infix sign, const char *at, const tb_syntax *left)
{
    tb_syntax *made = with(state, node(state, sign.kind, at), left);
    made->op = sign.op;
    made->swapped = sign.swapped;
    return made;
}

// signed = ("-" | "+" | "!") signed | postfix
static tb_syntax *parse_signed(parser *state)
{
    const char *at = state->next.start;
    if (accept(state, "!"))
        return with(state, node(state, TB_SYNTAX_NOT, at), nested(state, parse_signed));
    if (!accept(state, "-") && !accept(state, "+"))
        return parse_postfix(state);
    infix sign = {.kind = TB_SYNTAX_OPERATOR, .op = *at == '-' ? TB_OP_SUBTRACT : TB_OP_ADD};
    return with(state, operation(state, sign, at, node(state, TB_SYNTAX_NUMBER, at)), nested(state, parse_signed));
}

// unary = postfix "**" unary | signed
static tb_syntax *parse_unary(parser *state)
{
    bool has_sign = state->next.kind == TB_TOKEN_SIGN && !tb_token_is(state->next, "(");
    tb_syntax *base = parse_signed(state);
    const char *at = state->next.start;
    if (!accept(state, "**"))
        return base;
    if (has_sign) // JavaScript refuses this too, as mathematics and spreadsheets read it differently
        return fail_at(state, "invalid_formula", at,
                       TB_PHRASE("a sign before ** is unclear; write (-x) ** y or -(x ** y)"));
    return with(state, operation(state, (infix)OPERATOR("**", 7, POWER, false), at, base), nested(state, parse_unary));
}

static const infix *find_infix(const infix *table, int count, tb_token token)
{
    for (int i = 0; token.kind == TB_TOKEN_SIGN && i < count; i++)
        if (table[i].spelling[0] == token.start[0] && tb_token_is(token, table[i].spelling))
            return &table[i];
    return NULL;
}

// As in `b.def% - 1` and `150 % - b.def`, which would be remainders by a negative. `17 % -5` and `x % - 7` are meant.
static bool reads_as_percentage(const parser *state)
{
    tb_token sign = state->next;
    if (!tb_token_is(sign, "%"))
        return false;
    tb_token next = tb_scan_token(sign.start + 1, false);
    if (!tb_token_is(next, "-") && !tb_token_is(next, "+"))
        return false;
    bool is_spaced = tb_space_length(next.start + 1);
    bool is_negative_number = *next.start == '-' && tb_scan_token(next.start + 1, false).kind == TB_TOKEN_NUMBER;
    if (state->taken_kind == TB_TOKEN_NUMBER)
        return is_spaced || !is_negative_number;
    return is_spaced && (sign.start == state->taken_until || !is_negative_number);
}

// binary = unary (INFIX binary)*
static tb_syntax *parse_binary(parser *state, int precedence)
{
    tb_syntax *left = parse_unary(state);
    for (bool has_ordered = false;;) {
        const infix *sign = find_infix(infixes, TB_COUNT(infixes), state->next);
        if (!sign || sign->precedence < precedence)
            return left;
        bool orders = sign->op == TB_OP_LESS || sign->op == TB_OP_AT_MOST;
        if (orders && has_ordered)
            return fail_at(state, "invalid_formula", state->next.start,
                           TB_PHRASE("comparisons do not chain; write low < x && x < high"));
        if (reads_as_percentage(state) && state->taken_kind == TB_TOKEN_NUMBER)
            return fail_at(
                state, "invalid_formula", state->next.start,
                TB_PHRASE("a percentage has no space before its `%`; write 150%, or x % (-y) for a remainder"));
        if (reads_as_percentage(state))
            return fail_at(
                state, "invalid_formula", state->next.start,
                TB_PHRASE("`%` makes a percentage only of a number; write x / 100, or x % -y for a remainder"));
        has_ordered = orders;
        left = operation(state, *sign, take(state).start, left);
        with(state, left, parse_binary(state, sign->precedence + 1));
    }
}

// expression = binary ("?" expression ":" expression)?
static tb_syntax *parse_expression(parser *state)
{
    tb_syntax *condition = parse_binary(state, 1);
    if (!tb_token_is(state->next, "?"))
        return condition;
    tb_syntax *choice = with(state, node(state, TB_SYNTAX_IF, take(state).start), condition);
    with(state, choice, nested(state, parse_expression));
    expect(state, ":");
    return with(state, choice, parse_expression(state));
}

static bool at_end_of_block(const parser *state)
{
    return state->next.kind == TB_TOKEN_END || tb_token_is(state->next, "}");
}

// statements = statement? (";" statement?)*, where a line's end or a "}" will do for the ";"
static tb_syntax *parse_statements(parser *state)
{
    tb_syntax *block = node(state, TB_SYNTAX_BLOCK, state->next.start);
    while (!at_end_of_block(state)) {
        if (accept(state, ";"))
            continue;
        with(state, block, parse_statement(state));
        bool ended = state->failed || state->taken_until[-1] == '}' || state->taken_until[-1] == ';';
        if (!ended && !at_end_of_block(state) && !state->next.begins_line && !accept(state, ";"))
            fail_expecting(state, TB_PHRASE("an operator or `;`"));
    }
    return block;
}

// body = "{" statements "}" | statement ";"?
static tb_syntax *parse_body(parser *state)
{
    bool braced = accept(state, "{");
    tb_syntax *body = nested(state, braced ? parse_statements : parse_statement);
    if (braced)
        expect(state, "}");
    else
        accept(state, ";");
    return body;
}

// headed = "(" expression ")" body
static tb_syntax *parse_headed(parser *state, tb_syntax_kind kind)
{
    tb_syntax *statement = node(state, kind, take(state).start);
    expect(state, "(");
    with(state, statement, nested(state, parse_expression));
    expect(state, ")");
    if (kind != TB_SYNTAX_REPEAT || !tb_token_is(state->next, "while"))
        return with(state, statement, parse_body(state));
    statement->text = "while";
    return with(state, statement, parse_headed(state, TB_SYNTAX_IF));
}

// assignment = ("let" | "const" | "var")? expression (ASSIGN expression)?
static tb_syntax *parse_assignment(parser *state)
{
    (void)(accept(state, "let") || accept(state, "const") || accept(state, "var"));
    tb_syntax *target = parse_expression(state);
    const infix *sign = find_infix(assignments, TB_COUNT(assignments), state->next);
    if (!sign)
        return target;
    if (target->kind != TB_SYNTAX_NAME && target->kind != TB_SYNTAX_MEMBER && target->kind != TB_SYNTAX_INDEX)
        return fail_at(state, "invalid_formula", state->next.start,
                       TB_PHRASE("only a variable or a stat can be assigned to; to compare, write =="));
    tb_syntax *assignment = operation(state, *sign, take(state).start, target);
    assignment->kind = TB_SYNTAX_ASSIGN;
    return with(state, assignment, parse_expression(state));
}

// statement = "if" headed ("else" (statement | body))? | "repeat" (headed | "(" expression ")" "while" headed)
//           | assignment
static tb_syntax *parse_statement(parser *state)
{
    if (tb_token_is(state->next, "repeat"))
        return parse_headed(state, TB_SYNTAX_REPEAT);
    if (!tb_token_is(state->next, "if"))
        return parse_assignment(state);
    tb_syntax *choice = parse_headed(state, TB_SYNTAX_IF);
    if (!accept(state, "else"))
        return choice;
    return with(state, choice, tb_token_is(state->next, "if") ? parse_statement(state) : parse_body(state));
}

// formula = "="? statements
const tb_formula *tb_parse_formula(const char *source, const char *path, tb_arena *arena, tb_error *error)
{
    tb_formula *formula = TB_NEW(arena, tb_formula);
    *formula = (tb_formula){.source = source, .path = path};
    parser state = {.formula = formula, .arena = arena, .error = error, .taken_until = source};
    const char *start = source + (source[0] == '='); // as in a spreadsheet, or a stat
    state.next = tb_scan_token(start, false);
    size_t bytes = strlen(source);
    if (bytes > TB_LONGEST_FORMULA && tb_column_of(source, source + bytes) - 1 > TB_LONGEST_FORMULA)
        state.failed = !tb_fail(error, "limit_exceeded", path,
                                "the formula has more than 4096 characters; move parts of it to `formulas`");
    else if (state.next.kind == TB_TOKEN_END)
        fail_expecting(&state, TB_PHRASE("a number, a name or `(`"));
    else
        formula->root = parse_statements(&state);
    if (!state.failed && state.next.kind != TB_TOKEN_END)
        fail_expecting(&state, TB_PHRASE("the end of the formula"));
    if (state.failed)
        formula->root = node(&state, TB_SYNTAX_NUMBER, source);
    return formula;
}
