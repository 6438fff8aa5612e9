// The options of a project's import, as they are typed. Query parameters and flags share the names.
#ifndef TB_RPG_MAKER_FILES_OPTIONS_H
#define TB_RPG_MAKER_FILES_OPTIONS_H

#include "rpg_maker/project.h"

#define TB_RPG_OPTION_NAMES "waive", "party", "items", "switches", "variables"

bool tb_is_rpg_option(const char *name);

// The value is a list with commas, and adds to what the option has already.
bool tb_set_rpg_option(tb_rpg_options *options, const char *name, const char *value, tb_arena *arena, tb_error *error);

// The name of one that was given, or NULL.
const char *tb_rpg_given_option(const tb_rpg_options *options);

// For one that came with a sheet. Always false.
bool tb_refuse_rpg_option(const char *name, tb_error *error);

// Fails if an id is not in the project.
bool tb_check_rpg_options(const tb_rpg_options *options, const tb_rpg_project *project, tb_error *error);

#endif
