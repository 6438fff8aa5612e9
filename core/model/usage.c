// Roles flow down a formula's syntax, from what its result is for to the names in it: in chance(a.acc - b.eva) the call
// makes its argument a chance, and the subtraction makes each side part of one. A variable, a stat with a formula and a
// reusable formula hand on to their definitions the roles that they have gathered, so the formulas are gone through
// until no name gains one.
//
// Roles are only evidence: nothing in `a.atk * a.boost` says which scales which. So values and names are weighed too,
// and a doubtful number stays an amount, which keeps one that is written whole from being tuned to a fraction.
#include "model/usage.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/kind.h"

enum { MOST_PASSES = 12, LONGEST_NAME = 200, LONGEST_KEY = 512, DEEPEST_GLANCE = 4 };
enum { FACTORS = TB_AS_FACTOR | TB_AS_SCALE | TB_AS_MULTIPLIER, CHANCES = TB_AS_CHANCE | TB_AS_PART_OF_CHANCE };

// A whole number above this is more likely a power or a percentage than a multiplier.
static const double largest_plain_multiplier = 4;

typedef struct symbol {
    int roles;
    double largest; // of its values, in size
    bool has_fraction;
    bool is_rolled; // it holds dice, or gives them
} symbol;

typedef struct noted_formula {
    const tb_formula *formula;
    const char *stat; // whose roles it has, unless NULL
    int roles;
} noted_formula;

struct tb_usage {
    tb_arena *arena;
    const tb_library *library;
    tb_texts keys;
    symbol **symbols; // by the number of the key
    noted_formula *formulas;
    int symbol_count, formula_count;
    bool is_settled;

    // Variables belong to a reusable formula, or to what holds a formula, since `damage` sees those of `hit`.
    const char *owner;
    int owner_length;
};

static symbol *symbol_at(tb_usage *usage, const char *key)
{
    int number = tb_find_text(&usage->keys, key);
    if (number >= 0 && number < usage->symbol_count)
        return usage->symbols[number];
    tb_text_number(&usage->keys, tb_copy_text(usage->arena, key, strlen(key)));
    symbol *added = TB_NEW(usage->arena, symbol);
    *TB_PUSH(usage->arena, usage->symbols, usage->symbol_count) = added;
    return added;
}

static symbol *owned(tb_usage *usage, const char *owner, int owner_length, const char *name)
{
    char key[LONGEST_KEY];
    size_t length = strlen(name) < LONGEST_NAME ? strlen(name) : LONGEST_NAME, room = sizeof key - length - 2;
    size_t rest = (size_t)owner_length < room ? (size_t)owner_length : room;
    memcpy(key, name, length);
    key[length] = ' ';
    memcpy(key + length + 1, owner, rest);
    key[length + 1 + rest] = '\0';
    return symbol_at(usage, key);
}

static void copy_in_lower_case(char copy[LONGEST_KEY], const char *text)
{
    int length = 0;
    for (; text[length] && length < LONGEST_KEY - 1; length++)
        copy[length] = (char)(text[length] >= 'A' && text[length] <= 'Z' ? text[length] - 'A' + 'a' : text[length]);
    copy[length] = 0;
}

static symbol *stat_named(tb_usage *usage, const char *name)
{
    char lower[LONGEST_KEY];
    copy_in_lower_case(lower, name);
    return owned(usage, ".", 1, lower);
}

static symbol *param_named(tb_usage *usage, const char *name)
{
    return owned(usage, "$", 1, name);
}

// With the name "" for its result.
static symbol *of_function(tb_usage *usage, const tb_function *function, const char *name)
{
    return owned(usage, function->name, (int)strlen(function->name), name);
}

static bool is_name(const tb_syntax *syntax, const char *name)
{
    return syntax->kind == TB_SYNTAX_NAME && strcmp(syntax->text, name) == 0;
}

static bool is_call(const tb_syntax *syntax, const char *name)
{
    static const char prefix[] = "Math.";
    return syntax->kind == TB_SYNTAX_CALL &&
           strcmp(syntax->text + (strncmp(syntax->text, prefix, strlen(prefix)) ? 0 : strlen(prefix)), name) == 0;
}

static bool is_literal(const tb_syntax *syntax, double number)
{
    return syntax->kind == TB_SYNTAX_NUMBER && syntax->number == number;
}

