// Buttons, fields and tabs.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { defineWords, useWords } from "../i18n";

const words = defineWords(
  { unread: (kept: string) => `Not a number such as 1400 or 0.85.${kept && ` Still using ${kept}.`}` },
  { unread: (kept) => `1400 や 0.85 のように入力してください。${kept && `${kept} のままです。`}` },
);

interface ButtonProps {
  onClick: () => void;
  kind?: "primary" | "quiet" | "danger";
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button with the `disabled` attribute would drop the keyboard's focus each time it was busy. */
export function Button({ onClick, kind, disabled = false, children }: ButtonProps) {
  return (
    <button type="button" class={`button ${kind ?? ""}`} aria-disabled={disabled} onClick={disabled ? undefined : onClick}>
      {children}
    </button>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface FieldProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function TextField({ label, value, onChange, placeholder = "" }: FieldProps<string> & { placeholder?: string }) {
  return (
    <Field label={label}>
      <input type="text" value={value} placeholder={placeholder} spellcheck={false} onInput={(event) => onChange(event.currentTarget.value)} />
    </Field>
  );
}

function readNumber(text: string): number {
  return text.trim() === "" ? NaN : Number(text.normalize("NFKC"));
}

interface NumberProps extends Omit<FieldProps<number>, "value"> {
  value: number | undefined;
  /** Given where the field may be left empty. */
  onClear?: () => void;
  placeholder?: string;
}

interface Typing {
  text: string;
  /** The value when typing began, and the one that this text left in force. */
  before: number | undefined;
  after: number | undefined;
  hasLeft?: boolean;
}

/**
 * Reports each number as it is typed. Text that is no number puts back the value from before the typing, or "1,400" would
 * mean 1 and "85%" would mean 85. It stays, with a message, until it is mended or the value changes some other way.
 */
export function NumberField({ label, value, onChange, onClear, placeholder = "" }: NumberProps) {
  const say = useWords(words);
  const [last, setTyping] = useState<Typing>();
  const typing = last?.hasLeft && last.after !== value ? undefined : last;
  const isRead = (text: string) => Number.isFinite(readNumber(text)) || (onClear !== undefined && text.trim() === "");
  const type = (text: string) => {
    const before = typing ? typing.before : value;
    const after = !isRead(text) ? before : text.trim() === "" ? undefined : readNumber(text);
    setTyping({ text, before, after });
    if (after === value && !isRead(text)) return;
    if (after === undefined) onClear?.();
    else onChange(after);
  };
  const isUnread = typing !== undefined && !isRead(typing.text);
  const leave = () => setTyping(isUnread && typing.text.trim() !== "" ? { ...typing, hasLeft: true } : undefined);
  return (
    <>
      <Field label={label}>
        <input type="text" inputMode="decimal" class="number" value={typing?.text ?? String(value ?? "")} placeholder={placeholder}
          aria-invalid={isUnread} onInput={(event) => type(event.currentTarget.value)} onBlur={leave} />
      </Field>
      {isUnread && /\d/.test(typing.text.normalize("NFKC")) && <small class="unread" role="alert">{say.unread(String(value ?? ""))}</small>}
    </>
  );
}

/** Each option is its value and its label. */
type ChoiceProps<T> = FieldProps<T> & { options: readonly (readonly [T, string])[] };

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <Field label={label}>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, text]) => <option key={option} value={option}>{text}</option>)}
      </select>
    </Field>
  );
}

export function Tabs<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <div class="tabs" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>{text}</button>
      ))}
    </div>
  );
}
