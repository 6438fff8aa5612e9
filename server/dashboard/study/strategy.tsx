// How each unit of the player's side plays, in the server's sentences and in figures.
import { percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { Card, Table } from "../widgets/layout";
import type { Strategy } from "./answers";

const words = defineWords(
  { title: (unit: string) => `How ${unit} plays`, action: "Action", uses: "Uses a fight", share: "Share of choices", usable: "Usable", on: "On" },
  { title: (unit) => `${unit} の戦い方`, action: "行動", uses: "1 戦の使用回数", share: "選択の割合", usable: "使用可能", on: "対象" },
);

export function Strategies({ strategies }: { strategies: Strategy[] }) {
  const say = useWords(words);
  return strategies.map(({ unit, summary, actions }) => (
    <Card key={unit} title={say.title(unit)}>
      <div>{summary.map((sentence, at) => <p key={at}>{sentence}</p>)}</div>
      <Table label={say.title(unit)} rows={actions} columns={[
        { title: say.action, cell: ({ title, action }) => title ?? action },
        { title: say.uses, numeric: true, cell: ({ uses }) => uses.toFixed(2) },
        { title: say.share, numeric: true, cell: (each) => percent(each.use_rate) },
        { title: say.usable, numeric: true, cell: (each) => percent(each.usable_rate) },
        { title: say.on, cell: ({ on }) => on },
      ]} />
    </Card>
  ));
}
