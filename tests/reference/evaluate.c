// Walks a formula's tree, left to right, evaluating only what JavaScript would.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula.h"

enum { MOST_ARGUMENTS = 8, MOST_REPEATS = 1000 };

static tb_slow_value number(double value)
{
    return (tb_slow_value){.number = value};
}

static double as_number(const tb_slow_scope *scope, tb_slow_value value)
{
    return value.text || value.table || value.is_unit ? tb_slow_fail(scope, "a number was needed") : value.number;
}

static double number_of(const tb_slow_scope *scope, const tb_slow_node *node)
{
    return as_number(scope, tb_slow_evaluate(scope, node));
}

static bool is_true(const tb_slow_scope *scope, tb_slow_value value)
{
    return value.text ? value.text[0] != 0 : tb_slow_operate(scope, "!=", value.number, 0) != 0;
}

bool tb_slow_holds(const tb_slow_scope *scope, const tb_slow_node *node)
{
    return is_true(scope, tb_slow_evaluate(scope, node));
}

static int find_variable(const tb_slow_variables *variables, const char *name)
{
    int slot = 0;
    while (slot < variables->count && strcmp(variables->names[slot], name) != 0)
        slot++;
    return slot;
}

const tb_slow_value *tb_slow_variable(const tb_slow_variables *variables, const char *name)
{
    int slot = find_variable(variables, name);
    return slot < variables->count ? &variables->values[slot] : NULL;
}

tb_slow_value tb_slow_set_variable(tb_slow_variables *variables, const char *name, tb_slow_value value)
{
    int slot = find_variable(variables, name);
    if (slot == TB_COUNT(variables->names))
        tb_slow_unsupported("so many variables", name);
    variables->count += slot == variables->count;
    variables->names[slot] = name;
    variables->values[slot] = value;
    return value;
}

void tb_slow_bind(tb_slow_variables *variables, const char *name, double value)
{
    tb_slow_set_variable(variables, name, number(value));
}

static const struct tb_slow_function *find_function(const tb_slow_library *library, const char *name)
{
    for (int i = 0; i < library->function_count; i++)
        if (strcmp(library->functions[i].head->text, name) == 0)
            return &library->functions[i];
    return NULL;
}

bool tb_slow_mentions(const tb_slow_library *library, const tb_slow_node *node, const char *name)
{
    if (node && (node->form == TB_SLOW_NAME || node->form == TB_SLOW_CALL)) {
        const struct tb_slow_function *function = find_function(library, node->text);
        if (strcmp(node->text, name) == 0 || (function && tb_slow_mentions(library, function->body, name)))
            return true;
    }
    for (int i = 0; node && i < node->count; i++)
        if (tb_slow_mentions(library, node->parts[i], name))
            return true;
    return false;
}

// Arguments are evaluated once, and the caller's variables stay out of sight.
static tb_slow_value call_function(const tb_slow_scope *scope, const struct tb_slow_function *function,
                                   const tb_slow_node *call)
{
    tb_slow_variables own = {0};
    for (int i = 0; i < call->count; i++)
        tb_slow_set_variable(&own, function->head->parts[i]->text, tb_slow_evaluate(scope, call->parts[i]));
    tb_slow_scope inner = *scope;
    inner.variables = &own;
    return tb_slow_evaluate(&inner, function->body);
}

static tb_slow_value evaluate_call(const tb_slow_scope *scope, const tb_slow_node *node)
{
    const struct tb_slow_function *function = find_function(scope->library, node->text);
    if (function)
        return call_function(scope, function, node);
    tb_slow_value result = {0};
    if (tb_slow_evaluate_over_group(scope, node, &result))
        return result;
    if (node->count > MOST_ARGUMENTS)
        tb_slow_unsupported("so many arguments", node->text);
    tb_slow_value arguments[MOST_ARGUMENTS] = {0};
    double numbers[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < node->count; i++)
        arguments[i] = tb_slow_evaluate(scope, node->parts[i]);
    if (*scope->failure || scope->call(scope, node->text, arguments, node->count, &result))
        return result;
    for (int i = 0; i < node->count; i++)
        numbers[i] = as_number(scope, arguments[i]);
    return number(tb_slow_call(scope, node->text, numbers, node->count));
}

