// Texts are compared exactly, so one item's "Red " among others' "red" would match no scene and skew every rate.
#include "contest/contest.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct spellings {
    tb_texts plain;
    const char **first; // by the number of a plain form, how it was first written
    int count;
} spellings;

// Takes the next byte, or the ASCII character that a full-width one stands for.
static int next_narrow(const char **text)
{
    const unsigned char *at = (const unsigned char *)*text;
    bool is_wide_space = strncmp(*text, "\u3000", 3) == 0;
    int wide = at[0] == 0xEF && (at[1] & 0xFE) == 0xBC && at[2] ? (at[1] & 1) * 64 + (at[2] & 63) : 0;
    bool is_wide = is_wide_space || (wide > 0 && ' ' + wide <= '~');
    *text += is_wide ? 3 : 1;
    return is_wide ? ' ' + wide : at[0];
}

static const char *plain_form(const char *text, tb_arena *arena)
{
    char *plain = tb_copy_text(arena, text, strlen(text)), *end = plain;
    while (*text) {
        int letter = next_narrow(&text);
        if (letter > ' ' && letter != '.')
            *end++ = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    *end = '\0';
    return plain;
}

static const char *first_spelling(spellings *seen, const char *text)
{
    int number = tb_text_number(&seen->plain, plain_form(text, seen->plain.arena));
    if (number == seen->count)
        *TB_PUSH(seen->plain.arena, seen->first, seen->count) = text;
    return seen->first[number];
}

// One warning for a key is enough to send the designer to look at the rest.
static void check_property(tb_contest *contest, const tb_catalogue *catalogue, const tb_property *property,
                           spellings *seen)
{
    tb_arena *arena = contest->model.arena;
    for (int entry = 0; entry < catalogue->count; entry++) {
        if (property->is_text[entry] == 0)
            continue;
        const char *text = contest->rules.library.texts.texts[(int)property->values[entry]];
        const char *first = first_spelling(seen, text);
        if (strcmp(first, text) == 0)
            continue;
        tb_warn(arena, contest->model.warnings, "similar_text", tb_item(catalogue->list, entry).path,
                tb_format(arena,
                          "this %s's %s is '%s', which does not equal the '%s' written elsewhere; spell them alike if "
                          "they are one thing",
                          catalogue->noun, tb_shortened(arena, property->name), tb_shortened(arena, text),
                          tb_shortened(arena, first)));
        return;
    }
}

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
    return tb_format(arena, "no %s has the %s '%s', so this test always comes out the same; check its spelling", noun,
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

static void check_formulas(tb_contest *contest)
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

void tb_check_spellings(tb_contest *contest)
{
    const tb_catalogue *catalogues[] = {&contest->rules.scenes, &contest->rules.items};
    spellings seen = {.plain = {.arena = contest->model.arena}};
    for (int i = 0; i < TB_COUNT(catalogues); i++)
        for (int key = 0; key < catalogues[i]->property_count; key++)
            if (catalogues[i]->properties[key].is_read)
                check_property(contest, catalogues[i], &catalogues[i]->properties[key], &seen);
    check_formulas(contest);
}
