// Choose a target, and read the value that meets it, or why none does.
import { changeScenario, useQuestion } from "../desk/work";
import { plain } from "../format";
import { Cautions } from "../forms/faults";
import { takeUp } from "../game/changes";
import { numbersOf, withStatValue } from "../game/numbers";
import { defineWords, useWords } from "../i18n";
import { go } from "../router";
import { objectAt } from "../tree";
import { Button } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import { ProblemBox } from "../widgets/status";
import { submission, useSubmit } from "../workflow/job";
import { StatusBadge } from "../workflow/tuning";
import type { TuneAnswer, Tuning } from "./answers";
import { StudyPage } from "./frame";
import type { JsonObject } from "./json";
import { between, figure, Methods, useMetricName } from "./metrics";
import { statsOf } from "./scenario";
import { useStudy, type Study } from "./study";
import { Sweep } from "./sweep";
import { endsOf, goalsIn, TuneControls } from "./tune-controls";

const words = defineWords(
  {
    title: "Tune", lead: "Choose a target, and get the value that meets it.",
    apply: "Use in the scenario", publish: "Publish…",
    curve: "Around the answer", status: "Status", result: "Result", value: "Tuned value", fresh: "Measured again on a fresh seed:",
    alike: (path: string, low: string, high: string) => `The trials cannot tell ${path} apart from ${low} to ${high}.`,
    gives: (point: string, figures: string) => `${point} gives ${figures}.`,
    jumps: (one: string, other: string) => `No value lands on the target: one step jumps across it. ${one} ${other} Try a finer step, or change another stat.`,
    jumpsElsewhere: (best: string) => `No value lands on the target: one step, away from this value, jumps across it. Nothing that was tried comes nearer than this: ${best} Try a finer step, or change another stat.`,
    closest: (best: string) => `No value that was tried comes near the target. This is the closest: ${best} Widen the range, or change another stat.`,
  },
  {
    title: "調整", lead: "目標を決めると、それを満たす値を求めます。",
    apply: "シナリオに反映", publish: "公開…",
    curve: "解の周辺", status: "状態", result: "結果", value: "調整後の値", fresh: "別のシードでの再測定:",
    alike: (path, low, high) => `この試行数では、${path} の ${low} から ${high} までを区別できません。`,
    gives: (point, figures) => `${point} では ${figures} です。`,
    jumps: (one, other) => `1刻みで目標を飛び越えるため、ちょうどの値がありません。${one}${other}刻みを細かくするか、別の値を動かしてください。`,
    jumpsElsewhere: (best) => `この値から離れた所で、1刻みで目標を飛び越えます。試した中で最も近いのは次の値です。${best}刻みを細かくするか、別の値を動かしてください。`,
    closest: (best) => `試した値はどれも目標に届きません。最も近いのは次の値です。${best}範囲を広げるか、別の値を動かしてください。`,
  },
);

function pointText(values: JsonObject = {}): string {
  return Object.entries(values).map(([path, value]) => `${path} = ${plain(value)}`).join(", ");
}

/** For each metric that has a goal, its number or the ends of its band. */
function goalsOf(answer: TuneAnswer): [string, number[]][] {
  return goalsIn({ ...answer.provenance.request, metric: answer.metric }).map(([metric, goal]) => [metric, endsOf(goal)]);
}

function Explanation({ tuning, goals }: { tuning: Tuning; goals: [string, number[]][] }) {
  const say = useWords(words);
  const name = useMetricName();
  type Point = Tuning["neighbours"][number];
  const figures = (result: Pick<Point, "metrics" | "intervals">) => goals.map(([metric]) => {
    const interval = between(metric, result.intervals?.[metric]);
    return `${name(metric).replace(/^[A-Z][a-z]/, (start) => start.toLowerCase())} ${figure(metric, result.metrics[metric])}${interval && ` (${interval})`}`;
  }).join(", ");
  const gives = (point: Point) => say.gives(pointText(point.values), figures(point));
  const across = tuning.neighbours.find((other) =>
    goals.some(([metric, ends]) => ends.some((end) => ((tuning.metrics[metric] ?? NaN) - end) * ((other.metrics[metric] ?? NaN) - end) < 0)));
  const sentence = {
    tuned: gives(tuning),
    cliff: across ? say.jumps(gives(tuning), gives(across)) : say.jumpsElsewhere(gives(tuning)),
    unreachable: say.closest(gives(tuning)),
  }[tuning.status];
  const alike = Object.entries(tuning.indistinguishable ?? {}).filter(([, [low, high]]) => low < high)
    .map(([path, [low, high]]) => `${say.alike(path, plain(low), plain(high))} `).join("");
  return <p>{sentence} {alike}{tuning.verification && <span class="muted">{say.fresh} {figures(tuning.verification)}</span>}</p>;
}

