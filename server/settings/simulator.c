#include "settings/simulator.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_SIMULATORS = 64, LONGEST_NAME = 64, MOST_SECONDS = 86400 };

static const char blanks[] = " \t\r";

// Spaces part the words, except inside quotes. Nothing else is special. NULL if a quote is left open.
static char **split_words(const char *text, tb_arena *arena)
{
    char **words = NULL;
    int count = 0;
    while (*(text += strspn(text, blanks))) {
        char *end = *TB_PUSH(arena, words, count) = TB_ARRAY(arena, char, strlen(text) + 1), quote = 0;
        for (; *text && (quote || !strchr(blanks, *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? 0 : *text);
            else
                *end++ = *text;
        }
        if (quote)
            return NULL;
    }
    *TB_PUSH(arena, words, count) = NULL;
    return words;
}

static bool add_simulator(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    size_t length = strspn(text, letters);
    char **words = text[length] == '=' ? split_words(text + length + 1, settings->arena) : NULL;
    if (!length || length > LONGEST_NAME || !words || !*words)
        return tb_fail(error, "usage", source,
                       "expected NAME=COMMAND, such as 'cards=node sim.js', with a name of ASCII letters and digits "
                       "and any quotes in pairs");
    const char *name = tb_copy_text(settings->arena, text, length);
    for (int i = 0; i < settings->simulator_count; i++)
        if (tb_same_text(settings->simulators[i].name, name))
            return tb_fail(error, "usage", source, "two simulators are called '%s'; give each its own name", name);
    if (settings->simulator_count == MOST_SIMULATORS)
        return tb_fail(error, "usage", source, "there may be at most %d simulators", MOST_SIMULATORS);
    *TB_PUSH(settings->arena, settings->simulators, settings->simulator_count) = (tb_simulator_command){name, words};
    return true;
}

bool tb_read_simulators(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    char *rest = tb_copy_text(settings->arena, text, strlen(text));
    for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
        line += strspn(line, blanks);
        if ((*line || !*text) && !add_simulator(settings, line, source, error))
            return false;
    }
    return true;
}

bool tb_read_simulator_timeout(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    double *seconds = &settings->simulator_timeout;
    size_t length = tb_scan_number(text, seconds);
    return (length > 0 && !text[length] && *seconds > 0 && *seconds <= MOST_SECONDS) ||
           tb_fail(error, "usage", source, "expected a number of seconds above 0 and up to %d, not '%.40s'",
                   MOST_SECONDS, text);
}
