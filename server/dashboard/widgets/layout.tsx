// The frame of a view: its heading, its cards and its tables.
import type { ComponentChildren } from "preact";
import type { Call } from "../api";
import type { Params } from "../router";
import { CopyAsCurl, CopyLink } from "./copy";

interface PageProps {
  title: string;
  lead?: string;
  /** What "Copy as curl" copies. */
  call?: Call | null;
  /** What "Copy link" adds to the address. */
  share?: () => Params;
  children: ComponentChildren;
}

export function Page({ title, lead, call, share, children }: PageProps) {
  return (
    <>
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <p class="muted">{lead}</p>}
        </div>
        <div class="row">
          <CopyLink share={share} />
          {call && <CopyAsCurl call={call} />}
        </div>
      </header>
      <div class="stack">{children}</div>
    </>
  );
}

export function Card({ title, aside, children }: { title?: string; aside?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      {(title ?? aside) && <header><h2>{title}</h2><div class="row">{aside}</div></header>}
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <div class="empty">{children}</div>;
}

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  numeric?: boolean;
}

export function Table<Row>({ label, columns, rows }: { label: string; columns: Column<Row>[]; rows: readonly Row[] }) {
  const align = (column: Column<Row>) => (column.numeric ? "numeric" : "");
  return (
    <div class="scroll" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>{columns.map((column, at) => <th key={at} scope="col" class={align(column)}>{column.title}</th>)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{columns.map((column, at) => <td key={at} class={align(column)}>{column.cell(row)}</td>)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
