// From a designer's own sheet to a whole game: how it is read, who the player is, and how damage works.
import { useEffect, useMemo, useState } from "preact/hooks";
import sample from "../../../examples/sheets/enemies.csv";
import { useAnswer } from "../api";
import { randomId } from "../desk/ids";
import { changeWork, useQuestion, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { replaceParams, setParams, useRoute } from "../router";
import { Button, Field, Select } from "../widgets/controls";
import { Card, Page } from "../widgets/layout";
import { ProblemBox } from "../widgets/status";
import { Columns, Question } from "./columns";
import { duelsOf, type Choices } from "./duels";
import { DuelSettings, GameSettings } from "./fighting";
import { Chooser, copyOf, openSheet, sheetOf, useIntake } from "./intake";
import { readingOf, survivors, type Imported, type Reading } from "./reading";
import { sheetInLink, useSheetLink } from "./sheet-link";
import { adopt, withQuery, type Option, type SheetSource } from "./source";

const words = defineWords(
  {
    title: "Sheet", lead: "Your own spreadsheet becomes a whole game, to balance and to take back with the new numbers in it.",
    drop: "Drop your enemy sheet here", formats: "CSV, TSV, Excel (.xlsx) or JSON, just as you saved it. One enemy a row, with a name and HP.",
    choose: "Choose a file", sample: "Try a sample", paste: "Or paste cells, with their header row", use: "Use these cells", another: "Use another sheet", edit: "Edit the cells",
    encounters: "Add a sheet of encounters", without: (name: string) => `Stop using ${name}`, tab: "Tab of encounters", noTab: "None", next: "Next: Difficulty curve",
  },
  {
    title: "シート", lead: "手元のスプレッドシートをゲーム全体として調整し、新しい値を書き込んで持ち帰れます。",
    drop: "敵のシートをここにドロップ", formats: "CSV、TSV、Excel（.xlsx）、JSON をそのまま読み込めます。1 行に 1 体、名前と HP が必要です。",
    choose: "ファイルを選ぶ", sample: "サンプルで試す", paste: "または、見出し行ごとセルを貼り付け", use: "このセルを使う", another: "別のシートを使う", edit: "セルを編集",
    encounters: "エンカウントのシートを追加", without: (name) => `${name} を使わない`, tab: "エンカウントのシート", noTab: "なし", next: "次へ：難易度曲線",
  },
);

function Welcome({ cells, take, onSheet }: { cells: string; take: ReturnType<typeof useIntake>["take"]; onSheet: (sheet: SheetSource) => void }) {
  const say = useWords(words);
  const [pasted, setPasted] = useState(cells);
  const use = (text: string, name: string) => onSheet(sheetOf(new File([text], name), text));
  return (
    <>
      <div class="drop">
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M3 4h18v16H3zM3 9h18M3 14.5h18M9 4v16M15 9v11" /></svg>
        <h2>{say.drop}</h2>
        <p class="muted">{say.formats}</p>
        <div class="row"><Chooser label={say.choose} isPrimary onChosen={take} /><Button onClick={() => use(sample, "enemies.csv")}>{say.sample}</Button></div>
      </div>
      <Card>
        <Field label={say.paste}>
          <textarea rows={5} wrap="off" spellcheck={false} value={pasted} placeholder={"Name\tHP\tAttack\tAccuracy\nSlime\t90\t7\t80%"}
            onInput={(event) => setPasted(event.currentTarget.value)} />
        </Field>
        <div><Button disabled={!pasted.trim()} onClick={() => use(pasted, pasted.includes("\t") ? "pasted.tsv" : "pasted.csv")}>{say.use}</Button></div>
      </Card>
    </>
  );
}

function gameCall({ id, file, encounters, options }: SheetSource, { hero, damage, options: more = [] }: Choices) {
  const body = new FormData();
  body.append("file", file);
  if (encounters) body.append("encounters", encounters);
  const said: Option[] = [["player", hero ?? ""], ["damage", damage ?? ""]];
  return { path: withQuery("/v1/import", [...options, ...said.filter(([, value]) => value.trim()), ...more]), body, fileId: id };
}

function Fighting({ intake, sheet, reading }: { intake: SheetSource; sheet: Imported; reading: Reading }) {
  const say = useWords(words);
  const [choices, setChoices] = useQuestion<Choices>("sheet", {});
  const choose = (changes: Choices) => setChoices({ ...choices, ...changes });
  const { options = [] } = choices;
  const tab = new Map(options).get("encounters_sheet") ?? "";
  const hasEncounters = Boolean(intake.encounters ?? tab);
  const game = useAnswer<Imported>(hasEncounters ? gameCall(intake, choices) : null, 200);
  const duels = useMemo(() => duelsOf(sheet.roster, choices), [sheet, choices]);
  const scenario = hasEncounters ? game.fresh?.scenario : duels.scenario;
  const setEncounters = (encounters: File | undefined) => changeWork({ intake: { ...intake, id: randomId(), encounters } });
  const otherTabs = (sheet.sheets ?? []).filter((name) => name !== sheet.sheet).map((name) => [name, name] as const);
  const aside = intake.encounters ? <Button onClick={() => setEncounters(undefined)}>{say.without(intake.encounters.name)}</Button> : (
    <>
      {otherTabs.length > 0 && (
        <div class="inline"><Select label={say.tab} value={tab} options={[["", say.noTab], ...otherTabs]} onChange={(name) => choose({ options: name ? [["encounters_sheet", name]] : [] })} /></div>
      )}
      {!tab && <Chooser label={say.encounters} onChosen={([first]) => void (first && copyOf(first[0]).then(setEncounters))} />}
    </>
  );
  const settle = (option: Option) => (option[0].startsWith("encounters_") ? choose({ options: [...options, option] }) : reading.add(option));
  const props = { roster: sheet.roster, choices, choose, aside };
  const source = { ...intake, choices, format: sheet.format, units: sheet.roster.map(({ name }) => name), hasSamplePlayer: !hasEncounters && duels.isSamplePlayer };
  return (
    <>
      {!hasEncounters ? <DuelSettings {...props} duels={duels} /> : (
        <GameSettings {...props}>
          {game.problem?.status === 422 ? <Question tone="bad" message={game.problem.detail} place={game.problem.path} columns={sheet.columns} onSettle={settle} /> : <ProblemBox problem={game.problem} />}
          {game.fresh?.warnings.filter(({ message }) => !sheet.warnings.some((other) => other.message === message)).map(({ message }, at) => (
            <Question key={at} tone="warn" message={message} columns={sheet.columns} onSettle={settle} />
          ))}
        </GameSettings>
      )}
      <div class="onward"><Button kind="primary" disabled={!scenario} onClick={() => scenario && adopt(source, scenario)}>{say.next}</Button></div>
    </>
  );
}

export function Sheet() {
  const say = useWords(words);
  const work = useWork();
  const { params } = useRoute();
  const present = work.intake?.kind === "sheet" ? work.intake : undefined;
  const choices = (work.questions.sheet ?? {}) as Choices;
  const call = present ? { path: withQuery("/v1/import", present.options), body: present.file, fileId: present.id, inline: present.inline } : null;
  const imported = useAnswer<Imported>(call);
  const columns = imported.fresh?.columns ?? [];
  // A corrected copy of the same file keeps what was said about it. Another file keeps only the player.
  const onSheet = (sheet: SheetSource) => {
    replaceParams({});
    if (present?.file.name !== sheet.file.name) return openSheet(sheet, { sheet: { typed: choices.typed } });
    changeWork({ intake: { ...sheet, encounters: present.encounters, options: survivors(present.options, columns) } });
  };
  const { take, status } = useIntake({ onSheet });
  useEffect(() => {
    const linked = sheetInLink(params);
    if (!linked) return;
    replaceParams({});
    openSheet(linked.sheet, { sheet: linked.choices });
  }, [params.data]);
  const share = useSheetLink(present, choices);
  const intake = params.another ? undefined : present;
  const reading = readingOf(intake?.options ?? [], columns, (options) => intake && changeWork({ intake: { ...intake, options } }));
  const buttons = (
    <>
      {intake?.inline !== undefined && <Button onClick={() => setParams({ another: "cells" })}>{say.edit}</Button>}
      <Button onClick={() => setParams({ another: "1" })}>{say.another}</Button>
    </>
  );
  return (
    <Page title={say.title} lead={say.lead} call={call} share={share}>
      {status}
      {!intake ? <Welcome cells={params.another === "cells" ? (present?.inline ?? "") : ""} take={take} onSheet={onSheet} /> : (
        <>
          <Columns name={intake.file.name} answer={imported} reading={reading} buttons={buttons} />
          {imported.fresh && <Fighting intake={intake} sheet={imported.fresh} reading={reading} />}
        </>
      )}
    </Page>
  );
}
