// Scenarios in the server's store: opening a version, and saving the work as the next one.
import { asProblem, Problem, send } from "../api";
import { encountersOf } from "../game/game";
import { pendingIntake } from "../sources/source";
import type { JsonObject } from "../study/json";
import { isSame } from "../tree";
import { digest } from "./ids";
import { openWork, titleOfWork, type Stored, type Work } from "./work";

export interface StoredVersion {
  name: string;
  version: number;
  created_at: string;
  note: string;
}

interface Fetched extends StoredVersion {
  scenario: JsonObject;
  etag: string;
}

export function scenarioPath(name: string, rest = ""): string {
  return `/v1/scenarios/${encodeURIComponent(name)}${rest}`;
}

async function read(reply: Response): Promise<Fetched> {
  return { ...((await reply.json()) as Fetched), etag: reply.headers.get("ETag") ?? "" };
}

export async function fetchStored(name: string, version?: number): Promise<Fetched> {
  return read(await send({ path: scenarioPath(name, version ? `?version=${version}` : "") }));
}

export function digestOf(scenario: JsonObject): string {
  return digest(JSON.stringify(scenario));
}

/** The view in which such a scenario opens. */
export function firstViewOf(scenario: JsonObject): string {
  return encountersOf(scenario).length > 0 ? "curve" : "overview";
}

export function viewOfWork(work: Work): string {
  return pendingIntake(work)?.kind ?? firstViewOf(work.scenario);
}

export function openStored({ name, version, etag, scenario }: Fetched): void {
  openWork({ title: scenario.name ? "" : name, scenario, stored: { name, version, etag, digest: digestOf(scenario) } }, firstViewOf(scenario));
}

/** The store has a version that the designer has not seen. */
export class Overtaken extends Problem {
  constructor(readonly newest: Fetched) {
    super(412, "stale_version", "");
  }
}

/** Saves only on top of `base`, or under a name that is free. What the store has already, as after a lost reply, is not saved twice. */
export async function save(work: Work, name: string, note: string, base: Pick<Stored, "etag"> | undefined): Promise<Stored> {
  const scenario = JSON.parse(JSON.stringify({ ...work.scenario, name: titleOfWork(work) || undefined })) as JsonObject;
  const headers: Record<string, string> = base ? { "If-Match": base.etag } : { "If-None-Match": "*" };
  const { version, etag } = await send({ path: scenarioPath(name), method: "PUT", headers, body: { scenario, note } }).then(read, async (error: unknown) => {
    if (asProblem(error).status !== 412) throw error;
    const newest = await fetchStored(name);
    if (!isSame(newest.scenario, scenario)) throw new Overtaken(newest);
    return newest;
  });
  return { name, version, etag, digest: digestOf(work.scenario) };
}
