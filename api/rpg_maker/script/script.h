// The translation of one piece of JavaScript: script.c knows the language's expressions, statements.c its statements,
// and objects.c the engine's objects.
#ifndef TB_RPG_MAKER_SCRIPT_H
#define TB_RPG_MAKER_SCRIPT_H

#include <stdint.h>

#include "rpg_maker/events/state.h"
#include "rpg_maker/script/javascript.h"
#include "rpg_maker/script/term.h"

enum { TB_JS_MOST_VARIABLES = 64 };

typedef struct tb_js_variable {
    const char *name;
    tb_js_term term; // what holds of every value that it is given
    bool is_known, is_fixed, is_hoisted, starts_undefined;
} tb_js_variable;

typedef struct tb_js_script {
    tb_rpg_translation *t;
    tb_arena *arena; // for this script alone
    tb_rpg_site site;
    bool is_formula; // so that it has `a`, `b` and `v`
    int members;     // how many the troop is sure to have
    tb_js_variable variables[TB_JS_MOST_VARIABLES];
    int variable_count;
    bool may_throw, has_learnt;

    // Of one pass.
    tb_rpg_block *block;       // where statements go
    uint64_t assigned, scoped; // the variables that are sure to have a value here, and those that `let` has in scope
    const char *parameter;     // of the callback being translated, if any
    tb_js_side parameter_side;
    int temporary_count;
    double loop_passes;
    bool changes_game;
    const char *obstacle; // what could not be translated, once there is any
} tb_js_script;

typedef struct tb_js_arm {
    tb_rpg_block block;
    tb_js_term value;
    uint64_t assigned;
} tb_js_arm;

typedef tb_js_term (*tb_js_translator)(tb_js_script *, const tb_js *);

// Translates code that may not run, into a block of its own.
tb_js_arm tb_js_apart(tb_js_script *script, const tb_js *node, tb_js_translator translate);
tb_js_term tb_js_evaluate_choice(tb_js_script *script, const tb_js *node, tb_js_translator evaluate);
tb_js_term tb_js_within_limit(tb_js_script *script, tb_js_term term); // gives up on one that is too long

tb_js_term tb_js_evaluate(tb_js_script *script, const tb_js *node);
tb_js_term tb_js_evaluate_test(tb_js_script *script, const tb_js *node);
tb_js_term tb_js_evaluate_number(tb_js_script *script, const tb_js *node);

tb_js_term tb_js_numeric(tb_js_script *script, tb_js_term term); // gives up on any other term
tb_js_term tb_js_truth_of(tb_js_script *script, tb_js_term term);
bool tb_js_is_logic(const tb_js *node);
const char *tb_js_text_of(tb_js_script *script, tb_rpg_block block);

// Evaluates the nodes in order, so that what a later one changes does not alter an earlier one's term.
void tb_js_evaluate_all(tb_js_script *script, const tb_js *const *nodes, int count, tb_js_term *terms);

void tb_js_say(tb_js_script *script, const char *statement);
void tb_js_say_branch(tb_js_script *script, tb_js_term test, tb_rpg_block yes, tb_rpg_block no);
void tb_js_change(tb_js_script *script, const char *statement);
void tb_js_throw_if(tb_js_script *script, const char *test);
void tb_js_refuse_if(tb_js_script *script, const char *test, const char *name, const char *what);
tb_js_term tb_js_apply_operator(tb_js_script *script, const char *sign, tb_js_term *terms);
tb_js_term tb_js_give_up(tb_js_script *script, const char *obstacle);

// statements.c

void tb_js_run(tb_js_script *script, const tb_js *node);

// Runs the statement, and gives the value that `eval` would.
tb_js_term tb_js_complete(tb_js_script *script, const tb_js *node);

// For a function of one battler, which is `it`: the test that it returns, and the statements that it runs.
tb_js_term tb_js_callback_test(tb_js_script *script, const tb_js *function, tb_js_side side);
const char *tb_js_callback_script(tb_js_script *script, const tb_js *function, tb_js_side side);

// variables.c

int tb_js_declare(tb_js_script *script, const char *name); // its place among the variables, or -1
tb_js_term tb_js_assign(tb_js_script *script, int place, tb_js_term value);
tb_js_term tb_js_read_name(tb_js_script *script, const char *name);
const char *tb_js_name_of(tb_js_script *script, const tb_js_variable *variable);
const char *tb_js_temporary(tb_js_script *script);
bool tb_js_can_be_stored(tb_js_term term);
void tb_js_store(tb_js_script *script, const char *name, tb_js_term value, bool has_flag);
tb_js_term tb_js_as_variable(tb_js_script *script, const char *name, tb_js_term term);
tb_js_term tb_js_kept(tb_js_script *script, tb_js_term term); // as it is now, whatever changes later

// The term as one that may be written twice.
tb_js_term tb_js_steady(tb_js_script *script, tb_js_term term);

// objects.c

tb_js_term tb_js_global(tb_js_script *script, const char *name);
tb_js_term tb_js_member(tb_js_script *script, const tb_js *node);
tb_js_term tb_js_index(tb_js_script *script, const tb_js *node);
tb_js_term tb_js_call(tb_js_script *script, const tb_js *node);
tb_js_term tb_js_side_of(tb_js_script *script, tb_js_term battler, bool is_own);

bool tb_js_only_reads(const tb_js *node);

// Whether the statement is a call that only shows or plays something, and so is done with.
bool tb_js_run_display(tb_js_script *script, const tb_js *node);

// battlers.c

tb_js_term tb_js_battler(const char *unit, tb_js_side side);
tb_js_term tb_js_battler_property(tb_js_script *script, tb_js_term battler, const char *name);
tb_js_term tb_js_battler_method(tb_js_script *script, tb_js_term battler, const char *name, const tb_js_term *arguments,
                                int count);
bool tb_js_only_displays(const char *method);

// The term, after a refusal of any fight in which it is NaN.
tb_js_term tb_js_valid(tb_js_script *script, tb_js_term term);

// The argument as an id or an index, or -1 unless it is a whole constant.
int tb_js_id(tb_js_term argument);

#endif
