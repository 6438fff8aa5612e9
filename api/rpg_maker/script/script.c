// Translates JavaScript into formulas. An expression becomes a term (term.h), and whatever it changes becomes
// statements that go before the term. A branch that has such statements is written with `if`, and any other with `?:`.
//
// What a variable may hold (a number or a battler, NaN or not) depends on assignments that may come later in a loop, so
// the script is translated again until a pass learns nothing. An exception sets `threw`, after which nothing changes
// and the value is 0. Nothing of the source is copied but numbers, and variables' names behind a prefix.
#include "rpg_maker/script/script.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_REPEATS = 1000, LONGEST_NAME = 40 };

tb_js_term tb_js_give_up(tb_js_script *script, const char *obstacle)
{
    if (!script->obstacle)
        script->obstacle = obstacle;
    return tb_js_constant(script->arena, 0);
}

void tb_js_say(tb_js_script *script, const char *statement)
{
    if (*statement && !tb_same_text(statement, "0") && !script->obstacle)
        *TB_PUSH(script->arena, script->block->statements, script->block->count) = statement;
}

const char *tb_js_text_of(tb_js_script *script, tb_rpg_block block)
{
    const char *text = "";
    for (int i = 0; i < block.count && !script->obstacle; i++) {
        text = tb_format(script->arena, "%s%s%s", text, i ? "; " : "", block.statements[i]);
        if (strlen(text) > TB_RPG_LONGEST_BODY || !tb_rpg_spend(script->t, (long)strlen(text)))
            tb_js_give_up(script, "");
    }
    return script->obstacle ? "" : text;
}

static void say_branch(tb_js_script *script, tb_js_term test, tb_rpg_block yes, tb_rpg_block no)
{
    tb_rpg_translation scratch = {.arena = script->arena};
    tb_js_say(script, tb_rpg_branch(&scratch, test.text, tb_js_text_of(script, yes), tb_js_text_of(script, no)));
}

void tb_js_change(tb_js_script *script, const char *statement)
{
    if (!*statement || tb_same_text(statement, "0"))
        return;
    script->changes_game = true;
    tb_js_say(script, script->may_throw ? tb_format(script->arena, "if (!threw) { %s }", statement) : statement);
}

void tb_js_refuse_if(tb_js_script *script, const char *test, const char *name, const char *what)
{
    tb_rpg_site site = {tb_format(script->arena, "%s.%s", script->site.id, name), script->site.where};
    const char *refusal = tb_rpg_refuse_if_reached(script->t, site, what, script->is_formula ? "formulas" : "scripts");
    tb_js_say(script, tb_format(script->arena, "if (%s) { %s }", test, refusal));
}

void tb_js_throw_if(tb_js_script *script, const char *test)
{
    if (!script->is_formula) {
        tb_js_refuse_if(script, test, "error", TB_PHRASE("a script that stops the game with an error"));
        return;
    }
    script->has_learnt |= !script->may_throw;
    script->may_throw = true;
    tb_js_say(script, tb_format(script->arena, "if (%s) { threw = 1 }", test));
}

static tb_js_term as_variable(tb_js_script *script, const char *name, tb_js_term term)
{
    term.text = name;
    term.level = TB_JS_ATOM;
    term.rolls = false;
    term.invalid = term.invalid ? tb_format(script->arena, "nan_%s", name) : NULL;
    return term;
}

// The value may read the variable's old flag, and the flag its old value, so the new flag waits in `is_nan`.
static void store(tb_js_script *script, const char *name, tb_js_term value, bool has_flag)
{
    if (value.invalid) {
        tb_js_say(script, tb_format(script->arena, "is_nan = %s; %s = is_nan ? 0 : %s; nan_%s = is_nan", value.invalid,
                                    name, value.text, name));
        return;
    }
    tb_js_say(script, tb_format(script->arena, "%s = %s", name, value.text));
    if (has_flag)
        tb_js_say(script, tb_format(script->arena, "nan_%s = false", name));
}

static const char *temporary(tb_js_script *script)
{
    return tb_format(script->arena, "part%d", ++script->temporary_count);
}

static bool can_be_stored(tb_js_term term)
{
    return tb_js_is_numeric(term) || term.type == TB_JS_TYPE_BATTLER;
}

static tb_js_term kept(tb_js_script *script, tb_js_term term)
{
    if (term.is_constant || tb_js_is_always_invalid(term) || !can_be_stored(term))
        return term;
    const char *name = temporary(script);
    store(script, name, term, false);
    return as_variable(script, name, term);
}

