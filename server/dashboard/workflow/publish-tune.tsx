// Publishing what a finished tune or balance chose. It goes by the job, so that the evidence stays with the values.
import { useState } from "preact/hooks";
import { defineWords, useWords } from "../i18n";
import { useParam } from "../router";
import { TextField } from "../widgets/controls";
import { Notice, Warnings } from "../widgets/status";
import { Check } from "./parts";
import { Review } from "./review";
import { missesOf, type BalanceAnswer, type TuneAnswer } from "./tuning";
import type { ValueSet } from "./value-set";

const words = defineWords(
  {
    name: "Publish to the value set", merge: "Keep the set’s other keys",
    accept: (names: string) => `Publish the closest values although they miss the target${names && `: ${names}`}`,
  },
  {
    name: "公開先のセット", merge: "セット内の他のキーを残す",
    accept: (names) => `目標に届いていませんが、最も近い値を公開する${names && `：${names}`}`,
  },
);

export function PublishTune({ job, answer, onPublished }: { job: string; answer: TuneAnswer | BalanceAnswer; onPublished: (set: ValueSet) => void }) {
  const say = useWords(words);
  const [name, setName] = useParam("set", "staging");
  const [merge, setMerge] = useState(true);
  // Not in the address: whoever opens a link must agree for themselves.
  const [acceptedJob, setAcceptedJob] = useState("");
  const { names, statuses } = missesOf(answer);
  const accept = acceptedJob === job ? statuses : [];
  return (
    <>
      <div class="row fields">
        <TextField label={say.name} value={name} onChange={setName} />
        <Check checked={merge} onChange={setMerge}>{say.merge}</Check>
      </div>
      <Warnings warnings={answer.warnings} />
      {statuses.length > 0 && (
        <Notice tone="warn">
          <Check checked={acceptedJob === job} onChange={(on) => setAcceptedJob(on ? job : "")}>{say.accept(names.join(", "))}</Check>
        </Notice>
      )}
      <Review name={name} body={{ job, merge, accept }} outcome={{ dryRun: { job, merge, accept: statuses } }}
        disabled={statuses.length > 0 && accept.length === 0} onPublished={onPublished} />
    </>
  );
}
