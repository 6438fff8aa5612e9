#include "sheet/headings.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sheet/row.h"

enum { SHORTEST_MENTION = 4 }; // in bytes: "att" and "vie" are in too many words

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// As tb_fold_heading leaves them, the surest first. 体力 is HP in Japanese, but stamina beside the Chinese words for
// HP.
static const char *const *const spellings[TB_USUAL_STATS] = {
    WORDS("name", "名前", "なまえ", "名称", "enemyname", "monstername", "unitname", "charactername", "displayname",
          "敵名", "モンスター名", "キャラクター名", "キャラ名", "ユニット名", "enemy", "monster", "unit", "character",
          "敵", "モンスター", "キャラクター", "名字", "名稱", "姓名", "怪物名称", "怪物名稱", "怪物名", "角色名",
          "敌人名称", "이름", "명칭", "몬스터이름", "몬스터명", "캐릭터명", "nom", "nombre", "bezeichnung", "怪物",
          "敌人", "敵人", "角色", "몬스터", "캐릭터", "monstre", "ennemi", "personnage", "gegner", "einheit",
          "monstruo", "enemigo", "personaje", "key"),
    WORDS("id", "编号", "編號", "아이디"),
    WORDS("hp", "maxhp", "hpmax", "mhp", "最大hp", "さいだいhp", "maxhealth", "healthmax", "maxhitpoints", "basehp",
          "hpbase", "hitpoints", "hitpoint", "health", "healthpoints", "basehealth", "ヒットポイント", "生命值", "血量",
          "生命", "最大生命值", "最大生命", "最大血量", "生命上限", "血量上限", "气血", "氣血", "体力", "たいりょく",
          "life", "體力", "最大体力", "生命力", "체력", "최대체력", "최대hp", "생명력", "pv", "pvmax", "maxpv",
          "pointsdevie", "vie", "santé", "sante", "lebenspunkte", "trefferpunkte", "leben", "gesundheit", "lp", "kp",
          "puntosdevida", "puntosdegolpe", "vida", "vidamáxima", "vidamaxima", "vidamax", "salud"),
    WORDS("atk", "attack", "攻撃力", "攻撃", "こうげき", "こうげきりょく", "attackpower", "baseatk", "baseattack",
          "att", "攻击力", "攻击", "攻擊力", "攻擊", "공격력", "공격", "attaque", "atq", "angriff", "angriffskraft",
          "angriffswert", "ataque", "attackdamage", "damage", "dmg", "伤害", "傷害", "데미지", "대미지", "피해량",
          "dégâts", "dégats", "degats", "schaden", "daño", "dano"),
    WORDS("def", "defense", "defence", "防御力", "守備力", "防御", "守備", "ぼうぎょ", "しゅび", "ぼうぎょりょく",
          "しゅびりょく", "basedef", "basedefense", "basedefence", "防禦力", "防禦", "방어력", "방어", "défense", "déf",
          "verteidigung", "abwehr", "defensa"),
    WORDS("acc", "accuracy", "命中率", "命中", "めいちゅう", "めいちゅうりつ", "hitrate", "hitchance", "명중률",
          "명중율", "적중률", "명중", "précision", "precision", "trefferchance", "trefferquote", "genauigkeit",
          "precisión", "puntería", "punteria", "hit"),
    WORDS("crit", "critrate", "critchance", "criticalrate", "criticalchance", "criticalhitrate", "criticalhitchance",
          "critical", "会心率", "クリティカル率", "クリ率", "必殺率", "会心", "クリティカル", "かいしん", "cri",
          "暴击率", "暴擊率", "爆击率", "爆擊率", "暴击", "暴擊", "치명타확률", "치명타율", "크리티컬확률", "치명타",
          "크리티컬", "tauxcritique", "tauxdecritique", "chancedecritique", "chancecritique", "coupcritique",
          "critique", "kritchance", "kritischechance", "kritischetrefferchance", "kritrate", "krit",
          "probabilidaddecrítico", "probabilidaddecritico", "probcrítico", "probcritico", "crítico", "critico"),
};

