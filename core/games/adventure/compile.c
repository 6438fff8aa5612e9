// Turns a story's formulas into expressions, and says what `abilities`, `flags`, `value` and `difficulty` mean in them.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/scope.h"
#include "games/adventure/story.h"

enum { ABILITIES, FLAGS };

typedef struct compiler {
    tb_story *story;
    tb_field scenario;
    tb_builder builder;
    tb_scope scope;
    double effort, nodes; // of all the expressions so far
    bool is_check;
} compiler;

// Each reading is a node of its own, where tb_input would share them. Draws here are keyed in sequence, so dropping one
// that picks between two readings of a slot would change what a seed gives to all the later ones.
static tb_ref input(compiler *by, int slot)
{
    return tb_emit(&by->builder, (tb_node){.op = TB_OP_INPUT, .count = slot, .range = TB_FINITE});
}

static tb_range starts_of(const tb_story *story, int slot)
{
    tb_range starts = tb_point(story->player->start[slot]);
    for (int job = 0; job < story->job_ids.count; job++)
        starts = tb_union(starts, tb_point(story->characters[job].start[slot]));
    return starts;
}

// `value` or `difficulty`, as given by the abilities and the plain numbers of the resolutions.
static tb_term term_of_check(compiler *by, const char *name)
{
    const tb_story *story = by->story;
    bool is_value = *name == 'v';
    tb_range given = tb_point(0);
    tb_spend(&by->builder, story->option_count * (story->job_ids.count + 1) / 64.0);
    for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count);
         option++) {
        if (is_value && !option->ability_formula)
            given = tb_union(given, starts_of(story, option->ability));
        else if (!is_value && option->difficulty && option->difficulty->root->kind == TB_SYNTAX_NUMBER)
            given = tb_union(given, tb_point(option->difficulty->root->number));
    }
    tb_term term = tb_number_term(input(by, is_value ? TB_VALUE_SLOT : TB_DIFFICULTY_SLOT));
    return tb_given(&by->scope, term, name, NULL, given);
}

static bool write_name(tb_scope *scope, const char *name, tb_term *term)
{
    compiler *by = scope->context;
    if (strcmp(name, "abilities") == 0 || strcmp(name, "flags") == 0)
        *term = (tb_term){.kind = TB_TERM_THING, .tag = *name == 'f' ? FLAGS : ABILITIES};
    else if (by->is_check && (strcmp(name, "value") == 0 || strcmp(name, "difficulty") == 0))
        *term = term_of_check(by, name);
    else
        return false;
    return true;
}

static const char *bare_name(const tb_story *story, int slot)
{
    int flag = slot - story->abilities.count;
    return flag < 0 ? story->abilities.items[slot] : story->flags.items[flag];
}

// The ability or flag, as a formula would name it, of which `name` is a misspelling; or NULL.
static const char *slot_meant_by(const tb_story *story, const char *name, bool must_be_read, tb_arena *arena)
{
    tb_arena *scratch = tb_arena_new();
    int slot = 0;
    while (slot < tb_slot_count(story) &&
           ((must_be_read && !story->slots[slot].is_read) || !tb_is_misspelling(scratch, name, bare_name(story, slot))))
        slot++;
    tb_arena_free(scratch);
    return slot < tb_slot_count(story) ? tb_slot_name(story, slot, arena) : NULL;
}

static tb_term write_member(tb_scope *scope, tb_term thing, const char *name)
{
    compiler *by = scope->context;
    tb_story *story = by->story;
    tb_names names = thing.tag == FLAGS ? story->flags : story->abilities;
    int slot = tb_position_of_name(names, name);
    tb_spend(scope->builder, slot < 0 ? tb_slot_count(story) : names.count / 16.0);
    if (slot < 0 && thing.tag == ABILITIES)
        return tb_complain_of_part(scope, TB_PHRASE("ability"), name, names.items, names.count);
    const char *meant = slot < 0 ? slot_meant_by(story, name, false, by->scenario.arena) : NULL;
    if (meant)
        return tb_complain(
            scope, "unknown_name",
            "nothing sets flags.%.100s; did you mean %.200s? If it is a flag of its own, start it in `flags`", name,
            meant);
    if (slot < 0) {
        tb_scope_warn(
            scope, "unset_flag",
            tb_message(by->scenario.arena, "nothing sets flags.%.100s, so it is always 0; check its spelling", name));
        return tb_number_term(TB_FALSE);
    }
    slot += thing.tag == FLAGS ? story->abilities.count : 0;
    story->slots[slot].is_read |= !scope->library->only_checking;
    return tb_given(scope, tb_number_term(input(by, slot)), name, NULL, starts_of(story, slot));
}

static const char *owner_of(tb_scope *scope, const char *name)
{
    const tb_story *story = ((const compiler *)scope->context)->story;
    if (tb_position_of_name(story->abilities, name) >= 0)
        return "abilities";
    return tb_position_of_name(story->flags, name) >= 0 ? "flags" : NULL;
}

