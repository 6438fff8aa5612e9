// A field for a formula, which completes names and says who `a` and `b` are.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder as hint } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { defineWords, useWords } from "../i18n";
import { complete, meanings, type Names } from "./formula-names";

const words = defineWords(
  {
    roles: {
      strike: { a: "the unit that acts", b: "its target" }, choice: { a: "this unit", b: "its foe" }, own: { a: "this unit" },
      holder: { a: "the unit that holds the status" }, struck: { a: "the unit that holds the status", b: "the one that strikes it" }, none: {},
    },
    is: (name: string, role: string) => `${name} is ${role}.`, completions: "Completions",
  },
  {
    roles: {
      strike: { a: "行動するユニット", b: "その対象" }, choice: { a: "このユニット", b: "その相手" }, own: { a: "このユニット" },
      holder: { a: "ステートを持つユニット" }, struck: { a: "ステートを持つユニット", b: "攻撃してきたユニット" }, none: {},
    },
    is: (name, role) => `${name} は${role}です。`, completions: "入力候補",
  },
);

export type Roles = keyof typeof words.en.roles;

const look = EditorView.theme({
  "&": { background: "var(--surface)", border: "1px solid var(--edge, var(--line-strong))", borderRadius: "7px" },
  "&.cm-focused": { outline: "2px solid var(--edge, var(--accent))", outlineOffset: "1px" },
  ".cm-scroller": { font: "12px/20px var(--mono)" },
  ".cm-content": { padding: "5px 3px", caretColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line-strong)", borderRadius: "7px", overflow: "hidden" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "5px 8px", font: "12px var(--mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-completionDetail": { font: "12px var(--sans)", opacity: 0.8 },
});

const fromOutside = Annotation.define<boolean>();
const settings = new Compartment();

interface FormulaProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  names: Names;
  roles?: Roles;
  placeholder?: string;
  isInvalid?: boolean;
}

export function FormulaField({ label, value, onChange, names, roles = "strike", placeholder = "", isInvalid = false }: FormulaProps) {
  const say = useWords(words);
  const who: Record<string, string> = say.roles[roles];
  const explanation = Object.entries(who).map(([name, role]) => say.is(name, role)).join(" ");
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>();
  const now = { onChange, names, who, known: useWords(meanings) };
  const latest = useRef(now);
  latest.current = now;
  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its styles. Elsewhere it adds a <style>, which the Content-Security-Policy forbids.
    const root = host.current?.attachShadow({ mode: "open", delegatesFocus: true });
    const view = new EditorView({
      doc: value, root, parent: root,
      extensions: [
        look, history(), EditorView.lineWrapping, settings.of([]),
        autocompletion({ icons: false, override: [(context) => complete(context, latest.current.names, latest.current.who, latest.current.known)] }),
        keymap.of([{ key: "Enter", run: (own) => acceptCompletion(own) || true }, ...standardKeymap, ...historyKeymap]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => {
    const attributes = { "aria-label": label, "aria-description": explanation, "aria-invalid": String(isInvalid) };
    const phrases = EditorState.phrases.of({ Completions: say.completions });
    editor.current?.dispatch({ effects: settings.reconfigure([EditorView.contentAttributes.of(attributes), phrases, placeholder ? hint(placeholder) : []]) });
  }, [label, explanation, isInvalid, placeholder, say]);
  useLayoutEffect(() => {
    const doc = editor.current?.state.doc;
    if (doc && doc.toString() !== value) editor.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value }, annotations: fromOutside.of(true) });
  }, [value]);
  return (
    <div class={`field formula ${isInvalid ? "invalid" : ""}`}>
      <span aria-hidden="true" onClick={() => editor.current?.focus()}>{label}</span>
      <div ref={host} />
      {explanation && <small class="muted">{explanation}</small>}
    </div>
  );
}
