// Every publication passes through here: it is shown as a difference, and lands only on the version that was shown.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { apiKey, ask, asProblem, isPassing, send, useRetry, type Call } from "../api";
import { percent } from "../format";
import { defineWords, useWords } from "../i18n";
import { useParam } from "../router";
import { useStore } from "../store";
import { numberIn, parseTyped } from "../typed-json";
import { Button, TextField } from "../widgets/controls";
import { CopyAsCurl } from "../widgets/copy";
import { Badge, Notice, ProblemBox } from "../widgets/status";
import { useAction } from "./action";
import { LongTable, Value } from "./parts";
import { changesNumberType, differences, isSetName, setPath, valuesOf, type Difference, type Values, type ValueSet } from "./value-set";

const words = defineWords(
  {
    changes: "Changes", key: "Key", before: "Before", after: "After", change: "Change", added: "Added", removed: "Removed", changed: "Changed",
    retyped: "Number type changes",
    same: "No value differs.", note: "Note for the history", publish: (version: number) => `Publish version ${version}`,
    counts: (changed: number, added: number, removed: number) => `${changed} changed, ${added} added, ${removed} removed`,
    creates: (name: string) => `This creates “${name}”.`,
    replaces: (name: string, version: number) => `Compared with version ${version} of “${name}”, which games fetch now.`,
    overtaken: (version: number, note: string) =>
      `Someone else published version ${version}${note && ` (“${note}”)`} first, so yours was not published. The changes below are now against theirs: check them, then publish again.`,
    badName: "Name the set with 1 to 64 of A–Z, a–z, 0–9, _ and -.",
  },
  {
    changes: "変更点", key: "キー", before: "変更前", after: "変更後", change: "変化", added: "追加", removed: "削除", changed: "変更",
    retyped: "数値の型が変化",
    same: "値に違いはありません。", note: "履歴に残すメモ", publish: (version) => `バージョン ${version} を公開`,
    counts: (changed, added, removed) => `変更 ${changed} 件、追加 ${added} 件、削除 ${removed} 件`,
    creates: (name) => `「${name}」を新しく作成します。`,
    replaces: (name, version) => `ゲームが現在取得している「${name}」のバージョン ${version} との比較です。`,
    overtaken: (version, note) =>
      `他の人が先にバージョン ${version}${note && `（${note}）`} を公開したため、この変更は公開されていません。下の差分はそのバージョンとの比較です。確認してから、もう一度公開してください。`,
    badName: "セット名は A–Z、a–z、0–9、_、- の 1〜64 文字にしてください。",
  },
);

export function Change({ before, after }: Omit<Difference, "key">) {
  const say = useWords(words);
  if (before === undefined) return <Badge tone="good">{say.added}</Badge>;
  if (after === undefined) return <Badge tone="bad">{say.removed}</Badge>;
  if (before === after) return null;
  const [from, to] = [numberIn(before), numberIn(after)];
  if (from === undefined || to === undefined || from <= 0) return <Badge>{say.changed}</Badge>;
  return <Badge tone={to > from ? "accent" : "warn"}>{to > from ? "▲ +" : "▼ −"}{percent(Math.abs(to / from - 1))}</Badge>;
}

export function Diff({ before, after }: { before: Values; after: Values }) {
  const say = useWords(words);
  const rows = differences(before, after);
  if (rows.length === 0) return <p class="muted">{say.same}</p>;
  const added = rows.filter((row) => row.before === undefined).length;
  const removed = rows.filter((row) => row.after === undefined).length;
  return (
    <>
      <p><strong>{say.counts(rows.length - added - removed, added, removed)}</strong></p>
      <LongTable label={say.changes} rows={rows} columns={[
        { title: say.key, cell: ({ key }) => <code>{key}</code> },
        { title: say.before, numeric: true, cell: (row) => <span class="muted"><Value of={row.before} /></span> },
        { title: say.after, numeric: true, cell: (row) => <strong><Value of={row.after} /></strong> },
        { title: say.change, numeric: true, cell: (row) => changesNumberType(row.before, row.after)
          ? <Badge tone="bad">{say.retyped}</Badge>
          : <Change before={row.before} after={row.after} /> },
      ]} />
    </>
  );
}

