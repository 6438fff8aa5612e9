// Every number that is worth moving, each with a slider.
import { useRange, type Stat } from "../study/scenario";
import { NumberField } from "../widgets/controls";
import { Place, useForm } from "./fields";

function Slider({ stat }: { stat: Stat }) {
  const { set } = useForm();
  const { from, to, step } = useRange(stat);
  return (
    <div class="stat">
      <span title={stat.path} aria-hidden="true">{stat.name.replaceAll("_", "_\u200b")}</span>
      <input type="range" aria-label={stat.path} min={from} max={to} step={step} value={stat.value}
        onInput={(event) => set(stat.keys, event.currentTarget.valueAsNumber)} />
      <Place keys={stat.keys}>{(isInvalid) => <NumberField label={stat.path} value={stat.value} isInvalid={isInvalid} onChange={(value) => set(stat.keys, value)} />}</Place>
    </div>
  );
}

export function Sliders({ stats }: { stats: Stat[] }) {
  return [...new Set(stats.map(({ group }) => group))].map((group) => (
    <div key={group} class="stats">
      {group && <h3>{group}</h3>}
      {stats.filter((stat) => stat.group === group).map((stat) => <Slider key={stat.path} stat={stat} />)}
    </div>
  ));
}
