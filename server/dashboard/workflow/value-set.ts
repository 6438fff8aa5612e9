// Value sets as the API gives them, and the difference between two.
import { isObject } from "../study/json";
import { isSame } from "../tree";
import { asFloat, numberIn, numberType, parseTyped } from "../typed-json";
import { readNumber } from "../widgets/numbers";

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

/** As the server merges: null removes a key. */
export function merged(present: Values, changes: Values): Values {
  return new Map([...present, ...changes].filter(([key]) => changes.get(key) !== null));
}

export function differences(before: Values, after: Values): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => ({ key, before: before.get(key), after: after.get(key) }))
    .filter((each) => !isSame(each.before, each.after));
}

/** Undefined unless the text is a number such as 1,400 or 95%, or JSON, that would be published as it was typed. */
export function readValue(text: string): unknown {
  const refuseInexact = (number: number, isFloat: boolean) => {
    if (!(isFloat ? Number.isFinite(number) : Number.isSafeInteger(number))) throw new RangeError();
  };
  const number = /[,%]/.test(text.normalize("NFKC")) ? readNumber(text) : NaN;
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return /[.%]/.test(text.normalize("NFKC")) ? asFloat(number) : number;
  try {
    return parseTyped(/["[{]/.test(text) ? text : text.normalize("NFKC"), refuseInexact) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Whether the members of the one stand for those of the other, place for place. */
function areAlike(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) || Array.isArray(other)) return Array.isArray(one) && Array.isArray(other) && one.length === other.length;
  return [one, other].every((each) => isObject(each) && !numberType(each));
}

function pairs(value: unknown, old: unknown): [string, unknown, unknown][] {
  const olds = new Map(Object.entries(old as object));
  return Object.entries(value as object).map(([key, member]) => [key, member, olds.get(key)]);
}

/** The value with each number in the type of the one that it replaces, where that loses nothing. */
export function inTypesOf(old: unknown, value: unknown): unknown {
  const number = numberIn(value);
  if (number !== undefined) return numberType(old) === "float" ? asFloat(number) : numberType(old) && Number.isSafeInteger(number) ? number : value;
  if (!areAlike(value, old)) return value;
  const members = pairs(value, old).map(([key, member, before]) => [key, inTypesOf(before, member)] as const);
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

/** Whether an integer becomes a float anywhere in the value, or a float an integer. */
export function changesNumberType(old: unknown, value: unknown): boolean {
  if (numberType(old) && numberType(value)) return numberType(old) !== numberType(value);
  return areAlike(value, old) && pairs(value, old).some(([, member, before]) => changesNumberType(before, member));
}
