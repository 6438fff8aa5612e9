// From a project's files to the answer of an import.
#ifndef TB_RPG_MAKER_FILES_IMPORT_H
#define TB_RPG_MAKER_FILES_IMPORT_H

#include "rpg_maker/files/files.h"
#include "rpg_maker/files/options.h"

// {engine, version, data, warnings, coverage, scenario} in the files' arena, or NULL with their error filled.
const tb_value *tb_import_project(const tb_rpg_files *files, const tb_rpg_options *options);

// The same for a zip.
const tb_value *tb_import_zipped_project(const tb_buffer *zip, const tb_rpg_options *options, tb_arena *arena,
                                         tb_error *error);

#endif
