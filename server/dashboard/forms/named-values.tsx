// Values by name, such as a unit's stats, an action's cost or a simulator's params, with a way to add one.
import { useState } from "preact/hooks";
import { defineWords, useWords } from "../i18n";
import type { Json } from "../study/json";
import { objectAt, valueAt, type Keys } from "../tree";
import { Button, Check, TextField } from "../widgets/controls";
import { readNumber } from "../widgets/numbers";
import { FormulaAt, NumberAt, TextAt, useForm } from "./fields";
import { Adder, Remove } from "./parts";

const words = defineWords(
  { value: "Value", toFormula: (name: string) => `Make ${name} a formula`, toNumber: (name: string) => `Make ${name} a number` },
  { value: "値", toFormula: (name) => `${name} を計算式にする`, toNumber: (name) => `${name} を数値にする` },
);

function typedValue(text: string): Json {
  if (text.trim() === "") return 0;
  return text === "true" || text === "false" ? text === "true" : Number.isNaN(readNumber(text)) ? text : readNumber(text);
}

function leavesUnder(value: Json | undefined, keys: Keys): Keys[] {
  return typeof value === "object" && value ? Object.entries(value).flatMap(([key, member]) => leavesUnder(member, [...keys, key])) : [keys];
}

function NamedValue({ keys, name, isStat }: { keys: Keys; name: string; isStat: boolean }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const value = valueAt(root, keys);
  const isFormula = isStat && typeof value === "string" && value.startsWith("=");
  return (
    <div class={`named-value ${isFormula ? "long" : ""}`}>
      {isFormula ? <FormulaAt keys={keys} label={name} mark="=" roles="own" />
        : typeof value === "number" ? <NumberAt keys={keys} label={name} isNeeded />
        : typeof value === "boolean" ? <Check checked={value} onChange={(on) => set(keys, on)}>{name}</Check>
        : <TextAt keys={keys} label={name} isNeeded />}
      {isStat && typeof value === "number" && <Button kind="quiet" label={say.toFormula(name)} onClick={() => set(keys, `=${value}`)}>ƒ</Button>}
      {isFormula && <Button kind="quiet" label={say.toNumber(name)} onClick={() => set(keys, readNumber(value.slice(1)) || 1)}>#</Button>}
      <Remove what={name} onClick={() => set(keys, undefined)} />
    </div>
  );
}

interface NamedValuesProps {
  keys: Keys;
  addLabel: string;
  nameLabel: string;
  /** Members that have fields of their own. */
  except?: string[];
  /** A stat may be a formula. A dot in the name of a nested value leads into an object. */
  kind?: "stat" | "nested" | "plain";
}

export function NamedValues({ keys, addLabel, nameLabel, except = [], kind = "plain" }: NamedValuesProps) {
  const say = useWords(words);
  const { root, set } = useForm();
  const [text, setText] = useState("");
  const leaves = leavesUnder(objectAt(root, ...keys), []).filter(([first = ""]) => !except.includes(first));
  const add = (name: string) => {
    set([...keys, ...(kind === "nested" ? name.split(".") : [name])], typedValue(text));
    setText("");
  };
  const holders = leaves.flatMap((leaf) => leaf.map((_, at) => leaf.slice(0, at + 1).join(".")));
  return (
    <>
      {leaves.length > 0 && <div class="named-values">{leaves.map((leaf) => <NamedValue key={leaf.join(".")} keys={[...keys, ...leaf]} name={leaf.join(".")} isStat={kind === "stat"} />)}</div>}
      <Adder label={addLabel} nameLabel={nameLabel} taken={[...except, ...holders]} onAdd={add}>
        <TextField label={say.value} value={text} placeholder="0" onChange={setText} />
      </Adder>
    </>
  );
}
