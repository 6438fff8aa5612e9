// A slow twin of the contest, which shares no code with it. It follows every order of the items, every mistake and
// every hand of a small game, so its figures are exact, and the sampled ones must agree with them.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

enum { SEATS = 3, ITEMS = 5, SCENES = 2, ROUNDS = 2, DECK = 3, SCORES = 32, TRIALS = 60000 };
typedef enum taste { SCORE, RED, FIRST, RANDOM, LUCKY } taste;

static const char *const taste_formulas[] = {"score", "item.red", "first", "random", "item.red == match.lucky"};

typedef struct game {
    int shelf, picks, hand;
    int quality[ITEMS], red[ITEMS], rank_points[SEATS], stars[SEATS]; // a deck is so many stars, and blanks
    taste tastes[SEATS];
    double mistakes[SEATS];
    bool is_shuffled, by_score;
} game;

// The chance of each three scores.
typedef double round_odds[SCORES][SCORES][SCORES];

typedef struct situation {
    const game *game;
    int who[SEATS], lucky, round, scene, order[ITEMS];
    double (*odds)[SCORES][SCORES];
} situation;

typedef struct progress {
    int scores[SEATS];
    bool taken[ITEMS];
} progress;

typedef struct figures {
    double sole, shared, split, rank, points;
} figures;

static int score_of(const situation *now, int item)
{
    return now->game->quality[item] + (now->game->red[item] == now->scene ? now->round : 0);
}

static int liking_of(const situation *now, taste likes, int item)
{
    int red = now->game->red[item];
    return likes == SCORE ? score_of(now, item) : likes == RED ? red : likes == LUCKY && red == now->lucky;
}

static void draw_cards(const situation *now, progress at, int seat, int drawn, int stars_drawn, double chance)
{
    if (chance == 0)
        return;
    if (seat == SEATS) {
        now->odds[at.scores[0]][at.scores[1]][at.scores[2]] += chance;
    } else if (drawn == now->game->hand) {
        draw_cards(now, at, seat + 1, 0, 0, chance);
    } else {
        double star = (double)(now->game->stars[now->who[seat]] - stars_drawn) / (DECK - drawn);
        draw_cards(now, at, seat, drawn + 1, stars_drawn, chance * (1 - star));
        at.scores[seat] += 1 + now->scene;
        draw_cards(now, at, seat, drawn + 1, stars_drawn + 1, chance * star);
    }
}

static void pick(const situation *now, progress at, int made, double chance)
{
    const game *rules = now->game;
    if (made == rules->shelf || made == rules->picks * SEATS) {
        draw_cards(now, at, 0, 0, 0, chance);
        return;
    }
    int seat = (now->round - 1 + made) % SEATS, best = -1;
    taste likes = rules->tastes[now->who[seat]];
    for (int i = rules->shelf - 1; i >= 0; i--)
        if (!at.taken[i] &&
            (best < 0 || liking_of(now, likes, now->order[i]) >= liking_of(now, likes, now->order[best])))
            best = i;
    double careless = likes == RANDOM ? 1 : rules->mistakes[now->who[seat]];
    for (int i = 0; i < rules->shelf; i++) {
        double share = careless / (rules->shelf - made) + (i == best ? 1 - careless : 0);
        if (at.taken[i] || share == 0)
            continue;
        progress next = at;
        next.taken[i] = true;
        next.scores[seat] += score_of(now, now->order[i]);
        pick(now, next, made + 1, chance * share);
    }
}

static void lay_out(situation *now, int laid, unsigned used, double chance)
{
    if (laid == now->game->shelf)
        pick(now, (progress){0}, 0, chance);
    for (int item = 0; laid < now->game->shelf && item < ITEMS; item++) {
        now->order[laid] = item;
        if (!(used >> item & 1))
            lay_out(now, laid + 1, used | 1U << item, chance / (ITEMS - laid));
    }
}

static int count_above(const int *values, int seat)
{
    return (values[0] > values[seat]) + (values[1] > values[seat]) + (values[2] > values[seat]);
}

static void add_finish(figures *to, int rank, int firsts, int points, double chance)
{
    to->sole += chance * (rank == 1 && firsts == 1);
    to->shared += chance * (rank == 1);
    to->split += rank == 1 ? chance / firsts : 0;
    to->rank += chance * rank;
    to->points += chance * points;
}

// `found` has the characters, then the seats.
static void end_match(const situation *now, const int *first, const int *second, double chance, figures *found)
{
    int points[SEATS], merit[SEATS], firsts = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        points[seat] =
            now->game->rank_points[count_above(first, seat)] + now->game->rank_points[count_above(second, seat)];
        merit[seat] = (now->game->by_score ? 0 : 1000 * points[seat]) + first[seat] + second[seat];
    }
    for (int seat = 0; seat < SEATS; seat++)
        firsts += count_above(merit, seat) == 0;
    for (int seat = 0; seat < SEATS; seat++) {
        add_finish(&found[now->who[seat]], 1 + count_above(merit, seat), firsts, points[seat], chance);
        add_finish(&found[SEATS + seat], 1 + count_above(merit, seat), firsts, points[seat], chance);
    }
}

typedef struct round_result {
    int scores[SEATS];
    double chance;
} round_result;

