// The axes of a table, as fields. One that has no range of its own is centred on its stat, and so moves with it.
import { plain } from "../format";
import { Remove } from "../forms/parts";
import { defineWords, useWords } from "../i18n";
import { listAt } from "../tree";
import { Button, NumberField } from "../widgets/controls";
import { tidy } from "../widgets/numbers";
import { StatSelect } from "./frame";
import { isObject, type JsonObject } from "./json";
import { valuesAround, type Stat } from "./scenario";
import type { Study } from "./study";

const words = defineWords(
  { axes: ["Across", "Down"], axis: "Axis", from: "From", to: "To", step: "Step", add: "Add an axis" },
  { axes: ["横軸", "縦軸"], axis: "軸", from: "最小", to: "最大", step: "刻み", add: "軸を追加" },
);

function axesOf({ vary }: JsonObject): JsonObject[] {
  return [vary].flat().filter(isObject);
}

function completed(axis: JsonObject, stats: Stat[]): JsonObject {
  const stat = Object.keys(axis).length === 1 ? stats.find(({ path }) => path === axis.path) : undefined;
  return stat ? { ...axis, values: valuesAround(stat, 9, 0.35) } : axis;
}

export function completeAxes(question: JsonObject, stats: Stat[]): JsonObject {
  return { ...question, vary: axesOf(question).map((axis) => completed(axis, stats)) };
}

/** Undefined for cases, and for values that are not numbers. */
function rangeOf(axis: JsonObject): Record<"from" | "to" | "step", number> | undefined {
  if (typeof axis.from === "number" && typeof axis.to === "number") return { from: axis.from, to: axis.to, step: Number(axis.step ?? 1) };
  const values = listAt(axis, "values").filter((value) => typeof value === "number");
  const [from, to] = [values[0], values.at(-1)];
  return from === undefined || to === undefined ? undefined : { from, to, step: tidy(Math.abs(to - from) / Math.max(1, values.length - 1)) || 1 };
}

export function AxisControls({ study }: { study: Study<unknown> }) {
  const say = useWords(words);
  const axes = axesOf(study.question.value);
  const put = (at: number, ...axis: JsonObject[]) => study.change({ vary: axes.toSpliced(at, 1, ...axis) });
  const unused = study.stats.find(({ path }) => !axes.some((axis) => axis.path === path));
  return (
    <>
      {axes.map((axis, at) => {
        const [label, range] = [say.axes[at] ?? `${say.axis} ${at + 1}`, rangeOf(completed(axis, study.stats))];
        return (
          <div key={at} class="row fields whole" role="group" aria-label={`${say.axis} ${at + 1}`}>
            <StatSelect label={label} stats={study.stats} value={plain(axis.path ?? axis.name ?? "")} onChange={({ path }) => put(at, { path })} />
            {range && (["from", "to", "step"] as const).map((end) => (
              <NumberField key={end} label={say[end]} value={range[end]} onChange={(value) => put(at, { path: axis.path, ...range, [end]: value })} />
            ))}
            {axes.length > 1 && <Remove what={label} onClick={() => put(at)} />}
          </div>
        );
      })}
      {axes.length < say.axes.length && unused && <Button onClick={() => put(axes.length, { path: unused.path })}>{say.add}</Button>}
    </>
  );
}
