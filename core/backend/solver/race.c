// A duel as two independent first-passage times. The damage taken after n strikes is a random walk, whose distribution
// (a row) is the last one convolved with that of one strike. Summing a row below some HP gives the survival function at
// n, and the row before it gives the chance of falling on just that strike. The two sides' times are then compared
// round by round, with the order of play breaking a tie.
//
// Rows do not depend on the HP, so a search over HP reuses them. They are cut off at a `reach`, and no sum may depend
// on where: an answer has the same bits whatever was asked before.
#include "backend/solver/race.h"

#include <math.h>
#include <string.h>

#include "backend/kernel/kernel.h"
#include "backend/solver/solver.h"
#include "base/fail.h"
#include "base/memory.h"

// Dropping these keeps rows short and free of slow subnormal numbers. There are never enough of them to show.
static const double negligible_chance = 1e-32;

enum { STRIDE = 4 };

// A kept total costs as much as this many multiplications, which bounds memory as well as time.
static const double work_a_total = 64, most_totals = 3e6, work_between_polls = 2e6;

// The chance of each total of damage after some number of strikes, for totals below the chain's reach.
typedef struct row {
    int low, count;
    double *chances;
    double *below; // below[i] sums chances[0] to chances[i]
} row;

// What has become of a unit of some HP after some number of strikes.
typedef struct survival {
    double alive, just_down, hp_left;
} survival;

typedef struct chain {
    int *damages;    // rising
    double *chances; // of each
    double *tails;   // of that damage or more
    int count;

    tb_arena *arena; // holds the rest, and is started afresh when the reach must change
    int reach, row_count;
    row *rows;
    double
        *kill_chances; // the chance that one strike covers a gap, from the widest that matters down to the least damage
    int kill_chance_count;
    double *padded;
    int padded_count;

    int hp, survival_count, most_survivals; // the survivals of the HP last asked about
    survival *survivals;
} chain;

struct tb_race {
    chain against[2]; // the player, the enemy
};

static chain chain_of(tb_table blow, tb_arena *arena)
{
    chain made = {.damages = TB_ARRAY(arena, int, blow.count)};
    made.chances = TB_ARRAY(arena, double, blow.count);
    made.tails = TB_ARRAY(arena, double, blow.count + 1);
    for (int i = 0; i < blow.count; i++) {
        int damage = blow.outcomes[i].value > 0 ? blow.outcomes[i].value : 0;
        made.count += !made.count || made.damages[made.count - 1] != damage;
        made.damages[made.count - 1] = damage;
        made.chances[made.count - 1] += blow.outcomes[i].chance;
    }
    for (int i = made.count - 1; i >= 0; i--)
        made.tails[i] = made.tails[i + 1] + made.chances[i];
    return made;
}

tb_race *tb_race_new(const tb_table blows[2], tb_arena *arena)
{
    tb_race *race = TB_NEW(arena, tb_race);
    race->against[0] = chain_of(blows[1], arena);
    race->against[1] = chain_of(blows[0], arena);
    return race;
}

void tb_race_free(tb_race *race)
{
    for (int i = 0; race && i < 2; i++)
        tb_arena_free(race->against[i].arena);
}

static double *unset_numbers(const chain *blows, int count)
{
    return tb_arena_take(blows->arena, (size_t)count, sizeof(double));
}

static int lesser(int x, int y)
{
    return x < y ? x : y;
}

// Four at a time, so that only one addition in four waits for the one before. Both arrays have room to spare.
static void accumulate(double *below, double *chances, int count)
{
    double sum = 0;
    for (int first = 0; first < count; first += STRIDE) {
        double part = 0;
#pragma GCC unroll 4
        for (int i = first; i < first + STRIDE; i++) {
            chances[i] = chances[i] < negligible_chance ? 0 : chances[i];
            part += chances[i];
            below[i] = sum + part;
        }
        sum += part;
    }
}

static void add_row(chain *blows, int low, double *chances, int count)
{
    while (count && chances[count - 1] < negligible_chance)
        count--;
    for (; count && chances[0] < negligible_chance; count--, low++)
        chances++;
    row *added = TB_PUSH(blows->arena, blows->rows, blows->row_count);
    *added = (row){count ? low : blows->reach, count, chances, unset_numbers(blows, count + STRIDE)};
    accumulate(added->below, chances, count);
}