static int list_results(situation *now, int round, round_result *results)
{
    static round_odds odds;
    memset(odds, 0, sizeof odds);
    now->odds = odds;
    now->round = round;
    for (now->scene = 0; now->scene < SCENES; now->scene++)
        lay_out(now, 0, 0, 1.0 / SCENES);
    int count = 0;
    for (int i = 0; i < SCORES * SCORES * SCORES; i++) {
        int x = i / SCORES / SCORES, y = i / SCORES % SCORES, z = i % SCORES;
        if (odds[x][y][z] > 0)
            results[count++] = (round_result){{x, y, z}, odds[x][y][z]};
    }
    return count;
}

static void solve(const game *rules, figures *found)
{
    static const int seatings[][SEATS] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static round_result results[ROUNDS][SCORES * SCORES * SCORES];
    int ways = 2 * (rules->is_shuffled ? 6 : 1);
    for (int way = 0; way < ways; way++) {
        situation now = {.game = rules, .lucky = way % 2};
        memcpy(now.who, seatings[way / 2], sizeof now.who);
        int firsts = list_results(&now, 1, results[0]), seconds = list_results(&now, 2, results[1]);
        for (const round_result *one = results[0]; one < results[0] + firsts; one++)
            for (const round_result *two = results[1]; two < results[1] + seconds; two++)
                end_match(&now, one->scores, two->scores, one->chance * two->chance / ways, found);
    }
}

static int below(uint64_t *seed, int count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(*seed >> 33) % count;
}

static game make_game(uint64_t *seed)
{
    game made = {.shelf = 2 + below(seed, 4)};
    made.picks = 1 + below(seed, 2);
    made.hand = below(seed, 3);
    made.is_shuffled = below(seed, 3) == 0;
    made.by_score = below(seed, 4) == 0;
    for (int i = 0; i < ITEMS; i++) {
        made.quality[i] = below(seed, 3);
        made.red[i] = below(seed, 2);
    }
    for (int i = 0; i < SEATS; i++) {
        made.rank_points[i] = below(seed, 5 - i);
        made.stars[i] = below(seed, DECK + 1);
        made.tastes[i] = (taste)below(seed, LUCKY + 1);
        made.mistakes[i] = below(seed, 2) * 0.3;
    }
    return made;
}

static const char *write_request(tb_arena *arena, const game *rules)
{
    const char *items = "", *characters = "";
    for (int i = 0; i < ITEMS; i++)
        items =
            tb_format(arena, "%s%s{`quality`: %d, `red`: %d}", items, i ? "," : "", rules->quality[i], rules->red[i]);
    for (int i = 0; i < SEATS; i++)
        characters = tb_format(arena, "%s%s`%c`: {`prefers`: `%s`, `mistakes`: %g, `deck`: {`star`: %d, `blank`: %d}}",
                               characters, i ? "," : "", 'a' + i, taste_formulas[rules->tastes[i]], rules->mistakes[i],
                               rules->stars[i], DECK - rules->stars[i]);
    return tb_format(
        arena,
        "`trials`: %d, `scenario`: {`kind`: `contest`, `rounds`: 2, `shelf`: %d, `picks`: %d, `hand`: %d,"
        "`rank_points`: [%d, %d, %d], `seating`: `%s`, `rank_by`: `%s`, `items`: [%s], `characters`: {%s},"
        "`scenes`: [{`red`: 0}, {`red`: 1}], `score`: `item.quality + (item.red == scene.red ? round : 0)`,"
        "`cards`: {`blank`: 0, `star`: `1 + scene.red`}, `match`: {`lucky`: `chance(0.5)`}, `player`: `a`,"
        "`opponents`: [`b`, `c`]}",
        TRIALS, rules->shelf, rules->picks, rules->hand, rules->rank_points[0], rules->rank_points[1],
        rules->rank_points[2], rules->is_shuffled ? "shuffled" : "fixed", rules->by_score ? "score" : "points", items,
        characters);
}

// To within 4.5 standard errors of the widest spread that a figure with this mean and these bounds can have.
static void check_figure(const tb_value *entry, const char *name, double exact, double low, double high)
{
    double spread = fmax(0, (exact - low) * (high - exact));
    assert_near(number(entry, name), exact, 4.5 * sqrt(spread / TRIALS) + 1e-9);
}

static void small_contests_agree_with_following_every_shuffle(void **state)
{
    uint64_t seed = 1;
    for (int run = 0; run < 24; run++) {
        game rules = make_game(&seed);
        figures exact[2 * SEATS] = {0};
        solve(&rules, exact);
        const tb_value *answer = ask(*state, "evaluate", write_request(*state, &rules));
        for (int line = 0; line < 2 * SEATS; line++) {
            const tb_value *entry = at(answer, line < SEATS ? "characters" : "seats")->items[line % SEATS];
            check_figure(entry, "sole_first_rate", exact[line].sole, 0, 1);
            check_figure(entry, "shared_first_rate", exact[line].shared, 0, 1);
            check_figure(entry, "split_first_rate", exact[line].split, 0, 1);
            check_figure(entry, "avg_rank", exact[line].rank, 1, SEATS);
            check_figure(entry, "avg_points", exact[line].points, 0, 4 * ROUNDS);
        }
        check_figure(answer, "metrics/win_rate", exact[0].sole, 0, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(small_contests_agree_with_following_every_shuffle)};
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
