// The tiers of a ladder: what each changes, and the band that it must stay in.
import { plain } from "../format";
import { Changes } from "../forms/changes";
import { Place, TextAt, useForm } from "../forms/fields";
import { Remove } from "../forms/parts";
import { defineWords, useWords } from "../i18n";
import { freeName, listAt, objectAt, valueAt, type Keys } from "../tree";
import { Button, NumberField } from "../widgets/controls";
import { isRate, useMetricName } from "./metrics";
import type { Stat } from "./scenario";

const words = defineWords(
  { tier: "Tier", name: "Name", add: "Add a tier", any: "any", low: (metric: string) => `${metric} at least`, high: "At most" },
  { tier: "段階", name: "名前", add: "段階を追加", any: "なし", low: (metric) => `${metric}の下限`, high: "上限" },
);

function Band({ tier, metric }: { tier: Keys; metric: string }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const open = isRate(metric) ? [0, 1] : [-1e9, 1e9];
  const band = (valueAt(root, [...tier, "band", metric]) ?? open) as number[];
  const setEnd = (at: number, end: number | undefined) => {
    const next = band.with(at, end ?? open[at] ?? 0);
    const others = Object.entries(objectAt(root, ...tier, "band")).filter(([name]) => name !== metric);
    const bands = next.every((each, index) => each === open[index]) ? others : [...others, [metric, next] as const];
    set([...tier, "band"], bands.length > 0 ? Object.fromEntries(bands) : undefined);
  };
  const labels = [say.low(useMetricName()(metric)), say.high];
  return (
    <div class="row fields">
      <Place keys={[...tier, "band"]}>
        {(isInvalid) => labels.map((label, at) => (
          <NumberField key={at} label={isRate(metric) ? `${label} (%)` : label} inPercent={isRate(metric)} placeholder={say.any} isInvalid={isInvalid}
            value={band[at] === open[at] ? undefined : band[at]} onChange={(end) => setEnd(at, end)} onClear={() => setEnd(at, undefined)} />
        ))}
      </Place>
    </div>
  );
}

export function TierForm({ stats }: { stats: Stat[] }) {
  const say = useWords(words);
  const { root, set } = useForm();
  const cases = listAt(root, "cases");
  const add = () => set(["cases"], [...cases, { name: freeName(`${say.tier} ${cases.length + 1}`, cases.map((each) => objectAt(each).name)), set: objectAt(cases.at(-1), "set") }]);
  return (
    <div class="entry">
      {cases.map((_, at) => {
        const [tier, title] = [["cases", String(at)], `${say.tier} ${at + 1}`];
        return (
          <fieldset key={at} class="part">
            <legend>{title}</legend>
            <div class="row fields">
              <TextAt keys={[...tier, "name"]} label={say.name} isNeeded />
              {cases.length > 1 && <Remove what={title} onClick={() => set(tier, undefined)} />}
            </div>
            <Changes changes={objectAt(root, ...tier, "set")} among={stats} onChange={(changes) => set([...tier, "set"], changes)} />
            <Band tier={tier} metric={plain(root.metric ?? "win_rate")} />
            <Place keys={tier} />
          </fieldset>
        );
      })}
      <div><Button onClick={add}>{say.add}</Button></div>
    </div>
  );
}
