// Metrics by name: what each is called, and how its figures are written and drawn.
import { decimal, percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { MethodBadge } from "../widgets/status";
import type { Figure, Interval, Result } from "./answers";

const names = defineWords(
  {
    win_rate: "Win rate", loss_rate: "Loss rate", draw_rate: "Draws", fled_rate: "Fled", timeout_rate: "Timeouts",
    avg_turns: "Mean turns", avg_hp_left: "HP left on a win", avg_deaths: "Mean deaths", sole_first_rate: "Sole first",
    shared_first_rate: "First, with ties", split_first_rate: "First, ties split", avg_rank: "Mean rank", avg_points: "Mean points",
  },
  {
    win_rate: "勝率", loss_rate: "敗北率", draw_rate: "引き分け", fled_rate: "逃走", timeout_rate: "時間切れ",
    avg_turns: "平均ターン数", avg_hp_left: "勝利時の残りHP", avg_deaths: "平均戦闘不能数", sole_first_rate: "単独1位",
    shared_first_rate: "同率を含む1位", split_first_rate: "同率を按分した1位", avg_rank: "平均順位", avg_points: "平均ポイント",
  },
);

export function useMetricName(): (metric: string) => string {
  const known = new Map(Object.entries(useWords(names)));
  return (metric) => known.get(metric) ?? metric;
}

export function isRate(metric: string): boolean {
  return metric.endsWith("_rate");
}

export function figure(metric: string, value: Figure | undefined): string {
  return isRate(metric) ? percent(value) : decimal(value);
}

/** A difference between two figures: in percentage points for a rate. */
export function gap(metric: string, value: Figure | undefined): string {
  return isRate(metric) && value != null ? `${decimal(value * 100)} pt` : decimal(value);
}

export function signedGap(metric: string, value: Figure | undefined): string {
  return (value != null && value > 0 ? "+" : "") + gap(metric, value);
}

export function between(metric: string, interval: Interval | undefined): string {
  return interval ? `${figure(metric, interval[0])} – ${figure(metric, interval[1])}` : "";
}

export function metricTicks(metric: string): (value: number) => string {
  return (value) => (isRate(metric) ? `${decimal(value * 100)}%` : decimal(value));
}

/** One badge for each method among these results. */
export function Methods({ results }: { results: Pick<Result, "method" | "trials">[] }) {
  const byMethod = new Map(results.map((result) => [result.method, result]));
  const sameTrials = (one: (typeof results)[number]) => results.every((other) => other.method !== one.method || other.trials === one.trials);
  return <>{[...byMethod.values()].map((one) => <MethodBadge key={one.method} method={one.method} trials={sameTrials(one) ? one.trials : undefined} />)}</>;
}
