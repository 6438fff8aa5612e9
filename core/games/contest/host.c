// What `item`, `scene`, `score`, `round` and `match` mean, and the compiling of each formula that reads them.
#include "games/contest/rules.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula/scope.h"

// Each role sees the names of those before it, and one more.
typedef enum role { FOR_MATCH, FOR_CARD, FOR_SCORE, FOR_TASTE } role;
enum { MATCH_THING, SCENE_THING, ITEM_THING };

static const double largest_score = 1e12;

typedef struct expression_writer {
    tb_contest_rules *rules;
    tb_arena *arena;
    tb_error *error;
    double effort; // all expressions share the limits of one program
    int nodes, match_values_written;
} expression_writer;

typedef struct writing {
    expression_writer *writer;
    role role;
} writing;

static void write_match_value(expression_writer *writer, int index, int depth);

static bool name_of(tb_scope *scope, const char *name, tb_term *term)
{
    const writing *context = scope->context;
    role seen = context->role;
    if (strcmp(name, "match") == 0)
        *term = (tb_term){TB_TERM_THING, .tag = MATCH_THING};
    else if (strcmp(name, "round") == 0 && seen == FOR_MATCH)
        *term = tb_complain(scope, "unknown_name", "`match` is drawn before any round; read `round` where it is used");
    else if (strcmp(name, "round") == 0)
        *term = tb_number_term(tb_input(scope->builder, TB_ROUND_INPUT, tb_wholes(1, context->writer->rules->rounds)));
    else if (strcmp(name, "scene") == 0 && seen >= FOR_CARD)
        *term = (tb_term){TB_TERM_THING, .tag = SCENE_THING};
    else if (strcmp(name, "item") == 0 && seen >= FOR_SCORE)
        *term = (tb_term){TB_TERM_THING, .tag = ITEM_THING};
    else if (strcmp(name, "score") == 0 && seen >= FOR_TASTE)
        *term =
            tb_number_term(tb_input(scope->builder, TB_SCORE_INPUT, (tb_range){-largest_score, largest_score, false}));
    else
        return false;
    return true;
}

static tb_term complain_of_property(tb_scope *scope, const tb_catalogue *catalogue, const char *name)
{
    tb_arena *arena = scope->builder->arena;
    const char **known = TB_ARRAY(arena, const char *, catalogue->property_count);
    for (int i = 0; i < catalogue->property_count; i++)
        known[i] = catalogue->properties[i].name;
    return tb_complain_of_part(scope, tb_message(arena, "%s with", catalogue->noun), name, known,
                               catalogue->property_count);
}

static tb_term property_of(tb_scope *scope, const tb_catalogue *catalogue, int input, const char *name)
{
    tb_builder *builder = scope->builder;
    tb_property *property = tb_find_property(catalogue, name);
    if (!property)
        return complain_of_property(scope, catalogue, name);
    property->is_mentioned = true;
    property->is_read |= !scope->library->only_checking;
    tb_ref entry = tb_input(builder, input, tb_wholes(0, fmax(0, catalogue->count - 1)));
    tb_ref lacks = tb_lookup(builder, property->is_lacking, catalogue->count, entry);
    if (tb_may_happen(builder, lacks))
        tb_check(scope, lacks, tb_format(builder->arena, "%ss.", catalogue->noun), entry,
                 tb_message(builder->arena, " has no '%.100s'; give it one, or read it only where there is one", name));
    tb_term term = {.value = tb_lookup(builder, property->values, catalogue->count, entry)};
    term.is_text = tb_lookup(builder, property->is_text, catalogue->count, entry);
    term.spelling = tb_lookup(builder, property->spellings, catalogue->count, entry);
    return tb_given(scope, term, property->name, tb_path_key(builder->arena, catalogue->list.path, property->name),
                    tb_range_at(builder, term.value));
}

// What is known of an output while compiling its own expression is known wherever it is read.
static tb_ref read_output(tb_builder *builder, const tb_program *program, int output, int input)
{
    tb_range range = program->nodes[program->outputs[output].value].range;
    return range.low == range.high ? tb_constant(builder, range.low)
                                   : tb_assume(builder, tb_input(builder, input + output, TB_FINITE), range);
}

static tb_term read_match_value(tb_scope *scope, expression_writer *writer, int index)
{
    const tb_match_value *value = &writer->rules->match_values[index];
    if (value->is_being_written)
        return tb_complain(scope, "invalid_formula", "match.%.100s leads back to itself; draw one of them on its own",
                           value->name);
    write_match_value(writer, index, scope->builder->depth);
    if (tb_failed(writer->error))
        return tb_number_term(TB_FALSE);
    int input = TB_FIRST_MATCH_INPUT + 2 * index;
    tb_term term = {.value = read_output(scope->builder, &value->expression.program, 0, input)};
    term.is_text = read_output(scope->builder, &value->expression.program, 1, input);
    return tb_given(scope, term, value->name, value->expression.formula->path, tb_range_at(scope->builder, term.value));
}

static tb_term member_of(tb_scope *scope, tb_term thing, const char *name)
{
    expression_writer *writer = ((const writing *)scope->context)->writer;
    const tb_contest_rules *rules = writer->rules;
    if (thing.tag == ITEM_THING)
        return property_of(scope, &rules->items, TB_ITEM_INPUT, name);
    if (thing.tag == SCENE_THING)
        return property_of(scope, &rules->scenes, TB_SCENE_INPUT, name);
    for (int i = 0; i < rules->match_value_count; i++)
        if (strcmp(rules->match_values[i].name, name) == 0)
            return read_match_value(scope, writer, i);
    const char **known = TB_ARRAY(writer->arena, const char *, rules->match_value_count);
    for (int i = 0; i < rules->match_value_count; i++)
        known[i] = rules->match_values[i].name;
    return tb_complain_unknown(scope, TB_PHRASE("match value"), name, known, rules->match_value_count);
}

