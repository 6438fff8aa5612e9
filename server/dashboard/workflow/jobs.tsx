// The server's jobs: starting one, watching them, and taking their results.
import { useEffect, useState } from "preact/hooks";
import { send, useAnswer, type Call } from "../api";
import { defineWords, useWords } from "../i18n";
import { go, setParams, useParam } from "../router";
import { isObject } from "../study/json";
import { Button, Select } from "../widgets/controls";
import { Card, Empty, Page } from "../widgets/layout";
import { Answered, Notice, ProblemBox } from "../widgets/status";
import { saveAs, useAction } from "./action";
import { isUnfinished, jobPath, JobProgress, StateBadge, useAnalysisNames, usePolled, useStateNames, useSubmit, type Job } from "./job";
import { JobForm } from "./job-form";
import { When } from "./parts";
import { PublishTune } from "./publish-tune";
import type { BalanceAnswer, TuneAnswer } from "./tuning";

const words = defineWords(
  {
    title: "Jobs", lead: "Long analyses run in the background, with no time limit, and survive a restart.", list: "Recent jobs", state: "State", all: "All",
    none: "No jobs here yet.", cancel: "Cancel", rerun: "Rerun", remove: "Delete", confirm: "Delete for good", keep: "Keep", result: "Result", publish: "Publish…",
    older: "Older", newest: "Newest", partial: "Finished rows:", firstRows: (count: number) => `At most the first ${count} rows are shown. The downloads have them all.`,
  },
  {
    title: "ジョブ", lead: "長い分析をバックグラウンドで実行します。時間制限はなく、再起動しても続きます。", list: "最近のジョブ", state: "状態", all: "すべて",
    none: "ジョブはまだありません。", cancel: "中止", rerun: "再実行", remove: "削除", confirm: "完全に削除", keep: "残す", result: "結果", publish: "公開…",
    older: "古いジョブ", newest: "最新", partial: "完了した行：", firstRows: (count) => `先頭の ${count} 行まで表示しています。ダウンロードにはすべて含まれます。`,
  },
);

const previewRows = 20;
const mostRows = 10_000_000;

function hasRows({ analysis, request }: Job): boolean {
  return analysis === "table" || request.for_each !== undefined;
}

function titleOf({ request: { scenario, labels } }: Job): string {
  const title = (isObject(labels) && labels.sheet) || (isObject(scenario) && scenario.name);
  return typeof title === "string" ? title : "";
}

/** As text, which every analysis has, and which says whether it is exact or sampled. */
function Preview({ job }: { job: Job }) {
  const say = useWords(words);
  const [text, setText] = useState<string>();
  const { problem, run } = useAction();
  const path = jobPath(job.id, `/result?format=text${hasRows(job) ? `&limit=${previewRows}` : ""}`);
  useEffect(() => run(async () => (await send({ path })).text(), setText), [path]);
  return (
    <div class="more">
      <ProblemBox problem={problem} />
      {text !== undefined && <pre tabIndex={0}>{text}</pre>}
      {hasRows(job) && <p class="muted">{say.firstRows(previewRows)}</p>}
    </div>
  );
}

function Publication({ job }: { job: Job }) {
  const answer = useAnswer<TuneAnswer | BalanceAnswer>({ path: jobPath(job.id, "/result") });
  return (
    <Answered answer={answer}>
      {(tune) => <PublishTune job={job.id} answer={tune} onPublished={({ name }) => go("values", { set: name, tab: "changes" })} />}
    </Answered>
  );
}