static bool names_data(const char *name)
{
    return strcmp(name, "params") == 0 || strcmp(name, "tables") == 0;
}

static tb_slow_value evaluate_name(const tb_slow_scope *scope, const tb_slow_node *node)
{
    const tb_slow_value *variable = tb_slow_variable(scope->variables, node->text);
    if (variable)
        return *variable;
    if (names_data(node->text))
        return (tb_slow_value){.table = tb_get(scope->library->scenario, node->text)};
    const struct tb_slow_function *function = find_function(scope->library, node->text);
    return function ? call_function(scope, function, node) : scope->name(scope, node->text);
}

static const tb_value *find_entry(const tb_value *table, tb_slow_value key)
{
    if (key.text)
        return tb_get(table, key.text);
    if (table->type == TB_LIST) {
        bool listed = key.number >= 0 && key.number < table->count && key.number == floor(key.number);
        return listed ? table->items[(int)key.number] : NULL;
    }
    char spelt[32];
    (void)snprintf(spelt, sizeof spelt, "%.15g", key.number + 0.0);
    return tb_get(table, spelt);
}

// The table is left NULL unless the member is an entry of one.
static tb_slow_member find_member(const tb_slow_scope *scope, const tb_slow_node *node, const tb_value **table)
{
    static const char *const words[] = {"team", "status", "fight", "action"};
    const tb_slow_node *owner = node->parts[0];
    for (int i = 0; owner->form == TB_SLOW_NAME && i < TB_COUNT(words); i++)
        if (strcmp(owner->text, words[i]) == 0)
            return (tb_slow_member){words[i], .name = node->parts[1]->text};
    tb_slow_value value = tb_slow_evaluate(scope, owner);
    *table = value.table;
    if (!value.table && !value.is_unit)
        tb_slow_fail(scope, "a missing table key");
    return (tb_slow_member){.unit = (int)value.number, .name = node->parts[1]->text};
}

static tb_slow_value evaluate_member(const tb_slow_scope *scope, const tb_slow_node *node)
{
    const tb_value *table = NULL;
    tb_slow_member member = find_member(scope, node, &table);
    if (!table)
        return *scope->failure ? number(0) : scope->read(scope, member);
    tb_slow_value key = tb_slow_evaluate(scope, node->parts[1]);
    const tb_value *entry = find_entry(table, key);
    if (!entry)
        return number(tb_slow_fail(scope, "a missing table key"));
    if (entry->type == TB_LIST || entry->type == TB_OBJECT)
        return (tb_slow_value){.table = entry};
    double amount = entry->number;
    if (entry->type == TB_TEXT && !tb_spells_number(entry->text, &amount))
        return (tb_slow_value){.text = entry->text};
    return number(amount);
}

static tb_slow_value evaluate_unary(const tb_slow_scope *scope, const tb_slow_node *node)
{
    if (node->text[0] == '!')
        return number(!tb_slow_holds(scope, node->parts[0]));
    return number((node->text[0] == '-' ? -1 : 1) * number_of(scope, node->parts[0]));
}

static tb_slow_value evaluate_binary(const tb_slow_scope *scope, const tb_slow_node *node)
{
    char symbol = node->text[0];
    tb_slow_value left = tb_slow_evaluate(scope, node->parts[0]);
    if (symbol == '&' || symbol == '|')
        return is_true(scope, left) == (symbol == '|') ? left : tb_slow_evaluate(scope, node->parts[1]);
    tb_slow_value right = tb_slow_evaluate(scope, node->parts[1]);
    if (!left.text && !right.text)
        return number(tb_slow_operate(scope, node->text, left.number, right.number));
    if (symbol != '=' && symbol != '!')
        return number(tb_slow_fail(scope, "a number was needed"));
    return number((left.text && right.text && strcmp(left.text, right.text) == 0) == (symbol == '='));
}

