// JSON text with the place of every value, so that an error can be shown where it is.
// JSON.parse gives no place in some browsers, and silently drops a repeated key.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

interface Span {
  from: number;
  to: number;
}

interface Place extends Span {
  /** Under every name that a path may use: a key, or an index, `id` or `name`. */
  children: Map<string, Place>;
  value: Json;
}

export class JsonFault extends Error {
  constructor(
    readonly kind: "syntax" | "repeated" | "object",
    readonly span: Span,
  ) {
    super(kind);
  }
}

const deepest = 64;
const token = /"(?:[^"\\\n]|\\.)*"|[{}[\],:]|[^ \t\r\n{}[\],:"]+|"/g;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

class Reader {
  private readonly tokens: RegExpExecArray[];
  private next = 0;

  constructor(private readonly text: string) {
    this.tokens = [...text.matchAll(token)];
  }

  document(): Place {
    const root = this.value(0);
    if (this.next < this.tokens.length) throw new JsonFault("syntax", this.here());
    if (!isObject(root.value)) throw new JsonFault("object", root);
    return root;
  }

  private here(): Span {
    const found = this.tokens[this.next];
    return found ? { from: found.index, to: found.index + found[0].length } : { from: this.text.length, to: this.text.length };
  }

  private take(mark: string): boolean {
    if (this.tokens[this.next]?.[0] !== mark) return false;
    this.next++;
    return true;
  }

  private expect(mark: string): void {
    if (!this.take(mark)) throw new JsonFault("syntax", this.here());
  }

  private scalar(): Place {
    const span = this.here();
    let value: Json;
    try {
      value = JSON.parse(this.text.slice(span.from, span.to)) as Json;
    } catch {
      throw new JsonFault("syntax", span);
    }
    if (typeof value === "number" && !Number.isFinite(value)) throw new JsonFault("syntax", span);
    this.next++;
    return { ...span, value, children: new Map() };
  }

  private member(children: Map<string, Place>, depth: number): void {
    const key = this.scalar();
    if (typeof key.value !== "string") throw new JsonFault("syntax", key);
    if (children.has(key.value)) throw new JsonFault("repeated", key);
    this.expect(":");
    children.set(key.value, { ...this.value(depth), from: key.from });
  }

  private value(depth: number): Place {
    const { from } = this.here();
    if (depth > deepest) throw new JsonFault("syntax", this.here());
    const close = this.take("{") ? "}" : this.take("[") ? "]" : undefined;
    if (!close) return this.scalar();
    const children = new Map<string, Place>();
    for (let first = true; this.tokens[this.next]?.[0] !== close; first = false) {
      if (!first) this.expect(",");
      if (close === "}") this.member(children, depth + 1);
      else children.set(String(children.size), this.value(depth + 1));
    }
    const { to } = this.here();
    this.next++;
    const entries = [...children];
    if (close === "}") return { from, to, children, value: Object.fromEntries(entries.map(([key, child]) => [key, child.value])) };
    for (const [, child] of entries) for (const name of namesOf(child.value)) if (!children.has(name)) children.set(name, child);
    return { from, to, children, value: entries.map(([, child]) => child.value) };
  }
}

/** What a path may call this member of a list, besides its index. */
export function namesOf(member: Json | undefined): string[] {
  return isObject(member) ? [member.id, member.name].filter((name) => typeof name === "string") : [];
}

export function parseObject(text: string): JsonObject | JsonFault {
  try {
    return new Reader(text).document().value as JsonObject;
  } catch (error) {
    if (error instanceof JsonFault) return error;
    throw error;
  }
}

/** Where a dotted path leads in valid text, or the last place on its way if it leads nowhere. */
export function locate(text: string, path: string): Span {
  let place = new Reader(text).document();
  for (const step of path.split(/(?<!\\)\./)) {
    const child = place.children.get(step.replaceAll("\\.", "."));
    if (!child) break;
    place = child;
  }
  return place;
}

export function lineAndColumn(text: string, offset: number): [number, number] {
  const lines = text.slice(0, offset).split("\n");
  return [lines.length, [...(lines.at(-1) ?? "")].length + 1];
}

const lineWidth = 56;

/** Indented, with whatever fits kept on one line. */
export function pretty(value: Json | undefined, indent = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? ["[", "]"] : ["{", "}"];
  const parts = Array.isArray(value)
    ? value.map((member) => pretty(member, inner))
    : Object.entries(value).flatMap(([key, member]) => (member === undefined ? [] : `${JSON.stringify(key)}: ${pretty(member, inner)}`));
  const line = open + parts.join(", ") + close;
  return line.length <= lineWidth && !line.includes("\n") ? line : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
