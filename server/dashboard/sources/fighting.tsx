// Who the player of a sheet is, whom they fight, and how damage works.
import type { ComponentChildren } from "preact";
import { decimal, firstFew } from "../format";
import { builtInDamage, DamageRule } from "../forms/damage";
import { FormulaField } from "../forms/formula";
import { defineWords, useWords } from "../i18n";
import { Check, NumberField, Select, TextField } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Notice } from "../widgets/status";
import { mostEnemies, type Choices, type Duels } from "./duels";
import type { Block } from "./reading";
import { useStatNames } from "./stat-names";

const words = defineWords(
  {
    player: "The player", who: "Stats from", typed: "Typed here", formula: "Damage formula", party: "Player or party", partyHint: "Hero, Mage", order: "Who acts first", orderHint: "the player",
    growth: (stat: string) => `${stat} gained a level`, assumed: "Each enemy is fought alone, and the player strikes first.",
    sample: "The player’s stats are only a sample. Enter your own, since every figure depends on them.",
    unused: (stats: string) => `These columns play no part in the fight: ${stats}. If they should, use them in the damage formula.`,
    incomplete: (count: number, names: string) => `Left out, because a stat is blank or not a number (${count}): ${names}`,
    unerring: (count: number, names: string) => `Left out, unless ticked to play them as never missing, because they have no accuracy (${count}): ${names}`,
    defence: "This sheet has defence. Choose a damage rule, since every figure depends on that.",
    part: "Enemies", parts: "A game holds up to 2,000 units, so this sheet is taken a part at a time. For the next part, open the sheet that you download from this one.",
  },
  {
    player: "プレイヤー", who: "ステータス", typed: "ここで入力", formula: "ダメージの計算式", party: "プレイヤーまたはパーティ", partyHint: "勇者, 魔法使い", order: "行動順", orderHint: "プレイヤーが先",
    growth: (stat) => `レベルごとの${stat}の増加`, assumed: "敵とは 1 体ずつ戦い、プレイヤーが先攻です。",
    sample: "プレイヤーのステータスはサンプルのままです。すべての結果に影響するため、実際の値を入力してください。",
    unused: (stats) => `次の列は戦闘に影響しません：${stats}。反映するには、ダメージの計算式で使ってください。`,
    incomplete: (count, names) => `ステータスが空欄、または数値でないため除外（${count} 体）：${names}`,
    unerring: (count, names) => `命中率がないため除外。チェックを入れると必中として計算します（${count} 体）：${names}`,
    defence: "このシートには防御力があります。すべての結果に影響するため、ダメージの方式を選んでください。",
    part: "対象の敵", parts: "1 つのゲームに入るユニットは 2,000 体までのため、このシートは分けて扱います。次の範囲には、この範囲でダウンロードしたシートを開いてください。",
  },
);

interface FightingProps {
  roster: Block[];
  choices: Choices;
  choose: (changes: Choices) => void;
  /** The way to add encounters, or to take them away. */
  aside: ComponentChildren;
}

function namesOf(roster: Block[]) {
  return { stats: [...new Set([...roster.slice(0, mostEnemies).flatMap(Object.keys), "variance", "crit_mult", "max_hp"])] };
}

function Damage({ formula, roster, choose }: { formula: string } & Pick<FightingProps, "roster" | "choose">) {
  const onChange = (damage: string) => choose({ damage });
  return <div class="row fields"><DamageRule formula={formula} onChange={onChange} /><FormulaField label={useWords(words).formula} value={formula} names={namesOf(roster)} onChange={onChange} /></div>;
}

