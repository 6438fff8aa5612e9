// Win rates in the order of play, over their targets. A click goes into the nearest fight.
import * as Plot from "@observablehq/plot";
import { useRef } from "preact/hooks";
import { percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { go } from "../router";
import { metricTicks, useMetricName } from "../study/metrics";
import { Chart, cutLabel } from "../widgets/chart";
import type { SurveyRow } from "./answers";
import { isAmiss } from "./survey";

const words = defineWords(
  { chart: "Win rate of each encounter, in the order of play", target: "Target", off: "Off target", spike: "Spike" },
  { chart: "プレイ順に並べた各エンカウントの勝率", target: "目標", off: "目標外", spike: "難所" },
);

export interface Line {
  name: string;
  rows: SurveyRow[];
}

const mostDots = 150;

/** Each line beside the main one has a dash of its own, so that colour alone tells nothing. */
const dashes = ["6 4", "2 3", "10 3 2 3", "14 5", "1 6"];

interface CurveChartProps {
  ids: string[];
  name: (id: string) => string;
  main: Line;
  others: Line[];
}

export function CurveChart({ ids, name, main, others }: CurveChartProps) {
  const say = useWords(words);
  const winRate = useMetricName()("win_rate");
  const place = useRef<HTMLDivElement>(null);
  const pointsOf = ({ rows }: Line) => {
    const byId = new Map(rows.map((row) => [row.at.encounter, row]));
    return ids.map((id, x) => ({ id, x, row: byId.get(id), y: byId.get(id)?.metrics?.win_rate ?? NaN }));
  };
  const [points, otherPoints] = [pointsOf(main), others.map(pointsOf)];
  const bands = points.flatMap(({ x, row }) => {
    const band = (row ?? otherPoints[0]?.[x]?.row)?.band?.win_rate;
    return band ? [{ x1: x - 0.5, x2: x + 0.5, y1: Math.max(0, band[0] ?? 0), y2: Math.min(1, band[1] ?? 1) }] : [];
  });
  const tips = points.map(({ id, x, y }) => {
    const figures = [[main.name, y] as const, ...others.map((line, at) => [line.name, otherPoints[at]?.[x]?.y ?? NaN] as const)].filter(([, rate]) => Number.isFinite(rate));
    return { x, y: figures[0]?.[1] ?? 0, title: [name(id), ...figures.map(([line, rate]) => `${line}: ${percent(rate)}`)].join("\n") };
  });
  const isFew = ids.length <= mostDots;
  const options = (width: number): Plot.PlotOptions => {
    const stride = Math.ceil((ids.length * 34) / width);
    return {
      height: 340, marginBottom: 76, marginLeft: 56,
      x: {
        domain: [-0.5, ids.length - 0.5], label: null, tickSize: 0, tickRotate: -35,
        ticks: points.map(({ x }) => x).filter((x) => x % stride === 0), tickFormat: (x: number) => cutLabel(name(ids[x] ?? ""), /[\u2e80-\uffff]/.test(name(ids[x] ?? "")) ? 8 : 15),
      },
      y: { domain: [0, 1], label: winRate, labelArrow: "none", grid: true, ticks: 5, tickSize: 0, tickFormat: metricTicks("win_rate"), insetBottom: 6 },
      marks: [
        Plot.rect(bands, { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill: "var(--good)", fillOpacity: 0.16 }),
        otherPoints.map((line, at) => [
          Plot.lineY(line, { x: "x", y: "y", stroke: "var(--muted)", strokeDasharray: dashes[at % dashes.length] ?? "" }),
          Plot.dot(isFew ? line : [], { x: "x", y: "y", r: 2, fill: "var(--muted)" }),
        ]),
        Plot.lineY(points, { x: "x", y: "y", stroke: "var(--accent)", strokeWidth: isFew ? 2.5 : 1 }),
        Plot.dot(isFew ? points : [], { x: "x", y: "y", r: 4, fill: "var(--accent)" }),
        Plot.dot(points.filter(({ row }) => row && isAmiss(row)), { x: "x", y: "y", r: isFew ? 6 : 2, stroke: "var(--contrast)", fill: "var(--surface)", strokeWidth: isFew ? 2.5 : 1 }),
        Plot.text(points.filter(({ row }) => row?.spike), { x: "x", y: "y", text: () => (ids.length <= 40 ? `${say.spike}\n▼` : "▼"), lineAnchor: "bottom", dy: -9, fill: "var(--text)", stroke: "var(--surface)", fontWeight: 600 }),
        Plot.tip(tips, Plot.pointerX({ x: "x", y: "y", title: "title" })),
      ],
    };
  };
  const enter = ({ clientX }: MouseEvent) => {
    const plot = place.current?.querySelector<SVGSVGElement & Plot.Plot>("svg");
    const id = plot && ids[Math.round(Number(plot.scale("x")?.invert?.(clientX - plot.getBoundingClientRect().left)))];
    if (id) go("fight", { encounter: id });
  };
  return (
    <>
      <div class="curve" ref={place} onClick={enter}><Chart label={say.chart} options={options} /></div>
      <p class="legend">
        <span>{main.name}</span>
        {others.map((line, at) => (
          <span key={line.name} class="dashed"><svg viewBox="0 0 28 4" aria-hidden="true"><path d="M0 2h28" stroke-dasharray={dashes[at % dashes.length]} /></svg>{line.name}</span>
        ))}
        {bands.length > 0 && <><span class="target">{say.target}</span><span class="ring">{say.off}</span></>}
      </p>
    </>
  );
}
