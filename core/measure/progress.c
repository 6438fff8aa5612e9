// Progress is a tree: a row of `for_each` is a whole analysis and also one result of the request. Each node passes on
// only the rises in its own high-water mark, so the host is told of a figure that never falls, out of a fixed total.
#include "measure/progress.h"

#include <math.h>

enum { USUAL_TOTAL = 1000 };

static const double all_but_finished = 1 - 1e-9;

void tb_progress_start(tb_progress *progress, const tb_runtime *runtime, tb_progress *whole)
{
    *progress = (tb_progress){runtime, whole, USUAL_TOTAL, .each = 1, .most = all_but_finished};
}

void tb_progress_start_part(tb_progress *part, tb_progress *whole)
{
    *part = (tb_progress){whole->runtime, whole, .share = whole->share, .each = 1, .most = INFINITY};
}

void tb_progress_begin_again(tb_progress *part)
{
    atomic_store(&part->done, 0);
}

void tb_progress_expect(tb_progress *progress, double results)
{
    progress->each = fmax(0, 1 - atomic_load(&progress->done)) / fmax(1, results);
}

// One thread tells at a time, so that the figures arrive in order. The others do not wait for it.
static void tell_host(tb_progress *progress)
{
    if (atomic_exchange(&progress->is_telling, true))
        return;
    const tb_runtime *runtime = progress->runtime;
    runtime->progress(runtime->context, atomic_load(&progress->highest) * progress->total, progress->total);
    atomic_store(&progress->is_telling, false);
}

static void advance(tb_progress *progress, double amount)
{
    double before = atomic_load(&progress->done), highest = atomic_load(&progress->highest);
    while (!atomic_compare_exchange_weak(&progress->done, &before, before + amount))
        continue;
    double now = fmin(before + amount, progress->most);
    while (now > highest && !atomic_compare_exchange_weak(&progress->highest, &highest, now))
        continue;
    if (now <= highest)
        return;
    if (progress->whole)
        advance(progress->whole, (now - highest) * progress->whole->each);
    else
        tell_host(progress);
}

void tb_progress_add(tb_progress *progress, double results, double weight)
{
    const tb_runtime *runtime = progress->runtime;
    double share = progress->share * weight;
    if (runtime->share_done && share > 0)
        runtime->share_done(runtime->context, results * share, share >= 1);
    if (runtime->progress)
        advance(progress, results * weight * progress->each);
}

void tb_progress_finish(tb_progress *progress)
{
    progress->most = 1;
    if (progress->runtime->progress)
        advance(progress, 1);
}

tb_progress *tb_progress_root(tb_progress *progress)
{
    while (progress->whole)
        progress = progress->whole;
    return progress;
}
