#include "games/contest/match.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

// The random streams of a match.
enum { POOL_STREAM, SEATING_STREAM, VALUES_STREAM, FIRST_ROUND_STREAM };

static const double least_lead = 1e-6; // scores closer than this are level

tb_match *tb_match_new(const tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena)
{
    tb_match *match = TB_NEW(arena, tb_match);
    match->rules = rules;
    match->context = tb_contest_context(rules, runtime, arena);
    match->inputs = TB_ARRAY(arena, double, TB_FIRST_MATCH_INPUT + 2 * rules->match_value_count);
    match->pool = TB_ARRAY(arena, uint16_t, rules->entrant_count);
    // Wishes are made and weighed a little past the end of the shelf.
    match->shelf = TB_ARRAY(arena, uint16_t, rules->stock.count + TB_MOST_GRADED_PLACES);
    match->scores = TB_ARRAY(arena, double, rules->shelf);
    match->stocked = TB_ARRAY(arena, int16_t, rules->shelf + TB_MOST_GRADED_PLACES);
    match->picks = TB_ARRAY(arena, tb_draft_pick, rules->shelf);
    for (int i = 0; i < rules->seats; i++) {
        match->seats[i].hand = TB_ARRAY(arena, uint16_t, TB_LARGEST_PILE);
        match->seats[i].card_worths = TB_ARRAY(arena, double, rules->hand);
    }
    return match;
}

static void seat_entrants(tb_match *match)
{
    const tb_contest_rules *rules = match->rules;
    uint64_t pool_random_key = tb_derive(match->random_key, POOL_STREAM),
             seating_random_key = tb_derive(match->random_key, SEATING_STREAM);
    for (int i = 0; i < rules->entrant_count; i++)
        match->pool[i] = (uint16_t)i;
    for (int i = rules->has_player; rules->draws_opponents && i < rules->seats; i++)
        tb_deal(match->pool, rules->entrant_count, i, tb_derive(pool_random_key, (uint64_t)i));
    uint16_t arrivals[TB_MOST_SEATS] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int i = 0; i < rules->seats; i++) {
        tb_seat *seat = &match->seats[i];
        seat->arrival =
            rules->has_fixed_seats ? i : tb_deal(arrivals, rules->seats, i, tb_derive(seating_random_key, i));
        seat->entrant = match->pool[seat->arrival];
        seat->character = rules->entrants[seat->entrant].character;
        seat->points = seat->total = 0;
    }
}

static void draw_match_values(tb_match *match)
{
    const tb_contest_rules *rules = match->rules;
    for (int i = 0; i < rules->match_value_count; i++) {
        const tb_match_value *value = &rules->match_values[rules->match_order[i]];
        tb_evaluate_program(&match->context, &value->expression.program, match->inputs,
                            tb_derive(tb_derive(match->random_key, VALUES_STREAM), value->random_key),
                            &match->inputs[TB_FIRST_MATCH_INPUT + 2 * rules->match_order[i]]);
    }
}

void tb_begin_match(tb_match *match, uint64_t seed, uint64_t trial, tb_error *error)
{
    match->context.error = error;
    match->random_key = tb_random_bits(tb_seed_key(seed, trial), (uint32_t)trial, 0);
    seat_entrants(match);
    draw_match_values(match);
}

static void play_hand(tb_match *match, tb_seat *seat)
{
    const tb_contest_rules *rules = match->rules;
    tb_pile deck = seat->character->deck;
    int held = seat->cards_held = rules->hand < deck.count ? rules->hand : deck.count;
    if (held == 0)
        return;
    memcpy(seat->hand, deck.kinds, (size_t)deck.count * sizeof *deck.kinds);
    double score = seat->score;
    for (int i = 0; i < held; i++) {
        int card = tb_deal(seat->hand, deck.count, i, tb_random_key_of_seat(seat, TB_HAND_STREAM, i));
        const tb_contest_expression *worth = &rules->cards[card].worth;
        seat->card_worths[i] = worth->table ? worth->table[tb_table_row(worth, match->round, match->scene)]
                                            : tb_expression_value(worth, &match->context, match->inputs,
                                                                  tb_random_key_of_seat(seat, TB_CARD_STREAM, i));
        score += seat->card_worths[i];
    }
    seat->score = score;
}

static void pay_ranks(tb_match *match)
{
    tb_seat *end = match->seats + match->rules->seats;
    for (tb_seat *seat = match->seats; seat < end; seat++) {
        int ahead = 0;
        for (const tb_seat *other = match->seats; other < end; other++)
            ahead += other->score - seat->score > least_lead;
        seat->rank = ahead + 1;
        seat->points += match->rules->rank_points[ahead];
        seat->total += seat->score;
    }
}

bool tb_play_round(tb_match *match, int round)
{
    const tb_contest_rules *rules = match->rules;
    uint64_t random_key = tb_derive(match->random_key, FIRST_ROUND_STREAM + (uint64_t)round);
    match->round = round;
    match->scene = tb_random_key_below(tb_derive(random_key, TB_SCENE_STREAM), rules->scenes.count);
    match->inputs[TB_ROUND_INPUT] = round + 1;
    match->inputs[TB_SCENE_INPUT] = match->scene;
    for (tb_seat *seat = match->seats; seat < TB_END(match->seats, rules->seats); seat++) {
        seat->random_key = tb_derive(random_key, TB_FIRST_SEAT_STREAM + (uint64_t)seat->arrival);
        seat->score = 0;
    }
    tb_lay_out_shelf(match, random_key);
    tb_take_picks(match);
    for (int i = 0; i < rules->seats; i++)
        play_hand(match, &match->seats[i]);
    pay_ranks(match);
    return tb_count_steps(&match->context, rules->stock.count + match->pick_count * rules->shelf +
                                               rules->seats * (rules->hand + rules->seats));
}

void tb_end_match(tb_match *match)
{
    int count = match->rules->seats, holders[TB_MOST_SEATS] = {0};
    tb_seat *seats = match->seats;
    double points[TB_MOST_SEATS]; // rounded, since being level on points must hold three ways for a tie-break to work
    for (int i = 0; i < count; i++)
        points[i] = match->rules->ranks_by_score ? 0 : rint(seats[i].points * (1 / least_lead));
    for (int i = 0; i < count; i++) {
        int ahead = 0;
        for (int other = 0; other < count; other++)
            ahead += (points[other] > points[i]) |
                     ((points[other] == points[i]) & (seats[other].total - seats[i].total > least_lead));
        seats[i].finish = (tb_placing){.rank = ahead + 1, .points = seats[i].points};
        holders[ahead]++;
    }
    for (int i = 0; i < count; i++)
        seats[i].finish.sharing = holders[seats[i].finish.rank - 1];
}