// The name in `a.atk` or `a['Sp. Atk']`; NULL for anything else, a table included.
static const char *part_name(const tb_syntax *syntax)
{
    if ((syntax->kind != TB_SYNTAX_MEMBER && syntax->kind != TB_SYNTAX_INDEX) ||
        syntax->parts[0]->kind != TB_SYNTAX_NAME || is_name(syntax->parts[0], "tables"))
        return NULL;
    if (syntax->kind == TB_SYNTAX_MEMBER)
        return syntax->text;
    return syntax->parts[1]->kind == TB_SYNTAX_TEXT ? syntax->parts[1]->text : NULL;
}

// NULL unless the syntax names a variable, a stat or a param.
static symbol *symbol_of(tb_usage *usage, const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_NAME)
        return owned(usage, usage->owner, usage->owner_length, syntax->text);
    const char *name = part_name(syntax);
    return !name ? NULL : is_name(syntax->parts[0], "params") ? param_named(usage, name) : stat_named(usage, name);
}

static void add_roles(tb_usage *usage, symbol *to, int roles)
{
    usage->is_settled &= (to->roles | roles) == to->roles;
    to->roles |= roles;
}

static const tb_function *function_called(const tb_usage *usage, const tb_syntax *syntax)
{
    bool may_call = syntax->kind == TB_SYNTAX_CALL || syntax->kind == TB_SYNTAX_NAME;
    return may_call ? tb_find_function(usage->library, syntax->text) : NULL;
}

static bool is_sum(const tb_syntax *syntax)
{
    return syntax->kind == TB_SYNTAX_OPERATOR && (syntax->op == TB_OP_ADD || syntax->op == TB_OP_SUBTRACT);
}

// Whether it is dice or something counted, or a sum with one in it, so that a fraction beside it changes nothing.
static bool moves_in_wholes(tb_usage *usage, const tb_syntax *syntax, int depth)
{
    if (is_sum(syntax) || is_call(syntax, "min") || is_call(syntax, "max")) {
        for (int i = 0; depth > 0 && i < syntax->count; i++)
            if (moves_in_wholes(usage, syntax->parts[i], depth - 1))
                return true;
        return false;
    }
    if (syntax->kind == TB_SYNTAX_IF || syntax->kind == TB_SYNTAX_BLOCK)
        return depth > 0 && syntax->count && moves_in_wholes(usage, syntax->parts[syntax->count - 1], depth - 1);
    const tb_function *function = function_called(usage, syntax);
    if (function && of_function(usage, function, "")->is_rolled)
        return true;
    if (syntax->kind == TB_SYNTAX_NAME)
        return is_name(syntax, "turn") || is_name(syntax, "round") || is_name(syntax, "allies") ||
               is_name(syntax, "foes") || symbol_of(usage, syntax)->is_rolled;
    return syntax->kind == TB_SYNTAX_DICE || is_call(syntax, "roll") || is_call(syntax, "randint");
}

static void note_if_rolled(tb_usage *usage, symbol *holder, const tb_syntax *value)
{
    if (!holder->is_rolled && moves_in_wholes(usage, value, DEEPEST_GLANCE)) {
        holder->is_rolled = true;
        usage->is_settled = false;
    }
}

static bool is_unit_draw(const tb_syntax *syntax)
{
    return is_call(syntax, "random") || (is_call(syntax, "uniform") && syntax->count == 2 &&
                                         is_literal(syntax->parts[0], 0) && is_literal(syntax->parts[1], 1));
}

// A word ends at anything but a letter, and before a capital that follows a small letter.
static bool has_word(const char *name, const char *const *words)
{
    char lower[LONGEST_KEY];
    copy_in_lower_case(lower, name);
    for (; *words; words++) {
        for (const char *at = strstr(lower, *words); at; at = strstr(at + 1, *words)) {
            size_t start = (size_t)(at - lower), end = start + strlen(*words);
            bool starts = start == 0 || lower[start - 1] < 'a' || lower[start - 1] > 'z' || name[start] != *at;
            if (starts && (name[end] < 'a' || name[end] > 'z'))
                return true;
        }
    }
    return false;
}

