#include "command/interrupt.h"

#include <signal.h>
#include <stddef.h>

static atomic_bool interrupted;
static struct sigaction before;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

const atomic_bool *tb_catch_interrupt(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND}, &before);
    return &interrupted;
}

bool tb_pass_on_interrupt(void)
{
    sigaction(SIGINT, &before, NULL);
    if (interrupted)
        (void)raise(SIGINT);
    return interrupted;
}
