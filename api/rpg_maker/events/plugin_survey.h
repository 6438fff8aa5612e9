// What a plugin's source may do to a battle, judged from its words. It is never run.
#ifndef TB_API_RPG_MAKER_PLUGIN_SURVEY_H
#define TB_API_RPG_MAKER_PLUGIN_SURVEY_H

#include <stdbool.h>

#include "tenbin/arena.h"

typedef struct tb_rpg_plugin_survey {
    const char *rule;    // the first battle rule that it may replace, such as "Game_Action.applyCritical", or NULL
    bool changes_values; // it can change a battler, the party, a switch or a variable when it is told to
    bool takes_commands; // it has plugin commands of MV's kind
} tb_rpg_plugin_survey;

tb_rpg_plugin_survey tb_rpg_survey_plugin(tb_arena *arena, const char *source);

#endif
