// How far sampled answers stray at each number of trials.
import * as Plot from "@observablehq/plot";
import { decimal, plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { Chart } from "../widgets/chart";
import { NumberField } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import { MethodBadge, Notice } from "../widgets/status";
import type { ConvergenceAnswer } from "./answers";
import { StudyPage } from "./frame";
import { figure, gap, isRate, metricTicks, useMetricName } from "./metrics";
import { accent, contrast } from "./plots";
import { useStudy } from "./study";

const words = defineWords(
  {
    title: "Convergence", lead: "How many sampled trials are enough?", precision: "Wanted precision, ±", trials: "Trials", lowest: "Lowest", highest: "Highest",
    spread: "Spread", deviation: "Standard deviation", range: "Lowest to highest over the seeds", exact: "Exact value",
    needed: (trials: string, precision: string) => `About ${trials} trials bring the 95% interval within ±${precision}.`,
  },
  {
    title: "収束", lead: "サンプリングに必要な試行回数を調べます。", precision: "必要な精度 ±", trials: "試行回数", lowest: "最小", highest: "最大",
    spread: "幅", deviation: "標準偏差", range: "シードごとの最小〜最大", exact: "厳密解",
    needed: (trials, precision) => `約 ${trials} 回で95%区間が ±${precision} に収まります。`,
  },
);

function Report({ answer }: { answer: ConvergenceAnswer }) {
  const say = useWords(words);
  const { metric, rows, exact, trials_needed: needed } = answer;
  const name = useMetricName()(metric);
  const options = (): Plot.PlotOptions => ({
    x: { type: "log", label: say.trials, labelAnchor: "center", labelArrow: "none", inset: 20, tickSize: 0, ticks: rows.map((row) => row.trials), tickFormat: (count: number) => decimal(count) },
    y: { label: null, grid: true, nice: true, ticks: 6, tickSize: 0, tickFormat: metricTicks(metric) },
    marks: [
      Plot.areaY(rows, { x: "trials", y1: "min", y2: "max", sort: "trials", fill: accent, fillOpacity: 0.15 }),
      Plot.ruleX(rows, { x: "trials", y1: "min", y2: "max", stroke: accent, strokeWidth: 3, strokeLinecap: "round" }),
      Plot.ruleY(exact == null ? [] : [exact], { stroke: contrast, strokeDasharray: "5 4", strokeWidth: 1.5 }),
    ],
  });
  return (
    <Card title={name} aside={<MethodBadge method={answer.method} />}>
      {needed != null && <Notice tone="accent">{say.needed(decimal(needed), gap(metric, Number(answer.provenance.request.precision)))}</Notice>}
      <p class="legend"><span>{say.range}</span>{exact != null && <span class="contrast">{say.exact} {figure(metric, exact)}</span>}</p>
      <Chart label={say.range} options={options} />
      <Table label={say.title} rows={rows} columns={[
        { title: say.trials, numeric: true, cell: (row) => decimal(row.trials) },
        { title: say.lowest, numeric: true, cell: (row) => figure(metric, row.min) },
        { title: say.highest, numeric: true, cell: (row) => figure(metric, row.max) },
        { title: say.spread, numeric: true, cell: (row) => gap(metric, row.spread) },
        { title: say.deviation, numeric: true, cell: (row) => gap(metric, row.stddev) },
      ]} />
    </Card>
  );
}

export function Convergence() {
  const say = useWords(words);
  const study = useStudy<ConvergenceAnswer>("convergence", "convergence", () => ({ sizes: [100, 300, 1000, 3000, 10000], precision: 0.01 }));
  const { metric = "win_rate", precision } = study.question.value;
  const inPoints = isRate(plain(metric));
  const controls = (
    <NumberField label={say.precision + (inPoints ? " pt" : "")} inPercent={inPoints} value={precision === undefined ? undefined : Number(precision)}
      onChange={(value) => study.change({ precision: value })} />
  );
  return <StudyPage title={say.title} lead={say.lead} study={study} controls={controls}>{(answer) => <Report answer={answer} />}</StudyPage>;
}
