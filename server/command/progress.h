// A progress bar on standard error, if that is a terminal and the work lasts long enough to need one.
#ifndef TB_COMMAND_PROGRESS_H
#define TB_COMMAND_PROGRESS_H

#include <stdbool.h>
#include <uv.h>

typedef struct tb_progress {
    uv_mutex_t lock;
    bool wanted, drawn;
    double started, next_draw;
} tb_progress;

void tb_progress_start(tb_progress *bar);
void tb_progress_show(tb_progress *bar, double done, double total); // from any thread
void tb_progress_end(tb_progress *bar);                             // leaves the line empty

#endif
