// A three-way merge, which carries the designer's edits over to a new reading of their files. Where both differ, the files win.
import { encountersOf } from "../game/game";
import { isObject, type Json, type JsonObject } from "../study/json";
import { isSame, objectAt, valueAt } from "../tree";

function mergedValue(base: Json | undefined, edited: Json | undefined, fresh: Json | undefined): Json | undefined {
  if (isSame(base, edited)) return fresh;
  if (isObject(edited) && isObject(fresh)) return mergedObject(objectAt(base), edited, fresh);
  return isSame(base, fresh) ? edited : fresh;
}

function mergedObject(base: JsonObject, edited: JsonObject, fresh: JsonObject): JsonObject {
  const keys = [...new Set([...Object.keys(fresh), ...Object.keys(edited)])];
  const members = keys.map((key) => [key, mergedValue(valueAt(base, [key]), valueAt(edited, [key]), valueAt(fresh, [key]))] as const);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

/** The mark keeps an id such as "7" in its place, where an object would move it to the front. */
function withEncountersById(game: JsonObject): JsonObject {
  return { ...game, encounters: Object.fromEntries(encountersOf(game).map((each) => [`#${each.id}`, each])) };
}

export function mergedGame(base: JsonObject, edited: JsonObject, fresh: JsonObject): JsonObject {
  const game = mergedObject(withEncountersById(base), withEncountersById(edited), withEncountersById(fresh));
  return { ...game, encounters: Object.values(objectAt(game, "encounters")).filter(isObject) };
}
