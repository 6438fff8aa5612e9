// Changing values by hand. Only the keys that were touched are sent, so the others keep their evidence.
import { useState } from "preact/hooks";
import { defineWords, useWords } from "../i18n";
import { useParam } from "../router";
import { Button, Check, TextField } from "../widgets/controls";
import { Notice } from "../widgets/status";
import { LongTable } from "./parts";
import { Review } from "./review";
import { changesNumberType, inTypesOf, merged, readValue, type Values, type ValueSet } from "./value-set";

const words = defineWords(
  {
    title: "Edit values", key: "Key", value: "Value", remove: "Remove", keep: "Undo", newKey: "New key", add: "Add", discard: "Discard", review: "Before you publish",
    unreadable: (keys: string) => `Cannot read the value of ${keys}. Write a number such as 1,400, 0.85 or 85%, true or false, "text in quotes", or JSON.`,
    fractional: (keys: string) => `${keys} is published as an integer, and a game that asks for one would not take a fraction. Write a whole number, or allow the type to change.`,
    retype: "Let integers and floats change type, as typed (2 or 2.0)",
  },
  {
    title: "値を編集", key: "キー", value: "値", remove: "削除", keep: "元に戻す", newKey: "新しいキー", add: "追加", discard: "破棄", review: "公開前の確認",
    unreadable: (keys) => `${keys} の値を読めません。1,400、0.85、85% のような数値、true、false、"引用符で囲んだ文字列"、または JSON を入力してください。`,
    fractional: (keys) => `${keys} は整数として公開されており、整数を求めるゲームは小数を受け取れません。整数を入力するか、型の変更を許可してください。`,
    retype: "入力のとおりに整数と浮動小数点数の型を変更する（2 または 2.0）",
  },
);

/** What was typed for each key; null removes it. */
type Edits = Map<string, string | null>;

function NewKey({ onAdd }: { onAdd: (key: string) => void }) {
  const say = useWords(words);
  const [key, setKey] = useState("");
  const add = () => {
    if (key.trim()) onAdd(key.trim());
    setKey("");
  };
  return (
    <div class="row fields" onKeyDown={(event) => event.key === "Enter" && !event.isComposing && add()}>
      <TextField label={say.newKey} value={key} onChange={setKey} placeholder="boss.hp" />
      <Button onClick={add}>{say.add}</Button>
    </div>
  );
}

export function ValueEditor({ name, present, onPublished }: { name: string; present: Values; onPublished: (set: ValueSet) => void }) {
  const say = useWords(words);
  const [kept, keep] = useParam("edits", "[]");
  const edits: Edits = new Map(JSON.parse(kept) as [string, string | null][]);
  const edit = (key: string, text: string | null) => keep(JSON.stringify([...new Map(edits).set(key, text)]));
  const undo = (key: string) => keep(JSON.stringify([...edits].filter(([each]) => each !== key)));
  const changes: Values = new Map([...edits].map(([key, text]) => [key, text === null ? null : readValue(text)]));
  const unreadable = [...changes].filter(([, value]) => value === undefined).map(([key]) => key);
  const [retypes, setRetypes] = useState(false);
  const typed = [...changes].filter(([, value]) => value !== undefined);
  const readable: Values = new Map(retypes ? typed : typed.map(([key, value]) => [key, inTypesOf(present.get(key), value)]));
  const retyped = (values: Iterable<[string, unknown]>) => [...values].filter(([key, value]) => changesNumberType(present.get(key), value)).map(([key]) => key);
  const fractional = retypes ? [] : retyped(readable);
  const keys = [...new Set([...present.keys(), ...edits.keys()])];
  return (
    <>
      {keys.length > 0 && <LongTable label={say.title} rows={keys} columns={[
        { title: say.key, cell: (key) => <code class={edits.get(key) === null ? "struck" : ""}>{key}</code> },
        { title: say.value, cell: (key) => (
          <input type="text" aria-label={key} spellcheck={false} disabled={edits.get(key) === null} aria-invalid={unreadable.includes(key) || fractional.includes(key)}
            value={edits.get(key) ?? JSON.stringify(present.get(key))} onInput={(event) => edit(key, event.currentTarget.value)} />
        ) },
        { title: "", numeric: true, cell: (key) => edits.has(key)
          ? <Button kind="quiet" onClick={() => undo(key)}>{say.keep}</Button>
          : <Button kind="quiet" onClick={() => edit(key, null)}>{say.remove}</Button> },
      ]} />}
      <NewKey onAdd={(key) => keys.includes(key) || edit(key, "")} />
      {unreadable.length > 0 && <Notice tone="warn">{say.unreadable(unreadable.join(", "))}</Notice>}
      {fractional.length > 0 && <Notice tone="warn">{say.fractional(fractional.join(", "))}</Notice>}
      {retyped(typed).length > 0 && <Check checked={retypes} onChange={setRetypes}>{say.retype}</Check>}
      {edits.size > 0 && (
        <>
          <h3 class="card-foot">{say.review}</h3>
          <Review name={name} body={{ values: Object.fromEntries(readable), merge: true }} outcome={(now) => merged(now, readable)}
            disabled={unreadable.length + fractional.length > 0} onPublished={onPublished}>
            <Button kind="quiet" onClick={() => keep("[]")}>{say.discard}</Button>
          </Review>
        </>
      )}
    </>
  );
}