/** A set's newest version, and the header that makes a change fail if there is a newer one by then. Both are absent until fetched. */
interface Fetched {
  name: string;
  set?: ValueSet;
  condition?: Record<string, string>;
}

async function fetchBase(name: string): Promise<Fetched> {
  try {
    const reply = await send({ path: setPath(name) });
    return { name, set: parseTyped(await reply.text()) as ValueSet, condition: { "If-Match": reply.headers.get("ETag") ?? "" } };
  } catch (error) {
    if (asProblem(error).status !== 404) throw error;
    return { name, condition: { "If-None-Match": "*" } };
  }
}

export function useBase(name: string) {
  const [fetched, setFetched] = useState<Fetched>();
  const { busy, problem, run } = useAction();
  const refresh = () => void (isSetName(name) && run(() => fetchBase(name), setFetched));
  useEffect(refresh, [name, useStore(apiKey)]);
  useRetry(problem, refresh);
  return { ...(fetched?.name === name ? fetched : { name }), busy, problem, refresh };
}

/** If a reply is lost, trying again meets the version that the first try made. That is a success, and not a rival's. */
async function publishOnce(call: Call, { name, version, note }: Pick<ValueSet, "name" | "version" | "note">, after: Values): Promise<ValueSet> {
  try {
    return await ask<ValueSet>(call);
  } catch (error) {
    const problem = asProblem(error);
    if (problem.status !== 412 && !isPassing(problem)) throw problem;
    const landed = await ask<ValueSet>({ path: setPath(name, `?version=${version}`), typed: true }).catch(() => undefined);
    if (landed?.note !== note || differences(valuesOf(landed), after).length > 0) throw problem;
    return landed;
  }
}

interface SharedProps {
  body: object;
  isRollback?: boolean;
  disabled?: boolean;
  /** Asked at the last moment. If it gives false, nothing is published. */
  confirm?: () => Promise<boolean>;
  onPublished: (set: ValueSet) => void;
  /** Buttons to go beside "Publish". */
  children?: ComponentChildren;
}

/** `after` is what the set will hold once `body` is published. */
export function Publishing({ base, after, body, isRollback, disabled = false, confirm, onPublished, children }: SharedProps & { base: ReturnType<typeof useBase>; after: Values | undefined }) {
  const say = useWords(words);
  const [note, setNote] = useParam("note");
  const publishing = useAction();
  const { name, set, condition } = base;
  const overtaken = publishing.problem?.status === 412 ? publishing.problem : undefined;
  useEffect(() => overtaken && base.refresh(), [overtaken]);
  if (!isSetName(name)) return <Notice>{say.badName}</Notice>;
  if (!condition || base.problem) return <ProblemBox problem={base.problem} retry={base.refresh} />;
  const route = isRollback ? { path: setPath(name, "/rollback") } : { path: setPath(name), method: "PUT" as const };
  const call: Call = { ...route, headers: condition, body: { ...body, note } };
  const version = (set?.version ?? 0) + 1;
  const isNew = after !== undefined && (!set || differences(valuesOf(set), after).length > 0);
  const publish = () => publishing.run(async () => after && ((await confirm?.()) ?? true) && publishOnce(call, { name, version, note }, after), (published) => {
    if (!published) return;
    base.refresh();
    onPublished(published);
  });
  return (
    <>
      {overtaken && set && !base.busy && <Notice tone="bad">{say.overtaken(set.version, set.note)}</Notice>}
      <p class="muted">{set ? say.replaces(name, set.version) : say.creates(name)}</p>
      {after && <Diff before={valuesOf(set)} after={after} />}
      {!overtaken && <ProblemBox problem={publishing.problem} />}
      <div class="row fields card-foot">
        <div class="grow"><TextField label={say.note} value={note} onChange={setNote} /></div>
        {children}
        <CopyAsCurl call={call} />
        <Button kind="primary" disabled={disabled || !isNew || base.busy || publishing.busy} onClick={publish}>{say.publish(version)}</Button>
      </div>
    </>
  );
}

export function Review({ name, outcome, ...rest }: SharedProps & { name: string; outcome: (present: Values) => Values }) {
  const base = useBase(name);
  return <Publishing key={name} base={base} after={outcome(valuesOf(base.set))} {...rest} />;
}
