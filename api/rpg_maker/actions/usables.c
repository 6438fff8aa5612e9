// A skill or an item as an action: when it may be used, what it costs, how soon it comes and how often it strikes.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"
#include "rpg_maker/time_progress.h"

enum { TARGET_RATE = 0, MOST_STRIKES = 1000 };

static void survey_traits(tb_rpg_translation *t)
{
    for (int table = 0; table < TB_RPG_TABLE_COUNT; table++)
        for (int id = 1; id < t->project->tables[table]->count; id++) {
            const tb_value *traits = tb_rpg_list(tb_rpg_row(t->project, (tb_rpg_table)table, id), "traits");
            for (int i = 0; i < traits->count; i++) {
                int code = tb_rpg_integer(traits->items[i], "code");
                double value = tb_rpg_number(traits->items[i], "value");
                bool is_special = code == TB_RPG_TRAIT_SPECIAL_RATE;
                t->repertoire->has_negative_rates |= value < 0 && (is_special || code == TB_RPG_TRAIT_ELEMENT_RATE);
                t->repertoire->has_untargetable |=
                    value <= 0 && is_special && tb_rpg_integer(traits->items[i], "dataId") == TARGET_RATE;
            }
        }
}

static void note_attack_skill(tb_rpg_translation *t, int skill)
{
    tb_rpg_ids *skills = &t->repertoire->attack_skills;
    if (tb_rpg_row(t->project, TB_RPG_SKILLS, skill))
        *TB_PUSH(t->arena, skills->items, skills->count) = skill;
}

void tb_rpg_start_actions(tb_rpg_translation *t)
{
    tb_rpg_repertoire *all = t->repertoire = TB_NEW(t->arena, tb_rpg_repertoire);
    int skill_count = t->project->tables[TB_RPG_SKILLS]->count;
    all->skills = TB_ARRAY(t->arena, tb_rpg_usable *, skill_count);
    all->items = TB_ARRAY(t->arena, tb_rpg_usable *, t->project->tables[TB_RPG_ITEMS]->count);
    all->party_skills = TB_ARRAY(t->arena, bool, skill_count);
    survey_traits(t);
    for (int i = 0; i < t->party_count; i++) {
        tb_rpg_ids skills = tb_rpg_actor_skills(t, t->party[i]);
        for (int j = 0; j < skills.count; j++)
            if (tb_rpg_row(t->project, TB_RPG_SKILLS, skills.items[j]))
                all->party_skills[skills.items[j]] = true;
    }
    note_attack_skill(t, TB_RPG_ATTACK_SKILL);
    tb_rpg_ids others = tb_rpg_is_mz(t) ? tb_rpg_trait_ids(t, TB_RPG_TRAIT_NAMED_ATTACK_SKILL) : (tb_rpg_ids){0};
    for (int i = 0; i < others.count; i++)
        if (others.items[i] != TB_RPG_ATTACK_SKILL)
            note_attack_skill(t, others.items[i]);
}

const char *tb_rpg_is_actor(tb_rpg_translation *t, const char *u)
{
    tb_rpg_shared(t, "is_actor(u)", tb_rpg_code(t, "%s > 0", tb_rpg_property(t, "u", "actor_id")));
    return tb_rpg_code(t, "is_actor(%s)", u);
}

const char *tb_rpg_is_attack(tb_rpg_translation *t, int skill)
{
    const tb_rpg_ids *skills = &t->repertoire->attack_skills;
    for (int i = 0; i < skills->count; i++) {
        if (skills->items[i] != skill)
            continue;
        if (skills->count == 1 && skill == TB_RPG_ATTACK_SKILL)
            return "1";
        return tb_rpg_code(t, "max(%s, 1) == %d", tb_rpg_trait(t, "a", TB_RPG_TRAIT_ATTACK_SKILL, 0), skill);
    }
    return "0";
}

// What the user's traits add to its Attack, and to no other action.
static const char *attack_bonus(tb_rpg_translation *t, const tb_rpg_usable *usable, tb_rpg_trait_code code)
{
    const char *is_attack = usable->is_item ? "0" : tb_rpg_is_attack(t, usable->id);
    return tb_same_text(is_attack, "0") ? "0" : tb_rpg_either_of(t, is_attack, tb_rpg_trait(t, "a", code, 0), "0");
}

const char *tb_rpg_strike_count(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    int repeats = (int)fmax(0, fmin(tb_rpg_integer(usable->row, "repeats"), MOST_STRIKES));
    const char *added = attack_bonus(t, usable, TB_RPG_TRAIT_ATTACK_TIMES);
    return tb_same_text(added, "0") ? tb_rpg_numeral(t, repeats)
                                    : tb_rpg_code(t, "%d + floor(max(%s, 0))", repeats, added);
}

