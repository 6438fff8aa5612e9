// The published value sets: what each holds, how it came to, and the ways to change it.
import { useRef, useState } from "preact/hooks";
import { ask, useAnswer } from "../api";
import { defineWords, useWords } from "../i18n";
import { link, setParams, useParam, useRoute } from "../router";
import { Button, Check, Tabs, TextField } from "../widgets/controls";
import { Card, Empty, Page } from "../widgets/layout";
import { Answered, Badge, Notice, ProblemBox } from "../widgets/status";
import { EvidenceOf } from "./evidence";
import { usePolled } from "./job";
import { LongTable, Value, When } from "./parts";
import { Diff, Review } from "./review";
import { ValueEditor } from "./value-editor";
import { setPath, valuesOf, type ValueSet, type Version } from "./value-set";

const words = defineWords(
  {
    title: "Values", lead: "What your game fetches. Every version is kept, and any can be published again.", sets: "Value sets", newSet: "New set",
    name: "Name", none: "Nothing is published yet.", start: "Balance a game", history: "History", older: "Older", newer: "Newer", key: "Key", value: "Value",
    current: "Current", past: "Past version", section: "Section", promoteTo: "Copy this version to",
    tabs: { values: "Values", changes: "Changes", evidence: "Evidence", edit: "Edit", rollback: "Roll back", promote: "Promote" },
    version: (name: string, version: number) => `${name} · version ${version}`,
    missing: (name: string) => `There is no set called “${name}”.`,
    published: (name: string, version: number) => `Published “${name}” version ${version}.`,
    superseded: (version: number) => `Version ${version} is the current one.`, show: "Show it", anyway: (version: number) => `Promote version ${version}, although it is not the current one`,
    tuned: "Tuned", direct: "Set by hand", promoted: (from: string) => `Promoted from ${from}`, rolledBack: (to: number) => `Rolled back to v${to}`,
  },
  {
    title: "公開値", lead: "ゲームが取得する値です。すべてのバージョンが残り、いつでも公開し直せます。", sets: "値のセット", newSet: "新しいセット",
    name: "名前", none: "公開された値はまだありません。", start: "ゲームを調整する", history: "履歴", older: "古い履歴", newer: "新しい履歴", key: "キー", value: "値",
    current: "公開中", past: "過去のバージョン", section: "表示", promoteTo: "このバージョンの反映先",
    tabs: { values: "値", changes: "変更点", evidence: "根拠", edit: "編集", rollback: "ロールバック", promote: "昇格" },
    version: (name, version) => `${name} · バージョン ${version}`,
    missing: (name) => `「${name}」というセットはありません。`,
    published: (name, version) => `「${name}」のバージョン ${version} を公開しました。`,
    superseded: (version) => `公開中なのはバージョン ${version} です。`, show: "表示する", anyway: (version) => `公開中のものではありませんが、バージョン ${version} を昇格する`,
    tuned: "調整結果", direct: "手入力", promoted: (from) => `${from} から昇格`, rolledBack: (to) => `v${to} にロールバック`,
  },
);

type Tab = keyof typeof words.en.tabs;
type OnPublished = (set: ValueSet) => void;

const historyPage = 50;
const pollPause = 1500;

function Origin({ of: { origin } }: { of: Version }) {
  const say = useWords(words);
  return <>{origin.job ? say.tuned : origin.from ? say.promoted(origin.from) : origin.rollback ? say.rolledBack(origin.rollback) : say.direct}</>;
}

function History({ newest, shown }: { newest: Version; shown: number }) {
  const say = useWords(words);
  const [offset, setOffset] = useState(0);
  const answer = useAnswer<{ total: number; versions: Version[] }>({ path: setPath(newest.name, `/versions?offset=${offset}&limit=${historyPage}`) });
  return (
    <Card title={say.history}>
      <Answered answer={answer}>
        {({ total, versions }) => (
          <div class="picker">
            {offset > 0 && <Button onClick={() => setOffset(offset - historyPage)}>{say.newer}</Button>}
            {versions.map((each) => (
              <button key={each.version} type="button" aria-current={each.version === shown} onClick={() => setParams({ version: String(each.version) })}>
                <span><strong>v{each.version}</strong> <Origin of={each} /></span>
                {each.version === newest.version && <Badge tone="good">{say.current}</Badge>}
                <small>{each.note && <>{each.note}<br /></>}<When time={each.created_at} /></small>
              </button>
            ))}
            {offset + historyPage < total && <Button onClick={() => setOffset(offset + historyPage)}>{say.older}</Button>}
          </div>
        )}
      </Answered>
    </Card>
  );
}

function Changes({ set }: { set: ValueSet }) {
  const answer = useAnswer<ValueSet>(set.version > 1 ? { path: setPath(set.name, `?version=${set.version - 1}`), typed: true } : null);
  if (set.version === 1) return <Diff before={new Map()} after={valuesOf(set)} />;
  return <Answered answer={answer}>{(earlier) => <Diff before={valuesOf(earlier)} after={valuesOf(set)} />}</Answered>;
}

interface VersionProps {
  set: ValueSet;
  /** The number of the set's current version. */
  newest: number;
  onPublished: OnPublished;
}

