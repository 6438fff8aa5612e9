// The command line: which command was asked for, and the help.
#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "cluster/worker.h"
#include "command/commands.h"
#include "http/server.h"
#include "provenance.h"
#include "system/console.h"
#include "tenbin/analysis.h"

enum { ANALYSES_A_LINE = 8 };

static const char usage[] =
    TB_PHRASE("Tenbin works out win rates, tuned values and sensitivity from a game's stat blocks.\n"
              "\n"
              "Usage:\n"
              "  tenbin ANALYSIS FILE|- [FIELDS] [--format json|csv|text] [--server URL [--key-file FILE]]\n"
              "  tenbin records SHEET|- [--encoding NAME] [--sheet NAME] [--delimiter NAME] [--decimal point|comma]\n"
              "  tenbin serve [--listen 127.0.0.1:8080] [--data DIR] [--threads N] [--keys FILE] [--allow-origin URL]\n"
              "  tenbin import FILE|FOLDER|-    reads a sheet or an RPG Maker project; see tenbin import --help\n"
              "  tenbin export FILE|- --values FILE    writes tuned values back; see tenbin export --help\n"
              "  tenbin simulator check [FILE] --simulator NAME=COMMAND    tries your own program\n"
              "  tenbin serve|worker --postgres URL --nats URL [--threads N]\n"
              "  tenbin copy --postgres URL [--data DIR]\n"
              "  tenbin backup FOLDER|FILE [--data DIR]\n"
              "  tenbin --help | --version\n"
              "\n"
              "Analyses:");

static const char fields[] =
    TB_PHRASE("\n"
              "FILE holds a scenario, or the whole request that POST /v1/ANALYSIS takes; - is standard input.\n"
              "  tenbin survey game.json --mode hard\n"
              "  tenbin balance game.json --vary 'units.*.hp' --step 5\n"
              "  tenbin impact game.json --patch actions.mend.heal=20 --max-change 5%\n"
              "\n"
              "Fields of the request:\n"
              "  --set PATH=VALUE    a change; also PATH*=1.2, PATH+=5, a file of changes, or a saved balance\n"
              "  --patch PATH=VALUE  the same, for impact; or --before FILE, the scenario as it was\n"
              "  --vary AXIS         PATH, PATH=1,2,3, PATH=100..200, modes or encounters; so too --for-each\n"
              "  --step N            the step of the paths and ranges before it\n"
              "  --target GOAL       0.7, 60%..80%, max, min, or avg_turns=5..8; repeat it for several metrics\n"
              "  --fair PATH         for survey: the value at which each encounter meets its target, or --target\n"
              "  --case NAME:PATH=V  a case for compare; so too --without, for worth\n"
              "  --scenario FILE     the scenario for the request in FILE\n"
              "  --encounter ID, --encounters A,B, --mode NAME, --modes A,B, --metric NAME, --method NAME,\n"
              "  --trials N, --precision N, --seed N, --label NAME=TEXT, --detail, --strategy, --by N, --tolerance N,\n"
              "  --pick NAME, --rising A,B, --max-change N, --expect NAME, --roster FILE, --against FILE,\n"
              "  --sizes N,N, --seeds N,N, --trial N, --find NAME, --ties NAME, --spike N, --better NAME\n");

static const char details[] = TB_PHRASE(
    "\n"
    "Flags (each also a variable: --allow-origin is TENBIN_ALLOW_ORIGIN):\n"
    "  --format NAME       json (the default), csv or text\n"
    "  --lang en|ja        the language of messages; by default, that of LC_ALL, LC_MESSAGES or LANG\n"
    "  --threads N         threads for one computation; by default, one for each processor\n"
    "  --kernel NAME       scalar, baseline, avx2 or avx512; by default, the fastest that runs here\n"
    "  --simulator NAME=COMMAND    a program that plays scenarios of the kind simulator; may be repeated\n"
    "  --simulator-timeout N       the seconds that it may take to answer; 60 by default\n"
    "  --server URL        run the analysis as a job on that server, and wait for it\n"
    "  --key-file FILE     holds the key for that server; or put the key itself in TENBIN_KEY\n"
    "  --listen HOST:PORT  the address to serve on; any but loopback needs --keys\n"
    "  --keys FILE         a line `ROLE KEY` for each key; the roles are read, design and publish\n"
    "  --max-jobs N        how many jobs may be unfinished at once; 1000 by default\n"
    "  --keep-jobs DAYS    how long a job is kept after it ends; 30 by default, and 0 for ever\n"
    "  --request-log off   write no log line for each request\n"
    "  --allow-origin URL  let web pages from this origin call the server; may be repeated\n"
    "  --postgres URL      with --nats URL[,URL...], join a cluster; `copy` fills that database from a data folder\n"
    "  --data DIR          where jobs, scenarios and values are kept; tenbin-data by default\n"
    "\n"
    "Example: find the enemy HP at which the player wins 70% of fights.\n"
    "  echo '{\"target\": 0.7, \"scenario\": {\n"
    "    \"player\": {\"hp\": 100, \"atk\": 12, \"acc\": 0.9, \"crit\": 0.1},\n"
    "    \"enemy\": {\"hp\": 140, \"atk\": 9, \"acc\": 0.85, \"crit\": 0.05}}}' | tenbin tune - --format text\n"
    "\n"
    "Exit status: 0 answered, 1 a check did not pass, 2 a wrong command or request, 3 could not write,\n"
    "listen or have the server finish the job.\n");

