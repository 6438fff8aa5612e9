// How a battle is written, as paths and analyses see it.
#include "games/battle/battle.h"

const tb_schema tb_battle_schema = {
    .optional_objects = (const tb_optional_object[]){{"", "rules"},
                                                     TB_LIBRARY_OBJECTS,
                                                     {"", "actions"},
                                                     {"", "statuses"},
                                                     {"", "metrics"},
                                                     {"rules", "defaults"},
                                                     {"actions", "attack"},
                                                     {"rules", "team"},
                                                     {0}},
    .collections =
        (const tb_collection[]){
            TB_LIBRARY_COLLECTIONS,
            {NULL, "actions", TB_NAMED_BY_TEXT, TB_PHRASE("action"), TB_PHRASE("name it in a policy"), "attack"},
            {NULL, "statuses", TB_NAMED_BY_TEXT, TB_PHRASE("status"), TB_PHRASE("apply it or give it to a unit"), NULL},
            {"rules", "team", TB_NAMED_BY_PART, TB_PHRASE("team value"), TB_PHRASE("use it in a formula or a cost"),
             NULL},
            {0}},
    .keyed_by_names = (const char *const[]){"use", "cost", NULL},
    .sides = (const char *const[]){"player", "enemy", NULL},
    .waves = "waves",
    .has_matchups = true,
    .bans = "rules.banned",
    .database = &tb_battle_database,
    .tuned = (const char *const[]){"enemy.hp", NULL},
    .shifts = (const char *const[]){NULL},
};
