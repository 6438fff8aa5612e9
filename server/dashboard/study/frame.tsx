// The page of an analysis: the scenario's forms on one side, the question and its answer on the other.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Sampling as Kept } from "../desk/link";
import { Progress } from "../desk/progress";
import { changeScenario, useQuestion } from "../desk/work";
import { plain } from "../format";
import { Cautions, Fault, scenarioKeys } from "../forms/faults";
import { Form, useIsFaultAtField } from "../forms/fields";
import { Editor } from "../forms/json-editor";
import { useShownPlace } from "../forms/parts";
import { Sliders } from "../forms/sliders";
import { formHolding, forms, formsOf, formTitles } from "../forms/tabs";
import { FightControls, useFight } from "../game/play";
import { Untranslated } from "../game/untranslated";
import { defineWords, useWords } from "../i18n";
import { NumberField, Select, Tabs } from "../widgets/controls";
import { Card, Page } from "../widgets/layout";
import { Figures, Notice } from "../widgets/status";
import type { Common, Result } from "./answers";
import type { JsonObject } from "./json";
import { MetricSelect } from "./metrics";
import { statsOf, type Stat } from "./scenario";
import { choosesMethod, type Study } from "./study";
import "./study.css";

const words = defineWords(
  {
    scenario: "Scenario", stats: "Stats", show: "Edit", question: "The question, as JSON", method: "Method",
    auto: "Exact if it fits", exact: "Exact only", sampled: "Always sample", trials: "Trials", goThere: "Show the field",
    unread: "The JSON has an error. Anything below is the last answer.", marked: "The marked field has an error. Anything below is the last answer.",
  },
  {
    scenario: "シナリオ", stats: "ステータス", show: "編集", question: "質問（JSON）", method: "計算方法",
    auto: "可能なら厳密解", exact: "厳密解のみ", sampled: "常にサンプリング", trials: "試行回数", goThere: "入力欄を表示",
    unread: "JSON にエラーがあります。以下は直前の結果です。", marked: "印の付いた欄にエラーがあります。以下は直前の結果です。",
  },
);

/** What a typed `question` says for itself overrules a control, which is then left out. */
function Sampling({ question }: { question: JsonObject }) {
  const say = useWords(words);
  const [sampling, setSampling] = useQuestion<Kept>("sampling", {});
  const { method = "auto", trials = 10_000 } = sampling;
  return (
    <div class="row fields card-foot">
      {question.method === undefined && (
        <Select label={say.method} value={method} onChange={(next) => setSampling({ ...sampling, method: next })}
          options={[["auto", say.auto], ["exact", say.exact], ["sampled", say.sampled]]} />
      )}
      {question.trials === undefined && <NumberField label={say.trials} value={trials} onChange={(next) => setSampling({ ...sampling, trials: next })} />}
    </div>
  );
}

export function StatSelect({ label, stats, value, onChange }: { label: string; stats: Stat[]; value: string; onChange: (stat: Stat) => void }) {
  const choose = (path: string) => stats.filter((stat) => stat.path === path).forEach((stat) => onChange(stat));
  return <Select label={label} value={value} options={stats.map((stat) => [stat.path, stat.label])} onChange={choose} />;
}

/** `result` is any from the answer. */
export function StudyMetric({ study, result }: { study: Study<unknown>; result: Result | undefined }) {
  return <MetricSelect metrics={result?.metrics} value={plain(study.question.value.metric ?? "win_rate")} onChange={(metric) => study.change({ metric })} />;
}

/** A form for a question that is too long to stand above its answer. */
interface QuestionForm {
  title: string;
  fields: ComponentChildren;
}

function useTab({ scenario, analysis }: Study<unknown>, own: QuestionForm | undefined) {
  const say = useWords(words);
  const titles = useWords(formTitles);
  const [chosen, choose] = useQuestion(own ? `${analysis}.form` : "form", "");
  // A roster replaces both sides.
  const isShown = (name: string) => analysis !== "matchups" || Boolean(scenario.value.units) || !["stats", "units", "encounters"].includes(name);
  const all: [string, string][] = [["stats", say.stats], ...formsOf(scenario.value).map((name): [string, string] => [name, titles[name]]), ["json", "JSON"]];
  const options = [...(own ? [["question", own.title] as const] : []), ...all.filter(([name]) => isShown(name))];
  const tab = scenario.fault ? "json" : (options.find(([name]) => name === chosen) ?? options[0])?.[0] ?? "json";
  return { tab, choose, options };
}

