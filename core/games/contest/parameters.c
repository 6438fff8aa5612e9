// The numbers of a contest that a designer may turn, and those that would change nothing.
#include "games/contest/contest.h"

#include <float.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/usage.h"

typedef struct limits {
    double low, high;
    bool whole;
    bool is_stat; // and not part of the game's shape, which `sensitivity` moves only when asked
} limits;

static const limits any_number = {-DBL_MAX, DBL_MAX, .is_stat = true};

static bool is_number(tb_field field, double *number)
{
    if (tb_field_is(field, TB_NUMBER))
        *number = field.value->number;
    return tb_field_is(field, TB_NUMBER) ||
           (tb_field_is(field, TB_TEXT) && tb_spells_number(field.value->text, number));
}

static void add_parameter(tb_model *model, const char *path, tb_field field, limits range, double fallback)
{
    double value = fallback;
    tb_parameter_use use = range.whole       ? TB_PARAMETER_COUNT
                           : range.high == 1 ? TB_PARAMETER_CHANCE
                                             : TB_PARAMETER_AMOUNT;
    if (is_number(field, &value) || !field.value)
        tb_add_parameter(model, (tb_parameter){tb_place_of(path), tb_place_of(field.path), value, range.low, range.high,
                                               range.whole, .given = range.is_stat && field.value, .use = use});
}

static void add_member(tb_model *model, tb_field owner, const char *key, limits range, double fallback)
{
    tb_field field = tb_member(owner, key);
    add_parameter(model, field.path, field, range, fallback);
}

static bool answers_to(const tb_value *entry, const char *name)
{
    const tb_value *labels[] = {tb_get(entry, "id"), tb_get(entry, "name")};
    for (int i = 0; i < TB_COUNT(labels); i++)
        if (labels[i] && labels[i]->type == TB_TEXT && tb_same_name(labels[i]->text, name))
            return true;
    return false;
}

// By its name if a path can use that, and otherwise by its position.
static const char *path_of_entry(const tb_catalogue *catalogue, int index)
{
    const char *label = catalogue->labels[index];
    const tb_value *list = catalogue->list.value;
    double number = 0;
    bool is_clear = *label && answers_to(list->items[index], label) && !tb_spells_number(label, &number);
    for (int i = 0; is_clear && i < catalogue->count; i++)
        is_clear = i == index || !answers_to(list->items[i], label);
    return is_clear ? tb_path_key(catalogue->list.arena, catalogue->list.path, label)
                    : tb_item(catalogue->list, index).path;
}

static bool is_copies(const tb_contest_rules *rules, const tb_catalogue *catalogue, const char *key)
{
    return catalogue == &rules->items && tb_same_name(key, "count");
}

static void add_catalogue(tb_contest *contest, tb_usage *usage, const tb_catalogue *catalogue)
{
    for (int index = 0; index < catalogue->count; index++) {
        tb_field entry = tb_item(catalogue->list, index);
        const char *path = path_of_entry(catalogue, index);
        const int *order = tb_sorted_members(entry);
        for (int i = 0; i < entry.value->count; i++) {
            tb_field field = tb_item(entry, order[i]);
            const char *key = entry.value->keys[order[i]];
            bool counts = is_copies(&contest->rules, catalogue, key);
            int added = contest->model.parameter_count;
            if (field.value && (counts || tb_find_property(catalogue, key)->is_read))
                add_parameter(&contest->model, tb_path_key(entry.arena, path, key), field,
                              counts ? (limits){0, TB_LARGEST_PILE, .whole = true} : any_number, 0);
            if (!counts && added < contest->model.parameter_count)
                tb_classify_stat(usage, key, &contest->model.parameters[added]);
        }
    }
}

static void add_character(tb_contest *contest, const tb_character *character)
{
    tb_field deck = tb_member(character->field, "deck");
    if (character->prefers.formula)
        add_member(&contest->model, character->field, "mistakes", (limits){0, 1, .is_stat = true}, 0);
    const int *order = tb_sorted_members(deck);
    for (int i = 0; contest->rules.hand > 0 && deck.value && i < deck.value->count; i++) {
        tb_field copies = tb_item(deck, order[i]);
        double held = 0;
        is_number(copies, &held);
        add_parameter(&contest->model, copies.path, copies,
                      (limits){0, TB_LARGEST_PILE - character->deck.count + held, true, true}, 0);
    }
}

