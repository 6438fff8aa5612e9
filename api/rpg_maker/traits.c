// Traits as stats. Each code and id is one stat, such as `element_rate3`: `rules.defaults` has its neutral value, a
// unit states what its own traits come to, and a state's `modify` adds or multiplies in its own.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/parts.h"

typedef enum joining { PRODUCT, SUM, ANY, HIGHEST } joining;

typedef struct kind {
    int code;
    joining joins;
    const char *stem;         // which the id follows, unless that is 0
    const char *const *names; // by id, in the place of a stem
    int name_count;
} kind;

static const char *const parameters[] = {"hp", "mp", "atk", "def", "mat", "mdf", "agi", "luk"};
static const char *const parameter_rates[] = {"mhp_rate", "mmp_rate", "atk_rate", "def_rate",
                                              "mat_rate", "mdf_rate", "agi_rate", "luk_rate"};
static const char *const debuff_rates[] = {"mhp_debuff_rate", "mmp_debuff_rate", "atk_debuff_rate", "def_debuff_rate",
                                           "mat_debuff_rate", "mdf_debuff_rate", "agi_debuff_rate", "luk_debuff_rate"};
static const char *const added_rates[] = {"hit", "eva", "cri", "cev", "mev", "mrf", "cnt", "hrg", "mrg", "trg"};
static const char *const special_rates[] = {"tgr", "grd", "rec", "pha", "mcr", "tcr", "pdr", "mdr", "fdr", "exr"};
static const char *const flags[] = {"auto_battle", "guard", "substitute", "preserve_tp"};

static const kind kinds[] = {
    {TB_RPG_TRAIT_ELEMENT_RATE, PRODUCT, .stem = "element_rate"},
    {TB_RPG_TRAIT_DEBUFF_RATE, PRODUCT, NULL, debuff_rates, TB_COUNT(debuff_rates)},
    {TB_RPG_TRAIT_STATE_RATE, PRODUCT, .stem = "state_rate"},
    {TB_RPG_TRAIT_STATE_RESIST, ANY, .stem = "resists_state"},
    {TB_RPG_TRAIT_PARAMETER, PRODUCT, NULL, parameter_rates, TB_COUNT(parameter_rates)},
    {TB_RPG_TRAIT_ADDED_RATE, SUM, NULL, added_rates, TB_COUNT(added_rates)},
    {TB_RPG_TRAIT_SPECIAL_RATE, PRODUCT, NULL, special_rates, TB_COUNT(special_rates)},
    {TB_RPG_TRAIT_ATTACK_ELEMENT, ANY, .stem = "attack_element"},
    {TB_RPG_TRAIT_ATTACK_STATE, SUM, .stem = "attack_state"},
    {TB_RPG_TRAIT_ATTACK_STATE_ROLLS, SUM, .stem = "attack_state_rolls"},
    {TB_RPG_TRAIT_ATTACK_SPEED, SUM, .stem = "attack_speed"},
    {TB_RPG_TRAIT_ATTACK_TIMES, SUM, .stem = "attack_times"},
    {TB_RPG_TRAIT_ATTACK_SKILL, HIGHEST, .stem = "attack_skill"},
    {TB_RPG_TRAIT_NAMED_ATTACK_SKILL, ANY, .stem = "names_attack_skill"},
    {TB_RPG_TRAIT_ADD_SKILL_TYPE, ANY, .stem = "has_skill_type"},
    {TB_RPG_TRAIT_SEAL_SKILL_TYPE, ANY, .stem = "sealed_skill_type"},
    {TB_RPG_TRAIT_ADD_SKILL, ANY, .stem = "knows_skill"},
    {TB_RPG_TRAIT_SEAL_SKILL, ANY, .stem = "sealed_skill"},
    {TB_RPG_TRAIT_ACTION_TIMES, SUM, .stem = "action_times"},
    {TB_RPG_TRAIT_FLAG, ANY, NULL, flags, TB_COUNT(flags)},
    {TB_RPG_RESTRICTION, HIGHEST, .stem = "restriction"},
    {TB_RPG_WEARS_WEAPON, ANY, .stem = "wears_weapon"},
    {TB_RPG_WEARS_ARMOR, ANY, .stem = "wears_armor"},
    {TB_RPG_WIELDS_TYPE, ANY, .stem = "wields_type"},
    {TB_RPG_ACTOR_ID, SUM, .stem = "actor_id"},
    {TB_RPG_CLASS_ID, SUM, .stem = "class_id"},
    {TB_RPG_ENEMY_ID, SUM, .stem = "enemy_id"},
    {TB_RPG_SURE_MOVES, SUM, .stem = "extra_moves"},
    {TB_RPG_LUCKY_MOVE, SUM, .stem = "extra_move_chance"},
};

