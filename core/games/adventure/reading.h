// What the readers of an adventure's parts share. Every key may also be spelt in camelCase.
#ifndef TB_GAMES_ADVENTURE_READING_H
#define TB_GAMES_ADVENTURE_READING_H

#include "games/adventure/story.h"

#define TB_LABEL_FIELDS "id", "name", "description"

// tb_member and tb_read_object, for either spelling.
tb_field tb_either_member(tb_field object, const char *key);
bool tb_read_either_object(tb_field field, const char *const *known);

// Requires such an object, and checks the fields that label it.
void tb_read_entry(tb_field field, const char *const *known);

// What each item of a list is called: its id, or else its name, or else its position. No two are alike.
tb_names tb_read_ids(tb_field list, int fewest, int most);

// The position of the name in a field, which must be there. 0 after a failure.
int tb_read_reference(tb_field field, const char *what, tb_names names);

// The position of a name, which is added if it is new.
int tb_enter_name(tb_names *names, const char *name, tb_arena *arena);

// The slot of an ability or flag, which is added if it is new. All abilities are entered before any flag.
int tb_enter_slot(tb_story *story, tb_names *names, const char *name, tb_field field);

void tb_read_ability_names(tb_story *story, tb_field scenario);
void tb_read_events(tb_story *story, tb_field events);
void tb_read_adventurers(tb_story *story, tb_field scenario);

#endif
