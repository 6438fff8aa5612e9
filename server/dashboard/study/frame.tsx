// The page of an analysis: the scenario on one side, the question and its answer on the other.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Sampling as Kept } from "../desk/link";
import { Progress } from "../desk/progress";
import { changeScenario, useQuestion } from "../desk/work";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import { NumberField, Select, Tabs } from "../widgets/controls";
import { Card, Page } from "../widgets/layout";
import { Answered, Notice, Warnings } from "../widgets/status";
import type { Common, Result } from "./answers";
import { Editor } from "./editor";
import type { JsonObject } from "./json";
import { MetricSelect } from "./metrics";
import { statsOf, useRange, withValue, type Stat } from "./scenario";
import type { Draft, Study } from "./study";
import "./study.css";

const words = defineWords(
  {
    scenario: "Scenario", stats: "Stats", show: "Edit as", question: "The question, as JSON", method: "Method",
    auto: "Exact if it fits", exact: "Exact only", sampled: "Always sample", trials: "Trials", others: "Load an example",
    unread: "The JSON has an error. Anything below is the last answer.",
  },
  {
    scenario: "シナリオ", stats: "ステータス", show: "編集方法", question: "質問（JSON）", method: "計算方法",
    auto: "可能なら厳密解", exact: "厳密解のみ", sampled: "常にサンプリング", trials: "試行回数", others: "サンプルを読み込む",
    unread: "JSON にエラーがあります。以下は直前の結果です。",
  },
);

function Slider({ stat, onChange }: { stat: Stat; onChange: (value: number) => void }) {
  const { from, to, step } = useRange(stat);
  return (
    <div class="stat">
      <span title={stat.path} aria-hidden="true">{stat.name.replaceAll("_", "_\u200b")}</span>
      <input type="range" aria-label={stat.path} min={from} max={to} step={step} value={stat.value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)} />
      <NumberField label={stat.path} value={stat.value} onChange={onChange} />
    </div>
  );
}

function Sliders({ scenario }: { scenario: Draft }) {
  const stats = statsOf(scenario.value);
  const set = (stat: Stat, value: number) => changeScenario(withValue(scenario.value, stat.keys, value) as JsonObject);
  if (stats.length === 0) return null;
  return (
    <div class="stats">
      {[...new Set(stats.map(({ group }) => group))].map((group) => (
        <div key={group}>
          {group && <h3>{group}</h3>}
          {stats.filter((stat) => stat.group === group).map((stat) => <Slider key={stat.path} stat={stat} onChange={(value) => set(stat, value)} />)}
        </div>
      ))}
    </div>
  );
}

function Sampling() {
  const say = useWords(words);
  const [sampling, setSampling] = useQuestion<Kept>("sampling", {});
  const { method = "auto", trials = 10_000 } = sampling;
  return (
    <div class="row fields">
      <Select label={say.method} value={method} onChange={(next) => setSampling({ ...sampling, method: next })}
        options={[["auto", say.auto], ["exact", say.exact], ["sampled", say.sampled]]} />
      <NumberField label={say.trials} value={trials} onChange={(next) => setSampling({ ...sampling, trials: next })} />
    </div>
  );
}

export function StatSelect({ label, stats, value, onChange }: { label: string; stats: Stat[]; value: string; onChange: (stat: Stat) => void }) {
  const paths = [...new Set([...stats.map(({ path }) => path), value])];
  const choose = (path: string) => stats.filter((stat) => stat.path === path).forEach((stat) => onChange(stat));
  return <Select label={label} value={value} options={paths.map((path) => [path, path || "–"])} onChange={choose} />;
}

/** `result` is any from the answer. */
export function StudyMetric({ study, result }: { study: Study<unknown>; result: Result | undefined }) {
  return <MetricSelect metrics={result?.metrics} value={plain(study.question.value.metric ?? "win_rate")} onChange={(metric) => study.change({ metric })} />;
}

interface FrameProps<T> {
  title: string;
  lead: string;
  study: Study<T>;
  controls?: ComponentChildren;
  /** For an analysis that samples whatever the method. */
  alwaysSampled?: boolean;
  /** For a question that has no controls, and so opens as JSON. */
  questionFirst?: boolean;
  children: (answer: T) => ComponentChildren;
}

export function StudyPage<T extends Common>({ title, lead, study, controls, alwaysSampled, questionFirst = false, children }: FrameProps<T>) {
  const say = useWords(words);
  const { scenario, question, answer, call } = study;
  const [chosen, choose] = useQuestion("edit", "stats");
  const [questionOpen, setQuestionOpen] = useState(questionFirst);
  const editing = scenario.fault ? "json" : chosen;
  const { problem } = answer;
  const inScenario = problem && /^scenario(\.|$)/.test(problem.path);
  const scenarioProblem = inScenario ? { detail: problem.detail, path: problem.path.slice("scenario.".length) } : undefined;
  const questionProblem = problem && !inScenario && (problem.path.split(".")[0] ?? "") in question.value ? problem : undefined;
  const { name } = scenario.value;
  // Mending the error must not close the editor under the cursor.
  const typeQuestion = (text: string) => {
    setQuestionOpen(true);
    question.setText(text);
  };
  const typeScenario = (text: string) => {
    choose("json");
    scenario.setText(text);
  };
  return (
    <Page title={title} lead={lead} call={call}>
      <div class={`study ${editing === "json" || questionFirst ? "wide" : ""}`}>
        <Card title={typeof name === "string" ? name : say.scenario}
          aside={<Tabs label={say.show} value={editing} onChange={choose} options={[["stats", say.stats], ["json", "JSON"]]} />}>
          {editing === "json"
            ? <Editor label={say.scenario} draft={{ ...scenario, setText: typeScenario }} problem={scenarioProblem} />
            : <Sliders scenario={scenario} />}
          {!alwaysSampled && <Sampling />}
          <details open={questionOpen || Boolean(question.fault ?? questionProblem)} onToggle={(event) => setQuestionOpen(event.currentTarget.open)}>
            <summary>{say.question}</summary>
            <Editor label={say.question} draft={{ ...question, setText: typeQuestion }} problem={questionProblem} />
          </details>
          <a href={link("examples")}>{say.others}</a>
        </Card>
        <div class="stack">
          {controls && <Card><fieldset class="row fields" disabled={Boolean(question.fault)}>{controls}</fieldset></Card>}
          <Progress of={answer} />
          {!call && <Notice tone="warn">{say.unread}</Notice>}
          <div class={`stack answer ${call ? "" : "stale"}`}>
            <Answered answer={answer}>{(value) => <>{children(value)}<Warnings warnings={value.warnings} /></>}</Answered>
          </div>
        </div>
      </div>
    </Page>
  );
}
