// A test against a text that no item or scene has is legal, since a character may want what is not for sale.
#include "games/contest/contest.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static bool is_held(const tb_catalogue *catalogue, const tb_property *property, int text)
{
    for (int entry = 0; entry < catalogue->count; entry++)
        if (property->is_text[entry] != 0 && property->values[entry] == text)
            return true;
    return false;
}

// The warning for `item.color == 'rde'`, or NULL if the two sides are not of that sort or can be equal.
static const char *doubt_of(const tb_contest *contest, const tb_syntax *member, const tb_syntax *literal)
{
    const tb_contest_rules *rules = &contest->rules;
    if (literal->kind != TB_SYNTAX_TEXT || member->kind != TB_SYNTAX_MEMBER || member->parts[0]->kind != TB_SYNTAX_NAME)
        return NULL;
    const char *noun = member->parts[0]->text;
    const tb_catalogue *catalogue = strcmp(noun, "item") == 0    ? &rules->items
                                    : strcmp(noun, "scene") == 0 ? &rules->scenes
                                                                 : NULL;
    const tb_property *property = catalogue ? tb_find_property(catalogue, member->text) : NULL;
    if (!property || is_held(catalogue, property, tb_find_text(&rules->library.texts, literal->text)))
        return NULL;
    tb_arena *arena = contest->model.arena;
    return tb_message(arena, "no %s has the %s '%s', so this test always comes out the same; check its spelling", noun,
                      tb_shortened(arena, member->text), tb_shortened(arena, literal->text));
}

static const char *first_doubt(const tb_contest *contest, const tb_syntax *node)
{
    const char *doubt = NULL;
    for (int side = 0; node->kind == TB_SYNTAX_OPERATOR && node->count == 2 && side < 2 && !doubt; side++)
        doubt = doubt_of(contest, node->parts[side], node->parts[1 - side]);
    for (int i = 0; i < node->count && !doubt; i++)
        doubt = node->parts[i] ? first_doubt(contest, node->parts[i]) : NULL;
    return doubt;
}

static void check_formula(tb_contest *contest, const tb_formula *formula)
{
    const char *doubt = formula ? first_doubt(contest, formula->root) : NULL;
    if (doubt)
        tb_warn(contest->model.arena, contest->model.warnings, "unmatched_text", formula->path, doubt);
}

void tb_check_spellings(tb_contest *contest)
{
    const tb_contest_rules *rules = &contest->rules;
    check_formula(contest, rules->score.formula);
    for (int i = 0; i < rules->card_count; i++)
        if (rules->cards[i].is_in_play)
            check_formula(contest, rules->cards[i].worth.formula);
    for (int i = 0; i < rules->character_count; i++)
        if (rules->characters[i].is_in_play)
            check_formula(contest, rules->characters[i].prefers.formula);
    for (int i = 0; i < rules->library.function_count; i++)
        check_formula(contest, rules->library.functions[i].body);
}
