// Figures as people read them.

const missing = "–";

/** A rate that is not quite 0 or 1 never shows as 0% or 100%. */
export function percent(rate: number | null | undefined, digits = 1): string {
  if (rate == null) return missing;
  const least = 10 ** -digits;
  if (rate > 0 && rate * 100 < least) return `<${least.toFixed(digits)}%`;
  if (rate < 1 && rate * 100 > 100 - least) return `>${(100 - least).toFixed(digits)}%`;
  return `${(rate * 100).toFixed(digits)}%`;
}

export function decimal(value: number | null | undefined, digits = 2): string {
  return value == null ? missing : value.toLocaleString("en", { maximumFractionDigits: digits });
}

const mostNamed = 8;

/** A list that may be long, cut short with its length. */
export function firstFew(names: string[]): string {
  return names.slice(0, mostNamed).join(", ") + (names.length > mostNamed ? ` … (${names.length})` : "");
}

/** Any JSON value, on one line. */
export function plain(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
