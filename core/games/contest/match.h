// One match, played round by round. The sampler and the replay take the same steps, and the replay reads what each
// left.
//
// A draw is named by the trial, the round, whose it is and what it is for. So a change to one deck or taste leaves
// the scenes, the shelves and everybody else's draws where they were.
#ifndef TB_GAMES_CONTEST_MATCH_H
#define TB_GAMES_CONTEST_MATCH_H

#include "games/contest/rules.h"

// The random streams of a round, and those of a seat within it.
enum { TB_SCENE_STREAM, TB_SHELF_STREAM, TB_SCORE_STREAM, TB_FIRST_SEAT_STREAM };
typedef enum tb_seat_stream {
    TB_MISTAKE_STREAM,
    TB_PICK_STREAM,
    TB_TASTE_STREAM,
    TB_HAND_STREAM,
    TB_CARD_STREAM,
    TB_SEAT_STREAMS,
} tb_seat_stream;

typedef struct tb_seat {
    int entrant;
    int arrival; // 0 for the player, then the opponents as listed or drawn; this, and not the seat, keys its draws
    const tb_character *character;
    double points, total;
    tb_placing finish; // once the match has ended

    // Of the last round.
    uint64_t random_key;
    double score;
    int rank, cards_held;
    uint16_t *hand;
    double *card_worths;
    int16_t wishes[TB_MOST_GRADED_PLACES]; // for each place on the shelf, if the taste has grades: higher is better
} tb_seat;

typedef struct tb_draft_pick {
    int seat, place;
    bool is_mistake;
} tb_draft_pick;

typedef struct tb_match {
    const tb_contest_rules *rules;
    tb_evaluation_context context;
    double *inputs;
    uint64_t random_key;
    tb_seat seats[TB_MOST_SEATS];
    uint16_t *pool; // the opponents that may be drawn

    // Of the last round, which counts from 0.
    int round, scene, pick_count;
    uint16_t *shelf;
    double *scores;
    int16_t *stocked; // for each place: all ones until its item is taken, then 0
    tb_draft_pick *picks;
} tb_match;

tb_match *tb_match_new(const tb_contest_rules *rules, const tb_runtime *runtime, tb_arena *arena);

// A failure in any step is kept in the error, and makes the next tb_play_round false.
void tb_begin_match(tb_match *match, uint64_t seed, uint64_t trial, tb_error *error);
bool tb_play_round(tb_match *match, int round);
void tb_end_match(tb_match *match);

// The parts of a round.
void tb_lay_out_shelf(tb_match *match, uint64_t random_key);
void tb_take_picks(tb_match *match);

static inline uint64_t tb_random_key_of_seat(const tb_seat *seat, tb_seat_stream purpose, int occasion)
{
    return tb_derive(seat->random_key, (uint64_t)occasion * TB_SEAT_STREAMS + purpose);
}

// A step of Fisher and Yates's shuffle: brings one of those from `place` on to that place.
static inline int tb_deal(uint16_t *pile, int count, int place, uint64_t random_key)
{
    int from = place + tb_random_key_below(random_key, count - place);
    uint16_t dealt = pile[from];
    pile[from] = pile[place];
    pile[place] = dealt;
    return dealt;
}

#endif
