// Above every view of the work: its title, whether it is saved, and its versions in the server's store.
import { useMemo, useState } from "preact/hooks";
import { useAnswer } from "../api";
import { Fault } from "../forms/faults";
import { defineWords, useWords } from "../i18n";
import { useStore } from "../store";
import { Button, TextField } from "../widgets/controls";
import { Card } from "../widgets/layout";
import { Answered, Badge, Notice, ProblemBox } from "../widgets/status";
import { useAction } from "../workflow/action";
import { LongTable, When } from "../workflow/parts";
import { isSetName } from "../workflow/value-set";
import { digestOf, fetchStored, openStored, Overtaken, save, scenarioPath, type StoredVersion } from "./store";
import { changeWork, isUnkept, titleOfWork, useWork, type Stored } from "./work";

const words = defineWords(
  {
    title: "Title", untitled: "Untitled", draft: "Draft in this browser", save: "Save…", versions: "Versions", saving: "Save on the server",
    saved: (name: string, version: number) => `Saved as ${name} v${version}`, changed: (name: string, version: number) => `Changed since ${name} v${version}`,
    name: "Save as", note: "Note", now: "Save", open: "Open", close: "Close", version: "Version", when: "Saved",
    naming: "The name is for addresses and commands: 1 to 64 of A–Z, a–z, 0–9, _ and -. The title is saved with it.",
    overtaken: (name: string, version: number, note: string) => `“${name}” is at version ${version}${note && ` (“${note}”)`}, which your work does not start from. Nothing was saved.`,
    over: (version: number) => `Save mine as version ${version}`, theirs: "Open that version",
    unkept: "This browser refuses to keep the draft. Save it on the server before you close the tab.",
  },
  {
    title: "タイトル", untitled: "無題", draft: "このブラウザーの下書き", save: "保存…", versions: "バージョン", saving: "サーバーに保存",
    saved: (name, version) => `${name} v${version} として保存済み`, changed: (name, version) => `${name} v${version} から変更あり`,
    name: "保存名", note: "メモ", now: "保存", open: "開く", close: "閉じる", version: "バージョン", when: "保存日時",
    naming: "保存名は URL やコマンドで使います。A–Z、a–z、0–9、_、- の 1〜64 文字にしてください。タイトルも一緒に保存されます。",
    overtaken: (name, version, note) => `「${name}」はバージョン ${version}${note && `（${note}）`} になっており、この作業はその続きではありません。保存はしていません。`,
    over: (version) => `自分の内容をバージョン ${version} として保存`, theirs: "そのバージョンを開く",
    unkept: "このブラウザーには下書きを残せません。タブを閉じる前にサーバーに保存してください。",
  },
);

function Saving({ onClose }: { onClose: () => void }) {
  const say = useWords(words);
  const work = useWork();
  const suggested = titleOfWork(work).toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, 64) ?? "game";
  const [name, setName] = useState(work.stored?.name ?? suggested);
  const [note, setNote] = useState("");
  const { busy, problem, run } = useAction();
  const saveOn = (base: Pick<Stored, "etag"> | undefined) => run(() => save(work, name, note, base), (stored) => {
    changeWork({ stored });
    onClose();
  });
  const newest = problem instanceof Overtaken && problem.newest.name === name ? problem.newest : undefined;
  return (
    <Card title={say.saving} aside={<Button kind="quiet" onClick={onClose}>{say.close}</Button>}>
      <div class="row fields">
        <TextField label={say.name} value={name} onChange={setName} />
        <div class="grow"><TextField label={say.note} value={note} onChange={setNote} /></div>
        <Button kind="primary" disabled={busy || !isSetName(name)} onClick={() => saveOn(work.stored?.name === name ? work.stored : undefined)}>{say.now}</Button>
      </div>
      <small class={isSetName(name) ? "muted" : "unread"}>{say.naming}</small>
      {!(problem instanceof Overtaken) && <Fault problem={problem} />}
      {newest && (
        <Notice tone="bad">
          {say.overtaken(name, newest.version, newest.note)}
          <div class="row fixes">
            <Button disabled={busy} onClick={() => saveOn(newest)}>{say.over(newest.version + 1)}</Button>
            <Button onClick={() => openStored(newest)}>{say.theirs}</Button>
          </div>
        </Notice>
      )}
    </Card>
  );
}

export function useVersions(name: string | undefined) {
  return useAnswer<{ versions: StoredVersion[] }>(name ? { path: scenarioPath(name, "/versions?limit=1000") } : null);
}

function Versions({ name, onClose }: { name: string; onClose: () => void }) {
  const say = useWords(words);
  const { problem, run } = useAction();
  return (
    <Card title={say.versions} aside={<Button kind="quiet" onClick={onClose}>{say.close}</Button>}>
      <ProblemBox problem={problem} />
      <Answered answer={useVersions(name)}>
        {({ versions }) => <LongTable label={say.versions} rows={versions} columns={[
          { title: say.version, cell: ({ version }) => `${name} v${version}` },
          { title: say.note, cell: ({ note }) => note },
          { title: say.when, cell: (each) => <When time={each.created_at} /> },
          { title: "", numeric: true, cell: ({ version }) => <Button onClick={() => run(() => fetchStored(name, version), openStored)}>{say.open}</Button> },
        ]} />}
      </Answered>
    </Card>
  );
}

export function WorkBar() {
  const say = useWords(words);
  const work = useWork();
  const { stored, scenario } = work;
  const [panel, setPanel] = useState<"save" | "versions">();
  const close = () => setPanel(undefined);
  const isSaved = useMemo(() => stored?.digest === digestOf(scenario), [stored, scenario]);
  return (
    <div class="stack work-bar">
      <div class="row">
        <input type="text" aria-label={say.title} value={work.title} placeholder={titleOfWork(work) || say.untitled}
          onInput={(event) => changeWork({ title: event.currentTarget.value })} />
        <Badge tone={isSaved ? "good" : "plain"}>{stored ? (isSaved ? say.saved : say.changed)(stored.name, stored.version) : say.draft}</Badge>
        <Button onClick={() => setPanel("save")}>{say.save}</Button>
        {stored && <Button onClick={() => setPanel("versions")}>{say.versions}</Button>}
      </div>
      {useStore(isUnkept) && <Notice tone="bad">{say.unkept}</Notice>}
      {panel === "save" && <Saving onClose={close} />}
      {panel === "versions" && stored && <Versions name={stored.name} onClose={close} />}
    </div>
  );
}
