// The numbers of a scenario that a designer can move, and sensible ranges to move them over.
import { useRef } from "preact/hooks";
import { isObject, namesOf, type Json, type JsonObject } from "./json";

export const plainDuel: JsonObject = {
  player: { hp: 100, atk: 12, acc: 0.9, crit: 0.1 },
  enemy: { hp: 140, atk: 9, acc: 0.85, crit: 0.05 },
};

export interface Stat {
  /** As the API takes it. */
  path: string;
  /** The keys and indexes that lead to it. */
  keys: string[];
  group: string;
  name: string;
  value: number;
}

const notStats = new Set(["version", "tables", "items", "rank_points", "scenes"]);

function stepName(parent: Json[] | JsonObject, key: string): string {
  if (!Array.isArray(parent)) return key;
  const [name] = namesOf(parent[Number(key)]);
  const unique = name && !/^\d+$/.test(name) && parent.filter((member) => namesOf(member).includes(name)).length === 1;
  return unique ? name : key;
}

function collect(value: Json | undefined, keys: string[], names: string[]): Stat[] {
  if (typeof value === "number") {
    const path = names.map((name) => name.replaceAll(".", "\\.")).join(".");
    return [{ path, keys, group: names.slice(0, -1).join(" › "), name: names.at(-1) ?? "", value }];
  }
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value)
    .filter(([key]) => keys.length > 0 || !notStats.has(key))
    .flatMap(([key, member]) => collect(member, [...keys, key], [...names, stepName(value, key)]));
}

/** Adventures and contests each have a lever of difficulty that is 0 unless written, so it is offered either way. */
function withLever(scenario: JsonObject): JsonObject {
  const { kind, player } = scenario;
  if (kind === "adventure") return { difficulty_shift: 0, ...scenario };
  if (kind === "contest" && isObject(player)) return { ...scenario, player: { mistakes: 0, ...player } };
  return scenario;
}

export function statsOf(scenario: JsonObject): Stat[] {
  return collect(withLever(scenario), [], []);
}

export function withValue(tree: Json | undefined, [key, ...rest]: string[], value: number): Json {
  if (key === undefined) return value;
  if (Array.isArray(tree)) return tree.map((member, at) => (String(at) === key ? withValue(member, rest, value) : member));
  return isObject(tree) ? { ...tree, [key]: withValue(tree[key], rest, value) } : value;
}

const harder = /^((enemy|waves)\.(.*\.)?hp|difficulty_shift|player\.mistakes)$/;

/** Whether raising it is meant to make the game harder. */
export function makesHarder(stat: Stat): boolean {
  return harder.test(stat.path);
}

/** The usual lever of difficulty first, then what is most often traded against it. */
export function levers(stats: Stat[]): Stat[] {
  const order = [/^(enemy|waves)\.(.*\.)?hp$/, harder, /^player\.(.*\.)?atk$/, /^params\./, /\.base_abilities\./, /^(rounds|shelf)$/, /^/];
  const rank = (stat: Stat) => order.findIndex((pattern) => pattern.test(stat.path));
  return [...stats].sort((a, b) => rank(a) - rank(b));
}

export interface Range {
  from: number;
  to: number;
  step: number;
}

export function tidy(value: number): number {
  return Number(value.toPrecision(12));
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
  const first = Math.ceil(tidy(Math.max(range.from, stat.value - half) / step));
  const last = Math.floor(tidy(Math.min(range.to, stat.value + half) / step));
  return Array.from({ length: last - first + 1 }, (_, at) => tidy((first + at) * step));
}
