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

void tb_js_say_branch(tb_js_script *script, tb_js_term test, tb_rpg_block yes, tb_rpg_block no)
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

tb_js_arm tb_js_apart(tb_js_script *script, const tb_js *node, tb_js_translator translate)
{
    tb_js_arm made = {0};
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
        tb_js_arm next = tb_js_apart(script, nodes[i], tb_js_evaluate);
        for (int earlier = 0; next.block.count && earlier < i; earlier++) {
            if (terms[earlier].type == TB_JS_TYPE_BATTLERS)
                tb_js_give_up(script, "");
            terms[earlier] = tb_js_kept(script, terms[earlier]);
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
    int place = tb_js_declare(script, node->parts[0]->text);
    if (place >= 0 && script->variables[place].is_fixed)
        tb_js_give_up(script, node->parts[0]->text);
    return tb_js_assign(script, place, value);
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

static tb_js_term choose(tb_js_script *script, tb_js_term test, tb_js_arm yes, tb_js_arm no)
{
    script->assigned = yes.assigned & no.assigned;
    if (!tb_js_can_be_stored(yes.value) || !tb_js_can_be_stored(no.value) ||
        tb_js_is_numeric(yes.value) != tb_js_is_numeric(no.value))
        return tb_js_give_up(script, "?");
    if (!yes.block.count && !no.block.count)
        return tb_js_choice(script->arena, yes.value.invalid || no.value.invalid ? tb_js_steady(script, test) : test,
                            yes.value, no.value);
    if (tb_js_is_always_invalid(yes.value) && tb_js_is_always_invalid(no.value)) {
        tb_js_say_branch(script, test, yes.block, no.block);
        return yes.value;
    }
    tb_js_term result = tb_js_choice(script->arena, test, yes.value, no.value);
    const char *name = tb_js_temporary(script);
    tb_rpg_block *outer = script->block;
    script->block = &yes.block;
    tb_js_store(script, name, yes.value, result.invalid != NULL);
    script->block = &no.block;
    tb_js_store(script, name, no.value, result.invalid != NULL);
    script->block = outer;
    tb_js_say_branch(script, test, yes.block, no.block);
    return tb_js_as_variable(script, name, result);
}

// The value is that of the side which settles it. Where only its truth matters, the sides need not be of one type.
static tb_js_term evaluate_logic(tb_js_script *script, const tb_js *node, tb_js_translator evaluate)
{
    bool is_and = *node->text == '&';
    tb_js_arm left = {.value = evaluate(script, node->parts[0])};
    left.assigned = script->assigned;
    tb_js_arm right = tb_js_apart(script, node->parts[1], evaluate);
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

tb_js_term tb_js_within_limit(tb_js_script *script, tb_js_term term)
{
    bool is_long =
        strlen(term.text) > TB_RPG_LONGEST_BODY || (term.invalid && strlen(term.invalid) > TB_RPG_LONGEST_BODY);
    is_long |= !tb_rpg_spend(script->t, 8 + (long)strlen(term.text) + (term.invalid ? (long)strlen(term.invalid) : 0));
    return is_long || script->obstacle ? tb_js_give_up(script, "") : term;
}

tb_js_term tb_js_evaluate_test(tb_js_script *script, const tb_js *node)
{
    if (tb_js_is_logic(node))
        return tb_js_within_limit(script, evaluate_logic(script, node, tb_js_evaluate_test));
    return tb_js_truth_of(script, tb_js_evaluate(script, node));
}

tb_js_term tb_js_evaluate_choice(tb_js_script *script, const tb_js *node, tb_js_translator evaluate)
{
    tb_js_term test = tb_js_evaluate_test(script, node->parts[0]);
    tb_js_arm yes = tb_js_apart(script, node->parts[1], evaluate);
    return choose(script, test, yes, tb_js_apart(script, node->parts[2], evaluate));
}

static tb_js_term evaluate_node(tb_js_script *script, const tb_js *node)
{
    switch (node->kind) {
    case TB_JS_NUMBER:
        return tb_js_constant(script->arena, node->number);
    case TB_JS_NAME:
        return tb_js_read_name(script, node->text);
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
        return tb_js_evaluate_choice(script, node, tb_js_evaluate);
    case TB_JS_POSTFIX: {
        tb_js_term old = tb_js_kept(script, tb_js_evaluate_number(script, node->parts[0]->parts[0]));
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
    return script->obstacle ? tb_js_give_up(script, "") : tb_js_within_limit(script, evaluate_node(script, node));
}
