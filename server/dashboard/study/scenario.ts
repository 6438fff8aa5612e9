// The numbers of a scenario that a designer can move, and sensible ranges to move them over.
import { useRef } from "preact/hooks";
import { encountersOf, enemyUnits, entryNames, playerUnits, setBy, type Encounter } from "../game/game";
import { objectAt, pathOf, valueAt } from "../tree";
import { tidy } from "../widgets/numbers";
import { isObject, namesOf, type Json, type JsonObject } from "./json";

export interface Stat {
  /** As the API takes it. */
  path: string;
  /** The keys and indexes that lead to it. */
  keys: string[];
  /** As a reader is shown it. */
  label: string;
  group: string;
  name: string;
  value: number;
  isEnemyHp?: boolean;
  /** What its stat block allows. */
  limits?: [least: number, most: number] | undefined;
}

const notStats = new Set(["version", "tables", "items", "rank_points", "scenes", "modes", "encounters"]);

function stepName(parent: Json[] | JsonObject, key: string): string {
  if (!Array.isArray(parent)) return key;
  const [name] = namesOf(parent[Number(key)]);
  const unique = name && !/^\d+$/.test(name) && parent.filter((member) => namesOf(member).includes(name)).length === 1;
  return unique ? name : key;
}

/** HP stays within a maximum that is written. If it is at that maximum, the server raises both. */
function limitsOf(stat: string | undefined, { hp, max_hp: most }: JsonObject): Stat["limits"] {
  if (typeof hp !== "number" || typeof most !== "number" || hp > most) return undefined;
  if (stat === "hp") return [1, hp === most ? Infinity : most];
  return stat === "max_hp" ? [hp, Infinity] : undefined;
}

function collect(value: Json | undefined, keys: string[], names: string[], block: JsonObject = {}): Stat[] {
  if (typeof value === "number") {
    const path = pathOf(names);
    const isEnemyHp = /^(enemy|waves)\.(.*\.)?hp$/.test(path);
    const group = names.slice(0, -1).join(" › ");
    return [{ path, keys, label: path, isEnemyHp, group, name: names.at(-1) ?? "", value, limits: limitsOf(keys.at(-1), block) }];
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value)
    .filter(([key]) => keys.length > 0 || !notStats.has(key))
    .flatMap(([key, member]) => collect(member, [...keys, key], [...names, stepName(value, key)], objectAt(value)));
}

/** Adventures and contests each have a lever of difficulty that is 0 unless written, so it is offered either way. */
function withLever(scenario: JsonObject): JsonObject {
  const { kind, player } = scenario;
  if (kind === "adventure") return { difficulty_shift: 0, ...scenario };
  if (kind === "contest" && isObject(player)) return { ...scenario, player: { mistakes: 0, ...player } };
  return scenario;
}

/** In a whole game, only what this encounter plays with and does not set for itself. */
function statsOfEncounter(scenario: JsonObject, encounter: Encounter): Stat[] {
  const [enemies, nameOf] = [enemyUnits(scenario, [encounter]), entryNames(scenario, "units")];
  const ofUnit = (unit: string) => collect(valueAt(scenario, ["units", unit]), ["units", unit], ["units", unit])
    .filter(({ keys }) => keys.length === 3)
    .map((stat) => ({ ...stat, group: nameOf(unit), label: `${nameOf(unit)} › ${stat.name}`, isEnemyHp: enemies.has(unit) && stat.name === "hp" }));
  const place = ["encounters", String(encountersOf(scenario).indexOf(encounter))];
  const ofSide = (side: string) => (side in encounter ? collect(encounter[side], [...place, side], [side]) : side === "player" ? collect(scenario[side], [side], [side]) : []);
  const stats = [...[...playerUnits(scenario), ...enemies].flatMap(ofUnit), ...["player", "enemy", "waves"].flatMap(ofSide), ...collect(scenario.params, ["params"], ["params"])];
  const isSet = setBy([encounter]);
  return stats.filter(({ path }) => !isSet(path));
}

export function statsOf(scenario: JsonObject, encounterId?: Json): Stat[] {
  const encounter = encountersOf(scenario).find(({ id }) => id === encounterId);
  return encounter ? statsOfEncounter(scenario, encounter) : collect(withLever(scenario), [], []);
}

const harder = /^(difficulty_shift|player\.mistakes)$/;

/** Whether raising it is meant to make the game harder. */
export function makesHarder(stat: Stat): boolean {
  return stat.isEnemyHp === true || harder.test(stat.path);
}

/** The usual lever of difficulty first, then what is most often traded against it. */
export function levers(stats: Stat[]): Stat[] {
  const order = [harder, /^(player|units)\.(.*\.)?atk$/, /^params\./, /\.base_abilities\./, /^(rounds|shelf)$/, /^/];
  const rank = (stat: Stat) => (stat.isEnemyHp ? -1 : order.findIndex((pattern) => pattern.test(stat.path)));
  return [...stats].sort((a, b) => rank(a) - rank(b));
}

interface Range {
  from: number;
  to: number;
  step: number;
}

function rangeAround({ name, value }: Stat): Range {
  if (/^(acc|crit|variance|mistakes|chance)$/i.test(name) && value >= 0 && value <= 1) return { from: 0, to: 1, step: 0.01 };
  if (name === "difficulty_shift" && Number.isInteger(value)) return { from: value - 5, to: value + 5, step: 1 };
  const step = Number.isInteger(value) ? 1 : 0.01;
  const reach = Math.max(Math.ceil(Math.abs(value) * 2), step === 1 ? 5 : 1);
  return { from: value < 0 ? -reach : value === 0 ? 0 : step, to: reach, step };
}

/** A slider's range. It holds still while the value moves inside it. */
export function useRange(stat: Stat): Range {
  const kept = useRef({ path: stat.path, ...rangeAround(stat) });
  const { path, from, to } = kept.current;
  if (path !== stat.path || stat.value < from || stat.value > to) kept.current = { path: stat.path, ...rangeAround(stat) };
  return kept.current;
}

/** About `count` round values, up to `reach` times the stat's size either side of it. */
export function valuesAround(stat: Stat, count: number, reach: number): number[] {
  const range = rangeAround(stat);
  const leastHalf = range.step === 1 ? 3 : stat.value === 0 ? 0.5 : 0.1;
  const half = Math.max(Math.abs(stat.value) * reach, leastHalf);
  const rough = Math.max((2 * half) / count, range.step);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough * 0.8) ?? 10);
  const [least, most] = stat.limits ?? [-Infinity, Infinity];
  const first = Math.ceil(tidy(Math.max(least, range.from, stat.value - half) / step));
  const last = Math.floor(tidy(Math.min(most, range.to, stat.value + half) / step));
  return Array.from({ length: last - first + 1 }, (_, at) => tidy((first + at) * step));
}
