// Ctrl-C, put off until a command has cleared up. A second one ends it at once.
#ifndef TB_COMMAND_INTERRUPT_H
#define TB_COMMAND_INTERRUPT_H

#include <stdatomic.h>
#include <stdbool.h>

// Gives the flag that it sets.
const atomic_bool *tb_catch_interrupt(void);

// If one was caught, ends the process by the signal itself, which is what stops a shell loop around the command. It
// returns true only where the signal was being ignored.
bool tb_pass_on_interrupt(void);

#endif
