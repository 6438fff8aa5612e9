// Choose a target, and read the value that meets it, or why none does.
import { useState } from "preact/hooks";
import { ask, asProblem, type Problem } from "../api";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { go } from "../router";
import { Button, NumberField, Select } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import { Badge, ProblemBox, Warnings } from "../widgets/status";
import type { TuneAnswer, Tuning } from "./answers";
import { StatSelect, StudyPage } from "./frame";
import { isObject, pretty, type Json, type JsonObject } from "./json";
import { between, figure, isRate, Methods, useMetricName } from "./metrics";
import { statsOf, withValue } from "./scenario";
import { useStudy, type Study } from "./study";
import { Sweep } from "./sweep";

const words = defineWords(
  {
    title: "Tune", lead: "Choose a target, and get the value that meets it.", vary: "Change", metric: "Until", target: "Target",
    tuned: "On target", cliff: "Cliff", unreachable: "Out of reach", apply: "Use in the scenario", publish: "Publish…",
    curve: "Around the answer", status: "Status", value: "Tuned value", fresh: "Measured again on a fresh seed:",
    several: "This question has several goals or values. Edit it under “The question, as JSON”.",
    gives: (point: string, figures: string) => `${point} gives ${figures}.`,
    jumps: (one: string, other: string) => `No value lands on the target: one step jumps across it. ${one} ${other} Try a finer step, or change another stat.`,
    closest: (best: string) => `No value that was tried comes near the target. This is the closest: ${best} Widen the range, or change another stat.`,
  },
  {
    title: "調整", lead: "目標を決めると、それを満たす値を求めます。", vary: "動かす値", metric: "指標", target: "目標",
    tuned: "目標達成", cliff: "崖", unreachable: "到達不能", apply: "シナリオに反映", publish: "公開…",
    curve: "解の周辺", status: "状態", value: "調整後の値", fresh: "別のシードでの再測定:",
    several: "目標または動かす値が複数あります。「質問（JSON）」で編集してください。",
    gives: (point, figures) => `${point} では ${figures} です。`,
    jumps: (one, other) => `1刻みで目標を飛び越えるため、ちょうどの値がありません。${one}${other}刻みを細かくするか、別の値を動かしてください。`,
    closest: (best) => `試した値はどれも目標に届きません。最も近いのは次の値です。${best}範囲を広げるか、別の値を動かしてください。`,
  },
);

const tones = { tuned: "good", cliff: "warn", unreachable: "bad" } as const;

function pointText(values: JsonObject = {}): string {
  return Object.entries(values).map(([path, value]) => `${path} = ${plain(value)}`).join(", ");
}

/** For each metric that has a goal, its number or the ends of its band. */
function goalsOf(answer: TuneAnswer): [string, number[]][] {
  const { target } = answer.provenance.request;
  const ends = (goal: Json | undefined) => [goal].flat().filter((end) => typeof end === "number");
  return Object.entries(isObject(target) ? target : { [answer.metric]: target }).map(([metric, goal]) => [metric, ends(goal)]);
}

function Explanation({ tuning, goals }: { tuning: Tuning; goals: [string, number[]][] }) {
  const say = useWords(words);
  const name = useMetricName();
  type Point = Tuning["neighbours"][number];
  const figures = (result: Pick<Point, "metrics" | "intervals">) => goals.map(([metric]) => {
    const interval = between(metric, result.intervals?.[metric]);
    return `${name(metric)} ${figure(metric, result.metrics[metric])}${interval && ` (${interval})`}`;
  }).join(", ");
  const gives = (point: Point) => say.gives(pointText(point.values), figures(point));
  const across = tuning.neighbours.find((other) =>
    goals.some(([metric, ends]) => ends.some((end) => ((tuning.metrics[metric] ?? NaN) - end) * ((other.metrics[metric] ?? NaN) - end) < 0)));
  const sentence = {
    tuned: gives(tuning),
    cliff: say.jumps(gives(tuning), across ? gives(across) : ""),
    unreachable: say.closest(gives(tuning)),
  }[tuning.status];
  return <p>{sentence} {tuning.verification && <span class="muted">{say.fresh} {figures(tuning.verification)}</span>}</p>;
}

/** Publishes by way of a job, so that the version keeps the evidence for its values. */
function Publish({ study }: { study: Study<TuneAnswer> }) {
  const say = useWords(words);
  const [problem, setProblem] = useState<Problem>();
  const [busy, setBusy] = useState(false);
  async function publish() {
    setBusy(true);
    try {
      const { id } = await ask<{ id: string }>({ path: "/v1/jobs", body: { analysis: "tune", request: study.body } });
      await ask({ path: `/v1/jobs/${id}?wait=30` });
      go("values", { job: id });
    } catch (error) {
      setProblem(asProblem(error));
      setBusy(false);
    }
  }
  return <><Button kind="primary" disabled={busy || !isCurrent(study)} onClick={() => void publish()}>{say.publish}</Button><ProblemBox problem={problem} /></>;
}

