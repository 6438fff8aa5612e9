// A set of changes by path, such as a tier's, a mode's or a patch's.
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { isObject, type Json, type JsonObject } from "../study/json";
import { cutLabel } from "../widgets/chart";
import { Button, NumberField, Select } from "../widgets/controls";
import { Remove } from "./parts";

const words = defineWords(
  { stat: "Stat", how: "How", value: "Value", add: "Add a change", operations: { "": "set to", $times: "times", $plus: "plus" } },
  { stat: "ステータス", how: "変え方", value: "値", add: "変更を追加", operations: { "": "指定値", $times: "倍率", $plus: "加算" } },
);

/** What may be changed. One that stands for many has no value of its own. */
export interface Changeable {
  path: string;
  label?: string;
  value?: number;
}

const neutral = { $times: 1, $plus: 0 };

function firstChange({ value }: Changeable): Json {
  return value ?? { $times: neutral.$times };
}

export function Changes({ changes, among, onChange }: { changes: JsonObject; among: Changeable[]; onChange: (changes: JsonObject) => void }) {
  const say = useWords(words);
  const rows = Object.entries(changes);
  const free = among.filter(({ path }) => !Object.hasOwn(changes, path));
  const put = (at: number, ...row: [path: string, change: Json][]) => onChange(Object.fromEntries(rows.toSpliced(at, 1, ...row)));
  const choose = (at: number, chosen: Changeable | undefined) => chosen && put(at, [chosen.path, firstChange(chosen)]);
  return (
    <>
      {rows.map(([path, change], at) => {
        const [[operation, amount] = ["", change], ...more] = isObject(change) ? Object.entries(change) : [];
        const isSimple = typeof amount === "number" && more.length === 0 && operation in say.operations;
        const own = among.filter((each) => each.path === path);
        return (
          <div key={at} class="row fields change">
            <Select label={say.stat} value={path} options={[...own, ...free].map((each) => [each.path, each.label ?? each.path])}
              onChange={(next) => choose(at, free.find((each) => each.path === next))} />
            {isSimple ? (
              <>
                <Select label={say.how} value={operation} options={Object.entries(say.operations)}
                  onChange={(next) => put(at, [path, next === "$times" || next === "$plus" ? { [next]: neutral[next] } : (own[0]?.value ?? amount)])} />
                <NumberField label={say.value} value={amount} onChange={(next) => put(at, [path, operation ? { [operation]: next } : next])} />
              </>
            ) : <code>{cutLabel(plain(change), 40)}</code>}
            <Remove what={own[0]?.label ?? path} onClick={() => put(at)} />
          </div>
        );
      })}
      <div><Button disabled={free.length === 0} onClick={() => choose(rows.length, free[0])}>{say.add}</Button></div>
    </>
  );
}