static void note_catalogue(tb_usage *usage, const tb_catalogue *catalogue)
{
    for (int i = 0; i < catalogue->property_count; i++) {
        const tb_property *property = &catalogue->properties[i];
        for (int index = 0; property->is_read && index < catalogue->count; index++)
            if (property->is_text[index] == 0)
                tb_note_stat_value(usage, property->name, property->values[index]);
    }
}

static tb_usage *usage_of(const tb_contest_rules *rules, tb_arena *arena)
{
    tb_usage *usage = tb_usage_new(arena, &rules->library);
    note_catalogue(usage, &rules->items);
    note_catalogue(usage, &rules->scenes);
    tb_note_formula(usage, rules->score.formula, TB_AS_AMOUNT);
    for (int i = 0; i < rules->card_count; i++)
        tb_note_formula(usage, rules->cards[i].worth.formula, TB_AS_AMOUNT);
    for (int i = 0; i < rules->character_count; i++)
        tb_note_formula(usage, rules->characters[i].prefers.formula, TB_AS_AMOUNT);
    for (int i = 0; i < rules->match_value_count; i++)
        tb_note_stat_formula(usage, rules->match_values[i].name, rules->match_values[i].expression.formula);
    return usage;
}

void tb_list_contest_parameters(tb_model *model)
{
    tb_contest *contest = (tb_contest *)model;
    const tb_contest_rules *rules = &contest->rules;
    tb_usage *usage = usage_of(rules, model->arena);
    tb_add_classified_params(model, usage);
    for (int i = 0; i < rules->character_count; i++)
        if (rules->characters[i].is_in_play)
            add_character(contest, &rules->characters[i]);
    for (const tb_card *card = rules->cards; card < TB_END(rules->cards, rules->card_count); card++)
        if (card->is_in_play)
            add_parameter(model, card->field.path, card->field, any_number, 0);
    add_catalogue(contest, usage, &rules->items);
    add_catalogue(contest, usage, &rules->scenes);
    add_member(model, rules->scenario, "rounds", (limits){1, TB_MOST_ROUNDS, .whole = true}, rules->rounds);
    add_member(model, rules->scenario, "shelf", (limits){1, TB_LARGEST_PILE, .whole = true}, rules->shelf);
    add_member(model, rules->scenario, "picks", (limits){0, TB_LARGEST_PILE, .whole = true}, rules->picks);
    add_member(model, rules->scenario, "hand", (limits){0, TB_LARGEST_PILE, .whole = true}, rules->hand);
}

// A key that only a character out of play reads draws no warning, since one scenario serves many tiers.
static void find_unread_properties(tb_contest *contest, const tb_catalogue *catalogue)
{
    tb_arena *arena = contest->model.arena;
    bool *is_told = TB_ARRAY(arena, bool, catalogue->property_count);
    for (int index = 0; index < catalogue->count; index++) {
        tb_field entry = tb_item(catalogue->list, index);
        const int *order = tb_sorted_members(entry);
        for (int i = 0; i < entry.value->count; i++) {
            const char *key = entry.value->keys[order[i]];
            const tb_property *property = tb_find_property(catalogue, key);
            if (!property || property->is_read || is_copies(&contest->rules, catalogue, key) ||
                tb_same_name(key, "id") || tb_same_name(key, "name") || tb_same_name(key, "description"))
                continue;
            bool *told = &is_told[property - catalogue->properties];
            bool tells = !*told && !property->is_mentioned && property->is_text[index] == 0;
            *told |= tells;
            tb_add_unread(
                &contest->model, tb_item(entry, order[i]).path, "unused_stat",
                tells ? tb_message(arena, "no formula reads %s.%.100s, so it changes nothing", catalogue->noun, key)
                      : NULL);
        }
    }
}

static void warn_of_idle_cards(tb_contest *contest)
{
    const tb_contest_rules *rules = &contest->rules;
    bool has_deck = false;
    for (int i = 0; i < rules->entrant_count; i++)
        has_deck |= rules->entrants[i].character->deck.count > 0;
    if (has_deck != (rules->hand > 0))
        tb_warn(contest->model.arena, contest->model.warnings, "unused_field", "scenario.hand",
                has_deck ? TB_PHRASE("no cards are drawn, so the decks change nothing; give 'hand'")
                         : TB_PHRASE("nobody at the table has a deck, so no cards are drawn; give them a 'deck'"));
}

void tb_find_unused_parts(tb_contest *contest)
{
    find_unread_properties(contest, &contest->rules.items);
    find_unread_properties(contest, &contest->rules.scenes);
    warn_of_idle_cards(contest);
    tb_add_unread_params(&contest->model, &contest->rules.library);
}
