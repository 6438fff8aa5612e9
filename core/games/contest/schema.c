// How a contest is written, as paths and analyses see it.
#include "model/schema.h"

#include "base/message.h"

const tb_schema tb_contest_schema = {
    // Not `player`: one made in passing would take one more seat at the table.
    .optional_objects = (const tb_optional_object[]){TB_LIBRARY_OBJECTS, {0}},
    .collections =
        (const tb_collection[]){
            TB_LIBRARY_COLLECTIONS,
            {NULL, "cards", TB_NAMED_BY_TEXT, TB_PHRASE("card"), TB_PHRASE("put it in a deck"), NULL},
            {NULL, "characters", TB_NAMED_BY_TEXT, TB_PHRASE("character"), TB_PHRASE("seat it"), NULL},
            {NULL, "match", TB_NAMED_BY_PART, TB_PHRASE("match value"), TB_PHRASE("use it in a formula"), NULL},
            {0}},
    .keyed_by_names = (const char *const[]){"deck", NULL},
    .sides = (const char *const[]){"player", NULL},
    .tuned = (const char *const[]){NULL},
    .how_to_tune =
        TB_PHRASE("say what to tune in a contest: give 'vary' a path such as player.mistakes, "
                  "characters.NAME.mistakes or characters.NAME.deck.CARD; sensitivity lists the numbers that matter"),
    .shifts = (const char *const[]){NULL},
};