tb_js_term tb_js_steady(tb_js_script *script, tb_js_term term)
{
    return term.rolls ? kept(script, term) : term;
}

typedef struct arm {
    tb_rpg_block block;
    tb_js_term value;
    uint64_t assigned;
} arm;

// Translates code that may not run, into a block of its own.
static arm apart(tb_js_script *script, const tb_js *node, tb_js_term (*translate)(tb_js_script *, const tb_js *))
{
    arm made = {0};
    tb_rpg_block *outer = script->block;
    uint64_t before = script->assigned;
    script->block = &made.block;
    made.value = translate(script, node);
    made.assigned = script->assigned;
    script->block = outer;
    script->assigned = before;
    return made;
}

void tb_js_evaluate_all(tb_js_script *script, const tb_js *const *nodes, int count, tb_js_term *terms)
{
    for (int i = 0; i < count; i++) {
        arm next = apart(script, nodes[i], tb_js_evaluate);
        for (int earlier = 0; next.block.count && earlier < i; earlier++) {
            if (terms[earlier].type == TB_JS_TYPE_BATTLERS)
                tb_js_give_up(script, "");
            terms[earlier] = kept(script, terms[earlier]);
        }
        tb_js_say(script, tb_js_text_of(script, next.block));
        script->assigned = next.assigned;
        terms[i] = next.value;
    }
}

tb_js_term tb_js_numeric(tb_js_script *script, tb_js_term term)
{
    return tb_js_is_numeric(term) ? term : tb_js_give_up(script, "");
}

tb_js_term tb_js_evaluate_number(tb_js_script *script, const tb_js *node)
{
    return tb_js_numeric(script, tb_js_evaluate(script, node));
}

tb_js_term tb_js_truth_of(tb_js_script *script, tb_js_term term)
{
    if (term.type != TB_JS_TYPE_BATTLER)
        return tb_js_truth(script->arena, tb_js_numeric(script, term));
    tb_js_term test = tb_js_boolean(tb_format(script->arena, "%s != nobody", tb_js_at(script->arena, term, TB_JS_SUM)),
                                    TB_JS_COMPARISON);
    test.rolls = term.rolls;
    return test;
}

static int place_of(const tb_js_script *script, const char *name)
{
    for (int i = 0; i < script->variable_count; i++)
        if (tb_same_text(script->variables[i].name, name))
            return i;
    return -1;
}

// The code around the engine's `eval` has variables of these names, and what assigning to them does depends on its
// version.
static bool is_taken(const tb_js_script *script, const char *name)
{
    static const char *const names[] = {"a",     "b",    "v",    "item",      "sign", "target", "true",
                                        "false", "null", "this", "undefined", "Math", "params", "result"};
    for (int i = 0; i < TB_COUNT(names) - (script->is_formula ? 2 : 0); i++)
        if (tb_same_text(name, names[i]) && (script->is_formula || i >= 6))
            return true;
    return strchr(name, '$') || strlen(name) > LONGEST_NAME || (tb_same_text(name, "value") && tb_rpg_is_mz(script->t));
}

static int declare(tb_js_script *script, const char *name)
{
    int place = place_of(script, name);
    if (place < 0 && script->variable_count < TB_JS_MOST_VARIABLES && !is_taken(script, name)) {
        place = script->variable_count++;
        script->variables[place].name = name;
    }
    if (place < 0 || (script->parameter && tb_same_text(script->parameter, name)))
        tb_js_give_up(script, name);
    return place;
}

const char *tb_js_name_of(tb_js_script *script, const tb_js_variable *variable)
{
    return tb_format(script->arena, "my_%s", variable->name);
}

static void learn(tb_js_script *script, tb_js_variable *variable, tb_js_term value)
{
    tb_js_term old = variable->is_known ? variable->term : value, *term = &variable->term;
    if (!can_be_stored(value) || tb_js_is_numeric(old) != tb_js_is_numeric(value))
        tb_js_give_up(script, variable->name);
    *term = old;
    term->type = old.type == value.type ? old.type : TB_JS_TYPE_MIXED;
    term->side = old.side == value.side ? old.side : TB_JS_EITHER;
    term->may_be_nobody |= value.may_be_nobody;
    term->invalid = old.invalid || value.invalid ? "" : NULL;
    term->grain = old.grain == value.grain ? old.grain : TB_JS_ANY;
    term->is_constant = old.is_constant && value.is_constant && old.number == value.number;
    term->least = value.least >= old.least ? old.least : -INFINITY;
    script->has_learnt |= term->type != old.type || term->side != old.side || !term->invalid != !old.invalid ||
                          term->grain != old.grain || term->is_constant != old.is_constant || term->least != old.least;
    variable->is_known = true;
}