function isCurrent({ call, answer }: Study<TuneAnswer>): boolean {
  return call !== null && !answer.loading && !answer.problem;
}

function OneTuning({ answer, study }: { answer: TuneAnswer & Tuning; study: Study<TuneAnswer> }) {
  const say = useWords(words);
  const { request } = answer.provenance;
  const goals = goalsOf(answer);
  const tuned = statsOf(request.scenario as JsonObject).flatMap((stat) => {
    const value = answer.values[stat.path];
    return typeof value === "number" ? { ...stat, value } : [];
  });
  const whole = tuned.length === Object.keys(answer.values).length;
  const apply = () => study.scenario.setText(pretty(tuned.reduce<Json>((tree, { keys, value }) => withValue(tree, keys, value), study.scenario.value)));
  const [stat] = tuned;
  const [metric, targets] = goals[0] ?? [answer.metric, []];
  return (
    <>
      <Card title={Object.keys(answer.values).join(", ")} aside={<><Badge tone={tones[answer.status]}>{say[answer.status]}</Badge><Methods results={[answer]} /></>}>
        <output class="hero" aria-label={say.value}>{Object.values(answer.values).map(plain).join(", ")}</output>
        <Explanation tuning={answer} goals={goals} />
        <div class="row">
          <Publish study={study} />
          {whole && <Button disabled={!isCurrent(study)} onClick={apply}>{say.apply}</Button>}
        </div>
      </Card>
      {stat && whole && tuned.length === 1 && <Sweep title={say.curve} request={request} stat={stat} result={answer} metric={metric} targets={targets} />}
    </>
  );
}

function ManyTunings({ answer, study }: { answer: TuneAnswer & { rows: Tuning[] }; study: Study<TuneAnswer> }) {
  const say = useWords(words);
  return (
    <Card title={say.value} aside={<Methods results={answer.rows} />}>
      <Table label={say.value} rows={answer.rows} columns={[
        { title: Object.keys(answer.rows[0]?.at ?? {}).join(", "), cell: (row) => Object.values(row.at ?? {}).map(plain).join(", ") },
        { title: say.status, cell: (row) => <Badge tone={tones[row.status]}>{say[row.status]}</Badge> },
        { title: say.value, cell: (row) => <><Explanation tuning={row} goals={goalsOf(answer)} /><Warnings warnings={row.warnings} /></> },
      ]} />
      <div class="row"><Publish study={study} /></div>
    </Card>
  );
}

function Controls({ study }: { study: Study<TuneAnswer> }) {
  const say = useWords(words);
  const name = useMetricName();
  const { target, vary = "enemy.hp", metric: asked = "win_rate" } = study.question.value;
  const path = isObject(vary) ? vary.path : vary;
  if (typeof target !== "number" || typeof path !== "string") return <p class="muted">{say.several}</p>;
  const metric = plain(asked);
  const { value } = study.answer;
  const metrics = (value && ("rows" in value ? value.rows[0] : value))?.metrics ?? {};
  const scale = isRate(metric) ? 100 : 1;
  const aim = (next: number) => study.change({ target: Number((next / scale).toPrecision(12)) });
  const shown = Number((target * scale).toPrecision(12));
  return (
    <>
      <StatSelect label={say.vary} stats={study.stats} value={path} onChange={(stat) => study.change({ vary: stat.path })} />
      <Select label={say.metric} value={metric} options={[...new Set([...Object.keys(metrics), metric])].map((one) => [one, name(one)])}
        onChange={(next) => study.change({ metric: next, target: Number((metrics[next] ?? target).toPrecision(2)) })} />
      <NumberField label={isRate(metric) ? `${say.target} (%)` : say.target} value={shown} onChange={aim} />
      {isRate(metric) && <input type="range" aria-label={say.target} min={1} max={99} value={shown} onInput={(event) => aim(event.currentTarget.valueAsNumber)} />}
    </>
  );
}

export function Tune() {
  const say = useWords(words);
  const study = useStudy<TuneAnswer>("tune", ([stat]) => ({ target: 0.7, vary: stat?.path }));
  return (
    <StudyPage title={say.title} lead={say.lead} study={study} controls={<Controls study={study} />}>
      {(answer) => ("rows" in answer ? <ManyTunings answer={answer} study={study} /> : <OneTuning answer={answer} study={study} />)}
    </StudyPage>
  );
}