static const tb_rpg_table holders[] = {TB_RPG_ACTORS, TB_RPG_ENEMIES, TB_RPG_STATES};

// NULL for a trait that changes nothing in a fight.
static const kind *kind_of(int code, int id)
{
    for (const kind *it = kinds; it < kinds + TB_COUNT(kinds); it++)
        if (it->code == code)
            return id >= 0 && (!it->names || id < it->name_count) ? it : NULL;
    return NULL;
}

static double neutral(const kind *of)
{
    return of && of->joins == PRODUCT;
}

const char *tb_rpg_parameter_name(int parameter)
{
    return parameters[parameter];
}

int tb_rpg_rate_id(const char *name, tb_rpg_trait_code *code)
{
    for (int i = 0; i < TB_COUNT(added_rates); i++) {
        *code = tb_same_text(name, added_rates[i]) ? TB_RPG_TRAIT_ADDED_RATE : TB_RPG_TRAIT_SPECIAL_RATE;
        if (*code == TB_RPG_TRAIT_ADDED_RATE || tb_same_text(name, special_rates[i]))
            return i;
    }
    return -1;
}

const char *tb_rpg_trait_stat(const tb_rpg_translation *t, int code, int id)
{
    const kind *of = kind_of(code, id);
    return of->names ? of->names[id] : id ? tb_rpg_code(t, "%s%d", of->stem, id) : of->stem;
}

void tb_rpg_add_trait(tb_rpg_translation *t, tb_rpg_traits *traits, int code, int id, double value)
{
    if (kind_of(code, id))
        *TB_PUSH(t->arena, traits->items, traits->count) = (tb_rpg_effect){code, id, value};
}

static void add_listed_trait(tb_rpg_translation *t, tb_rpg_traits *traits, const tb_value *trait)
{
    int code = tb_rpg_integer(trait, "code"), id = tb_rpg_integer(trait, "dataId");
    double value = tb_rpg_number(trait, "value");
    const kind *of = kind_of(code, id);
    if (code == TB_RPG_TRAIT_ACTION_TIMES && value > 0)
        tb_rpg_add_trait(t, traits, value < 1 ? TB_RPG_LUCKY_MOVE : TB_RPG_SURE_MOVES, 0, fmin(value, 1));
    if (code == TB_RPG_TRAIT_ATTACK_SPEED || code == TB_RPG_TRAIT_ATTACK_TIMES || code == TB_RPG_TRAIT_ACTION_TIMES)
        tb_rpg_add_trait(t, traits, code, 0, value);
    else if (code == TB_RPG_TRAIT_ATTACK_SKILL)
        tb_rpg_add_trait(t, traits, code, 0, tb_rpg_is_mz(t) ? id : 0);
    else if (of && code <= TB_RPG_TRAIT_FLAG)
        tb_rpg_add_trait(t, traits, code, id, of->joins == ANY ? 1 : value);
    if (code == TB_RPG_TRAIT_ATTACK_SKILL)
        tb_rpg_add_trait(t, traits, TB_RPG_TRAIT_NAMED_ATTACK_SKILL, id, 1);
    if (code == TB_RPG_TRAIT_ATTACK_STATE)
        tb_rpg_add_trait(t, traits, TB_RPG_TRAIT_ATTACK_STATE_ROLLS, id, 1);
}

