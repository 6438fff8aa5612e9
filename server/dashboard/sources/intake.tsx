// Getting the designer's files into the page, dropped or chosen: a project's folder or zip, a scenario's file, or a sheet.
import { useEffect, useRef } from "preact/hooks";
import { Problem } from "../api";
import { randomId } from "../desk/ids";
import { firstViewOf } from "../desk/store";
import { openWork } from "../desk/work";
import { defineWords, useWords } from "../i18n";
import { isObject, JsonFault, parseObject, type JsonObject } from "../study/json";
import { objectAt } from "../tree";
import { Button } from "../widgets/controls";
import { Notice, ProblemBox } from "../widgets/status";
import { useAction } from "../workflow/action";
import { memberOf, membersOfZip, zipProject, type Member } from "./archive";
import type { ProjectSource, SheetSource } from "./source";

const words = defineWords(
  {
    reading: "Reading…", unreadable: (reason: string) => `That could not be read (${reason}).`,
    noProject: "There is no RPG Maker MV or MZ database here. Give the folder that holds data/System.json, or one sheet by itself.",
  },
  {
    reading: "読み込み中…", unreadable: (reason) => `読み込めませんでした（${reason}）。`,
    noProject: "RPGツクール MV・MZ のデータベースが見つかりません。data/System.json を含むフォルダーか、シートを 1 つだけ指定してください。",
  },
);

/** Each with its path within what was dropped or chosen. */
type Chosen = [file: File, path: string][];

const deepest = 6;
const passedOver = /^(img|audio|movies|effects|fonts|icon|save|node_modules|\..*)$/i;

async function filesUnder(entry: FileSystemEntry, depth = 0): Promise<Chosen> {
  if (entry.isFile) return [[await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)), entry.fullPath.slice(1)]];
  if (depth > deepest || (depth > 0 && passedOver.test(entry.name))) return [];
  const [reader, entries] = [(entry as FileSystemDirectoryEntry).createReader(), [] as FileSystemEntry[]];
  // Each call gives only the next hundred.
  for (let more; (more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))).length > 0;) entries.push(...more);
  return (await Promise.all(entries.map((each) => filesUnder(each, depth + 1)))).flat();
}

function chosenOf(files: Iterable<File>): Chosen {
  return [...files].map((file) => [file, file.webkitRelativePath || file.name]);
}

/** The browser empties a drop as soon as its event is over, so the entries are all taken first. */
async function dropped({ items, files }: DataTransfer): Promise<Chosen> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory) ? (await Promise.all(entries.map((entry) => filesUnder(entry)))).flat() : chosenOf(files);
}

function useDrop(take: (chosen: Promise<Chosen>) => void) {
  useEffect(() => {
    const controller = new AbortController();
    const follow = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", event.type === "dragover");
      if (event.type === "drop") take(dropped(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, follow, { signal: controller.signal });
    return () => controller.abort();
  });
}

/** A browser refuses to read a file again once its owner has saved over it. */
export async function copyOf(file: File): Promise<File> {
  return new File([await file.arrayBuffer()], file.name);
}

/** The scenario in a file that holds one, or a request. Other JSON may be a roster. */
async function scenarioIn(file: File): Promise<JsonObject | undefined> {
  const read = /\.json$/i.test(file.name) ? parseObject(await file.text()) : undefined;
  if (!read || read instanceof JsonFault) return undefined;
  if (isObject(read.scenario)) return objectAt(read, "scenario");
  return typeof read.kind === "string" || (read.player && (read.enemy ?? read.waves ?? read.encounters)) ? read : undefined;
}

export function sheetOf(file: File, inline?: string): SheetSource {
  return { kind: "sheet", id: randomId(), file, inline, options: [] };
}

export function openSheet(intake: SheetSource, questions: Record<string, unknown> = {}): void {
  openWork({ title: intake.file.name, scenario: {}, intake, questions, isTouched: true }, "sheet");
}

function openProject(intake: ProjectSource): void {
  openWork({ title: "", scenario: {}, intake, isTouched: true }, "project");
}

interface Takers {
  onSheet?: (sheet: SheetSource) => void;
  onProject?: ((project: ProjectSource) => void) | undefined;
}

/** What to do with them. Undefined if they are nothing that opens. */
async function openerOf(chosen: Chosen, { onSheet = openSheet, onProject = openProject }: Takers): Promise<(() => void) | undefined> {
  const [[first, path] = [undefined, ""], ...others] = chosen;
  const lone = others.length === 0 && !path.includes("/") ? first : undefined;
  if (lone && !/\.zip$/i.test(lone.name)) {
    const [file, scenario] = [await copyOf(lone), await scenarioIn(lone)];
    return () => (scenario ? openWork({ title: scenario.name ? "" : file.name, scenario, isTouched: true }, firstViewOf(scenario)) : onSheet(sheetOf(file)));
  }
  const members: Member[] = lone ? await membersOfZip(lone) : chosen.map(([file, within]) => memberOf(file, within.includes("/") ? within : `data/${within}`));
  const file = await zipProject(members);
  return file && (() => onProject({ kind: "project", id: randomId(), file, options: [] }));
}

/** Files may be dropped anywhere on a page that uses this. */
export function useIntake(takers: Takers = {}) {
  const say = useWords(words);
  const { busy, problem, run } = useAction();
  const take = (chosen: Chosen | Promise<Chosen>) => run(async () => {
    const open = await Promise.resolve(chosen).then((all) => openerOf(all, takers)).catch((error: unknown) => {
      throw new Problem(422, "unreadable", say.unreadable(String(error)));
    });
    if (!open) throw new Problem(422, "no_project", say.noProject);
    return open;
  }, (open) => open());
  useDrop(take);
  return { take, status: busy ? <Notice>{say.reading}</Notice> : <ProblemBox problem={problem} /> };
}

export function Chooser({ label, isFolder = false, isPrimary = false, onChosen }: { label: string; isFolder?: boolean; isPrimary?: boolean; onChosen: (chosen: Chosen) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const choose = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    if (currentTarget.files?.length) onChosen(chosenOf(currentTarget.files));
    currentTarget.value = "";
  };
  return (
    <>
      <Button kind={isPrimary ? "primary" : undefined} onClick={() => input.current?.click()}>{label}</Button>
      <input ref={input} type="file" hidden {...(isFolder && { webkitdirectory: true })} onChange={choose} />
    </>
  );
}
