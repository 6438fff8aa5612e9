// A group of encounters: all of them, those with a tag, or those that are ticked on the curve.
import { useQuestion, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { textsIn } from "../tree";
import { Select } from "../widgets/controls";
import { encountersOf, type Encounter } from "./game";

const words = defineWords(
  { all: (count: number) => `All encounters (${count})`, ticked: (count: number) => `The ticked ones (${count})`, tag: (tag: string, count: number) => `${tag} (${count})` },
  { all: (count) => `すべてのエンカウント（${count}）`, ticked: (count) => `チェックしたもの（${count}）`, tag: (tag, count) => `${tag}（${count}）` },
);

export function useTicked() {
  return useQuestion<string[]>("ticked", []);
}

interface Group {
  name: string;
  choose: (name: string) => void;
  members: Encounter[];
  /** Every group that there is, by name. */
  all: Map<string, Encounter[]>;
}

/** Each `use` keeps a choice of its own. */
export function useGroup(use: string): Group {
  const encounters = encountersOf(useWork().scenario);
  const ticked = new Set(useTicked()[0]);
  const [chosen, choose] = useQuestion(`${use}-group`, "all");
  const all = new Map([["all", encounters]]);
  const add = (name: string, encounter: Encounter) => all.get(name)?.push(encounter) ?? all.set(name, [encounter]);
  for (const encounter of encounters) if (ticked.has(encounter.id)) add("ticked", encounter);
  for (const encounter of encounters) for (const tag of textsIn(encounter.tags)) add(`tag:${tag}`, encounter);
  const name = all.has(chosen) ? chosen : "all";
  return { name, choose, members: all.get(name) ?? [], all };
}

export function GroupSelect({ label, group }: { label: string; group: Group }) {
  const say = useWords(words);
  const options = [...group.all].map(([name, { length }]) => [name, name === "all" || name === "ticked" ? say[name](length) : say.tag(name.slice("tag:".length), length)] as const);
  return <Select label={label} value={group.name} options={options} onChange={group.choose} />;
}
