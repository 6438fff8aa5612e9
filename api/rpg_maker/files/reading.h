// From a project's files to the project.
#ifndef TB_RPG_MAKER_FILES_READING_H
#define TB_RPG_MAKER_FILES_READING_H

#include "rpg_maker/files/files.h"
#include "rpg_maker/project.h"

typedef struct tb_rpg_reading {
    tb_rpg_project project;
    const char *data; // the folder that holds the database: "Game/www/data/", or "" at the top of a zip
    tb_value *warnings;

    const tb_rpg_files *files;
    tb_arena *arena;
    tb_error *error;
    const char *scripts; // the `js` beside `data`
    size_t budget;       // of bytes, for all but the maps
} tb_rpg_reading;

// All that it reads is in the files' arena.
bool tb_rpg_read_project(tb_rpg_reading *reading, const tb_rpg_files *files);

// Its parts. A map that cannot be read costs only its tag, so it draws a warning.
const tb_value *tb_rpg_read_table(tb_rpg_reading *reading, const tb_rpg_file *file, tb_error *error);
void tb_rpg_read_maps(tb_rpg_reading *reading);
bool tb_rpg_read_plugins(tb_rpg_reading *reading);

// A script, with each NUL in it made a space. NULL if there is no such file in `js`, or after failing.
char *tb_rpg_read_script(tb_rpg_reading *reading, const char *name);

#endif
