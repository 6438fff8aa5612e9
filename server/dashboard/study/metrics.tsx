// Metrics by name: what each is called, and how its figures are written and drawn.
import { decimal, percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { Select } from "../widgets/controls";
import { MethodBadge } from "../widgets/status";
import type { Figure, Interval, Result } from "./answers";

const names = defineWords(
  {
    win_rate: "Win rate", loss_rate: "Loss rate", draw_rate: "Draws", fled_rate: "Fled", timeout_rate: "Timeouts",
    avg_turns: "Mean turns", avg_turns_to_win: "Turns to win",
    avg_hp_left: "HP left on a win", avg_deaths: "Mean deaths", sole_first_rate: "Sole first",
    shared_first_rate: "First, with ties", split_first_rate: "First, ties split", avg_rank: "Mean rank", avg_points: "Mean points",
  },
  {
    win_rate: "勝率", loss_rate: "敗北率", draw_rate: "引き分け", fled_rate: "逃走", timeout_rate: "時間切れ",
    avg_turns: "平均ターン数", avg_turns_to_win: "勝利時の平均ターン数",
    avg_hp_left: "勝利時の残りHP", avg_deaths: "平均戦闘不能数", sole_first_rate: "単独1位",
    shared_first_rate: "同率を含む1位", split_first_rate: "同率を按分した1位", avg_rank: "平均順位", avg_points: "平均ポイント",
  },
);

const words = defineWords({ metric: "Metric" }, { metric: "指標" });

export function useMetricName(): (metric: string) => string {
  const known = new Map(Object.entries(useWords(names)));
  return (metric) => known.get(metric) ?? metric;
}

export function isRate(metric: string): boolean {
  return metric.endsWith("_rate");
}

/** Two places, so that a column lines up, or as many as keep a small figure from reading as 0. */
function fixed(value: Figure | undefined): string {
  if (value == null) return decimal(value);
  const small = value !== 0 && Math.abs(value) < 0.005;
  if (small && Math.abs(value) < 1e-6) return "≈0";
  return value.toLocaleString("en", small ? { maximumSignificantDigits: 1 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }).replace("-", "−");
}

export function figure(metric: string, value: Figure | undefined): string {
  return isRate(metric) ? percent(value) : fixed(value);
}

/** A difference between two figures: in percentage points for a rate. */
export function gap(metric: string, value: Figure | undefined): string {
  return isRate(metric) && value != null ? `${fixed(value * 100)} pt` : fixed(value);
}

export function signedGap(metric: string, value: Figure | undefined): string {
  return gap(metric, value).replace(/^\d/, value ? "+$&" : "$&");
}

export function gapTicks(metric: string): (value: number) => string {
  return (value) => (value > 0 ? "+" : "") + (isRate(metric) ? `${decimal(value * 100, 6)} pt` : decimal(value, 6)).replace("-", "−");
}

export function between(metric: string, interval: Interval | undefined): string {
  return interval ? `${figure(metric, interval[0])} – ${figure(metric, interval[1])}` : "";
}

export function metricTicks(metric: string): (value: number) => string {
  return (value) => (isRate(metric) ? `${decimal(value * 100, 6)}%` : decimal(value, 6));
}

/** Offers the metrics that an answer has, since they depend on the game. */
export function MetricSelect({ metrics = {}, value, onChange }: { metrics: Result["metrics"] | undefined; value: string; onChange: (metric: string) => void }) {
  const name = useMetricName();
  const options = [...new Set([...Object.keys(metrics), value])].map((metric) => [metric, name(metric)] as const);
  return <Select label={useWords(words).metric} value={value} options={options} onChange={onChange} />;
}

/** One badge for each method among these results. */
export function Methods({ results }: { results: Pick<Result, "method" | "trials">[] }) {
  const byMethod = new Map(results.map((result) => [result.method, result]));
  const sameTrials = (one: (typeof results)[number]) => results.every((other) => other.method !== one.method || other.trials === one.trials);
  return <>{[...byMethod.values()].map((one) => <MethodBadge key={one.method} method={one.method} trials={sameTrials(one) ? one.trials : undefined} />)}</>;
}
