// A JSON editor that marks an error at its place. It never rewrites what was typed.
import { useMemo, useRef } from "preact/hooks";
import type { Problem } from "../api";
import { defineWords, useWords } from "../i18n";
import { JsonFault, lineAndColumn, locate, parseObject, pretty, type JsonObject } from "../study/json";
import { Button } from "../widgets/controls";

const words = defineWords(
  {
    place: (line: number, column: number) => `Line ${line}, column ${column}`,
    syntax: "This is not JSON. Look for a missing or extra comma, quote or bracket.",
    repeated: "This key is given twice. Keep one.", object: "Expected an object, in { }.",
  },
  {
    place: (line, column) => `${line} 行 ${column} 列`,
    syntax: "JSON として読めません。カンマ、引用符、括弧の過不足を確認してください。",
    repeated: "同じキーが2回あります。1つにしてください。", object: "{ } で囲んだオブジェクトが必要です。",
  },
);

export interface Draft {
  /** Absent until it is edited as text. */
  typed: string | undefined;
  setText: (text: string) => void;
  /** While the text has a fault, the last value that had none. */
  value: JsonObject;
  fault: JsonFault | undefined;
}

export function useDraft(value: JsonObject, typed: string | undefined, onType: (value: JsonObject, typed: string) => void): Draft {
  const parsed = useMemo(() => (typed === undefined ? undefined : parseObject(typed)), [typed]);
  function setText(next: string) {
    const read = parseObject(next);
    onType(read instanceof JsonFault ? value : read, next);
  }
  return { typed, setText, value, fault: parsed instanceof JsonFault ? parsed : undefined };
}

interface EditorProps {
  label: string;
  draft: Draft;
  /** With its path from the root of this text. */
  problem: Pick<Problem, "path" | "detail"> | undefined;
}

export function Editor({ label, draft: { typed, value, setText, fault }, problem }: EditorProps) {
  const say = useWords(words);
  const text = useMemo(() => typed ?? pretty(value), [typed, value]);
  const area = useRef<HTMLTextAreaElement>(null);
  const mark = useRef<HTMLElement>(null);
  const span = fault?.span ?? (problem && locate(text, problem.path));
  const [line, column] = span ? lineAndColumn(text, span.from) : [0, 0];
  const { from, to } = span ?? { from: 0, to: 0 };
  function jump() {
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(from, from);
    mark.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  // The copy behind the text area gives it its size, and carries the mark.
  return (
    <>
      <div class="editor">
        <div class="gutter" aria-hidden="true">
          {text.split("\n").map((_, at) => <div key={at} class={at + 1 === line ? "faulty" : ""}>{at + 1}</div>)}
        </div>
        <pre aria-hidden="true">{text.slice(0, from)}{span && <mark ref={mark}>{text.slice(from, to)}</mark>}{text.slice(to)}{" \n"}</pre>
        <textarea ref={area} aria-label={label} aria-invalid={span !== undefined} value={text} wrap="off" spellcheck={false}
          onInput={(event) => setText(event.currentTarget.value)} />
      </div>
      {span && (
        <div class="notice bad editor-fault" role="alert">
          <Button onClick={jump}>{say.place(line, column)}</Button>
          <p>{fault ? say[fault.kind] : problem?.detail}</p>
        </div>
      )}
    </>
  );
}
