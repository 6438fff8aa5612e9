// What the views read from a whole game: its encounters, who fights in them, and how it can be played.
import { isObject, type Json, type JsonObject } from "../study/json";
import { keysOf, objectAt, pathOf, textsIn } from "../tree";

export const levelPath = "params.level";
export const skillPath = "player.*.mistakes";

export interface Encounter extends JsonObject {
  id: string;
}

export function encountersOf({ encounters }: JsonObject): Encounter[] {
  return Array.isArray(encounters) ? encounters.filter((each): each is Encounter => isObject(each) && typeof each.id === "string") : [];
}

/** What a reader calls an encounter, a unit or an action. */
export function titleOf(thing: Json | undefined, otherwise: string): string {
  const title = isObject(thing) ? (thing.title ?? thing.name) : undefined;
  return typeof title === "string" && title !== "" ? title : otherwise;
}

/** Names by id. Those that would look alike keep their id beside them. */
function distinctNames(things: [id: string, thing: Json | undefined][]): (id: string) => string {
  const names = new Map(things.map(([id, thing]) => [id, titleOf(thing, id)]));
  const counts = new Map<string, number>();
  for (const name of names.values()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return (id) => {
    const name = names.get(id) ?? id;
    return (counts.get(name) ?? 0) > 1 ? `${name} (${id})` : name;
  };
}

export function encounterNames(scenario: JsonObject): (id: string) => string {
  return distinctNames(encountersOf(scenario).map((each) => [each.id, each]));
}

export function entryNames(scenario: JsonObject, section: "units" | "actions" | "statuses"): (id: string) => string {
  return distinctNames(Object.entries(objectAt(scenario, section)));
}

function unitsIn(side: Json | undefined): string[] {
  if (typeof side === "string") return [side];
  return Array.isArray(side) ? side.flatMap(unitsIn) : isObject(side) ? unitsIn(side.$unit) : [];
}

function withBases(scenario: JsonObject, names: string[]): Set<string> {
  const [units, found] = [objectAt(scenario, "units"), new Set(names)];
  for (const name of found) for (const base of unitsIn(units[name])) found.add(base);
  return found;
}

export function playerUnits(scenario: JsonObject): Set<string> {
  return withBases(scenario, [scenario, ...encountersOf(scenario)].flatMap(({ player }) => unitsIn(player)));
}

/** The entries of `units` that these encounters field against the player. */
export function enemyUnits(scenario: JsonObject, encounters: Encounter[]): Set<string> {
  const players = playerUnits(scenario);
  const fielded = withBases(scenario, encounters.flatMap(({ enemy, waves }) => unitsIn(enemy ?? waves)));
  return new Set([...fielded].filter((name) => !players.has(name)));
}

/** Whether any of these encounters sets a path for itself, so that the scenario's own value does not count there. */
export function setBy(encounters: Encounter[]): (path: string) => boolean {
  const patterns = [...new Set(encounters.flatMap((each) => Object.keys(objectAt(each, "set"))))].map((path) => keysOf({}, path));
  return (path) => patterns.some((pattern) => pattern.every((step, at) => step === "*" || step === keysOf({}, path)[at]));
}

export function isBattle({ kind = "battle" }: JsonObject): boolean {
  return kind === "battle";
}

export function modesOf(scenario: JsonObject): string[] {
  return Object.keys(objectAt(scenario, "modes"));
}

/** Undefined for a game without levels. */
export function levelOf(scenario: JsonObject, encounter?: Encounter): number | undefined {
  const level = (encounter && objectAt(encounter, "set")[levelPath]) ?? objectAt(scenario, "params").level;
  return typeof level === "number" ? level : undefined;
}

/** How a game is played: in a mode, or "" for none, and with a share of choices made at random, or null for the game's own. */
export interface Play {
  mode: string;
  mistakes: number | null;
}

function modeSets(scenario: JsonObject, mode: string, field: string): boolean {
  return Object.keys(objectAt(objectAt(scenario, "modes"), mode)).some((path) => path.endsWith(`.${field}`) && !/^(enemy|waves)\./.test(path));
}

function partyOf(scenario: JsonObject): JsonObject[] {
  const units = objectAt(scenario, "units");
  return [...[...playerUnits(scenario)].map((name) => units[name]), ...[scenario.player].flat()].filter(isObject);
}

export function isLearned(scenario: JsonObject, mode: string): boolean {
  return partyOf(scenario).some((unit) => "learned" in objectAt(unit, "policy")) && !modeSets(scenario, mode, "policy");
}

/** Whether the player has choices to get wrong, and the mode leaves it open how well they are made. */
export function takesSkill(scenario: JsonObject, mode: string): boolean {
  const hasChoices = partyOf(scenario).some(({ policy }) => policy !== undefined && !(Array.isArray(policy) && policy.length < 2));
  return isBattle(scenario) && hasChoices && !modeSets(scenario, mode, "policy") && !modeSets(scenario, mode, "mistakes");
}

/** The fields of a request that play the game so. */
export function playFields({ mode, mistakes }: Play): JsonObject {
  return { ...(mode && { mode }), ...(mistakes !== null && { set: { [skillPath]: mistakes } }) };
}

/** The fields for a party that needs no training: the game's `attack_only`, or else each learner's first action alone. */
export function quickFields(scenario: JsonObject, mode: string): JsonObject {
  const modes = objectAt(scenario, "modes");
  if (isObject(modes.attack_only)) return mode ? { mode, set: modes.attack_only } : { mode: "attack_only" };
  const units = objectAt(scenario, "units");
  const holders = [...playerUnits(scenario)].map((name): [string[], Json | undefined] => [["units", name], units[name]]);
  const own = Array.isArray(scenario.player) ? scenario.player.map((unit, at): [string[], Json] => [["player", String(at)], unit]) : [[["player"], scenario.player] as const];
  const set = [...holders, ...own].flatMap(([steps, unit]) => {
    const actions = isObject(unit) ? textsIn(objectAt(unit, "policy").learned) : [];
    return actions.length > 0 ? [[pathOf([...steps, "policy"]), actions.includes("attack") ? ["attack"] : actions.slice(0, 1)] as const] : [];
  });
  return { ...(mode && { mode }), set: Object.fromEntries(set) };
}