function JobItem({ job, onChanged }: { job: Job; onChanged: () => void }) {
  const say = useWords(words);
  const [opened, setOpened] = useParam("open");
  const [confirming, setConfirming] = useState(false);
  const { busy, problem, run } = useAction();
  const analysisName = useAnalysisNames();
  const rerun = useSubmit();
  const succeeded = job.state === "succeeded";
  const isPartial = job.state === "cancelled" && hasRows(job) && job.progress.done >= 1;
  const trouble = job.error ?? job.paused;
  const change = (rest: string, method: Call["method"]) => () => run(() => send({ path: jobPath(job.id, rest), method }), onChanged);
  const download = (format: string) => () => run(async () => {
    const reply = await send({ path: jobPath(job.id, `/result?format=${format}${isPartial ? `&limit=${mostRows}` : ""}`) });
    return saveAs(reply, `${job.analysis}-${job.id}${isPartial ? "-partial" : ""}.${format}`);
  });
  const isOpen = (part: string) => succeeded && opened === `${part}:${job.id}`;
  const toggle = (part: string) => () => setOpened(isOpen(part) ? "" : `${part}:${job.id}`);
  return (
    <li aria-label={job.id}>
      <div class="row">
        <StateBadge job={job} /><strong>{analysisName(job.analysis)}</strong><span class="grow">{titleOf(job)}</span>
        <code class="muted" title={job.id}>{job.id.slice(0, 8)}</code><When time={job.created_at} />
      </div>
      {!succeeded && <JobProgress job={job} />}
      {trouble && <Notice tone={job.error ? "bad" : "warn"}>{trouble.path && <code>{trouble.path}</code>} {trouble.detail}</Notice>}
      <div class="row">
        {isUnfinished(job) && <Button disabled={busy} onClick={change("/cancel", "POST")}>{say.cancel}</Button>}
        {succeeded && <Button onClick={toggle("result")}>{say.result}</Button>}
        {isPartial && <span class="muted">{say.partial}</span>}
        {(succeeded || isPartial) && ["json", "csv"].map((format) => <Button key={format} disabled={busy} onClick={download(format)}>↓ {format.toUpperCase()}</Button>)}
        {succeeded && ["tune", "balance"].includes(job.analysis) && <Button onClick={toggle("publish")}>{say.publish}</Button>}
        <span class="grow" />
        {!isUnfinished(job) && <Button kind="quiet" disabled={rerun.busy} onClick={() => rerun.submit({ path: jobPath(job.id, "/rerun"), method: "POST" }, onChanged)}>{say.rerun}</Button>}
        {confirming && <Button kind="danger" disabled={busy} onClick={change("", "DELETE")}>{say.confirm}</Button>}
        <Button kind="quiet" onClick={() => setConfirming(!confirming)}>{confirming ? say.keep : say.remove}</Button>
      </div>
      <ProblemBox problem={problem ?? rerun.problem} />
      {isOpen("result") && <Preview job={job} />}
      {isOpen("publish") && <Publication job={job} />}
    </li>
  );
}

export function Jobs() {
  const say = useWords(words);
  const [state] = useParam("state");
  const [before, setBefore] = useParam("before");
  const call = { path: `/v1/jobs?${new URLSearchParams({ limit: "20", ...(state && { state }), ...(before && { before }) })}` };
  const list = usePolled<{ jobs: Job[]; next: number | null }>(call, ({ jobs }) => (jobs.some(isUnfinished) ? 500 : 5000));
  const states = [["", say.all] as const, ...Object.entries(useStateNames())];
  const filter = <div class="inline"><Select label={say.state} value={state} options={states} onChange={(next) => setParams({ state: next || undefined, before: undefined })} /></div>;
  function showNewest() {
    setParams({ state: undefined, before: undefined });
    list.reload();
  }
  return (
    <Page title={say.title} lead={say.lead} call={call}>
      <div class="master-detail wide">
        <JobForm onSubmitted={showNewest} />
        <Card title={say.list} aside={filter}>
          <Answered answer={list}>
            {({ jobs, next }) => (
              <>
                {jobs.length === 0 ? <Empty>{say.none}</Empty> : <ul class="jobs">{jobs.map((job) => <JobItem key={job.id} job={job} onChanged={list.reload} />)}</ul>}
                {(before || next !== null) && (
                  <div class="row">
                    <Button disabled={!before} onClick={() => setBefore("")}>{say.newest}</Button>
                    <Button disabled={next === null} onClick={() => setBefore(String(next))}>{say.older}</Button>
                  </div>
                )}
              </>
            )}
          </Answered>
        </Card>
      </div>
    </Page>
  );
}