/** The tuned values as changes that Review and ship can list. Undefined unless they all are. */
function reviewable({ values }: Tuning, scenario: JsonObject) {
  const changes = numbersOf(scenario).flatMap(({ path, value: before }) => {
    const after = values[path];
    return typeof after === "number" ? [{ path, before, after }] : [];
  });
  return scenario.encounters && changes.length === Object.keys(values).length ? changes : undefined;
}

/**
 * Publishes by way of a job, so that the version keeps the evidence for its values. A whole game's go through its review,
 * since they bear on other fights too, and must ship with the changes that they were tuned beside.
 */
function Publish({ study, tuning }: { study: Study<TuneAnswer>; tuning?: Tuning }) {
  const say = useWords(words);
  const { busy, problem, submit } = useSubmit();
  const publish = () => submit(submission("tune", study.body), ({ id }) => {
    const changes = tuning && reviewable(tuning, study.scenario.value);
    if (!changes) return go("jobs", { open: `publish:${id}` });
    takeUp(changes, { job: id, types: tuning.types });
    go("review");
  });
  return <><Button kind="primary" disabled={busy || !isCurrent(study)} onClick={publish}>{say.publish}</Button><ProblemBox problem={problem} /></>;
}

function isCurrent({ call, answer }: Study<TuneAnswer>): boolean {
  return call !== null && answer.fresh !== undefined;
}

function OneTuning({ answer, study }: { answer: TuneAnswer & Tuning; study: Study<TuneAnswer> }) {
  const say = useWords(words);
  const { request } = answer.provenance;
  const goals = goalsOf(answer);
  const tuned = statsOf(objectAt(request, "scenario"), request.encounter).flatMap((stat) => {
    const value = answer.values[stat.path];
    return typeof value === "number" ? { ...stat, value } : [];
  });
  const whole = tuned.length === Object.keys(answer.values).length;
  const [applied, setApplied] = useQuestion<string[]>("tuned", []);
  const apply = () => {
    changeScenario(tuned.reduce((tree, { keys, value }) => withStatValue(tree, keys, value), study.scenario.value));
    setApplied([...new Set([...applied, ...Object.keys(answer.values)])]);
  };
  const [stat] = tuned;
  const beside = [answer, ...answer.neighbours].flatMap(({ values }) => endsOf(values[stat?.path ?? ""]));
  const [metric, targets] = goals[0] ?? [answer.metric, []];
  return (
    <>
      <Card title={Object.keys(answer.values).join(", ")} aside={<><StatusBadge status={answer.status} /><Methods results={[answer]} /></>}>
        <div class="headline">
          <output class="hero" aria-label={say.value}>{Object.values(answer.values).map(plain).join(", ")}</output>
          <div class="row">
            {whole && <Button disabled={!isCurrent(study)} onClick={apply}>{say.apply}</Button>}
            <Publish study={study} tuning={answer} />
          </div>
        </div>
        <Explanation tuning={answer} goals={goals} />
      </Card>
      {stat && whole && tuned.length === 1 && <Sweep title={say.curve} request={request} stat={stat} result={answer} metric={metric} targets={targets} also={beside} />}
    </>
  );
}

function ManyTunings({ answer, study }: { answer: TuneAnswer & { rows: Tuning[] }; study: Study<TuneAnswer> }) {
  const say = useWords(words);
  return (
    <Card title={say.value} aside={<Methods results={answer.rows} />}>
      <Table label={say.value} rows={answer.rows} columns={[
        { title: Object.keys(answer.rows[0]?.at ?? {}).join(", "), cell: (row) => Object.values(row.at ?? {}).map(plain).join(", ") },
        { title: Object.keys(answer.rows[0]?.values ?? {}).join(", "), numeric: true, cell: (row) => <b>{Object.values(row.values).map(plain).join(", ")}</b> },
        { title: say.status, cell: (row) => <StatusBadge status={row.status} /> },
        { title: say.result, cell: (row) => <><Explanation tuning={row} goals={goalsOf(answer)} /><Cautions warnings={row.warnings} /></> },
      ]} />
      <div class="row"><Publish study={study} /></div>
    </Card>
  );
}

export function Tune() {
  const say = useWords(words);
  const study = useStudy<TuneAnswer>("tune", "tune", ([stat]) => ({ target: 0.7, vary: stat?.path }));
  return (
    <StudyPage title={say.title} lead={say.lead} study={study} controls={<TuneControls study={study} />}>
      {(answer) => ("rows" in answer ? <ManyTunings answer={answer} study={study} /> : <OneTuning answer={answer} study={study} />)}
    </StudyPage>
  );
}