static const char *any_of(const tb_rpg_translation *t, const char *left, const char *right)
{
    if (tb_same_text(left, "1") || tb_same_text(right, "1"))
        return "1";
    return tb_same_text(left, "0")    ? right
           : tb_same_text(right, "0") ? left
                                      : tb_rpg_code(t, "(%s || %s)", left, right);
}

// An actor's commands offer Attack, Guard, and the skills that it knows of the types that it has.
static const char *is_offered(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    const char *offered = skill->id == TB_RPG_GUARD_SKILL ? "1" : tb_rpg_is_attack(t, skill->id);
    if (t->repertoire->party_skills[skill->id]) {
        const char *has_type =
            any_of(t, tb_rpg_trait(t, "a", TB_RPG_TRAIT_ADD_SKILL_TYPE, tb_rpg_integer(skill->row, "stypeId")),
                   tb_rpg_is_automatic(t));
        offered = any_of(t, offered, tb_rpg_both(t, tb_rpg_knows_skill(t, "a", skill->id), has_type));
    } else if (tb_same_text(offered, "0")) {
        return "1"; // only an enemy's policy names it
    }
    return any_of(t, tb_rpg_negation(t, tb_rpg_is_actor(t, "a")), offered);
}

static const char *has_weapon_for(tb_rpg_translation *t, const tb_rpg_usable *skill)
{
    int first = tb_rpg_integer(skill->row, "requiredWtypeId1"), second = tb_rpg_integer(skill->row, "requiredWtypeId2");
    if (!first && !second)
        return "1";
    return any_of(t, first > 0 ? tb_rpg_wields_type(t, "a", first) : "0",
                  second > 0 ? tb_rpg_wields_type(t, "a", second) : "0");
}

static const char *is_allowed(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    int occasion = tb_rpg_integer(usable->row, "occasion");
    if (occasion != 0 && occasion != 1)
        return "0";
    if (usable->is_item)
        return tb_rpg_code(t, "%s > 0", tb_rpg_item_count(t, usable->id));
    const char *sealed =
        any_of(t, tb_rpg_trait(t, "a", TB_RPG_TRAIT_SEAL_SKILL, usable->id),
               tb_rpg_trait(t, "a", TB_RPG_TRAIT_SEAL_SKILL_TYPE, tb_rpg_integer(usable->row, "stypeId")));
    return tb_rpg_both(t, tb_rpg_both(t, is_offered(t, usable), has_weapon_for(t, usable)), tb_rpg_negation(t, sealed));
}

// "0" if it is free.
static const char *price_in(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *pool)
{
    bool is_mp = tb_same_text(pool, "mp");
    double price = usable->is_item ? 0 : tb_rpg_number(usable->row, is_mp ? "mpCost" : "tpCost");
    if (price <= 0)
        return "0";
    tb_rpg_property(t, "a", pool);
    const char *rate = is_mp ? tb_rpg_property(t, "a", "mcr") : "1";
    if (tb_same_text(rate, "1"))
        return tb_rpg_numeral(t, is_mp ? floor(price) : price);
    return tb_rpg_floor(t, tb_rpg_times(t, tb_rpg_numeral(t, price), rate));
}

static const char *const pools[] = {"mp", "tp"};

const char *tb_rpg_can_use(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    const char *test = is_allowed(t, usable);
    for (int i = 0; i < TB_COUNT(pools); i++) {
        const char *price = price_in(t, usable, pools[i]);
        if (!tb_same_text(price, "0"))
            test = tb_rpg_both(t, test, tb_rpg_code(t, "a.%s >= %s", pools[i], price));
    }
    return test;
}

// As a number if it is one, so that it can be tuned. Left out if it is what the field means anyway.
static void put_formula(const tb_rpg_translation *t, tb_value *object, const char *key, const char *formula,
                        const char *usual)
{
    double number;
    if (tb_same_text(formula, usual))
        return;
    if (tb_spells_number(formula, &number))
        tb_rpg_put_number(t, object, key, number);
    else
        tb_rpg_put_text(t, object, key, formula);
}

static void put_cost(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    tb_value *cost = tb_object(t->arena);
    for (int i = 0; i < TB_COUNT(pools); i++)
        put_formula(t, cost, pools[i], price_in(t, usable, pools[i]), "0");
    if (cost->count)
        tb_put(t->arena, usable->action, "cost", cost);
}

// A unit with several actions goes by the slowest, each with a roll of its own. Any other needs one roll, which the
// order makes.
static const char *may_act_twice(tb_rpg_translation *t)
{
    const char *odds = tb_rpg_trait(t, "a", TB_RPG_TRAIT_ACTION_TIMES, 0);
    return tb_same_text(odds, "0") ? "0" : tb_rpg_code(t, "%s > 0", odds);
}

