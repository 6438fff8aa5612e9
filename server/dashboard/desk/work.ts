// The one piece of work that is open. Every view shares it, and every change goes at once to the browser's drafts.
// Each step of the history remembers its work, so Back from an example leads to what was open before it.
import { go, type Params } from "../router";
import { createStore, savedStore, useStore } from "../store";
import type { JsonObject } from "../study/json";
import { plainDuel } from "../study/scenario";
import { readDraft, writeDraft } from "./drafts";
import { randomId } from "./ids";

/** The fields of an import, in which a name may repeat. */
export type Options = [name: string, value: string][];

export type Source =
  /** `options` are those that read `file`, which its export needs too. */
  | { kind: "sheet"; file: File; options: Options }
  /** `archive` and `options` are what the import was sent. */
  | { kind: "rpg-maker"; enemies: File; archive: File; options: Options; coverage: JsonObject };

export interface Work {
  id: string;
  /** Empty for work that has not been named. */
  title: string;
  scenario: JsonObject;
  /** The scenario as it was when the work was first opened. */
  original: JsonObject;
  /** The scenario's JSON as it was typed. While this has a fault, `scenario` is the last that had none. */
  typed?: string | undefined;
  source?: Source | undefined;
  /** The version in the server's store that this was opened from or last saved as. */
  stored?: { name: string; version: number } | undefined;
  /** By view. Only JSON. */
  questions: Record<string, unknown>;
}

export type NewWork = Pick<Work, "title" | "scenario"> & Partial<Pick<Work, "source" | "stored" | "questions">>;

function begun(fresh: NewWork): Work {
  return { questions: {}, ...fresh, id: randomId(), original: fresh.scenario };
}

const current = createStore(begun({ title: "", scenario: plainDuel }));
const latestId = savedStore("localStorage", "tenbin.work", "");
const otherTabs = new BroadcastChannel("tenbin.work");

/** Whether the browser refused to keep the last change. */
export const isUnkept = createStore(false);

function keep(work: Work): void {
  current.set(work);
  latestId.set(work.id);
  writeDraft(work).then(
    () => {
      isUnkept.set(false);
      otherTabs.postMessage(work.id);
    },
    () => isUnkept.set(true),
  );
}

function markHistory(): void {
  history.replaceState({ work: current.get().id }, "");
}

function workOfHistory(): string | undefined {
  return (history.state as { work?: string } | null)?.work;
}

async function reread(id: string): Promise<void> {
  const before = current.get();
  const draft = await readDraft(id).catch(() => undefined);
  if (draft && current.get() === before) current.set(draft);
}

/** Takes up the work of this step of the history, or in a new tab the latest. */
export async function resumeWork(): Promise<void> {
  await reread(workOfHistory() ?? latestId.get());
  markHistory();
}

addEventListener("popstate", () => {
  const id = workOfHistory();
  if (id === undefined) markHistory();
  else if (id !== current.get().id) void resumeWork();
});

// Two tabs on one piece of work show the same, or each would write over the other's changes.
otherTabs.onmessage = ({ data: id }: MessageEvent<string>) => id === current.get().id && void reread(id);

export function getWork(): Work {
  return current.get();
}

export function useWork(): Work {
  return useStore(current);
}

export function changeWork(changes: Partial<Omit<Work, "id">>): void {
  keep({ ...current.get(), ...changes });
}

export function changeScenario(scenario: JsonObject): void {
  changeWork({ scenario, typed: undefined });
}

/** Opens new work or a draft, in another view if one is named. What was open stays among the drafts. */
export function openWork(work: NewWork | Work, view?: string, params: Params = {}): void {
  if (view !== undefined) go(view, params);
  keep("id" in work ? work : begun(work));
  markHistory();
}

/** `undefined` forgets it. */
export function setQuestion(view: string, question: unknown): void {
  changeWork({ questions: { ...current.get().questions, [view]: question } });
}

/** Like useState, for JSON kept with the work. */
export function useQuestion<T>(view: string, initial: T): [T, (next: T) => void] {
  return [(useWork().questions[view] as T | undefined) ?? initial, (next) => setQuestion(view, next)];
}
