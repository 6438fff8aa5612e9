// Enemies as units, and troops as encounters.
#include <math.h>

#include "base/memory.h"
#include "rpg_maker/actions.h"
#include "rpg_maker/events.h"
#include "rpg_maker/parts.h"

// The stat block has the editor's own numbers, so rates on the maximums take effect as the unit enters.
static void allow_for_rates(tb_rpg_translation *t, int id, tb_value *block)
{
    if (tb_rpg_own_trait(t, TB_RPG_ENEMIES, id, TB_RPG_TRAIT_PARAMETER, TB_RPG_MAX_HP) == 1 &&
        tb_rpg_own_trait(t, TB_RPG_ENEMIES, id, TB_RPG_TRAIT_PARAMETER, TB_RPG_MAX_MP) == 1)
        return;
    tb_value *status = tb_object(t->arena);
    tb_rpg_put_text(
        t, status, "on_enter",
        tb_rpg_code(t, "%s; a.hp = a.max_hp; a.mp = %s", tb_rpg_refresh(t, "a"), tb_rpg_property(t, "a", "mmp")));
    tb_rpg_offer_status(t, "starts_full", status);
    tb_rpg_give_status(t, block, "starts_full");
}

const char *tb_rpg_use_enemy(tb_rpg_translation *t, int enemy)
{
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_ENEMIES, enemy);
    if (!row)
        return NULL;
    const char *name = tb_rpg_code(t, "enemy%d", enemy);
    tb_rpg_sheet *sheet = &t->database->sheets[TB_RPG_ENEMIES][enemy];
    if (sheet->entry)
        return name;
    tb_value *block = sheet->entry = tb_object(t->arena);
    tb_rpg_put_name(t, block, row);
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++) {
        double value = tb_rpg_number_at(tb_rpg_list(row, "params"), i);
        if (i <= TB_RPG_MAX_MP)
            value = fmax(i == TB_RPG_MAX_HP, fmin(value, tb_rpg_most_of(t, i, false)));
        tb_rpg_put_number(t, block, tb_rpg_parameter_name(i), value);
    }
    tb_put(t->arena, t->units, name, block);
    allow_for_rates(t, enemy, block);
    tb_rpg_put_enemy_conduct(t, enemy, block);
    return name;
}

static bool exists(const tb_rpg_translation *t, const tb_value *member)
{
    return tb_rpg_row(t->project, TB_RPG_ENEMIES, tb_rpg_integer(member, "enemyId")) != NULL;
}

int *tb_rpg_troop_members(const tb_rpg_translation *t, int troop, int *count)
{
    const tb_value *members = tb_rpg_list(tb_rpg_row(t->project, TB_RPG_TROOPS, troop), "members");
    int *ids = NULL;
    *count = 0;
    for (int i = 0; i < members->count; i++)
        if (exists(t, members->items[i]))
            *TB_PUSH(t->arena, ids, *count) = tb_rpg_integer(members->items[i], "enemyId");
    return ids;
}

static tb_value *side_of(tb_rpg_translation *t, const tb_value *troop)
{
    const tb_value *members = tb_rpg_list(troop, "members");
    tb_value *side = tb_list(t->arena);
    for (int i = 0; i < members->count; i++) {
        if (!exists(t, members->items[i]))
            continue;
        tb_value *block = tb_object(t->arena);
        tb_rpg_put_text(t, block, "$unit", tb_rpg_use_enemy(t, tb_rpg_integer(members->items[i], "enemyId")));
        tb_rpg_put_text(t, block, "id", tb_rpg_code(t, "member%d", side->count + 1));
        if (tb_rpg_number(members->items[i], "hidden"))
            tb_put(t->arena, block, "reserve", tb_boolean(true));
        *TB_PUSH(t->arena, t->database->members, t->database->member_count) = (tb_rpg_member){block, side->count};
        tb_append(t->arena, side, block);
    }
    return side;
}

static void add_forms(tb_rpg_translation *t, tb_value *side, tb_rpg_ids forms)
{
    for (int i = 0; i < forms.count; i++) {
        tb_value *block = tb_object(t->arena);
        const char *name = tb_rpg_use_enemy(t, forms.items[i]);
        tb_rpg_put_text(t, block, "$unit", name);
        tb_rpg_put_text(t, block, "id", name);
        tb_rpg_put_number(t, block, "count", 0);
        tb_append(t->arena, side, block);
    }
}

void tb_rpg_write_troops(tb_rpg_translation *t)
{
    const tb_value *maps = t->project->troop_maps;
    tb_value *empty = tb_list(t->arena);
    for (int id = 1; id < t->project->tables[TB_RPG_TROOPS]->count; id++) {
        const tb_value *row = tb_rpg_row(t->project, TB_RPG_TROOPS, id);
        tb_value *side = side_of(t, row);
        if (!side->count && *tb_rpg_text(row, "name"))
            tb_append(t->arena, empty, tb_text(t->arena, tb_rpg_place(t, TB_RPG_TROOPS, id)));
        if (!side->count)
            continue;
        tb_value *encounter = tb_object(t->arena);
        tb_rpg_put_text(t, encounter, "id", tb_rpg_code(t, "troop%d", id));
        tb_rpg_put_text(t, encounter, "name", tb_rpg_text(row, "name"));
        if (maps && id < maps->count && maps->items[id]->count)
            tb_put(t->arena, encounter, "tags", maps->items[id]);
        tb_put(t->arena, encounter, "enemy", side);
        tb_append(t->arena, t->encounters, encounter);
        add_forms(t, side, tb_rpg_troop_events(t, id, encounter));
    }
    tb_put(t->arena, t->coverage, "empty_troops", empty);
}

void tb_rpg_finish_troops(tb_rpg_translation *t)
{
    const tb_rpg_database *database = t->database;
    if (!tb_rpg_is_stat_mentioned(t, "index"))
        return;
    for (int i = 0; i < database->member_count; i++)
        if (database->members[i].index)
            tb_rpg_put_number(t, database->members[i].block, "index", database->members[i].index);
}
