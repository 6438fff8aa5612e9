// Reading the characters, and which of them sit at the table.
#include "games/contest/rules.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_CHARACTERS = 256 };

typedef struct entrant_reader {
    tb_contest_rules *rules;
    tb_texts cards, characters; // their names, numbered in order
} entrant_reader;

static int find_name(const tb_texts *names, const char *name, const char *noun, tb_field field)
{
    int found = tb_find_text(names, name);
    if (found < 0)
        tb_fail_unknown(field.error, field.path, noun, name, names->texts, names->count);
    return found;
}

static tb_pile read_deck(const entrant_reader *reader, tb_field deck)
{
    tb_pile pile = {0};
    int count = tb_read_named(deck, TB_LARGEST_PILE);
    const int *order = tb_sorted_members(deck);
    for (int i = 0; i < count && !tb_failed(deck.error); i++) {
        tb_field copies = tb_item(deck, order[i]);
        tb_add_to_pile(&pile, find_name(&reader->cards, deck.value->keys[order[i]], TB_PHRASE("card"), copies), copies,
                       0);
    }
    return pile;
}

static bool says(tb_field field, const char *word)
{
    return tb_field_is(field, TB_TEXT) && strcmp(field.value->text, word) == 0;
}

// To take the top item is to like them all the same.
static const tb_formula *read_taste(tb_field prefers)
{
    if (!prefers.value || says(prefers, "first"))
        return tb_parse_formula(prefers.value ? "0" : "score", prefers.path, prefers.arena, prefers.error);
    return says(prefers, "random") ? NULL : tb_read_formula(prefers);
}

static tb_character *read_character(entrant_reader *reader, tb_field field, const char *name)
{
    static const char *const fields[] = {"name", "description", "prefers", "mistakes", "deck", NULL};
    tb_character *character = &reader->rules->characters[reader->rules->character_count++];
    *character = (tb_character){.name = name, .field = field};
    if (!tb_require(field, TB_PHRASE("an object such as {\"prefers\": \"score\"}")) || !tb_read_object(field, fields))
        return character;
    tb_read_text(tb_member(field, "name"), NULL);
    tb_read_text(tb_member(field, "description"), NULL);
    character->prefers.formula = read_taste(tb_member(field, "prefers"));
    character->mistakes = tb_read_number(tb_member(field, "mistakes"), 0, 1, 0);
    character->deck = read_deck(reader, tb_member(field, "deck"));
    return character;
}

static void read_characters(entrant_reader *reader, tb_field characters)
{
    int count = tb_read_named(characters, MOST_CHARACTERS);
    reader->rules->characters = TB_ARRAY(characters.arena, tb_character, count + 1);
    const int *order = tb_sorted_members(characters);
    for (int i = 0; i < count && !tb_failed(characters.error); i++) {
        const char *name = characters.value->keys[order[i]];
        tb_text_number(&reader->characters, name);
        read_character(reader, tb_item(characters, order[i]), name);
    }
}

static tb_character *read_named(const entrant_reader *reader, tb_field field)
{
    const char *name = tb_require(field, TB_PHRASE("a character's name")) ? tb_read_text(field, NULL) : NULL;
    int found = name ? find_name(&reader->characters, name, TB_PHRASE("character"), field) : -1;
    return found < 0 ? NULL : &reader->rules->characters[found];
}

static bool is_entered(const tb_contest_rules *rules, const char *name)
{
    for (int i = 0; i < rules->entrant_count; i++)
        if (strcmp(rules->entrants[i].name, name) == 0)
            return true;
    return false;
}

static void enter(tb_contest_rules *rules, tb_character *character, const char *name)
{
    *TB_PUSH(rules->scenario.arena, rules->entrants, rules->entrant_count) = (tb_entrant){name, character};
    character->is_in_play = true;
    for (int i = 0; rules->hand > 0 && i < character->deck.count; i++)
        rules->cards[character->deck.kinds[i]].is_in_play = true;
}

static void read_player(entrant_reader *reader, tb_field player)
{
    if (!player.value)
        return;
    tb_character *character =
        tb_field_is(player, TB_TEXT) ? read_named(reader, player) : read_character(reader, player, "player");
    reader->rules->has_player = true;
    if (!tb_failed(player.error))
        enter(reader->rules, character, tb_read_text(tb_member(player, "name"), "player"));
}

// A second copy is "rose 2", with a line of its own, so that every rate stays a share of matches.
static void enter_opponent(const entrant_reader *reader, tb_field field)
{
    tb_contest_rules *rules = reader->rules;
    tb_character *character = read_named(reader, field);
    if (!character)
        return;
    for (int i = rules->has_player; rules->draws_opponents && i < rules->entrant_count; i++)
        if (rules->entrants[i].character == character)
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is in the pool twice, and those drawn are distinct; list each once", character->name);
    const char *name = character->name;
    for (int copy = 2; is_entered(rules, name) || (copy > 2 && tb_find_text(&reader->characters, name) >= 0); copy++)
        name = tb_format(field.arena, "%s %d", tb_shortened(field.arena, character->name), copy);
    enter(rules, character, name);
}

static int read_list(const entrant_reader *reader, tb_field list)
{
    int count = tb_read_count(list, TB_LIST, MOST_CHARACTERS);
    for (int i = 0; i < count && !tb_failed(list.error); i++)
        enter_opponent(reader, tb_item(list, i));
    return count;
}

static int read_pool(const entrant_reader *reader, tb_field opponents)
{
    static const char *const fields[] = {"from", "count", NULL};
    tb_field from = tb_member(opponents, "from"), count = tb_member(opponents, "count");
    if (!tb_read_object(opponents, fields) || !tb_require(from, TB_PHRASE("a list of characters' names")) ||
        !tb_require(count, TB_PHRASE("how many to draw for each match")))
        return 0;
    int pool = read_list(reader, from), drawn = (int)tb_read_whole(count, 1, TB_MOST_SEATS, 0);
    if (drawn > pool)
        tb_fail(count.error, "invalid_value", count.path,
                "%d distinct opponents cannot be drawn from a pool of %d; lower 'count' or add to 'from'", drawn, pool);
    return drawn;
}

static void read_opponents(const entrant_reader *reader, tb_field opponents)
{
    tb_contest_rules *rules = reader->rules;
    rules->draws_opponents = tb_field_is(opponents, TB_OBJECT);
    if (!rules->draws_opponents && !tb_field_is(opponents, TB_LIST))
        tb_field_fail(opponents, TB_PHRASE("a list of characters' names, or {\"from\": [...], \"count\": 3}"));
    int seats = rules->has_player + (rules->draws_opponents ? read_pool : read_list)(reader, opponents);
    if (seats < TB_FEWEST_SEATS || seats > TB_MOST_SEATS)
        tb_fail(opponents.error, "invalid_value", opponents.path,
                "a table has %d to %d seats, the player's included, and this one has %d", TB_FEWEST_SEATS,
                TB_MOST_SEATS, seats);
    else
        rules->seats = seats;
}

void tb_read_entrants(tb_contest_rules *rules, tb_field scenario)
{
    entrant_reader reader = {rules, {.arena = scenario.arena}, {.arena = scenario.arena}};
    for (int i = 0; i < rules->card_count; i++)
        tb_text_number(&reader.cards, rules->cards[i].name);
    read_characters(&reader, tb_member(scenario, "characters"));
    if (!tb_failed(scenario.error))
        read_player(&reader, tb_member(scenario, "player"));
    if (!tb_failed(scenario.error))
        read_opponents(&reader, tb_member(scenario, "opponents"));
}
