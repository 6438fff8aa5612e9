#include "formula/library.h"

#include <float.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/builtin.h"

enum { MOST_PARAMS = 1024, MOST_FUNCTIONS = 256 };

static tb_param read_param(tb_field field, const char *name)
{
    tb_param param = {.name = name, .path = field.path};
    if (tb_field_is(field, TB_BOOLEAN)) {
        param.number = field.value->number;
    } else if (tb_field_is(field, TB_TEXT) && !tb_spells_number(field.value->text, &param.number)) {
        param.text = field.value->text;
    } else if (tb_require(field, TB_PHRASE("a number"))) {
        param.number = tb_read_number(field, -DBL_MAX, DBL_MAX, 0);
        param.is_number = true;
        param.spelling = tb_field_is(field, TB_TEXT) ? field.value->text : NULL;
    }
    return param;
}

static void read_params(tb_library *library, tb_field params)
{
    library->param_count = tb_read_named(params, MOST_PARAMS);
    library->params = TB_ARRAY(params.arena, tb_param, library->param_count);
    const int *order = library->param_count ? tb_sorted_members(params) : NULL;
    for (int i = 0; i < library->param_count; i++)
        library->params[i] = read_param(tb_item(params, order[i]), params.value->keys[order[i]]);
}

static bool read_parameters(tb_function *function, const tb_syntax *head, tb_arena *arena)
{
    for (int i = 0; i < head->count; i++) {
        if (head->parts[i]->kind != TB_SYNTAX_NAME)
            return false;
        for (int earlier = 0; earlier < i; earlier++)
            if (tb_same_text(function->parameters[earlier], head->parts[i]->text))
                return false;
        *TB_PUSH(arena, function->parameters, function->parameter_count) = head->parts[i]->text;
    }
    return true;
}

static uint64_t initial_of(const char *name)
{
    return 1ULL << (unsigned char)*name % 64;
}

// A key is itself parsed as a call, `vary(x)`, or as a bare name.
static void read_function(tb_library *library, tb_field field, const char *key)
{
    tb_error ignored = {0};
    const tb_syntax *block = tb_parse_formula(key, field.path, field.arena, &ignored)->root;
    const tb_syntax *head = block->count == 1 ? block->parts[0] : block;
    tb_function function = {.name = head->text};
    if ((head->kind != TB_SYNTAX_CALL && head->kind != TB_SYNTAX_NAME) ||
        !read_parameters(&function, head, field.arena))
        tb_fail(field.error, "invalid_formula", field.path,
                "'%.100s' does not name a formula; write a name and its parameters, each once, as in vary(x)", key);
    else if (tb_find_builtin(function.name) || tb_find_function(library, function.name))
        tb_fail(field.error, "invalid_formula", field.path, "there is already a function '%.100s'; choose another name",
                function.name);
    else if (tb_require(field, TB_PHRASE("a formula")))
        function.body = tb_read_cached_formula(library->parse_cache, field);
    if (!function.body)
        return;
    *TB_PUSH(field.arena, library->functions, library->function_count) = function;
    library->initials |= initial_of(function.name);
}

static void read_functions(tb_library *library, tb_field formulas, int most)
{
    int count = tb_read_named(formulas, most);
    const int *order = count ? tb_sorted_members(formulas) : NULL;
    for (int i = 0; i < count && !tb_failed(formulas.error); i++)
        read_function(library, tb_item(formulas, order[i]), formulas.value->keys[order[i]]);
}

static void read_library(tb_library *library, tb_field scenario, tb_parse_cache *parse_cache, int most_functions)
{
    *library =
        (tb_library){.parse_cache = parse_cache, .texts.arena = scenario.arena, .warnings = tb_list(scenario.arena)};
    tb_read_text(tb_member(scenario, "name"), NULL);
    tb_read_text(tb_member(scenario, "description"), NULL);
    tb_field version = tb_member(scenario, "version"), tables = tb_member(scenario, "tables");
    if (tb_read_number(version, -DBL_MAX, DBL_MAX, 1) != 1)
        tb_field_fail(version, TB_PHRASE("1, the only version of scenario that this release knows"));
    if (tb_read_count(tables, TB_OBJECT, INT32_MAX))
        library->tables = tables.value;
    read_params(library, tb_member(scenario, "params"));
    read_functions(library, tb_member(scenario, "formulas"), most_functions);
}

void tb_read_library(tb_library *library, tb_field scenario, tb_parse_cache *parse_cache)
{
    read_library(library, scenario, parse_cache, MOST_FUNCTIONS);
}

void tb_read_whole_library(tb_library *library, tb_field scenario, int most_functions)
{
    read_library(library, scenario, NULL, most_functions);
}

tb_function *tb_find_function(const tb_library *library, const char *name)
{
    for (int i = 0; library->initials & initial_of(name) && i < library->function_count; i++)
        if (tb_same_text(library->functions[i].name, name))
            return &library->functions[i];
    return NULL;
}

typedef struct name_search {
    const tb_library *library;
    const char *name;
    bool *is_queued;
    const tb_function **queue;
    int queued;
} name_search;

static bool search_syntax(name_search *search, const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, search->name))
        return true;
    bool may_call = syntax->kind == TB_SYNTAX_NAME || syntax->kind == TB_SYNTAX_CALL;
    const tb_function *function = may_call ? tb_find_function(search->library, syntax->text) : NULL;
    if (function && !search->is_queued[function - search->library->functions]) {
        search->is_queued[function - search->library->functions] = true;
        search->queue[search->queued++] = function;
    }
    for (int i = 0; i < syntax->count; i++)
        if (search_syntax(search, syntax->parts[i]))
            return true;
    return false;
}

static bool has_parameter(const tb_function *function, const char *name)
{
    for (int i = 0; i < function->parameter_count; i++)
        if (tb_same_text(function->parameters[i], name))
            return true;
    return false;
}

bool tb_leads_to_name(const tb_library *library, const tb_formula *formula, const char *name, tb_arena *arena)
{
    if (!formula)
        return false;
    name_search search = {library, name, TB_ARRAY(arena, bool, library->function_count),
                          TB_ARRAY(arena, const tb_function *, library->function_count), 0};
    bool found = search_syntax(&search, formula->root);
    for (int i = 0; !found && i < search.queued; i++)
        found = !has_parameter(search.queue[i], name) && search_syntax(&search, search.queue[i]->body->root);
    return found;
}