static int print_help(void)
{
    tb_buffer text = {.language = tb_console_language()};
    tb_buffer_say(&text, usage);
    for (int i = 0; tb_analysis_name(i); i++) {
        tb_buffer_print(&text, i > 0 ? "," : "");
        tb_buffer_print(&text, i % ANALYSES_A_LINE == 0 ? "\n  " : " ");
        tb_buffer_print(&text, tb_analysis_name(i));
    }
    tb_buffer_say(&text, fields);
    tb_buffer_say(&text, details);
    int status = tb_print_output(&text);
    tb_buffer_release(&text);
    return status;
}

static bool has_word(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

// `import`, `export` and each analysis are commands too.
static const struct {
    const char *name;
    tb_mode mode;
    int (*run)(const tb_configuration *settings);
} commands[] = {
    {"serve", TB_MODE_SERVE, tb_serve},
    {"worker", TB_MODE_WORKER, tb_work_for_cluster},
    {"backup", TB_MODE_BACKUP, tb_run_backup},
    {"copy", TB_MODE_COPY, tb_run_copy},
    {"simulator", TB_MODE_CHECK, tb_check_simulator},
};

static int refuse_command(const char *name, tb_arena *arena)
{
    const char **known = NULL;
    int count = 0;
    *TB_PUSH(arena, known, count) = "import";
    *TB_PUSH(arena, known, count) = "export";
    for (int i = 0; i < TB_COUNT(commands); i++)
        *TB_PUSH(arena, known, count) = commands[i].name;
    for (int i = 0; tb_analysis_name(i); i++)
        *TB_PUSH(arena, known, count) = tb_analysis_name(i);
    tb_error error = {0};
    if (*name && *name != '-')
        tb_fail_unknown(&error, "", TB_PHRASE("command"), name, known, count);
    else
        tb_fail(&error, "usage", "", "start with a command: tenbin serve, or tenbin ANALYSIS FILE; see tenbin --help");
    return tb_print_complaint(&error, TB_EXIT_REFUSED);
}

static int run_command(const char *name, char **words, tb_arena *arena)
{
    int found = 0;
    while (found < TB_COUNT(commands) && strcmp(name, commands[found].name) != 0)
        found++;
    bool is_analysis = found == TB_COUNT(commands);
    if (is_analysis && !tb_analysis_named(name))
        return refuse_command(name, arena);
    tb_configuration settings;
    tb_error error = {0};
    tb_mode mode = is_analysis ? TB_MODE_ANALYSE : commands[found].mode;
    if (mode == TB_MODE_CHECK && (!*words || strcmp(*words++, "check") != 0))
        tb_fail(&error, "usage", "",
                "name the program, as in: tenbin simulator check scenario.json --simulator 'cards=node sim.js'");
    if (!tb_settings_read(&settings, mode, words, arena, &error))
        return tb_print_complaint(&error, TB_EXIT_REFUSED);
    return is_analysis ? tb_run_analysis(name, &settings) : commands[found].run(&settings);
}

static int dispatch(char **words, tb_arena *arena)
{
    tb_error error = {0};
    if (!tb_take_language(words, &error))
        return tb_print_complaint(&error, TB_EXIT_REFUSED);
    const char *name = words[0] ? words[0] : "";
    bool wants_help = has_word(words, "--help") || has_word(words, "-h") || strcmp(name, "help") == 0;
    if (wants_help && strcmp(name, "export") == 0)
        return tb_print_export_help();
    if (wants_help)
        return strcmp(name, "import") == 0 ? tb_print_import_help() : print_help();
    if (has_word(words, "--version"))
        return tb_print_text(tb_format(arena, "tenbin %s (%s)\n", tb_library_version(), tb_engine_commit()));
    if (strcmp(name, "import") == 0)
        return tb_run_import(words + 1, arena);
    if (strcmp(name, "export") == 0)
        return tb_run_export(words + 1, arena);
    return run_command(name, words + 1, arena);
}

int main(int count, char **words)
{
    tb_arena *arena = tb_arena_new();
    int status = dispatch(words + (count > 0), arena);
    tb_arena_free(arena);
    return status;
}
