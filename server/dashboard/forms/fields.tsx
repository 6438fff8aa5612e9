// Fields that each edit one place in a scenario or a question. An error stands at the deepest field on its path.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Problem } from "../api";
import { useWork } from "../desk/work";
import { plain } from "../format";
import { createStore, useStore } from "../store";
import type { Json, JsonObject } from "../study/json";
import { keysOf, startsWith, valueAt, withValue, type Keys } from "../tree";
import { NumberField, Select, TextField, type Choices, type NumberProps } from "../widgets/controls";
import { readNumber } from "../widgets/numbers";
import { namesIn } from "./entries";
import { Explained } from "./faults";
import { FormulaField, type Roles } from "./formula";
import type { Names } from "./formula-names";

interface Editing {
  root: JsonObject;
  change: (root: JsonObject) => void;
  names: Names;
  fault?: { keys: Keys; problem: Problem } | undefined;
}

const editing = createContext<Editing>({ root: {}, change: () => undefined, names: { stats: [] } });

interface FormProps extends Pick<Editing, "root" | "change"> {
  problem: Problem | undefined;
  /** How the request's paths into `root` start. */
  prefix: string;
  children: ComponentChildren;
}

export function Form({ root, change, problem, prefix, children }: FormProps) {
  const { scenario } = useWork();
  const names = useMemo(() => namesIn(scenario), [scenario]);
  const fault = problem?.path.startsWith(prefix) ? { keys: keysOf(root, problem.path.slice(prefix.length)), problem } : undefined;
  return <editing.Provider value={{ root, change, names, fault }}>{children}</editing.Provider>;
}

export function useForm() {
  const form = useContext(editing);
  return { ...form, set: (keys: Keys, value: Json | undefined) => form.change(withValue(form.root, keys, value)) };
}

/** The depth of each field on the screen that lies on the path of the error. */
const claims = createStore<number[]>([]);

export function useIsFaultAtField(): boolean {
  return useStore(claims).length > 0;
}

function useFault(keys: Keys): Problem | undefined {
  const { fault } = useForm();
  const depth = fault && startsWith(fault.keys, keys) ? keys.length : 0;
  const deepest = Math.max(...useStore(claims));
  useLayoutEffect(() => {
    if (depth === 0) return;
    claims.set([...claims.get(), depth]);
    return () => claims.set(claims.get().toSpliced(claims.get().indexOf(depth), 1));
  }, [depth]);
  return depth === deepest ? fault?.problem : undefined;
}

/** What edits this place, followed by any error in it. */
export function Place({ keys, children }: { keys: Keys; children?: (isInvalid: boolean) => ComponentChildren }) {
  const problem = useFault(keys);
  return <>{children?.(problem !== undefined)}{problem && <div class="notice bad at-field" role="alert"><Explained of={problem} isAtField /></div>}</>;
}

interface AtProps {
  keys: Keys;
  label: string;
  placeholder?: string;
}

/** Left empty, it takes the place away, unless it `isNeeded`. */
export function NumberAt({ keys, isNeeded = false, ...rest }: AtProps & Pick<NumberProps, "inPercent"> & { isNeeded?: boolean }) {
  const { root, set } = useForm();
  const value = valueAt(root, keys);
  if (value !== undefined && typeof value !== "number") return <FormulaAt keys={keys} label={rest.label} />;
  const clearing = isNeeded ? {} : { onClear: () => set(keys, undefined) };
  return <Place keys={keys}>{(isInvalid) => <NumberField {...rest} {...clearing} value={value} isInvalid={isInvalid} onChange={(next) => set(keys, next)} />}</Place>;
}

export function TextAt({ keys, isNeeded = false, ...rest }: AtProps & { isNeeded?: boolean }) {
  const { root, set } = useForm();
  return <Place keys={keys}>{() => <TextField {...rest} value={plain(valueAt(root, keys) ?? "")} onChange={(text) => set(keys, text || isNeeded ? text : undefined)} />}</Place>;
}

/** The option "" takes the place away. */
export function SelectAt({ keys, label, options }: AtProps & { options: Choices }) {
  const { root, set } = useForm();
  return <Place keys={keys}>{() => <Select label={label} options={options} value={plain(valueAt(root, keys) ?? "")} onChange={(next) => set(keys, next || undefined)} />}</Place>;
}

interface FormulaAtProps extends AtProps {
  roles?: Roles;
  /** What the scenario has before the formula, as `=` for a stat. */
  mark?: string;
  /** In place of plainly setting it. */
  onChange?: (value: Json | undefined) => void;
}

export function FormulaAt({ keys, mark = "", onChange, ...rest }: FormulaAtProps) {
  const { root, set, names } = useForm();
  const [typed, setTyped] = useState<string>();
  const value = valueAt(root, keys);
  const read = (text: string) => (mark ? mark + text : text.trim() === "" ? undefined : Number.isNaN(readNumber(text)) ? text : readNumber(text));
  const text = typed !== undefined && read(typed) === value ? typed : plain(value ?? "").slice(mark.length);
  const type = (next: string) => {
    setTyped(next);
    if (onChange) onChange(read(next));
    else set(keys, read(next));
  };
  return <Place keys={keys}>{(isInvalid) => <FormulaField {...rest} value={text} names={names} isInvalid={isInvalid} onChange={type} />}</Place>;
}
