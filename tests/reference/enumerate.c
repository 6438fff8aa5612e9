// Every path of luck, by replay. A path is the choices made so far and a range for each fraction. It is played at the
// ends of its ranges: if the decisions differ, bisection finds where and the range is cut there; if they agree and
// play asks for one more choice, each answer starts a longer path. No formula is ever looked into.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "rng.h"

enum { MOST_CHOICES = 64, MOST_FRACTIONS = 8, MOST_PLAYS = 300000, MOST_DEPTH = 200 };

// A fraction is the middle of one of this many ticks, so it never lands on a round number, which has no chance.
static const int64_t TICKS = INT64_C(1) << 46;

// It also keeps this far from 0 and 1. Any nearer, and `ceil(uniform(-1, 1))` would be forgiven as -1, which has none
// either.
static const double MARGIN = 1e-11;

typedef struct point {
    int64_t ticks[MOST_FRACTIONS];
} point;

typedef struct path {
    point low, high; // both included
    int choice_count, depth;
    double probability; // of the choices
} path;

// What one play showed, up to the first choice that the path leaves open.
typedef struct trace {
    uint64_t decisions; // a hash
    int fractions;
    double options; // of the open choice, or 0 if play ran to its end
    double chance;  // of option 1, or 0 if all are alike
} trace;

typedef struct explorer {
    tb_slow_rng rng;
    const tb_slow_play *play;
    tb_slow_hints *hints;
    int choices[MOST_CHOICES];
    int choice_count, choices_used, plays;
    point at;
    trace trace;
} explorer;

static void note(tb_slow_rng *rng, double decision)
{
    trace *seen = &((explorer *)rng)->trace;
    if (seen->options > 0)
        return;
    uint64_t bits;
    decision += 0.0; // minus zero is zero
    memcpy(&bits, &decision, sizeof bits);
    seen->decisions = (seen->decisions ^ bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U + 1;
    seen->decisions ^= seen->decisions >> 29;
}

static int choose(explorer *self, double options, double chance_of_one)
{
    self->rng.draws++;
    note(&self->rng, options + chance_of_one);
    if (self->choices_used < self->choice_count)
        return self->choices[self->choices_used++];
    if (self->trace.options == 0) {
        self->trace.options = options;
        self->trace.chance = chance_of_one;
    }
    return 0;
}

static bool chance(tb_slow_rng *rng, double probability)
{
    return choose((explorer *)rng, 2, probability);
}

static double pick(tb_slow_rng *rng, double count)
{
    return choose((explorer *)rng, count, 0);
}

static double fraction(tb_slow_rng *rng)
{
    explorer *self = (explorer *)rng;
    rng->is_sweeping = true;
    rng->draws++;
    if (self->trace.options > 0 || self->trace.fractions++ >= MOST_FRACTIONS)
        return 0.5;
    return fmin(fmax(((double)self->at.ticks[self->trace.fractions - 1] + 0.5) / (double)TICKS, MARGIN), 1 - MARGIN);
}

static trace play_at(explorer *self, const path *route, point at)
{
    self->choice_count = route->choice_count;
    self->choices_used = 0;
    self->at = at;
    self->trace = (trace){0};
    self->plays++;
    self->rng.is_sweeping = false;
    self->play->play(self->play->context, &self->rng);
    return self->trace;
}

static bool differs_at(explorer *self, const path *route, trace first, int axis, int64_t tick)
{
    point at = route->low;
    at.ticks[axis] = tick;
    return play_at(self, route, at).decisions != first.decisions;
}

// The last tick that plays like the range's first.
static int64_t find_cut(explorer *self, const path *route, trace first, int axis)
{
    tb_slow_hints *hints = self->hints;
    int64_t same = route->low.ticks[axis], other = route->high.ticks[axis];
    for (int i = 0; i < TB_COUNT(hints->ticks); i++)
        if (hints->ticks[i] > same && hints->ticks[i] < other)
            *(differs_at(self, route, first, axis, hints->ticks[i]) ? &other : &same) = hints->ticks[i];
    if (other - same == 1)
        return same;
    while (other - same > 1) {
        int64_t middle = same + (other - same) / 2;
        *(differs_at(self, route, first, axis, middle) ? &other : &same) = middle;
    }
    hints->ticks[hints->count++ % TB_COUNT(hints->ticks)] = same;
    hints->ticks[hints->count++ % TB_COUNT(hints->ticks)] = other;
    return same;
}

static int axis_that_matters(explorer *self, const path *route, trace first)
{
    for (int axis = 0; axis < first.fractions; axis++)
        if (differs_at(self, route, first, axis, route->high.ticks[axis]))
            return axis;
    return -1;
}

// Two fractions may matter together where neither does alone, and no cut along an axis separates such cases.
static bool corners_agree(explorer *self, const path *route, trace first)
{
    for (int corner = 3; corner < 1 << first.fractions; corner++) {
        point at = route->low;
        for (int axis = 0; axis < first.fractions; axis++)
            if (corner >> axis & 1)
                at.ticks[axis] = route->high.ticks[axis];
        if (play_at(self, route, at).decisions != first.decisions)
            return false;
    }
    return true;
}

static double probability_of(const path *route)
{
    double probability = route->probability;
    for (int axis = 0; axis < MOST_FRACTIONS; axis++)
        probability *= (double)(route->high.ticks[axis] - route->low.ticks[axis] + 1) / (double)TICKS;
    return probability;
}

static bool explore(explorer *self, path route);

static bool explore_options(explorer *self, const path *route, trace open)
{
    if (route->choice_count == MOST_CHOICES || open.options > MOST_PLAYS)
        return false;
    for (int option = 0; option < (int)open.options; option++) {
        path longer = *route;
        self->choices[longer.choice_count++] = option;
        if (open.chance > 0)
            longer.probability *= option ? open.chance : 1 - open.chance;
        else
            longer.probability /= open.options;
        if (!explore(self, longer))
            return false;
    }
    return true;
}

static bool explore(explorer *self, path route)
{
    route.depth++;
    for (;;) {
        trace first = play_at(self, &route, route.low);
        if (self->plays > MOST_PLAYS || route.depth > MOST_DEPTH || first.fractions > MOST_FRACTIONS)
            return false;
        int axis = axis_that_matters(self, &route, first);
        if (axis < 0) {
            if (!corners_agree(self, &route, first))
                return false;
            if (first.options > 0)
                return explore_options(self, &route, first);
            self->play->keep(self->play->context, probability_of(&route));
            return true;
        }
        path piece = route;
        piece.high.ticks[axis] = find_cut(self, &route, first, axis);
        if (!explore(self, piece))
            return false;
        route.low.ticks[axis] = piece.high.ticks[axis] + 1;
    }
}

bool tb_slow_enumerate(const tb_slow_play *play, tb_slow_hints *hints)
{
    explorer self = {.rng = {chance, pick, fraction, note, .is_sweeping = false}, .play = play, .hints = hints};
    path whole = {.probability = 1};
    for (int axis = 0; axis < MOST_FRACTIONS; axis++)
        whole.high.ticks[axis] = TICKS - 1;
    return explore(&self, whole);
}
