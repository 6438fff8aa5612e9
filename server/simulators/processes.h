// The simulators' processes, and the thread that talks to them. Each simulator has up to one for each thread of a
// computation. They start when they are needed, and end on any failure or after a minute without work.
#ifndef TB_SIMULATORS_PROCESSES_H
#define TB_SIMULATORS_PROCESSES_H

#include "settings/settings.h"

typedef struct tb_processes tb_processes;

typedef struct tb_reply {
    const tb_value *value; // NULL after a fault, or if the runtime said to stop
    const char *fault;     // a message, or NULL
    const char *chatter;   // the end of it; "" unless there is a fault or no `results`
    bool was_too_much;     // the fault is one of time or size, which fewer trials might not have
    double seconds, bytes; // that the process took, and wrote
} tb_reply;

tb_processes *tb_processes_start(const tb_configuration *settings);
void tb_processes_stop(tb_processes *processes); // once nobody is asking

// Sends the line to a process of that simulator, in its turn, and waits. Any thread may call these.
tb_reply tb_ask_process(tb_processes *processes, int simulator, const tb_buffer *line, const tb_runtime *runtime,
                        tb_arena *arena);

// No process that is running now will be asked anything more.
void tb_retire_processes(tb_processes *processes, int simulator);

#endif
