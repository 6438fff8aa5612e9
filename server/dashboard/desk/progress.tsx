// How far an analysis has come, where it has become a job.
import { defineWords, useWords } from "../i18n";
import { Button } from "../widgets/controls";
import { Notice } from "../widgets/status";
import { JobProgress } from "../workflow/job";
import type { Analysis } from "./analysis";

const words = defineWords(
  {
    slow: "This takes a while. It goes on if you leave the page.", cancel: "Cancel", cancelled: "Cancelled.", again: "Start again",
    waiting: "The server is not replying. The work goes on when it is back.",
  },
  {
    slow: "時間がかかります。ページを離れても計算は続きます。", cancel: "中止", cancelled: "中止しました。", again: "もう一度実行",
    waiting: "サーバーから応答がありません。復旧すると自動で再開します。",
  },
);

/** Shows nothing for a quick or finished analysis. `label` says what is being worked out. */
export function Progress({ of: analysis, label }: { of: Analysis<unknown>; label?: string | undefined }) {
  const say = useWords(words);
  const { progress, isWaiting, isCancelled } = analysis;
  if (isCancelled) return <Notice tone="warn">{say.cancelled} <Button onClick={analysis.reload}>{say.again}</Button></Notice>;
  if (isWaiting) return <Notice tone="warn">{say.waiting}</Notice>;
  if (!progress) return null;
  return (
    <div class="row analysis-progress">
      <span class="muted">{progress.paused?.detail ?? label ?? say.slow}</span>
      <JobProgress job={progress} />
      <Button onClick={analysis.cancel}>{say.cancel}</Button>
    </div>
  );
}
