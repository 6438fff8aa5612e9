// The usual ways to work out damage, as a choice beside the formula.
import { defineWords, useWords } from "../i18n";
import { Select } from "../widgets/controls";

const words = defineWords(
  { label: "Damage rule", choose: "Choose…", own: "My own formula", plain: "Attack", subtract: "Attack − Defence", ratio: "Attack × 100 / (100 + Defence)" },
  { label: "ダメージの方式", choose: "選択…", own: "独自の計算式", plain: "攻撃力", subtract: "攻撃力 − 防御力", ratio: "攻撃力 × 100 / (100 + 防御力)" },
);

const luck = "uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";

export const builtInDamage = `a.atk * ${luck}`;

export function defended(defence: string): string {
  return `max(1, a.atk - ${defence}) * ${luck}`;
}

export function DamageRule({ formula, onChange }: { formula: string; onChange: (formula: string) => void }) {
  const say = useWords(words);
  const rules = [[builtInDamage, say.plain], [defended("b.def"), say.subtract], [`a.atk * 100 / (100 + b.def) * ${luck}`, say.ratio]] as const;
  const isOwn = !rules.some(([each]) => each === formula);
  return <Select label={say.label} value={formula} onChange={onChange} options={isOwn ? [...rules, [formula, formula ? say.own : say.choose]] : rules} />;
}