static const char *const check_names[] = {"value", "difficulty", "abilities", "flags", NULL};
static const tb_host check_host = {check_names, write_name, .member = write_member, .owner = owner_of};
static const tb_host story_host = {check_names + 2, write_name, .member = write_member, .owner = owner_of};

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

static tb_story_expression finish(compiler *by)
{
    tb_program *written = &by->builder.program;
    by->nodes += written->node_count;
    if (by->nodes > TB_MOST_NODES)
        tb_fail(by->scenario.error, "limit_exceeded", "scenario",
                "the formulas are too large once written out for every resolution; use fewer or shorter ones");
    tb_story_expression expression = {0};
    if (!tb_failed(by->scenario.error))
        expression.program =
            tb_prune(written, (tb_pruning){.audience = TB_FOR_DETAIL, .constants_first = true}, by->scenario.arena);
    for (int i = 0; i < expression.program.node_count; i++) {
        const tb_node *node = &expression.program.nodes[i];
        expression.draws |= tb_is_draw(node->op);
        if (node->op == TB_OP_INPUT)
            tb_add_slot(&expression.reads, node->count);
    }
    int registers = tb_register_count(&expression.program);
    by->story->most_registers = registers > by->story->most_registers ? registers : by->story->most_registers;
    by->effort = by->builder.effort;
    tb_builder_end(&by->builder);
    return expression;
}

// The solver gives the mean of an output that is still spread evenly, but refuses to note one. A state needs the
// value itself, so each is noted.
static void compile_transition(compiler *by, tb_story_transition *transition)
{
    if (!transition->count)
        return;
    begin(by, true);
    for (int i = 0; i < transition->count; i++) {
        tb_ref value = number_of(by, transition->formulas[i]);
        tb_note(&by->builder, TB_FOR_DETAIL, i, (tb_ref[TB_NOTE_FIGURES]){value});
        give(by, value);
    }
    transition->values = finish(by);
}

static void compile_option(compiler *by, tb_story_option *option)
{
    begin(by, false);
    give(by, tb_evaluate_truth(&by->scope, option->when, TB_TRUE));
    option->is_open = finish(by);
    begin(by, false);
    give(by, option->ability_formula ? number_of(by, option->ability_formula) : input(by, option->ability));
    give(by, number_of(by, option->modifier));
    give(by, number_of(by, option->difficulty));
    option->terms = finish(by);
    for (int grade = 0; grade < TB_GRADES; grade++)
        if (grade != TB_PARTIAL || option->transitions[grade] != option->transitions[TB_SUCCESS])
            compile_transition(by, option->transitions[grade]);
}

// A fraction that is worked out with no roll, in a story that has no use for a partial success.
static bool may_be_odds(const compiler *by, tb_term result)
{
    const tb_program *program = &by->builder.program;
    if (result.origin && !result.origin->name && !tb_is_constant(&by->builder, result.value))
        return false; // it picks among grades that are written out
    for (const tb_node *node = program->nodes; node < TB_END(program->nodes, program->node_count); node++)
        if (tb_is_draw(node->op))
            return false;
    for (const tb_story_option *option = by->story->options;
         option < TB_END(by->story->options, by->story->option_count); option++)
        if (option->transitions[TB_PARTIAL] != option->transitions[TB_SUCCESS])
            return false;
    return true;
}

static void compile_check(compiler *by)
{
    tb_builder *builder = &by->builder;
    by->is_check = true;
    begin(by, true);
    tb_term term = tb_evaluate_term(&by->scope, by->story->check_formula);
    tb_ref result = tb_check_within(&by->scope, tb_as_number(&by->scope, term), 0, 1, TB_PHRASE("the check"));
    if (may_be_odds(by, term))
        tb_refuse_if(
            &by->scope, tb_is_fraction(builder, result),
            TB_PHRASE("a check between 0 and 1 is a partial success, and this one rolls nothing, so it would always "
                      "pass; for odds write chance(...), or else give a resolution an `on_partial`"));
    give(by, tb_add(builder, tb_less(builder, result, TB_TRUE), tb_at_most(builder, result, TB_FALSE)));
    by->scope.locals = NULL;
    tb_check_functions(&by->scope);
    by->story->check = finish(by);
}

// An ability or a flag that nothing reads, beside one that is read and is all but named the same.
static void refuse_stray_slot(const tb_story *story, int slot, tb_field scenario)
{
    const char *meant =
        story->slots[slot].is_read ? NULL : slot_meant_by(story, bare_name(story, slot), true, scenario.arena);
    if (meant)
        tb_fail(scenario.error, "unknown_name", story->slots[slot].path,
                "nothing reads %.200s; did you mean %.200s? If not, rename or remove it",
                tb_slot_name(story, slot, scenario.arena), meant);
}

void tb_compile_story(tb_story *story, tb_field scenario)
{
    compiler by = {story, .scenario = scenario};
    for (int i = 0; i < story->option_count && !tb_failed(scenario.error); i++)
        compile_option(&by, &story->options[i]);
    compile_check(&by);
    for (int slot = 0; slot < tb_slot_count(story) && !tb_failed(scenario.error); slot++)
        refuse_stray_slot(story, slot, scenario);
}