static tb_js_term assign(tb_js_script *script, int place, tb_js_term value)
{
    if (script->obstacle)
        return value;
    tb_js_variable *variable = &script->variables[place];
    learn(script, variable, value);
    store(script, tb_js_name_of(script, variable), value, variable->term.invalid != NULL);
    script->assigned |= 1ULL << place;
    return as_variable(script, tb_js_name_of(script, variable), variable->term);
}

// A variable that was never declared is global, and may still hold what an earlier use left in it.
static tb_js_term read_name(tb_js_script *script, const char *name)
{
    if (script->parameter && tb_same_text(script->parameter, name))
        return tb_js_battler("it", script->parameter_side);
    int place = place_of(script, name);
    if (place < 0)
        return tb_js_global(script, name);
    tb_js_variable *variable = &script->variables[place];
    if (!(script->assigned >> place & 1)) {
        if (!variable->is_hoisted)
            return tb_js_give_up(script, name);
        script->has_learnt |= !variable->starts_undefined;
        variable->starts_undefined = true;
        learn(script, variable, tb_js_undefined());
    }
    return as_variable(script, tb_js_name_of(script, variable), variable->term);
}

tb_js_term tb_js_apply_operator(tb_js_script *script, const char *sign, tb_js_term *terms)
{
    tb_js_term result;
    if (strchr("=!", *sign) && terms[0].type == TB_JS_TYPE_BATTLER && terms[1].type == TB_JS_TYPE_BATTLER)
        terms[0].type = terms[1].type = TB_JS_TYPE_NUMBER; // units compare as numbers do
    for (int i = 0; i < 2 && tb_js_repeats_operands(sign, terms[0], terms[1]); i++)
        terms[i] = tb_js_steady(script, terms[i]);
    bool is_done =
        tb_js_operate(script->arena, sign, tb_js_numeric(script, terms[0]), tb_js_numeric(script, terms[1]), &result);
    return is_done ? result : tb_js_give_up(script, sign);
}

static tb_js_term operate(tb_js_script *script, const char *sign, const tb_js *const *operands)
{
    tb_js_term terms[2];
    tb_js_evaluate_all(script, operands, 2, terms);
    return tb_js_apply_operator(script, sign, terms);
}

static tb_js_term evaluate_assignment(tb_js_script *script, const tb_js *node)
{
    if (node->parts[0]->kind != TB_JS_NAME)
        return tb_js_give_up(script, node->parts[0]->text);
    tb_js_term value = *node->text ? operate(script, node->text, node->parts) : tb_js_evaluate(script, node->parts[1]);
    int place = declare(script, node->parts[0]->text);
    if (place >= 0 && script->variables[place].is_fixed)
        tb_js_give_up(script, node->parts[0]->text);
    return assign(script, place, value);
}

static tb_js_term evaluate_unary(tb_js_script *script, const tb_js *node)
{
    tb_arena *arena = script->arena;
    tb_js_term term = tb_js_evaluate(script, node->parts[0]);
    if (*node->text == '!') {
        term = tb_js_truth_of(script, term);
        term.text = tb_format(arena, "!%s", tb_js_at(arena, term, TB_JS_ATOM));
        term.level = TB_JS_SIGNED;
        return term;
    }
    term = tb_js_numeric(script, term);
    term.type = TB_JS_TYPE_NUMBER;
    if (*node->text == '~') {
        tb_js_operate(arena, "|", term, tb_js_constant(arena, 0), &term);
        tb_js_operate(arena, "-", tb_js_constant(arena, -1), term, &term);
    } else if (*node->text == '-') {
        term.text = tb_format(arena, "-%s", tb_js_at(arena, term, TB_JS_ATOM));
        term.level = TB_JS_SIGNED;
        term.number = -term.number;
        term.least = term.is_constant ? term.number : -INFINITY;
    }
    return term;
}

