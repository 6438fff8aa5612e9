// The question of a tune with one goal and one value, as fields.
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { NumberField, Select } from "../widgets/controls";
import { tidy } from "../widgets/numbers";
import type { Figure, TuneAnswer } from "./answers";
import { StatSelect } from "./frame";
import { isObject, type Json, type JsonObject } from "./json";
import { isRate, MetricSelect } from "./metrics";
import type { Study } from "./study";

const words = defineWords(
  {
    vary: "Change", goal: "Goal", target: "Target", low: "At least", high: "At most", from: "From", to: "To", step: "Step", auto: "auto",
    goals: { number: "Near a target", band: "Within a band", max: "Highest", min: "Lowest" },
    several: "This question has several goals or values. Edit it under “The question, as JSON”.",
  },
  {
    vary: "動かす値", goal: "条件", target: "目標", low: "下限", high: "上限", from: "最小", to: "最大", step: "刻み", auto: "自動",
    goals: { number: "目標に近づける", band: "範囲に収める", max: "最大にする", min: "最小にする" },
    several: "目標または動かす値が複数あります。「質問（JSON）」で編集してください。",
  },
);

/** Each metric that has a goal, with that goal. */
export function goalsIn({ target, metric = "win_rate" }: JsonObject): [string, Json | undefined][] {
  return Object.entries(isObject(target) ? target : { [plain(metric)]: target });
}

export function endsOf(goal: Json | undefined): number[] {
  return [goal].flat().filter((end) => typeof end === "number");
}

function goalAround(kind: string, metric: string, figure: number): Json {
  const middle = Number(figure.toPrecision(2));
  if (kind === "number") return middle;
  if (kind !== "band") return kind;
  const ends = isRate(metric) ? [Math.max(0, middle - 0.05), Math.min(1, middle + 0.05)] : [middle * 0.9, middle * 1.1];
  return ends.map(tidy).sort((a, b) => a - b);
}

function Target({ metric, goal, onChange }: { metric: string; goal: Json | undefined; onChange: (goal: Json) => void }) {
  const say = useWords(words);
  const unit = isRate(metric) ? " (%)" : "";
  const ends = endsOf(goal);
  const aim = (at: number, end: number) => onChange(Array.isArray(goal) ? ends.with(at, end) : end);
  const labels = Array.isArray(goal) ? [say.low, say.high] : [say.target];
  return (
    <>
      {ends.slice(0, 2).map((end, at) => <NumberField key={at} label={labels[at] + unit} inPercent={isRate(metric)} value={end} onChange={(next) => aim(at, next)} />)}
      {typeof goal === "number" && isRate(metric) && (
        <input type="range" aria-label={say.target} min={1} max={99} value={goal * 100} onInput={(event) => aim(0, event.currentTarget.valueAsNumber / 100)} />
      )}
    </>
  );
}

function SearchRange({ axis, onChange }: { axis: JsonObject; onChange: (axis: JsonObject) => void }) {
  const say = useWords(words);
  return (["from", "to", "step"] as const).map((end) => (
    <NumberField key={end} label={say[end]} placeholder={say.auto} value={endsOf(axis[end])[0]}
      onChange={(value) => onChange({ ...axis, [end]: value })} onClear={() => onChange({ ...axis, [end]: undefined })} />
  ));
}

export function TuneControls({ study }: { study: Study<TuneAnswer> }) {
  const say = useWords(words);
  const { vary = study.scenario.value.kind === "adventure" ? "difficulty_shift" : "enemy.hp" } = study.question.value;
  const axis = isObject(vary) ? vary : { path: vary };
  const [only, ...others] = goalsIn(study.question.value);
  if (!only || others.length > 0 || typeof axis.path !== "string") return <p class="muted">{say.several}</p>;
  const [metric, goal] = only;
  const { value } = study.answer;
  const metrics: Record<string, Figure> = (value && ("rows" in value ? value.rows[0] : value))?.metrics ?? {};
  const kind = typeof goal === "string" ? goal : Array.isArray(goal) ? "band" : "number";
  const restart = (nextKind: string, next: string) =>
    study.change({ metric: next, target: goalAround(nextKind, next, metrics[next] ?? 0.5), ...(next !== metric && { tolerance: undefined }) });
  const setAxis = (next: JsonObject) => study.change({ vary: endsOf([next.from ?? null, next.to ?? null, next.step ?? null]).length > 0 ? next : next.path });
  return (
    <>
      <MetricSelect metrics={metrics} value={metric} onChange={(next) => restart(kind, next)} />
      <Select label={say.goal} value={kind} options={Object.entries(say.goals)} onChange={(next) => restart(next, metric)} />
      <Target metric={metric} goal={goal} onChange={(target) => study.change({ metric, target })} />
      <div class="row fields whole">
        <StatSelect label={say.vary} stats={study.stats} value={axis.path} onChange={(stat) => study.change({ vary: stat.path })} />
        {!axis.values && <SearchRange axis={axis} onChange={setAxis} />}
      </div>
    </>
  );
}
