#include "solver/race.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "kernel/kernel.h"
#include "solver/solver.h"

// Dropping these keeps rows short and free of slow subnormal numbers. There are never enough of them to show.
static const double negligible_chance = 1e-32;

// A kept total costs as much as this many multiplications, which bounds memory as well as time.
static const double work_a_total = 64, most_totals = 3e6, work_between_polls = 2e6;

// The chance of each total of damage after some number of strikes, for totals below the chain's reach.
typedef struct row {
    int low, count;
    double *chances;
    double *below; // below[i] sums chances[0] to chances[i]
} row;

// What has become of a unit of some HP after some number of strikes.
typedef struct fate {
    double alive, just_down, hp_left;
} fate;

typedef struct chain {
    int *damages;    // rising
    double *chances; // of each
    double *tails;   // of that damage or more
    int count;

    tb_arena *arena; // holds the rest, and is started afresh when the reach must grow
    int reach, row_count;
    row *rows;
    double *padded;
    int padded_count;

    int hp, fate_count, most_fates; // the fates of the HP last asked about
    fate *fates;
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

static void add_row(chain *blows, int low, double *chances, int count)
{
    while (count && chances[count - 1] < negligible_chance)
        count--;
    for (; count && chances[0] < negligible_chance; count--, low++)
        chances++;
    row *added = TB_PUSH(blows->arena, blows->rows, blows->row_count);
    *added = (row){count ? low : blows->reach, count, chances, TB_ARRAY(blows->arena, double, count)};
    double sum = 0;
    for (double *below = added->below, *end = below + count; below < end; below++, chances++) {
        *below = sum += *chances;
        if (*chances < negligible_chance)
            *chances = 0;
    }
}

// A search over HP will soon ask for more, so the reach leaves room.
static void aim_at(chain *blows, int hp)
{
    if (hp > blows->reach) {
        tb_arena_free(blows->arena);
        int roomy = hp < 1 << 16 ? hp + hp / (blows->reach ? 2 : 8) : hp;
        *blows = (chain){blows->damages, blows->chances, blows->tails, blows->count, tb_arena_new(), .reach = roomy};
        add_row(blows, 0, tb_arena_copy(blows->arena, &(double){1}, 1, sizeof(double)), 1);
    }
    blows->fate_count = hp == blows->hp ? blows->fate_count : 0;
    blows->hp = hp;
}

static int terms_below(const chain *blows, int total)
{
    int terms = blows->count;
    while (terms && blows->damages[terms - 1] >= total)
        terms--;
    return terms;
}

static void strike_again(chain *blows, const tb_kernel_table *kernel)
{
    row last = blows->rows[blows->row_count - 1];
    int terms = last.count ? terms_below(blows, blows->reach - last.low) : 0;
    int least = blows->damages[0], spread = terms ? blows->damages[terms - 1] - least : 0;
    int count = terms ? (int)fmin(last.count + spread, blows->reach - last.low - least) : 0;
    int room = last.count + 2 * spread + TB_CHUNK;
    if (room > blows->padded_count)
        blows->padded = TB_ARRAY(blows->arena, double, blows->padded_count = 2 * room);
    memset(blows->padded, 0, (size_t)room * sizeof(double));
    memcpy(blows->padded + spread, last.chances, (size_t)last.count * sizeof(double));
    int offsets[terms + 1];
    for (int i = 0; i < terms; i++)
        offsets[i] = blows->damages[i] - least;
    double *chances = TB_ARRAY(blows->arena, double, count + TB_CHUNK);
    kernel->convolve(chances, blows->padded + spread, count, blows->chances, offsets, terms);
    add_row(blows, terms ? last.low + least : 0, chances, count);
}

static int totals_below(const row *totals, int hp)
{
    return hp - totals->low < totals->count ? hp - totals->low : totals->count;
}

// Summed directly: the difference of two chances of being alive would lose a rare early win altogether.
static double chance_of_finishing(const chain *blows, const row *before)
{
    double chance = 0;
    int end = totals_below(before, blows->hp);
    for (int term = 0; term < blows->count && end > 0; term++) {
        int start = blows->hp - before->low - blows->damages[term];
        for (; end > start && end > 0; end--)
            chance += before->chances[end - 1] * blows->tails[term];
    }
    return chance;
}

static fate fate_after(chain *blows, int strikes, bool with_hp, const tb_kernel_table *kernel)
{
    if (strikes < blows->fate_count)
        return blows->fates[strikes];
    if (strikes == blows->row_count)
        strike_again(blows, kernel);
    const row *totals = &blows->rows[strikes];
    int count = totals_below(totals, blows->hp);
    fate found = {count > 0 ? totals->below[count - 1] : 0, strikes ? chance_of_finishing(blows, totals - 1) : 0, 0};
    for (int i = 0; with_hp && i < count; i++)
        found.hp_left += totals->chances[i] * (blows->hp - totals->low - i);
    if (blows->fate_count == blows->most_fates)
        (void)TB_PUSH(blows->arena, blows->fates, blows->most_fates);
    return blows->fates[blows->fate_count++] = found;
}

// How many totals the next row can have below this HP, reckoned in a way that does not depend on the chain's reach.
static double totals_to_come(const chain *blows, int strikes)
{
    double lowest = (double)blows->rows[strikes - 1].low + blows->damages[0];
    return fmax(0, fmin(blows->hp, (double)strikes * blows->damages[blows->count - 1] + 1) - lowest);
}

// `before` and `after` are the player's and the enemy's fates on either side of a round.
static void add_round(tb_race_result *result, tb_race_rules rules, const fate *before, const fate *after)
{
    double together = 1 - rules.player_first - rules.enemy_first;
    double first = rules.player_first, second = rules.enemy_first;
    result->turns += before[0].alive * before[1].alive;
    result->win += after[1].just_down * (first * before[0].alive + (1 - first) * after[0].alive);
    result->hp_left += after[1].just_down * (first * before[0].hp_left + (1 - first) * after[0].hp_left);
    result->loss += after[0].just_down * (second * before[1].alive + (1 - second) * after[1].alive);
    result->draw += together * after[0].just_down * after[1].just_down;
}

bool tb_race_run(tb_race *race, tb_race_rules rules, const tb_runtime *runtime, tb_race_result *result, tb_error *error)
{
    const tb_kernel_table *kernel = tb_kernel_table_of(runtime->kernel);
    fate before[2], after[2];
    for (int side = 0; side < 2; side++) {
        aim_at(&race->against[side], rules.hp[side]);
        after[side] = fate_after(&race->against[side], 0, side == 0, kernel);
    }
    *result = (tb_race_result){0};
    double work = 0, totals = 0, polled_at = 0;
    for (int turn = 1; turn <= rules.max_turns; turn++) {
        if (after[0].alive * after[1].alive < TB_NEGLIGIBLE_TAIL * (result->win > TB_RAREST ? result->win : TB_RAREST))
            return true;
        for (int side = 0; side < 2; side++) {
            double more = totals_to_come(&race->against[side], turn);
            totals += more;
            work += more * (race->against[side].count + work_a_total);
            if (work > rules.most_work || totals > most_totals)
                return tb_fail(error, TB_ERROR_NOT_EXACT, "method", "there are too many totals of damage to follow");
            before[side] = after[side];
            after[side] = fate_after(&race->against[side], turn, side == 0, kernel);
        }
        add_round(result, rules, before, after);
        result->work = work;
        if (work > polled_at + work_between_polls && (polled_at = work, !tb_may_continue(runtime, error)))
            return false;
    }
    result->timeout = after[0].alive * after[1].alive;
    return true;
}
