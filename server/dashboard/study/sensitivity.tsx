// A tornado chart: which stat moves the metric most.
import * as Plot from "@observablehq/plot";
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { Chart, labelMargin, marginLabel } from "../widgets/chart";
import { NumberField, Select } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import type { Change, Effect, SensitivityAnswer } from "./answers";
import { StudyMetric, StudyPage } from "./frame";
import { figure, gap, gapTicks, Methods, signedGap, useMetricName } from "./metrics";
import { accent, contrast, ink } from "./plots";
import { useStudy, type Study } from "./study";

const words = defineWords(
  {
    title: "Sensitivity", lead: "Which stat matters most?", how: "Move each stat by", share: "A percentage", amount: "A fixed amount", size: "Size",
    up: "Raised, or a case", raised: "Raised", down: "Lowered",
    stat: "Stat", moves: "Value → change", swing: "Swing", noise: "within noise", capped: "at its limit", figures: "Figures",
    from: (metric: string, base: string) => `${metric}: change from ${base}`,
  },
  {
    title: "感度", lead: "どのステータスが最も効くかを調べます。", how: "動かし方", share: "割合", amount: "一定量", size: "幅",
    up: "上げた場合・各ケース", raised: "上げた場合", down: "下げた場合",
    stat: "ステータス", moves: "値 → 変化", swing: "振れ幅", noise: "誤差の範囲", capped: "限界値", figures: "数値",
    from: (metric, base) => `${metric}: ${base} からの変化`,
  },
);

const nameOf = (effect: Effect) => ("path" in effect ? effect.path : effect.name);

function movesOf(effect: Effect): (Change & { label: string; colour: string; capped?: boolean })[] {
  if ("rows" in effect) return effect.rows.map((row) => ({ ...row, label: Object.values(row.at).map(plain).join(", "), colour: accent }));
  return [{ ...effect.down, label: plain(effect.down.value), colour: contrast }, { ...effect.up, label: plain(effect.up.value), colour: accent }];
}

function Tornado({ answer: { effects, metric } }: { answer: SensitivityAnswer }) {
  // The longer bar goes underneath, for when two point the same way.
  const bars = effects
    .flatMap((effect, at) => movesOf(effect).map((move) => ({ ...move, at, title: `${nameOf(effect)} = ${move.label}\n${signedGap(metric, move.change)}` })))
    .sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  const names = effects.map(nameOf);
  const options = (width: number): Plot.PlotOptions => ({
    height: 40 + 32 * effects.length,
    marginTop: 4,
    marginBottom: 28,
    marginLeft: labelMargin(names, width),
    x: { label: null, grid: true, nice: true, tickSize: 0, ticks: Math.max(2, (width - labelMargin(names, width)) / 100), tickFormat: gapTicks(metric) },
    y: { type: "band", label: null, tickSize: 0, padding: 0.3, tickFormat: (at: number) => marginLabel(names[at] ?? "", width) },
    marks: [
      Plot.barX(bars, { y: "at", x1: 0, x2: "change", fill: "colour", fillOpacity: (bar) => (bar.significant === false ? 0.35 : 1), stroke: "var(--surface)", rx: 3, title: "title" }),
      Plot.ruleY(bars.filter((bar) => bar.interval), { y: "at", x1: (bar) => bar.interval[0], x2: (bar) => bar.interval[1], stroke: ink, strokeWidth: 2 }),
      Plot.ruleX([0]),
    ],
    opacity: { type: "identity" },
  });
  return <Chart label={names.join(", ")} options={options} />;
}

function Controls({ study }: { study: Study<SensitivityAnswer> }) {
  const say = useWords(words);
  const { by = 0.1, step } = study.question.value;
  return (
    <>
      <StudyMetric study={study} result={study.answer.value?.base} />
      <Select label={say.how} value={step === undefined ? "by" : "step"} options={[["by", say.share], ["step", say.amount]]}
        onChange={(how) => study.change({ by: undefined, step: how === "step" ? 1 : undefined })} />
      {step === undefined
        ? <NumberField label={`${say.size} (%)`} inPercent value={Number(by)} onChange={(value) => study.change({ by: value })} />
        : <NumberField label={say.size} value={Number(step)} onChange={(value) => study.change({ step: value })} />}
    </>
  );
}

export function Sensitivity() {
  const say = useWords(words);
  const name = useMetricName();
  // An adventure's numbers are small and whole, which a tenth would not move.
  const study = useStudy<SensitivityAnswer>("sensitivity", "sensitivity", (_, { kind = "battle" }) => (kind === "adventure" ? { step: 1 } : {}));
  const moves = (metric: string, effect: Effect) => movesOf(effect).map((move, at) => (
    <span key={at} class="move">
      {move.label} → <b>{signedGap(metric, move.change)}</b> <small class="muted">{move.significant === false && say.noise} {move.capped && say.capped}</small>
    </span>
  ));
  return (
    <StudyPage title={say.title} lead={say.lead} study={study} controls={<Controls study={study} />}>
      {(answer) => (
        <>
          <Card title={say.from(name(answer.metric), figure(answer.metric, answer.base.metrics[answer.metric]))} aside={<Methods results={[answer.base]} />}>
            <p class="legend"><span class="contrast">{say.down}</span><span>{answer.effects.some((effect) => "rows" in effect) ? say.up : say.raised}</span></p>
            <Tornado answer={answer} />
          </Card>
          <Card title={say.figures}>
            <Table label={say.figures} rows={answer.effects} columns={[
              { title: say.stat, cell: nameOf },
              { title: say.moves, cell: (effect) => moves(answer.metric, effect) },
              { title: say.swing, numeric: true, cell: (effect) => gap(answer.metric, effect.swing) },
            ]} />
          </Card>
        </>
      )}
    </StudyPage>
  );
}
