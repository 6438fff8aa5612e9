// The one piece of work that is open. Every view shares it, and every change goes at once to the browser's drafts.
// Each step of the history remembers its work, so Back from an example leads to what was open before it.
import { go, type Params } from "../router";
import type { Source } from "../sources/source";
import { createStore, savedStore, useStore } from "../store";
import type { JsonObject } from "../study/json";
import { readDraft, writeDraft } from "./drafts";
import { randomId } from "./ids";

export const plainDuel: JsonObject = {
  player: { hp: 100, atk: 12, acc: 0.9, crit: 0.1 },
  enemy: { hp: 140, atk: 9, acc: 0.85, crit: 0.05 },
};

/** A version in the server's store. */
export interface Stored {
  name: string;
  version: number;
  etag: string;
  /** Of the work's scenario at the time, to tell whether it has changed since. */
  digest: string;
}

export interface Work {
  id: string;
  /** Empty for work that has not been named. */
  title: string;
  scenario: JsonObject;
  /** The scenario as it was when the work was first opened. */
  original: JsonObject;
  /** The scenario's JSON as it was typed. While this has a fault, `scenario` is the last that had none. */
  typed?: string | undefined;
  /** The files that `original` was read from. */
  source?: Source | undefined;
  /** The files and their options as they stand in the Sheet or RPG Maker view, which may not have been taken up yet. */
  intake?: Source | undefined;
  /** What this was opened from or last saved as. */
  stored?: Stored | undefined;
  /** Everything else that the views keep, by name. Only JSON. */
  questions: Record<string, unknown>;
  /** Whether anything has been done to it since it was opened. */
  isTouched?: boolean;
}

type NewWork = Pick<Work, "title" | "scenario"> & Partial<Omit<Work, "id">>;

function begun(fresh: NewWork): Work {
  return { questions: {}, original: fresh.scenario, ...fresh, id: randomId() };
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

export function titleOfWork({ title, scenario: { name } }: Work): string {
  return title || (typeof name === "string" ? name : "");
}

export function changeWork(changes: Partial<Omit<Work, "id">>): void {
  keep({ ...current.get(), ...changes, isTouched: true });
}

export function changeScenario(scenario: JsonObject): void {
  changeWork({ scenario, typed: undefined });
}

/** Opens new work, in another view if one is named. What was open stays among the drafts. */
export function openWork(work: NewWork, view?: string, params: Params = {}): void {
  openDraft(begun(work), view, params);
}

export function openDraft(work: Work, view?: string, params: Params = {}): void {
  if (view !== undefined) go(view, params);
  keep(work);
  markHistory();
}

/** `undefined` forgets it. */
export function setQuestion(name: string, question: unknown): void {
  changeWork({ questions: { ...current.get().questions, [name]: question } });
}

/** Like useState, for JSON kept with the work. */
export function useQuestion<T>(name: string, initial: T): [T, (next: T) => void] {
  return [(useWork().questions[name] as T | undefined) ?? initial, (next) => setQuestion(name, next)];
}
