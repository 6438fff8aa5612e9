// The numbers of an adventure that bear on the player's run.
#include <float.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/adventure.h"
#include "games/adventure/reading.h"
#include "model/usage.h"

// What the check does with the two numbers that it is given, each of which is a sum of parameters.
typedef struct check_usage {
    tb_usage *usage;
    int value, difficulty;
} check_usage;

static int roles_in_check(tb_usage *usage, const tb_story *story, const char *name)
{
    int roles = tb_roles_of_name(usage, story->check_formula, name);
    return (roles & TB_AS_COUNT ? TB_AS_COUNT : 0) |
           (roles & (TB_AS_CHANCE | TB_AS_PART_OF_CHANCE) ? TB_AS_PART_OF_CHANCE : TB_AS_AMOUNT);
}

static const char *name_of_slot(const tb_story *story, int slot)
{
    return slot < story->abilities.count ? story->abilities.items[slot]
                                         : story->flags.items[slot - story->abilities.count];
}

static void note_option(check_usage check, const tb_story *story, const tb_story_option *option)
{
    if (!option->ability_formula && option->ability >= 0)
        tb_note_stat_use(check.usage, name_of_slot(story, option->ability), check.value);
    tb_note_formula(check.usage, option->ability_formula, check.value);
    tb_note_formula(check.usage, option->modifier, check.value);
    tb_note_formula(check.usage, option->difficulty, check.difficulty);
    tb_note_formula(check.usage, option->when, TB_AS_TEST);
    for (int grade = 0; grade < TB_GRADES; grade++) {
        const tb_story_transition *transition = option->transitions[grade];
        for (int i = 0; transition && i < transition->count; i++)
            tb_note_stat_formula(check.usage, name_of_slot(story, transition->slots[i]), transition->formulas[i]);
    }
}

static check_usage usage_of(const tb_story *story, tb_arena *arena)
{
    tb_usage *usage = tb_usage_new(arena, &story->library);
    for (int slot = 0; slot < tb_slot_count(story); slot++)
        tb_note_stat_value(usage, name_of_slot(story, slot), story->player->start[slot]);
    tb_note_formula(usage, story->check_formula, 0);
    check_usage check = {usage, roles_in_check(usage, story, "value"), roles_in_check(usage, story, "difficulty")};
    for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count); option++)
        note_option(check, story, option);
    return check;
}

// `path` is the friendlier spelling, or NULL if there is none. The parameter may move when the next is added.
static tb_parameter *add_parameter(tb_model *model, const char *place, const char *path, double value, bool given)
{
    place = tb_place_of(place);
    tb_add_parameter(model, (tb_parameter){path ? path : place, place, value, -DBL_MAX, DBL_MAX, .given = given});
    return &model->parameters[model->parameter_count - 1];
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

static void add_ability_parameter(tb_adventure *adventure, tb_usage *usage, int slot)
{
    const tb_story *story = &adventure->story;
    const char *name = story->abilities.items[slot];
    tb_field own = tb_member(story->player->abilities, name);
    tb_field base = tb_member(story->characters[story->player_job].abilities, name);
    double value = story->player->start[slot];
    tb_classify_stat(usage, name, add_parameter(&adventure->model, own.path, NULL, value, own.value != NULL));
    if (!own.value && base.value)
        tb_classify_stat(usage, name,
                         add_parameter(&adventure->model, base.path,
                                       by_id(tb_member(adventure->scenario, "jobs"), story->player_job,
                                             story->job_ids.items[story->player_job], base.path),
                                       value, true));
}

static void add_option_parameter(tb_adventure *adventure, const tb_story_option *option, const tb_formula *formula,
                                 int roles)
{
    if (formula && formula->root->kind == TB_SYNTAX_NUMBER)
        tb_classify_as(roles, add_parameter(&adventure->model, formula->path,
                                            by_id(tb_member(adventure->scenario, "events"), option->event,
                                                  adventure->story.event_ids.items[option->event], formula->path),
                                            formula->root->number, true));
}

void tb_list_adventure_parameters(tb_model *model)
{
    tb_adventure *adventure = (tb_adventure *)model;
    const tb_story *story = &adventure->story;
    tb_error ignored = {0};
    adventure->scenario.error = &ignored; // the compiler's is gone, and all of this has been read once without fault
    tb_field shift = tb_either_member(adventure->scenario, "difficulty_shift");
    check_usage check = usage_of(story, model->arena);
    tb_classify_as(check.difficulty,
                   add_parameter(model, shift.path, NULL, story->difficulty_shift, shift.value != NULL));
    for (int slot = 0; slot < story->abilities.count; slot++)
        if (story->slots[slot].is_read)
            add_ability_parameter(adventure, check.usage, slot);
    for (int slot = story->abilities.count; slot < tb_slot_count(story); slot++) {
        tb_field flag = tb_member(tb_member(adventure->scenario, "flags"), name_of_slot(story, slot));
        if (story->slots[slot].is_read && !tb_field_is(flag, TB_BOOLEAN))
            tb_classify_stat(check.usage, name_of_slot(story, slot),
                             add_parameter(model, flag.path, NULL, story->player->start[slot], flag.value != NULL));
    }
    for (int i = 0; i < story->skill_ids.count; i++) {
        const tb_skill *skill = &story->skills[i];
        if (story->player->has_skill[i] && skill->type >= 0)
            tb_classify_as(check.value, add_parameter(model, skill->modifier.path,
                                                      by_id(tb_member(adventure->scenario, "skills"), i,
                                                            story->skill_ids.items[i], skill->modifier.path),
                                                      skill->bonus, true));
    }
    for (const tb_story_option *option = story->options; option < TB_END(story->options, story->option_count);
         option++) {
        add_option_parameter(adventure, option, option->difficulty, check.difficulty);
        add_option_parameter(adventure, option, option->modifier, check.value);
    }
    tb_add_classified_params(model, check.usage);
    adventure->scenario.error = NULL;
}