function Omissions({ duels: { damage, isSamplePlayer, unused, incomplete, withoutAccuracy, enemyCount }, choices, choose }: { duels: Duels } & FightingProps) {
  const say = useWords(words);
  const statName = useStatNames();
  const lines = !damage ? [say.defence] : [
    isSamplePlayer && say.sample,
    unused.length > 0 && say.unused(unused.map(statName).join(", ")),
    incomplete.length > 0 && say.incomplete(incomplete.length, firstFew(incomplete.map(({ name, stat }) => `${name} (${statName(stat)})`))),
    withoutAccuracy.length > 0 && <Check checked={choices.unerring === true} onChange={(unerring) => choose({ unerring })}>{say.unerring(withoutAccuracy.length, firstFew(withoutAccuracy))}</Check>,
    enemyCount > mostEnemies && say.parts,
  ].filter(Boolean);
  return lines.length > 0 ? <Notice tone="warn">{lines.map((line, at) => <p key={at}>{line}</p>)}</Notice> : null;
}

export function DuelSettings(props: FightingProps & { duels: Duels }) {
  const say = useWords(words);
  const statName = useStatNames();
  const { roster, duels: { player, needed, damage, enemyCount, part }, choices: { hero = "", typed }, choose, aside } = props;
  const row = roster.find(({ name }) => name === hero);
  // Typing over a row's stat makes a player of one's own, with all of that row's numbers, and the row an enemy again.
  const start = Object.entries({ ...row, ...player }).flatMap(([stat, value]) => (typeof value === "number" ? [[stat.toLowerCase(), value] as const] : []));
  const type = (stat: string, value: number) => choose({ hero: undefined, typed: { ...typed, ...Object.fromEntries(start), [stat]: value } });
  const partName = (at: number) => `${decimal(at * mostEnemies + 1)} – ${decimal(Math.min(enemyCount, (at + 1) * mostEnemies))}`;
  const parts = Array.from({ length: Math.ceil(enemyCount / mostEnemies) }, (_, at) => [String(at), partName(at)] as const);
  return (
    <Card title={say.player}>
      <div class="row fields">
        <Select label={say.who} value={row ? hero : ""} onChange={(name) => choose({ hero: name })} options={[["", say.typed], ...roster.slice(0, mostEnemies + 1).map(({ name }) => [name, name] as const)]} />
        {needed.map((stat) => <NumberField key={stat} label={statName(stat)} value={Number(player[stat])} onChange={(value) => type(stat, value)} />)}
        {parts.length > 1 && <Select label={say.part} value={String(part)} options={parts} onChange={(next) => choose({ part: Number(next) })} />}
      </div>
      <Damage formula={damage} roster={roster} choose={choose} />
      <div class="row"><span class="muted">{say.assumed}</span>{aside}</div>
      <Omissions {...props} />
    </Card>
  );
}

/** With a sheet of encounters, the server makes the game, and these are the options of its import. */
export function GameSettings({ roster, choices: { hero = "", damage, options = [] }, choose, aside, children }: FightingProps & { children: ComponentChildren }) {
  const say = useWords(words);
  const statName = useStatNames();
  const bound = (name: string, prefix = "") => {
    const isIt = ([each, value]: [string, string]) => each === name && value.startsWith(prefix);
    return {
      value: options.find(isIt)?.[1].slice(prefix.length) ?? "",
      onChange: (text: string) => choose({ options: [...options.filter((option) => !isIt(option)), ...(text ? [[name, prefix + text] as [string, string]] : [])] }),
    };
  };
  const has = (stat: string) => roster.some((unit) => unit[stat]);
  return (
    <Card title={say.player}>
      <div class="row fields">
        <TextField label={say.party} value={hero} placeholder={say.partyHint} onChange={(names) => choose({ hero: names })} />
        {["hp", "atk", "def"].filter(has).map((stat) => <TextField key={stat} label={say.growth(statName(stat))} {...bound("growth", `${stat}:`)} />)}
      </div>
      <Damage formula={damage ?? (has("def") ? "" : builtInDamage)} roster={roster} choose={choose} />
      <div class="row fields"><FormulaField label={say.order} roles="own" placeholder={say.orderHint} names={namesOf(roster)} {...bound("order")} /></div>
      <div class="row">{aside}</div>
      {damage === undefined && has("def") ? <Notice tone="warn">{say.defence}</Notice> : children}
    </Card>
  );
}
