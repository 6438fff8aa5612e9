// Why each tuned value is what it is.
import { useAnswer } from "../api";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { pretty } from "../study/json";
import { useMetricName } from "../study/metrics";
import { CopyAsCurl } from "../widgets/copy";
import { Answered, MethodBadge } from "../widgets/status";
import { LongTable, Value } from "./parts";
import { Achieved, StatusBadge, tuningsOf, type TuneAnswer, type Tuning } from "./tuning";
import { setPath, type ValueSet } from "./value-set";

const words = defineWords(
  {
    title: "Evidence", none: "No value in this version came from a tune.", key: "Key", value: "Value", target: "Target", achieved: "Achieved",
    own: "each encounter’s own", status: "Status", method: "Method", tune: (id: string, engine: string) => `The tune published as ${id}, run by Tenbin ${engine}`,
  },
  {
    title: "根拠", none: "このバージョンには、調整で決めた値はありません。", key: "キー", value: "値", target: "目標", achieved: "結果",
    own: "エンカウントごと", status: "状態", method: "計算方法", tune: (id, engine) => `${id} として公開された調整（Tenbin ${engine}）`,
  },
);

interface Evidence extends ValueSet {
  sources: Record<string, { tune: string; status: Tuning["status"] | "conflict"; row?: number }>;
  tunes: Record<string, { answer: TuneAnswer }>;
}

/** A balance's rows are its encounters, and no one figure stands behind a value. */
function isBalance(answer: TuneAnswer): boolean {
  return "conflicts" in answer;
}

function rowsOf({ sources, tunes, values }: Evidence) {
  return Object.entries(sources).flatMap(([key, { tune, status, row = 0 }]) => {
    const answer = tunes[tune]?.answer;
    if (!answer) return [];
    const tuning = isBalance(answer) ? undefined : tuningsOf(answer)[row];
    return [{ key, value: values[key], status, tuning, metric: answer.metric, target: answer.provenance.request.target }];
  });
}

export function EvidenceOf({ set }: { set: ValueSet }) {
  const say = useWords(words);
  const metricName = useMetricName();
  const answer = useAnswer<Evidence>({ path: setPath(set.name, `/evidence?version=${set.version}`), typed: true });
  return (
    <Answered answer={answer}>
      {(evidence) => Object.keys(evidence.sources).length === 0 ? <p class="muted">{say.none}</p> : (
        <>
          <LongTable label={say.title} rows={rowsOf(evidence)} columns={[
            { title: say.key, cell: ({ key }) => <code>{key}</code> },
            { title: say.value, numeric: true, cell: ({ value }) => <Value of={value} /> },
            { title: say.target, cell: ({ target, metric }) => <><span class="muted">{metricName(metric)}</span> {target === undefined ? say.own : plain(target)}</> },
            { title: say.achieved, numeric: true, cell: ({ tuning, metric }) => tuning && <Achieved tuning={tuning} metric={metric} /> },
            { title: say.status, cell: ({ status }) => <StatusBadge status={status} /> },
            { title: say.method, cell: ({ tuning }) => tuning && <MethodBadge method={tuning.method} trials={tuning.trials} /> },
          ]} />
          {Object.entries(evidence.tunes).map(([id, { answer, answer: { provenance: { engine, request } } }]) => (
            <details key={id} class="more">
              <summary>{say.tune(id, `${engine.version} (${engine.commit})`)}</summary>
              <pre tabIndex={0}>{pretty(request)}</pre>
              <CopyAsCurl call={{ path: isBalance(answer) ? "/v1/balance" : "/v1/tune", body: request }} />
            </details>
          ))}
        </>
      )}
    </Answered>
  );
}