void tb_rpg_add_traits_of(tb_rpg_translation *t, tb_rpg_traits *traits, const tb_value *row)
{
    const tb_value *listed = tb_rpg_list(row, "traits");
    for (int i = 0; i < listed->count; i++)
        add_listed_trait(t, traits, listed->items[i]);
}

bool tb_rpg_row_has_trait(const tb_value *row, int code, int id)
{
    const tb_value *listed = tb_rpg_list(row, "traits");
    for (int i = 0; i < listed->count; i++)
        if (tb_rpg_integer(listed->items[i], "code") == code && tb_rpg_integer(listed->items[i], "dataId") == id)
            return true;
    return false;
}

static int by_code_and_id(const void *left, const void *right)
{
    const tb_rpg_effect *x = left, *y = right;
    return x->code != y->code ? x->code - y->code : (x->id > y->id) - (x->id < y->id);
}

static int by_effect_then_place(const void *left, const void *right)
{
    const tb_rpg_effect *x = *(const tb_rpg_effect *const *)left, *y = *(const tb_rpg_effect *const *)right;
    int order = by_code_and_id(x, y);
    return order ? order : (x > y) - (x < y);
}

// Like traits are joined in the order listed, so that rounding errors are the engine's.
static tb_rpg_traits joined(tb_rpg_translation *t, tb_rpg_traits traits)
{
    const tb_rpg_effect **order = TB_ARRAY(t->arena, const tb_rpg_effect *, traits.count + 1);
    for (int i = 0; i < traits.count; i++)
        order[i] = &traits.items[i];
    qsort((void *)order, (size_t)traits.count, sizeof *order, by_effect_then_place);
    tb_rpg_traits result = {TB_ARRAY(t->arena, tb_rpg_effect, traits.count + 1), 0};
    for (int i = 0; i < traits.count;) {
        tb_rpg_effect sum = *order[i];
        const kind *of = kind_of(sum.code, sum.id);
        for (i++; i < traits.count && !by_code_and_id(&sum, order[i]); i++)
            sum.value = of->joins == PRODUCT ? sum.value * order[i]->value
                        : of->joins == SUM   ? sum.value + order[i]->value
                                             : fmax(sum.value, order[i]->value);
        if (sum.value != neutral(of))
            result.items[result.count++] = sum;
    }
    return result;
}

// A unit's chances of another action are numbered from 1, and each of a state's has a later number to itself.
static void number_lucky_moves(tb_rpg_database *database, tb_rpg_traits traits, bool is_state)
{
    int number = is_state ? database->lucky_moves : 0;
    for (int i = 0; i < traits.count; i++)
        if (traits.items[i].code == TB_RPG_LUCKY_MOVE)
            traits.items[i].id = ++number;
    database->lucky_moves = number > database->lucky_moves ? number : database->lucky_moves;
}

void tb_rpg_index_traits(tb_rpg_translation *t)
{
    tb_rpg_database *database = t->database;
    tb_rpg_traits all = {0};
    for (const tb_rpg_table *table = holders; table < holders + TB_COUNT(holders); table++) {
        for (int id = 1; id < t->project->tables[*table]->count; id++) {
            tb_rpg_traits *traits = &database->sheets[*table][id].traits;
            const tb_value *row = tb_rpg_row(t->project, *table, id);
            if (*table == TB_RPG_ENEMIES) {
                tb_rpg_add_traits_of(t, traits, row);
                tb_rpg_add_trait(t, traits, TB_RPG_ENEMY_ID, 0, id);
            } else if (*table == TB_RPG_STATES && id != TB_RPG_DEATH) {
                tb_rpg_add_traits_of(t, traits, row);
                tb_rpg_add_trait(t, traits, TB_RPG_RESTRICTION, 0, fmax(0, tb_rpg_integer(row, "restriction")));
            }
            number_lucky_moves(database, *traits, *table == TB_RPG_STATES);
            *traits = joined(t, *traits);
            for (int i = 0; i < traits->count; i++)
                tb_rpg_add_trait(t, &all, traits->items[i].code, traits->items[i].id, 2); // neutral for no kind
        }
    }
    database->all_traits = joined(t, all);
}

