// How a battle is written, as paths and analyses see it.
#include "games/battle/battle.h"

#include "base/fail.h"

const tb_schema tb_battle_schema = {
    .optional_objects = (const tb_optional_object[]){{"", "rules"},
                                                     TB_LIBRARY_OBJECTS,
                                                     {"", "actions"},
                                                     {"", "statuses"},
                                                     {"", "metrics"},
                                                     {"rules", "defaults"},
                                                     {"actions", "attack"},
                                                     {"rules", "team"},
                                                     {"rules", "fight"},
                                                     {"", "scripts"},
                                                     {0}},
    .collections =
        (const tb_collection[]){
            TB_LIBRARY_COLLECTIONS,
            {NULL, "actions", TB_NAMED_BY_TEXT, TB_PHRASE("action"), TB_PHRASE("name it in a policy"), "attack"},
            {NULL, "statuses", TB_NAMED_BY_TEXT, TB_PHRASE("status"), TB_PHRASE("apply it or give it to a unit"), NULL},
            {"rules", "team", TB_NAMED_BY_PART, TB_PHRASE("team value"), TB_PHRASE("use it in a formula or a cost"),
             NULL},
            {"rules", "fight", TB_NAMED_BY_PART, TB_PHRASE("fight value"), TB_PHRASE("use it in a formula"), NULL},
            {0}},
    .keyed_by_names = (const char *const[]){"use", "cost", NULL},
    .sides = (const char *const[]){"player", "enemy", NULL},
    .waves = "waves",
    .scripts = "scripts",
    .has_matchups = true,
    .bans = "rules.banned",
    .built_in_stats = (const tb_built_in_stat[]){{"acc", {.type = TB_NUMBER, .number = 1}},
                                                 {"crit", {.type = TB_NUMBER, .number = 0}},
                                                 {"variance", {.type = TB_NUMBER, .number = 0.2}},
                                                 {"crit_mult", {.type = TB_NUMBER, .number = 2}},
                                                 {"mistakes", {.type = TB_NUMBER, .number = 0}},
                                                 {0}},
    .database = &tb_battle_database,
    .tuned = (const char *const[]){"enemy.hp", NULL},
    .how_to_tune = TB_PHRASE("there is no single 'enemy.hp' to tune here; give 'vary', such as 'enemy.NAME.hp' for one "
                             "enemy, or 'enemy.*.hp.$times' to scale them all"),
    .shifts = (const char *const[]){NULL},
};