// A search over HP will soon ask for more, so the reach leaves room for its first stride. Work is budgeted by the HP
// but rows are as long as the reach, so a reach far beyond the HP is given up too.
static void cover_hp(chain *blows, int hp)
{
    enum { LARGE_HP = 1 << 16, IDLE_REACH = 1024 };
    if (hp > blows->reach || blows->reach - hp > lesser(hp, LARGE_HP) + IDLE_REACH) {
        tb_arena_free(blows->arena);
        int roomy = hp < LARGE_HP ? hp + 1 + hp / (blows->reach ? 2 : 8) : hp;
        *blows = (chain){blows->damages, blows->chances, blows->tails, blows->count, tb_arena_new(), .reach = roomy};
        add_row(blows, 0, tb_arena_copy(blows->arena, (double[STRIDE]){1}, STRIDE, sizeof(double)), 1);
    }
    blows->survival_count = hp == blows->hp ? blows->survival_count : 0;
    blows->hp = hp;
}

static int terms_below(const chain *blows, int total)
{
    int terms = blows->count;
    while (terms && blows->damages[terms - 1] >= total)
        terms--;
    return terms;
}

static void convolve_next_row(chain *blows, const tb_kernel_table *kernel)
{
    row last = blows->rows[blows->row_count - 1];
    int terms = last.count ? terms_below(blows, blows->reach - last.low) : 0;
    int least = blows->damages[0], spread = terms ? blows->damages[terms - 1] - least : 0;
    int count = terms ? lesser(last.count + spread, blows->reach - last.low - least) : 0;
    int room = last.count + 2 * spread + TB_CHUNK;
    if (room > blows->padded_count)
        blows->padded = unset_numbers(blows, blows->padded_count = 2 * room);
    memset(blows->padded, 0, (size_t)room * sizeof(double));
    memcpy(blows->padded + spread, last.chances, (size_t)last.count * sizeof(double));
    int offsets[terms + 1];
    for (int i = 0; i < terms; i++)
        offsets[i] = blows->damages[i] - least;
    double *chances = unset_numbers(blows, count + TB_CHUNK + STRIDE);
    kernel->convolve(chances, blows->padded + spread, count, blows->chances, offsets, terms);
    memset(chances + count, 0, STRIDE * sizeof(double));
    add_row(blows, terms ? last.low + least : 0, chances, count);
}

static void tabulate_kill_chances(chain *blows)
{
    int widest = lesser(blows->damages[blows->count - 1], blows->reach), term = blows->count - 1;
    blows->kill_chance_count = widest > blows->damages[0] ? widest - blows->damages[0] : 0;
    blows->kill_chances = unset_numbers(blows, blows->kill_chance_count);
    for (int i = 0; i < blows->kill_chance_count; i++) {
        while (blows->damages[term - 1] >= widest - i)
            term--;
        blows->kill_chances[i] = blows->tails[term];
    }
}

static int totals_below(const row *totals, int hp)
{
    return lesser(hp - totals->low, totals->count);
}

