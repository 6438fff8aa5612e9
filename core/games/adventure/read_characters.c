// Skills, jobs and the player.
#include <float.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/reading.h"

// Far from overflowing, however many are added up.
static const double largest_number = 1e15;

static void enter_abilities(tb_story *story, tb_field abilities)
{
    int count = tb_read_named(abilities, TB_MOST_SLOTS);
    const int *order = count ? tb_sorted_members(abilities) : NULL;
    for (int i = 0; i < count; i++)
        tb_enter_slot(story, &story->abilities, abilities.value->keys[order[i]], tb_item(abilities, order[i]));
}

void tb_read_ability_names(tb_story *story, tb_field scenario)
{
    static const char *const job_fields[] = {TB_LABEL_FIELDS, "base_abilities", "skill_ids", "recommended_resolution",
                                             NULL};
    static const char *const player_fields[] = {TB_LABEL_FIELDS, "job_id", "abilities", "skill_ids", "choose", NULL};
    tb_field jobs = tb_member(scenario, "jobs"), player = tb_member(scenario, "player");
    story->job_ids = tb_read_ids(jobs, 1, TB_MOST_JOBS);
    for (int i = 0; i < story->job_ids.count; i++) {
        tb_read_entry(tb_item(jobs, i), job_fields);
        enter_abilities(story, tb_either_member(tb_item(jobs, i), "base_abilities"));
    }
    if (player.value)
        tb_read_entry(player, player_fields);
    enter_abilities(story, tb_member(player, "abilities"));
}

// -1 if no event offers it. That is worth a warning unless it is at least an ability, and so no slip of the pen.
static int read_type(tb_story *story, tb_field field)
{
    const char *name = tb_read_text(field, NULL);
    int type = name ? tb_position_of_name(story->types, name) : -1;
    if (!name || type >= 0 || tb_position_of_name(story->abilities, name) >= 0)
        return type;
    const char *nearest = tb_nearest_name(name, story->types.items, story->types.count);
    if (nearest && tb_is_misspelling(field.arena, name, nearest))
        tb_fail_unknown(field.error, field.path, TB_PHRASE("resolution has the type"), name, &nearest, 1);
    tb_warn(field.arena, story->library.warnings, "unused_type", field.path,
            tb_message(field.arena, "no resolution has the type '%.100s', so this changes nothing", name));
    return type;
}

static void read_skills(tb_story *story, tb_field skills)
{
    static const char *const fields[] = {TB_LABEL_FIELDS, "resolution_type", "modifier", NULL};
    story->skill_ids = tb_read_ids(skills, 0, TB_MOST_SKILLS);
    story->skills = TB_ARRAY(skills.arena, tb_skill, story->skill_ids.count);
    for (int i = 0; i < story->skill_ids.count; i++) {
        tb_field skill = tb_item(skills, i), modifier = tb_member(skill, "modifier");
        tb_field type = tb_either_member(skill, "resolution_type");
        tb_read_entry(skill, fields);
        tb_require(type, TB_PHRASE("the type of resolution that the skill helps with"));
        tb_require(modifier, TB_PHRASE("a number"));
        story->skills[i] =
            (tb_skill){modifier, read_type(story, type), tb_read_number(modifier, -largest_number, largest_number, 0)};
    }
}

static void train(const tb_story *story, tb_adventurer *character, tb_field abilities, tb_field skill_ids)
{
    character->abilities = abilities;
    for (int i = 0; abilities.value && i < abilities.value->count; i++) {
        int slot = tb_position_of_name(story->abilities, abilities.value->keys[i]);
        tb_field ability = tb_item(abilities, i);
        character->start[slot] = tb_read_number(ability, -largest_number, largest_number, character->start[slot]);
        character->has_ability[slot] |= ability.value != NULL;
    }
    int skill_count = tb_read_count(skill_ids, TB_LIST, TB_MOST_SKILLS);
    for (int i = 0; i < skill_count; i++)
        character->has_skill[tb_read_reference(tb_item(skill_ids, i), TB_PHRASE("skill"), story->skill_ids)] = true;
    character->bonuses = TB_ARRAY(abilities.arena, double, story->types.count);
    for (int i = 0; i < story->skill_ids.count; i++)
        if (character->has_skill[i] && story->skills[i].type >= 0)
            character->bonuses[story->skills[i].type] += story->skills[i].bonus;
}

static void read_starting_flags(tb_story *story, tb_field flags, tb_adventurer *character)
{
    for (int i = 0; flags.value && i < flags.value->count; i++) {
        tb_field flag = tb_item(flags, i);
        int slot = story->abilities.count + tb_position_of_name(story->flags, flags.value->keys[i]);
        character->start[slot] =
            tb_field_is(flag, TB_BOOLEAN) ? flag.value->number : tb_read_number(flag, -DBL_MAX, DBL_MAX, 0);
    }
}

// Naming a type is following a recommendation of the player's own.
static void read_choosing(tb_story *story, tb_field field)
{
    static const char *const words[] = {"best", "recommended", "random", "optimal"};
    tb_names known = {0};
    for (int i = 0; i < TB_COUNT(words); i++)
        tb_enter_name(&known, words[i], field.arena);
    for (int i = 0; i < story->types.count; i++)
        tb_enter_name(&known, story->types.items[i], field.arena);
    for (int i = 0; i < story->abilities.count; i++)
        tb_enter_name(&known, story->abilities.items[i], field.arena);
    int choice = field.value ? tb_read_reference(field, TB_PHRASE("way of choosing"), known) : TB_CHOOSE_BEST;
    story->choosing = choice < TB_COUNT(words) ? (tb_choosing)choice : TB_CHOOSE_RECOMMENDED;
    if (choice >= TB_COUNT(words))
        story->player->favourite = tb_position_of_name(story->types, known.items[choice]);
}

void tb_read_adventurers(tb_story *story, tb_field scenario)
{
    tb_field player = tb_member(scenario, "player"), job_id = tb_either_member(player, "job_id");
    tb_adventurer beginner = {0};
    read_starting_flags(story, tb_member(scenario, "flags"), &beginner);
    read_skills(story, tb_member(scenario, "skills"));
    story->characters = TB_ARRAY(scenario.arena, tb_adventurer, story->job_ids.count + 1);
    for (int i = 0; i < story->job_ids.count; i++) {
        tb_field job = tb_item(tb_member(scenario, "jobs"), i);
        story->characters[i] = beginner;
        story->characters[i].favourite = read_type(story, tb_either_member(job, "recommended_resolution"));
        train(story, &story->characters[i], tb_either_member(job, "base_abilities"),
              tb_either_member(job, "skill_ids"));
    }
    if (job_id.value || story->job_ids.count > 1)
        story->player_job = tb_read_reference(job_id, TB_PHRASE("job"), story->job_ids);
    story->player = &story->characters[story->job_ids.count];
    *story->player = story->characters[story->player_job];
    train(story, story->player, tb_member(player, "abilities"), tb_either_member(player, "skill_ids"));
    read_choosing(story, tb_member(player, "choose"));
}
