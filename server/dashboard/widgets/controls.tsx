// Buttons, fields and tabs.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { defineWords, useWords } from "../i18n";
import { readNumber, tidy } from "./numbers";

const words = defineWords(
  { unread: (kept: string) => `Not a number such as 1,400, 0.85 or 85%.${kept && ` Still using ${kept}.`}` },
  { unread: (kept) => `1,400、0.85、85% のように入力してください。${kept && `${kept} のままです。`}` },
);

interface ButtonProps {
  onClick: () => void;
  kind?: "primary" | "quiet" | "danger" | undefined;
  disabled?: boolean;
  /** Both clicks of a double click count. */
  repeats?: boolean;
  /** Its name, where what it shows is only a sign. */
  label?: string;
  children: ComponentChildren;
}

/** A button with the `disabled` attribute would drop the keyboard's focus each time it was busy. */
export function Button({ onClick, kind, disabled = false, repeats = false, label, children }: ButtonProps) {
  const click = (event: MouseEvent) => !disabled && (repeats || event.detail < 2) && onClick();
  return <button type="button" class={`button ${kind ?? ""}`} aria-label={label} title={label} aria-disabled={disabled} onClick={click}>{children}</button>;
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

export interface NumberProps extends Omit<FieldProps<number>, "value"> {
  value: number | undefined;
  /** Given where the field may be left empty. */
  onClear?: () => void;
  placeholder?: string;
  /** The value is a fraction, shown and typed in percent: both `85` and `85%` are 0.85. */
  inPercent?: boolean;
  /** The number was read, and refused. */
  isInvalid?: boolean;
}

interface Typing {
  text: string;
  /** The value when typing began, and the one that this text left in force. */
  before: number | undefined;
  after: number | undefined;
  hasLeft?: boolean;
}

/**
 * Reports each number as it is typed. Text that is no number puts back the value from before the typing, or "1,40" would
 * mean 1. It stays, with a message, until it is mended or the value changes some other way.
 */
export function NumberField({ label, value, onChange, onClear, placeholder = "", inPercent = false, isInvalid = false }: NumberProps) {
  const say = useWords(words);
  const [last, setTyping] = useState<Typing>();
  const typing = last?.hasLeft && last.after !== value ? undefined : last;
  const shown = value === undefined ? "" : String(inPercent ? tidy(value * 100) : value);
  const isRead = (text: string) => Number.isFinite(readNumber(text)) || (onClear !== undefined && text.trim() === "");
  const type = (text: string) => {
    const before = typing ? typing.before : value;
    const after = !isRead(text) ? before : text.trim() === "" ? undefined : readNumber(text, inPercent);
    setTyping({ text, before, after });
    if (after === value && !isRead(text)) return;
    if (after === undefined) onClear?.();
    else onChange(after);
  };
  const isUnread = typing !== undefined && !isRead(typing.text);
  // On the way to 1,400 there is nothing to complain of yet.
  const isFaulty = isUnread && (typing.hasLeft === true || !/^[+-]?([1-9][\d,]*,\d{0,2}|\.)?$/.test(typing.text.normalize("NFKC")));
  const leave = () => setTyping(isUnread && typing.text.trim() !== "" ? { ...typing, hasLeft: true } : undefined);
  return (
    <>
      <Field label={label}>
        <input type="text" inputMode="decimal" class="number" value={typing?.text ?? shown} placeholder={placeholder}
          aria-invalid={isFaulty || isInvalid} onInput={(event) => type(event.currentTarget.value)} onBlur={leave} />
      </Field>
      {isFaulty && <small class="unread" role="alert">{say.unread(shown)}</small>}
    </>
  );
}

/** Each option is its value and its label. */
export type Choices<T = string> = readonly (readonly [T, string])[];
type ChoiceProps<T> = FieldProps<T> & { options: Choices<T> };

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <Field label={label}>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, text]) => <option key={option} value={option}>{text}</option>)}
        {!options.some(([option]) => option === value) && <option value={value}>{value || "–"}</option>}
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

export function Check({ checked, onChange, children }: { checked: boolean; onChange: (on: boolean) => void; children: ComponentChildren }) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

/** The list with the member in it, or without. */
export function toggled<T>(list: readonly T[], member: T, on: boolean): T[] {
  return [...list.filter((each) => each !== member), ...(on ? [member] : [])];
}
