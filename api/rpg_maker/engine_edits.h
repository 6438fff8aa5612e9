// Changes that a project has made to the engine's own file of game objects, rather than by a plugin.
#ifndef TB_RPG_MAKER_ENGINE_EDITS_H
#define TB_RPG_MAKER_ENGINE_EDITS_H

#include "rpg_maker/translation.h"

// How many of the party fight, which is 4 unless the file says otherwise.
int tb_rpg_most_in_battle(const tb_rpg_project *project);

// The methods whose numbers are not the engine's, such as "Game_Action.applyCritical", as a list of texts.
const tb_value *tb_rpg_edited_rules(const tb_rpg_translation *t);

#endif
