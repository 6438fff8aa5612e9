// The charts that several views draw: a metric over a number, for each of some names, and over two axes.
import * as Plot from "@observablehq/plot";
import { defineWords, useWords } from "../i18n";
import { Chart, cutLabel, labelMargin, marginLabel } from "../widgets/chart";
import type { Figure, Interval, Result, Row } from "./answers";
import { between, figure, isRate, metricTicks, useMetricName } from "./metrics";

const words = defineWords({ band: "95% interval" }, { band: "95%区間" });

export const accent = "var(--accent)";
export const contrast = "var(--contrast)";
export const ink = "var(--text)";

// Dots tell the points that were measured from the line between them, until they would run together.
const mostDots = 60;

interface CurveProps {
  rows: Row[];
  path: string;
  metric: string;
  /** The point to mark. */
  here?: { value: number; result: Result } | undefined;
  targets?: number[];
}

export function Curve({ rows, path, metric, here, targets = [] }: CurveProps) {
  const say = useWords(words);
  const name = useMetricName()(metric);
  const point = (x: number, { metrics, intervals }: Result) => {
    const y = metrics[metric] ?? NaN;
    const [low, high] = intervals?.[metric] ?? [y, y];
    return { x, y, low, high, title: `${path} ${x}\n${name} ${figure(metric, y)}\n${between(metric, intervals?.[metric])}`.trim() };
  };
  const points = rows.map((row) => point(Number(row.at[path]), row)).sort((a, b) => a.x - b.x);
  const marked = here ? [point(here.value, here.result)].filter(({ y }) => Number.isFinite(y)) : [];
  const sampled = rows.some((row) => row.intervals);
  const xs = points.map(({ x }) => x);
  const nearRightEdge = marked.some(({ x }) => x > 0.2 * Math.min(...xs) + 0.8 * Math.max(...xs));
  const options = (width: number): Plot.PlotOptions => ({
    height: width < 500 ? 260 : 380,
    x: { label: path, labelAnchor: "center", labelArrow: "none", tickSize: 0, tickPadding: 8 },
    y: { label: name, labelArrow: "none", grid: true, ticks: 5, tickSize: 0, tickFormat: metricTicks(metric), ...(isRate(metric) ? { domain: [0, 1] } : { zero: true, nice: true }) },
    marks: [
      sampled
        ? Plot.areaY(points, { x: "x", y1: "low", y2: "high", fill: accent, fillOpacity: 0.25, className: "band" })
        : Plot.areaY(points, { x: "x", y: "y", fill: accent, fillOpacity: 0.06 }),
      Plot.ruleY(targets, { stroke: contrast, strokeDasharray: "5 4", strokeWidth: 1.5 }),
      Plot.lineY(points, { x: "x", y: "y", stroke: accent, strokeWidth: sampled ? 1.5 : 2.5 }),
      Plot.dot(points.length > mostDots ? [] : points, { x: "x", y: "y", r: 2, fill: accent }),
      Plot.ruleX(marked, { x: "x", y1: 0, y2: "y", stroke: accent, strokeDasharray: "2 4" }),
      Plot.dot(marked, { x: "x", y: "y", r: 6, fill: accent, stroke: "var(--surface)", strokeWidth: 2.5 }),
      Plot.text(marked, { x: "x", y: "y", text: ({ x, y }) => `${x} → ${figure(metric, y)}`, dx: nearRightEdge ? -10 : 10, dy: -14, textAnchor: nearRightEdge ? "end" : "start", fill: ink, stroke: "var(--surface)", fontWeight: 600 }),
      Plot.tip(points, Plot.pointerX({ x: "x", y: "y", title: "title" })),
    ],
  });
  return <><Chart label={`${name} / ${path}`} options={options} />{sampled && <p class="legend"><span class="faint">{say.band}</span></p>}</>;
}

