#include "settings/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "settings/cluster.h"
#include "settings/remote.h"
#include "settings/simulator.h"
#include "system/processors.h"

enum { MOST_THREADS = 256, MOST_JOBS = 10000, MOST_DAYS = 36500 };

static bool read_whole(const char *text, int low, int high, int *number)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 9 || text[digits])
        return false;
    *number = (int)strtol(text, NULL, 10);
    return *number >= low && *number <= high;
}

static bool read_threads(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    return read_whole(text, 1, MOST_THREADS, &settings->threads) ||
           tb_fail(error, "usage", source, "expected a whole number from 1 to %d, not '%.40s'", MOST_THREADS, text);
}

static bool read_kernel(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++) {
        if (!tb_same_name(text, tb_kernel_name(kernel)))
            continue;
        settings->kernel = kernel;
        return tb_kernel_available(kernel) || tb_fail(error, "usage", source, "this processor cannot run %s; use %s",
                                                      text, tb_kernel_name(tb_kernel_best()));
    }
    return tb_fail(error, "usage", source, "no kernel '%.40s'; use scalar, baseline, avx2 or avx512", text);
}

static bool read_format(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    tb_error unknown = {0};
    settings->format = tb_format_named(text, &unknown);
    return settings->format || tb_fail(error, "usage", source, "%s", unknown.message);
}

static bool read_sheet_option(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->sheet_flag = source;
    return tb_set_sheet_option(&settings->sheet, source + strlen("--"), text, settings->arena, error);
}

static bool read_listen(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    const char *colon = strrchr(text, ':');
    int port = 0;
    if (!colon || !read_whole(colon + 1, 0, UINT16_MAX, &port))
        return tb_fail(error, "usage", source, "expected ADDRESS:PORT, such as 127.0.0.1:8080, not '%.80s'", text);
    settings->listen = text;
    if (!tb_read_address(text, (size_t)(colon - text), port, &settings->address))
        return tb_fail(error, "usage", source,
                       "expected an IP address before the port, such as 127.0.0.1, 0.0.0.0 or [::], not '%.80s'", text);
    settings->is_loopback = tb_is_loopback(&settings->address);
    return true;
}

static bool read_keys(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->keys = tb_read_keys(text, source, settings->arena, error);
    return settings->keys != NULL;
}

static bool read_log(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->logs_requests = strcmp(text, "on") == 0;
    return settings->logs_requests || strcmp(text, "off") == 0 ||
           tb_fail(error, "usage", source, "expected on or off, not '%.40s'", text);
}

static bool read_data(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->data = text;
    return *text || tb_fail(error, "usage", source, "expected the name of a folder");
}

static bool read_most_jobs(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    return read_whole(text, 1, MOST_JOBS, &settings->most_jobs) ||
           tb_fail(error, "usage", source, "expected a whole number from 1 to %d, not '%.40s'", MOST_JOBS, text);
}

static bool read_retention(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    size_t length = tb_scan_number(text, &settings->days_to_keep_jobs);
    return (length > 0 && !text[length] && settings->days_to_keep_jobs <= MOST_DAYS) ||
           tb_fail(error, "usage", source,
                   "expected a number of days up to %d, or 0 to keep jobs for ever, not '%.40s'", MOST_DAYS, text);
}

// A browser sends an origin as scheme://host[:port], so nothing of any other shape could ever match.
static bool add_origin(tb_configuration *settings, char *origin, const char *source, tb_error *error)
{
    static const char host_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:[]";
    char *mark = strstr(origin, "://"), *host = mark ? mark + strlen("://") : NULL;
    char *end = host ? host + strspn(host, host_letters) : NULL;
    if (!mark || mark == origin || end == host || (*end && strcmp(end, "/") != 0))
        return tb_fail(error, "usage", source, "expected an origin such as http://localhost:5173, not '%.80s'", origin);
    *end = '\0';
    *TB_PUSH(settings->arena, settings->origins, settings->origin_count) = origin;
    return true;
}

static bool read_origins(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    char *rest = tb_copy_text(settings->arena, text, strlen(text));
    for (char *origin = strsep(&rest, ", "); origin; origin = strsep(&rest, ", "))
        if (*origin && !add_origin(settings, origin, source, error))
            return false;
    return true;
}

typedef struct option {
    const char *flag, *variable; // a flag about one file has no variable
    int modes;
    bool (*read)(tb_configuration *settings, const char *text, const char *source, tb_error *error);
} option;

