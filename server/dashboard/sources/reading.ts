// What import answers, and the options that steer it.
import type { Warning } from "../api";
import type { JsonObject } from "../study/json";
import type { Option } from "./source";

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
  scenario?: JsonObject;
}

export function splitMap(value: string): [column: string, stat: string] {
  const colon = value.lastIndexOf(":");
  return [value.slice(0, colon), value.slice(colon + 1)];
}

function headerOf(reference: string, columns: SheetColumn[]): string | undefined {
  const plain = (header: string) => header.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const { header = "" } = columns.find((each) => each.header === reference) ?? columns.find((each) => each.column === reference) ?? {};
  return plain(header) && columns.filter((each) => plain(each.header) === plain(header)).length === 1 ? header : undefined;
}

/** A column goes by its header wherever that is its own, since columns move when a sheet is edited. */
function byHeader([name, value]: Option, columns: SheetColumn[]): Option {
  const [column, stat] = splitMap(value);
  return name === "map" ? [name, `${headerOf(column, columns) ?? column}:${stat}`] : [name, value];
}

export function referenceTo({ column, header }: SheetColumn, columns: SheetColumn[]): string {
  return headerOf(header, columns) ?? column;
}

/** The options that still hold for a new copy of the file. What is known only by its position does not. */
export function survivors(options: Option[], columns: SheetColumn[]): Option[] {
  const isPlaced = ([name, value]: Option) => name === "map" && /^[A-Z]{1,3}$/.test(splitMap(value)[0]) && !columns.some(({ header }) => header === splitMap(value)[0]);
  return options.map((option) => byHeader(option, columns)).filter((option) => !isPlaced(option));
}

/** What an option decides. A later option on the same subject replaces an earlier one. */
function subjectsOf([name, value]: Option): string[] {
  if (name !== "map") return [name === "percent" || name === "plain" ? `scale ${value}` : name];
  const [column, stat] = splitMap(value);
  return stat ? [`column ${column}`, `stat ${stat}`] : [`column ${column}`];
}

export interface Reading {
  /** For both import and export, so that they see the same cells. */
  options: Option[];
  add: (...options: Option[]) => void;
  remove: (option: Option) => void;
}

export function readingOf(given: Option[], columns: SheetColumn[], write: (options: Option[]) => void): Reading {
  const named = (list: Option[]) => list.map((option) => byHeader(option, columns));
  const without = (gone: Option[]) => named(given).filter((option) => !named(gone).flatMap(subjectsOf).some((subject) => subjectsOf(option).includes(subject)));
  return {
    options: given,
    add: (...added) => write([...without(added), ...named(added).filter(([, value]) => value !== "")]),
    remove: (option) => write(without([option])),
  };
}

/** The options that a message of import offers, such as `percent=crit`. A word in capitals is a blank to fill in. */
export function offeredIn(message: string): Option[] {
  if (message.includes("map=COLUMN:hp")) return [...message.matchAll(/ ([A-Z]{1,3}) '/g)].map(([, column]) => ["map", `${column}:hp`]);
  const offers = message.matchAll(/\b((?:encounters_)?(?:map|delimiter|encoding|header|sheet)|percent|plain|decimal)=([^\s,;'"`)]+)/g);
  return [...offers]
    .map(([, name = "", value = ""]): Option => [name, value.replace(/\.$/, "")])
    .filter(([, value]) => !/\b(COLUMN|STAT|NAME|ROW)\b/.test(value));
}
