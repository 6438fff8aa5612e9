// What a reader calls the stats that sheets and RPG Maker have.
import { defineWords, useWords } from "../i18n";

const words = defineWords<Record<string, string>>(
  { name: "Name", hp: "HP", atk: "Attack", def: "Defence", acc: "Accuracy", crit: "Critical rate", mp: "MP", mat: "Magic attack", mdf: "Magic defence", agi: "Agility", luk: "Luck" },
  { name: "名前", hp: "HP", atk: "攻撃力", def: "防御力", acc: "命中率", crit: "会心率", mp: "MP", mat: "魔法力", mdf: "魔法防御", agi: "敏捷性", luk: "運" },
);

export function useStatNames(): (stat: string) => string {
  const names = new Map(Object.entries(useWords(words)));
  return (stat) => names.get(stat) ?? stat;
}
