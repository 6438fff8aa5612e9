// Value sets as the API gives them, and the difference between two.

export type Values = Map<string, unknown>;

export interface Version {
  name: string;
  version: number;
  created_at: string;
  note: string;
  origin: { job?: string; from?: string; rollback?: number };
}

export interface ValueSet extends Version {
  values: Record<string, unknown>;
}

export interface Difference {
  key: string;
  before: unknown;
  after: unknown;
}

export function isSetName(name: string): boolean {
  return /^[A-Za-z0-9_-]{1,64}$/.test(name);
}

export function setPath(name: string, rest = ""): string {
  return `/v1/values/${encodeURIComponent(name)}${rest}`;
}

/** A Map, because a key may be "constructor". */
export function valuesOf(set: ValueSet | undefined): Values {
  return new Map(Object.entries(set?.values ?? {}));
}

/** Whether two JSON values are the same, whatever the order of their keys. */
export function isSame(one: unknown, other: unknown): boolean {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  const members = new Map(Object.entries(other));
  return Array.isArray(one) === Array.isArray(other) && Object.keys(one).length === members.size
    && Object.entries(one).every(([key, member]) => isSame(member, members.get(key)));
}

/** As the server merges: null removes a key. */
export function merged(present: Values, changes: Values): Values {
  return new Map([...present, ...changes].filter(([key]) => changes.get(key) !== null));
}

export function differences(before: Values, after: Values): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => ({ key, before: before.get(key), after: after.get(key) }))
    .filter((each) => !isSame(each.before, each.after));
}

/** Undefined unless the text is JSON that would be published as it was typed. */
export function readValue(text: string): unknown {
  const refuseInexact = (_: string, value: unknown) => {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
    return value;
  };
  try {
    return JSON.parse(/["[{]/.test(text) ? text : text.normalize("NFKC"), refuseInexact) ?? undefined;
  } catch {
    return undefined;
  }
}
