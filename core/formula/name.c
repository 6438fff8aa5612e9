// What names mean: variables first, then the host's names, then the library's, and last those that the host yields.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula/builtin.h"
#include "formula/table.h"
#include "formula/write.h"

typedef struct name_list {
    const char **names;
    int count;
} name_list;

static void add_name(const tb_scope *scope, name_list *list, const char *name)
{
    *TB_PUSH(scope->builder->arena, list->names, list->count) = name;
}

static const char *owner_of(tb_scope *scope, const char *name)
{
    for (int i = 0; i < scope->library->param_count; i++)
        if (tb_same_text(scope->library->params[i].name, name))
            return "params";
    if (tb_get(scope->library->tables, name))
        return "tables";
    return scope->host->owner ? scope->host->owner(scope, tb_our_name_for(name)) : NULL;
}

static tb_term complain_of_name(tb_scope *scope, const char *what, const char *name)
{
    name_list known = {0};
    for (const tb_local *local = scope->locals; local; local = local->next)
        add_name(scope, &known, local->name);
    for (int i = 0; i < scope->library->function_count; i++)
        add_name(scope, &known, scope->library->functions[i].name);
    for (int i = 0; scope->host->names[i]; i++)
        if (!tb_same_text(scope->host->names[i], name))
            add_name(scope, &known, scope->host->names[i]);
    for (int i = 0; tb_builtin_name(i); i++)
        add_name(scope, &known, tb_builtin_name(i));
    const char *owner = owner_of(scope, name);
    if (owner)
        return tb_complain(scope, "unknown_name", "no %s '%.100s'; did you mean '%s.%.100s'?", what, name, owner,
                           tb_our_name_for(name));
    add_name(scope, &known, "params");
    add_name(scope, &known, "tables");
    if (tb_find_builtin(name))
        return tb_complain(scope, "unknown_name", "'%s' is a function; write %s", name, tb_find_builtin(name)->usage);
    return tb_complain_unknown(scope, what, name, known.names, known.count);
}

// The body sees its parameters and the host's names, but none of the caller's variables.
static tb_term write_function(tb_scope *scope, tb_function *function, const tb_term *arguments, int count)
{
    if (count != function->parameter_count)
        return tb_complain(scope, "invalid_formula", "'%.100s' takes %d arguments, not %d", function->name,
                           function->parameter_count, count);
    if (function->in_use)
        return tb_complain(scope, "invalid_formula", "'%.100s' leads back to itself; use `repeat` instead of recursion",
                           function->name);
    tb_scope inner = *scope;
    inner.random_key = tb_random_key_here(scope, false);
    inner.formula = function->body;
    inner.locals = NULL;
    for (int i = 0; i < count; i++)
        tb_bind(&inner, function->parameters[i], arguments[i]);
    function->in_use = function->checked = true;
    tb_term result = tb_write(&inner, function->body->root);
    function->in_use = false;
    scope->steps = inner.steps;
    return result;
}

static bool write_shared_name(tb_scope *scope, const char *name, tb_term *term)
{
    static const tb_value no_tables = {.type = TB_OBJECT};
    if (tb_same_text(name, "params"))
        *term = (tb_term){.kind = TB_TERM_PARAMS};
    else if (tb_same_text(name, "tables"))
        *term = tb_whole_table(scope, scope->library->tables ? scope->library->tables : &no_tables);
    else
        return scope->host->name && scope->host->name(scope, name, term);
    return true;
}

tb_term tb_write_name(tb_scope *scope, const tb_syntax *syntax)
{
    const tb_local *local = tb_find_local(scope->locals, syntax->text);
    if (local)
        return local->term.kind == TB_TERM_TABLE ? local->term : tb_as_present(scope, local->term);
    tb_term term = {0};
    if (write_shared_name(scope, syntax->text, &term))
        return term;
    tb_function *function = tb_find_function(scope->library, syntax->text);
    if (function)
        return write_function(scope, function, NULL, 0);
    if (scope->host->yielding_name && scope->host->yielding_name(scope, syntax->text, &term))
        return term;
    return complain_of_name(scope, TB_PHRASE("name"), syntax->text);
}

