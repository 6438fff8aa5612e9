// Reading a contest's own fields.
#include "games/contest/rules.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_CARDS = 1024, MOST_MATCH_VALUES = 64 };
static const double most_points = 1e6; // a whole match's then still add up to within 1e-6

void tb_add_to_pile(tb_pile *pile, int kind, tb_field copies, int fallback)
{
    int count = (int)tb_read_whole(copies, 0, TB_LARGEST_PILE, fallback);
    if (pile->count + count > TB_LARGEST_PILE)
        tb_fail(copies.error, "limit_exceeded", copies.path,
                "this makes %d to shuffle, and the most is %d; give fewer copies", pile->count + count,
                TB_LARGEST_PILE);
    for (int i = 0; i < count && !tb_failed(copies.error); i++)
        *TB_PUSH(copies.arena, pile->kinds, pile->count) = (uint16_t)kind;
}

static tb_contest_expression read_expression(tb_field field, const char *wanted)
{
    return (tb_contest_expression){
        .formula = !tb_failed(field.error) && tb_require(field, wanted) ? tb_read_formula(field) : NULL};
}

static void read_cards(tb_contest_rules *rules, tb_field cards)
{
    rules->card_count = tb_read_named(cards, MOST_CARDS);
    rules->cards = TB_ARRAY(cards.arena, tb_card, rules->card_count);
    const int *order = tb_sorted_members(cards);
    for (int i = 0; i < rules->card_count; i++) {
        tb_field card = tb_item(cards, order[i]);
        rules->cards[i] =
            (tb_card){cards.value->keys[order[i]], card,
                      .worth = read_expression(card, TB_PHRASE("a formula for what the card adds to the score"))};
    }
}

static void read_match_values(tb_contest_rules *rules, tb_field match)
{
    rules->match_value_count = tb_read_named(match, MOST_MATCH_VALUES);
    rules->match_values = TB_ARRAY(match.arena, tb_match_value, rules->match_value_count);
    const int *order = tb_sorted_members(match);
    for (int i = 0; i < rules->match_value_count; i++) {
        const char *name = match.value->keys[order[i]];
        rules->match_values[i] =
            (tb_match_value){name, tb_hash_text(0, name),
                             .expression = read_expression(tb_item(match, order[i]), TB_PHRASE("a formula"))};
    }
}

// The list may be longer than the table, so that one list serves tiers of different sizes.
static void read_rank_points(tb_contest_rules *rules, tb_field points)
{
    for (int rank = 0; !points.value && rank < rules->seats; rank++)
        rules->rank_points[rank] = rules->seats - 1 - rank;
    int count = tb_read_count(points, TB_LIST, TB_MOST_SEATS);
    for (int rank = 0; rank < count; rank++)
        if (tb_require(tb_item(points, rank), TB_PHRASE("a number")))
            rules->rank_points[rank] = tb_read_number(tb_item(points, rank), -most_points, most_points, 0);
}

static void read_settings(tb_contest_rules *rules, tb_field scenario)
{
    static const char *const seatings[] = {"shuffled", "fixed", NULL};
    static const char *const rankings[] = {"points", "score", NULL};
    rules->rounds = (int)tb_read_whole(tb_member(scenario, "rounds"), 1, TB_MOST_ROUNDS, 1);
    rules->shelf = (int)tb_read_whole(tb_member(scenario, "shelf"), 1, TB_LARGEST_PILE, TB_LARGEST_PILE);
    rules->picks = (int)tb_read_whole(tb_member(scenario, "picks"), 0, TB_LARGEST_PILE, 1);
    rules->hand = (int)tb_read_whole(tb_member(scenario, "hand"), 0, TB_LARGEST_PILE, 0);
    rules->has_fixed_seats = tb_read_choice(tb_member(scenario, "seating"), seatings, 0) == 1;
    rules->ranks_by_score = tb_read_choice(tb_member(scenario, "rank_by"), rankings, 0) == 1;
    rules->ties = (tb_standing_part)tb_read_choice(tb_member(scenario, "ties"), tb_tie_names, TB_SOLE_FIRST);
}

static void require_hand_for_decks(const tb_contest_rules *rules, tb_field hand)
{
    for (int i = 0; i < rules->entrant_count && !tb_failed(hand.error); i++)
        if (!hand.value && rules->entrants[i].character->deck.count > 0)
            tb_fail(hand.error, "missing_field", hand.path,
                    "there are decks, but no cards would be drawn; give 'hand', the cards drawn each round, or 0 to "
                    "play without them");
}

void tb_read_contest(tb_contest_rules *rules, tb_field scenario)
{
    static const char *const fields[] = {TB_SCENARIO_FIELDS, "rounds",    "shelf", "picks",   "hand",
                                         "rank_points",      "rank_by",   "ties",  "seating", "items",
                                         "scenes",           "score",     "cards", "match",   "characters",
                                         "player",           "opponents", NULL};
    rules->scenario = scenario;
    if (!tb_read_object(scenario, fields))
        return;
    tb_read_library(&rules->library, scenario, NULL);
    read_settings(rules, scenario);
    tb_read_catalogues(rules, scenario);
    rules->shelf = rules->shelf < rules->stock.count ? rules->shelf : rules->stock.count;
    if (rules->items.count || tb_member(scenario, "score").value)
        rules->score = read_expression(tb_member(scenario, "score"),
                                       TB_PHRASE("a formula for an item's score, such as item.quality"));
    read_cards(rules, tb_member(scenario, "cards"));
    read_match_values(rules, tb_member(scenario, "match"));
    if (!tb_failed(scenario.error))
        tb_read_entrants(rules, scenario);
    require_hand_for_decks(rules, tb_member(scenario, "hand"));
    read_rank_points(rules, tb_member(scenario, "rank_points"));
}
