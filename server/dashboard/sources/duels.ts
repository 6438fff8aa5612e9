// A roster with no sheet of encounters becomes a whole game of duels: the player against each enemy in turn.
import { builtInDamage } from "../forms/damage";
import type { JsonObject } from "../study/json";
import { freeName } from "../tree";
import type { Block } from "./reading";
import type { Option } from "./source";

/** What the designer has said about the sheet, besides how to read it. */
export interface Choices {
  /** The player's row. With a sheet of encounters, it may name several. */
  hero?: string | undefined;
  /** Every stat that has been typed for the player, whether or not the present formula reads it. */
  typed?: Record<string, number> | undefined;
  damage?: string | undefined;
  /** Enemies with no accuracy, where others have one, never miss. */
  unerring?: boolean;
  /** Which `mostEnemies` of a longer roster, from 0. */
  part?: number;
  /** For the import of a sheet of encounters. */
  options?: Option[];
}

/** A whole game has up to 2,000 units, of which one is the player. */
export const mostEnemies = 1999;

const samplePlayer: Record<string, number> = { hp: 100, atk: 12, acc: 0.9, crit: 0.1 };

// Every unit has these without a column for them.
const builtIn = ["variance", "crit_mult", "max_hp"];

// A formula may compare text in the designer's own columns, but never in these.
const numeric = ["hp", "atk", "def", "acc", "crit", ...builtIn];

export interface Duels {
  /** Undefined while there is nobody to fight, or the damage formula is still to be chosen. */
  scenario: JsonObject | undefined;
  player: JsonObject;
  /** The designer has neither typed a player nor chosen a row. */
  isSamplePlayer: boolean;
  /** Empty if the sheet has defence, and the designer has yet to say what it does. */
  damage: string;
  /** The stats that a player needs. */
  needed: string[];
  /** The sheet's numbers that play no part. */
  unused: string[];
  /** Enemies that cannot be played, for want of a stat or of a number in it. */
  incomplete: { name: string; stat: string }[];
  withoutAccuracy: string[];
  enemyCount: number;
  part: number;
}

function statsReadBy(damage: string): string[] {
  const named = [...damage.matchAll(/\b[ab](?:\.([\p{L}\p{N}_]+)|\[["']([^"']+)["']\])/gu)].map(([, plain, quoted]) => (plain ?? quoted ?? "").toLowerCase());
  return [...new Set(["hp", ...named.filter((stat) => stat !== "name"), "acc", "max_hp"])];
}

// Only what the fight reads is sent. A column that happens to be called `count` or `target` would otherwise change the battle.
function narrowed(unit: Block, stats: string[]): JsonObject {
  return Object.fromEntries(Object.entries(unit).map(([stat, value]) => [stat.toLowerCase(), value] as const).filter(([stat]) => stats.includes(stat)));
}

export function duelsOf(roster: Block[], { hero, typed, damage: chosen, unerring = false, part: wanted = 0 }: Choices): Duels {
  const has = (stat: string) => roster.some((unit) => unit[stat]);
  const damage = chosen ?? (has("def") ? "" : builtInDamage);
  const read = statsReadBy(damage || builtInDamage);
  const needed = read.filter((stat) => !builtIn.includes(stat));
  const row = roster.find(({ name }) => name === hero);
  const others = roster.filter((unit) => unit !== row);
  // A new copy of the sheet may be shorter.
  const part = wanted * mostEnemies < others.length ? wanted : 0;
  const inPart = others.slice(part * mostEnemies, (part + 1) * mostEnemies);
  const units = inPart.map((unit) => ({ name: unit.name, stats: narrowed(unit, read) }));
  const lacking = ({ stats }: (typeof units)[number]) =>
    numeric.find((stat) => typeof stats[stat] === "string") ?? needed.find((stat) => stat !== "acc" && stat !== "crit" && !(stat in stats));
  const complete = units.filter((unit) => !lacking(unit));
  const withoutAccuracy = has("acc") ? complete.filter(({ stats }) => !("acc" in stats)) : [];
  const enemies = unerring || withoutAccuracy.length === 0 ? complete : complete.filter(({ stats }) => "acc" in stats);
  const blank = (stat: string) => (row ? Number(stat === "acc") : (typed?.[stat] ?? samplePlayer[stat] ?? 0));
  const player = { ...Object.fromEntries(needed.map((stat) => [stat, blank(stat)])), ...(row && narrowed(row, read)) };
  const playerName = row?.name ?? freeName("Player", roster.map(({ name }) => name.replace(/^player/i, "Player")));
  const numbers = inPart.flatMap((unit) => Object.keys(unit).filter((stat) => typeof unit[stat] === "number"));
  const scenario = {
    units: Object.fromEntries([[playerName, player], ...enemies.map(({ name, stats }) => [name, stats] as const)]),
    player: playerName,
    ...(damage !== builtInDamage && { actions: { attack: { damage } } }),
    encounters: enemies.map(({ name }) => ({ id: name, enemy: name })),
  };
  return {
    scenario: damage && enemies.length > 0 ? scenario : undefined,
    player,
    isSamplePlayer: !row && typed === undefined,
    damage,
    needed,
    unused: [...new Set(numbers)].filter((stat) => stat !== "id" && !read.includes(stat.toLowerCase())),
    incomplete: units.flatMap((unit) => (lacking(unit) ? [{ name: unit.name, stat: lacking(unit) ?? "" }] : [])),
    withoutAccuracy: withoutAccuracy.map(({ name }) => name),
    enemyCount: others.length,
    part,
  };
}
