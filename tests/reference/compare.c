// Holds each figure of an engine's answer to the reference's: to 1e-9 if both are exact, else to what luck allows.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "differential.h"

// With fewer fights than this to give a figure, luck allows almost anything, and even none of them.
enum { FEWEST_FIGHTS = 60 };

typedef struct comparison {
    tb_differential *differential;
    double trials;
    const char *first_wrong;    // the part of the answer, or NULL
    const char *part, *listing; // the listing has all that was compared but for agreeing details
} comparison;

double tb_number_in(const tb_value *object, const char *key)
{
    const tb_value *member = tb_get(object, key);
    return member && member->type == TB_NUMBER ? member->number : NAN;
}

const char *tb_text_in(const tb_value *object, const char *key)
{
    const tb_value *member = tb_get(object, key);
    return member && member->type == TB_TEXT ? member->text : "";
}

static const tb_value *item_of(const tb_value *list, int index)
{
    return list && index < list->count ? list->items[index] : NULL;
}

static void record(comparison *self, bool agrees, const char *line)
{
    if (!agrees && !self->first_wrong)
        self->first_wrong = self->part;
    if (!agrees || strcmp(self->part, "metrics") == 0)
        self->listing = tb_format(self->differential->arena, "%s%s %s\n", self->listing, agrees ? " " : "*", line);
}

static double luck_of(tb_slow_metric truth, double range, double trials)
{
    if (isinf(trials))
        return 0;
    double fights = truth.share < 1 ? truth.share * trials / 2 : trials;
    return fights < FEWEST_FIGHTS ? INFINITY : tb_sampling_slack(truth.variance, range, fights);
}

// The reference's own samples may have missed the rarest endings, so they do not say how large a value can be.
static double slack_for(const comparison *self, tb_slow_metric truth)
{
    double truth_trials = self->differential->truth_trials;
    double range = isinf(truth_trials) ? truth.largest : 2 * truth.largest + 2;
    return 1e-9 * fmax(1, fabs(truth.mean)) + luck_of(truth, range, self->trials) + luck_of(truth, range, truth_trials);
}

static void compare(comparison *self, const char *owner, const char *name, double got, double want, double slack)
{
    bool is_made = tb_count_check(self->differential, TB_CHECK_FIGURE, !isinf(slack));
    bool agrees = !is_made || fabs(got - want) <= slack || (isnan(got) && isnan(want));
    record(self, agrees,
           tb_format(self->differential->arena, "%-14s %-16s engine %-16.12g reference %.12g", owner, name, got, want));
}

static void compare_counter(comparison *self, const char *owner, const tb_value *object, const char *key, int counter)
{
    tb_slow_metric truth = self->differential->truth.metrics[counter];
    compare(self, owner, key, tb_number_in(object, key), truth.mean, slack_for(self, truth));
}

// The part is never more than the whole, so the ratio strays by no more than both together over the whole.
static void compare_ratio(comparison *self, const char *owner, const tb_value *object, const char *key, int part,
                          int whole)
{
    const tb_slow_metric *truth = self->differential->truth.metrics;
    double got = tb_number_in(object, key), strays = slack_for(self, truth[part]) + slack_for(self, truth[whole]);
    bool is_certain = isinf(self->differential->truth_trials) && (isinf(self->trials) || truth[whole].mean == 0);
    double slack = truth[whole].mean > strays ? strays / truth[whole].mean : INFINITY;
    compare(self, owner, key, got, truth[part].mean / truth[whole].mean,
            is_certain && truth[whole].mean == 0 ? 0 : slack);
}

static void compare_own_metrics(comparison *self, const char *owner, const tb_value *object, int first_counter)
{
    const tb_slow_formulas *metrics = &self->differential->battle->metrics;
    for (int i = 0; i < metrics->count; i++)
        compare_counter(self, owner, object, metrics->items[i].name, first_counter + i);
}

