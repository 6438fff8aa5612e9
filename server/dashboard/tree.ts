// Places in a scenario. The page knows one by its keys, and the API by a dotted path, in which a list's member may be named.
import { isObject, namesOf, type Json, type JsonObject } from "./study/json";

export type Keys = readonly string[];

export function pathOf(keys: Keys): string {
  return keys.map((key) => key.replace(/[\\.]/g, "\\$&")).join(".");
}

export function valueAt(tree: Json | undefined, [key, ...rest]: Keys): Json | undefined {
  if (key === undefined) return tree;
  const isThere = typeof tree === "object" && tree !== null && Object.hasOwn(tree, key);
  return isThere ? valueAt((tree as JsonObject)[key], rest) : undefined;
}

export function objectAt(tree: Json | undefined, ...keys: Keys): JsonObject {
  const member = valueAt(tree, keys);
  return isObject(member) ? member : {};
}

export function listAt(tree: Json | undefined, ...keys: Keys): Json[] {
  const member = valueAt(tree, keys);
  return Array.isArray(member) ? member : [];
}

export function textsIn(list: Json | undefined): string[] {
  return listAt(list).filter((each) => typeof each === "string");
}

function replaced(tree: Json | undefined, [key, ...rest]: Keys, value: Json | undefined): Json | undefined {
  if (key === undefined) return value;
  const member = replaced(valueAt(tree, [key]), rest, value);
  if (Array.isArray(tree)) return tree.toSpliced(Number(key), 1, ...(member === undefined ? [] : [member]));
  return Object.fromEntries(Object.entries({ ...objectAt(tree), [key]: member }).filter(([, each]) => each !== undefined));
}

/** A copy with this value at the place, or with nothing there if it is undefined. Objects on the way are made as needed. */
export function withValue(tree: JsonObject, keys: Keys, value: Json | undefined): JsonObject {
  return value === undefined && valueAt(tree, keys) === undefined ? tree : objectAt(replaced(tree, keys, value));
}

/** The keys that a path of the API leads along, whether or not its end is there. */
export function keysOf(tree: Json | undefined, path: string): string[] {
  const keys: string[] = [];
  for (const escaped of path.match(/(?:\\.|[^.\\])+/g) ?? []) {
    const step = escaped.replace(/\\(.)/g, "$1");
    const named = listAt(tree, ...keys).findIndex((member) => namesOf(member).includes(step));
    keys.push(named < 0 || /^\d+$/.test(step) ? step : String(named));
  }
  return keys;
}

export function startsWith(keys: Keys, start: Keys): boolean {
  return start.every((key, at) => key === keys[at]);
}

/** Whether two JSON values are the same, whatever the order of their keys. A key that is undefined is absent. */
export function isSame(one: unknown, other: unknown): boolean {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  const membersOf = (value: object) => new Map(Object.entries(value).filter(([, member]) => member !== undefined));
  const [ones, others] = [membersOf(one), membersOf(other)];
  return Array.isArray(one) === Array.isArray(other) && ones.size === others.size && [...ones].every(([key, member]) => isSame(member, others.get(key)));
}

/** `stem`, or else the first of "stem 2", "stem 3" and so on that is not taken. */
export function freeName(stem: string, taken: readonly unknown[]): string {
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem} ${count}`;
  return name;
}
