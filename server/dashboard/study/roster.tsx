// Who beats whom, for a roster that is written as JSON.
import { percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { Card } from "../widgets/layout";
import { Notice } from "../widgets/status";
import type { MatchupsAnswer } from "./answers";
import { StudyPage } from "./frame";
import { Methods, useMetricName } from "./metrics";
import { Bars, Cells } from "./plots";
import { useStudy } from "./study";

const words = defineWords(
  {
    title: "Who beats whom", lead: "Each row's chance to beat each column. Edit the roster under “The question, as JSON”.",
    unit: "Unit", against: "Against", ranking: "Mean against the others", cycle: "Each beats the next:",
    first: (lead: string) => `The player's side wins ${lead} of fights more than the enemy's.`,
    second: (lead: string) => `The enemy's side wins ${lead} of fights more than the player's.`,
  },
  {
    title: "相性表", lead: "各行が各列に勝つ確率です。ユニットは「質問（JSON）」で編集できます。",
    unit: "ユニット", against: "相手", ranking: "他のユニットに対する平均", cycle: "三すくみ:",
    first: (lead) => `味方側の勝率が敵側を ${lead} 上回ります。`,
    second: (lead) => `敵側の勝率が味方側を ${lead} 上回ります。`,
  },
);

const cyclesShown = 10;

function Report({ answer }: { answer: MatchupsAnswer }) {
  const say = useWords(words);
  const { names, against = names, ranking, cycles = [], first_side_advantage: advantage = 0 } = answer;
  const cells = names.flatMap((y, row) => against.map((x, column) => (
    { x, y, value: answer.win_rate[row]?.[column], interval: answer.intervals?.win_rate[row]?.[column] }
  )));
  return (
    <>
      <Card title={useMetricName()("win_rate")} aside={<Methods results={[answer]} />}>
        <Cells cells={cells} metric="win_rate" across={say.against} down={say.unit} />
        {cycles.slice(0, cyclesShown).map((cycle, at) => <Notice key={at} tone="accent">{say.cycle} {[...cycle, cycle[0]].join(" → ")}</Notice>)}
      </Card>
      {ranking && (
        <Card title={say.ranking} aside={<Methods results={[answer]} />}>
          <Bars metric="win_rate" bars={ranking.map((one) => ({ name: one.name, value: one.win_rate, interval: one.intervals?.win_rate }))} />
          <p class="muted">{(advantage < 0 ? say.second : say.first)(percent(Math.abs(advantage)))}</p>
        </Card>
      )}
    </>
  );
}

export function Roster() {
  const say = useWords(words);
  const study = useStudy<MatchupsAnswer>("matchups");
  return <StudyPage title={say.title} lead={say.lead} study={study} questionFirst>{(answer) => <Report answer={answer} />}</StudyPage>;
}
