// A ladder of cases, with those out of order or outside their band marked.
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { Select } from "../widgets/controls";
import { Card, Table } from "../widgets/layout";
import { Badge, Notice } from "../widgets/status";
import type { CompareAnswer, Comparison } from "./answers";
import { StudyMetric, StudyPage } from "./frame";
import { between, figure, gap, Methods, signedGap, useMetricName } from "./metrics";
import { Bars } from "./plots";
import { makesHarder, valuesAround } from "./scenario";
import { useStudy } from "./study";
import { TierForm } from "./tier-form";

const words = defineWords(
  {
    title: "Tiers", lead: "Does each tier get harder?", expect: "The metric should", decreasing: "fall with each case",
    increasing: "rise with each case", any: "go either way", passed: "Passed", unchecked: "Nothing to check: choose an order, or give a tier a band", failed: "Not passed", inversion: "Inversion", outOfBand: "Out of band",
    case: "Case", band: "Band", change: "From the case before", interval: "95% interval", noise: "within noise",
    inverted: (later: string, earlier: string, by: string) => `“${later}” is out of order with “${earlier}”, by ${by}.`,
  },
  {
    title: "難易度の段階", lead: "段階ごとに難しくなっているかを確かめます。", expect: "期待する並び", decreasing: "順に下がる",
    increasing: "順に上がる", any: "どちらでもよい", passed: "合格", unchecked: "判定なし：並びを選ぶか、許容範囲を指定してください", failed: "不合格", inversion: "逆転", outOfBand: "範囲外",
    case: "ケース", band: "許容範囲", change: "前のケースとの差", interval: "95%区間", noise: "誤差の範囲",
    inverted: (later, earlier, by) => `「${later}」と「${earlier}」が ${by} 逆転しています。`,
  },
);

type Case = Comparison["cases"][number];

function Bands({ tier }: { tier: Case }) {
  const say = useWords(words);
  const name = useMetricName();
  return Object.entries(tier.band ?? {}).map(([metric, band]) => (
    <p key={metric}>
      {name(metric)} {between(metric, band)}{" "}
      {tier.out_of_band?.includes(metric) && <Badge tone="bad">{say.outOfBand}: {figure(metric, tier.metrics[metric])}</Badge>}
    </p>
  ));
}

function Ladder({ comparison: { at, cases, inversions, passed }, metric, hasOrder }: { comparison: Comparison; metric: string; hasOrder: boolean }) {
  const say = useWords(words);
  const isChecked = (hasOrder && cases.length > 1) || cases.some(({ band = {} }) => Object.keys(band).length > 0);
  const verdict = isChecked ? <Badge tone={passed ? "good" : "bad"}>{passed ? say.passed : say.failed}</Badge> : <span class="muted">{say.unchecked}</span>;
  const name = useMetricName()(metric);
  const title = at ? Object.entries(at).map(([axis, value]) => `${axis}: ${plain(value)}`).join(", ") : name;
  const bars = cases.map((one) => ({
    name: one.name,
    value: one.metrics[metric],
    interval: one.intervals?.[metric],
    flag: one.out_of_order_with?.length ? say.inversion : one.in_band === false ? say.outOfBand : undefined,
  }));
  return (
    <Card title={title} aside={<>{verdict}<Methods results={cases} /></>}>
      <Bars bars={bars} metric={metric} />
      {inversions.length > 0 && (
        <Notice tone="warn">{inversions.map((one, index) => <p key={index}>{say.inverted(one.later, one.earlier, gap(metric, one.gap))}</p>)}</Notice>
      )}
      <Table label={title} rows={cases} columns={[
        { title: say.case, cell: (one) => one.name },
        { title: name, numeric: true, cell: (one) => figure(metric, one.metrics[metric]) },
        ...(cases.some((one) => one.intervals) ? [{ title: say.interval, numeric: true, cell: (one: Case) => between(metric, one.intervals?.[metric]) }] : []),
        ...(cases.some((one) => one.band) ? [{ title: say.band, cell: (one: Case) => <Bands tier={one} /> }] : []),
        { title: say.change, numeric: true, cell: (one) => signedGap(metric, one.change) + (one.significant === false ? ` (${say.noise})` : "") },
      ]} />
    </Card>
  );
}

export function Tiers() {
  const say = useWords(words);
  const study = useStudy<CompareAnswer>("tiers", "compare", ([stat]) => ({
    expect: stat && makesHarder(stat) ? "decreasing" : undefined,
    cases: stat ? valuesAround(stat, 4, 0.3).map((value) => ({ name: `${stat.name} ${value}`, set: { [stat.path]: value } })) : [],
  }));
  const { value } = study.answer;
  const controls = (
    <>
      <StudyMetric study={study} result={(value && ("rows" in value ? value.rows[0] : value))?.cases[0]} />
      <Select label={say.expect} value={plain(study.question.value.expect ?? "")} onChange={(expect) => study.change({ expect: expect || undefined })}
        options={[["decreasing", say.decreasing], ["increasing", say.increasing], ["", say.any]]} />
    </>
  );
  return (
    <StudyPage title={say.title} lead={say.lead} study={study} controls={controls} form={{ title: say.title, fields: <TierForm stats={study.stats} /> }}>
      {(answer) => ("rows" in answer ? answer.rows : [answer]).map((one, at) => (
        <Ladder key={at} comparison={one} metric={answer.metric} hasOrder={answer.provenance.request.expect !== undefined} />
      ))}
    </StudyPage>
  );
}
