// The designer's own file, with the reviewed numbers in it and no others. Nothing is published, so a design key will do.
import { useState } from "preact/hooks";
import { send } from "../api";
import { titleOfWork, useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { exportOf, isInFile } from "../sources/source";
import { Button } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Notice, ProblemBox } from "../widgets/status";
import { saveAs, useAction } from "../workflow/action";
import { numberNames, type NumberChange } from "./numbers";

const words = defineWords(
  {
    title: "Download", sheet: "Download the tuned sheet", enemies: "Download Enemies.json", list: "Download the changes (CSV)",
    same: "The same file, with the ticked numbers in their cells and every other byte as it was.",
    editor: "The same file with the ticked numbers in it. Close RPG Maker, and put it in the project’s data folder.",
    other: "A list of the ticked numbers, to copy into your game. Only a CSV, a TSV or an RPG Maker project can be written back.",
    missing: (names: string) => `The file has no place for these, so make them by hand: ${names}`, cells: (count: number) => `Numbers changed: ${count}.`,
  },
  {
    title: "ダウンロード", sheet: "調整済みシートをダウンロード", enemies: "Enemies.json をダウンロード", list: "変更の一覧をダウンロード（CSV）",
    same: "チェックした値をセルに書き込んだ、同じファイルです。それ以外は 1 バイトも変わりません。",
    editor: "チェックした値を書き込んだ、同じファイルです。RPGツクールを閉じてから、プロジェクトの data フォルダーに入れてください。",
    other: "ゲームに転記するための、チェックした値の一覧です。書き戻せるのは CSV、TSV、RPGツクールのプロジェクトだけです。",
    missing: (names) => `次の値はファイルに場所がないため、手で変更してください：${names}`, cells: (count) => `変更した値：${count}。`,
  },
);

/** As in the server's CSV, text that a spreadsheet would run gets an apostrophe. */
function cell(text: string): string {
  return `"${text.replace(/^[=+\-@\t\r\n]/, "'$&").replaceAll('"', '""')}"`;
}

function listOf(changes: NumberChange[], nameOf: (keys: string[]) => string): Response {
  const lines = changes.map(({ key, keys, before, value }) => [cell(key), cell(nameOf(keys)), before, value].join());
  return new Response(new Blob(["\ufeff", ...["key,name,before,after", ...lines].map((line) => `${line}\r\n`)], { type: "text/csv" }));
}

export function Download({ changes, isMeasured }: { changes: NumberChange[]; isMeasured: boolean }) {
  const say = useWords(words);
  const work = useWork();
  const { busy, problem, run } = useAction();
  const hasCell = work.source ? isInFile(work.source) : () => false;
  const values = JSON.stringify({ values: Object.fromEntries(changes.filter(hasCell).map(({ key, value }) => [key, value])) });
  const [done, setDone] = useState<{ values: string; cells: number }>();
  const [target, nameOf] = [work.source && exportOf(work.source), numberNames(work.scenario)];
  const missing = target ? changes.filter((each) => !hasCell(each)) : [];
  const isReady = isMeasured && !busy && changes.length > 0;
  const write = ({ path, file, name }: NonNullable<typeof target>) => run(async () => {
    const body = new FormData();
    body.append("file", await file());
    body.append("values", values);
    return saveAs(await send({ path, body }), name);
  }, ({ headers }) => setDone({ values, cells: Number(headers.get("Tenbin-Changed-Cells")) }));
  const isProject = work.source?.kind === "project";
  return (
    <Card title={say.title}>
      <p class="muted">{!target ? say.other : isProject ? say.editor : say.same}</p>
      {missing.length > 0 && <Notice tone="warn">{say.missing(missing.map(({ keys }) => nameOf(keys)).join(", "))}</Notice>}
      <div class="row">
        {target && <Button kind="primary" disabled={!isReady} onClick={() => write(target)}>{isProject ? say.enemies : say.sheet}</Button>}
        <Button disabled={!isReady} onClick={() => run(() => saveAs(listOf(changes, nameOf), `${titleOfWork(work) || "game"}-changes.csv`))}>{say.list}</Button>
      </div>
      <ProblemBox problem={problem} />
      {done?.values === values && <Notice tone="good">{say.cells(done.cells)}</Notice>}
    </Card>
  );
}
