// The changes that would ship, the game measured with just those, and the two ways out: a file, or a value set.
import { useAnalysis } from "../desk/analysis";
import { useWork } from "../desk/work";
import { firstFew } from "../format";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import { isInFile } from "../sources/source";
import type { JsonObject } from "../study/json";
import { isSame, objectAt, valueAt } from "../tree";
import { Check } from "../widgets/controls";
import { Card, Empty } from "../widgets/layout";
import { Badge, Notice } from "../widgets/status";
import { LongTable } from "../workflow/parts";
import { Change } from "../workflow/review";
import type { Survey } from "./answers";
import { tick, useChanges, type Listed } from "./changes";
import { Download } from "./download";
import { GamePage, Standing } from "./frame";
import { encounterNames, encountersOf, entryNames, levelPath } from "./game";
import { numberNames, withNumbers } from "./numbers";
import { PlayControls, usePlay } from "./play";
import { Publish } from "./publish";
import { SurveyTable } from "./survey";

const words = defineWords(
  {
    title: "Review and ship", lead: "Check each change. The figures are those of the game with just the ticked ones.",
    none: "No number has changed since this work was opened.", balance: "Balance the game", changes: "Changes to ship",
    counts: (ticked: number, all: number) => `${ticked} of ${all} ticked`, stat: "Stat", before: "Before", after: "After", change: "Change",
    notInFile: "Not in the file", measured: "The game as it will ship", measuring: "Measuring the game with these changes.",
    byHand: (names: string) => `These were edited in ways that a download or a publication cannot carry. The figures assume that you make the same edits in the game: ${names}`,
    parts: { player: "the party", actions: "actions", statuses: "statuses", rules: "rules", modes: "modes", formulas: "formulas", tables: "tables", scripts: "scripts" },
  },
  {
    title: "確認と反映", lead: "変更を 1 つずつ確認します。数値は、チェックした変更だけを入れたゲームのものです。",
    none: "この作業を開いてから、変更された値はありません。", balance: "バランスを調整する", changes: "反映する変更",
    counts: (ticked, all) => `${all} 件中 ${ticked} 件を選択`, stat: "ステータス", before: "変更前", after: "変更後", change: "変化",
    notInFile: "ファイルにない値", measured: "反映後のゲーム", measuring: "この変更を入れたゲームを測定しています。",
    byHand: (names) => `次の編集は、ダウンロードや公開では反映できません。数値は、ゲーム側でも同じ編集をする前提です：${names}`,
    parts: { player: "パーティ", actions: "行動", statuses: "ステート", rules: "ルール", modes: "モード", formulas: "計算式", tables: "テーブル", scripts: "スクリプト" },
  },
);

/** Targets, levels and labels say how the game is judged, and are no part of it. */
function fightOf(encounter: JsonObject | undefined): JsonObject {
  const set = { ...objectAt(encounter, "set"), [levelPath]: undefined };
  return { ...encounter, set, target: undefined, tags: undefined, name: undefined, description: undefined };
}

/** What differs from the game that was opened, besides the listed numbers. */
function useOtherEdits(ticked: Listed[]): string[] {
  const say = useWords(words);
  const { scenario, original } = useWork();
  if (!original.encounters) return [];
  const shipped = withNumbers(original, new Map(ticked.map(({ path, value }) => [path, value])));
  const differs = (...keys: string[]) => !isSame(valueAt(shipped, keys) ?? {}, valueAt(scenario, keys) ?? {});
  const units = Object.keys(objectAt(scenario, "units")).filter((unit) => differs("units", unit));
  const opened = new Map(encountersOf(original).map((each) => [each.id, each]));
  const fights = encountersOf(scenario).filter((each) => !isSame(fightOf(each), fightOf(opened.get(each.id))));
  return [
    ...units.map(entryNames(scenario, "units")),
    ...fights.map(({ id }) => id).map(encounterNames(scenario)),
    ...Object.entries(say.parts).filter(([part]) => differs(part)).map(([, name]) => name),
  ];
}

export function Shipping() {
  const say = useWords(words);
  const { scenario, source } = useWork();
  const { fields, isLearned } = usePlay();
  const listed = useChanges();
  const ticked = listed.filter(({ isTicked }) => isTicked);
  const request: JsonObject | null = listed.length > 0 && encountersOf(scenario).length > 0 ? { ...fields, scenario } : null;
  const survey = useAnalysis<Survey>("survey", request, { asJob: isLearned, delay: isLearned ? 600 : 0 });
  const [nameOf, hasCell, otherEdits] = [numberNames(scenario), source && isInFile(source), useOtherEdits(ticked)];
  return (
    <GamePage title={say.title} lead={say.lead} asks={["survey", request]}>
      {listed.length === 0 ? <Empty><p>{say.none}</p><a href={link("balance")}>{say.balance}</a></Empty> : (
        <>
          {otherEdits.length > 0 && <Notice tone="warn">{say.byHand(firstFew(otherEdits))}</Notice>}
          <div class="columns wide">
            <Card title={say.changes} aside={<Badge>{say.counts(ticked.length, listed.length)}</Badge>}>
              <LongTable label={say.changes} rows={listed} columns={[
                { title: say.stat, cell: (each) => (
                  <>
                    <Check checked={each.isTicked} onChange={(on) => tick(each, on, listed)}>{nameOf(each.keys)}</Check>{" "}
                    {hasCell?.(each) === false && <Badge tone="warn">{say.notInFile}</Badge>}
                  </>
                ) },
                { title: say.before, numeric: true, cell: ({ before }) => <span class="muted">{before}</span> },
                { title: say.after, numeric: true, cell: ({ value, isTicked }) => <strong class={isTicked ? "" : "struck"}>{value}</strong> },
                { title: say.change, numeric: true, cell: ({ before, value, isTicked }) => isTicked && <Change before={before} after={value} /> },
              ]} />
            </Card>
            <Card title={say.measured}>
              <div class="row fields"><PlayControls /></div>
              <Standing of={survey} label={say.measuring} />
              {survey.fresh && <SurveyTable label={say.measured} rows={survey.fresh.rows} />}
            </Card>
          </div>
          <Download changes={ticked} isMeasured={survey.fresh !== undefined} />
          <Publish changes={ticked} measured={survey.fresh} />
        </>
      )}
    </GamePage>
  );
}