static tb_js_term choose(tb_js_script *script, tb_js_term test, arm yes, arm no)
{
    script->assigned = yes.assigned & no.assigned;
    if (!can_be_stored(yes.value) || !can_be_stored(no.value) ||
        tb_js_is_numeric(yes.value) != tb_js_is_numeric(no.value))
        return tb_js_give_up(script, "?");
    if (!yes.block.count && !no.block.count)
        return tb_js_choice(script->arena, yes.value.invalid || no.value.invalid ? tb_js_steady(script, test) : test,
                            yes.value, no.value);
    if (tb_js_is_always_invalid(yes.value) && tb_js_is_always_invalid(no.value)) {
        say_branch(script, test, yes.block, no.block);
        return yes.value;
    }
    tb_js_term result = tb_js_choice(script->arena, test, yes.value, no.value);
    const char *name = temporary(script);
    tb_rpg_block *outer = script->block;
    script->block = &yes.block;
    store(script, name, yes.value, result.invalid != NULL);
    script->block = &no.block;
    store(script, name, no.value, result.invalid != NULL);
    script->block = outer;
    say_branch(script, test, yes.block, no.block);
    return as_variable(script, name, result);
}

// The value is that of the side which settles it. Where only its truth matters, the sides need not be of one type.
static tb_js_term evaluate_logic(tb_js_script *script, const tb_js *node,
                                 tb_js_term (*evaluate)(tb_js_script *, const tb_js *))
{
    bool is_and = *node->text == '&';
    arm left = {.value = evaluate(script, node->parts[0])};
    left.assigned = script->assigned;
    arm right = apart(script, node->parts[1], evaluate);
    tb_js_term x = left.value, y = right.value;
    if (x.type == TB_JS_TYPE_BOOLEAN && y.type == TB_JS_TYPE_BOOLEAN && !x.invalid && !y.invalid &&
        !right.block.count) {
        tb_js_level level = is_and ? TB_JS_AND : TB_JS_OR;
        tb_js_term result = tb_js_boolean(tb_format(script->arena, "%s %s %s", tb_js_at(script->arena, x, level),
                                                    node->text, tb_js_at(script->arena, y, level)),
                                          level);
        result.rolls = x.rolls || y.rolls;
        return result;
    }
    left.value = tb_js_steady(script, x);
    tb_js_term test = tb_js_truth_of(script, left.value);
    if (!is_and)
        left.value.invalid = NULL; // since it is true
    return is_and ? choose(script, test, right, left) : choose(script, test, left, right);
}

bool tb_js_is_logic(const tb_js *node)
{
    return tb_js_is(node, TB_JS_BINARY, "&&") || tb_js_is(node, TB_JS_BINARY, "||");
}

static tb_js_term within_limit(tb_js_script *script, tb_js_term term)
{
    bool is_long =
        strlen(term.text) > TB_RPG_LONGEST_BODY || (term.invalid && strlen(term.invalid) > TB_RPG_LONGEST_BODY);
    is_long |= !tb_rpg_spend(script->t, 8 + (long)strlen(term.text) + (term.invalid ? (long)strlen(term.invalid) : 0));
    return is_long || script->obstacle ? tb_js_give_up(script, "") : term;
}

tb_js_term tb_js_evaluate_test(tb_js_script *script, const tb_js *node)
{
    if (tb_js_is_logic(node))
        return within_limit(script, evaluate_logic(script, node, tb_js_evaluate_test));
    return tb_js_truth_of(script, tb_js_evaluate(script, node));
}

static tb_js_term evaluate_choice(tb_js_script *script, const tb_js *node,
                                  tb_js_term (*evaluate)(tb_js_script *, const tb_js *))
{
    tb_js_term test = tb_js_evaluate_test(script, node->parts[0]);
    arm yes = apart(script, node->parts[1], evaluate);
    return choose(script, test, yes, apart(script, node->parts[2], evaluate));
}

