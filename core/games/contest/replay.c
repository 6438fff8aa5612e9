// One match told pick by pick.
#include "games/contest/contest.h"

#include "base/memory.h"
#include "base/text.h"
#include "games/contest/match.h"
#include "math/statistics.h"

enum { LONGEST_LOG = 20000, MOST_ITEMS_LISTED = 32 };

typedef struct teller {
    const tb_match *match;
    tb_arena *arena;
    tb_value *log;
    int turn;
    bool is_truncated;
} teller;

static const char *name_at(const teller *story, int seat)
{
    return tb_shortened(story->arena, story->match->rules->entrants[story->match->seats[seat].entrant].name);
}

static bool has_room(teller *story)
{
    story->is_truncated |= story->log->count >= LONGEST_LOG;
    return !story->is_truncated;
}

// `seat` is -1 for an entry about nobody.
static tb_value *tell(teller *story, const char *event, int seat, const char *text)
{
    tb_arena *arena = story->arena;
    tb_value *entry = tb_object(arena);
    tb_put(arena, entry, "turn", tb_number(arena, story->turn));
    tb_put(arena, entry, "event", tb_text(arena, event));
    tb_put(arena, entry, "text", tb_text(arena, text));
    if (seat >= 0)
        tb_put(arena, entry, "unit", tb_text(arena, name_at(story, seat)));
    if (has_room(story))
        tb_append(arena, story->log, entry);
    return entry;
}

static void put_number(const teller *story, tb_value *entry, const char *key, double number)
{
    tb_put(story->arena, entry, key, tb_number(story->arena, tb_round_digits(number)));
}

static const char *ordinal(int rank)
{
    static const char *const words[TB_MOST_SEATS] = {TB_PHRASE("1st"), TB_PHRASE("2nd"), TB_PHRASE("3rd"),
                                                     TB_PHRASE("4th"), TB_PHRASE("5th"), TB_PHRASE("6th"),
                                                     TB_PHRASE("7th"), TB_PHRASE("8th")};
    return words[rank - 1];
}

static void tell_start(teller *story)
{
    const tb_contest_rules *rules = story->match->rules;
    tb_arena *arena = story->arena;
    for (int seat = 0; seat < rules->seats; seat++)
        tell(story, "seat", seat, tb_message(arena, "%s takes seat %d.", name_at(story, seat), seat + 1));
    for (int i = 0; i < rules->match_value_count; i++) {
        const double *inputs = &story->match->inputs[TB_FIRST_MATCH_INPUT + 2 * i];
        const char *value = inputs[1] != 0 ? tb_shortened(arena, rules->library.texts.texts[(int)inputs[0]])
                                           : tb_format(arena, "%.12g", inputs[0]);
        tell(story, "match", -1,
             tb_message(arena, "match.%s is %s.", tb_shortened(arena, rules->match_values[i].name), value));
    }
}

static void tell_shelf(teller *story)
{
    const tb_match *match = story->match;
    const tb_contest_rules *rules = match->rules;
    tb_arena *scratch = tb_arena_new();
    const char *text = "";
    for (int place = 0; place < rules->shelf && place < MOST_ITEMS_LISTED; place++)
        text = tb_format(scratch, "%s%s%s (%.12g)", text, place ? ", " : "", rules->items.labels[match->shelf[place]],
                         match->scores[place]);
    if (rules->shelf > MOST_ITEMS_LISTED)
        text = tb_message(scratch, "%s and %d more", text, rules->shelf - MOST_ITEMS_LISTED);
    tell(story, "shelf", -1, tb_message(scratch, "On the shelf, from the top: %s.", text));
    tb_arena_free(scratch);
}

static void tell_pick(teller *story, tb_draft_pick pick)
{
    const tb_match *match = story->match;
    const char *item = match->rules->items.labels[match->shelf[pick.place]];
    tb_value *entry =
        tell(story, "pick", pick.seat,
             tb_message(story->arena, pick.is_mistake ? "%s takes %s at random, for %.12g." : "%s takes %s, for %.12g.",
                        name_at(story, pick.seat), item, match->scores[pick.place]));
    tb_put(story->arena, entry, "item", tb_text(story->arena, item));
    put_number(story, entry, "amount", match->scores[pick.place]);
    if (pick.is_mistake)
        tb_put(story->arena, entry, "mistake", tb_boolean(true));
}