enum { PLAYING = TB_MODE_WORKER | TB_MODE_SERVE | TB_MODE_ANALYSE | TB_MODE_CHECK };

static const option options[] = {
    {"--threads", "TENBIN_THREADS", TB_MODE_WORKER | TB_MODE_SERVE | TB_MODE_ANALYSE, read_threads},
    {"--kernel", "TENBIN_KERNEL", TB_MODE_WORKER | TB_MODE_SERVE | TB_MODE_ANALYSE, read_kernel},
    {"--simulator", "TENBIN_SIMULATOR", PLAYING, tb_read_simulators},
    {"--simulator-timeout", "TENBIN_SIMULATOR_TIMEOUT", PLAYING, tb_read_simulator_timeout},
    {"--format", "TENBIN_FORMAT", TB_MODE_ANALYSE, read_format},
    {"--encoding", NULL, TB_MODE_ANALYSE, read_sheet_option},
    {"--sheet", NULL, TB_MODE_ANALYSE, read_sheet_option},
    {"--delimiter", NULL, TB_MODE_ANALYSE, read_sheet_option},
    {"--decimal", NULL, TB_MODE_ANALYSE, read_sheet_option},
    {"--server", "TENBIN_SERVER", TB_MODE_ANALYSE, tb_read_server_url},
    {"--key-file", "TENBIN_KEY_FILE", TB_MODE_ANALYSE, tb_read_key_file},
    {"--listen", "TENBIN_LISTEN", TB_MODE_SERVE, read_listen},
    {"--data", "TENBIN_DATA", TB_MODE_SERVE | TB_MODE_BACKUP | TB_MODE_COPY, read_data},
    {"--postgres", "TENBIN_POSTGRES", TB_MODE_SERVE | TB_MODE_WORKER | TB_MODE_COPY, tb_read_postgres_url},
    {"--nats", "TENBIN_NATS", TB_MODE_SERVE | TB_MODE_WORKER, tb_read_nats_url},
    {"--max-jobs", "TENBIN_MAX_JOBS", TB_MODE_SERVE, read_most_jobs},
    {"--keep-jobs", "TENBIN_KEEP_JOBS", TB_MODE_SERVE, read_retention},
    {"--keys", "TENBIN_KEYS", TB_MODE_SERVE, read_keys},
    {"--request-log", "TENBIN_REQUEST_LOG", TB_MODE_SERVE, read_log},
    {"--allow-origin", "TENBIN_ALLOW_ORIGIN", TB_MODE_SERVE, read_origins},
};
enum { OPTION_COUNT = TB_COUNT(options) };

bool tb_may_hold_a_password(const char *text)
{
    return strstr(text, "password=") || (strstr(text, "://") && strchr(text, '@'));
}

static bool takes_a_password(const option *chosen)
{
    return chosen->read == tb_read_postgres_url || chosen->read == tb_read_nats_url ||
           chosen->read == tb_read_server_url;
}

// A URL after the wrong flag would be quoted in an error, or would become the name of a folder.
static void read_option(tb_configuration *settings, const option *chosen, const char *text, const char *source,
                        tb_error *error)
{
    if (tb_may_hold_a_password(text) && !takes_a_password(chosen))
        tb_fail(error, "usage", source, "this takes no URL with a password; a cluster's go in --postgres and --nats");
    else
        chosen->read(settings, text, source, error);
}

static tb_configuration defaults(tb_arena *arena)
{
    tb_configuration settings = {
        .arena = arena,
        .threads = (int)fmin(tb_usable_processors(), MOST_THREADS),
        .kernel = tb_kernel_best(),
        .simulator_timeout = 60,
        .logs_requests = true,
        .data = "tenbin-data",
        .most_jobs = 1000,
        .days_to_keep_jobs = 30,
    };
    read_listen(&settings, "127.0.0.1:8080", "", &(tb_error){0});
    return settings;
}

// The position of the flag among the options, or -1 with the error filled.
static int find_option(const char *flag, tb_mode mode, tb_error *error)
{
    const char *known[OPTION_COUNT + TB_REQUEST_FLAG_COUNT];
    int count = 0;
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (!(options[i].modes & mode))
            continue;
        if (strcmp(flag, options[i].flag) == 0)
            return i;
        known[count++] = options[i].flag;
    }
    for (int i = 0; mode == TB_MODE_ANALYSE && i < TB_REQUEST_FLAG_COUNT; i++)
        known[count++] = tb_request_flags[i].flag;
    tb_fail_unknown(error, "", TB_PHRASE("flag"), flag, known, count);
    return -1;
}