static tb_js_term evaluate_node(tb_js_script *script, const tb_js *node)
{
    switch (node->kind) {
    case TB_JS_NUMBER:
        return tb_js_constant(script->arena, node->number);
    case TB_JS_NAME:
        return read_name(script, node->text);
    case TB_JS_MEMBER:
        return tb_js_member(script, node);
    case TB_JS_INDEX:
        return tb_js_index(script, node);
    case TB_JS_CALL:
        return tb_js_call(script, node);
    case TB_JS_UNARY:
        return evaluate_unary(script, node);
    case TB_JS_ASSIGN:
        return evaluate_assignment(script, node);
    case TB_JS_CONDITIONAL:
        return evaluate_choice(script, node, tb_js_evaluate);
    case TB_JS_POSTFIX: {
        tb_js_term old = kept(script, tb_js_evaluate_number(script, node->parts[0]->parts[0]));
        evaluate_assignment(script, node->parts[0]);
        return old;
    }
    case TB_JS_BINARY:
        if (*node->text != ',')
            return tb_js_is_logic(node) ? evaluate_logic(script, node, tb_js_evaluate)
                                        : operate(script, node->text, node->parts);
        tb_js_run(script, node->parts[0]);
        return tb_js_evaluate(script, node->parts[1]);
    default:
        return tb_js_give_up(script, "");
    }
}

tb_js_term tb_js_evaluate(tb_js_script *script, const tb_js *node)
{
    return script->obstacle ? tb_js_give_up(script, "") : within_limit(script, evaluate_node(script, node));
}

static tb_js_term run_for_nothing(tb_js_script *script, const tb_js *node)
{
    tb_js_run(script, node);
    return tb_js_undefined();
}

// One variable serves for all of a name, so a `let` may not hide another.
static void run_declaration(tb_js_script *script, const tb_js *node)
{
    tb_js_term value = node->count > 1 ? tb_js_evaluate(script, node->parts[1]) : tb_js_undefined();
    int place = declare(script, node->parts[0]->text);
    if (script->obstacle)
        return;
    tb_js_variable *variable = &script->variables[place];
    bool is_hoisted = tb_same_text(node->text, "var") && !script->parameter;
    if (is_hoisted ? script->scoped >> place & 1 : variable->is_hoisted || script->assigned >> place & 1)
        tb_js_give_up(script, variable->name);
    variable->is_hoisted |= is_hoisted;
    variable->is_fixed |= tb_same_text(node->text, "const");
    script->scoped |= (uint64_t)!is_hoisted << place;
    if (node->count > 1 || !is_hoisted)
        assign(script, place, value);
}

static void leave_scope(tb_js_script *script, uint64_t outer)
{
    script->assigned &= ~(script->scoped & ~outer);
    script->scoped = outer;
}

static bool assigns(const tb_js *node, const char *name)
{
    bool found =
        (node->kind == TB_JS_ASSIGN || node->kind == TB_JS_DECLARE) && tb_js_is(node->parts[0], TB_JS_NAME, name);
    for (int i = 0; i < node->count && !found; i++)
        found = assigns(node->parts[i], name);
    return found;
}

// The passes of `for (var i = 0; i < 3; i++)` and the like, or -1 for a loop of any other form.
static double passes_of(const tb_js *loop)
{
    const tb_js *start = loop->parts[0], *test = loop->parts[1], *step = loop->parts[2];
    start = start->kind == TB_JS_BLOCK && start->count == 1 ? start->parts[0] : start;
    step = step->kind == TB_JS_POSTFIX ? step->parts[0] : step;
    bool is_inclusive = tb_js_is(test, TB_JS_BINARY, "<=");
    if ((start->kind != TB_JS_DECLARE && !tb_js_is(start, TB_JS_ASSIGN, "")) || start->count != 2 ||
        (!is_inclusive && !tb_js_is(test, TB_JS_BINARY, "<")) || !tb_js_is(step, TB_JS_ASSIGN, "+"))
        return -1;
    const tb_js *const clauses[] = {start, test, step};
    for (int i = 0; i < TB_COUNT(clauses); i++) {
        const tb_js *number = clauses[i]->parts[1];
        if (!tb_js_is(clauses[i]->parts[0], TB_JS_NAME, start->parts[0]->text) || number->kind != TB_JS_NUMBER ||
            number->number != floor(number->number))
            return -1;
    }
    if (step->parts[1]->number != 1 || assigns(loop->parts[3], start->parts[0]->text))
        return -1;
    return fmax(0, test->parts[1]->number - start->parts[1]->number + is_inclusive);
}

