// Laying out the shelf, and each seat's picks from it.
#include "games/contest/match.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

// Places are weighed eight at a time, which is one vector on every processor.
enum { LANES = 8 };
typedef int16_t places __attribute__((vector_size(LANES * sizeof(int16_t)), may_alias, aligned(2)));

static inline double run_for_item(tb_match *match, const tb_contest_expression *expression, int place,
                                  uint64_t random_key)
{
    if (expression->table)
        return expression->table[tb_table_row(expression, match->round, match->scene) + match->shelf[place]];
    match->inputs[TB_ITEM_INPUT] = match->shelf[place];
    match->inputs[TB_SCORE_INPUT] = match->scores[place];
    return tb_expression_value(expression, &match->context, match->inputs, tb_derive(random_key, (uint64_t)place));
}

static void score_shelf(tb_match *match, uint64_t random_key)
{
    const tb_contest_expression *score = &match->rules->score;
    const double *row = score->table ? score->table + tb_table_row(score, match->round, match->scene) : NULL;
    for (int place = 0, count = match->rules->shelf; place < count; place++)
        match->scores[place] = row ? row[match->shelf[place]] : run_for_item(match, score, place, random_key);
}

// The place is counted down in the low bits, so that of two equal grades the top-most is the higher wish.
static void make_wishes(const tb_match *match, tb_seat *seat)
{
    const tb_contest_expression *taste = &seat->character->prefers;
    const int16_t *grades = taste->grades + tb_table_row(taste, match->round, match->scene);
    places countdown = TB_MOST_GRADED_PLACES - 1 - (places){0, 1, 2, 3, 4, 5, 6, 7}, *wishes = (places *)seat->wishes;
    for (const uint16_t *item = match->shelf, *end = item + match->rules->shelf; item < end; item += LANES) {
        *wishes++ = countdown + (places){grades[item[0]], grades[item[1]], grades[item[2]], grades[item[3]],
                                         grades[item[4]], grades[item[5]], grades[item[6]], grades[item[7]]};
        countdown -= LANES;
    }
}

void tb_lay_out_shelf(tb_match *match, uint64_t random_key)
{
    const tb_contest_rules *rules = match->rules;
    int count = rules->shelf, stock = rules->stock.count;
    if (count == 0)
        return;
    uint64_t shelf_random_key = tb_derive(random_key, TB_SHELF_STREAM),
             score_random_key = tb_derive(random_key, TB_SCORE_STREAM);
    memcpy(match->shelf, rules->stock.kinds, (size_t)stock * sizeof *match->shelf);
    memset(match->stocked, -1, (size_t)count * sizeof *match->stocked);
    for (int place = 0; place < count; place++)
        tb_deal(match->shelf, stock, place, tb_derive(shelf_random_key, (uint64_t)place));
    score_shelf(match, score_random_key);
    for (tb_seat *seat = match->seats; seat < TB_END(match->seats, rules->seats); seat++)
        if (seat->character->prefers.grades)
            make_wishes(match, seat);
}

static inline places higher(places x, places y)
{
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = (int16_t)(x[lane] > y[lane] ? x[lane] : y[lane]);
    return x;
}

// The best wish is spread over all lanes and struck off there, so the next pick need not wait for this one's place.
static int take_by_wishes(tb_match *match, const tb_seat *seat)
{
    const places *wishes = (const places *)seat->wishes;
    places *stocked = (places *)match->stocked, best = wishes[0] & stocked[0];
    int count = (match->rules->shelf + LANES - 1) / LANES;
    for (int i = 1; i < count; i++)
        best = higher(best, wishes[i] & stocked[i]);
    best = higher(best, __builtin_shufflevector(best, best, 4, 5, 6, 7, 0, 1, 2, 3));
    best = higher(best, __builtin_shufflevector(best, best, 2, 3, 0, 1, 6, 7, 4, 5));
    best = higher(best, __builtin_shufflevector(best, best, 1, 0, 3, 2, 5, 4, 7, 6));
    for (int i = 0; i < count; i++)
        stocked[i] &= wishes[i] != best;
    return ~best[0] & (TB_MOST_GRADED_PLACES - 1);
}

static int pick_by_taste(tb_match *match, const tb_seat *seat, uint64_t random_key)
{
    int best = 0;
    double highest = -INFINITY;
    for (int place = 0; place < match->rules->shelf; place++) {
        if (!match->stocked[place])
            continue;
        double liking = tb_liking(run_for_item(match, &seat->character->prefers, place, random_key));
        best = liking > highest ? place : best;
        highest = liking > highest ? liking : highest;
    }
    tb_count_steps(&match->context, match->rules->shelf);
    return best;
}

// Counts the places that come before the chosen item, which takes no branch that chance decides.
static int pick_at_random(const tb_match *match, int left, uint64_t random_key)
{
    int passed = tb_random_key_below(random_key, left), chosen = 0;
    for (int place = 0; place < match->rules->shelf; place++) {
        passed += match->stocked[place];
        chosen += passed >= 0;
    }
    return chosen;
}

// Writes all the lanes around the place, since a vector read of one narrow write has to wait for it to land.
static int empty_place(tb_match *match, int place)
{
    ((places *)match->stocked)[place / LANES] &= (places){0, 1, 2, 3, 4, 5, 6, 7} != (int16_t)(place % LANES);
    return place;
}

static tb_draft_pick take(tb_match *match, int index, int turn, int left)
{
    const tb_seat *seat = &match->seats[index];
    const tb_character *character = seat->character;
    tb_draft_pick pick = {.seat = index};
    pick.is_mistake =
        character->mistakes > 0 &&
        tb_random_key_fraction(tb_random_key_of_seat(seat, TB_MISTAKE_STREAM, turn)) < character->mistakes;
    if (pick.is_mistake || !character->prefers.formula)
        pick.place = empty_place(match, pick_at_random(match, left, tb_random_key_of_seat(seat, TB_PICK_STREAM, turn)));
    else if (character->prefers.grades)
        pick.place = take_by_wishes(match, seat);
    else
        pick.place = empty_place(match, pick_by_taste(match, seat, tb_random_key_of_seat(seat, TB_TASTE_STREAM, turn)));
    return pick;
}

void tb_take_picks(tb_match *match)
{
    const tb_contest_rules *rules = match->rules;
    int seats = rules->seats, seat = match->round % seats, taken = 0;
    for (int turn = 0; turn < rules->picks && taken < rules->shelf && !match->context.error->code[0]; turn++) {
        for (int i = 0; i < seats && taken < rules->shelf; i++) {
            tb_draft_pick pick = take(match, seat, turn, rules->shelf - taken);
            match->picks[taken++] = pick;
            match->seats[seat].score += match->scores[pick.place];
            seat = seat + 1 < seats ? seat + 1 : 0;
        }
    }
    match->pick_count = taken;
}