function Promotion({ set, newest, onPublished }: VersionProps) {
  const say = useWords(words);
  const [latest, setLatest] = useState(0);
  const [isMeant, setMeant] = useState(false);
  const isPast = Math.max(newest, latest) > set.version;
  // A colleague may have published since the page last looked.
  const confirm = async () => {
    const { version } = await ask<Version>({ path: setPath(set.name) });
    setLatest(version);
    return isMeant || version === set.version;
  };
  const [to, setTo] = useParam("to", set.name === "live" ? "" : "live");
  return (
    <>
      <div class="row"><TextField label={say.promoteTo} value={to} onChange={setTo} /></div>
      {isPast && <Notice tone="warn"><Check checked={isMeant} onChange={setMeant}>{say.anyway(set.version)}</Check></Notice>}
      <Review name={to} body={{ from: `${set.name}@${set.version}` }} outcome={() => valuesOf(set)} disabled={isPast && !isMeant} confirm={confirm} onPublished={onPublished} />
    </>
  );
}

function VersionCard({ set, newest, onPublished }: VersionProps) {
  const say = useWords(words);
  const [wanted, setTab] = useParam("tab", "values");
  const { edits } = useRoute().params;
  const isNewest = set.version >= newest;
  // Edits that are under way outlast a colleague's publication, and are then compared with it.
  const isEditable = isNewest || (wanted === "edit" && edits !== undefined);
  const tabs: Tab[] = ["values", "changes", "evidence", isEditable ? "edit" : "rollback", "promote"];
  const tab = tabs.find((each) => each === wanted) ?? "values";
  return (
    <Card title={say.version(set.name, set.version)} aside={<Badge tone={isNewest ? "good" : "warn"}>{isNewest ? say.current : say.past}</Badge>}>
      {!isNewest && <p role="status">{say.superseded(newest)} <Button onClick={() => setParams({ version: String(newest) })}>{say.show}</Button></p>}
      <Tabs label={say.section} value={tab} onChange={setTab} options={tabs.map((each) => [each, say.tabs[each]])} />
      {tab === "values" && <LongTable label={say.tabs.values} rows={[...valuesOf(set)]} columns={[
        { title: say.key, cell: ([key]) => <code>{key}</code> },
        { title: say.value, numeric: true, cell: ([, value]) => <Value of={value} /> },
      ]} />}
      {tab === "changes" && <Changes set={set} />}
      {tab === "evidence" && <EvidenceOf set={set} />}
      {tab === "edit" && <ValueEditor name={set.name} present={valuesOf(set)} onPublished={onPublished} />}
      {tab === "rollback" && <Review isRollback name={set.name} body={{ version: set.version }} outcome={() => valuesOf(set)} onPublished={onPublished} />}
      {tab === "promote" && <Promotion set={set} newest={newest} onPublished={onPublished} />}
    </Card>
  );
}

function ShownVersion({ path, newest, onPublished }: { path: string; newest: Version; onPublished: OnPublished }) {
  const answer = useAnswer<ValueSet>({ path, typed: true });
  return <Answered answer={answer}>{(set) => <VersionCard set={set} newest={newest.version} onPublished={onPublished} />}</Answered>;
}

function NewSet({ name, onPublished }: { name: string; onPublished: OnPublished }) {
  const say = useWords(words);
  return (
    <Card title={say.newSet}>
      <div class="row"><TextField label={say.name} value={name} onChange={(text) => setParams({ new: text })} placeholder="staging" /></div>
      <ValueEditor name={name} present={new Map()} onPublished={onPublished} />
    </Card>
  );
}

function Sets({ sets, shown }: { sets: Version[]; shown: Version | undefined }) {
  const say = useWords(words);
  return (
    <Card title={say.sets} aside={<a class="button" href={link("values", { new: "" })}>{say.newSet}</a>}>
      <div class="picker">
        {sets.map((set) => (
          <a key={set.name} href={link("values", { set: set.name, version: String(set.version) })} aria-current={set === shown}><strong>{set.name}</strong><Badge>v{set.version}</Badge></a>
        ))}
      </div>
    </Card>
  );
}

export function PublishedValues() {
  const say = useWords(words);
  const list = usePolled<{ values: Version[] }>({ path: "/v1/values" }, () => pollPause);
  const sets = list.value?.values;
  const [name] = useParam("set", sets?.[0]?.name);
  const { new: newName, version } = useRoute().params;
  const [published, setPublished] = useState<Version>();
  const newest = newName === undefined ? sets?.find((set) => set.name === name) : undefined;
  // The version on the screen never changes under the cursor.
  const firstSeen = useRef(new Map<string, number>()).current;
  if (newest && !firstSeen.has(name)) firstSeen.set(name, newest.version);
  const shown = Number(version ?? firstSeen.get(name));
  const path = newest && setPath(name, `?version=${shown}`);
  function onPublished(set: ValueSet) {
    setPublished(set);
    setParams({ set: set.name, version: String(set.version), tab: "changes", new: undefined, edits: undefined, note: undefined, to: undefined });
    list.reload();
  }
  return (
    <Page title={say.title} lead={say.lead} call={{ path: newest ? setPath(name, version ? `?version=${shown}` : "") : "/v1/values" }}>
      <ProblemBox problem={list.problem} retry={list.reload} />
      {published?.name === name && published.version === shown && <Notice tone="good">{say.published(name, shown)}</Notice>}
      {sets && (
        <div class="master-detail">
          <div class="stack">
            <Sets sets={sets} shown={newest} />
            {newest && <History key={`${name}@${newest.version}`} newest={newest} shown={shown} />}
          </div>
          {newName !== undefined ? <NewSet name={newName} onPublished={onPublished} />
            : newest && path ? <ShownVersion key={path} path={path} newest={newest} onPublished={onPublished} />
            : (!list.loading || published?.name !== name) && <Empty>{sets.length ? say.missing(name) : say.none} <a href={link("open")}>{say.start}</a></Empty>}
        </div>
      )}
    </Page>
  );
}
