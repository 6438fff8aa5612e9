// The party: who is in it, what they wear, and their stats and skills at `params.level`.
#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "rpg_maker/actions.h"
#include "rpg_maker/engine_edits.h"
#include "rpg_maker/events.h"
#include "rpg_maker/parts.h"

enum { MOST_SLOTS = 100, WEAPON_SLOT = 1, DUAL_WIELD = 1, BARE_HANDS_ELEMENT = 1 };

typedef struct outfit {
    const tb_value *actor, *class;
    const tb_value *worn[MOST_SLOTS]; // NULL where there is nothing
    int ids[MOST_SLOTS];
    bool is_weapon[MOST_SLOTS];
    int slot_count;
} outfit;

static bool has_trait(const outfit *it, int code, int id)
{
    bool has = tb_rpg_row_has_trait(it->actor, code, id) || tb_rpg_row_has_trait(it->class, code, id);
    for (int i = 0; i < it->slot_count && !has; i++)
        has = tb_rpg_row_has_trait(it->worn[i], code, id);
    return has;
}

static bool may_wear(const outfit *it, int slot, bool wields_two)
{
    const tb_value *item = it->worn[slot];
    int type = tb_rpg_integer(item, "etypeId");
    bool suits = it->is_weapon[slot] ? has_trait(it, TB_RPG_TRAIT_WEAPON_TYPE, tb_rpg_integer(item, "wtypeId"))
                                     : has_trait(it, TB_RPG_TRAIT_ARMOR_TYPE, tb_rpg_integer(item, "atypeId"));
    return suits && !has_trait(it, TB_RPG_TRAIT_SEAL_EQUIPMENT, type) &&
           type == (slot == 1 && wields_two ? WEAPON_SLOT : slot + 1);
}

// One piece may be what allows another, so the engine goes round until nothing more comes off.
static void take_off_the_unsuitable(outfit *it)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        bool wields_two = has_trait(it, TB_RPG_TRAIT_SLOT_TYPE, DUAL_WIELD);
        for (int i = 0; i < it->slot_count; i++) {
            if (it->worn[i] && !may_wear(it, i, wields_two)) {
                it->worn[i] = NULL;
                has_changed = true;
            }
        }
    }
}

static outfit outfit_of(const tb_rpg_translation *t, int id)
{
    outfit it = {.actor = tb_rpg_row(t->project, TB_RPG_ACTORS, id)};
    it.class = tb_rpg_row(t->project, TB_RPG_CLASSES, tb_rpg_integer(it.actor, "classId"));
    bool wields_two = has_trait(&it, TB_RPG_TRAIT_SLOT_TYPE, DUAL_WIELD);
    it.slot_count = (int)fmin(tb_rpg_list(t->project->system, "equipTypes")->count - 1, MOST_SLOTS);
    for (int i = 0; i < it.slot_count; i++) {
        it.ids[i] = tb_rpg_integer_at(tb_rpg_list(it.actor, "equips"), i);
        it.is_weapon[i] = i == 0 || (i == 1 && wields_two);
        it.worn[i] = tb_rpg_row(t->project, it.is_weapon[i] ? TB_RPG_WEAPONS : TB_RPG_ARMORS, it.ids[i]);
    }
    take_off_the_unsuitable(&it);
    return it;
}

