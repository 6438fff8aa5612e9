#include "rpg_maker/files/import.h"

#include "base/fail.h"
#include "base/text.h"
#include "rpg_maker/files/reading.h"
#include "rpg_maker/translation.h"

static const tb_value *version_of(const tb_rpg_project *project, tb_arena *arena)
{
    int version = project->version;
    return version ? tb_text(arena, tb_format(arena, "%d.%d.%d", version / 10000, version / 100 % 100, version % 100))
                   : tb_null();
}

const tb_value *tb_import_project(const tb_rpg_files *files, const tb_rpg_options *options)
{
    tb_arena *arena = files->arena;
    tb_rpg_reading reading;
    const tb_rpg_project *project = &reading.project;
    if (!tb_rpg_read_project(&reading, files) || !tb_check_rpg_options(options, project, files->error))
        return NULL;
    const tb_value *game = tb_rpg_translate(project, options, arena, files->error);
    if (!game)
        return NULL;
    if (!project->has_plugin_list)
        tb_warn(arena, reading.warnings, "plugins_unknown", tb_format(arena, "%splugins.js", reading.scripts),
                TB_PHRASE("this file is not there, so the figures are those of a game with no plugins; give the js "
                          "folder too"));
    tb_value *answer = tb_object(arena);
    tb_put(arena, answer, "engine", tb_text(arena, project->engine == TB_RPG_MZ ? "MZ" : "MV"));
    tb_put(arena, answer, "version", version_of(project, arena));
    tb_put(arena, answer, "data", tb_text(arena, reading.data));
    tb_put(arena, answer, "warnings", reading.warnings);
    tb_put(arena, answer, "coverage", tb_get(game, "coverage"));
    tb_put(arena, answer, "scenario", tb_get(game, "scenario"));
    return answer;
}

const tb_value *tb_import_zipped_project(const tb_buffer *zip, const tb_rpg_options *options, tb_arena *arena,
                                         tb_error *error)
{
    tb_rpg_files files;
    const tb_value *answer = tb_rpg_open_archive(&files, zip, arena, error) ? tb_import_project(&files, options) : NULL;
    tb_rpg_close_files(&files);
    return answer;
}
