// The numbers of an adventure that bear on the player's run.
#include <float.h>
#include <string.h>

#include "adventure/adventure.h"
#include "adventure/reading.h"
#include "base/text.h"

// `path` is the friendlier spelling, or NULL if there is none.
static void add_knob(tb_model *model, const char *place, const char *path, double value, bool given)
{
    place = tb_place_of(place);
    tb_add_knob(model, (tb_knob){path ? path : place, place, value, -DBL_MAX, DBL_MAX, .given = given});
}

// The place with its list position replaced by the item's id, unless that could be taken for another item.
static const char *by_id(tb_field list, int index, const char *id, const char *place)
{
    if (!id[strspn(id, "0123456789")])
        return NULL;
    for (int i = 0; i < list.value->count; i++) {
        const tb_value *name = tb_get(list.value->items[i], "name");
        if (i != index && name && name->type == TB_TEXT && strcmp(name->text, id) == 0)
            return NULL;
    }
    return tb_format(list.arena, "%s%s", tb_place_of(tb_path_key(list.arena, list.path, id)),
                     place + strlen(tb_item(list, index).path));
}

static void add_ability_knob(tb_adventure *adventure, int slot)
{
    const tb_story *story = &adventure->story;
    const char *name = story->abilities.items[slot];
    tb_field own = tb_member(story->player->abilities, name);
    tb_field base = tb_member(story->characters[story->player_job].abilities, name);
    double value = story->player->start[slot];
    add_knob(&adventure->model, own.path, NULL, value, own.value != NULL);
    if (!own.value && base.value)
        add_knob(&adventure->model, base.path,
                 by_id(tb_member(adventure->scenario, "jobs"), story->player_job,
                       story->job_ids.items[story->player_job], base.path),
                 value, true);
}

static void add_way_knob(tb_adventure *adventure, const tb_way *way, const tb_formula *formula)
{
    if (formula && formula->root->kind == TB_SYNTAX_NUMBER)
        add_knob(&adventure->model, formula->path,
                 by_id(tb_member(adventure->scenario, "events"), way->event,
                       adventure->story.event_ids.items[way->event], formula->path),
                 formula->root->number, true);
}

void tb_list_adventure_knobs(tb_model *model)
{
    tb_adventure *adventure = (tb_adventure *)model;
    const tb_story *story = &adventure->story;
    tb_error ignored = {0};
    adventure->scenario.error = &ignored; // the compiler's is gone, and all of this has been read once without fault
    tb_field shift = tb_either_member(adventure->scenario, "difficulty_shift");
    add_knob(model, shift.path, NULL, story->difficulty_shift, shift.value != NULL);
    for (int slot = 0; slot < story->abilities.count; slot++)
        if (story->slots[slot].is_read)
            add_ability_knob(adventure, slot);
    for (int slot = story->abilities.count; slot < tb_slot_count(story); slot++) {
        tb_field flag =
            tb_member(tb_member(adventure->scenario, "flags"), story->flags.items[slot - story->abilities.count]);
        if (story->slots[slot].is_read && !tb_field_is(flag, TB_BOOLEAN))
            add_knob(model, flag.path, NULL, story->player->start[slot], flag.value != NULL);
    }
    for (int i = 0; i < story->skill_ids.count; i++) {
        const tb_skill *skill = &story->skills[i];
        if (story->player->has_skill[i] && skill->type >= 0)
            add_knob(
                model, skill->modifier.path,
                by_id(tb_member(adventure->scenario, "skills"), i, story->skill_ids.items[i], skill->modifier.path),
                skill->bonus, true);
    }
    for (const tb_way *way = story->ways; way < story->ways + story->way_count; way++) {
        add_way_knob(adventure, way, way->difficulty);
        add_way_knob(adventure, way, way->modifier);
    }
    tb_add_param_knobs(model, &story->library);
    adventure->scenario.error = NULL;
}
