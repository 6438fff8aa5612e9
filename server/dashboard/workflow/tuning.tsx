// A tune's or a balance's answer, as far as publishing needs it.
import type { Warning } from "../api";
import { decimal, percent, plain } from "../format";
import { defineWords, useWords } from "../i18n";
import type { Tuning } from "../study/answers";
import { isObject, type Json, type JsonObject } from "../study/json";
import { Badge } from "../widgets/status";

const words = defineWords(
  { tuned: "On target", cliff: "Cliff", unreachable: "Unreachable", conflict: "Conflict" },
  { tuned: "目標達成", cliff: "段差あり", unreachable: "到達不能", conflict: "目標が競合" },
);

export type { Tuning };

export type TuneAnswer = (Tuning | { rows: Tuning[]; warnings: Warning[] }) & {
  metric: string;
  provenance: { engine: { version: string; commit: string }; request: JsonObject; labels: Record<string, string> };
};

export interface BalanceAnswer extends Pick<TuneAnswer, "metric" | "provenance"> {
  values: JsonObject;
  status: "tuned" | "conflict";
  conflicts: string[][];
  rows: { encounter: string; on_target?: boolean }[];
  warnings: Warning[];
}

export function tuningsOf(answer: TuneAnswer): Tuning[] {
  return "rows" in answer ? answer.rows : [answer];
}

export function caseOf({ at = {} }: Tuning): string {
  const label: Json | undefined = Object.values(at)[0];
  return plain(isObject(label) ? (label.id ?? label.name ?? label) : (label ?? ""));
}

/** The cases or encounters that miss their targets, and the statuses that publishing must then accept. */
export function missesOf(answer: TuneAnswer | BalanceAnswer): { names: string[]; statuses: string[] } {
  if ("conflicts" in answer) {
    const names = answer.rows.filter((row) => row.on_target === false).map(({ encounter }) => encounter);
    return { names, statuses: answer.status === "tuned" ? [] : [answer.status] };
  }
  const missed = tuningsOf(answer).filter(({ status }) => status !== "tuned");
  return { names: missed.map(caseOf), statuses: [...new Set(missed.map(({ status }) => status))] };
}

export function StatusBadge({ status }: { status: Tuning["status"] | "conflict" }) {
  return <Badge tone={({ tuned: "good", cliff: "warn", unreachable: "bad", conflict: "bad" } as const)[status]}>{useWords(words)[status]}</Badge>;
}

/** A search favours lucky points, so a sampled figure is quoted from its fresh seed. */
export function Achieved({ tuning, metric }: { tuning: Tuning; metric: string }) {
  const { metrics, intervals } = tuning.verification ?? tuning;
  const figure = metric.endsWith("_rate") ? percent : decimal;
  const interval = intervals?.[metric];
  return <><strong>{figure(metrics[metric])}</strong>{interval && <span class="muted"> ({figure(interval[0])}–{figure(interval[1])})</span>}</>;
}
