// One job: following it, and showing how far it has come.
import { useEffect, useRef } from "preact/hooks";
import { ask, useAnswer, type Answer, type Call } from "../api";
import { digest, randomId } from "../desk/ids";
import { defineWords, useWords } from "../i18n";
import type { JsonObject } from "../study/json";
import { Badge } from "../widgets/status";
import { useAction } from "./action";

const words = defineWords(
  {
    states: { queued: "Queued", running: "Running", succeeded: "Succeeded", failed: "Failed", cancelled: "Cancelled" },
    progress: "Progress", left: (time: string) => `about ${time} left`, seconds: "s", minutes: "min", hours: "h",
  },
  {
    states: { queued: "待機中", running: "実行中", succeeded: "完了", failed: "失敗", cancelled: "中止済み" },
    progress: "進捗", left: (time) => `残り約 ${time}`, seconds: "秒", minutes: "分", hours: "時間",
  },
);

export const analysisNames = defineWords(
  {
    evaluate: "Evaluate", table: "Table", tune: "Tune", sensitivity: "Sensitivity", convergence: "Convergence", compare: "Compare", matchups: "Matchups",
    survey: "Survey", balance: "Balance", impact: "Impact", worth: "Worth", replay: "Replay", records: "Records",
  },
  {
    evaluate: "評価", table: "表", tune: "調整", sensitivity: "感度", convergence: "収束", compare: "難易度の段階", matchups: "相性表",
    survey: "難易度曲線", balance: "バランス調整", impact: "パッチの影響", worth: "スキルの価値", replay: "リプレイ", records: "対戦記録",
  },
);

export function useAnalysisNames(): (analysis: string) => string {
  const names = new Map(Object.entries(useWords(analysisNames)));
  return (analysis) => names.get(analysis) ?? analysis;
}

export interface Job {
  id: string;
  analysis: string;
  state: keyof typeof words.en.states;
  progress: { done: number; total: number };
  eta_seconds: number | null;
  error: { detail: string; path: string } | null;
  paused: { detail: string; path: string } | null;
  created_at: string;
  request: JsonObject;
}

export type Advance = Pick<Job, "state" | "progress" | "eta_seconds" | "paused">;

export function isUnfinished({ state }: Job): boolean {
  return state === "queued" || state === "running";
}

export function jobPath(id: string, rest = ""): string {
  return `/v1/jobs/${encodeURIComponent(id)}${rest}`;
}

export function submission(analysis: string, request: object, priority = 0): Call {
  return { path: "/v1/jobs", body: { analysis, request, priority } };
}

/** Asks again after `pause` ms, unless that is null. An EventSource could not carry the key. */
export function usePolled<T>(call: Call | null, pause: (value: T) => number | null): Answer<T> {
  const answer = useAnswer<T>(call);
  const wait = call && answer.value && !answer.loading && !answer.problem ? pause(answer.value) : null;
  useEffect(() => {
    if (wait === null) return;
    const timer = setTimeout(answer.reload, wait);
    return () => clearTimeout(timer);
  }, [wait, answer.value]);
  return answer;
}

/** Sending the same call again after a lost reply finds the job that the first one made. */
export function useSubmit() {
  const { run, ...state } = useAction();
  const ticket = useRef(randomId());
  const submit = (call: Call, then: (job: Job) => void) =>
    run(() => ask<Job>({ ...call, headers: { "Idempotency-Key": `${ticket.current}-${digest(JSON.stringify(call))}` } }), (job) => {
      ticket.current = randomId();
      then(job);
    });
  return { ...state, submit };
}

export function useStateNames() {
  return useWords(words).states;
}

export function StateBadge({ job: { state } }: { job: Job }) {
  const tones = { queued: "plain", running: "accent", succeeded: "good", failed: "bad", cancelled: "warn" } as const;
  return <Badge tone={tones[state]}>{useStateNames()[state]}</Badge>;
}

export function JobProgress({ job: { state, progress: { done, total }, eta_seconds: eta } }: { job: Advance }) {
  const say = useWords(words);
  const time = (seconds: number) =>
    seconds < 90 ? `${Math.ceil(seconds)} ${say.seconds}` : seconds < 5400 ? `${Math.round(seconds / 60)} ${say.minutes}` : `${Math.round(seconds / 3600)} ${say.hours}`;
  return (
    <div class={`job-progress ${state}`}>
      <progress aria-label={say.progress} value={done} max={total} />
      <span class="muted">{Math.floor((100 * done) / total)}%{eta !== null && ` · ${say.left(time(eta))}`}</span>
    </div>
  );
}
