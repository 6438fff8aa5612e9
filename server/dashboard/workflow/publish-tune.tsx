// Publishing what a finished tune or balance chose. It goes by the job, so that the evidence stays with the values.
import { useEffect, useState } from "preact/hooks";
import { useAnswer } from "../api";
import { firstFew } from "../format";
import { defineWords, useWords } from "../i18n";
import { useParam } from "../router";
import { Check, TextField } from "../widgets/controls";
import { Notice, ProblemBox, Warnings } from "../widgets/status";
import { AsMerged, unplayedIn } from "./as-merged";
import { unshippedIn } from "./builds-on";
import { Publishing, useBase } from "./review";
import { missesOf, type BalanceAnswer, type TuneAnswer } from "./tuning";
import { setPath, valuesOf, type ValueSet } from "./value-set";

const words = defineWords(
  {
    name: "Publish to the value set", merge: "Keep the set’s other keys",
    accept: (names: string) => `Publish the closest values although they miss the target${names && `: ${names}`}`,
    unplayed: (list: string) => `Publish although the set keeps numbers that this job did not play with: ${list}`,
    unshipped: (list: string) => `This job played with earlier changes that the set will not hold. Publish, since the game has them already: ${list}`,
  },
  {
    name: "公開先のセット", merge: "セット内の他のキーを残す",
    accept: (names) => `目標に届いていませんが、最も近い値を公開する${names && `：${names}`}`,
    unplayed: (list) => `このジョブが使っていない値がセットに残りますが、公開する：${list}`,
    unshipped: (list) => `このジョブは、セットに入らない以前の変更を前提にしています。ゲームには反映済みなので、公開する：${list}`,
  },
);

export function PublishTune({ job, answer, onPublished }: { job: string; answer: TuneAnswer | BalanceAnswer; onPublished: (set: ValueSet) => void }) {
  const say = useWords(words);
  const [name, setName] = useParam("set", "staging");
  const [merge, setMerge] = useState(true);
  // Not in the address: whoever opens a link must agree for themselves.
  const [isAccepted, setAccepted] = useState(false);
  const [agreed, setAgreed] = useState("");
  const [vouched, setVouched] = useState("");
  const { names, statuses } = missesOf(answer);
  const base = useBase(name);
  const preview = useAnswer<ValueSet>(base.condition
    ? { path: setPath(name), method: "PUT", headers: base.condition, body: { job, merge, accept: statuses, dry_run: true }, typed: true }
    : null);
  const isStale = preview.problem?.status === 412;
  useEffect(() => void (isStale && base.refresh()), [isStale]);
  const after = preview.fresh && valuesOf(preview.fresh);
  const unplayed = after ? unplayedIn(after, answer) : [];
  const listed = firstFew(unplayed.map(({ key, value }) => `${key} ${value}`));
  const unshipped = after ? firstFew(unshippedIn(after, answer.provenance.labels)) : "";
  return (
    <>
      <div class="row fields">
        <TextField label={say.name} value={name} onChange={setName} />
        <Check checked={merge} onChange={setMerge}>{say.merge}</Check>
      </div>
      <Warnings warnings={answer.warnings} />
      {statuses.length > 0 && <Notice tone="warn"><Check checked={isAccepted} onChange={setAccepted}>{say.accept(names.join(", "))}</Check></Notice>}
      {listed && (
        <Notice tone="warn">
          <AsMerged answer={answer} unplayed={unplayed} />
          <Check checked={agreed === listed} onChange={(on) => setAgreed(on ? listed : "")}>{say.unplayed(listed)}</Check>
        </Notice>
      )}
      {unshipped && (
        <Notice tone="warn"><Check checked={vouched === unshipped} onChange={(on) => setVouched(on ? unshipped : "")}>{say.unshipped(unshipped)}</Check></Notice>
      )}
      {!isStale && <ProblemBox problem={preview.problem} retry={preview.reload} />}
      <Publishing base={base} body={{ job, merge, accept: isAccepted ? statuses : [] }} after={after} onPublished={onPublished}
        disabled={(statuses.length > 0 && !isAccepted) || (listed !== "" && agreed !== listed) || (unshipped !== "" && vouched !== unshipped)} />
    </>
  );
}
