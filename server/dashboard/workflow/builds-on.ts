// A tune or a balance starts from the work as it stands, but its job publishes only what it moved itself.
// So its request is labelled with the earlier changes, and whoever publishes the job is told of those that would not ship.
import type { Work } from "../desk/work";
import { ledgerOf } from "../game/changes";
import { changedNumbers } from "../game/numbers";
import type { JsonObject } from "../study/json";
import { statsOf } from "../study/scenario";
import { textsIn, valueAt } from "../tree";
import type { Values } from "./value-set";

const prefix = "builds on ";
// A request takes 100 labels.
const mostLabels = 90;

/** In a lone fight the designer types in the game's own numbers, so there only a tuned one counts as a change. */
function earlierChanges(work: Work): { key: string; value: number }[] {
  const { original, scenario, questions } = work;
  if (scenario.encounters) return changedNumbers(original, scenario, ledgerOf(work).earlier);
  const tuned = textsIn(questions.tuned as string[] | undefined);
  return statsOf(scenario)
    .filter(({ path, keys, value }) => tuned.includes(path) && value !== valueAt(original, keys))
    .map(({ path, value }) => ({ key: path.replace(/^units\./, ""), value }));
}

/** The fields to add to the request. */
export function buildsOn(work: Work): JsonObject {
  const labels = earlierChanges(work).slice(0, mostLabels).map(({ key, value }) => [prefix + key, String(value)] as const);
  return labels.length > 0 ? { labels: Object.fromEntries(labels) } : {};
}

/** Each as its key and value. */
export function unshippedIn(after: Values, labels: Record<string, string>): string[] {
  return Object.entries(labels)
    .filter(([label]) => label.startsWith(prefix) && !after.has(label.slice(prefix.length)))
    .map(([label, value]) => `${label.slice(prefix.length)} ${value}`);
}
