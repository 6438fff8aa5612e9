#include "command/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/message.h"
#include "system/clock.h"
#include "system/console.h"
#include "system/resources.h"

static const double seconds_between_draws = 0.1;

void tb_progress_start(tb_progress *bar)
{
    double now = tb_now();
    *bar = (tb_progress){.wanted = isatty(STDERR_FILENO), .started = now, .next_draw = now + seconds_between_draws};
    tb_lock_init(&bar->lock);
}

static void draw(double fraction, double elapsed)
{
    static const char full[] = "##############################";
    int width = (int)sizeof full - 1;
    tb_arena *arena = tb_arena_new();
    const char *left = tb_message(arena, "%.0f s left", ceil(elapsed * (1 - fraction) / fraction));
    (void)fprintf(stderr, "\r[%-*.*s] %3d%%  %s\033[K", width, (int)(fraction * width), full, (int)(fraction * 100),
                  tb_translate(arena, left, tb_console_language()));
    tb_arena_free(arena);
}

void tb_progress_show(tb_progress *bar, double done, double total)
{
    if (!bar->wanted || !(done > 0 && total > 0) || uv_mutex_trylock(&bar->lock) != 0)
        return;
    double now = tb_now();
    if (now >= bar->next_draw) {
        draw(fmin(done / total, 1), now - bar->started);
        bar->drawn = true;
        bar->next_draw = now + seconds_between_draws;
    }
    uv_mutex_unlock(&bar->lock);
}

void tb_progress_end(tb_progress *bar)
{
    if (bar->drawn)
        (void)fputs("\r\033[K", stderr);
    uv_mutex_destroy(&bar->lock);
}
