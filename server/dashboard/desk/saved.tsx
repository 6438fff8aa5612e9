// Work to come back to: the drafts in this browser, and the scenarios in the server's store.
import { useEffect, useState } from "preact/hooks";
import { useAnswer } from "../api";
import { defineWords, useWords } from "../i18n";
import { Button } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Answered, ProblemBox } from "../widgets/status";
import { useAction } from "../workflow/action";
import { LongTable, When } from "../workflow/parts";
import { deleteDraft, listDrafts, type Draft } from "./drafts";
import { fetchStored, openStored, viewOfWork, type StoredVersion } from "./store";
import { openDraft, titleOfWork } from "./work";

const words = defineWords(
  {
    drafts: "Drafts in this browser", stored: "Saved on the server", name: "Name", when: "Changed", note: "Note", untitled: "Untitled",
    noDrafts: "Whatever you work on is kept here.", noneStored: "Nothing is saved yet. “Save…” above any view puts the work where your team can open it.",
    remove: "Delete", confirm: "Delete for good", keep: "Keep",
  },
  {
    drafts: "このブラウザーの下書き", stored: "サーバーに保存した作業", name: "名前", when: "更新日時", note: "メモ", untitled: "無題",
    noDrafts: "作業した内容はここに残ります。", noneStored: "まだ保存されていません。各画面の上にある「保存…」で、チームが開ける場所に保存できます。",
    remove: "削除", confirm: "完全に削除", keep: "残す",
  },
);

export function Drafts() {
  const say = useWords(words);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [doomed, setDoomed] = useState("");
  const list = () => void listDrafts().then(setDrafts, () => undefined);
  useEffect(list, []);
  return (
    <Card title={say.drafts}>
      {drafts.length === 0 ? <p class="muted">{say.noDrafts}</p> : <LongTable label={say.drafts} rows={drafts} columns={[
        { title: say.name, cell: (draft) => <Button onClick={() => openDraft(draft, viewOfWork(draft))}>{titleOfWork(draft) || say.untitled}</Button> },
        { title: say.when, cell: (draft) => <When time={new Date(draft.changedAt).toISOString()} /> },
        { title: "", numeric: true, cell: ({ id }) => (
          <>
            {id === doomed && <Button kind="danger" onClick={() => void deleteDraft(id).then(list)}>{say.confirm}</Button>}
            <Button kind="quiet" onClick={() => setDoomed(id === doomed ? "" : id)}>{id === doomed ? say.keep : say.remove}</Button>
          </>
        ) },
      ]} />}
    </Card>
  );
}

export function StoredScenarios() {
  const say = useWords(words);
  const { problem, run } = useAction();
  return (
    <Card title={say.stored}>
      <ProblemBox problem={problem} />
      <Answered answer={useAnswer<{ scenarios: StoredVersion[] }>({ path: "/v1/scenarios" })}>
        {({ scenarios }) => scenarios.length === 0 ? <p class="muted">{say.noneStored}</p> : <LongTable label={say.stored} rows={scenarios} columns={[
          { title: say.name, cell: ({ name, version }) => <Button onClick={() => run(() => fetchStored(name), openStored)}>{name} v{version}</Button> },
          { title: say.note, cell: ({ note }) => note },
          { title: say.when, cell: (each) => <When time={each.created_at} /> },
        ]} />}
      </Answered>
    </Card>
  );
}