static bool is_named_as_count(const char *name)
{
    static const char *const counts[] = {"level",  "lv",   "lvl",   "rank",   "tier",   "count", "hits",
                                         "stacks", "uses", "turns", "レベル", "ランク", "回数",  NULL};
    static const char *const rates[] = {"per", "scale", "mult", "factor", "rate", "bonus", "倍率", "補正", NULL};
    return has_word(name, counts) && !has_word(name, rates);
}

static bool is_named_as_multiplier(const char *name)
{
    static const char *const words[] = {"mult",  "mul",  "multiplier",  "scale", "scaling", "factor",
                                        "ratio", "coef", "coefficient", "倍率",  "係数",    NULL};
    return has_word(name, words);
}

static bool is_plainly_an_amount(tb_usage *usage, const tb_syntax *syntax, int depth)
{
    const char *name = part_name(syntax);
    if (name)
        return !is_named_as_count(name) &&
               (tb_same_name(name, "atk") || symbol_of(usage, syntax)->largest > largest_plain_multiplier);
    for (int i = 0; depth > 0 && syntax->kind != TB_SYNTAX_INDEX && i < syntax->count; i++)
        if (is_plainly_an_amount(usage, syntax->parts[i], depth - 1))
            return true;
    return false;
}

static int roles_in_sum(int roles, const tb_syntax *other)
{
    int kept = (roles & (TB_AS_COUNT | TB_AS_AMOUNT)) | (roles & CHANCES ? TB_AS_PART_OF_CHANCE : 0);
    if (roles & (FACTORS | TB_AS_SHARE))
        kept |= is_literal(other, 1) ? TB_AS_SHARE : TB_AS_AMOUNT;
    return kept;
}

static int roles_in_product(tb_usage *usage, int roles, const tb_syntax *other)
{
    if (other->kind == TB_SYNTAX_NUMBER)
        return roles & FACTORS ? roles & FACTORS & ~TB_AS_MULTIPLIER : TB_AS_AMOUNT;
    bool is_fixed = part_name(other) && is_name(other->parts[0], "params");
    return TB_AS_FACTOR | (is_plainly_an_amount(usage, other, DEEPEST_GLANCE) ? TB_AS_SCALE : 0) |
           (roles & CHANCES && !is_fixed ? TB_AS_PART_OF_CHANCE : 0);
}

static int roles_of_operand(tb_usage *usage, const tb_syntax *syntax, int side, int roles)
{
    const tb_syntax *other = syntax->parts[1 - side];
    switch (syntax->op) {
    case TB_OP_ADD:
    case TB_OP_SUBTRACT:
        return roles_in_sum(roles, other);
    case TB_OP_MULTIPLY:
        return roles_in_product(usage, roles, other);
    case TB_OP_DIVIDE:
        return side ? roles_in_product(usage, 0, other) : TB_AS_AMOUNT;
    case TB_OP_REMAINDER:
        return TB_AS_COUNT;
    case TB_OP_EQUAL:
    case TB_OP_UNEQUAL:
        return is_literal(other, 0) ? 0 : TB_AS_COUNT;
    case TB_OP_LESS:
    case TB_OP_AT_MOST:
        if (is_unit_draw(other))
            return TB_AS_PART_OF_CHANCE;
        return moves_in_wholes(usage, syntax->parts[0], DEEPEST_GLANCE) ||
                       moves_in_wholes(usage, syntax->parts[1], DEEPEST_GLANCE)
                   ? TB_AS_COUNT
                   : 0;
    default:
        return TB_AS_AMOUNT;
    }
}

static int roles_of_argument(tb_usage *usage, const tb_syntax *call, int index, int roles)
{
    const tb_function *function = tb_find_function(usage->library, call->text);
    if (function && index < function->parameter_count) {
        symbol *parameter = of_function(usage, function, function->parameters[index]);
        note_if_rolled(usage, parameter, call->parts[index]);
        return parameter->roles;
    }
    if (is_call(call, "chance"))
        return TB_AS_CHANCE;
    if (is_call(call, "roll") || is_call(call, "randint") || (is_call(call, "apply") && index == 2))
        return TB_AS_COUNT;
    if (is_call(call, "min") || is_call(call, "max") || is_call(call, "clamp"))
        return roles & TB_AS_CHANCE ? (roles & ~TB_AS_CHANCE) | TB_AS_PART_OF_CHANCE : roles;
    if (is_call(call, "floor") || is_call(call, "ceil") || is_call(call, "round") || is_call(call, "trunc"))
        return roles & TB_AS_COUNT ? TB_AS_COUNT : TB_AS_AMOUNT;
    return TB_AS_AMOUNT;
}

