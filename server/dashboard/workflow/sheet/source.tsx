// Getting a sheet into the page: dropped, chosen, pasted, or the sample.
import { useEffect, useRef } from "preact/hooks";
import sample from "../../../../examples/sheets/enemies.csv";
import { defineWords, useWords } from "../../i18n";
import { setParams, useRoute } from "../../router";
import { Button, Field } from "../../widgets/controls";
import { Card } from "../../widgets/layout";
import { Notice, ProblemBox } from "../../widgets/status";
import { useAction } from "../action";
import { paramsFor, type Origin } from "./file";

const words = defineWords(
  {
    drop: "Drop your enemy sheet here", formats: "CSV, TSV, Excel (.xlsx) or JSON, just as you saved it. One enemy a row, with a name and HP.",
    choose: "Choose a file", sample: "Try a sample", paste: "Or paste cells, with their header row", use: "Use these cells",
    absent: (name: string) => `“${name}” is too large to travel in a link. Choose it again, and the settings are as they were.`,
  },
  {
    drop: "敵のシートをここにドロップ", formats: "CSV、TSV、Excel（.xlsx）、JSON をそのまま読み込めます。1 行に 1 体、名前と HP が必要です。",
    choose: "ファイルを選ぶ", sample: "サンプルで試す", paste: "または、見出し行ごとセルを貼り付け", use: "このセルを使う",
    absent: (name) => `「${name}」は大きいためリンクに含まれていません。もう一度選ぶと、設定はそのまま使えます。`,
  },
);

/** A file may be dropped anywhere on the page. */
function useDrop(take: (file: File) => void) {
  useEffect(() => {
    const controller = new AbortController();
    const follow = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", event.type === "dragover");
      const file = event.dataTransfer.files[0];
      if (event.type === "drop" && file) take(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, follow, { signal: controller.signal });
    return () => controller.abort();
  });
}

export function useIntake() {
  const { file: present } = useRoute().params;
  const { problem, run } = useAction();
  // A corrected copy of the same file keeps what was said about its columns.
  const take = (file: File, origin?: Origin) => run(() => paramsFor(file, origin), (params) => {
    const fresh = file.name === present ? {} : { read: undefined, hero: undefined, flip: undefined, job: undefined };
    setParams({ ...fresh, ...params, step: undefined, pasted: undefined });
  });
  useDrop(take);
  return { take, problem };
}

export function Source({ take, problem }: ReturnType<typeof useIntake>) {
  const say = useWords(words);
  const { file = "", held, pasted = "" } = useRoute().params;
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      {held && <Notice tone="warn">{say.absent(file)}</Notice>}
      <ProblemBox problem={problem} />
      <div class="drop">
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M3 4h18v16H3zM3 9h18M3 14.5h18M9 4v16M15 9v11" /></svg>
        <h2>{say.drop}</h2>
        <p class="muted">{say.formats}</p>
        <div class="row">
          <Button kind="primary" onClick={() => chooser.current?.click()}>{say.choose}</Button>
          <Button onClick={() => take(new File([sample], "enemies.csv"), "sample")}>{say.sample}</Button>
        </div>
        <input ref={chooser} type="file" hidden onChange={({ currentTarget: { files } }) => files?.[0] && take(files[0])} />
      </div>
      <Card>
        <Field label={say.paste}>
          <textarea rows={5} wrap="off" spellcheck={false} value={pasted} placeholder={"Name\tHP\tAttack\tAccuracy\nSlime\t90\t7\t80%"}
            onInput={(event) => setParams({ pasted: event.currentTarget.value })} />
        </Field>
        <div><Button disabled={!pasted.trim()} onClick={() => take(new File([pasted], pasted.includes("\t") ? "pasted.tsv" : "pasted.csv"), "paste")}>{say.use}</Button></div>
      </Card>
    </>
  );
}
