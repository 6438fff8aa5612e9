// Progress is a tree: a row of `for_each` is a whole analysis and also one result of the request. Each node passes on
// only the rises in its own high-water mark, so the host is told of a figure that never falls, out of a fixed total.
#include "measure/meter.h"

#include <math.h>
#include <time.h>

enum { USUAL_TOTAL = 1000 };

static const double all_but_finished = 1 - 1e-9;

double tb_seconds_now(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void tb_meter_start(tb_meter *meter, const tb_runtime *runtime, tb_meter *whole)
{
    *meter = (tb_meter){runtime, whole, USUAL_TOTAL, .each = 1, .most = all_but_finished};
    meter->began = runtime->journal ? tb_seconds_now() : 0;
}

void tb_meter_start_part(tb_meter *part, tb_meter *whole)
{
    *part = (tb_meter){whole->runtime, whole, .share = whole->share, .each = 1, .most = INFINITY};
}

void tb_meter_begin_again(tb_meter *part)
{
    atomic_store(&part->done, 0);
}

void tb_meter_expect(tb_meter *meter, double results)
{
    meter->each = fmax(0, 1 - atomic_load(&meter->done)) / fmax(1, results);
}

// One thread tells at a time, so that the figures arrive in order. The others do not wait for it.
static void tell_host(tb_meter *meter)
{
    if (atomic_exchange(&meter->is_telling, true))
        return;
    const tb_runtime *runtime = meter->runtime;
    runtime->progress(runtime->context, atomic_load(&meter->highest) * meter->total, meter->total);
    atomic_store(&meter->is_telling, false);
}

static void advance(tb_meter *meter, double amount)
{
    double before = atomic_load(&meter->done), highest = atomic_load(&meter->highest);
    while (!atomic_compare_exchange_weak(&meter->done, &before, before + amount))
        continue;
    double now = fmin(before + amount, meter->most);
    while (now > highest && !atomic_compare_exchange_weak(&meter->highest, &highest, now))
        continue;
    if (now <= highest)
        return;
    if (meter->whole)
        advance(meter->whole, (now - highest) * meter->whole->each);
    else
        tell_host(meter);
}

void tb_meter_add(tb_meter *meter, double results, double weight)
{
    const tb_runtime *runtime = meter->runtime;
    double share = meter->share * weight;
    if (runtime->share_done && share > 0)
        runtime->share_done(runtime->context, results * share, share >= 1);
    if (runtime->progress)
        advance(meter, results * weight * meter->each);
}

void tb_meter_finish(tb_meter *meter)
{
    meter->most = 1;
    if (meter->runtime->progress)
        advance(meter, 1);
}

tb_meter *tb_meter_root(tb_meter *meter)
{
    while (meter->whole)
        meter = meter->whole;
    return meter;
}
