// A JavaScript value, as the text of a formula that works it out.
//
// Formulas have no NaN and no undefined, so a term carries a second formula, `invalid`, that tests for those. Its
// `text` may only be worked out where that test fails. A term that rolls dice may be written only once, so operators
// that need an operand twice say so, and the caller first keeps that operand in a variable.
#ifndef TB_API_RPG_MAKER_TERM_H
#define TB_API_RPG_MAKER_TERM_H

#include <stdbool.h>

#include "tenbin/arena.h"

typedef enum tb_js_type {
    TB_JS_TYPE_NUMBER,
    TB_JS_TYPE_BOOLEAN,
    TB_JS_TYPE_MIXED, // either of those
    TB_JS_TYPE_BATTLER,
    TB_JS_TYPE_SIDE,     // $gameParty or $gameTroop
    TB_JS_TYPE_BATTLERS, // an array of them
    TB_JS_TYPE_OBJECT,   // another of the engine's objects, which `text` names
} tb_js_type;

// The levels of the formula language, from the loosest.
typedef enum tb_js_level {
    TB_JS_CHOICE,
    TB_JS_OR,
    TB_JS_AND,
    TB_JS_COMPARISON,
    TB_JS_SUM,
    TB_JS_PRODUCT,
    TB_JS_SIGNED,
    TB_JS_ATOM
} tb_js_level;

// Our `floor` overlooks a tiny error and JavaScript's does not. They agree on all but TB_JS_ANY.
typedef enum tb_js_grain { TB_JS_ANY, TB_JS_CONTINUOUS, TB_JS_QUOTIENT, TB_JS_WHOLE } tb_js_grain;

typedef enum tb_js_side { TB_JS_EITHER, TB_JS_ACTOR, TB_JS_ENEMY } tb_js_side;

typedef struct tb_js_term {
    tb_js_type type;
    const char *text;
    tb_js_level level;
    const char *invalid; // NULL if it never is. It rolls no dice, and binds at least as tightly as ||
    bool rolls, is_constant;
    double number; // of a constant
    double least;
    tb_js_grain grain;
    tb_js_side side;    // of battlers
    bool may_be_nobody; // of a battler
    const char *filter; // a test of `it` that battlers of the collection `text` must pass, or NULL
    bool is_roster;     // the battlers are a whole side, in order
} tb_js_term;

tb_js_term tb_js_number(const char *text, tb_js_level level, tb_js_grain grain, double least);
tb_js_term tb_js_boolean(const char *text, tb_js_level level);
tb_js_term tb_js_constant(tb_arena *arena, double number); // which is finite
tb_js_term tb_js_undefined(void);

// The level of a formula that was written elsewhere: an atom, or else the loosest.
tb_js_level tb_js_level_of(const char *text);

bool tb_js_is_numeric(tb_js_term term);
bool tb_js_is_always_invalid(tb_js_term term);

// The text, in brackets if it binds more loosely than `level`.
const char *tb_js_at(tb_arena *arena, tb_js_term term, tb_js_level level);

// Either test may be NULL, for false.
const char *tb_js_either(tb_arena *arena, const char *test, const char *other);

// These are never invalid: whether JavaScript takes the term for true, and the term with 0 in place of NaN.
tb_js_term tb_js_truth(tb_arena *arena, tb_js_term term);
tb_js_term tb_js_or_zero(tb_arena *arena, tb_js_term term);

// `name` is floor, ceil, round or trunc. Rounding up or towards zero writes the term twice.
tb_js_term tb_js_rounded(tb_arena *arena, const char *name, tb_js_term term);

// `test` is a truth. It is written twice if a branch can be invalid.
tb_js_term tb_js_choice(tb_arena *arena, tb_js_term test, tb_js_term yes, tb_js_term no);

// Whether the binary operator writes an operand twice.
bool tb_js_repeats_operands(const char *sign, tb_js_term left, tb_js_term right);

// Any binary operator but the comma, && and ||, on numeric terms. False if its result cannot be told.
bool tb_js_operate(tb_arena *arena, const char *sign, tb_js_term left, tb_js_term right, tb_js_term *result);

#endif
