// Small pieces that the workflow views share.
import { useState } from "preact/hooks";
import { decimal } from "../format";
import { defineWords, language, useWords } from "../i18n";
import { useStore } from "../store";
import { Button } from "../widgets/controls";
import { Table, type Column } from "../widgets/layout";
import "./workflow.css";

const words = defineWords(
  { more: (count: string) => `Show more (${count} left)` },
  { more: (count) => `さらに表示（残り ${count} 件）` },
);

const rowsAtOnce = 100;

/** A table that stays quick with ten thousand rows. */
export function LongTable<Row>({ label, columns, rows }: { label: string; columns: Column<Row>[]; rows: readonly Row[] }) {
  const say = useWords(words);
  const [shown, setShown] = useState(rowsAtOnce);
  return (
    <>
      <Table label={label} columns={columns} rows={rows.slice(0, shown)} />
      {rows.length > shown && <div><Button onClick={() => setShown(shown * 3)}>{say.more(decimal(rows.length - shown))}</Button></div>}
    </>
  );
}

export function When({ time }: { time: string }) {
  const text = new Date(time).toLocaleString(useStore(language), { dateStyle: "medium", timeStyle: "short" });
  return <time class="muted" dateTime={time} title={time}>{text}</time>;
}

/** Text keeps its quotes, so that "140" is never taken for 140. */
export function Value({ of }: { of: unknown }) {
  return of === undefined ? <span class="muted">–</span> : <span class="value">{JSON.stringify(of)}</span>;
}