static void gather_traits(tb_rpg_translation *t, int id, const outfit *it)
{
    tb_rpg_traits *traits = &t->database->sheets[TB_RPG_ACTORS][id].traits;
    bool is_armed = false;
    tb_rpg_add_traits_of(t, traits, it->actor);
    tb_rpg_add_traits_of(t, traits, it->class);
    for (int i = 0; i < it->slot_count; i++) {
        if (!it->worn[i])
            continue;
        tb_rpg_add_traits_of(t, traits, it->worn[i]);
        tb_rpg_add_trait(t, traits, it->is_weapon[i] ? TB_RPG_WEARS_WEAPON : TB_RPG_WEARS_ARMOR, it->ids[i], 1);
        if (it->is_weapon[i])
            tb_rpg_add_trait(t, traits, TB_RPG_WIELDS_TYPE, tb_rpg_integer(it->worn[i], "wtypeId"), 1);
        is_armed |= it->is_weapon[i];
    }
    if (!is_armed)
        tb_rpg_add_trait(t, traits, TB_RPG_TRAIT_ATTACK_ELEMENT, BARE_HANDS_ELEMENT, 1);
    tb_rpg_add_trait(t, traits, TB_RPG_ACTOR_ID, 0, id);
    tb_rpg_add_trait(t, traits, TB_RPG_CLASS_ID, 0, tb_rpg_integer(it->actor, "classId"));
}

static const tb_value *curve_of(const outfit *it, int parameter)
{
    const tb_value *curves = tb_rpg_list(it->class, "params");
    return parameter < curves->count && curves->items[parameter]->type == TB_LIST ? curves->items[parameter] : NULL;
}

// Below 1 if the class has no stats.
static int top_level(const outfit *it)
{
    int top = (int)fmax(tb_rpg_integer(it->actor, "maxLevel"), fmax(tb_rpg_integer(it->actor, "initialLevel"), 1));
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++)
        top = (int)fmin(top, curve_of(it, i) ? curve_of(it, i)->count - 1 : 0);
    return top;
}

static void enlist(tb_rpg_translation *t, int id, int most)
{
    for (int i = 0; i < t->party_count; i++)
        if (t->party[i] == id)
            return;
    if (t->party_count < most && tb_rpg_row(t->project, TB_RPG_ACTORS, id))
        *TB_PUSH(t->arena, t->party, t->party_count) = id;
}

bool tb_rpg_choose_party(tb_rpg_translation *t)
{
    const tb_value *starting = tb_rpg_list(t->project->system, "partyMembers");
    int most = tb_rpg_most_in_battle(t->project);
    for (int i = 0; i < t->options->party.count; i++)
        enlist(t, t->options->party.items[i].id, most);
    for (int i = 0; !t->options->party.count && i < starting->count; i++)
        enlist(t, tb_rpg_integer_at(starting, i), most);
    if (!t->party_count)
        return tb_fail(t->error, "invalid_value", "party",
                       "the project's starting party is empty; say who fights by the actors' ids, such as 1,2,4");
    for (int i = 0; i < t->party_count; i++) {
        outfit it = outfit_of(t, t->party[i]);
        if (top_level(&it) < 1)
            return tb_fail(t->error, "invalid_value", "party",
                           "%s has no class with stats for each level; give it one in the editor, or choose others",
                           tb_rpg_place(t, TB_RPG_ACTORS, t->party[i]));
        gather_traits(t, t->party[i], &it);
    }
    return true;
}

static void write_class(tb_rpg_translation *t, const outfit *it)
{
    const char *name = tb_rpg_code(t, "class%d", tb_rpg_integer(it->actor, "classId"));
    if (tb_get(t->tables, name))
        return;
    tb_value *table = tb_object(t->arena);
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++) {
        tb_value *curve = tb_list(t->arena);
        for (int level = 0; level < curve_of(it, i)->count; level++)
            tb_append(t->arena, curve, tb_number(t->arena, tb_rpg_number_at(curve_of(it, i), level)));
        tb_put(t->arena, table, tb_rpg_parameter_name(i), curve);
    }
    tb_put(t->arena, t->tables, name, table);
}

static const char *base_of(tb_rpg_translation *t, const outfit *it, int parameter)
{
    double bonus = 0;
    for (int i = 0; i < it->slot_count; i++)
        bonus += tb_rpg_number_at(tb_rpg_list(it->worn[i], "params"), parameter);
    const char *curve = tb_rpg_code(t, "tables.class%d.%s[a.level]", tb_rpg_integer(it->actor, "classId"),
                                    tb_rpg_parameter_name(parameter));
    return bonus ? tb_rpg_code(t, "%s %c %s", curve, bonus < 0 ? '-' : '+', tb_rpg_numeral(t, fabs(bonus))) : curve;
}

