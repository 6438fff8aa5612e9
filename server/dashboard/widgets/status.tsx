// What a view says about an answer: how it was reached, whether it is current, and what went wrong.
import type { ComponentChildren } from "preact";
import { isPassing, type Answer, type Problem, type Warning } from "../api";
import { decimal, plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { Button } from "./controls";

const words = defineWords(
  {
    exact: "Exact", sampled: "Sampled", classic: "Classic", trials: (count: string) => `${count} trials`,
    needsKey: "This needs a key that the server knows. Enter one at the top of the page.",
    loading: "Working it out…", noReply: "The server did not reply.", retry: "Try again", more: (count: number) => `${count} more`,
    at: (places: string) => `(at ${places})`, axes: { encounter: "encounter", mode: "mode", case: "case" },
  },
  {
    exact: "厳密解", sampled: "サンプリング", classic: "クラシック", trials: (count) => `${count} 回`,
    needsKey: "サーバーに登録されたキーが必要です。ページの上部で入力してください。",
    loading: "計算中…", noReply: "サーバーから応答がありません。", retry: "再試行", more: (count) => `ほか ${count} 件`,
    at: (places) => `（${places}）`, axes: { encounter: "エンカウント", mode: "モード", case: "ケース" },
  },
);

export type Method = "exact" | "sampled" | "classic";
export type Tone = "good" | "warn" | "bad" | "accent" | "plain";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function MethodBadge({ method, trials }: { method: Method; trials?: number | undefined }) {
  const say = useWords(words);
  return <Badge tone={method === "exact" ? "accent" : "plain"}>{say[method]}{trials ? ` · ${say.trials(decimal(trials))}` : ""}</Badge>;
}

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>{children}</div>;
}

export function ProblemBox({ problem, retry }: { problem: Problem | undefined; retry?: (() => void) | undefined }) {
  const say = useWords(words);
  if (!problem) return null;
  const text = problem.code === "no_reply" ? say.noReply : problem.status === 401 ? say.needsKey : problem.detail;
  return (
    <Notice tone="bad">
      {problem.path && <code>{problem.path}</code>} {text}{" "}
      {retry && (isPassing(problem) || problem.status >= 500) && <Button onClick={retry}>{say.retry}</Button>}
    </Notice>
  );
}

const warningsShown = 3;

function placesOf({ at, also_at: others = [], more_places: hasMore }: Warning, say: typeof words.en): string {
  const axes = new Map(Object.entries(say.axes));
  const places = (at ? [at, ...others] : []).map((place) => Object.entries(place).map(([key, label]) => `${axes.get(key) ?? key} ${plain(label)}`).join(", "));
  return [...places, ...(hasMore ? ["…"] : [])].join("; ");
}

function asSent({ path, message }: Warning): ComponentChildren {
  return <>{path && <code>{path}</code>} {message}</>;
}

/** `tell` puts one in the page's own words. */
export function Warnings({ warnings = [], tell = asSent }: { warnings?: Warning[] | undefined; tell?: typeof asSent }) {
  const say = useWords(words);
  if (warnings.length === 0) return null;
  const lines = warnings.map((warning, index) => <div key={index}>{tell(warning)}{warning.at && ` ${say.at(placesOf(warning, say))}`}</div>);
  const rest = lines.slice(warningsShown);
  return (
    <Notice tone="warn">
      {lines.slice(0, warningsShown)}
      {rest.length > 0 && <details><summary>{say.more(rest.length)}</summary>{rest}</details>}
    </Notice>
  );
}

interface AnsweredProps<T> {
  answer: Answer<T>;
  children: (value: T) => ComponentChildren;
}

/** An answer, dimmed while it does not belong to what is on the screen. It says nothing of why. */
export function Figures<T>({ answer: { value, problem, loading, fresh }, children }: AnsweredProps<T>) {
  const say = useWords(words);
  if (value === undefined) return loading ? <div class="empty" aria-busy="true">{say.loading}</div> : null;
  return <div class={`stack answer ${problem || (!loading && fresh === undefined) ? "stale" : ""}`} aria-busy={loading}>{children(value)}</div>;
}

export function Answered<T>(props: AnsweredProps<T>) {
  return <><ProblemBox problem={props.answer.problem} retry={props.answer.reload} /><Figures {...props} /></>;
}