static tb_slow_value evaluate_if(const tb_slow_scope *scope, const tb_slow_node *node)
{
    int branch = tb_slow_holds(scope, node->parts[0]) ? 1 : 2;
    return branch < node->count ? tb_slow_evaluate(scope, node->parts[branch]) : number(0);
}

static tb_slow_value evaluate_assignment(const tb_slow_scope *scope, const tb_slow_node *node)
{
    const tb_slow_node *place = node->parts[0];
    tb_slow_scope inner = *scope;
    tb_slow_member member = {0};
    if (place->form == TB_SLOW_MEMBER) {
        member = find_member(scope, place, &(const tb_value *){NULL});
        inner.assigned = &member;
    }
    tb_slow_value value = tb_slow_evaluate(&inner, node->parts[1]);
    if (*scope->failure)
        return value;
    if (place->form == TB_SLOW_MEMBER) {
        scope->assign(scope, member, node->text, value);
        return value;
    }
    if (node->text[0] != '=')
        value = number(tb_slow_operate(scope, node->text, number_of(scope, place), as_number(scope, value)));
    return tb_slow_set_variable(scope->variables, place->text, value);
}

static tb_slow_value evaluate_repeat(const tb_slow_scope *scope, const tb_slow_node *node)
{
    double times = tb_slow_round(scope->rng, number_of(scope, node->parts[0]));
    scope->rng->note(scope->rng, times);
    if (times > MOST_REPEATS)
        return number(tb_slow_fail(scope, "too many repeats"));
    for (int i = 0; i < times && (node->count < 3 || tb_slow_holds(scope, node->parts[2])); i++)
        tb_slow_evaluate(scope, node->parts[1]);
    return number(0);
}

// It gives up once a further roll is too rare to show in any figure, or its paths could never be listed.
static double roll_exploding_die(const tb_slow_scope *scope, double sides, double *rarity)
{
    double face = tb_slow_roll(scope, 1, sides, 1, true);
    *rarity *= face == sides ? sides : 1;
    return face == sides && *rarity < 1e13 ? face + roll_exploding_die(scope, sides, rarity) : face;
}

static double roll_dice(const tb_slow_scope *scope, const tb_slow_node *node)
{
    double count = tb_slow_round(scope->rng, number_of(scope, node->parts[0]));
    double sides = node->parts[1]->number, some = node->parts[2]->number, total = 0, rarity = 1;
    scope->rng->note(scope->rng, count);
    if (node->text[0] == 'k')
        return tb_slow_roll(scope, count, sides, some, node->text[1] == 'h');
    if (node->text[0] == 'd' || count < 0)
        return tb_slow_roll(scope, count, sides, count - some, node->text[1] == 'l');
    for (int die = 0; die < count; die++)
        total += roll_exploding_die(scope, sides, &rarity);
    return total;
}

static tb_slow_value evaluate_block(const tb_slow_scope *scope, const tb_slow_node *node)
{
    tb_slow_value last = number(0);
    for (int i = 0; i < node->count; i++)
        last = tb_slow_evaluate(scope, node->parts[i]);
    return last;
}

tb_slow_value tb_slow_evaluate(const tb_slow_scope *scope, const tb_slow_node *node)
{
    if (*scope->failure)
        return number(0);
    switch (node->form) {
    case TB_SLOW_NUMBER:
        return number(node->number);
    case TB_SLOW_TEXT:
        return (tb_slow_value){.text = node->text};
    case TB_SLOW_NAME:
        return evaluate_name(scope, node);
    case TB_SLOW_DICE:
        return number(roll_dice(scope, node));
    case TB_SLOW_MEMBER:
        return evaluate_member(scope, node);
    case TB_SLOW_CALL:
        return evaluate_call(scope, node);
    case TB_SLOW_UNARY:
        return evaluate_unary(scope, node);
    case TB_SLOW_BINARY:
        return evaluate_binary(scope, node);
    case TB_SLOW_IF:
        return evaluate_if(scope, node);
    case TB_SLOW_ASSIGN:
        return evaluate_assignment(scope, node);
    case TB_SLOW_REPEAT:
        return evaluate_repeat(scope, node);
    default:
        return evaluate_block(scope, node);
    }
}
