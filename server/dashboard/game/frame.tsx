// The frame that the views of a whole game share.
import type { ComponentChildren } from "preact";
import { useWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import type { JsonObject } from "../study/json";
import { Empty, Page } from "../widgets/layout";
import { encountersOf } from "./game";
import { Untranslated } from "./untranslated";
import "./game.css";

const words = defineWords(
  { notWhole: "This view is for a game with a list of encounters, and the open work has none.", open: "Open a sheet, an RPG Maker folder or an example" },
  { notWhole: "この画面はエンカウントの一覧があるゲーム向けですが、開いている作業にはありません。", open: "シート、RPGツクールのフォルダー、サンプルを開く" },
);

interface GamePageProps {
  title: string;
  lead: string;
  /** The analysis and the request that "Copy as curl" gives. */
  asks?: [analysis: string, request: JsonObject | null];
  takesOneFight?: boolean;
  children: ComponentChildren;
}

export function GamePage({ title, lead, asks, takesOneFight = false, children }: GamePageProps) {
  const say = useWords(words);
  const work = useWork();
  const fits = takesOneFight || encountersOf(work.scenario).length > 0;
  return (
    <Page title={title} lead={lead} call={fits && asks?.[1] ? { path: `/v1/${asks[0]}`, body: asks[1] } : null}>
      {fits ? <div key={work.id} class="stack game"><Untranslated />{children}</div> : <Empty><p>{say.notWhole}</p><a href={link("open")}>{say.open}</a></Empty>}
    </Page>
  );
}