static const char *initiative(tb_rpg_translation *t)
{
    return tb_rpg_shared(
        t, "initiative()",
        tb_rpg_code(t, "agility = %s; agility + randint(0, 4 + floor(agility / 4))", tb_rpg_property(t, "a", "agi")));
}

// The least of no speeds is infinite, so a unit that cannot act comes first, and its states and buffs end early.
const char *tb_rpg_turn_order(tb_rpg_translation *t)
{
    return tb_rpg_code(t, "moves ? speed + %s : 1e12", tb_rpg_either_of(t, may_act_twice(t), "0", initiative(t)));
}

static const char *speed_of(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    if (tb_rpg_has_time_progress(t))
        return tb_rpg_cast_speed(t, usable->row);
    const char *speed = tb_rpg_numeral(t, tb_rpg_number(usable->row, "speed"));
    speed = tb_rpg_plus(t, speed, attack_bonus(t, usable, TB_RPG_TRAIT_ATTACK_SPEED));
    return tb_rpg_plus(t, speed, tb_rpg_either_of(t, may_act_twice(t), initiative(t), "0"));
}

static const char *before_strikes(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    const char *script = "";
    if (usable->is_item && tb_rpg_number(usable->row, "consumable"))
        script = tb_rpg_code(t, "%s -= 1", tb_rpg_item_count(t, usable->id));
    if (tb_rpg_is_reflected_drain(t, usable))
        script = tb_rpg_then(t, script, tb_rpg_code(t, "%s = a", tb_rpg_drainer(t, usable)));
    return tb_rpg_then(t, script, tb_rpg_common_event_effects(t, usable));
}

// The engine makes every strike of its list, whoever has died on the way. That shows only if the user may die of its
// own action, or a dead target may reflect it.
static bool is_relentless(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *strikes)
{
    tb_rpg_scope scope = usable->scope;
    bool has_one_target = scope == TB_RPG_ONE_FOE || scope == TB_RPG_ONE_RANDOM_FOE || scope == TB_RPG_ONE_ALLY ||
                          scope == TB_RPG_ONE_DEAD_ALLY || scope == TB_RPG_THE_USER || scope == TB_RPG_ANY_ONE_ALLY;
    if (has_one_target && tb_same_text(strikes, "1"))
        return false;
    bool may_hit_user = scope == TB_RPG_ALL_ALLIES || scope >= TB_RPG_THE_WHOLE_SIDE;
    return may_hit_user || usable->formula.is_script || tb_rpg_may_be_turned_back(t, usable);
}

static void put_strikes(tb_rpg_translation *t, tb_rpg_usable *usable)
{
    static const char *const tags[] = {"certain", "physical", "magical"};
    tb_value *action = usable->action;
    if (usable->damage_type)
        usable->formula =
            tb_rpg_damage_formula(t, tb_rpg_text(tb_get(usable->row, "damage"), "formula"), usable->name,
                                  tb_rpg_place(t, usable->is_item ? TB_RPG_ITEMS : TB_RPG_SKILLS, usable->id));
    const char *strikes = tb_rpg_strike_count(t, usable);
    bool goes_on = is_relentless(t, usable, strikes);
    t->repertoire->has_hit_type[usable->hit_type] = true;
    tb_rpg_put_text(t, action, "tags", tags[usable->hit_type]);
    put_formula(t, action, "hits", strikes, "1");
    if (goes_on)
        tb_put(t->arena, action, "relentless", tb_boolean(true));
    put_formula(t, action, "hit", tb_rpg_hit_test(t, usable, goes_on), "1");
    tb_rpg_strike strike = tb_rpg_damage(t, usable);
    tb_rpg_add_effects(t, usable, &strike);
    tb_rpg_put_text(t, action, "on_hit", strike.on_hit);
    tb_rpg_put_text(t, action, "damage", strike.damage);
    tb_rpg_put_text(t, action, "heal", strike.heal);
    tb_rpg_put_text(t, action, "effect", strike.effect);
}

static void write_action(tb_rpg_translation *t, tb_rpg_usable *usable)
{
    tb_value *action = usable->action = tb_object(t->arena);
    if (!tb_rpg_has_room_for_action(t)) {
        usable->damage_type = 0; // since it has no formula
        return;
    }
    tb_put(t->arena, t->actions, usable->name, action);
    tb_rpg_put_text(t, action, "title", tb_shortened(t->arena, tb_rpg_text(usable->row, "name")));
    put_formula(t, action, "when", is_allowed(t, usable), "1");
    put_cost(t, usable);
    put_formula(t, action, "speed", speed_of(t, usable), "0");
    tb_put(t->arena, action, "target", tb_rpg_selector(t, usable->scope));
    if (tb_rpg_is_for_the_dead(usable->scope) || usable->scope == TB_RPG_ANY_ONE_ALLY)
        tb_put(t->arena, action, "needs_target", tb_boolean(false));
    if (!usable->scope)
        tb_rpg_put_number(t, action, "repeat", 0);
    if (usable->scope || (!usable->is_item && !tb_same_text(tb_rpg_is_attack(t, usable->id), "0")))
        put_strikes(t, usable);
    tb_rpg_put_text(t, action, "before", before_strikes(t, usable));
}