static int roles_of_assigned(tb_usage *usage, const tb_syntax *syntax, int roles)
{
    symbol *target = symbol_of(usage, syntax->parts[0]);
    const tb_syntax *value = syntax->parts[1];
    if (!target)
        return TB_AS_AMOUNT;
    add_roles(usage, target, roles);
    if (syntax->op == TB_OP_MULTIPLY || syntax->op == TB_OP_DIVIDE)
        return TB_AS_FACTOR | TB_AS_MULTIPLIER;
    bool steps = syntax->op == TB_OP_ASSUME
                     ? is_sum(value) && symbol_of(usage, value->parts[0]) == target && is_literal(value->parts[1], 1)
                     : is_literal(value, 1);
    add_roles(usage, target, steps ? TB_AS_TALLY : 0);
    note_if_rolled(usage, target, value);
    return syntax->op == TB_OP_ASSUME ? target->roles : roles_in_sum(target->roles, syntax->parts[0]);
}

static int roles_of_part(tb_usage *usage, const tb_syntax *syntax, int index, int roles)
{
    switch (syntax->kind) {
    case TB_SYNTAX_OPERATOR:
        return roles_of_operand(usage, syntax, index, roles);
    case TB_SYNTAX_CALL:
        return roles_of_argument(usage, syntax, index, roles);
    case TB_SYNTAX_ASSIGN:
        return index ? roles_of_assigned(usage, syntax, roles) : 0;
    case TB_SYNTAX_INDEX:
        return index ? TB_AS_COUNT : 0;
    case TB_SYNTAX_DICE:
    case TB_SYNTAX_REPEAT:
        return index ? 0 : TB_AS_COUNT;
    case TB_SYNTAX_IF:
        if (index && roles & FACTORS && syntax->count == 3 && is_literal(syntax->parts[3 - index], 1))
            return roles | TB_AS_MULTIPLIER;
        return index ? roles : TB_AS_TEST;
    case TB_SYNTAX_NOT:
        return TB_AS_TEST;
    case TB_SYNTAX_OR:
        return roles;
    case TB_SYNTAX_AND:
        return index ? roles : TB_AS_TEST;
    case TB_SYNTAX_BLOCK:
        return index == syntax->count - 1 ? roles : 0;
    default:
        return 0;
    }
}

// The last part goes first, so that a variable has its roles by the time its assignment is reached.
static void hand_down(tb_usage *usage, const tb_syntax *syntax, int roles)
{
    symbol *named = roles ? symbol_of(usage, syntax) : NULL;
    if (named)
        add_roles(usage, named, roles);
    const tb_function *function = roles ? function_called(usage, syntax) : NULL;
    if (function)
        add_roles(usage, of_function(usage, function, ""), roles);
    for (int i = syntax->count - 1; i >= 0; i--)
        hand_down(usage, syntax->parts[i], roles_of_part(usage, syntax, i, roles));
}

static void enter(tb_usage *usage, const tb_formula *formula)
{
    const char *last_dot = strrchr(formula->path, '.');
    usage->owner = formula->path;
    usage->owner_length = last_dot ? (int)(last_dot - formula->path) : 0;
}

static void settle(tb_usage *usage)
{
    for (int pass = 0; pass < MOST_PASSES && !usage->is_settled; pass++) {
        usage->is_settled = true;
        for (int i = 0; i < usage->formula_count; i++) {
            const noted_formula *noted = &usage->formulas[i];
            enter(usage, noted->formula);
            hand_down(usage, noted->formula->root, noted->stat ? stat_named(usage, noted->stat)->roles : noted->roles);
        }
        for (int i = 0; i < usage->library->function_count; i++) {
            const tb_function *function = &usage->library->functions[i];
            usage->owner = function->name;
            usage->owner_length = (int)strlen(function->name);
            note_if_rolled(usage, of_function(usage, function, ""), function->body->root);
            hand_down(usage, function->body->root, of_function(usage, function, "")->roles);
        }
    }
    usage->is_settled = true;
}