static void compare_waves(comparison *self, const tb_value *waves)
{
    self->part = "waves";
    compare(self, "waves", "listed", waves ? waves->count : 0, self->differential->battle->wave_count, 0);
    for (int wave = 0; wave < self->differential->battle->wave_count; wave++) {
        const char *owner = tb_format(self->differential->arena, "wave %d", wave + 1);
        compare_counter(self, owner, item_of(waves, wave), "cleared_rate", tb_slow_of_wave(wave, TB_SLOW_CLEARED));
        compare_counter(self, owner, item_of(waves, wave), "avg_hp_left", tb_slow_of_wave(wave, TB_SLOW_WAVE_HP));
        compare_own_metrics(self, owner, item_of(waves, wave), tb_slow_of_wave(wave, TB_SLOW_WAVE_OWN));
    }
}

// Units that share a name may have more added to tell them apart.
static void compare_identity(comparison *self, const tb_slow_block *block, const tb_value *got)
{
    tb_arena *arena = self->differential->arena;
    const char *name = tb_slow_name_of(block), *got_name = tb_text_in(got, "name");
    bool in_wave = self->differential->battle->is_dungeon && block->side == TB_SLOW_ENEMY;
    record(self, strstr(got_name, name) && strcmp(tb_text_in(got, "side"), tb_slow_side_name(block->side)) == 0,
           tb_format(arena, "'%s' of side '%s' stands for %s", got_name, tb_text_in(got, "side"), name));
    compare(self, name, "wave", tb_number_in(got, "wave"), in_wave ? (double)block->wave + 1 : NAN, 0);
}

static void compare_units(comparison *self, const tb_value *units)
{
    const tb_slow_battle *battle = self->differential->battle;
    self->part = "units";
    compare(self, "units", "listed", units ? units->count : 0, battle->unit_count, 0);
    for (int unit = 0; unit < battle->unit_count && item_of(units, unit); unit++) {
        const tb_value *got = item_of(units, unit);
        const char *name = tb_text_in(got, "name");
        tb_slow_metric fell = self->differential->truth.metrics[tb_slow_of_unit(unit, TB_SLOW_FELL)];
        compare_identity(self, &battle->blocks[unit], got);
        compare(self, name, "survival_rate", tb_number_in(got, "survival_rate"), 1 - fell.mean, slack_for(self, fell));
        compare_counter(self, name, got, "damage_dealt", tb_slow_of_unit(unit, TB_SLOW_DEALT));
        compare_counter(self, name, got, "damage_taken", tb_slow_of_unit(unit, TB_SLOW_TAKEN));
        compare_counter(self, name, got, "healing_done", tb_slow_of_unit(unit, TB_SLOW_GIVEN));
        compare_counter(self, name, got, "healing_received", tb_slow_of_unit(unit, TB_SLOW_RECEIVED));
    }
}

static const tb_value *find_action(const tb_value *actions, int side, const char *name)
{
    for (int i = 0; item_of(actions, i); i++)
        if (strcmp(tb_text_in(actions->items[i], "name"), name) == 0 &&
            strcmp(tb_text_in(actions->items[i], "side"), tb_slow_side_name(side)) == 0)
            return actions->items[i];
    return NULL;
}

// An action that the side never uses need not be listed.
static void compare_action(comparison *self, const tb_value *actions, int side, int action)
{
    const tb_slow_metric *truth = self->differential->truth.metrics;
    const char *name = self->differential->battle->actions[action].name;
    const char *owner = tb_format(self->differential->arena, "%s %s", tb_slow_side_name(side), name);
    const tb_value *got = find_action(actions, side, name);
    int first = tb_slow_of_action(side, action, 0);
    tb_value *unlisted = tb_object(self->differential->arena); // no policy names it, and no trial used it
    tb_put(self->differential->arena, unlisted, "uses", tb_number(self->differential->arena, 0));
    if (got || truth[first + TB_SLOW_USES].mean > 0)
        compare_counter(self, owner, got ? got : unlisted, "uses", first + TB_SLOW_USES);
    if (!got)
        return;
    if (truth[TB_SLOW_SIDE_USES + side].mean > 0)
        compare_ratio(self, owner, got, "use_rate", first + TB_SLOW_USES, TB_SLOW_SIDE_USES + side);
    compare_ratio(self, owner, got, "hit_rate", first + TB_SLOW_HITS, first + TB_SLOW_STRIKES);
    compare_counter(self, owner, got, "damage", first + TB_SLOW_DAMAGE);
    compare_counter(self, owner, got, "healing", first + TB_SLOW_HEALING);
}

