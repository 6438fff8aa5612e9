// A table drawn to suit its axes: a heat map for two, a curve or bars for one.
import { plain } from "../format";
import { defineWords, useWords } from "../i18n";
import { Card, Table } from "../widgets/layout";
import type { Row, TableAnswer } from "./answers";
import { AxisControls, completeAxes } from "./axes";
import { StudyMetric, StudyPage } from "./frame";
import { between, figure, Methods, useMetricName } from "./metrics";
import { Bars, Cells, Curve } from "./plots";
import { useStudy } from "./study";

const words = defineWords(
  { title: "Heat map", lead: "See how two stats trade against each other.", figures: "Figures", interval: "95% interval" },
  { title: "ヒートマップ", lead: "2つの値の組み合わせを一望します。", figures: "数値", interval: "95%区間" },
);

const listedRows = 500;

function Picture({ answer: { rows, metric }, axes }: { answer: TableAnswer; axes: string[] }) {
  const [first = "", second] = axes;
  if (axes.length > 2) return null;
  const measured = (row: Row) => ({ value: row.metrics[metric], interval: row.intervals?.[metric] });
  if (second !== undefined) {
    const cells = rows.map((row) => ({ x: plain(row.at[first]), y: plain(row.at[second]), ...measured(row) }));
    return <Cells cells={cells} metric={metric} across={first} down={second} />;
  }
  if (rows.every((row) => typeof row.at[first] === "number")) return <Curve rows={rows} path={first} metric={metric} />;
  return <Bars metric={metric} bars={rows.map((row) => ({ name: plain(row.at[first]), ...measured(row) }))} />;
}

function Report({ answer }: { answer: TableAnswer }) {
  const say = useWords(words);
  const { rows, metric } = answer;
  const name = useMetricName()(metric);
  const axes = Object.keys(rows[0]?.at ?? {});
  const intervals = rows.some((row) => row.intervals) ? [{ title: say.interval, numeric: true, cell: (row: Row) => between(metric, row.intervals?.[metric]) }] : [];
  return (
    <Card title={name} aside={<Methods results={rows} />}>
      <Picture answer={answer} axes={axes} />
      <details open={axes.length !== 2}>
        <summary>{say.figures} ({Math.min(rows.length, listedRows)} / {rows.length})</summary>
        <Table label={say.figures} rows={rows.slice(0, listedRows)} columns={[
          ...axes.map((axis) => ({ title: axis, cell: (row: Row) => plain(row.at[axis]) })),
          { title: name, numeric: true, cell: (row) => figure(metric, row.metrics[metric]) },
          ...intervals,
        ]} />
      </details>
    </Card>
  );
}

export function HeatMap() {
  const say = useWords(words);
  const study = useStudy<TableAnswer>("heat-map", "table", ([first, ...rest]) => {
    const second = rest.find(({ name }) => name !== first?.name) ?? rest[0];
    return { vary: [first, second].flatMap((stat) => (stat ? [{ path: stat.path }] : [])) };
  }, completeAxes);
  const controls = <><AxisControls study={study} /><StudyMetric study={study} result={study.answer.value?.rows[0]} /></>;
  return <StudyPage title={say.title} lead={say.lead} study={study} controls={controls}>{(answer) => <Report answer={answer} />}</StudyPage>;
}
