// Training has two phases. The first learns at a steady rate, exploring and with a reward for damage done, for as long
// as the checks improve, between a least and a most number of steps. The second cools: the rate, the exploring and that
// reward fall away, so that the player settles on what wins. A fight that is always won goes straight to a short
// cooling. Every decision is made on counts and on the checks, so it is the same on any machine.
#include "backend/learner/course.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
double K(const char *name, double usual)
{
    const char *v = getenv(name);
    return v ? atof(v) : usual;
}

typedef struct phases {
    double least, most, cooling; // steps, at the usual effort
    double rate, exploring;      // the latter in choices a fight
} phases;

static const double sure_win = 0.995, rare_win = 0.1, most_exploring = 0.15;

static phases phases_of(const tb_course *course)
{
    phases cold = {K("LEAST", 6), K("MOST", 20), K("COOL", 5), K("RATE", 0.006), K("EXP", 0.8)};
    phases warm = {1, 12, 2, K("WRATE", 0.003), K("WEXP", 0.5)};
    phases plan = course->is_warm ? warm : cold;
    plan.least = ceil(plan.least * course->effort);
    plan.most = ceil(plan.most * course->effort);
    plan.cooling = ceil(plan.cooling * course->effort);
    return plan;
}

tb_lesson tb_plan_lesson(const tb_course *course, double share)
{
    phases plan = phases_of(course);
    double heat =
        course->cooling_steps ? 1 - (course->steps + share - course->cooling_from) / course->cooling_steps : 1;
    double wins = (course->checks[0].means[TB_HEAD_WIN]);
    double exploring = fmin(most_exploring, plan.exploring / fmax(1, course->decisions));

    // Damage done leads the way while wins are rare. A little always counts, so a hopeless player still does its best.
    double worth = course->worth_of_progress;
    if (course->steps > 0 || !course->is_warm)
        worth = (1 - wins) * (0.02 + heat * heat * K("PROG", 0.3) * rare_win / (rare_win + wins));
    return (tb_lesson){exploring * (K("EFLOOR", 0.15) + (1 - K("EFLOOR", 0.15)) * heat), K("WHIM", 0.3) * fmax(0, 2 * heat - 1),
                       plan.rate * (0.03 + 0.97 * heat), worth};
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

// A check is noisy, and the later player is as a rule the better, so it is kept unless it is plainly worse.
static bool keep_best(tb_course *course, const tb_check *check)
{
    if (course->steps > 1 && lead(check, &course->best, 1, telling_head(check, &course->best)) < -3)
        return false;
    course->best = *check;
    return true;
}

bool tb_review(tb_course *course, tb_check check)
{
    phases plan = phases_of(course);
    memmove(course->checks + 1, course->checks, (TB_CHECKS_KEPT - 1) * sizeof check);
    course->checks[0] = check;
    course->steps++;
    bool is_best = keep_best(course, &check), is_easy = check.means[TB_HEAD_WIN] >= sure_win;
    if (K("TRACE", 0))
        fprintf(stderr, "%.0f/%.2f/%.3f%s ", 100 * check.means[0], check.means[1], check.means[2],
                course->cooling_steps ? "c" : "");
    if (course->cooling_steps) {
        course->is_done = course->steps >= course->cooling_from + course->cooling_steps;
    } else if (is_easy || course->steps >= plan.most || (course->steps >= plan.least && !is_rising(course))) {
        course->is_improving = !is_easy && (is_rising(course) || course->steps < 2);
        course->cooling_from = course->steps;
        course->cooling_steps = is_easy ? ceil(course->effort) : plan.cooling;
    }
    double planned = course->cooling_steps ? course->cooling_from + course->cooling_steps
                                           : fmax(plan.least, course->steps + 1) + plan.cooling;
    course->share_done = fmax(course->share_done, course->steps / planned);
    return is_best;
}
