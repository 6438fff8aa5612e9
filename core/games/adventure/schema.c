// How an adventure is written, as paths and analyses see it.
#include "model/schema.h"

static const char *const difficulty_shift[] = {"difficulty_shift", "difficultyShift", NULL};

const tb_schema tb_adventure_schema = {
    .optional_objects =
        (const tb_optional_object[]){
            TB_LIBRARY_OBJECTS, {"", "metrics"}, {"", "flags"}, {"", "player"}, {"player", "abilities"}, {0}},
    .collections = (const tb_collection[]){TB_LIBRARY_COLLECTIONS, {0}},
    .keyed_by_names = (const char *const[]){NULL},
    .sides = (const char *const[]){"player", NULL},
    .tuned = difficulty_shift,
    .shifts = difficulty_shift,
};
