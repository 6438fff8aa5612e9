// Step 4: publishing the chosen values, and taking the sheet back with them in it.
import { useEffect, useRef, useState } from "preact/hooks";
import { send } from "../../api";
import { defineWords, useWords } from "../../i18n";
import { link, setParams, useRoute } from "../../router";
import { Button } from "../../widgets/controls";
import { CopyAsCurl } from "../../widgets/copy";
import { Card } from "../../widgets/layout";
import { Notice, ProblemBox } from "../../widgets/status";
import { saveAs, useAction } from "../action";
import { jobPath } from "../job";
import { PublishTune } from "../publish-tune";
import { setPath } from "../value-set";
import type { Imported } from "./reading";
import { JobState, useTuneJob, type TuneJob } from "./tune";

const words = defineWords(
  {
    review: "Review and publish", preparing: "Tuning just the chosen enemies, so that the evidence holds no others.", retry: "Try again",
    published: (name: string, version: string) => `Published “${name}” version ${version}.`, fetch: "Your game can fetch it now from",
    history: "History and rollback", again: "Publish to another set", back: "Take your sheet back", download: "Download the tuned sheet", list: "Download the tuned values (CSV)",
    same: "The same file, with this version’s values in their cells and every other byte as it was.",
    other: (format: string) => `Only CSV and TSV files can be written back, and yours is ${format}. You get a list of the tuned values to copy into it. To have them filled in, save it as CSV and use that here.`,
    cells: (count: number) => `Cells changed: ${count}.`, unmatched: (count: number) => `Keys of the set that have no cell in this sheet: ${count}.`,
  },
  {
    review: "確認して公開", preparing: "選んだ敵だけが根拠に残るように、調整し直しています。", retry: "再試行",
    published: (name, version) => `「${name}」のバージョン ${version} を公開しました。`, fetch: "ゲームは次の URL から取得できます：",
    history: "履歴とロールバック", again: "別のセットにも公開", back: "シートに書き戻す", download: "調整済みシートをダウンロード", list: "調整した値をダウンロード（CSV）",
    same: "このバージョンの値をセルに書き込んだ、同じファイルです。それ以外は 1 バイトも変わりません。",
    other: (format) => `書き戻せるのは CSV と TSV だけで、このファイルは ${format} です。転記用に、調整した値の一覧をダウンロードできます。自動で書き込むには、CSV で保存して読み込んでください。`,
    cells: (count) => `変更したセル：${count}。`, unmatched: (count) => `このシートに対応するセルがないキー：${count}。`,
  },
);

interface SheetProps {
  file: File;
  format: Imported["format"];
  query: string;
}

function TakeBack({ file, format, query, job, name, version }: SheetProps & { job: string; name: string; version: string }) {
  const say = useWords(words);
  const { busy, problem, run } = useAction();
  const [headers, setHeaders] = useState<Headers>();
  const isWritable = format === "csv" || format === "tsv";
  const call = isWritable
    ? { path: `/v1/export?${new URLSearchParams({ values: name, version, unmatched: "skip" })}${query && "&"}${query}`, body: file }
    : { path: jobPath(job, "/result?format=csv") };
  const fileName = file.name.replace(/(\.[^.]*)?$/, isWritable ? "-tuned$1" : "-tuned-values.csv");
  const download = () => run(async () => saveAs(await send(call), fileName), (reply) => setHeaders(reply.headers));
  const unmatched = Number(headers?.get("Tenbin-Unmatched-Keys"));
  return (
    <Card title={say.back}>
      <p class="muted">{isWritable ? say.same : say.other(format === "xlsx" ? ".xlsx" : "JSON")}</p>
      <div class="row">
        <Button kind="primary" disabled={busy} onClick={download}>{isWritable ? say.download : say.list}</Button>
        <CopyAsCurl call={call} />
      </div>
      <ProblemBox problem={problem} />
      {isWritable && headers && (
        <Notice tone={unmatched ? "warn" : "good"}>{say.cells(Number(headers.get("Tenbin-Changed-Cells")))} {unmatched > 0 && say.unmatched(unmatched)}</Notice>
      )}
    </Card>
  );
}

function Published({ name, version }: { name: string; version: string }) {
  const say = useWords(words);
  return (
    <Notice tone="good">
      <h2>{say.published(name, version)}</h2>
      <p>{say.fetch} <code>{location.origin}{setPath(name)}</code></p>
      <div class="row fixes">
        <a class="button" href={link("values", { set: name })}>{say.history}</a>
        <Button onClick={() => setParams({ published: undefined })}>{say.again}</Button>
      </div>
    </Notice>
  );
}

function Publication({ tune, ...sheet }: SheetProps & { tune: TuneJob }) {
  const say = useWords(words);
  const [forJob, name = "", version = ""] = (useRoute().params.published ?? "").split(" ");
  const { job, answer } = tune;
  if (job && forJob === job.id) return <><Published name={name} version={version} /><TakeBack {...sheet} job={job.id} name={name} version={version} /></>;
  const hasStopped = tune.problem !== undefined || tune.isOutdated || job?.state === "cancelled" || job?.state === "failed";
  return (
    <Card title={say.review}>
      <JobState tune={tune} />
      {job && answer
        ? <PublishTune job={job.id} answer={answer} onPublished={(set) => setParams({ published: `${job.id} ${set.name} ${set.version}`, note: undefined })} />
        : hasStopped ? <div><Button onClick={tune.start}>{say.retry}</Button></div> : <p class="muted">{say.preparing}</p>}
    </Card>
  );
}

/** A job is published whole, so a choice of its rows needs a job of its own. */
function PublicationOfSome({ request, ...sheet }: SheetProps & { request: object }) {
  const tune = useTuneJob("chosen", request);
  const hasStarted = useRef(false);
  useEffect(() => {
    if (hasStarted.current || tune.job || tune.isLoading) return;
    hasStarted.current = true;
    tune.start();
  });
  return <Publication tune={tune} {...sheet} />;
}

/** `some` is the request for the chosen enemies, unless all were chosen. */
export function Ship({ tune, some, ...sheet }: SheetProps & { tune: TuneJob; some: object | undefined }) {
  return some ? <PublicationOfSome request={some} {...sheet} /> : <Publication tune={tune} {...sheet} />;
}
