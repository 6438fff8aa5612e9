// A client that is still sending when its connection closes sees a broken pipe, and never reads the refusal that it
// was sent. So a second handle keeps the socket open, and the event loop throws away what arrives until it ends.
#ifndef TB_HTTP_LINGER_H
#define TB_HTTP_LINGER_H

#include <stdbool.h>
#include <uv.h>

enum { TB_MOST_LINGERING = 32 };

typedef struct tb_linger {
    uv_mutex_t lock;
    uv_async_t wake;
    uv_timer_t timer;
    int count;
    struct {
        int socket;
        double deadline;
    } kept[TB_MOST_LINGERING];
} tb_linger;

bool tb_linger_open(tb_linger *linger, uv_loop_t *loop);
void tb_linger_close(tb_linger *linger); // the loop must run once more afterwards

// From any thread. The caller keeps its own handle. If too many are lingering, this one is let go.
void tb_linger_on(tb_linger *linger, int socket);

#endif
