// From a roster and a few choices to the requests that play it.
import { defineWords, useWords } from "../../i18n";
import { useRoute } from "../../router";
import type { Block } from "./reading";

const words = defineWords<Record<string, string>>(
  { name: "Name", hp: "HP", atk: "Attack", def: "Defence", acc: "Accuracy", crit: "Critical rate" },
  { name: "名前", hp: "HP", atk: "攻撃力", def: "防御力", acc: "命中率", crit: "会心率" },
);

export function useStatNames(): (stat: string) => string {
  const names = new Map(Object.entries(useWords(words)));
  return (stat) => names.get(stat) ?? stat;
}

/** The most that `matchups` takes. */
export const mostEnemies = 1000;

const luck = "uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";

export const damageRules = {
  plain: `a.atk * ${luck}`,
  subtract: `max(1, a.atk - b.def) * ${luck}`,
  ratio: `a.atk * 100 / (100 + b.def) * ${luck}`,
};

const samplePlayer: Record<string, number> = { hp: 100, atk: 12, acc: 0.9, crit: 0.1 };

// Every unit has these without a column for them.
const builtIn = ["variance", "crit_mult", "max_hp"];

// A formula may compare text in the designer's own columns, but never in these.
const numeric = ["hp", "atk", "def", "acc", "crit", ...builtIn];

export interface Fight {
  player: Block;
  /** The designer has neither typed a player nor chosen a row. */
  isSamplePlayer: boolean;
  enemies: Block[];
  damage: string;
  /** The sheet has defence, and the designer has yet to say what it does. Nothing is played until then. */
  awaitsDamage: boolean;
  /** The stats that a player needs. */
  needed: string[];
  /** The sheet's numbers that play no part. */
  unused: string[];
  /** Enemies that cannot be played, for want of a stat or of a number in it. */
  incomplete: { name: string; stat: string }[];
  /** Those with no accuracy where others have one. They are played only if the designer says that they never miss. */
  withoutAccuracy: string[];
  beyondLimit: number;
  rules: object;
}

function statsReadBy(damage: string): string[] {
  const named = [...damage.matchAll(/\b[ab]\.([\p{L}\p{N}_]+)/gu)].map(([, stat = ""]) => stat.toLowerCase());
  return [...new Set(["hp", ...named.filter((stat) => stat !== "name"), "acc"])];
}

// Only what the fight reads is sent. A column that happens to be called `count` or `target` would otherwise change the battle.
function narrowed(unit: Block, stats: string[]): Block {
  const entries = Object.entries(unit).map(([stat, value]) => [stat.toLowerCase(), value] as const);
  return { ...Object.fromEntries(entries.filter(([stat]) => stats.includes(stat))), name: unit.name } as Block;
}

function typedPlayer(typed: Record<string, number>, needed: string[], name: string, roster: Block[]): Block {
  const names = new Set(roster.map((unit) => unit.name.toLowerCase()));
  while (names.has(name.toLowerCase())) name += "*";
  return { ...Object.fromEntries(needed.map((stat) => [stat, typed[stat] ?? samplePlayer[stat] ?? 0])), name } as Block;
}

export function useFight(roster: Block[]): Fight {
  const { hero, player: typed, damage: chosen, unerring } = useRoute().params;
  const damage = chosen ?? damageRules.plain;
  const has = (stat: string) => roster.slice(0, mostEnemies + 1).some((unit) => narrowed(unit, [stat])[stat]);
  const awaitsDamage = chosen === undefined && has("def");
  const read = statsReadBy(damage);
  const needed = read.filter((stat) => !builtIn.includes(stat));
  const row = roster.find(({ name }) => name === hero);
  const others = roster.filter((unit) => unit !== row);
  const units = others.slice(0, mostEnemies).map((unit) => narrowed(unit, read));
  const lacking = (unit: Block) => numeric.find((stat) => typeof unit[stat] === "string") ?? needed.find((stat) => stat !== "acc" && stat !== "crit" && !(stat in unit));
  const complete = units.filter((unit) => !lacking(unit));
  const withoutAccuracy = has("acc") ? complete.filter((unit) => !("acc" in unit)) : [];
  const played = unerring || withoutAccuracy.length === 0 ? complete : complete.filter((unit) => "acc" in unit);
  const enemies = awaitsDamage ? [] : played;
  const numbers = others.slice(0, mostEnemies).flatMap((unit) => Object.keys(unit).filter((stat) => typeof unit[stat] === "number"));
  return {
    player: row ? narrowed(row, read) : typedPlayer(JSON.parse(typed ?? "{}") as Record<string, number>, needed, "Player", units),
    isSamplePlayer: !row && typed === undefined,
    enemies,
    damage,
    awaitsDamage,
    needed,
    unused: [...new Set(numbers)].filter((stat) => stat !== "id" && !read.includes(stat.toLowerCase())),
    incomplete: units.flatMap((unit) => (lacking(unit) ? [{ name: unit.name, stat: lacking(unit) ?? "" }] : [])),
    withoutAccuracy: withoutAccuracy.map(({ name }) => name),
    beyondLimit: others.length - units.length,
    rules: damage === damageRules.plain ? {} : { actions: { attack: { damage } } },
  };
}

export function matchupsCall({ rules }: Fight, roster: Block[], against: Block[]) {
  return { path: "/v1/matchups", body: { scenario: rules, roster, against } };
}

export interface Goal {
  stat: string;
  /** In percent, as typed. */
  target: number;
}

export function useGoal(): Goal {
  const { stat = "hp", target = "70" } = useRoute().params;
  return { stat, target: Number(target) };
}

/** Named cases, so that each value is published as `NAME.STAT`, which is what export looks for. */
export function tuneRequest({ rules, player }: Fight, enemies: Block[], { stat, target }: Goal, sheet: string) {
  return {
    scenario: { ...rules, player, enemy: enemies[0] },
    target: Number((target / 100).toPrecision(12)),
    vary: `enemy.${stat}`,
    for_each: { name: "unit", cases: enemies.map((enemy) => ({ name: enemy.name, set: { enemy } })) },
    labels: { sheet },
  };
}