static int within(int value, int last)
{
    return value >= 0 && value <= last ? value : 0;
}

const tb_rpg_usable *tb_rpg_usable_of(tb_rpg_translation *t, tb_rpg_table table, int id)
{
    const tb_value *row = tb_rpg_row(t->project, table, id);
    if (!row)
        return NULL;
    bool is_item = table == TB_RPG_ITEMS;
    tb_rpg_usable **slot = &(is_item ? t->repertoire->items : t->repertoire->skills)[id];
    if (*slot)
        return *slot;
    *slot = TB_NEW(t->arena, tb_rpg_usable);
    **slot = (tb_rpg_usable){
        row,
        tb_rpg_code(t, is_item ? "item%d" : "skill%d", id),
        id,
        is_item,
        (tb_rpg_scope)within(tb_rpg_integer(row, "scope"), tb_rpg_is_mz(t) ? TB_RPG_EVERYONE : TB_RPG_THE_USER),
        (tb_rpg_hit_type)within(tb_rpg_integer(row, "hitType"), TB_RPG_MAGICAL),
        .damage_type = (tb_rpg_damage_type)within(tb_rpg_integer(tb_get(row, "damage"), "type"), TB_RPG_MP_DRAIN)};
    write_action(t, *slot);
    return *slot;
}

const char *tb_rpg_use_skill(tb_rpg_translation *t, int skill)
{
    const tb_rpg_usable *usable = tb_rpg_usable_of(t, TB_RPG_SKILLS, skill);
    return usable ? usable->name : NULL;
}

// Its name is given at once and its fields last, since Attack itself may be what confuses.
const char *tb_rpg_confused_action(tb_rpg_translation *t)
{
    return t->repertoire->confused_action = "confused_attack";
}

void tb_rpg_put_retargeted(tb_rpg_translation *t, const tb_rpg_usable *usable, const char *name,
                           const tb_value *selector)
{
    tb_value *copy = tb_object(t->arena);
    for (int i = 0; i < usable->action->count; i++) {
        const char *key = usable->action->keys[i];
        if (!tb_same_text(key, "repeat"))
            tb_put(t->arena, copy, key, tb_same_text(key, "target") ? selector : usable->action->items[i]);
    }
    tb_put(t->arena, t->actions, name, copy);
}

static void put_confused_action(tb_rpg_translation *t)
{
    const tb_rpg_ids *skills = &t->repertoire->attack_skills;
    if (tb_same_text(tb_rpg_is_attack(t, TB_RPG_ATTACK_SKILL), "1")) {
        tb_rpg_put_retargeted(t, tb_rpg_usable_of(t, TB_RPG_SKILLS, TB_RPG_ATTACK_SKILL),
                              t->repertoire->confused_action, tb_rpg_confused_selector(t));
        return;
    }
    const char *script = "", *speed = "0";
    for (int i = 0; i < skills->count; i++) {
        const tb_rpg_usable *attack = tb_rpg_usable_of(t, TB_RPG_SKILLS, skills->items[i]);
        const char *name = tb_rpg_code(t, "confused_%s", attack->name), *is_it = tb_rpg_is_attack(t, attack->id);
        tb_rpg_put_retargeted(t, attack, name, tb_rpg_confused_selector(t));
        const char *use =
            tb_rpg_code(t, "if (%s) { use(a, '%s') }", tb_rpg_both(t, is_it, tb_rpg_can_use(t, attack)), name);
        script = tb_rpg_kept_short(t, tb_rpg_join(t, use, " else ", i ? tb_rpg_code(t, "{ %s }", script) : ""));
        speed = tb_rpg_kept_short(t, tb_rpg_plus(t, speed, tb_rpg_either_of(t, is_it, speed_of(t, attack), "0")));
    }
    tb_value *action = tb_object(t->arena);
    put_formula(t, action, "speed", speed, "0");
    tb_rpg_put_text(t, action, "target", "self");
    tb_rpg_put_number(t, action, "repeat", 0);
    tb_rpg_put_text(t, action, "before", script);
    tb_put(t->arena, t->actions, t->repertoire->confused_action, action);
}

void tb_rpg_finish_actions(tb_rpg_translation *t)
{
    tb_rpg_put_modes(t);
    tb_rpg_put_reactions(t);
    if (t->repertoire->confused_action)
        put_confused_action(t);
}
