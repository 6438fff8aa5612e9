// Step 2: who the player is, how damage works, and how each fight goes today.
import { useAnswer, type Warning } from "../../api";
import { decimal, percent } from "../../format";
import { defineWords, useWords } from "../../i18n";
import { setParams, useParam } from "../../router";
import { NumberField, Select, TextField } from "../../widgets/controls";
import { Card } from "../../widgets/layout";
import { Answered, MethodBadge, Notice, Warnings, type Method } from "../../widgets/status";
import { Check } from "../parts";
import { damageRules, matchupsCall, mostEnemies, useStatNames, type Fight } from "./fight";
import type { Block } from "./reading";

const words = defineWords(
  {
    player: "The player", who: "Stats from", typed: "Typed here", damage: "Damage", formula: "Formula (a attacks b)", own: "My own formula",
    rules: { plain: "Attack", subtract: "Attack − Defence", ratio: "Attack × 100 / (100 + Defence)" },
    assumed: "One against one, and the player strikes first. Accuracy and critical rate are fractions: 0.9 is 90%.",
    matrix: "Matchups", caption: "The chance that the row beats the column, striking first.", loses: "Row loses", wins: "Row wins",
    sample: "The player’s stats are only a sample. Enter your own under “The player”, since every figure depends on them.",
    first: (count: number) => `The first ${count} enemies are shown. The next step has them all.`,
    unused: (stats: string) => `These columns play no part in the fight: ${stats}. If they should, change “Damage”.`,
    incomplete: (count: number, names: string) => `Left out, because a stat is blank or not a number (${count}): ${names}`,
    unerring: (count: number, names: string) => `Left out, unless ticked to play them as never missing, because they have no accuracy (${count}): ${names}`,
    choose: "Choose…", defence: "This sheet has defence. Choose under “Damage” what it does, since every figure depends on that.",
    beyond: (count: string) => `Only the first ${decimal(mostEnemies)} enemies are played. Split the sheet to reach the other ${count}.`,
  },
  {
    player: "プレイヤー", who: "ステータス", typed: "ここで入力", damage: "ダメージ", formula: "計算式（a が b を攻撃）", own: "独自の計算式",
    rules: { plain: "攻撃力", subtract: "攻撃力 − 防御力", ratio: "攻撃力 × 100 / (100 + 防御力)" },
    assumed: "1 対 1 で、プレイヤーが先攻です。命中率と会心率は小数で、0.9 が 90% です。",
    matrix: "対戦表", caption: "行のユニットが先攻で、列のユニットに勝つ確率です。", loses: "行が負ける", wins: "行が勝つ",
    sample: "プレイヤーのステータスはサンプルのままです。すべての結果に影響するため、「プレイヤー」に実際の値を入力してください。",
    first: (count) => `先頭の ${count} 体を表示しています。次の手順ではすべて扱います。`,
    unused: (stats) => `次の列は戦闘に影響しません：${stats}。反映するには「ダメージ」を変更してください。`,
    incomplete: (count, names) => `ステータスが空欄、または数値でないため除外（${count} 体）：${names}`,
    unerring: (count, names) => `命中率がないため除外。チェックを入れると必中として計算します（${count} 体）：${names}`,
    choose: "選択…", defence: "このシートには防御力があります。すべての結果に影響するため、「ダメージ」でその働きを選んでください。",
    beyond: (count) => `対象は先頭の ${decimal(mostEnemies)} 体です。残りの ${count} 体はシートを分けて扱ってください。`,
  },
);

const mostInMatrix = 20;
const mostNamed = 8;

export interface MatchupsAnswer {
  names: string[];
  against: string[];
  win_rate: number[][];
  method: Method;
  trials?: number;
  intervals?: { win_rate: [number, number][][] };
  warnings: Warning[];
}

export function matrixCall(fight: Fight) {
  const shown = fight.enemies.slice(0, mostInMatrix);
  return matchupsCall(fight, [fight.player, ...shown], shown);
}