static const tb_rpg_effect *find(tb_rpg_traits traits, int code, int id)
{
    tb_rpg_effect key = {code, id, 0};
    return traits.count ? bsearch(&key, traits.items, (size_t)traits.count, sizeof key, by_code_and_id) : NULL;
}

bool tb_rpg_has_trait(const tb_rpg_translation *t, int code, int id)
{
    return find(t->database->all_traits, code, id) != NULL;
}

const char *tb_rpg_trait(tb_rpg_translation *t, const char *u, tb_rpg_trait_code code, int id)
{
    if (!tb_rpg_has_trait(t, (int)code, id))
        return neutral(kind_of((int)code, 0)) ? "1" : "0";
    const char *stat = tb_rpg_code(t, "%s.%s", u, tb_rpg_trait_stat(t, (int)code, id));
    return code == TB_RPG_TRAIT_ATTACK_TIMES ? tb_rpg_code(t, "max(%s, 0)", stat) : stat;
}

tb_rpg_ids tb_rpg_trait_ids(tb_rpg_translation *t, tb_rpg_trait_code code)
{
    tb_rpg_traits all = t->database->all_traits;
    tb_rpg_ids ids = {0};
    for (int i = 0; i < all.count; i++)
        if (all.items[i].code == (int)code)
            *TB_PUSH(t->arena, ids.items, ids.count) = all.items[i].id;
    return ids;
}

double tb_rpg_own_trait(tb_rpg_translation *t, tb_rpg_table table, int row, tb_rpg_trait_code code, int id)
{
    const tb_rpg_effect *own =
        tb_rpg_row(t->project, table, row) ? find(t->database->sheets[table][row].traits, (int)code, id) : NULL;
    return own ? own->value : neutral(kind_of((int)code, 0));
}

static const char *modifier(const tb_rpg_translation *t, const char *stat, tb_rpg_effect trait)
{
    joining joins = kind_of(trait.code, trait.id)->joins;
    const char *size = tb_rpg_numeral(t, joins == SUM ? fabs(trait.value) : trait.value);
    if (joins == ANY)
        return "1";
    if (joins == HIGHEST)
        return tb_rpg_code(t, "max(a.%s, %s)", stat, size);
    return tb_rpg_code(t, "a.%s %s %s", stat, joins == PRODUCT ? "*" : trait.value < 0 ? "-" : "+", size);
}

static void write_traits(tb_rpg_translation *t, const tb_rpg_sheet *sheet, bool is_state)
{
    tb_value *modify = tb_object(t->arena);
    for (int i = 0; i < sheet->traits.count; i++) {
        tb_rpg_effect trait = sheet->traits.items[i];
        const char *stat = tb_rpg_trait_stat(t, trait.code, trait.id);
        if (!tb_rpg_is_stat_mentioned(t, stat))
            continue;
        if (is_state)
            tb_rpg_put_text(t, modify, stat, modifier(t, stat, trait));
        else
            tb_rpg_put_number(t, sheet->entry, stat, trait.value);
    }
    if (modify->count)
        tb_put(t->arena, sheet->entry, "modify", modify);
}

void tb_rpg_finish_traits(tb_rpg_translation *t)
{
    tb_rpg_database *database = t->database;
    for (int i = 0; i < database->all_traits.count; i++) {
        tb_rpg_effect trait = database->all_traits.items[i];
        const char *stat = tb_rpg_trait_stat(t, trait.code, trait.id);
        if (tb_rpg_is_stat_mentioned(t, stat))
            tb_rpg_put_number(t, database->defaults, stat, neutral(kind_of(trait.code, trait.id)));
    }
    for (const tb_rpg_table *table = holders; table < holders + TB_COUNT(holders); table++)
        for (int id = 1; id < t->project->tables[*table]->count; id++)
            if (database->sheets[*table][id].entry)
                write_traits(t, &database->sheets[*table][id], *table == TB_RPG_STATES);
}
