// The numbers of a game that a balance may move: its units' stats and its params.
import { isObject, type Json, type JsonObject } from "../study/json";

export interface GameNumber {
  steps: string[];
  /** As a request names it. */
  path: string;
  /** As a value set names it. */
  key: string;
  value: number;
}

export function objectAt(parent: JsonObject, key: string): JsonObject {
  const member = parent[key];
  return isObject(member) ? member : {};
}

export function pathOf(steps: string[]): string {
  return steps.map((step) => step.replace(/[\\.]/g, "\\$&")).join(".");
}

function numbersUnder(value: Json | undefined, steps: string[]): GameNumber[] {
  if (typeof value === "number") return [{ steps, path: pathOf(steps), key: steps[0] === "units" ? steps.slice(1).join(".") : pathOf(steps), value }];
  if (typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([step, member]) => numbersUnder(member, [...steps, step]));
}

/** The party's level says when a fight is met, and so is no number of the game's own. */
export const levelPath = "params.level";

const labels = ["id", "count", "mistakes"];

export function numbersOf(scenario: JsonObject): GameNumber[] {
  const stats = numbersUnder(scenario.units, ["units"]).filter(({ steps }) => steps.length === 3 && !labels.includes(steps[2] ?? ""));
  return [...stats, ...numbersUnder(scenario.params, ["params"]).filter(({ path }) => path !== levelPath)];
}

function holderOf(scenario: JsonObject, steps: string[]): JsonObject {
  return steps.slice(0, -1).reduce((parent, step) => parent[step] as JsonObject, scenario);
}

/** A copy with these values, by path. As on the server, HP that was at its maximum takes the maximum up with it. */
export function withNumbers(scenario: JsonObject, values: Map<string, number>): JsonObject {
  const copy = structuredClone(scenario);
  for (const { steps, path, value: old } of numbersOf(scenario)) {
    const value = values.get(path);
    if (value === undefined) continue;
    const [holder, name = ""] = [holderOf(copy, steps), steps.at(-1)];
    const isMaxGiven = values.has(pathOf([...steps.slice(0, -1), "max_hp"]));
    if (steps[0] === "units" && name === "hp" && holder.max_hp === old && value > old && !isMaxGiven) holder.max_hp = value;
    holder[name] = value;
  }
  return copy;
}

export interface NumberChange extends GameNumber {
  before: number;
}

export function changedNumbers(opened: JsonObject, scenario: JsonObject): NumberChange[] {
  const earlier = new Map(numbersOf(opened).map(({ path, value }) => [path, value]));
  return numbersOf(scenario).flatMap((number) => {
    const before = earlier.get(number.path);
    return before === undefined || before === number.value ? [] : [{ ...number, before }];
  });
}