function ScenarioCard({ study, own }: { study: Study<unknown>; own: QuestionForm | undefined }) {
  const say = useWords(words);
  const { scenario, question, answer: { problem } } = study;
  const { tab, choose, options } = useTab(study, own);
  const { encounter } = useFight();
  const [isQuestionOpen, setQuestionOpen] = useState(false);
  const Shown = formsOf(scenario.value).filter((name) => name === tab).map((name) => forms[name])[0];
  const inScenario = problem && /^scenario(\.|$)/.test(problem.path) ? { detail: problem.detail, path: problem.path.slice("scenario.".length) } : undefined;
  const inQuestion = problem && !inScenario && (problem.path.split(".")[0] ?? "") in question.value ? problem : undefined;
  // Mending the error must not close the editor under the cursor.
  const typeScenario = (text: string) => {
    choose("json");
    scenario.setText(text);
  };
  const typeQuestion = (text: string) => {
    setQuestionOpen(true);
    question.setText(text);
  };
  return (
    <section class="card" aria-label={say.scenario}>
      <Tabs label={say.show} value={tab} onChange={choose} options={options} />
      <Form root={scenario.value} change={changeScenario} problem={problem} prefix="scenario.">
        {tab === "stats" && <Sliders stats={statsOf(scenario.value, encounter)} />}
        {Shown && <Shown />}
      </Form>
      {tab === "question" && <Form root={question.value} change={study.change} problem={problem} prefix="">{own?.fields}</Form>}
      {tab === "json" && <Editor label={say.scenario} draft={{ ...scenario, setText: typeScenario }} problem={inScenario} />}
      {choosesMethod(study.analysis) && <Sampling question={question.value} />}
      <details open={isQuestionOpen || question.fault !== undefined} onToggle={(event) => setQuestionOpen(event.currentTarget.open)}>
        <summary>{say.question}</summary>
        {(isQuestionOpen || question.fault) && <Editor label={say.question} draft={{ ...question, setText: typeQuestion }} problem={inQuestion} />}
      </details>
    </section>
  );
}

function Trouble({ study, own }: { study: Study<unknown>; own: QuestionForm | undefined }) {
  const say = useWords(words);
  const { scenario: { value }, answer: { problem, reload }, call } = study;
  const { choose } = useTab(study, own);
  const [, showPlace] = useShownPlace();
  const isAtField = useIsFaultAtField();
  if (!call || (problem && isAtField)) return <Notice tone="warn">{call ? say.marked : say.unread}</Notice>;
  const keys = problem && scenarioKeys(value, problem.path);
  const show = (place: string[]) => () => {
    choose(formHolding(value, place) ?? "json");
    showPlace(place);
  };
  return <Fault problem={problem} retry={reload} onShow={keys && [say.goThere, show(keys)]} />;
}

interface FrameProps<T> {
  title: string;
  lead: string;
  study: Study<T>;
  controls?: ComponentChildren;
  form?: QuestionForm;
  children: (answer: T) => ComponentChildren;
}

export function StudyPage<T extends Common>({ title, lead, study, controls, form, children }: FrameProps<T>) {
  const { question, answer, call, share } = study;
  const isOneFight = useFight().encounter !== undefined && study.analysis !== "matchups";
  return (
    <Page title={title} lead={lead} call={call} share={share}>
      <div class={`study ${useTab(study, form).tab === "json" ? "wide" : ""}`}>
        <ScenarioCard study={study} own={form} />
        <div class="stack">
          {(controls ?? isOneFight) && (
            <Card>
              <fieldset class="row fields" disabled={Boolean(question.fault)}>
                {isOneFight && <div class="row fields whole"><FightControls question={question.value} /></div>}
                {controls}
              </fieldset>
            </Card>
          )}
          {answer.problem?.code === "not_translated" && <Untranslated />}
          <Progress of={answer} />
          <Trouble study={study} own={form} />
          <Figures answer={answer}>{(value) => <><Cautions warnings={value.warnings} />{children(value)}</>}</Figures>
        </div>
      </div>
    </Page>
  );
}
