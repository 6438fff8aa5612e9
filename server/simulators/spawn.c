// A Tenbin that is killed can clean nothing up, and a program that hangs never sees its input end. So the child also
// inherits a pipe that nothing is written to. The kernel is asked to announce any change in that pipe by sending
// SIGKILL to the child's process group, and the only change that can come is the closing of Tenbin's end.
#include "simulators/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "settings/settings.h"

// A script that says `exec 3>&1` would close the lifeline if it were among the first few.
enum { LIFELINE_IN_CHILD = 60 };

static bool is_secret(const char *variable)
{
    static const char *const prefixes[] = {"TENBIN_", "PG", "POSTGRES_", "NATS_", "CREDENTIALS_DIRECTORY="};
    for (int i = 0; i < TB_COUNT(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return tb_may_hold_a_password(variable);
}

static char **environment(tb_arena *arena)
{
    char **kept = NULL;
    int count = 0;
    for (char **variable = environ; *variable; variable++)
        if (!is_secret(*variable))
            *TB_PUSH(arena, kept, count) = *variable;
    *TB_PUSH(arena, kept, count) = NULL;
    return kept;
}

// These are pipes and not libuv's socket pairs, which a program could not open as /dev/stdin.
static bool open_pipes(int *ends, uv_stdio_container_t *inherited)
{
    bool are_open = true;
    for (int i = 0; i < TB_CHILD_PIPES; i++) {
        int pair[2] = {-1, -1};
        are_open = are_open && pipe2(pair, O_CLOEXEC) == 0;
        bool child_reads = i == TB_TO_INPUT || i == TB_LIFELINE;
        ends[i] = pair[child_reads];
        inherited[i] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = pair[!child_reads]};
    }
    return are_open;
}

static void tie_lifeline(int childs_end, int group)
{
    fcntl(childs_end, F_SETOWN, -group);
    fcntl(childs_end, F_SETSIG, SIGKILL);
    fcntl(childs_end, F_SETFL, O_ASYNC);
}

int tb_spawn(uv_loop_t *loop, uv_process_t *handle, char **words, uv_exit_cb on_exit, int ends[TB_CHILD_PIPES])
{
    uv_stdio_container_t inherited[TB_CHILD_PIPES];
    int shortage = open_pipes(ends, inherited) ? 0 : uv_translate_sys_error(errno);
    close_range(STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_CLOEXEC); // such as a library's socket to the cluster
    tb_arena *arena = tb_arena_new();
    uv_stdio_container_t files[LIFELINE_IN_CHILD + 1] = {
        inherited[TB_TO_INPUT], inherited[TB_FROM_OUTPUT],
        inherited[TB_FROM_ERRORS], [LIFELINE_IN_CHILD] = inherited[TB_LIFELINE]};
    uv_process_options_t options = {on_exit,         words[0], words, environment(arena), .flags = UV_PROCESS_DETACHED,
                                    TB_COUNT(files), files};
    int status = uv_spawn(loop, handle, &options); // which refuses a pipe that could not be opened
    tb_arena_free(arena);
    if (status == 0)
        tie_lifeline(inherited[TB_LIFELINE].data.fd, handle->pid);
    for (int i = 0; i < TB_CHILD_PIPES; i++) {
        if (ends[i] >= 0)
            close(inherited[i].data.fd);
        if (ends[i] >= 0 && status != 0)
            close(ends[i]);
        ends[i] = status == 0 ? ends[i] : -1;
    }
    return shortage ? shortage : status;
}
