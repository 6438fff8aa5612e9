// Who beats whom, among the units of a roster.
import { useWork } from "../desk/work";
import { percent, plain } from "../format";
import { blocksUnder } from "../forms/entries";
import { useForm } from "../forms/fields";
import { Adder, Entries, Remove, useShownPlace } from "../forms/parts";
import { copyOf, UnitForm } from "../forms/units";
import { defineWords, useWords } from "../i18n";
import { listAt, objectAt, valueAt, type Keys } from "../tree";
import { Card } from "../widgets/layout";
import { Notice } from "../widgets/status";
import type { MatchupsAnswer } from "./answers";
import { StudyPage } from "./frame";
import { isObject, type JsonObject } from "./json";
import { Methods, useMetricName } from "./metrics";
import { Bars, Cells } from "./plots";
import { useStudy } from "./study";

const words = defineWords(
  {
    title: "Who beats whom", lead: "Each row's chance to beat each column.",
    roster: "Roster", add: "Add a unit", name: "Name of the unit", unit: "Unit", against: "Against", ranking: "Mean against the others", cycle: "Each beats the next:",
    first: (lead: string) => `The player's side wins ${lead} of fights more than the enemy's.`,
    second: (lead: string) => `The enemy's side wins ${lead} of fights more than the player's.`,
  },
  {
    title: "相性表", lead: "各行が各列に勝つ確率です。",
    roster: "顔ぶれ", add: "ユニットを追加", name: "ユニットの名前", unit: "ユニット", against: "相手", ranking: "他のユニットに対する平均", cycle: "三すくみ:",
    first: (lead) => `味方側の勝率が敵側を ${lead} 上回ります。`,
    second: (lead) => `敵側の勝率が味方側を ${lead} 上回ります。`,
  },
);

const cyclesShown = 10;
const usualUnits = 12;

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

function RosterForm() {
  const say = useWords(words);
  const { root, set } = useForm();
  const units = objectAt(useWork().scenario, "units");
  const [, show] = useShownPlace();
  const roster = listAt(root, "roster");
  const entries = ["roster", "against"].flatMap((list) => listAt(root, list).map((entry, at): [Keys, string] => (
    [[list, String(at)], plain(objectAt(entry).name ?? objectAt(entry).id ?? entry)]
  )));
  const add = (name: string) => {
    set(["roster"], [...roster, Object.hasOwn(units, name) ? name : copyOf(roster.filter(isObject).findLast((entry) => !entry.units) ?? { atk: 10 }, name)]);
    show(["roster", String(roster.length)]);
  };
  return (
    <>
      <Adder label={say.add} nameLabel={say.name} taken={entries.map(([, name]) => name)} onAdd={add} />
      <Entries label={say.unit} entries={entries}>
        {(keys, name) => (
          <>
            {blocksUnder(root, valueAt(root, [...keys, "units"]) ? [...keys, "units"] : keys).map((unit) => <UnitForm key={unit.join()} keys={unit} />)}
            <Remove what={name} isWorded onClick={() => set(keys, undefined)} />
          </>
        )}
      </Entries>
    </>
  );
}

function usualRoster(scenario: JsonObject): JsonObject {
  const sides = ["player", "enemy"].flatMap((side) => blocksUnder(scenario, [side])).map((keys) => ({ name: keys.join(" "), ...objectAt(scenario, ...keys) }));
  return { roster: scenario.units ? Object.keys(objectAt(scenario, "units")).slice(0, usualUnits) : sides };
}

export function Roster() {
  const say = useWords(words);
  const study = useStudy<MatchupsAnswer>("roster", "matchups", (_, scenario) => usualRoster(scenario));
  return <StudyPage title={say.title} lead={say.lead} study={study} form={{ title: say.roster, fields: <RosterForm /> }}>{(answer) => <Report answer={answer} />}</StudyPage>;
}
