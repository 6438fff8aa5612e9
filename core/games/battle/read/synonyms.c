#include "games/battle/read/synonyms.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

// Bare names, each between spaces. Magical defence and resistances are left out: a fight without spells rightly
// ignores them.
static const struct {
    const char *key, *names;
} synonyms[] = {
    {"hp", // not a message
     " hp health hitpoints healthpoints basehp life ヒットポイント 体力 たいりょく 血量 生命 生命值 체력 생명력 pv vie"
     " pointsdevie lp leben lebenspunkte vida salud puntosdevida "},
    {"max_hp", // not a message
     " maxhp hpmax mhp maximumhp maxhealth healthmax maxhitpoints maxlife 最大hp hp最大 hp上限 最大体力 さいだいhp"
     " 最大生命 最大生命值 최대hp 최대체력 pvmax maxlp vidamáxima "},
    {"atk", // not a message
     " atk att attack attackpower attackdamage baseatk baseattack damage dmg 攻撃 攻撃力 こうげき こうげきりょく 攻击"
     " 攻击力 攻擊 攻擊力 공격 공격력 attaque atq dégâts degats angriff angriffskraft schaden ataque daño "},
    {"def", // not a message
     " def df dfn defense defence defensepower defencepower basedef basedefense basedefence pdef physdef phydef"
     " physicaldef physicaldefense physicaldefence armor armour ac armorclass armourclass damagereduction"
     " 防御 防御力 守備 守備力 物理防御 物理防御力 物防 装甲 ぼうぎょ しゅび ぼうぎょりょく しゅびりょく みのまもり"
     " 身の守り ディフェンス アーマー 防禦 防禦力 防御值 护甲 護甲 护甲值 방어 방어력 물리방어 물리방어력 수비력"
     " défense déf armure verteidigung vert abwehr rüstung ruestung rustung panzerung defensa armadura "},
    {"acc", // not a message
     " acc accuracy hit hitrate hitchance chancetohit hitprobability 命中 命中率 めいちゅう めいちゅうりつ 명중 명중률"
     " 명중율 적중 적중률 précision precision genauigkeit trefferchance trefferquote präzision precisión puntería "
     "punteria "},
    {"crit", // not a message
     " crit cri critical critrate critchance criticalrate criticalchance criticalhit criticalhitrate"
     " criticalhitchance critprob 会心 会心率 かいしん クリティカル クリティカル率 クリ率 必殺率 暴击 暴击率 暴擊 "
     "暴擊率"
     " 爆击率 爆擊率 크리티컬확률 치명타 치명타율 치명타확률 크리티컬 critique tauxcritique tauxdecritique krit "
     "kritchance kritisch crítico"
     " critico kritrate kritischechance kritischetrefferchance chancecritique chancedecritique"
     " coupcritique probcrítico probcritico probabilidaddecrítico probabilidaddecritico "},
    {"crit_mult", // not a message
     " critmult critmul critmulti critmultiplier criticalmult criticalmultiplier critdamage critdmg"
     " criticaldamage 会心倍率 会心ダメージ クリティカル倍率 クリティカルダメージ クリダメ 暴击伤害 暴击倍率 暴擊傷害"
     " 치명타피해 치명타배율 dégâtscritiques kritschaden dañocrítico "},
    {"variance", // not a message
     " variance var variation damagevariance dmgvariance spread damagespread 分散 分散度 ばらつき 乱数幅 振れ幅"
     " 浮动 분산 varianz streuung varianza "},
    {"statuses", // not a message
     " statuses status state states buff buffs debuff debuffs passive passives condition conditions effect"
     " effects statuseffect statuseffects 状態 状態異常 ステート "},
    {"target", // not a message
     " target targets targeting targetting targetselector selector aim focus ターゲット 対象 狙い "},
    {"policy", // not a message
     " policy policies action actions skill skills move moves use ai strategy tactic tactics behavior behaviour"
     " 行動 作戦 スキル "},
    {"count", // not a message
     " count copies quantity qty 体数 出現数 "},
    {"mistakes", // not a message
     " mistakes mistake mistakerate mistakechance errorrate "},
    {"reserve", // not a message
     " reserve reserved reserves isreserve 控え "},
};

const char *tb_bare_name(tb_arena *arena, const char *name)
{
    const char *plain = tb_plain_form(arena, name);
    char *bare = TB_ARRAY(arena, char, strlen(plain) + 1), *end = bare;
    for (; *plain; plain++)
        if (!strchr("_-.()%", *plain))
            *end++ = *plain;
    return bare;
}

const char *tb_usual_key(const char *bare)
{
    size_t length = strlen(bare);
    for (int i = 0; length && i < TB_COUNT(synonyms); i++)
        for (const char *at = strstr(synonyms[i].names, bare); at; at = strstr(at + 1, bare))
            if (at[-1] == ' ' && at[length] == ' ')
                return synonyms[i].key;
    return NULL;
}
