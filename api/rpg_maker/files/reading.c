#include "rpg_maker/files/reading.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/data_file.h"

enum { MOST_BYTES = 64 * 1024 * 1024 };

static const char *last_step(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

// Lower is likelier. A project may hold a backup of its `data`, or a deployed copy of itself further down, and an
// Enemies.json may have been left anywhere.
static int rank_as_database(const tb_rpg_file *file)
{
    enum { NOT_SYSTEM = 1 << 20, NOT_DATA = 1 << 16 };
    const char *name = last_step(file->key);
    size_t length = (size_t)(name - file->key);
    bool is_system = strcmp(name, "system.json") == 0;
    if (!is_system && strcmp(name, "enemies.json") != 0)
        return -1;
    bool is_data =
        length == 0 || (length >= 5 && strncmp(name - 5, "data/", 5) == 0 && (length == 5 || name[-6] == '/'));
    int rank = (is_system ? 0 : NOT_SYSTEM) + (is_data ? 0 : NOT_DATA) + (length == 0 ? 2 : 0);
    for (const char *at = file->key; at < name; at++)
        rank += *at == '/';
    return rank;
}

static bool refuse_no_project(const tb_rpg_files *files)
{
    for (int i = 0; i < files->count; i++)
        if (strncmp(strrchr(files->items[i].key, '.'), ".js", 3) != 0)
            return tb_fail(files->error, "invalid_project", files->items[i].name,
                           "this is from an RPG Maker older than MV; only MV and MZ projects can be imported");
    return tb_fail(
        files->error, "invalid_project", "",
        "no RPG Maker MV or MZ project is here: there is no data/System.json; give the project's folder, its "
        "www or its data, or a zip of one");
}

static const char *folder_of(const tb_rpg_file *file, tb_arena *arena)
{
    return tb_copy_text(arena, file->name, (size_t)(last_step(file->name) - file->name));
}

static bool locate(tb_rpg_reading *reading)
{
    const tb_rpg_files *files = reading->files;
    const tb_rpg_file *best = NULL, *rival = NULL;
    for (int i = 0, lowest = 0; i < files->count; i++) {
        int rank = rank_as_database(&files->items[i]);
        if (rank >= 0 && (!best || rank < lowest)) {
            best = &files->items[i];
            rival = NULL;
            lowest = rank;
        } else if (best && rank == lowest && strcmp(best->key, files->items[i].key) != 0) {
            rival = &files->items[i];
        }
    }
    if (!best)
        return refuse_no_project(files);
    reading->data = folder_of(best, reading->arena);
    if (rival)
        return tb_fail(reading->error, "invalid_project", "",
                       "there are two projects here, in %.200s and %.200s; give only one", reading->data,
                       folder_of(rival, reading->arena));
    size_t parent = strlen(reading->data) - (*reading->data != '\0');
    while (parent > 0 && reading->data[parent - 1] != '/')
        parent--;
    reading->scripts = tb_format(reading->arena, "%.*sjs/", (int)parent, reading->data);
    return true;
}

static const tb_value *read_json(tb_rpg_reading *reading, const tb_rpg_file *file,
                                 const tb_value *(*parse)(const tb_rpg_text *text), tb_error *error)
{
    tb_buffer bytes = {0};
    tb_rpg_text text = {0};
    bool is_open = file && tb_rpg_read_file(reading->files, file, &reading->budget, &bytes, error) &&
                   tb_rpg_open_text(&text, file->name, &bytes, reading->arena, error);
    const tb_value *value = is_open ? parse(&text) : NULL;
    tb_rpg_close_text(&text);
    tb_buffer_release(&bytes);
    return value;
}

const tb_value *tb_rpg_read_table(tb_rpg_reading *reading, const tb_rpg_file *file, tb_error *error)
{
    return read_json(reading, file, tb_rpg_parse_table, error);
}

static bool read_database(tb_rpg_reading *reading)
{
    enum { SYSTEM = TB_RPG_TABLE_COUNT };
    const tb_rpg_file *found[SYSTEM + 1];
    const char *missing = NULL;
    for (int i = 0; i <= SYSTEM; i++) {
        const char *name = tb_format(reading->arena, "%s.json", i == SYSTEM ? "System" : tb_rpg_table_name(i));
        found[i] = tb_rpg_find_file(reading->files, reading->data, name);
        if (!found[i])
            missing = missing ? tb_format(reading->arena, "%s, %s", missing, name) : name;
    }
    if (missing)
        return tb_fail(reading->error, "invalid_project", reading->data,
                       "the project lacks %s; give the whole of its data folder", missing);
    reading->project.system = read_json(reading, found[SYSTEM], tb_rpg_parse_object, reading->error);
    for (int i = 0; i < TB_RPG_TABLE_COUNT && !tb_failed(reading->error); i++)
        reading->project.tables[i] = tb_rpg_read_table(reading, found[i], reading->error);
    return !tb_failed(reading->error);
}

char *tb_rpg_read_script(tb_rpg_reading *reading, const char *name)
{
    const tb_rpg_file *file = tb_rpg_find_file(reading->files, reading->scripts, name);
    tb_buffer bytes = {0};
    tb_rpg_text text = {0};
    char *script = NULL;
    if (file && tb_rpg_read_file(reading->files, file, &reading->budget, &bytes, reading->error)) {
        // If it cannot be decoded, the text is the bytes as they are: Shift_JIS in a comment does not stop a script.
        tb_rpg_open_text(&text, file->name, &bytes, reading->arena, &(tb_error){0});
        size_t length = tb_span_length(text.whole);
        script = memcpy(tb_arena_allocate(reading->arena, length + 1, 1), text.whole.start, length);
        for (char *nul = script; (nul = memchr(nul, 0, length - (size_t)(nul - script)));)
            *nul = ' ';
    }
    tb_rpg_close_text(&text);
    tb_buffer_release(&bytes);
    return script;
}

// From the statement `Utils.RPGMAKER_VERSION = "1.6.1"`, or 0.
static int version_in(const char *core)
{
    static const char name[] = "RPGMAKER_VERSION";
    for (const char *at = core; (at = strstr(at, name));) {
        at += strlen(name);
        at += strspn(at, " \t=");
        int version = 0, parts = 0;
        while (parts < 3 && (parts ? *at == '.' : *at == '"' || *at == '\'')) {
            size_t digits = strspn(++at, "0123456789");
            if (digits < 1 || digits > 2)
                break;
            version = version * 100 + tb_span_whole((tb_span){at, at + digits});
            at += digits;
            parts++;
        }
        if (parts == 3)
            return version;
    }
    return 0;
}

// MZ 1.4.0 does, and 1.4.4 no longer. The engine's own file tells for the versions between them.
static bool skips_turn_start(tb_rpg_reading *reading)
{
    if (reading->project.version < 10400 || reading->project.version >= 10404)
        return false;
    const char *managers = tb_rpg_read_script(reading, "rmmz_managers.js");
    const char *turn_end = managers ? strstr(managers, "BattleManager.updateTurnEnd") : NULL;
    return !turn_end || strstr(turn_end, "startInput");
}

// The engine's files outrank the data, since they are what runs. A project that was moved from MV to MZ may have both
// engines, and MZ's main.js names the files that it loads.
static bool read_engine(tb_rpg_reading *reading)
{
    tb_rpg_project *project = &reading->project;
    const char *mv = tb_rpg_read_script(reading, "rpg_core.js"), *mz = tb_rpg_read_script(reading, "rmmz_core.js");
    const char *start = mv && mz ? tb_rpg_read_script(reading, "main.js") : NULL;
    bool is_mz = tb_get(project->system, "advanced") || tb_get(project->system, "battleSystem");
    if (start)
        is_mz = strstr(start, "rmmz_") != NULL;
    else if (!mv != !mz)
        is_mz = mz != NULL;
    const char *core = is_mz ? mz : mv;
    project->engine = is_mz ? TB_RPG_MZ : TB_RPG_MV;
    project->version = core ? version_in(core) : 0;
    project->skips_turn_start = is_mz && skips_turn_start(reading);
    project->objects_source = tb_rpg_read_script(reading, is_mz ? "rmmz_objects.js" : "rpg_objects.js");
    return !tb_failed(reading->error);
}

bool tb_rpg_read_project(tb_rpg_reading *reading, const tb_rpg_files *files)
{
    *reading = (tb_rpg_reading){.files = files, files->arena, files->error, .budget = MOST_BYTES};
    reading->warnings = tb_list(files->arena);
    if (locate(reading) && read_database(reading) && read_engine(reading) && tb_rpg_read_plugins(reading))
        tb_rpg_read_maps(reading);
    return !tb_failed(files->error);
}