static int read_field(tb_configuration *settings, const tb_request_flag *flag, char **words, tb_error *error)
{
    const char *rest = words[0] + strlen(flag->flag);
    bool stands_alone = *rest || flag->kind == TB_FLAG_SWITCH;
    const char *text = stands_alone ? rest + (*rest != '\0') : words[1];
    if (!text || (!stands_alone && strncmp(text, "--", 2) == 0))
        return tb_fail(error, "usage", flag->flag, "needs a value after it");
    if (tb_may_hold_a_password(text))
        return tb_fail(error, "usage", flag->flag,
                       "this takes no URL with a password; a cluster's go in --postgres and --nats");
    char *copy = tb_without_marks(tb_copy_text(settings->arena, text, strlen(text)));
    tb_drop_broken_characters(copy);
    if (strcmp(copy, text) != 0)
        return tb_fail(error, "usage", flag->flag,
                       "this is not UTF-8; set the terminal to UTF-8, or put the field in the file");
    *TB_PUSH(settings->arena, settings->fields, settings->field_count) = (tb_given_flag){flag, copy};
    return stands_alone ? 1 : 2;
}

// Reads `--flag value` or `--flag=value`, and returns the number of words used.
static int read_flag(tb_configuration *settings, tb_mode mode, char **words, bool *given, tb_error *error)
{
    size_t length = strcspn(words[0], "=");
    const char *name = tb_copy_text(settings->arena, words[0], length);
    if (mode == TB_MODE_ANALYSE && tb_request_flag_named(name))
        return read_field(settings, tb_request_flag_named(name), words, error);
    int index = find_option(name, mode, error);
    if (index < 0)
        return 0;
    char *value = words[0][length] ? words[0] + length + 1 : words[1];
    given[index] = true;
    if (value)
        read_option(settings, &options[index], value, options[index].flag, error);
    else
        tb_fail(error, "usage", options[index].flag, "needs a value after it");
    if (value && takes_a_password(&options[index]) && tb_may_hold_a_password(value))
        memset(value, '*', strlen(value)); // which is what `ps` then shows
    return value && value == words[1] ? 2 : 1;
}

static void read_variables(tb_configuration *settings, tb_mode mode, const bool *given, tb_error *error)
{
    for (int i = 0; i < OPTION_COUNT; i++) {
        const char *value = options[i].variable ? getenv(options[i].variable) : NULL;
        if ((options[i].modes & mode) && !given[i] && value && *value)
            read_option(settings, &options[i], value, options[i].variable, error);
    }
}

bool tb_settings_read(tb_configuration *settings, tb_mode mode, char **words, tb_arena *arena, tb_error *error)
{
    *settings = defaults(arena);
    bool given[OPTION_COUNT] = {false};
    while (*words && !tb_failed(error)) {
        if (words[0][0] == '-' && words[0][1])
            words += read_flag(settings, mode, words, given, error);
        else if ((mode & (TB_MODE_ANALYSE | TB_MODE_BACKUP | TB_MODE_CHECK)) && !settings->file)
            settings->file = *words++;
        else if (strstr(*words, "://") || tb_may_hold_a_password(*words))
            tb_fail(error, "usage", "", "a URL or a password needs a flag before it; see tenbin --help");
        else
            tb_fail(error, "usage", "", "unexpected '%.80s'; see tenbin --help", *words);
    }
    read_variables(settings, mode, given, error);
    tb_read_key_variable(settings, error);
    tb_require_urls(settings, mode, error);
    if (!settings->is_loopback && !settings->keys)
        tb_fail(error, "usage", "--listen",
                "'%.80s' is not a loopback address, so anyone could use the server; add --keys FILE, or listen on "
                "127.0.0.1",
                settings->listen);
    if (mode == TB_MODE_BACKUP && (!settings->file || !*settings->file || strcmp(settings->file, "-") == 0))
        tb_fail(error, "usage", "", "name a folder or a new file for the backup; see tenbin --help");
    if (mode == TB_MODE_ANALYSE && !settings->file)
        tb_fail(error, "usage", "",
                "name a FILE that holds the scenario or the request, or - for standard input; see tenbin --help");
    return !tb_failed(error);
}
