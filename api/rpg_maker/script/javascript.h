// The syntax of the JavaScript that projects hold in damage formulas and event commands. It is parsed and never run.
#ifndef TB_API_RPG_MAKER_JAVASCRIPT_H
#define TB_API_RPG_MAKER_JAVASCRIPT_H

#include <stdbool.h>

#include "tenbin/arena.h"

enum { TB_JS_LONGEST = 8192, TB_JS_DEEPEST = 100 }; // bytes of source, and levels of its tree

typedef enum tb_js_kind {
    TB_JS_NUMBER,
    TB_JS_STRING,      // text: as written between the quotes
    TB_JS_NAME,        // text
    TB_JS_ARRAY,       // parts: the items
    TB_JS_MEMBER,      // parts: the object; text: the property
    TB_JS_INDEX,       // parts: the object and the index
    TB_JS_CALL,        // parts: the function, and then the arguments
    TB_JS_FUNCTION,    // parts: the body, and then the parameters. An arrow's expression stands in a return statement
    TB_JS_UNARY,       // text: the operator
    TB_JS_BINARY,      // text: the operator, which may be a comma
    TB_JS_ASSIGN,      // text: the operator before the `=`, or ""; parts: the place and the value. `++x` is `x += 1`
    TB_JS_POSTFIX,     // parts: the assignment that `x++` makes
    TB_JS_CONDITIONAL, // parts: the test and both branches
    TB_JS_BLOCK,       // parts: statements, of which an expression is one
    TB_JS_DECLARE,     // text: var, let or const; parts: the name, and its value if it has one
    TB_JS_IF,          // parts: the test and both branches, of which the second may be an empty block
    TB_JS_FOR,         // parts: the start, the test, the step and the body
    TB_JS_RETURN,      // parts: the value, if there is one
} tb_js_kind;

typedef struct tb_js {
    tb_js_kind kind;
    const char *text;
    double number;
    const struct tb_js **parts;
    int count;
    int height; // of the tree below it, which is at most TB_JS_DEEPEST
} tb_js;

// A block of the source's statements, or NULL. Then `is_invalid` says whether JavaScript itself is sure to refuse it,
// as opposed to its using more of the language than this grammar has.
const tb_js *tb_js_parse(tb_arena *arena, const char *source, bool *is_invalid);

bool tb_js_is(const tb_js *node, tb_js_kind kind, const char *text);

#endif
