#include "sheet/headings.h"

#include <string.h>

#include "sheet/row.h"

enum { MOST_SPELLINGS = 28 };

// As tb_fold_heading leaves them, the surest first.
static const char *const spellings[TB_USUAL_STATS][MOST_SPELLINGS] = {
    {"name",     "名前",          "なまえ",       "名称",    "enemyname",    "monstername",
     "unitname", "charactername", "displayname",  "敵名",    "モンスター名", "キャラクター名",
     "キャラ名", "ユニット名",    "enemy",        "monster", "unit",         "character",
     "敵",       "モンスター",    "キャラクター", "key"},
    {"id"},
    {"hp",           "maxhp",        "hpmax",          "mhp",    "最大hp",     "さいだいhp", "maxhealth",
     "healthmax",    "maxhitpoints", "basehp",         "hpbase", "hitpoints",  "hitpoint",   "health",
     "healthpoints", "basehealth",   "ヒットポイント", "体力",   "たいりょく", "life"},
    {"atk", "attack", "攻撃力", "攻撃", "こうげき", "こうげきりょく", "attackpower", "baseatk", "baseattack", "att",
     "attackdamage", "damage", "dmg"},
    {"def", "defense", "defence", "防御力", "守備力", "防御", "守備", "ぼうぎょ", "しゅび", "ぼうぎょりょく",
     "しゅびりょく", "basedef", "basedefense", "basedefence"},
    {"acc", "accuracy", "命中率", "命中", "めいちゅう", "めいちゅうりつ", "hitrate", "hitchance", "hit"},
    {"crit", "critrate", "critchance", "criticalrate", "criticalchance", "criticalhitrate", "criticalhitchance",
     "critical", "会心率", "クリティカル率", "クリ率", "必殺率", "会心", "クリティカル", "かいしん", "cri"},
};

const char *tb_usual_stat_name(tb_usual_stat stat)
{
    return spellings[stat][0];
}

bool tb_is_chance_stat(tb_usual_stat stat)
{
    return stat == TB_USUAL_ACC || stat == TB_USUAL_CRIT;
}

static bool drop_ending(char *text, const char *ending)
{
    size_t length = strlen(text), size = strlen(ending);
    if (length <= size || strcmp(text + length - size, ending) != 0)
        return false;
    text[length - size] = '\0';
    return true;
}

// "Crit %" is the chance of a crit, but "ATK %" is a bonus and not the attack.
tb_heading tb_read_heading(const char *header)
{
    tb_folded folded = tb_fold_heading(header);
    tb_heading heading = {TB_OTHER_STAT, .says_maximum = strstr(folded.text, "max") || strstr(folded.text, "最大")};
    heading.says_percent =
        drop_ending(folded.text, "%") || drop_ending(folded.text, "percent") || drop_ending(folded.text, "pct");
    for (tb_usual_stat stat = 0; stat < TB_USUAL_STATS; stat++) {
        for (int rank = 0; spellings[stat][rank] && (!heading.says_percent || tb_is_chance_stat(stat)); rank++) {
            if (strcmp(folded.text, spellings[stat][rank]) == 0) {
                heading.stat = stat;
                heading.rank = rank;
                return heading;
            }
        }
    }
    return heading;
}
