#include "rpg_maker/project.h"

const tb_value *tb_rpg_row(const tb_rpg_project *project, tb_rpg_table table, int id)
{
    const tb_value *rows = project->tables[table];
    return id > 0 && id < rows->count && rows->items[id]->type == TB_OBJECT ? rows->items[id] : NULL;
}

const char *tb_rpg_table_name(tb_rpg_table table)
{
    static const char *const names[TB_RPG_TABLE_COUNT] = {"Actors", "Classes", "Skills", "Items",  "Weapons",
                                                          "Armors", "Enemies", "Troops", "States", "CommonEvents"};
    return names[table];
}
