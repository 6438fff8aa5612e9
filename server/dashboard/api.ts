// Calls to the public API. Every failure becomes a Problem, and an older answer never replaces a newer one.
import { useEffect, useState } from "preact/hooks";
import { language } from "./i18n";
import { createStore, savedStore, useStore } from "./store";
import { parseTyped } from "./typed-json";

export interface Call {
  path: string;
  /** GET without a body and POST with one, unless given. */
  method?: "GET" | "POST" | "PUT" | "DELETE";
  /** A Blob or a form is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** The reply holds published values, whose floats must stay floats. */
  typed?: boolean;
  /** Tells one file in the body from another, which their JSON does not. */
  fileId?: string;
  /** The text of a file in the body that was never on a disk. */
  inline?: string | undefined;
}

export interface Warning {
  code: string;
  message: string;
  path: string;
  /** The row, case or encounter in which it arose, and the others. */
  at?: Record<string, unknown>;
  also_at?: Record<string, unknown>[];
  more_places?: boolean;
}

/** RFC 9457. The status is 0 when there was no reply. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    readonly detail: string,
    readonly path = "",
  ) {
    super(detail);
  }
}

/** Kept for this tab only, and never put in a link or a copied command. */
export const apiKey = savedStore("sessionStorage", "tenbin.key", "");
export const keyWanted = createStore(false);

export const retryPause = 1000;

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  return new Problem(0, "no_reply", error instanceof Error ? error.message : String(error));
}

/** Whether the same call may well succeed in a moment. */
export function isPassing({ code, status }: Problem): boolean {
  return code === "no_reply" || [429, 502, 503, 504].includes(status);
}

function methodOf(call: Call): string {
  return call.method ?? (call.body === undefined ? "GET" : "POST");
}

async function readProblem(response: Response): Promise<Problem> {
  const body = (await response.json().catch(() => ({}))) as Partial<Problem>;
  return new Problem(response.status, body.code ?? "http", body.detail ?? `HTTP ${response.status}`, body.path);
}

/** The reply itself, for downloads and headers. Throws a Problem unless it is a success. */
export async function send(call: Call, signal?: AbortSignal): Promise<Response> {
  const key = apiKey.get();
  const response = await fetch(call.path, {
    method: methodOf(call),
    headers: { "Accept-Language": language.get(), ...(key ? { Authorization: `Bearer ${key}` } : {}), ...call.headers },
    body: call.body === undefined ? null : call.body instanceof Blob || call.body instanceof FormData ? call.body : JSON.stringify(call.body),
    signal: signal ?? null,
  }).catch((error: unknown) => {
    throw asProblem(error);
  });
  if (response.status === 401) keyWanted.set(true);
  if (!response.ok) throw await readProblem(response);
  return response;
}

export async function ask<T>(call: Call, signal?: AbortSignal): Promise<T> {
  const text = await (await send(call, signal)).text().catch((error: unknown) => {
    throw asProblem(error);
  });
  return (call.typed ? parseTyped(text) : JSON.parse(text)) as T;
}

export interface Answer<T> {
  /** The last good answer. It stays while a newer one loads or fails, so show it as stale then. */
  value: T | undefined;
  /** `value` if it answers the present call, and otherwise undefined. */
  fresh: T | undefined;
  problem: Problem | undefined;
  loading: boolean;
  reload: () => void;
}

/** Calls `retry` a moment after a problem that may pass, such as a restart of the server. */
export function useRetry(problem: Problem | undefined, retry: () => void): void {
  useEffect(() => {
    if (!problem || !isPassing(problem)) return;
    const timer = setTimeout(retry, retryPause);
    return () => clearTimeout(timer);
  }, [problem]);
}

/** Asks whenever the call, the key or the language changes, after `delay` ms of quiet. Null asks nothing. */
export function useAnswer<T>(call: Call | null, delay = 0): Answer<T> {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ question?: string; value?: T | undefined; problem?: Problem }>({});
  const question = JSON.stringify([call, useStore(apiKey), useStore(language), round]);
  useEffect(() => {
    if (!call) return;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      ask<T>(call, signal).then(
        (value) => signal.aborted || setLast({ question, value }),
        (error: unknown) => signal.aborted || setLast(({ value }) => ({ question, value, problem: asProblem(error) })),
      );
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [question]);
  const current = last.question === question;
  const problem = current ? last.problem : undefined;
  const reload = () => setRound((count) => count + 1);
  useRetry(problem, reload);
  return { value: last.value, fresh: current && !problem ? last.value : undefined, problem, loading: call !== null && !current, reload };
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

// Linux takes 128 KiB in one argument of a program, and a character may need three bytes. A shell's own printf has no limit.
const longestArgument = 40_000;

/** Tabs and line ends are spelt out, since a terminal would act on them. */
function printed(text: string): string {
  const escaped = text.replaceAll("\\", "\\\\").replaceAll("\t", "\\t").replaceAll("\r", "\\r").replaceAll("\n", "\\n");
  return `printf %b ${quoted(escaped)}`;
}

export function asCurl(call: Call): string {
  const words = ["curl", quoted(location.origin + call.path)];
  if (call.method) words.push("-X", call.method);
  if (apiKey.get()) words.push("-H", '"Authorization: Bearer $TENBIN_KEY"');
  for (const [name, value] of Object.entries(call.headers ?? {})) words.push("-H", quoted(`${name}: ${value}`));
  if (call.body instanceof FormData) {
    const fields = [...call.body].map(([name, part]) => (part instanceof File ? `-F ${quoted(`${name}=@${JSON.stringify(part.name)}`)}` : `--form-string ${quoted(`${name}=${part}`)}`));
    return [...words, ...fields].join(" ");
  }
  const file = call.body instanceof File ? call.body : undefined;
  const text = file ? call.inline : (JSON.stringify(call.body) as string | undefined);
  if (text !== undefined && (file || text.length > longestArgument)) return `${printed(text)} | ${words.join(" ")} --data-binary @-`;
  if (file) words.push("--data-binary", quoted(`@${file.name}`));
  else if (text !== undefined) words.push("-d", quoted(text));
  return words.join(" ");
}
