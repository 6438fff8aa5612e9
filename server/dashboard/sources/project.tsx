// An RPG Maker project on its way in: who fights, what is in the bag, and how the switches stand.
import { useEffect, useState } from "preact/hooks";
import { useAnswer, type Warning } from "../api";
import { changeWork, useWork } from "../desk/work";
import { Remove } from "../forms/parts";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import type { JsonObject } from "../study/json";
import { textsIn } from "../tree";
import { Button, Check, NumberField, Select, TextField, toggled } from "../widgets/controls";
import { Card, Empty, Page } from "../widgets/layout";
import { Notice, ProblemBox } from "../widgets/status";
import { fileIn } from "./archive";
import { Chooser, useIntake } from "./intake";
import { adopt, withQuery, type ProjectSource } from "./source";

const words = defineWords(
  {
    title: "RPG Maker project", lead: "A fight starts with this party at full strength, this bag and these switches.", none: "No project is open.", open: "Open one",
    reading: "Reading the project…", party: "Party (up to four)", bag: "Items in the bag", add: "Add an item", choose: "Choose…",
    switches: "Switches that are on", variables: "Variables", next: "Next: Difficulty curve",
    again: "Read the folder again", edited: "After editing the game in RPG Maker, choose or drop its folder here. Your targets and levels stay.",
  },
  {
    title: "RPGツクールのプロジェクト", lead: "戦闘は、全快のこのパーティ、この持ち物、このスイッチで始まります。", none: "プロジェクトは開かれていません。", open: "開く",
    reading: "プロジェクトを読み込み中…", party: "パーティ（4 人まで）", bag: "持っているアイテム", add: "アイテムを追加", choose: "選択…",
    switches: "ON のスイッチ", variables: "変数", next: "次へ：難易度曲線",
    again: "フォルダーを読み込み直す", edited: "RPGツクールで編集した後は、ここでフォルダーを選ぶかドロップしてください。目標とレベルは残ります。",
  },
);

interface Imported {
  data: string;
  warnings: Warning[];
  scenario: JsonObject;
}

/** The ids and names of a table. The import tells of one that is damaged. */
function useTable({ id, file }: ProjectSource, name: string, folder: string | undefined): [id: string, name: string][] {
  const [rows, setRows] = useState<[string, string][]>([]);
  useEffect(() => {
    fileIn(file, name, folder)
      .then(async (table) => JSON.parse(await table.text()) as ({ id: number; name: string } | null)[])
      .then((table) => setRows(table.flatMap((row) => (row?.name ? [[String(row.id), String(row.name)]] : []))))
      .catch(() => undefined);
  }, [id, folder]);
  return rows;
}

function Settings({ intake, imported }: { intake: ProjectSource; imported: Imported | undefined }) {
  const say = useWords(words);
  const [actors, items] = [useTable(intake, "Actors.json", imported?.data), useTable(intake, "Items.json", imported?.data)];
  const options = new Map(intake.options);
  const set = (name: string, value: string) => changeWork({ intake: { ...intake, options: [...new Map(options).set(name, value)].filter(([, each]) => each) } });
  const party = options.get("party")?.split(",") ?? textsIn([imported?.scenario.player ?? []].flat()).map((unit) => unit.replace("actor", ""));
  const bag = new Map(options.get("items")?.split(",").map((entry) => entry.split(":") as [string, string]));
  const setBag = (id: string, count: number) => set("items", [...new Map(bag).set(id, String(count))].filter(([each]) => each !== id || count >= 0).map((entry) => entry.join(":")).join());
  return (
    <Card>
      <fieldset class="ticks">
        <legend>{say.party}</legend>
        {actors.map(([id, name]) => <Check key={id} checked={party.includes(id)} onChange={(on) => set("party", toggled(party, id, on).join())}>{name}</Check>)}
      </fieldset>
      <fieldset class="row fields">
        <legend>{say.bag}</legend>
        {items.filter(([id]) => bag.has(id)).map(([id, name]) => (
          <div key={id} class="named-value"><NumberField label={name} value={Number(bag.get(id))} onChange={(count) => setBag(id, count)} /><Remove what={name} onClick={() => setBag(id, -1)} /></div>
        ))}
        <Select label={say.add} value="" options={[["", say.choose], ...items.filter(([id]) => !bag.has(id))]} onChange={(id) => setBag(id, 1)} />
      </fieldset>
      <div class="row fields">
        <TextField label={say.switches} value={options.get("switches") ?? ""} placeholder="3,12" onChange={(text) => set("switches", text)} />
        <TextField label={say.variables} value={options.get("variables") ?? ""} placeholder="5:100" onChange={(text) => set("variables", text)} />
      </div>
    </Card>
  );
}

export function Project() {
  const say = useWords(words);
  const work = useWork();
  const intake = work.intake?.kind === "project" ? work.intake : undefined;
  const { take, status } = useIntake({ onProject: intake && ((project) => changeWork({ intake: { ...project, options: intake.options } })) });
  const call = intake ? { path: withQuery("/v1/import", intake.options), body: intake.file, fileId: intake.id } : null;
  const { fresh, value, loading, problem, reload } = useAnswer<Imported>(call, work.source ? 250 : 0);
  const proceed = () => intake && fresh && adopt({ ...intake, data: fresh.data, warnings: fresh.warnings }, fresh.scenario);
  // A project that reads well at the first try needs nothing said about it.
  useEffect(() => void (!work.source && intake?.options.length === 0 && proceed()), [fresh]);
  return (
    <Page title={say.title} lead={say.lead} call={call}>
      {status}
      <ProblemBox problem={problem} retry={reload} />
      {!intake ? <Empty>{say.none} <a href={link("open")}>{say.open}</a></Empty> : loading && !value && intake.options.length === 0 ? <Notice>{say.reading}</Notice> : (
        <>
          <Settings intake={intake} imported={value} />
          <div class="onward">
            <small class="muted grow">{say.edited}</small>
            <Chooser label={say.again} isFolder onChosen={take} />
            <Button kind="primary" disabled={!fresh} onClick={proceed}>{say.next}</Button>
          </div>
        </>
      )}
    </Page>
  );
}