// HP and MP start at their maximums, with the rates and limits that the other stats get only as they are read.
static const char *start_of(tb_rpg_translation *t, int id, const outfit *it, int parameter)
{
    const char *base = base_of(t, it, parameter);
    double rate = tb_rpg_own_trait(t, TB_RPG_ACTORS, id, TB_RPG_TRAIT_PARAMETER, parameter);
    if (parameter > TB_RPG_MAX_MP)
        return base;
    if (rate != 1)
        base = tb_rpg_round(t, tb_rpg_code(t, "(%s) * %s", base, tb_rpg_numeral(t, rate)));
    return tb_rpg_bounded(t, base, parameter, true);
}

static void write_actor(tb_rpg_translation *t, int id)
{
    outfit it = outfit_of(t, id);
    tb_value *block = t->database->sheets[TB_RPG_ACTORS][id].entry = tb_object(t->arena);
    const char *name = tb_rpg_code(t, "actor%d", id);
    write_class(t, &it);
    tb_rpg_put_text(t, block, "id", name);
    tb_rpg_put_name(t, block, it.actor);
    tb_rpg_put_text(t, block, "level", tb_rpg_code(t, "=clamp(round(params.level), 1, %d)", top_level(&it)));
    for (int i = 0; i < TB_RPG_PARAMETER_COUNT; i++)
        tb_rpg_put_text(t, block, tb_rpg_parameter_name(i), tb_rpg_code(t, "=%s", start_of(t, id, &it, i)));
    tb_put(t->arena, t->units, name, block);
    tb_append(t->arena, t->database->player, tb_text(t->arena, name));
    tb_rpg_put_actor_conduct(t, id, block);
}

void tb_rpg_write_party(tb_rpg_translation *t)
{
    double level = 1;
    for (int i = 0; i < t->party_count; i++) {
        write_actor(t, t->party[i]);
        level = fmax(level, tb_rpg_integer(tb_rpg_row(t->project, TB_RPG_ACTORS, t->party[i]), "initialLevel"));
    }
    tb_rpg_put_number(t, t->database->params, "level", level);
}

static const tb_value *learnings_of(const tb_rpg_translation *t, int actor)
{
    int class = tb_rpg_integer(tb_rpg_row(t->project, TB_RPG_ACTORS, actor), "classId");
    return tb_rpg_list(tb_rpg_row(t->project, TB_RPG_CLASSES, class), "learnings");
}

tb_rpg_ids tb_rpg_actor_skills(tb_rpg_translation *t, int actor)
{
    int count = t->project->tables[TB_RPG_SKILLS]->count;
    bool *may_know = TB_ARRAY(t->arena, bool, count + 1);
    const tb_value *learnings = learnings_of(t, actor);
    for (int i = 0; i < learnings->count; i++)
        if (tb_rpg_row(t->project, TB_RPG_SKILLS, tb_rpg_integer(learnings->items[i], "skillId")))
            may_know[tb_rpg_integer(learnings->items[i], "skillId")] = true;
    for (int state = 0; state < t->project->tables[TB_RPG_STATES]->count; state++) { // the actor stands in for 0
        tb_rpg_traits traits = t->database->sheets[state ? TB_RPG_STATES : TB_RPG_ACTORS][state ? state : actor].traits;
        for (int i = 0; i < traits.count; i++)
            if (traits.items[i].code == TB_RPG_TRAIT_ADD_SKILL &&
                tb_rpg_row(t->project, TB_RPG_SKILLS, traits.items[i].id))
                may_know[traits.items[i].id] = true;
    }
    tb_rpg_ids skills = {0};
    for (int id = 1; id < count; id++)
        if (may_know[id] || (tb_rpg_may_be_taught(t, id) && tb_rpg_row(t->project, TB_RPG_SKILLS, id)))
            *TB_PUSH(t->arena, skills.items, skills.count) = id;
    return skills;
}

