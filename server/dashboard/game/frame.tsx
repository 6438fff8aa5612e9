// The frame that the views of a whole game share.
import type { ComponentChildren } from "preact";
import type { Warning } from "../api";
import { useAnalysis, type Analysis } from "../desk/analysis";
import { digest } from "../desk/ids";
import { linkTo } from "../desk/link";
import { Progress } from "../desk/progress";
import { useQuestion, useWork } from "../desk/work";
import { Cautions, Fault } from "../forms/faults";
import { formsOf } from "../forms/tabs";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import type { JsonObject } from "../study/json";
import { Empty, Page } from "../widgets/layout";
import { Notice, Warnings } from "../widgets/status";
import { encountersOf, levelOf, levelPath, setBy } from "./game";
import { Untranslated } from "./untranslated";
import "./game.css";

const words = defineWords(
  {
    notWhole: "This view is for a game with a list of encounters, and the open work has none.", open: "Open a sheet, an RPG Maker folder or an example",
    add: "Add encounters to this one", sample: "The player’s stats are only a sample, and every figure depends on them.", enter: "Enter your own",
    noScripts: "The folder has no js/plugins.js, so the figures are those of a game without plugins. If yours has any, open the whole project’s folder.",
    oneLevel: (level: number) => `The project does not say when each troop is met, so the party is at level ${level} in every fight. Set its levels under Targets before you balance.`,
  },
  {
    notWhole: "この画面はエンカウントの一覧があるゲーム向けですが、開いている作業にはありません。", open: "シート、RPGツクールのフォルダー、サンプルを開く",
    add: "この作業にエンカウントを追加", sample: "プレイヤーのステータスはサンプルのままで、すべての結果に影響します。", enter: "実際の値を入力",
    noScripts: "フォルダーに js/plugins.js がないため、プラグインなしのゲームとして計算しています。プラグインを使っている場合は、プロジェクト全体のフォルダーを開いてください。",
    oneLevel: (level) => `各敵グループと戦う時期がわからないため、すべての戦闘でパーティはレベル ${level} です。調整の前に「目標」でレベルを設定してください。`,
  },
);

/** The fields that a view adds to its request. An example or a link may bring them. */
export function useAsked(view: string): [JsonObject, (changes: JsonObject) => void] {
  const [{ whole = {} }, keep] = useQuestion<{ whole?: JsonObject }>(view, {});
  return [whole, (changes) => keep({ whole: { ...whole, ...changes } })];
}

/** A job that waits for a click, and whose answer goes when its request changes. */
export function useStarted<T>(analysis: string, request: JsonObject | null) {
  const [started, setStarted] = useQuestion(`${analysis}.started`, "");
  const mark = digest(JSON.stringify(request));
  const isStarted = request !== null && started === mark;
  const answer = useAnalysis<T>(analysis, isStarted ? request : null, { asJob: true });
  return { answer, start: () => (isStarted ? answer.reload() : setStarted(mark)) };
}

/** What goes above an answer: its progress, its error and its warnings. */
export function Standing({ of: answer, label }: { of: Analysis<{ warnings: Warning[] }>; label?: string | undefined }) {
  return <><Progress of={answer} label={label} /><Fault problem={answer.problem} retry={answer.reload} /><Cautions warnings={answer.fresh?.warnings} /></>;
}

/** What the designer's files left open, and every figure assumes. */
function Assumptions() {
  const say = useWords(words);
  const { scenario, source } = useWork();
  if (source?.kind !== "project") return source?.hasSamplePlayer ? <Notice tone="warn">{say.sample} <a href={link("sheet")}>{say.enter}</a></Notice> : null;
  const level = levelOf(scenario);
  const tell = ({ code, path, message }: Warning) => (code === "plugins_unknown" ? say.noScripts : `${path}: ${message}`);
  return (
    <>
      <Warnings warnings={source.warnings} tell={tell} />
      {level !== undefined && !setBy(encountersOf(scenario))(levelPath) && <Notice tone="warn">{say.oneLevel(level)}</Notice>}
    </>
  );
}

interface GamePageProps {
  title: string;
  lead: string;
  /** The analysis and the request that "Copy as curl" gives. */
  asks: [analysis: string, request: JsonObject | null];
  /** What `useAsked` gave. */
  asked?: JsonObject;
  takesOneFight?: boolean;
  children: ComponentChildren;
}

export function GamePage({ title, lead, asks: [analysis, request], asked, takesOneFight = false, children }: GamePageProps) {
  const say = useWords(words);
  const { scenario, questions } = useWork();
  const [, setForm] = useQuestion("form", "");
  const share = () => ({ ...linkTo(scenario, asked), choices: JSON.stringify({ play: questions.play }) });
  const fits = takesOneFight || encountersOf(scenario).length > 0;
  return (
    <Page title={title} lead={lead} share={share} call={fits && request ? { path: `/v1/${analysis}`, body: request } : null}>
      {fits ? (
        <div class="stack game">
          <Assumptions />
          <Untranslated />
          {children}
        </div>
      ) : (
        <Empty>
          <p>{say.notWhole}</p>
          <a href={link("open")}>{say.open}</a>
          {formsOf(scenario).includes("encounters") && <> · <a href={link("overview")} onClick={() => setForm("encounters")}>{say.add}</a></>}
        </Empty>
      )}
    </Page>
  );
}
