// Stands in for every view of the work while its files have changes that the game lacks. Any figure would be out of date.
import { useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import { Button } from "../widgets/controls";
import { Empty } from "../widgets/layout";
import { discardIntake, type Source } from "./source";

const words = defineWords(
  {
    views: { sheet: "Sheet", project: "RPG Maker" }, discard: "Discard those changes", back: (view: string) => `Back to ${view}`,
    pending: (view: string) => `What you gave under ${view} is not in the game yet. Press “Next” there to play with it.`,
  },
  {
    views: { sheet: "シート", project: "RPGツクール" }, discard: "その変更を破棄", back: (view) => `「${view}」に戻る`,
    pending: (view) => `「${view}」で指定した内容は、まだゲームに入っていません。その画面で「次へ」を押してください。`,
  },
);

export function Pending({ intake: { kind } }: { intake: Source }) {
  const say = useWords(words);
  const { source } = useWork();
  return (
    <Empty>
      <p>{say.pending(say.views[kind])}</p>
      <div class="row">
        <a class="button primary" href={link(kind)}>{say.back(say.views[kind])}</a>
        {source && <Button onClick={discardIntake}>{say.discard}</Button>}
      </div>
    </Empty>
  );
}