static void write_learning(tb_rpg_translation *t, int actor, int skill, const char *stat)
{
    tb_value *block = t->database->sheets[TB_RPG_ACTORS][actor].entry;
    const tb_value *learnings = learnings_of(t, actor);
    double level = INFINITY;
    for (int i = 0; i < learnings->count; i++)
        if (tb_rpg_integer(learnings->items[i], "skillId") == skill)
            level = fmin(level, tb_rpg_integer(learnings->items[i], "level"));
    if (tb_get(block, stat) || isinf(level))
        return;
    if (level <= 1)
        tb_rpg_put_number(t, block, stat, 1);
    else
        tb_rpg_put_text(t, block, stat, tb_rpg_code(t, "=a.level >= %d", (int)level));
}

static void write_skills(tb_rpg_translation *t)
{
    for (int skill = 1; skill < t->project->tables[TB_RPG_SKILLS]->count; skill++) {
        const char *stat = tb_rpg_trait_stat(t, TB_RPG_TRAIT_ADD_SKILL, skill);
        if (!tb_rpg_is_stat_mentioned(t, stat))
            continue;
        if (!tb_rpg_has_trait(t, TB_RPG_TRAIT_ADD_SKILL, skill))
            tb_rpg_put_number(t, t->database->defaults, stat, 0);
        for (int i = 0; i < t->party_count; i++)
            write_learning(t, t->party[i], skill, stat);
    }
}

static void write_bag(tb_rpg_translation *t)
{
    for (int item = 1; item < t->project->tables[TB_RPG_ITEMS]->count; item++) {
        const char *name = tb_rpg_code(t, "item%d", item);
        double count = 0;
        if (!tb_rpg_is_stat_mentioned(t, name))
            continue;
        for (int i = 0; i < t->options->items.count; i++)
            count = t->options->items.items[i].id == item ? t->options->items.items[i].value : count;
        tb_rpg_put_number(t, t->fight, name, count);
    }
}

void tb_rpg_finish_party(tb_rpg_translation *t)
{
    write_skills(t);
    write_bag(t);
    for (int i = 0; i < t->party_count; i++) {
        int id = t->party[i];
        outfit it = outfit_of(t, id);
        tb_value *block = t->database->sheets[TB_RPG_ACTORS][id].entry;
        for (int parameter = TB_RPG_MAX_HP; parameter <= TB_RPG_MAX_MP; parameter++) {
            const char *stat = tb_rpg_code(t, "base_%s", tb_rpg_parameter_name(parameter));
            if (tb_rpg_is_stat_mentioned(t, stat) &&
                tb_rpg_own_trait(t, TB_RPG_ACTORS, id, TB_RPG_TRAIT_PARAMETER, parameter) != 1)
                tb_rpg_put_text(t, block, stat, tb_rpg_code(t, "=%s", base_of(t, &it, parameter)));
        }
        if (i && tb_rpg_is_stat_mentioned(t, "index"))
            tb_rpg_put_number(t, block, "index", i);
    }
}

bool tb_rpg_undresses(const tb_rpg_translation *t, const tb_value *state)
{
    for (int i = 0; i < t->party_count; i++) {
        outfit it = outfit_of(t, t->party[i]);
        for (int slot = 0; slot < it.slot_count; slot++)
            if (it.worn[slot] &&
                (tb_rpg_row_has_trait(state, TB_RPG_TRAIT_SEAL_EQUIPMENT, tb_rpg_integer(it.worn[slot], "etypeId")) ||
                 (slot == 1 && !it.is_weapon[slot] && tb_rpg_row_has_trait(state, TB_RPG_TRAIT_SLOT_TYPE, DUAL_WIELD))))
                return true;
    }
    return false;
}
