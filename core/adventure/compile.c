// Turns a story's formulas into routines, and says what `abilities`, `flags`, `value` and `difficulty` mean in them.
#include <string.h>

#include "adventure/story.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/scope.h"

enum { ABILITIES, FLAGS };

typedef struct compiler {
    tb_story *story;
    tb_field scenario;
    tb_builder builder;
    tb_scope scope;
    double effort, nodes; // of all the routines so far
    bool is_check;
} compiler;

// Until the routine is finished an input poses as a draw, about which the builder assumes nothing but its range.
static tb_ref input(compiler *by, int slot)
{
    return tb_emit(&by->builder, (tb_node){.op = TB_OP_FRACTION, .count = slot + 1, .range = TB_FINITE});
}

static bool write_name(tb_scope *scope, const char *name, tb_term *term)
{
    compiler *by = scope->context;
    if (strcmp(name, "abilities") == 0 || strcmp(name, "flags") == 0)
        *term = (tb_term){.kind = TB_TERM_THING, .tag = *name == 'f' ? FLAGS : ABILITIES};
    else if (by->is_check && (strcmp(name, "value") == 0 || strcmp(name, "difficulty") == 0))
        *term = tb_number_term(input(by, *name == 'v' ? TB_VALUE_SLOT : TB_DIFFICULTY_SLOT));
    else
        return false;
    return true;
}

static tb_term write_member(tb_scope *scope, tb_term thing, const char *name)
{
    compiler *by = scope->context;
    tb_story *story = by->story;
    tb_names names = thing.tag == FLAGS ? story->flags : story->abilities;
    int slot = tb_position_of_name(names, name);
    tb_spend(scope->builder, names.count / 16.0);
    if (slot < 0 && thing.tag == ABILITIES)
        return tb_complain_unknown(scope, "ability", name, names.items, names.count);
    if (slot < 0) {
        tb_suspect(
            scope, "unset_flag",
            tb_format(by->scenario.arena, "nothing sets flags.%.100s, so it is always 0; check its spelling", name));
        return tb_number_term(TB_FALSE);
    }
    slot += thing.tag == FLAGS ? story->abilities.count : 0;
    story->slots[slot].is_read |= !scope->library->only_checking;
    return tb_number_term(input(by, slot));
}

static const char *const check_names[] = {"value", "difficulty", "abilities", "flags", NULL};
static const tb_host check_host = {check_names, write_name, .member = write_member};
static const tb_host story_host = {check_names + 2, write_name, .member = write_member};

static void begin(compiler *by, bool may_draw)
{
    tb_builder_begin(&by->builder, by->scenario.arena, by->scenario.error);
    by->builder.effort = by->effort;
    by->scope = (tb_scope){&by->builder, &by->story->library, by->is_check ? &check_host : &story_host, by,
                           .may_draw = may_draw};
}

static void give(compiler *by, tb_ref value)
{
    tb_give(&by->builder, (tb_output){value, .given = TB_TRUE});
}

static tb_ref number_of(compiler *by, const tb_formula *formula)
{
    by->scope.locals = NULL;
    return formula ? tb_evaluate_number(&by->scope, formula) : TB_FALSE;
}

static tb_routine finish(compiler *by)
{
    tb_program *written = &by->builder.program;
    for (tb_node *node = written->nodes; node < written->nodes + written->node_count; node++)
        if (node->op == TB_OP_FRACTION && node->count)
            node->op = TB_OP_CONSTANT;
    by->nodes += written->node_count;
    if (by->nodes > TB_MOST_NODES)
        tb_fail(by->scenario.error, "limit_exceeded", "scenario",
                "the formulas are too large once written out for every resolution; use fewer or shorter ones");
    tb_routine routine = {0};
    if (!tb_failed(by->scenario.error))
        routine.program = tb_prune(written, (tb_pruning){.audience = TB_FOR_DETAIL}, by->scenario.arena);
    for (int i = 0; i < routine.program.node_count; i++) {
        const tb_node *node = &routine.program.nodes[i];
        routine.draws |= tb_is_draw(node->op);
        if (node->op == TB_OP_CONSTANT && node->count)
            tb_add_slot(&routine.reads, node->count - 1);
    }
    int registers = routine.program.node_count + routine.program.cell_count;
    by->story->most_registers = registers > by->story->most_registers ? registers : by->story->most_registers;
    by->effort = by->builder.effort;
    tb_builder_end(&by->builder);
    return routine;
}

// The solver gives the mean of an output that is still spread evenly, but refuses to note one. A state needs the
// value itself, so each is noted.
static void compile_sequel(compiler *by, tb_sequel *sequel)
{
    if (!sequel->count)
        return;
    begin(by, true);
    for (int i = 0; i < sequel->count; i++) {
        tb_ref value = number_of(by, sequel->formulas[i]);
        tb_note(&by->builder, TB_FOR_DETAIL, i, (tb_ref[TB_NOTE_FIGURES]){value});
        give(by, value);
    }
    sequel->values = finish(by);
}

static void compile_way(compiler *by, tb_way *way)
{
    begin(by, false);
    give(by, tb_evaluate_truth(&by->scope, way->when, TB_TRUE));
    way->is_open = finish(by);
    begin(by, false);
    give(by, way->ability_formula ? number_of(by, way->ability_formula) : input(by, way->ability));
    give(by, number_of(by, way->modifier));
    give(by, number_of(by, way->difficulty));
    way->terms = finish(by);
    for (int grade = 0; grade < TB_GRADES; grade++)
        if (grade != TB_PARTIAL || way->sequels[grade] != way->sequels[TB_SUCCESS])
            compile_sequel(by, way->sequels[grade]);
}

static void compile_check(compiler *by)
{
    tb_builder *builder = &by->builder;
    by->is_check = true;
    begin(by, true);
    tb_ref result = tb_check_within(&by->scope, number_of(by, by->story->check_formula), 0, 1, "the check");
    give(by, tb_add(builder, tb_less(builder, result, TB_TRUE), tb_at_most(builder, result, TB_FALSE)));
    by->scope.locals = NULL;
    tb_check_functions(&by->scope);
    by->story->check = finish(by);
}

void tb_compile_story(tb_story *story, tb_field scenario)
{
    compiler by = {story, .scenario = scenario};
    for (int i = 0; i < story->way_count && !tb_failed(scenario.error); i++)
        compile_way(&by, &story->ways[i]);
    compile_check(&by);
}
