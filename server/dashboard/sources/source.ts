// The designer's own files behind a piece of work, and how its numbers go back into them.
import type { Warning } from "../api";
import { changeWork, getWork, openWork, type Work } from "../desk/work";
import type { GameNumber } from "../game/numbers";
import { go } from "../router";
import type { JsonObject } from "../study/json";
import { isSame } from "../tree";
import { fileIn } from "./archive";
import type { Choices } from "./duels";
import { mergedGame } from "./merge";

/** The fields of an import, in which a name may repeat. */
export type Option = [name: string, value: string];

interface Files {
  /** Changes whenever a file does. */
  id: string;
  file: File;
  options: Option[];
}

export interface SheetSource extends Files {
  kind: "sheet";
  /** Its text, if it was pasted or is the sample. */
  inline?: string | undefined;
  encounters?: File | undefined;
  format?: string;
  /** The names of its rows. */
  units?: string[];
  hasSamplePlayer?: boolean;
  /** What had been said about it when it was taken up. */
  choices?: Choices;
}

/** `file` is a zip. */
export interface ProjectSource extends Files {
  kind: "project";
  /** The folder in it that holds the database. */
  data?: string;
  warnings?: Warning[];
}

export type Source = SheetSource | ProjectSource;

export function withQuery(path: string, options: Option[]): string {
  return options.length > 0 ? `${path}?${options.map((option) => option.map(encodeURIComponent).join("=")).join("&")}` : path;
}

/** What RPG Maker's editor takes for each of an enemy's stats. */
const editorRanges = new Map<string, [number, number]>([
  ["hp", [1, 999_999]], ["mp", [0, 9999]], ...["atk", "def", "mat", "mdf", "agi", "luk"].map((stat): [string, [number, number]] => [stat, [1, 999]]),
]);

export function editorRange(source: Source | undefined, { keys, value }: GameNumber): JsonObject {
  const range = source?.kind === "project" ? editorRanges.get(keys[2] ?? "") : undefined;
  return range ? { from: Math.min(range[0], value), to: Math.max(range[1], value) } : {};
}

export function isInFile(source: Source): (number: GameNumber) => boolean {
  const rows = new Set(source.kind === "sheet" ? source.units : []);
  return ({ keys: [root, unit = "", stat = ""] }) => root === "units" && (source.kind === "sheet" ? rows.has(unit) : /^enemy\d+$/.test(unit) && editorRanges.has(stat));
}

/** Undefined for a file that cannot be written back. */
export function exportOf(source: Source): { path: string; file: () => Promise<File>; name: string } | undefined {
  if (source.kind === "project") return { path: "/v1/export", file: () => fileIn(source.file, "Enemies.json", source.data), name: "Enemies.json" };
  if (source.format !== "csv" && source.format !== "tsv") return undefined;
  return { path: withQuery("/v1/export", source.options), file: () => Promise.resolve(source.file), name: source.file.name.replace(/(\.[^.]*)?$/, "-tuned$1") };
}

/** The files or options in the Sheet or RPG Maker view, if the work's game was not made from just those. */
export function pendingIntake({ intake, source, questions }: Work): Source | undefined {
  const hasSameFiles = source?.id === intake?.id && isSame(source?.options, intake?.options);
  const hasSameChoices = source?.kind !== "sheet" || isSame(source.choices, questions.sheet ?? {});
  return hasSameFiles && hasSameChoices ? undefined : intake;
}

/** Puts back the files and options that the work's game was made from. */
export function discardIntake(): void {
  const { source, questions } = getWork();
  changeWork({ intake: source, questions: { ...questions, sheet: source?.kind === "sheet" ? source.choices : undefined } });
}

/** Makes this reading of the files the work's game. If it had another, that stays among the drafts. */
export function adopt(source: Source, scenario: JsonObject): void {
  const work = getWork();
  if (work.source && !isSame(scenario, work.original)) {
    discardIntake();
    return openWork({ ...work, source, scenario: mergedGame(work.original, work.scenario, scenario), original: scenario, typed: undefined }, "curve");
  }
  changeWork(work.source ? { source } : { source, scenario, original: scenario, typed: undefined });
  go("curve");
}