static void run_loop(tb_js_script *script, const tb_js *node)
{
    double passes = passes_of(node);
    if (passes < 0 || passes * script->loop_passes > MOST_REPEATS) {
        tb_js_give_up(script, "for");
        return;
    }
    uint64_t outer = script->scoped;
    double outer_passes = script->loop_passes;
    tb_js_run(script, node->parts[0]);
    script->loop_passes *= fmax(1, passes);
    const tb_js *parts[] = {node->parts[3],
                            node->parts[2]->kind == TB_JS_POSTFIX ? node->parts[2]->parts[0] : node->parts[2]};
    arm pass = apart(script, &(tb_js){.kind = TB_JS_BLOCK, .text = "", .parts = parts, .count = 2}, run_for_nothing);
    tb_js_say(script, tb_format(script->arena, "repeat (%d) { %s }", (int)passes, tb_js_text_of(script, pass.block)));
    script->loop_passes = outer_passes;
    leave_scope(script, outer);
}

// Whether the statement replaces the value that `eval` will give.
static bool has_value(const tb_js *node)
{
    for (int i = 0; node->kind == TB_JS_BLOCK && i < node->count; i++)
        if (has_value(node->parts[i]))
            return true;
    return node->kind != TB_JS_BLOCK && node->kind != TB_JS_DECLARE;
}

// A block with text is one statement's declarations, and no scope.
static tb_js_term run_block(tb_js_script *script, const tb_js *node, bool wants_value)
{
    uint64_t outer = script->scoped;
    int last = wants_value ? node->count - 1 : -1;
    while (last >= 0 && !has_value(node->parts[last]))
        last--;
    tb_js_term value = tb_js_undefined();
    for (int i = 0; i < node->count; i++) {
        if (i != last)
            tb_js_run(script, node->parts[i]);
        else
            value = i + 1 < node->count ? kept(script, tb_js_complete(script, node->parts[i]))
                                        : tb_js_complete(script, node->parts[i]);
    }
    if (!*node->text)
        leave_scope(script, outer);
    return value;
}

void tb_js_run(tb_js_script *script, const tb_js *node)
{
    if (node->kind == TB_JS_BLOCK) {
        run_block(script, node, false);
    } else if (node->kind == TB_JS_DECLARE) {
        run_declaration(script, node);
    } else if (node->kind == TB_JS_FOR) {
        run_loop(script, node);
    } else if (node->kind == TB_JS_IF || node->kind == TB_JS_CONDITIONAL) {
        evaluate_choice(script, node, run_for_nothing);
    } else if (tb_js_is_logic(node)) {
        tb_js_term test = tb_js_evaluate_test(script, node->parts[0]);
        tb_rpg_block right = apart(script, node->parts[1], run_for_nothing).block, none = {0};
        say_branch(script, test, *node->text == '&' ? right : none, *node->text == '&' ? none : right);
    } else if (!tb_js_run_display(script, node)) {
        tb_js_evaluate(script, node->kind == TB_JS_POSTFIX ? node->parts[0] : node);
    }
}

tb_js_term tb_js_complete(tb_js_script *script, const tb_js *node)
{
    if (node->kind == TB_JS_BLOCK)
        return run_block(script, node, true);
    if (node->kind == TB_JS_DECLARE)
        return run_for_nothing(script, node);
    return node->kind == TB_JS_IF ? within_limit(script, evaluate_choice(script, node, tb_js_complete))
                                  : tb_js_evaluate(script, node);
}

static arm call_back(tb_js_script *script, const tb_js *function, tb_js_side side, bool is_test)
{
    if (function->kind != TB_JS_FUNCTION || function->count != 2 || script->parameter)
        return (arm){.value = tb_js_give_up(script, "")};
    const tb_js *body = function->parts[0];
    body =
        body->kind == TB_JS_BLOCK && body->count == 1 && body->parts[0]->kind == TB_JS_RETURN ? body->parts[0] : body;
    bool returns = body->kind == TB_JS_RETURN && body->count == 1;
    if (is_test && !returns)
        return (arm){.value = tb_js_give_up(script, "")};
    script->parameter = function->parts[1]->text;
    script->parameter_side = side;
    arm called = apart(script, returns ? body->parts[0] : body, is_test ? tb_js_evaluate_test : run_for_nothing);
    script->parameter = NULL;
    return called;
}

tb_js_term tb_js_callback_test(tb_js_script *script, const tb_js *function, tb_js_side side)
{
    arm called = call_back(script, function, side, true);
    return called.block.count || called.value.rolls ? tb_js_give_up(script, "") : called.value;
}

const char *tb_js_callback_script(tb_js_script *script, const tb_js *function, tb_js_side side)
{
    return tb_js_text_of(script, call_back(script, function, side, false).block);
}
