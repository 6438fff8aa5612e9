// Dice notation, in terms of the engine's draws.
//
// An exploding die of s sides shows its highest face some number of times and then one of the other s - 1. So n of them
// come to s * K + nd(s - 1), where K, the explosions in all, has a negative binomial distribution. K is drawn as a
// chain of chances, each that of one more explosion given those so far (the survival ratio), and the chain ends where
// less than `negligible` of the probability is left.
#include "base/memory.h"
#include "base/text.h"
#include "formula/write.h"

enum {
    MOST_FANCY_DICE = 100, // that explode, or are kept from a number known only in play
    MOST_EXPLOSIONS = 400, // 100d2! has this many about once in 1e43
};

static const double negligible = 1e-15;

// For each k, the chance of at least k explosions. It is summed from the far end, so that rare ones keep their digits.
static void fill_tails(double *tails, int dice, int sides)
{
    tails[0] = 1;
    for (int die = 0; die < dice; die++)
        tails[0] *= (sides - 1.0) / sides;
    for (int k = 1; k < MOST_EXPLOSIONS; k++)
        tails[k] = tails[k - 1] < 1e-200 ? 0 : tails[k - 1] * (dice + k - 1) / k / sides;
    for (int k = MOST_EXPLOSIONS - 2; k >= 0; k--)
        tails[k] += tails[k + 1];
}

static tb_ref count_explosions(tb_builder *builder, tb_random_key random_key, tb_ref count, int sides)
{
    tb_range range = tb_range_at(builder, count);
    int rows = (int)(range.high - range.low) + 1;
    if (rows < 1 || rows > MOST_FANCY_DICE + 1 || !tb_spend(builder, rows * MOST_EXPLOSIONS / 4.0))
        return TB_FALSE;
    tb_arena *scratch = tb_arena_new();
    double(*tails)[MOST_EXPLOSIONS] = (void *)TB_ARRAY(scratch, double, rows *MOST_EXPLOSIONS);
    for (int row = 0; row < rows; row++)
        fill_tails(tails[row], (int)range.low + row, sides);
    tb_ref row = tb_subtract(builder, count, tb_constant(builder, range.low)), outer = builder->mask;
    tb_ref explosions = TB_FALSE, goes_on = TB_TRUE;
    for (int k = 1; k < MOST_EXPLOSIONS && tails[rows - 1][k] >= negligible; k++) {
        double odds[MOST_FANCY_DICE + 1] = {0};
        for (int i = 0; i < rows; i++)
            odds[i] = tails[i][k] > 0 ? tails[i][k] / tails[i][k - 1] : 0;
        random_key = tb_random_key_for(random_key, "explodes");
        goes_on = tb_and(builder, goes_on, tb_chance(builder, random_key, tb_lookup(builder, odds, rows, row)));
        tb_narrow(builder, goes_on);
        explosions = tb_add(builder, explosions, goes_on);
    }
    builder->mask = outer;
    tb_arena_free(scratch);
    return explosions;
}

static tb_ref roll_exploding(tb_builder *builder, tb_random_key random_key, tb_ref count, int sides)
{
    tb_ref highest =
        tb_multiply(builder, count_explosions(builder, random_key, count, sides), tb_constant(builder, sides));
    return tb_add(builder, highest, tb_dice(builder, random_key, count, tb_constant(builder, sides - 1), 0));
}

// To drop the lowest is to keep the highest of the rest.
static tb_ref roll_keeping(tb_builder *builder, tb_random_key random_key, int count, const tb_syntax *dice)
{
    int kept = dice->keeping >= TB_DROP_HIGHEST ? count - dice->kept : dice->kept;
    int keep = dice->keeping == TB_KEEP_HIGHEST || dice->keeping == TB_DROP_LOWEST ? kept : -kept;
    if (kept <= 0 || count == 0)
        return TB_FALSE;
    return tb_dice(builder, random_key, tb_constant(builder, count), tb_constant(builder, dice->sides),
                   kept < count ? keep : 0);
}

// The engine must know how many dice it keeps, so there is a roll for each count that play may give.
static tb_ref roll_keeping_of_any(tb_builder *builder, tb_random_key random_key, tb_ref count, const tb_syntax *dice)
{
    tb_range range = tb_range_at(builder, count);
    tb_ref total = TB_FALSE;
    for (int each = (int)range.low; each <= range.high && tb_spend(builder, 1); each++) {
        tb_ref is_so = tb_is(builder, count, each), outer = tb_narrow(builder, is_so);
        tb_ref rolled = roll_keeping(builder, random_key, each, dice);
        builder->mask = outer;
        total = each == range.low ? rolled : tb_select(builder, is_so, rolled, total);
    }
    return total;
}

tb_term tb_write_dice(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    tb_ref count = syntax->count ? tb_rounded(builder, tb_write_number(scope, syntax->parts[0]))
                                 : tb_constant(builder, syntax->number);
    bool is_fancy = syntax->explodes || (syntax->keeping && syntax->count);
    count =
        tb_check_within(scope, count, 0, is_fancy ? MOST_FANCY_DICE : TB_MOST_REPEATS, TB_PHRASE("the number of dice"));
    scope->steps += scope->passes * tb_range_at(builder, count).high;
    tb_random_key random_key = tb_random_key_here(scope, true);
    if (syntax->explodes)
        return tb_number_term(roll_exploding(builder, random_key, count, syntax->sides));
    if (syntax->keeping)
        return tb_number_term(roll_keeping_of_any(builder, random_key, count, syntax));
    tb_ref total = tb_dice(builder, random_key, count, tb_constant(builder, syntax->sides), 0);
    return tb_given(scope, tb_number_term(total), NULL, NULL, tb_range_at(builder, total));
}