static tb_term write_param(tb_scope *scope, const char *name)
{
    tb_library *library = scope->library;
    tb_spend(scope->builder, library->param_count / 16.0);
    for (tb_param *param = library->params; param < TB_END(library->params, library->param_count); param++) {
        if (!tb_same_text(param->name, name))
            continue;
        param->read |= !library->only_checking;
        if (param->text)
            return tb_text_term(scope, param->text);
        return tb_given(scope, tb_spelt_term(scope, param->number, param->spelling), param->name, param->path,
                        tb_point(param->number));
    }
    name_list known = {0};
    for (int i = 0; i < library->param_count; i++)
        add_name(scope, &known, library->params[i].name);
    return tb_complain_of_part(scope, TB_PHRASE("param"), name, known.names, known.count);
}

// The name after the dot, or the text in the brackets: a['max hp'].
static const char *name_of_part(tb_scope *scope, const tb_syntax *syntax)
{
    return syntax->text ? syntax->text
                        : tb_as_fixed_text(scope, tb_write(scope, syntax->parts[1]), TB_PHRASE("a name"));
}

static tb_term part_named(tb_scope *scope, tb_term whole, const char *name)
{
    if (!name)
        return tb_number_term(TB_FALSE);
    if (whole.kind == TB_TERM_VALUE)
        return tb_complain(scope, "invalid_formula", "a number or text has no part '%.100s'; remove it", name);
    return whole.kind == TB_TERM_PARAMS ? write_param(scope, name) : scope->host->member(scope, whole, name);
}

tb_term tb_write_part(tb_scope *scope, const tb_syntax *syntax)
{
    tb_term whole = tb_write(scope, syntax->parts[0]);
    if (whole.kind == TB_TERM_VALUE && scope->library->only_checking)
        return whole;
    if (whole.kind != TB_TERM_TABLE)
        return part_named(scope, whole, name_of_part(scope, syntax));
    if (syntax->text)
        return tb_table_member(scope, whole, syntax->text);
    return tb_table_branch(scope, whole, tb_as_value(scope, tb_write(scope, syntax->parts[1])));
}

static bool keeps_units(tb_op op)
{
    return op == TB_OP_FLOOR || op == TB_OP_ROUND || op == TB_OP_ABS || op == TB_OP_MIN || op == TB_OP_MAX ||
           op == TB_OP_FRACTION || op == TB_OP_BELOW;
}

static tb_term write_builtin(tb_scope *scope, const tb_builtin *builtin, const tb_syntax *syntax)
{
    if (syntax->count < builtin->fewest || syntax->count > builtin->most)
        return tb_complain(scope, "invalid_formula", "'%s' cannot take %d arguments; write %s", builtin->name,
                           syntax->count, builtin->usage);
    tb_ref *arguments = TB_ARRAY(scope->builder->arena, tb_ref, syntax->count);
    tb_term result = {0};
    for (int i = 0; i < syntax->count; i++) {
        tb_term argument = tb_write_operand(scope, syntax->parts[i]);
        arguments[i] = builtin->op == TB_OP_CHANCE ? tb_as_chance(scope, argument) : argument.value;
        result.is_percentage |= argument.is_percentage && keeps_units(builtin->op);
    }
    result.value = builtin->write(scope, builtin->op, arguments, syntax->count);
    return result;
}

tb_term tb_write_call(tb_scope *scope, const tb_syntax *syntax)
{
    const tb_builtin *builtin = tb_find_builtin(syntax->text);
    if (builtin)
        return write_builtin(scope, builtin, syntax);
    tb_spend(scope->builder, 2.0 * syntax->count + scope->library->function_count / 16.0);
    tb_function *function = tb_find_function(scope->library, syntax->text);
    tb_term result = tb_no_term();
    if (!function && scope->host->special_form && scope->host->special_form(scope, syntax, &result))
        return result;
    tb_term *arguments = TB_ARRAY(scope->builder->arena, tb_term, syntax->count);
    for (int i = 0; i < syntax->count; i++)
        arguments[i] = tb_write(scope, syntax->parts[i]);
    if (function)
        return write_function(scope, function, arguments, syntax->count);
    if (scope->host->call && scope->host->call(scope, syntax->text, arguments, syntax->count, &result))
        return result;
    return complain_of_name(scope, TB_PHRASE("function"), syntax->text);
}

