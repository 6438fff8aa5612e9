// What import answers, and the options that steer it.
import type { Warning } from "../../api";
import { useParam } from "../../router";

export type Block = { name: string; hp: number } & Record<string, number | string>;

export interface SheetColumn {
  column: string;
  header: string;
  stat: string | null;
  read_as: "text" | "number" | "percent" | "percent_points" | "mixed" | "empty" | "ignored";
  example: string;
}

export interface Imported {
  format: "csv" | "tsv" | "xlsx" | "json";
  encoding: string;
  sheet?: string;
  sheets?: string[];
  columns: SheetColumn[];
  roster: Block[];
  skipped: { row: number; reason: string; text: string }[];
  warnings: Warning[];
}

export type Option = [name: string, value: string];

export function splitMap(value: string): [column: string, stat: string] {
  const colon = value.lastIndexOf(":");
  return [value.slice(0, colon), value.slice(colon + 1)];
}

/** Its letters, as in import's messages, unless import would take those for a header or a stat. */
export function referenceTo({ column, header }: SheetColumn, columns: SheetColumn[]): string {
  const names = columns.flatMap((each) => [each.header, each.stat ?? ""]);
  return header && names.some((name) => name.normalize("NFKC").toUpperCase() === column) ? header : column;
}

/** What an option decides. A later option on the same subject replaces an earlier one. */
function subjectsOf([name, value]: Option): string[] {
  if (name !== "map") return [name === "percent" || name === "plain" ? `scale ${value}` : name];
  const [column, stat] = splitMap(value);
  return stat ? [`column ${column}`, `stat ${stat}`] : [`column ${column}`];
}

export interface Reading {
  /** For both import and export, so that they see the same cells. */
  query: string;
  options: Option[];
  add: (...options: Option[]) => void;
  remove: (option: Option) => void;
}

export function useReading(): Reading {
  const [text, setText] = useParam("read");
  const options = [...new URLSearchParams(text)];
  const write = (list: Option[]) => setText(new URLSearchParams(list).toString());
  const without = (gone: Option[]) => options.filter((option) => !gone.flatMap(subjectsOf).some((subject) => subjectsOf(option).includes(subject)));
  return {
    query: options.map((option) => option.map(encodeURIComponent).join("=")).join("&"),
    options,
    add: (...added) => write([...without(added), ...added.filter(([, value]) => value !== "")]),
    remove: (option) => write(without([option])),
  };
}

/** The options that a message of import offers, such as `percent=crit`. A word in capitals is a blank to fill in. */
export function offeredIn(message: string): Option[] {
  if (message.includes("map=COLUMN:hp")) return [...message.matchAll(/ ([A-Z]{1,3}) '/g)].map(([, column]) => ["map", `${column}:hp`]);
  const offers = message.matchAll(/\b(percent|plain|map|decimal|delimiter|encoding|header|sheet)=([^\s,;'"`)]+)/g);
  return [...offers]
    .map(([, name = "", value = ""]): Option => [name, value.replace(/\.$/, "")])
    .filter(([, value]) => !/\b(COLUMN|STAT|NAME|ROW)\b/.test(value));
}
