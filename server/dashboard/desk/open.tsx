// The opening view: a choice of what to work on.
import { useAnswer } from "../api";
import { defineWords, useWords } from "../i18n";
import { link } from "../router";
import { Chooser, useIntake } from "../sources/intake";
import { Button } from "../widgets/controls";
import { Card, Page } from "../widgets/layout";
import { Drafts, StoredScenarios } from "./saved";
import { viewOfWork } from "./store";
import { openWork, plainDuel, titleOfWork, useWork } from "./work";
import "./desk.css";

const words = defineWords(
  {
    title: "Open", lead: "Choose what to balance, or drop a folder or a file anywhere on this page.",
    resume: (title: string) => `Go on with ${title ? `“${title}”` : "your last work"}`,
    example: "An example", exampleAbout: "A duel to build on, or a finished battle, dungeon, adventure or whole game.", duel: "Start with a duel", examples: "See the examples",
    sheet: "A sheet", sheetAbout: "Your enemies as CSV, Excel or JSON, just as you saved them. A scenario’s own file opens too.", file: "Choose a file", paste: "Paste cells",
    project: "An RPG Maker folder", projectAbout: "MV or MZ. Only the database, and the scripts that may change a battle, are sent: no pictures, sound or saves.", folder: "Choose a folder",
    simulator: "A simulator", simulatorAbout: "Your own program plays the game.", none: "None is registered. Whoever runs this server can add one with --simulator.",
  },
  {
    title: "開く", lead: "調整する対象を選ぶか、フォルダーやファイルをこのページにドロップしてください。",
    resume: (title) => `${title ? `「${title}」` : "前回の作業"}を続ける`,
    example: "サンプル", exampleAbout: "1 対 1 の戦闘から作るか、完成したバトル、ダンジョン、アドベンチャー、ゲーム全体の例を開きます。", duel: "1 対 1 から始める", examples: "サンプルを見る",
    sheet: "シート", sheetAbout: "敵の一覧を CSV、Excel、JSON のまま読み込みます。シナリオのファイルも開けます。", file: "ファイルを選ぶ", paste: "セルを貼り付け",
    project: "RPGツクールのフォルダー", projectAbout: "MV と MZ に対応。送るのはデータベースと戦闘に関わるスクリプトだけで、画像、音声、セーブは送りません。", folder: "フォルダーを選ぶ",
    simulator: "シミュレーター", simulatorAbout: "自作のプログラムがゲームをプレイします。", none: "登録されていません。サーバーの管理者が --simulator で追加できます。",
  },
);

function Simulators() {
  const say = useWords(words);
  const simulators = useAnswer<{ simulators: { name: string }[] }>({ path: "/v1/simulators" }).value?.simulators;
  const open = (name: string) => openWork({ title: name, scenario: { kind: "simulator", simulator: name, params: {} }, questions: { form: "params" } }, "overview");
  return (
    <Card title={say.simulator}>
      <p class="muted">{say.simulatorAbout} {simulators?.length === 0 && say.none}</p>
      <div class="row">{simulators?.map(({ name }) => <Button key={name} onClick={() => open(name)}>{name}</Button>)}</div>
    </Card>
  );
}

export function Open() {
  const say = useWords(words);
  const work = useWork();
  const { take, status } = useIntake();
  return (
    <Page title={say.title} lead={say.lead}>
      {work.isTouched && <div><a class="button primary" href={link(viewOfWork(work))}>{say.resume(titleOfWork(work))}</a></div>}
      {status}
      <div class="choices">
        <Card title={say.example}>
          <p class="muted">{say.exampleAbout}</p>
          <div class="row">
            <Button onClick={() => openWork({ title: "", scenario: plainDuel }, "overview")}>{say.duel}</Button>
            <a class="button" href={link("examples")}>{say.examples}</a>
          </div>
        </Card>
        <Card title={say.sheet}>
          <p class="muted">{say.sheetAbout}</p>
          <div class="row"><Chooser label={say.file} onChosen={take} /><a class="button" href={link("sheet", { another: "1" })}>{say.paste}</a></div>
        </Card>
        <Card title={say.project}>
          <p class="muted">{say.projectAbout}</p>
          <div class="row"><Chooser label={say.folder} isFolder onChosen={take} /></div>
        </Card>
        <Simulators />
      </div>
      <div class="columns"><Drafts /><StoredScenarios /></div>
    </Page>
  );
}