// A part's owner has been found already, and may have been drawn, so it is not written again.
static tb_term old_value(tb_scope *scope, const tb_syntax *target)
{
    if (target->kind == TB_SYNTAX_NAME || !scope->assigned)
        return tb_write_operand(scope, target);
    const tb_syntax *outer = scope->at;
    scope->at = target;
    tb_term term = tb_as_value(scope, part_named(scope, scope->assigned->thing, scope->assigned->name));
    term.value = tb_as_number(scope, term);
    term.is_text = TB_FALSE;
    scope->at = outer;
    return term;
}

static tb_term assigned_value(tb_scope *scope, const tb_syntax *syntax)
{
    if (syntax->op != TB_OP_ASSUME) {
        tb_term old = old_value(scope, syntax->parts[0]);
        tb_term change = tb_write_operand(scope, syntax->parts[1]);
        if ((syntax->op == TB_OP_ADD || syntax->op == TB_OP_SUBTRACT) && syntax->parts[0]->kind != TB_SYNTAX_NAME)
            tb_check_change_of_hp(scope, old, change);
        return tb_operate_on(scope, syntax->op, old, change);
    }
    tb_term term = tb_write(scope, syntax->parts[1]);
    if (term.kind == TB_TERM_TABLE && tb_table_is_entry(term))
        return tb_table_entry(scope, term);
    return term.kind == TB_TERM_VALUE ? tb_as_value(scope, term) : term;
}

// The name is NULL if there is nothing to assign to.
static tb_part find_target(tb_scope *scope, const tb_syntax *target)
{
    tb_part part = {.thing = tb_write(scope, target->parts[0])};
    if (part.thing.kind == TB_TERM_VALUE && scope->library->only_checking)
        return part;
    if (part.thing.kind != TB_TERM_THING || !scope->host->assign)
        tb_complain(scope, "invalid_formula", "this is read-only; copy it to a variable and change that");
    else if (!scope->may_change)
        tb_complain(scope, "invalid_formula",
                    "only a script (effect, before, after, on_..., between_waves) may change the game");
    else
        part.name = name_of_part(scope, target);
    return part;
}

static tb_term assign_part(tb_scope *scope, const tb_syntax *syntax)
{
    tb_part target = find_target(scope, syntax->parts[0]);
    const tb_part *outer = scope->assigned;
    scope->assigned = target.name ? &target : NULL;
    tb_term value = assigned_value(scope, syntax);
    scope->assigned = outer;
    if (target.name)
        scope->host->assign(scope, target.thing, target.name,
                            value.kind == TB_TERM_THING ? tb_as_present(scope, value) : tb_as_value(scope, value));
    return value;
}

tb_term tb_write_assignment(tb_scope *scope, const tb_syntax *syntax)
{
    const tb_syntax *target = syntax->parts[0];
    if (target->kind != TB_SYNTAX_NAME)
        return assign_part(scope, syntax);
    tb_term value = assigned_value(scope, syntax), ignored = {0};
    if (!tb_find_local(scope->locals, target->text) && write_shared_name(scope, target->text, &ignored))
        tb_complain(scope, "invalid_formula", "'%.100s' is read-only; give the variable another name", target->text);
    else
        tb_bind(scope, target->text, value);
    return value;
}

void tb_check_functions(tb_scope *scope)
{
    tb_library *library = scope->library;
    bool was_checking = library->only_checking;
    tb_ref mask = tb_narrow(scope->builder, TB_FALSE);
    library->only_checking = true;
    for (tb_function *function = library->functions;
         function && function < library->functions + library->function_count; function++) {
        if (function->checked)
            continue;
        tb_scope inner = *scope;
        inner.may_draw = true;
        for (int i = 0; i < function->parameter_count; i++)
            tb_bind(&inner, function->parameters[i], tb_number_term(TB_TRUE));
        function->in_use = true;
        tb_run_script(&inner, function->body);
        function->in_use = false;
    }
    library->only_checking = was_checking;
    scope->builder->mask = mask;
    tb_check_quotations(*scope);
}
