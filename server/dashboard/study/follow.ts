// A question names stats by their paths, and editing the scenario can move those or take them away.
import { isObject, type Json, type JsonObject } from "./json";
import type { Stat } from "./scenario";

export type Known = Pick<Stat, "path" | "keys">;

function mentions(value: Json | undefined, { path }: Known): boolean {
  return (JSON.stringify(value) as string | undefined)?.includes(JSON.stringify(path)) ?? false;
}

export function namedIn(question: JsonObject, stats: Stat[]): Known[] {
  return stats.filter((stat) => mentions(question, stat)).map(({ path, keys }) => ({ path, keys }));
}

/** The same stat of the same unit: renamed, made the first of a list, or moved up its list. */
function successor({ path, keys }: Known, stats: Stat[]): Stat | undefined {
  const plainKeys = (list: readonly string[]) => JSON.stringify(list.filter((key) => key !== "0"));
  return stats.find((stat) => stat.path === path) ?? stats.find((stat) => plainKeys(stat.keys) === plainKeys(keys));
}

function renamed(value: Json | undefined, paths: Map<string, string>): Json | undefined {
  if (typeof value === "string") return paths.get(value) ?? value;
  if (Array.isArray(value)) return value.map((member) => renamed(member, paths) ?? null);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, member]) => [paths.get(key) ?? key, renamed(member, paths)])) : value;
}

/** The question about the scenario as it is now. A field that names a stat that has gone falls back on the usual question's. */
export function follow(question: JsonObject, known: Known[], stats: Stat[], usual: JsonObject): JsonObject {
  const paths = new Map(known.flatMap((old) => [successor(old, stats)].flatMap((stat) => (stat ? [[old.path, stat.path] as const] : []))));
  const gone = known.filter(({ path }) => !paths.has(path));
  return Object.fromEntries(Object.entries(question).map(([field, value]) => [field, gone.some((stat) => mentions(value, stat)) ? usual[field] : renamed(value, paths)]));
}