static const char *owner_of(tb_scope *scope, const char *name)
{
    const writing *context = scope->context;
    const tb_contest_rules *rules = context->writer->rules;
    if (context->role >= FOR_SCORE && tb_find_property(&rules->items, name))
        return "item";
    if (context->role >= FOR_CARD && tb_find_property(&rules->scenes, name))
        return "scene";
    for (int i = 0; i < rules->match_value_count; i++)
        if (strcmp(rules->match_values[i].name, name) == 0)
            return "match";
    return NULL;
}

static const char *const names[] = {"score", "item", "scene", "round", "match", NULL};
static const tb_host hosts[] = {
    [FOR_MATCH] = {.names = names + 4, .name = name_of, .member = member_of, .owner = owner_of},
    [FOR_CARD] = {.names = names + 2, .name = name_of, .member = member_of, .owner = owner_of},
    [FOR_SCORE] = {.names = names + 1, .name = name_of, .member = member_of, .owner = owner_of},
    [FOR_TASTE] = {.names = names, .name = name_of, .member = member_of, .owner = owner_of},
};

static tb_scope open_scope(writing *context, tb_builder *builder)
{
    const expression_writer *writer = context->writer;
    tb_contest_rules *rules = writer->rules;
    tb_builder_begin(builder, writer->arena, writer->error);
    builder->effort = writer->effort;
    return (tb_scope){builder, &rules->library, &hosts[context->role], context, .may_draw = true};
}

static void keep_program(tb_contest_rules *rules, tb_contest_expression *expression, const tb_builder *builder)
{
    tb_pruning pruning = {.keep_naming = true, .constants_first = true};
    expression->program = tb_prune(&builder->program, pruning, builder->arena);
    const tb_program *program = &expression->program;
    for (const tb_node *node = program->nodes; node < TB_END(program->nodes, program->node_count); node++) {
        int input = node->op == TB_OP_INPUT ? node->count : -1;
        expression->reads_round |= input == TB_ROUND_INPUT;
        expression->reads_score |= input == TB_SCORE_INPUT;
        expression->varies |= tb_is_draw(node->op) || input >= TB_FIRST_MATCH_INPUT;
    }
    if (tb_register_count(program) > rules->most_registers)
        rules->most_registers = tb_register_count(program);
}

static tb_term evaluate(tb_scope *scope, const tb_formula *formula, role seen)
{
    if (seen == FOR_MATCH)
        return tb_evaluate_term(scope, formula);
    tb_ref value = tb_evaluate_number(scope, formula);
    return tb_number_term(
        seen == FOR_TASTE ? value : tb_check_within(scope, value, -largest_score, largest_score, TB_PHRASE("a score")));
}

// `depth` is that of the formula, if any, in the middle of which this one is needed.
static void write_expression(expression_writer *writer, tb_contest_expression *expression, role seen, int depth)
{
    if (!expression->formula || tb_failed(writer->error))
        return;
    tb_builder builder;
    writing context = {writer, seen};
    tb_scope scope = open_scope(&context, &builder);
    double effort_before = writer->effort;
    builder.depth = depth;
    tb_term term = evaluate(&scope, expression->formula, seen);
    tb_give(&builder, (tb_output){.value = term.value, TB_TRUE});
    tb_give(&builder, (tb_output){.value = term.is_text, TB_TRUE});
    writer->effort += builder.effort - effort_before;
    writer->nodes += builder.program.node_count;
    if (tb_spend(&builder, writer->nodes > TB_MOST_NODES ? INFINITY : 0))
        keep_program(writer->rules, expression, &builder);
    tb_builder_end(&builder);
}

static void write_match_value(expression_writer *writer, int index, int depth)
{
    tb_match_value *value = &writer->rules->match_values[index];
    if (value->expression.program.nodes || tb_failed(writer->error))
        return;
    value->is_being_written = true;
    write_expression(writer, &value->expression, FOR_MATCH, depth);
    value->is_being_written = false;
    writer->rules->match_order[writer->match_values_written++] = index;
}

static void check_functions(expression_writer *writer)
{
    tb_builder builder;
    writing context = {writer, FOR_TASTE};
    tb_scope scope = open_scope(&context, &builder);
    tb_check_functions(&scope);
    tb_builder_end(&builder);
}

void tb_compile_contest(tb_contest_rules *rules, tb_arena *arena, tb_error *error)
{
    expression_writer writer = {.rules = rules, arena, error};
    rules->match_order = TB_ARRAY(arena, int, rules->match_value_count);
    for (int i = 0; i < rules->match_value_count; i++)
        write_match_value(&writer, i, 0);
    write_expression(&writer, &rules->score, FOR_SCORE, 0);
    for (int i = 0; i < rules->card_count; i++) {
        rules->library.only_checking = !rules->cards[i].is_in_play;
        write_expression(&writer, &rules->cards[i].worth, FOR_CARD, 0);
    }
    for (int i = 0; i < rules->character_count; i++) {
        rules->library.only_checking = !rules->characters[i].is_in_play;
        write_expression(&writer, &rules->characters[i].prefers, FOR_TASTE, 0);
    }
    rules->library.only_checking = false;
    if (!tb_failed(error))
        check_functions(&writer);
}

tb_evaluation_context tb_contest_context(const tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena)
{
    return (tb_evaluation_context){TB_ARRAY(arena, double, rules->most_registers), TB_KEYS_BY_SITE, .runtime = runtime};
}
