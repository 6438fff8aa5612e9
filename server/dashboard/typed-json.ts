// JSON in which 2.0 is not 2, as it is not for a game's typed client. A whole float is held as raw JSON, which
// JSON.stringify writes back as it is; every other number is a plain one.

declare global {
  interface JSON {
    rawJSON(text: string): { rawJSON: string };
    isRawJSON(value: unknown): value is { rawJSON: string };
  }
}

export function asFloat(number: number): unknown {
  if (!Number.isInteger(number)) return number;
  return JSON.rawJSON(/e/.test(String(number)) ? String(number) : `${number}.0`);
}

/** Undefined for what is not a number. */
export function numberIn(value: unknown): number | undefined {
  return JSON.isRawJSON(value) ? Number(value.rawJSON) : typeof value === "number" ? value : undefined;
}

export function numberType(value: unknown): "integer" | "float" | undefined {
  return numberIn(value) === undefined ? undefined : Number.isInteger(value) ? "integer" : "float";
}

/** `check` sees each number, and may throw. */
export function parseTyped(text: string, check?: (number: number, isFloat: boolean) => void): unknown {
  return JSON.parse(text, (_: string, value: unknown, context?: { source: string }) => {
    if (typeof value !== "number") return value;
    const isFloat = /[.e]/i.test(context?.source ?? "");
    check?.(value, isFloat);
    return isFloat ? asFloat(value) : value;
  });
}
