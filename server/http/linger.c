#include "http/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system/clock.h"
#include "system/resources.h"

enum { LINGER_SECONDS = 5, MILLISECONDS_BETWEEN_DRAINS = 2, READS_A_DRAIN = 32, READ_BYTES = 64 * 1024 };

// Whether more may come.
static bool discard_input(int socket)
{
    char bin[READ_BYTES];
    for (int i = 0; i < READS_A_DRAIN; i++) {
        ssize_t length = recv(socket, bin, sizeof bin, MSG_DONTWAIT);
        if (length <= 0)
            return length < 0 && (errno == EAGAIN || errno == EINTR);
    }
    return true;
}

static void drain(uv_timer_t *timer)
{
    tb_linger *linger = timer->data;
    uv_mutex_lock(&linger->lock);
    for (int i = linger->count - 1; i >= 0; i--) {
        if (tb_now() < linger->kept[i].deadline && discard_input(linger->kept[i].socket))
            continue;
        close(linger->kept[i].socket);
        linger->kept[i] = linger->kept[--linger->count];
    }
    if (linger->count == 0)
        uv_timer_stop(timer);
    uv_mutex_unlock(&linger->lock);
}

static void start_draining(uv_async_t *wake)
{
    tb_linger *linger = wake->data;
    uv_timer_start(&linger->timer, drain, 0, MILLISECONDS_BETWEEN_DRAINS);
}

bool tb_linger_open(tb_linger *linger, uv_loop_t *loop)
{
    *linger = (tb_linger){.wake.data = linger, .timer.data = linger};
    tb_lock_init(&linger->lock);
    return uv_async_init(loop, &linger->wake, start_draining) == 0 && uv_timer_init(loop, &linger->timer) == 0;
}

void tb_linger_close(tb_linger *linger)
{
    while (linger->count > 0)
        close(linger->kept[--linger->count].socket);
    uv_close((uv_handle_t *)&linger->wake, NULL);
    uv_close((uv_handle_t *)&linger->timer, NULL);
    uv_mutex_destroy(&linger->lock);
}

void tb_linger_on(tb_linger *linger, int socket)
{
    uv_mutex_lock(&linger->lock);
    int copy = linger->count < TB_MOST_LINGERING ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0) {
        linger->kept[linger->count].socket = copy;
        linger->kept[linger->count++].deadline = tb_now() + LINGER_SECONDS;
        uv_async_send(&linger->wake);
    }
    uv_mutex_unlock(&linger->lock);
}
