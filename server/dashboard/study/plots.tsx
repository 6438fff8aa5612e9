// The two charts that several views draw: a metric over a number, and a metric for each of some names.
import * as Plot from "@observablehq/plot";
import { Chart, labelMargin, shortLabel } from "../widgets/chart";
import type { Figure, Interval, Result, Row } from "./answers";
import { between, figure, isRate, metricTicks, useMetricName } from "./metrics";

export const accent = "var(--accent)";
export const contrast = "var(--contrast)";
export const ink = "var(--text)";

interface CurveProps {
  rows: Row[];
  path: string;
  metric: string;
  /** The point to mark. */
  here?: { value: number; result: Result } | undefined;
  targets?: number[];
}

export function Curve({ rows, path, metric, here, targets = [] }: CurveProps) {
  const name = useMetricName()(metric);
  const point = (x: number, { metrics, intervals }: Result) => {
    const y = metrics[metric] ?? NaN;
    const [low, high] = intervals?.[metric] ?? [y, y];
    return { x, y, low, high, title: `${path} ${x}\n${name} ${figure(metric, y)}\n${between(metric, intervals?.[metric])}`.trim() };
  };
  const points = rows.map((row) => point(Number(row.at[path]), row)).sort((a, b) => a.x - b.x);
  const marked = here ? [point(here.value, here.result)].filter(({ y }) => Number.isFinite(y)) : [];
  const sampled = rows.some((row) => row.intervals);
  const options = (): Plot.PlotOptions => ({
    height: 380,
    x: { label: path, labelAnchor: "center", labelArrow: "none", tickSize: 0, tickPadding: 8 },
    y: { label: name, labelArrow: "none", grid: true, ticks: 5, tickSize: 0, tickFormat: metricTicks(metric), ...(isRate(metric) ? { domain: [0, 1] } : { zero: true, nice: true }) },
    marks: [
      sampled
        ? Plot.areaY(points, { x: "x", y1: "low", y2: "high", fill: accent, fillOpacity: 0.25, className: "band" })
        : null,
      Plot.ruleY(targets, { stroke: contrast, strokeDasharray: "5 4", strokeWidth: 1.5 }),
      Plot.lineY(points, { x: "x", y: "y", stroke: accent, strokeWidth: sampled ? 1.5 : 2.5 }),
      Plot.ruleX(marked, { x: "x", y1: 0, y2: "y", stroke: accent, strokeDasharray: "2 4" }),
      Plot.dot(marked, { x: "x", y: "y", r: 6, fill: accent, stroke: "var(--surface)", strokeWidth: 2.5 }),
      Plot.text(marked, { x: "x", y: "y", text: ({ x, y }) => `${x} → ${figure(metric, y)}`, dx: 10, dy: -14, textAnchor: "start", fill: ink, stroke: "var(--surface)", fontWeight: 600 }),
      Plot.tip(points, Plot.pointerX({ x: "x", y: "y", title: "title" })),
    ],
  });
  return <Chart label={`${name} / ${path}`} options={options} />;
}

export interface Bar {
  name: string;
  value: Figure | undefined;
  interval: Interval | undefined;
  /** A word that marks this bar out. */
  flag?: string | undefined;
}

export function Bars({ bars, metric, reference }: { bars: Bar[]; metric: string; reference?: number | undefined }) {
  const name = useMetricName()(metric);
  const data = bars.map((bar, at) => {
    const value = bar.value ?? 0;
    const [low, high] = bar.interval ?? [value, value];
    return { at, value, low, high, flag: bar.flag, text: `${figure(metric, bar.value)}${bar.flag ? `  ▲ ${bar.flag}` : ""}` };
  });
  const options = (width: number): Plot.PlotOptions => ({
    height: 50 + 34 * bars.length,
    marginTop: 4,
    marginLeft: labelMargin(bars.map((bar) => bar.name), width),
    marginRight: bars.some(({ flag }) => flag) ? 130 : 60,
    x: { label: name, labelAnchor: "center", labelArrow: "none", grid: true, ticks: width < 500 ? 2 : 5, tickSize: 0, tickFormat: metricTicks(metric), ...(isRate(metric) && { domain: [0, 1] }) },
    y: { type: "band", label: null, tickSize: 0, padding: 0.35, tickFormat: (at: number) => shortLabel(bars[at]?.name ?? "") },
    marks: [
      Plot.barX(data, { y: "at", x: "value", fill: ({ flag }) => (flag ? contrast : accent), rx: 3 }),
      Plot.ruleX(reference === undefined ? [] : [reference], { stroke: contrast, strokeDasharray: "5 4", strokeWidth: 1.5 }),
      Plot.ruleY(data, { y: "at", x1: "low", x2: "high", stroke: ink, strokeWidth: 2 }),
      Plot.text(data, { y: "at", x: "high", text: "text", dx: 8, textAnchor: "start", fill: ink, stroke: "var(--surface)" }),
    ],
  });
  return <Chart label={`${name}: ${data.map(({ at, text }) => `${bars[at]?.name} ${text}`).join(", ")}`} options={options} />;
}
