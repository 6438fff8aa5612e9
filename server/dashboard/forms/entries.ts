// The things in a scenario that have a form of their own, and the names that its formulas may use.
import { isObject, type Json, type JsonObject } from "../study/json";
import { objectAt, valueAt, type Keys } from "../tree";
import type { Names } from "./formula-names";

/** The keys of a stat block that are not stats. */
export const unitFields = ["id", "name", "description", "count", "target", "policy", "mistakes", "statuses", "reserve", "$unit"];

const builtInStats = ["hp", "max_hp", "atk", "acc", "crit", "variance", "crit_mult"];

export function blocksUnder(tree: Json | undefined, keys: Keys): Keys[] {
  const side = valueAt(tree, keys);
  return Array.isArray(side) ? side.flatMap((_, at) => blocksUnder(tree, [...keys, String(at)])) : isObject(side) ? [keys] : [];
}

/** The place of every stat block. */
export function unitsOf(scenario: JsonObject): Keys[] {
  const named = Object.keys(objectAt(scenario, "units")).map((name) => ["units", name]);
  return [["player"], ["enemy"], ["waves"], ...named].flatMap((keys) => blocksUnder(scenario, keys));
}

export function actionsOf(scenario: JsonObject): string[] {
  return [...new Set(["attack", ...Object.keys(objectAt(scenario, "actions"))])];
}

export function namesIn(scenario: JsonObject): Names {
  const keysAt = (...keys: Keys) => Object.keys(objectAt(scenario, ...keys));
  const units = unitsOf(scenario);
  const stats = new Set([...units.flatMap((keys) => keysAt(...keys)), ...keysAt("rules", "defaults"), ...builtInStats]);
  const unitNames = units.map((keys) => valueAt(scenario, [...keys, "name"])).filter((name) => typeof name === "string");
  return {
    stats: [...stats].filter((stat) => !unitFields.includes(stat)),
    members: { params: keysAt("params"), tables: keysAt("tables"), team: keysAt("rules", "team"), fight: keysAt("rules", "fight") },
    formulas: keysAt("formulas"),
    texts: [...new Set([...keysAt("statuses"), ...actionsOf(scenario), ...unitNames])],
  };
}
