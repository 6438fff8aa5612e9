// The numbers of a game that a balance may move and a publication may ship: its units' stats and its params.
import type { Changeable } from "../forms/changes";
import type { Json, JsonObject } from "../study/json";
import { objectAt, pathOf, valueAt, withValue, type Keys } from "../tree";
import { encountersOf, entryNames, isBattle, levelPath } from "./game";

export interface GameNumber {
  keys: string[];
  /** As a request names it. */
  path: string;
  /** As a value set names it. */
  key: string;
  value: number;
}

function numbersUnder(value: Json | undefined, keys: string[]): GameNumber[] {
  if (typeof value === "number") return [{ keys, path: pathOf(keys), key: keys[0] === "units" ? keys.slice(1).join(".") : pathOf(keys), value }];
  if (typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([key, member]) => numbersUnder(member, [...keys, key]));
}

const labels = ["id", "count", "mistakes"];

/** The party's level says when a fight is met, and so is no number of the game's own. */
export function numbersOf(scenario: JsonObject): GameNumber[] {
  const stats = numbersUnder(scenario.units, ["units"]).filter(({ keys }) => keys.length === 3 && !labels.includes(keys[2] ?? ""));
  return [...stats, ...numbersUnder(scenario.params, ["params"]).filter(({ path }) => path !== levelPath)];
}

/** What a reader calls a number: "Slime › hp". */
export function numberNames(scenario: JsonObject): (keys: Keys) => string {
  const nameOf = entryNames(scenario, "units");
  return ([root, ...rest]) => (root === "units" ? `${nameOf(rest[0] ?? "")} › ${rest[1]}` : pathOf([root ?? "", ...rest]));
}

/** What an encounter, a mode or a patch may change. */
export function changeablesOf(scenario: JsonObject): Changeable[] {
  const [nameOf, numbers] = [numberNames(scenario), numbersOf(scenario)];
  const stats = isBattle(scenario) && encountersOf(scenario).length > 0 ? new Set(numbers.flatMap(({ keys }) => (keys[0] === "units" ? keys.slice(2) : []))) : [];
  return [
    ...[...stats].map((stat) => ({ path: `enemy.*.${pathOf([stat])}` })),
    ...numbersUnder(objectAt(scenario, "params").level, ["params", "level"]),
    ...numbers.map(({ keys, path, value }) => ({ path, value, label: nameOf(keys) })),
  ];
}

/** As on the server, HP that was at its maximum takes the maximum up with it. */
export function withStatValue(scenario: JsonObject, keys: Keys, value: number): JsonObject {
  const most = [...keys.slice(0, -1), "max_hp"];
  const old = valueAt(scenario, keys);
  const raises = keys.at(-1) === "hp" && typeof old === "number" && valueAt(scenario, most) === old && value > old;
  return withValue(raises ? withValue(scenario, most, value) : scenario, keys, value);
}

/** A copy with these values, by path. Each unit is rewritten by itself, since a balance may move thousands. */
export function withNumbers(scenario: JsonObject, values: Map<string, number>): JsonObject {
  const units = new Map(Object.entries(objectAt(scenario, "units")));
  let rest = scenario;
  for (const { keys, path } of numbersOf(scenario)) {
    const [value, [root, unit = "", ...stat]] = [values.get(path), keys];
    if (value !== undefined && root === "units") units.set(unit, withStatValue(objectAt(units.get(unit)), stat, value));
    else if (value !== undefined) rest = withValue(rest, keys, value);
  }
  return scenario.units ? { ...rest, units: Object.fromEntries(units) } : rest;
}

export interface NumberChange extends GameNumber {
  before: number;
}

/** `earlier` has the first values of numbers that the game did not open with. */
export function changedNumbers(opened: JsonObject, scenario: JsonObject, earlier: Record<string, number> = {}): NumberChange[] {
  const olds = new Map([...Object.entries(earlier), ...numbersOf(opened).map(({ path, value }) => [path, value] as const)]);
  return numbersOf(scenario).flatMap((number) => {
    const before = olds.get(number.path);
    return before === undefined || before === number.value ? [] : [{ ...number, before }];
  });
}
