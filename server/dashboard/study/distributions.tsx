// Behind the means: histograms of turns and HP left, and what each unit and action contributes.
import * as Plot from "@observablehq/plot";
import { decimal, percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { Chart } from "../widgets/chart";
import { Card, Empty, Table } from "../widgets/layout";
import { MethodBadge } from "../widgets/status";
import type { Distribution, Evaluation } from "./answers";
import { StudyPage } from "./frame";
import { metricTicks } from "./metrics";
import { accent, ink } from "./plots";
import { useStudy } from "./study";

const words = defineWords(
  {
    title: "Distributions", lead: "How long fights last, how close they are, and who carries them.", turns: "Turns", hpLeft: "HP left on a win",
    units: "Units, in a mean fight", actions: "Actions, in a mean fight", name: "Name", side: "Side", player: "Player", enemy: "Enemy", survives: "Survives",
    dealt: "Damage dealt", taken: "Damage taken", healing: "Healing", uses: "Uses", hits: "Hits", none: "This kind of game has no distributions.",
    middle: (median: number, low: number, high: number) => `Median ${median} (dashed). 5th to 95th percentile: ${low} to ${high}.`,
  },
  {
    title: "分布", lead: "戦闘の長さ、接戦の度合い、各ユニットの貢献を見ます。", turns: "ターン数", hpLeft: "勝利時の残りHP",
    units: "ユニット（1戦あたり）", actions: "行動（1戦あたり）", name: "名前", side: "陣営", player: "味方", enemy: "敵", survives: "生存率",
    dealt: "与ダメージ", taken: "被ダメージ", healing: "回復量", uses: "使用回数", hits: "命中率", none: "この種類のゲームには分布がありません。",
    middle: (median, low, high) => `中央値 ${median}（破線）。5〜95パーセンタイルは ${low}〜${high}。`,
  },
);

function Histogram({ label, distribution: { histogram, percentiles } }: { label: string; distribution: Distribution }) {
  const say = useWords(words);
  const title = ({ from, to, rate }: Distribution["histogram"][number]) => `${from === to ? from : `${from}–${to}`}: ${percent(rate)}`;
  const options = (): Plot.PlotOptions => ({
    height: 260,
    marginTop: 10,
    x: { label, labelAnchor: "center", labelArrow: "none", tickSize: 0, tickFormat: (value: number) => (Number.isInteger(value) ? decimal(value) : "") },
    y: { label: null, grid: true, ticks: 5, tickSize: 0, tickFormat: metricTicks("_rate") },
    marks: [
      Plot.rectY(histogram, { x1: (bin) => bin.from - 0.5, x2: (bin) => bin.to + 0.5, y: "rate", fill: accent, fillOpacity: 0.8, insetLeft: 0.5, insetRight: 0.5, title }),
      Plot.ruleX([percentiles.p50], { stroke: ink, strokeDasharray: "5 4", strokeWidth: 2 }),
    ],
  });
  return <><Chart label={label} options={options} /><p class="legend">{say.middle(percentiles.p50, percentiles.p5, percentiles.p95)}</p></>;
}

function Report({ answer }: { answer: Evaluation }) {
  const say = useWords(words);
  const { distributions, units, actions, detail_trials: detailTrials } = answer;
  if (!distributions) return <Empty>{say.none}</Empty>;
  const badge = <MethodBadge method={detailTrials ? "sampled" : answer.method} trials={detailTrials ?? answer.trials} />;
  return (
    <>
      <div class="columns">
        <Card title={say.turns} aside={badge}><Histogram label={say.turns} distribution={distributions.turns} /></Card>
        {distributions.hp_left && <Card title={say.hpLeft} aside={badge}><Histogram label={say.hpLeft} distribution={distributions.hp_left} /></Card>}
      </div>
      {units && (
        <Card title={say.units} aside={badge}>
          <Table label={say.units} rows={units} columns={[
            { title: say.name, cell: (unit) => unit.name },
            { title: say.side, cell: (unit) => say[unit.side] },
            { title: say.survives, numeric: true, cell: (unit) => percent(unit.survival_rate) },
            { title: say.dealt, numeric: true, cell: (unit) => unit.damage_dealt.toFixed(1) },
            { title: say.taken, numeric: true, cell: (unit) => unit.damage_taken.toFixed(1) },
            { title: say.healing, numeric: true, cell: (unit) => unit.healing_done.toFixed(1) },
          ]} />
        </Card>
      )}
      {actions && (
        <Card title={say.actions} aside={badge}>
          <Table label={say.actions} rows={actions} columns={[
            { title: say.name, cell: (action) => action.name },
            { title: say.side, cell: (action) => say[action.side] },
            { title: say.uses, numeric: true, cell: (action) => action.uses.toFixed(2) },
            { title: say.hits, numeric: true, cell: (action) => percent(action.hit_rate) },
            { title: say.dealt, numeric: true, cell: (action) => action.damage.toFixed(1) },
            { title: say.healing, numeric: true, cell: (action) => action.healing.toFixed(1) },
          ]} />
        </Card>
      )}
    </>
  );
}

export function Distributions() {
  const say = useWords(words);
  const study = useStudy<Evaluation>("distributions", "evaluate", () => ({ detail: true }));
  return <StudyPage title={say.title} lead={say.lead} study={study}>{(answer) => <Report answer={answer} />}</StudyPage>;
}