/** What the figures leave out, wherever they are shown. */
export function Omissions({ fight: { isSamplePlayer, unused, incomplete, withoutAccuracy, beyondLimit } }: { fight: Fight }) {
  const say = useWords(words);
  const statName = useStatNames();
  const [unerring, setUnerring] = useParam("unerring");
  const some = (names: string[]) => names.slice(0, mostNamed).join(", ") + (names.length > mostNamed ? "…" : "");
  if (!isSamplePlayer && unused.length + incomplete.length + withoutAccuracy.length + beyondLimit === 0) return null;
  return (
    <Notice tone="warn">
      {isSamplePlayer && <p>{say.sample}</p>}
      {unused.length > 0 && <p>{say.unused(unused.map(statName).join(", "))}</p>}
      {incomplete.length > 0 && <p>{say.incomplete(incomplete.length, some(incomplete.map(({ name, stat }) => `${name} (${statName(stat)})`)))}</p>}
      {withoutAccuracy.length > 0 && (
        <Check checked={unerring !== ""} onChange={(on) => setUnerring(on ? "1" : "")}>{say.unerring(withoutAccuracy.length, some(withoutAccuracy))}</Check>
      )}
      {beyondLimit > 0 && <p>{say.beyond(decimal(beyondLimit))}</p>}
    </Notice>
  );
}

function Player({ fight: { player, needed, damage, awaitsDamage }, roster }: { fight: Fight; roster: Block[] }) {
  const say = useWords(words);
  const statName = useStatNames();
  const [hero, setHero] = useParam("hero");
  const setDamage = (text: string) => setParams({ damage: text });
  const rules = Object.entries(damageRules).map(([rule, text]) => [text, say.rules[rule as keyof typeof damageRules]] as const);
  // Typing over a row's stat makes a player of one's own, and the row an enemy again.
  const type = (stat: string, value: number) => setParams({ hero: undefined, player: JSON.stringify({ ...player, name: undefined, [stat]: value }) });
  const formula = awaitsDamage ? "" : damage;
  const shown = (stat: string) => Number(player[stat] ?? (stat === "acc" ? 1 : 0));
  return (
    <Card title={say.player}>
      <div class="row fields">
        <Select label={say.who} value={hero === player.name ? hero : ""} onChange={setHero}
          options={[["", say.typed], ...roster.slice(0, mostEnemies).map(({ name }) => [name, name] as const)]} />
        {needed.map((stat) => <NumberField key={stat} label={statName(stat)} value={shown(stat)} onChange={(value) => type(stat, value)} />)}
      </div>
      <div class="row fields">
        <Select label={say.damage} value={formula} onChange={setDamage}
          options={rules.some(([each]) => each === formula) ? rules : [...rules, [formula, awaitsDamage ? say.choose : say.own]]} />
        <div class="grow formula"><TextField label={say.formula} value={formula} onChange={setDamage} /></div>
      </div>
      <p class="muted">{say.assumed}</p>
    </Card>
  );
}

function Cell({ rate, interval }: { rate: number; interval: [number, number] | undefined }) {
  const shade = { "--side": rate < 0.5 ? "var(--contrast)" : "var(--accent)", "--strength": `${Math.abs(rate - 0.5) * 90}%` };
  return <td style={shade}>{percent(rate)}{interval && <small>{percent(interval[0])}–{percent(interval[1])}</small>}</td>;
}

function Matrix({ answer: { names, against, win_rate: rates, intervals } }: { answer: MatchupsAnswer }) {
  return (
    <div class="scroll" tabIndex={0}>
      <table class="matrix" aria-label={useWords(words).matrix}>
        <thead><tr><th />{against.map((name) => <th key={name} scope="col" title={name}>{name}</th>)}</tr></thead>
        <tbody>
          {names.map((name, row) => (
            <tr key={name}>
              <th scope="row" title={name}>{name}</th>
              {rates[row]?.map((rate, column) => <Cell key={column} rate={rate} interval={intervals?.win_rate[row]?.[column]} />)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Matchups({ fight, roster }: { fight: Fight; roster: Block[] }) {
  const say = useWords(words);
  const answer = useAnswer<MatchupsAnswer>(fight.enemies.length > 0 ? matrixCall(fight) : null, 120);
  return (
    <>
      <Player fight={fight} roster={roster} />
      {fight.awaitsDamage ? <Notice tone="warn">{say.defence}</Notice> : <Omissions fight={fight} />}
      {fight.enemies.length > 0 && (
        <Answered answer={answer}>
          {(matchups) => (
            <Card title={say.matrix} aside={<><span class="scale">{say.loses}<i />{say.wins}</span><MethodBadge method={matchups.method} trials={matchups.trials} /></>}>
              <p class="muted">{say.caption} {fight.enemies.length > mostInMatrix && say.first(mostInMatrix)}</p>
              <Matrix answer={matchups} />
              <Warnings warnings={matchups.warnings} />
            </Card>
          )}
        </Answered>
      )}
    </>
  );
}