// The first of the words that the text holds, or NULL.
static const char *word_in(const char *text, const char *const *words)
{
    while (*words && !strstr(text, *words))
        words++;
    return *words;
}

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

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
static tb_heading read_whole_heading(const char *header)
{
    tb_folded folded = tb_fold_heading(header);
    tb_heading heading = {TB_OTHER_STAT,
                          .says_maximum = word_in(folded.text, WORDS("max", "máx", "最大", "上限", "최대"))};
    heading.says_rate =
        word_in(folded.text, WORDS("rate", "chance", "率", "りつ", "률", "율", "taux", "quote", "prob"));
    heading.says_percent =
        drop_ending(folded.text, "%") || drop_ending(folded.text, "percent") || drop_ending(folded.text, "pct");
    for (tb_usual_stat stat = 0; stat < TB_USUAL_STATS; stat++) {
        for (int rank = 0; spellings[stat][rank] && (!heading.says_percent || tb_is_chance_stat(stat)); rank++) {
            if (*folded.text == *spellings[stat][rank] && strcmp(folded.text, spellings[stat][rank]) == 0) {
                heading.stat = stat;
                heading.rank = rank;
                return heading;
            }
        }
    }
    return heading;
}

// A header may have a second part that adds nothing: "体力 (HP)", or "hp:int".
tb_heading tb_read_heading(const char *header)
{
    tb_heading whole = read_whole_heading(header);
    const char *rest = strstr(header, "（") ? strstr(header, "（") : strpbrk(header, "(:|\n");
    if (whole.stat != TB_OTHER_STAT || !rest || rest - header > TB_LONGEST_HEADING)
        return whole;
    char start[TB_LONGEST_HEADING + 1] = "";
    memcpy(start, header, (size_t)(rest - header));
    tb_heading first = read_whole_heading(start);
    tb_folded second = tb_fold_heading(rest);
    bool is_type = tb_names_number_type(second.text) || strcmp(second.text, "string") == 0;
    return is_type || read_whole_heading(rest).stat == first.stat ? first : whole;
}

bool tb_mentions_stat(const char *caption, tb_usual_stat stat)
{
    tb_folded folded = tb_fold_heading(caption);
    for (const char *const *word = spellings[stat]; *word; word++)
        if ((strlen(*word) >= SHORTEST_MENTION || word == spellings[stat]) && strstr(folded.text, *word))
            return true;
    return tb_read_heading(caption).stat == stat;
}

bool tb_heads_least_hp(const char *header)
{
    tb_folded folded = tb_fold_heading(header);
    const char *word = word_in(folded.text, WORDS("minimum", "minimale", "minima", "mínima", "min", "mín", "lowest",
                                                  "low", "最小", "最低", "下限", "최소"));
    if (!word)
        return false;
    char *place = strstr(folded.text, word);
    memmove(place, place + strlen(word), strlen(place + strlen(word)) + 1);
    return is_among(folded.text, spellings[TB_USUAL_HP]);
}

bool tb_heads_armour_class(const char *header)
{
    return is_among(tb_fold_heading(header).text,
                    WORDS("ac", "armorclass", "armourclass", "thac0", "アーマークラス", "护甲等级", "ca",
                          "classedarmure", "rk", "rüstungsklasse", "clasedearmadura"));
}

// A size or a constraint may follow, as in uint16, int? and int#range=[1,99].
bool tb_names_number_type(const char *text)
{
    static const char *const types[] = {"int",   "integer", "uint",    "long",   "ulong",   "short", "ushort", "byte",
                                        "float", "double",  "decimal", "number", "numeric", "num",   "real",   "i32",
                                        "u32",   "i64",     "u64",     "f32",    "f64",     "整数",  "整型",   "整數",
                                        "数値",  "数值",    "数字",    "浮点",   "小数",    "정수",  "실수",   "숫자"};
    char start[16] = "";
    for (int i = 0; i < TB_COUNT(types); i++) {
        size_t length = strnlen(text, strlen(types[i]));
        memcpy(start, text, length);
        start[length] = '\0';
        if (tb_same_name(start, types[i]) && strchr("136?!#&([<:_", text[length]))
            return true;
    }
    return false;
}
