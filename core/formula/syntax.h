// A formula, parsed. Names are not looked up here, since what they mean depends on where the formula is used.
#ifndef TB_FORMULA_SYNTAX_H
#define TB_FORMULA_SYNTAX_H

#include "base/field.h"
#include "formula/token.h"
#include "ir/program.h"

enum {
    TB_LONGEST_FORMULA = 4096, // characters
    TB_DEEPEST_FORMULA = 64,
    TB_MOST_REPEATS = TB_MOST_DICE, // passes of `repeat`, dice in a roll, and strikes in a use
    TB_MOST_SIDES = 1000000,        // so that the most dice still add up within 32 bits
    TB_MOST_STEPS = 1000000,        // in one evaluation, with calls and loops unrolled
};

typedef enum tb_syntax_kind {
    TB_SYNTAX_NUMBER,
    TB_SYNTAX_TEXT,
    TB_SYNTAX_DICE, // `number` of them, or parts[0]
    TB_SYNTAX_NAME,
    TB_SYNTAX_MEMBER,   // parts[0].text
    TB_SYNTAX_INDEX,    // parts[0][parts[1]]
    TB_SYNTAX_CALL,     // text(parts...)
    TB_SYNTAX_OPERATOR, // parts[0] op parts[1], or the other way round if `swapped`
    TB_SYNTAX_NOT,
    TB_SYNTAX_AND,
    TB_SYNTAX_OR,
    TB_SYNTAX_IF,     // and ?: ; the third part may be missing
    TB_SYNTAX_ASSIGN, // parts[0] op= parts[1]; `op` is TB_OP_ASSUME for a plain =
    TB_SYNTAX_REPEAT,
    TB_SYNTAX_BLOCK,
} tb_syntax_kind;

typedef struct tb_syntax {
    tb_syntax_kind kind;
    tb_op op;
    bool swapped;
    const char *at, *end; // in the source; `end` is set for calls
    const char *text;
    double number;                // or how many dice
    bool is_percentage, is_truth; // how the number is written
    int sides, kept;
    tb_keeping keeping;
    bool explodes;
    // Names the luck of a draw in a way that outlasts edits to the numbers: its place among the formula's calls and
    // dice. A bare name, which may be a reusable formula, counts down from -1.
    int ordinal;
    const struct tb_syntax **parts;
    int count;
} tb_syntax;

typedef struct tb_formula {
    const tb_syntax *root;
    const char *source, *path;
} tb_formula;

// The source and path must last as long as the arena. After a failure the formula is just 0.
const tb_formula *tb_parse_formula(const char *source, const char *path, tb_arena *arena, tb_error *error);

// From text, a number or a truth. NULL if the field is absent.
const tb_formula *tb_read_formula(tb_field field);

// Whether the formula, which may be NULL, has this bare name anywhere in it.
bool tb_mentions(const tb_formula *formula, const char *name);

// Whether it reads a variable of this name.
bool tb_reads(const tb_formula *formula, const char *name);

// Whether it assigns to a variable of this name.
bool tb_assigns(const tb_formula *formula, const char *name);

#endif