// Zeros at the end change no bit, so the result does not depend on where the chain's reach has cut a row.
static double sum_of_products(const double *x, const double *y, int count)
{
    double sums[STRIDE] = {0};
    int first = 0;
    for (; first + STRIDE <= count; first += STRIDE) {
#pragma GCC unroll 4
        for (int i = 0; i < STRIDE; i++)
            sums[i] += x[first + i] * y[first + i];
    }
#pragma GCC unroll 4
    for (int i = 0; i < STRIDE - 1; i++)
        sums[i] += first + i < count ? x[first + i] * y[first + i] : 0;
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Summed directly: the difference of two chances of being alive would lose a rare early win altogether.
static double chance_of_finishing(const chain *blows, const row *before)
{
    int end = totals_below(before, blows->hp), sure = blows->hp - before->low - blows->damages[0];
    int doubtful = lesser(sure, blows->kill_chance_count), start = sure - doubtful;
    double chance = 0;
    for (int i = sure > 0 ? sure : 0; i < end; i++)
        chance += before->chances[i] * blows->tails[0];
    if (doubtful <= 0 || start >= end)
        return chance;
    return chance + sum_of_products(before->chances + start, blows->kill_chances + blows->kill_chance_count - doubtful,
                                    lesser(end, sure) - start);
}

static double hp_left(const row *totals, int hp)
{
    double sums[2] = {0}, left = hp - totals->low;
    int count = totals_below(totals, hp);
    for (int i = 0; i < count; i += 2) {
        sums[0] += totals->chances[i] * (left - i);
        sums[1] += i + 1 < count ? totals->chances[i + 1] * (left - i - 1) : 0;
    }
    return sums[0] + sums[1];
}

static void add_survival(chain *blows, bool with_hp, const tb_kernel_table *kernel)
{
    int strikes = blows->survival_count;
    if (strikes == 1 && !blows->kill_chances)
        tabulate_kill_chances(blows);
    if (strikes == blows->row_count)
        convolve_next_row(blows, kernel);
    const row *totals = &blows->rows[strikes];
    int count = totals_below(totals, blows->hp);
    if (blows->survival_count == blows->most_survivals)
        (void)TB_PUSH(blows->arena, blows->survivals, blows->most_survivals);
    blows->survivals[blows->survival_count++] =
        (survival){count > 0 ? totals->below[count - 1] : 0, strikes ? chance_of_finishing(blows, totals - 1) : 0,
                   with_hp ? hp_left(totals, blows->hp) : 0};
}

static void know_survival(chain *blows, int strikes, bool with_hp, const tb_kernel_table *kernel)
{
    if (strikes == blows->survival_count)
        add_survival(blows, with_hp, kernel);
}

// How many totals the next row can have below this HP, reckoned in a way that does not depend on the chain's reach.
static double totals_to_come(const chain *blows, int strikes)
{
    double lowest = (double)blows->rows[strikes - 1].low + blows->damages[0];
    double end = (double)strikes * blows->damages[blows->count - 1] + 1;
    end = end < blows->hp ? end : blows->hp;
    return end > lowest ? end - lowest : 0;
}

// Each survival is that after the round, and follows in memory that before it.
static void add_round(tb_race_result *result, tb_race_rules rules, int turn, const survival *player,
                      const survival *enemy)
{
    double together = 1 - rules.player_first - rules.enemy_first;
    double first = rules.player_first, second = rules.enemy_first;
    result->turns += player[-1].alive * enemy[-1].alive;
    double win = enemy->just_down * (first * player[-1].alive + (1 - first) * player->alive);
    result->win += win;
    result->turns_to_win += turn * win;
    result->hp_left += enemy->just_down * (first * player[-1].hp_left + (1 - first) * player->hp_left);
    result->loss += player->just_down * (second * enemy[-1].alive + (1 - second) * enemy->alive);
    result->draw += together * player->just_down * enemy->just_down;
}

bool tb_race_run(tb_race *race, tb_race_rules rules, const tb_runtime *runtime, tb_race_result *result, tb_error *error)
{
    const tb_kernel_table *kernel = tb_kernel_table_of(runtime->kernel);
    for (int side = 0; side < 2; side++) {
        cover_hp(&race->against[side], rules.hp[side]);
        know_survival(&race->against[side], 0, side == 0, kernel);
    }
    *result = (tb_race_result){0};
    double work = 0, totals = 0, polled_at = 0, both_alive = 1;
    for (int turn = 1; turn <= rules.max_turns; turn++) {
        if (both_alive < TB_NEGLIGIBLE_TAIL * (result->win > TB_RAREST ? result->win : TB_RAREST))
            return true;
        for (int side = 0; side < 2; side++) {
            double more = totals_to_come(&race->against[side], turn);
            totals += more;
            work += more * (race->against[side].count + work_a_total);
            if (work > rules.most_work || totals > most_totals)
                return tb_fail(error, TB_ERROR_NOT_EXACT, "method", "there are too many totals of damage to follow");
            know_survival(&race->against[side], turn, side == 0, kernel);
        }
        const survival *player = &race->against[0].survivals[turn], *enemy = &race->against[1].survivals[turn];
        add_round(result, rules, turn, player, enemy);
        both_alive = player->alive * enemy->alive;
        result->work = work;
        if (work > polled_at + work_between_polls && (polled_at = work, !tb_may_continue(runtime, error)))
            return false;
    }
    result->timeout = both_alive;
    return true;
}
