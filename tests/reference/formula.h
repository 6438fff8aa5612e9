// The reference interpreter's formulas: a tree, walked each time, with every name looked up as it is met.
// It shares no code with the compiler. It expects valid scenarios and aborts on any other.
#ifndef TB_REFERENCE_FORMULA_H
#define TB_REFERENCE_FORMULA_H

#include "rng.h"
#include "tenbin/value.h"

typedef enum tb_slow_form {
    TB_SLOW_NUMBER,
    TB_SLOW_TEXT,
    TB_SLOW_NAME,
    TB_SLOW_DICE,   // count, sides, how many are kept or dropped; `text` is "kh", "kl", "dh", "dl" or "!"
    TB_SLOW_MEMBER, // container, key
    TB_SLOW_CALL,   // the arguments
    TB_SLOW_UNARY,
    TB_SLOW_BINARY,
    TB_SLOW_IF,     // condition, then, and perhaps else: both the statement and `?:`
    TB_SLOW_ASSIGN, // place, value; `text` is "=", or the operator of `+=` and the like
    TB_SLOW_REPEAT, // count, body, and perhaps the test of `while`
    TB_SLOW_BLOCK,
} tb_slow_form;

typedef struct tb_slow_node {
    tb_slow_form form;
    double number;
    const char *text; // a name, an operator or the text itself
    const struct tb_slow_node **parts;
    int count;
} tb_slow_node;

// From formula text, a number or a boolean.
const tb_slow_node *tb_slow_parse(tb_arena *arena, const tb_value *source);

typedef struct tb_slow_value {
    double number;
    const char *text;      // NULL unless it is text
    const tb_value *table; // NULL unless it is a list or an object
    bool is_unit;          // then `number` says which, and is negative for nobody
    int sides;             // as bits, if it is a group of units; then `number` says how many
    uint32_t members;      // of a group, as bits
} tb_slow_value;

static inline tb_slow_value tb_slow_unit_value(int unit)
{
    return (tb_slow_value){.number = unit, .is_unit = true};
}

// `owner.name`, where the owner is a unit or else a word such as `team`.
typedef struct tb_slow_member {
    const char *owner; // NULL for a unit
    int unit;
    const char *name;
} tb_slow_member;

// What all of a scenario's formulas may read.
typedef struct tb_slow_library {
    const tb_value *scenario;
    struct tb_slow_function {
        const tb_slow_node *head, *body;
    } * functions;
    int function_count;
} tb_slow_library;

tb_slow_library tb_slow_read_library(tb_arena *arena, const tb_value *scenario);

typedef struct tb_slow_variables {
    const char *names[16];
    tb_slow_value values[16];
    int count;
} tb_slow_variables;

typedef struct tb_slow_scope {
    const tb_slow_library *library;
    tb_slow_rng *rng;
    tb_slow_variables *variables;
    const char **failure; // set by the first error, after which nothing is evaluated

    // The game's names, members and functions. `call` gives false if it has no such function.
    tb_slow_value (*name)(const struct tb_slow_scope *scope, const char *name);
    tb_slow_value (*read)(const struct tb_slow_scope *scope, tb_slow_member member);
    void (*assign)(const struct tb_slow_scope *scope, tb_slow_member member, const char *symbol, tb_slow_value value);
    bool (*call)(const struct tb_slow_scope *scope, const char *name, const tb_slow_value *arguments, int count,
                 tb_slow_value *result);
    void *game;
    const tb_slow_member *assigned; // the one whose new value is being evaluated, if any
} tb_slow_scope;

tb_slow_value tb_slow_evaluate(const tb_slow_scope *scope, const tb_slow_node *node);

// False unless the call is of a function that goes over a group with `it`.
bool tb_slow_evaluate_over_group(const tb_slow_scope *scope, const tb_slow_node *call, tb_slow_value *result);

const tb_slow_value *tb_slow_variable(const tb_slow_variables *variables, const char *name); // NULL if it is not bound
tb_slow_value tb_slow_set_variable(tb_slow_variables *variables, const char *name, tb_slow_value value);
void tb_slow_bind(tb_slow_variables *variables, const char *name, double value);

// Whether the name is written in the formula, or in one that it calls. Accepts NULL.
bool tb_slow_mentions(const tb_slow_library *library, const tb_slow_node *node, const char *name);

// Evaluates a condition, and notes which way it went.
bool tb_slow_holds(const tb_slow_scope *scope, const tb_slow_node *node);

// The operators that evaluate both sides, the built-in functions and the dice.
double tb_slow_operate(const tb_slow_scope *scope, const char *symbol, double left, double right);
double tb_slow_call(const tb_slow_scope *scope, const char *name, const double *arguments, int count);
double tb_slow_roll(const tb_slow_scope *scope, double count, double sides, double kept, bool highest);

double tb_slow_round(const tb_slow_rng *rng, double number);

// Records an error in play, and gives 0.
double tb_slow_fail(const tb_slow_scope *scope, const char *failure);

_Noreturn void tb_slow_unsupported(const char *what, const char *name);

#endif
