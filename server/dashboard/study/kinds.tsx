// What an adventure, a contest and a dungeon add to an evaluation.
import { decimal, percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { Card, Table } from "../widgets/layout";
import type { Check, Evaluation, Result, Standing } from "./answers";
import { Methods, useMetricName } from "./metrics";
import { Bars } from "./plots";

const words = defineWords(
  {
    checks: "Chance of success, by job and event", event: "Event", way: "Resolution", closed: "once it opens", partial: "partial",
    characters: "First place, by character", seats: "First place, by seat", seat: "Seat", name: "Name", matches: "Matches",
    fair: (share: string) => `The dashed line is a fair share, ${share}. Whiskers are 95% intervals.`,
    waves: "Waves", wave: "Wave", cleared: "Cleared", hpLeft: "HP left",
  },
  {
    checks: "ジョブとイベントごとの成功率", event: "イベント", way: "解決方法", closed: "選べるようになった場合", partial: "部分成功",
    characters: "キャラクター別の1位率", seats: "席順別の1位率", seat: "席", name: "名前", matches: "試合数",
    fair: (share) => `破線は均等な場合の ${share}、ひげは95%区間です。`,
    waves: "ウェーブ", wave: "ウェーブ", cleared: "突破率", hpLeft: "残りHP",
  },
);

function Chance({ check }: { check: Check | undefined }) {
  const say = useWords(words);
  if (!check) return null;
  return (
    <span class="chance">
      <progress value={check.success_rate ?? 0} aria-hidden="true" />
      <span>{percent(check.success_rate)}</span>
      {Boolean(check.partial_rate) && <small class="muted">+{percent(check.partial_rate)} {say.partial}</small>}
      {!check.open && <small class="muted">{say.closed}</small>}
    </span>
  );
}

export function Checks({ checks }: { checks: Check[] }) {
  const say = useWords(words);
  const jobs = [...new Set(checks.map(({ job }) => job))];
  const find = (job: string, way: Check) => checks.find((one) => one.job === job && one.event === way.event && one.resolution === way.resolution);
  return (
    <Card title={say.checks} aside={<Methods results={checks} />}>
      <Table label={say.checks} rows={checks.filter(({ job }) => job === jobs[0])} columns={[
        { title: say.event, cell: (way) => way.resolution === 0 && <b>{way.event}</b> },
        { title: say.way, cell: (way) => way.type },
        ...jobs.map((job) => ({ title: job, cell: (way: Check) => <Chance check={find(job, way)} /> })),
      ]} />
    </Card>
  );
}

export function Standings({ standings, answer }: { standings: Standing[]; answer: Evaluation }) {
  const fairShare = answer.fair_share;
  const say = useWords(words);
  const metricName = useMetricName();
  const bySeat = standings[0]?.seat !== undefined;
  const title = bySeat ? say.seats : say.characters;
  const nameOf = (one: Standing) => one.name ?? `${say.seat} ${one.seat}`;
  const rows = bySeat ? standings : [...standings].sort((a, b) => (b.split_first_rate ?? 0) - (a.split_first_rate ?? 0));
  const bars = rows.map((one) => ({ name: nameOf(one), value: one.split_first_rate, interval: one.intervals.split_first_rate }));
  const rates = ["sole_first_rate", "shared_first_rate"] as const;
  // Only rates with ties split add up to one in a match, so only they can be held against a fair share.
  return (
    <Card title={title} aside={<Methods results={[answer]} />}>
      <Bars bars={bars} metric="split_first_rate" reference={fairShare} />
      {fairShare !== undefined && <p class="muted">{say.fair(percent(fairShare))}</p>}
      <Table label={title} rows={rows} columns={[
        { title: say.name, cell: nameOf },
        ...rates.map((rate) => ({ title: metricName(rate), numeric: true, cell: (one: Standing) => percent(one[rate]) })),
        { title: metricName("avg_rank"), numeric: true, cell: (one) => decimal(one.avg_rank) },
        { title: say.matches, numeric: true, cell: (one) => decimal(one.matches) },
      ]} />
    </Card>
  );
}

export function Waves({ waves, result }: { waves: NonNullable<Evaluation["waves"]>; result: Result }) {
  const say = useWords(words);
  return (
    <Card title={say.waves} aside={<Methods results={[result]} />}>
      <Table label={say.waves} rows={waves} columns={[
        { title: say.wave, cell: (wave) => waves.indexOf(wave) + 1 },
        { title: say.cleared, numeric: true, cell: (wave) => percent(wave.cleared_rate) },
        { title: say.hpLeft, numeric: true, cell: (wave) => decimal(wave.avg_hp_left) },
      ]} />
    </Card>
  );
}
