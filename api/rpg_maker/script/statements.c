// JavaScript's statements: declarations, blocks, counted loops and callbacks, and the value that `eval` gives for them.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/script/script.h"

enum { MOST_REPEATS = 1000 };

static tb_js_term run_for_nothing(tb_js_script *script, const tb_js *node)
{
    tb_js_run(script, node);
    return tb_js_undefined();
}

// One variable serves for all of a name, so a `let` may not hide another.
static void run_declaration(tb_js_script *script, const tb_js *node)
{
    tb_js_term value = node->count > 1 ? tb_js_evaluate(script, node->parts[1]) : tb_js_undefined();
    int place = tb_js_declare(script, node->parts[0]->text);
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
        tb_js_assign(script, place, value);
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
    tb_js_arm pass =
        tb_js_apart(script, &(tb_js){.kind = TB_JS_BLOCK, .text = "", .parts = parts, .count = 2}, run_for_nothing);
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
            value = i + 1 < node->count ? tb_js_kept(script, tb_js_complete(script, node->parts[i]))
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
        tb_js_evaluate_choice(script, node, run_for_nothing);
    } else if (tb_js_is_logic(node)) {
        tb_js_term test = tb_js_evaluate_test(script, node->parts[0]);
        tb_rpg_block right = tb_js_apart(script, node->parts[1], run_for_nothing).block, none = {0};
        tb_js_say_branch(script, test, *node->text == '&' ? right : none, *node->text == '&' ? none : right);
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
    return node->kind == TB_JS_IF ? tb_js_within_limit(script, tb_js_evaluate_choice(script, node, tb_js_complete))
                                  : tb_js_evaluate(script, node);
}

static tb_js_arm call_back(tb_js_script *script, const tb_js *function, tb_js_side side, bool is_test)
{
    if (function->kind != TB_JS_FUNCTION || function->count != 2 || script->parameter)
        return (tb_js_arm){.value = tb_js_give_up(script, "")};
    const tb_js *body = function->parts[0];
    body =
        body->kind == TB_JS_BLOCK && body->count == 1 && body->parts[0]->kind == TB_JS_RETURN ? body->parts[0] : body;
    bool returns = body->kind == TB_JS_RETURN && body->count == 1;
    if (is_test && !returns)
        return (tb_js_arm){.value = tb_js_give_up(script, "")};
    script->parameter = function->parts[1]->text;
    script->parameter_side = side;
    tb_js_arm called =
        tb_js_apart(script, returns ? body->parts[0] : body, is_test ? tb_js_evaluate_test : run_for_nothing);
    script->parameter = NULL;
    return called;
}

tb_js_term tb_js_callback_test(tb_js_script *script, const tb_js *function, tb_js_side side)
{
    tb_js_arm called = call_back(script, function, side, true);
    return called.block.count || called.value.rolls ? tb_js_give_up(script, "") : called.value;
}

const char *tb_js_callback_script(tb_js_script *script, const tb_js *function, tb_js_side side)
{
    return tb_js_text_of(script, call_back(script, function, side, false).block);
}
