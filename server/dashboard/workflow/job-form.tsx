// A new job, from an example or a pasted request.
import { useAnswer } from "../api";
import { plainDuel } from "../desk/work";
import { Editor, useDraft } from "../forms/json-editor";
import { defineWords, useWords } from "../i18n";
import { setParams, useParam } from "../router";
import { JsonFault, parseObject, pretty, type JsonObject } from "../study/json";
import { Button, NumberField, Select } from "../widgets/controls";
import { CopyAsCurl } from "../widgets/copy";
import { Card } from "../widgets/layout";
import { ProblemBox } from "../widgets/status";
import { analysisNames, submission, useSubmit, type Job } from "./job";

const words = defineWords(
  { title: "New job", example: "Start from an example", choose: "Choose…", analysis: "Analysis", priority: "Priority", request: "Request", submit: "Submit job" },
  { title: "新しいジョブ", example: "サンプルから始める", choose: "選択…", analysis: "分析", priority: "優先度", request: "リクエスト", submit: "ジョブを実行" },
);

const firstRequest = { scenario: plainDuel, vary: [{ path: "enemy.hp", from: 50, to: 300 }, { path: "enemy.atk", from: 5, to: 20 }] };

function ExamplePicker() {
  const say = useWords(words);
  const examples = useAnswer<{ examples: { analysis: string; title: string; request: JsonObject }[] }>({ path: "/v1/examples" }).value?.examples ?? [];
  const [chosen] = useParam("example");
  function choose(index: string) {
    const example = index ? examples[Number(index)] : undefined;
    if (example) setParams({ example: index, analysis: example.analysis, request: pretty(example.request) });
  }
  const options = examples.map(({ title }, index) => [String(index), title] as const);
  return <Select label={say.example} value={chosen} onChange={choose} options={[["", say.choose], ...options]} />;
}

export function JobForm({ onSubmitted }: { onSubmitted: (job: Job) => void }) {
  const say = useWords(words);
  const [analysis, setAnalysis] = useParam("analysis", "table");
  const analyses = Object.entries(useWords(analysisNames));
  const [priority, setPriority] = useParam("priority", "0");
  const [typed, setTyped] = useParam("request", pretty(firstRequest));
  const request = parseObject(typed);
  const draft = useDraft(request instanceof JsonFault ? {} : request, typed, (_, text) => setTyped(text));
  const { busy, problem, submit } = useSubmit();
  const call = submission(analysis, draft.value, Number(priority));
  const inRequest = problem && /^request\b/.test(problem.path) ? { detail: problem.detail, path: problem.path.replace(/^request\.?/, "") } : undefined;
  return (
    <Card title={say.title}>
      <ExamplePicker />
      <div class="row fields">
        <Select label={say.analysis} value={analysis} onChange={setAnalysis} options={analyses} />
        <NumberField label={say.priority} value={Number(priority)} onChange={(value) => setPriority(String(value))} />
      </div>
      <Editor label={say.request} draft={draft} problem={inRequest} />
      {!inRequest && <ProblemBox problem={problem} />}
      <div class="row">
        <Button kind="primary" disabled={busy || draft.fault !== undefined} onClick={() => submit(call, onSubmitted)}>{say.submit}</Button>
        {!draft.fault && <CopyAsCurl call={call} />}
      </div>
    </Card>
  );
}
