// The wording of the engine's methods differs from version to version, but the numbers in them do not, and those are
// what people edit. So a method counts as edited if the numbers in its body, in order, are not the usual ones.
#include "rpg_maker/engine_edits.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_NUMBERS = 6, USUAL_IN_BATTLE = 4, MOST_IN_BATTLE = 32, LONGEST_METHOD = 4000, MOST_DEFINITIONS = 100 };

typedef struct numbers {
    int count;
    double items[MOST_NUMBERS];
} numbers;

static const struct rule {
    const char *owner, *method;
    numbers usual;
    bool is_only_mv;
} rules[] = {
    {"Game_Action", "speed", .usual = {2, {5, 4}}},
    {"Game_Action", "itemHit", .usual = {2, {0.01, 0.01}}},
    {"Game_Action", "itemEva", .usual = {1, {0}}},
    {"Game_Action", "itemCri", .usual = {2, {1, 0}}},
    {"Game_Action", "makeDamageValue", .usual = {1, {0}}},
    {"Game_Action", "applyCritical", .usual = {1, {3}}},
    {"Game_Action", "applyVariance", .usual = {5, {100, 0, 1, 1, 0}}},
    {"Game_Action", "applyGuard", .usual = {3, {0, 2, 1}}},
    {"Game_Action", "lukEffectRate", .usual = {3, {1, 0.001, 0}}},
    {"Game_BattlerBase", "isMaxBuffAffected", .usual = {1, {2}}},
    {"Game_BattlerBase", "isMaxDebuffAffected", .usual = {1, {2}}},
    {"Game_BattlerBase", "paramBuffRate", .usual = {2, {0.25, 1}}},
    {"Game_BattlerBase", "paramMax", .usual = {5, {0, 999999, 1, 9999, 999}}, true},
    {"Game_BattlerBase", "maxTp", .usual = {1, {100}}},
    {"Game_BattlerBase", "isDying", .usual = {1, {4}}},
    {"Game_BattlerBase", "deathStateId", .usual = {1, {1}}},
    {"Game_BattlerBase", "attackSkillId", .usual = {1, {1}}, true},
    {"Game_BattlerBase", "guardSkillId", .usual = {1, {2}}},
    {"Game_Battler", "initTp", .usual = {1, {25}}},
    {"Game_Battler", "chargeTpByDamage", .usual = {1, {50}}},
    {"Game_Battler", "regenerateTp", .usual = {1, {100}}},
    {"Game_Battler", "maxSlipDamage", .usual = {2, {1, 0}}},
    {"Game_Battler", "initTpbChargeTime", .usual = {3, {1, 0.5, 0}}},
    {"Game_Battler", "tpbSpeed", .usual = {1, {1}}},
    {"Game_Battler", "tpbBaseSpeed", .usual = {2, {6, 1}}},
    {"Game_Actor", "paramMax", .usual = {2, {0, 9999}}, true},
    {"Game_Enemy", "selectAllActions", .usual = {2, {3, 0}}},
};

static bool is_of_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

static const char *after_comment(const char *at, const char *end)
{
    bool is_block = at[1] == '*';
    for (at += 2; at < end; at++)
        if (is_block ? at[-2] == '*' && at[-1] == '/' : *at == '\n')
            break;
    return at;
}

// From a function's start to the brace that closes it.
static numbers numbers_in(const char *at)
{
    numbers found = {0};
    const char *end = at + strnlen(at, LONGEST_METHOD);
    for (int depth = 0; at < end && !(*at == '}' && depth == 1);) {
        double number = 0;
        size_t digits = is_of_name(at[-1]) ? 0 : tb_scan_number(at, &number);
        if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            at = after_comment(at, end);
        } else if (digits) {
            if (found.count < MOST_NUMBERS)
                found.items[found.count++] = number;
            at += digits;
        } else {
            depth += (*at == '{') - (*at == '}');
            at++;
        }
    }
    return found;
}

// Of the last definition, which is the one that holds. False if there is none.
static bool read_method(const char *source, const char *owner, const char *method, numbers *found)
{
    char name[80];
    stpcpy(stpcpy(stpcpy(name, owner), ".prototype."), method);
    int count = 0;
    for (const char *at = source; at && count < MOST_DEFINITIONS && (at = strstr(at, name));) {
        bool begins_statement = at == source || strchr("\n\r;,}", at[-1]);
        at += strlen(name);
        at += strspn(at, " \t");
        if (begins_statement && at[0] == '=' && at[1] != '=') {
            *found = numbers_in(at);
            count++;
        }
    }
    return count > 0;
}

// 0 if the method does something other than give a number.
static int stated_size_of_party(const tb_rpg_project *project)
{
    numbers found;
    if (!read_method(project->objects_source, "Game_Party", "maxBattleMembers", &found))
        return USUAL_IN_BATTLE;
    if (found.count != 1 || found.items[0] < 1)
        return 0;
    return found.items[0] < MOST_IN_BATTLE ? (int)found.items[0] : MOST_IN_BATTLE;
}

int tb_rpg_most_in_battle(const tb_rpg_project *project)
{
    int size = stated_size_of_party(project);
    return size ? size : USUAL_IN_BATTLE;
}

static bool is_edited(const tb_rpg_translation *t, const struct rule *rule)
{
    numbers found;
    if ((rule->is_only_mv && tb_rpg_is_mz(t)) ||
        !read_method(t->project->objects_source, rule->owner, rule->method, &found))
        return false;
    bool differs = found.count != rule->usual.count;
    for (int i = 0; i < found.count; i++)
        differs |= found.items[i] != rule->usual.items[i];
    return differs;
}

const tb_value *tb_rpg_edited_rules(const tb_rpg_translation *t)
{
    tb_value *edited = tb_list(t->arena);
    for (const struct rule *rule = rules; rule < rules + TB_COUNT(rules); rule++)
        if (is_edited(t, rule))
            tb_append(t->arena, edited, tb_text(t->arena, tb_rpg_code(t, "%s.%s", rule->owner, rule->method)));
    if (!stated_size_of_party(t->project))
        tb_append(t->arena, edited, tb_text(t->arena, "Game_Party.maxBattleMembers"));
    return edited;
}
