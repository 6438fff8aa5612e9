// An RPG Maker MV or MZ project, read into memory: what its battles depend on, and nothing else.
#ifndef TB_RPG_MAKER_PROJECT_H
#define TB_RPG_MAKER_PROJECT_H

#include <stddef.h>

#include "tenbin/error.h"
#include "tenbin/value.h"

typedef enum tb_rpg_engine { TB_RPG_MV, TB_RPG_MZ } tb_rpg_engine;

typedef enum tb_rpg_table {
    TB_RPG_ACTORS,
    TB_RPG_CLASSES,
    TB_RPG_SKILLS,
    TB_RPG_ITEMS,
    TB_RPG_WEAPONS,
    TB_RPG_ARMORS,
    TB_RPG_ENEMIES,
    TB_RPG_TROOPS,
    TB_RPG_STATES,
    TB_RPG_COMMON_EVENTS,
    TB_RPG_TABLE_COUNT
} tb_rpg_table;

// One that js/plugins.js turns on.
typedef struct tb_rpg_plugin {
    const char *name;
    const tb_value *parameters; // an object
    const char *source;         // NULL if its file is missing. Ends with its only NUL, and may not be UTF-8
} tb_rpg_plugin;

typedef struct tb_rpg_project {
    tb_rpg_engine engine;
    int version;                                // of the engine's files: 10601 for 1.6.1. 0 if they were not sent
    bool skips_turn_start;                      // it goes from regeneration to commands, with no event between
    const tb_value *system;                     // an object
    const tb_value *tables[TB_RPG_TABLE_COUNT]; // lists by id, of objects and nulls. A row's fields may be anything
    const tb_value *troop_maps;                 // by troop id, a list of the names of the maps that it is met on
    bool has_plugin_list;                       // false if js/plugins.js was not sent, so plugins are unknown
    const tb_rpg_plugin *plugins;               // in the order in which they load
    int plugin_count;
    const char *objects_source; // the engine's file of game objects, as a plugin's `source` is
} tb_rpg_project;

typedef struct tb_rpg_setting {
    int id;
    double value;
} tb_rpg_setting;

typedef struct tb_rpg_settings {
    tb_rpg_setting *items;
    int count;
} tb_rpg_settings;

// What a request says of the fights. Start one as {0}. Each id is in the project, and in its list once.
typedef struct tb_rpg_options {
    tb_rpg_settings party;     // actors, in order; none for the starting party
    tb_rpg_settings items;     // how many of each are in the bag
    tb_rpg_settings switches;  // 1 or 0
    tb_rpg_settings variables; // whole numbers
    const char **waived;       // ids and groups of what was not translated, as they were typed
    int waived_count;
} tb_rpg_options;

// NULL unless the table has a row of that id.
const tb_value *tb_rpg_row(const tb_rpg_project *project, tb_rpg_table table, int id);

// As the editor's tab and the file are called: "Enemies".
const char *tb_rpg_table_name(tb_rpg_table table);

#endif