interface Bar {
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
    y: { type: "band", label: null, tickSize: 0, padding: 0.35, tickFormat: (at: number) => marginLabel(bars[at]?.name ?? "", width) },
    marks: [
      Plot.barX(data, { y: "at", x: "value", fill: ({ flag }) => (flag ? contrast : accent), rx: 3 }),
      Plot.ruleX(reference === undefined ? [] : [reference], { stroke: contrast, strokeDasharray: "5 4", strokeWidth: 1.5 }),
      Plot.ruleY(data.filter(({ low, high }) => low < high), { y: "at", x1: "low", x2: "high", stroke: ink, strokeWidth: 2 }),
      Plot.text(data, { y: "at", x: "high", text: "text", dx: 8, textAnchor: "start", fill: ink, stroke: "var(--surface)" }),
    ],
  });
  return <Chart label={`${name}: ${data.map(({ at, text }) => `${bars[at]?.name} ${text}`).join(", ")}`} options={options} />;
}

interface Cell {
  x: string;
  y: string;
  value: Figure | undefined;
  interval: Interval | undefined;
}

/** Every so many names, so that each has `room` pixels. */
function thinned(names: string[], length: number, room: number): string[] {
  const stride = Math.ceil((names.length * room) / length);
  return names.filter((_, at) => at % stride === 0);
}

export function Cells({ cells, metric, across, down }: { cells: Cell[]; metric: string; across: string; down: string }) {
  const name = useMetricName()(metric);
  const [columns, lines] = [[...new Set(cells.map(({ x }) => x))], [...new Set(cells.map(({ y }) => y))]];
  const known = cells.flatMap(({ value }) => value ?? []).sort((a, b) => a - b);
  const [low, high] = isRate(metric) ? [0, 1] : [known[0] ?? 0, known.at(-1) ?? 1];
  const height = Math.min(640, 60 + (lines.length < 6 ? 64 : 42) * lines.length);
  const inkOn = ({ value }: Cell) => (value == null ? ink : value >= (low + high) / 2 ? "#000" : "#fff");
  const title = ({ x, y, value, interval }: Cell) => `${across} ${x}\n${down} ${y}\n${name} ${figure(metric, value)}\n${between(metric, interval)}`.trim();
  const options = (width: number): Plot.PlotOptions => {
    const marginLeft = labelMargin(lines, width) + 20;
    const cellWidth = (width - marginLeft) / columns.length;
    const roomy = cellWidth > 48 && lines.length <= 30;
    const withIntervals = roomy && cellWidth > 100 && lines.length <= 12 ? cells.filter((cell) => cell.interval) : [];
    const numbered = columns.every((column) => Number.isFinite(Number(column)));
    return {
      height, marginLeft, marginTop: 8, marginRight: 0,
      x: {
        type: "band", domain: columns, label: across, tickSize: 0, padding: 0.04,
        ticks: numbered ? thinned(columns, width - marginLeft, labelMargin(columns, width) - 12) : columns,
        tickFormat: (column: string) => (numbered ? column : cutLabel(column, Math.max(3, Math.floor(cellWidth / 6.5)))),
      },
      y: { type: "band", domain: lines, label: down, tickSize: 0, ticks: thinned(lines, height - 50, 14), tickFormat: (line: string) => marginLabel(line, width), padding: 0.06 },
      // Cividis runs from dark to light for every common kind of colour blindness.
      color: { type: "linear", scheme: "cividis", domain: [low, high], legend: true, label: name, tickFormat: metricTicks(metric) },
      marks: [
        Plot.cell(cells, { x: "x", y: "y", fill: "value", rx: 3 }),
        Plot.text(roomy ? cells : [], { x: "x", y: "y", text: ({ value }) => figure(metric, value), fill: inkOn, dy: withIntervals.length > 0 ? -7 : 0 }),
        Plot.text(withIntervals, { x: "x", y: "y", text: ({ interval }) => between(metric, interval), fill: inkOn, dy: 8, fontSize: 10 }),
        Plot.tip(cells, Plot.pointer({ x: "x", y: "y", title })),
      ],
    };
  };
  return <Chart label={`${name} / ${across} × ${down}`} options={options} />;
}
