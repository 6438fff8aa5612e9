// `tenbin backup` and `tenbin copy`, which work on a data folder.
#include <signal.h>

#include "base/text.h"
#include "command/commands.h"
#include "store/backup.h"
#include "store/copy.h"
#include "system/console.h"

int tb_run_backup(const tb_configuration *settings)
{
    tb_error error = {0};
    (void)signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then a full disk like any other
    const char *file = tb_back_up(settings->data, settings->file, settings->arena, &error);
    if (!file)
        return tb_print_complaint(&error, tb_failed_with(&error, "usage") ? TB_EXIT_REFUSED : TB_EXIT_FAILED);
    return tb_print_text(tb_format(settings->arena, "%s\n", file));
}

int tb_run_copy(const tb_configuration *settings)
{
    tb_error error = {0};
    int64_t rows = tb_copy_store(settings->data, settings->postgres, &error);
    if (tb_failed(&error))
        return tb_print_complaint(&error, tb_failed_with(&error, "usage") ? TB_EXIT_REFUSED : TB_EXIT_FAILED);
    return tb_print_text(tb_message(settings->arena, "copied %lld rows\n", (long long)rows));
}
