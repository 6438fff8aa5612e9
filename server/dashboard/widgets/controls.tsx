// Buttons, fields and tabs.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface ButtonProps {
  onClick: () => void;
  kind?: "primary" | "quiet" | "danger";
  disabled?: boolean;
  children: ComponentChildren;
}

export function Button({ onClick, kind, disabled = false, children }: ButtonProps) {
  return (
    <button type="button" class={`button ${kind ?? ""}`} disabled={disabled} onClick={onClick}>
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

/** Keeps half-typed text such as "0." while it has the focus, and reports only what reads as a number. */
export function NumberField({ label, value, onChange, onClear, placeholder = "" }: NumberProps) {
  const [draft, setDraft] = useState<string>();
  const cleared = (text: string) => onClear !== undefined && text.trim() === "";
  const type = (text: string) => {
    setDraft(text);
    if (cleared(text)) onClear?.();
    else if (Number.isFinite(readNumber(text))) onChange(readNumber(text));
  };
  return (
    <Field label={label}>
      <input type="text" inputMode="decimal" class="number" value={draft ?? String(value ?? "")} placeholder={placeholder}
        aria-invalid={draft !== undefined && !cleared(draft) && !Number.isFinite(readNumber(draft))}
        onInput={(event) => type(event.currentTarget.value)} onBlur={() => setDraft(undefined)} />
    </Field>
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
