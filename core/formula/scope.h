// Writing a formula into a program. The kind of game, the host, says what its own names mean.
#ifndef TB_FORMULA_SCOPE_H
#define TB_FORMULA_SCOPE_H

#include "formula/library.h"
#include "ir/builder.h"

typedef enum tb_term_kind {
    TB_TERM_VALUE, // a number or a text
    TB_TERM_THING, // the host's: a unit, an item
    TB_TERM_TABLE, // a branch of `tables`
    TB_TERM_PARAMS,
} tb_term_kind;

// A number as the scenario gives it, in a formula or under a name, before any arithmetic.
typedef struct tb_origin {
    const char *name, *path; // NULL for a number or a roll in the formula itself; the path may be NULL anyway
    tb_range range;          // as play starts
} tb_origin;

// What a piece of a formula stands for.
typedef struct tb_term {
    tb_term_kind kind;
    tb_ref value; // a number, a text's number, or which of a table's branches
    tb_ref is_text;
    tb_ref absent; // true where there is no value: an `if` not taken, a variable not yet bound
    int tag;       // the host's
    const void *thing;
    const tb_origin *origin; // NULL for what is computed
    tb_ref spelling;         // see tb_spelling_number; 0 unless it is a number that was written as text
    bool is_percentage;      // or a sum with one in it
} tb_term;

// Variables are an unchanging list, so a branch or a strike starts from its parent's by copying a pointer.
typedef struct tb_local {
    const char *name;
    tb_term term;
    const struct tb_local *next;
} tb_local;

enum { TB_MOST_PROC_FLAGS = 6 };

// The `chance` terms of a roll, so that a replay can say which came up.
typedef struct tb_proc_flags {
    tb_ref random_key; // a bit for each
    const char *spellings[TB_MOST_PROC_FLAGS];
    int count;
} tb_proc_flags;

// A part of one of the host's things, such as `a.atk`.
typedef struct tb_part {
    tb_term thing;
    const char *name;
} tb_part;

typedef struct tb_scope tb_scope;

// Any of the functions may be NULL.
typedef struct tb_host {
    const char *const *names; // to suggest, ending with NULL
    bool (*name)(tb_scope *scope, const char *name, tb_term *term);
    tb_term (*member)(tb_scope *scope, tb_term thing, const char *name);
    void (*assign)(tb_scope *scope, tb_term thing, const char *name, tb_term value);
    bool (*call)(tb_scope *scope, const char *name, const tb_term *arguments, int count, tb_term *term);
    tb_ref (*same)(tb_scope *scope, tb_term thing, tb_term other);
    const char *(*owner)(tb_scope *scope, const char *name); // what goes before the dot, for a part named without it

    // A name that gives way to a variable or a reusable formula.
    bool (*yielding_name)(tb_scope *scope, const char *name, tb_term *term);
    // A call that writes its own arguments, as often as it needs.
    bool (*special_form)(tb_scope *scope, const tb_syntax *call, tb_term *term);

    // For things that play may choose between. `either` gives no term, and `pack` false, for any others.
    tb_term (*either)(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no);
    bool (*pack)(tb_scope *scope, tb_term thing, tb_ref *number); // as a whole number from 0 to `most_packed`
    tb_term (*unpack)(tb_scope *scope, tb_ref number);
    int most_packed;
} tb_host;

struct tb_scope {
    tb_builder *builder;
    tb_library *library;
    const tb_host *host;
    void *context; // the host's
    const tb_local *locals;
    tb_random_key random_key;
    bool may_draw, may_change;
    tb_proc_flags *proc_flags; // may be NULL

    // Kept while a formula is written.
    const tb_formula *formula;
    const tb_syntax *at;
    const tb_part *assigned; // whose new value is being worked out, if any
    double steps, passes;    // `passes` is how often the present piece runs in one evaluation
};

// The variables that a formula binds stay in the scope, for the next to see.
tb_term tb_evaluate_term(tb_scope *scope, const tb_formula *formula);
tb_ref tb_evaluate_number(tb_scope *scope, const tb_formula *formula);
tb_ref tb_evaluate_chance(tb_scope *scope, const tb_formula *formula);
void tb_run_script(tb_scope *scope, const tb_formula *script);

// `fallback` if there is no formula.
tb_ref tb_evaluate_truth(tb_scope *scope, const tb_formula *formula, tb_ref fallback);

// Comes after all other formulas. Checks the names in the reusable ones that nothing has called, and the texts in
// quotes.
void tb_check_functions(tb_scope *scope);

void tb_bind(tb_scope *scope, const char *name, tb_term term);
void tb_unbind(tb_scope *scope, const char *name);
const tb_local *tb_find_local(const tb_local *locals, const char *name);

static inline tb_term tb_number_term(tb_ref value)
{
    return (tb_term){.value = value};
}

static inline tb_term tb_no_term(void)
{
    return (tb_term){.absent = TB_TRUE};
}

tb_term tb_text_term(tb_scope *scope, const char *text);

// `spelling` is NULL unless the number was written as text.
tb_term tb_spelt_term(tb_scope *scope, double number, const char *spelling);

// The term, with that origin.
tb_term tb_given(tb_scope *scope, tb_term term, const char *name, const char *path, tb_range range);

// One of two values, neither of them absent.
tb_term tb_select_term(tb_builder *builder, tb_ref condition, tb_term yes, tb_term no);

// Counts one reading of a text against the compiler's effort. Gives the text, or "" once the effort is spent.
const char *tb_spend_on_text(const tb_scope *scope, const char *text);

// The rest is for hosts, and speaks of the piece of formula being written.
tb_ref tb_as_number(tb_scope *scope, tb_term term);
tb_term tb_as_value(tb_scope *scope, tb_term term);
tb_term tb_as_present(tb_scope *scope, tb_term term); // after a check that it is not absent
tb_ref tb_as_hp(tb_scope *scope, tb_term term);       // not rounded

// Whether the value is between 0 and 1, by more than the noise of arithmetic.
tb_ref tb_is_fraction(tb_builder *builder, tb_ref value);

// The text, which must be known while compiling; otherwise NULL, after complaining that `wanted` was expected.
const char *tb_as_fixed_text(tb_scope *scope, tb_term term, const char *wanted);

tb_term tb_complain(tb_scope *scope, const char *code, const char *format, ...) __attribute__((format(printf, 3, 4)));
tb_term tb_complain_unknown(tb_scope *scope, const char *what, const char *name, const char *const *known, int count);

// Complains as that does, of a stat or the like. A name that cannot follow a dot is suggested in brackets.
tb_term tb_complain_of_part(tb_scope *scope, const char *what, const char *name, const char *const *known, int count);

// Warns of the present formula, once however often it is written.
void tb_scope_warn(tb_scope *scope, const char *code, const char *message);

// An error if play gets here with `wrong` true. With text `after`, the value `shown` comes between the two.
void tb_check(tb_scope *scope, tb_ref wrong, const char *before, tb_ref shown, const char *after);

// The same for a slip in the formula, which is refused before play if it is sure to be wrong.
void tb_refuse_if(tb_scope *scope, tb_ref wrong, const char *message);

// The value, after such a check that it is within the range; `what` is as in "the number of strikes".
tb_ref tb_check_within(tb_scope *scope, tb_ref value, double low, double high, const char *what);

// Arithmetic with its checks.
tb_ref tb_calculate(tb_scope *scope, tb_op op, tb_ref x, tb_ref y);

// The luck of a draw or call at this place. Complains if the formula may not draw and `draws` is set.
tb_random_key tb_random_key_here(tb_scope *scope, bool draws);

#endif
