// Getting one question answered: directly if that is quick, and otherwise by a job, which is followed to its end.
import { ask, asProblem, isPassing, retryPause, type Call } from "../api";
import type { JsonObject } from "../study/json";
import { objectAt } from "../tree";
import { isUnfinished, jobPath, submission, type Job } from "../workflow/job";
import { dropTicket, hasTicket, ticketFor } from "./tickets";

interface Question {
  analysis: string;
  request: object;
  /** A digest of the two. */
  id: string;
  asJob: boolean;
}

export interface News {
  job?: Job | undefined;
  rows?: unknown[] | undefined;
  /** The server is not replying, and is being tried again. */
  isWaiting?: boolean;
}

const rowsAtOnce = 2000;

/** By question: each job that this tab has submitted and has not seen end. */
const underWay = new Map<string, Promise<Job>>();

/** Stops a job that nobody wants. Asking its question again starts another. */
export function abandon(question: string): void {
  const submitted = underWay.get(question);
  if (!submitted) return;
  underWay.delete(question);
  dropTicket(question);
  submitted.then(({ id }) => ask({ path: jobPath(id, "/cancel"), method: "POST" })).catch(() => undefined);
}

/** Rides out a restart of the server. */
async function persist<T>(attempt: () => Promise<T>, tell: (news: News) => void, signal: AbortSignal): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      const problem = asProblem(error);
      if (!isPassing(problem)) throw problem;
      tell({ isWaiting: true });
      await new Promise((resolve) => setTimeout(resolve, retryPause));
    }
  }
}

/** Never aborted, since only its reply tells which job to cancel. */
function submit({ analysis, request, id }: Question): Promise<Job> {
  const submitted = ask<Job>({ ...submission(analysis, request), headers: { "Idempotency-Key": ticketFor(id) } });
  underWay.set(id, submitted);
  return submitted;
}

/** A simulator's program may be edited, and the same question then has another answer. One that waits for a click is asked again by that. */
function mayGoStale({ request, asJob }: Question): boolean {
  return !asJob && objectAt(request as JsonObject, "scenario").kind === "simulator";
}

async function byJob<T>(question: Question, tell: (news: News) => void, signal: AbortSignal): Promise<T | undefined> {
  const get = <Reply>(call: Call) => persist(() => ask<Reply>(call, signal), tell, signal);
  let job = await persist(() => submit(question), tell, signal).catch((error: unknown) => {
    if (!signal.aborted) dropTicket(question.id);
    if (asProblem(error).code !== "idempotency_key_reused") throw error;
    return persist(() => submit(question), tell, signal);
  });
  let rows: unknown[] = [];
  while (job.state !== "succeeded" && job.state !== "failed") {
    if (job.progress.total > 1 && Math.floor(job.progress.done) > rows.length) {
      const page = await get<{ rows?: unknown[] }>({ path: jobPath(job.id, `/result?offset=${rows.length}&limit=${rowsAtOnce}`) });
      rows = [...rows, ...(page.rows ?? [])];
    }
    tell({ job, rows, isWaiting: false });
    if (!isUnfinished(job)) break;
    job = await get<Job>({ path: jobPath(job.id, "?wait=0.5") });
  }
  signal.throwIfAborted();
  underWay.delete(question.id);
  if (job.state === "cancelled") return undefined;
  tell({ job, isWaiting: false });
  const result = { path: jobPath(job.id, "/result") };
  if (job.state === "failed" || mayGoStale(question)) dropTicket(question.id);
  return job.state === "succeeded" ? get<T>(result) : ask<T>(result, signal);
}

/** Undefined if its job was cancelled. */
export async function answer<T>(question: Question, tell: (news: News) => void, signal: AbortSignal): Promise<T | undefined> {
  if (question.asJob || hasTicket(question.id)) return byJob(question, tell, signal);
  try {
    return await ask<T>({ path: `/v1/${question.analysis}`, body: question.request }, signal);
  } catch (error) {
    if (asProblem(error).code !== "use_a_job") throw error;
    return byJob(question, tell, signal);
  }
}