static void tell_hand(teller *story, int index)
{
    const tb_seat *seat = &story->match->seats[index];
    for (int i = 0; i < seat->cards_held && has_room(story); i++) {
        const char *card = tb_shortened(story->arena, story->match->rules->cards[seat->hand[i]].name);
        tb_value *entry = tell(
            story, "card", index,
            tb_message(story->arena, "%s draws %s, for %.12g.", name_at(story, index), card, seat->card_worths[i]));
        tb_put(story->arena, entry, "card", tb_text(story->arena, card));
        put_number(story, entry, "amount", seat->card_worths[i]);
    }
}

static void tell_rank(teller *story, int index)
{
    const tb_seat *seat = &story->match->seats[index];
    double points = story->match->rules->rank_points[seat->rank - 1];
    tb_value *entry = tell(story, "rank", index,
                           tb_message(story->arena, "%s scores %.12g, comes %s and earns %.12g.", name_at(story, index),
                                      seat->score, ordinal(seat->rank), points));
    put_number(story, entry, "amount", seat->score);
    put_number(story, entry, "rank", seat->rank);
    put_number(story, entry, "points", points);
}

static void tell_round(teller *story)
{
    const tb_match *match = story->match;
    const tb_contest_rules *rules = match->rules;
    story->turn = match->round + 1;
    if (rules->scenes.count)
        tell(story, "scene", -1, tb_message(story->arena, "The scene is %s.", rules->scenes.labels[match->scene]));
    if (rules->shelf)
        tell_shelf(story);
    for (int i = 0; i < match->pick_count && has_room(story); i++)
        tell_pick(story, match->picks[i]);
    for (int seat = 0; seat < rules->seats; seat++)
        tell_hand(story, seat);
    for (int seat = 0; seat < rules->seats; seat++)
        tell_rank(story, seat);
}

static const tb_value *tell_finish(teller *story, int index)
{
    const tb_seat *seat = &story->match->seats[index];
    tell(story, "end", index,
         tb_message(story->arena,
                    seat->finish.sharing > 1 ? "%s finishes joint %s: points %.12g, total score %.12g."
                                             : "%s finishes %s: points %.12g, total score %.12g.",
                    name_at(story, index), ordinal(seat->finish.rank), seat->points, seat->total));
    tb_value *entry = tb_object(story->arena);
    put_number(story, entry, "rank", seat->finish.rank);
    tb_put(story->arena, entry, "name", tb_text(story->arena, name_at(story, index)));
    put_number(story, entry, "seat", index + 1);
    put_number(story, entry, "points", seat->points);
    put_number(story, entry, "score", seat->total);
    return entry;
}

static const tb_value *tell_end(teller *story)
{
    int seats = story->match->rules->seats;
    tb_value *standings = tb_list(story->arena);
    for (int rank = 1; rank <= seats; rank++)
        for (int seat = 0; seat < seats; seat++)
            if (story->match->seats[seat].finish.rank == rank)
                tb_append(story->arena, standings, tell_finish(story, seat));
    return standings;
}

// It follows win_rate, so a shared first place is a win, a loss or a draw as `ties` says.
static const char *outcome_of(const tb_match *match)
{
    for (int i = 0; match->rules->has_player && i < match->rules->seats; i++) {
        double won = tb_finish_value(match->seats[i].finish, match->rules->ties);
        if (match->seats[i].entrant == 0)
            return won == 1 ? "win" : won == 0 ? "loss" : "draw";
    }
    return "finished";
}

bool tb_replay_contest(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                       const tb_report *report, tb_error *error)
{
    const tb_contest_rules *rules = &((const tb_contest *)model)->rules;
    tb_arena *arena = report->arena;
    tb_match *match = tb_match_new(rules, runtime, arena);
    teller story = {.match = match, arena, tb_list(arena)};
    tb_begin_match(match, seed, trial, error);
    if (tb_failed(error))
        return false;
    tell_start(&story);
    for (int round = 0; round < rules->rounds; round++) {
        if (!tb_play_round(match, round))
            return false;
        if (has_room(&story))
            tell_round(&story);
    }
    tb_end_match(match);
    tb_put(arena, report->fields, "outcome", tb_text(arena, outcome_of(match)));
    tb_put(arena, report->fields, "turns", tb_number(arena, rules->rounds));
    tb_put(arena, report->fields, "standings", tell_end(&story));
    tb_put(arena, report->fields, "log", story.log);
    tb_put(arena, report->fields, "truncated", tb_boolean(story.is_truncated));
    return true;
}