// The rate of the values from `low` to `high`, among the fights that give one.
static tb_slow_metric rate_between(const double *shares, double low, double high)
{
    double all = 0, within = 0;
    for (int value = 0; value < TB_SLOW_VALUES; value++) {
        all += shares[value];
        within += value >= low && value <= high ? shares[value] : 0;
    }
    return (tb_slow_metric){all, within / all, fabs(within / all * (1 - within / all)), 1};
}

static void compare_percentiles(comparison *self, const char *name, const tb_value *got, const double *shares)
{
    static const int percents[] = {5, 25, 50, 75, 95, 99};
    tb_arena *arena = self->differential->arena;
    for (int i = 0; i < TB_COUNT(percents); i++) {
        double value = tb_number_in(got, tb_format(arena, "p%d", percents[i])), wanted = percents[i] / 100.0;
        tb_slow_metric below = rate_between(shares, 0, value - 1), reached = rate_between(shares, 0, value);
        record(self, below.mean <= wanted + slack_for(self, below) && reached.mean >= wanted - slack_for(self, reached),
               tb_format(arena, "%s p%d is %g, where the reference's cumulative rate goes from %.12g to %.12g", name,
                         percents[i], value, below.mean, reached.mean));
    }
}

static void compare_distribution(comparison *self, const tb_value *distributions, const char *name,
                                 const double *shares)
{
    const tb_value *got = tb_get(distributions, name), *bins = tb_get(got, "histogram");
    tb_slow_metric all = rate_between(shares, 0, INFINITY);
    bool is_bounded = !(shares[TB_SLOW_VALUES - 1] > 0) && !isinf(slack_for(self, all));
    if (!tb_count_check(self->differential, TB_CHECK_DISTRIBUTION, is_bounded))
        return;
    compare(self, name, "is given", bins != NULL, all.share >= 1e-9, 0);
    if (!bins || all.share < 1e-9)
        return;
    double total = 0;
    for (int i = 0; i < bins->count; i++) {
        double from = tb_number_in(bins->items[i], "from"), to = tb_number_in(bins->items[i], "to");
        double rate = tb_number_in(bins->items[i], "rate");
        tb_slow_metric truth = rate_between(shares, from, to);
        compare(self, name, tb_format(self->differential->arena, "%g to %g", from, to), rate, truth.mean,
                slack_for(self, truth));
        total += rate;
    }
    compare(self, name, "all bins", total, 1, 1e-9);
    compare_percentiles(self, name, tb_get(got, "percentiles"), shares);
}

static void compare_detail(comparison *self, const tb_value *answer)
{
    compare_units(self, tb_get(answer, "units"));
    self->part = "actions";
    for (int side = TB_SLOW_PLAYER; side <= TB_SLOW_ENEMY; side++)
        for (int action = 0; action < self->differential->battle->action_count; action++)
            compare_action(self, tb_get(answer, "actions"), side, action);
    self->part = "distributions";
    compare_distribution(self, tb_get(answer, "distributions"), "turns", self->differential->truth.turns);
    compare_distribution(self, tb_get(answer, "distributions"), "hp_left", self->differential->truth.hp_left);
}

void tb_compare_answer(tb_differential *differential, const tb_value *answer, double trials, bool detail)
{
    comparison self = {.differential = differential, .trials = trials, .part = "metrics", .listing = ""};
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        compare_counter(&self, "", tb_get(answer, "metrics"), tb_slow_metric_names[i], i);
    compare_own_metrics(&self, "", tb_get(answer, "metrics"), TB_SLOW_METRICS);
    if (differential->battle->is_dungeon)
        compare_waves(&self, tb_get(answer, "waves"));
    if (detail)
        compare_detail(&self, answer);
    if (self.first_wrong)
        tb_report_mismatch(differential, tb_format(differential->arena, "%s differ", self.first_wrong), self.listing);
}