static void add_value(symbol *of, double value)
{
    of->largest = fmax(of->largest, fabs(value));
    of->has_fraction |= value != floor(value);
}

tb_usage *tb_usage_new(tb_arena *arena, const tb_library *library)
{
    tb_usage *usage = TB_NEW(arena, tb_usage);
    *usage = (tb_usage){arena, library, .keys = {.arena = arena}};
    for (int i = 0; i < library->param_count; i++)
        add_value(param_named(usage, library->params[i].name), library->params[i].number);
    return usage;
}

static void note(tb_usage *usage, noted_formula noted)
{
    if (!noted.formula || noted.formula->root->kind == TB_SYNTAX_NUMBER)
        return;
    *TB_PUSH(usage->arena, usage->formulas, usage->formula_count) = noted;
    usage->is_settled = false;
}

void tb_note_formula(tb_usage *usage, const tb_formula *formula, int roles)
{
    note(usage, (noted_formula){formula, .roles = roles});
}

void tb_note_stat_formula(tb_usage *usage, const char *stat, const tb_formula *formula)
{
    note(usage, (noted_formula){formula, stat, 0});
}

void tb_note_stat_value(tb_usage *usage, const char *stat, double value)
{
    add_value(stat_named(usage, stat), value);
}

void tb_note_stat_use(tb_usage *usage, const char *stat, int roles)
{
    add_roles(usage, stat_named(usage, stat), roles);
}

int tb_roles_of_name(tb_usage *usage, const tb_formula *formula, const char *name)
{
    settle(usage);
    enter(usage, formula);
    return owned(usage, usage->owner, usage->owner_length, name)->roles;
}

static bool is_multiplier(const symbol *of, const char *name)
{
    if (of->roles & (FACTORS | TB_AS_SHARE) && is_named_as_multiplier(name) && of->largest <= 10)
        return true;
    if (of->roles & TB_AS_AMOUNT || tb_same_name(name, "atk"))
        return false;
    return (of->roles & TB_AS_SHARE && of->largest <= 1) || (of->roles & TB_AS_MULTIPLIER && of->largest <= 10) ||
           (of->roles & FACTORS && of->largest <= largest_plain_multiplier &&
            (of->has_fraction || of->roles & TB_AS_SCALE));
}

static void classify(symbol of, const char *name, tb_parameter *parameter)
{
    if (!isnan(parameter->value))
        add_value(&of, parameter->value);
    bool is_tally = of.roles & TB_AS_TALLY && !(of.roles & TB_AS_AMOUNT) && !tb_same_name(name, "atk");
    if (of.roles & TB_AS_CHANCE && !(parameter->value < 0 || parameter->value > 1) && of.largest <= 1) {
        parameter->use = TB_PARAMETER_CHANCE;
        parameter->low = fmax(parameter->low, 0);
        parameter->high = fmin(parameter->high, 1);
    } else if (!of.has_fraction && !is_named_as_multiplier(name) &&
               (of.roles & TB_AS_COUNT || of.roles == TB_AS_TEST || is_tally || is_named_as_count(name))) {
        parameter->use = TB_PARAMETER_COUNT;
    } else if (of.roles & TB_AS_PART_OF_CHANCE && of.largest <= 1 && !(of.roles & TB_AS_AMOUNT)) {
        parameter->use = TB_PARAMETER_CHANCE;
    } else if (is_multiplier(&of, name)) {
        parameter->use = TB_PARAMETER_MULTIPLIER;
    }
}

void tb_classify_stat(tb_usage *usage, const char *stat, tb_parameter *parameter)
{
    settle(usage);
    classify(*stat_named(usage, stat), stat, parameter);
}

void tb_classify_as(int roles, tb_parameter *parameter)
{
    classify((symbol){.roles = roles}, "", parameter);
}

void tb_add_classified_params(tb_model *model, tb_usage *usage)
{
    int next = model->parameter_count;
    settle(usage);
    tb_add_declared_parameters(model, usage->library);
    for (int i = 0; i < usage->library->param_count && next < model->parameter_count; i++) {
        const tb_param *param = &usage->library->params[i];
        if (strcmp(model->parameters[next].place, tb_place_of(param->path)) == 0)
            classify(*param_named(usage, param->name), param->name, &model->parameters[next++]);
    }
}
