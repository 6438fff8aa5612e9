// What the forms share: choosing among entries, adding one, and removing one.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { useQuestion } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { pathOf, startsWith, type Keys } from "../tree";
import { Button, Select, Tabs, TextField } from "../widgets/controls";

const words = defineWords(
  { add: "Add", cancel: "Cancel", taken: "That name is taken.", remove: (what: string) => `Remove ${what}` },
  { add: "追加", cancel: "キャンセル", taken: "その名前はすでに使われています。", remove: (what) => `${what} を削除` },
);

const mostTabs = 6;

/** The place that the forms show. It may lie deeper than an entry, as an error's does. */
export function useShownPlace() {
  return useQuestion<Keys>("form.place", []);
}

interface EntriesProps {
  label: string;
  entries: [keys: Keys, name: string][];
  /** For entries whose choice is kept elsewhere. */
  choice?: [place: Keys, show: (place: Keys) => void];
  children: (keys: Keys, name: string) => ComponentChildren;
}

/** One entry at a time, so that a game of thousands costs no more than a duel. */
export function Entries({ label, entries, choice, children }: EntriesProps) {
  const usualChoice = useShownPlace();
  const [place, show] = choice ?? usualChoice;
  const shown = entries.find(([keys]) => startsWith(place, keys)) ?? entries[0];
  if (!shown) return null;
  const Choice = entries.length > mostTabs ? Select : Tabs;
  return (
    <>
      <Choice label={label} value={pathOf(shown[0])} options={entries.map(([keys, name]) => [pathOf(keys), name])}
        onChange={(path) => show(entries.find(([keys]) => pathOf(keys) === path)?.[0] ?? [])} />
      <div key={pathOf(shown[0])} class="entry">{children(...shown)}</div>
    </>
  );
}

interface AdderProps {
  label: string;
  /** The label of the field for its name. */
  nameLabel: string;
  /** The name that it gets if none is typed. */
  suggestion?: string;
  taken: string[];
  onAdd: (name: string) => void;
  /** Its other fields. */
  children?: ComponentChildren;
}

/** A button that opens into a small form for a new, named thing. */
export function Adder({ label, nameLabel, suggestion = "", taken, onAdd, children }: AdderProps) {
  const say = useWords(words);
  const [typed, setTyped] = useState<string>();
  const box = useRef<HTMLDivElement>(null);
  const name = typed?.trim() || suggestion;
  const isTaken = taken.some((other) => other.toLowerCase() === name.toLowerCase());
  const turnTo = (next: string | undefined) => {
    setTyped(next);
    // The control that was pressed goes, which leaves the focus on the box.
    requestAnimationFrame(() => {
      if (document.activeElement === box.current) box.current?.querySelector<HTMLElement>("input, button")?.focus();
    });
  };
  const add = () => {
    if (!name || isTaken) return;
    onAdd(name);
    turnTo(undefined);
  };
  const press = ({ key, isComposing, target }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing && target instanceof HTMLInputElement) add();
  };
  return (
    <div ref={box} class="adder">
      {typed === undefined ? <Button onClick={() => turnTo("")}>{label}</Button> : (
        <fieldset class="row fields" onKeyDown={press}>
          <legend>{label}</legend>
          <TextField label={nameLabel} value={typed} placeholder={suggestion} onChange={setTyped} />
          {children}
          <Button kind="primary" disabled={!name || isTaken} onClick={add}>{say.add}</Button>
          <Button kind="quiet" onClick={() => turnTo(undefined)}>{say.cancel}</Button>
          {isTaken && <small class="unread" role="alert">{say.taken}</small>}
        </fieldset>
      )}
    </div>
  );
}

export function Remove({ what, onClick, isWorded = false }: { what: string; onClick: () => void; isWorded?: boolean }) {
  const label = useWords(words).remove(what);
  return isWorded ? <div><Button kind="danger" onClick={onClick}>{label}</Button></div> : <Button kind="quiet" label={label} onClick={onClick}>×</Button>;
}
