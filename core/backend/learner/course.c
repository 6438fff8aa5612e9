// Training has two phases. The first learns at a steady rate, exploring and with a reward for damage done, for as long
// as the checks improve, between a least and a most number of steps. The second cools: the rate, the exploring and that
// reward fall away, so that the player settles on what wins. A fight that is always won goes straight to a short
// cooling. Every decision is made on counts and on the checks, so it is the same on any machine.
#include "backend/learner/course.h"

#include <math.h>
#include <string.h>

typedef struct phases {
    double least, most, cooling; // steps, at the usual effort
    double rate, exploring;      // the latter in choices a fight
} phases;

static const double sure_win = 0.995, rare_win = 0.1, most_exploring = 0.15, whims = 0.3;

static phases phases_of(const tb_course *course)
{
    static const phases brief = {6, 16, 3, 0.006, 0.8}; // for a short fight of few units, which is soon learnt
    static const phases usual = {10, 24, 5, 0.006, 0.8};
    static const phases warm = {2, 16, 2, 0.003, 0.5};
    bool is_small = course->inputs > course->features && course->decisions < 20;
    phases plan = course->is_warm ? warm : is_small ? brief : usual;
    plan.least = ceil(plan.least * course->effort);
    plan.most = ceil(plan.most * course->effort);
    plan.cooling = ceil(plan.cooling * course->effort);
    return plan;
}

// Damage done leads the way while wins are rare. A little always counts, so a hopeless player still does its best.
// Style is a mere tie-break, with a turn worth about a tenth of a point of win rate. A player who always wins
// must prefer the last blow by more than its guesses err, or it guards until the turns run out.
static tb_motives aims_at(const tb_course *course, double heat)
{
    if (course->steps == 0 && course->is_warm)
        return course->aims;
    double wins = course->checks[0].means[TB_HEAD_WIN];
    return (tb_motives){(1 - wins) * (0.02 + 0.3 * heat * heat * rare_win / (rare_win + wins)), 0.03,
                        tb_is_easy(course) ? 0.03 : 0};
}

tb_lesson tb_plan_lesson(const tb_course *course, double share)
{
    phases plan = phases_of(course);
    double cooled = course->cooling_steps ? (course->steps + share - course->cooling_from) / course->cooling_steps : 0;
    double heat = 1 - cooled, exploring = fmin(most_exploring, plan.exploring / fmax(1, course->decisions));
    return (tb_lesson){exploring * (0.3 + 0.7 * heat), whims * fmax(0, 2 * heat - 1), plan.rate * (0.03 + 0.97 * heat),
                       aims_at(course, heat)};
}

// By how many standard errors the mean of `count` checks is above that of as many others.
static double lead(const tb_check *first, const tb_check *second, int count, int head)
{
    double difference = 0, variance = 1e-9;
    for (int i = 0; i < count; i++) {
        difference += first[i].means[head] - second[i].means[head];
        variance += first[i].variances[head] + second[i].variances[head];
    }
    return difference / sqrt(variance);
}

// While wins are too rare to show a change, damage done is the measure.
static int telling_head(const tb_check *first, const tb_check *second)
{
    return fmax(first->means[TB_HEAD_WIN], second->means[TB_HEAD_WIN]) < 0.02 ? TB_HEAD_PROGRESS : TB_HEAD_WIN;
}

static bool is_rising(const tb_course *course)
{
    int count = (int)fmin(TB_CHECKS_KEPT / 2.0, course->steps / 2);
    if (count == 0)
        return false;
    const tb_check *later = course->checks, *earlier = course->checks + count;
    int head = telling_head(later, earlier);
    bool is_worth_it = head == TB_HEAD_WIN || later->means[head] - earlier->means[head] > 0.005;
    return is_worth_it && lead(later, earlier, count, head) > 2;
}

// A check is noisy, and the later player is as a rule the better, so it is kept unless it is plainly below the peak.
static bool keep_best(tb_course *course, const tb_check *check)
{
    double gain = course->steps > 1 ? lead(check, &course->peak, 1, telling_head(check, &course->peak)) : 1;
    if (gain > 0)
        course->peak = *check;
    if (gain > -2.5)
        course->best = *check;
    return gain > -2.5;
}

bool tb_is_easy(const tb_course *course)
{
    return course->checks[0].means[TB_HEAD_WIN] >= sure_win;
}

// Cooling gains a few points of itself. Much more means that the player has only now found the way to win.
static bool has_broken_through(const tb_course *course)
{
    double wins = course->checks[0].means[TB_HEAD_WIN], before = course->wins_before_cooling;
    return wins > before + fmin(0.1, 0.03 + before);
}

bool tb_review(tb_course *course, tb_check check)
{
    phases plan = phases_of(course);
    memmove(course->checks + 1, course->checks, (TB_CHECKS_KEPT - 1) * sizeof check);
    course->checks[0] = check;
    course->steps++;
    bool is_best = keep_best(course, &check), is_easy = tb_is_easy(course);
    if (course->cooling_steps && has_broken_through(course) && course->steps < plan.most) {
        course->cooling_steps = 0;
    } else if (course->cooling_steps) {
        course->is_improving = course->is_improving || has_broken_through(course);
        course->is_done = course->steps >= course->cooling_from + course->cooling_steps;
    } else if (is_easy || course->steps >= plan.most || (course->steps >= plan.least && !is_rising(course))) {
        course->is_improving = !is_easy && (is_rising(course) || (course->steps < 2 && !course->is_warm));
        course->cooling_from = course->steps;
        course->wins_before_cooling = check.means[TB_HEAD_WIN];
        course->cooling_steps = is_easy ? ceil(plan.cooling / 3) : plan.cooling;
    }
    double planned = course->cooling_steps ? course->cooling_from + course->cooling_steps
                                           : fmax(plan.least, course->steps + 1) + plan.cooling;
    course->share_done = fmax(course->share_done, course->steps / planned);
    return is_best;
}
