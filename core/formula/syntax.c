// Formulas as fields of a scenario, and questions about their text.
#include "formula/syntax.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

// A body of short formulas would otherwise grow a hundredfold as it is parsed.
static const size_t most_bytes_parsed = 96 << 20;

static const tb_formula *number_formula(tb_field field, double number)
{
    tb_syntax *root = TB_NEW(field.arena, tb_syntax);
    tb_formula *formula = TB_NEW(field.arena, tb_formula);
    *formula = (tb_formula){root, "", field.path};
    *root = (tb_syntax){.kind = TB_SYNTAX_NUMBER, .number = number, .at = formula->source};
    root->is_percentage = field.value->type == TB_TEXT && strchr(field.value->text, '%');
    return formula;
}

const tb_formula *tb_read_formula(tb_field field)
{
    if (!field.value)
        return NULL;
    double number = field.value->number;
    if (tb_arena_size(field.arena) > most_bytes_parsed)
        tb_fail(field.error, "limit_exceeded", field.path,
                "the scenario has too many formulas; share them in `formulas`");
    else if (field.value->type == TB_LIST || field.value->type == TB_OBJECT)
        tb_field_fail(field, TB_PHRASE("a formula or a number"));
    else if (field.value->type == TB_TEXT && !tb_failed(field.error) && !tb_spells_number(field.value->text, &number))
        return tb_parse_formula(field.value->text, field.path, field.arena, field.error);
    return number_formula(field, number);
}

static bool has_name(const tb_syntax *syntax, const char *name, bool assigned)
{
    const tb_syntax *named = assigned && syntax->kind == TB_SYNTAX_ASSIGN ? syntax->parts[0] : syntax;
    if (named->kind == TB_SYNTAX_NAME && (!assigned || named != syntax) && tb_same_text(named->text, name))
        return true;
    for (int i = 0; i < syntax->count; i++)
        if (has_name(syntax->parts[i], name, assigned))
            return true;
    return false;
}

bool tb_mentions(const tb_formula *formula, const char *name)
{
    return formula && has_name(formula->root, name, false);
}

static bool reads_name(const tb_syntax *syntax, const char *name)
{
    bool sets_variable = syntax->kind == TB_SYNTAX_ASSIGN && syntax->parts[0]->kind == TB_SYNTAX_NAME;
    for (int i = sets_variable; i < syntax->count; i++)
        if (reads_name(syntax->parts[i], name))
            return true;
    return syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, name);
}

bool tb_reads(const tb_formula *formula, const char *name)
{
    return formula && reads_name(formula->root, name);
}

bool tb_assigns(const tb_formula *formula, const char *name)
{
    return formula && has_name(formula->root, name, true);
}
